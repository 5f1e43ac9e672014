"""Whole games: plays, and substitutions at the dead balls between them."""

import random

import numpy as np

from lineups.game import jump, rules
from lineups.game.compiling import compiled, entry_point
from lineups.game.possession import draw_play, draw_weights, end_play, size_up, take_court
from lineups.game.records import MOST_STINTS, Side, has, period_left
from lineups.possessions.plays import BREAK, LIVE, TIMEOUT
from scrapers.game import MAX_PERIODS


@entry_point
def play_games(
    chain: np.ndarray,
    setting: np.ndarray,
    squads: np.ndarray,
    games: np.ndarray,
    states: np.ndarray,
    work: np.ndarray,
    seed: int,
) -> None:
    """Play each of the `games` to its end, in place. `states` is [game, side]; `squads` and `work` are by side."""
    for number in range(len(games)):
        # Each game has its own luck, so a small change to a forecast changes few. Each thread has its own generator.
        random.seed(seed + number)
        _play_game(
            Side(chain[0], setting[0], games[number], squads[0], states[number, 0], work[0]),
            Side(chain[0], setting[0], games[number], squads[1], states[number, 1], work[1]),
        )


@compiled
def _play_game(first: Side, second: Side) -> None:
    game, is_resumed = first.game, True
    for side in (first, second):
        draw_weights(side)
        take_court(side)
    while period_left(first) > 0 or _next_period(first):
        if game.cause == LIVE and (rules.must_change(first) or rules.must_change(second)):
            game.cause = TIMEOUT
        if game.cause != LIVE or is_resumed:
            if _substitute(first, is_resumed) | _substitute(second, is_resumed):
                size_up(first, second)
                size_up(second, first)
            is_resumed = False
        if game.cause != LIVE:
            game.last_dead_ball = game.time
        offence, defence = (first, second) if game.ball == 0 else (second, first)
        row, ending, seconds = draw_play(offence)
        _run_clock(first, second, seconds)
        game.cause = end_play(offence, defence, row, ending)
    for check in range(game.next_check, len(game.leads)):
        game.leads[check] = first.state.lead


@compiled
def _next_period(side: Side) -> bool:
    """Begin it, unless the game is over."""
    game, setting = side.game, side.setting
    if game.period >= setting.periods and (side.state.lead != 0 or setting.stays_close or game.period == MAX_PERIODS):
        return False
    game.period += 1
    game.cause, game.ball = BREAK, int(random.random() < 0.5)
    return True


@compiled
def _substitute(side: Side, is_resumed: bool) -> bool:
    """Whether a new stint begins."""
    game, state = side.game, side.state
    before = state.on_court
    if game.cause != LIVE and side.squad.size > 5 and state.stints < MOST_STINTS - MAX_PERIODS:
        state.on_court = jump.next_five(side)
    elif not before:
        state.on_court = state.able
    if state.on_court == before and game.cause != BREAK and not is_resumed:
        return False
    if game.time == 0:
        state.started = state.on_court
    for player in range(side.squad.size):
        if has(before ^ state.on_court, player):
            state.changed_at[player] = game.time
    stint = state.stints
    state.stint_periods[stint], state.stint_starts[stint], state.stint_fives[stint] = (
        game.period,
        game.time,
        state.on_court,
    )
    state.stints += 1
    take_court(side)
    return True


@compiled
def _run_clock(first: Side, second: Side, seconds: float) -> None:
    game, setting = first.game, first.setting
    # A game under way may resume between two seconds, and the clock must still reach the period's very end.
    game.time = setting.period_ends[game.period] - (period_left(first) - seconds)
    marks = 0
    while setting.marks[game.next_mark] < game.time:
        marks |= 1 << game.next_mark
        game.next_mark += 1
    while setting.checks[game.next_check] < game.time:
        game.leads[game.next_check] = first.state.lead
        game.next_check += 1
    for side in (first, second):
        side.state.just_fouled = 0
        for player in side.work.five:
            side.state.played[player] += seconds
            side.state.seen_at[player] |= marks
