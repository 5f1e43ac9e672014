import streamlit as st

from lineups import comparison
from lineups.comparison import ZERO
from lineups.forecast import MODELS
from lineups.ui import accuracy, grids, page, pick, text

page.start("League", "How well do a team's first games predict how long each of its five-player units will play?")
season = pick.season()
split = accuracy.pick_split(season)
name = pick.season_name()

untested = accuracy.games_played(season, split.regulation_only, split.playoffs) <= split.train_games
if untested.all():
    st.info("No games are left to test on, so this shows how the models fit the games that they learnt from.")
    split = split._replace(on_training=True)
else:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        split = accuracy.pick_games(split, "Later games")
        st.markdown(
            f"**{text.markdown(name)}**, learning from each team's first {text.count(split.train_games, 'game')}."
        )
    if split.on_training:
        st.info("The models have seen these games, so this shows how they fit, not how well they forecast.")
    elif untested.any():
        st.info(f"Left out, for want of a later game: {text.markdown(', '.join(untested.index[untested]))}.")

with page.refusals(), st.spinner("Forecasting every team…"):
    units, errors, figures = accuracy.league_results(season, split)
accuracy.show_errors(errors)
accuracy.show_scatters(figures)

st.subheader("By team", anchor=False)
st.caption("Each model's RMSE in minutes. Click a heading to sort, or a team's row to open it.")
teams = comparison.team_errors(units)
clicked = grids.show(
    teams,
    f"{name} errors by team",
    {
        "team": grids.text("Team"),
        **{f"{model}_rmse_minutes": grids.decimal(model.capitalize()) for model in MODELS},
        f"{ZERO}_rmse_minutes": grids.decimal("Predicting zero"),
        "games": grids.count("Games predicted"),
        "units": grids.count("Units"),
        "unseen_share": grids.share("Time in new units", help="Units never seen in the training games."),
    },
    on_select="rerun",
    selection_mode="single-cell",
).selection.cells
if clicked:
    page.go("Team", team=teams["team"].iloc[clicked[0][0]])

with st.container(horizontal=True):
    grids.download(units, f"{name} units", "Every unit's predictions (CSV)")
    grids.download_workbook(lambda: comparison.workbook(season, split), name, "The league's workbook (Excel)")
