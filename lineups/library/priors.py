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


@memoize(1)
def _year_before(season: Season, library_version: object) -> str | None:
    league, year = league_and_year(season.games, season.schedule, season.rosters)
    if league == "other" or year == UNKNOWN_YEAR:
        return None
    sizes = {}
    for name, path in library.season_files().items():
        with suppress(UnreadableSeason):  # it is reported where it is opened
            other = read_games(path)
            if league_and_year(other, empty_table("schedule")) == (league, year - 1) and _covers(other, season):
                sizes[name] = len(other)
    found = [name for name, size in sizes.items() if 2 * size > max(sizes.values())]
    return found[0] if len(found) == 1 else None


def _covers(earlier: pd.DataFrame, season: Season) -> bool:
    """Whether at least half of the season's sides have enough `earlier` games. One team's season covers its next."""
    games = season.games if len(season.games) else season.schedule
    played, sides = (pd.concat([table["away"], table["home"]]).dropna() for table in (earlier, games))
    if sides.empty:
        sides = pd.Series(season.teams)
    return bool(sides.map(played.value_counts()).ge(FEWEST_TEAM_GAMES).mean() >= 0.5)
