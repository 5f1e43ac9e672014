from typing import Any

import pandas as pd
import streamlit as st

from lineups import labels, rotations
from lineups.ui import charts, filters, page, pick, rotation_charts, tables, text, url

VIEWS = {"units": "Units and groups", "on_off": "On and off", "with": "With or without"}
SIZES = {5: "Five", 4: "Four", 3: "Three", 2: "Two"}
RATINGS = {
    "games": tables.count("Games"),
    "minutes": tables.decimal("Minutes"),
    "possessions": tables.count("Poss.", help="Possessions: the mean of those at the two ends."),
    "plus_minus": tables.signed_count("+/-"),
    "offensive_rating": tables.decimal("Offence", help="Points scored per 100 possessions."),
    "defensive_rating": tables.decimal("Defence", help="Points allowed per 100 possessions."),
    "net_rating": tables.signed("Net"),
    "net_low": tables.signed("Low", help="The low end of the net rating's 95% interval."),
    "net_high": tables.signed("High", help="The high end of the net rating's 95% interval."),
}


def pick_minimum() -> int:
    """By default a hundredth of the time kept, up to 50 minutes."""
    default = min(int(whole["minutes"] / 100), 50)
    return url.number("Minimum minutes", "minimum", 0, 100_000, default, step=10, width=160)


def show_table(table: pd.DataFrame, title: str, columns: dict[str, Any]) -> None:
    if table.empty:
        page.empty("Nobody played that long. Lower the minimum of minutes.")
    tables.show(table, f"{pick.season_name()} {team} {title}", columns, height=tables.tall(table))


def show_intervals(names: pd.Series, values: pd.Series, highs: pd.Series, title: str) -> None:
    if (rated := values.notna()).any():
        charts.show(rotation_charts.intervals(names[rated], values[rated], highs[rated], title), "intervals", title)


def show_units() -> None:
    with st.container(horizontal=True, gap="medium"):
        size = url.switch("Players together", "size", SIZES, format_func=SIZES.get)
        groups = rotations.combinations(selection, size, pick_minimum())
    show_table(groups, f"groups of {size}", {"players": tables.text("Players"), **RATINGS})


def show_on_off() -> None:
    players = rotations.on_off(selection, pick_minimum())
    columns = {
        "player": tables.text("Player"),
        **{key: RATINGS[key] for key in ("games", "minutes", "plus_minus", "offensive_rating", "defensive_rating")},
        "net_rating": tables.signed("Net on"),
        "net_rating_off": tables.signed("Net off", help="All the rest of the time, with games missed."),
        "swing": tables.signed("On less off"),
        "swing_low": tables.signed("Low", help="The low end of the difference's 95% interval."),
        "swing_high": tables.signed("High", help="The high end of the difference's 95% interval."),
    }
    show_table(players, "on and off", columns)
    names = players["player_id"].map(labels.short_names(season, team))
    show_intervals(names, players["swing"], players["swing_high"], "Net rating on court less off, with 95% interval")


def show_with_or_without() -> None:
    names = {player: season.names[player] for player in labels.short_names(season, team)}
    chosen = url.several("Players", "player", names, list(names)[:2], format_func=names.get)
    if not chosen:
        page.empty("Choose one or more players to see the team with and without each of them.")
    ways = rotations.with_or_without(selection, chosen)
    show_table(ways, "with or without", {"on": tables.text("On court"), "off": tables.text("Off court"), **RATINGS})
    show_intervals(
        ways["on"].replace("", "None"), ways["net_rating"], ways["net_high"], "Net rating, with 95% interval"
    )


page.start("Lineups", "Which players do well together, and how sure can you be?")
season = pick.season()
team = pick.team(season)
keep = filters.pick_filter(season, team)
view = url.switch("Show", "lineups", VIEWS, format_func=VIEWS.get, label_visibility="collapsed")
selection = filters.describe(season, team, keep)
whole = rotations.team_rating(selection).iloc[0]

if pd.notna(whole["net_rating"]):
    st.caption(
        f"The team scored **{whole['offensive_rating']:.1f}** and allowed **{whole['defensive_rating']:.1f}** points "
        f"per 100 possessions: a **net rating** of **{text.signed(whole['net_rating'])}**. *Low* to *High* is a 95% "
        "interval for luck alone. Where it spans zero, the minutes are too few to say who is ahead."
    )
for count, what in {"points_for": "Points", "possessions_for": "Possessions"}.items():
    if missing := selection.unrecorded_share(count):
        extent = "" if missing == 1 else f" for {missing:.1%} of this time, which their figures leave out"
        st.info(f"{what} were not recorded{extent}. A dash in a table stands for what was not recorded.")

{"units": show_units, "on_off": show_on_off, "with": show_with_or_without}[view]()
