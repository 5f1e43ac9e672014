"""What the Next game and Game pages share: the night's games, their forecasts, and the boxes for news."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lineups.cache import memoize
from lineups.forecast import night
from lineups.forecast.one_game.fixtures import AVERAGE_TEAM, Fixture
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.slates import Slate
from lineups.season import Season, labels
from lineups.team.rosters import rosters_of
from lineups.ui import grids, lists, page, pick, text, url
from lineups.ui.game_night import choices, injuries

CHANGES_SHOWN = 6
NEWS = "Who is out? Give the injury report, make your own choices, or add a game"
table = memoize(8)(GameForecast.table)


def pick_night(season: Season, place: DeltaGenerator) -> Slate:
    """The date, from a selector in `place`, and the prior season, with the visitor's report and choices."""
    _, prior = pick.prior(season)
    when = choices.pick_night(season, rosters_of(season, prior).names, place)
    with page.refusals():
        return choices.tonight(season, when, prior)


def news_box(tonight: Slate) -> tuple[DeltaGenerator, list[Fixture]]:
    """Draw the one box for all that a visitor can tell of a night. Returns the place for his choices, and the games."""
    injuries.say_which(tonight.report, tonight.when)
    with st.expander(NEWS, key="news-box"):
        report, chooser, adder = st.tabs(["Injury report", "Your choices", "Add a game"])
    with report:
        injuries.edit(tonight.league, tonight.when)
    with adder:
        return chooser, _pick_games(tonight)


def _pick_games(tonight: Slate) -> list[Fixture]:
    """The night's games, and those that the visitor has added, which belong to the date."""
    usual, key = tonight.fixtures(), f"added-{tonight.when.name}"
    teams = ["", *tonight.league.teams]
    if len(teams) < 3:
        st.caption("This season has only one team.")
        return usual

    def read(texts: list[str]) -> list[str]:
        games = [_sides(item) for item in texts]
        if not all(set(game) <= set(teams) for game in games):
            raise ValueError("not two teams of this season")
        made = {(game.away, game.home) for game in tonight.fixtures(games)}
        if not made.issuperset(games):
            raise ValueError("a team already has a game")
        return texts

    def title(item: str) -> str:
        return Fixture("", None, *_sides(item)).title(tonight.season)

    def draw(**binding: Any) -> None:
        if held := st.session_state[binding["key"]]:
            lists.several("Games added", held, format_func=title, **binding)

    added = url.bind("Games added", key, list[str](), read=read, write=list, draw=draw, is_list=True)
    games = tonight.fixtures(map(_sides, added))
    busy = {team for game in games if game.away and game.home for team in (game.away, game.home)}
    free = [team for team in teams if team not in busy and ("", team) not in map(_sides, added)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {"": AVERAGE_TEAM.capitalize()} | labels.team_names(tonight.season)
        away = lists.one("Away", free, format_func=names.__getitem__, width=240)
        others = [team for team in free if team not in ("", away)]
        home = lists.one("Home", others, format_func=names.__getitem__, width=240)
        st.button("Add", on_click=url.put, args=(key, [*added, f"{away}|{home}"]), disabled=not home)
    return games


def pick_team(tonight: Slate, games: list[Fixture]) -> str:
    """The chosen team, shown with its game. A visitor who has chosen none yet gets one that plays."""
    playing = {team: game for game in games for team in tonight.teams(game)}
    teams = pick.teams_in_order(tonight.season, tonight.league.teams)
    if playing and teams[0] not in playing and not url.was_offered("team"):
        url.put("team", [min(playing)])
    against = {team: game.against(tonight.season, team) for team, game in playing.items()}
    names = {team: f"{labels.team_names(tonight.season)[team]} {against.get(team, '(no game)')}" for team in teams}
    return url.select("Team", "team", teams, format_func=names.get, width=420)


def edit_report(tonight: Slate) -> None:
    injuries.say_which(tonight.report, tonight.when)
    with st.expander("Injury report", expanded=False, key="injury-report"):
        injuries.edit(tonight.league, tonight.when)


def edit_choices(tonight: Slate, games: list[Fixture], team: str) -> None:
    """A team's widgets, and what its choices do to minutes and to the margin."""
    choices.edit(tonight, team)
    if tonight.news(team) == replace(tonight, requests={}).news(team):
        return
    try:
        changes = night.changes(tonight, team, games)
    except ValueError as error:
        page.refuse(error)
        return
    teams = changes["team"].unique().tolist()
    for column, side in zip(st.columns(len(teams)), teams, strict=True):
        with column:
            _show_change(pick.team_title(tonight.season, side), changes[changes["team"] == side])
    name = f"{tonight.when.name} {team} changes"
    grids.download(changes, "change", name, "Minutes before and after your choices (CSV)")


def chosen_teams(tonight: Slate) -> str:
    """Markdown that says which teams the visitor has made choices for."""
    teams = sorted({labels.team_name(tonight.season, choice.team) for choice in choices.on(tonight.when)})
    return f" Your choices hold for {text.markdown(', '.join(teams))}." if teams else ""


def _sides(item: str) -> tuple[str, str]:
    """The away and the home team of an added game, as the link holds it. Raises `ValueError` for anything else."""
    away, home = item.split("|")
    return away, home


def _show_change(team: str, rows: pd.DataFrame) -> None:
    first = rows.iloc[0]
    worth = "there are too few games to say what that is worth."
    if pd.notna(first["worth_points"]):
        low, high = (text.signed(first[end]) for end in ("worth_low_points", "worth_high_points"))
        worth = f"worth **{text.signed(first['worth_points'])}** points (95%: {low} to {high})."
    st.markdown(f"**{team}** with your choices: {worth}")
    grids.plain(rows.head(CHANGES_SHOWN), "change")
