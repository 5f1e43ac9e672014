"""The options that several commands share. Each means the same in all of them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from lineups.season import Season
    from lineups.team import Requests

SeasonName = Annotated[str, typer.Argument(help="A name from `lineups seasons`.")]
Out = Annotated[Path, typer.Option(help="The CSV file to write.")]
Team = Annotated[str | None, typer.Option(help="One team. By default, all.")]
OneTeam = Annotated[str, typer.Option(help="The team's code, such as DEN.")]
TrainGames = Annotated[int | None, typer.Option(min=1, help="Learn from each team's first games. By default, all.")]
RegulationOnly = Annotated[bool, typer.Option("--regulation-only", help="First drop games that went to overtime.")]
Playoffs = Annotated[bool, typer.Option("--playoffs", help="Add the playoffs to the regular season.")]
Prior = Annotated[
    str | None, typer.Option(metavar="SEASON|none", help="The season to start from. By default, the league's last.")
]
Available = Annotated[Path | None, typer.Option(help="Who could play: a CSV file of game_id, team, player_id.")]
Line = Annotated[
    list[str] | None,
    typer.Option(metavar="[PLAYER=]28.5", help="Add the chance of playing more minutes than this in one game."),
]


@dataclass(frozen=True)
class TypedRequests:
    """The options that say who plays. `takes_requests` gives them to a command."""

    without: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="He is out.")] = None
    with_: Annotated[list[str] | None, typer.Option("--with", metavar="PLAYER", help="He is fit, or has joined.")] = (
        None
    )
    starter: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="He starts.")] = None
    minutes: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER=28", help="His mean minutes a game. <= caps them, and >= is a floor."),
    ] = None
    chance: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER=0.6", help="The chance that he can play in one game.")
    ] = None
    opponent: Annotated[str | None, typer.Option(help="The opponent in one game. By default, an average team.")] = None
    margin: Annotated[float | None, typer.Option(help="By how much the team is expected to win that game.")] = None

    def read(self, season: "Season", team: str | None, prior: "Season | None", day: int | None = None) -> "Requests":
        """Anyone who is signed or moved is named on the terminal, since the name might be a slip."""
        from lineups.season import find_team
        from lineups.season.nights import When
        from lineups.team import read_news
        from lineups.team.roster import moves

        news = read_news(
            season,
            team,
            without=self.without or (),
            with_=self.with_ or (),
            starters=self.starter or (),
            minutes=self.minutes or (),
            chances=self.chance or (),
            opponent=self.opponent,
            margin=self.margin,
            prior=prior,
        )
        if news.signings:
            typer.echo(f"Taken as new to this season: {', '.join(news.signings.values())}.")
        if team:
            for sentence in moves(season, find_team(season, team), news, day or When().day(season)):
                typer.echo(sentence)
        return news


def takes_requests(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the options of `TypedRequests` in place of a command's parameter `typed`.

    A command may declare one of them itself, such as an `opponent` that it requires.
    """
    own = {name: one for name, one in inspect.signature(command).parameters.items() if name != "typed"}
    shared = inspect.signature(TypedRequests).parameters

    @wraps(command)
    def run(**values: Any) -> None:
        typed = TypedRequests(**{name: values[name] for name in shared})
        command(typed=typed, **{name: values[name] for name in own})

    added = [one for name, one in shared.items() if name not in own]
    run.__signature__ = inspect.Signature([*own.values(), *added])  # type: ignore[attr-defined]
    return run


def day_after(season: "Season", team: str | None, train_games: int | None) -> int | None:
    """The day of `game_days` that follows a team's training games."""
    from lineups.season.calendar import game_days
    from lineups.team import select

    if not (team and train_games):
        return None
    return game_days(season)[select(season, team).games["game_id"].iloc[:train_games].iloc[-1]] + 1


def load(season: str, prior: str | None) -> tuple["Season", "Season | None"]:
    """The season of this name, and the one that `--prior` means."""
    from lineups import library
    from lineups.library.priors import USUAL, prior_season

    loaded = library.shared(season)
    return loaded, prior_season(loaded, prior or USUAL)
