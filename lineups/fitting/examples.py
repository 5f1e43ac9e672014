"""Questions that a user could have asked in a past season, with what then happened."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lineups.arrays import Floats
from lineups.minutes.context import ForecastContext, League
from lineups.team import NO_REQUESTS, Requests
from lineups.team.history import History
from lineups.team.roster import LATELY, REGULAR


def outcome(context: ForecastContext, history: History, values: np.ndarray) -> Floats:
    """The mean over the horizon of one of a whole history's [game, player] arrays, for the context's players."""
    columns = [history.players.index(key) for key in context.players]
    return np.asarray(values[context.played : context.played + context.horizon, columns].mean(axis=0))


def unit_outcome(context: ForecastContext) -> dict[str, float]:
    history = context.league.history(context.team)
    shares = history.unit_shares[context.played : context.played + context.horizon].mean(axis=0)
    return {history.units[unit]: shares[unit] for unit in np.flatnonzero(shares)}


def after(
    league: League, team: str, played: int, requests: Requests = NO_REQUESTS, horizon: int = 1
) -> ForecastContext:
    """The context of the games after a team's first `played`."""
    day = int(league.history(team).days[played - 1]) + 1 if played else 1
    return ForecastContext(league, team, played, day, horizon, requests)


def examples(listed: League, random: np.random.Generator) -> Iterator[ForecastContext]:
    """After each game: the next game knowing who can play, the same without knowing, and a longer horizon."""
    plain = replace(listed, lists={})
    for team in listed.season.teams:
        for played in range(len(listed.games(team).games)):
            if told := with_list(plain, listed, team, played, random):
                yield told
            if played:
                yield from _without_list(plain, listed, team, played, random)


def with_list(
    plain: League, listed: League, team: str, played: int, random: np.random.Generator
) -> ForecastContext | None:
    """The next game, knowing who can play in it."""
    history = plain.history(team)
    league, could_play = listed, listed.listed(listed.games(team).games["game_id"].iloc[played], team).playing
    if played and random.random() < 0.3:
        # As with an injury report: nothing is known of past lists, and the long unused are left out.
        league = plain
        could_play &= _among(history, history.shares[max(played - LATELY, 0) : played + 1].any(axis=0))
    if len(could_play) < 5:
        return None
    starters = _starters(history, played, 1, random) & could_play
    requests = Requests(playing=could_play, complete=True, starters=starters)
    return ForecastContext(league, team, played, int(history.days[played]), 1, requests)


def _without_list(
    plain: League, listed: League, team: str, played: int, random: np.random.Generator
) -> Iterator[ForecastContext]:
    own, told = plain.history(team), listed.history(team)
    left = len(own.days) - played
    for horizon in (1, left if random.random() < 0.5 else round(left ** random.uniform(0.15, 1))):
        requests = _some_news(own, told, played, horizon, random) if random.random() < 0.25 else Requests()
        yield after(plain, team, played, requests, horizon)
        # Returns and arrivals are rare, yet they are what users ask about.
        if back := _fit(own, told, played, horizon) & _away(own, played):
            yield after(plain, team, played, Requests(playing=back), horizon)


def _some_news(plain: History, listed: History, played: int, horizon: int, random: np.random.Generator) -> Requests:
    """Part of the truth about who misses the whole horizon and who is fit for it."""

    def told(share: float) -> frozenset[str]:
        return _among(listed, random.random(len(listed.players)) < share)

    return Requests(
        out=_among(listed, ~listed.listed[played : played + horizon].any(axis=0)) & told(random.uniform(0, 1.5)),
        playing=_fit(plain, listed, played, horizon) & told(random.uniform(-0.3, 0.5)),
        starters=_starters(plain, played, horizon, random),
    )


def _fit(plain: History, listed: History, played: int, horizon: int) -> frozenset[str]:
    """Those who play in the first game, and can play in nearly all."""
    nearly_all = listed.listed[played : played + horizon].mean(axis=0) >= 0.8
    return _among(plain, plain.shares[played] > 0) & _among(listed, nearly_all)


def _away(history: History, played: int) -> frozenset[str]:
    """Regulars who missed the last three games, and those who are yet to play for the team."""
    past = history.shares[:played]
    return _among(history, ~past[-3:].any(axis=0) & (past.sum(axis=0) >= REGULAR * (past > 0).sum(axis=0)))


def _among(history: History, chosen: ArrayLike) -> frozenset[str]:
    return frozenset(history.players[column] for column in np.flatnonzero(chosen))


def _starters(history: History, played: int, horizon: int, random: np.random.Generator) -> frozenset[str]:
    """Mostly nobody. Otherwise all or some of the five who start most often."""
    if random.random() < 0.8:
        return frozenset()
    five = np.argsort(-history.on_court[played : played + horizon, :, 0].sum(axis=0), kind="stable")[:5]
    return frozenset(history.players[column] for column in random.permutation(five)[: random.integers(1, 10)])
