"""A season in time: its year, the order of its days, its length and how much of it remains."""

from datetime import date as calendar_date
from datetime import timedelta

import pandas as pd

from lineups.cache import memoize
from lineups.season.schema import Season
from scrapers.game import TRANSACTIONS, is_league_id, league_of, year_in_id
from scrapers.teams import league_of_teams

UNKNOWN_YEAR = 9999
# Their seasons lie within a calendar year. The others end by August, but for the NBA's interrupted 2019-20.
SUMMER_LEAGUES = ("wnba", "summer", "other")
LAST_DAY_OF = {("nba", 2019): "2020-10-31"}
# Scheduled games a team, from each year in which a season began until the next year listed.
SEASON_GAMES = {
    "nba": {0: 82, 1998: 50, 1999: 82, 2011: 66, 2012: 82, 2020: 72, 2021: 82},
    "wnba": {0: 28, 1998: 30, 1999: 32, 2003: 34, 2020: 22, 2021: 32, 2022: 36, 2023: 40, 2025: 44},
}


def season_length(league: str, year: int) -> int | None:
    """The games that a team plays in the regular season that began in this year, if the league is known."""
    lengths = SEASON_GAMES.get(league)
    return lengths[max(since for since in lengths if since <= year)] if lengths else None


def games_left(season: Season, team: str) -> int | None:
    """The games that remain of the team's regular season after the data ends, or None if its length is not known."""
    games = season.games[(season.games["home"] == team) | (season.games["away"] == team)]
    regular = games[games["game_type"] == "regular"]
    if (games["game_type"] == "playoffs").any():
        return 0
    length = season_length(*league_and_year(regular if len(regular) else season.games, season.schedule, season.rosters))
    return max(length - len(regular), 0) if length else None


def opening_year(game: pd.Series) -> int:
    """The year in which the game's season began. With no sign of it, today's rules apply."""
    date = game["date"] if pd.notna(game["date"]) else None
    return year_of(game["league"], game["game_id"], date) or UNKNOWN_YEAR


def league_and_year(
    games: pd.DataFrame, schedule: pd.DataFrame, rosters: pd.DataFrame | None = None
) -> tuple[str, int]:
    """A season's league and the year in which it began: from its games, or else its schedule, or else its rosters."""
    rows = games if len(games) else schedule
    if rows.empty:
        return ("other", UNKNOWN_YEAR) if rosters is None else _of_rosters(rosters)
    middle = rows.iloc[len(rows) // 2].copy()
    if games.empty:
        teams = {*rows["away"].dropna(), *rows["home"].dropna()}
        middle["league"] = league_of(middle["game_id"]) if is_league_id(middle["game_id"]) else league_of_teams(teams)
    return middle["league"], opening_year(middle)


def _of_rosters(rosters: pd.DataFrame) -> tuple[str, int]:
    """The NBA's rosters are those of its next season from 1 July."""
    listed = rosters[~rosters["source"].isin(TRANSACTIONS)]
    if listed.empty:
        return "other", UNKNOWN_YEAR
    league, first = league_of_teams(set(listed["team"])), listed["date"].min()
    return league, int(first[:4]) - (league not in SUMMER_LEAGUES and first[5:] < "07")


def days_later(date: str, days: int) -> str:
    """The ISO date so many days after this one."""
    return (calendar_date.fromisoformat(date) + timedelta(days=days)).isoformat()


def days_between(first: str, last: str) -> int:
    """How many days one ISO date is after another."""
    return (calendar_date.fromisoformat(last) - calendar_date.fromisoformat(first)).days


def date_after_all(season: Season) -> str:
    """The later of the day after the last game and the last change of roster.

    With neither, it is the day before the first scheduled game, or else today.
    """
    played, scheduled = season.games["date"].dropna(), season.schedule["date"]
    dates = [*season.rosters["date"], *([days_later(played.max(), 1)] if len(played) else [])]
    if dates:
        return str(max(dates))
    return days_later(scheduled.min(), -1) if len(scheduled) else calendar_date.today().isoformat()


def year_of(league: str, game_id: str, date: str | None) -> int | None:
    """The year in which a game's season began, by its league id or else its date."""
    if is_league_id(game_id):
        return year_in_id(game_id)
    if not date:
        return None
    year = int(date[:4])
    if league in SUMMER_LEAGUES or date > LAST_DAY_OF.get((league, year - 1), f"{year}-07-31"):
        return year
    return year - 1


@memoize()
def game_days(season: Season) -> dict[str, int]:
    """Each game's place in time, from 1, by id. Games of one date share a place, and an undated game has its own."""
    dates = season.games["date"]
    places = (dates.isna() | (dates != dates.shift())).cumsum()
    return dict(zip(season.games["game_id"].tolist(), places.tolist(), strict=True))


@memoize()
def day_of(season: Season, date: str) -> int:
    """The place in `game_days` before which all games of earlier dates lie."""
    earlier = season.games["game_id"][season.games["date"] < date]
    return game_days(season)[earlier.iloc[-1]] + 1 if len(earlier) else 1


def checked_date(text: str) -> str:
    """A date as the user typed it, in the ISO form that the tables have."""
    try:
        return calendar_date.fromisoformat(text).isoformat()
    except ValueError as error:
        raise ValueError(f"{text!r} is not a date such as 2025-01-31") from error


@memoize()
def dates_of_days(season: Season) -> dict[int, str]:
    """The date of each of `game_days`, which is empty where it is not known."""
    return dict(zip(game_days(season).values(), season.games["date"].fillna(""), strict=True))
