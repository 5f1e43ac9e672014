"""Real games as the jump meets them: what it would have been told at each dead ball, and what then happened."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.fitting.descent import padded
from lineups.fitting.examples import REGULAR, PastSeason, with_list
from lineups.fitting.real_plays import dead_balls
from lineups.game import records
from lineups.game.compiling import entry_point
from lineups.game.fouls import PARTS, SPARE, part_of_game
from lineups.game.play import BITS, fill_squad, fill_states, habits_of, setting_record
from lineups.game.squad import Squad, squad_of
from lineups.game.state import Record, record_of, states_before
from lineups.game.state_features import MOMENTS, PAIRS, STATES, look_up, write_moment, write_pair, write_state
from lineups.minutes.context import ForecastContext
from lineups.minutes.layers import Array
from lineups.minutes.parameters import Networks
from lineups.minutes.players import player_shares
from lineups.possessions import plays
from lineups.possessions.weights import FOULS
from lineups.season.units import each_player, players_in
from scrapers.game import Rules, Stat

# An example has at most this many players who can play, steps to the first overtime's end, and dead balls.
ROSTER, STEPS, DEAD_BALLS = 14, 61, 76
ARRIVALS = 4
WITHOUT_LIST = 0.3  # the share of examples in which it is not known who can play
# In this share of the examples, the time that some players did play is their target. The networks are told it roughly.
WITH_TARGETS, MOST_TARGETS, PIN_ERROR = 0.4, 4, 0.06
# A target's player is on court after this share of the game. Few targets come from games won by more than this.
LAST_SPELL, ROUT, ROUTS_KEPT = 0.75, 12, 0.1
# Records without events have no dead balls, so theirs are drawn: how many a minute, by cause.
USUAL_DEAD_BALLS = {plays.FREE_THROWS: 0.5, plays.WHISTLE: 0.3, plays.OUT_OF_BOUNDS: 0.4, plays.TIMEOUT: 0.14}


class GameData(NamedTuple):
    """One team's game. Arrays are by dead ball, then by player, and then by feature."""

    habits: Array  # [step, player, feature]
    steps: Array
    moment: Array  # [dead ball, feature]
    state: Array
    pairs: Array
    may_enter: Array
    on_court: Array
    moved: Array
    counted: Array  # 0 for padding, and for a change that a foul-out forced


class Fouls(NamedTuple):
    """Each of a team's fouls, as a choice among the five on court."""

    weights: Floats  # [foul, 5] with that of the one who fouled first
    cells: Array  # [foul, 5] the place of each in the flattened `GameChain.care`


class Example(NamedTuple):
    data: GameData
    fouls: Fouls


def season_examples(past: PastSeason, networks: Networks, random: np.random.Generator) -> Iterator[Example]:
    """Each of the season's `nights`. A regular's first game for a team comes several times."""
    season = past.truth.season
    stoppages = dict(list(dead_balls(season).groupby("game_id"))) if len(season.events) else {}
    for team, played in past.nights():
        game_id = past.game_ids(team)[played]
        context: ForecastContext | None = past.context(team, played, random)
        if not played or random.random() > WITHOUT_LIST:
            context = with_list(past, team, played, random)
        if not context or np.count_nonzero(~context.out) < 5:
            continue
        record, could_play = record_of(season, game_id, team), past.truth.listed(game_id, team).playing
        moments = _moments(context.rules, record, stoppages.get(game_id), random)
        record = _at_dead_balls(record, moments["time"].to_numpy())
        targets = _some_targets(record, context, random) if random.random() < WITH_TARGETS else {}
        context = _pinned(context, targets, random)
        outputs = player_shares(networks, context)
        if example := _example(squad_of(context, outputs), record, could_play, moments, targets, random):
            arrives = played > 5 and (~context.past.shares.any(axis=0) & (outputs.shares > REGULAR)).any()
            yield from [example] * (ARRIVALS if arrives else 1)


def _moments(rules: Rules, record: Record, real: pd.DataFrame | None, random: np.random.Generator) -> pd.DataFrame:
    """The `period`, `time` and `cause` of each break and dead ball."""
    ends = np.array([rules.end(period) for period in range(int(record.stints["period"].max()) + 1)])
    if real is None:
        rates = np.array(list(USUAL_DEAD_BALLS.values()))
        times = np.setdiff1d(random.integers(1, ends[-1], random.poisson(rates.sum() * ends[-1] / 60)), ends)
        causes = random.choice(list(USUAL_DEAD_BALLS), len(times), p=rates / rates.sum())
        real = pd.DataFrame({"period": np.searchsorted(ends, times), "time": times, "cause": causes})
    breaks = {"period": np.arange(1, len(ends)), "time": ends[:-1], "cause": np.full(len(ends) - 1, plays.BREAK)}
    order = np.argsort(np.append(breaks["time"], real["time"]))
    return pd.DataFrame({name: np.append(values, real[name])[order] for name, values in breaks.items()})


def _at_dead_balls(record: Record, times: Floats) -> Record:
    """With each substitution moved to the nearest dead ball. Real ones are there already."""
    stints, ends = record.stints, np.append(times[1:], record.stints["end"].max())
    lineups = stints["lineup"].to_numpy()[np.searchsorted(stints["start"], (times + ends) / 2, side="right") - 1]
    return record._replace(stints=pd.DataFrame({"start": times, "end": ends, "lineup": lineups}))


def _some_targets(record: Record, context: ForecastContext, random: np.random.Generator) -> dict[str, float]:
    """Only of minutes that look planned. One who is hurt, or rested in a rout, has no last quarter."""
    game = context.game_seconds
    spells = each_player(record.stints[record.stints["start"] < game])
    by_player = spells.assign(seconds=spells["end"] - spells["start"]).groupby("player_id")
    seconds, as_planned = by_player["seconds"].sum(), by_player["end"].max() > LAST_SPELL * game
    seconds = seconds[seconds.index.isin(np.array(context.players)[~context.out]) & as_planned]
    if record.leads is not None and abs(record.leads["lead"].iloc[-1]) > ROUT and random.random() > ROUTS_KEPT:
        return {}
    count = min(int(random.integers(1, MOST_TARGETS + 1)), len(seconds), int(np.count_nonzero(~context.out)) - 5)
    return dict(seconds.sample(count, random_state=random)) if count > 0 else {}


def _pinned(context: ForecastContext, targets: dict[str, float], random: np.random.Generator) -> ForecastContext:
    game = context.game_seconds
    pins = {key: np.clip(time + random.normal(0, PIN_ERROR * game), 60, game) / 60 for key, time in targets.items()}
    return context.given(replace(context.requests, pins=pins)) if pins else context


def _example(
    squad: Squad,
    record: Record,
    could_play: frozenset[str],
    moments: pd.DataFrame,
    targets: dict[str, float],
    random: np.random.Generator,
) -> Example | None:
    """None for a game that the squad can't have played, as when two unknown players were in it."""
    used = frozenset(players_in(record.stints["lineup"].tolist()))
    unknown = used.difference(squad.players)
    if len(unknown) > squad.players.count(""):
        return None
    able = squad.among(could_play | used | ({""} if unknown else set())) | (squad.p_available == 1)
    times = moments["time"].to_numpy(float)
    state = states_before(record.stints, squad.players, squad.regulation, times)
    next_five = states_before(record.stints, squad.players, squad.regulation, times + 1e-3).on_court
    state.able = able[:, None] & state.able
    state.target = np.broadcast_to([[targets.get(key, np.nan)] for key in squad.players], state.able.shape)
    state.fouls, just_fouled = _fouls_by(record, squad.players, moments)
    just_fouled &= state.on_court
    eligible = able[:, None] & (state.fouls < squad.foul_limit)
    counted = ~((state.on_court | next_five) & ~eligible).any(axis=0)
    kept = np.argsort(-(able * squad.shares + able + squad.among(used | {""}) * able), kind="stable")[:ROSTER]
    if next_five[kept].sum() != next_five.sum() or state.on_court[kept].sum() != state.on_court.sum():
        return None

    bits, states = BITS[: len(squad.players)], np.zeros(len(times), records.STATE)
    fill_states(states, squad, state, times)
    states["just_fouled"], states["staying"] = bits @ just_fouled, bits @ (state.on_court & next_five)
    if record.leads is not None:
        states["lead"] = np.append(0, record.leads["lead"])[np.searchsorted(record.leads["time"], times, side="right")]
    steps, moment, by_player, pairs = described(squad, moments, states)
    chosen = random.permutation(len(times))[:DEAD_BALLS]

    def cut(values: np.ndarray) -> Array:
        return padded(values[chosen][:, kept], DEAD_BALLS, ROSTER, *values.shape[2:])

    habits = habits_of(squad).T[:, kept]
    data = GameData(
        habits=padded(habits, STEPS, ROSTER, habits.shape[-1]).astype(np.float16),
        steps=padded(steps[chosen], DEAD_BALLS).astype(np.int8),
        moment=padded(moment[chosen], DEAD_BALLS, MOMENTS).astype(np.float16),
        state=cut(by_player).astype(np.float16),
        pairs=cut(pairs).astype(np.float16),
        may_enter=cut((eligible & ~state.on_court).T).astype(bool),
        on_court=cut(state.on_court.T).astype(bool),
        moved=cut((next_five != state.on_court).T).astype(bool),
        counted=padded(counted[chosen], DEAD_BALLS),
    )
    return Example(data, _foul_choices(squad, times, state.on_court, state.fouls - just_fouled, just_fouled))


def described(squad: Squad, moments: pd.DataFrame, states: np.ndarray) -> tuple[Array, Array, Array, Array]:
    """The step and the three kinds of features, at each of a game's `moments` with its `STATE` record."""
    squads, games = np.zeros(1, records.SQUAD), np.zeros(len(states), records.GAME)
    fill_squad(squads[0], squad)
    for column in ("period", "time", "cause"):
        games[column] = moments[column]
    games["last_dead_ball"][1:] = games["time"][:-1]
    moment = np.zeros((len(states), MOMENTS), np.float32)
    by_player, pairs = (np.zeros((len(states), len(squad.players), size), np.float32) for size in (STATES, PAIRS))
    blanks = np.zeros(1, records.CHAIN), np.zeros(1, records.WORK)
    _describe(*blanks, setting_record(squad.rules), squads, games, states, moment, by_player, pairs)
    return games["step"], moment, by_player, pairs


@entry_point
def _describe(
    chain: Array,
    work: Array,
    setting: Array,
    squad: Array,
    games: Array,
    states: Array,
    moment: Array,
    by_player: Array,
    pairs: Array,
) -> None:
    for at in range(len(games)):
        side = records.Side(chain[0], setting[0], games[at], squad[0], states[at], work[0])
        records.find_five(side)
        look_up(side)
        write_moment(moment[at], side)
        for player in range(side.squad.size):
            write_state(by_player[at, player], side, player)
            write_pair(pairs[at, player], side, player)


def _fouls_by(record: Record, players: list[str], moments: pd.DataFrame) -> tuple[Floats, np.ndarray]:
    """[player, moment] his fouls, and whether one of them is at that very dead ball."""
    fouls = record.of_kind(Stat.FOUL)
    whose = np.array(players)[:, None] == np.array([key if key in players else "" for key in fouls["player_id"]], str)
    time, times = fouls["time"].to_numpy()[:, None], moments["time"].to_numpy()
    just_now = (time == times) & (moments["cause"].to_numpy() != plays.BREAK)
    return whose.astype(float) @ (time <= times), whose @ just_now


def _foul_choices(squad: Squad, times: Floats, on_court: np.ndarray, before: Floats, fouled: np.ndarray) -> Fouls:
    (at,) = (fouled.sum(axis=0) == 1).nonzero()
    five = np.argsort(-(on_court[:, at].astype(int) + fouled[:, at]), axis=0, kind="stable")[:5].T
    spare = (squad.foul_limit - before[five, at[:, None]]).clip(1, SPARE).astype(int)
    parts = np.array([part_of_game(squad.regulation - time, squad.regulation) for time in times[at]], dtype=int)
    return Fouls(squad.weights[five, FOULS], (spare - 1) * PARTS + parts[:, None])
