import streamlit as st

from lineups.season.games import NO_GAMES, main_team
from lineups.ui import grids, page, pick, text
from lineups.ui.data import current
from lineups.ui.evaluation import accuracy

TEAMS_NAMED = 8


def show_teams() -> None:
    st.subheader("By team", anchor=False)
    words = "RMSE" if view == "units" else "mean miss"
    st.caption(f"Each model's {words} in minutes. Click a heading to sort, or a team's row to open it.")
    errors = accuracy.team_errors(asked, view)
    clicked = grids.show(errors, "errors", f"{name} errors by team", hide=accuracy.hidden(errors, view), pickable=True)
    if clicked is not None:
        page.go("Team", team=clicked["team"])


page.start("League")
season = pick.season(needs_games=False)
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    page.link("Next game", "Tonight's games")
    page.link("Lineups", "A team's lineups")
    page.link("Your data", "Upload your own games")
    offered = st.container(width="content")
current.offer(season, offered)
if season.games.empty:
    page.empty(text.sentence(NO_GAMES))
split = accuracy.pick_split(season)
_, prior = pick.prior(season)
name, own = pick.season_name(), main_team(season)

played = accuracy.games_played(season, split.regulation_only, split.playoffs)
if own and own in played:  # its opponents are here only for a game or two
    played, split = played[[own]], split._replace(train_games=min(split.train_games, int(played[own])))
else:
    own = None
untested = played.index[played <= split.train_games]
lead = st.container()
view, split = accuracy.pick_view(split, "Later games" if len(untested) < len(played) else None)
asked = accuracy.ask(season, prior, split, own)
with lead:
    with page.refusals():
        verdict = accuracy.verdict(asked, view)
    games = text.count(split.train_games, "game")
    learnt = f"the first {games} of {pick.team_title(season, own)}" if own else f"each team's first {games}"
    tested = "those same games" if split.on_training else "the later games"
    where = "your upload" if pick.is_upload() else text.markdown(pick.season_title())
    st.markdown(f"Given {learnt} in **{where}**, the forecast of {tested} {verdict}")
    accuracy.show_scatters(asked, view)

if len(untested) == len(played):
    st.info("No games are left to test on, so this shows how the models fit the games that they learnt from.")
elif split.on_training:
    st.info("The models have seen these games, so this shows how they fit, not how well they forecast.")
elif len(untested):
    left_out = ", ".join(pick.team_title(season, code) for code in untested[:TEAMS_NAMED])
    more = f" and {len(untested) - TEAMS_NAMED} more" if len(untested) > TEAMS_NAMED else ""
    st.info(f"Left out, for want of a later game: {left_out}{more}.")

accuracy.show_errors(asked, view)
grids.download(accuracy.compared(asked, view), "compared", f"{name} {view}", f"The predictions for all {view} (CSV)")
if not own:
    show_teams()
accuracy.offer_workbook(asked, name)
