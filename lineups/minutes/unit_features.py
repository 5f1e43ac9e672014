"""The units that might play, and what the unit network is told about each."""

from functools import cache, cached_property
from itertools import combinations

import numpy as np

from lineups.arrays import Floats, Indices
from lineups.minutes.context import ForecastContext
from lineups.minutes.features import Features
from lineups.minutes.layers import PlayerOutputs, logit
from lineups.team.history import History, fading

# Every five of this many players, those with the most time to come, is a candidate. So is every unit seen before.
CORE = 12
# Shares below this all look alike.
FAINT = 1e-3
GUESSES = (
    "implied",
    "opening",
    "last_games",
    "lately",
    "this_month",
    "this_season",
    "like_games",
    "whole_lately",
    "whole",
)


class Candidates:
    """Arrays are by candidate unit. At least five players must have time."""

    def __init__(self, context: ForecastContext, players: PlayerOutputs) -> None:
        self.context, self.past, self.players = context, context.past, players
        shares = players.shares
        core = np.sort(np.argsort(-shares, kind="stable")[: min(CORE, np.count_nonzero(shares))])
        # Five positions in the context's players, in rising order, and the position among the past's units or -1.
        self.fives, self.seen = _fives(self.past, core, shares > 0)
        self.members = np.zeros((len(self.fives), len(shares)))
        np.put_along_axis(self.members, self.fives, 1, axis=1)
        # A first guess at each player's share in units that are not candidates. A core player is in one only while
        # someone from outside the core is on court.
        self.unnamed = 0.9 * shares
        self.unnamed[core] = shares[core] * -np.expm1(min(shares[core].sum() - 5, 0))
        self.all_played = (self.past.shares > 0)[:, self.past.fives].all(axis=2).astype(float)

    @cached_property
    def guesses(self) -> dict[str, Floats]:
        """Guesses at each candidate's share, by the names in `GUESSES`."""
        # At every other mark, the chance of each five if players took the court independently. It needs no past.
        odds = logit(self.players.rotation[:, ::2].clip(1e-4, 1 - 1e-4)).T @ self.members.T
        by_mark = np.exp(odds - odds.max(axis=1, keepdims=True))
        by_mark /= by_mark.sum(axis=1, keepdims=True)
        gap = np.abs(self.past.shares - self.players.shares).sum(axis=1)
        likeness = np.exp(-3.5 * (gap - gap.min(initial=10)))
        return {
            "implied": by_mark.mean(axis=0),
            "opening": by_mark[0],
            "last_games": self._mean_share(self.recent(0.7)),
            "lately": self._mean_share(self.recent(3)),
            "this_month": self._mean_share(self.recent(10)),
            "this_season": self._mean_share(self.recent(50)),
            "like_games": self._mean_share(self.recent(10) * likeness),
            "whole_lately": self._share_when_all_played(self.recent(3)),
            "whole": self._share_when_all_played(self.recent(50)),
        }

    @cached_property
    def first_guess(self) -> Floats:
        """The log of the share that the network corrects."""
        return np.log(self.guesses["implied"] + 1e-5)

    @cached_property
    def features(self) -> Floats:
        return FEATURES.stack(self, (len(self.fives),)).T

    def recent(self, half_life: float) -> Floats:
        return fading(len(self.past.shares), half_life)

    def of_seen(self, values: Floats) -> Floats:
        """Values by the past's units, with zero for a candidate that has not played."""
        return np.append(values, 0.0)[self.seen]

    def _mean_share(self, weights: Floats) -> Floats:
        return self.of_seen(weights @ self.past.unit_shares / (weights.sum() + 1e-9))

    def _share_when_all_played(self, weights: Floats) -> Floats:
        return self.of_seen(weights @ self.past.unit_shares / (weights @ self.all_played + 0.1))


FEATURES: Features[Candidates] = Features()


@FEATURES.add_each(guess=GUESSES)
def log_share(units: Candidates, guess: str) -> Floats:
    """The log of a guess at its share: from its players' rotations, or from its own past."""
    return np.log(units.guesses[guess] + FAINT)


@FEATURES.add_each(guess=GUESSES)
def root_share(units: Candidates, guess: str) -> Floats:
    """The root of a guess at its share, which tells the large units apart."""
    return np.sqrt(units.guesses[guess])


@FEATURES.add
def chances(units: Candidates) -> Floats:
    """The log of the recent games in which all five played."""
    return units.of_seen(np.log1p(units.recent(10) @ units.all_played))


@FEATURES.add
def appearances(units: Candidates) -> Floats:
    """The log of the recent games in which the five played together."""
    return units.of_seen(np.log1p(units.recent(10) @ (units.past.unit_shares > 0)))


@FEATURES.add_each(summary=("min", "mean"))
def members_share(units: Candidates, summary: str) -> Floats:
    """The log of its players' forecast shares."""
    return _over_members(units, np.log(units.players.shares + 0.01), summary)


@FEATURES.add_each(summary=("min", "mean"))
def members_presence(units: Candidates, summary: str) -> Floats:
    """Its players' chances of playing in a game."""
    return _over_members(units, units.players.p_plays, summary)


@FEATURES.add_each(summary=("min", "mean"))
def members_starts(units: Candidates, summary: str) -> Floats:
    """Its players' chances of starting."""
    return _over_members(units, units.players.rotation[:, 0], summary)


@FEATURES.add
def members_certainty(units: Candidates) -> Floats:
    """The width of the narrowest of its players' intervals."""
    return _over_members(units, units.players.high - units.players.low, "min")


@FEATURES.add_each(summary=("min", "mean"))
def members_newness(units: Candidates, summary: str) -> Floats:
    """How little its players have lately played."""
    return _over_members(units, np.exp(-units.recent(8) @ units.past.shares), summary)


@FEATURES.add
def team_games(units: Candidates) -> float:
    """The log of the team's games."""
    return float(np.log1p(len(units.past.shares)))


@FEATURES.add
def season_played(units: Candidates) -> float:
    """The share of the regular season that is played."""
    return units.context.season_played


@FEATURES.add
def is_playoffs(units: Candidates) -> bool:
    """Whether the next game is a playoff game."""
    return units.context.is_playoffs


@FEATURES.add
def rest_nights_lately(units: Candidates) -> float:
    """How many of the team's latest games were the regular season's last."""
    return float(units.recent(2) @ units.past.final_games)


@FEATURES.add
def repetition(units: Candidates) -> float:
    """How much of a game's time has lately gone to the units of the game before."""
    shares = units.past.unit_shares[-10:]
    return float((np.minimum(shares[1:], shares[:-1]).sum() + 0.3) / max(len(shares), 1))


@FEATURES.add
def horizon(units: Candidates) -> float:
    """The log of the games forecast."""
    return float(np.log(min(units.context.horizon, 82)))


@FEATURES.add
def one_game(units: Candidates) -> bool:
    """Whether the forecast is of one game."""
    return units.context.horizon == 1


@FEATURES.add
def concentration(units: Candidates) -> float:
    """How much of the time goes to a few players."""
    return float(units.players.shares @ units.players.shares)


def _over_members(units: Candidates, values: Floats, summary: str) -> Floats:
    by_member = values[units.fives.T]
    return np.asarray(by_member.min(axis=0) if summary == "min" else by_member.mean(axis=0))


def _fives(past: History, core: Indices, able: np.ndarray) -> tuple[Indices, Indices]:
    """The candidates, and where each is among the units seen."""
    # A set of core players is a bit mask, which indexes a table directly.
    bits = np.zeros(len(able), dtype=np.intp)
    bits[core] = 1 << np.arange(len(core))
    within = (bits[past.fives] > 0).all(axis=1)
    seen_at = np.full(1 << CORE, -1)
    seen_at[bits[past.fives[within]].sum(axis=1)] = np.flatnonzero(within)
    core_fives, others = core[fives_among(len(core))], np.flatnonzero(~within & able[past.fives].all(axis=1))
    return np.concatenate([core_fives, past.fives[others]]), np.append(seen_at[bits[core_fives].sum(axis=1)], others)


@cache
def fives_among(size: int) -> Indices:
    """Every five of this many players."""
    return np.array(list(combinations(range(size), 5)))
