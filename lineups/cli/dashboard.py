"""`lineups` with no command."""

import gc

import typer


def dashboard(context: typer.Context) -> None:
    """Which five players a team will use, and for how long. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        gc.disable()  # loading makes no garbage, and looking for it would delay the start
        from lineups.ui import server

        gc.freeze()
        gc.enable()
        server.serve()
