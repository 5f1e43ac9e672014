from functools import partial

import streamlit as st

from lineups import planner
from lineups.lab import chain_files
from lineups.ui import charts, grids, page, pick, planning, text

HABITS_SHOWN = 6

page.start("Planner", "What is the smallest change to our substitutions that gives the minutes we want?")
season = pick.season()
team = pick.team(season)
dates = planning.pick_dates(season, team)
with page.refusals():
    history = planning.history(season, team, dates)
    days = history.games["date"].dropna()
    span = f", {days.iloc[0]} to {days.iloc[-1]}" if len(days) else ""
    st.markdown(text.markdown(f"From {team}'s habits in {text.count(len(history.games), 'game')}{span}."))
    roster = planning.pick_roster(history)
    requests = planning.pick_requests(planning.baseline(season, team, dates, roster))
    plan, players, habits, sheet, units, minutes_chart, sheet_chart = planning.planned(
        season, team, dates, roster, requests
    )

left, right = st.columns(2)
with left:
    st.subheader("Habits to change", anchor=False)
    if habits.empty:
        hint = (
            " Set a player's minutes, rule one out, or keep two apart."
            if requests == planner.Requests({}, [], [])
            else ""
        )
        st.info(planner.no_habits(plan) + hint, icon=":material/info:")
    if change := planner.starting_change(plan):
        st.markdown(f"**{text.markdown(change)}**")
    if len(habits):
        st.markdown("\n".join(f"1. {text.markdown(habit)}" for habit in habits["habit"].head(HABITS_SHOWN)))
        st.caption("“A for B” is A coming on for B. When two come on together, each of the pairs counts a half.")
        section = st.expander(f"All changes ({len(habits)})", key="habits", on_change="rerun")
        if section.open:
            columns = {"entering": grids.text("On"), "leaving": grids.text("Off")}
            columns |= {"before": grids.precise("Before"), "planned": grids.precise("Planned")}
            with section:
                grids.show(habits, f"{team} habits", columns)
with right:
    st.subheader("Minutes", anchor=False)
    charts.show(minutes_chart, "minutes", "Each player's minutes before and under the plan")

st.subheader("Players", anchor=False)
grids.show(
    players,
    f"{team} planned minutes",
    {
        "player": grids.text("Player"),
        "starts": grids.flag("Starts"),
        "minutes_before": grids.decimal("Minutes before", help="With everyone on the roster available."),
        "minutes_asked": grids.decimal("Asked"),
        "minutes_planned": grids.decimal("Planned", help="Expected in one game from the starters, without overtime."),
        "change": grids.signed("Change"),
        "spell_before": grids.decimal("At a stretch, before", help="Mean minutes on court without a rest."),
        "spell_planned": grids.decimal("At a stretch, planned"),
    },
    height="content",
)

st.subheader("A typical game", anchor=False)
st.caption("One timetable in whole minutes, near the planned ones, with players on court when they usually are.")
charts.show(sheet_chart, "sheet", "Who is on court through a typical game under the plan")
grids.show(
    sheet,
    f"{team} game sheet",
    {
        "period": grids.count("Period"),
        "clock": grids.text("Clock"),
        "entering": grids.text("On"),
        "leaving": grids.text("Off"),
        "unit": grids.text("On court"),
    },
    height="content",
)
printable = partial(planner.printable, plan, sheet)
st.download_button(
    "Printable sheet", printable, "game-sheet.html", "text/html", on_click="ignore", icon=":material/print:"
)

st.subheader("Units", anchor=False)
grids.show(
    units.assign(before=units["seconds_before"] / 60, planned=units["seconds_planned"] / 60),
    f"{team} plan",
    {"unit": grids.text("Unit"), "before": grids.decimal("Minutes before"), "planned": grids.decimal("Planned")},
)
grids.download(
    chain_files.matrix_table(plan.rotation.chain), f"{team} planned rates", "Download the planned rates", True
)
