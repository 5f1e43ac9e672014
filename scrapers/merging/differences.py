"""What a later record of a game changes, in the user's words."""

from collections.abc import Iterable

from scrapers.game import Game, Stint


def title(game: Game) -> str:
    """Such as “7” (Reds v Blues, 2026-01-20)."""
    return f"“{game.game_id}” ({', '.join(filter(None, (_teams(game), game.date)))})"


def differences(earlier: Game, later: Game) -> list[str]:
    """Empty if the later record says nothing new."""
    old, new = _facts(earlier), _facts(later)
    changes = [f"its {name} was {old[name]} and is now {new[name]}" for name in old if old[name] != new[name]]
    before, after = _on_court(earlier), _on_court(later)
    if gone := before - after:
        changes.append(f"it no longer has {_names(earlier, gone)}")
    if come := after - before:
        changes.append(f"it now has {_names(later, come)}")
    rows = [set(map(_row, game.stints)) for game in (earlier, later)]
    if changed := max(len(rows[0] - rows[1]), len(rows[1] - rows[0])):
        changes.append("1 stint differs" if changed == 1 else f"{changed} stints differ")
    for what, was, now in (("plays", earlier.plays, later.plays), ("events", earlier.credits, later.credits)):
        if was and not now:
            changes.append(f"it loses its {what}")
        elif now and not was:
            changes.append(f"it gains its {what}")
        elif was != now and not changed:
            changes.append(f"its {what} differ")
    return changes


def _facts(game: Game) -> dict[str, str]:
    return {
        "id": f"“{game.game_id}”",
        "date": game.date or "unknown",
        "match-up": _teams(game),
        "score": "{}-{}".format(*game.final_score) if game.final_score else "unknown",
        "type": game.game_type,
        "length": f"{game.rules.periods} periods of {game.rules.period_seconds / 60:g} minutes",
        "source": game.source,
    }


def _teams(game: Game) -> str:
    return (" at " if game.venue_known else " v ").join(filter(None, (game.away, game.home)))


def _on_court(game: Game) -> frozenset[str]:
    return frozenset().union(*(stint.five for stint in game.stints))


def _names(game: Game, ids: Iterable[str]) -> str:
    return ", ".join(sorted(game.players[key].name for key in ids))


def _row(stint: Stint) -> tuple[object, ...]:
    counts = stint.points_for, stint.points_against, stint.possessions_for, stint.possessions_against
    return stint.team, stint.period, stint.start, stint.end, stint.five, *counts
