"""Fit how possessions go: python -m lineups.fitting.possessions SEASON...

Plays are counted by situation. The pull towards level, and how players' games become their weights, are those under
which the real winners and the real box scores are likeliest.
"""

import sys
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import xlogy

from lineups import library
from lineups.arrays import Floats
from lineups.fitting.real_plays import real_plays, singles_and_charges
from lineups.library.priors import prior_name
from lineups.possessions import parameters, plays, weights, winning
from lineups.possessions.parameters import Possessions, Shrinkage
from lineups.possessions.plays import ATTEMPTS, BANDS, ENDINGS, FIRST_OF_GAME_END, LENGTHS, SITUATIONS, Plays
from lineups.possessions.style import faded_tallies
from lineups.possessions.tallies import stint_tallies
from lineups.possessions.weights import COUNTS, RATES
from lineups.season import Season

# A rare situation leans on all those with its clock, which count for this many plays, and this many shots.
PRIOR_PLAYS, PRIOR_SHOTS = 5, 40
FIRST_GUESS = Shrinkage(*np.tile([[30], [20], [0], [0], [0.6], [3], [100], [0.3]], RATES))
ROUNDS = 14


def fit_possessions(seasons: Mapping[str, Season], rounds: int = ROUNDS) -> Possessions:
    rows = pd.concat([_with_margins(real_plays(season), season) for season in seasons.values()], ignore_index=True)
    singles, charges = np.mean([singles_and_charges(season) for season in seasons.values()], axis=0).round(4).tolist()
    stints = [stint_tallies(season) for season in seasons.values()]
    totals = pd.concat(one.own.assign(seconds=one.seconds / 2) for one in stints).sum()
    usual_game = (totals * 2880 / totals["seconds"]).round(3).to_dict()
    counted = _counted(rows, singles, charges)
    shrinkage, spread = _fit_weights(seasons, usual_game, singles, rounds)
    return _with_pull(Possessions(list(seasons), counted, usual_game, shrinkage, spread), rows)


def _counted(rows: pd.DataFrame, singles: float, charges: float) -> Plays:
    situation = np.vectorize(plays.situation)(rows["left"], rows["length"], 1, rows["is_last"], rows["lead"])
    every = np.arange(SITUATIONS)
    clock_of = np.where(every < FIRST_OF_GAME_END, every, every - (every - FIRST_OF_GAME_END) % BANDS)
    ending = rows["ending"].to_numpy()
    length = (rows["seconds"] / rows["left"].clip(upper=plays.LONGEST)).clip(upper=1).to_numpy()
    counts, made = np.zeros((2, SITUATIONS, ENDINGS))
    np.add.at(counts, (situation, ending), 1)
    np.add.at(made, (situation, ending), rows["made"])
    counts[: plays.PARTS, plays.BUZZER] = 0  # feeds that stop early
    alike = (clock_of[:, None] == clock_of).astype(float)
    endings = counts + PRIOR_PLAYS * (alike @ counts) / (alike @ counts.sum(axis=1, keepdims=True) + 1e-9)
    usual_make = made.sum(axis=0)[:2] / counts.sum(axis=0)[:2]
    by_clock = ((alike @ made)[:, :2] + usual_make) / ((alike @ counts)[:, :2] + 1)
    makes = (made[:, :2] + PRIOR_SHOTS * by_clock) / (counts[:, :2] + PRIOR_SHOTS) / usual_make
    lengths, middles = np.ones((SITUATIONS, ENDINGS, LENGTHS)), (np.arange(10 * LENGTHS) + 0.5) / (10 * LENGTHS)
    groups = [pd.Series(length).groupby([keys, ending]).indices for keys in (situation, clock_of[situation])]
    for place, end in np.ndindex(SITUATIONS, plays.BUZZER):
        own, wider = groups[0].get((place, end), []), groups[1].get((int(clock_of[place]), end), ending == end)
        sample = length[own if len(own) >= LENGTHS else wider]
        lengths[place, end] = np.quantile(sample, middles).reshape(LENGTHS, -1).mean(axis=1)
    drawn = lengths[situation, ending, np.arange(len(rows)) % LENGTHS]
    seconds = np.vectorize(plays.play_seconds)(drawn, rows["left"], 1)
    return Plays(
        endings / endings.sum(axis=1, keepdims=True),
        lengths,
        makes,
        usual=counts.sum(axis=0) / counts[:, :ATTEMPTS].sum(),
        usual_seconds=np.bincount(ending, seconds) / np.bincount(ending),
        singles=singles,
        charges=charges,
        pull=0.0,
    )


def _with_margins(rows: pd.DataFrame, season: Season) -> pd.DataFrame:
    """Add the home team's final `margin`, and the one `expected` from the two teams' other games."""
    games = season.games.set_index("game_id")
    margin = (games["home_points"] - games["away_points"]).to_numpy(float)
    both = pd.Series(np.append(margin, -margin)).groupby(np.append(games["home"], games["away"]))
    home, away = np.split(((both.transform("sum") - both.obj) / (both.transform("size") + 9)).to_numpy(), 2)
    known = pd.DataFrame({"margin": margin, "expected": margin.mean() + home - away}, games.index)
    return rows.join(known, on="game_id")


def _with_pull(fitted: Possessions, rows: pd.DataFrame) -> Possessions:
    rows = rows[rows["period"] <= 4][::7]
    left = rows["left"] + (4 - rows["period"]) * rows["length"]

    def pulled(pull: float) -> Possessions:
        return fitted._replace(plays=fitted.plays._replace(pull=round(pull, 5)))

    def surprise(pull: float) -> float:
        tables = winning.tables_of(pulled(pull))
        edge = winning.edge_for(rows["expected"], 2880, tables)
        chance = winning.outlook(left, rows["home_lead"], rows["has_ball"].fillna(0.5), edge, tables).win_chance
        return float(-np.log(np.where(rows["margin"] > 0, chance, 1 - chance) + 1e-4).mean())

    return pulled(float(minimize_scalar(surprise, bounds=(0, 0.008), options={"xatol": 5e-5}).x))


def _fit_weights(
    seasons: Mapping[str, Season], usual_game: dict[str, float], singles: float, rounds: int
) -> tuple[Shrinkage, Floats]:
    """A search along one setting at a time, for all the rates at once."""
    priors = {name: prior if (prior := prior_name(season)) in seasons else None for name, season in seasons.items()}
    days = {
        name: list(weights.days_of(season, faded_tallies(season, seasons.get(priors[name] or ""), usual_game), singles))
        for name, season in seasons.items()
    }
    counts = np.concatenate([day.counts for own in days.values() for day in own])
    players = {name: pd.Index(season.players["player_id"]) for name, season in seasons.items()}

    def forecasts(shrinkage: Shrinkage) -> Floats:
        memories, means = {}, []
        for name in seasons:
            memory = memories[name] = np.zeros((6, len(players[name]), RATES))
            if prior := priors[name]:
                last = players[prior].get_indexer(players[name])
                memory[:, last >= 0] = weights.after_summer(memories[prior], shrinkage)[:, last[last >= 0]]
            means += [np.multiply(*weights.learn(memory, day, shrinkage)) for day in days[name]]
        return np.concatenate(means)

    def surprise(shrinkage: Shrinkage) -> Floats:
        means = forecasts(shrinkage)
        return np.asarray((means - xlogy(counts, means + 1e-3)).sum(axis=0))

    best, least = FIRST_GUESS, surprise(FIRST_GUESS)
    steps = {name: np.full(RATES, 0.08 if name in ("level", "role", "sharing") else 0.6) for name in best._fields}
    for _ in range(rounds):
        for name, step in steps.items():
            trial = best._replace(**{name: _moved(name, getattr(best, name), step)})
            tried = surprise(trial)
            best = best._replace(**{name: np.where(tried < least, getattr(trial, name), getattr(best, name))})
            step *= np.where(tried < least, 1.3, -0.6)
            least = surprise(best)
    chances = np.concatenate([day.on_court @ day.chances for own in days.values() for day in own])
    return best, _spread(counts[:, :COUNTS], forecasts(best)[:, :COUNTS], chances, singles)


def _spread(counts: Floats, means: Floats, chances: Floats, singles: float) -> Floats:
    """The variance beyond that of a draw at each chance. Most free throws come two at a time."""
    by_luck = means * (1 - means / np.maximum(chances, 1))
    by_luck[:, weights.TRIPS] *= 2 - singles
    return np.asarray((((counts - means) ** 2 - by_luck).sum(axis=0) / (means**2).sum(axis=0)).clip(min=0))


def _moved(name: str, values: Floats, step: Floats) -> Floats:
    if name in ("level", "role"):
        return values + step
    if name == "sharing":
        return (values + step).clip(0, 1)
    return np.minimum(values * np.exp(step), 1 if name == "summer" else 5000)


def main(names: Sequence[str]) -> None:
    parameters.write(fit_possessions({name: library.load(name) for name in names}), parameters.FILE)


if __name__ == "__main__":
    main(sys.argv[1:])
