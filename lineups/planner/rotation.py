"""A team's close game under some requests: the game chain's forecast of it, and its sheet."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse

from lineups import markov
from lineups.arrays import Floats
from lineups.forecast.chains import repaired
from lineups.forecast.one_game.matchup import Matchup, simulations
from lineups.forecast.one_game.side import TeamForecast
from lineups.game.outcomes import Outcomes
from lineups.markov.chain import off_diagonal
from lineups.minutes.context import ForecastContext
from lineups.planner import program
from lineups.planner.timetable import Clock, as_stints, spells
from lineups.rotations import best
from lineups.season.units import members
from lineups.team import Requests, TeamGames
from lineups.team.swaps import swaps

SIMULATED_SHARE = 0.4  # of the games that a forecast simulates
# Habits of the spell, of closing and of "A for B" are read from this many of the latest games.
LATELY = 20
CLOSE_MARGIN, ENDING_SECONDS = 10, 180
# A spell may be two minutes over the player's usual longest. Anyone may play 13, and over 20 only by habit.
EXTRA_MINUTES, FOR_ANYONE, FOR_NOBODY = 2, 13, 20
# What a sheet gains for each slot in which a player is on court as usual. A change of five minutes halves his gain.
AS_USUAL, NEW_ROLE = 1.5, 5
UNNOTICED = 0.25  # minutes, in a mean
# The chain avoids a kind of five, such as two centres, if it gets under half the time that chance would give it.
AVOIDED = 0.5
# The sheet avoids at most this many groups of each size, and none whose shortfall is under this share of a game.
MOST_GROUPS, LEAST_SHORTFALL = 4, 0.002
# One of the four busiest should be on court, unless the chain rests them all for a tenth of the game.
LEADERS, ALL_RESTING = 4, 0.1
# A suggested plan has no habits to go by, so a five that the team couldn't field costs this many times more.
FIRMER = 8


@dataclass(frozen=True, eq=False)
class Rotation:
    """Times are of regulation. The context's requests list everyone who plays."""

    context: ForecastContext
    usual: "Rotation | None" = None
    simulated_share: float = SIMULATED_SHARE
    asked: Requests | None = None  # the coach's own requests, where the context's pins are only our suggestion

    @property
    def clock(self) -> Clock:
        return Clock(self.context.rules)

    @cached_property
    def outcomes(self) -> Outcomes:
        return TeamForecast(Matchup((self.context,), simulations=simulations(self.simulated_share))).outcomes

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

    @cached_property
    def timetable(self) -> pd.DataFrame:
        """For each player (a row), whether the sheet has him on court in each slot."""
        if self.usual and self._changes_nothing(self.usual):
            return self.usual.timetable
        clock, players, games = self.clock, self.minutes.index.tolist(), self.outcomes.games
        chances = self.outcomes.on_court_shares(np.linspace(0, clock.seconds, clock.slots + 1))
        shares = (games.end - games.start) * self.outcomes.weights[games.game] / clock.seconds
        staggered = _avoided(~games.on_court, shares, 1 - chances, sizes=[2, 3])
        leaders = np.argsort(-self.minutes.to_numpy(), kind="stable")[:LEADERS].tolist()
        if shares @ ~games.on_court[:, leaders].any(axis=1) < ALL_RESTING:
            staggered.append(leaders)
        groups = [(group, 0.0, 1.0) for group in _avoided(games.on_court, shares, chances, sizes=[2])]
        groups += [(group, 1.0, np.inf) for group in staggered]
        ranges = [(np.isin(np.arange(len(players)), group).astype(float), low, high) for group, low, high in groups]
        if self.asked:
            fieldable = best.ranges(self.context.games, players)
            ranges += [(FIRMER * values, FIRMER * least, FIRMER * most) for values, least, most in fieldable]
        wishes = program.Wishes(
            chances,
            self._gains_from(self.usual) if self.usual else np.zeros(chances.shape),
            (self._longest_spells() * 60 / clock.slot_seconds).astype(int),
            [players.index(key) for key in self._usual_closers()],
            ranges,
        )
        return pd.DataFrame(program.best_sheet(clock, players, self.context.requests, wishes), players)

    @cached_property
    def sheet(self) -> pd.DataFrame:
        """The sheet as one game's stints."""
        stints = as_stints(self.clock, self.timetable.index.tolist(), self.timetable.to_numpy()).assign(game_id="")
        return program.to_the_second(self.clock, stints, self.asked or self.context.requests, self.minutes)

    @property
    def starters(self) -> set[str]:
        return set(members(self.sheet["lineup"].iloc[0]))

    @cached_property
    def substitutions(self) -> pd.DataFrame:
        """The sheet's, paired as in the team's real games."""
        table = swaps(pd.concat([self.latest.stints, self.sheet]))
        return table[table["game_id"] == ""]

    @cached_property
    def latest(self) -> TeamGames:
        """The team's latest real games."""
        own = self.context.league.games(self.context.team)
        return own.part(own.games[: self.context.played].tail(LATELY))

    def _usual_closers(self) -> list[str]:
        """The five at most who were on for most of the ending, in most of the latest close games that they played."""
        games = self.latest.games
        close = games.loc[(games["home_points"] - games["away_points"]).abs().fillna(0) <= CLOSE_MARGIN, "game_id"]
        rows = spells(self.clock, self.latest.stints[self.latest.stints["game_id"].isin(close)])
        late = (rows["end"] - rows["start"].clip(lower=self.clock.seconds - ENDING_SECONDS)).clip(lower=0)
        closed = late.groupby([rows["player_id"], rows["game_id"]]).sum() > ENDING_SECONDS / 2
        busiest_first = self.minutes[self.minutes > 0].sort_values(ascending=False, kind="stable").index
        share = closed.groupby("player_id").mean().reindex(busiest_first)
        return share[share > 0.5].nlargest(5).index.tolist()

    def _gains_from(self, usual: "Rotation") -> Floats:
        """[player, slot] the gain from keeping to the usual sheet, which says little of a player in a new role."""
        on_court = usual.timetable.reindex(self.minutes.index, fill_value=False).to_numpy()
        change = self.minutes.to_numpy() - on_court.sum(axis=1) * self.clock.slot_seconds / 60
        return np.asarray(AS_USUAL * on_court / (1 + (change[:, None] / NEW_ROLE) ** 2))

    def _longest_spells(self) -> Floats:
        """The minutes that each player can be asked to play without a rest."""
        by_game = spells(self.clock, self.latest.stints).groupby(["player_id", "game_id"])["minutes"].max()
        habit = by_game.groupby("player_id").median().reindex(self.minutes.index, fill_value=0).to_numpy()
        return np.asarray(np.maximum((habit + EXTRA_MINUTES).clip(FOR_ANYONE, FOR_NOBODY), habit))

    def _changes_nothing(self, usual: "Rotation") -> bool:
        """Whether the only requests are caps and floors that the usual game and its sheet already meet."""
        requests = self.context.requests
        if replace(requests, caps={}, floors={}) != usual.context.requests:
            return False
        if self.minutes.sub(usual.minutes, fill_value=0).abs().max() > UNNOTICED:
            return False
        on_sheet = usual.timetable.sum(axis=1) * self.clock.slot_seconds / 60
        bounds = ((requests.floors.get(key, 0), requests.caps.get(key, np.inf)) for key in on_sheet.index)
        return all(lower <= minutes <= upper for minutes, (lower, upper) in zip(on_sheet, bounds, strict=True))


def _avoided(marked: np.ndarray, shares: Floats, chances: Floats, sizes: list[int]) -> list[list[int]]:
    """The groups that are all marked (on court, or off it) far more seldom than if each went his own way.

    `marked` is [stint, player], `shares` are the stints' of a game, and `chances` are [player, slot].
    """
    found: list[list[int]] = []
    for size in sizes:
        shortfalls = []
        for group in map(list, combinations(range(len(chances)), size)):
            seen, expected = shares @ marked[:, group].all(axis=1), chances[group].prod(axis=0).mean()
            shortfall = AVOIDED * expected - seen
            if shortfall > LEAST_SHORTFALL and not any(set(smaller) < set(group) for smaller in found):
                shortfalls.append((shortfall, group))
        found += [group for _, group in sorted(shortfalls, reverse=True)[:MOST_GROUPS]]
    return found
