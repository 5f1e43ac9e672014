"""Each player's weights: his rates over an average player's, decayed, shrunk, and allowing for who was beside him.

A five shares the ball, so four shots in a quarter say more of a player who was on court with two stars.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lineups.arrays import Floats, Indices
from lineups.cache import memoize
from lineups.possessions import tallies
from lineups.possessions.parameters import Shrinkage, shipped
from lineups.possessions.style import HALF_LIFE_DAYS, league_tallies
from lineups.possessions.tallies import KINDS, Tally, stint_tallies, with_team
from lineups.season import Season
from lineups.team.rosters import rosters_of

# The first four are in the order of the endings of a play. The last three are percentages.
TWOS, THREES, TRIPS, TURNOVERS, OFFENSIVE_REBOUNDS, DEFENSIVE_REBOUNDS, ASSISTS, STEALS, BLOCKS, FOULS = range(10)
TWOS_MADE, THREES_MADE, FREE_THROWS_MADE = range(10, 13)
COUNTS, RATES = 10, 13
# What is remembered of a player: his counts and an average player's, in the long run and lately, and his role.
COUNTED, EXPECTED, COUNTED_LATELY, EXPECTED_LATELY, SHARES, GAMES = range(6)
# A player with no games is taken to play this share of one.
UNKNOWN_SHARE = 0.25
LEAGUE = "|"  # stands for the average player, since no id can


class Day(NamedTuple):
    """One day's games."""

    number: int
    players: Indices  # those who played, as rows of `season.players`
    shares: Floats  # [player] of the game
    counts: Floats  # [player, rate]
    fives: Indices  # [stint, 5] places in `players`
    on_court: sparse.coo_array  # [player, stint]
    chances: Floats  # [stint, count] how often the five could have had it
    usual: Floats  # [count] how many an average player has of each chance
    usual_makes: Floats  # [player, percentage] of his own attempts
    attempt_shares: Floats  # the league's


def player_weights(season: Season, prior: Season | None, players: Sequence[str], day: int) -> Floats:
    """[player, rate] from the games before a day of `game_days`."""
    records, unknown = _records(season, prior), weights_of(np.zeros((6, 1, RATES)), shipped().shrinkage)[0]

    def latest(key: str, default: Floats) -> Floats:
        days, values = records.get(key, ([], []))
        known = np.searchsorted(days, day)
        return np.asarray(values[known - 1]) if known else default

    weights = np.array([latest(key, unknown) for key in players])
    # What players' minutes suggest was learnt in the NBA, and may lift or lower a whole league.
    weights[:, :COUNTS] /= latest(LEAGUE, np.ones(RATES))[:COUNTS]
    return weights


def weights_of(memory: Floats, shrinkage: Shrinkage) -> Floats:
    share = (memory[SHARES] + UNKNOWN_SHARE) / (memory[GAMES] + 1)
    suggested = np.exp(shrinkage.level + shrinkage.role * (share - 0.5))
    long_run = (memory[COUNTED] + shrinkage.prior * suggested) / (memory[EXPECTED] + shrinkage.prior)
    form = (memory[COUNTED_LATELY] + shrinkage.form_prior * long_run) / (memory[EXPECTED_LATELY] + shrinkage.form_prior)
    return np.asarray(form)


def learn(memory: Floats, day: Day, shrinkage: Shrinkage) -> tuple[Floats, Floats]:
    """Add a day to `memory`. Returns its players' weights before it, and what each unit of those was to give."""
    own = memory[:, day.players]
    weights = weights_of(own, shrinkage)
    five = weights[day.fives, :COUNTS].mean(axis=1)
    crowding = five ** -shrinkage.sharing[:COUNTS]
    # Every attempt is someone's, so more of one kind leaves fewer of the others.
    crowding[:, :4] /= ((five * crowding)[:, :4] @ day.attempt_shares)[:, None]
    expected = np.hstack([day.on_court @ (day.chances * crowding) * day.usual, day.usual_makes])
    fade, fade_lately = 0.5 ** (1 / shrinkage.half_life), 0.5 ** (1 / shrinkage.form_half_life)
    for row, kept, added in (
        (COUNTED, fade, day.counts),
        (EXPECTED, fade, expected),
        (COUNTED_LATELY, fade_lately, day.counts),
        (EXPECTED_LATELY, fade_lately, expected),
        (SHARES, fade, day.shares[:, None]),
        (GAMES, fade, 1),
    ):
        memory[row, day.players] = own[row] * kept + added
    return weights, expected


def after_summer(memory: Floats, shrinkage: Shrinkage) -> Floats:
    carried = memory * shrinkage.summer
    carried[[COUNTED_LATELY, EXPECTED_LATELY]] = 0
    return carried


def days_of(season: Season, league: pd.DataFrame, singles: float) -> Iterator[Day]:
    """The season's days with box scores. `league` is its `league_tallies`."""
    stints = stint_tallies(season)
    chances = _chances(stints.own, stints.against, singles)
    rates = _counts(league) / np.hstack([_chances(league, league, singles) * 5, _shots(league)])
    attempt_shares = rates[:, :4] * [1, 1, (1 - singles) / 2, 1]
    attempt_shares /= attempt_shares.sum(axis=1, keepdims=True)
    shares = stints.seconds / np.bincount(stints.games, stints.seconds / 2)[stints.games]
    numbers, firsts = np.unique(stints.days, return_index=True)
    for number, rows in zip(numbers.tolist(), np.split(np.arange(len(shares)), firsts[1:]), strict=False):
        players, fives = np.unique(stints.fives[rows], return_inverse=True)
        stint, cells = np.arange(fives.size) // 5, np.arange(fives.size)
        on_court, places = (sparse.coo_array((np.ones(fives.size), (fives.ravel(), of))) for of in (stint, cells))
        own = dict(zip(KINDS, (places @ stints.by_player[rows].reshape(fives.size, -1)).T, strict=True))
        rate = rates[number - 1]
        yield Day(
            number,
            players,
            shares=on_court @ shares[rows],
            counts=_counts(own),
            fives=fives,
            on_court=on_court,
            chances=chances[rows],
            usual=rate[:COUNTS],
            usual_makes=_shots(own) * rate[COUNTS:],
            attempt_shares=attempt_shares[number - 1],
        )


@memoize()
def _records(season: Season, prior: Season | None) -> dict[str, tuple[Indices, Floats]]:
    """By player id, the days of his games and his weights after each. Day 0 is the prior season."""
    fitted, ids = shipped(), rosters_of(season, prior).ids
    carried = [ids[key] for key in prior.players["player_id"]] if prior else []
    players = pd.Index([*season.players["player_id"], *carried]).unique()
    memory, places = np.zeros((6, len(players), RATES)), players.get_indexer(pd.Index(carried))
    if prior:
        last = np.zeros((6, len(carried), RATES))
        for day in days_of(prior, league_tallies(prior, None), fitted.plays.singles):
            learn(last, day, fitted.shrinkage)
        memory[:, places] = after_summer(last, fitted.shrinkage)
    whose: list[Indices] = [places]
    days, weights = [[0] * len(places)], [weights_of(memory[:, places], fitted.shrinkage)]
    shares, latest, averages = np.zeros(len(players)), np.zeros((len(players), RATES)), {}
    for day in days_of(season, league_tallies(season, prior), fitted.plays.singles):
        learn(memory, day, fitted.shrinkage)
        whose.append(day.players)
        days.append([day.number] * len(day.players))
        weights.append(weights_of(memory[:, day.players], fitted.shrinkage))
        shares *= 0.5 ** (1 / HALF_LIFE_DAYS)
        shares[day.players] += day.shares
        latest[day.players] = weights[-1]
        averages[day.number] = shares @ latest / shares.sum()
    every_day, every_weight = np.concatenate(days), np.concatenate(weights)
    by_player = pd.Series(every_day).groupby(players[np.concatenate(whose)]).indices
    records = {str(key): (every_day[rows], every_weight[rows]) for key, rows in by_player.items()}
    return records | {LEAGUE: (np.array(list(averages)), np.array(list(averages.values())))}


def _counts(tally: Tally) -> Floats:
    """[row, rate]"""
    others = ("turnover", "offensive_rebound", "defensive_rebound", "assist", "steal", "block", "foul")
    makes = ("made_two", "made_three", "made_free_throw")
    return np.column_stack([_shots(tally), *(tally[kind] for kind in (*others, *makes))])


def _shots(tally: Tally) -> Floats:
    return np.column_stack([tallies.twos(tally), tallies.threes(tally), tallies.free_throws(tally)])


def _chances(own: Tally, against: Tally, singles: float) -> Floats:
    """[row, count] how often a five could have had each count."""
    ours, theirs = tallies.attempts(own, singles), tallies.attempts(against, singles)

    def rebounds(shooting: Tally, defending: Tally) -> Any:
        return with_team(shooting, "offensive_rebound") + with_team(defending, "defensive_rebound")

    baskets = own["made_two"] + own["made_three"]
    others = rebounds(own, against), rebounds(against, own), baskets, theirs, against["missed_two"], ours + theirs
    return np.column_stack([*[ours] * 4, *others])
