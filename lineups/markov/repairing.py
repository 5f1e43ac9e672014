"""Drive a chain to a chosen equilibrium with the least change, or build such a chain from nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lineups.markov.analysis import is_irreducible
from lineups.markov.chain import (
    Chain,
    Floats,
    Indices,
    Matrix,
    Shares,
    distribution,
    listed,
    off_diagonal,
    state_names,
)
from lineups.markov.joining import join
from lineups.markov.masks import as_mask, highest_floor
from lineups.markov.program import Cost, Program, distance, solve
from lineups.markov.sampling import Seed
from lineups.markov.solver import SolverError

# The solver needs about a kilobyte for each observed or allowed jump.
MAX_JUMPS = 1_500_000


class Changes(NamedTuple):
    """The entries off the diagonal that changed, largest change first, with states as positions in `chain.states`."""

    sources: Indices
    destinations: Indices
    before: Floats
    after: Floats


@dataclass(frozen=True)
class Repair:
    """The new chain and how it differs from the old."""

    chain: Chain
    changes: Changes
    total: float  # the sum of absolute changes off the diagonal
    violation: float  # the most by which the new chain misses a constraint, computed without the solver
    floor: float  # the least exit rate or probability that was asked for: δ


def repair(
    chain: Chain, target: Shares, *, allowed: Matrix | None = None, paper: bool = False, cost: Cost | None = None
) -> Repair:
    """The chain nearest to `chain`, in the sum of absolute changes off the diagonal, whose equilibrium is `target`.

    Every exit is at least δ, the smaller of the least positive exit and the least 1 − w_i, so no state absorbs.
    The result is irreducible, at a price of at most a twentieth more change.

    chain: a chain in discrete or continuous time.
    target: positive shares that sum to 1, by position or by name.
    allowed: a matrix of 0 and 1. In discrete time its diagonal says whether a state may stay. By default, all 1.
    paper: solves programs (6) and (9) as printed: the result may be reducible, and in discrete time p_ii ≤ w_i.
    cost: `cost(sources, destinations)` chooses where new jumps lead, among equal repairs. A mask overrides it.
    """
    shares = _target(chain.states, target)
    mask = None if allowed is None else as_mask(allowed, chain.states)
    _require_room(chain.jumps.nnz, 0 if mask is None else mask.nnz)
    if len(shares) == 1:
        if mask is not None and not chain.continuous and not mask.nnz:
            raise ValueError(f"The only state, {chain.states[0]!r}, must be allowed to stay.")
        return Repair(chain, _changes(chain, chain), 0.0, 0.0, 0.0)

    floor = float(chain.exits[chain.exits > 0].min(initial=1 - shares.max()))
    if mask is not None and not chain.continuous:
        highest = highest_floor(mask, shares, chain.states, enough=1.002 * floor)
        # At the very limit there would be no room left to link groups.
        floor = floor if highest > 1.001 * floor else highest / 2
    lower_exits = 1 - shares if paper and not chain.continuous else np.full(len(shares), floor)
    floor = float(lower_exits.min())
    # No floor at all means that some state can't be left, which `join` reports.
    if not paper and floor > 1e-13:
        # A tiny floor times a tiny share is a flow that the solver can't tell from none.
        min_flow = 1e-11 * (shares @ np.maximum(chain.exits, floor))
        lower_exits = np.maximum(lower_exits, np.minimum(min_flow / shares, chain.exits.max(initial=floor) / 2))
    if mask is not None and not chain.continuous:
        lower_exits[mask.diagonal() == 0] = 1
    program = Program(chain, shares, lower_exits, np.inf if chain.continuous else 1.0, mask, cost)

    fixed = solve(program)
    if fixed is None:
        if paper and mask is not None:
            raise ValueError("The allowed jumps can't meet the paper's cap of p_ii ≤ w_i. Repair without that option.")
        raise SolverError("The solver found no chain, although one exists. The shares or rates may span too much.")
    if not paper:
        fixed = join(program, fixed)
        if not is_irreducible(fixed):
            raise SolverError("The solver's chain does not link all states. The shares or rates may span too much.")
    return Repair(fixed, _changes(chain, fixed), distance(chain, fixed), _violation(program, fixed), floor)


def invert(
    target: Shares,
    allowed: Matrix | None = None,
    *,
    states: Sequence[str] | None = None,
    continuous: bool = False,
    seed: Seed = None,
) -> Chain:
    """An irreducible chain with equilibrium `target` that makes only `allowed` jumps.

    target: positive shares that sum to 1, by position or by name.
    allowed: a matrix of 0 and 1. In discrete time its diagonal says whether a state may stay. By default, all 1.
    states: their names. By default, the target's.
    continuous: whether to give rates, with which a visit lasts about one unit of time or more.
    seed: each gives another chain. Without one, the flow is spread as evenly over the mask as the target allows.
    """
    if states is None and isinstance(target, Mapping):
        states = list(target)
    elif states is None and hasattr(target, "to_dict"):  # a labelled series
        states = list(target.to_dict())
    names = state_names(states, np.size(target) if states is None else len(states))  # type: ignore[arg-type]
    shares = _target(names, target)
    if allowed is None:
        _require_room(len(names) ** 2, 0)
    mask = as_mask(np.ones((len(names), len(names))) if allowed is None else allowed, names)
    _require_room(mask.nnz, 0 if allowed is None else mask.nnz)
    steps = sparse.coo_array(mask + sparse.eye_array(len(names)) > 0 if continuous else mask)
    flows, moving = shares[steps.row] * shares[steps.col], shares
    if seed is not None:
        random = np.random.default_rng(seed)
        flows *= random.lognormal(size=len(flows))
        # Hold back some of each share for staying put. Otherwise a rare state would always last a single step.
        moving = shares * (1 - random.uniform(0, 0.8, len(shares)) * steps.diagonal())
    # Scaling columns and rows in turn (Sinkhorn) nears the target and keeps every jump in use. `repair` makes it exact.
    for _ in range(1000):
        for ends in (steps.col, steps.row):
            flows *= moving[ends] / np.bincount(ends, flows)[ends]
            np.maximum(flows, 1e-100, out=flows)
    near = off_diagonal(sparse.coo_array((flows / shares[steps.row], (steps.row, steps.col)), shape=steps.shape))
    return repair(Chain(names, near, continuous), shares, allowed=allowed).chain


def _require_room(jumps: int, allowed: int) -> None:
    if jumps + allowed > MAX_JUMPS:
        counted = f"{jumps:,} jumps and its mask allows {allowed:,}" if allowed else f"{jumps:,} jumps"
        raise ValueError(
            f"The chain has {counted}, and the limit is {MAX_JUMPS:,} in all. "
            "Merge states, set the smallest entries to 0, or allow fewer jumps."
        )


def _target(states: Sequence[str], target: Shares) -> Floats:
    shares = distribution(states, target, "target")
    if not shares.all():
        raise ValueError(
            f"The target gives no share to {listed(states, np.flatnonzero(shares == 0))}. "
            "Give each state a positive share, however small, or leave it out of the chain."
        )
    return shares


def _changes(old: Chain, new: Chain) -> Changes:
    changed = (new.jumps - old.jumps).tocoo()
    order = np.argsort(-np.abs(changed.data), kind="stable")
    rows, columns = changed.row[order].astype(np.intp), changed.col[order].astype(np.intp)
    if not changed.nnz:
        return Changes(rows, columns, np.zeros(0), np.zeros(0))
    return Changes(rows, columns, old.jumps[rows, columns], new.jumps[rows, columns])


def _violation(program: Program, chain: Chain) -> float:
    """The largest miss of any constraint. Each state is held to its own size, so that rare ones are right too."""
    outflow = program.target * chain.exits
    imbalance = np.abs(program.target @ chain.jumps - outflow)
    short, over = program.lower_exits - chain.exits, chain.exits - program.upper_exit
    forbidden = 0.0 if program.mask is None else (chain.jumps - chain.jumps * program.mask).max()
    sound = (imbalance <= np.minimum(1e-6 * outflow, 1e-11 * outflow.sum())) & (short <= 1e-6 * program.lower_exits)
    if forbidden or not (sound & (over <= 1e-9)).all():
        raise SolverError("The solver's chain failed the check. The shares or rates may span too much.")
    return float(max(imbalance.max(), short.max(), over.max()))
