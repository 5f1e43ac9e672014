import pandas as pd
import streamlit as st

from lineups import rotations
from lineups.cache import memoize
from lineups.season import Season
from lineups.season.games import main_team
from lineups.tables import catalogue
from lineups.team import Filter
from lineups.ui import page, pick, text, url
from lineups.ui.analysis import filters, lineup_views

TEAM_VIEWS = {
    "units": page.View("Units and groups", lineup_views.groups),
    "best": page.View("Best fives", lineup_views.best_fives),
    "on_off": page.View("On and off", lineup_views.on_off),
    "with": page.View("With or without", lineup_views.with_or_without),
    "shots": page.View("Shot chart", lineup_views.shot_map),
    "rates": page.View("Player numbers", lineup_views.player_rates),
}
LEAGUE_VIEWS = {
    "league": page.View("League's groups", lineup_views.groups),
    "teams": page.View("League's teams", lineup_views.teams),
}
WITH_RATINGS = ("units", "best", "on_off", "league")


@memoize(64)
def team_rating(season: Season, team: str, keep: Filter) -> pd.Series:
    return rotations.team_rating(catalogue.selected(season, team, keep)).iloc[0]


def describe_team(season: Season, team: str, keep: Filter) -> None:
    selection, whole = filters.describe(season, team, keep), team_rating(season, team, keep)
    unscored, uncounted = selection.unrecorded_share("points_for"), selection.unrecorded_share("possessions_for")
    rated, rate = pd.notna(whole["net_rating"]), f"+/- per {selection.game_minutes:g} min"
    if rated:
        st.caption(
            f"The team scored **{whole['offensive_rating']:.1f}** and allowed **{whole['defensive_rating']:.1f}** "
            f"points per 100 possessions: a **net rating** of **{text.signed(whole['net_rating'])}**. *Low* to *high* "
            "is a 95% interval for luck alone. Where it spans zero, the minutes are too few to say who is ahead."
        )
    if unscored == 1:
        st.info("Points were not recorded, so there is no plus-minus and there are no ratings.")
    elif unscored:
        st.info(
            f"Points were not recorded for {unscored:.1%} of this time. A plus-minus that includes any of it is a "
            f"dash, and *{rate}* covers only the minutes with a score."
        )
    if uncounted and unscored < 1:
        extent = f" for {uncounted:.1%} of this time, which the ratings leave out" if rated else ""
        st.info(f"Possessions were not recorded{extent}. *{rate}* needs none: it is the margin over a game's length.")


page.start("Lineups", "Which players do well together, why, and how sure can you be?")
season = pick.season()
views = TEAM_VIEWS | LEAGUE_VIEWS if len(season.teams) > 1 and not main_team(season) else TEAM_VIEWS
view = url.switch("Show", "lineups", views, format_func=lambda key: views[key].title, label_visibility="collapsed")
team = pick.team(season) if view in TEAM_VIEWS else None
keep = filters.pick_filter(season, team)
prior = pick.prior(season)[1] if view in WITH_RATINGS else None
if team:
    describe_team(season, team, keep)
else:
    filters.describe_time(keep)
if keep.margin_from is not None or keep.margin_to is not None:
    st.caption(
        "With this filter, go by the ratings. The +/- is biased: it counts the basket that takes the margin out of the "
        "range, but not the one that brings it in."
    )
views[view].show(catalogue.Query(season, keep, team, prior=prior))
