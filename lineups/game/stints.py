"""Simulated games as stints."""

from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats, Indices
from lineups.game.parameters import GameChain
from lineups.game.score import Scores
from lineups.game.squad import Squad


class Games(NamedTuple):
    """A row for each stint, in order of game and time."""

    game: Indices
    period: Indices
    start: Floats
    end: Floats
    on_court: np.ndarray  # [stint, player]
    able: np.ndarray  # [game, player]
    fouls: Floats  # [game, player] as the game ends

    @property
    def seconds(self) -> Floats:
        """[game, player]"""
        firsts = np.flatnonzero(np.diff(self.game, prepend=-1))
        seconds = np.zeros(self.able.shape)
        if len(firsts):
            seconds[self.game[firsts]] = np.add.reduceat(self.on_court * (self.end - self.start)[:, None], firsts)
        return seconds


class Fives(NamedTuple):
    """The five that each of some games has from a time on, as bits."""

    game: Indices
    period: Indices
    time: Floats
    bits: Indices


def as_games(
    chain: GameChain,
    squad: Squad,
    scores: Scores,
    fives: list[Fives],
    able: np.ndarray,
    fouls: Floats,
    random: np.random.Generator,
) -> Games:
    """The fives of every step as stints."""
    places = np.arange(len(squad.players))
    if not fives:  # every game is over
        nothing = np.zeros(0, dtype=np.intp)
        return Games(nothing, nothing, np.zeros(0), np.zeros(0), np.zeros((0, len(places)), dtype=bool), able, fouls)
    ends = np.array([squad.rules.end(period) for period in range(int(scores.periods.max()) + 1)], dtype=float)
    game, period, time, bits = (np.concatenate(values) for values in zip(*fives, strict=True))
    order = np.argsort(game, kind="stable")
    rows = _changes(Fives(game[order], period[order], time[order], bits[order]), ends)
    if not squad.requests.apart and not squad.requests.staggered:  # a five in between might break the coach's rules
        rows = _staggered(rows, places, ends, chain.staggered, random)
    same_period = (np.diff(rows.game, append=-1) == 0) & (np.diff(rows.period, append=-1) == 0)
    end = np.where(same_period, np.roll(rows.time, -1), ends[rows.period])
    return Games(rows.game, rows.period, rows.time, end, (rows.bits[:, None] >> places & 1).astype(bool), able, fouls)


def _changes(fives: Fives, ends: Floats) -> Fives:
    """Without the fives that have no time, and those that only go on from the one before."""
    same_period = (np.diff(fives.game, append=-1) == 0) & (np.diff(fives.period, append=-1) == 0)
    lasts = np.where(same_period, np.roll(fives.time, -1), ends[fives.period]) > fives.time
    fives = Fives._make(values[lasts] for values in fives)
    is_new = np.any([np.diff(values, prepend=-1) for values in (fives.game, fives.period, fives.bits)], axis=0)
    return Fives._make(values[is_new] for values in fives)


def _staggered(fives: Fives, places: Indices, ends: Floats, share: float, random: np.random.Generator) -> Fives:
    """Several substitutions in one step often come at two stoppages. Let one of them come a little earlier."""
    before = np.roll(fives.bits, 1)
    room = np.minimum(fives.time - np.roll(fives.time, 1), ends[1] / 18)
    leaving, entering = before & ~fives.bits, fives.bits & ~before
    within_period = fives.time > ends[fives.period - 1]
    (split,) = (within_period & (room > 1) & (np.bitwise_count(entering) > 1)).nonzero()
    split = split[(random.random(len(split)) < share) & (fives.game[split] == fives.game[split - 1])]
    priorities = random.random((len(split), len(places))) + 1
    first_out, first_in = (
        (priorities * (bits[split, None] >> places & 1)).argmax(axis=1) for bits in (leaving, entering)
    )
    early = fives.time[split] - np.ceil(random.random(len(split)) * (room[split] - 1)).clip(1)
    extra = (fives.game[split], fives.period[split], early, before[split] ^ (1 << first_out) ^ (1 << first_in))
    return Fives(*(np.insert(values, split, more) for values, more in zip(fives, extra, strict=True)))
