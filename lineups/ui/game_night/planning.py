"""The Planner's own controls, and its plans."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from lineups import planner
from lineups.cache import memoize
from lineups.forecast.one_game.slates import Slate
from lineups.minutes.context import League
from lineups.season import Season, labels
from lineups.season.nights import When
from lineups.team import Requests, select
from lineups.ui import pick, text, url
from lineups.ui.game_night import choices

NOBODY = "none"


@memoize(32)
def baseline(league: League, team: str, night: When, last_games: int | None) -> planner.Baseline:
    """From the team's games before that night, or only from the last few of them."""
    games, played = league.games(team), league.played(team, night)
    if last_games and last_games < played:
        games = select(league.season, team, league.keep._replace(since=games.games["date"].iloc[played - last_games]))
    return planner.baseline(games, prior=league.prior, date=night.date, game_id=night.game_id)


@memoize(16)
def planned(base: planner.Baseline, requests: Requests) -> tuple[planner.Plan, pd.DataFrame]:
    """The plan without an opponent, and the minutes of those who have any."""
    plan = replace(planner.plan(base, requests), opponent=None)
    return plan, planner.player_table(plan).query("minutes_before + minutes_planned > 0")


class Drawn(NamedTuple):
    plan: planner.Plan
    sheet: pd.DataFrame
    habits: pd.DataFrame
    units: pd.DataFrame
    picture: str
    verdict: list[str]


@memoize(4)
def drawn_up(plan: planner.Plan, opponent: str | None, their_requests: Requests) -> Drawn:
    """The plan, set against its opponent, with all that is shown of its sheet."""
    plan = planner.against(plan, opponent, their_requests) if opponent else plan
    sheet, units = planner.game_sheet(plan), planner.unit_table(plan)
    units = units.assign(
        unit=units["lineup"].map(plan.five),
        minutes_planned=units["seconds_planned"] / 60,
        minutes_before=units["seconds_before"] / 60,
    )
    return Drawn(plan, sheet, planner.habit_table(plan), units, planner.picture(plan), planner.verdict(plan, sheet))


def pick_window(season: Season) -> int | None:
    """How many of the team's last games to learn from, if not all."""
    if season.games["date"].isna().any():
        return None
    windows = {0: "All games so far", **{count: f"The last {count} games" for count in (5, 10, 20, 40)}}
    with st.sidebar:
        about = "The latest games always count for most."
        return url.select("Learn from", "window", windows, format_func=windows.get, help=about) or None


def pick_opponent(tonight: Slate, team: str) -> str | None:
    """By default, whoever the team meets that night."""
    season, night = tonight.season, tonight.when
    if not (others := [other for other in pick.teams_in_order(season, tonight.league.teams) if other != team]):
        return None
    with st.sidebar:
        names = {NOBODY: "None"} | {other: labels.team_names(season)[other] for other in others}
        usual = tonight.opponent(tonight.game_of(team), team) or NOBODY
        chosen = url.select("Opponent", f"against-{team}-{night.name}", names, usual, format_func=names.get)
    return None if chosen == NOBODY else chosen


def edit_requests(tonight: Slate, team: str) -> Requests:
    """Draw the requests of every page, and then a coach's rules, which hold for the team on every date."""
    choices.edit(tonight, team)
    season, night, requests = tonight.season, tonight.when, tonight.news(team)
    names, short = {**requests.signings, **tonight.league.names}, labels.short_names(season, team)
    known = {key: short.get(key) or names[key] for key in tonight.team_news(team).roster.index}
    first, second, *_ = *known.values(), "A", "B"
    left, right = st.columns(2)
    with left:
        offered = dict.fromkeys([*known, *sorted(requests.named_in)])
        about = "On court for the last twelfth of the game: four minutes in the NBA."
        closers = url.several(
            "Closers", f"closers-{team}", offered, format_func=names.get, placeholder="As usual", help=about
        )
        longest = _typed("Longest spell", f"longest-{team}", f"{first}=8", "Minutes without a rest.")
    with right:
        apart = _typed("Keep apart", f"apart-{team}", f"{first}+{second}", "At most one of each group is on court.")
        stagger = _typed("Stagger", f"stagger-{team}", f"{first}+{second}", "At least one of each group is on court.")
    others = sorted({one.night for one in st.session_state["choices"] if one.team == team} - {night.name})
    if others and not requests.named:
        st.caption(text.markdown(f"Who is out, starters and minutes are kept by date. You set some for {others[-1]}."))
    return planner.with_rules(season, team, requests, apart=apart, stagger=stagger, closers=closers, longest=longest)


def _typed(label: str, key: str, example: str, about: str) -> list[str]:
    more: dict[str, Any] = {
        "placeholder": f"Such as {example}",
        "help": f"{about} Separate several with commas.",
        "max_chars": 500,
    }
    typed = url.bind(
        label,
        key,
        "",
        read=lambda texts: texts[-1][:500],
        write=lambda value: [value],
        draw=lambda **binding: st.text_input(label, **binding, **more),
    )
    return [entry.strip() for entry in re.split(choices.BETWEEN_ENTRIES, typed) if entry.strip()]
