"""What a team's simulated games say of its players, its units and each minute."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lineups.arrays import Floats, Indices
from lineups.game.squad import Squad
from lineups.possessions import tallies
from lineups.season.situations import CLUTCH_MARGIN
from lineups.season.units import unit_of

NEWCOMER = "new"  # the id of a player not yet seen, in the games themselves


class Scores(NamedTuple):
    """Simulated games from one team's side."""

    times: Floats  # about every minute, until regulation or this overtime ends
    leads: Floats  # [time, game]
    periods: Indices  # [game] how many it lasts
    final: Floats  # [game] the margin

    def other_side(self) -> "Scores":
        return self._replace(leads=-self.leads, final=-self.final)


@dataclass(frozen=True, eq=False)
class Games:
    """One team's side of simulated games. The first five arrays are by stint, in order of game and time."""

    game: Indices
    period: Indices
    start: Floats
    end: Floats
    on_court: np.ndarray  # [stint, player]
    able: np.ndarray  # [game, player]
    fouls: np.ndarray  # [game, player] as the game ends
    counts: np.ndarray  # [game, player, kind] of `tallies.KINDS`, in what was simulated

    @cached_property
    def seconds(self) -> Floats:
        """[game, player]"""
        firsts = np.searchsorted(self.game, np.arange(len(self.able) + 1))
        lengths = sparse.csr_array((self.end - self.start, np.arange(len(self.game)), firsts), self._shape)
        return np.asarray(lengths @ self.on_court.astype(float))

    def part(self, chosen: Indices) -> "Games":
        """These games, numbered in this order."""
        firsts = np.searchsorted(self.game, np.arange(len(self.able) + 1))
        sizes = np.diff(firsts)[chosen]
        rows = np.repeat(firsts[chosen] - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
        stints = (values[rows] for values in (self.period, self.start, self.end, self.on_court))
        by_game = (values[chosen] for values in (self.able, self.fouls, self.counts))
        return Games(np.repeat(np.arange(len(chosen)), sizes), *stints, *by_game)

    @property
    def points(self) -> Floats:
        """[game] the team's, in what was simulated."""
        return np.asarray(tallies.points(dict(zip(tallies.KINDS, self.counts.sum(axis=1).T, strict=True))))

    @property
    def opening(self) -> Floats:
        """[game, player] who is on court in its first stint."""
        return self._fives_at(np.diff(self.game, prepend=-1) != 0)

    @property
    def closing(self) -> Floats:
        return self._fives_at(np.diff(self.game, append=-1) != 0)

    @property
    def _shape(self) -> tuple[int, int]:
        return len(self.able), len(self.game)

    def _fives_at(self, marked: np.ndarray) -> Floats:
        fives = np.zeros(self.able.shape)
        fives[self.game[marked]] = self.on_court[marked]
        return fives


def quantiles(values: np.ndarray, weights: Floats, levels: Sequence[float]) -> Floats:
    """[level, column] of [game, column] values. Weights are by game, or by both. NumPy's own is far slower."""
    order = np.argsort(values.T)
    in_order = weights[order] if weights.ndim == 1 else np.take_along_axis(weights.T, order, axis=1)
    below = (in_order.cumsum(axis=1) < np.array(levels)[:, None, None]).sum(axis=2)
    columns = np.arange(values.shape[1])
    return np.asarray(values[order[columns, below.clip(max=len(weights) - 1)], columns], float)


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
    counted: Floats | None  # [player, kind] his counts before the simulated games began, if they are known

    @property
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

    def by_player(self) -> dict[str, Floats]:
        """Columns in the order of the squad's players."""
        games, weights, seconds = self.games, self.weights, self.seconds
        low, median, high = quantiles(seconds, weights, [0.1, 0.5, 0.9])
        opening, closing = games.opening, games.closing
        close = weights * ((np.abs(self.scores.final) <= CLUTCH_MARGIN) | self._has_overtime)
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
        return {name: values.clip(max=1) if name.endswith("chance") else values for name, values in columns.items()}

    def by_minute(self) -> Floats:
        """[player, minute] the expected share of each minute of regulation on court."""
        return self.on_court_shares(np.append(np.arange(0, self.squad.regulation, 60), self.squad.regulation))

    def on_court_shares(self, edges: Floats) -> Floats:
        """[player, span] the expected share on court of each span between these seconds."""
        games = self.games
        # Stints begin and end on few different seconds, so it is enough to know who is on court between those.
        times, places = np.unique(np.concatenate([games.start, games.end]), return_inverse=True)
        weights, stints = self.weights[games.game], np.tile(np.arange(len(games.game)), 2)
        changes = sparse.coo_array((np.append(weights, -weights), (places, stints)), (len(times), len(weights)))
        present = np.cumsum(changes @ games.on_court.astype(float), axis=0)[:-1]
        covered = np.diff(edges.clip(times[:-1, None], times[1:, None]), axis=1) / np.diff(edges)
        return np.asarray((present.T @ covered).round(12).clip(0, 1))

    @property
    def ids(self) -> np.ndarray:
        return np.array([key or NEWCOMER for key in self.squad.players], dtype=object)

    def stints(self) -> pd.DataFrame:
        """The games themselves, numbered from 1."""
        games = self.games
        lineups = map(unit_of, self.ids[games.on_court.nonzero()[1].reshape(-1, 5)].tolist())
        columns = {"period": games.period, "start": games.start, "end": games.end, "lineup": list(lineups)}
        return pd.DataFrame({"game_id": games.game + 1, **columns})

    @property
    def _has_overtime(self) -> np.ndarray:
        return np.asarray(self.scores.periods > self.squad.rules.periods)
