"""What the jump is told before the tip, by player and step. Times are shares of regulation, so any game reads alike."""

from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats
from lineups.game.clock import Steps
from lineups.game.squad import Squad
from lineups.minutes.features import Features
from lineups.minutes.layers import logit
from lineups.possessions.weights import FOULS
from lineups.team.history import MARKS

HALF = len(MARKS) // 2


class Schedule(NamedTuple):
    squad: Squad
    steps: Steps


PREGAME_FEATURES: Features[Schedule] = Features()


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
    return game.squad.share_odds[:, None]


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
    """His fouls, over an average player's."""
    return np.asarray(game.squad.weights[:, FOULS, None])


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
def team_changes_then(game: Schedule) -> Floats:
    """The log-odds that the team changes its five in this step."""
    return game.squad.changes_then[game.steps.is_at]


@PREGAME_FEATURES.add
def game_played(game: Schedule) -> Floats:
    """The share of regulation that is played. Overtime reads as its end."""
    return np.asarray(1 - game.steps.left / game.squad.regulation)


@PREGAME_FEATURES.add
def ending(game: Schedule) -> Floats:
    """Rises to 1 over the game's last minutes."""
    return np.exp(-game.steps.left / 180)


@PREGAME_FEATURES.add
def period_left(game: Schedule) -> Floats:
    """The share of the period that is left."""
    return game.steps.period_left


@PREGAME_FEATURES.add
def period_ending(game: Schedule) -> np.ndarray:
    """Whether the step ends a period."""
    return np.asarray(game.steps.period_left == 0)


@PREGAME_FEATURES.add
def period_opening(game: Schedule) -> np.ndarray:
    """Whether the step is in the first sixth of a period."""
    return np.asarray((game.steps.period_left > 0.8) & ~game.steps.is_break)


@PREGAME_FEATURES.add
def at_break(game: Schedule) -> np.ndarray:
    """Whether it is a break between periods."""
    return game.steps.is_break


@PREGAME_FEATURES.add
def at_tip(game: Schedule) -> np.ndarray:
    """Whether it is the tip."""
    return np.asarray(game.steps.end == 0)


@PREGAME_FEATURES.add
def at_half_time(game: Schedule) -> np.ndarray:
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
def in_overtime(game: Schedule) -> np.ndarray:
    """Whether the step is in overtime."""
    return np.asarray(game.steps.period > game.squad.rules.periods)


def _hazard(game: Schedule, half_life: float, change: int) -> Floats:
    squad = game.squad
    weights, before = squad.own_games(half_life), squad.on_court - squad.changes
    times = np.einsum("gp,gpm->pm", weights, (squad.changes == change).astype(float))
    on_before = np.einsum("gp,gpm->pm", weights, before)
    chances = on_before if change < 0 else weights.sum(axis=0)[:, None] - on_before
    return _ahead(np.log((times + 0.1) / (chances + 1)), game.steps, 0)
