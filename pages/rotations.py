import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import rotations
from lineups.rotations import Filter
from lineups.season import Season, labels
from lineups.ui import charts, filters, game_view, grids, page, pick, rotation_charts, text, url
from lineups.ui.cache import cached

VIEWS = {
    "season": "The season",
    "change": "Before and after",
    "game": "One game",
    "swaps": "Substitutions",
    "fives": "Starters and closers",
}
SUBSTITUTIONS_DRAWN = 14


def named(season: Season, table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(index=season.names).rename_axis("player").reset_index()


@cached(entries=32)
def by_minute(season: Season, team: str, keep: Filter, played: bool) -> tuple[pd.DataFrame, go.Figure]:
    selection = filters.selected(season, team, keep)
    shares = rotations.by_minute(selection, played)
    return named(season, shares), rotation_charts.minute_map(selection, shares)


@cached(entries=32)
def by_game(season: Season, team: str, keep: Filter) -> tuple[pd.DataFrame, go.Figure]:
    selection = filters.selected(season, team, keep)
    minutes = rotations.by_game(selection)
    table = named(season, minutes.rename(columns=labels.game_names(selection.games)))
    return table, rotation_charts.game_map(selection, minutes)


def show_season() -> None:
    st.subheader("Through a game", anchor=False)
    st.caption("The stronger the blue, the more often the player is on court in that minute.")
    shares, chart = by_minute(season, team, keep, url.toggle("Count only the games that each player played", "played"))
    charts.show(chart, "minutes", "How often each player is on, by minute")
    grids.download(shares, f"{name} by minute")
    st.subheader("Through the season", anchor=False)
    st.caption("Stronger blue is more minutes in that game. A gap is a game missed, or spent with another team.")
    minutes, chart = by_game(season, team, keep)
    charts.show(chart, "games", "Each player's minutes, by game")
    grids.download(minutes, f"{name} by game")


def show_change() -> None:
    names = labels.game_names(selection.games.iloc[1:])
    if not names:
        page.empty("It takes two games or more to compare before and after.")
    middle, explanation = list(names)[(len(names) - 1) // 2], "Such as the first game after a trade or an injury."
    game_id = url.select(
        "From this game on", "after", names, middle, format_func=names.get, help=explanation, width=380
    )
    changes = rotations.before_and_after(selection, game_id)
    charts.show(rotation_charts.change_bars(selection, changes), "change", "Each player's change in minutes a game")
    st.caption("Minutes a game. A game missed counts as none, so one player's loss is the others' gain.")
    columns = {
        "player": grids.text("Player"),
        "before": grids.decimal("Before"),
        "after": grids.decimal("After"),
        "change": grids.signed("Change"),
        "games_before": grids.count("Games played before"),
        "games_after": grids.count("Games played after"),
    }
    grids.show(changes, f"{name} before and after", columns)


def show_game() -> None:
    names = labels.game_names(selection.games)
    game_id = url.select("Game", "game", reversed(names), format_func=names.get, width=380)
    if keep.periods or keep.clutch or keep.without_garbage:
        st.caption("The filters choose among the games. This shows the whole of one.")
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
        "times_a_game": grids.precise("A game"),
        "usual_time": grids.text("Most often in the minute from"),
    }
    if chosen != "anyone":
        show_stand_ins(chosen)
    st.subheader("Every substitution", anchor=False)
    grids.show(swaps.drop(columns="by_minute"), f"{name} substitutions", columns)


def show_stand_ins(player: str) -> None:
    st.subheader(f"Who takes the time of {text.markdown(season.names[player])}", anchor=False)
    st.caption(
        "**Beside** and **while resting** are a team-mate's share of the time with this player on court and on the "
        "bench. **With** and **without** are the team-mate's minutes in games that this player played and missed."
    )
    columns = {
        "player": grids.text("Team-mate"),
        "share_beside": grids.share("Beside"),
        "share_resting": grids.share("While resting"),
        "gain": grids.share("Gain in share"),
        "minutes_with": grids.decimal("Minutes with"),
        "minutes_without": grids.decimal("Minutes without"),
        "minutes_gain": grids.signed("Gain in minutes"),
        "games_without": grids.count("Games without"),
    }
    grids.show(rotations.stand_ins(selection, player), f"{name} stand-ins", columns)


def show_fives() -> None:
    columns = {
        "players": grids.text("Unit", width="large"),
        **{count: grids.count(count.capitalize()) for count in ("games", "wins", "losses")},
        **{day: grids.text(day.capitalize()) for day in ("first", "last")},
    }
    st.subheader("Starting fives", anchor=False)
    grids.show(rotations.starting_fives(selection), f"{name} starting fives", columns)
    st.subheader("Closing fives", anchor=False)
    st.caption("On court as the game ended. Choose *Clutch time only* to keep the games that were close late.")
    grids.show(rotations.closing_fives(selection), f"{name} closing fives", columns)


page.start("Rotations", "Who plays when, who replaces whom, and how has that changed through the season?")
season = pick.season()
team = pick.team(season)
name = f"{pick.season_name()} {team}"
keep = filters.pick_filter(season, team)
view = url.switch("Show", "rotation", VIEWS, format_func=VIEWS.get, label_visibility="collapsed")
selection = filters.describe(season, team, keep)
{"season": show_season, "change": show_change, "game": show_game, "swaps": show_swaps, "fives": show_fives}[view]()
