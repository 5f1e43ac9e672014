"""`lineups forecast` and `lineups backtest`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

SeasonName = Annotated[str, typer.Argument(help="A name from `lineups seasons`.")]
Out = Annotated[Path, typer.Option(help="The CSV file to write.")]
Team = Annotated[str | None, typer.Option(help="One team. By default, all.")]
Model = Annotated[Literal["fixed", "naive"], typer.Option(help="Naive and fixed are the paper's chains.")]
By = Annotated[Literal["lineup", "player"], typer.Option(help="What each row is.")]
RegulationOnly = Annotated[bool, typer.Option("--regulation-only", help="First drop games that went to overtime.")]
Playoffs = Annotated[bool, typer.Option("--playoffs", help="Add the playoffs to the regular season.")]


def forecast(
    season: SeasonName,
    out: Out,
    team: Team = None,
    train_games: Annotated[int | None, typer.Option(min=1, help="Learn from each team's first games.")] = None,
    horizon: Annotated[int | None, typer.Option(min=1, help="Games to forecast. By default, the rest.")] = None,
    model: Model = "fixed",
    by: By = "lineup",
    regulation_only: RegulationOnly = False,
    playoffs: Playoffs = False,
) -> None:
    """Forecast the playing time of units or players."""
    from lineups import export, library
    from lineups.forecast import forecast

    table = forecast(
        library.load(season),
        team,
        model=model,
        by=by,
        train_games=train_games,
        horizon=horizon,
        regulation_only=regulation_only,
        playoffs=playoffs,
    )
    out.write_bytes(export.csv_bytes(table))
    typer.echo(f"Wrote {len(table):,} rows to {out}.")
