"""Why a team wins: Dean Oliver's four factors at both ends, and each player's own numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineups.cache import memoize
from lineups.cores import in_parallel
from lineups.rotations import one_game, shots
from lineups.season import Season
from lineups.season.situations import event_batches, event_positions
from lineups.season.units import fits, on_court
from lineups.team.selection import TeamGames

NO_EVENTS = f"these games have no events. {one_game.NO_EVENTS.rstrip('.')}"
BOX = ["fgm", "fga", "fg3m", "fg3a", "ftm", "fta", "oreb", "dreb", "tov"]
COUNTS = [f"{side}{count}" for side in ("", "opponent_") for count in (*BOX, *shots.COUNTS)]
FACTORS = ["efg_pct", "turnover_pct", "offensive_rebound_pct", "free_throws_per_100_shots"]
# The usual estimate of how many free throws end a chance to score.
TRIPS_A_FREE_THROW = 0.44


def by_stint(teams: Sequence[TeamGames]) -> NDArray[np.integer]:
    """The `COUNTS` in the selected time, in a row for each of the season's stints."""
    season = teams[0].season
    if not teams[0].keep.cuts_stints:
        return _whole_stints(season)
    events = pd.concat([own.events for own in teams], ignore_index=True)
    sides = (events[events["ours"]], events[~events["ours"]])
    return np.hstack([_counts(side, side["position"].to_numpy(), len(season.stints)) for side in sides])


@memoize()
def _whole_stints(season: Season) -> NDArray[np.int16]:
    def count(rows: slice) -> tuple[int, NDArray[np.int16]]:
        positions = event_positions(season)[:, rows]
        first, end = positions.min(), positions.max() + 1
        return first, np.hstack([_counts(season.events[rows], side - first, end - first) for side in positions])

    counts = np.zeros((len(season.stints), len(COUNTS)), np.int16)
    for first, part in in_parallel(count, event_batches(season)):
        counts[first : first + len(part)] += part
    return counts


def _counts(events: pd.DataFrame, rows: NDArray[np.intp], size: int) -> NDArray[np.int16]:
    return np.hstack([_box(events, rows, size), shots.zone_counts(events, rows, size)], dtype=np.int16)


def _box(events: pd.DataFrame, rows: NDArray[np.intp], size: int, columns: Sequence[str] = BOX) -> NDArray[np.integer]:
    """Box scores' columns, with each event counted in its row. The whole team's rebounds and turnovers are left out."""
    codes, kinds = pd.factorize(events["kind"])
    named = (events["player_id"] != "").to_numpy() & (rows >= 0)
    counts = np.bincount((rows * len(kinds) + codes)[named], minlength=size * len(kinds)).reshape(size, len(kinds))
    return np.asarray(counts @ one_game.WORTH.reindex(kinds, fill_value=0)[list(columns)].to_numpy())


def four_factors(totals: pd.DataFrame) -> dict[str, pd.Series]:
    """The `FACTORS` and `shots.FIGURES` of rows that have the `COUNTS`, and the same with `opponent_`."""
    columns: dict[str, pd.Series] = {}
    for side, other in (("", "opponent_"), ("opponent_", "")):
        box = totals[[side + count for count in BOX]].set_axis(BOX, axis=1)
        figures = (
            _percent(box["fgm"] + box["fg3m"] / 2, box["fga"]),
            _percent(box["tov"], _attempts(box) + box["tov"]),
            _percent(box["oreb"], box["oreb"] + totals[f"{other}dreb"]),
            _percent(box["ftm"], box["fga"]),
        )
        columns |= {side + name: figure for name, figure in zip(FACTORS, figures, strict=True)}
    return columns | shots.figures(totals) | shots.figures(totals, "opponent_")


def player_rates(selection: TeamGames, on: Sequence[str] = (), off: Sequence[str] = ()) -> pd.DataFrame:
    """Each player's numbers per 36 minutes, in the games that have events.

    `usage_pct` is his part of the team's shots, trips to the line and turnovers.

    selection: a team's games, from `select`.
    on: ids of players, the team's or opposing ones, who must all be on court.
    off: ids of players who must all be off it.
    """
    if both := set(on) & set(off):
        raise ValueError(f"{selection.season.names[both.pop()]} can't be both on and off the court")
    if selection.events.empty:
        raise ValueError(NO_EVENTS)
    opposing = set(selection.opposing_players)
    part = selection.against([key for key in on if key in opposing], [key for key in off if key in opposing])
    spells, events = (part.spells, part.events) if part else (selection.spells[:0], selection.events[:0])
    spells = spells[spells["game_id"].isin(selection.events["game_id"].unique())]
    units = spells.groupby("lineup")["seconds"].sum().reset_index()
    present = on_court(units)
    wanted = fits(present, [key for key in on if key not in opposing], [key for key in off if key not in opposing])
    units, present = units[wanted], present[wanted].astype(float)
    events = events[events["ours"] & events["lineup"].isin(units["lineup"])]

    def box_by(key: str, rows: pd.Index) -> pd.DataFrame:
        counts = _box(events, rows.get_indexer(pd.Index(events[key])), len(rows), list(one_game.COUNTS))
        return pd.DataFrame(counts, rows, list(one_game.COUNTS))

    own, together = box_by("player_id", present.columns), box_by("lineup", pd.Index(units["lineup"]))
    minutes = present.mul(units["seconds"] / 60, axis=0).sum()
    team_chances = present.mul((_attempts(together) + together["tov"]).to_numpy(), axis=0).sum()
    counts = {
        "points": own["points"],
        "shots": own["fga"],
        "threes_tried": own["fg3a"],
        "rebounds": own["oreb"] + own["dreb"],
        "assists": own["ast"],
        "turnovers": own["tov"],
        "blocks": own["blk"],
    }
    table = pd.DataFrame(
        {
            "player": pd.Series(selection.season.names).reindex(present.columns),
            "minutes": minutes,
            "usage_pct": _percent(_attempts(own) + own["tov"], team_chances),
            **{f"{name}_per_36": 36 * count / minutes for name, count in counts.items()},
            "true_shooting_pct": _percent(own["points"] / 2, _attempts(own)),
        }
    )
    return table[minutes > 0].sort_values("minutes", ascending=False, kind="stable").reset_index()


def _attempts(box: pd.DataFrame) -> pd.Series:
    """Shots and trips to the line."""
    return box["fga"] + TRIPS_A_FREE_THROW * box["fta"]


def _percent(part: pd.Series, whole: pd.Series) -> pd.Series:
    return 100 * part / whole.where(whole > 0)
