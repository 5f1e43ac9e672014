"""The Next game page's controls and chart."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import forecast
from lineups.season import Season, team_games
from lineups.season.calendar import game_days
from lineups.team import Filter, Requests, roster, select
from lineups.team.roster import GONE
from lineups.ui import charts, page, pick, text, url
from lineups.ui.cache import cached

AFTER_THE_DATA = "next"


@cached(entries=64)
def _squad(season: Season, team: str, game_id: str | None) -> pd.DataFrame:
    own, day = select(season, team, Filter(playoffs=True)), game_days(season).get(game_id or "")
    return roster(own.part(own.games[own.games["game_id"].map(game_days(season)) < day]) if day else own, day)


@cached(entries=32)
def _absentees(season: Season, pasted: str) -> tuple[frozenset[str], list[str]]:
    return forecast.read_absentees(season, pasted)


@cached(entries=32)
def tonight(season: Season, team: str, game_id: str | None, news: Requests, prior: Season | None) -> forecast.NextGame:
    return forecast.next_game(season, team, game_id, news, playoffs=True, prior=prior)


@cached(entries=64)
def _dates(season: Season, team: str) -> dict[str, str]:
    """The games that can be forecast, by name, latest first."""
    games = team_games(season, playoffs=True)
    games = games[games["team"] == team]
    # The games of the first date have nothing to be forecast from.
    games = games[games["date"] != games["date"].iloc[0]].query("number > 1")
    return {AFTER_THE_DATA: "After the last game"} | {
        game["game_id"]: _game_name(game) for game in games.to_dict("records")[::-1]
    }


def pick_game(season: Season) -> tuple[str, str | None]:
    """The team, and one of its games or `None` for the game after the end of the data."""
    team = pick.team(season, sorted(team_games(season, playoffs=True)["team"].unique()))
    names = _dates(season, team)
    with st.sidebar:
        chosen = url.select("Date", "before", names, format_func=names.get, help="Only earlier games are used.")
    game = "the game after its last one here" if chosen == AFTER_THE_DATA else f"{names[chosen]}, from earlier games"
    st.markdown(f"**{text.markdown(team)}**: {text.markdown(game)}.")
    return team, None if chosen == AFTER_THE_DATA else chosen


def pick_absentees(season: Season) -> frozenset[str]:
    """The players in a pasted list for the whole league."""
    with st.sidebar:
        pasted = _typed(st.text_area, "Absentees, whole league", "absentees", placeholder="Paste names, one a line")
        absentees, problems = _absentees(season, pasted)
        if absentees:
            st.caption("Out: " + text.markdown(", ".join(sorted(season.names[key] for key in absentees))))
        if problems:
            st.warning("\n\n".join(text.markdown(text.sentence(problem)) for problem in problems[:10]))
    return absentees


def pick_players(season: Season, team: str, game_id: str | None, absentees: frozenset[str]) -> Requests:
    """A box to tick for each player. The link holds only the ticks that differ from the first guess."""
    with page.refusals():
        squad = _squad(season, team, game_id)
    absent = dict(zip(squad["player_id"], squad["absent"], strict=True))
    changed = _held("Who can play", "ticks", set(absent))
    able = {key for key in absent if changed.get(key, not absent[key])} - absentees

    def tick(key: str) -> None:
        ticks = changed | {key: key not in able}
        url.put("ticks", [f"{'in' if on else 'out'}:{key}" for key, on in ticks.items() if on == absent[key]])

    def boxes(players: pd.DataFrame) -> None:
        for player in players.to_dict("records"):
            key = player["player_id"]
            st.session_state[f"tick-{key}"] = key in able
            label = f"{text.markdown(player['player'])} :gray[:small[{_last_game(player)}]]"
            st.checkbox(label, key=f"tick-{key}", on_change=tick, args=(key,), disabled=key in absentees)

    st.subheader("Who can play", anchor=False)
    st.caption("Those absent lately start unticked. Beside each name is the player's last game.")
    gone = squad["moved"] | (squad["games_missed"] >= GONE)
    with st.container(gap=None):
        boxes(squad[~gone])
    if gone.any():
        section = st.expander(f"Long absent or moved on ({gone.sum()})", key="gone", on_change="rerun")
        if section.open:
            with section, st.container(gap=None):
                boxes(squad[gone])
    others = sorted(season.names.keys() - absent.keys() - absentees, key=season.names.__getitem__)
    joining = others and url.several(
        "Newcomers", "joining", others, format_func=season.names.get, placeholder="From another team"
    )
    return Requests(out=frozenset(absent.keys() - able), playing=frozenset(able).union(joining), complete=True)


def pick_roles(season: Season, team: str, news: Requests) -> Requests:
    """The news, with the starters and the limits on minutes added."""
    able = sorted(news.playing, key=season.names.__getitem__)
    starters = url.several(
        "Starters",
        "starters",
        able,
        format_func=season.names.get,
        max_selections=5,
        placeholder="Let the forecast decide",
    )
    example = f"{season.names[able[0]]}=28, {season.names[able[-1]]}<=20" if able else ""
    typed = _typed(
        st.text_input, "Minutes", f"minutes-{team}", placeholder=example, help="= pins minutes and <= caps them."
    )
    with page.refusals():
        limits = forecast.read_news(season, team, minutes=filter(str.strip, typed.split(",")))
    return replace(
        news,
        starters=frozenset(starters),
        pins=limits.pins,
        caps=limits.caps,
        floors=limits.floors,
        signings=limits.signings,
    )


def minutes_chart(players: pd.DataFrame) -> go.Figure:
    """Each player's forecast and interval, and what he played if the game is past."""
    rows = {"y": [text.hover(name) for name in players["player"]], "mode": "markers"}
    minutes = players["predicted_minutes"]
    interval = {"array": players["high_minutes"] - minutes, "arrayminus": minutes - players["low_minutes"]}
    expected = {
        "name": "Forecast, with its 80% interval",
        "x": minutes,
        "marker": {"color": charts.MODELS["forecast"], "size": 11},
        "error_x": interval | {"color": charts.MODELS["forecast"], "thickness": 2, "width": 4},
        "customdata": players[["low_minutes", "high_minutes"]],
        "hovertemplate": "Forecast %{x:.1f} min (%{customdata[0]:.0f} to %{customdata[1]:.0f})<extra></extra>",
    }
    actual = {
        "name": "Actual",
        "x": players["actual_minutes"],
        "marker": {"color": charts.ACTUAL, "symbol": "diamond", "size": 10},
        "hovertemplate": "Actual %{x:.1f} min<extra></extra>",
    }
    xaxis = {"title": {"text": "Minutes", "standoff": 6}, "showgrid": True, "rangemode": "tozero", "zeroline": False}
    return charts.figure(
        [rows | expected, *[rows | actual] * bool(players["actual_minutes"].notna().any())],
        100 + 24 * len(players),
        showlegend=True,
        hovermode="y unified",
        **charts.row_layout(rows["y"], xaxis, top=36, bottom=48),
    )


def _game_name(game: dict[Any, Any]) -> str:
    day = game["date"] if pd.notna(game["date"]) else f"Game {game['number']}"
    return f"{day} {'at' if game['venue'] == 'away' else 'v'} {game['opponent']}" if pd.notna(game["opponent"]) else day


def _last_game(player: dict[Any, Any]) -> str:
    day = player["last_date"] if pd.notna(player["last_date"]) else f"game {player['last_game']}"
    since = ", moved on" if player["moved"] else f", missed {player['games_missed']}" * bool(player["games_missed"])
    return f"{day}, {player['last_seconds'] / 60:.0f} min{since}"


def _typed(widget: Callable[..., object], label: str, key: str, **more: Any) -> str:
    return url.bind(
        label,
        key,
        "",
        read=lambda texts: texts[-1],
        write=lambda typed: [typed] if typed else [],
        draw=lambda **binding: widget(label, max_chars=5000, **binding, **more),
    )


def _held(label: str, key: str, players: set[str]) -> dict[str, bool]:
    """Who is ticked in or out, as the link has it."""

    def read(texts: list[str]) -> dict[str, bool]:
        ticks = {player: {"in": True, "out": False}[state] for state, player in (item.split(":", 1) for item in texts)}
        if not ticks.keys() <= players:
            raise ValueError("not of this team")
        return ticks

    return url.bind(
        label,
        key,
        {},
        read=read,
        write=lambda ticks: [f"{'in' if on else 'out'}:{player}" for player, on in ticks.items()],
        draw=lambda **_: None,
    )
