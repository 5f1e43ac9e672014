"""How a league plays as of a day, from its own earlier games and its prior season's."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.possessions import tallies
from lineups.possessions.parameters import Possessions, shipped
from lineups.possessions.plays import THREE, TRIP, TWO, Attack
from lineups.possessions.tallies import TALLIES, Tally, counted_games, games_with_box, stint_tallies, with_team
from lineups.season import Season
from lineups.season.calendar import game_days
from lineups.team.history import fading

# Scoring drifts through a season, so a game counts half after this many more games, or this many days if that is later.
HALF_LIFE_GAMES, HALF_LIFE_DAYS = 70, 8
# The games for which the prior season's mean counts, and the usual NBA game.
PRIOR_GAMES, USUAL_GAMES = 20, 0.1
# A team's pace: the half-life in its games, the games for which the league's counts, and what a summer leaves.
PACE_HALF_LIFE, PACE_PRIOR, PACE_SUMMER = 20, 4, 0.15


class Style(NamedTuple):
    """An average team's. Shares are of the kind of event that is named."""

    attack: Attack
    side_fouls: float  # for each attempt: those with no free throws
    tempo: float  # the length of its plays over the usual
    assisted: float  # of baskets
    stolen: float  # of turnovers
    blocked: float  # of missed twos
    team_turnovers: float  # of turnovers without a steal: those that are no player's
    team_offensive_rebounds: float
    team_defensive_rebounds: float
    foul_rate: float  # a player's, in a minute


@memoize(4)
def league_style(season: Season, prior: Season | None, day: int) -> Style:
    """From the games before a day of `game_days`."""
    days = league_tallies(season, prior)
    return style_of(days.iloc[min(day, len(days)) - 1].to_dict(), shipped())


def style_of(league: Tally, fitted: Possessions) -> Style:
    plays = fitted.plays
    attempts, trips = tallies.attempts(league, plays.singles), tallies.trips(league, plays.singles)
    and_ones, turnovers = plays.singles * tallies.free_throws(league), with_team(league, "turnover")
    offensive, defensive = with_team(league, "offensive_rebound"), with_team(league, "defensive_rebound")
    unstolen = max(turnovers - league["steal"], 0.05 * turnovers)
    side_fouls = max(league["foul"] - trips - and_ones - plays.charges * unstolen, 0) / attempts
    shares = np.array([tallies.twos(league), tallies.threes(league), trips, turnovers]) / attempts
    usual_seconds = np.concatenate([shares, [side_fouls], plays.usual[-2:]]) @ plays.usual_seconds
    attack = Attack(
        twos=shares[TWO],
        threes=shares[THREE],
        trips=shares[TRIP],
        two_made=league["made_two"] / tallies.twos(league),
        three_made=league["made_three"] / tallies.threes(league),
        free_throw_made=league["made_free_throw"] / tallies.free_throws(league),
        and_one=and_ones / league["made_two"],
        rebound=offensive / (offensive + defensive),
    )
    return Style(
        attack,
        side_fouls,
        tempo=float(league["seconds"] / attempts / usual_seconds),
        assisted=league["assist"] / (league["made_two"] + league["made_three"]),
        stolen=1 - unstolen / turnovers,
        blocked=league["block"] / league["missed_two"],
        team_turnovers=league["team_turnover"] / unstolen,
        team_offensive_rebounds=league["team_offensive_rebound"] / offensive,
        team_defensive_rebounds=league["team_defensive_rebound"] / defensive,
        foul_rate=league["foul"] / (10 * league["seconds"] / 60),
    )


@memoize()
def league_tallies(season: Season, prior: Season | None) -> pd.DataFrame:
    """The faded `TALLIES` and `seconds` before each day, from the first to the one after the last."""
    return faded_tallies(season, prior, shipped().usual_game)


def faded_tallies(season: Season, prior: Season | None, usual_game: dict[str, float]) -> pd.DataFrame:
    usual = pd.Series(usual_game)
    first = USUAL_GAMES * usual
    if prior and len(last := _by_game(prior, usual)):
        first += min(PRIOR_GAMES, len(last)) * last.drop(columns="day").mean()
    games = _by_game(season, usual).groupby("day")
    days = range(max(game_days(season).values(), default=0) + 1)
    sums = games.sum().reindex(days, fill_value=0.0)[usual.index].to_numpy(copy=True)
    kept = 0.5 ** np.minimum(games.size().reindex(days, fill_value=0).to_numpy() / HALF_LIFE_GAMES, 1 / HALF_LIFE_DAYS)
    sums[0] = first[usual.index]
    for day in days[1:]:
        sums[day] += kept[day] * sums[day - 1]
    return pd.DataFrame(sums, columns=usual.index)


def team_pace(season: Season, prior: Season | None, team: str, day: int) -> float:
    """The possessions in the team's games over those in the league's, before a day."""
    evidence = np.full(2, float(PACE_PRIOR))
    for own, before, carried in ((prior and _paces(prior, None), np.inf, PACE_SUMMER), (_paces(season, prior), day, 1)):
        days, paces = (own or {}).get(team, np.zeros((2, 0)))
        known = paces[days < before]
        weights = carried * fading(len(known), PACE_HALF_LIFE)
        evidence += weights @ known, weights.sum()
    return float(evidence[0] / evidence[1])


def _by_game(season: Season, usual: pd.Series) -> pd.DataFrame:
    """A game with only a score counts as a usual one, played for as long as it takes to score as much."""
    stints, games = stint_tallies(season), counted_games(season)
    boxed = stints.own.groupby(stints.games).sum().reindex(games.index).astype(float)
    scale = (games["home_points"] + games["away_points"]).astype(float) / tallies.points(usual.to_dict())
    scored = pd.DataFrame(np.outer(scale, usual[TALLIES]), games.index, TALLIES)
    overtimes = games["periods"] - games["regulation_periods"]
    seconds = games["regulation_periods"] * games["period_seconds"] + overtimes * games["overtime_seconds"]
    table = boxed.where(games["game_id"].isin(games_with_box(season)), scored)
    return table.assign(seconds=seconds.astype(float), day=games["day"]).dropna()


@memoize()
def _paces(season: Season, prior: Season | None) -> dict[str, Floats]:
    """By team, the days of its games, and the pace of each over the league's."""
    stints = stint_tallies(season)
    games = (stints.own + stints.against).assign(seconds=stints.seconds).groupby([stints.teams, stints.days]).sum()
    if games.empty:
        return {}
    days = games.index.get_level_values(1).to_numpy()
    relative = _pace(games) / _pace(league_tallies(season, prior))[days]
    return {str(team): np.array([days[rows], relative[rows]]) for team, rows in games.groupby(level=0).indices.items()}


def _pace(tally: pd.DataFrame) -> Floats:
    possessions = tallies.attempts(tally, shipped().plays.singles) - with_team(tally, "offensive_rebound")
    return np.asarray(possessions / tally["seconds"])
