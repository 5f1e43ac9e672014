"""Tables of results, with cells coloured by their percentile in the league."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from lineups.ui import grids

# Colouring is slow, and nobody scrolls this far. The download has every row.
MOST_COLOURED_ROWS = 300
# Blue against orange is told apart in all common kinds of colour blindness. Both are see-through, for either theme.
GOOD, BAD, STRONGEST = "31, 131, 196", "230, 140, 0", 0.6

RATINGS = {
    "net_rating": grids.signed("Net", help="Points scored less points allowed, per 100 possessions."),
    "net_low": grids.signed("Net low", help="The low end of the net rating's 95% interval."),
    "net_high": grids.signed("Net high", help="The high end of the net rating's 95% interval."),
    "offensive_rating": grids.decimal("Offence", help="Points scored per 100 possessions."),
    "defensive_rating": grids.decimal("Defence", help="Points allowed per 100 possessions."),
    "possessions": grids.count("Poss.", help="Possessions: the mean of those at the two ends."),
}
_FACTORS = {
    "efg_pct": ("eFG%", "Effective field goal percentage: a three counts for one and a half."),
    "turnover_pct": ("TOV%", "Turnovers per 100 shots, trips to the line and turnovers."),
    "offensive_rebound_pct": ("ORB%", "The share of its own misses that the side rebounds."),
    "free_throws_per_100_shots": ("FT rate", "Free throws made per 100 field goal attempts."),
}


def factor_columns(suffix: str = "") -> dict[str, Any]:
    """The four factors at both ends, and pace."""
    columns = {
        side + name + suffix: grids.decimal(heading + title, help=about)
        for side, heading in (("", ""), ("opponent_", "Opp. "))
        for name, (title, about) in _FACTORS.items()
    }
    return columns | {"pace" + suffix: grids.decimal("Pace", help="Possessions in a game's length. Blue is faster.")}


def show(table: pd.DataFrame, name: str, columns: Mapping[str, Any], as_percentiles: bool = False, **more: Any) -> None:
    """As `grids.show`. A column that has a `_percentile` is coloured by it, or shows it."""
    ranked = [column for column in columns if f"{column}_percentile" in table]
    if not ranked:
        grids.show(table, name, columns, **more)
        return
    table = grids.in_order(table, name, columns)
    top = table.head(MOST_COLOURED_ROWS)
    percentiles = top[[f"{column}_percentile" for column in ranked]].set_axis(ranked, axis=1)
    shown = grids.cells_of(top, columns)
    if as_percentiles:
        shown = shown.assign(**{column: percentiles[column] for column in ranked})
        columns = {**columns, **{column: grids.count(columns[column]["label"]) for column in ranked}}
    coloured = shown.style.apply(lambda _: percentiles.astype(float).map(_shade), axis=None, subset=percentiles.columns)
    grids.draw(coloured, name, columns, **more)
    if len(top) < len(table):
        st.caption(f"These are the first {len(top)} of {len(table):,} rows. The download has them all.")
    grids.download(table, name)


def _shade(percentile: float) -> str:
    if pd.isna(percentile):
        return ""
    return f"background-color: rgba({GOOD if percentile > 50 else BAD}, {STRONGEST * abs(percentile - 50) / 50:.2f})"
