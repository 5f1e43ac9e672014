"""By how much a team is expected to win, and what requests do to that."""

from contextlib import suppress
from typing import NamedTuple

from lineups import ratings
from lineups.forecast.networks.estimates import expected_shares
from lineups.forecast.question import Question
from lineups.ratings.worth import HOME_POINTS, VENUE_SIGNS
from lineups.team import NO_REQUESTS, Requests

# A team's form is its mean margin, with this many level games added.
LEVEL_GAMES = 10


class Margin(NamedTuple):
    points: float
    source: str  # request, ratings or form


def expected_margin(question: Question, rival: Question | None, venue: str | None) -> Margin:
    """The user's margin, else that of the players' ratings, else of the teams' form. No rival is an average one."""
    if question.requests.margin is not None:
        return Margin(question.requests.margin, "request")
    with suppress(ratings.CannotRate):
        against = expected_shares(rival) if rival else None
        return Margin(ratings.expected_margin(_ratings(question), expected_shares(question), against, venue), "ratings")
    at_home = VENUE_SIGNS.get(str(venue), 0) * HOME_POINTS * question.game_seconds / 2880
    return Margin(_form(question) - (_form(rival) if rival else 0) + at_home, "form")


def worth(question: Question, usual: Requests = NO_REQUESTS) -> ratings.Difference:
    """What the question's requests add to the margin, against the `usual` ones. Raises `CannotRate`."""
    return ratings.difference(_ratings(question), expected_shares(question.given(usual)), expected_shares(question))


def _ratings(question: Question) -> ratings.Ratings:
    return question.league.ratings(question.day)


def _form(question: Question) -> float:
    past = question.past
    return float(past.margins @ past.lengths / 60 / (len(past.margins) + LEVEL_GAMES))
