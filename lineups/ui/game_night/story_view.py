"""A game's story: the chance of winning as a chart's top panel, its largest swings, and who was on court for them."""

import pandas as pd
import streamlit as st

from lineups.cache import memoize
from lineups.forecast import night
from lineups.forecast.one_game.game import GameForecast
from lineups.season import labels
from lineups.ui import charts, grids, text

CHANCE_PIXELS, UNITS_SHOWN = 190, 3
story, swings, gained = memoize()(night.story), memoize()(night.swings), memoize()(night.chance_gained)


def chance_panel(game: GameForecast) -> charts.Panel:
    """The first side's chance, with its largest swings numbered as in their list."""
    rows, largest = story(game), swings(game)
    minutes = [0, *rows["time"] / 60]
    chances = [rows["win_chance"].iloc[0] - rows["swing"].iloc[0], *rows["win_chance"]]
    even = {"x": [0, minutes[-1]], "y": [0.5, 0.5], "mode": "lines", "line": {"color": charts.GREY, "width": 1}}
    line = {
        "x": minutes,
        "y": chances,
        "mode": "lines",
        "line": {"shape": "hv", "color": charts.BLUE, "width": 2},
        "fill": "tonexty",
        "fillcolor": charts.PALE_BLUE,
        "text": ["Before the tip", *(rows["clock"] + rows["lead"].map(", {:+d}".format))],
        "hovertemplate": "%{text}: %{y:.0%}<extra></extra>",
    }
    marks = {
        "x": largest["time"] / 60,
        "y": largest["win_chance"],
        "mode": "markers+text",
        "marker": {"color": charts.ORANGE, "size": 15},
        "text": [str(number) for number in largest.index + 1],
        "textfont": {"color": "black", "size": 11},
        "hovertext": [text.hover(play) for play in largest["clock"] + ": " + largest["play"]],
        "hoverinfo": "text",
        "cliponaxis": False,
    }
    axis = {"range": [-0.03, 1.03], "tickvals": [0, 0.25, 0.5, 0.75, 1], "tickformat": ".0%", "zeroline": False}
    title = f"{labels.team_name(game[0].season, game[0].team)}: chance of winning"
    return charts.Panel(title, CHANCE_PIXELS, [even | {"hoverinfo": "skip"}, line, marks], axis)


def chart_title(game: GameForecast) -> tuple[str, str]:
    """The score, and a line under it, so that the picture stands alone."""
    side, fixture = game[0], game.fixture
    now, names = side.state, labels.team_names(side.season)
    own, other = fixture.score_for(side.team)
    if now.time:
        own, other = now.points or 0, (now.points or 0) - (now.lead or 0)
    heading = fixture.title(side.season)
    if pd.notna(own) and (rival := fixture.opponent(side.team)):
        scores = sorted([(own, names[side.team]), (other, names.get(rival, rival))], reverse=True)
        heading = ", ".join(f"{name} {points:.0f}" for points, name in scores)
    moment = story(game)["clock"].iloc[-1] if now.time else "Final"
    return heading, " · ".join(filter(None, (moment, fixture.date, "Lineups")))


def show_tables(game: GameForecast, name: str) -> None:
    st.subheader("The largest swings", anchor=False)
    largest = swings(game)
    numbered = largest.assign(clock=[f"{number}. {clock}" for number, clock in enumerate(largest["clock"], start=1)])
    grids.plain(numbered, "story")
    grids.download(largest, "story", f"{name} largest swings")
    grids.download(story(game), "story", f"{name} chance of winning")
    st.subheader("The chance gained with each on court", anchor=False)
    st.caption("It says who was there, and not whose doing it was. Of units, these are the best and the worst.")
    for by, title in (("player", "players"), ("lineup", "units")):
        rows, sides = gained(game, by), []
        for team, own in rows.groupby("team", sort=False):
            if by == "lineup" and len(own) > 2 * UNITS_SHOWN:
                own = pd.concat([own.head(UNITS_SHOWN), own.tail(UNITS_SHOWN)])
            sides.append((labels.team_name(game[0].season, str(team)), own, ""))
        grids.cards(list(sides), "gained")
        grids.download(rows, "gained", f"{name} chance gained by {title}")
