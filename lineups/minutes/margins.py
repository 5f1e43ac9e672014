"""By how much a team is expected to win, and what requests do to that."""

from typing import NamedTuple

from lineups import ratings
from lineups.cache import memoize
from lineups.minutes.context import ForecastContext
from lineups.minutes.players import expected_shares
from lineups.ratings.worth import HOME_POINTS, VENUE_SIGNS
from lineups.team import NO_REQUESTS, Requests

# A team's form is its mean margin, with this many level games added.
LEVEL_GAMES = 10


class Margin(NamedTuple):
    points: float
    source: str  # request, ratings or form


@memoize(4)
def expected_margin(context: ForecastContext, rival: ForecastContext | None, venue: str | None) -> Margin:
    """The user's margin, else that of the players' ratings, else of the teams' form. No rival is an average one."""
    if context.requests.margin is not None:
        return Margin(context.requests.margin, "request")
    if rated := context.league.ratings_if_any(context.day):
        against = expected_shares(rival) if rival else None
        return Margin(ratings.expected_margin(rated, expected_shares(context), against, venue), "ratings")
    at_home = VENUE_SIGNS.get(str(venue), 0) * HOME_POINTS * context.game_seconds / 2880
    return Margin(_form(context) - (_form(rival) if rival else 0) + at_home, "form")


def worth(context: ForecastContext, usual: Requests = NO_REQUESTS) -> ratings.Difference:
    """What the context's requests add to the margin, against the `usual` ones. Raises `CannotRate`."""
    rated = context.league.ratings(context.day)
    return ratings.difference(rated, expected_shares(context.given(usual)), expected_shares(context))


def _form(context: ForecastContext) -> float:
    past = context.past
    return float(past.margins @ past.lengths / 60 / (len(past.margins) + LEVEL_GAMES))
