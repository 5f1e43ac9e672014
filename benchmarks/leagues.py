"""Seasons far larger than the NBA's, made by relabelling a bundled one."""

import pandas as pd

from lineups import library
from lineups.season import Season, units, validated
from lineups.season.order import in_order
from lineups.season.schema import GAME_TABLES, as_text


def ten_seasons() -> Season:
    """Ten times the games: the default season, repeated in ten different years."""
    season = library.load(library.default_season())

    def repeated(table, year):
        table = table.assign(game_id=f"{year}-" + table["game_id"])
        if "date" in table:
            table["date"] = (pd.to_datetime(table["date"]) + pd.Timedelta(weeks=52 * year)).dt.strftime("%Y-%m-%d")
        return table

    tables = {
        name: pd.concat([repeated(as_text(season.tables[name]), year) for year in range(10)], ignore_index=True)
        for name in GAME_TABLES
    }
    return validated(tables | {"players": season.players})


def many_teams(copies: int = 12, games: int = 450) -> Season:
    """A college's worth of teams: 360, of 30 games each, with players of their own."""
    season = library.load(library.default_season())
    chosen = season.games["game_id"].head(games)
    first = {name: season.tables[name][season.tables[name]["game_id"].isin(chosen)] for name in GAME_TABLES}

    def relabelled(table, copy):
        mark = f"{copy:02}-"
        table = as_text(table)
        for column in {"game_id", "team", "away", "home", "player_id"} & set(table):
            table[column] = table[column].where(table[column] == "", mark + table[column])
        if "lineup" in table:
            renamed = {unit: units.unit_of(mark + key for key in units.members(unit)) for unit in set(table["lineup"])}
            table["lineup"] = table["lineup"].map(renamed)
        if "name" in table:
            table["name"] += f" {copy}"
        return table.assign(league="other") if "league" in table else table

    tables = {
        name: pd.concat([relabelled(table, copy) for copy in range(copies)], ignore_index=True)
        for name, table in (first | {"players": season.players}).items()
    }
    return validated(in_order(validated(tables).tables))
