"""One game: both teams' stints on a timeline under the score margin, and their box scores."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from lineups import rotations
from lineups.cache import memoize
from lineups.rotations.one_game import COUNTS, NO_EVENTS
from lineups.season import Season, labels
from lineups.ui import charts, grids, text

MARGIN_PIXELS, ROW_PIXELS = 130, 21
STRONGEST_SHADE = 12  # points of plus-minus
SHOOTING = {"field_goals": ("fgm", "fga"), "threes": ("fg3m", "fg3a"), "free_throws": ("ftm", "fta")}
COLLEGE_NOTE = (
    "Here a free throw counts for those who were on court at the foul. College box scores count it for those on court "
    "as it is shot, so their plus-minus can differ."
)
BOX_NOTE = "Counted from the play-by-play. The totals leave out rebounds and turnovers of the whole team."


def show_game(season: Season, game_id: str, team: str) -> None:
    """The timeline, then each team's box score and the units' stints."""
    show_timeline(season, game_id, team)
    show_tables(season, game_id, team)


def show_timeline(
    season: Season, game_id: str, team: str, above: Sequence[charts.Panel] = (), title: tuple[str, str] | None = None
) -> None:
    panels, _, stints = _game(season, game_id, team)
    length = stints["end"].max()
    periods = labels.period_starts(season.games.set_index("game_id").loc[[game_id]].iloc[0], length)
    figure = charts.stacked([*above, *panels], periods, length, title)
    charts.show(figure, "game", "The course of the game, and when each player was on court")
    scored = stints["plus_minus"].notna()
    notes = ["Each bar is a player's stint."]
    if scored.any():
        notes.append("Its number is the plus-minus: blue was won, orange lost.")
    if not scored.all():
        notes.append("Where there is no number, the points were not recorded.")
    if stints["inferred"].any():
        notes.append("Hatched time is **inferred**: the source doesn't settle who was on court.")
    st.caption(" ".join(notes))


def show_tables(season: Season, game_id: str, team: str) -> None:
    _, box, stints = _game(season, game_id, team)
    for side, lines in box.groupby("team", sort=False):
        _show_box(labels.team_name(season, str(side)), lines, f"{game_id} {side} box score")
    st.caption(NO_EVENTS if box["points"].isna().all() else BOX_NOTE)
    if season.games.set_index("game_id")["league"][game_id].startswith("college"):
        st.caption(COLLEGE_NOTE)
    st.markdown("**Stints**")
    grids.show(stints, "game-stints", f"{game_id} stints")


def _show_box(team: str, lines: pd.DataFrame, name: str) -> None:
    """One team's players as a box score prints them, over their totals. The download has the plain numbers."""
    shown = lines
    if lines["points"].notna().all():
        totals = lines[["minutes", *COUNTS]].sum().to_frame().T.astype(dict.fromkeys(COUNTS, "Int64"))
        shown = pd.concat([lines, totals.assign(player="Total", starter=False)], ignore_index=True)
        shown["reb"] = shown["oreb"] + shown["dreb"]
        for column, (made, tried) in SHOOTING.items():
            shown[column] = shown[made].astype(str) + "-" + shown[tried].astype(str)
    st.markdown(f"**{text.markdown(team)}**")
    grids.compact(shown.assign(time=(shown["minutes"] * 60).map(labels.clock)), "box-score")
    grids.download(lines, "game-players", name, f"Box score of {text.markdown(team)} (CSV)")


@memoize(32)
def _game(season: Season, game_id: str, team: str) -> tuple[list[charts.Panel], pd.DataFrame, pd.DataFrame]:
    def own_first(table: pd.DataFrame) -> pd.DataFrame:
        return table.sort_values("team", key=lambda teams: teams != team, kind="stable")

    box, stints = own_first(rotations.box_score(season, game_id)), own_first(rotations.game_stints(season, game_id))
    units = [own.map(labels.short_units(season, str(side), own)) for side, own in stints.groupby("team")["lineup"]]
    return _timeline(season, game_id, box, stints), box, stints.assign(unit=pd.concat(units))


def _timeline(season: Season, game_id: str, box: pd.DataFrame, stints: pd.DataFrame) -> list[charts.Panel]:
    teams = box["team"].unique().tolist()
    spells, margins = rotations.player_stints(season, game_id), rotations.margins(season, game_id, teams[0])
    panels = []
    if len(margins):
        title = f"{labels.team_name(season, teams[0])}: lead"
        panels.append(charts.Panel(title, MARGIN_PIXELS, [_margin_line(margins)], {"tickformat": "+d"}))
    for team in teams:
        players = box.loc[(box["team"] == team) & box["player_id"].isin(spells["player_id"]), "player_id"].tolist()
        names = labels.short_names(season, team)
        doubts = stints[(stints["team"] == team) & stints["inferred"]]
        bars = [_bars(spells[spells["team"] == team], players)]
        if len(doubts):
            bars.append(_hatching(doubts, len(players)))
        axis: dict[str, Any] = {"range": [len(players) - 0.5, -0.5], "showgrid": False, "zeroline": False}
        axis |= {"tickvals": list(range(len(players))), "ticktext": [text.hover(names[key]) for key in players]}
        panels.append(charts.Panel(labels.team_name(season, team), ROW_PIXELS * len(players), bars, axis))
    return panels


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
        "textfont": {"color": "black", "size": 12, "shadow": "0 0 2px white"},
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
