from typing import Any

import pandas as pd
import streamlit as st

from lineups import rotations
from lineups.rotations import Filter
from lineups.season import Season, labels
from lineups.ui import charts, filters, grids, page, pick, rotation_charts, text, url
from lineups.ui.cache import cached

VIEWS = {"units": "Units and groups", "on_off": "On and off", "with": "With or without"}
SIZES = {5: "Five", 4: "Four", 3: "Three", 2: "Two"}
RATINGS = {
    "possessions": grids.count("Poss.", help="Possessions: the mean of those at the two ends."),
    "offensive_rating": grids.decimal("Offence", help="Points scored per 100 possessions."),
    "defensive_rating": grids.decimal("Defence", help="Points allowed per 100 possessions."),
    "net_rating": grids.signed("Net"),
    "net_low": grids.signed("Low", help="The low end of the net rating's 95% interval."),
    "net_high": grids.signed("High", help="The high end of the net rating's 95% interval."),
}


@cached(entries=64)
def team_rating(season: Season, team: str, keep: Filter) -> pd.Series:
    return rotations.team_rating(filters.selected(season, team, keep)).iloc[0]


@cached(entries=32)
def combinations(season: Season, team: str, keep: Filter, size: int, minimum: int) -> pd.DataFrame:
    return rotations.combinations(filters.selected(season, team, keep), size, minimum)


def basics() -> dict[str, Any]:
    """The columns that need no possessions. Where those are lacking, plus-minus per game length stands in."""
    columns = {"games": grids.count("Games"), "minutes": grids.decimal("Minutes")}
    columns["plus_minus"] = grids.signed_count("+/-")
    if 0 < unscored < 1:
        columns["scored_minutes"] = grids.decimal("Minutes with a score")
    if uncounted and unscored < 1:
        columns["plus_minus_rate"] = grids.signed(rate, help="Over the minutes with a score.")
    return columns


def pick_minimum() -> int:
    """By default a hundredth of the time kept, up to 50 minutes."""
    default = min(int(whole["minutes"] / 100), 50)
    return url.number("Minimum minutes", "minimum", 0, 100_000, default, step=10, width=160)


def show_table(table: pd.DataFrame, title: str, columns: dict[str, Any]) -> None:
    if table.empty:
        page.empty("Nobody played that long. Lower the minimum of minutes.")
    grids.show(table, f"{pick.season_name()} {team} {title}", columns, height=grids.tall(table))


def show_intervals(names: pd.Series, values: pd.Series, highs: pd.Series, title: str) -> None:
    if (rated := values.notna()).any():
        charts.show(rotation_charts.intervals(names[rated], values[rated], highs[rated], title), "intervals", title)


def show_units() -> None:
    with st.container(horizontal=True, gap="medium"):
        size = url.switch("Players together", "size", SIZES, format_func=SIZES.get)
        groups = combinations(season, team, keep, size, pick_minimum())
    show_table(groups, f"groups of {size}", {"players": grids.text("Players"), **basics(), **ratings})


def show_on_off() -> None:
    players = rotations.on_off(selection, pick_minimum())
    rated = {
        **{key: RATINGS[key] for key in ("offensive_rating", "defensive_rating")},
        "net_rating": grids.signed("Net on"),
        "net_rating_off": grids.signed("Net off", help="All the rest of the time, with games missed."),
        "swing": grids.signed("On less off"),
        "swing_low": grids.signed("Low", help="The low end of the difference's 95% interval."),
        "swing_high": grids.signed("High", help="The high end of the difference's 95% interval."),
    }
    unrated = {"plus_minus_rate_off": grids.signed(f"{rate}, off court")} if unscored < 1 else {}
    show_table(players, "on and off", {"player": grids.text("Player"), **basics(), **(rated if ratings else unrated)})
    names = players["player_id"].map(labels.short_names(season, team))
    show_intervals(names, players["swing"], players["swing_high"], "Net rating on court less off, with 95% interval")


def show_with_or_without() -> None:
    names = {player: season.names[player] for player in labels.short_names(season, team)}
    chosen = url.several("Players", "player", names, list(names)[:2], format_func=names.get)
    if not chosen:
        page.empty("Choose one or more players to see the team with and without each of them.")
    ways = rotations.with_or_without(selection, chosen)
    columns = {"on": grids.text("On court"), "off": grids.text("Off court"), **basics(), **ratings}
    show_table(ways, "with or without", columns)
    show_intervals(
        ways["on"].replace("", "None"), ways["net_rating"], ways["net_high"], "Net rating, with 95% interval"
    )


page.start("Lineups", "Which players do well together, and how sure can you be?")
season = pick.season()
team = pick.team(season)
keep = filters.pick_filter(season, team)
view = url.switch("Show", "lineups", VIEWS, format_func=VIEWS.get, label_visibility="collapsed")
selection = filters.describe(season, team, keep)
whole = team_rating(season, team, keep)
unscored, uncounted = selection.unrecorded_share("points_for"), selection.unrecorded_share("possessions_for")
ratings = RATINGS if pd.notna(whole["net_rating"]) else {}
rate = f"+/- per {selection.game_minutes:g} min"

if ratings:
    st.caption(
        f"The team scored **{whole['offensive_rating']:.1f}** and allowed **{whole['defensive_rating']:.1f}** points "
        f"per 100 possessions: a **net rating** of **{text.signed(whole['net_rating'])}**. *Low* to *High* is a 95% "
        "interval for luck alone. Where it spans zero, the minutes are too few to say who is ahead."
    )
if unscored == 1:
    st.info("Points were not recorded, so there is no plus-minus and there are no ratings.")
elif unscored:
    st.info(
        f"Points were not recorded for {unscored:.1%} of this time. A plus-minus that includes any of it is a dash, "
        f"and *{rate}* covers only the minutes with a score."
    )
if uncounted and unscored < 1:
    extent = f" for {uncounted:.1%} of this time, which the ratings leave out" if ratings else ""
    st.info(f"Possessions were not recorded{extent}. *{rate}* needs none: it is the margin over a game's length.")

{"units": show_units, "on_off": show_on_off, "with": show_with_or_without}[view]()
