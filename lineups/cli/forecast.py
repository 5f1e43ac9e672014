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
    horizon: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Games to forecast. By default, the rest.")
    ] = None,
    model: Model = "forecast",
    by: Annotated[Literal["lineup", "player", "minute"], typer.Option(help="What each row is.")] = "lineup",
    regulation_only: options.RegulationOnly = False,
    playoffs: options.Playoffs = False,
    prior: options.Prior = None,
    line: options.Line = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Forecast the playing time of units or players. A PLAYER is a name or an id."""
    from lineups import export, ratings
    from lineups.forecast import MODELS, doubtful, forecast, request_worth
    from lineups.team.reading import read_lines

    loaded, earlier = options.load(season, prior)
    news = typed.read(loaded, team, earlier, options.day_after(loaded, team, train_games))
    games: dict[str, Any] = {"train_games": train_games, "regulation_only": regulation_only, "playoffs": playoffs}
    lines = read_lines(loaded, team, line or ())
    table = forecast(loaded, team, model=model, by=by, horizon=horizon, news=news, prior=earlier, line=lines, **games)
    export.write(out, export.rounded(table))
    fewest, most = table["games"].min(), table["games"].max()
    span = str(most) if fewest == most else f"{fewest} to {most}"
    typer.echo(f"Wrote {len(table):,} rows to {out}, forecasting {span} {'game' if most == 1 else 'games'} a team.")
    if news.named:
        with suppress(ratings.CannotRate):
            _say_worth(request_worth(loaded, news, team, horizon=horizon, prior=earlier, **games))
    if MODELS[model].knows_the_game:
        _say_who_is_doubtful(doubtful(loaded, team, news=news, **games), briefly=table["team"].nunique() > 1)
    _say_what_is_lacking(loaded, table, whole_league=not team and not playoffs)


def backtest(
    season: options.SeasonName,
    out: options.Out,
    team: options.Team = None,
    model: Model = "forecast",
    by: Annotated[Literal["lineup", "player", "minute", "game"], typer.Option(help="What each row is.")] = "lineup",
    available: options.Available = None,
    at: Annotated[
        float, typer.Option(metavar="SECONDS", help="Forecast what is left of each game after this second of it.")
    ] = 0,
    regulation_only: options.RegulationOnly = False,
    playoffs: options.Playoffs = False,
    prior: options.Prior = None,
    line: options.Line = None,
) -> None:
    """Forecast every game from the games of earlier dates."""
    from lineups import export
    from lineups.forecast import backtest, read_available
    from lineups.team.reading import read_lines

    loaded, earlier = options.load(season, prior)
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
            prior=earlier,
            line=read_lines(loaded, team, line or ()),
            progress=progress,
        )
    export.write(out, export.rounded(table))
    typer.echo(f"Wrote {len(table):,} rows to {out}.")
    games = set(table[["game_id", "team"]].drop_duplicates().itertuples(index=False, name=None))
    if lists and (unlisted := len(games - lists.keys())):
        typer.echo(f"Forecast without a list, for want of five names: {unlisted:,} of {len(games):,} team games.")
    _say_what_is_lacking(loaded, table, whole_league=not team and not playoffs)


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
    from lineups.forecast.one_game import lacking
    from lineups.season.games import HOW_TO_DATE
    from lineups.team.selection import playoff_teams

    if whole_league and (left_out := sorted(playoff_teams(season))):
        typer.echo(f"Left out for having only playoff games: {', '.join(left_out)}. --playoffs includes them.")
    if undated := season.games["date"].isna().sum():
        typer.echo(f"Games without a date, taken in order of id: {undated:,}. {HOW_TO_DATE}")
    if "games" not in table or (table["games"] == 1).any():
        for note in lacking(season.games):
            typer.echo(note)
