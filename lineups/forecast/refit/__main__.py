from pathlib import Path
from typing import Annotated

import typer

from lineups import library
from lineups.forecast import parameters
from lineups.forecast.availability import read_available
from lineups.forecast.refit.fitting import fit


def refit(
    seasons: Annotated[list[str], typer.Argument(help="Two or more imported seasons.")],
    available: Annotated[Path, typer.Option(help="A folder with SEASON.csv.gz for each: who could play.")],
    out: Annotated[Path, typer.Option(help="The file to write.")] = parameters.FILE,
    seed: int = 1,
) -> None:
    """Fit the forecast model's parameters."""
    loaded = {name: library.load(name) for name in seasons}
    lists = {name: (season, read_available(season, available / f"{name}.csv.gz")) for name, season in loaded.items()}
    parameters.write(fit(lists, seed), out)
    typer.echo(f"Wrote {out}.")


typer.run(refit)
