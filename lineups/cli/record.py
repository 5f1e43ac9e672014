"""`lineups record`: the tables of the Track record page."""

from typing import Annotated, Literal

import typer

from lineups.cli import options
from lineups.cli.seasons import progress_bar

Name = Literal["games", "trend", "players", "projections", "calibration", "in-game", "in-game-players"]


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
    from lineups import export, forecast, library
    from lineups.forecast.evaluation import record
    from lineups.library.priors import USUAL
    from lineups.season import find_player, find_team
    from lineups.season.games import require_games
    from lineups.tables.columns import rounded

    if player and table in ("games", "trend", "projections", "calibration"):
        raise ValueError("--player goes with --table players, in-game or in-game-players")
    loaded = require_games(library.shared(season))
    lists = forecast.read_available(loaded, available) if available else None
    team = team and find_team(loaded, team)
    key = player and find_player(loaded, player, team)
    with progress_bar("Forecasting") as progress:
        settings = {"available": lists, "playoffs": True, "prior": prior or USUAL, "progress": progress}
        if table.startswith("in-game"):
            rows = record.in_game_record(loaded, team, **settings)
        else:
            past = record.look_back(loaded, team, **settings)
            rows = past.players
    if rows.empty:
        raise ValueError("a track record needs a second game to forecast")
    if lists:
        typer.echo(record.coverage(rows, lists))
    if key:
        rows = rows[rows["player_id"] == key]
    match table:
        case "games":
            rows = past.games
        case "trend":
            rows = record.record_trend(past.games, record.TREND_GAMES)
        case "projections":
            rows = record.projection_errors(past)
        case "calibration":
            rows = record.calibration(past)
        case "in-game":
            rows = record.player_errors(rows)
    export.write(out, rounded(rows, f"record-{table}"))
    typer.echo(f"Wrote {len(rows):,} rows to {out}.")
