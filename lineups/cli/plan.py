"""`lineups plan`: the smallest change to a team's substitutions that gives the wanted minutes."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import typer

HABITS_SHOWN = 8
DAY = ["%Y-%m-%d"]


def plan(
    season: Annotated[str, typer.Argument(help="A name from `lineups seasons`.")],
    team: Annotated[str, typer.Option(help="The team's code, such as DEN.")],
    out: Annotated[Path, typer.Option(help="The CSV file to write, with a row for each unit.")],
    minutes: Annotated[list[str] | None, typer.Option(metavar="PLAYER=28", help="Minutes in one game.")] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="Rule a player out.")] = None,
    apart: Annotated[list[str] | None, typer.Option(metavar="PLAYER+PLAYER", help="Never on court together.")] = None,
    train_games: Annotated[int | None, typer.Option(help="Plan as after the team's first N games.")] = None,
    first: Annotated[
        datetime | None, typer.Option("--from", formats=DAY, help="In place of the last 20 games.")
    ] = None,
    last: Annotated[datetime | None, typer.Option("--to", formats=DAY, help="In place of the last 20 games.")] = None,
    playoffs: Annotated[bool, typer.Option("--playoffs", help="Count playoff games too.")] = False,
    rates: Annotated[Path | None, typer.Option(help="Also write the planned rates per second, as a matrix.")] = None,
    habits: Annotated[Path | None, typer.Option(help="Also write the habits that change.")] = None,
    sheet: Annotated[Path | None, typer.Option(help="Also write a typical game: .html to print, else CSV.")] = None,
) -> None:
    """Plan the smallest change to a team's substitutions that gives the minutes you want."""
    from lineups import export, library, planner
    from lineups.lab import chain_files
    from lineups.season import find_team

    games = library.load(season)
    team = find_team(games, team)
    requests = planner.parse_requests(games, team, minutes or (), without or (), apart or ())
    dates = (first.date() if first else date.min, last.date() if last else date.max) if first or last else None
    history = planner.recent(games, team, train_games=train_games, dates=dates, playoffs=playoffs)
    result = planner.plan(planner.baseline(history), requests)
    changes = planner.habit_table(result)

    export.write(out, planner.unit_table(result))
    if rates:
        export.write(rates, chain_files.matrix_table(result.rotation.chain))
    if habits:
        export.write(habits, changes)
    if sheet:
        spells = planner.game_sheet(result)
        export.write(sheet, planner.printable(result, spells) if sheet.suffix == ".html" else spells)

    typer.echo(f"{team}, from {len(history.games)} of its games. Minutes in one game:")
    for player in planner.player_table(result).query("minutes_before + minutes_planned >= 0.1").itertuples():
        typer.echo(f"  {player.player:<26}{player.minutes_before:5.1f} → {player.minutes_planned:4.1f}")
    if change := planner.starting_change(result):
        typer.echo(change)
    typer.echo("Habits to change, largest first:" if len(changes) else planner.no_habits(result))
    for habit in changes["habit"].head(HABITS_SHOWN):
        typer.echo(f"  {habit}")
