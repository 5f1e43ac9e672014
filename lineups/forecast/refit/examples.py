"""Questions that a user could have asked in a past season, with what then happened."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lineups.forecast.history import History, Lists, histories
from lineups.forecast.news import News
from lineups.forecast.one_game import LATELY, REGULAR
from lineups.forecast.situation import Situation, situation
from lineups.markov.chain import Floats
from lineups.season import Season


class Example(NamedTuple):
    history: History
    played: int
    horizon: int
    news: News

    def situation(self) -> Situation:
        return situation(*self)

    def outcome(self, values: np.ndarray, players: list[str]) -> Floats:
        """The mean over the horizon of one of the history's [game, player] arrays."""
        columns = [self.history.players.index(key) for key in players]
        return np.asarray(values[self.played : self.played + self.horizon, columns].mean(axis=0))

    def unit_outcome(self) -> dict[str, float]:
        shares = self.history.unit_shares[self.played : self.played + self.horizon].mean(axis=0)
        return {self.history.units[unit]: shares[unit] for unit in np.flatnonzero(shares)}


def examples(season: Season, lists: Lists, random: np.random.Generator) -> Iterator[Example]:
    """After each game: the next game knowing who can play, the same without knowing, and a longer horizon."""
    for plain, listed in zip(histories(season), histories(season, lists=lists), strict=True):
        for played, could_play in enumerate(listed.could_play):
            starters = _starters(plain, played, 1, random)
            if played and random.random() < 0.3:
                # As on the Next game page: nothing is known of past lists, and the long unused are left unticked.
                ticked = _among(plain, plain.shares[max(played - LATELY, 0) : played + 1].any(axis=0)) & could_play
                history, could_play = plain, ticked
            else:
                history = listed
            if could_play:
                yield Example(history, played, 1, News(playing=could_play, complete=True, starters=starters))
            if not played:
                continue
            left = len(plain.games) - played
            for horizon in (1, left if random.random() < 0.5 else round(left ** random.uniform(0.15, 1))):
                news = _some_news(plain, listed, played, horizon, random) if random.random() < 0.25 else News()
                yield Example(plain, played, horizon, news)
                # Returns and arrivals are rare, yet they are what users ask about.
                if back := _fit(plain, listed, played, horizon) & _away(plain, played):
                    yield Example(plain, played, horizon, News(playing=back))


def _some_news(plain: History, listed: History, played: int, horizon: int, random: np.random.Generator) -> News:
    """Part of the truth about who misses the whole horizon and who is fit for it."""

    def told(share: float) -> frozenset[str]:
        return _among(listed, random.random(len(listed.players)) < share)

    return News(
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
