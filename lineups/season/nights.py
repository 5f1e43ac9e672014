"""A night of a season: when it is, its games, and the one to look at first."""

from datetime import date, timedelta
from typing import NamedTuple

from lineups.cache import memoize
from lineups.season.calendar import date_after_all, day_of, game_days, league_and_year, season_length
from lineups.season.games import all_games, team_games
from lineups.season.schema import Season

DAYS_AHEAD = 120


class When(NamedTuple):
    """The moment that a forecast is made at. With no field, it is after the whole season."""

    date: str | None = None  # before the games of this ISO date
    game_id: str | None = None  # before the day of this game of the season, which may have no date
    after: str | None = None  # just after the game with this id

    @property
    def name(self) -> str:
        return self.date or self.game_id or "next"

    def day(self, season: Season) -> int:
        """Its place in `game_days`. Games of that place or a later one are not yet known."""
        days = game_days(season)
        if self.date:
            return day_of(season, self.date)
        if self.game_id:
            return days[self.game_id]
        return (days[self.after] if self.after else max(days.values(), default=0)) + 1


@memoize()
def date_range(season: Season) -> tuple[date, date]:
    """The dates that can be asked about: from the first game to `DAYS_AHEAD` after the last.

    If no game has a date, they begin after all that is stored.
    """
    dates = all_games(season)["date"].dropna().tolist() or [date_after_all(season)]
    return date.fromisoformat(min(dates)), date.fromisoformat(max(dates)) + timedelta(days=DAYS_AHEAD)


@memoize()
def opening_night(season: Season, today: date) -> When:
    """The next date with games; for a finished season, a full night in its middle; else the day after the last game."""
    games = all_games(season).dropna(subset="date")
    if games.empty or (len(season.games) and not games["played"].any()):
        return When()
    last = max(games.loc[games["played"], "date"], default="")
    coming = games.loc[~games["played"] & (games["date"] >= last), "date"]
    if len(coming):
        ahead = coming[coming >= today.isoformat()]
        return When(str(ahead.min() if len(ahead) else coming.min()))
    if is_finished(season):
        counts = games["date"].value_counts().sort_index()
        return When(str(counts.iloc[len(counts) * 2 // 5 : len(counts) * 3 // 5 + 1].idxmax()))
    return When((date.fromisoformat(last) + timedelta(days=1)).isoformat())


def is_finished(season: Season) -> bool:
    """Whether most teams have played all their games, in a league whose length is known."""
    games = team_games(season)
    length = season_length(*league_and_year(games, season.schedule))
    return length is not None and games.groupby("team").size().median() >= length


def played_the_day_before(season: Season, team: str, night: str) -> bool:
    """Whether a game on this ISO date is the second of a back-to-back. The first may be only on the schedule."""
    return ((date.fromisoformat(night) - timedelta(days=1)).isoformat(), team) in _dates_and_teams(season)


@memoize()
def _dates_and_teams(season: Season) -> set[tuple[str, str]]:
    games = all_games(season)
    return {pair for side in ("away", "home") for pair in zip(games["date"], games[side], strict=True)}
