"""What the Next game and Game pages share: the night's games, their forecasts, and the boxes for news."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lineups.cache import memoize
from lineups.forecast import night
from lineups.forecast.night import Fixture, Slate
from lineups.forecast.night.slates import AVERAGE_TEAM, Sides
from lineups.game.state import GameState
from lineups.season import Season, labels
from lineups.ui import grids, lists, page, pick, text, url
from lineups.ui.game_night import choices, injuries
from scrapers.game import Rules

CHANGES_SHOWN = 6
T = TypeVar("T")


def pick_night(place: DeltaGenerator) -> Slate:
    """The date, from a selector in `place`, and the seasons, with the visitor's report and choices."""
    season = pick.season()
    when = choices.pick_night(season, place)
    _, prior = pick.prior(season)
    with page.refusals():
        return choices.tonight(season, when, prior)


def pick_games(tonight: Slate) -> list[Fixture]:
    """The night's games, with a box to add more. Those added belong to the date."""
    usual, key = tonight.fixtures(), f"added-{tonight.night.name}"
    teams = ["", *tonight.league.teams]
    if len(teams) < 3:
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
        return Fixture("", *_sides(item)).title(tonight.season)

    def draw(**binding: Any) -> None:
        if held := st.session_state[binding["key"]]:
            lists.several("Games added", held, format_func=title, **binding)

    with st.expander("Add a game", expanded=not usual):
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
    injuries.say_which(tonight.report, tonight.night)
    with st.expander("Injury report", expanded=False, key="injury-report"):
        injuries.edit(tonight.season, tonight.night, tonight.league.prior)


def edit_choices(tonight: Slate, games: list[Fixture], team: str) -> None:
    """A team's widgets, and what its choices do to minutes and to the margin."""
    choices.edit(tonight.season, team, tonight.night, tonight.league.prior)
    if not tonight.chosen or tonight.news(team) == tonight.unchosen.news(team):
        return
    try:
        table = night.changes(tonight, team, games, forecast)
    except ValueError as error:
        st.error(text.markdown(text.sentence(str(error))), icon=":material/error:")
        return
    teams = table["team"].unique().tolist()
    for column, side in zip(st.columns(len(teams)), teams, strict=True):
        with column:
            _show_change(pick.team_title(tonight.season, side), table[table["team"] == side])
    grids.download(table, f"{tonight.night.name} {team} changes", "Minutes before and after your choices (CSV)")


def chosen_teams(tonight: Slate) -> str:
    """Markdown that says which teams the visitor has made choices for."""
    teams = sorted({labels.team_name(tonight.season, choice.team) for choice in choices.on(tonight.night)})
    return f" Your choices hold for {text.markdown(', '.join(teams))}." if teams else ""


def forecast(
    tonight: Slate, game: Fixture, so_far: Mapping[str, GameState] | None = None, rules: Rules | None = None
) -> Sides:
    """`Slate.forecast`. One before the tip is kept, so that a choice for one team leaves the other games alone."""
    if so_far:
        return tonight.forecast(game, so_far, rules)
    return _forecast(tonight.season, tonight.league.prior, _asked(tonight, game), tonight, game)


def table(tonight: Slate, game: Fixture, by: str = "player", line: float | None = None) -> pd.DataFrame:
    """`Slate.table` of the forecast before the tip."""
    words = [tonight.statuses(team) for team in tonight.teams(game)]
    return _table(tonight.season, tonight.league.prior, (*_asked(tonight, game), words), tonight, game, by, line)


def worked_out(tonight: Slate, game: Fixture, sides: Sides, work: Callable[[Sides], T]) -> T:
    """What a named function makes of the `forecast` before the tip, with its `sides` in either order. It is kept."""
    asked = (*_asked(tonight, game), [side.team for side in sides], work.__module__, work.__qualname__)
    result: T = _worked_out(tonight.season, tonight.league.prior, asked, sides, work)
    return result


@memoize(160)
def _worked_out(season: Season, prior: Season | None, asked: object, _sides: Sides, _work: Callable[..., Any]) -> Any:
    return _work(_sides)


def _asked(tonight: Slate, game: Fixture) -> tuple[object, ...]:
    return tonight.night, game, [tonight.news(team) for team in tonight.teams(game)]


@memoize(48)
def _forecast(season: Season, prior: Season | None, asked: object, _tonight: Slate, _game: Fixture) -> Sides:
    return _tonight.forecast(_game)


@memoize(256)
def _table(
    season: Season, prior: Season | None, asked: object, _tonight: Slate, _game: Fixture, by: str, line: float | None
) -> pd.DataFrame:
    return _tonight.table(_game, forecast(_tonight, _game), by, line)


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
    columns = {"player": "Player", "minutes_before": "Before", "minutes_after": "After", "change_minutes": "Change"}
    shown = rows.head(CHANGES_SHOWN).assign(change_minutes=rows["change_minutes"].map(text.signed))
    grids.plain(shown, columns)
