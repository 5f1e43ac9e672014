"""The earlier season that forecasts and ratings start from."""

from contextlib import suppress
from enum import Enum

import pandas as pd

from lineups import library
from lineups.cache import memoize
from lineups.library.storage import UnreadableSeason, read_games
from lineups.season import Season
from lineups.season.calendar import UNKNOWN_YEAR, league_and_year
from lineups.season.schema import empty_table

NONE = "none"
# With fewer games than this a team may be a mere opponent in another team's season.
FEWEST_TEAM_GAMES = 10


class Usual(Enum):
    PRIOR = "the league's year before"


# What every `prior` argument takes: a season, its name in the library, "none" or None, or by default the usual one.
Prior = Season | str | Usual | None
USUAL = Usual.PRIOR


def prior_season(season: Season, prior: Prior = USUAL) -> Season | None:
    """The season that a `prior` argument means for this one."""
    if isinstance(prior, Season):
        return prior
    name = prior_name(season, prior)
    earlier = library.shared(name) if name else None
    if earlier is season:
        raise ValueError(f"{name} can't be its own prior: it would know the games that it forecasts")
    if earlier and earlier.games.empty:
        raise ValueError(f"{name} has no games yet, so it can't be a prior")
    return earlier


def prior_name(season: Season, prior: str | Usual | None = USUAL) -> str | None:
    """The name chosen, or else that of the library's only season of the same league and the year before.

    It must cover this season's teams. A few games of that year, stored beside the whole of it, are no second one.
    """
    if prior is USUAL:
        return _year_before(season, library.version())
    return None if prior is None or prior.casefold() == NONE else prior


def earlier_seasons(season: Season) -> list[str]:
    """The names of the library's seasons of the same league that have games, and that came before this one."""
    return list(_earlier(season, library.version()))


@memoize(1)
def _earlier(season: Season, library_version: object) -> dict[str, pd.DataFrame]:
    """Each one's games. Where the dates are not known, it is enough that a season is another."""
    league, year = league_and_year(season.games, season.schedule, season.rosters)
    opening, found = min(season.games["date"].dropna(), default=None), {}
    for name, path in library.season_files().items():
        with suppress(UnreadableSeason):  # it is reported where it is opened
            other = read_games(path)
            their_league, their_year = league_and_year(other, empty_table("schedule"))
            closing = max(other["date"].dropna(), default=None)
            is_before = (
                closing < opening if opening and closing else not other["game_id"].equals(season.games["game_id"])
            )
            if len(other) and their_league == league and (their_year < year or (their_year == year and is_before)):
                found[name] = other
    return found


@memoize(1)
def _year_before(season: Season, library_version: object) -> str | None:
    league, year = league_and_year(season.games, season.schedule, season.rosters)
    if league == "other" or year == UNKNOWN_YEAR:
        return None
    sizes = {
        name: len(games)
        for name, games in _earlier(season, library_version).items()
        if league_and_year(games, empty_table("schedule"))[1] == year - 1 and _covers(games, season)
    }
    found = [name for name, size in sizes.items() if 2 * size > max(sizes.values())]
    return found[0] if len(found) == 1 else None


def _covers(earlier: pd.DataFrame, season: Season) -> bool:
    """Whether at least half of the season's sides have enough `earlier` games. One team's season covers its next."""
    games = season.games if len(season.games) else season.schedule
    played, sides = (pd.concat([table["away"], table["home"]]).dropna() for table in (earlier, games))
    if sides.empty:
        sides = pd.Series(season.teams)
    return bool(sides.map(played.value_counts()).ge(FEWEST_TEAM_GAMES).mean() >= 0.5)
