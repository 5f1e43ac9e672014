"""What the jump must obey whatever the habits: foul-outs, and the user's requests."""

from functools import cached_property

import numpy as np

from lineups.arrays import Floats
from lineups.game.clock import STEPS
from lineups.game.features import Now
from lineups.game.jump import FORCED
from lineups.game.squad import Squad
from lineups.minutes.unit_features import fives_among

# Closers are on court for the last twelfth of the game: four minutes in the NBA.
CLOSING = 1 / 12
# A coach counts the minutes of a player whom he holds below his usual. This many log-odds draw him back, for each share
# of a game that he is ahead of his mean so far, times the share of a game that he was cut by.
COUNTING, MOST_COUNTING = 100.0, 4.0


class Rulebook:
    def __init__(self, squad: Squad, counts_minutes: bool) -> None:
        requests = squad.requests
        self.squad = squad
        self.starters, self.closers = squad.among(requests.starters)[:, None], squad.among(requests.closers)[:, None]
        self.must_play = squad.among(requests.must_play)[:, None]
        self.longest = np.array([requests.longest.get(key, np.inf) * 60 for key in squad.players])[:, None]
        self.cuts = _cuts(squad)[:, None] if counts_minutes else np.zeros((len(squad.players), 1))
        self.apart, self.staggered = (
            np.array([squad.among(group) for group in groups], dtype=float).reshape(-1, len(squad.players))
            for groups in (requests.apart, requests.staggered)
        )

    def logit_offsets(self, now: Now) -> Floats:
        """[player, case] what is added to each player's log-odds of being on court after this step.

        One who has fouled out, or is ruled out, stays on only if nobody is left to come on, so there are always five.
        """
        squad, state = self.squad, now.state
        length, left = float(now.steps.end[0] - now.steps.start[0]), float(now.steps.left[0])
        logit_offsets = np.where((state.fouls >= squad.foul_limit) | ~state.able, -2 * FORCED, 0.0)
        if now.steps.end[0] == 0:
            logit_offsets += FORCED * self.starters
        if self.cuts.any():
            able = np.maximum(state.able.sum(axis=1, keepdims=True), 1)
            ahead = state.played - (state.played * state.able).sum(axis=1, keepdims=True) / able
            logit_offsets -= (COUNTING * self.cuts * ahead / squad.regulation).clip(-MOST_COUNTING, MOST_COUNTING)
        if self.must_play.any():
            overdue = left <= (squad.shares[:, None] + 0.05) * squad.regulation / 2
            logit_offsets += FORCED * (self.must_play & overdue & (state.played == 0))
        if self.closers.any() and left <= CLOSING * squad.regulation:
            logit_offsets += FORCED * self.closers
        if squad.requests.longest:
            # He may have to stay for the whole of the next step, and half-time is a rest.
            end, half = float(now.steps.end[0]), squad.regulation / 2
            spell = state.spell + length
            if end > half or (end == half and not length):
                spell = np.minimum(spell, end - half)
            logit_offsets -= FORCED * (state.on_court & (spell + min(squad.regulation / STEPS, left) > self.longest))
        return logit_offsets

    def obeyed(
        self,
        after: np.ndarray,
        on_court: np.ndarray,
        may_enter: np.ndarray,
        logs: Floats,
        by_size: Floats,
        luck: Floats,
    ) -> np.ndarray:
        """The fives drawn. One that breaks a group's rule is drawn again, from all the fives that don't."""
        if not len(self.apart) + len(self.staggered):
            return after
        (broken,) = (~self._allows(after)).nonzero()
        if not len(broken):
            return after
        fives = self._allowed_fives
        was_on = on_court[:, broken]
        scores = fives.T @ np.where(was_on, -logs[:, broken], np.where(may_enter[:, broken], logs[:, broken], -1e3))
        entering = (5 - fives.T @ was_on).astype(np.intp)
        scores += np.take_along_axis(np.log(by_size[:, broken]), entering, axis=0)
        chances = np.exp(scores - scores.max(axis=0)).cumsum(axis=0)
        after[:, broken] = fives[:, (chances < luck[broken] * chances[-1]).sum(axis=0)]
        return after

    def _allows(self, fives: np.ndarray) -> np.ndarray:
        return np.asarray((self.apart @ fives <= 1).all(axis=0) & (self.staggered @ fives >= 1).all(axis=0))

    @cached_property
    def _allowed_fives(self) -> Floats:
        """[player, five]"""
        places = fives_among(len(self.squad.players)).T
        fives = np.zeros((len(self.squad.players), places.shape[1]))
        np.put_along_axis(fives, places, 1, axis=0)
        if not self._allows(fives).any():
            raise ValueError("no five can take the court under these groups")
        return fives[:, self._allows(fives)]


def _cuts(squad: Squad) -> Floats:
    """The share of a game by which a pin or a cap holds each player below his mean in the games that he played."""
    requests, weights = squad.requests, squad.own_games(5)
    usual = (weights * squad.past_shares).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-9)
    _, upper = np.transpose([requests.limits(key) for key in squad.players])
    return np.asarray((usual - upper * 60 / squad.regulation).clip(min=0))
