"""`lineups slate` and `lineups scout`: a night's games, and the scouting of one."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lineups.cli import options

if TYPE_CHECKING:
    from lineups.forecast.night import Fixture, Slate

Date = Annotated[str, typer.Option(metavar="2025-01-31", help="The night. Only games of earlier dates count.")]
Reports = Annotated[
    list[Path] | None, typer.Option(help="The injury report: the league's PDF, text, a table or a list of names.")
]
Games = Annotated[
    list[str] | None, typer.Option(metavar="AWAY@HOME", help="Just this game, whether or not the season has it.")
]
DOUBTS_SHOWN = 10


@options.takes_requests
def slate(
    season: options.SeasonName,
    date: Date,
    out: options.Out,
    report: Reports = None,
    game: Games = None,
    by: Annotated[
        Literal["player", "lineup", "minute", "game", "report"],
        typer.Option(help="What each row is. By report, a line of the report and what it was taken to mean."),
    ] = "player",
    team: Annotated[str | None, typer.Option(help="Just this team's game. A newcomer or a margin is its own.")] = None,
    line: options.Line = None,
    prior: options.Prior = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Forecast the games of one date, given the injury report."""
    from lineups import export
    from lineups.forecast import night
    from lineups.team.reading import read_lines

    loaded, earlier = options.load(season, prior)
    listed = night.read_report(loaded, *report or (), prior=earlier, date=date)
    tonight = night.open_slate(loaded, date, listed, earlier)
    if by == "report":
        table = listed.table(tonight.night)
    else:
        opponent = _game_of(tonight, game, team, typed.opponent)[1] if team else typed.opponent
        news = replace(typed, opponent=opponent).read(loaded, team, earlier, tonight.night.day(loaded))
        lines = read_lines(loaded, team, line or (), news.opponent)
        table = night.slate(
            loaded, date, report=listed, games=game or (), team=team, news=news, by=by, line=lines, prior=earlier
        )
    export.write(out, export.rounded(table))
    typer.echo(f"Wrote {len(table):,} rows to {out}.")
    typer.echo(listed.note)
    if report:
        _say_what_was_read(tonight, [] if by == "report" else table["team"].unique().tolist())


@options.takes_requests
def scout(
    season: options.SeasonName,
    date: Date,
    team: Annotated[str, typer.Option(help="Either team of the game. A newcomer or a margin is its own.")],
    out: Annotated[Path, typer.Option(help="The web page to write, or with --table the CSV file.")],
    table: Annotated[
        Literal["fives", "rests", "meetings", "habits", "change"] | None,
        typer.Option(help="One of its tables. Change is what the requests do to each team's minutes."),
    ] = None,
    report: Reports = None,
    game: Games = None,
    prior: options.Prior = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Write one game's scouting report, which prints on one page."""
    from lineups import export
    from lineups.forecast import night
    from lineups.forecast.night.printing import require_games
    from lineups.season import find_team

    loaded, earlier = options.load(season, prior)
    team = find_team(loaded, team)
    usual = night.open_slate(loaded, date, night.read_report(loaded, *report or (), prior=earlier, date=date), earlier)
    fixture, opponent = _game_of(usual, game, team, typed.opponent)
    news = replace(typed, opponent=opponent).read(loaded, team, earlier, usual.night.day(loaded))
    tonight = usual.shared_out(news, [fixture], team)
    sides = sorted(tonight.forecast(fixture), key=lambda side: side.team != team)
    require_games(sides)
    if table is None:
        export.write(out, night.printable(tonight, fixture, sides))
    elif table == "change":
        export.write(out, export.rounded(night.changes(tonight, team, [fixture, *usual.fixtures()])))
    elif table == "meetings" and len(sides) < 2:
        raise ValueError(f"the season has no games of the opponent of {team}, so no units can be said to meet")
    else:
        tables = {
            "fives": night.likely_fives,
            "rests": night.star_rests,
            "meetings": night.unit_meetings,
            "habits": night.habits,
        }
        export.write(out, export.rounded(tables[table](sides)))
    typer.echo(f"Wrote {fixture.name} to {out}.")
    typer.echo(tonight.report.note)
    if report:
        _say_what_was_read(tonight, tonight.teams(fixture))


def _game_of(tonight: "Slate", games: Games, team: str, opponent: str | None) -> tuple["Fixture", str | None]:
    """The team's game, and its opponent if the season has that team, whose players the requests may then name."""
    from lineups.forecast.night import chosen_games
    from lineups.season import find_team

    team = find_team(tonight.season, team)
    fixture, *_ = chosen_games(tonight, games or (), team, opponent and find_team(tonight.season, opponent))
    return fixture, next((side for side in tonight.teams(fixture) if side != team), None)


def _say_what_was_read(tonight: "Slate", teams: list[str]) -> None:
    lines = tonight.report.table(tonight.night)
    typer.echo(f"Took {lines['chance'].count():,} statuses from {len(lines):,} lines of the report.")
    doubts = lines.loc[lines["in_doubt"], ["line", "meaning"]].to_numpy()
    for line, meaning in doubts[:DOUBTS_SHOWN]:
        typer.echo(f"  {line[:60]!r}: {meaning}.")
    if len(doubts) > DOUBTS_SHOWN:
        typer.echo(f"  And {len(doubts) - DOUBTS_SHOWN:,} more. `lineups slate --by report` writes them all.")
    if lacking := [team for team in teams if not tonight.report.is_in_hand(team, tonight.night)]:
        typer.echo(f"Without a whole report, so that recent absentees stay in doubt: {', '.join(lacking)}.")
