"""A team's choices as one table, with a row for each player."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lineups.team.chosen import MOST_MINUTES, STATUSES

Row = dict[str, Any]
ROW_PIXELS, ROWS_SHOWN = 32, 10


def _minutes(label: str, about: str, least: int = 0) -> Any:
    return st.column_config.NumberColumn(
        label, help=about, min_value=least, max_value=MOST_MINUTES, width=72, step=0.1, format="%g"
    )


CONFIG = {
    "player": st.column_config.TextColumn("Player", disabled=True, pinned=True, width=130),
    "status": st.column_config.SelectboxColumn(
        "Status",
        options=list(STATUSES),
        required=True,
        width=100,
        help="*Playing* is fit, whatever the report or the last games say.",
    ),
    "starts": st.column_config.CheckboxColumn("Starts", width=64),
    "closes": st.column_config.CheckboxColumn("Closes", width=64, help="On court for the last twelfth of the game."),
    "least": _minutes("Least", "The fewest minutes. Give the same for *Most* to fix them."),
    "most": _minutes("Most", "The most minutes."),
    "longest": _minutes("Longest", "The longest spell without a rest, in minutes.", 1),
    "chance": st.column_config.NumberColumn(
        "Chance", help="The chance of being able to play.", min_value=0, max_value=100, format="%g%%", width=72
    ),
}


def draw(name: str, rows: dict[str, Row], change: Callable[[str, Row], None]) -> None:
    """Draw the rows, which are by player's id. `change` gets an edited one, with the cells that changed last.

    Streamlit lays all edits so far over the rows that it began with. Giving it new ones scrolls it back to the top,
    so that is done only if the two no longer agree, as after a refused edit.
    """
    version, first = st.session_state.get(name, (0, rows))
    if list(_edited(f"{name}-{version}", first).items()) != list(rows.items()):
        version, first = version + 1, rows
    st.session_state[name], key = (version, first), f"{name}-{version}"
    numbers = dict.fromkeys(("least", "most", "longest", "chance"), float)
    st.data_editor(
        pd.DataFrame(list(first.values()), columns=list(CONFIG)).astype(numbers),
        key=key,
        column_config=CONFIG,
        hide_index=True,
        row_height=ROW_PIXELS,
        height="content" if len(rows) <= ROWS_SHOWN else int((ROWS_SHOWN + 1.6) * ROW_PIXELS),
        placeholder="",
        on_change=partial(_take, key, first, rows, change),
    )


def _edited(key: str, first: dict[str, Row]) -> dict[str, Row]:
    edits = st.session_state.get(key, {}).get("edited_rows", {})
    return {player: row | edits.get(place, {}) for place, (player, row) in enumerate(first.items())}


def _take(key: str, first: dict[str, Row], before: dict[str, Row], change: Callable[[str, Row], None]) -> None:
    for player, row in _edited(key, first).items():
        if row != before[player]:
            change(player, dict(sorted(row.items(), key=lambda cell: cell[1] != before[player][cell[0]])))
