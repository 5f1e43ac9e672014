"""`lineups ratings`."""

from typing import Annotated

import typer

from lineups.cli.options import Out, Prior, SeasonName


def ratings(
    season: SeasonName,
    out: Out,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Use games up to and including this date.")] = None,
    prior: Prior = None,
) -> None:
    """Rate every player's offence and defence by adjusted plus-minus, with 95% intervals."""
    from lineups import export, library
    from lineups.library.priors import USUAL, prior_name
    from lineups.ratings import basis, player_ratings, rate
    from lineups.season.games import require_games
    from lineups.tables import columns

    loaded = require_games(library.shared(season))
    rated = rate(loaded, until, prior or USUAL)
    table = player_ratings(loaded, rated)
    export.write(out, columns.rounded(table, "ratings"))
    typer.echo(f"Wrote {len(table):,} players to {out}. {basis(rated, prior_name(loaded, prior or USUAL))}")
