"""A box score as evidence: it settles doubts, completes names, and says how well the stints agree with it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace

from scrapers.court import reconstruct
from scrapers.game import Box, BoxLine, Game, Player, Result, rename_players
from scrapers.teams import team_code
from scrapers.text.names import is_better_id, pair_up, with_accents

OFF_THE_BOX = "the team's minutes are far from the box score's"
# Past rounding, a scorer's slips and a feed of whole minutes, and short of a wrong player for a whole overtime.
FAR_SECONDS = 180


def seconds_by_player(game: Game) -> dict[str, float]:
    played: dict[str, float] = defaultdict(float)
    for stint in game.stints:
        for player in stint.five:
            played[player] += stint.end - stint.start
    return played


def lines_of(game: Game, team: str) -> dict[str, tuple[str, float]]:
    """The name and seconds of each of a team's players, as `pair_up` takes them."""
    played = seconds_by_player(game)
    return {key: (player.name, played[key]) for key, player in game.players.items() if player.team == team}


def box_from_stints(game: Game) -> Box:
    starters = {player for stint in game.stints if stint.start == 0 for player in stint.five}
    played = seconds_by_player(game)
    return Box(game.game_id, [BoxLine(key, *game.players[key], played[key], key in starters) for key in played])


def with_box(game: Game, box: Box) -> Game:
    """The game as settled by the box score. One without its events keeps its stints."""
    box = _under_own_codes(box, game)
    box_id_of: dict[str, str] = {}
    for team in (game.away, game.home):
        official_lines = {line.player_id: (line.name, line.seconds) for line in box.lines if line.team == team}
        box_id_of |= pair_up(lines_of(game, team), official_lines)
    own_id_of = {box_id: key for key, box_id in box_id_of.items()}
    lines = [line._replace(player_id=own_id_of.get(line.player_id, line.player_id)) for line in box.lines]
    did_not_play = [line for line in box.lines if not line.seconds]
    lines = [line for line in lines if line.seconds and line.team in (game.away, game.home)]
    players = dict(game.players)
    for line in lines:
        known = players.get(line.player_id)
        if not known or len(line.name) > len(known.name):
            players[line.player_id] = Player(with_accents(line.name, known.name if known else ""), line.team)
    game = replace(game, players=players, date=game.date or box.date, did_not_play=did_not_play)
    if game.events:
        game = reconstruct(game, lines)
    _check(game, lines)
    better = {key: box_id for key, box_id in box_id_of.items() if is_better_id(box_id, key)}
    rename_players(game, better)
    return game


def _under_own_codes(box: Box, game: Game) -> Box:
    """The box score with the game's codes for the teams, which its players tell, or else the league's codes."""
    codes = {team_code(team, game.league): team for team in (game.away, game.home)}
    teams = {line.team: codes.get(team_code(line.team, game.league), line.team) for line in box.lines}
    unknown = (line for line in box.lines if teams[line.team] not in codes.values() and line.player_id in game.players)
    teams |= {line.team: game.players[line.player_id].team for line in unknown}
    return box._replace(lines=[line._replace(team=teams[line.team]) for line in box.lines])


def _check(game: Game, lines: list[BoxLine]) -> None:
    """Set the game's `box_gap`, and mark all the stints of a team that has a player far from the box score."""
    official = {line.player_id: line for line in lines if line.seconds}
    if not official:
        return
    played, gaps = seconds_by_player(game), {line.team: 0.0 for line in official.values()}
    for key in {*played, *official}:
        team, seconds = (official[key].team, official[key].seconds) if key in official else (game.players[key].team, 0)
        if team in gaps and team in game.recorded:
            gaps[team] = max(gaps[team], abs(played[key] - seconds))
    for stint in game.stints:
        if stint.team in gaps:
            stint.mark(OFF_THE_BOX, gaps[stint.team] > FAR_SECONDS)
    # Whole minutes are too coarse to show a small gap.
    gap, has_seconds = max(gaps.values()), any(line.seconds % 60 for line in official.values())
    game.box_gap = round(gap, 1) if has_seconds or gap > FAR_SECONDS else None


def result_of(game: Game) -> Result | None:
    return Result(game.away, game.home, game.final_score) if game.final_score else None


def doubleheaders(games: list[Game]) -> set[tuple[str, frozenset[str]]]:
    """The dates and teams that have several final scores, and so don't name one game."""
    scores = defaultdict(set)
    for game in games:
        if game.date and game.final_score:
            scores[game.date, frozenset((game.away, game.home))].add(game.score_for(min(game.away, game.home)))
    return {day for day, found in scores.items() if len(found) > 1}


def apply_headings(games: list[Game], boxes: Iterable[Box]) -> None:
    """Give games, in place, the date and type that a heading without an id has for their teams and final score."""
    headings = defaultdict(set)
    for box in boxes:
        if box.result and box.date:
            headings[box.result].add((box.date, box.game_type))
    for game in games:
        if (result := result_of(game)) and len(headings[result]) == 1:
            ((game.date, game.game_type),) = headings[result]


def apply_boxes(games: list[Game], boxes: list[Box]) -> tuple[list[Game], list[Box]]:
    """The games, each settled by its box score if there is one, and the box scores that fit no game."""
    filed = {_key(box): box for box in boxes}
    by_day = {(box.date, frozenset(line.team for line in box.lines)): box for box in filed.values() if box.date}
    settled, used, twice = [], set[Hashable](), doubleheaders(games)
    for game in games:
        teams, result = frozenset((game.away, game.home)), result_of(game)
        day = game.date or "", teams
        box = filed.get(game.game_id) or filed.get((result, True)) or (None if day in twice else by_day.get(day))
        used |= {(result, False), _key(box) if box else None}
        _check(game, game.box)
        settled.append(with_box(game, box) if box else game)
    return settled, [box for key, box in filed.items() if key not in used]


def _key(box: Box) -> Hashable:
    """Its game's id or, without one, its result and whether it is more than a heading."""
    return box.game_id or (box.result, bool(box.lines))
