"""By how much a team is expected to win, and what requests do to that."""

from typing import NamedTuple

from lineups import ratings
from lineups.cache import memoize
from lineups.minutes.context import ForecastContext
from lineups.minutes.players import expected_shares
from lineups.ratings.expectations import back_to_back_points
from lineups.ratings.worth import HOME_POINTS, VENUE_SIGNS
from lineups.season.nights import played_the_day_before
from lineups.team import NO_REQUESTS, Requests

LEVEL_GAMES = 10  # for which a team's start counts, in its form


class Margin(NamedTuple):
    points: float
    source: str  # request, ratings or form


@memoize(4)
def expected_margin(context: ForecastContext, rival: ForecastContext | None, venue: str | None) -> Margin:
    """The user's margin, else that of the players' ratings, else of the teams' form. No rival is an average one.

    The last two allow for a back-to-back.
    """
    if context.requests.margin is not None:
        return Margin(context.requests.margin, "request")
    rest = (_tiredness(rival) if rival else 0) - _tiredness(context)
    if rated := context.league.ratings_if_any(context.day):
        against = expected_shares(rival) if rival else None
        return Margin(ratings.expected_margin(rated, expected_shares(context), against, venue) + rest, "ratings")
    return Margin(form_margin(context, rival, venue) + rest, "form")


def _tiredness(context: ForecastContext) -> float:
    """The points that a back-to-back costs. The playoffs have none, and one forecast serves a whole series."""
    night = context.when.date
    if not night or context.is_playoffs or not played_the_day_before(context.league.season, context.team, night):
        return 0.0
    return back_to_back_points() * context.game_seconds / 2880


def form_margin(context: ForecastContext, rival: ForecastContext | None, venue: str | None) -> float:
    """The margin that the teams' form and the venue suggest. It is also the baseline for ratings."""
    at_home = VENUE_SIGNS.get(str(venue), 0) * HOME_POINTS * context.game_seconds / 2880
    return form(context) - (form(rival) if rival else 0) + at_home


def home_points(context: ForecastContext) -> float:
    rated = context.league.ratings_if_any(context.day)
    return rated.home_advantage if rated else HOME_POINTS * context.game_seconds / 2880


def worth(context: ForecastContext, usual: Requests = NO_REQUESTS) -> ratings.Difference:
    """What the context's requests add to the margin, against the `usual` ones. Raises `CannotRate`."""
    rated = context.league.ratings(context.day)
    return ratings.difference(rated, expected_shares(context.given(usual)), expected_shares(context))


def form(context: ForecastContext, start: float = 0) -> float:
    """The team's mean margin, shrunk towards the one that it is taken to start from."""
    past = context.past
    return float((past.margins @ past.lengths / 60 + LEVEL_GAMES * start) / (len(past.margins) + LEVEL_GAMES))
