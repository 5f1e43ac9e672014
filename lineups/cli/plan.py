"""`lineups plan`: a game sheet that meets a coach's requests."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import typer

from lineups.cli import options

HABITS_SHOWN = 8
DAY = ["%Y-%m-%d"]
GROUP = "PLAYER+PLAYER"


@options.takes_requests
def plan(
    season: options.SeasonName,
    team: options.OneTeam,
    out: Annotated[Path, typer.Option(help="The CSV file to write, with a row for each unit.")],
    closer: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="He plays the last four minutes.")] = None,
    apart: Annotated[list[str] | None, typer.Option(metavar=GROUP, help="At most one of them is on court.")] = None,
    stagger: Annotated[list[str] | None, typer.Option(metavar=GROUP, help="At least one of them is on court.")] = None,
    longest: Annotated[list[str] | None, typer.Option(metavar="PLAYER=8", help="Most minutes at a stretch.")] = None,
    improve: Annotated[
        float | None, typer.Option(metavar="MINUTES", help="Suggest better minutes, moving nobody's by more than this.")
    ] = None,
    train_games: options.TrainGames = None,
    day: Annotated[str | None, typer.Option("--date", metavar="2025-01-31", help="The date of the game.")] = None,
    game: options.GameId = None,
    first: Annotated[datetime | None, typer.Option("--from", formats=DAY, help="Only games from this date.")] = None,
    last: Annotated[datetime | None, typer.Option("--to", formats=DAY, help="Only games up to this date.")] = None,
    playoffs: options.EarlierPlayoffs = None,
    prior: options.Prior = None,
    sheet: Annotated[Path | None, typer.Option(help="Also write the game sheet: .html to print, else CSV.")] = None,
    habits: Annotated[Path | None, typer.Option(help="Also write the substitutions that change.")] = None,
    players: Annotated[Path | None, typer.Option(help="Also write each player's minutes.")] = None,
    rates: Annotated[Path | None, typer.Option(help="Also write the planned rates per second, as a matrix.")] = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Plan a close game under your requests, and write its game sheet."""
    from lineups import export, planner
    from lineups.lab import chain_files
    from lineups.tables.columns import rounded

    slate = options.open_slate(season, prior, team=team, train_games=train_games, date=day, game_id=game)
    team, news = typed.for_game(slate, team)
    requests = planner.with_rules(
        slate.season, team, news, apart=apart or (), stagger=stagger or (), closers=closer or (), longest=longest or ()
    )
    dates = (first.date() if first else date.min, last.date() if last else date.max) if first or last else None
    own = planner.recent(slate.season, team, train_games=train_games, dates=dates, playoffs=playoffs is not False)
    result = planner.plan(planner.baseline(own, prior=slate.league.prior, date=day, game_id=game), requests)
    result = result if improve is None else planner.improve(result, improve)
    by_player, spells, changes = planner.player_table(result), planner.game_sheet(result), planner.habit_table(result)

    export.write(out, rounded(planner.unit_table(result), "plan-units"))
    if sheet:
        export.write(sheet, planner.printable(result, spells) if sheet.suffix.lower() == ".html" else spells.round(4))
    if habits:
        export.write(habits, rounded(changes, "plan-habits"))
    if players:
        export.write(players, rounded(by_player, "plan-players"))
    if rates:
        export.write(rates, chain_files.matrix_table(result.rotation.chain))

    lines = [f"{own.team}, from {result.baseline.context.played} of its games. Minutes in a close game:"]
    for player in by_player.query("minutes_before + minutes_planned >= 0.1").itertuples():
        lines.append(f"  {player.player:<26}{player.minutes_before:5.1f} → {player.minutes_planned:4.1f}")
    if absent := planner.absent(result):
        lines.append(f"Out: {', '.join(absent)}.")
    lines += [*planner.notes(result), *planner.verdict(result, spells), planner.starting_change(result)]
    lines.append(f"Substitutions that change ({len(changes)}):" if len(changes) else "No substitution changes.")
    lines += [f"  {habit}" for habit in changes["habit"].head(HABITS_SHOWN)]
    typer.echo("\n".join(filter(None, lines)))
