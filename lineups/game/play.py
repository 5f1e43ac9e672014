"""One team's side of many simulated games, under scores that are given."""

import numpy as np

from lineups.arrays import Floats
from lineups.game import jump
from lineups.game.clock import STEPS, Steps
from lineups.game.features import GROUP_FEATURES, PAIR_FEATURES, PREGAME_FEATURES, STATE_FEATURES, Now, Schedule, Swap
from lineups.game.fouls import part_of_game
from lineups.game.parameters import GameChain
from lineups.game.rules import Rulebook
from lineups.game.score import Scores
from lineups.game.squad import Squad
from lineups.game.state import State
from lineups.game.stints import Fives, Games, as_games

# What each row of a step's random numbers decides. Every step draws them all, used or not.
HOW_MANY, WHO_LEAVES, WHO_ENTERS, REDRAW, WHEN, WHO_FOULS = 0, slice(1, 6), slice(6, 11), 11, 12, slice(13, None)


def play(chain: GameChain, squad: Squad, scores: Scores, first: State, logit_offsets: Floats, seed: int) -> Games:
    """The games from the state `first` on. `logit_offsets` are added to each player's log-odds of being on court.

    The same seed gives the same luck whatever the logit_offsets, so that a small change to them changes few games.
    """
    random, steps, count = np.random.default_rng(seed), scores.steps, len(scores.periods)
    habits = PREGAME_FEATURES.stack(Schedule(squad, steps), (len(squad.players), len(steps.end)), np.float32)
    habit_part = np.moveaxis(jump.habit_layer(chain.jump, habits), -1, 0)[..., None].copy()
    care = chain.fouling.care[:, part_of_game(steps.left, squad.regulation)]
    # Level games are a plan's, whose sheet counts the minutes itself.
    bits, rulebook = 1 << np.arange(len(squad.players)), Rulebook(squad, counts_minutes=not scores.stay_level)
    games, fouls = np.arange(count), first.fouls.copy()
    state = first.part(games)
    fives: list[Fives] = []
    for index in range(len(steps.end)):
        step = steps.part(slice(index, index + 1))
        period, length = int(step.period[0]), float(step.end[0] - step.start[0])
        luck = 1 - random.random((WHO_FOULS.start + len(squad.players), count), dtype=np.float32)
        if not length and period > squad.rules.periods:
            going_on = scores.periods[games] >= period
            fouls[:, games] = state.fouls
            state, games = state.part(going_on), games[going_on]
            if not len(games):
                break
        luck = luck[:, games] if len(games) < count else luck
        if length and not fives:
            fives.append(
                Fives(games, np.full(len(games), period), step.start.repeat(len(games)), bits @ state.on_court)
            )

        spare = (squad.foul_limit - 1 - state.fouls).astype(np.intp)
        chances = care[:, index].take(spare, mode="clip") * (squad.foul_rates * length / 60)[:, None]
        new_fouls = (state.on_court & (luck[WHO_FOULS] < chances)).astype(np.float32)
        state.fouls += new_fouls
        now = Now(squad, step, state, new_fouls, scores.leads[index, games])
        after = _next_five(chain, now, habit_part[index], logit_offsets, rulebook, luck)
        waited = np.maximum(np.ceil(luck[WHEN] * (length - 1)), min(length, 1))  # clocks show whole seconds
        fives.append(Fives(games, np.full(len(games), period), step.start + waited, bits @ after))
        _advance(state, after, step, waited.astype(np.float32))
    fouls[:, games] = state.fouls
    return as_games(chain, squad, scores, fives, first.able.T, fouls.T, random)


def _next_five(
    chain: GameChain, now: Now, habit_part: Floats, logit_offsets: Floats, rulebook: Rulebook, luck: np.ndarray
) -> np.ndarray:
    """Draw how many change, then who leaves, then who comes on."""
    squad, on_court = now.squad, now.state.on_court
    tonight = STATE_FEATURES.stack(now, on_court.shape, np.float32)
    logs = jump.change_weights(chain.jump, habit_part, tonight, on_court)
    logs = logs + (logit_offsets[:, None] + rulebook.logit_offsets(now)) * (1 - 2 * now.present)
    weights = np.exp(logs)
    may_enter = now.state.able & ~on_court & (now.state.fouls < squad.foul_limit)
    leaving, entering = (jump.symmetric_polynomials(weights * among) for among in (on_court, may_enter))
    by_size = _group_weights(chain, now)
    chances = (by_size * [out[-1] * on[-1] for out, on in zip(leaving, entering, strict=True)]).cumsum(axis=0)
    sizes = (chances < luck[HOW_MANY] * chances[-1]).sum(axis=0)
    if now.steps.end[0] == 0:  # at the tip five come on, and nobody leaves
        sizes, staying = np.full(len(sizes), 5), on_court
    else:
        staying = on_court & ~jump.draw_players(leaving, sizes, luck[WHO_LEAVES])
    after, (changing,) = staying.copy(), sizes.nonzero()
    if len(changing):
        swap = Swap(squad, staying[:, changing], (on_court ^ staying)[:, changing], now.state.seen_at[:, changing])
        paired = np.exp(jump.pair_weights(chain.jump, PAIR_FEATURES.stack(swap, swap.staying.shape, np.float32)))
        entering = jump.symmetric_polynomials((weights * may_enter)[:, changing] * paired, sizes.max())
        after[:, changing] |= jump.draw_players(entering, sizes[changing], luck[WHO_ENTERS, changing])
    return rulebook.obeyed(after, on_court, may_enter, logs, by_size, luck[REDRAW])


def _group_weights(chain: GameChain, now: Now) -> Floats:
    """[k, case] b_k, for k from 0 to 5."""
    by_size = np.ones((6, len(now.lead)))
    by_size[1:] = np.exp(jump.group_weights(chain.jump, GROUP_FEATURES.stack(now, now.lead.shape)))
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
