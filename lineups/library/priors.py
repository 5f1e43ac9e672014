"""The earlier season that forecasts and ratings start from."""

from contextlib import suppress

import pandas as pd

from lineups import library
from lineups.library.storage import UnreadableSeason, read_games
from lineups.season import Season
from lineups.season.calendar import UNKNOWN_YEAR, opening_year

NONE = "none"
# With fewer games than this a team may be a mere opponent in another team's season.
FEWEST_TEAM_GAMES = 10


def prior_season(name: str, choice: str | None = None) -> Season | None:
    """What `--prior` means for one of the library's seasons: a season's name, "none", or by default the year before."""
    if choice == name:
        raise ValueError(f"{name} can't be its own prior: it would know the games that it forecasts")
    files = library.season_files()
    prior = prior_name(read_games(files[name]) if name in files else library.load(name).games, choice)
    return library.load(prior) if prior else None


def prior_name(games: pd.DataFrame, choice: str | None = None) -> str | None:
    """The season chosen, or else the library's only one of the same league and the year before these games.

    It must cover the teams of these games. A few games of that year, stored beside the whole of it, are no second one.
    """
    if choice is not None:
        return None if choice.casefold() == NONE else choice
    league, year = _league_and_year(games)
    if league == "other" or year == UNKNOWN_YEAR:
        return None
    sizes = {}
    for name, path in library.season_files().items():
        with suppress(UnreadableSeason):  # it is reported where it is opened
            other = read_games(path)
            if _league_and_year(other) == (league, year - 1) and _covers(other, games):
                sizes[name] = len(other)
    found = [name for name, size in sizes.items() if 2 * size > max(sizes.values())]
    return found[0] if len(found) == 1 else None


def _covers(earlier: pd.DataFrame, games: pd.DataFrame) -> bool:
    """Whether at least half of the sides in `games` have enough `earlier` games. One team's season covers its next."""
    played, sides = (pd.concat([table["away"], table["home"]]).dropna() for table in (earlier, games))
    return bool(sides.map(played.value_counts()).ge(FEWEST_TEAM_GAMES).mean() >= 0.5)


def _league_and_year(games: pd.DataFrame) -> tuple[str, int]:
    middle = games.iloc[len(games) // 2]
    return middle["league"], opening_year(middle)
