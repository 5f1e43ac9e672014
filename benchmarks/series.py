"""A season's playoff series, each forecast before its first game: python -m benchmarks.series SEASON...

Each season must have its playoffs. The baseline is the teams' form and home court, through the same sum over games.
"""

import sys
from unittest.mock import patch

import numpy as np

from lineups import forecast, library
from lineups.forecast.one_game.fixtures import known_fixtures
from lineups.minutes.context import League


def chances(season, openers) -> np.ndarray:
    """Of the team with home court."""
    tables = (forecast.series(season, game.home, game.away, date=game.date).outcomes() for game in openers)
    return np.array(
        [table["chance"][table["team"] == game.home].sum() for table, game in zip(tables, openers, strict=True)]
    )


def main(name: str) -> None:
    season, series = library.load(name), {}
    for game in known_fixtures(season).values():
        if game.game_id.startswith("004"):
            series.setdefault(frozenset((game.away, game.home)), []).append(game)
    openers = [games[0] for games in series.values()]
    won = np.array([np.greater(*games[-1].score_for(games[0].home)) for games in series.values()])
    ours = chances(season, openers)
    # Without ratings, a margin comes from form and home court.
    with patch.object(League, "ratings_if_any", return_value=None):
        by_form = chances(library.load(name), openers)
    for label, chance in (("Lineups", ours), ("Form and home court", by_form)):
        print(
            f"{name}, {label}: {((chance > 0.5) == won).sum()} of {len(won)}, Brier {np.mean((chance - won) ** 2):.3f}"
        )


if __name__ == "__main__":
    for name in sys.argv[1:]:
        main(name)
