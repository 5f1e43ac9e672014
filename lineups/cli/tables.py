"""`lineups table`: any table of the Rotations, Lineups and Players pages."""

from datetime import datetime
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from lineups.cli.options import Out, Prior, SeasonName

Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="This date is included.")]


class WithTables(TyperCommand):
    """Ends its help with the list of tables, which is slow to import."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from lineups.tables.catalogue import TABLES

        with formatter.section("Tables"):
            formatter.write_dl([(name, "") for name in TABLES])


def table(
    context: typer.Context,
    season: SeasonName,
    name: Annotated[str, typer.Argument(metavar="TABLE", help="One of those listed below.")],
    out: Out,
    team: Annotated[str | None, typer.Option(help="One team. Groups and on-off are otherwise the league's.")] = None,
    player: Annotated[list[str] | None, typer.Option(help="Whom it is about, or for best-fives who can play.")] = None,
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
    opponents: Annotated[list[str] | None, typer.Option("--opponent", help="Only games against this team.")] = None,
    periods: Annotated[
        list[int] | None, typer.Option("--period", min=1, help="The first overtime stands for all.")
    ] = None,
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
    from lineups.season.games import require_games
    from lineups.tables import catalogue, columns
    from lineups.team import Filter

    # An option that is named for a field of `Filter` sets that field.
    given = {field: value for field, value in context.params.items() if field in Filter._fields and value is not None}
    keep = Filter(**given)._replace(
        since=since.date().isoformat() if since else None,
        until=until.date().isoformat() if until else None,
        without_garbage=garbage == "without",
        only_garbage=garbage == "only",
    )
    query = catalogue.Query(
        require_games(library.shared(season)),
        keep,
        team=team,
        players=tuple(player or ()),
        on=tuple(on or ()),
        off=tuple(off or ()),
        game_id=game,
        size=size,
        min_minutes=min_minutes,
        games_played_only=games_played,
        prior=prior or USUAL,
    )
    rows = catalogue.table(name, query)
    export.write(out, columns.rounded(rows, name))
    typer.echo(f"Wrote {len(rows):,} rows to {out}.")
