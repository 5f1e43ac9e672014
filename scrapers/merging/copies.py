"""Each game once, however many files and sources have it."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from scrapers.game import Game, game_type_of, is_league_id, rename_players
from scrapers.merging import typed_copies
from scrapers.merging.box_scores import lines_of
from scrapers.merging.identity import Key
from scrapers.text.names import id_source, pair_up

# Two of the league's ids are two games, and two typed games have keys of their own, which spares comparing them.
COMPARED_BY_TEAMS = {
    "official": ["site", "typed"],
    "site": ["official", "site", "typed"],
    "typed": ["official", "site"],
}


class Distinct(NamedTuple):
    games: list[Game]
    same_players: list[tuple[Key, str]]  # those whom two copies show to be one
    lookalikes: list[tuple[Game, Game]]  # an earlier and a later game, both kept, that may yet be one


def each_once(games: list[Game]) -> Distinct:
    """The games without their earlier copies."""
    kept: dict[int, Game] = {}
    index: dict[Hashable, list[int]] = defaultdict(list)
    same_players: list[tuple[Key, str]] = []
    lookalikes = []
    for place, game in enumerate(games):
        teams, kind = frozenset((game.away, game.home)), _kind(game)
        keys = [game.game_id, *(typed_copies.keys(game) if kind == "typed" else [])]
        sought = [*keys, *((teams, other) for other in COMPARED_BY_TEAMS[kind])]
        others = [other for other in sorted({at for key in sought for at in index[key]}) if other in kept]
        others = [other for other in others if not (_typed(kept[other], game) and kept[other].origin is game.origin)]
        copied = next((other for other in others if _same(kept[other], game)), None)
        if copied is None:
            lookalikes += [(other, place) for other in others if _alike(kept[other], game)]
        elif _has_less(game, kept[copied]):
            kept[copied].date = game.date or kept[copied].date
            continue
        else:
            same_players += _inherit(game, kept.pop(copied))
        kept[place] = game
        for key in {*keys, game.game_id, (teams, _kind(game))}:
            index[key].append(place)
    _label_apart(list(kept.values()))
    pairs = [(kept[earlier], kept[later]) for earlier, later in lookalikes if earlier in kept and later in kept]
    return Distinct(list(kept.values()), same_players, pairs)


def _label_apart(games: list[Game]) -> None:
    """Two teams can each call a game "1"."""
    taken = set()
    for game in games:
        label, copy = game.game_id, 1
        while game.game_id in taken:
            copy += 1
            game.game_id = f"{label} ({copy})"
        taken.add(game.game_id)


def _has_less(game: Game, earlier: Game) -> bool:
    """Such a copy replaces nothing: one team's record of two, or the same stints without plays."""
    lacks_plays = bool(earlier.plays) and not game.plays
    return game.recorded < earlier.recorded or (lacks_plays and _fives(game) == _fives(earlier))


def _fives(game: Game) -> set[tuple[float, frozenset[str]]]:
    return {(stint.start, stint.five) for stint in game.stints}


def _kind(game: Game) -> str:
    return "typed" if game.league == "other" else "official" if is_league_id(game.game_id) else "site"


def _typed(first: Game, second: Game) -> bool:
    return first.league == second.league == "other"


def _alike(first: Game, second: Game) -> bool:
    return _typed(first, second) and typed_copies.alike(first, second)


def _same(first: Game, second: Game) -> bool:
    if is_league_id(first.game_id) and is_league_id(second.game_id):
        return first.game_id == second.game_id
    if _typed(first, second):
        return typed_copies.same(first, second)
    if first.recorded.isdisjoint(second.recorded):
        return False
    if first.game_id == second.game_id or (first.date and second.date):
        return first.game_id == second.game_id or first.date == second.date
    return typed_copies.mostly_shared(_times(first), _times(second))


def _times(game: Game) -> set[tuple[str, int]]:
    """When each team substituted, to the whole second on the clock."""
    starts = ((stint.team, stint.start, game.rules.end(stint.period)) for stint in game.stints)
    return {(team, end - int(end - start)) for team, start, end in starts if start % game.rules.period_seconds}


def _inherit(game: Game, earlier: Game) -> list[tuple[Key, str]]:
    """Let a later copy keep what only the earlier one knew: the date, the league's id and its players' ids."""
    game.date = game.date or earlier.date
    if is_league_id(earlier.game_id):
        game.game_id, game.game_type = earlier.game_id, game_type_of(earlier.game_id)
    if game.source == earlier.source or game.league == "other":
        return []
    same_players = []
    for team in game.recorded:
        pairs = pair_up(lines_of(game, team), lines_of(earlier, team))
        same_players += [((key, team), other) for key, other in pairs.items()]
        better = {key: other for key, other in pairs.items() if id_source(key) != "league" == id_source(other)}
        game.players |= {key: earlier.players[other] for key, other in better.items()}
        rename_players(game, better)
    return same_players
