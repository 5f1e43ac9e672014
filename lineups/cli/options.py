"""The options that several commands share. Each means the same in all of them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from lineups.season import Season
    from lineups.team import Requests

SeasonName = Annotated[str, typer.Argument(help="A name from `lineups seasons`.")]
Out = Annotated[Path, typer.Option(help="The CSV file to write.")]
Team = Annotated[str | None, typer.Option(help="One team. By default, all.")]
TrainGames = Annotated[int | None, typer.Option(min=1, help="Learn from each team's first games. By default, all.")]
RegulationOnly = Annotated[bool, typer.Option("--regulation-only", help="First drop games that went to overtime.")]
Playoffs = Annotated[bool, typer.Option("--playoffs", help="Add the playoffs to the regular season.")]
Prior = Annotated[
    str | None, typer.Option(metavar="SEASON|none", help="The season to start from. By default, the league's last.")
]
Line = Annotated[
    list[str] | None,
    typer.Option(metavar="[PLAYER=]28.5", help="Add the chance of playing more minutes than this in one game."),
]

Without = Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="He is out.")]
With = Annotated[list[str] | None, typer.Option("--with", metavar="PLAYER", help="He is fit, or has joined.")]
Starter = Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="He starts.")]
Minutes = Annotated[
    list[str] | None,
    typer.Option(metavar="PLAYER=28", help="His mean minutes a game. <= caps them, and >= is a floor."),
]
Chance = Annotated[
    list[str] | None, typer.Option(metavar="PLAYER=0.6", help="The chance that he can play in one game.")
]
Opponent = Annotated[str | None, typer.Option(help="The opponent in one game. By default, an average team.")]
Margin = Annotated[float | None, typer.Option(help="By how much the team is expected to win that game.")]


def requests(
    season: "Season",
    team: str | None,
    prior: "Season | None",
    without: Without,
    with_: With,
    starter: Starter,
    minutes: Minutes,
    chance: Chance,
    opponent: Opponent,
    margin: Margin,
) -> "Requests":
    """The requests as typed. Anyone taken for a new signing is named, since he might be a slip."""
    from lineups.team import read_news

    news = read_news(
        season,
        team,
        without=without or (),
        with_=with_ or (),
        starters=starter or (),
        minutes=minutes or (),
        chances=chance or (),
        opponent=opponent,
        margin=margin,
        prior=prior,
    )
    if news.signings:
        typer.echo(f"Taken as new to this season: {', '.join(news.signings.values())}.")
    return news
