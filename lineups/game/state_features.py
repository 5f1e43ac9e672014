"""What the jump is told at a dead ball. Times are shares of regulation, so that any length of game reads alike.

MOMENT_FEATURES  of the game and the team. They also say whether the coach considers a change, and bear on its size
STATE_FEATURES   of each player
PAIR_FEATURES    bear on who comes on, once it is drawn who leaves

The same compiled functions describe simulated games and, for fitting, real ones.
"""

from math import exp, log, sqrt, tanh

import numpy as np

from lineups.game.compiling import compiled, writer
from lineups.game.features import HALF
from lineups.game.records import NO_TARGET, Side, count, has, period_left, period_length, single, time_left
from lineups.game.squad import MAX_UNITS, PLACES
from lineups.minutes.features import Features
from lineups.possessions.plays import BREAK, FREE_THROWS, TIMEOUT, WHISTLE

MOMENT_FEATURES: Features[Side] = Features()
STATE_FEATURES: Features[Side] = Features()
PAIR_FEATURES: Features[Side] = Features()
LAST_MARK = 2 * HALF - 1


@compiled
def look_up(side: Side) -> None:
    """Work out what several features share."""
    game, setting, state = side.game, side.setting, side.state
    steps = setting.steps[game.period]
    passed = steps * (1 - period_left(side) / period_length(side))
    whole = min(int(passed), steps - 1)
    game.step = setting.breaks[game.period] + (0 if game.cause == BREAK else 1 + whole)
    game.into_step = passed - whole
    side.work.safety = tanh(state.lead / (10 * sqrt(time_left(side) / 60 + 1)))
    for player in range(PLACES):
        root = sqrt(single((game.time - state.changed_at[player]) / setting.regulation))
        side.work.spells[player] = root if has(state.on_court, player) else -root


@compiled
def _mark(side: Side, marks: int) -> int:
    """This many marks after the step's end. The step's start counts as one before."""
    setting, step = side.setting, side.game.step
    mark = setting.is_at[step] + marks if marks >= 0 else setting.was_at[step] + marks + 1
    return int(min(max(mark, 0), LAST_MARK))


@MOMENT_FEATURES.add_each(cause=(FREE_THROWS, WHISTLE, TIMEOUT, BREAK))
@compiled
def stopped_by(side: Side, cause: int) -> bool:
    """Whether this is why the ball is dead."""
    return bool(side.game.cause == cause)


@MOMENT_FEATURES.add
@compiled
def waited(side: Side) -> float:
    """The log of the time since the last dead ball."""
    return log((side.game.time - side.game.last_dead_ball) / side.setting.regulation + 0.001)


@MOMENT_FEATURES.add
@compiled
def into_step(side: Side) -> float:
    """The share of the step that has passed."""
    return float(side.game.into_step)


@MOMENT_FEATURES.add
@compiled
def at_half_time(side: Side) -> bool:
    """Whether it is the break at half-time."""
    return bool(side.game.cause == BREAK and 2 * side.game.time == side.setting.regulation)


@MOMENT_FEATURES.add
@compiled
def in_overtime(side: Side) -> bool:
    """Whether regulation is over."""
    return bool(side.game.period > side.setting.periods)


@MOMENT_FEATURES.add
@compiled
def ending(side: Side) -> float:
    """Rises to 1 over the game's last minutes."""
    return 180 / (180 + time_left(side))


@MOMENT_FEATURES.add
@compiled
def period_to_come(side: Side) -> float:
    """The share of the period that is left."""
    return period_left(side) / period_length(side)


@MOMENT_FEATURES.add
@compiled
def period_ending(side: Side) -> float:
    """Rises to 1 over the period's last seconds, when teams change for one possession."""
    return exp(-period_left(side) / 30)


@MOMENT_FEATURES.add
@compiled
def period_opening(side: Side) -> float:
    """Falls from 1 over the period's first third, and is 0 at the break."""
    return 0.0 if side.game.cause == BREAK else max(3 * period_to_come(side) - 2, 0)


@MOMENT_FEATURES.add
@compiled
def team_changes_then(side: Side) -> float:
    """The log-odds that the team changes its five in this step."""
    return float(side.squad.changes_then[_mark(side, 0)])


@MOMENT_FEATURES.add
@compiled
def team_group_size(side: Side) -> float:
    """The log of how many the team usually brings on at once in this step."""
    return float(side.squad.group_size[_mark(side, 0)])


@MOMENT_FEATURES.add
@compiled
def fouled_into_trouble(side: Side) -> float:
    """The `foul_trouble` of whoever has just fouled, counted from the least that there is."""
    total = 0.0
    for player in side.work.five:
        total += foul_trouble(side, player) + 1.5 if just_fouled(side, player) else 0.0
    return total


@MOMENT_FEATURES.add
@compiled
def starters_on_court(side: Side) -> int:
    """How many of the starters are on court."""
    return count(side.state.started & side.state.on_court)


@MOMENT_FEATURES.add
@compiled
def unit_spell(side: Side) -> float:
    """The root of the time since the last substitution."""
    shortest = single(2)
    for player in range(PLACES):
        shortest = min(shortest, abs(side.work.spells[player]))
    return float(shortest)


@MOMENT_FEATURES.add
@compiled
def longest_spell(side: Side) -> float:
    """The root of the longest time since one of the five came on."""
    longest = single(0)
    for player in side.work.five:
        longest = max(longest, side.work.spells[player])
    return float(longest)


@MOMENT_FEATURES.add
@compiled
def usually_on(side: Side) -> float:
    """How many of the five are usually on court as this step ends."""
    total = 0.0
    for player in side.work.five:
        total += usual_in_role(side, player, 0) * on_court(side, player)
    return total


@MOMENT_FEATURES.add
@compiled
def off_half_a_game_ago(side: Side) -> int:
    """In the second half, how many of the five were off court at this mark of the first."""
    total = 0
    for player in side.work.five:
        total += not half_a_game_ago(side, player, 0)
    return total if _mark(side, 0) >= HALF else 0


@MOMENT_FEATURES.add
@compiled
def has_targets(side: Side) -> bool:
    """Whether the coach is counting anyone's minutes."""
    found = False
    for player in range(side.squad.size):
        found |= has_target(side, player)
    return found


@MOMENT_FEATURES.add
@compiled
def is_usual_unit(side: Side) -> float:
    """The root of the past share of the five on court."""
    return sqrt(_share_of_units_with(side, side.state.on_court))


@MOMENT_FEATURES.add
@compiled
def lead(side: Side) -> float:
    """The lead over the root of the minutes left, which says how safe it is. Its size levels off."""
    return float(side.work.safety)


@MOMENT_FEATURES.add
@compiled
def lopsidedness(side: Side) -> float:
    """How safe the lead is, for whichever team has it."""
    return abs(lead(side))


@MOMENT_FEATURES.add
@compiled
def decided(side: Side) -> float:
    """`lopsidedness` beyond what a team makes up."""
    return max(lopsidedness(side) - 0.5, 0)


@MOMENT_FEATURES.add
@compiled
def margin(side: Side) -> int:
    """The points between the teams."""
    return int(min(abs(side.state.lead), 35))


@STATE_FEATURES.add
@compiled
def on_court(side: Side, player: int) -> bool:
    """Whether he is on court."""
    return has(side.state.on_court, player)


@STATE_FEATURES.add
@compiled
def spell(side: Side, player: int) -> float:
    """The root of his time since he came on or, as a negative number, since he left."""
    return float(side.work.spells[player])


@STATE_FEATURES.add
@compiled
def just_changed(side: Side, player: int) -> float:
    """Falls from 1 over the two minutes or so after he came on or left."""
    return max(1 - 5 * abs(spell(side, player)), 0)


@STATE_FEATURES.add
@compiled
def played(side: Side, player: int) -> float:
    """His time so far."""
    return float(side.state.played[player] / side.setting.regulation)


@STATE_FEATURES.add
@compiled
def ahead_of_pace(side: Side, player: int) -> float:
    """His time so far, less what his forecast implies by now."""
    pace = side.squad.pace[player]
    before, after = pace[_mark(side, -1)], pace[_mark(side, 0)]
    expected = pace[LAST_MARK] if in_overtime(side) else before + (after - before) * side.game.into_step
    return float(played(side, player) - expected)


@STATE_FEATURES.add
@compiled
def unused(side: Side, player: int) -> bool:
    """Whether he has yet to play."""
    return bool(side.state.played[player] == 0)


@STATE_FEATURES.add
@compiled
def started(side: Side, player: int) -> bool:
    """Whether he started."""
    return has(side.state.started, player)


@STATE_FEATURES.add_each(marks=(-1, 0, 1))
@compiled
def usual_in_role(side: Side, player: int, marks: int) -> float:
    """How often he is on court at this mark, or one near it, as the starter or the reserve that he is tonight."""
    mark = _mark(side, marks)
    return float(side.squad.as_starter[player, mark] if started(side, player) else side.squad.as_reserve[player, mark])


@STATE_FEATURES.add_each(marks=(-1, 0, 2))
@compiled
def half_a_game_ago(side: Side, player: int, marks: int) -> bool:
    """In the second half, whether he was on court at this mark of the first, or one near it."""
    then = _mark(side, 0) - HALF
    return then >= 0 and has(side.state.seen_at[player], min(max(then + marks, 0), HALF - 1))


@STATE_FEATURES.add
@compiled
def foul_trouble(side: Side, player: int) -> float:
    """His fouls beyond the old rule of one a quarter, on a scale of six."""
    allowed = 1 + 3.5 * min(side.game.time / side.setting.regulation, 1)
    return float(max(side.state.fouls[player] * (6 / side.squad.foul_limit) - allowed, -1.5))


@STATE_FEATURES.add
@compiled
def just_fouled(side: Side, player: int) -> bool:
    """Whether his foul stopped the game."""
    return has(side.state.just_fouled, player)


@STATE_FEATURES.add
@compiled
def with_his_partners(side: Side, player: int) -> float:
    """How much he plays with those on court."""
    return _sum_over(side, side.state.on_court, side.squad.affinity[player])


@STATE_FEATURES.add
@compiled
def replacements_waiting(side: Side, player: int) -> float:
    """How long those whom he swaps with have been on court, less how long they have sat."""
    total = single(0)
    for other in range(side.squad.size):
        total += side.squad.swaps[player, other] * side.work.spells[other]
    return float(total)


@STATE_FEATURES.add
@compiled
def rivals_on_court(side: Side, player: int) -> float:
    """How many of those who play his position are on court."""
    return _sum_over(side, side.state.on_court, side.squad.rivals[player])


@STATE_FEATURES.add
@compiled
def time_freed(side: Side, player: int) -> float:
    """The time left to him by team-mates who turned out unable to play."""
    return float(side.state.time_freed[player])


@STATE_FEATURES.add
@compiled
def has_target(side: Side, player: int) -> bool:
    """Whether the coach means him to play a certain time in regulation."""
    return bool(side.state.target[player] != NO_TARGET) and not in_overtime(side)


@STATE_FEATURES.add
@compiled
def target_odds(side: Side, player: int) -> float:
    """The log-odds of the share of the rest that his target takes, less those of his share of the game."""
    if not has_target(side, player):
        return 0.0
    needed = side.state.target[player] - side.state.played[player]
    return float(log((max(needed, 0) + 3) / (max(time_left(side) - needed, 0) + 3)) - side.squad.share_odds[player])


@STATE_FEATURES.add
@compiled
def target_left(side: Side, player: int) -> float:
    """The root of what is left of his target."""
    needed = side.state.target[player] - side.state.played[player]
    return sqrt(max(needed, 0) / side.setting.regulation) if has_target(side, player) else 0.0


@STATE_FEATURES.add
@compiled
def rest_left(side: Side, player: int) -> float:
    """The root of the time on the bench that his target still leaves him."""
    needed = side.state.target[player] - side.state.played[player]
    return sqrt(max(time_left(side) - needed, 0) / side.setting.regulation) if has_target(side, player) else 0.0


@PAIR_FEATURES.add
@compiled
def with_those_staying(side: Side, player: int) -> float:
    """How much he plays with those who stay on."""
    return _sum_over(side, side.state.staying, side.squad.affinity[player])


@PAIR_FEATURES.add
@compiled
def for_those_leaving(side: Side, player: int) -> float:
    """How often he swaps with those who leave."""
    return _sum_over(side, side.state.on_court & ~side.state.staying, side.squad.partners[player])


@PAIR_FEATURES.add
@compiled
def completes_a_usual_unit(side: Side, player: int) -> float:
    """The log of the past share of the units that have him and all of those who stay on."""
    return log(_share_of_units_with(side, side.state.staying | 1 << player) + 0.002)


@PAIR_FEATURES.add
@compiled
def repeats_a_unit_of_tonight(side: Side, player: int) -> bool:
    """Whether he has been on court tonight together with all of those who stay on."""
    together = side.state.seen_at[player]
    for other in side.work.five:
        together &= side.state.seen_at[other] if has(side.state.staying, other) else -1
    return bool(together)


@compiled
def _sum_over(side: Side, players: int, values: np.ndarray) -> float:
    """Over some or all of those on court."""
    total = single(0)
    for player in side.work.five:
        total += values[player] if has(players, player) else single(0)
    return float(total)


@compiled
def _share_of_units_with(side: Side, players: int) -> float:
    total = single(0)
    for unit in range(MAX_UNITS):
        total += side.squad.unit_shares[unit] * single(side.squad.units[unit] & players == players)
    return float(total)


write_moment, write_state, write_pair = map(writer, (MOMENT_FEATURES, STATE_FEATURES, PAIR_FEATURES))
MOMENTS, STATES, PAIRS = (len(own.names) for own in (MOMENT_FEATURES, STATE_FEATURES, PAIR_FEATURES))
