"""How many fouls put a player out, and how the threat of that is told apart."""

from lineups.cache import memoize
from lineups.minutes.context import ForecastContext, League
from lineups.season.calendar import league_and_year
from scrapers import leagues

# A player's care not to foul depends on his fouls to spare, up to this many, and on these parts of the game.
SPARE, PARTS = 6, 5


def part_of_game(left: float, regulation: float) -> int:
    """The four quarters of regulation, and then its last two minutes with overtime's."""
    return PARTS - 1 if left < 120 else max(3 - int(4 * left / regulation), 0)


def foul_limit(context: ForecastContext) -> int:
    """That of the team's latest game with events. Without any, it is the league's."""
    season, limits = context.league.season, _limits(context.league, context.team)[: max(context.played, 1)]
    if known := [limit for limit in limits if limit]:
        return known[-1]
    return leagues.foul_limit(league_and_year(season.games, season.schedule, season.rosters)[0])


def has_fouls(context: ForecastContext) -> bool:
    """False if the team has games, and none has its fouls recorded."""
    limits = _limits(context.league, context.team)
    return any(limits) or not limits


@memoize()
def _limits(league: League, team: str) -> list[int]:
    return league.games(team).games["foul_limit"].fillna(0).tolist()
