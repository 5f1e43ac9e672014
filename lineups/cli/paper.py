"""`lineups paper`: the paper's tables and figures, computed afresh beside the printed values."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import pandas as pd

    from lineups.paper.experiments import Progress

PARTS = ("1", "2", "3", "4", "figures")
NOTES = {
    "1": "Table I: long-term test error. Each printed cell is one random chain, so it differs from our mean by about "
    "our standard deviation.",
    "2": "Table II: fixed less naive short-term error. Ours takes the expectation of each prediction where the paper "
    "draws it, so ours lacks the noise that fills the print's small cells.",
    "3": "Table III: sparsity. The paper's stints come from other pages, so it has other units. The program "
    "has many optima, and ours changes fewer rates than the one that the paper's solver found.",
    "4": "Table IV: long-term errors. The hidden Markov model depends on its random starts, and the test error picks "
    "the best of them, as in the paper. No one equilibrium has both errors printed for it on preproglucacon, whose "
    "training and test shares are 0.115 apart. Seconds depend on the machine.",
    "figures": "Figures 1 to 3: RMSE in seconds. The paper has other stints, and it doesn't say which of the naive "
    "chain's equilibria it took. We take the one reached from the starters.",
}


def paper(
    parts: Annotated[list[str] | None, typer.Argument(help="Any of 1, 2, 3, 4 and figures. By default, all.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for the CSV files and figures.html.")] = Path("paper-results"),
    holson: Annotated[Path | None, typer.Option(help="For Table IV: the Holson data, a patient a row.")] = None,
    preproglucacon: Annotated[Path | None, typer.Option(help="For Table IV: the gene, a base a row.")] = None,
    season: Annotated[str, typer.Option(help="For Table III and the figures.")] = "nba-2015-16",
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    quick: Annotated[bool, typer.Option("--quick", help="Fewer and shorter simulations.")] = False,
) -> None:
    """Reproduce Tables I to IV and Figures 1 to 3 of the paper behind the fixed model."""
    from lineups import export, library
    from lineups.lab import chain_files
    from lineups.paper import experiments
    from lineups.season.games import require_games

    if unknown := sorted(set(parts or ()) - set(PARTS)):
        raise ValueError(f"There is no part {unknown[0]!r}. The parts are {', '.join(PARTS)}.")
    chosen = set(parts or PARTS)
    # Read all input first, so that a wrong file is not found after minutes of simulation.
    if holson and preproglucacon:
        patients = chain_files.read_wide_sequences(chain_files.load(holson)).states
        bases = chain_files.read_sequences(chain_files.load(preproglucacon), "preproglucacon").states[0]
    elif "4" in chosen:
        needs = "Table IV needs --holson and --preproglucacon: those data sets of R's markovchain package, as CSV."
        if parts or holson or preproglucacon:
            raise ValueError(needs)
        typer.echo(f"{needs} It is left out.")
        chosen.remove("4")
    if chosen & {"3", "figures"}:
        games = require_games(library.load(season))
    out.mkdir(parents=True, exist_ok=True)

    if "1" in chosen:
        draws, longest = (3, 10_000) if quick else (20, 1_000_000)
        _report("1", experiments.table_one(seed, draws, longest, _bar("Table I")), out / "table-1.csv")
    if "2" in chosen:
        _report("2", experiments.table_two(seed, 50 if quick else 1000, _bar("Table II")), out / "table-2.csv")
    if "3" in chosen:
        _report("3", experiments.table_three(games, _bar("Table III")), out / "table-3.csv")
    if "4" in chosen:
        starts = (1 if quick else 25) if find_spec("hmmlearn") else 0
        _report("4", experiments.table_four(patients, bases, starts, seed, _bar("Table IV")), out / "table-4.csv")
        if not starts:
            typer.echo("The hidden Markov model is left out. It needs the extra: pip install 'lineups[hmm]'")
    if "figures" in chosen:
        from lineups.ui.lab.paper_figures import figures_page

        points = experiments.figure_points(games, _bar("Figures"))
        errors = experiments.figure_errors(points)
        _report("figures", errors, out / "figure-errors.csv")
        export.write(out / "figure-points.csv", points)
        export.write(out / "figures.html", figures_page(points, errors).encode())
    typer.echo(f"\nWritten to {out}.")


def _bar(title: str) -> "Progress":
    from rich.console import Console
    from rich.progress import track

    return lambda steps: track(steps, title, console=Console(stderr=True), transient=True)


def _report(part: str, table: "pd.DataFrame", file: Path) -> None:
    from lineups import export

    export.write(file, table)
    digits = 3 if part in ("1", "2") else 6
    typer.echo(f"\n{NOTES[part]}\n{table.to_string(index=False, na_rep='', float_format=lambda x: f'{x:.{digits}g}')}")
