"""One team's side of many simulated games, under scores that are given."""

from typing import NamedTuple

import numpy as np

from lineups.forecast.game import jump
from lineups.forecast.game.clock import STEPS, Steps
from lineups.forecast.game.fouls import part_of_game
from lineups.forecast.game.inputs import GROUPS, HABITS, PAIRS, TONIGHT, Now, Schedule, Swap
from lineups.forecast.game.parameters import GameChain
from lineups.forecast.game.rules import Rulebook
from lineups.forecast.game.score import Scores
from lineups.forecast.game.squad import Squad
from lineups.forecast.game.state import State
from lineups.markov.chain import Floats, Indices


class Games(NamedTuple):
    """A row for each stint, in order of game and time."""

    game: Indices
    period: Indices
    start: Floats
    end: Floats
    on_court: np.ndarray  # [stint, player]
    able: np.ndarray  # [game, player]
    fouls: Floats  # [game, player] as the game ends

    @property
    def seconds(self) -> Floats:
        """[game, player]"""
        firsts = np.flatnonzero(np.diff(self.game, prepend=-1))
        seconds = np.zeros(self.able.shape)
        if len(firsts):
            seconds[self.game[firsts]] = np.add.reduceat(self.on_court * (self.end - self.start)[:, None], firsts)
        return seconds


class _Fives(NamedTuple):
    """The five that each of some games has from a time on, as bits."""

    game: Indices
    period: Indices
    time: Floats
    bits: Indices


def play(chain: GameChain, squad: Squad, scores: Scores, first: State, pulls: Floats, seed: int) -> Games:
    """The games from the state `first` on. `pulls` are added to each player's log-odds of being on court.

    The same seed gives the same luck whatever the pulls, so that a small change to them changes few games.
    """
    random, steps, count = np.random.default_rng(seed), scores.steps, len(scores.periods)
    habits = HABITS.stack(Schedule(squad, steps), (len(squad.players), len(steps.end)), np.float32)
    habit_part = np.moveaxis(jump.habit_layer(chain.jump, habits), -1, 0)[..., None].copy()
    care = chain.fouling.care[:, part_of_game(steps.left, squad.regulation)]
    bits, rulebook = 1 << np.arange(len(squad.players)), Rulebook(squad)
    games, fouls = np.arange(count), first.fouls.copy()
    state = first.part(games)
    fives: list[_Fives] = []
    for index in range(len(steps.end)):
        step = steps.part(slice(index, index + 1))
        period, length = int(step.period[0]), float(step.end[0] - step.start[0])
        luck = 1 - random.random((13 + len(squad.players), count), dtype=np.float32)
        if not length and period > squad.rules.periods:
            going_on = scores.periods[games] >= period
            fouls[:, games] = state.fouls
            state, games = state.part(going_on), games[going_on]
            if not len(games):
                break
        luck = luck[:, games] if len(games) < count else luck
        if length and not fives:
            fives.append(
                _Fives(games, np.full(len(games), period), step.start.repeat(len(games)), bits @ state.on_court)
            )

        spare = (squad.foul_limit - 1 - state.fouls).astype(np.intp)
        chances = care[:, index].take(spare, mode="clip") * (squad.foul_rates * length / 60)[:, None]
        new_fouls = (state.on_court & (luck[13:] < chances)).astype(np.float32)
        state.fouls += new_fouls
        now = Now(squad, step, state, new_fouls, scores.leads[index, games])
        after = _next_five(chain, now, habit_part[index], pulls, rulebook, luck[:12])
        waited = np.maximum(np.ceil(luck[12] * (length - 1)), min(length, 1))  # clocks show whole seconds
        fives.append(_Fives(games, np.full(len(games), period), step.start + waited, bits @ after))
        _advance(state, after, step, waited.astype(np.float32))
    fouls[:, games] = state.fouls
    return _games(chain, squad, scores, fives, first.able.T, fouls.T, random)


def _next_five(
    chain: GameChain, now: Now, habit_part: Floats, pulls: Floats, rulebook: Rulebook, luck: np.ndarray
) -> np.ndarray:
    """Draw how many change, then who leaves, then who comes on."""
    squad, on_court = now.squad, now.state.on_court
    tonight = TONIGHT.stack(now, on_court.shape, np.float32)
    logs = jump.change_weights(chain.jump, habit_part, tonight, on_court)
    logs = logs + (pulls[:, None] + rulebook.pulls(now)) * (1 - 2 * now.present)
    weights = np.exp(logs)
    may_enter = now.state.able & ~on_court & (now.state.fouls < squad.foul_limit)
    leaving, entering = (jump.symmetric_polynomials(weights * among) for among in (on_court, may_enter))
    by_size = _group_weights(chain, now)
    chances = (by_size * [out[-1] * on[-1] for out, on in zip(leaving, entering, strict=True)]).cumsum(axis=0)
    sizes = (chances < luck[0] * chances[-1]).sum(axis=0)
    if now.steps.end[0] == 0:  # at the tip five come on, and nobody leaves
        sizes, staying = np.full(len(sizes), 5), on_court
    else:
        staying = on_court & ~jump.draw_players(leaving, sizes, luck[1:6])
    after, (changing,) = staying.copy(), sizes.nonzero()
    if len(changing):
        swap = Swap(squad, staying[:, changing], (on_court ^ staying)[:, changing])
        paired = np.exp(jump.pair_weights(chain.jump, PAIRS.stack(swap, swap.staying.shape, np.float32)))
        entering = jump.symmetric_polynomials((weights * may_enter)[:, changing] * paired, sizes.max())
        after[:, changing] |= jump.draw_players(entering, sizes[changing], luck[6:11, changing])
    return rulebook.obeyed(after, on_court, may_enter, logs, by_size, luck[11])


def _group_weights(chain: GameChain, now: Now) -> Floats:
    """[k, case] b_k, for k from 0 to 5."""
    by_size = np.ones((6, len(now.lead)))
    by_size[1:] = np.exp(jump.group_weights(chain.jump, GROUPS.stack(now, now.lead.shape)))
    if length := now.steps.end[0] - now.steps.start[0]:
        # A step that began before the forecast leaves less time for a change.
        by_size[1:] *= min(length * STEPS / now.squad.regulation, 1)
    return by_size


def _advance(state: State, after: np.ndarray, step: Steps, waited: Floats) -> None:
    length = float(step.end[0] - step.start[0])
    rest = length - waited
    state.played += state.on_court * waited + after * rest
    state.spell = np.where(after == state.on_court, state.spell + length, rest)
    state.on_court = after
    state.seen_at |= after * (1 << step.is_at)
    if step.end[0] == 0:
        state.started = after


def _games(
    chain: GameChain,
    squad: Squad,
    scores: Scores,
    fives: list[_Fives],
    able: np.ndarray,
    fouls: Floats,
    random: np.random.Generator,
) -> Games:
    """The fives of every step as stints."""
    places = np.arange(len(squad.players))
    if not fives:  # every game is over
        nothing = np.zeros(0, dtype=np.intp)
        return Games(nothing, nothing, np.zeros(0), np.zeros(0), np.zeros((0, len(places)), dtype=bool), able, fouls)
    ends = np.array([squad.rules.end(period) for period in range(int(scores.periods.max()) + 1)], dtype=float)
    game, period, time, bits = (np.concatenate(values) for values in zip(*fives, strict=True))
    order = np.argsort(game, kind="stable")
    rows = _changes(_Fives(game[order], period[order], time[order], bits[order]), ends)
    if not squad.requests.apart and not squad.requests.staggered:  # a five in between might break the coach's rules
        rows = _staggered(rows, places, ends, chain.staggered, random)
    same_period = (np.diff(rows.game, append=-1) == 0) & (np.diff(rows.period, append=-1) == 0)
    end = np.where(same_period, np.roll(rows.time, -1), ends[rows.period])
    return Games(rows.game, rows.period, rows.time, end, (rows.bits[:, None] >> places & 1).astype(bool), able, fouls)


def _changes(fives: _Fives, ends: Floats) -> _Fives:
    """Without the fives that have no time, and those that only go on from the one before."""
    same_period = (np.diff(fives.game, append=-1) == 0) & (np.diff(fives.period, append=-1) == 0)
    lasts = np.where(same_period, np.roll(fives.time, -1), ends[fives.period]) > fives.time
    fives = _Fives._make(values[lasts] for values in fives)
    is_new = np.any([np.diff(values, prepend=-1) for values in (fives.game, fives.period, fives.bits)], axis=0)
    return _Fives._make(values[is_new] for values in fives)


def _staggered(fives: _Fives, places: Indices, ends: Floats, share: float, random: np.random.Generator) -> _Fives:
    """Several substitutions in one step often come at two stoppages. Let one of them come a little earlier."""
    before = np.roll(fives.bits, 1)
    room = np.minimum(fives.time - np.roll(fives.time, 1), ends[1] / 18)
    leaving, entering = before & ~fives.bits, fives.bits & ~before
    within_period = fives.time > ends[fives.period - 1]
    (split,) = (within_period & (room > 1) & (np.bitwise_count(entering) > 1)).nonzero()
    split = split[(random.random(len(split)) < share) & (fives.game[split] == fives.game[split - 1])]
    priorities = random.random((len(split), len(places))) + 1
    first_out, first_in = (
        (priorities * (bits[split, None] >> places & 1)).argmax(axis=1) for bits in (leaving, entering)
    )
    early = fives.time[split] - np.ceil(random.random(len(split)) * (room[split] - 1)).clip(1)
    extra = (fives.game[split], fives.period[split], early, before[split] ^ (1 << first_out) ^ (1 << first_in))
    return _Fives(*(np.insert(values, split, more) for values, more in zip(fives, extra, strict=True)))
