"""What simulated games start from: the tip, or a moment of a real game."""

from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats
from lineups.game.squad import Squad
from lineups.game.state import GameState, State, states_before
from lineups.game.strength import still_available
from lineups.possessions.style import Style
from lineups.possessions.weights import FOULS
from lineups.team.history import MARKS
from scrapers.game import Rules

BEFORE_THE_TIP = GameState(0, 0, frozenset(), {}, {}, points=0)
# A coach waits this many seconds past a target for a dead ball, and then stops the game. So he aims under a cap.
PAST_A_TARGET = 30
# The width of an 80% interval, over half that of an even spread with the same variance.
INTERVAL_OVER_REACH = 1.5


class Team(NamedTuple):
    """Without a squad, it plays as five average players who never leave."""

    squad: Squad | None
    first: State | None
    ratings: Floats  # [player, offence or defence] in points a possession
    points: float  # a possession, before the ten players' ratings
    counts_fouls: bool


class Start(NamedTuple):
    teams: list[Team]
    rules: Rules
    style: Style
    time: float
    leads: Floats  # [game] the first team's
    ball: float  # the chance that it has it
    is_close: bool  # whether the coaches and the players go on as if the score were level


def first_state(
    squad: Squad, so_far: GameState, ruled_out: frozenset[str], style: Style, games: int, random: np.random.Generator
) -> State:
    """Who is able to play is drawn for each game, and so are fouls that were not recorded."""
    known = _recorded(squad, so_far) if so_far.record and so_far.time else _typed(squad, so_far)
    state = known.part(np.zeros(games, dtype=np.intp))
    waiting = still_available(squad.p_available, squad.rotation, np.array([so_far.time / squad.regulation]))[:, 0]
    state.able = _able(np.where(squad.among(so_far.seen), 1, waiting) * ~squad.among(ruled_out), games, random)
    if so_far.fouls is None:
        expected = style.foul_rate * squad.weights[:, FOULS, None] * state.played / 60
        state.fouls = random.poisson(expected).clip(max=squad.foul_limit - 1).astype(float)
    else:
        state.fouls += np.array([so_far.fouls.get(key, 0) for key in squad.players])[:, None]
    state.target = _targets(squad, known.played[:, 0], so_far.time, games, random)
    return state


def _targets(squad: Squad, played: Floats, time: float, games: int, random: np.random.Generator) -> Floats:
    """[player, game] for those whom a request holds from what they would otherwise play.

    A cap is the same in every game. A pin or a floor is of his mean, and he varies about it as he usually does.
    """
    lower, upper = squad.limits
    left = max(squad.regulation - time, 0)
    by_now = np.pad(squad.pace, [(0, 0), (1, 0)])[:, np.searchsorted(MARKS, time / squad.regulation)]
    expected = played + (squad.shares - by_now) * squad.regulation
    is_lifted, is_capped = (lower > 0) & ((expected < lower + 1) | (lower == upper)), expected > upper - 1
    usual_reach = (squad.high - squad.low) / INTERVAL_OVER_REACH * np.sqrt(left * squad.regulation)
    room = [usual_reach, (lower - played) / 2, left - (lower - played), np.where(lower < upper, upper - lower, np.inf)]
    about_the_mean = lower[:, None] + np.min(room, axis=0).clip(min=0)[:, None] * (
        2 * _evenly(len(lower), games, random) - 1
    )
    under_the_cap = np.where(is_capped, (upper - PAST_A_TARGET).clip(min=0), np.nan)
    return np.where(is_lifted[:, None], about_the_mean, under_the_cap[:, None])


def _recorded(squad: Squad, so_far: GameState) -> State:
    assert so_far.record
    state = states_before(so_far.record.stints, squad.players, squad.regulation, np.array([so_far.time]))
    # A substitution at this very second has no time yet.
    on_court = squad.among(so_far.on_court)[:, None]
    state.spell, state.on_court = state.spell * (on_court == state.on_court), on_court
    return state


def _typed(squad: Squad, so_far: GameState) -> State:
    """From totals alone. When each played, and for how long he has been on or off, go by his habits."""
    played = np.array([so_far.played.get(key, 0.0) for key in squad.players])
    on_court, passed = squad.among(so_far.on_court), MARKS * squad.regulation < so_far.time
    started = squad.among(so_far.starters)
    if so_far.time and not so_far.starters:
        started[np.argsort(-(played / so_far.time + squad.rotation[:, 0]) * (played > 0), kind="stable")[:5]] = True
    habit = np.where(started[:, None], squad.as_starter, squad.as_reserve) * passed
    # He was on court at the marks at which he most often is, as many as his time fills.
    ranks = np.argsort(np.argsort(-habit, axis=1, kind="stable"), axis=1)
    seen = passed & (ranks < (played / max(so_far.time, 1) * passed.sum()).round()[:, None])
    otherwise = passed & (seen != on_court[:, None])
    spell = so_far.time - (otherwise * MARKS * squad.regulation).max(axis=1)
    spell = np.minimum(spell, np.where(on_court, played, so_far.time - played))
    seen_at = seen @ (1 << np.arange(len(MARKS)))
    return State(
        able=np.ones((len(played), 1), dtype=bool),
        on_court=on_court[:, None],
        started=started[:, None],
        played=played[:, None],
        spell=spell[:, None],
        fouls=np.zeros((len(played), 1)),
        seen_at=seen_at[:, None],
        target=np.full((len(played), 1), np.nan),
    )


def _able(p_available: Floats, games: int, random: np.random.Generator) -> np.ndarray:
    """[player, game] each is able in just his share of the games, but there are always five."""
    room = p_available[:, None] - _evenly(len(p_available), games, random) - (p_available == 0)[:, None]
    return np.asarray((room > 0) | (room >= np.sort(room, axis=0)[-5]))


def _evenly(players: int, games: int, random: np.random.Generator) -> Floats:
    """[player, game] draws from 0 to 1, with each player's evenly spread."""
    return random.permuted(np.tile((np.arange(games) + random.random()) / games, (players, 1)), axis=1)
