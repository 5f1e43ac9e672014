"""RAPM's design matrix for a season, and its sufficient statistics before any day."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.cores import in_parallel
from lineups.ratings.matchups import SHOTS, matchups, on_court_matrix, usable_stints
from lineups.season import Season
from lineups.season.games import games_with_events, of_games, stint_positions
from lineups.season.units import players_in
from scrapers.game import Stat

# The unknowns are these, then each player's offence, then each player's defence. In one team's season, `side` is its
# edge over its opponents at each end, beyond what is expected of the players.
SHARED = ("average", "home", "lead", "side")
STATS = [stat.value for stat in Stat if stat != Stat.EXTRA_POINT]
COUNTS = ["possessions", "points", *SHOTS]
# More games than a season of the NBA's are summed in parts, since the work takes some 2 kB a stint.
STINTS_AT_ONCE = 70_000
ROWS_AT_ONCE, GRAM_STEPS = 60_000, 16
# The equations are dense: this many players take about a gigabyte.
MAX_PLAYERS = 3000


class CannotRate(ValueError):
    """The records can't tell what players are worth. The message says why."""


class Sums(NamedTuple):
    """The sufficient statistics of some days. With X the design matrix and W its possessions, the gram is XᵀWX."""

    gram: Floats
    outcomes: Floats  # 100 Xᵀ times points, and times the points from threes made beyond the league's percentage
    scatter: Floats  # the covariance of those two in one possession, on the same scale
    totals: pd.DataFrame  # a row for each player: see `_appearances`
    games: pd.DataFrame  # a row for each game and team


@dataclass(frozen=True, eq=False)
class Evidence:
    players: list[str]
    design: sparse.csr_array  # X, in 32 bits
    row_days: NDArray[np.int64]
    counts: Floats  # of each row of X: `COUNTS`
    appearances: pd.DataFrame
    games: pd.DataFrame

    def sums(self, before: float, since: int = 0) -> Sums:
        """The sums of the days from `since` up to, but not including, `before`."""

        def span(days: NDArray[np.int64] | pd.Series) -> slice:
            return slice(*np.searchsorted(days, [since, before]).tolist())

        rows = span(self.row_days)
        counts = self.counts[rows]
        possessions, _, made, missed = counts.T
        percentage = made.sum() / max(made.sum() + missed.sum(), 1)
        # What each of `COUNTS` adds to the two outcomes.
        worth = 100 * np.array([[0, 0], [1, 0], [0, 3 * (1 - percentage)], [0, -3 * percentage]])
        outcomes = counts @ worth
        played = max(possessions.sum(), 1.0)
        residuals = outcomes - np.outer(possessions, outcomes.sum(axis=0) / played)
        appearances = self.appearances.iloc[span(self.appearances["day"])]
        player, size = appearances["player"].to_numpy(), len(self.players)
        amounts = appearances.drop(columns=["day", "team", "player"])
        totals = pd.DataFrame({name: np.bincount(player, own, size) for name, own in amounts.items()}, dtype=float)
        # Days are mostly asked for in turn, and those near each other share the sum up to a round number of rows.
        shared = max(rows.stop - rows.stop % (len(self.counts) // GRAM_STEPS + 1), rows.start)
        gram = self._dense_gram(rows.start, shared) + self._gram(shared, rows.stop)
        products = self.design.T @ np.pad(outcomes, [(rows.start, len(self.counts) - rows.stop), (0, 0)])
        return Sums(gram, products, residuals.T @ residuals / played, totals, self.games.iloc[span(self.games["day"])])

    def _gram(self, start: int, stop: int) -> sparse.csr_array:
        design = self.design[start:stop].astype(float)
        return sparse.csr_array(design.T.tocsr() @ (sparse.diags_array(self.counts[start:stop, 0]) @ design))

    @memoize(1)
    def _dense_gram(self, start: int, stop: int) -> Floats:
        firsts = range(start, stop, ROWS_AT_ONCE)
        parts = in_parallel(lambda first: self._gram(first, min(first + ROWS_AT_ONCE, stop)), firsts)
        return np.asarray(sum(parts, np.zeros((self.design.shape[1],) * 2)))


@memoize()
def evidence(season: Season) -> Evidence:
    if season.stints["points_for"].isna().all():
        raise CannotRate("points were not recorded, so nothing tells what players are worth")
    stints = usable_stints(season)
    if stints.empty:
        raise CannotRate(
            "no scored game has both teams' fives, so a player can't be told apart from the opponents that he met"
        )
    players = season.players["player_id"].tolist()
    players += sorted(set(players_in(stints.loc[stints["alone"], "lineup"].unique().tolist())).difference(players))
    if len(players) > MAX_PLAYERS:
        raise CannotRate(f"ratings take up to {MAX_PLAYERS:,} players, and this season has {len(players):,}")
    firsts = np.unique(np.searchsorted(stints["day"], stints["day"].iloc[::STINTS_AT_ONCE])).tolist()
    parts = in_parallel(
        lambda rows: _of_days(season, players, stints.iloc[rows].reset_index(drop=True)),
        list(map(slice, firsts, [*firsts[1:], None])),
    )
    return Evidence(
        players,
        sparse.vstack([own.design for own in parts], format="csr"),
        np.concatenate([own.row_days for own in parts]),
        np.concatenate([own.counts for own in parts]),
        pd.concat([own.appearances for own in parts], ignore_index=True),
        pd.concat([own.games for own in parts], ignore_index=True),
    )


def _of_days(season: Season, players: list[str], stints: pd.DataFrame) -> Evidence:
    """The evidence of some whole days' `usable_stints`."""
    met = matchups(season, stints, players)
    rows = met.rows
    shared = sparse.csr_array(np.column_stack([np.ones(len(rows)), rows[list(SHARED[1:])]]))
    design = sparse.csr_array(sparse.hstack([shared, met.attackers, -met.defenders], format="csr", dtype=np.float32))
    games = stints.loc[stints["stint"] == 0, ["day", "game_id", "team", "regulation_seconds"]]
    sides = stints.groupby(["game_id", "team"], sort=False)
    return Evidence(
        players,
        sparse.csr_array((design.data, *sparse.safely_cast_index_arrays(design)), design.shape),
        rows["day"].to_numpy(),
        rows[COUNTS].to_numpy(),
        _appearances(season, stints, players),
        games.assign(
            pace=(sides["exposure"].sum() / sides["end"].max()).to_numpy() * games["regulation_seconds"],
            counted=sides["possessions_for"].count().to_numpy() > 0,
        ),
    )


def _appearances(season: Season, stints: pd.DataFrame, players: list[str]) -> pd.DataFrame:
    """A row for each player's game, by `day`.

    It has his `team`, `games`, `starts`, `seconds`, `share` of the game and `possessions`. Where events were
    recorded it has the `STATS`, and those possessions again as `boxed`.
    """
    side = (stints["stint"] == 0).cumsum().to_numpy() - 1
    on_court = on_court_matrix(stints, players).tocoo()
    keys, row = np.unique(side[on_court.row] * len(players) + on_court.col, return_inverse=True)
    seconds = stints["end"] - stints["start"]
    amounts = {
        "starts": (stints["start"] == 0) & (seconds > 0),
        "seconds": seconds,
        "share": seconds / stints["regulation_seconds"],
        "possessions": stints["exposure"],
        "boxed": stints["exposure"].where(stints["game_id"].isin(games_with_events(season)), 0.0),
    }
    table = stints.loc[stints["stint"] == 0, ["day", "team"]].take(keys // len(players)).reset_index(drop=True)
    table = table.assign(player=keys % len(players), games=1.0)
    for name, amount in amounts.items():
        table[name] = np.bincount(row, amount.to_numpy(float)[on_court.row])

    events = of_games(season, "events", stints)
    events = events[events["kind"].isin(STATS)]
    player = _places(players, events["player_id"])
    found = pd.Index(keys).get_indexer(pd.Index(side[stint_positions(stints, events)[0]] * len(players) + player))
    cells = found * len(STATS) + _places(STATS, events["kind"])
    counts = np.bincount(cells[(player >= 0) & (found >= 0)], minlength=len(table) * len(STATS))
    return table.join(pd.DataFrame(counts.reshape(-1, len(STATS)).astype(float), columns=STATS))


def _places(names: list[str], texts: pd.Series) -> NDArray[np.intp]:
    """Each text's position in `names`, or −1. Looking up every one would make a Python string of each."""
    codes, distinct = pd.factorize(texts, use_na_sentinel=False)
    return np.asarray(pd.Index(names).get_indexer(distinct)[codes])
