"""Each game once, however many files and sources have it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from scrapers.game import Game, game_type_of, is_league_id, rename_players
from scrapers.merging import typed_copies
from scrapers.merging.box_scores import OFF_THE_BOX, lines_of
from scrapers.merging.identity import Key
from scrapers.text.names import is_better_id, pair_up

# The kinds of game between the same two teams that each kind may be a copy of. Two official games are told apart by
# their ids, and two typed ones by `typed_copies.keys`, so those need no comparing.
COMPARED_BY_TEAMS = {
    "official": ["site", "typed"],
    "site": ["official", "site", "typed"],
    "typed": ["official", "site"],
}
# Their files hold no id, so it came from a name that other games can share.
NAMED_BY_FILE = {"euroleague", "fiba"}


class Copy(NamedTuple):
    """Two records of one game. The later replaced the earlier, unless it was `ignored` for the reason given."""

    earlier: Game
    later: Game
    ignored: str = ""


class Distinct(NamedTuple):
    games: list[Game]
    copies: list[Copy]
    same_players: list[tuple[Key, str]]  # those whom two copies show to be one
    lookalikes: list[tuple[Game, Game]]  # an earlier and a later game, both kept, that may yet be one


def each_once(games: list[Game], ids_taken: Iterable[str] = ()) -> Distinct:
    """The games without their earlier copies, and with ids that differ from one another's and from those taken."""
    found = Distinct([], [], [], [])
    distinct = found.games
    index: dict[Hashable, set[int]] = defaultdict(set)
    lookalikes, first_ids = [], []
    for game in games:
        others = sorted({place for key in sought_under(game) for place in index[key]})
        others = [at for at in others if not (_typed(distinct[at], game) and distinct[at].origin is game.origin)]
        if same := [other for other in others if _same(distinct[other], game)]:
            place = same[0]
            if len(same) > 1:
                place = max(same, key=lambda other: typed_copies.closeness(distinct[other], game))
            distinct[place] = _one_of(distinct[place], game, found)
        else:
            place = len(distinct)
            lookalikes += [(other, place) for other in others if _alike(distinct[other], game)]
            distinct.append(game)
            first_ids.append(game.game_id)
        for key in filed_under(distinct[place]):
            index[key].add(place)
    # A game that was relabelled gives way to those that were not, so no other game's id moves.
    relabelled = [game.game_id != first_id for game, first_id in zip(distinct, first_ids, strict=True)]
    _label_apart([distinct[at] for at in sorted(range(len(distinct)), key=relabelled.__getitem__)], set(ids_taken))
    found.lookalikes.extend((distinct[earlier], distinct[later]) for earlier, later in lookalikes)
    return found


def filed_under(game: Game) -> list[Hashable]:
    """A game's copies are among those filed under a key that it is `sought_under`. Neither needs its stints."""
    return [*_own_keys(game), (frozenset((game.away, game.home)), _kind(game))]


def sought_under(game: Game) -> list[Hashable]:
    teams = frozenset((game.away, game.home))
    return [*_own_keys(game), *((teams, kind) for kind in COMPARED_BY_TEAMS[_kind(game)])]


def dates_tell_apart(first: Game, second: Game) -> bool:
    """Whether two games have other ids and other dates, and are not of a kind whose ids and dates may be wrong."""
    if _typed(first, second) or first.league == second.league in NAMED_BY_FILE:
        return False
    return first.game_id != second.game_id and bool(first.date and second.date) and first.date != second.date


def _own_keys(game: Game) -> list[Hashable]:
    return [game.game_id, *typed_copies.keys(game)] if _kind(game) == "typed" else [game.game_id]


def _label_apart(games: list[Game], taken: set[str]) -> None:
    """Two teams can each call a game "1"."""
    for game in games:
        label, copy = game.game_id, 1
        while game.game_id in taken:
            copy += 1
            game.game_id = f"{label} ({copy})"
        taken.add(game.game_id)


def _one_of(earlier: Game, later: Game, found: Distinct) -> Game:
    """The record to keep. What became of the other is added to `found`."""
    if _mends_one_team(earlier, later):
        later = _with_other_team(later, earlier)
    if lack := _lack(later, earlier):
        if later.date and not earlier.date and not _typed(earlier, later):
            earlier.date, lack = later.date, f"{lack}; only its date was taken"
        found.copies.append(Copy(earlier, later, lack))
        return earlier
    found.same_players.extend(_inherit(later, earlier))
    found.copies.append(Copy(earlier, later))
    return later


def _mends_one_team(earlier: Game, later: Game) -> bool:
    """Whether one team's typed rows can take the place of its half of a record of both."""
    if not (later.recorded < earlier.recorded and _typed(earlier, later)) or earlier.plays:
        return False
    (team,) = later.recorded
    same_length = (earlier.rules, earlier.stints[-1].end) == (later.rules, later.stints[-1].end)
    return same_length and later.score_for(team) == earlier.score_for(team)


def _with_other_team(half: Game, whole: Game) -> Game:
    (team,) = half.recorded
    stints = [*half.stints, *(stint for stint in whole.stints if stint.team != team)]
    rivals = {key: player for key, player in whole.players.items() if player.team != team}
    # A name on both teams is two players.
    rename_players(half, {key: f"{key}@{team}" for key in half.players if key in rivals})
    game = replace(half, players=rivals | half.players, stints=stints)
    opponent = whole.opponent(team)
    if not half.venue_known:
        game.away, game.home, game.venue_known = whole.away, whole.home, whole.venue_known
        game.final_score = whole.final_score
    else:
        game.away, game.home = (team, opponent) if team == half.away else (opponent, team)
    return game


def _lack(game: Game, earlier: Game) -> str:
    """Why a copy with less in it replaces nothing. Empty if it has as much."""
    if game.recorded < earlier.recorded:
        return (
            f"it has only the rows of {min(game.recorded)}, and they don't fit the record of both teams in length, "
            "score or plays; give both teams' rows"
        )
    poorer = (earlier.plays and not game.plays) or (earlier.credits and not game.credits)
    if (poorer or game.shot_detail < earlier.shot_detail) and _fives(game) == _fives(earlier):
        return "it has the same fives as the record that is kept, and less of the play-by-play"
    return ""


def _fives(game: Game) -> set[tuple[float, frozenset[str]]]:
    return {(stint.start, stint.five) for stint in game.stints}


def _kind(game: Game) -> str:
    if game.league == "other":
        return "typed"
    return "official" if is_league_id(game.game_id) else "site"


def _typed(first: Game, second: Game) -> bool:
    return first.league == second.league == "other"


def _alike(first: Game, second: Game) -> bool:
    """Whether two games that are not the same are near enough to ask the user about."""
    if _typed(first, second):
        return typed_copies.alike(first, second)
    return bool(first.date) and first.date == second.date and {first.away, first.home} == {second.away, second.home}


def _same(first: Game, second: Game) -> bool:
    if is_league_id(first.game_id) and is_league_id(second.game_id):
        return first.game_id == second.game_id
    if _typed(first, second):
        return typed_copies.same(first, second)
    if first.recorded.isdisjoint(second.recorded) or dates_tell_apart(first, second):
        return False
    if typed_copies.mostly_shared(_times(first), _times(second)):
        return True
    team = min(first.recorded & second.recorded)
    scores, same_id = (first.score_for(team), second.score_for(team)), first.game_id == second.game_id
    if first.league == second.league in NAMED_BY_FILE:
        return same_id and scores[0] == scores[1]
    if first.date and second.date:
        # Some stats crews give several games one id, and two teams can meet twice in a day.
        return first.date == second.date and (same_id or None in scores or scores[0] == scores[1])
    return same_id


def _times(game: Game) -> set[tuple[str, int]]:
    """When each team substituted, to the whole second on the clock."""
    starts = ((stint.team, stint.start, game.rules.end(stint.period)) for stint in game.stints)
    return {(team, end - int(end - start)) for team, start, end in starts if start % game.rules.period_seconds}


def _inherit(game: Game, earlier: Game) -> list[tuple[Key, str]]:
    """Let a later copy keep what only the earlier one knew: the date, the league's id and its players' ids."""
    game.date = game.date or earlier.date
    if game.box_gap is None and not game.box and earlier.box_gap is not None and _fives(game) == _fives(earlier):
        game.box_gap = earlier.box_gap
        far = {stint.team for stint in earlier.stints if OFF_THE_BOX in stint.reason}
        for stint in game.stints:
            stint.mark(OFF_THE_BOX, stint.team in far)
    if game.game_id == typed_copies.unnumbered(earlier.game_id):
        game.game_id = earlier.game_id
    if game.league == earlier.league in NAMED_BY_FILE:
        game.game_id = earlier.game_id
        game.game_type = earlier.game_type if game.game_type == "regular" else game.game_type
    if is_league_id(earlier.game_id):
        game.game_id, game.game_type = earlier.game_id, game_type_of(earlier.game_id)
    if game.source == earlier.source or game.league == "other":
        return []
    same_players = []
    for team in game.recorded:
        pairs = pair_up(lines_of(game, team), lines_of(earlier, team))
        same_players += [((key, team), other) for key, other in pairs.items()]
        better = {key: other for key, other in pairs.items() if is_better_id(other, key)}
        game.players |= {key: earlier.players[other] for key, other in better.items()}
        rename_players(game, better)
        # So that the report finds no difference where only an id has changed.
        rename_players(earlier, {other: key for key, other in pairs.items() if key not in better})
    return same_players
