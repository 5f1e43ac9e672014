"""Simulated games that meet the user's minutes, and agree with the networks' before the tip.

The paper changes a chain as little as possible to reach a target. Here a constant added to a player's log-odds does
most of that. What is left, the luck of the draw included, is met by weighting the games as evenly as can be.
"""

from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats
from lineups.game.parameters import GameChain
from lineups.game.play import play
from lineups.game.score import Scores, decided_share
from lineups.game.squad import Squad
from lineups.game.state import State
from lineups.game.stints import Games

# A pull moves by this much for each share of a game that it misses by: 0.09 for a minute of 48.
GAIN = 4.3
ROUNDS, HARDEST = 8, 15.0
# A miss below this share of a game, about 20 s, is left to the weights.
NEAR = 0.007
# How loosely the weights hold a mean share to its aim, as a variance: for the networks' aims, and for a request.
LOOSE, TIGHT = 0.01, 1e-8
FOR_STARTS = 0.02  # the same for the networks' chance that he starts
# The weights never make one game count for more than about this many.
HEAVIEST = 30


class Driven(NamedTuple):
    games: Games
    weights: Floats  # [game] they add up to 1


def drive(chain: GameChain, squad: Squad, scores: Scores, first: State, seed: int, *, to_networks: bool) -> Driven:
    """Games whose means are within the requests and, `to_networks`, otherwise near the networks' shares."""
    lower, upper = _bounds(squad, first)
    _, games = _with_offsets(chain, squad, scores, first, seed, lower, upper)
    shares = games.seconds / squad.regulation
    aims = _networks_shares(chain, squad, scores, shares) if to_networks else shares.mean(axis=0)
    starts = _start_misses(squad, games) if to_networks else shares[:, :0]
    return Driven(games, _weights(shares, games.able - games.able.mean(axis=0), starts, aims, lower, upper))


def drive_to(chain: GameChain, squad: Squad, scores: Scores, first: State, seed: int, seconds: Floats) -> Floats:
    """The logit_offsets under which every player's mean is near these seconds, with no weights."""
    logit_offsets, _ = _with_offsets(
        chain, squad, scores, first, seed, seconds / squad.regulation, seconds / squad.regulation
    )
    return logit_offsets


def _with_offsets(
    chain: GameChain, squad: Squad, scores: Scores, first: State, seed: int, lower: Floats, upper: Floats
) -> tuple[Floats, Games]:
    logit_offsets, gains, last_miss = np.zeros(len(lower)), np.full(len(lower), GAIN), np.zeros(len(lower))
    games = play(chain, squad, scores, first, logit_offsets, seed)
    for _ in range(ROUNDS):
        means = games.seconds.mean(axis=0) / squad.regulation
        # Whoever is being pulled aims at the bound that he broke.
        miss = np.where(logit_offsets > 0, lower, np.where(logit_offsets < 0, upper, means.clip(lower, upper))) - means
        if np.abs(miss).max() < NEAR:
            break
        # Near none or all of the game a pull does ever less, so a miss that stays doubles the gain.
        # A miss that changes sign cuts it.
        gains *= np.where(miss * last_miss > 0.4 * last_miss**2, 2.0, np.where(miss * last_miss < 0, 0.6, 1.0))
        logit_offsets = (logit_offsets + gains * miss).clip(
            np.where(upper < np.inf, -HARDEST, 0), np.where(lower > 0, HARDEST, 0)
        )
        games, last_miss = play(chain, squad, scores, first, logit_offsets, seed), miss
    return logit_offsets, games


def _bounds(squad: Squad, first: State) -> tuple[Floats, Floats]:
    """The least and the most of each one's mean share of the rest. For one in doubt they hold if he plays."""
    requests, played = squad.requests, first.played[:, 0]
    lower, upper = np.transpose([requests.limits(key) for key in squad.players]) * 60
    chances = np.array([requests.chances.get(key, 1) for key in squad.players]).clip(min=1e-9)
    lower, upper = ((seconds - played).clip(min=0) * chances / squad.regulation for seconds in (lower, upper))
    return lower, upper


def _networks_shares(chain: GameChain, squad: Squad, scores: Scores, shares: Floats) -> Floats:
    """The networks forecast a usual game. The chain says what more garbage time, or less, does to each player."""
    expected = squad.shares * squad.p_available
    expected *= shares.sum(axis=1).mean() / expected.sum()
    decided = decided_share(scores, squad.rules)  # it never varies in a close game, of which the networks are told
    slopes = (decided - decided.mean()) @ shares / (len(decided) * decided.var() + 1e-9)
    return np.asarray(expected + slopes * (decided.mean() - chain.walk.decided))


def _start_misses(squad: Squad, games: Games) -> Floats:
    """[game, player] whether he starts, less the networks' chance of that. Only those who start some games count."""
    chances, started = squad.rotation[:, 0] * squad.p_available, games.on_court[np.diff(games.game, prepend=-1) != 0]
    misses = started - np.minimum(chances * 5 / chances.sum(), 1)
    return np.asarray(misses[:, started.any(axis=0) & ~started.all(axis=0)])


def _weights(shares: Floats, able: Floats, starts: Floats, aims: Floats, lower: Floats, upper: Floats) -> Floats:
    """Weights that bring the means near the aims and within the bounds, and those of `able` and `starts` near zero."""
    held = (aims < lower) | (aims > upper) | (lower == upper)
    for _ in range(3):
        misses = np.hstack([shares - aims.clip(lower, upper), able, starts])
        slack = [np.where(held, TIGHT, LOOSE), np.full(able.shape[1], 1e-3), np.full(starts.shape[1], FOR_STARTS)]
        weights = tilt(misses, np.concatenate(slack))
        means = weights @ shares
        broken = ~held & ((means < lower) | (means > upper))
        if not broken.any():
            break
        aims, held = np.where(broken, means, aims), held | broken
    return weights


def tilt(misses: Floats, slack: Floats) -> Floats:
    """The weights nearest to even, in relative entropy, under which the columns' means are near zero.

    They are proportional to exp(misses · λ), where λ minimises log Σ exp(misses · λ) + Σ slack · λ² / 2. Newton's
    method finds it. It stops short of a target that only a few games could meet.
    """
    factors, weights = np.zeros(len(slack)), np.full(len(misses), 1 / len(misses))
    for _ in range(12):
        means = weights @ misses
        hessian = (misses.T * weights) @ misses - np.outer(means, means) + np.diag(slack)
        step = np.linalg.solve(hessian, -means - slack * factors)
        reach = np.ptp(misses @ step)
        factors = factors + step / max(reach / 3, 1)
        logs = misses @ factors
        tilted = np.exp(logs - logs.max())
        if len(misses) / tilted.sum() > HEAVIEST:
            break
        weights = tilted / tilted.sum()
        if reach < 1e-4:
            break
    return weights
