"""What a user could have asked in a past season, with what then happened."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.minutes.context import ForecastContext, League
from lineups.season import Season
from lineups.season.calendar import days_later
from lineups.season.nights import When
from lineups.team import NO_REQUESTS, Requests
from lineups.team.history import History

# A player with this share of a game is a regular: if he misses one, it is seldom the coach's choice.
REGULAR = 0.35
CLOSE = 8 / 48  # a final margin, in points a minute
# Users may lack the transactions, or have only the summer's. These are the shares of the examples with each.
TRANSACTIONS = {"all": 0.55, "summer": 0.15, "none": 0.3}
WITHOUT_PRIOR = 0.25
# Both seasons that have their prior were hit by the pandemic, so a network would take a prior for a sign of absences.
# The others get an older season as theirs from this game on, when its age no longer matters.
OLDER_PRIOR_FROM = 12
# How many times the rare kinds of night are drawn: a season's first games, a team's first in the playoffs and its
# later ones, and games for which a regular who has been away is said to be fit.
FIRST_GAMES, FIRST_PLAYOFF_GAME, PLAYOFFS, RETURNS = (10, 3, 2, 2, 2), 6, 2, 2


class PastSeason:
    """A season in hindsight. `truth` knows who could play in every game. `older` stands in for a missing prior."""

    def __init__(self, truth: League, older: Season | None = None) -> None:
        self.truth, self.older = truth, older

    @memoize()
    def league(self, transactions: str, has_prior: bool, has_lists: bool) -> League:
        """The season as a user might have it."""
        truth = self.truth
        return replace(
            self._seasons[transactions],
            prior=(truth.prior or self.older) if has_prior else None,
            lists=truth.lists if has_lists else {},
        )

    def context(self, team: str, played: int, random: np.random.Generator, has_lists: bool = False) -> ForecastContext:
        """The team's next game, with some or all of what a user could have."""
        transactions = str(random.choice(list(TRANSACTIONS), p=list(TRANSACTIONS.values())))
        has_prior = not played or random.random() > WITHOUT_PRIOR
        has_prior &= self.truth.prior is not None or played >= OLDER_PRIOR_FROM
        league = self.league(transactions, has_prior, has_lists)
        history = self.truth.history(team)
        when = When(str(history.dates[played]) or None, self.game_ids(team)[played])
        return ForecastContext(league, team, when, game_type="playoffs" if history.playoffs[played] else "regular")

    @memoize()
    def game_ids(self, team: str) -> list[str]:
        return list(self.truth.games(team).games["game_id"])

    def nights(self) -> Iterator[tuple[str, int]]:
        """Each team and count of games played. The rare kinds of night come several times."""
        for team in self.truth.teams:
            history = self.truth.history(team)
            for played, is_playoffs in enumerate(history.playoffs):
                times = FIRST_GAMES[played] if self.truth.prior and played < len(FIRST_GAMES) else 1
                if is_playoffs:
                    times = PLAYOFFS if history.playoffs[played - 1] else FIRST_PLAYOFF_GAME
                yield from [(team, played)] * times

    @cached_property
    def _seasons(self) -> dict[str, League]:
        season = self.truth.season
        # The summer's file ends in the rush of free agency, whose dates differ from year to year.
        early = season.rosters.loc[season.rosters["date"] < season.games["date"].min(), "date"].sort_values()
        summer = days_later(early.iloc[len(early) // 4], 7) if len(early) else ""
        rosters = {"summer": season.rosters[season.rosters["date"] < summer], "none": season.rosters[:0]}
        fewer = {name: replace(self.truth, season=replace(season, rosters=rows)) for name, rows in rosters.items()}
        return {"all": self.truth} | fewer


def outcome(context: ForecastContext, history: History, values: np.ndarray) -> Floats:
    """The mean over the horizon of one of a whole history's [game, player] arrays, for the context's players."""
    place = {key: column for column, key in enumerate(history.players)}
    columns = [place.get(key, -1) for key in context.players]
    return np.asarray(values[context.played : context.played + context.horizon, columns].mean(axis=0))


def unit_outcome(context: ForecastContext) -> dict[str, float]:
    history = context.league.history(context.team)
    shares = history.unit_shares[context.played : context.played + context.horizon].mean(axis=0)
    return {history.units[unit]: shares[unit] for unit in np.flatnonzero(shares)}


def examples(season: PastSeason, random: np.random.Generator) -> Iterator[ForecastContext]:
    """Before each game: that game with a list or a report, the same without, and a longer horizon."""
    for team, played in season.nights():
        if told := with_list(season, team, played, random):
            yield told
        if not played and not season.truth.prior:
            continue
        history = season.truth.history(team)
        is_return = played and _among(history, history.shares[played] > REGULAR) & _away(history, played)
        for _ in range(RETURNS if is_return else random.random() < 0.25):
            if reported := with_report(season, team, played, random):
                yield reported
        yield from _without_list(season, team, played, random)


def with_list(season: PastSeason, team: str, played: int, random: np.random.Generator) -> ForecastContext | None:
    """The next game, knowing who can play in it, and perhaps who starts or that it will be close."""
    history = season.truth.history(team)
    context = season.context(team, played, random, has_lists=random.random() < 0.7)
    could_play = _among(history, history.listed[played])
    starters = _starters(history, played, 1, random)
    # A list from a box score has regulars who were dressed but hurt. A user who names the fit would not have them.
    if starters or not context.league.lists:
        could_play -= _among(history, _regulars(history, played) & (history.shares[played] == 0))
    close = abs(history.margins[played]) <= CLOSE and random.random() < 0.3
    requests = Requests(playing=could_play, complete=True, starters=starters, close=bool(close))
    return context.given(requests) if len(could_play) >= 5 else None


def with_report(season: PastSeason, team: str, played: int, random: np.random.Generator) -> ForecastContext | None:
    """The next game, with an injury report that lists as out whoever is still with the team and can't play."""
    history, context = season.truth.history(team), season.context(team, played, random)
    with_team = season.truth.rosters.members(team, context.day, context.date)
    # Someone who is never listed in the season had left, although no transaction says so.
    ever, again = (_among(history, listed.any(axis=0)) for listed in (history.listed, history.listed[played:]))
    out = (again | ever.intersection(with_team)) - _among(history, history.listed[played])
    out |= _among(history, _regulars(history, played) & (history.shares[played] == 0)).intersection(with_team)
    context = context.given(Requests(out=out, reported=True))
    return context if np.count_nonzero(~context.out) >= 5 else None


def _without_list(season: PastSeason, team: str, played: int, random: np.random.Generator) -> Iterator[ForecastContext]:
    history = season.truth.history(team)
    # Nobody forecasts from the regular season into the playoffs.
    left = int(np.count_nonzero(history.playoffs[played:] == history.playoffs[played]))
    for horizon in (1, left if random.random() < 0.5 else round(left ** random.uniform(0.15, 1))):
        context = replace(season.context(team, played, random), horizon=horizon)
        if not context.members:
            continue
        yield context.given(_some_news(history, played, horizon, random) if random.random() < 0.25 else NO_REQUESTS)
        # Returns and arrivals are rare, yet they are what users ask about.
        if played and (back := _fit(history, played, horizon) & _away(history, played)):
            yield context.given(Requests(playing=back))


def _some_news(history: History, played: int, horizon: int, random: np.random.Generator) -> Requests:
    """Part of the truth about who misses the whole horizon and who is fit for it."""

    def told(share: float) -> frozenset[str]:
        return _among(history, random.random(len(history.players)) < share)

    return Requests(
        out=_among(history, ~history.listed[played : played + horizon].any(axis=0)) & told(random.uniform(0, 1.5)),
        playing=_fit(history, played, horizon) & told(random.uniform(-0.3, 0.5)),
        starters=_starters(history, played, horizon, random),
    )


def _fit(history: History, played: int, horizon: int) -> frozenset[str]:
    """Those who play in the first game, and can play in nearly all."""
    return _among(
        history, (history.shares[played] > 0) & (history.listed[played : played + horizon].mean(axis=0) >= 0.8)
    )


def _regulars(history: History, played: int) -> np.ndarray:
    """Those whose share of their last five games made them regulars."""
    shares = history.shares[:played]
    latest = (shares > 0) & ((shares > 0)[::-1].cumsum(axis=0)[::-1] <= 5)
    return np.asarray((shares * latest).sum(axis=0) > REGULAR * latest.sum(axis=0))


def _away(history: History, played: int) -> frozenset[str]:
    """Regulars who missed the last three games, and those who are yet to play for the team."""
    past = history.shares[:played]
    return _among(history, ~past[-3:].any(axis=0) & (_regulars(history, played) | ~past.any(axis=0)))


def _among(history: History, chosen: ArrayLike) -> frozenset[str]:
    return frozenset(history.players[column] for column in np.flatnonzero(chosen)) - {""}


def _starters(history: History, played: int, horizon: int, random: np.random.Generator) -> frozenset[str]:
    """Mostly nobody. Otherwise all or some of the five who start most often, and oftener if one lost his place."""
    starts = history.on_court[played : played + horizon, :, 0].sum(axis=0)
    benched = history.on_court[max(played - 1, 0), :, 0] * (history.shares[played] > 0) * (starts == 0)
    if random.random() < (0.5 if benched.any() and horizon == 1 else 0.85):
        return frozenset()
    five = np.argsort(-starts, kind="stable")[:5]
    return frozenset(history.players[column] for column in random.permutation(five)[: random.integers(1, 12)])
