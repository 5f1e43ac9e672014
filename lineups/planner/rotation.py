"""A team's close game under some requests: the game chain's forecast of it, and its sheet."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse

from lineups import markov
from lineups.forecast.chains import repaired
from lineups.forecast.game.outcomes import Outcomes
from lineups.forecast.one_game import GameForecast, Setting
from lineups.forecast.question import Question
from lineups.markov.chain import Floats, off_diagonal
from lineups.planner import program
from lineups.planner.timetable import Clock, as_stints, spells
from lineups.season.units import members
from lineups.team.swaps import swaps

# Games played to find who is in the rotation, and then for the plan itself.
TRIAL, SIMULATIONS = 100, 400
# Habits of the spell and of "A for B" are read from this many of the latest games.
LATELY = 20
# A sheet may stretch a player's usual longest spell by two minutes, within these, or keep one that is longer.
STRETCH, ANYONE, NOBODY = 2, 13, 20
# What a sheet gains for each slot in which it keeps to the usual one.
AS_USUAL = 0.3
# The chain avoids a kind of five if it has less than this much of the time that the clock alone would give it.
AVOIDED, MOST_GROUPS = 0.5, 4


@dataclass(frozen=True, eq=False)
class Rotation:
    """Times are of regulation. The question's requests list everyone who plays."""

    question: Question
    usual: "Rotation | None" = None
    simulations: int = SIMULATIONS

    @property
    def clock(self) -> Clock:
        return Clock(self.question.rules)

    @cached_property
    def outcomes(self) -> Outcomes:
        return GameForecast(self.question, Setting(close=True, simulations=self.simulations)).outcomes

    @cached_property
    def minutes(self) -> "pd.Series[float]":
        """Each player's mean, by id."""
        return pd.Series(self.outcomes.weights @ self.outcomes.seconds / 60, self.outcomes.squad.players)

    @cached_property
    def mean_spells(self) -> "pd.Series[float]":
        """Each player's mean minutes at a stretch."""
        games, weights = self.outcomes.games, self.outcomes.weights
        opens_half = games.start % (self.clock.seconds / self.clock.halves) == 0
        entering = games.on_court & (opens_half[:, None] | ~np.roll(games.on_court, 1, axis=0))
        return self.minutes / pd.Series(weights[games.game] @ entering, self.minutes.index, float)

    @cached_property
    def units(self) -> pd.DataFrame:
        """By unit, its mean `seconds` and its `start_share`."""
        (names, codes), games = self.outcomes.units, self.outcomes.games
        starts = np.bincount(codes, (games.start == 0) * self.outcomes.weights[games.game], len(names))
        return pd.DataFrame({"seconds": self.outcomes.unit_seconds(), "start_share": pd.Series(starts, names)})

    @cached_property
    def chain(self) -> markov.Chain:
        """The games' average rates per second, repaired so that their equilibrium is the units' shares of a game."""
        (names, codes), games = self.outcomes.units, self.outcomes.games
        seconds = self.units["seconds"][names].to_numpy()
        (jumps,) = (np.diff(games.game) == 0).nonzero()
        sources = codes[jumps]
        rates = self.outcomes.weights[games.game[jumps]] / seconds[sources]
        matrix = sparse.csr_array((rates, (sources, codes[jumps + 1])), shape=(len(names), len(names)))
        average = markov.Chain(tuple(names), off_diagonal(matrix), continuous=True)
        return repaired(average, seconds).chain if len(names) > 1 else average

    def presence(self, edges: Floats) -> pd.DataFrame:
        """For each player (a row), his expected share of each span between these seconds."""
        games, weights = self.outcomes.games, self.outcomes.weights
        covered = np.diff(edges.clip(games.start[:, None], games.end[:, None]), axis=1) / np.diff(edges)
        return pd.DataFrame((games.on_court * weights[games.game, None]).T @ covered, self.minutes.index)

    @cached_property
    def timetable(self) -> pd.DataFrame:
        """For each player (a row), whether the sheet has him on court in each slot."""
        if self.usual and self._changes_nothing(self.usual):
            return self.usual.timetable
        clock, players = self.clock, self.minutes.index.tolist()
        presence = self.presence(np.linspace(0, clock.seconds, clock.slots + 1))
        usual = self.usual.timetable.reindex(players, fill_value=False) if self.usual else 0 * presence
        longest_spells = spells(clock, self.latest).groupby(["player_id", "game_id"])["minutes"].max()
        habit = longest_spells.groupby("player_id").median().reindex(players, fill_value=0).to_numpy()
        longest = np.maximum((habit + STRETCH).clip(ANYONE, NOBODY), habit)
        slots = 60 / clock.slot_seconds
        chances, games = presence.to_numpy(), self.outcomes.games
        shares = (games.end - games.start) * self.outcomes.weights[games.game] / clock.seconds
        wishes = program.Wishes(
            chances,
            AS_USUAL * usual.to_numpy(),
            (longest * slots).astype(int),
            apart=_avoided(games.on_court, shares, chances, sizes=[2]),
            staggered=_avoided(~games.on_court, shares, 1 - chances, sizes=[2, 3]),
        )
        return pd.DataFrame(program.best_sheet(clock, players, self.question.requests, wishes), players)

    @cached_property
    def sheet(self) -> pd.DataFrame:
        """The sheet as one game's stints."""
        stints = as_stints(self.clock, self.timetable.index.tolist(), self.timetable.to_numpy()).assign(game_id="")
        return program.to_the_second(self.clock, stints, self.question.requests, self.minutes)

    @property
    def starters(self) -> set[str]:
        return set(members(self.sheet["lineup"].iloc[0]))

    @cached_property
    def substitutions(self) -> pd.DataFrame:
        """The sheet's, paired as in the team's real games."""
        table = swaps(pd.concat([self.latest, self.sheet]))
        return table[table["game_id"] == ""]

    @cached_property
    def latest(self) -> pd.DataFrame:
        """The stints of the team's latest real games."""
        own = self.question.games
        return own.part(own.games.tail(LATELY)).stints

    def _changes_nothing(self, usual: "Rotation") -> bool:
        """Whether the only requests are caps and floors that the usual game and its sheet already meet."""
        requests = self.question.requests
        if replace(requests, caps={}, floors={}) != usual.question.requests or not self.minutes.equals(usual.minutes):
            return False
        on_sheet = usual.timetable.sum(axis=1) * self.clock.slot_seconds / 60
        bounds = ((requests.floors.get(key, 0), requests.caps.get(key, np.inf)) for key in on_sheet.index)
        return all(least <= minutes <= most for minutes, (least, most) in zip(on_sheet, bounds, strict=True))


def _avoided(marked: np.ndarray, shares: Floats, chances: Floats, sizes: list[int]) -> list[list[int]]:
    """The groups that are all marked (on court, or off it) far more seldom than if each went his own way.

    `marked` is [stint, player], `shares` are the stints' of a game, and `chances` are [player, slot].
    """
    found: list[list[int]] = []
    for size in sizes:
        gaps = []
        for group in map(list, combinations(range(len(chances)), size)):
            seen, expected = shares @ marked[:, group].all(axis=1), chances[group].prod(axis=0).mean()
            if (gap := AVOIDED * expected - seen) > 0.002 and not any(set(one) < set(group) for one in found):
                gaps.append((gap, group))
        found += [group for _, group in sorted(gaps, reverse=True)[:MOST_GROUPS]]
    return found
