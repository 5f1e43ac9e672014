"""What the jump must obey whatever the habits: foul-outs, and a coach's rules."""

import numpy as np

from lineups.game.clock import CLOSING
from lineups.game.compiling import compiled
from lineups.game.records import NO_TARGET, Side, has, time_left
from lineups.game.start import PAST_A_TARGET
from lineups.possessions.plays import BREAK

FORCED = 25.0  # log-odds that outweigh any habit
LONG_PLAY, SHORT_SPELL = 25, 180  # seconds


@compiled
def bench(side: Side) -> int:
    """Those who may come on."""
    players = 0
    for player in range(side.squad.size):
        players |= (not is_gone(side, player)) << player
    return int(players & ~side.state.on_court)


@compiled
def is_gone(side: Side, player: int) -> bool:
    return not has(side.state.able, player) or bool(side.state.fouls[player] >= side.squad.foul_limit)


@compiled
def is_spent(side: Side, player: int) -> bool:
    """Whether he has had his minutes for now, or another play could make his spell too long. Half-time is a rest."""
    game, squad, state = side.game, side.squad, side.state
    began, half = state.changed_at[player], side.setting.regulation / 2
    if game.time > half or (game.time == half and game.cause == BREAK):
        began = max(began, half)
    spell = game.time - began + min(LONG_PLAY, time_left(side)) if has(state.on_court, player) else 0.0
    limit = squad.cap[player]
    if state.target[player] != NO_TARGET and game.period <= side.setting.periods:
        has_just_come_on = has(state.on_court, player) and game.time - began < SHORT_SPELL
        by_now = 1.0 if has_just_come_on else squad.allowance[player, game.period]
        limit = min(limit, by_now * state.target[player] + PAST_A_TARGET)
    return bool(state.played[player] >= limit or spell > squad.longest[player])


@compiled
def must_change(side: Side) -> bool:
    """Whether the coach must stop the game to take someone off."""
    leaves = False
    for player in side.work.five:
        leaves |= is_gone(side, player) or (side.squad.has_rules and is_spent(side, player))
    return leaves


@compiled
def calls_for_change(side: Side, may_enter: int) -> bool:
    """Whether a rule wants someone off the court, or on it."""
    if side.squad.has_rules:
        for player in range(side.squad.size):
            if has(may_enter, player) and logit_offset(side, player) > 0:
                return True
    return must_change(side) or not allows(side, side.state.on_court)


@compiled
def logit_offset(side: Side, player: int) -> float:
    """What is added to his log-odds of being on court after this dead ball.

    One who is gone stays on only if nobody is left to come on, so there are always five.
    """
    if is_gone(side, player):
        return -2 * FORCED
    if not side.squad.has_rules:
        return 0.0
    if is_spent(side, player):
        return -FORCED
    squad, left = side.squad, time_left(side) / side.setting.regulation
    starts = side.game.time == 0 and has(squad.starters, player)
    closes = left <= CLOSING and has(squad.closers, player)
    is_overdue = (
        has(squad.must_play, player) and not side.state.played[player] and left < squad.shares[player] / 2 + 0.1
    )
    return FORCED if starts or closes or is_overdue else 0.0


@compiled
def allows(side: Side, five: int) -> bool:
    """Whether a five keeps the coach's groups."""
    fives = side.squad.fives[: side.squad.allowed]
    return not len(fives) or bool(fives[min(np.searchsorted(fives, five), len(fives) - 1)] == five)
