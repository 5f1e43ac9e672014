import streamlit as st

from lineups.season import labels
from lineups.season.games import NO_GAMES, main_team
from lineups.ui import grids, lists, page, pick, text
from lineups.ui.data import current
from lineups.ui.evaluation import accuracy

TEAMS_NAMED = 8


def lead_on() -> None:
    """The two places where most visitors are going."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        page.link("Next game", "Who plays tonight, and for how long?")
        if own:
            page.link("Rotations", "The team's rotations")
            return
        names = {code: labels.team_name(season, code) for code in season.teams}
        codes, ask = sorted(names, key=names.__getitem__), "Go to your team"
        code = lists.one(
            ask, codes, names.__getitem__, index=None, placeholder=ask, label_visibility="collapsed", width=260
        )
        if code:
            page.go("Team", team=code)


def show_teams() -> None:
    st.subheader("By team", anchor=False)
    words = "RMSE" if view == "units" else "mean miss"
    st.caption(f"Each model's {words} in minutes. Click a heading to sort, or a team's row to open it.")
    errors = accuracy.team_errors(asked, view)
    clicked = grids.show(errors, "errors", f"{name} errors by team", hide=accuracy.hidden(errors, view), pickable=True)
    if clicked is not None:
        page.go("Team", team=clicked["team"])


page.start("League", "Who will be on court, and for how long? This page tests that forecast on games already played.")
season = pick.season(needs_games=False)
current.offer(season)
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
headline = st.container()
lead_on()
view, split = accuracy.pick_view(split, "Later games" if len(untested) < len(played) else None)
asked = accuracy.ask(season, prior, split, own)
with headline, page.refusals():
    verdict = accuracy.verdict(asked, view)
games = text.count(split.train_games, "game")
learnt = f"the first {games} of {pick.team_title(season, own)}" if own else f"each team's first {games}"
tested = "those same games" if split.on_training else "the later games"
where = "your upload" if pick.is_upload() else text.markdown(pick.season_title())
headline.markdown(f"Given {learnt} in **{where}**, the forecast of {tested} {verdict}")

if len(untested) == len(played):
    st.info("No games are left to test on, so this shows how the models fit the games that they learnt from.")
elif split.on_training:
    st.info("The models have seen these games, so this shows how they fit, not how well they forecast.")
elif len(untested):
    left_out = ", ".join(pick.team_title(season, code) for code in untested[:TEAMS_NAMED])
    more = f" and {len(untested) - TEAMS_NAMED} more" if len(untested) > TEAMS_NAMED else ""
    st.info(f"Left out, for want of a later game: {left_out}{more}.")

accuracy.show_errors(asked, view)
accuracy.show_scatters(asked, view)
grids.download(accuracy.compared(asked, view), "compared", f"{name} {view}", f"The predictions for all {view} (CSV)")
if not own:
    show_teams()
accuracy.offer_workbook(asked, name)
