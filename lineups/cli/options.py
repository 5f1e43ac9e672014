"""The options that several commands share. Each means the same in all of them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from lineups.forecast.one_game.slates import Slate
    from lineups.team import Requests

SeasonName = Annotated[str, typer.Argument(help="A name from `lineups seasons`.")]
Out = Annotated[Path, typer.Option(help="The CSV file to write.")]
Team = Annotated[str | None, typer.Option(help="One team. By default, all.")]
OneTeam = Annotated[str, typer.Option(help="The team's code, such as DEN.")]
TrainGames = Annotated[int | None, typer.Option(min=1, help="Learn from each team's first games. By default, all.")]
Date = Annotated[str | None, typer.Option(metavar="2025-01-31", help="Before this date's games, from earlier ones.")]
GameId = Annotated[
    str | None, typer.Option("--game", help="Before the game of the season or its schedule with this id.")
]
RegulationOnly = Annotated[bool, typer.Option("--regulation-only", help="First drop games that went to overtime.")]
Playoffs = Annotated[bool, typer.Option("--playoffs", help="Add the playoffs to the regular season.")]
EarlierPlayoffs = Annotated[
    bool | None, typer.Option("--playoffs/--no-playoffs", help="Count playoff games. By default, only for one game.")
]
Prior = Annotated[
    str | None, typer.Option(metavar="SEASON|none", help="The season to start from. By default, the league's last.")
]
Available = Annotated[Path | None, typer.Option(help="Who could play: a CSV file of game_id, team, player_id.")]
Line = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[PLAYER:]points=24.5", help="Add the chance of passing this in one game. Alone, a number is minutes."
    ),
]
Scoring = Annotated[
    str | None,
    typer.Option(metavar="NAME|FILE", help="Fantasy points: DraftKings, FanDuel, or a table of stat, value."),
]


@dataclass(frozen=True)
class TypedRequests:
    """The options that say who plays. `takes_requests` gives them to a command."""

    without: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="He is out.")] = None
    with_: Annotated[list[str] | None, typer.Option("--with", metavar="PLAYER", help="He is fit, or has joined.")] = (
        None
    )
    move: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER=TEAM", help="He changes teams, as likely to be fit as before.")
    ] = None
    starter: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="He starts.")] = None
    minutes: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER=28", help="His mean minutes a game. <= is a cap, and >= a floor."),
    ] = None
    chance: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER=0.6", help="The chance that he can play in one game.")
    ] = None
    opponent: Annotated[str | None, typer.Option(help="In one game. By default its own, or an average team.")] = None
    margin: Annotated[float | None, typer.Option(help="By how much the team is expected to win that game.")] = None

    def read(self, slate: "Slate", team: str | None, opponent: str | None = None) -> "Requests":
        """The requests, which may name players of `opponent` too. Whoever is signed or moved is told of."""
        from lineups.season import find_team
        from lineups.season.finding import NoSuchPlayer
        from lineups.team import read_news

        try:
            news = read_news(
                slate.season,
                team,
                without=self.without or (),
                with_=self.with_ or (),
                moves=self.move or (),
                starters=self.starter or (),
                minutes=self.minutes or (),
                chances=self.chance or (),
                opponent=self.opponent or opponent,
                margin=self.margin,
                prior=slate.league.prior,
            )
        except NoSuchPlayer as missing:
            advice = 'or name a new signing with --with "NAME" --minutes "NAME=12"'
            raise ValueError(f"{missing}, {advice}") from missing
        if new := [name for key, name in news.signings.items() if key in news.named_in and not slate.team_of(key)]:
            typer.echo(f"Taken as new to this season: {', '.join(new)}.")
        team = team and find_team(slate.season, team)
        given = slate.given(news, filter(None, [news.opponent]) if team else slate.league.teams, team)
        for side in given.requests:
            for sentence in given.moves(side):
                typer.echo(sentence)
        return news if self.opponent else replace(news, opponent=None)

    def for_game(self, slate: "Slate", team: str) -> tuple[str, "Requests"]:
        """The team's code, and the requests about its game on the slate."""
        from lineups.season import find_team

        team = find_team(slate.season, team)
        return team, self.read(slate, team, slate.opponent(slate.game_of(team), team))


def takes_requests(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the options of `TypedRequests` in place of a command's parameter `typed`."""
    own = [one for name, one in inspect.signature(command).parameters.items() if name != "typed"]
    shared = inspect.signature(TypedRequests).parameters

    @wraps(command)
    def run(**values: Any) -> None:
        typed = TypedRequests(**{name: values.pop(name) for name in shared})
        command(typed=typed, **values)

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return run


def table_name(by: str, usual: str) -> str:
    """The section of `columns.toml` that describes a forecast's rows."""
    return {"box": "projected-box", "final": "final", "report": "report"}.get(by, usual)


def open_slate(season: str, prior: str | None, playoffs: bool | None = None, **moment: Any) -> "Slate":
    """`night.open_slate` for the library's season of this name, and what `--prior` and `--playoffs` say."""
    from lineups import library
    from lineups.forecast import night
    from lineups.library.priors import USUAL

    return night.open_slate(library.shared(season), prior=prior or USUAL, playoffs=playoffs is not False, **moment)


def with_flags(message: str) -> str:
    """A message that pages show too, with the option that does what it advises."""
    return message.replace("let leagues and years mix", "let leagues and years mix with --mix")
