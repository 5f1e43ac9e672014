"""The filters that the Rotations and Lineups pages share, and the tables that they give."""

from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from lineups.cache import memoize
from lineups.season import Season, labels, team_games
from lineups.season.games import games_with_plays
from lineups.season.situations import CLUTCH, GARBAGE_TIME
from lineups.tables import catalogue
from lineups.tables.catalogue import Query
from lineups.team import Filter, TeamGames
from lineups.ui import page, pick, text, url
from lineups.ui.cache import disk_cached

WIDEST_MARGIN = 30
SPANS = {"all": "All", "last": "Last few", "dates": "Dates"}
# These tables take the whole league to work out, if only for their percentiles.
LEAGUE_WIDE = ("teams", "groups", "on-off", "with-or-without")


def pick_filter(season: Season, team: str | None) -> Filter:
    """Those filters that the records of a team, or of all, allow, in the sidebar."""
    games, has_playoffs, has_plays = _records(season, team)
    if games.empty:
        who = pick.team_title(season, team) if team else "This season"
        page.empty(f"{who} has no regular-season or playoff game here.")
    chosen: dict[str, Any] = {}
    with st.sidebar:
        if len(games) > 1:
            chosen |= _pick_span(games)
        if games["venue"].nunique() > 1:
            venue = url.switch("Venue", "venue", ["both", "home", "away"], format_func=str.capitalize)
            chosen["venue"] = None if venue == "both" else venue
        names = labels.team_names(season)
        if len(opponents := sorted(games["opponent"].dropna().unique(), key=names.__getitem__)) > 1:
            against = url.several("Opponents", "opponent", opponents, format_func=names.get, placeholder="All")
            chosen["opponents"] = tuple(against)
        regulation = int(games["regulation_periods"].max())
        periods = {period: labels.period_name(period, regulation) for period in range(1, regulation + 2)}
        chosen["periods"] = tuple(url.several("Periods", "period", periods, format_func=periods.get, placeholder="All"))
        if has_plays:
            chosen |= _pick_score()
        if has_playoffs:
            chosen["playoffs"] = url.toggle("Count playoff games", "playoffs")
    return Filter(**chosen)


def _pick_score() -> dict[str, Any]:
    def read(texts: list[str]) -> tuple[int, int]:
        low, high = map(int, texts)
        if not -WIDEST_MARGIN <= low <= high <= WIDEST_MARGIN:
            raise ValueError("no such range")
        return low, high

    label, about = "Score margin", "The team's lead, negative when it trails. The two ends take all beyond them."
    low, high = url.bind(
        label,
        "score_margin",
        (-WIDEST_MARGIN, WIDEST_MARGIN),
        read=read,
        write=lambda ends: [str(end) for end in ends],
        draw=lambda **binding: st.slider(label, -WIDEST_MARGIN, WIDEST_MARGIN, help=about, **binding),
    )
    chosen = {
        "margin_from": low if low > -WIDEST_MARGIN else None,
        "margin_to": high if high < WIDEST_MARGIN else None,
        "clutch": url.toggle("Clutch time only", "clutch", help=text.sentence(CLUTCH)),
        "without_garbage": url.toggle("Leave out garbage time", "no_garbage", help=text.sentence(GARBAGE_TIME)),
    }
    if not chosen["without_garbage"]:
        chosen["only_garbage"] = url.toggle("Garbage time only", "only_garbage")
    return chosen


def _pick_span(games: pd.DataFrame) -> dict[str, Any]:
    dates = games["date"].dropna()
    span = url.switch("Games", "games", list(SPANS)[: 3 if len(dates) else 2], format_func=SPANS.get)
    if span == "last":
        most = int(games["team"].value_counts().max())
        return {"last_games": url.slider("Last games", "last", 1, most, min(10, most))}
    if span == "dates":
        first, last = date.fromisoformat(dates.min()), date.fromisoformat(dates.max())
        since, until = url.day("From", "from", first, last, first), url.day("To", "to", first, last, last)
        return {"since": since.isoformat(), "until": until.isoformat()}
    return {}


@memoize(64)
def _records(season: Season, team: str | None) -> tuple[pd.DataFrame, bool, bool]:
    """The team's games, whether the playoffs add to them, and whether any has its score play by play."""
    games = team_games(season, playoffs=True)
    games = games[games["team"] == team] if team else games
    return games, games["game_type"].nunique() > 1, not games_with_plays(season).isdisjoint(games["game_id"])


def table(name: str, query: Query) -> pd.DataFrame:
    """`catalogue.table`, cached."""
    return (_on_disk if name in LEAGUE_WIDE else _in_memory)(query.season, name, query)


@memoize(128)
def _in_memory(season: Season, name: str, query: Query) -> pd.DataFrame:
    return catalogue.table(name, query)


@disk_cached(64)
def _on_disk(season: Season, name: str, query: Query) -> pd.DataFrame:
    return catalogue.table(name, query)


def describe(season: Season, team: str, keep: Filter) -> TeamGames:
    """Apply the filters and say what they kept. If that is nothing, the page ends."""
    try:
        selection = catalogue.selected(season, team, keep)
    except ValueError as error:
        page.empty(f"{text.markdown(text.sentence(str(error)))} Loosen them in the sidebar.")
    games, dates = selection.games, selection.games["date"].dropna()
    span = f", {' to '.join(dict.fromkeys([dates.min(), dates.max()]))}" if len(dates) else ""
    minutes = selection.spells["seconds"].sum() / 60
    st.markdown(f"**{pick.team_title(season, team)}**: {text.count(len(games), 'game')}{span}, {minutes:,.0f} minutes.")
    describe_time(keep)
    return selection


def describe_time(keep: Filter) -> None:
    """Say which part of each game is kept."""
    if keep.clutch:
        st.caption(f"Only **clutch time** counts: {CLUTCH}.")
    if keep.without_garbage:
        st.caption(f"**Garbage time** is left out: {GARBAGE_TIME}.")
    if keep.only_garbage:
        st.caption(f"Only **garbage time** counts: {GARBAGE_TIME}.")
    bounds = {"at least": keep.margin_from, "at most": keep.margin_to}
    if limits := [f"{words} {bound:+d}" for words, bound in bounds.items() if bound is not None]:
        st.caption(f"Only the time when the **team's lead** is {' and '.join(limits)} counts.")
