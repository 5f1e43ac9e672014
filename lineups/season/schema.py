"""A season's tables, and the rules that they keep."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow

from lineups.season import units
from scrapers.game import TRANSACTIONS
from scrapers.teams import team_code, team_key

# Nullable integers and missing text stand for what was not recorded.
COLUMNS = {
    "games": {
        "game_id": "str",
        "date": "str",  # ISO
        "game_type": "str",  # regular, playoffs, preseason or other
        "league": "str",  # such as nba, wnba, euroleague or college-men; other for typed records
        "away": "str",
        "home": "str",
        "venue_known": "bool",  # if not, `away` and `home` are just the two teams
        "away_points": "Int64",
        "home_points": "Int64",
        "periods": "int64",
        "regulation_periods": "int64",
        "period_seconds": "int64",
        "overtime_seconds": "int64",
        "foul_limit": "Int64",  # the personal foul that puts a player out, where events were recorded
        "source": "str",
        "file": "str",
        "box_gap": "float64",  # the most seconds by which a player differs from the box score, if one was given
    },
    "players": {"player_id": "str", "name": "str"},
    "stints": {
        "game_id": "str",
        "team": "str",
        "stint": "int64",  # counted from 0 within the game and team
        "period": "int64",
        "start": "float64",  # seconds from the opening tip
        "end": "float64",
        "lineup": "str",  # five ids, sorted as text and joined by |
        "points_for": "Int64",
        "points_against": "Int64",
        "possessions_for": "Int64",
        "possessions_against": "Int64",
        "inferred": "bool",
        "reason": "str",  # empty unless inferred
    },
    "plays": {
        "game_id": "str",
        "period": "int16",
        "time": "float64",
        "team": "str",  # the team with the ball
        "points": "int16",
        "possession": "int16",  # 1 where a possession ends
        "stint": "int16",  # the stints that it counts for: the team's and its opponent's
        "opponent_stint": "int16",
    },
    # Its text is categorical, which takes a quarter of the memory.
    "events": {
        "game_id": "category",
        "period": "int16",
        "time": "float64",
        "team": "category",  # the player's
        "player_id": "category",  # empty for a rebound or a turnover of the whole team
        "kind": "category",  # one of `scrapers.game.Stat`, or an ejection
        "stint": "int16",  # the stints that it counts for: the team's and its opponent's
        "opponent_stint": "int16",
        "distance": "Int16",  # a shot's `scrapers.game.Place`, in tenths of a foot
        "x": "Int16",
        "y": "Int16",
    },
    # Teams' names for display, where a feed gives them. `labels.team_name` knows the NBA's and the WNBA's.
    "team_names": {"team": "str", "name": "str"},
    # The games that a schedule lists and the season lacks. The teams and the type are missing where it has none.
    "schedule": {"game_id": "str", "date": "str", "away": "str", "home": "str", "game_type": "str"},
    # Who joined and left each team. Games are not repeated here, and a player may have none.
    "rosters": {
        "date": "str",  # ISO; it holds from before that day's games
        "team": "str",
        "player_id": "str",
        "name": "str",
        "change": "str",  # joined, left, or listed: on a team's whole roster, so that whoever it lacks has left
        "source": "str",  # one of `scrapers.game.MoveSource`
        "contract": "str",  # ten-day, two-way or rookie; missing for any other
        "position": "str",
    },
    # What the user has said of two names, which later imports respect.
    "merges": {
        "team": "str",
        "slip_id": "str",
        "slip": "str",
        "keep_id": "str",
        "keep": "str",
        "same": "bool",  # if not, they are two people
    },
}
# The tables whose rows belong to a game, and those that a season may be made without.
GAME_TABLES = ("games", "stints", "plays", "events")
OPTIONAL_TABLES = ("events", "team_names", "schedule", "rosters", "merges")


def empty_table(name: str) -> pd.DataFrame:
    return pd.DataFrame({column: pd.Series(dtype=kind) for column, kind in COLUMNS[name].items()})


@dataclass(frozen=True, eq=False, repr=False)
class Season:
    """Games are in order of date, and undated ones in order of id among them. The other tables follow that order.

    A team's stints cover each of its games exactly. A team's own records may lack the opponent, plays and events.
    A season that has not begun has no games, and a schedule or rosters.
    """

    games: pd.DataFrame
    players: pd.DataFrame
    stints: pd.DataFrame
    plays: pd.DataFrame
    events: pd.DataFrame
    team_names: pd.DataFrame
    schedule: pd.DataFrame
    rosters: pd.DataFrame
    merges: pd.DataFrame

    def __repr__(self) -> str:
        leagues, dates = ", ".join(self.games["league"].unique()), self.games["date"].dropna()
        if self.games.empty:
            return f"Season(no games yet, teams={len(self.teams)}, scheduled={len(self.schedule)})"
        span = f"{dates.min()} to {dates.max()}" if len(dates) else "undated"
        return f"Season({leagues}, games={len(self.games)}, teams={len(self.teams)}, {span})"

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in COLUMNS}

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the whole content."""
        digest = hashlib.sha256()
        for table in self.tables.values():
            for _, column in table.items():
                # Text is hashed as categories, which spares making a Python string of every row.
                values = column.astype("category") if column.dtype == "str" else column
                digest.update(pd.util.hash_pandas_object(values, index=False).to_numpy().tobytes())
        return digest.hexdigest()

    @cached_property
    def names(self) -> dict[str, str]:
        """Each player's name by id. Namesakes are told apart by their ids."""
        count = Counter(self.players["name"])
        pairs = zip(self.players["player_id"], self.players["name"], strict=True)
        return {key: name if count[name] == 1 or "@" in key else f"{name} ({key})" for key, name in pairs}

    @cached_property
    def teams(self) -> list[str]:
        """The teams whose fives are recorded. The sides of an all-star game are none, beside real teams.

        Before the first game, they are those of the schedule and the rosters.
        """
        if self.games.empty:
            return self.all_teams
        games, recorded = self.games, set(self.stints["team"].unique())
        real = games[~((games["game_type"] == "other") & games["league"].isin(["nba", "wnba"]))]
        return sorted(recorded & {*real["away"], *real["home"]} or recorded)

    @cached_property
    def all_teams(self) -> list[str]:
        """Those of `teams`, and those that have a scheduled game or a roster but no game yet."""
        played = self.teams if len(self.games) else []
        league = self.games["league"].iloc[0] if played else "nba"
        listed = self.rosters.loc[~self.rosters["source"].isin(TRANSACTIONS), "team"]
        others = pd.concat([self.schedule["away"], self.schedule["home"], listed]).dropna().unique()
        # A schedule may have another site's code for a team.
        return sorted({team_key(team_code(team, league)): team for team in [*others, *played]}.values())


def typed(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """A table with just its own columns, of their types. Those that are right already are not copied."""
    own = table if list(table.columns) == list(COLUMNS[name]) else table[list(COLUMNS[name])]
    kinds = zip(COLUMNS[name].items(), own.dtypes, strict=True)
    wrong = {column: kind for (column, kind), found in kinds if found != kind}
    return own.astype(wrong) if wrong else own


def _in_one_piece(table: pd.DataFrame) -> pd.DataFrame:
    """Text that was read or joined in pieces would be copied whole each time that a few rows are taken."""
    texts = {column: pyarrow.chunked_array(table[column]) for column in table.columns[table.dtypes == "str"]}
    whole = {column: pd.array(text.combine_chunks(), "str") for column, text in texts.items() if text.num_chunks > 1}
    categories = {column: _in_use(table[column]).array for column in table.columns[table.dtypes == "category"]}
    return table.reset_index(drop=True).assign(**whole, **categories)


def _in_use(column: pd.Series) -> pd.Series:
    """Categories that are those in use, as text and in order, so that equal tables are stored as equal files."""
    used = column.cat.categories[np.bincount(column.cat.codes, minlength=len(column.cat.categories)) > 0]
    used = used.astype("str").sort_values()
    return column if used.identical(column.cat.categories) else column.cat.set_categories(used)


def as_text(rows: pd.DataFrame) -> pd.DataFrame:
    """Some rows of `events`, with text in place of categories, to be joined with other tables."""
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), "str"))


def joined(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """The rows of two `typed` tables. Left to itself, pandas would turn unlike categories back into text."""
    kinds = {
        column: pd.CategoricalDtype(first[column].cat.categories.union(second[column].cat.categories))
        for column in first.select_dtypes("category")
    }
    return pd.concat([first.astype(kinds), second.astype(kinds)])


def validated(tables: dict[str, pd.DataFrame]) -> Season:
    """A season from its tables, or a `ValueError` that names the rule they break."""
    tables = {name: empty_table(name) for name in OPTIONAL_TABLES if name not in tables} | tables
    season = Season(**{name: _in_one_piece(typed(name, tables[name])) for name in COLUMNS})
    games, stints = season.games.set_index("game_id"), season.stints
    overtimes = games["periods"] - games["regulation_periods"]
    length = games["regulation_periods"] * games["period_seconds"] + overtimes * games["overtime_seconds"]
    first = stints["stint"] == 0
    last = first.shift(-1, fill_value=True)
    # Sudden death or a target score can end a game before 0:00, so its stints need only end together.
    ends = stints.loc[last, ["game_id", "period", "end"]].drop_duplicates()
    lineups = stints["lineup"].unique().tolist()
    rules = {
        "there is a game, or a team in a schedule or a roster": len(games) > 0 or len(season.teams) > 0,
        "each game is listed once": games.index.is_unique,
        "each game has stints": set(games.index) == set(stints["game_id"].unique()),
        "stints follow one another": (stints["start"] == stints["end"].shift().mask(first, 0)).all(),
        "stints end after they start": (stints["start"] <= stints["end"]).all(),
        "stints reach the end of the game": ends["game_id"].is_unique
        and ends["period"].tolist() == games["periods"].reindex(ends["game_id"]).tolist()
        and (ends["end"].to_numpy() <= length.reindex(ends["game_id"]).to_numpy()).all(),
        "a unit has five players": all(len(set(units.members(lineup))) == 5 for lineup in lineups),
        "each player has a name": set(units.players_in(lineups)) <= set(season.players["player_id"]),
    }
    if broken := [rule for rule, holds in rules.items() if not holds]:
        raise ValueError(f"the tables break the rule that {broken[0]}")
    return season
