"""Importing text, and looking at the result."""

import pandas as pd

from lineups.importing import File, import_files


def imported(*texts, **options):
    files = [File(f"file{n}", text if isinstance(text, bytes) else text.encode()) for n, text in enumerate(texts)]
    return import_files(files, **options)


def season_of(*texts, **options):
    result = imported(*texts, **options)
    assert result.refused == []
    return result.season


def refusal(*texts, **options):
    """The cause for which the one game in `texts` is refused."""
    result = imported(*texts, **options)
    assert result.season is None
    (refused,) = result.refused
    assert refused.name.startswith("file")
    return refused.cause


def surname(person):
    return person.last


def stints_of(season):
    """A one-game season's stints as `Simulated.true_stints(surname)` gives them."""
    return sorted(
        (
            *(row.team, row.period, row.start, row.end),
            frozenset(season.names[key].split()[-1] for key in row.lineup.split("|")),
            *(None if pd.isna(points) else points for points in (row.points_for, row.points_against)),
        )
        for row in season.stints.itertuples()
    )
