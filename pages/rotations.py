import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import rotations
from lineups.cache import memoize
from lineups.rotations import Filter
from lineups.rotations.catalogue import by_name, with_units
from lineups.rotations.fives import CLOSE_ENDING
from lineups.rotations.fouls import FOUL_TROUBLE
from lineups.season import Season, labels, team_games
from lineups.ui import charts, grids, page, pick, text, url
from lineups.ui.analysis import filters, game_view, result_tables, rotation_charts

WHOLE_GAME_VIEWS = ("game", "fives", "fouls")
SUBSTITUTIONS_DRAWN = 14


@memoize(32)
def by_minute(season: Season, team: str, keep: Filter, played: bool) -> tuple[pd.DataFrame, go.Figure]:
    selection = filters.selected(season, team, keep)
    shares = rotations.by_minute(selection, played)
    return by_name(season, shares.round(2)), rotation_charts.minute_map(selection, shares)


@memoize(32)
def by_game(season: Season, team: str, keep: Filter) -> tuple[pd.DataFrame, go.Figure]:
    selection = filters.selected(season, team, keep)
    minutes = rotations.by_game(selection)
    table = by_name(season, minutes.round(2).rename(columns=labels.game_names(selection.games)))
    return table, rotation_charts.game_map(selection, minutes)


@memoize(32)
def closing(season: Season, team: str, keep: Filter) -> tuple[pd.DataFrame, pd.DataFrame]:
    selection = filters.selected(season, team, keep)
    return rotations.closers(selection), rotations.closing_fives(selection)


def show_season() -> None:
    st.subheader("Through a game", anchor=False)
    st.caption("The stronger the blue, the more often the player is on court in that minute.")
    shares, chart = by_minute(season, team, keep, url.toggle("Count only the games that each player played", "played"))
    charts.show(chart, "minutes", "How often each player is on, by minute")
    grids.download(shares, f"{name} by minute", "Share of each minute on court (CSV)")
    st.subheader("Through the season", anchor=False)
    st.caption("Stronger blue is more minutes in that game. A gap is a game missed, or spent with another team.")
    minutes, chart = by_game(season, team, keep)
    charts.show(chart, "games", "Each player's minutes, by game")
    grids.download(minutes, f"{name} by game", "Minutes in each game (CSV)")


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
        changes = rotations.before_and_after(selection, game_id)
    except ValueError:
        page.empty("The filters keep games on only one side of that game. Choose another game, or loosen them.")
    charts.show(rotation_charts.change_bars(selection, changes), "change", "Each player's change in minutes a game")
    st.caption("Minutes a game. A game missed counts as none, so one player's loss is the others' gain.")
    columns = {
        "player": grids.text("Player"),
        "change_minutes_a_game": grids.signed("Change"),
        "before_minutes_a_game": grids.decimal("Before"),
        "after_minutes_a_game": grids.decimal("After"),
        "games_before": grids.count("Games played before"),
        "games_after": grids.count("Games played after"),
    }
    result_tables.show(with_units(changes), f"{name} before and after", columns)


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
    columns = {
        "substitution": grids.text("Substitution"),
        "times": grids.count("Times"),
        "times_a_game": grids.precise("Per game"),
        "usual_time": grids.text("Usual time", help="The clock at the start of its most common minute."),
    }
    if chosen != "anyone":
        show_stand_ins(chosen)
    st.subheader("Every substitution", anchor=False)
    result_tables.show(swaps.drop(columns="by_minute"), f"{name} substitutions", columns)


def show_stand_ins(player: str) -> None:
    st.subheader(f"Who takes the time of {text.markdown(season.names[player])}", anchor=False)
    st.caption(
        "**Beside** and **while resting** are a team-mate's share of the time with this player on court and on the "
        "bench. **With** and **without** are the team-mate's minutes in games that this player played and missed. "
        "Each row counts only the games that the team-mate played, so the extra minutes don't add up."
    )
    columns = {
        "player": grids.text("Team-mate"),
        "share_gain": grids.share("Extra share during a rest"),
        "share_beside": grids.share("Beside"),
        "share_resting": grids.share("While resting"),
        "minutes_gain": grids.signed("Extra minutes in a game missed"),
        "minutes_with": grids.decimal("Minutes with"),
        "minutes_without": grids.decimal("Minutes without"),
        "games_without": grids.count("Games without"),
    }
    result_tables.show(with_units(rotations.stand_ins(selection, player)), f"{name} stand-ins", columns)


def show_fives() -> None:
    unit = {"players": grids.text("Unit")}
    record = {
        **{count: grids.count(count.capitalize()) for count in ("games", "wins", "losses")},
        **{day: grids.text(day.capitalize()) for day in ("first", "last")},
    }
    st.subheader("Starting fives", anchor=False)
    result_tables.show(rotations.starting_fives(selection), f"{name} starting fives", unit | record)
    st.subheader("Closers", anchor=False)
    st.caption(f"A close ending is {CLOSE_ENDING}.")
    players, fives = closing(season, team, keep)
    if fives.empty:
        page.empty("None of these games had a close ending.")
    columns = {
        "player": grids.text("Player"),
        "share_of_time": grids.share("Share of close endings", help="Of their time."),
        "share_when_playing": grids.share("In games played"),
        "games": grids.count("Games"),
        "minutes": grids.decimal("Minutes"),
    }
    result_tables.show(players, f"{name} closers", columns)
    st.subheader("Closing fives", anchor=False)
    st.caption(
        f"Each of the {text.count(fives['games'].sum(), 'close ending')} goes to the unit that played most of it."
    )
    share = {"share_of_endings": grids.share("Share of close endings")}
    result_tables.show(fives, f"{name} closing fives", unit | share | record)


def show_fouls() -> None:
    try:
        habits, cases = rotations.foul_habits(selection), rotations.foul_trouble(selection)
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
        columns = {
            "situation": grids.text("Situation"),
            "share_taken_out": grids.share("Taken out", help="Within a minute of the foul."),
            "league_share_taken_out": grids.share("Other teams"),
            "minutes_out": grids.decimal("Minutes on the bench", help="The median, when taken out."),
            "league_minutes_out": grids.decimal("Other teams' minutes"),
            "times": grids.count("Times"),
            "league_times": grids.count("Other teams' times"),
        }
        result_tables.show(habits, f"{name} foul habits", columns)
    st.subheader("Every case", anchor=False)
    columns = {
        "player": grids.text("Player"),
        "taken_out": grids.flag("Taken out"),
        "minutes_out": grids.decimal("Minutes on the bench"),
        "fouls": grids.count("Foul"),
        "moment": grids.text("At"),
        "date": grids.text("Date"),
        "starter": grids.flag("Starter"),
    }
    result_tables.show(cases, f"{name} foul trouble", columns)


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
selection = filters.describe(season, team, keep)
VIEWS[view].show()
