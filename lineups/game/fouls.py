"""How often each player fouls, and how many fouls put him out."""

from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats, Indices
from lineups.cache import memoize
from lineups.minutes.context import ForecastContext
from lineups.season import Season
from lineups.season.calendar import game_days, league_and_year
from lineups.season.games import fouls_of
from lineups.team.careers import careers
from scrapers import leagues

# A player's own rate counts for half after this many minutes.
SHRINKAGE = 250
# `Fouling.care` tells apart this many counts of fouls to spare, and this many parts of the game.
SPARE, PARTS = 6, 5


class Fouling(NamedTuple):
    rate: float  # fouls a minute, for a player of whom nothing is known
    care: Floats  # [fouls to spare − 1, part of the game] what his rate is multiplied by


def part_of_game(left: Floats, regulation: float) -> Indices:
    """The four quarters of regulation, and then its last two minutes with overtime's, when fouls come quickly."""
    quarter = np.minimum(4 - np.ceil(4 * (left + 1) / regulation), 3).clip(0).astype(np.intp)
    return np.where(left < 120, PARTS - 1, quarter)


def foul_limit(context: ForecastContext) -> int:
    """That of the team's latest game with events. Without any, it is the league's."""
    season, games = context.league.season, context.league.games(context.team).games
    limits = games["foul_limit"].iloc[: max(context.played, 1)].dropna()
    if len(limits):
        return int(limits.iloc[-1])
    return leagues.foul_limit(league_and_year(season.games, season.schedule, season.rosters)[0])


def foul_rates(context: ForecastContext, usual_rate: float) -> Floats:
    """Each player's fouls a minute in this season's earlier games, shrunk towards the usual rate."""
    records, rates = _records(context.league.season), []
    for key in context.players:
        days, fouls, minutes = records.get(key, np.zeros((3, 0)))
        known = days < context.day
        rates.append((fouls[known].sum() + usual_rate * SHRINKAGE) / (minutes[known].sum() + SHRINKAGE))
    return np.array(rates)


@memoize()
def _records(season: Season) -> dict[str, Floats]:
    """By player: the day, the fouls and the minutes of each of his games whose events were recorded."""
    games = season.games[season.games["foul_limit"].notna()]
    day_of = game_days(season)
    minutes = (games["regulation_periods"] * games["period_seconds"] / 60).groupby(games["game_id"].map(day_of)).mean()
    fouls = fouls_of(season)
    counts = fouls.groupby(["player_id", fouls["game_id"].map(day_of)]).size().to_dict()
    recorded = {(day_of[key], team) for key, *sides in games[["game_id", "away", "home"]].to_numpy() for team in sides}
    lengths, records = minutes.to_dict(), {}
    for key, career in careers(season).items():
        rows = [
            (day, counts.get((key, day), 0), share * lengths[day])
            for day, team, share in zip(career.days.tolist(), career.teams, career.shares.tolist(), strict=True)
            if (day, team) in recorded
        ]
        records[key] = np.array(rows, dtype=float).reshape(-1, 3).T
    return records
