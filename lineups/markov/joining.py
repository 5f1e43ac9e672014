"""An optimum can split into closed groups, so that a run never finds the target. Join them at little cost."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from lineups.markov.chain import Chain, Floats, Indices, off_diagonal
from lineups.markov.masks import require_connected, usable_jumps
from lineups.markov.program import Cost, Program, distance, solve
from lineups.markov.solver import SolverError

# The links may add this fraction to the total change. Stronger links mix faster.
BUDGET = 0.05


def join(program: Program, optimum: Chain) -> Chain:
    """An irreducible solution of the program, near its optimum.

    Solutions form a convex set. So take any solution that has the missing links, and move a little way towards it.
    """
    target = program.target
    group = _groups(optimum, target)
    if not group.any():
        return optimum
    if program.mask is None:
        sources, destinations = _free_links(group, target, program.cost)
    else:
        usable = usable_jumps(program.mask, optimum)
        require_connected(usable, optimum.states, "with this target and these states that may not stay, no jump")
        sources, destinations = _allowed_links(group, target, usable)
    floor = float(program.lower_exits.min())
    flows = floor * np.minimum(target[sources], target[destinations])
    links = sparse.csr_array((flows, (sources, destinations)), shape=optimum.jumps.shape)

    minimum = distance(optimum, program.chain)
    # Where nothing else had to change, no fraction of the change would link anything.
    budget = BUDGET * minimum if minimum > 1e-6 * floor else 1e-3 * floor

    def towards(linked: sparse.csr_array) -> Chain:
        extra = distance(Chain(optimum.states, linked, optimum.continuous), program.chain) - minimum
        step = budget / max(extra, 2 * budget)
        return Chain(optimum.states, off_diagonal(optimum.jumps + step * (linked - optimum.jumps)), optimum.continuous)

    if program.mask is None:
        # These links go both ways, so they balance as they are, if the rows have room.
        joined = towards(sparse.csr_array(optimum.jumps + sparse.diags_array(1 / target) @ links))
        if joined.exits.max() <= program.upper_exit + 1e-14:
            return joined
    for shrink in 0.1 ** np.arange(1, 12):
        if (linked := solve(program, links * shrink)) is not None:
            return towards(linked.jumps)
    raise SolverError("The solver could not link the chain's closed groups.")


def _groups(chain: Chain, target: Floats) -> Indices:
    """Each state's group. A jump that is negligible at both of its ends does not count as a link."""
    jumps, outflow = chain.jumps.tocoo(), target * chain.exits
    real = target[jumps.row] * jumps.data > 1e-9 * np.minimum(outflow[jumps.row], outflow[jumps.col])
    graph = sparse.csr_array((jumps.data[real], (jumps.row[real], jumps.col[real])), shape=jumps.shape)
    return connected_components(graph, connection="strong")[1].astype(np.intp)


def _free_links(group: Indices, target: Floats, cost: Cost | None) -> tuple[Indices, Indices]:
    """Link each group's largest state, both ways, with the cheapest larger state, which must be in another group."""
    by_share = np.argsort(-target, kind="stable")
    ranks = np.sort(np.unique(group[by_share], return_index=True)[1])[1:]
    heads = by_share[ranks]
    partners = np.full(len(heads), by_share[0])
    if cost is not None:
        partners = by_share[[np.argmin(cost(np.full(rank, by_share[rank]), by_share[:rank])) for rank in ranks]]
    return np.concatenate([heads, partners]), np.concatenate([partners, heads])


def _allowed_links(group: Indices, target: Floats, mask: sparse.csr_array) -> tuple[Indices, Indices]:
    """Allowed jumps that lead from one group to all others and back, each the roomiest between its two groups."""
    jumps, count = mask.tocoo(), int(group.max()) + 1
    by_room = np.argsort(-np.minimum(target[jumps.row], target[jumps.col]), kind="stable")
    pairs, first = np.unique((group[jumps.row] * count + group[jumps.col])[by_room], return_index=True)
    graph = sparse.csr_array((np.ones(len(pairs)), np.divmod(pairs, count)), shape=(count, count))
    root = int(group[target.argmax()])
    others = np.delete(np.arange(count), root)
    before = breadth_first_order(graph, root)[1][others].astype(np.intp)
    after = breadth_first_order(graph.T, root)[1][others]
    needed = np.union1d(before * count + others, others * count + after)
    chosen = by_room[first[np.searchsorted(pairs, needed)]]
    return jumps.row[chosen], jumps.col[chosen]
