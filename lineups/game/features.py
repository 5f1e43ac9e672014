"""What the jump is told. Times are shares of regulation, so that any length of game reads alike.

PREGAME_FEATURES  known before the tip, by player and step
STATE_FEATURES    from the state of the game, by player and case
GROUP_FEATURES    bear on how many change at once, by case
PAIR_FEATURES     bear on who comes on, once it is drawn who leaves
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats, Indices
from lineups.game.clock import Steps
from lineups.game.squad import Squad
from lineups.game.state import State
from lineups.minutes.features import Features
from lineups.minutes.layers import logit
from lineups.team.history import MARKS

HALF = len(MARKS) // 2


class Schedule(NamedTuple):
    squad: Squad
    steps: Steps


@dataclass(eq=False)
class Now:
    """`steps` has one step for all the cases, or one for each."""

    squad: Squad
    steps: Steps
    state: State
    new_fouls: Floats  # [player, case] in this step; `state` counts them already
    lead: Floats  # [case] as the step ends

    @cached_property
    def present(self) -> np.ndarray:
        """`on_court` as numbers."""
        return self.state.on_court.astype(np.float32)

    @cached_property
    def spell(self) -> Floats:
        return np.asarray(np.sqrt(self.state.spell / self.squad.regulation) * (2 * self.present - 1))

    @cached_property
    def safety(self) -> Floats:
        return np.asarray(np.tanh(self.lead / (10 * np.sqrt(self.steps.left / 60 + 1))))


class Swap(NamedTuple):
    squad: Squad
    staying: np.ndarray  # [player, case]
    leaving: np.ndarray
    seen_at: Indices  # as in `State`


PREGAME_FEATURES: Features[Schedule] = Features()
STATE_FEATURES: Features[Now] = Features()
GROUP_FEATURES: Features[Now] = Features()
PAIR_FEATURES: Features[Swap] = Features()


def _ahead(values: Floats, steps: Steps, marks: int) -> Floats:
    """Values by mark, this many marks after each step's end. The step's start counts as one before."""
    at = steps.is_at + marks if marks >= 0 else steps.was_at + marks + 1
    return values.take(at, axis=-1, mode="clip")


@PREGAME_FEATURES.add
def share(game: Schedule) -> Floats:
    """His forecast share of the game."""
    return game.squad.shares[:, None]


@PREGAME_FEATURES.add
def share_odds(game: Schedule) -> Floats:
    """The log-odds of his share, which tell the end of the bench apart."""
    return np.asarray(logit(share(game).clip(0.003, 0.97)))


@PREGAME_FEATURES.add_each(quantile=("low", "median", "high"))
def share_quantile(game: Schedule, quantile: str) -> Floats:
    """How far a quantile of his share is from its mean."""
    return np.asarray((getattr(game.squad, quantile) - game.squad.shares)[:, None])


@PREGAME_FEATURES.add
def p_plays(game: Schedule) -> Floats:
    """The log-odds that the coach uses him."""
    return np.asarray(logit(game.squad.p_plays.clip(0.01, 0.995))[:, None])


@PREGAME_FEATURES.add
def p_available(game: Schedule) -> Floats:
    """The chance that he was able to play."""
    return game.squad.p_available[:, None]


@PREGAME_FEATURES.add
def start_odds(game: Schedule) -> Floats:
    """The log-odds that he starts."""
    return np.asarray(logit(game.squad.rotation[:, :1].clip(0.002, 0.998)))


@PREGAME_FEATURES.add
def change_of_role(game: Schedule) -> Floats:
    """His forecast share less the one that his habits come from."""
    return np.asarray(share(game) - game.squad.usual.mean(axis=1, keepdims=True))


@PREGAME_FEATURES.add
def evidence(game: Schedule) -> Floats:
    """The log of the games that his habits rest on."""
    return np.asarray(np.log1p(game.squad.own_games(15).sum(axis=0))[:, None])


@PREGAME_FEATURES.add
def regularity(game: Schedule) -> Floats:
    """The log of how much his habits leave to chance."""
    usual = game.squad.usual
    return np.asarray(np.log((usual * (1 - usual)).mean(axis=1, keepdims=True) + 0.005))


@PREGAME_FEATURES.add
def routine(game: Schedule) -> Floats:
    """The log-odds of his being on court at this mark, over many games. Only a set routine makes them large."""
    return np.asarray(logit(on_court_then(game, 20).clip(0.002, 0.998)))


@PREGAME_FEATURES.add
def entries(game: Schedule) -> Floats:
    """How many times a game he comes on, for his minutes."""
    weights = game.squad.own_games(10)
    times = (weights * (game.squad.changes > 0).sum(axis=2)).sum(axis=0) + 2.5
    return np.asarray(np.log(times / ((weights * game.squad.past_shares).sum(axis=0) + 0.5))[:, None])


@PREGAME_FEATURES.add
def foul_rate(game: Schedule) -> Floats:
    """His fouls a minute, against the limit."""
    return np.asarray(game.squad.foul_rates[:, None] * game.squad.regulation / 60 / game.squad.foul_limit)


@PREGAME_FEATURES.add_each(marks=(-1, 0, 2))
def forecast_on_court(game: Schedule, marks: int) -> Floats:
    """The networks' chance that he is on court at this mark, or one near it."""
    return _ahead(game.squad.rotation, game.steps, marks)


@PREGAME_FEATURES.add_each(marks=(-2, -1, 0, 1, 3))
def usually_on_court(game: Schedule, marks: int) -> Floats:
    """How often he was on court at this mark, or one near it, in his last several games."""
    return _ahead(game.squad.usual, game.steps, marks)


@PREGAME_FEATURES.add_each(half_life=(0.7, 2, 20))
def on_court_then(game: Schedule, half_life: float) -> Floats:
    """How often he was on court at this mark, over fewer games or more."""
    return _ahead(game.squad.habit(game.squad.own_games(half_life)), game.steps, 0)


@PREGAME_FEATURES.add_each(marks=(-1, 0))
def on_court_in_like_games(game: Schedule, marks: int) -> Floats:
    """How often he was on court then, in games whose minutes were like tonight's."""
    return _ahead(game.squad.habit(game.squad.in_like_games), game.steps, marks)


@PREGAME_FEATURES.add_each(half_life=(2, 12))
def leaves_then(game: Schedule, half_life: float) -> Floats:
    """The log of how often he left in this step, when he was on court before it."""
    return _hazard(game, half_life, -1)


@PREGAME_FEATURES.add_each(half_life=(2, 12))
def enters_then(game: Schedule, half_life: float) -> Floats:
    """The log of how often he came on in this step, when he was on the bench."""
    return _hazard(game, half_life, 1)


@PREGAME_FEATURES.add
def in_garbage_time(game: Schedule) -> Floats:
    """How much of the team's garbage time he plays."""
    squad = game.squad
    weights = squad.own_games(20)
    on_court = (weights * np.einsum("gpm,gm->gp", squad.on_court, squad.garbage)).sum(axis=0)
    return np.asarray(((on_court + 3 * (1 - squad.shares) ** 3) / (squad.garbage.sum(axis=1) @ weights + 3))[:, None])


@PREGAME_FEATURES.add
@GROUP_FEATURES.add
def team_changes_then(game: Schedule | Now) -> Floats:
    """The log-odds that the team changes its five in this step."""
    return np.asarray(logit(game.squad.team_changes[0][game.steps.is_at]))


@PREGAME_FEATURES.add
def game_played(game: Schedule) -> Floats:
    """The share of regulation that is played. Overtime reads as its end."""
    return np.asarray(1 - game.steps.left / game.squad.regulation)


@PREGAME_FEATURES.add
@GROUP_FEATURES.add
def ending(game: Schedule | Now) -> Floats:
    """Rises to 1 over the game's last minutes."""
    return np.exp(-game.steps.left / 180)


@PREGAME_FEATURES.add
@GROUP_FEATURES.add
def period_left(game: Schedule | Now) -> Floats:
    """The share of the period that is left."""
    return game.steps.period_left


@PREGAME_FEATURES.add
@GROUP_FEATURES.add
def period_ending(game: Schedule | Now) -> np.ndarray:
    """Whether the step ends a period."""
    return np.asarray(game.steps.period_left == 0)


@PREGAME_FEATURES.add
@GROUP_FEATURES.add
def period_opening(game: Schedule | Now) -> np.ndarray:
    """Whether the step is in the first sixth of a period."""
    return np.asarray((game.steps.period_left > 0.8) & ~game.steps.is_break)


@PREGAME_FEATURES.add
@GROUP_FEATURES.add
def at_break(game: Schedule | Now) -> np.ndarray:
    """Whether it is a break between periods."""
    return game.steps.is_break


@PREGAME_FEATURES.add
def at_tip(game: Schedule) -> np.ndarray:
    """Whether it is the tip."""
    return np.asarray(game.steps.end == 0)


@PREGAME_FEATURES.add
@GROUP_FEATURES.add
def at_half_time(game: Schedule | Now) -> np.ndarray:
    """Whether it is the break at half-time."""
    return np.asarray(game.steps.is_break & (2 * game.steps.end == game.squad.regulation))


@PREGAME_FEATURES.add
def in_second_half(game: Schedule) -> np.ndarray:
    """Whether half-time is past."""
    return np.asarray(game.steps.is_at >= HALF)


@PREGAME_FEATURES.add
def in_last_quarter(game: Schedule) -> np.ndarray:
    """Whether three quarters of regulation are past."""
    return np.asarray(game.steps.is_at >= 3 * HALF // 2)


@PREGAME_FEATURES.add
@GROUP_FEATURES.add
def in_overtime(game: Schedule | Now) -> np.ndarray:
    """Whether the step is in overtime."""
    return np.asarray(game.steps.period > game.squad.rules.periods)


@STATE_FEATURES.add
def on_court(now: Now) -> np.ndarray:
    """Whether he is on court."""
    return now.state.on_court


@STATE_FEATURES.add
def spell(now: Now) -> Floats:
    """The root of his time since he came on or, as a negative number, since he left."""
    return now.spell


@STATE_FEATURES.add
def just_changed(now: Now) -> np.ndarray:
    """Whether he came on or left in the last step."""
    return np.asarray(now.state.spell < now.squad.regulation / 48)


@STATE_FEATURES.add
def played(now: Now) -> Floats:
    """His time so far."""
    return np.asarray(now.state.played / now.squad.regulation)


@STATE_FEATURES.add
def ahead_of_pace(now: Now) -> Floats:
    """His time so far, less what his forecast implies by now."""
    marks = np.where(now.steps.period > now.squad.rules.periods, -1, now.steps.was_at)
    return np.asarray(played(now) - now.squad.pace[:, marks])


@STATE_FEATURES.add
def unused(now: Now) -> np.ndarray:
    """Whether he has yet to play."""
    return np.asarray(now.state.played == 0)


@STATE_FEATURES.add
def started(now: Now) -> np.ndarray:
    """Whether he started."""
    return now.state.started


@STATE_FEATURES.add_each(marks=(-1, 0, 1))
def usual_in_role(now: Now, marks: int) -> Floats:
    """How often he is on court at this mark, or one near it, as the starter or the reserve that he is tonight."""
    as_starter, as_reserve = (_ahead(habit, now.steps, marks) for habit in (now.squad.as_starter, now.squad.as_reserve))
    return np.where(now.state.started, as_starter, as_reserve)


@STATE_FEATURES.add_each(marks=(-1, 0, 2))
def half_a_game_ago(now: Now, marks: int) -> np.ndarray:
    """In the second half, whether he was on court at this mark of the first, or one near it."""
    return np.asarray(now.state.seen_at & _bit_half_a_game_ago(marks)[now.steps.is_at] > 0)


@STATE_FEATURES.add
def foul_trouble(now: Now) -> Floats:
    """His fouls beyond the old rule of one a quarter, on a scale of six."""
    allowed = 1 + 3.5 * np.minimum(now.steps.end / now.squad.regulation, 1)
    return np.asarray(np.maximum(now.state.fouls * (6 / now.squad.foul_limit) - allowed.astype(np.float32), -1.5))


@STATE_FEATURES.add
def just_fouled(now: Now) -> Floats:
    """His fouls in this step."""
    return now.new_fouls


@STATE_FEATURES.add
def with_his_partners(now: Now) -> Floats:
    """How much he plays with those on court."""
    return np.asarray(now.squad.affinity @ now.present)


@STATE_FEATURES.add
def replacements_waiting(now: Now) -> Floats:
    """How long those whom he swaps with have been on court, less how long they have sat."""
    return now.squad.swaps @ now.spell


@STATE_FEATURES.add
def rivals_on_court(now: Now) -> Floats:
    """How many of those who play his position are on court."""
    return np.asarray(now.squad.rivals @ now.present)


@STATE_FEATURES.add
def time_freed(now: Now) -> Floats:
    """The time left to him by team-mates who turned out unable to play."""
    return np.asarray(now.squad.inheritance @ (now.squad.p_available[:, None] - now.state.able))


@STATE_FEATURES.add
def starters_on_court(now: Now) -> np.ndarray:
    """How many of the starters are on court."""
    return np.asarray((now.state.started & now.state.on_court).sum(axis=0))


@STATE_FEATURES.add
def lead(now: Now) -> Floats:
    """The lead over the root of the minutes left, which says how safe it is. Its size levels off."""
    return now.safety


@STATE_FEATURES.add
@GROUP_FEATURES.add
def lopsidedness(now: Now) -> Floats:
    """How safe the lead is, for whichever team has it."""
    return np.abs(now.safety)


@STATE_FEATURES.add
def margin(now: Now) -> Floats:
    """The points between the teams."""
    return np.minimum(np.abs(now.lead), 35)


@GROUP_FEATURES.add
def team_group_size(now: Now) -> Floats:
    """The log of how many the team usually brings on at once in this step."""
    return np.log(now.squad.team_changes[1][now.steps.is_at])


@GROUP_FEATURES.add
def unit_spell(now: Now) -> Floats:
    """The root of the time since the last substitution."""
    return np.asarray(np.sqrt(now.state.spell.min(axis=0) / now.squad.regulation))


@GROUP_FEATURES.add
def is_usual_unit(now: Now) -> Floats:
    """The root of the past share of the five on court."""
    return np.asarray(np.sqrt(now.squad.unit_shares @ (now.squad.units @ now.present == 5)))


@GROUP_FEATURES.add
def stoppages(now: Now) -> Floats:
    """The team's fouls in this step, each of which stops the game."""
    return np.asarray(now.new_fouls.sum(axis=0))


@GROUP_FEATURES.add
def decided(now: Now) -> Floats:
    """`lopsidedness` beyond what a team makes up."""
    return np.maximum(lopsidedness(now) - 0.5, 0)


@PAIR_FEATURES.add
def with_those_staying(swap: Swap) -> Floats:
    """How much he plays with those who stay on."""
    return np.asarray(swap.squad.affinity @ swap.staying)


@PAIR_FEATURES.add
def for_those_leaving(swap: Swap) -> Floats:
    """How often he swaps with those who leave."""
    return np.asarray(swap.squad.partners @ swap.leaving)


@PAIR_FEATURES.add
def completes_a_usual_unit(swap: Swap) -> Floats:
    """The log of his part in the past time of the units that have all of those who stay on."""
    members, shares = swap.squad.units, swap.squad.unit_shares
    fitting = (members @ swap.staying == swap.staying.sum(axis=0)) * shares[:, None]
    return np.asarray(np.log((members.T @ fitting + 0.002) / (fitting.sum(axis=0) + 0.01)))


@PAIR_FEATURES.add
def repeats_a_unit_of_tonight(swap: Swap) -> np.ndarray:
    """Whether he has been on court tonight together with all of those who stay on."""
    together = np.bitwise_and.reduce(np.where(swap.staying, swap.seen_at, -1), axis=0)
    return np.asarray(swap.seen_at & together > 0)


@cache
def _bit_half_a_game_ago(marks: int) -> Indices:
    """[mark] the bit of `State.seen_at` to look at, and none in the first half."""
    return np.append(np.zeros(HALF, dtype=np.intp), 1 << (np.arange(HALF) + marks).clip(0, HALF - 1))


def _hazard(game: Schedule, half_life: float, change: int) -> Floats:
    squad = game.squad
    weights, before = squad.own_games(half_life), squad.on_court - squad.changes
    times = np.einsum("gp,gpm->pm", weights, (squad.changes == change).astype(float))
    on_before = np.einsum("gp,gpm->pm", weights, before)
    chances = on_before if change < 0 else weights.sum(axis=0)[:, None] - on_before
    return _ahead(np.log((times + 0.1) / (chances + 1)), game.steps, 0)
