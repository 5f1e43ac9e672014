"""`lineups slate` and `lineups scout`: a night's games, and the scouting of one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lineups.cli import options

if TYPE_CHECKING:
    from lineups.forecast.one_game.fixtures import Fixture
    from lineups.forecast.one_game.slates import Slate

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
        Literal["player", "lineup", "minute", "box", "game", "report"],
        typer.Option(help="What each row is. By report, a line of the report and what it was taken to mean."),
    ] = "player",
    team: Annotated[str | None, typer.Option(help="Just this team's game. A newcomer or a margin is its own.")] = None,
    line: options.Line = None,
    scoring: options.Scoring = None,
    salaries: Annotated[Path | None, typer.Option(help="A fantasy site's salary file, to project its players.")] = None,
    prior: options.Prior = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Forecast the games of one date, given the injury report."""
    from lineups import export, forecast
    from lineups.forecast import night
    from lineups.tables.columns import rounded
    from lineups.team.reading import read_lines

    if (salaries or scoring) and by not in ("player", "box"):
        raise ValueError("salaries and scoring go with a row for each player, and not with --by " + by)
    by = "box" if salaries or scoring else by
    tonight, priced = _open(season, prior, date, report), night.read_salaries(salaries) if salaries else None
    rules = priced.scoring if priced and not scoring else night.read_scoring(scoring or "DraftKings")
    if by == "report":
        table = tonight.report.table(tonight.when)
    else:
        opponent = _game_of(tonight, game, team, typed.opponent)[1] if team else None
        news, lines = (
            typed.read(tonight, team, opponent),
            read_lines(tonight.league.rosters, team, line or (), opponent),
        )
        known: dict[str, Any] = {
            "report": tonight.report,
            "prior": tonight.league.prior,
            "news": news,
            "scoring": rules,
        }
        table = forecast.slate(tonight.season, date, games=game or (), team=team, by=by, line=lines, **known)
    written, unmatched = night.with_salaries(tonight, table, priced) if priced else (table, [])
    export.write(out, rounded(written, options.table_name(by, "slate")))
    typer.echo(f"Wrote {len(written):,} rows to {out}.")
    if unmatched:
        typer.echo(f"Left out, since their teams have nobody of just that name: {', '.join(unmatched)}.")
    if by != "report" and not team:
        playing = {side for fixture in tonight.chosen_games(game or ()) for side in tonight.teams(fixture)}
        if unknown := sorted(playing - set(table["team"])):
            typer.echo(f"Left out, since nothing is known of their players: {', '.join(unknown)}.")
    _say_what_was_read(tonight, [] if by == "report" else table["team"].unique().tolist())


@options.takes_requests
def scout(
    season: options.SeasonName,
    date: Date,
    team: Annotated[str, typer.Option(help="Either team of the game. A newcomer or a margin is its own.")],
    out: Annotated[Path, typer.Option(help="The web page to write, or with --table the CSV file.")],
    table: Annotated[
        Literal["fives", "rests", "against", "meetings", "habits", "change"] | None,
        typer.Option(help="One of its tables. Change is what the requests do to each team's minutes."),
    ] = None,
    star: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="Whose rests to see. By default, the top scorers'.")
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
    from lineups.season import find_team
    from lineups.tables.columns import rounded

    usual = _open(season, prior, date, report)
    team = find_team(usual.season, team)
    fixture, opponent = _game_of(usual, game, team, typed.opponent)
    tonight = usual.given(typed.read(usual, team, opponent), usual.teams(fixture), team)
    sides = tonight.forecast(fixture, team)
    stars = [usual.league.rosters.find(name, usual.teams(fixture)) for name in star] if star else None
    if strangers := set(stars or ()).difference(*(side.context.players for side in sides)):
        raise ValueError(f"{usual.league.names[min(strangers)]} is with neither of these teams")
    if table is None:
        export.write(out, night.printable(sides, stars))
    elif table == "change":
        export.write(out, rounded(night.changes(tonight, team, [fixture, *usual.fixtures()]), table))
    elif table == "meetings" and len(sides) < 2:
        raise ValueError(f"the season has no games of the opponent of {team}, so no units can be said to meet")
    else:
        tables: dict[str, Callable[..., Any]] = {
            "fives": night.likely_fives,
            "rests": partial(night.star_rests, players=stars),
            "against": partial(night.head_to_head, players=stars),
            "meetings": night.unit_meetings,
            "habits": night.habits,
        }
        export.write(out, rounded(tables[table](sides), table))
    typer.echo(f"Wrote {fixture.name} to {out}.")
    _say_what_was_read(tonight, tonight.teams(fixture))


def _open(season: str, prior: str | None, date: str, reports: Reports) -> "Slate":
    from lineups.forecast import read_report

    tonight = options.open_slate(season, prior, date=date)
    report = read_report(tonight.season, *reports or (), prior=tonight.league.prior, date=date)
    return options.open_slate(season, prior, date=date, report=report)


def _game_of(tonight: "Slate", games: Games, team: str, opponent: str | None) -> tuple["Fixture", str | None]:
    """The team's game, and its opponent if the season has that team, whose players the requests may then name."""
    from lineups.season import find_team

    team = find_team(tonight.season, team)
    fixture, *_ = tonight.chosen_games(games or (), team, opponent and find_team(tonight.season, opponent))
    return fixture, tonight.opponent(fixture, team)


def _say_what_was_read(tonight: "Slate", teams: list[str]) -> None:
    typer.echo(tonight.report.note)
    if not tonight.report.sources:
        return
    lines = tonight.report.table(tonight.when)
    typer.echo(f"Took {lines['chance'].count():,} statuses from {len(lines):,} lines of the report.")
    doubts = lines.loc[lines["in_doubt"], ["line", "meaning"]].to_numpy()
    for line, meaning in doubts[:DOUBTS_SHOWN]:
        typer.echo(f"  {line[:60]!r}: {meaning}.")
    if len(doubts) > DOUBTS_SHOWN:
        typer.echo(f"  And {len(doubts) - DOUBTS_SHOWN:,} more. `lineups slate --by report` writes them all.")
    if lacking := [team for team in teams if not tonight.report.is_in_hand(team, tonight.when)]:
        typer.echo(f"Without a whole report, so that recent absentees stay in doubt: {', '.join(lacking)}.")
