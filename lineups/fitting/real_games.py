"""Real games as the steps of the game chain: what it would have been told, and what then happened."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.fitting.descent import padded
from lineups.fitting.examples import REGULAR, PastSeason, with_list
from lineups.game.clock import Steps, game_steps
from lineups.game.features import GROUP_FEATURES, PAIR_FEATURES, PREGAME_FEATURES, STATE_FEATURES, Now, Schedule, Swap
from lineups.game.fouls import PARTS, SPARE, part_of_game
from lineups.game.squad import Squad, squad_of
from lineups.game.state import Record, record_from, states_before
from lineups.minutes.context import ForecastContext
from lineups.minutes.layers import Array
from lineups.minutes.parameters import Networks
from lineups.minutes.players import player_shares
from lineups.season.games import fouls_of
from lineups.season.units import players_in

ROSTER, LENGTH = 14, 58  # an example has at most this many players who can play, and steps to the first overtime's end
ARRIVALS = 4
WITHOUT_LIST = 0.3  # the share of examples in which it is not known who can play


class GameData(NamedTuple):
    """One team's game. Arrays end in [player, step] or [step], and the first four begin with the input."""

    habits: Array
    tonight: Array
    groups: Array
    pairs: Array
    may_enter: Array
    on_court: Array
    moved: Array
    counted: Array  # [step] 0 for padding, and for a step that a foul-out forced


class Example(NamedTuple):
    data: GameData
    fouls: Floats  # [seen or expected, fouls to spare − 1, part of the game]
    groups: tuple[int, int]  # the steps with several substitutions, and those in which they came at several moments


def season_examples(
    past: PastSeason, networks: Networks, foul_rate: float, random: np.random.Generator
) -> Iterator[Example]:
    """Each of the season's `nights`. A regular's first game for a team comes several times."""
    season = past.truth.season
    stints, plays, fouls = (
        dict(list(table.groupby("game_id"))) for table in (season.stints, season.plays, fouls_of(season))
    )
    for team, played in past.nights():
        game_id = past.game_ids(team)[played]
        context: ForecastContext | None = past.context(team, played, random)
        if not played or random.random() > WITHOUT_LIST:
            context = with_list(past, team, played, random)
        if context and np.count_nonzero(~context.out) >= 5:
            outputs = player_shares(networks, context)
            own = stints[game_id], plays.get(game_id, season.plays[:0]), fouls.get(game_id, fouls_of(season)[:0])
            record, could_play = record_from(*own, team), past.truth.listed(game_id, team).playing
            if example := _example(squad_of(context, outputs, foul_rate), record, could_play):
                arrives = played > 5 and (~context.past.shares.any(axis=0) & (outputs.shares > REGULAR)).any()
                yield from [example] * (ARRIVALS if arrives else 1)


def _example(squad: Squad, record: Record, could_play: frozenset[str]) -> Example | None:
    """None for a game that the squad can't have played, as when two unknown players were in it."""
    assert record.fouls is not None
    used = frozenset(players_in(record.stints["lineup"].tolist()))
    unknown = used.difference(squad.players)
    if len(unknown) > squad.players.count(""):
        return None
    able = squad.among(could_play | used | ({""} if unknown else set())) | (squad.p_available == 1)
    steps = game_steps(squad.rules, int(record.stints["period"].max())).part(slice(LENGTH))
    state = states_before(record.stints, squad.players, squad.regulation, steps.start + 1e-3 * _after_break(steps))
    next_five = states_before(
        record.stints, squad.players, squad.regulation, steps.end + 1e-3 * steps.is_break
    ).on_court
    state.able = able[:, None] & state.able
    # As in a simulated step, those on court commit its fouls before it is drawn who leaves.
    by_start, by_end = (_fouls_by(record.fouls, squad.players, steps, times) for times in (steps.start, steps.end))
    state.fouls = np.where(state.on_court, by_end, by_start)
    earlier = np.pad(np.maximum.accumulate(state.fouls, axis=1), [(0, 0), (1, 0)])[:, :-1]
    new_fouls = (state.fouls - earlier).clip(0) * (state.on_court & ~steps.is_break)
    leads = np.zeros(len(steps.end))
    if record.leads is not None:
        leads = np.append(0, record.leads["lead"])[np.searchsorted(record.leads["time"], steps.end, side="right")]
    now, moved = Now(squad, steps, state, new_fouls, leads), next_five != state.on_court
    eligible = able[:, None] & (state.fouls < squad.foul_limit)
    counted = ~((state.on_court | next_five) & ~eligible).any(axis=0)

    kept = np.argsort(-(able * squad.shares + able + squad.among(used | {""}) * able), kind="stable")[:ROSTER]
    if next_five[kept].sum() != next_five.sum() or state.on_court[kept].sum() != state.on_court.sum():
        return None

    def by_player(values: np.ndarray) -> Array:
        return padded(values[..., kept, :], *values.shape[:-2], ROSTER, LENGTH)

    swap = Swap(squad, state.on_court & next_five, state.on_court & ~next_five, state.seen_at)
    data = GameData(
        habits=by_player(PREGAME_FEATURES.stack(Schedule(squad, steps), next_five.shape)).astype(np.float16),
        tonight=by_player(STATE_FEATURES.stack(now, next_five.shape)).astype(np.float16),
        groups=padded(GROUP_FEATURES.stack(now, leads.shape), len(GROUP_FEATURES.names), LENGTH).astype(np.float16),
        pairs=by_player(PAIR_FEATURES.stack(swap, next_five.shape)).astype(np.float16),
        may_enter=by_player(eligible & ~state.on_court).astype(bool),
        on_court=by_player(state.on_court).astype(bool),
        moved=by_player(moved).astype(bool),
        counted=padded(counted, LENGTH),
    )
    return Example(data, _foul_counts(now), _group_counts(record, steps, moved))


def _after_break(steps: Steps) -> np.ndarray:
    return np.append(False, steps.is_break[:-1])


def _fouls_by(fouls: pd.DataFrame, players: list[str], steps: Steps, times: Floats) -> Floats:
    whose = np.array([key if key in players else "" for key in fouls["player_id"].tolist()], dtype=str)
    period, time = fouls["period"].to_numpy()[:, None], fouls["time"].to_numpy()[:, None]
    committed = (time <= times) & (period + steps.is_break <= steps.period)
    return np.asarray((np.array(players)[:, None] == whose).astype(float) @ committed)


def _foul_counts(now: Now) -> Floats:
    squad, steps = now.squad, now.steps
    spare = (squad.foul_limit - now.state.fouls + now.new_fouls).clip(1, SPARE).astype(int) - 1
    expected = squad.foul_rates[:, None] * now.state.on_court * (steps.end - steps.start) / 60
    cell = (spare * PARTS + part_of_game(steps.left, squad.regulation)).ravel()
    counts = [np.bincount(cell, values.ravel(), SPARE * PARTS) for values in (now.new_fouls, expected)]
    return np.reshape(counts, (2, SPARE, PARTS))


def _group_counts(record: Record, steps: Steps, moved: np.ndarray) -> tuple[int, int]:
    starts = record.stints.loc[record.stints["end"] > record.stints["start"], "start"].to_numpy()[:, None]
    moments = ((starts >= steps.start + 1e-3 * _after_break(steps)) & (starts < steps.end)).sum(axis=0)
    several = (moved.sum(axis=0) > 2) & ~steps.is_break
    return int(several.sum()), int((several & (moments > 1)).sum())
