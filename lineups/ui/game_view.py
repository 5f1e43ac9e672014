"""One game: both teams' stints on a timeline under the score margin."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import rotations
from lineups.season import Season, labels
from lineups.ui import charts, grids, text
from lineups.ui.cache import cached

MARGIN_PIXELS, ROW_PIXELS, GAP_PIXELS = 130, 21, 44
STRONGEST_SHADE = 12  # points of plus-minus


def show_game(season: Season, game_id: str, team: str) -> None:
    """The timeline, then the players' minutes and the units' stints."""
    figure, box, stints = _game(season, game_id, team)
    charts.show(figure, "game", "The score margin, and when each player was on court")
    scored = stints["plus_minus"].notna()
    notes = ["Each bar is a player's stint."]
    notes += ["Its number is the plus-minus: blue was won, orange lost."] * bool(scored.any())
    notes += ["Where there is no number, the points were not recorded."] * bool(not scored.all())
    notes += ["Hatched time is **inferred**: the source doesn't settle who was on court."] * bool(
        stints["inferred"].any()
    )
    st.caption(" ".join(notes))
    shared = {"minutes": grids.decimal("Minutes"), "plus_minus": grids.signed_count("+/-")}
    left, right = st.columns([2, 3])
    with left:
        grids.show(box, f"{game_id} players", {"team": grids.text("Team"), "player": grids.text("Player"), **shared})
    with right:
        columns = {"team": grids.text("Team"), "began": grids.text("From"), **shared, "unit": grids.text("Unit")}
        if stints["inferred"].any():
            columns["reason"] = grids.text("Inferred because")
        grids.show(stints, f"{game_id} stints", columns)


@cached(entries=32)
def _game(season: Season, game_id: str, team: str) -> tuple[go.Figure, pd.DataFrame, pd.DataFrame]:
    def own_first(table: pd.DataFrame) -> pd.DataFrame:
        return table.sort_values("team", key=lambda teams: teams != team, kind="stable")

    box, stints = own_first(rotations.box_score(season, game_id)), own_first(rotations.game_stints(season, game_id))
    units = [own.map(labels.short_units(season, str(side), own)) for side, own in stints.groupby("team")["lineup"]]
    return _timeline(season, game_id, box, stints), box, stints.assign(unit=pd.concat(units))


def _timeline(season: Season, game_id: str, box: pd.DataFrame, stints: pd.DataFrame) -> go.Figure:
    teams, length = box["team"].unique().tolist(), stints["end"].max()
    spells, margins = rotations.player_stints(season, game_id), rotations.margins(season, game_id, teams[0])
    panels: list[tuple[str, int, list[dict[str, Any]], dict[str, Any]]] = []
    if len(margins):
        panels.append((f"{teams[0]} lead", MARGIN_PIXELS, [_margin_line(margins)], {"tickformat": "+d"}))
    for team in teams:
        players = box.loc[box["team"] == team, "player_id"].tolist()
        names = labels.short_names(season, team)
        doubts = stints[(stints["team"] == team) & stints["inferred"]]
        bars = [_bars(spells[spells["team"] == team], players), *[_hatching(doubts, len(players))] * bool(len(doubts))]
        axis: dict[str, Any] = {"range": [len(players) - 0.5, -0.5], "showgrid": False, "zeroline": False}
        axis |= {"tickvals": list(range(len(players))), "ticktext": [text.hover(names[key]) for key in players]}
        panels.append((team, ROW_PIXELS * len(players), bars, axis))

    height = sum(pixels + GAP_PIXELS for _, pixels, _, _ in panels) - GAP_PIXELS
    traces, titles, axes, top = [], [], {}, height
    for number, (title, pixels, parts, axis) in enumerate(panels, start=1):
        traces += [part | {"yaxis": f"y{number}"} for part in parts]
        axes[f"yaxis{number}"] = axis | {"domain": [(top - pixels) / height, top / height], "fixedrange": True}
        place = {"xref": "paper", "yref": "paper", "x": 0, "y": top / height, "yanchor": "bottom"}
        titles.append(place | {"text": f"<b>{text.hover(title)}</b>", "showarrow": False})
        top -= pixels + GAP_PIXELS
    periods = labels.period_starts(season.games.set_index("game_id").loc[[game_id]].iloc[0], length)
    return charts.figure(
        traces,
        height + 70,
        xaxis=charts.period_axis(periods) | {"range": [0, length / 60], "anchor": f"y{len(panels)}"},
        shapes=charts.period_lines(periods),
        annotations=titles,
        barmode="overlay",
        showlegend=False,
        **axes,
    )


def _margin_line(margins: pd.DataFrame) -> dict[str, Any]:
    return {
        "x": [0, *margins["time"] / 60],
        "y": [0, *margins["margin"]],
        "mode": "lines",
        "line": {"shape": "hv", "color": charts.GREY, "width": 1.5},
        "fill": "tozeroy",
        "fillcolor": charts.FAINT,
        "hovertemplate": "%{y:+d} in minute %{x:.0f}<extra></extra>",
    }


def _bars(spells: pd.DataFrame, players: list[str]) -> dict[str, Any]:
    roomy = spells["plus_minus"].where(spells["minutes"] >= 1)
    return {
        "type": "bar",
        "orientation": "h",
        "base": (spells["start"] / 60).tolist(),
        "x": spells["minutes"],
        "y": spells["player_id"].map(players.index),
        "width": 0.82,
        "marker": {
            "color": spells["plus_minus"].fillna(0).astype(float),
            "colorscale": charts.LESS_TO_MORE,
            "cmin": -STRONGEST_SHADE,
            "cmax": STRONGEST_SHADE,
        },
        "text": ["" if pd.isna(points) else f"{points:+d}" for points in roomy],
        "constraintext": "none",
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": "black", "size": 12},
        "hovertext": [
            f"{text.hover(spell['player'])}<br>{spell['began']} to {spell['ended']}, {spell['minutes']:.1f} min"
            f"<br>Plus-minus: {text.signed(spell['plus_minus'], 0)}"
            for spell in spells.to_dict("records")
        ],
        "hoverinfo": "text",
    }


def _hatching(doubts: pd.DataFrame, rows: int) -> dict[str, Any]:
    """Bars as tall as the team's whole panel."""
    return {
        "type": "bar",
        "name": "Inferred",
        "orientation": "h",
        "base": (doubts["start"] / 60).tolist(),
        "x": doubts["minutes"],
        "y": [(rows - 1) / 2] * len(doubts),
        "width": rows,
        "marker": {"color": "rgba(0,0,0,0)", "pattern": {"shape": "/", "fgcolor": charts.ORANGE, "solidity": 0.2}},
        "hoverinfo": "skip",
    }
