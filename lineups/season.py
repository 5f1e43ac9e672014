"""A season's four tables, and the questions that everything asks of them."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import pandas as pd

from scrapers.names import could_be, is_given_name, parse, same_name

# Nullable integers and missing text stand for what was not recorded.
COLUMNS = {
    "games": {
        "game_id": "str",
        "date": "str",  # ISO
        "game_type": "str",  # regular, playoffs, preseason or other
        "league": "str",  # nba, wnba or other
        "away": "str",
        "home": "str",
        "venue_known": "bool",  # if not, `away` and `home` are just the two teams
        "away_points": "Int64",
        "home_points": "Int64",
        "periods": "int64",
        "regulation_periods": "int64",
        "period_seconds": "int64",
        "overtime_seconds": "int64",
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
}


@dataclass(frozen=True, eq=False)
class Season:
    """Games are in order of date, and undated ones in order of id among them. Stints and plays follow that order.

    A team's stints cover each of its games exactly. A team's own records may lack the opponent and the plays.
    """

    games: pd.DataFrame
    players: pd.DataFrame
    stints: pd.DataFrame
    plays: pd.DataFrame

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the whole content, to key caches by."""
        digest = hashlib.sha256()
        for name in COLUMNS:
            digest.update(pd.util.hash_pandas_object(getattr(self, name), index=False).to_numpy().tobytes())
        return digest.hexdigest()

    @cached_property
    def names(self) -> dict[str, str]:
        """Each player's name by id. Namesakes are told apart by their ids."""
        count = Counter(self.players["name"])
        pairs = zip(self.players["player_id"], self.players["name"], strict=True)
        return {key: name if count[name] == 1 or "@" in key else f"{name} ({key})" for key, name in pairs}

    @cached_property
    def teams(self) -> list[str]:
        """The teams whose fives are recorded."""
        return sorted(self.stints["team"].unique())


Question = TypeVar("Question", bound=Callable[..., Any])


def remembered(question: Question) -> Question:
    """Keep a function's small answers about a season for as long as that season lives. Never change one in place."""
    answers: WeakKeyDictionary[Season, dict[tuple[Any, ...], Any]] = WeakKeyDictionary()

    @wraps(question)
    def ask(season: Season, *arguments: Any, **keywords: Any) -> Any:
        known, key = answers.setdefault(season, {}), (*arguments, *keywords.items())
        if key not in known:
            known[key] = question(season, *arguments, **keywords)
        return known[key]

    return cast(Question, ask)


def validated(tables: dict[str, pd.DataFrame]) -> Season:
    """A season from its tables, or a `ValueError` that names the rule they break."""
    season = Season(**{name: tables[name][list(types)].astype(types) for name, types in COLUMNS.items()})
    games, stints = season.games.set_index("game_id"), season.stints
    overtimes = games["periods"] - games["regulation_periods"]
    length = games["regulation_periods"] * games["period_seconds"] + overtimes * games["overtime_seconds"]
    first = stints["stint"] == 0
    last = first.shift(-1, fill_value=True)
    fives = [set(lineup.split("|")) for lineup in stints["lineup"].unique().tolist()]
    rules = {
        "there is a game": len(games) > 0,
        "each game is listed once": games.index.is_unique,
        "each game has stints": set(games.index) == set(stints["game_id"].unique()),
        "stints follow one another": (stints["start"] == stints["end"].shift().mask(first, 0)).all(),
        "stints end after they start": (stints["start"] <= stints["end"]).all(),
        "stints reach the end of the game": stints["end"][last].tolist()
        == length.reindex(stints["game_id"][last]).tolist(),
        "a unit has five players": all(len(five) == 5 for five in fives),
        "each player has a name": set().union(*fives) <= set(season.players["player_id"]),
    }
    if broken := [rule for rule, holds in rules.items() if not holds]:
        raise ValueError(f"the tables break the rule that {broken[0]}")
    return season


def team_games(season: Season, *, playoffs: bool = False, regulation_only: bool = False) -> pd.DataFrame:
    """The games that models and figures use: a row for each team and game, with `number` counting from 1.

    They are the regular season, and the playoffs if asked. A season with no regular games uses what it has.
    Beside the columns of `games` it has `team`, `opponent`, `venue` and `regulation_seconds`.
    """
    return _team_games(season, playoffs, regulation_only).copy()


@remembered
def _team_games(season: Season, playoffs: bool, regulation_only: bool) -> pd.DataFrame:
    games = season.games
    choices = (["regular", "playoffs"] if playoffs else ["regular"], ["playoffs"], ["preseason", "other"])
    games = games[next(chosen for kinds in choices if (chosen := games["game_type"].isin(kinds)).any())]
    if regulation_only:
        games = games[games["periods"] == games["regulation_periods"]]
    rows = with_sides(games.merge(season.stints.loc[season.stints["stint"] == 0, ["game_id", "team"]]))
    return rows.assign(
        number=rows.groupby("team").cumcount() + 1,
        regulation_seconds=rows["regulation_periods"] * rows["period_seconds"],
    )


def team_stints(season: Season, games: pd.DataFrame) -> pd.DataFrame:
    """The stints of any of one team's rows of `team_games`."""
    rows = _stint_rows(season)
    keys = zip(games["game_id"].tolist(), games["team"].tolist(), strict=True)
    return season.stints.take([row for key in keys for row in rows[key]])


@remembered
def _stint_rows(season: Season) -> dict[tuple[str, str], range]:
    firsts = season.stints[["game_id", "team"]].reset_index(drop=True)[season.stints["stint"].to_numpy() == 0]
    spans = map(range, firsts.index, [*firsts.index[1:], len(season.stints)])
    return dict(zip(firsts.itertuples(index=False, name=None), spans, strict=True))


def with_sides(rows: pd.DataFrame) -> pd.DataFrame:
    """Add `opponent` and `venue` (home, away or missing) to rows that have a `team` and its game's columns."""
    at_home = rows["team"] == rows["home"]
    venue = at_home.map({True: "home", False: "away"}).astype("str").where(rows["venue_known"])
    return rows.assign(opponent=rows["away"].where(at_home, rows["home"]), venue=venue)


def unit_names(season: Season, lineups: Iterable[str], separator: str = " | ") -> dict[str, str]:
    """The full names in each lineup, in the order of its ids."""
    return {unit: separator.join(season.names[key] for key in unit.split("|") if key) for unit in set(lineups)}


def roster(season: Season, team: str) -> list[str]:
    """The ids of everyone who played for the team."""
    units = season.stints.loc[season.stints["team"] == team, "lineup"].unique()
    return sorted({player for unit in units for player in unit.split("|")})


def find_team(season: Season, text: str) -> str:
    """The team that a user means, in any letter case."""
    for team in season.teams:
        if team.casefold() == text.strip().casefold():
            return team
    raise ValueError(f"there is no team {text!r} in this season; it has {', '.join(season.teams)}")


def has_player(season: Season, text: str) -> bool:
    """Whether this is someone's id or whole name."""
    shown = text.strip() in season.names or text.strip() in season.names.values()
    return shown or any(same_name(name, text) for name in season.players["name"])


def find_player(season: Season, text: str, team: str | None = None) -> str:
    """The id that a user means by an id, a name, a surname or a given name. The team's own players are tried first."""
    text = text.strip()
    shown = {key: name for key, name in season.names.items() if text in (key, name)}
    names = dict(zip(season.players["player_id"], season.players["name"], strict=True))
    exact = [key for key, name in names.items() if parse(name)[:2] == parse(text)[:2]]
    same = [key for key, name in names.items() if same_name(name, text)]
    close = [key for key, name in names.items() if could_be(text, name)]
    own = set(roster(season, team)) if team else set()
    # A given name counts only within a team: across a league, "Orlando" is more likely the city.
    given = [key for key in sorted(names if len(season.teams) == 1 else own) if is_given_name(text, names[key])]
    for found in (list(shown), exact, same, close, given):
        found = [key for key in found if key in own] or found
        if len(found) == 1:
            return found[0]
        if found:
            options = ", ".join(f"{names[key]} (id {key})" for key in found[:8])
            raise ValueError(f"{text!r} could be {options}; give the full name or the id")
    raise ValueError(f"there is no player {text!r} in this season")
