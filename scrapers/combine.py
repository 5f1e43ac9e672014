"""What was read, joined to the games already held: dates, box scores, each game once and each player once."""

from collections import defaultdict

from scrapers.box_scores import apply_boxes, box_from_stints, lines_of
from scrapers.formats import game_rotation
from scrapers.game import Box, Fixture, Game, game_type_of, is_league_id, rename_players
from scrapers.identity import TYPED_SOURCES, Key, unify
from scrapers.names import id_source, pair_up
from scrapers.reading import Reading

# Two sources give the same substitution times for one game. Two games share hardly any.
MIN_SHARE_OF_SAME_TIMES = 0.6


def combine(held: list[Game], reading: Reading) -> tuple[list[Game], list[Box]]:
    """All the games, and the box scores that fit none. A later copy of a game replaces an earlier one."""
    # A rotation table has no points, so beside the game's play-by-play it serves as a box score.
    with_points = {game.game_id for game in held + reading.games if game.source != game_rotation.SOURCE}
    rotations = [game for game in reading.games if game.source == game_rotation.SOURCE and game.game_id in with_points]
    new = [game for game in reading.games if game.source != game_rotation.SOURCE or game.game_id not in with_points]
    _spell_teams_alike(held + new)
    _apply_fixtures(held + new, reading.fixtures)
    games, spare = apply_boxes(held + new, [*map(box_from_stints, rotations), *reading.boxes])
    games, same_players = _each_once(games)
    unify(games, same_players)
    return games, spare


def _spell_teams_alike(games: list[Game]) -> None:
    """`REDS` in one typed table is the `Reds` of an earlier one."""
    spelling: dict[str, str] = {}
    for game in games:
        for old in (game.away, game.home):
            if (new := spelling.setdefault(old.casefold(), old)) != old:
                game.away, game.home = (new if team == old else team for team in (game.away, game.home))
                for stint in game.stints:
                    stint.team = new if stint.team == old else stint.team
                own = [key for key, player in game.players.items() if player.team == old]
                game.players |= {key: game.players[key]._replace(team=new) for key in own}
                rename_players(game, {key: key.replace(f"@{old}", f"@{new}") for key in own})


def _apply_fixtures(games: list[Game], fixtures: list[Fixture]) -> None:
    by_id = {fixture.game_id: fixture for fixture in fixtures}
    by_day = {(fixture.date, frozenset((fixture.home, fixture.away))): fixture for fixture in fixtures}
    for game in games:
        if game.game_id in by_id:
            game.date = by_id[game.game_id].date
        elif not is_league_id(game.game_id) and game.source not in TYPED_SOURCES:
            fixture = by_day.get((game.date or "", frozenset((game.home, game.away))))
            if fixture and is_league_id(fixture.game_id):
                game.game_id, game.game_type = fixture.game_id, game_type_of(fixture.game_id)


def _each_once(games: list[Game]) -> tuple[list[Game], list[tuple[Key, str]]]:
    """The games without their earlier copies, and the players that two copies show to be one."""
    kept: dict[str, Game] = {}
    meetings: dict[tuple[frozenset[str], bool], list[str]] = defaultdict(list)
    same_players: list[tuple[Key, str]] = []
    for game in games:
        teams = frozenset((game.away, game.home))
        # Two of the league's ids are two games, which spares comparing them.
        others = meetings[teams, False] + ([] if is_league_id(game.game_id) else meetings[teams, True])
        earlier = next((kept[key] for key in (game.game_id, *others) if key in kept and _same(kept[key], game)), None)
        if earlier:
            # A copy with less in it replaces nothing: one team's record of two, or the same stints without plays.
            if _recorded(game) < _recorded(earlier) or (
                earlier.plays and not game.plays and _fives(game) == _fives(earlier)
            ):
                earlier.date = game.date or earlier.date
                continue
            del kept[earlier.game_id]
            same_players += _inherit(game, earlier)
        label, copy = game.game_id, 1
        while game.game_id in kept:  # two teams can each call a game "1"
            copy += 1
            game.game_id = f"{label} ({copy})"
        kept[game.game_id] = game
        meetings[teams, is_league_id(game.game_id)].append(game.game_id)
    return list(kept.values()), same_players


def _recorded(game: Game) -> set[str]:
    return {game.stints[0].team, game.stints[-1].team}


def _fives(game: Game) -> set[tuple[float, frozenset[str]]]:
    return {(stint.start, stint.five) for stint in game.stints}


def _same(first: Game, second: Game) -> bool:
    if is_league_id(first.game_id) and is_league_id(second.game_id):
        return first.game_id == second.game_id
    if _recorded(first).isdisjoint(_recorded(second)):
        return False
    dated = bool(first.date and second.date)
    if first.league == second.league == "other":
        # Amateurs play twice in a day and reuse their labels, so a label alone proves nothing.
        same_label = second.game_id in (first.game_id, first.game_id.rpartition(" (")[0])
        one_opponent = len({first.away, first.home, second.away, second.home} - {""}) <= 2
        if not (same_label and one_opponent):
            return False
        if first.date == second.date if dated else _fives(first) == _fives(second):
            return True
        # Some coaches repeat one pattern, so a corrected date or name takes the same final score as well.
        return first.final_score is not None and first.final_score == second.final_score and _same_times(first, second)
    if first.game_id == second.game_id or dated:
        return first.game_id == second.game_id or first.date == second.date
    return _same_times(first, second)


def _same_times(first: Game, second: Game) -> bool:
    times = _times(first), _times(second)
    return len(times[0] & times[1]) > MIN_SHARE_OF_SAME_TIMES * max(map(len, times))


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
    for team in _recorded(game):
        pairs = pair_up(lines_of(game, team), lines_of(earlier, team))
        same_players += [((key, team), other) for key, other in pairs.items()]
        better = {key: other for key, other in pairs.items() if id_source(key) != "league" == id_source(other)}
        game.players |= {key: earlier.players[other] for key, other in better.items()}
        rename_players(game, better)
    return same_players
