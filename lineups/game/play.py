"""Many games of two teams: the loop's records are filled, and its batches are played on every core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.cores import CORES
from lineups.game import jump, parameters, records
from lineups.game.clock import MOST_STEPS, game_steps, period_at
from lineups.game.features import PREGAME_FEATURES, Schedule
from lineups.game.loop import play_games
from lineups.game.outcomes import Games, Scores
from lineups.game.parameters import GameChain
from lineups.game.records import filled
from lineups.game.squad import PLACES, Squad
from lineups.game.start import Start, Team
from lineups.game.state import State
from lineups.minutes.layers import Weights
from lineups.minutes.unit_features import fives_among
from lineups.possessions import parameters as possession_parameters
from lineups.possessions.weights import RATES
from lineups.team.history import MARKS
from scrapers.game import MAX_PERIODS, Rules

BATCH = 250  # the games that a core takes at a time
BITS = 1 << np.arange(PLACES)


class Played(NamedTuple):
    scores: Scores  # from the first team's side
    sides: list[Games]


class Running:
    """Games that the other cores are playing, so that this one can prepare the next."""

    def __init__(self, batches: list[Future[None]], collect: Callable[[], Played]) -> None:
        self._batches, self._collect = batches, collect

    @memoize()
    def result(self) -> Played:
        for batch in self._batches:
            batch.result()
        played = self._collect()
        del self._collect  # and with it the loop's records, which are large
        return played


def begin(start: Start, random: np.random.Generator) -> Running:
    rules, count = start.rules, len(start.leads)
    setting, games = setting_record(rules), np.zeros(count, records.GAME)
    steps = game_steps(rules, max(period_at(rules, start.time), rules.periods))
    checks = steps.end[~steps.is_break & (steps.end > start.time)]
    setting["checks"], setting["stays_close"] = np.append(checks, [np.inf] * (MOST_STEPS - len(checks))), start.is_close
    for name, value in (start.style.attack._asdict() | start.style._asdict()).items():
        if name != "attack":
            setting[name] = value
    games["time"], games["period"] = start.time, period_at(rules, start.time)
    games["ball"], games["last_dead_ball"] = random.random(count) >= start.ball, start.time
    games["next_mark"] = np.searchsorted(setting["marks"][0], start.time)
    squads, states = np.zeros(2, records.SQUAD), np.zeros((count, 2), records.STATE)
    for side, (team, sign) in enumerate(zip(start.teams, (1, -1), strict=True)):
        _fill_team(squads[side], states[:, side], team, start.time)
        states["lead"][:, side] = sign * start.leads
    batches = [slice(first, first + BATCH) for first in range(0, count, BATCH)]
    running = [
        _workers(os.getpid()).submit(
            play_games, _chain(), setting, squads, games[own], states[own], np.zeros(2, records.WORK), seed
        )
        for own, seed in zip(batches, random.integers(2**31, size=len(batches)).tolist(), strict=True)
    ]

    def collect() -> Played:
        leads, final = games["leads"][:, : len(checks)].T.astype(float), states["lead"][:, 0].astype(float)
        sides = [_games(states[:, side], squads["size"][side], setting["period_ends"][0]) for side in range(2)]
        return Played(Scores(checks, leads, games["period"].copy(), final), sides)

    return Running(running, collect)


def compile_loop() -> None:
    """Compile it now, or load it, by playing no games."""
    setting, squads, games, work = (
        np.zeros(0, kind) for kind in (records.SETTING, records.SQUAD, records.GAME, records.WORK)
    )
    play_games(_chain(), setting, squads, games, np.zeros((0, 2), records.STATE), work, 0)


def chain_record(chain: GameChain) -> np.ndarray:
    fitted, layers = possession_parameters.shipped(), chain.jump
    return filled(
        records.CHAIN,
        **{name: getattr(fitted.plays, name) for name in ("endings", "lengths", "makes", "usual", "charges", "pull")},
        sharing=fitted.shrinkage.sharing,
        spread=fitted.spread,
        care=chain.care,
        features=records.MOST_FEATURES,
        moment=layers["moment"].T.reshape(2, records.WIDTH, -1),
        state=layers["state"].reshape(-1, 2, records.WIDTH).swapaxes(0, 1),
        **{name: layers[name].T for name in ("output", "direct", "considers", "groups", "pairs")},
    )


def setting_record(rules: Rules) -> np.ndarray:
    """The clock's part of the setting."""
    steps, periods = game_steps(rules, rules.periods + 1), np.arange(MAX_PERIODS + 1).clip(1, rules.periods + 1)
    return filled(
        records.SETTING,
        periods=rules.periods,
        regulation=rules.end(rules.periods),
        period_ends=[rules.end(period) for period in range(MAX_PERIODS + 1)],
        breaks=np.searchsorted(steps.period, periods),
        steps=np.bincount(steps.period)[periods] - 1,
        is_at=steps.is_at,
        was_at=steps.was_at,
        marks=np.append(MARKS * rules.end(rules.periods), np.inf),
    )


def habits_of(squad: Squad) -> Floats:
    """[feature, player, step] to the end of the first overtime."""
    steps = game_steps(squad.rules, squad.rules.periods + 1)
    return PREGAME_FEATURES.stack(Schedule(squad, steps), (len(squad.players), len(steps.end)), np.float32)


def fill_squad(record: records.Record, squad: Squad, layers: Weights | None = None) -> None:
    """The jump's `layers` are needed to play, but not to describe a real game."""
    requests, bits = squad.requests, BITS[: len(squad.players)]
    habits = ("shares", "share_odds", "pace", "as_starter", "as_reserve", "changes_then", "group_size", "unit_shares")
    fives = _allowed_fives(squad)
    records.fill(
        record,
        size=len(squad.players),
        foul_limit=squad.foul_limit,
        weights=squad.weights,
        habit_layer=_habit_layer(squad, layers) if layers else 0,
        **{name: getattr(squad, name) for name in (*habits, "affinity", "swaps", "partners", "rivals")},
        units=squad.units @ bits,
        **{name: bits @ squad.among(getattr(requests, name)) for name in ("starters", "closers", "must_play")},
        cap=[requests.caps.get(key, np.inf) * 60 for key in squad.players],
        longest=[requests.longest.get(key, np.inf) * 60 for key in squad.players],
        has_rules=any((requests.starters, requests.closers, requests.must_play, requests.caps, requests.longest)),
        allowance=squad.allowance,
        allowed=len(fives),
        fives=fives,
    )


def fill_states(states: np.ndarray, squad: Squad, state: State, time: Floats | float) -> None:
    size = len(squad.players)
    for name in ("able", "on_court", "started"):
        states[name] = BITS[:size] @ getattr(state, name)
    by_player = {
        "played": state.played,
        "fouls": state.fouls,
        "seen_at": state.seen_at,
        "changed_at": time - state.spell,
    }
    by_player["target"] = np.nan_to_num(state.target, nan=records.NO_TARGET)
    by_player["time_freed"] = squad.inheritance @ (squad.p_available[:, None] - state.able)
    for name, values in by_player.items():
        states[name][:, :size] = values.T


def _habit_layer(squad: Squad, layers: Weights) -> np.ndarray:
    habits = np.moveaxis(habits_of(squad), 0, -1)
    rows = jump.habit_layer(layers, habits.reshape(-1, habits.shape[-1]))
    return np.asarray(rows.reshape(*habits.shape[:2], 2, records.WIDTH))


def _fill_team(record: records.Record, states: np.ndarray, team: Team, time: float) -> None:
    if team.squad and team.first:
        fill_squad(record, team.squad, parameters.shipped().jump)
        fill_states(states, team.squad, team.first, time)
    else:  # five average players, who never leave
        never = np.full(5, np.inf)
        records.fill(record, size=5, foul_limit=1, weights=np.ones((5, RATES)), cap=never, longest=never)
        states["able"] = states["on_court"] = BITS[:5].sum()
    offence, defence = team.ratings.T
    records.fill(record, points=team.points, offence=offence, defence=defence, counts_fouls=team.counts_fouls)


def _allowed_fives(squad: Squad) -> Sequence[int] | np.ndarray:
    """In order, the fives that keep the coach's groups. There are none if he has no groups."""
    requests, bits = squad.requests, BITS[: len(squad.players)]
    if not requests.apart and not requests.staggered:
        return []
    fives = bits[fives_among(len(bits))].sum(axis=1)
    for group in requests.apart:
        fives = fives[np.bitwise_count(fives & bits @ squad.among(group)) <= 1]
    for group in requests.staggered:
        fives = fives[fives & bits @ squad.among(group) > 0]
    if not len(fives):
        raise ValueError("no five can take the court under these groups")
    return np.sort(fives)


def _games(states: np.ndarray, size: int, period_ends: Floats) -> Games:
    game, stint = (np.arange(states["stints"].max()) < states["stints"][:, None]).nonzero()
    period, start, five = (states[f"stint_{name}"][game, stint] for name in ("periods", "starts", "fives"))
    start = start.astype(float).round(2)
    goes_on = (np.diff(game, append=-1) == 0) & (np.diff(period, append=-1) == 0)
    return Games(
        game,
        period.astype(np.intp),
        start,
        end=np.where(goes_on, np.roll(start, -1), period_ends[period]),
        on_court=five[:, None] & BITS[:size].astype(np.int32) > 0,
        able=states["able"][:, None] & BITS[:size] > 0,
        fouls=states["fouls"][:, :size].copy(),
        counts=states["counts"][:, :size].copy(),
    )


@cache
def _chain() -> np.ndarray:
    return chain_record(parameters.shipped())


@cache
def _workers(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, so each has a pool of its own."""
    return ThreadPoolExecutor(CORES, "game loop")
