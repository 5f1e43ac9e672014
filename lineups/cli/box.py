"""`lineups box` and `lineups shots`."""

from typing import Annotated

import typer

from lineups.cli.options import Out, SeasonName


def box(
    season: SeasonName,
    out: Out,
    game: Annotated[str | None, typer.Option(help="Only the game with this id.")] = None,
) -> None:
    """Export each player's box score for every game of a season."""
    from lineups import export, library
    from lineups.rotations.one_game import NO_EVENTS, box_scores
    from lineups.season.games import require_games

    table = box_scores(require_games(library.load(season)), game)
    export.write(out, table)
    typer.echo(f"Wrote {len(table):,} players' lines to {out}.")
    if without := table.loc[table["points"].isna(), "game_id"].nunique():
        typer.echo(f"Games without counts: {without:,}. {NO_EVENTS}")


def shots(
    season: SeasonName,
    out: Out,
    team: Annotated[str | None, typer.Option(help="Only this team's shots.")] = None,
    game: Annotated[str | None, typer.Option(help="Only the game with this id.")] = None,
) -> None:
    """Export every field-goal attempt, with where it was taken and who was on court."""
    from lineups import export, library
    from lineups.rotations import shots
    from lineups.rotations.one_game import NO_EVENTS
    from lineups.season.games import require_games

    table = shots.shots(require_games(library.load(season)), team, game)
    export.write(out, table)
    known = table[["distance", "x"]].count()
    typer.echo(f"Wrote {len(table):,} shots to {out}: {known['distance']:,} with a distance, {known['x']:,} a place.")
    if not known["distance"]:
        typer.echo(shots.NO_DISTANCES if len(table) else NO_EVENTS)
