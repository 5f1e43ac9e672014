"""A box score as evidence: it settles doubts, completes names, and says how well the stints agree with it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from scrapers.court import reconstruct
from scrapers.game import Box, BoxLine, Game, Player, rename_players
from scrapers.text.names import id_source, pair_up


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
    box_id_of: dict[str, str] = {}
    for team in (game.away, game.home):
        official_lines = {line.player_id: (line.name, line.seconds) for line in box.lines if line.team == team}
        box_id_of |= pair_up(lines_of(game, team), official_lines)
    own_id_of = {box_id: key for key, box_id in box_id_of.items()}
    lines = [line._replace(player_id=own_id_of.get(line.player_id, line.player_id)) for line in box.lines]
    lines = [line for line in lines if line.seconds and line.team in (game.away, game.home)]
    players = dict(game.players)
    for line in lines:
        known = players.get(line.player_id)
        if not known or len(line.name) > len(known.name):
            players[line.player_id] = Player(line.name, line.team)
    game = replace(game, players=players, date=game.date or box.date)
    if game.events:
        game = reconstruct(game, lines)
    played, official = seconds_by_player(game), {line.player_id: line.seconds for line in lines}
    if official:
        game.box_gap = round(max(abs(played[key] - official.get(key, 0)) for key in {*played, *official}), 1)
    better = {key: box_id for key, box_id in box_id_of.items() if id_source(key) != "league" == id_source(box_id)}
    rename_players(game, better)
    return game


def apply_boxes(games: list[Game], boxes: Iterable[Box]) -> tuple[list[Game], list[Box]]:
    """The games, each settled by its box score if there is one, and the box scores that fit no game."""
    by_id = {box.game_id: box for box in boxes}
    by_day = {(box.date, frozenset(line.team for line in box.lines)): box for box in by_id.values() if box.date}
    found = [
        by_id.get(game.game_id) or by_day.get((game.date or "", frozenset((game.away, game.home)))) for game in games
    ]
    used = {box.game_id for box in found if box}
    settled = [with_box(game, box) if box else game for game, box in zip(games, found, strict=True)]
    return settled, [box for box in by_id.values() if box.game_id not in used]
