from datetime import date

import pandas as pd
import streamlit as st

from lineups import ratings
from lineups.season import labels
from lineups.season.games import main_team
from lineups.ui import grids, page, pick, text, url
from lineups.ui.analysis import player_view

EVERYONE = "everyone"


def pick_date() -> str | None:
    """The last date whose games count, unless that is the season's last."""
    dates = season.games["date"].dropna()
    if dates.nunique() < 2:
        return None
    first, last = date.fromisoformat(dates.min()), date.fromisoformat(dates.max())
    with st.sidebar:
        until = url.day("Ratings as of", "until", first, last, last, help="Games up to and including this date count.")
    return until.isoformat() if until < last else None


def show_league(table: pd.DataFrame) -> None:
    with st.container(horizontal=True, gap="medium"):
        names = {EVERYONE: "All"} | table.set_index("team")["team_name"].sort_values().to_dict()
        team = EVERYONE if own else url.select("Team", "of", names, format_func=names.get, width=240)
        usual = int(round(table["minutes"].max() / 10, -1))
        least = url.number("Minimum minutes", "least", 0, 100_000, usual, step=50, width=160)
    if team != EVERYONE:
        table = player_view.rated(season, until, prior, str(team))
    table = table[table["minutes"] >= least]
    if table.empty:
        page.empty("Nobody played that long. Lower the minimum of minutes.")
    grids.show(
        table, "ratings", f"{pick.season_name()} ratings", height=grids.tall(table), hide=["team_name"] if own else []
    )
    st.caption(
        "A rating is what a player adds to the score in place of an average one, allowing for team-mates and "
        "opponents. Players whose intervals overlap widely can't be told apart."
    )
    if team != EVERYONE:
        st.caption("Games and minutes are those for this team. A rating is from the player's games for any team.")
    elif not own:
        st.caption("Players are shown with their latest team, and with their games and minutes for all of them.")


page.start("Players", "Who is good, at which end of the court, and how sure can you be?")
season = pick.season()
until, (prior_name, prior) = pick_date(), pick.prior(season)
if own := main_team(season):  # its opponents' players are here only for a game or two
    names = {EVERYONE: "The whole team"} | {player: season.names[player] for player in labels.short_names(season, own)}
else:
    names = {EVERYONE: "The whole league"} | dict(sorted(season.names.items(), key=lambda pair: pair[1]))
player = url.select("Player", "profile", names, format_func=names.get, width=380)

table = None
with page.refusals():
    try:
        table = player_view.rated(season, until, prior)
    except ratings.CannotRate as error:
        advice = " Choose a player to see minutes and partners." if player == EVERYONE else ""
        st.info(f"There are no ratings: {text.markdown(text.with_team_names(str(error)))}.{advice}")
    else:
        st.caption(text.markdown(table.attrs["basis"].format(prior=pick.season_title(prior_name))))

if player != EVERYONE:
    if table is not None:
        player_view.show_rating(table, player)
    player_view.show_minutes(season, player)
    player_view.show_seasons(season, player)
elif table is not None:
    show_league(table)
