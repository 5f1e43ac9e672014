from functools import partial

import streamlit as st

from lineups.cache import memoize
from lineups.forecast import night as nights
from lineups.forecast.night import scouting
from lineups.forecast.one_game.fixtures import AVERAGE_TEAM
from lineups.forecast.one_game.game import GameForecast
from lineups.season import labels
from lineups.ui import charts, grids, page, pick, text, url
from lineups.ui.analysis import game_view
from lineups.ui.game_night import game_charts, live, night, slate_view


def named(code: str) -> str:
    return pick.team_title(tonight.season, code)


def before_the_tip() -> GameForecast:
    sides = tonight.forecast(game, team)
    st.markdown(f"**{text.markdown(game.title(tonight.season))}**{when}. {slate_view.headline(sides)}")
    return sides


def show_before() -> None:
    sides = before_the_tip()
    printable = partial(nights.printable, sides)
    st.download_button(
        "Printable report", printable, "scouting-report.html", "text/html", on_click="ignore", icon=":material/print:"
    )
    charts.show(
        memoize()(game_charts.rotation_chart)(sides),
        "rotations",
        "Who is likely to be on court in each minute",
    )
    st.caption(text.markdown(" ".join([game_charts.LEGEND, *sides[0].lacks])))
    for side in sides:
        if news := scouting.news_line(sides, side):
            st.markdown(f"**{named(side.team)} news**: {text.markdown(news)}.")
    show_fives(sides)
    st.subheader("When the stars sit", anchor=False)
    st.caption(
        "From the simulated games that the star plays in, without blowouts. In each five the likeliest come first."
    )
    rests = memoize()(nights.star_rests)(sides)
    grids.plain(rests, "rests")
    grids.download(rests, "rests", f"{name} when the stars sit")
    if len(sides) == 2:
        show_meetings(sides)
    st.subheader("Habits", anchor=False)
    habits = memoize()(nights.habits)(sides)
    grids.plain(habits, "habits")
    grids.download(habits, "habits", f"{name} habits")


def show_fives(sides: GameForecast) -> None:
    st.subheader("Starters and closers", anchor=False)
    fives = memoize()(nights.likely_fives)(sides)
    names = {key: short for side in sides for key, short in scouting.short_names(side).items()}
    words = fives.assign(five=fives["player_id"].map(names) + " " + fives["chance"].map(text.percent))
    rows = words.groupby(["team", "role"], sort=False)["five"].agg(", ".join).reset_index()
    grids.plain(rows, "fives-in-words")
    st.caption("Closers are those on court at the end of a close game.")
    grids.download(fives, "fives", f"{name} starters and closers")


def show_meetings(sides: GameForecast) -> None:
    st.subheader("Units most likely to meet", anchor=False)
    meetings = memoize()(nights.unit_meetings)(sides)
    own, other = (labels.team_name(tonight.season, side.team) for side in sides)
    grids.plain(meetings, "meetings", own=own, other=other)
    st.caption("A rating is the net rating that the unit's players can be expected to have against an average five.")
    grids.download(meetings, "meetings", f"{name} units that meet")


def show_after() -> None:
    sides = before_the_tip()
    players = night.table(sides)
    for column, side in zip(st.columns(len(sides)), sides, strict=True):
        own = players[(players["team"] == side.team) & (players["player_id"] != "")]
        own = own[(own["predicted_minutes"] >= slate_view.LEAST_MINUTES) | (own["actual_minutes"] > 0)]
        miss = (own["predicted_minutes"] - own["actual_minutes"]).abs().mean()
        with column:
            st.markdown(f"**{named(side.team)}**: the forecast missed by {text.minutes(60 * miss)} a player.")
            charts.show(game_charts.minutes_chart(own), f"after-{side.team}", "Forecast and actual minutes")
    grids.download(players, "slate", f"{name} forecast and actual")
    st.subheader("What happened", anchor=False)
    game_view.show_game(tonight.season, game.game_id, team)


page.start("Game", "One game: what to expect before it, how the rest will go during it, and how it went.")
top = st.container(horizontal=True, vertical_alignment="bottom")
tonight = night.pick_night(pick.season(needs_games=False), top)
with st.container(gap="xsmall"):
    night.edit_report(tonight)
    chooser = st.expander("Your choices", key="your-choices")
    games = night.pick_games(tonight)
with top:
    team = night.pick_team(tonight, games)
    game = tonight.game_of(team, games)
    views = ["before", "during", "after"] if game.played else ["before", "during"]
    view = url.switch("Show", "when", views, format_func=str.capitalize)
with chooser:
    night.edit_choices(tonight, games, team)

name, when = f"{pick.season_name()} {team}", f", {tonight.when.date}" if tonight.when.date else ""
if game not in games and view == "before":
    st.info(f"{named(team)}: no game that night, so this is against {AVERAGE_TEAM}. You can add a game above.")
with page.refusals():
    if view == "during":
        live.show(tonight, game, team)
    elif view == "before":
        show_before()
    else:
        show_after()
