from functools import partial

import streamlit as st

from lineups import planner
from lineups.lab import chain_files
from lineups.team import NO_REQUESTS
from lineups.ui import grids, page, pick, text
from lineups.ui.game_night import night, planning

HABITS_SHOWN = 6

page.start("Planner", "A game sheet for a close game, with the minutes and the rules that you ask for.")
season = pick.season(needs_games=False)
team_place, night_place = st.sidebar.container(), st.sidebar.container()
tonight = night.pick_night(season, night_place)
team = pick.team(season, tonight.league.teams, team_place)
with night_place:
    opponent = planning.pick_opponent(tonight, team)
window = planning.pick_window(season)

against = f" against {pick.team_title(season, opponent)}" if opponent else ""
st.markdown(f"**{pick.team_title(season, team)}**{against}, {tonight.when.date or 'next game'}.")
with page.refusals():
    night.edit_report(tonight)
    requests = planning.edit_requests(tonight, team)
    base = planning.baseline(tonight.league, team, tonight.when, window)
    plan, players = planning.planned(base, requests, planning.pick_leeway(base))

st.subheader("Minutes", anchor=False)
if absent := planner.absent(plan):
    st.markdown(f"**Out:** {text.markdown(', '.join(absent))}.")
for note in planner.notes(plan):
    st.info(text.markdown(note), icon=":material/info:")
grids.show(players, "plan-players", f"{team} planned minutes", height="content")

st.subheader("Game sheet", anchor=False)
with page.refusals():
    theirs = tonight.news(opponent) if opponent else NO_REQUESTS
    plan, sheet, habits, units, picture, verdict = planning.drawn_up(plan, opponent, theirs)
st.markdown("  \n".join(map(text.markdown, verdict)))
st.html(picture)
printable = partial(planner.printable, plan, sheet, tonight.report)
st.download_button(
    "Printable sheet", printable, "game-sheet.html", "text/html", on_click="ignore", icon=":material/print:"
)

left, right = st.columns(2)
with left:
    st.subheader("Instructions", anchor=False)
    for period in sheet["period"].unique():
        lines = []
        for row in sheet[sheet["period"] == period].to_dict("records"):
            moment, _, words = row["instruction"].partition(": ")
            lines.append(f"**{text.markdown(moment)}** {text.markdown(words)}")
            if opponent:
                lines.append(f":small[:gray[v {text.markdown(row['opponents'])}]]")
        st.markdown("  \n".join(lines))
    grids.download(sheet, "plan-sheet", f"{team} game sheet")
with right:
    st.subheader("What differs from the usual", anchor=False)
    if habits.empty:
        hint = "" if requests.named else " Set a player's minutes, rule one out, or add a rule."
        st.info(f"Nothing to change.{hint}", icon=":material/info:")
    else:
        if change := planner.starting_change(plan):
            st.markdown(f"**{text.markdown(change)}**")
        listed = [f"- {text.markdown(habit)}" for habit in habits["habit"]]
        st.markdown("\n".join(listed[:HABITS_SHOWN]))
        if rest := listed[HABITS_SHOWN:]:
            st.expander(f"{len(rest)} more").markdown("\n".join(rest))
        grids.download(habits, "plan-habits", f"{team} habits")

with st.expander("Units"):
    grids.show(units, "plan-units", f"{team} plan")
grids.download(lambda: chain_files.matrix_table(plan.rotation.chain), "matrix", f"{team} planned rates")
