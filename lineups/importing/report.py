"""What an import did, for the user to read."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from lineups import quality
from lineups.season import Season
from lineups.season.games import HOW_TO_DATE
from scrapers.formats import plain_table
from scrapers.game import Box, Fixture, Game, Move, Refused, Stint, listed
from scrapers.merging.box_scores import OFF_THE_BOX
from scrapers.merging.copies import Copy
from scrapers.trust import STUCK_CLOCK

LOOKALIKES_NAMED = 10
# Past this many games with one fate, a sentence gives only their ids, and of those that did not change, the first.
TITLES_IN_A_SENTENCE = 20


class Change(NamedTuple):
    """What became of a game that came more than once. `game_id` is that of its earlier record."""

    game_id: str
    game: str
    outcome: Literal["replaced", "ignored", "unchanged"]
    why: str


@dataclass(frozen=True)
class Imported:
    """`season` is `None` without a game or a team. `notes` are sentences for the user, and tell of `changes` too."""

    season: Season | None
    games_read: int = 0
    games_added: int = 0
    refused: list[Refused] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fixtures: list[Fixture] = field(default_factory=list)  # from any schedule among the files
    spare_boxes: list[Box] = field(default_factory=list)  # box scores of games that the season lacks
    moves: list[Move] = field(default_factory=list)  # as they were read, whether or not this season kept them


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some(names: Collection[str]) -> str:
    """Names for a sentence. Of many, only the first are given."""
    return ", ".join(islice(names, TITLES_IN_A_SENTENCE)) + (" and more" if len(names) > TITLES_IN_A_SENTENCE else "")


def change_of(copy: Copy) -> Change:
    earlier, later, ignored = copy
    if ignored:
        return Change(earlier.game_id, title(earlier), "ignored", ignored)
    changed = _differences(earlier, later)
    return Change(earlier.game_id, title(earlier), "replaced" if changed else "unchanged", "; ".join(changed))


def change_notes(changes: list[Change]) -> list[str]:
    """A sentence for each fate, which names the games that met it."""
    groups = defaultdict(list)
    for change in changes:
        groups[change.outcome, change.why].append(change)
    notes = []
    for (outcome, why), group in sorted(groups.items(), key=lambda item: item[0][0]):
        few = len(group) <= TITLES_IN_A_SENTENCE
        names = [change.game if few else change.game_id for change in group]
        if outcome == "unchanged":
            shown = ", ".join(names if few else [*names[:TITLES_IN_A_SENTENCE], "and more"])
            notes.append(f"{count(len(group), 'game')} came again unchanged: {shown}.")
        else:
            verb = "Replaced" if outcome == "replaced" else "Ignored the new copy of"
            games = f"game {names[0]}" if len(group) == 1 else f"{len(group):,} games, {', '.join(names)}"
            notes.append(f"{verb} {games}: {why}.")
    return notes


def date_notes(redated: dict[str, Game], old_dates: dict[str, str | None]) -> list[str]:
    """What a schedule did to stored games. Both arguments are by the id that a game had."""
    moved = [
        f"“{key}” from {old_dates[key]} to {game.date}"
        for key, game in redated.items()
        if old_dates[key] not in (None, game.date)
    ]
    notes = [f"The schedule moved {', '.join(moved)}."] if moved else []
    if others := len(redated) - len(moved):
        notes.append(f"The schedule gave a date, a type or the league's id to {count(others, 'stored game')}.")
    return notes


def lookalike_notes(lookalikes: list[tuple[Game, Game]]) -> list[str]:
    return [
        f"Game “{later.game_id}” is kept beside “{earlier.game_id}”, which looks like it. If they are one game, remove "
        "the older one."
        for earlier, later in lookalikes[:LOOKALIKES_NAMED]
    ]


def season_notes(season: Season) -> list[str]:
    """What the user should know of the season as it now stands."""
    games, stints = season.games, season.stints
    notes = []
    if undated := int(games["date"].isna().sum()):
        notes.append(f"No date for {count(undated, 'game')}: those go in order of id. {HOW_TO_DATE}")
    typed = games[games["source"] == plain_table.SOURCE]
    lengths = Counter(zip(typed["regulation_periods"], typed["period_seconds"], strict=True))
    for (periods, seconds), number in lengths.items():
        notes.append(
            f"Taken as {periods} periods of {seconds / 60:g} minutes: {count(number, 'game')} of a plain table."
        )
    if unscored := len(set(typed["game_id"]) - set(stints.loc[stints["points_for"].notna(), "game_id"].unique())):
        notes.append(f"No points for {count(unscored, 'game')}. They come from team_score and opponent_score.")
    if stints["inferred"].any():
        doubtful = count(stints.loc[stints["inferred"], "game_id"].nunique(), "game")
        notes.append(
            f"Who was on court is inferred for {quality.inferred_share(season):.2%} of the time, in {doubtful}."
        )
    if len(gaps := games["box_gap"].dropna()):
        notes.append(
            f"Checked against {count(len(gaps), 'box score')}: {(gaps <= 1).sum():,} agree within a second for "
            f"every player, and the largest difference is {gaps.max():g} s."
        )
    for reason in (OFF_THE_BOX, STUCK_CLOCK):
        if ids := stints.loc[stints["reason"].str.contains(reason, regex=False), "game_id"].unique().tolist():
            notes.append(f"Stints are marked as inferred because {reason}, in {listed(ids)}.")
    if upcoming := len(season.schedule):
        notes.append(f"The season keeps the dates of {count(upcoming, 'scheduled game')} that it lacks.")
    return notes


def title(game: Game) -> str:
    """Such as “7” (Reds v Blues, 2026-01-20)."""
    return f"“{game.game_id}” ({', '.join(filter(None, (_teams(game), game.date)))})"


def _differences(earlier: Game, later: Game) -> list[str]:
    """What a later record of a game changes, in the user's words. Empty if it says nothing new."""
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
        elif was != now and not changed and earlier.shot_detail == later.shot_detail:
            changes.append(f"its {what} differ")
    if earlier.credits and later.credits and (gain := later.shot_detail - earlier.shot_detail):
        detail = "places" if max(earlier.shot_detail, later.shot_detail) == 2 else "distances"
        changes.append(f"it {'gains' if gain > 0 else 'loses'} its shots' {detail}")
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
