import pandas as pd
import streamlit as st

from lineups.forecast.one_game.fixtures import AVERAGE_TEAM
from lineups.forecast.one_game.game import GameForecast
from lineups.ui import grids, page, pick, text, url
from lineups.ui.game_night import night, slate_view

VIEWS = {"games": "By game", "players": "All players"}
SHEETS = {"Players": "player", "Games": "game", "Units": "lineup"}


def show_game(game: GameForecast) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{text.markdown(game.fixture.title(tonight.season))}** · {slate_view.headline(game)}")
            page.link("Game", "Scout this game", team=game[-1].team)
        slate_view.show_sides(tonight, night.table(game, "player", line), line)


def whole_night(by: str) -> pd.DataFrame:
    return pd.concat([night.table(game, by, line) for game in forecasts], ignore_index=True)


def sheets() -> dict[str, pd.DataFrame]:
    return {title: whole_night(by) for title, by in SHEETS.items()}


page.start("Next game", "A night's games: given who is out, how many minutes will each player get?")
top = st.container(horizontal=True, vertical_alignment="bottom")
tonight = night.pick_night(pick.season(needs_games=False), top)
summary = st.container()
with st.container(gap="xsmall"):
    night.edit_report(tonight)
    chooser = st.expander("Your choices", key="your-choices")
    games = night.pick_games(tonight)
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
    line = slate_view.pick_line(tonight)
st.caption("Likely starters are in bold. Minutes are means, and fall in their range in about 8 games of 10.")
forecasts, waiting = [], st.empty()
for done, game in enumerate(games):
    waiting.progress(done / len(games), f"Playing {text.markdown(game.name)} many times…")
    try:
        forecast = tonight.forecast(game)
        night.table(forecast, "player", line)
        forecasts.append(forecast)
        if view == "games":
            show_game(forecast)
    except ValueError as error:
        st.error(text.markdown(f"{game.name} is left out: {text.sentence(str(error))}"), icon=":material/error:")
waiting.empty()
if not forecasts:
    st.stop()

name = f"{pick.season_name()} {tonight.when.name} slate"
players = whole_night("player")
grids.download(players, "slate", name, "Every player's minutes (CSV)")
grids.download_workbook(sheets, "slate", name, "Players, games and units (Excel)")
if view == "players":
    rows = players[players["player_id"] != ""].sort_values("predicted_minutes", ascending=False)
    grids.show(rows, "slate", "slate", height=grids.tall(rows), offer=False, line=line)
