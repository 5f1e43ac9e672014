from datetime import date
from typing import Any

import streamlit as st

from lineups import forecast
from lineups.cache import memoize
from lineups.forecast.ahead.standings import NoOutlook
from lineups.season import labels
from lineups.season.games import all_games
from lineups.season.nights import date_range, opening_night
from lineups.team import Requests
from lineups.team.rosters import rosters_of
from lineups.ui import charts, grids, page, pick, text, url
from lineups.ui.analysis import outlook_chart

CHANGES_SHOWN = 6
outlook = memoize(8)(forecast.outlook)


def pick_date() -> str | None:
    if all_games(season)["date"].isna().all() or not (usual := opening_night(season, date.today()).date):
        return None
    about = "Only earlier games are used."
    return url.day("As of", "as_of", *date_range(season), date.fromisoformat(usual), help=about, width=160).isoformat()


def pick_requests() -> Requests:
    """Absences and moves, for the rest of the season."""
    names = rosters_of(season, prior).names
    players: dict[str, Any] = {"options": sorted(names, key=names.__getitem__), "format_func": names.get}
    out = url.several("Out for the season", "absent", **players, placeholder="Nobody", width=280)
    moving = url.several("Changing teams", "moving", **players, placeholder="Nobody", max_selections=8, width=280)
    moves = []
    for key in moving:
        options = ["", *pick.teams_in_order(season, season.all_teams)]
        label = f"{text.markdown(names[key])} goes to"
        if team := url.select(label, f"to-{key}", options, format_func=(teams | {"": "Choose a team"}).get, width=240):
            moves.append(f"{key}={team}")
    return forecast.read_news(season, without=out, moves=moves, prior=prior)


def show_changes() -> None:
    sides = []
    for row in table[table["team"].isin(minutes["team"])].to_dict("records"):
        worth = f"{text.signed(row['points_change'])} points a game, and {text.signed(row['wins_change'])} wins"
        sides.append(
            (f"{teams[row['team']]}: {worth}", minutes[minutes["team"] == row["team"]].head(CHANGES_SHOWN), "")
        )
    grids.cards(list(sides), "outlook-players")
    st.caption("Minutes a game in the rest of the season, with games missed.")
    grids.download(minutes, "outlook-players", f"{name} minutes before and after")


page.start("Outlook", "How many games will each team win, and what would a trade or an absence change?")
season = pick.season(needs_games=False)
_, prior = pick.prior(season)
teams = labels.team_names(season)
with page.refusals():
    with st.container(horizontal=True, vertical_alignment="bottom"):
        day, news = pick_date(), pick_requests()
    try:
        table, minutes = outlook(season, day, news=news, prior=prior)
    except NoOutlook as lack:
        page.empty(text.sentence(str(lack)))

name, best = f"{pick.season_name()} outlook", table.iloc[0]
if len(minutes):
    show_changes()
st.markdown(
    f"**{pick.team_title(season, best['team'])}** are expected to win most: **{best['predicted_wins']:.0f}** games, "
    f"and from {best['low_wins']} to {best['high_wins']} in 8 seasons of 10."
)
charts.show(outlook_chart.wins_chart(table, teams), "wins", "Each team's wins so far, and at the end of the season")
grids.show(table, "outlook", name, height=grids.tall(table))
