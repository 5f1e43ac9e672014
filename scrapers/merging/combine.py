"""What was read, joined to the games already held: dates, box scores, each game once and each player once."""

from typing import NamedTuple

from scrapers.formats import game_rotation
from scrapers.game import Box, Fixture, Game, game_type_of, is_league_id, rename_players
from scrapers.merging.box_scores import apply_boxes, box_from_stints
from scrapers.merging.copies import each_once
from scrapers.merging.identity import TYPED_SOURCES, unify
from scrapers.reading import Reading


class Combined(NamedTuple):
    games: list[Game]
    spare_boxes: list[Box]  # those that fit no game
    lookalikes: list[tuple[Game, Game]]


def combine(held: list[Game], reading: Reading) -> Combined:
    """All the games. A later copy of a game replaces an earlier one."""
    # A rotation table has no points, so beside the game's play-by-play it serves as a box score.
    with_points = {game.game_id for game in held + reading.games if game.source != game_rotation.SOURCE}
    rotations = [game for game in reading.games if game.source == game_rotation.SOURCE and game.game_id in with_points]
    new = [game for game in reading.games if game.source != game_rotation.SOURCE or game.game_id not in with_points]
    _spell_teams_alike(held + new)
    _apply_fixtures(held + new, reading.fixtures)
    games, spare = apply_boxes(held + new, [*map(box_from_stints, rotations), *reading.boxes])
    games, same_players, lookalikes = each_once(games)
    unify(games, same_players)
    return Combined(games, spare, lookalikes)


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
