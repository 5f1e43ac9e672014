from dataclasses import replace
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from lineups import rotations
from lineups.cache import memoize
from lineups.rotations.fives import CLOSE_ENDING
from lineups.rotations.fouls import FOUL_TROUBLE
from lineups.season import Season, labels, team_games
from lineups.tables import catalogue
from lineups.team import Filter
from lineups.ui import charts, grids, page, pick, text, url
from lineups.ui.analysis import filters, game_view, rotation_charts

WHOLE_GAME_VIEWS = ("game", "fives", "fouls")
SUBSTITUTIONS_DRAWN = 14


@memoize(32)
def minute_map(season: Season, team: str, keep: Filter, played: bool) -> go.Figure:
    selection = catalogue.selected(season, team, keep)
    return rotation_charts.minute_map(selection, rotations.by_minute(selection, played))


@memoize(32)
def game_map(season: Season, team: str, keep: Filter) -> go.Figure:
    selection = catalogue.selected(season, team, keep)
    return rotation_charts.game_map(selection, rotations.by_game(selection))


def show_season() -> None:
    st.subheader("Through a game", anchor=False)
    st.caption("The stronger the blue, the more often the player is on court in that minute.")
    played = url.toggle("Count only the games that each player played", "played")
    charts.show(minute_map(season, team, keep, played), "minutes", "How often each player is on, by minute")
    shares = partial(filters.table, "by-minute", replace(query, games_played_only=played))
    grids.download(shares, "by-minute", f"{name} by minute", "Share of each minute on court (CSV)")
    st.subheader("Through the season", anchor=False)
    st.caption("Stronger blue is more minutes in that game. A gap is a game missed, or spent with another team.")
    charts.show(game_map(season, team, keep), "games", "Each player's minutes, by game")
    grids.download(partial(filters.table, "by-game", query), "by-game", f"{name} by game", "Minutes in each game (CSV)")


def show_change() -> None:
    # The choice is among all the team's games, so that no filter moves it.
    games = team_games(season, playoffs=True)
    names = labels.game_names(games[games["team"] == team].iloc[1:], labels.team_names(season))
    if not names:
        page.empty("It takes two games or more to compare before and after.")
    middle, explanation = list(names)[(len(names) - 1) // 2], "Such as the first game after a trade or an injury."
    game_id = url.select(
        "From this game on", "after", names, middle, format_func=names.get, help=explanation, width=460
    )
    try:
        changes = filters.table("before-and-after", replace(query, game_id=game_id))
    except ValueError:
        page.empty("The filters keep games on only one side of that game. Choose another game, or loosen them.")
    charts.show(rotation_charts.change_bars(selection, changes), "change", "Each player's change in minutes a game")
    st.caption("Minutes a game. A game missed counts as none, so one player's loss is the others' gain.")
    grids.show(changes, "before-and-after", f"{name} before and after")


def show_game() -> None:
    names = labels.game_names(selection.games, labels.team_names(season))
    game_id = url.select("Game", "game", reversed(names), format_func=names.get, width=460)
    game_view.show_game(season, game_id, team)


def show_swaps() -> None:
    names = {"anyone": "Anyone"} | {player: season.names[player] for player in selection.players}
    chosen = url.select("Who replaces", "replaced", names, format_func=names.get, width=380)
    swaps = rotations.replacements(selection, None if chosen == "anyone" else chosen)
    if swaps.empty:
        page.empty("There is no such substitution in the time that the filters keep.")
    figure = rotation_charts.swap_map(selection, swaps.head(SUBSTITUTIONS_DRAWN))
    charts.show(figure, "swaps", "When in the game the most frequent substitutions come")
    st.caption(
        "Stronger blue is more often in that minute. Changes between periods count. "
        "When several enter together, we pair off those who are least often on court together."
    )
    if chosen != "anyone":
        show_stand_ins(chosen)
    st.subheader("Every substitution", anchor=False)
    rows = filters.table("replacements", replace(query, players=() if chosen == "anyone" else (chosen,)))
    grids.show(rows, "replacements", f"{name} substitutions")


def show_stand_ins(player: str) -> None:
    st.subheader(f"Who takes the time of {text.markdown(season.names[player])}", anchor=False)
    st.caption(
        "**Beside** and **while resting** are a team-mate's share of the time with this player on court and on the "
        "bench. **With** and **without** are the team-mate's minutes in games that this player played and missed. "
        "Each row counts only the games that the team-mate played, so the extra minutes don't add up."
    )
    grids.show(filters.table("stand-ins", replace(query, players=(player,))), "stand-ins", f"{name} stand-ins")


def show_fives() -> None:
    st.subheader("Starting fives", anchor=False)
    grids.show(filters.table("starting-fives", query), "starting-fives", f"{name} starting fives")
    st.subheader("Closers", anchor=False)
    st.caption(f"A close ending is {CLOSE_ENDING}.")
    fives = filters.table("closing-fives", query)
    if fives.empty:
        page.empty("None of these games had a close ending.")
    grids.show(filters.table("closers", query), "closers", f"{name} closers")
    st.subheader("Closing fives", anchor=False)
    st.caption(
        f"Each of the {text.count(fives['games'].sum(), 'close ending')} goes to the unit that played most of it."
    )
    grids.show(fives, "closing-fives", f"{name} closing fives")


def show_fouls() -> None:
    try:
        habits, cases = filters.table("foul-habits", query), filters.table("foul-trouble", query)
    except ValueError as error:
        page.empty(text.sentence(str(error)))
    st.caption(f"Foul trouble is {FOUL_TROUBLE}.")
    if cases.empty:
        page.empty("Nobody was in foul trouble in these games.")
    if len(habits):
        st.subheader("What the coach does with a starter", anchor=False)
        charts.show(
            rotation_charts.habit_bars(habits, labels.team_name(season, team)),
            "fouls",
            "How often a starter is taken out, by foul",
        )
        grids.show(habits, "foul-habits", f"{name} foul habits")
    st.subheader("Every case", anchor=False)
    grids.show(cases, "foul-trouble", f"{name} foul trouble")


VIEWS = {
    "season": page.View("The season", show_season),
    "change": page.View("Before and after", show_change),
    "game": page.View("One game", show_game),
    "swaps": page.View("Substitutions", show_swaps),
    "fives": page.View("Starters and closers", show_fives),
    "fouls": page.View("Foul trouble", show_fouls),
}

page.start("Rotations", "Who plays when, who replaces whom, and how has that changed through the season?")
season = pick.season()
team = pick.team(season)
name = f"{pick.season_name()} {team}"
keep = filters.pick_filter(season, team)
view = url.switch("Show", "rotation", VIEWS, format_func=lambda key: VIEWS[key].title, label_visibility="collapsed")
if view in WHOLE_GAME_VIEWS and keep != keep.whole_games():
    st.info("This view is of whole games, so the filters on periods, the margin, clutch and garbage time don't apply.")
    keep = keep.whole_games()
selection, query = filters.describe(season, team, keep), catalogue.Query(season, keep, team)
VIEWS[view].show()
