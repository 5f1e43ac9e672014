"""`lineups record`: the tables of the Track record page."""

from typing import Annotated, Literal

import typer

from lineups.cli import options
from lineups.cli.seasons import progress_bar

Name = Literal["games", "trend", "players", "calibration", "in-game", "in-game-players"]


def record(
    season: options.SeasonName,
    out: options.Out,
    table: Annotated[Name, typer.Option(help="Which table.")] = "games",
    team: options.Team = None,
    player: Annotated[str | None, typer.Option(help="Only his rows, in a table of players or in-game.")] = None,
    available: options.Available = None,
    prior: options.Prior = None,
) -> None:
    """How wrong each game's forecast was, beside simple baselines. Playoffs count."""
    from lineups import export, forecast
    from lineups.forecast.record import TREND_GAMES, coverage
    from lineups.season import find_player, find_team

    if player and table in ("games", "trend", "calibration"):
        raise ValueError("--player goes with --table players, in-game or in-game-players")
    loaded, earlier = options.load(season, prior)
    lists = forecast.read_available(loaded, available) if available else None
    team = team and find_team(loaded, team)
    key = player and find_player(loaded, player, team)
    with progress_bar("Forecasting") as progress:
        if table.startswith("in-game"):
            rows = forecast.in_game_record(
                loaded, team, available=lists, playoffs=True, prior=earlier, progress=progress
            )
        else:
            past = forecast.look_back(loaded, team, available=lists, playoffs=True, prior=earlier, progress=progress)
            rows = past.players
    if rows.empty:
        raise ValueError("a track record needs a second game to forecast")
    if lists:
        typer.echo(coverage(rows, lists))
    if key:
        rows = rows[rows["player_id"] == key]
    match table:
        case "games":
            rows = past.games
        case "trend":
            rows = forecast.record_trend(past.games, TREND_GAMES)
        case "calibration":
            rows = forecast.calibration(past)
        case "in-game":
            rows = forecast.player_errors(rows)
    export.write(out, export.rounded(rows))
    typer.echo(f"Wrote {len(rows):,} rows to {out}.")
