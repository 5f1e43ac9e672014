"""`lineups table`: any table of the Rotations, Lineups and Players pages."""

from datetime import datetime
from typing import Annotated, Literal, get_args

import typer

from lineups.cli.options import Out, Prior, SeasonName

Name = Literal[
    "teams",
    "groups",
    "on-off",
    "with-or-without",
    "player-rates",
    "by-minute",
    "by-game",
    "before-and-after",
    "substitutions",
    "replacements",
    "stand-ins",
    "starting-fives",
    "closing-fives",
    "closers",
    "foul-trouble",
    "foul-habits",
    "game-players",
    "game-stints",
    "player-games",
    "partners",
    "player-seasons",
]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="This date is included.")]


def table(
    season: SeasonName,
    name: Annotated[Name, typer.Argument(metavar="TABLE", help=f"One of {', '.join(get_args(Name))}.")],
    out: Out,
    team: Annotated[str | None, typer.Option(help="One team. Groups and on-off are otherwise the league's.")] = None,
    player: Annotated[list[str] | None, typer.Option(help="Whom the table is about: a name or an id.")] = None,
    on: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="For player-rates: he is on court.")] = None,
    off: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="For player-rates: he is off it.")] = None,
    game: Annotated[str | None, typer.Option(help="A game's id: the one to show, or the first one after.")] = None,
    size: Annotated[int, typer.Option(min=1, max=5, help="The players in a group.")] = 5,
    min_minutes: Annotated[float, typer.Option(min=0, help="Leave out groups or players with less.")] = 0,
    games_played: Annotated[bool, typer.Option("--games-played", help="For by-minute: skip games missed.")] = False,
    since: Day = None,
    until: Day = None,
    last_games: Annotated[int | None, typer.Option(min=1, help="Of those that the other filters leave.")] = None,
    venue: Annotated[Literal["home", "away"] | None, typer.Option(help="Only these games.")] = None,
    opponent: Annotated[list[str] | None, typer.Option(help="Only games against this team.")] = None,
    period: Annotated[list[int] | None, typer.Option(min=1, help="The first overtime stands for all.")] = None,
    clutch: Annotated[bool, typer.Option("--clutch", help="Only clutch time.")] = False,
    garbage: Annotated[Literal["without", "only"] | None, typer.Option(help="Garbage time.")] = None,
    margin_from: Annotated[int | None, typer.Option(help="The team's least lead, negative if it trails.")] = None,
    margin_to: Annotated[int | None, typer.Option(help="The team's greatest lead.")] = None,
    playoffs: Annotated[bool, typer.Option("--playoffs", help="Add the playoffs to the regular season.")] = False,
    prior: Prior = None,
) -> None:
    """Export a table of rotations, lineups or one player."""
    from lineups import export, library
    from lineups.library.priors import USUAL
    from lineups.rotations import Filter
    from lineups.rotations.catalogue import Question, named_table

    keep = Filter(
        since=since.date().isoformat() if since else None,
        until=until.date().isoformat() if until else None,
        last_games=last_games,
        venue=venue,
        opponents=tuple(opponent or ()),
        periods=tuple(period or ()),
        clutch=clutch,
        without_garbage=garbage == "without",
        only_garbage=garbage == "only",
        margin_from=margin_from,
        margin_to=margin_to,
        playoffs=playoffs,
    )
    question = Question(
        library.shared(season),
        keep,
        team=team,
        players=player or [],
        on=on or [],
        off=off or [],
        game_id=game,
        size=size,
        min_minutes=min_minutes,
        games_played_only=games_played,
        prior=prior or USUAL,
    )
    rows = named_table(name, question)
    export.write(out, rows)
    typer.echo(f"Wrote {len(rows):,} rows to {out}.")
