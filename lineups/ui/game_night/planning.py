"""The Planner's own controls, and its plans."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import streamlit as st

from lineups import planner
from lineups.cache import memoize
from lineups.forecast.one_game.slates import Slate
from lineups.minutes.context import League
from lineups.season import Season, labels
from lineups.season.nights import When
from lineups.season.units import SEPARATOR, members
from lineups.team import Requests, select
from lineups.ui import lists, page, pick, text, url
from lineups.ui.game_night import choices

NOBODY = "none"
MOST_GROUPS = 20


@memoize(32)
def baseline(league: League, team: str, night: When, last_games: int | None) -> planner.Baseline:
    """From the team's games before that night, or only from the last few of them."""
    games, played = league.games(team), league.played(team, night)
    if last_games and last_games < played:
        games = select(league.season, team, league.keep._replace(since=games.games["date"].iloc[played - last_games]))
    return planner.baseline(games, prior=league.prior, date=night.date, game_id=night.game_id)


@memoize(16)
def planned(base: planner.Baseline, requests: Requests, leeway: int = 0) -> tuple[planner.Plan, pd.DataFrame]:
    """The plan without an opponent, improved within `leeway` minutes, and the minutes of those who have any."""
    if leeway:
        plan = planner.improve(planned(base, requests)[0], leeway)
    else:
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
    with page.more_settings():
        about = "The latest games always count for most."
        return url.select("Learn from", "window", windows, format_func=windows.get, help=about) or None


def pick_opponent(tonight: Slate, team: str) -> str | None:
    """By default, whoever the team meets that night."""
    season, night = tonight.season, tonight.when
    if not (others := [other for other in pick.teams_in_order(season, tonight.league.teams) if other != team]):
        return None
    names = {NOBODY: "None"} | {other: labels.team_names(season)[other] for other in others}
    usual = tonight.opponent(tonight.game_of(team), team) or NOBODY
    chosen = url.select("Opponent", f"against-{team}-{night.name}", names, usual, format_func=names.get)
    return None if chosen == NOBODY else chosen


def edit_requests(tonight: Slate, team: str) -> Requests:
    """Draw the choices of every page, and then a coach's groups, which hold for the team on every date."""
    choices.edit(tonight, team)
    requests = tonight.news(team)
    known = {**requests.signings, **tonight.league.names}
    names = {key: known[key] for key in [*tonight.team_news(team).roster.index, *sorted(requests.named_in)]}
    left, right = st.columns(2)
    with left:
        apart = _pick_groups("Keep apart", f"apart-{team}", names, "At most one of a group is on court.")
    with right:
        staggered = _pick_groups("Stagger", f"stagger-{team}", names, "At least one of a group is on court.")
    return replace(requests, apart=apart, staggered=staggered)


def pick_leeway(base: planner.Baseline) -> int:
    """The minutes by which a better plan may move anyone's time. There is none without ratings."""
    if not base.ratings:
        return 0
    words = {0: "No", **{minutes: f"±{minutes} min" for minutes in (2, 4, 6, 8)}}
    about = "Moves minutes to those who rate best, within your choices. Nobody's time moves by more than this."
    return url.switch("Suggest better minutes", "improve", words, format_func=words.get, help=about)


def _pick_groups(label: str, key: str, names: dict[str, str], about: str) -> tuple[frozenset[str], ...]:
    """A list for each group in the link, and an empty one for the next."""
    held = [members(item) for item in url.held(key)[:MOST_GROUPS]]
    if gone := {player for group in held for player in group} - names.keys():
        url.notice(f"Taken off *{label}*: {text.count(len(gone), 'player')} whom the team doesn't have that night.")
    groups = [kept for group in held if (kept := [player for player in dict.fromkeys(group) if player in names])]
    url.put(key, [SEPARATOR.join(group) for group in groups])
    shown = groups + [[]] * all(len(group) > 1 for group in groups)
    widgets = [f"{key}-{place}" for place in range(len(shown))]

    def change() -> None:
        url.put(key, [SEPARATOR.join(group) for widget in widgets if (group := st.session_state[widget])])

    for place, (widget, group) in enumerate(zip(widgets, shown, strict=True)):
        st.session_state[widget] = group
        lists.several(
            f"{label}, group {place + 1}" if place else label,
            names,
            format_func=names.get,
            key=widget,
            on_change=change,
            placeholder="Another group" if place else "Two or more players",
            help=about,
            label_visibility="collapsed" if place else "visible",
        )
    return tuple(dict.fromkeys(frozenset(group) for group in groups if len(group) > 1))
