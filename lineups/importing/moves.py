"""Transactions and rosters into a season's `rosters`: which belong in it, and under which teams, ids and dates."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from lineups.importing.report import count
from lineups.season import COLUMNS, Season
from lineups.season.calendar import league_and_year
from scrapers.game import Move


def add_moves(season: Season, moves: list[Move]) -> tuple[Season, list[str]]:
    league, year = league_and_year(season.games, season.schedule)
    last = max([f"{year + 1}-05-31", *season.games["date"].dropna(), *season.schedule["date"]])
    kept = [move for move in moves if move.league == league and f"{year}-04-01" <= move.date <= last]
    held = [Move(*row) for row in season.rosters.fillna("").to_numpy().tolist()]
    return replace(season, rosters=_table([*held, *kept])), [
        f"Kept {count(len(kept), 'transaction')}."
    ] if moves else []


def _table(moves: Iterable[Move]) -> pd.DataFrame:
    columns = COLUMNS["rosters"]
    rows = [[value or None for value in row] for row in sorted({move[: len(columns)] for move in moves})]
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)
