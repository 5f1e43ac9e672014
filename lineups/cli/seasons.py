"""`lineups seasons`, `import`, `stints`, `remove` and `fetch`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from lineups.importing import Imported
    from scrapers.reading import Reading


def seasons() -> None:
    """List bundled and imported seasons."""
    from lineups import library

    table = library.catalogue()
    typer.echo(table.drop(columns="problem").astype(object).fillna("").to_string(index=False))
    for problem in table["problem"].dropna():
        typer.echo(f"Warning: {problem}", err=True)


def import_(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders, and .zip or .tar.* archives.")],
    name: Annotated[str, typer.Option(help="The season to create or add to.")],
    periods: Annotated[
        int | None, typer.Option(min=1, max=12, help="Plain tables: 2 for halves, 4 for quarters.")
    ] = None,
    period_minutes: Annotated[
        float | None, typer.Option(min=1, max=59, help="Plain tables: a period's length.")
    ] = None,
    overtime_minutes: Annotated[float | None, typer.Option(min=1, max=59, help="Plain tables: an overtime's.")] = None,
    merge: Annotated[list[str] | None, typer.Option(help='Make two names one player: "SLIP=NAME".')] = None,
) -> None:
    """Read play-by-play, rotations, box scores and schedules into a season."""
    from lineups import library
    from lineups.importing import Lengths
    from scrapers.reading import read

    library.own_file(name)  # a bad name fails before the slow part
    with progress_bar("Reading") as progress:
        reading = read(paths, Lengths(periods, period_minutes, overtime_minutes), progress)
    _store(reading, name, merge or [])


def stints(
    season: Annotated[str, typer.Argument(help="A name from `lineups seasons`.")],
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
) -> None:
    """Export who was on court in every game of a season."""
    from lineups import export, library

    table = export.stint_table(library.load(season))
    export.write(out, table)
    typer.echo(f"Wrote {len(table):,} stints to {out}.")


def remove(
    season: Annotated[str, typer.Argument(help="One of your own seasons.")],
    game: Annotated[list[str] | None, typer.Option(help="Remove only the game with this id.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
) -> None:
    """Delete a season that you imported, or some of its games."""
    from lineups import importing, library

    if not yes:
        typer.confirm(f"Delete {'these games from ' if game else ''}{season} for good?", abort=True)
    if game:
        library.update(season, lambda held: importing.without_games(held or library.load(season), game))
    else:
        library.remove(season)
    typer.echo("Removed.")


def fetch(
    season: Annotated[
        str | None, typer.Argument(help="Such as 2025-26, or 2025 for the WNBA. Default: the newest.")
    ] = None,
    league: Annotated[str, typer.Option(help="nba or wnba.")] = "nba",
    team: Annotated[str | None, typer.Option(help="Only this team's games.")] = None,
    game: Annotated[str | None, typer.Option(help="Only the game with this id.")] = None,
    playoffs: Annotated[bool, typer.Option("--playoffs", help="The play-in and playoffs too.")] = False,
    name: Annotated[str | None, typer.Option(help="The season to add to. Default: such as nba-2025-26.")] = None,
    pause: Annotated[float, typer.Option(min=0, help="Seconds to wait before each request.")] = 1.0,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to wait for an answer.")] = 30.0,
) -> None:
    """Download the finished games that a season lacks from the league."""
    from lineups import library
    from lineups.importing import fetching
    from scrapers.network import Service

    league, season = fetching.choose_season(league.lower(), season, game, date.today())
    name = name or f"{league}-{season}"
    library.own_file(name)  # a bad name fails before any request
    service = Service(pause, timeout)
    games = fetching.finished_games(service, league, season, team=team, game_id=game, playoffs=playoffs)
    with progress_bar("Fetching") as progress:
        count, refused = fetching.fetch(service, name, games, progress)
    for refusal in refused:
        typer.echo(_printable(f"Did not get {refusal.name}: {refusal.cause}."), err=True)
    typer.echo(f"Finished games listed: {len(games):,}. New in {name}: {count:,}.")
    if refused:
        raise typer.Exit(1)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A bar on standard error, moved by calling the result with the share done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=1.0)
        yield lambda done: bar.update(task, completed=done)


def _store(reading: "Reading", name: str, merges: list[str]) -> None:
    """Store what was read and report on it. Any refusal makes the exit status 1."""
    from lineups import importing, library
    from lineups.season import Season, find_player, has_player

    for refused in reading.refused:
        typer.echo(_printable(f"Refused {refused.name}: {refused.cause}."), err=True)
    if reading.refused and not (reading.games or reading.fixtures or reading.boxes):
        raise ValueError("nothing was stored")
    outcomes: list[tuple[Imported, Season | None]] = []

    def change(held: Season | None) -> Season | None:
        imported = importing.add_reading(reading, held)
        season = imported.season
        for slip, _, keep in (merge.partition("=") for merge in merges):
            # Once the sheet is mended the slip is gone, and no name that is merely like it may be merged in its place.
            if season and has_player(season, slip):
                season = importing.merge_players(season, find_player(season, slip), find_player(season, keep))
            else:
                imported.notes.append(f"Nobody is named {slip!r}, so there was nothing to merge.")
        outcomes.append((imported, season))
        return season

    library.update(name, change)
    imported, season = outcomes[0]
    if not season:
        raise ValueError(" ".join(["no game was found, so nothing was stored.", *imported.notes]))
    typer.echo(f"Games read: {imported.games_read:,}. Games now in {name}: {len(season.games):,}.")
    slips = importing.likely_slips(season)
    hints = [f'One player? Import again with --merge "{slip}={keep}"' for slip, keep in slips[["slip", "keep"]].values]
    for note in imported.notes + hints:
        typer.echo(_printable(note))
    if reading.refused:
        raise typer.Exit(1)


def _printable(text: str) -> str:
    """Names from users' files must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
