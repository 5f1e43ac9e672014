"""A rotation: a chain over five-player units, followed for one game from its starters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from lineups import markov
from lineups.markov.chain import Floats, off_diagonal
from lineups.planner.history import History


@dataclass(frozen=True, eq=False)
class Rotation:
    """`seconds`, `start` and `ending` follow `chain.states`: time in a game, and the chance to start and to end it."""

    chain: markov.Chain
    seconds: Floats
    start: Floats
    ending: Floats

    @property
    def flows(self) -> sparse.csr_array:
        """Jumps a game."""
        return sparse.csr_array(sparse.diags_array(self.seconds) @ self.chain.jumps)

    @property
    def starters(self) -> set[str]:
        return set(self.chain.states[self.start.argmax()].split("|"))

    def minutes(self, players: Sequence[str]) -> Floats:
        return self.seconds @ on_court(self.chain.states, players) / 60


def on_court(units: Sequence[str], players: Sequence[str]) -> NDArray[np.float64]:
    """A row for each unit, with 1 for each of `players` who is in it."""
    fives = [set(unit.split("|")) for unit in units]
    return np.array([[player in five for player in players] for five in fives], dtype=float)


def played(chain: markov.Chain, start: Floats, game_seconds: float) -> Rotation:
    """What the chain does in one game. Its equilibrium would mislead: a game is over long before that is reached."""
    seconds = markov.time_in_states(chain, start, game_seconds)
    return Rotation(chain, seconds, start, np.maximum(start + seconds @ chain.matrix, 0))


def observed(history: History) -> Rotation:
    """The games as they were played, with each unit's pace of substitution shrunk towards the team's by one stint."""
    games = [stints for _, stints in history.stints.groupby("game_id")]
    units, times = [game["lineup"].tolist() for game in games], [game["end"] - game["start"] for game in games]
    naive = markov.fit(units, times)
    shares = markov.observed_shares(units, times)
    seconds = shares * history.game_seconds * len(games)
    jumps = seconds * naive.exits
    pace = (jumps + 1) / (seconds + seconds.sum() / (jumps.sum() + 1))
    rates = off_diagonal(sparse.diags_array(pace / np.where(jumps > 0, naive.exits, 1)) @ naive.jumps)
    start = markov.observed_shares([game[0] for game in units], states=naive.states)
    return Rotation(markov.Chain(naive.states, rates, continuous=True), seconds / len(games), start, shares)


def substitutions(rotation: Rotation) -> "pd.Series[float]":
    """Times a game that each player enters for each other. When k change at once, each pair counts 1/k."""
    fives = [set(unit.split("|")) for unit in rotation.chain.states]
    flows = rotation.flows.tocoo()
    rows = [
        (entering, leaving, flow / len(fives[source] - fives[destination]))
        for source, destination, flow in zip(flows.row, flows.col, flows.data, strict=True)
        for entering in fives[destination] - fives[source]
        for leaving in fives[source] - fives[destination]
    ]
    table = pd.DataFrame(rows, columns=["entering", "leaving", "times"]).astype({"times": float})
    return table.groupby(["entering", "leaving"])["times"].sum()
