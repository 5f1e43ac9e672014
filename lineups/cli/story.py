"""`lineups story`."""

from typing import Annotated, Literal

import typer

from lineups.cli import options


def story(
    season: options.SeasonName,
    game: Annotated[str, typer.Option(help="The id of a game of the season.")],
    out: options.Out,
    table: Annotated[
        Literal["chances", "swings", "players", "lineups"],
        typer.Option(help="The chance through the game, its largest swings, or what was gained with each on court."),
    ] = "chances",
    team: Annotated[str | None, typer.Option(help="Whose chance it is. By default, the home team's.")] = None,
    prior: options.Prior = None,
) -> None:
    """The chance of winning through one game, and who moved it."""
    from lineups import export
    from lineups.forecast import night
    from lineups.forecast.one_game.fixtures import known_fixtures
    from lineups.season import find_team
    from lineups.tables.columns import rounded

    slate = options.open_slate(season, prior, game_id=game)
    fixture = known_fixtures(slate.season)[game]
    side = find_team(slate.season, team) if team else slate.teams(fixture)[-1]
    if side not in (fixture.away, fixture.home):
        raise ValueError(f"{side} did not play in game {game}")
    forecast = slate.forecast(fixture, side)
    if table in ("players", "lineups"):
        rows = rounded(night.chance_gained(forecast, table.removesuffix("s")), "gained")
    else:
        rows = rounded(night.story(forecast) if table == "chances" else night.swings(forecast), "story")
    export.write(out, rows)
    typer.echo(f"Wrote {len(rows):,} rows to {out}.")
