"""A team's roster on a date, and corrections to it, in the staged season or a saved one."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

import streamlit as st

from lineups import importing
from lineups.library.priors import prior_season
from lineups.season import Season, labels
from lineups.season.calendar import date_after_all
from lineups.season.games import all_games
from lineups.team.roster_table import corrections, roster_table
from lineups.team.rosters import rosters_of
from lineups.ui import grids, lists, pick, text, url
from lineups.ui.data import saving, uploads
from scrapers.game import Move

A_YEAR = timedelta(days=366)


def show(name: str, season: Season, *, can_correct: bool) -> None:
    teams, titles = pick.teams_in_order(season, season.all_teams), labels.team_names(season)
    with st.container(horizontal=True):
        team = url.select("Roster of", "roster", teams, format_func=titles.get, width=260)
        day = _pick_date(season)
    try:
        table = roster_table(season, day, team)
    except ValueError as error:
        st.info(text.markdown(text.sentence(str(error))), icon=":material/info:")
        return
    grids.show(
        table, "roster", f"{pick.season_name()} {team} roster", hide=["team"], height="content", label="Roster (CSV)"
    )
    if not can_correct:
        return
    names, members = rosters_of(season, prior_season(season)).names, table["player_id"].tolist()
    others = sorted(names.keys() - set(members), key=names.__getitem__)
    key = f"{name} {team} {day} {len(season.rosters)} {len(members)}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        joining = lists.one(
            "Player to add",
            others,
            lambda player: names.get(player, player),
            index=None,
            placeholder="Choose, or type a new name",
            accept_new_options=True,
            key=f"joining {key}",
            width=260,
        )
        joining = (joining or "").strip()
        _button("Add to the roster", key, name, partial(corrections, date=day, add=[(joining, team)]), bool(joining))
        leaving = lists.one("Player to drop", members, names.__getitem__, index=None, key=f"leaving {key}", width=260)
        _button("Drop from the roster", key, name, partial(corrections, date=day, drop=[leaving]), bool(leaving))
    st.caption("A correction holds from this date, until a later game, transaction or roster says otherwise.")


def _pick_date(season: Season) -> str | None:
    """None if the games have no dates, since the roster is then known only after them all."""
    if len(season.games) and season.games["date"].isna().all():
        return None
    end = date_after_all(season)
    dates = [date.fromisoformat(one) for one in (end, *all_games(season)["date"].dropna())]
    about = "Before that day's games, with its transactions."
    chosen = url.day("On", "roster_date", min(dates) - A_YEAR, max(dates) + A_YEAR, dates[0], help=about, width=160)
    return chosen.isoformat()


def _button(
    label: str, key: str, name: str, correct: Callable[[Season], tuple[list[Move], list[str]]], is_ready: bool
) -> None:
    if name == pick.UPLOAD:
        change, then = partial(uploads.correct, uploads.staging(), correct), uploads.share
    else:
        change, then = partial(importing.correct_rosters, name, correct), None
    saving.button(label, f"{label} {key}", change, then, disabled=not is_ready)
