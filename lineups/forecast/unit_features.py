"""The units that might play, and what the unit network is told about each."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lineups.forecast.networks import PlayerOutputs, logit
from lineups.forecast.situation import Situation, fading
from lineups.markov.chain import Floats, Indices

# Every five of this many players, those with the most time to come, is a candidate. So is every unit seen before.
CORE = 12
# Shares below this all look alike.
FAINT = 1e-3


class Candidates(NamedTuple):
    fives: Indices  # [unit, 5] positions in the situation's players, in rising order
    seen: Indices  # the position in the situation's units, or -1
    members: Floats  # [unit, player] 0 or 1
    features: Floats  # [unit, feature]
    rough: Floats  # [unit] the mean of the features that are guesses at its share
    unnamed: Floats  # [player] a first guess at his share in units that are not candidates


def candidates(now: Situation, players: PlayerOutputs) -> Candidates:
    """At least five players must have time."""
    shares = players.shares
    core = np.sort(np.argsort(-shares, kind="stable")[: min(CORE, np.count_nonzero(shares))])
    fives, seen = _fives(now, core, shares > 0)
    members = np.zeros((len(fives), len(shares)))
    np.put_along_axis(members, fives, 1, axis=1)

    # At each instant, the chance of each five if players took the court independently. It needs no past together.
    odds = logit(players.rotation.clip(1e-4, 1 - 1e-4)).T @ members.T
    by_instant = np.exp(odds - odds.max(axis=1, keepdims=True))
    by_instant /= by_instant.sum(axis=1, keepdims=True)
    # The padding is the record of every unit not yet seen.
    past_shares, experience = (np.pad(values, [(0, 0), (0, 1)])[:, seen] for values in _record(now, shares))
    guesses = np.array([by_instant.mean(axis=0), by_instant[0], *past_shares])

    newness = np.exp(-fading(len(now.shares), [8])[0] @ now.shares)
    by_member = [np.log(shares + 0.01), players.presence, players.rotation[:, 0], players.high - players.low, newness]
    by_team = [
        np.log1p(len(now.shares)),
        now.progress,
        np.log(min(now.horizon, 82)),
        now.horizon == 1,
        now.complete,
        shares @ shares,
        # The coach's habits: how much he leans on a few units, on the starters, and on the last game's units.
        _lately(np.square(now.unit_shares).sum(axis=1)),
        _lately((now.unit_shares * now.unit_starts).sum(axis=1)),
        _lately((now.unit_shares[1:] * now.unit_shares[:-1]).sum(axis=1)),
    ]
    places = np.ascontiguousarray(fives.T)
    features = [
        np.log(guesses[0] + 1e-5),
        *np.log(guesses + FAINT),
        *np.sqrt(guesses),
        *experience,
        *(summary(values[places], axis=0) for values in by_member for summary in (np.min, np.mean)),
        *np.tile(np.array(by_team, dtype=float)[:, None], len(fives)),
    ]
    unnamed = 0.9 * shares
    # A core player is in a unit that is no candidate only while someone from outside the core is on court.
    unnamed[core] = shares[core] * -np.expm1(min(shares[core].sum() - 5, 0))
    return Candidates(fives, seen, members, np.array(features).T, guesses.mean(axis=0), unnamed)


def _fives(now: Situation, core: Indices, able: np.ndarray) -> tuple[Indices, Indices]:
    """The candidates, and where each is among the units seen."""
    # A set of core players is a bit mask, which indexes a table directly.
    bits = np.zeros(len(able), dtype=np.intp)
    bits[core] = 1 << np.arange(len(core))
    within = (bits[now.fives] > 0).all(axis=1)
    seen_at = np.full(1 << CORE, -1)
    seen_at[bits[now.fives[within]].sum(axis=1)] = np.flatnonzero(within)
    core_fives, others = core[_fives_among(len(core))], np.flatnonzero(~within & able[now.fives].all(axis=1))
    return np.concatenate([core_fives, now.fives[others]]), np.append(seen_at[bits[core_fives].sum(axis=1)], others)


@cache
def _fives_among(size: int) -> Indices:
    return np.array(list(combinations(range(size), 5)))


def _record(now: Situation, shares: Floats) -> tuple[Floats, Floats]:
    """[kind, seen unit] its past shares, and how much play they rest on.

    The shares are in recent games, in games whose minutes were like those to come, and in games in which all five
    played.
    """
    recent = fading(len(now.shares), [0.7, 3, 10, 50])
    gap = np.abs(now.shares - shares).sum(axis=1)
    weights = np.vstack([recent, *(recent[2] * np.exp(-sharp * (gap - gap.min(initial=10))) for sharp in (2, 5))])
    sums, chances = weights @ now.unit_shares, recent @ (now.shares > 0)[:, now.fives].all(axis=2)
    return (
        np.vstack([sums / (weights.sum(axis=1, keepdims=True) + 1e-9), sums[[1, 3]] / (chances[[1, 3]] + 0.1)]),
        np.log1p([chances[2], recent[2] @ (now.unit_shares > 0)]),
    )


def _lately(values: Floats) -> float:
    weights = fading(len(values), [8])[0]
    return float((weights @ values + 0.1) / (weights.sum() + 0.5))
