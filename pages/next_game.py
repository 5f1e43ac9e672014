from contextlib import suppress

import pandas as pd
import streamlit as st

from lineups.forecast.one_game.fixtures import AVERAGE_TEAM
from lineups.forecast.one_game.game import GameForecast
from lineups.ui import grids, page, pick, text, url
from lineups.ui.game_night import fantasy_view, night, slate_view

VIEWS = {"games": "By game", "players": "All players"}
SHEETS = {"Players": "box", "Games": "game", "Units": "lineup"}


def show_game(game: GameForecast) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{text.markdown(game.fixture.title(tonight.season))}** · {slate_view.headline(game)}")
            page.link("Game", "Scout this game", team=game[-1].team)
        slate_view.show_sides(tonight, table(game, "box"), bet.line)


def table(game: GameForecast, by: str) -> pd.DataFrame:
    rows: pd.DataFrame = night.table(game, by, (bet,), contest.scoring)
    return rows


def whole_night(by: str) -> pd.DataFrame:
    return pd.concat([table(game, by) for game in forecasts], ignore_index=True)


def sheets() -> dict[str, pd.DataFrame]:
    return {title: whole_night(by) for title, by in SHEETS.items()}


page.start("Next game", "A night's games: given who is out, what will each player do?")
top = st.container(horizontal=True, vertical_alignment="bottom")
tonight = night.pick_night(pick.season(needs_games=False), top)
summary = st.container()
chooser, games = night.news_box(tonight)
with chooser:
    team = night.pick_team(tonight, games)
    night.edit_choices(tonight, games, team)

when = tonight.when.date or (f"Game {tonight.when.game_id}" if tonight.when.game_id else "After the last game")
if not games:
    st.info(
        f"No game is known for this date, so this is {pick.team_title(tonight.season, team)} against {AVERAGE_TEAM}. "
        "Add a game above, give that day's injury report, choose another date, or add the schedule under **Your data**."
    )
    games = [tonight.game_of(team, games)]
teams = [side for game in games for side in tonight.teams(game)]
reported = sum(tonight.report.is_in_hand(side, tonight.when) for side in teams)
if reported:
    knowing = f"with the reports of {reported} of {text.count(len(teams), 'team')}"
elif listed := len(tonight.report.taken(tonight.when)):
    knowing = f"with your list of {text.count(listed, 'player')}"
else:
    knowing = "with no injury report"
summary.markdown(
    f"**{text.markdown(when)}**: {text.count(len(games), 'game')}, from earlier games only, {knowing}."
    + night.chosen_teams(tonight)
)

with top:
    view = url.switch("Show", "slate", VIEWS, format_func=VIEWS.get)
    bet = slate_view.pick_bet(tonight)
    contest = fantasy_view.pick_contest(tonight.season)
st.caption(
    f"Likely starters are in bold. Figures are means, and fantasy points are by {contest.scoring.name} scoring. "
    f"The chance of passing the line and the 80% range are of {slate_view.LINES[bet.on][0].lower()}, if playing."
)
forecasts, waiting, salary_notes = [], st.empty(), st.container()
for game in games:
    with suppress(ValueError):  # it is told of below
        tonight.forecast(game).matchup.begin()
for done, game in enumerate(games):
    waiting.progress(done / len(games), f"Playing {text.markdown(game.title(tonight.season))} many times…")
    try:
        forecast = tonight.forecast(game)
        table(forecast, "box")
        forecasts.append(forecast)
        if view == "games":
            show_game(forecast)
    except ValueError as error:
        st.error(
            text.markdown(f"{game.title(tonight.season)} is left out: {text.sentence(str(error))}"),
            icon=":material/error:",
        )
waiting.empty()
if not forecasts:
    st.stop()

name = f"{pick.season_name()} {tonight.when.name} slate"
players = whole_night("box")
grids.download(players, "projected-box", name, "Every player's minutes and box score (CSV)")
grids.download_workbook(sheets, "projected-box", name, "Players, games and units (Excel)")
with salary_notes:
    priced = fantasy_view.priced(tonight, players, contest.salaries, name) if contest.salaries else None
if view == "players":
    rows = players[players["player_id"] != ""] if priced is None else priced
    rows = rows.sort_values(["fantasy", "predicted_minutes"], ascending=False)
    grids.show(rows, "projected-box", "slate", height=grids.tall(rows), offer=False, line=bet.line)
