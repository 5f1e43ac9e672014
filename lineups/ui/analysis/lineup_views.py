"""The views of the Lineups page. Each takes what the visitor has chosen, and with no team is of the whole league."""

import re
from dataclasses import replace

import pandas as pd
import streamlit as st

from lineups import rotations
from lineups.rotations import best, shots
from lineups.rotations.factors import NO_EVENTS
from lineups.rotations.league import REGULAR_MINUTES
from lineups.season import labels
from lineups.tables.catalogue import Query
from lineups.team import Filter
from lineups.ui import charts, grids, page, pick, text, url
from lineups.ui.analysis import filters, rotation_charts, shot_chart

SIZES = {5: "Five", 4: "Four", 3: "Three", 2: "Two"}
FIGURES = {"ratings": "Ratings", "factors": "Four factors", "zones": "Shots", "allowed": "Shots allowed"}
SIDES = {"own": "Its shots", "allowed": "Shots allowed"}
AMONG_PLAYERS = f"the on-court figures of the league's players with {REGULAR_MINUTES} minutes or more in the season"


def groups(query: Query) -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        size = url.switch("Players together", "size", SIZES, format_func=SIZES.get)
        query = replace(query, size=size, min_minutes=_pick_minimum(query))
    among = f"the league's groups of {SIZES[size].lower()} that played {REGULAR_MINUTES} minutes or more in the season"
    _show("groups", query, f"groups of {size}", among)


def teams(query: Query) -> None:
    _show("teams", query, "teams", "these teams")


def on_off(query: Query) -> None:
    rows = _show("on-off", replace(query, min_minutes=_pick_minimum(query)), "on and off", AMONG_PLAYERS)
    names = rows["player_id"].map(labels.short_names(query.season, str(query.team)))
    _show_intervals(names, rows["swing"], rows["swing_high"], "On/off, with 95% interval")


def with_or_without(query: Query) -> None:
    names = _roster(query)
    players = url.several("Players", "player", names, list(names)[:2], format_func=names.get)
    if not players:
        page.empty("Choose one or more players to see the team with and without each of them.")
    ways = _show("with-or-without", replace(query, players=tuple(players)), "with or without", AMONG_PLAYERS)
    _show_intervals(
        ways["on"].replace("", "None"), ways["net_rating"], ways["net_high"], "Net rating, with 95% interval"
    )


def player_rates(query: Query) -> None:
    if query.selection().events.empty:
        page.empty(text.sentence(NO_EVENTS))
    names, (left, right) = _roster(query), st.columns(2)
    with left:
        on = url.several("With these on court", "on", names, format_func=names.get, placeholder="Anyone")
    with right:
        off = url.several("With these off court", "off", names, format_func=names.get, placeholder="Anyone")
    with page.refusals():
        rows = filters.table("player-rates", replace(query, on=tuple(on), off=tuple(off)))
    if rows.empty:
        page.empty("The team never played that way in the time that the filters keep.")
    st.caption("Counts are per 36 minutes.")
    grids.show(rows, "player-rates", _file_name(query, "player rates"), height=grids.tall(rows))


def best_fives(query: Query) -> None:
    selection, names = query.selection(), query.season.names
    offered, usual = labels.short_names(query.season, str(query.team)), best.regulars(selection)
    available = url.several("Available", f"available-{query.team}", offered, usual, format_func=names.get)
    if len(available) < 5:
        page.empty("Choose at least five players.")
    with page.refusals():
        rows = filters.table("best-fives", replace(query, players=tuple(available)))
    if rows.empty:
        page.empty("No five of these is like one that the team has fielded. Add a player.")
    grids.show(rows, "best-fives", _file_name(query, "best fives"), height="content")
    if not (rows["gain_low"] > 0).any():
        st.info("These games can't tell that any of these fives is better than the team's usual mix.")
    kinds = (
        "" if selection.events.empty else " is within the range of the team's own in size, passing and shooting, and"
    )
    st.caption(
        f"Each five{kinds} has no two players whom the team keeps apart. Ratings add up, and know nothing of fit. "
        "A five with no minutes so far has not been tried."
    )


def shot_map(query: Query) -> None:
    selection, names = query.selection(), query.season.names
    if selection.events["distance"].isna().all():
        page.empty(shots.NO_DISTANCES if len(selection.events) else text.sentence(NO_EVENTS))
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        allowed = url.switch("Side", "side", SIDES, format_func=SIDES.get, label_visibility="collapsed") == "allowed"
        on = url.several(
            "With these on court", "shots_on", selection.players, format_func=names.get, placeholder="Anyone", width=420
        )
        compares = len(on) == 1 and url.toggle("On less off", "difference")
    attempts = rotations.shots_while(selection, on, opponents=allowed)
    without = rotations.shots_while(selection, off=on, opponents=allowed) if compares else None
    if any(rows is not None and rows["distance"].isna().all() for rows in (attempts, without)):
        page.empty("No shot with a known distance was taken in that time.")
    has_places = attempts["x"].notna().any()
    if without is None:
        words = f"**{text.count(len(attempts), 'shot')}**. Each zone has its share of them, and then how many went in."
        words += " A larger square has more shots, and a bluer one more points a shot." if has_places else ""
    else:
        words = (
            f"**{text.count(len(attempts), 'shot')}** with {text.markdown(names[on[0]])} on court, less "
            f"{len(without):,} without. Each zone has the change in its share of shots, and then in how many went in, "
            "in percentage points. Blue is where more are taken."
        )
    st.caption(words if has_places else f"{words} These games record how far out a shot was, but not where.")
    chart = shot_chart.half_court(attempts, selection.games["league"].iloc[-1], without)
    charts.show(chart, "shots", "Shots on a half court")
    grids.download(attempts, "shots", _file_name(query, "shots"))


def _roster(query: Query) -> dict[str, str]:
    """The team's players, busiest first, and then those who played against it in the chosen games."""
    names = query.season.names
    own = {player: names[player] for player in labels.short_names(query.season, str(query.team))}
    opposing = sorted(query.selection().opposing_players, key=names.__getitem__)
    return own | {player: f"{names[player]}, opposing" for player in opposing}


def _pick_minimum(query: Query) -> int:
    """For a team, by default a hundredth of the time kept, up to 50 minutes."""
    if query.team:
        default = min(int(query.selection().spells["seconds"].sum() / 6000), 50)
    else:
        default = REGULAR_MINUTES if query.keep == Filter() and len(query.season.games) >= 100 else 10
    return url.number("Minimum minutes", "minimum", 0, 100_000, default, step=10, width=160)


def _show(table: str, query: Query, title: str, among: str) -> pd.DataFrame:
    """A table of the catalogue, once its ratings or its four factors are drawn. `among` says what colours compare."""
    with page.refusals():
        rows = filters.table(table, query)
    if rows.empty:
        page.empty("Nobody played that long. Lower the minimum of minutes.")
    if not query.team:
        rows = rows.assign(team_name=rows["team"].map(labels.team_names(query.season)))
    has_percentiles = rows.columns.str.endswith("_percentile").any()
    figures, as_percentiles, off_court = "ratings", False, False
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        if rows["efg_pct"].notna().any():
            figures = url.switch("Figures", "figures", FIGURES, format_func=FIGURES.get, label_visibility="collapsed")
        if figures != "ratings" and "efg_pct_off" in rows:
            off_court = url.toggle("Off court", "off_court")
        if has_percentiles:
            as_percentiles = url.toggle("Show percentiles", "percentiles")
    shown = _in_place(rows, r"^(.+)_off(_percentile)?$", r"\1\2") if off_court else rows
    shown = _in_place(shown, r"^opponent_(.+)", r"\1") if figures == "allowed" else shown
    last = (query.selection() if query.team else query.season).games.iloc[-1]
    name = _file_name(query, title)
    grids.download(rows.loc[grids.as_sorted(shown, name).index], table, name)
    grids.show(
        shown,
        {"ratings": table, "allowed": "zones"}.get(figures, figures),
        name,
        hide=_needless(query, rows),
        height=grids.tall(rows),
        as_percentiles=as_percentiles,
        offer=False,
        length=last["regulation_periods"] * last["period_seconds"] / 60,
    )
    if has_percentiles:
        st.caption(f"Blue is better and orange worse, by percentile among {among}.")
    if figures in ("zones", "allowed"):
        st.caption(_about_zones(rows))
    if rows["efg_pct"].isna().all():
        st.caption(f"There are no four factors, since {NO_EVENTS}.")
    return rows


def _in_place(rows: pd.DataFrame, pattern: str, plain: str) -> pd.DataFrame:
    """The rows, in which the columns whose names match the pattern stand in for the `plain` ones."""
    twins = rows.filter(regex=pattern).rename(columns=lambda name: re.sub(pattern, plain, name))
    return rows.drop(columns=twins.columns, errors="ignore").join(twins)


def _about_zones(rows: pd.DataFrame) -> str:
    words = "First comes each zone's percentage of shots, where fewer from the mid-range count as better."
    if rows["rim_frequency_pct"].isna().all():
        return f"{words} {shots.NO_DISTANCES}"
    if rows["corner_frequency_pct"].isna().all():
        return f"{words} Which threes were from the corners is not recorded in these games."
    return words


def _needless(query: Query, rows: pd.DataFrame) -> list[str]:
    """The columns that stand in for points or possessions, where those were recorded after all."""
    stints = (query.selection() if query.team else query.season).stints
    needed = {
        "scored_minutes": stints["points_for"].isna().any() and rows["scored_minutes"].any(),
        "plus_minus_rate": stints["possessions_for"].isna().any(),
        "plus_minus_rate_off": rows["net_rating"].isna().all(),
    }
    return [column for column, is_needed in needed.items() if not is_needed]


def _file_name(query: Query, title: str) -> str:
    return f"{pick.season_name()} {query.team or 'league'} {title}"


def _show_intervals(names: pd.Series, values: pd.Series, highs: pd.Series, title: str) -> None:
    if (rated := values.notna()).any():
        charts.show(rotation_charts.intervals(names[rated], values[rated], highs[rated], title), "intervals", title)
