"""Ratings from one team's games, beside the league's: python -m benchmarks.ratings"""

import pandas as pd

from lineups import library, ratings, rotations
from lineups.season import Season, validated
from lineups.season.schema import GAME_TABLES
from lineups.season.units import players_in

REGULAR_MINUTES = 500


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


def main() -> None:
    season = library.load("nba-2024-25")
    for label, sheet in (("play-by-play", False), ("a sheet of scores", True)):
        print(
            f"One team's {label}, correlation with the league's:",
            agreement(season, sheet).agg(["mean", "min"]).round(3),
            sep="\n",
        )


if __name__ == "__main__":
    main()
