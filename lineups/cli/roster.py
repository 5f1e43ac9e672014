"""`lineups roster`."""

from pathlib import Path
from typing import Annotated

import typer

from lineups.cli.options import Prior, SeasonName, Team
from lineups.cli.seasons import pairs, say


def roster(
    season: SeasonName,
    out: Annotated[Path | None, typer.Option(help="The CSV file to write. A correction needs none.")] = None,
    date: Annotated[
        str | None,
        typer.Option(metavar="2025-01-31", help="Before this date's games. By default, after all that is stored."),
    ] = None,
    team: Team = None,
    prior: Prior = None,
    add: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER=TEAM", help="Store that he is on this team from that date.")
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="Store that he is off his team from that date.")
    ] = None,
) -> None:
    """Export who is on each team on a date, or correct it."""
    from lineups import export, importing, library
    from lineups.library.priors import USUAL
    from lineups.tables.columns import rounded
    from lineups.team.roster_table import HOW_TO_KNOW, corrections, roster_table

    if not (out or add or drop):
        raise ValueError("give --out to export the rosters, or --add or --drop to correct them")
    if add or drop:
        joining = pairs(add, "a player and a team")
        said = importing.correct_rosters(
            season, lambda held: corrections(held, date, joining, drop or (), prior or USUAL, team)
        )
        say(*said)
    if out:
        loaded = library.shared(season)
        table = roster_table(loaded, date, team, prior or USUAL)
        export.write(out, rounded(table, "roster"))
        say(f"Wrote {len(table):,} players to {out}.")
        if not team and (unknown := sorted(set(loaded.all_teams) - set(table["team"]))):
            say(f"Nothing is known of who is on {', '.join(unknown)}. {HOW_TO_KNOW}.")
