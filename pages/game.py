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
from lineups.ui.game_night import game_charts, live, night, series_view, slate_view, story_view

MOST_STARS = 8


def named(code: str) -> str:
    return pick.team_title(tonight.season, code)


def before_the_tip() -> GameForecast:
    sides = tonight.forecast(game, team)
    st.markdown(f"**{text.markdown(game.title(tonight.season))}**{when}. {slate_view.headline(sides)}")
    return sides


def show_before() -> None:
    sides = before_the_tip()
    printing = st.container()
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
    stars = pick_stars(sides)
    printable = partial(nights.printable, sides, stars)
    printing.download_button(
        "Printable report", printable, "scouting-report.html", "text/html", on_click="ignore", icon=":material/print:"
    )
    st.caption(
        "From the simulated games that the star plays in, without blowouts. In each five the likeliest come first."
    )
    rests = memoize(8)(nights.star_rests)(sides, stars)
    grids.plain(rests, "rests")
    grids.download(rests, "rests", f"{name} when the stars sit")
    if len(sides) == 2:
        show_head_to_head(sides, stars)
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


def pick_stars(sides: GameForecast) -> tuple[str, ...]:
    players = night.table(sides).query("player_id != '' and predicted_minutes > 0")
    names = dict(zip(players["player_id"], players["player"], strict=True))
    key, usual = f"stars-{'-'.join(sorted(side.team for side in sides))}", memoize()(scouting.stars)(sides)
    return tuple(url.several("Whose rests", key, names, usual, format_func=names.get, max_selections=MOST_STARS))


def show_head_to_head(sides: GameForecast, stars: tuple[str, ...]) -> None:
    st.subheader("Against them this season", anchor=False)
    results = memoize(8)(nights.head_to_head)(sides, stars)
    if results.empty:
        st.caption("The two have not met.")
        return
    grids.plain(scouting.side_by_side(results), "in-words")
    games = text.count(results["games"].max(), "game")
    st.caption(f"Plus-minus of {named(team)} in {games}, in all and with each of their stars on. It is a small sample.")
    grids.download(results, "against", f"{name} against them")


def show_meetings(sides: GameForecast) -> None:
    meetings = memoize()(nights.unit_meetings)(sides)
    if (meetings := meetings[meetings["minutes"] >= scouting.LEAST_MEETING]).empty:
        return
    st.subheader("Units most likely to meet", anchor=False)
    own, other = (labels.team_name(tonight.season, side.team) for side in sides)
    grids.plain(meetings, "meetings", own=own, other=other)
    st.caption("A rating is the net rating that the unit's players can be expected to have against an average five.")
    grids.download(meetings, "meetings", f"{name} units that meet")


def show_after() -> None:
    sides = before_the_tip()
    if sides.has_story:
        above, title = [story_view.chance_panel(sides)], story_view.chart_title(sides)
        game_view.show_timeline(tonight.season, game.game_id, team, above, title)
        story_view.show_tables(sides, name)
    else:
        game_view.show_timeline(tonight.season, game.game_id, team)
    st.subheader("Forecast and actual minutes", anchor=False)
    players = night.table(sides)
    for column, side in zip(st.columns(len(sides)), sides, strict=True):
        own = players[(players["team"] == side.team) & (players["player_id"] != "")]
        own = own[(own["predicted_minutes"] >= slate_view.LEAST_MINUTES) | (own["actual_minutes"] > 0)]
        miss = (own["predicted_minutes"] - own["actual_minutes"]).abs().mean()
        with column:
            st.markdown(f"**{named(side.team)}**: the forecast missed by {text.minutes(60 * miss)} a player.")
            charts.show(game_charts.minutes_chart(own), f"after-{side.team}", "Forecast and actual minutes")
    grids.download(players, "slate", f"{name} forecast and actual")
    st.subheader("Box scores", anchor=False)
    game_view.show_tables(tonight.season, game.game_id, team)


page.start(
    "Game", "One game: what to expect before it, how the rest will go during it, and how it went. Or a whole series."
)
top = st.container(horizontal=True, vertical_alignment="bottom")
tonight = night.pick_night(pick.season(needs_games=False), top)
chooser, games = night.news_box(tonight)
with top:
    team = night.pick_team(tonight, games)
    game = tonight.game_of(team, games)
    views = ["before", "during", *["after"] * game.played, "series"]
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
    elif view == "series":
        series_view.show(tonight, game, team, name)
    else:
        show_after()
