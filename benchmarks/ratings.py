"""A season's ratings beside its import: python -m benchmarks.ratings DATA

DATA holds `seasons/` and `schedules/`, as data/README.md lists them. Times are CPU seconds, the best of three runs.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from lineups import ratings, rotations
from lineups.importing import import_files
from lineups.library.storage import read_season, write_season
from lineups.season import Season, validated
from lineups.season.calendar import game_days
from lineups.season.schema import GAME_TABLES
from lineups.season.units import players_in

REGULAR_MINUTES = 500


def seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def alone(season: Season, team: str, sheet: bool = False) -> Season:
    """Only the team's games. As a `sheet`, they have only its own fives and their scores."""
    ids = season.games.loc[season.games[["home", "away"]].eq(team).any(axis=1), "game_id"]
    tables = {name: season.tables[name][season.tables[name]["game_id"].isin(ids)] for name in GAME_TABLES}
    if sheet:
        stints = tables["stints"].query("team == @team").assign(possessions_for=None, possessions_against=None)
        tables |= {"stints": stints, "plays": tables["plays"][:0], "events": tables["events"][:0]}
    players = season.players[season.players["player_id"].isin(players_in(tables["stints"]["lineup"].unique()))]
    return validated(tables | {"players": players})


def agreement(season: Season, sheet: bool) -> pd.DataFrame:
    """For each team, how its regulars' ratings from its games alone, and two baselines, correlate with the league's."""
    league, rows = ratings.rate(season, prior=None).players["net"], {}
    for team in season.teams:
        own = alone(season, team, sheet)
        table = rotations.on_off(rotations.select(own, team), REGULAR_MINUTES, ratings.rate(own, prior=None))
        rows[team] = table.set_index("player_id")[["adjusted_net", "swing", "minutes"]].corrwith(league)
    return pd.DataFrame(rows).T


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder, "benchmark.season")

        def import_and_store() -> None:
            season = import_files([data / "seasons/nba-2024-25-v2.tar.xz", data / "schedules/nba-2024-25.csv"]).season
            assert season
            write_season(season, stored)

        importing = seconds(import_and_store)
        season = read_season(stored)

    def afresh() -> Season:
        """The same tables, with nothing remembered about them."""
        return replace(season)

    def whole_table(fresh: Season) -> None:
        ratings.player_ratings(fresh, ratings.rate(fresh))

    rated, middle = ratings.rate(season), max(game_days(season).values()) // 2
    jobs: dict[str, Callable[[], object]] = {
        "Rate all players, with intervals": lambda: whole_table(afresh()),
        "Rate them again as of another day": lambda: ratings.rate_before(season, middle),
        "Rank the league's fives, with four factors": lambda: rotations.league_combinations(afresh(), ratings=rated),
    }
    print(f"{'Import and store nba-2024-25':44} {importing:6.2f} s")
    for label, job in jobs.items():
        taken = seconds(job)
        print(f"{label:44} {taken:6.2f} s {taken / importing:6.3f} of the import", flush=True)
    for label, sheet in (("play-by-play", False), ("a sheet of scores", True)):
        print(f"One team's {label}, correlation with the league's:", agreement(season, sheet).mean().round(3).to_dict())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
