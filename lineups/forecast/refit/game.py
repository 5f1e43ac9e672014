"""Fit the game chain: its jump by maximum likelihood on real games, and its score and fouls by their moments."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pandas as pd
from scipy.optimize import brentq

from lineups.forecast.game import jump
from lineups.forecast.game.clock import Steps, game_steps
from lineups.forecast.game.fouls import PARTS, SPARE, Fouling, fouls_of, part_of_game
from lineups.forecast.game.inputs import GROUPS, HABITS, PAIRS, TONIGHT, Now, Schedule, Swap
from lineups.forecast.game.parameters import GameChain
from lineups.forecast.game.score import Walk, decided_share, play_scores
from lineups.forecast.game.squad import Squad, squad_of
from lineups.forecast.game.state import Record, record_from, states_before
from lineups.forecast.networks.layers import Array, Weights
from lineups.forecast.networks.parameters import Networks
from lineups.forecast.networks.players import player_shares
from lineups.forecast.question import League, Question
from lineups.forecast.refit.descent import descend, first_weights, padded
from lineups.forecast.refit.examples import with_list
from lineups.markov.chain import Floats
from lineups.season import Season
from lineups.season.units import players_in
from scrapers.game import Rules

ROSTER, LENGTH = 14, 58  # an example has at most this many players who can play, and steps to the first overtime's end
WIDTH, NARROW = 48, 24
STEPS, RATE, DECAY = 6000, 6e-3, 0.02
WITHOUT_LIST = 0.3  # the share of examples in which it is not known who can play
KINDS = ("habits", "tonight", "groups", "pairs")


class GameData(NamedTuple):
    """One team's game. Arrays end in [player, step] or [step], and those of `KINDS` begin with the input."""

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


def fit_game_chain(seasons: Mapping[str, League], networks: Networks, seed: int, effort: float = 1.0) -> GameChain:
    """Each season's minutes are forecast by the network that left it out."""
    random = np.random.default_rng(seed)
    rate = float(np.mean([_foul_rate(league.season) for league in seasons.values()]))
    examples: list[Example] = []
    for name, league in seasons.items():
        print(f"Describing the games of {name}")
        examples += season_examples(league, networks.players[networks.fitted_on.index(name)], rate, random)
    seen, expected = np.sum([example.fouls for example in examples], axis=0)
    several, staggered = np.sum([example.groups for example in examples], axis=0)
    data = GameData(*map(np.array, zip(*(example.data for example in examples), strict=True)))
    print("Fitting the jump")
    return GameChain(
        list(seasons),
        seed,
        fit_jump(data, np.arange(len(examples)), random, effort),
        fit_walk([league.season for league in seasons.values()], random),
        Fouling(round(rate, 4), (seen + 5) / (expected + 5)),
        round(float(staggered / several), 4),
    )


def season_examples(
    listed: League, network: Weights, foul_rate: float, random: np.random.Generator
) -> Iterator[Example]:
    plain, season = replace(listed, lists={}), listed.season
    stints, plays, fouls = (
        dict(list(table.groupby("game_id"))) for table in (season.stints, season.plays, fouls_of(season))
    )
    for team in season.teams:
        for played, game_id in enumerate(listed.games(team).games["game_id"]):
            question: Question | None = plain.after(team, played)
            if not played or random.random() > WITHOUT_LIST:
                question = with_list(plain, listed, team, played, random)
            if question and game_id in fouls and np.count_nonzero(~question.out) >= 5:
                squad = squad_of(question, player_shares([network], question), foul_rate)
                record = record_from(stints[game_id], plays[game_id], fouls[game_id], team)
                if example := _example(squad, record, listed.listed(game_id, team).playing):
                    yield example


def _example(squad: Squad, record: Record, could_play: frozenset[str]) -> Example | None:
    """None for a game that the squad can't have played, as when two unknown players were in it."""
    assert record.fouls is not None
    assert record.leads is not None
    used = frozenset(players_in(record.stints["lineup"].tolist()))
    unknown = used.difference(squad.players)
    if len(unknown) > squad.players.count(""):
        return None
    able = squad.among(could_play | used | ({""} if unknown else set())) | (squad.fitness == 1)
    steps = game_steps(squad.rules, int(record.stints["period"].max())).part(slice(LENGTH))
    state = states_before(record.stints, squad.players, squad.regulation, steps.start + 1e-3 * _after_break(steps))
    after = states_before(record.stints, squad.players, squad.regulation, steps.end + 1e-3 * steps.is_break).on_court
    state.able = able[:, None] & state.able
    # As in a simulated step, those on court commit its fouls before it is drawn who leaves.
    by_start, by_end = (_fouls_by(record.fouls, squad.players, steps, times) for times in (steps.start, steps.end))
    state.fouls = np.where(state.on_court, by_end, by_start)
    earlier = np.pad(np.maximum.accumulate(state.fouls, axis=1), [(0, 0), (1, 0)])[:, :-1]
    new_fouls = (state.fouls - earlier).clip(0) * (state.on_court & ~steps.is_break)
    leads = np.append(0, record.leads["lead"])[np.searchsorted(record.leads["time"], steps.end, side="right")]
    now, moved = Now(squad, steps, state, new_fouls, leads), after != state.on_court
    eligible = able[:, None] & (state.fouls < squad.foul_limit)
    counted = ~((state.on_court | after) & ~eligible).any(axis=0)

    kept = np.argsort(-(able * squad.shares + able + squad.among(used | {""}) * able), kind="stable")[:ROSTER]
    if after[kept].sum() != after.sum() or state.on_court[kept].sum() != state.on_court.sum():
        return None

    def by_player(values: np.ndarray) -> Array:
        return padded(values[..., kept, :], *values.shape[:-2], ROSTER, LENGTH)

    swap = Swap(squad, state.on_court & after, state.on_court & ~after)
    data = GameData(
        habits=by_player(HABITS.stack(Schedule(squad, steps), after.shape)).astype(np.float16),
        tonight=by_player(TONIGHT.stack(now, after.shape)).astype(np.float16),
        groups=padded(GROUPS.stack(now, leads.shape), len(GROUPS.names), LENGTH).astype(np.float16),
        pairs=by_player(PAIRS.stack(swap, after.shape)).astype(np.float16),
        may_enter=by_player(eligible & ~state.on_court).astype(bool),
        on_court=by_player(state.on_court).astype(bool),
        moved=by_player(moved).astype(bool),
        counted=padded(counted, LENGTH),
    )
    return Example(data, _foul_counts(now), _group_counts(record, steps, moved))


def _after_break(steps: Steps) -> np.ndarray:
    return np.append(False, steps.is_break[:-1])


def _fouls_by(fouls: pd.DataFrame, players: list[str], steps: Steps, times: Floats) -> Floats:
    whose = np.array([key if key in players else "" for key in fouls["player_id"].tolist()])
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


def fit_jump(data: GameData, rows: Array, random: np.random.Generator, effort: float) -> Weights:
    sample = GameData(*(values[rows[:: len(rows) // 300 + 1]] for values in data))
    real = (sample.may_enter | sample.on_court) & (sample.counted > 0)[:, None]
    scales = {kind: np.moveaxis(getattr(sample, kind), 1, -1) for kind in KINDS}
    scales = {kind: values[sample.counted > 0 if kind == "groups" else real] for kind, values in scales.items()}
    sizes = {kind: values.shape[-1] for kind, values in scales.items()}
    layers = {
        "habits": (sizes["habits"], WIDTH),
        "habits_out": (WIDTH, WIDTH),
        "tonight": (sizes["tonight"], WIDTH),
        "hidden": (WIDTH, NARROW),
        "output": (NARROW, 2),
        "groups": (sizes["groups"], 5),
        "pairs": (sizes["pairs"], 1),
    }
    weights = first_weights(layers, {f"{kind}_": values.astype(np.float32) for kind, values in scales.items()}, random)
    weights = descend(loss, weights, data, rows, random, steps=round(STEPS * effort), batch=16, rate=RATE, decay=DECAY)
    return {name: np.asarray(values) for name, values in _for_raw_inputs(weights).items()}


def _for_raw_inputs(weights: Weights) -> Weights:
    """The layers with the inputs' scales folded in, which spares every simulated step from standardising them."""
    layers = {name: values for name, values in weights.items() if not name.endswith(("mean", "spread"))}
    for kind in KINDS:
        matrix = layers[kind][1:] / weights[f"{kind}_spread"][:, None]
        layers[kind] = jnp.vstack([layers[kind][0] - weights[f"{kind}_mean"] @ matrix, matrix])
    return layers


def loss(weights: Weights, batch: GameData, _: Array) -> Array:
    return cross_entropy(_for_raw_inputs(weights), batch)


def cross_entropy(weights: Weights, batch: GameData) -> Array:
    """The mean over steps of the negative log of the chance of the jump that was made."""

    def as_cases(values: Array) -> Array:
        """The games' steps side by side."""
        values = jnp.moveaxis(values, 0, -2)
        return values.reshape(*values.shape[:-2], -1)

    habits, tonight, groups, pairs, may_enter, on_court, moved, counted = map(as_cases, batch)
    habits, tonight, groups, pairs = (values.astype(jnp.float32) for values in (habits, tonight, groups, pairs))
    logs = jump.change_weights(weights, jump.habit_layer(weights, habits), tonight, on_court)
    paired = logs + jump.pair_weights(weights, pairs)

    def log_polynomials(log_weights: Array, among: Array) -> Array:
        # Scaling by the largest keeps products of five within single precision.
        top = jax.lax.stop_gradient(jnp.where(among, log_weights, -jump.LARGEST).max(axis=0))
        polynomials = jump.symmetric_polynomials(jnp.exp(jnp.where(among, log_weights - top, -jnp.inf)))
        return jnp.log(jnp.stack([values[-1] for values in polynomials]) + 1e-30) + jnp.arange(6)[:, None] * top

    size = jax.nn.one_hot((moved & ~on_court).sum(axis=0), 6).T
    leaving, entering = log_polynomials(logs, on_court), log_polynomials(logs, may_enter)
    by_size = jnp.pad(jump.group_weights(weights, groups), [(1, 0), (0, 0)]) + leaving + entering
    who_leaves = (size * (by_size - leaving)).sum(axis=0) + (logs * (moved & on_court)).sum(axis=0)
    who_leaves -= jax.nn.logsumexp(by_size, axis=0)
    who_enters = (paired * (moved & ~on_court)).sum(axis=0) - (size * log_polynomials(paired, may_enter)).sum(axis=0)
    # At the tip five come on, and nobody leaves.
    return -((who_leaves * on_court.any(axis=0) + who_enters) * counted).sum() / counted.sum()


def fit_walk(seasons: list[Season], random: np.random.Generator) -> Walk:
    """The walk that has the real games' spread in a minute and at the end, and their share of overtimes."""
    rules = Rules()
    steps = game_steps(rules, rules.periods)
    steps = steps.part(~steps.is_break)
    leads, expected = (
        np.concatenate(values) for values in zip(*(_leads(season, steps) for season in seasons), strict=True)
    )
    spread = float(np.diff(leads, axis=1).std())
    luck, minutes = float((leads[:, -1] - expected).std()), steps.end[-1] / 60
    pull = brentq(lambda pull: spread**2 * -np.expm1(-2 * pull * minutes) / (2 * pull) - luck**2, -0.1, 1.1)
    walk = Walk(round(spread, 3), round(max(pull, 1e-4), 5), level=0, decided=0)
    plain = [play_scores(walk, rules, margin, 100, random) for margin in random.choice(expected, 300)]
    at_the_end = np.abs([scores.leads[len(steps.end) + rules.periods - 1] for scores in plain])
    level = max(float(np.quantile(at_the_end, (leads[:, -1] == 0).mean())), 0.5)
    decided = float(np.mean([decided_share(scores, rules) for scores in plain]))
    return walk._replace(level=round(level, 3), decided=round(decided, 4))


def _leads(season: Season, steps: Steps) -> tuple[Floats, Floats]:
    """[game, step] the home team's lead, and [game] the margin that the teams' other games imply."""
    games = season.games.set_index("game_id")
    plays = season.plays[season.plays["period"] <= steps.period[-1]]
    game = games.index.get_indexer(pd.Index(plays["game_id"]))
    swings = np.where(plays["team"] == games["home"].to_numpy()[game], plays["points"], -plays["points"])
    changes = np.zeros((len(games), len(steps.end)))
    np.add.at(changes, (game, np.searchsorted(steps.end, plays["time"]).clip(max=len(steps.end) - 1)), swings)
    leads = changes.cumsum(axis=1)
    both = pd.Series(np.append(leads[:, -1], -leads[:, -1])).groupby(np.append(games["home"], games["away"]))
    home, away = np.split(((both.transform("sum") - both.obj) / (both.transform("size") + 9)).to_numpy(), 2)
    return leads, leads[:, -1].mean() + home - away


def _foul_rate(season: Season) -> float:
    return len(fouls_of(season)) / (5 * float((season.stints["end"] - season.stints["start"]).sum()) / 60)
