"""`lineups simulate`, `lineups live` and `lineups matchups`: one game, played many times."""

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
    by: Annotated[
        Literal["stint", "box"], typer.Option(help="Each row is a stint, or a player's box score.")
    ] = "stint",
    train_games: options.TrainGames = None,
    date: options.Date = None,
    game: options.GameId = None,
    playoffs: options.EarlierPlayoffs = None,
    prior: options.Prior = None,
    scoring: options.Scoring = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Play a team's next game many times, and write every stint or box score."""
    from lineups import export
    from lineups.forecast import night

    slate = options.open_slate(season, prior, playoffs, team=team, train_games=train_games, date=date, game_id=game)
    forecast = slate.game(*typed.for_game(slate, team))
    table = forecast.simulated(games, seed, by, night.read_scoring(scoring or "DraftKings"))
    export.write(out, table)
    typer.echo(f"Wrote {len(table):,} {'stints' if by == 'stint' else 'lines'} of {games:,} simulated games to {out}.")
    for note in forecast[0].lacks:
        typer.echo(note)


@options.takes_requests
def matchups(
    season: options.SeasonName,
    team: options.OneTeam,
    out: options.Out,
    by: Annotated[Literal["player", "lineup"], typer.Option(help="Pairs of players, or of units.")] = "player",
    train_games: options.TrainGames = None,
    date: options.Date = None,
    game: options.GameId = None,
    prior: options.Prior = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Who will face whom in one game, and for how long."""
    from lineups import export, forecast
    from lineups.tables.columns import rounded

    slate = options.open_slate(season, prior, team=team, train_games=train_games, date=date, game_id=game)
    own, *rivals = slate.game(*typed.for_game(slate, team))
    if not rivals:
        raise ValueError(f"the opponent of {own.team} is not known, so name it with --opponent")
    table = forecast.facing(own, rivals[0], by)
    export.write(out, rounded(table, "matchups"))
    typer.echo(f"Wrote {len(table):,} pairs to {out}. {own.team} is expected to end {own.final_margin:+.1f}.")


@options.takes_requests
def live(
    season: options.SeasonName,
    out: options.Out,
    file: Annotated[Path | None, typer.Argument(help="The play-by-play so far. Without one, type the game.")] = None,
    by: Annotated[
        Literal["lineup", "player", "minute", "box", "final", "game"],
        typer.Option(help="What each row is. Final is a player's minutes in the whole game."),
    ] = "player",
    team: Annotated[str | None, typer.Option(help="The team that is typed, or that --margin is for.")] = None,
    period: Annotated[int | None, typer.Option(help="Typed: the period.")] = None,
    clock: Annotated[str, typer.Option(help="Typed: the time left in it.")] = "0:00",
    lead: Annotated[float | None, typer.Option(help="Typed: the team's lead, negative if it trails.")] = None,
    points: Annotated[int | None, typer.Option(help="Typed: the team's points.")] = None,
    ball: Annotated[bool | None, typer.Option("--ball/--no-ball", help="Typed: whether it has the ball.")] = None,
    played: Annotated[list[str] | None, typer.Option(metavar="PLAYER=18:30", help="Typed: minutes so far.")] = None,
    fouls: Annotated[list[str] | None, typer.Option(metavar="PLAYER=3", help="Typed: fouls so far.")] = None,
    on_court: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="Typed: each of the five.")] = None,
    date: Annotated[str | None, typer.Option(metavar="2025-01-31", help="Typed: the date of the game.")] = None,
    prior: options.Prior = None,
    line: options.Line = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Forecast the rest of a game under way. All times are what remains, and nothing is stored."""
    from lineups import export, library
    from lineups.forecast.one_game import under_way
    from lineups.season import find_team
    from lineups.tables.columns import rounded
    from lineups.team.reading import read_lines

    loaded = library.shared(season)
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
            points=points,
            has_ball=ball,
            opponent=typed.opponent,
            date=date,
        )
    else:
        raise ValueError("give either the play-by-play so far, or --team, --period, --clock and --played")
    if typed.opponent and find_team(loaded, typed.opponent) != game.opponent:
        raise ValueError(f"the file's game is not against {typed.opponent}")
    slate = options.open_slate(season, prior, **game.moment(loaded))
    opponent = game.opponent or slate.opponent(slate.game_of(game.team), game.team)
    rest = slate.game(game.team, typed.read(slate, game.team, opponent), so_far=game)
    table = rest.table(by, read_lines(slate.league.rosters, game.team, line or (), opponent))
    export.write(out, rounded(table, options.table_name(by, "slate")))
    typer.echo(f"Wrote {len(table):,} rows to {out}. {game.team} wins {rest[0].win_chance:.0%} of the games from here.")
    for note in rest[0].lacks:
        typer.echo(note)
