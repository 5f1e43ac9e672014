"""Read a file of who could play in each game."""

import re
from collections import defaultdict
from functools import cache

from lineups.season import Season, find_player
from lineups.team.history import Lists
from scrapers import files
from scrapers.game import Refused
from scrapers.teams import team_code
from scrapers.text import tables, values

COLUMNS = ("gameid", "team", "playerid")


def read_available(season: Season, *sources: files.Source) -> Lists:
    """Who could play, by game and team, from CSV files with the columns game_id, team and player_id.

    A player may also be given by name. Games that the season lacks are passed over, as are lists of fewer than five.
    """
    lists: dict[tuple[str, str], frozenset[str]] = {}
    for file in files.walk(sources):
        try:
            if isinstance(file, Refused):
                raise ValueError(file.cause)
            lists |= _lists(season, tables.decode(file.data))
        except ValueError as error:
            raise ValueError(f"{file.name}: {error}") from error
    if not lists:
        raise ValueError("the list of who could play has no game of this season")
    return lists


def _lists(season: Season, text: str) -> Lists:
    table = tables.read_table(text, lambda cells: set(COLUMNS) <= set(map(tables.key, cells)))
    if table is None:
        raise ValueError("it needs a header with the columns game_id, team and player_id")
    games = {
        game_id: (league, sides)
        for game_id, league, *sides in season.games[["game_id", "league", "away", "home"]].to_numpy()
    }

    @cache
    def team_of(game_id: str, cell: str) -> str:
        league, sides = games[game_id]
        for side in sides:
            if str(side).upper() in (cell.upper(), team_code(cell, league)):
                return str(side)
        raise ValueError(f"{cell!r} did not play in game {game_id}")

    @cache
    def player_of(cell: str, team: str) -> str:
        if cell in season.names:
            return cell
        # A number that the season lacks is someone who never left the bench.
        return str(values.whole(cell.lstrip("'"))) if re.match(r"'?\d", cell) else find_player(season, cell, team)

    lists = defaultdict(set)
    for game, team, player in tables.select(table, COLUMNS):
        if not (game and team and player):
            raise ValueError(f"the row {game}, {team}, {player} lacks its game, team or player")
        if (game_id := game if game in games else _league_id(game)) in games:
            side = team_of(game_id, team)
            lists[game_id, side].add(player_of(player, side))
    usable = {key: frozenset(players) for key, players in lists.items() if len(players & season.names.keys()) >= 5}
    if lists and not usable:
        raise ValueError("no game lists five of this season's players; use the ids that `lineups stints` writes")
    return usable


def _league_id(cell: str) -> str:
    """A number as the league's id. Any other text names a game that the season lacks."""
    return values.league_game_id(cell) if re.fullmatch(r"'?[\d.,]+([eE]\+?\d+)?", cell) and len(cell) > 6 else cell
