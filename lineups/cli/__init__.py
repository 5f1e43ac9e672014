"""The `lineups` command. Commands import what they need when they run, so that `--help` is quick."""

import atexit
import gc
import os

import typer

from lineups import use_one_thread
from lineups.cli import (
    ahead,
    box,
    chain,
    forecast,
    game,
    options,
    paper,
    plan,
    ratings,
    record,
    roster,
    seasons,
    slate,
    story,
    tables,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(seasons.seasons)
app.command("import")(seasons.import_)
app.command()(seasons.fetch)
app.command()(seasons.names)
app.command()(roster.roster)
app.command()(seasons.remove)
app.command()(seasons.undo)
app.command()(seasons.redo)
app.command()(seasons.stints)
app.command()(box.box)
app.command()(box.shots)
app.command(cls=forecast.WithModels)(forecast.forecast)
app.command(cls=forecast.WithModels)(forecast.backtest)
app.command()(record.record)
app.command()(game.simulate)
app.command()(game.matchups)
app.command()(game.live)
app.command()(slate.slate)
app.command()(slate.scout)
app.command()(story.story)
app.command()(ahead.series)
app.command()(ahead.outlook)
app.command()(ratings.ratings)
app.command(cls=tables.WithTables)(tables.table)
app.command()(plan.plan)
app.command()(paper.paper)
app.add_typer(chain.app, name="chain")


@app.callback(invoke_without_command=True)
def dashboard(context: typer.Context) -> None:
    """Which five players a team will use, and for how long. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        gc.disable()  # loading makes no garbage, and looking for it would delay the start
        from lineups.ui import server

        gc.freeze()
        gc.enable()
        server.serve()


def main() -> None:
    """Run a command. What the user can mend is one line on standard error, never a traceback."""
    use_one_thread()
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps what NumPy could use again
    atexit.register(gc.freeze)  # so that Python doesn't search a season for garbage on its way out
    try:
        app()
    except (ValueError, OSError) as error:
        typer.echo(f"Error: {options.with_flags(str(error))}", err=True)
        raise SystemExit(1) from error
