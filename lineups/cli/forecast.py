"""`lineups forecast` and `lineups backtest`."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from lineups.cli import options
from lineups.cli.seasons import progress_bar

if TYPE_CHECKING:
    import pandas as pd

    from lineups.season import Season

DOUBTS_SHOWN = 3  # for a league

Model = Annotated[str, typer.Option(help="One of the models below.")]


class WithModels(TyperCommand):
    """Ends its help with the list of models, which is slow to import."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from lineups.forecast import MODELS

        with formatter.section("Models"):
            formatter.write_dl([(name, model.about) for name, model in MODELS.items()])


@options.takes_requests
def forecast(
    season: options.SeasonName,
    out: options.Out,
    team: options.Team = None,
    train_games: options.TrainGames = None,
    date: options.Date = None,
    game: options.GameId = None,
    horizon: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Games to forecast. By default, the rest.")
    ] = None,
    model: Model = "forecast",
    by: Annotated[Literal["lineup", "player", "minute", "box"], typer.Option(help="What each row is.")] = "lineup",
    regulation_only: options.RegulationOnly = False,
    playoffs: options.EarlierPlayoffs = None,
    prior: options.Prior = None,
    line: options.Line = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Forecast the playing time of units or players. A PLAYER is a name or an id."""
    from lineups import export, ratings
    from lineups.forecast import MODELS, doubtful, forecast, request_worth
    from lineups.tables.columns import rounded
    from lineups.team.reading import read_lines

    moment: dict[str, Any] = {"train_games": train_games, "date": date, "game_id": game}
    slate = options.open_slate(season, prior, team=team, **moment)
    loaded, is_one_game = (
        slate.season,
        horizon == 1 or (horizon is None and bool(game or line or by in ("minute", "box"))),
    )
    news = typed.for_game(slate, team)[1] if team and is_one_game else typed.read(slate, team)
    moment |= {"regulation_only": regulation_only, "playoffs": playoffs, "prior": slate.league.prior}
    moment["horizon"] = 1 if is_one_game else horizon
    table = forecast(
        loaded, team, model=model, by=by, news=news, line=read_lines(slate.league.rosters, team, line or ()), **moment
    )
    export.write(out, rounded(table, options.table_name(by, "forecast")))
    fewest, most = table["games"].min(), table["games"].max()
    span = str(most) if fewest == most else f"{fewest} to {most}"
    typer.echo(f"Wrote {len(table):,} rows to {out}, forecasting {span} {'game' if most == 1 else 'games'} a team.")
    if news.named:
        with suppress(ratings.CannotRate):
            _say_worth(request_worth(loaded, news, team, **moment))
    if MODELS[model].plays_the_game:
        _say_who_is_doubtful(doubtful(loaded, team, news=news, **moment), briefly=table["team"].nunique() > 1)
    _say_what_is_lacking(loaded, table, whole_league=not team)


def backtest(
    season: options.SeasonName,
    out: options.Out,
    team: options.Team = None,
    model: Model = "forecast",
    by: Annotated[
        Literal["lineup", "player", "minute", "box", "game", "possession"], typer.Option(help="What each row is.")
    ] = "lineup",
    available: options.Available = None,
    at: Annotated[
        float, typer.Option(metavar="SECONDS", help="Forecast what is left of each game after this second of it.")
    ] = 0,
    regulation_only: options.RegulationOnly = False,
    playoffs: options.Playoffs = False,
    prior: options.Prior = None,
    line: options.Line = None,
    game: Annotated[str | None, typer.Option(help="Only the game with this id.")] = None,
) -> None:
    """Forecast every game from the games of earlier dates."""
    from lineups import export, library
    from lineups.forecast import backtest, read_available
    from lineups.library.priors import USUAL, prior_season
    from lineups.season.games import require_games
    from lineups.tables.columns import rounded
    from lineups.team.reading import read_lines
    from lineups.team.rosters import rosters_of

    loaded = require_games(library.shared(season))
    lists = read_available(loaded, available) if available else None
    with progress_bar("Forecasting") as progress:
        table = backtest(
            loaded,
            team,
            model=model,
            by=by,
            available=lists,
            at=at,
            regulation_only=regulation_only,
            playoffs=playoffs,
            prior=prior or USUAL,
            line=read_lines(rosters_of(loaded, prior_season(loaded, prior or USUAL)), team, line or ()),
            game_id=game,
            progress=progress,
        )
    export.write(out, rounded(table, options.table_name(by, "forecast")))
    typer.echo(f"Wrote {len(table):,} rows to {out}.")
    games = set(table[["game_id", "team"]].drop_duplicates().itertuples(index=False, name=None))
    if lists and (unlisted := len(games - lists.keys())):
        typer.echo(f"Forecast without a list, for want of five names: {unlisted:,} of {len(games):,} team games.")
    _say_what_is_lacking(loaded, table, whole_league=not (team or game or by == "possession"))


def _say_worth(worth: "pd.DataFrame") -> None:
    for team, points, low, high in worth.to_numpy():
        typer.echo(f"The requests are worth {points:+.1f} points a game to {team} (95%: {low:+.1f} to {high:+.1f}).")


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


def _say_what_is_lacking(season: "Season", table: "pd.DataFrame", *, whole_league: bool) -> None:
    from lineups.forecast.one_game.side import lacking
    from lineups.season.games import HOW_TO_DATE
    from lineups.team.selection import playoff_teams

    if whole_league and (left_out := sorted(playoff_teams(season) - set(table["team"]))):
        typer.echo(f"Left out for having only playoff games: {', '.join(left_out)}. --playoffs includes them.")
    if undated := season.games["date"].isna().sum():
        typer.echo(f"Games without a date, taken in order of id: {undated:,}. {HOW_TO_DATE}")
    if "games" not in table or (table["games"] == 1).any():
        for note in lacking(season, season.games):
            typer.echo(note)
