"""`lineups chain`: fit, analyse, repair, invert and sample any Markov chain, from and to CSV."""

from pathlib import Path
from typing import Annotated

import typer

from lineups.cli.options import Out

app = typer.Typer(
    help="Fit, analyse, repair, invert and sample any Markov chain.", no_args_is_help=True, rich_markup_mode=None
)

MAX_STEPS = 10_000_000
# Inverting gives every allowed jump its own variable.
MAX_INVERTED_STATES = 500

Matrix = Annotated[Path, typer.Argument(help="CSV with the states' names as its header and first column.")]
Target = Annotated[Path, typer.Option(help="CSV with the columns state and share.")]
Allowed = Annotated[Path | None, typer.Option(help="Matrix of 0 and 1. The diagonal says whether a state may stay.")]
Continuous = Annotated[bool, typer.Option("--continuous", help="Rates in continuous time, not probabilities.")]


@app.command()
def fit(
    sequences: Annotated[
        Path, typer.Argument(help="CSV with a row a visit: state, and perhaps sequence and duration.")
    ],
    out: Out,
    shares: Annotated[Path | None, typer.Option(help="Also write the observed shares, as a target file.")] = None,
    column: Annotated[str, typer.Option(help="The column of states.")] = "state",
    by: Annotated[str, typer.Option(help="The column that tells sequences apart.")] = "sequence",
    wide: Annotated[bool, typer.Option("--wide", help="Each row is one sequence: its name, then its states.")] = False,
    continuous: Annotated[bool, typer.Option("--continuous", help="Insist on durations, which give rates.")] = False,
) -> None:
    """Fit the most likely chain to sequences. With a duration column it is in continuous time."""
    import pandas as pd

    from lineups import export, markov
    from lineups.lab import chain_files
    from lineups.markov.chain import listed

    file = chain_files.load(sequences)
    runs = chain_files.read_wide_sequences(file) if wide else chain_files.read_sequences(file, column, by)
    if continuous and runs.times is None:
        raise ValueError(f"{sequences}: Continuous time needs a duration column, with how long each visit lasted.")
    chain = markov.fit(*runs)
    export.write(out, chain_files.matrix_table(chain))
    if shares:
        export.write(shares, pd.DataFrame({"state": chain.states, "share": markov.observed_shares(*runs)}))
    typer.echo(
        f"Sequences: {len(runs.states):,}. Visits: {sum(map(len, runs.states)):,}. "
        f"Time: {'continuous' if chain.continuous else 'discrete'}. States: {listed(chain.states)}. "
        f"Absorbing: {len(markov.absorbing_states(chain))}. Closed classes: {len(markov.closed_classes(chain))}."
    )


@app.command()
def analyse(
    matrix: Matrix,
    out: Out,
    reach: Annotated[list[str] | None, typer.Option(help="Add the expected wait for this state. Repeatable.")] = None,
    sequences: Annotated[Path | None, typer.Option(help="Also print the log-likelihood of these visits.")] = None,
    continuous: Continuous = False,
) -> None:
    """Say where a chain ends up from each state, and how long it takes to reach others."""
    from lineups import export, markov
    from lineups.lab import chain_files

    chain = chain_files.read_chain(chain_files.load(matrix), continuous)
    if sequences:
        runs = chain_files.read_sequences(chain_files.load(sequences))
        typer.echo(f"Log-likelihood: {markov.log_likelihood(chain, *runs):.6g}.")
    export.write(out, chain_files.analysis_table(chain, reach or ()))


@app.command()
def repair(
    matrix: Matrix,
    target: Target,
    out: Out,
    continuous: Continuous = False,
    allowed: Allowed = None,
    paper: Annotated[bool, typer.Option("--paper", help="Solve the paper's program exactly as printed.")] = False,
    changes: Annotated[Path | None, typer.Option(help="Also write the changed entries.")] = None,
) -> None:
    """Change a chain as little as possible, so that the target is its equilibrium."""
    from lineups import export, markov
    from lineups.lab import chain_files

    chain = chain_files.read_chain(chain_files.load(matrix), continuous)
    shares = chain_files.read_target(chain_files.load(target), chain.states)
    mask = chain_files.read_mask(chain_files.load(allowed), chain.states) if allowed else None
    result = markov.repair(chain, shares, allowed=mask, paper=paper)
    export.write(out, chain_files.matrix_table(result.chain))
    if changes:
        export.write(changes, chain_files.changes_table(result))
    typer.echo(
        f"Entries changed: {len(result.changes.sources):,}. Total change: {result.total:.6g}. "
        f"Constraint violation: {result.violation:.1e}."
    )
    if not markov.is_irreducible(result.chain):
        typer.echo("This chain splits into closed groups, so a run won't reach the target. Without --paper it would.")


@app.command()
def invert(
    target: Target,
    out: Out,
    continuous: Continuous = False,
    allowed: Allowed = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Each seed gives another valid chain.")] = None,
) -> None:
    """Build a chain whose equilibrium is the target, from only the jumps that are allowed."""
    from lineups import export, markov
    from lineups.lab import chain_files

    shares = chain_files.read_target(chain_files.load(target))
    if len(shares) > MAX_INVERTED_STATES:
        raise ValueError(f"{target}: It has more than the limit of {MAX_INVERTED_STATES} states.")
    mask = chain_files.read_mask(chain_files.load(allowed), list(shares)) if allowed else None
    chain = markov.invert(shares, mask, continuous=continuous, seed=seed)
    export.write(out, chain_files.matrix_table(chain))
    typer.echo(
        f"States: {len(shares):,}. Jumps: {chain.jumps.nnz:,}. "
        f"Distance from the target: {markov.long_term_error(chain, shares):.1e}."
    )


@app.command()
def sample(
    matrix: Matrix,
    out: Out,
    steps: Annotated[int, typer.Option(min=1, max=MAX_STEPS, help="The number of visits.")] = 1000,
    continuous: Continuous = False,
    start: Annotated[str | None, typer.Option(help="The first state. By default, the matrix's first.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="The same seed gives the same run.")] = None,
) -> None:
    """Simulate a run of a chain, in the form that `fit` reads."""
    import pandas as pd

    from lineups import export, markov
    from lineups.lab import chain_files

    chain = chain_files.read_chain(chain_files.load(matrix), continuous)
    run = markov.sample(chain, steps, start=start, seed=seed)
    table = pd.DataFrame({"step": range(len(run.states)), "state": chain.names(run.states.tolist())})
    export.write(out, table.assign(duration=run.times) if continuous else table)
    if len(table) < steps:
        typer.echo(f"The run ends at visit {len(table):,}, in {table['state'].iloc[-1]!r}, which is never left.")
