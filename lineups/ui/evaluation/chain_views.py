"""The Team page's views of its Markov chains."""

import pandas as pd
import streamlit as st

from lineups import forecast, markov
from lineups.cache import memoize
from lineups.comparison import Split
from lineups.forecast import chains
from lineups.forecast.rows import OTHER_UNITS
from lineups.season import Season, labels
from lineups.season.games import main_team
from lineups.team import TeamGames, select
from lineups.ui import charts, grids, page, pick, text, url
from lineups.ui.cache import disk_cached
from lineups.ui.evaluation import chain_charts

VIEWS = {"units": "Main units", "stuck": "Getting stuck", "changes": "Changed rates", "league": "All teams"}
# The naive chain is shown as it is. Every other model's chain is that one, repaired.
REPAIRED = [model for model in forecast.MODELS if model != "naive"]
# What a download calls the columns whose names lack a unit.
UNITS = {
    "before": "times_a_game_before",
    "after": "times_a_game_after",
    "rate_before": "rate_per_second_before",
    "rate_after": "rate_per_second_after",
    "match": "match_share",
}
UNITS_DRAWN = 10
GAMES_SIMULATED = 100
# A closed class with more units or games than this has them folded away.
LONGEST_LIST = 8


def show(season: Season, team: str, split: Split, name: str, prior: Season | None) -> None:
    st.caption(
        "The paper treats a team as moving from one five-player unit to another as often as it really did: a Markov "
        "chain. The naive model is that chain's long run. The other models predict without it, and the paper's "
        "program then repairs the chain until its long run is their prediction."
    )
    view = url.switch("Part", "part", VIEWS, format_func=VIEWS.get, label_visibility="collapsed")
    with page.refusals():
        if view == "units":
            _show_units(season, team, split, name, prior)
        elif view == "stuck":
            _show_stuck(season, team, split, name)
        elif view == "changes":
            _show_changes(season, team, split, name, prior)
        else:
            _show_league(season, split)


@memoize(32)
def naive_chain(season: Season, team: str, split: Split) -> markov.Chain:
    return chains.naive_chain(training_games(season, team, split))


@memoize(32)
def training_games(season: Season, team: str, split: Split) -> TeamGames:
    return select(season, team, split.keep).first(split.train_games)


@memoize(32)
def repaired(season: Season, team: str, split: Split, model: str, prior: Season | None = None) -> markov.Repair:
    return forecast.model_chain(season, team, model=model, prior=prior, **split.training)


@disk_cached(8)
def league_table(season: Season, split: Split) -> pd.DataFrame:
    return chains.repair_table(season, **split.training)


def _short(season: Season, team: str, lineups: pd.Series) -> dict[str, str]:
    return labels.short_units(season, team, lineups) | {"": OTHER_UNITS}


def _pick_model(models: list[str]) -> str:
    model = url.switch("Chain", "model", models, "fixed", format_func=str.capitalize)
    st.caption(f"**{model.capitalize()}.** {forecast.MODELS[model].about}")
    return model


def _show_units(season: Season, team: str, split: Split, name: str, prior: Season | None) -> None:
    own, naive = training_games(season, team, split), naive_chain(season, team, split)
    model = _pick_model(["naive", *REPAIRED])
    repair = None if model == "naive" else repaired(season, team, split, model, prior)
    chain = repair.chain if repair else naive
    shares = markov.equilibrium(chain, None if repair else chains.starting_shares(own))
    units = chains.main_units(chain, shares, own.game_minutes * 60, UNITS_DRAWN)
    units = chain_charts.lettered(units, _short(season, team, units["lineup"]))
    left, right = st.columns([2, 3], vertical_alignment="center")
    with left:
        graph = chain_charts.units_graph(units, chain, repair.changes if repair else None)
        charts.show(graph, "graph", "The main units, and the substitutions that lead from one to another")
    with right:
        keyed = units.assign(unit=units["letter"] + ": " + units["unit"]).drop(columns=["state", "letter"])
        grids.show(keyed, "main-units", f"{name} {model} main units", height="content")
    state = "a unit, or all those not yet seen together" if "" in chain.states else "a unit"
    st.caption(
        f"**{pick.team_title(season, team)}**: the {len(units)} busiest of {text.count(len(chain.states), 'state')}. "
        f"A state is {state}. A larger circle plays more, and a thicker arrow is a more frequent change. Coloured "
        "arrows differ from the substitutions really made. The minutes are the chain's long run, and are the model's "
        "under Units."
    )


def _show_stuck(season: Season, team: str, split: Split, name: str) -> None:
    own, naive = training_games(season, team, split), naive_chain(season, team, split)
    st.markdown(
        "The **naive** chain substitutes exactly as the team did. A unit that only ever ended games was never "
        "replaced, and some units were only ever replaced by one another. Each is a **closed class**: once the chain "
        "is in one, it stays for good. The **fixed** chain changes a few rates, and keeps going."
    )
    closed, repair = chains.closed_units(own), repaired(season, team, split, "fixed")
    if len(closed):
        loops = closed[closed["closed_class"].duplicated(keep=False)]
        st.markdown(
            f"{pick.team_title(season, team)}, over {text.count(len(own.games), 'game')}: "
            f"**{text.count(closed['closed_class'].nunique() - loops['closed_class'].nunique(), 'absorbing unit')}** "
            f"and **{text.count(loops['closed_class'].nunique(), 'closed loop')}** of several units. Loops take "
            f"{text.percent(loops['naive_share'].sum())} of the naive chain's time in the long run."
        )
    seed = url.number("Simulation number", "seed", 1, 9999, 1, width=160)
    pair = {"naive": naive, "fixed": repair.chain}
    runs = {model: chains.long_run(own, chain, GAMES_SIMULATED, seed) for model, chain in pair.items()}
    if game := chains.stuck_from(runs["naive"], naive):
        number = closed.set_index("lineup").loc[runs["naive"]["lineup"].iloc[-1], "closed_class"]
        st.markdown(
            f"In this simulation the naive chain gets stuck during **simulated game {game}** of {GAMES_SIMULATED}, "
            f"in closed class {number}."
        )
    both = pd.concat(run.assign(model=model) for model, run in runs.items())
    left, right = st.columns(2)
    with left:
        charts.show(chain_charts.run_chart(both, "changes", "Changes of unit in the game", "d"), "changes")
    with right:
        charts.show(chain_charts.run_chart(both, "match", "Time so far that matches the real shares", ".0%"), "match")
    grids.download(both.rename(columns=UNITS), "simulation", f"{name} simulation")

    st.subheader("Closed classes", anchor=False)
    if closed.empty:
        page.empty("Every unit of this team leads to every other, so the naive chain never gets stuck.")
    grids.download(closed, "closed-classes", f"{name} closed classes")
    rates, games = _changed_rates(own, repair, closed), chains.closed_games(own, closed)
    closed = closed.assign(unit=closed["lineup"].map(_short(season, team, closed["lineup"])))
    for number, units in closed.groupby("closed_class"):
        with st.container(border=True):
            _show_class(own, units, games[games["closed_class"] == number], rates[rates["frees_class"].isin([number])])


def _show_class(own: TeamGames, units: pd.DataFrame, games: pd.DataFrame, rates: pd.DataFrame) -> None:
    """One closed class: the rates that free it, its units, and links to the games that ended in it."""
    kind = f"A loop of {len(units)} units" if len(units) > 1 else "An absorbing unit"
    share = f"{units['naive_share'].sum():.1%} of the naive chain's time"
    st.markdown(f"**{units['closed_class'].iloc[0]}. {kind}**, with {share}")
    if len(rates):  # a team with one unit has nowhere to go
        grids.plain(rates, "freeing-rates")
    with st.expander("Its units and games") if max(len(units), len(games)) > LONGEST_LIST else st.container():
        grids.plain(units.assign(minutes=units["seconds"] / 60), "closed-classes")
        with st.container(horizontal=True):
            for game_id, title in labels.game_names(games, labels.team_names(own.season)).items():
                page.link("Rotations", text.markdown(f"Game {title}"), team=own.team, rotation="game", game=game_id)


def _changed_rates(own: TeamGames, repair: markov.Repair, closed: pd.DataFrame) -> pd.DataFrame:
    rates = chains.freeing_first(chains.changed_rates(own.season, repair, own.game_minutes * 60), closed)
    rates = rates.assign(unit=rates["from_lineup"].map(_short(own.season, own.team, rates["from_lineup"])))
    return rates.drop(columns="words").rename(columns=UNITS)


def _show_changes(season: Season, team: str, split: Split, name: str, prior: Season | None) -> None:
    own = training_games(season, team, split)
    model = _pick_model(REPAIRED)
    changes = _changed_rates(own, repaired(season, team, split, model, prior), chains.closed_units(own))
    if changes.empty:
        page.empty("The team's own substitutions already give these shares of time, so nothing was changed.")
    target = "its share of the training games" if model == "fixed" else "the time forecast for it"
    st.markdown(
        f"The least change to the team's substitutions that gives each unit {target} in the long run: "
        f"**{text.count(len(changes), 'rate')}**."
    )
    grids.download(changes, "changed-rates", f"{name} {model} changed rates")
    # Plain tables wrap, where a grid would cut a substitution of several players short.
    frees = changes["frees_class"].notna()
    if frees.any():
        st.subheader("Rates that free a closed class", anchor=False)
        st.caption("The classes are numbered as under Getting stuck.")
        grids.plain(changes[frees], "changed-rates")
    if not frees.all():
        st.subheader("Other rates, largest first" if frees.any() else "Largest first", anchor=False)
        with st.container(height=grids.tall(changes[~frees]), border=False):
            grids.plain(changes[~frees], "changed-rates")


def _show_league(season: Season, split: Split) -> None:
    st.markdown("The paper's Table III: of all the rates that the fix could change, it changes very few.")
    table = league_table(season, split)
    if own_team := main_team(season):
        table = table[table["team"] == own_team]
    table = table.assign(team_name=table["team"].map(labels.team_names(season)))
    grids.show(table, "repairs", f"{pick.season_name()} fixes", height=grids.tall(table))
