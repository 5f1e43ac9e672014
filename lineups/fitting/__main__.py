from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from lineups import library
from lineups.fitting.examples import PastSeason
from lineups.fitting.game import fit_game_chain
from lineups.fitting.networks import fit_networks
from lineups.fitting.steady_teams import steady_teams
from lineups.forecast.evaluation.availability import read_available
from lineups.game import parameters as chain_parameters
from lineups.library.priors import prior_name
from lineups.minutes import parameters as network_parameters
from lineups.minutes.context import League
from lineups.team import Filter

STEADY_TEAMS = 100


def refit(
    seasons: Annotated[list[str], typer.Argument(help="Two or more imported seasons, the earliest first.")],
    available: Annotated[Path, typer.Option(help="A folder with SEASON*.csv.gz for each: who could play.")],
    seed: int = 1,
    chain_only: Annotated[bool, typer.Option("--chain-only", help="Keep the networks as they are.")] = False,
) -> None:
    """Fit the networks, and then the game chain on what they forecast."""
    loaded, keep = {name: library.load(name) for name in seasons}, Filter(playoffs=True)
    pasts, older = {}, None
    for name, season in loaded.items():
        lists = read_available(season, *sorted(available.glob(f"{name}*.csv.gz")))
        # Only one of these seasons may be a prior, so that no bundled one has a part in the fit.
        pasts[name] = PastSeason(League(season, keep, loaded.get(prior_name(season) or ""), lists), older)
        older = season
    simulated, simulated_lists = steady_teams(STEADY_TEAMS, np.random.default_rng(seed))
    steady = PastSeason(League(simulated, keep, None, simulated_lists))
    if not chain_only:
        network_parameters.write(fit_networks(pasts, steady, seed), network_parameters.FILE)
    networks = network_parameters.read(network_parameters.FILE)
    chain_parameters.write(fit_game_chain(pasts, steady, networks, seed), chain_parameters.FILE)
    typer.echo(f"Wrote the parameters to {network_parameters.FILE.parent}.")


typer.run(refit)
