"""Between the games that the scrapers return and a season's tables."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lineups.season import COLUMNS, Season, validated
from lineups.season.units import members, unit_of
from scrapers.game import Credit, Game, Play, Player, Rules, Stint
from scrapers.text.names import parse, tidy


def to_season(games: list[Game]) -> Season:
    games = _in_order(games)
    on_court = {player for game in games for stint in game.stints for player in stint.five}
    spellings = dict.fromkeys((key, player.name) for game in games for key, player in game.players.items())
    # Of a player's spellings, the fullest wins.
    names = dict(sorted(spellings, key=lambda pair: (not parse(pair[1]).short, len(pair[1].encode()))))
    return validated(
        {
            "games": pd.DataFrame(map(_game_row, games), columns=list(COLUMNS["games"])),
            "players": pd.DataFrame(
                [(key, tidy(names[key])) for key in sorted(on_court)], columns=["player_id", "name"]
            ),
            "stints": pd.DataFrame(
                [row for game in games for row in _stint_rows(game)], columns=list(COLUMNS["stints"])
            ),
            "plays": _game_table("plays", games, [game.plays for game in games]),
            "events": _game_table("events", games, [game.credits for game in games]),
        }
    )


def _game_table(name: str, games: list[Game], records: list[list[Any]]) -> pd.DataFrame:
    """A table whose columns, but for the game's id, are the fields of each game's records."""
    rows = [record for own in records for record in own]
    types = {column: object if kind == "str" else kind for column, kind in COLUMNS[name].items() if column != "game_id"}
    table = pd.DataFrame({column: np.fromiter(map(attrgetter(column), rows), kind) for column, kind in types.items()})
    return table.assign(game_id=pd.Series([game.game_id for game in games]).repeat(list(map(len, records))).array)


def _in_order(games: list[Game]) -> list[Game]:
    """By date. An undated game follows the game before it by id, where game 2 comes before game 10."""
    games = sorted(games, key=lambda game: (len(game.game_id), game.game_id))
    dates = pd.Series([game.date for game in games], dtype="str").ffill().fillna("")
    return [game for _, game in sorted(zip(dates, games, strict=True), key=lambda pair: pair[0])]


def _game_row(game: Game) -> tuple[object, ...]:
    periods = max(stint.period for stint in game.stints)
    return (
        *(game.game_id, game.date, game.game_type, game.league, game.away or None, game.home or None, game.venue_known),
        *(game.final_score or (None, None)),
        *(periods, *game.rules, game.foul_limit, game.source, game.file, game.box_gap),
    )


def _stint_rows(game: Game) -> Iterator[tuple[object, ...]]:
    for team in (game.away, game.home):
        for number, stint in enumerate(stint for stint in game.stints if stint.team == team):
            yield (
                *(game.game_id, team, number, stint.period, stint.start, stint.end, unit_of(stint.five)),
                *(stint.points_for, stint.points_against, stint.possessions_for, stint.possessions_against),
                *(bool(stint.reason), stint.reason),
            )


def to_games(season: Season) -> list[Game]:
    names = dict(_rows(season.players))
    games = {}
    for game_id, date, game_type, league, away, home, venue_known, *rest in _rows(season.games):
        away_points, home_points, _, *rules, foul_limit, source, file, box_gap = rest
        game = Game(game_id, source, away or "", home or "", {}, [], date, game_type, league, Rules(*rules))
        game.final_score = None if away_points is None else (away_points, home_points)
        game.venue_known, game.file, game.box_gap, game.origin = venue_known, file, box_gap, season
        game.foul_limit = foul_limit
        games[game_id] = game
    for game_id, team, _, period, start, end, lineup, *counts, _, reason in _rows(season.stints):
        five = frozenset(members(lineup))
        games[game_id].stints.append(Stint(team, period, start, end, five, *counts, reason=reason))  # type: ignore[misc]
        games[game_id].players.update(
            {key: Player(names[key], team) for key in five.difference(games[game_id].players)}
        )
    for game_id, *play in _rows(season.plays):
        games[game_id].plays.append(Play(*play))
    for game_id, *credit in _rows(season.events):
        games[game_id].credits.append(Credit(*credit))
    return list(games.values())


def _rows(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Rows of plain Python values, with `None` for what is missing."""
    return zip(
        *(column.to_pylist() for column in pa.Table.from_pandas(table, preserve_index=False).columns), strict=True
    )
