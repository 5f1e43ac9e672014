"""`lineups seasons`, `import`, `stints`, `names`, `remove`, `undo`, `redo` and `fetch`."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lineups.cli.options import Out, SeasonName, with_flags

if TYPE_CHECKING:
    from lineups.season import Season

Merges = Annotated[
    list[str] | None, typer.Option(help='Make two names one player, spelt as the second, from now on: "SLIP=NAME".')
]
Mix = Annotated[bool, typer.Option("--mix", help="Let in games of another league or year.")]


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
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a date such as 2/5/2026.")
    ] = None,
    merge: Merges = None,
    mix: Mix = False,
) -> None:
    """Read play-by-play, rotations, box scores, schedules, rosters and transactions into a season.

    A refusal makes the exit status 1.
    """
    from lineups import importing, library
    from lineups.importing import Lengths
    from scrapers.reading import read

    library.own_file(name)  # a bad name fails before the slow part
    merges = pairs(merge)
    with progress_bar("Reading") as progress:
        reading = read(paths, Lengths(periods, period_minutes, overtime_minutes), progress, day_first)
    _say_refused(reading.refused)
    if reading.refused and not (reading.games or reading.fixtures or reading.boxes or reading.moves):
        raise ValueError("nothing was stored")
    imported = importing.store(
        name, lambda held: importing.merged(importing.add_reading(reading, held, mix=mix), merges)
    )
    _say_refused(imported.refused[len(reading.refused) :])
    if not imported.season:
        raise ValueError(" ".join(["no game was found, so nothing was stored.", *imported.notes]))
    games = len(imported.season.games)
    say(f"Games read: {imported.games_read:,}. New: {imported.games_added:,}. Games now in {name}: {games:,}.")
    say(*imported.notes, *_slip_hints(name, imported.season))
    if any(change.outcome == "replaced" for change in imported.changes):
        say(f"To take this import back: lineups undo {shlex.quote(name)}")
    if imported.refused:
        raise typer.Exit(1)


def stints(
    season: SeasonName,
    out: Out,
) -> None:
    """Export who was on court in every game of a season."""
    from lineups import export, library
    from lineups.season.games import require_games

    table = export.stint_table(require_games(library.load(season)))
    export.write(out, table)
    typer.echo(f"Wrote {len(table):,} stints to {out}.")


def names(
    season: SeasonName,
    merge: Merges = None,
    different: Annotated[list[str] | None, typer.Option(help='Say that two are two people: "NAME=NAME".')] = None,
) -> None:
    """Merge players' names or tell them apart, and list what a season remembers of them."""
    from lineups import importing, library

    if merge or different:
        importing.mend_names(season, pairs(merge), pairs(different))
    held = library.load(season)
    lines = [*importing.merge_notes(held), *_slip_hints(season, held)]
    say(*(lines or ["No names have been merged or told apart, and none looks like a slip."]))


def remove(
    season: Annotated[str, typer.Argument(help="One of your own seasons.")],
    game: Annotated[list[str] | None, typer.Option(help="Remove only the game with this id.")] = None,
    for_good: Annotated[
        bool, typer.Option("--for-good", help="Also delete every copy kept for undo and redo.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
) -> None:
    """Remove a season that you imported, or some of its games."""
    from lineups import importing, library

    if not yes:
        what = f"these games from {season}" if game else season
        typer.confirm(f"Delete {what} for good?" if for_good else f"Remove {what}?", abort=True)
    if game:
        importing.remove_games(season, game)
        if for_good:
            library.forget(season)
    else:
        library.remove(season, for_good=for_good)
    say("Deleted." if for_good else f"Removed. To take that back: lineups undo {shlex.quote(season)}")


def undo(season: Annotated[str, typer.Argument(help="A season that you changed or removed.")]) -> None:
    """Take back a season's last import, merge, correction or removal. Run it again to go further back."""
    from lineups import importing

    say(*importing.undo(season))


def redo(season: Annotated[str, typer.Argument(help="A season in which you undid a change.")]) -> None:
    """Take back a season's last undo. Run it again to go further forward."""
    from lineups import importing

    say(*importing.redo(season))


def fetch(
    season: Annotated[
        str | None, typer.Argument(help="Such as 2025-26, or 2025 for the WNBA. Default: the newest.")
    ] = None,
    league: Annotated[str, typer.Option(help="nba, wnba, college-men or college-women.")] = "nba",
    source: Annotated[
        Literal["files", "league"] | None,
        typer.Option(help="sportsdataverse's season files, the default, or the league's service, game by game."),
    ] = None,
    conference: Annotated[str | None, typer.Option(help="Only the games of this college conference's teams.")] = None,
    team: Annotated[str | None, typer.Option(help="Only this team's games.")] = None,
    game: Annotated[str | None, typer.Option(help="Only the game with this id.")] = None,
    playoffs: Annotated[bool, typer.Option("--playoffs", help="The play-in and playoffs too.")] = False,
    name: Annotated[str | None, typer.Option(help="The season to add to. Default: such as nba-2025-26.")] = None,
    pause: Annotated[float, typer.Option(min=0, help="Seconds to wait before each request to the league.")] = 1.0,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to wait for an answer.")] = 30.0,
    mix: Mix = False,
) -> None:
    """Download the finished games that a season lacks, with its schedule and rosters."""
    from lineups import library
    from lineups.importing import fetching, season_files
    from scrapers.network import Service

    league_id = game if game and not game.startswith("espn-") else None
    chosen = fetching.choose_season(league.lower(), season, league_id, date.today())
    name = name or fetching.season_name(chosen)
    library.own_file(name)  # a bad name fails before any request
    # Only the league knows its ids. And whoever has replaced only its address does not mean another host to be asked.
    has_own_service = os.environ.get("LINEUPS_STATS_URL") and not os.environ.get("LINEUPS_SEASONS_URL")
    source = source or ("league" if league_id or has_own_service else "files")
    if source == "files" and league_id:
        raise ValueError("the season files have ESPN's ids, such as espn-401620178; use one, or --source league")
    if source == "league" and (conference or game != league_id):
        raise ValueError("the league's service takes neither --conference nor ESPN's ids; use --source files")
    with progress_bar("Fetching") as progress:
        if source == "files":
            wanted = season_files.Wanted(team, conference, game, playoffs)
            fetched = season_files.fetch(chosen, name, wanted, progress, timeout=timeout, mix=mix)
        else:
            service = Service(pause, timeout)
            games = fetching.list_games(service, chosen, team=team, game_id=game, playoffs=playoffs)
            fetched = fetching.fetch(service, name, games, progress, mix=mix)
            fetched.notes.insert(0, f"Finished games listed: {len(games.finished):,}.")
    say(*(f"Did not get {what}: {cause}." for what, cause in fetched.refused), err=True)
    say(f"New in {name}: {fetched.games_added:,}.", *fetched.notes)
    if fetched.stopped:
        say(fetched.stopped, err=True)
    if fetched.refused or fetched.stopped:
        raise typer.Exit(1)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A bar on standard error, moved by calling the result with the share done."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=1.0)
        yield lambda done: bar.update(task, completed=done)


def pairs(texts: list[str] | None, what: str = "two names") -> list[tuple[str, str]]:
    found = []
    for text in texts or []:
        first, _, second = (part.strip() for part in text.partition("="))
        if not first or not second:
            raise ValueError(f"{text!r} is not {what} with = between them")
        found.append((first, second))
    return found


def _slip_hints(name: str, season: "Season") -> list[str]:
    from lineups.importing import likely_slips

    return [
        f"One player? lineups names {shlex.quote(name)} --merge {shlex.quote(f'{slip}={keep}')} (if not, --different)"
        for slip, keep in likely_slips(season)[["slip", "keep"]].to_numpy()
    ]


def _say_refused(refused: Iterable[tuple[str, str]]) -> None:
    say(*(f"Refused {name}: {with_flags(cause)}." for name, cause in refused), err=True)


def say(*lines: str, err: bool = False) -> None:
    """Names from users' files must not steer the terminal."""
    for line in lines:
        typer.echo("".join(letter if letter.isprintable() else "?" for letter in line), err=err)
