"""`lineups series` and `lineups outlook`: further ahead than one game."""

from pathlib import Path
from typing import Annotated

import typer

from lineups.cli import options


@options.takes_requests
def series(
    season: options.SeasonName,
    team: Annotated[str, typer.Option(help="The team with home court.")],
    out: options.Out,
    date: options.Date = None,
    best_of: Annotated[int, typer.Option(help="1, 3, 5 or 7.")] = 7,
    players: Annotated[Path | None, typer.Option(help="A CSV file to write both teams' expected rotations to.")] = None,
    prior: options.Prior = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """The chance of each outcome of a playoff series against --opponent. Requests hold for all its games."""
    from lineups import export, forecast
    from lineups.tables.columns import rounded

    if not typed.opponent:
        raise ValueError("name the other team with --opponent")
    slate = options.open_slate(season, prior, date=date)
    news = typed.read(slate, team)
    ahead = forecast.series(
        slate.season, team, typed.opponent, best_of=best_of, news=news, date=date, prior=slate.league.prior
    )
    table = ahead.outcomes()
    export.write(out, rounded(table, "series"))
    if players:
        export.write(players, rounded(ahead.rotations(), "projected-box"))
    chance = table.loc[table["team"] == ahead.team, "chance"].sum()
    typer.echo(
        f"Wrote {len(table)} outcomes to {out}. From {ahead.score[0]}–{ahead.score[1]}, {ahead.team} wins {chance:.0%}."
    )


@options.takes_requests
def outlook(
    season: options.SeasonName,
    out: options.Out,
    date: options.Date = None,
    players: Annotated[Path | None, typer.Option(help="A CSV file to write the minutes before and after to.")] = None,
    prior: options.Prior = None,
    *,
    typed: options.TypedRequests,
) -> None:
    """Each team's wins at the end of the regular season. Requests hold for the rest of it."""
    from lineups import export, forecast
    from lineups.tables.columns import rounded

    slate = options.open_slate(season, prior, playoffs=False, date=date)
    teams, minutes = forecast.outlook(slate.season, date, news=typed.read(slate, None), prior=slate.league.prior)
    export.write(out, rounded(teams, "outlook"))
    if players:
        export.write(players, rounded(minutes, "outlook-players"))
    typer.echo(f"Wrote {len(teams)} teams to {out}.")
    for row in teams[teams["team"].isin(minutes["team"])].to_dict("records"):
        largest = minutes[minutes["team"] == row["team"]].head(3)[["player", "minutes_before", "minutes_after"]]
        moves = ", ".join(f"{name} {before:.0f} to {after:.0f} min" for name, before, after in largest.to_numpy())
        typer.echo(
            f"{row['team']}: {row['points_change']:+.1f} points a game, {row['wins_change']:+.1f} wins. {moves}."
        )
