"""The charts of the Rotations, Lineups and Players pages."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lineups.rotations import TeamGames
from lineups.season import labels
from lineups.ui import charts, text

ROW_PIXELS = 21


def minute_map(selection: TeamGames, shares: pd.DataFrame) -> go.Figure:
    """`rotations.by_minute`, shaded by how often each player is on court."""
    cells = {"zmax": 1, "hovertemplate": "%{y}, %{text}: on court %{z:.0%}"}
    return _by_minute(selection, _player_names(selection, shares), shares.to_numpy(), int(shares.columns[0]) - 1, cells)


def swap_map(selection: TeamGames, replacements: pd.DataFrame) -> go.Figure:
    """`rotations.replacements`, shaded by how often each came in each minute."""
    names = [text.hover(name) for name in replacements["substitution"]]
    cells: dict[str, Any] = {"hovertemplate": "%{y}, %{text}: %{z:.0f} times"}
    # The breaks between periods gather so many that an even scale would hide the rest.
    cells["colorscale"] = [charts.SHADES[0], [0.2, "rgba(31, 131, 196, 0.6)"], charts.SHADES[1]]
    return _by_minute(selection, names, np.array(replacements["by_minute"].tolist()), 0, cells)


def game_map(selection: TeamGames, minutes: pd.DataFrame) -> go.Figure:
    """`rotations.by_game`, shaded by minutes. A game missed is a gap."""
    games = selection.games
    cells = {
        "text": np.tile(
            [text.hover(name) for name in labels.game_names(games, labels.team_names(selection.season)).values()],
            (len(minutes), 1),
        ),
        "hovertemplate": "%{y}: %{z:.1f} min<br>Game %{text}",
        # The fewest minutes must still be told from the gap of a game missed.
        "colorscale": [[0, "rgba(31, 131, 196, 0.22)"], charts.SHADES[1]],
        "xgap": 1 if len(games) < 120 else 0,
    }
    axis = _game_axis(games["date"], games["number"])
    return _heatmap(_player_names(selection, minutes), minutes.to_numpy(), cells, xaxis=axis)


def change_bars(selection: TeamGames, changes: pd.DataFrame) -> go.Figure:
    """The table `before-and-after`: the minutes a game that each player gained or lost."""
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": changes["change_minutes_a_game"],
        "y": _player_names(selection, changes.set_index("player_id")),
        "marker": {"color": np.where(changes["change_minutes_a_game"] < 0, charts.LESS, charts.MORE)},
        "hovertemplate": "%{y}: %{x:+.1f} min<extra></extra>",
    }
    return charts.figure(
        [bars],
        100 + ROW_PIXELS * len(changes),
        xaxis={"title": {"text": "Change in minutes a game"}, "tickformat": "+", "showgrid": True},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1, "showgrid": False},
    )


def intervals(names: pd.Series, values: pd.Series, highs: pd.Series, title: str) -> go.Figure:
    """Each value as a dot, with a line for its interval."""
    dots = {
        "x": values,
        "y": [text.hover(name) for name in names],
        "mode": "markers",
        "marker": {"size": 9, "color": np.where(values < 0, charts.LESS, charts.MORE)},
        "error_x": {"array": highs - values, "color": charts.GREY, "width": 0, "thickness": 1.5},
        "hovertemplate": "%{y}: %{x:+.1f}<extra></extra>",
    }
    return charts.figure(
        [dots],
        100 + 24 * len(names),
        xaxis={"title": {"text": title}, "tickformat": "+", "zeroline": True, "zerolinecolor": charts.GREY},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1},
    )


def minutes_by_game(games: pd.DataFrame) -> go.Figure:
    """`rotations.player_games` as bars, with starts told from games off the bench."""
    place = pd.Series(range(len(games)), games.index)
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": place[chosen],
            "y": games["minutes"][chosen],
            "hovertext": (games["team"] + ", game " + games["game"])[chosen].map(text.with_team_names).map(text.hover),
            "hovertemplate": "%{y:.1f} min<br>%{hovertext}<extra></extra>",
            "marker": {"color": colour},
        }
        for name, chosen, colour in (
            ("Started", games["started"], charts.BLUE),
            ("Off the bench", ~games["started"], charts.ORANGE),
        )
    ]
    axis = _game_axis(games["date"], place + 1)
    return charts.figure(bars, 260, barmode="stack", showlegend=True, xaxis=axis, yaxis={"title": {"text": "Minutes"}})


def habit_bars(habits: pd.DataFrame, team: str) -> go.Figure:
    """`rotations.foul_habits`: how often the team takes a starter out, beside the league."""
    bars = [
        {"type": "bar", "orientation": "h", "name": name, "x": habits[column], "y": habits["situation"]}
        | {"marker": {"color": colour}, "hovertemplate": "%{y}: %{x:.0%}<extra></extra>"}
        for name, column, colour in (
            (text.hover(team), "share_taken_out", charts.BLUE),
            ("The other teams", "league_share_taken_out", charts.BASELINE),
        )
    ]
    return charts.figure(
        bars,
        110 + 2 * ROW_PIXELS * len(habits),
        xaxis={"title": {"text": "Taken out within a minute"}, "tickformat": ".0%", "range": [0, 1.02]},
        yaxis={"type": "category", "autorange": "reversed"},
    )


def _game_axis(dates: pd.Series, numbers: pd.Series) -> dict[str, Any]:
    """Games are evenly spaced, and the axis names the first one of each month, or else gives their numbers."""
    months = pd.to_datetime(dates).dt.strftime("%b %Y").reset_index(drop=True)
    dated = months.nunique() > 1 and months.notna().all()
    ticks = months.drop_duplicates() if dated else numbers.reset_index(drop=True)
    ticks = ticks.iloc[:: len(ticks) // 13 + 1]
    if dated:  # on a phone, a month of few games has no room for its name
        ticks = ticks[np.diff(ticks.index, append=2 * len(dates)) >= len(dates) / 12]
    names = ticks.astype(str).str.split().str[0].tolist()
    return {"tickvals": ticks.index.tolist(), "ticktext": names, "ticks": "outside", "tickangle": 0}


def _player_names(selection: TeamGames, table: pd.DataFrame) -> list[str]:
    names = labels.short_names(selection.season, selection.team)
    return [text.hover(names[player]) for player in table.index]


def _by_minute(selection: TeamGames, rows: list[str], values: Any, first: int, cells: dict[str, Any]) -> go.Figure:
    game, minutes = selection.games.iloc[-1], range(first, first + values.shape[1])
    periods = {
        name: start for name, start in labels.period_starts(game, minutes.stop * 60).items() if start >= first * 60
    }
    clocks = [labels.minute_name(game, minute) for minute in minutes]
    axis = charts.period_axis(periods, clock=max(map(len, rows)) <= 20)  # long names leave a phone no room for it
    if len(minutes) * 60 <= 2 * game["period_seconds"]:  # a part of the game has room for more of the clock
        step = len(minutes) // 5 + 1
        axis |= {"tickvals": list(minutes[::step]), "ticktext": clocks[::step]}
    cells |= {"x0": first + 0.5, "dx": 1, "text": np.tile(clocks, (len(rows), 1))}
    return _heatmap(rows, values, cells, xaxis=axis, shapes=charts.period_lines(periods))


def _heatmap(rows: list[str], values: Any, cells: dict[str, Any], xaxis: dict[str, Any], **layout: Any) -> go.Figure:
    shading = {"type": "heatmap", "y": rows, "z": values.astype("float32"), "zmin": 0, "colorscale": charts.SHADES}
    cells = {"ygap": 2, "hoverongaps": False, "name": "", "showscale": False, **cells}
    layout |= charts.row_layout(rows, xaxis, top=4, bottom=36)
    return charts.figure([shading | cells], 40 + ROW_PIXELS * len(rows), **layout)
