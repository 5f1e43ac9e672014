"""`lineups forecast` and `lineups backtest`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    import pandas as pd

    from lineups.season import Season

DOUBTS_SHOWN = 3  # for a league

SeasonName = Annotated[str, typer.Argument(help="A name from `lineups seasons`.")]
Out = Annotated[Path, typer.Option(help="The CSV file to write.")]
Team = Annotated[str | None, typer.Option(help="One team. By default, all.")]
Model = Annotated[Literal["forecast", "fixed", "naive"], typer.Option(help="Fixed and naive are the paper's chains.")]
By = Annotated[Literal["lineup", "player"], typer.Option(help="What each row is.")]
RegulationOnly = Annotated[bool, typer.Option("--regulation-only", help="First drop games that went to overtime.")]
Playoffs = Annotated[bool, typer.Option("--playoffs", help="Add the playoffs to the regular season.")]


def forecast(
    season: SeasonName,
    out: Out,
    team: Team = None,
    train_games: Annotated[
        int | None, typer.Option(min=1, help="Learn from each team's first games. By default, all.")
    ] = None,
    horizon: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Games to forecast. By default, the rest.")
    ] = None,
    model: Model = "forecast",
    by: By = "lineup",
    regulation_only: RegulationOnly = False,
    playoffs: Playoffs = False,
    without: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="He misses all these games.")] = None,
    with_: Annotated[
        list[str] | None, typer.Option("--with", metavar="PLAYER", help="He is back, or has joined.")
    ] = None,
    starter: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="He starts.")] = None,
    minutes: Annotated[
        list[str] | None, typer.Option(help='Minutes a game: "PLAYER=28" pins, "PLAYER<=28" caps.')
    ] = None,
) -> None:
    """Forecast the playing time of units or players. A PLAYER is a name or an id."""
    from lineups import export, library
    from lineups.forecast import doubtful, forecast, read_news

    loaded = library.load(season)
    news = read_news(
        loaded, team, without=without or (), with_=with_ or (), starters=starter or (), minutes=minutes or ()
    )
    table = forecast(
        loaded,
        team,
        model=model,
        by=by,
        train_games=train_games,
        horizon=horizon,
        regulation_only=regulation_only,
        playoffs=playoffs,
        news=news,
    )
    export.write(out, table)
    fewest, most = table["games"].min(), table["games"].max()
    games = f"{most} game{'s' * int(most > 1)}" if fewest == most else f"{fewest} to {most} games"
    typer.echo(f"Wrote {len(table):,} rows to {out}, forecasting {games} a team.")
    if model == "forecast":
        doubts = doubtful(
            loaded, team, train_games=train_games, regulation_only=regulation_only, playoffs=playoffs, news=news
        )
        _say_who_is_doubtful(doubts, briefly=not team and table["team"].nunique() > 1)
    if not team and not playoffs:
        _say_if_only_in_playoffs(loaded)
    _say_if_undated(loaded.games["date"].isna().sum())


def backtest(
    season: SeasonName,
    out: Out,
    team: Team = None,
    model: Model = "forecast",
    by: By = "lineup",
    available: Annotated[
        Path | None, typer.Option(help="Who could play: a CSV file of game_id, team, player_id.")
    ] = None,
    regulation_only: RegulationOnly = False,
    playoffs: Playoffs = False,
) -> None:
    """Forecast every game from the games of earlier dates."""
    from lineups import export, library
    from lineups.forecast import backtest, read_available

    loaded = library.load(season)
    lists = read_available(loaded, available) if available else None
    table = backtest(
        loaded, team, model=model, by=by, available=lists, regulation_only=regulation_only, playoffs=playoffs
    )
    export.write(out, table)
    typer.echo(f"Wrote {len(table):,} rows to {out}.")
    games = set(table[["game_id", "team"]].drop_duplicates().itertuples(index=False, name=None))
    if lists and (unlisted := len(games - lists.keys())):
        typer.echo(f"Forecast without a list, for want of five names: {unlisted:,} of {len(games):,} team games.")
    if not team and not playoffs:
        _say_if_only_in_playoffs(loaded)
    _say_if_undated(loaded.games["date"].isna().sum())


def _say_who_is_doubtful(doubts: "pd.DataFrame", *, briefly: bool) -> None:
    if doubts.empty:
        return
    notes = doubts["team" if briefly else "games_missed"]
    names = [f"{player} ({note})" for player, note in zip(doubts["player"], notes, strict=True)]
    if briefly:
        more = f" and {len(names) - DOUBTS_SHOWN} more (--team lists them)" if len(names) > DOUBTS_SHOWN else ""
        typer.echo(f"Treated as doubtful for missing their latest games: {', '.join(names[:DOUBTS_SHOWN])}{more}.")
    else:
        typer.echo(f"Treated as doubtful, with the games missed in a row: {', '.join(names)}.")
    typer.echo("That lowers their minutes. Use --with PLAYER if he is fit, or --without PLAYER if he is out.")


def _say_if_only_in_playoffs(season: "Season") -> None:
    from lineups.season import team_games

    if teams := set(team_games(season, playoffs=True)["team"]) - set(team_games(season)["team"]):
        typer.echo(f"Left out for having only playoff games: {', '.join(sorted(teams))}. --playoffs includes them.")


def _say_if_undated(count: int) -> None:
    if count:
        from lineups.season.games import HOW_TO_DATE

        typer.echo(f"Games without a date, taken in order of id: {count:,}. {HOW_TO_DATE}")
