"""`lineups simulate`, `lineups live` and `lineups matchups`: one game, played many times."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from lineups.cli import options


@options.takes_requests
def simulate(
    season: options.SeasonName,
    team: options.OneTeam,
    out: options.Out,
    games: Annotated[int, typer.Option(help="How many times to play the game.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same games.")] = 0,
    train_games: options.TrainGames = None,
    playoffs: options.Playoffs = False,
    prior: options.Prior = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Play a team's next game many times, and write every stint."""
    from lineups import export, forecast
    from lineups.forecast.one_game import lacking

    loaded, earlier = options.load(season, prior)
    news = typed.read(loaded, team, earlier, options.day_after(loaded, team, train_games))
    table = forecast.simulate(
        loaded, team, games, seed, train_games=train_games, news=news, prior=earlier, playoffs=playoffs
    )
    export.write(out, table)
    typer.echo(f"Wrote {len(table):,} stints of {games:,} simulated games to {out}.")
    for note in lacking(loaded.games):
        typer.echo(note)


@options.takes_requests
def matchups(
    season: options.SeasonName,
    team: options.OneTeam,
    opponent: Annotated[str, typer.Option(help="The other team.")],
    out: options.Out,
    by: Annotated[Literal["player", "lineup"], typer.Option(help="Pairs of players, or of units.")] = "player",
    train_games: options.TrainGames = None,
    prior: options.Prior = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Who will face whom in one game, and for how long."""
    from lineups import export, forecast

    loaded, earlier = options.load(season, prior)
    news = typed.read(loaded, team, earlier, options.day_after(loaded, team, train_games))
    own, rival = forecast.forecast_game(loaded, team, train_games=train_games, news=news, prior=earlier)
    table = forecast.facing(own, rival, by)
    export.write(out, export.rounded(table))
    typer.echo(f"Wrote {len(table):,} pairs to {out}. {own.team} is expected to end {own.final_margin:+.1f}.")


@options.takes_requests
def live(
    season: options.SeasonName,
    out: options.Out,
    file: Annotated[Path | None, typer.Argument(help="The play-by-play so far. Without one, type the game.")] = None,
    by: Annotated[
        Literal["lineup", "player", "minute", "final"],
        typer.Option(help="What each row is. Final is a player's minutes in the whole game."),
    ] = "player",
    team: Annotated[str | None, typer.Option(help="The team that is typed, or that --margin is for.")] = None,
    period: Annotated[int | None, typer.Option(help="Typed: the period.")] = None,
    clock: Annotated[str, typer.Option(help="Typed: the time left in it.")] = "0:00",
    lead: Annotated[float | None, typer.Option(help="Typed: the team's lead, negative if it trails.")] = None,
    played: Annotated[list[str] | None, typer.Option(metavar="PLAYER=18:30", help="Typed: minutes so far.")] = None,
    fouls: Annotated[list[str] | None, typer.Option(metavar="PLAYER=3", help="Typed: fouls so far.")] = None,
    on_court: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="Typed: each of the five.")] = None,
    prior: options.Prior = None,
    line: options.Line = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Forecast the rest of a game under way. All times are what remains, and nothing is stored."""
    from lineups import export
    from lineups.forecast import under_way
    from lineups.season import find_team
    from lineups.team.reading import read_lines

    loaded, earlier = options.load(season, prior)
    if file and period is None:
        game = under_way.read_game(loaded, file, team and find_team(loaded, team))
    elif team and period is not None and not file:
        game = under_way.typed_game(
            loaded,
            team,
            period,
            clock,
            played=played or (),
            on_court=on_court or (),
            fouls=fouls,
            lead=lead,
            opponent=typed.opponent,
        )
    else:
        raise ValueError("give either the play-by-play so far, or --team, --period, --clock and --played")
    if typed.opponent and find_team(loaded, typed.opponent) != game.opponent:
        raise ValueError(f"the file's game is not against {typed.opponent}")
    first = next(iter(game.sides))
    news = replace(typed, opponent=game.opponent).read(loaded, first, earlier)
    sides = under_way.forecast_rest(loaded, game, news, earlier)
    table = under_way.rest_table(game, sides, by, read_lines(loaded, first, line or (), game.opponent))
    export.write(out, export.rounded(table))
    typer.echo(f"Wrote {len(table):,} rows to {out}. {first} wins {sides[0].win_chance:.0%} of the games from here.")
    for note in sides[0].lacks:
        typer.echo(note)
