"""The state that simulated games start from: the tip, or a moment of a real game."""

import numpy as np

from lineups.arrays import Floats
from lineups.game.squad import Squad
from lineups.game.state import GameState, State, states_before
from lineups.team.history import MARKS

BEFORE_THE_TIP = GameState(0, 0, frozenset(), {}, {})


def first_state(
    squad: Squad, so_far: GameState, ruled_out: frozenset[str], games: int, random: np.random.Generator
) -> State:
    """Who is able to play is drawn for each game, and so are fouls that were not recorded."""
    known = _recorded(squad, so_far) if so_far.record and so_far.time else _typed(squad, so_far)
    state = known.part(np.zeros(games, dtype=np.intp))
    state.played, state.spell = state.played.astype(np.float32), state.spell.astype(np.float32)
    state.able = _able(_p_available(squad, so_far) * ~squad.among(ruled_out), games, random)
    if so_far.fouls is None:
        state.fouls = random.poisson(squad.foul_rates[:, None] * state.played / 60).clip(max=squad.foul_limit - 1)
    else:
        state.fouls += np.array([so_far.fouls.get(key, 0) for key in squad.players])[:, None]
    state.fouls = state.fouls.astype(np.float32)
    return state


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
    )


def _p_available(squad: Squad, so_far: GameState) -> Floats:
    """Each one's chance of being able. One who would usually have come on by now, and hasn't, is more likely out."""
    passed = MARKS * squad.regulation < so_far.time
    still_waiting = squad.p_available * (1 - (squad.rotation * passed).max(axis=1)).clip(min=0.02)
    return np.where(squad.among(so_far.seen), 1, still_waiting / (still_waiting + 1 - squad.p_available))


def _able(p_available: Floats, games: int, random: np.random.Generator) -> np.ndarray:
    """[player, game] each is able in just his share of the games, but there are always five."""
    draws = random.permuted(np.tile((np.arange(games) + random.random()) / games, (len(p_available), 1)), axis=1)
    room = p_available[:, None] - draws - (p_available == 0)[:, None]
    return np.asarray((room > 0) | (room >= np.sort(room, axis=0)[-5]))
