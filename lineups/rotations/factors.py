"""Why a team wins: Dean Oliver's four factors at both ends, and each player's own numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lineups.season.situations import POINTS
from lineups.season.units import on_court
from lineups.team.selection import TeamGames
from scrapers.game import Stat

NO_EVENTS = "shots, rebounds and turnovers were not recorded for these games"
KINDS = [stat.value for stat in Stat]
COUNTS = [*KINDS, *(f"opponent_{kind}" for kind in KINDS)]
OWN_FACTORS = ["efg_pct", "turnover_pct", "offensive_rebound_pct", "free_throws_per_100_shots"]
FACTORS = [*OWN_FACTORS, *(f"opponent_{factor}" for factor in OWN_FACTORS)]
# The usual estimate of how many free throws end a chance to score.
TRIPS_A_FREE_THROW = 0.44


def by_unit(selection: TeamGames) -> pd.DataFrame:
    """The `COUNTS` for each `lineup` and `game_id`. As in a box score's rows, the whole team's events are left out."""
    events = selection.events[selection.events["player_id"] != ""]
    groups = events.groupby(["lineup", "game_id"])
    cells = groups.ngroup() * len(COUNTS) + _kinds(events) + np.where(events["ours"], 0, len(KINDS))
    counts = np.bincount(cells.astype(int), minlength=groups.ngroups * len(COUNTS)).reshape(-1, len(COUNTS))
    return pd.DataFrame(counts.astype(float), groups.size().index, COUNTS).reset_index()


def _kinds(events: pd.DataFrame) -> np.ndarray:
    codes, kinds = pd.factorize(events["kind"])
    return np.asarray(pd.Index(KINDS).get_indexer(kinds)[codes])


def four_factors(totals: pd.DataFrame) -> dict[str, pd.Series]:
    """The `FACTORS` of rows that have the `COUNTS`."""
    columns: dict[str, pd.Series] = {}
    for side, other in (("", "opponent_"), ("opponent_", "")):
        counts = totals[[side + kind for kind in KINDS]].set_axis(KINDS, axis=1)
        shots, rebounds = _shots(counts), counts["offensive_rebound"]
        figures = (
            _percent(counts["made_two"] + 1.5 * counts["made_three"], shots),
            _percent(counts["turnover"], _chances(counts)),
            _percent(rebounds, rebounds + totals[f"{other}defensive_rebound"]),
            _percent(counts["made_free_throw"], shots),
        )
        columns |= {side + name: figure for name, figure in zip(OWN_FACTORS, figures, strict=True)}
    return columns


def player_rates(selection: TeamGames, on: Sequence[str] = (), off: Sequence[str] = ()) -> pd.DataFrame:
    """Each player's numbers per 36 minutes while all of `on` are on court and all of `off` are off it, by id.

    `usage_pct` is his part of the team's shots, trips to the line and turnovers. Only games with events count.
    """
    if both := set(on) & set(off):
        raise ValueError(f"{selection.season.names[both.pop()]} can't be both on and off the court")
    events = selection.events
    if events.empty:
        raise ValueError(NO_EVENTS)
    spells = selection.spells[selection.spells["game_id"].isin(events["game_id"].unique())]
    units = spells.groupby("lineup")["seconds"].sum().reset_index()
    present = on_court(units)
    fits = present.reindex(columns=list(on), fill_value=False).all(axis=1)
    fits &= ~present.reindex(columns=list(off), fill_value=False).any(axis=1)
    units, present = units[fits], present[fits].astype(float)
    events = events[events["ours"] & (events["player_id"] != "") & events["lineup"].isin(units["lineup"])]

    def counted(key: str, rows: pd.Index | pd.Series) -> pd.DataFrame:
        counts = events.groupby([key, "kind"]).size().unstack(fill_value=0)
        return counts.reindex(index=rows, columns=KINDS, fill_value=0)

    own = counted("player_id", present.columns)
    minutes = present.T.dot(units["seconds"] / 60)
    points = own[list(POINTS)].dot(pd.Series(POINTS))
    counts = {
        "points": points,
        "shots": _shots(own),
        "threes_tried": own["made_three"] + own["missed_three"],
        "rebounds": own["offensive_rebound"] + own["defensive_rebound"],
        "assists": own["assist"],
        "turnovers": own["turnover"],
    }
    team_chances = present.mul(_chances(counted("lineup", units["lineup"])).to_numpy(), axis=0).sum()
    table = pd.DataFrame(
        {
            "player": pd.Series(selection.season.names).reindex(present.columns),
            "minutes": minutes,
            "usage_pct": _percent(_chances(own), team_chances),
            **{f"{name}_per_36": 36 * count / minutes for name, count in counts.items()},
            "true_shooting_pct": _percent(points / 2, _chances(own) - own["turnover"]),
        }
    )
    return table[minutes > 0].sort_values("minutes", ascending=False, kind="stable").reset_index()


def _shots(counts: pd.DataFrame) -> pd.Series:
    return counts["made_two"] + counts["missed_two"] + counts["made_three"] + counts["missed_three"]


def _chances(counts: pd.DataFrame) -> pd.Series:
    free_throws = counts["made_free_throw"] + counts["missed_free_throw"]
    return _shots(counts) + TRIPS_A_FREE_THROW * free_throws + counts["turnover"]


def _percent(part: pd.Series, whole: pd.Series) -> pd.Series:
    return 100 * part / whole.where(whole > 0)
