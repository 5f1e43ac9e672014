"""A local search for the cheapest timetable: one unit for each slot of a game, opening with unit 0."""

from typing import NamedTuple

import numpy as np

from lineups.markov.chain import Floats, Indices

OPENING = 3  # slots that unit 0 keeps
LONGEST_EDIT = 8
RESTARTS = 60


class Costs(NamedTuple):
    members: Floats  # units × players: 1 for those in the unit
    targets: Floats  # each player's slots
    misses: Floats  # each player's cost of a squared slot too many or too few
    placing: Floats  # slots × units
    switching: Floats  # units × units
    fuss: Floats  # what a switch is multiplied by before each slot, and 0 after the last


def search(costs: Costs) -> Indices:
    """Descend, then shake a stretch of the best timetable and descend again. The same costs give the same answer."""
    slots, units = costs.placing.shape
    random = np.random.default_rng(0)
    best: Indices = np.zeros(slots, dtype=int)
    for restart in range(RESTARTS):
        chosen, begin = best.copy(), random.integers(slots)
        chosen[max(begin, OPENING) : begin + LONGEST_EDIT] = random.integers(min(units, 20))
        # Caring little for the minutes at first lets the game take its usual shape.
        for care in (0.03, 0.2, 1.0) if restart % 4 == 0 else (0.3, 1.0):
            _descend(chosen, costs._replace(misses=care * costs.misses))
        best = min(best, chosen, key=lambda timetable: _total(timetable, costs))
    # A last pass presses hard on the minutes of anyone who is still far off.
    far = np.abs(costs.members[best].sum(axis=0) - costs.targets) > 2
    _descend(best, costs._replace(misses=costs.misses + 2 * far))
    return best


def _total(chosen: Indices, costs: Costs) -> float:
    miss = costs.members[chosen].sum(axis=0) - costs.targets
    switches = costs.fuss[1:-1] @ costs.switching[chosen[:-1], chosen[1:]]
    return float(miss**2 @ costs.misses + costs.placing[np.arange(len(chosen)), chosen].sum() + switches)


def _descend(chosen: Indices, costs: Costs) -> None:
    """Keep making the edit, one unit over one stretch, that lowers `_total` most. All edits are priced at once."""
    members, targets, misses, placing, switching, fuss = costs
    begins, ends = np.triu_indices(len(chosen) + 1, 1)
    editable = (begins >= OPENING) & (ends - begins <= LONGEST_EDIT)
    begins, ends = begins[editable], ends[editable]
    lengths = (ends - begins)[:, None]

    def within(values: Floats, more: int = 0) -> Floats:
        totals = np.concatenate([np.zeros_like(values[:1]), np.cumsum(values, axis=0)])
        return np.asarray(totals[ends + more] - totals[begins])

    fixed = within(placing) + lengths**2 * (members @ misses)
    while len(begins):
        miss = members[chosen].sum(axis=0) - targets
        rest = miss - within(members[chosen])
        previous, following = np.append(chosen[0], chosen), np.append(chosen, chosen[-1])
        saved = (miss**2 - rest**2) @ misses + within(placing[np.arange(len(chosen)), chosen])
        saved += within(fuss * switching[previous, following], more=1)
        gain = saved[:, None] - fixed - (2 * lengths * rest * misses) @ members.T
        gain -= (fuss[:, None] * switching[previous])[begins] + (fuss[:, None] * switching[following])[ends]
        edit, unit = np.unravel_index(gain.argmax(), gain.shape)
        if gain[edit, unit] < 1e-9:
            return
        chosen[begins[edit] : ends[edit]] = unit
