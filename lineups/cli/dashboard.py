"""`lineups` with no command."""

import typer


def dashboard(context: typer.Context) -> None:
    """Which five players a team will use, and for how long. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        from lineups.ui import server

        server.serve()
