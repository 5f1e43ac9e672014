"""RAPM's sufficient statistics, cached by day so that those before any day are quick to add up."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.ratings.matchups import SHOTS, matchups, on_court_matrix, usable_stints
from lineups.season import Season
from lineups.season.games import games_with_events, stint_positions
from lineups.season.units import players_in
from scrapers.game import Stat

# The unknowns are these, then each player's offence, then each player's defence. In one team's season, `side` is its
# edge over its opponents at each end, beyond what is expected of the players.
SHARED = ("average", "home", "lead", "side")
STATS = [stat.value for stat in Stat if stat != Stat.EXTRA_POINT]
COUNTS = ["possessions", "points", *SHOTS]
# More games than a season of the NBA's are summed in parts, since the work takes some 2 kB a stint.
STINTS_AT_ONCE = 70_000
# The equations are dense: this many players take about a gigabyte.
MAX_PLAYERS = 3000


class CannotRate(ValueError):
    """The records can't tell what players are worth. The message says why."""


class Sums(NamedTuple):
    """The sufficient statistics of some days. With X the design matrix and W its possessions, the gram is XᵀWX."""

    half_gram: Floats  # its upper triangle, with half of the diagonal
    outcomes: Floats  # 100 Xᵀ times points, and times the points from threes made beyond the league's percentage
    scatter: Floats  # the covariance of those two in one possession, on the same scale
    totals: pd.DataFrame  # a row for each player: see `_appearances`
    games: pd.DataFrame  # a row for each game and team

    @property
    def gram(self) -> Floats:
        return self.half_gram + self.half_gram.T


@dataclass(frozen=True, eq=False)
class Evidence:
    players: list[str]
    days: NDArray[np.int64]
    # A row for each of `days`, with that day's part of a matrix laid out flat.
    half_grams: sparse.csr_array  # the upper triangle, with half of the diagonal
    products: sparse.csr_array  # Xᵀ times `counts`
    row_days: NDArray[np.int64]
    counts: Floats  # of each row of X: `COUNTS`
    appearances: pd.DataFrame
    games: pd.DataFrame

    def sums(self, before: float, since: int = 0) -> Sums:
        """The sums of the days from `since` up to, but not including, `before`."""

        def span(days: NDArray[np.int64] | pd.Series) -> slice:
            return slice(*np.searchsorted(days, [since, before]).tolist())

        size, chosen = len(SHARED) + 2 * len(self.players), ((since <= self.days) & (self.days < before)).astype(float)
        half_gram = (chosen @ self.half_grams).reshape(size, size)
        counts = self.counts[span(self.row_days)]
        possessions, _, made, missed = counts.T
        percentage = made.sum() / max(made.sum() + missed.sum(), 1)
        # What each of `COUNTS` adds to the two outcomes.
        worth = 100 * np.array([[0, 0], [1, 0], [0, 3 * (1 - percentage)], [0, -3 * percentage]])
        outcomes = counts @ worth
        played = max(possessions.sum(), 1.0)
        residuals = outcomes - np.outer(possessions, outcomes.sum(axis=0) / played)
        appearances = self.appearances.iloc[span(self.appearances["day"])]
        totals = appearances.drop(columns=["day", "team"]).groupby("player").sum()
        return Sums(
            half_gram,
            (chosen @ self.products).reshape(size, len(COUNTS)) @ worth,
            residuals.T @ residuals / played,
            totals.reindex(range(len(self.players)), fill_value=0.0),
            self.games.iloc[span(self.games["day"])],
        )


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
    part = stints.index.to_series().groupby(stints["day"]).transform("first") // STINTS_AT_ONCE
    parts = [_of_days(season, own.reset_index(drop=True), players) for _, own in stints.groupby(part)]
    return Evidence(
        parts[0].players,
        np.concatenate([own.days for own in parts]),
        sparse.vstack([own.half_grams for own in parts], format="csr"),
        sparse.vstack([own.products for own in parts], format="csr"),
        np.concatenate([own.row_days for own in parts]),
        np.concatenate([own.counts for own in parts]),
        pd.concat([own.appearances for own in parts], ignore_index=True),
        pd.concat([own.games for own in parts], ignore_index=True),
    )


def _of_days(season: Season, stints: pd.DataFrame, players: list[str]) -> Evidence:
    """The evidence of some whole days' `usable_stints`."""
    met = matchups(season, stints, players)
    rows, counts = met.rows, met.rows[COUNTS].to_numpy()
    shared = sparse.csr_array(np.column_stack([np.ones(len(rows)), rows[list(SHARED[1:])]]))
    design = sparse.csr_array(sparse.hstack([shared, met.attackers, -met.defenders], format="csr"))
    weighted = sparse.csr_array(sparse.diags_array(rows["possessions"].to_numpy()) @ design)
    days, firsts = np.unique(rows["day"], return_index=True)
    half_grams, products = [], []
    for day in map(slice, firsts, [*firsts[1:], None]):
        transposed = design[day].T
        half_grams.append(_flat_half((transposed @ weighted[day]).tocoo()))
        products.append((transposed @ counts[day]).ravel())
    games = stints.loc[stints["stint"] == 0, ["day", "game_id", "team", "regulation_seconds"]]
    sides = stints.groupby(["game_id", "team"], sort=False)
    return Evidence(
        met.players,
        days,
        sparse.vstack(half_grams, format="csr"),
        sparse.csr_array(np.array(products)),
        rows["day"].to_numpy(),
        counts,
        _appearances(season, stints, met.players),
        games.assign(
            pace=(sides["exposure"].sum() / sides["end"].max()).to_numpy() * games["regulation_seconds"],
            counted=sides["possessions_for"].count().to_numpy() > 0,
        ),
    )


def _flat_half(gram: sparse.coo_array) -> sparse.csr_array:
    """A symmetric matrix as one row of `Evidence.half_grams`."""
    upper, size = gram.row <= gram.col, gram.shape[0]
    values = np.where(gram.row == gram.col, gram.data / 2, gram.data)[upper]
    cells = (gram.row * size + gram.col)[upper].astype(np.int32)
    return sparse.csr_array((values, cells, np.array([0, len(cells)], np.int32)), shape=(1, size * size))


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

    events = season.events[["game_id", "team", "player_id", "kind", "stint", "opponent_stint"]][
        season.events["game_id"].isin(stints["game_id"].unique()) & season.events["kind"].isin(STATS)
    ]
    player = _places(players, events["player_id"])
    found = pd.Index(keys).get_indexer(pd.Index(side[stint_positions(stints, events)[0]] * len(players) + player))
    cells = found * len(STATS) + _places(STATS, events["kind"])
    counts = np.bincount(cells[(player >= 0) & (found >= 0)], minlength=len(table) * len(STATS))
    return table.join(pd.DataFrame(counts.reshape(-1, len(STATS)).astype(float), columns=STATS))


def _places(names: list[str], texts: pd.Series) -> NDArray[np.intp]:
    """Each text's position in `names`, or −1. Looking up every one would make a Python string of each."""
    codes, distinct = pd.factorize(texts, use_na_sentinel=False)
    return np.asarray(pd.Index(names).get_indexer(distinct)[codes])
