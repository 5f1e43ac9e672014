from functools import partial

import streamlit as st

from lineups import chain_files, planner
from lineups.ui import charts, page, pick, planning, tables, text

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
            columns = {"entering": tables.text("On"), "leaving": tables.text("Off")}
            columns |= {"before": tables.precise("Before"), "planned": tables.precise("Planned")}
            with section:
                tables.show(habits, f"{team} habits", columns)
with right:
    st.subheader("Minutes", anchor=False)
    charts.show(minutes_chart, "minutes", "Each player's minutes before and under the plan")

st.subheader("Players", anchor=False)
tables.show(
    players,
    f"{team} planned minutes",
    {
        "player": tables.text("Player"),
        "starts": tables.flag("Starts"),
        "minutes_before": tables.decimal("Minutes before", help="With everyone on the roster available."),
        "minutes_asked": tables.decimal("Asked"),
        "minutes_planned": tables.decimal("Planned", help="Expected in one game from the starters, without overtime."),
        "change": tables.signed("Change"),
        "spell_before": tables.decimal("At a stretch, before", help="Mean minutes on court without a rest."),
        "spell_planned": tables.decimal("At a stretch, planned"),
    },
    height="content",
)

st.subheader("A typical game", anchor=False)
st.caption("One timetable in whole minutes, near the planned ones, with players on court when they usually are.")
charts.show(sheet_chart, "sheet", "Who is on court through a typical game under the plan")
tables.show(
    sheet,
    f"{team} game sheet",
    {
        "period": tables.count("Period"),
        "clock": tables.text("Clock"),
        "entering": tables.text("On"),
        "leaving": tables.text("Off"),
        "unit": tables.text("On court"),
    },
    height="content",
)
printable = partial(planner.printable, plan, sheet)
st.download_button(
    "Printable sheet", printable, "game-sheet.html", "text/html", on_click="ignore", icon=":material/print:"
)

st.subheader("Units", anchor=False)
tables.show(
    units.assign(before=units["seconds_before"] / 60, planned=units["seconds_planned"] / 60),
    f"{team} plan",
    {"unit": tables.text("Unit"), "before": tables.decimal("Minutes before"), "planned": tables.decimal("Planned")},
)
tables.download(chain_files.matrix_table(plan.rotation.chain), f"{team} planned rates", "Download the planned rates")
