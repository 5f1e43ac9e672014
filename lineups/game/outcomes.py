"""What a team's simulated games say of its players, its units and each minute."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats, Indices
from lineups.game.score import Scores
from lineups.game.squad import Squad
from lineups.game.stints import Games
from lineups.season.situations import CLUTCH_MARGIN
from lineups.season.units import unit_of

# Minutes, for everyone or by player id.
Line = float | Mapping[str, float] | None


class ByPlayer(NamedTuple):
    predicted_seconds: Floats
    low_seconds: Floats  # the 80% interval
    high_seconds: Floats
    median_seconds: Floats
    play_chance: Floats
    start_chance: Floats
    close_chance: Floats  # of being on court as the game ends
    clutch_chance: Floats  # the same in a game that ends close
    foul_out_chance: Floats


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Times are what remains of the game, overtime included. The empty id stands for players not yet seen."""

    squad: Squad
    scores: Scores
    games: Games
    weights: Floats  # [game] they add up to 1
    played: Floats  # [player] seconds before the simulated games began
    started: np.ndarray | None  # [player] if the real game has begun

    @cached_property
    def seconds(self) -> Floats:
        """[game, player] those that remain. Add `played` for the whole game's."""
        return self.games.seconds

    @property
    def length(self) -> float:
        """The mean seconds that remain."""
        return float(self.weights @ self.seconds.sum(axis=1) / 5)

    @cached_property
    def units(self) -> tuple[list[str], Indices]:
        """The units that played, and which of them each stint is. One with a player not yet seen is the empty id."""
        players, on_court = np.array(self.squad.players, dtype=object), self.games.on_court
        _, firsts, codes = np.unique(on_court @ (1 << np.arange(len(players))), return_index=True, return_inverse=True)
        fives = players[on_court[firsts].nonzero()[1].reshape(-1, 5)].tolist()
        merged, names = pd.factorize(np.array([unit_of(five) if all(five) else "" for five in fives], dtype=object))
        return names.tolist(), merged[codes]

    def unit_seconds(self) -> dict[str, float]:
        names, codes = self.units
        seconds = np.bincount(codes, (self.games.end - self.games.start) * self.weights[self.games.game], len(names))
        return dict(zip(names, seconds.tolist(), strict=True))

    def by_player(self, line: Line = None) -> dict[str, Floats]:
        """Columns in the order of the squad's players. `over_chance` is that of passing the line in the whole game."""
        games, weights, seconds = self.games, self.weights, self.seconds
        low, median, high = np.quantile(seconds, [0.1, 0.5, 0.9], axis=0, weights=weights, method="inverted_cdf")
        opening = self._fives_at(np.diff(games.game, prepend=-1))
        closing = self._fives_at(np.diff(games.game, append=-1))
        close = weights * ((np.abs(self.scores.final) <= CLUTCH_MARGIN + 0.5) | self._has_overtime)
        columns = ByPlayer(
            predicted_seconds=weights @ seconds,
            low_seconds=low,
            high_seconds=high,
            median_seconds=median,
            play_chance=weights @ (seconds > 0),
            start_chance=weights @ opening if self.started is None else self.started.astype(float),
            close_chance=weights @ closing,
            clutch_chance=close @ closing / close.sum() if close.any() else np.full(len(low), np.nan),
            foul_out_chance=weights @ (games.fouls >= self.squad.foul_limit),
        )._asdict()
        if line is not None:
            lines = np.array(
                [line.get(key, np.nan) if isinstance(line, Mapping) else line for key in self.squad.players]
            )
            passing = weights @ (seconds + self.played > lines * 60)
            columns |= {"line_minutes": lines, "over_chance": np.where(np.isnan(lines), np.nan, passing)}
        return {name: values.clip(max=1) if name.endswith("chance") else values for name, values in columns.items()}

    def by_minute(self) -> Floats:
        """[player, minute] the expected share of each minute of regulation on court."""
        return self.on_court_shares(np.append(np.arange(0, self.squad.regulation, 60), self.squad.regulation))

    def on_court_shares(self, edges: Floats) -> Floats:
        """[player, span] the expected share on court of each span between these seconds."""
        games = self.games
        covered = np.diff(edges.clip(games.start[:, None], games.end[:, None]), axis=1) / np.diff(edges)
        return np.asarray((games.on_court * self.weights[games.game, None]).T @ covered)

    def stints(self) -> pd.DataFrame:
        """The games themselves, numbered from 1. In `lineup` a player not yet seen has the id `new`."""
        games, players = self.games, np.array([key or "new" for key in self.squad.players], dtype=object)
        lineups = map(unit_of, players[games.on_court.nonzero()[1].reshape(-1, 5)].tolist())
        columns = {"period": games.period, "start": games.start, "end": games.end, "lineup": list(lineups)}
        return pd.DataFrame({"game_id": games.game + 1, **columns})

    @property
    def _has_overtime(self) -> np.ndarray:
        return np.asarray(self.scores.periods > self.squad.rules.periods)

    def _fives_at(self, marked: np.ndarray) -> Floats:
        """[game, player] who is on court in the one marked stint of each game."""
        fives = np.zeros(self.seconds.shape)
        fives[self.games.game[marked != 0]] = self.games.on_court[marked != 0]
        return fives
