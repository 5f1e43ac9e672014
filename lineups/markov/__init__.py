"""Fit, analyse, sample and repair Markov chains: sparse, with named states, in discrete or continuous time.

Build     `from_matrix`, `fit` and `invert` give a `Chain`, with `.states`, `.jumps`, `.exits` and `.matrix`.
Analyse   `closed_classes`, `traps`, `absorbing_states`, `is_irreducible`, `equilibrium`, `equilibria`,
          `time_in_states`.
Passage   `hitting_times`, `absorption_probabilities`.
Repair    `repair` gives a `Repair`, with `.chain`, `.changes`, `.total`, `.violation` and `.floor`.
Sample    `sample` gives a run of `.states` and `.times`; `stream` never ends.
Score     `observed_shares`, `long_term_error`, `short_term_error`, `log_likelihood`.

Arrays are in the order of `chain.states`, and `chain.names(positions)` names positions. A target or a start is such
an array or a mapping by name, and sums to 1. A start may also be one state's name. Bad input raises `ValueError`.
"""

from lineups.markov.analysis import (
    absorbing_states,
    absorption_probabilities,
    closed_classes,
    equilibria,
    equilibrium,
    hitting_times,
    is_irreducible,
    time_in_states,
    traps,
)
from lineups.markov.chain import Chain, from_matrix
from lineups.markov.fitting import fit, log_likelihood, long_term_error, observed_shares, short_term_error
from lineups.markov.repairing import Changes, Repair, invert, repair
from lineups.markov.sampling import sample, stream
from lineups.markov.solver import SolverError

__all__ = [
    "Chain",
    "Changes",
    "Repair",
    "SolverError",
    "absorbing_states",
    "absorption_probabilities",
    "closed_classes",
    "equilibria",
    "equilibrium",
    "fit",
    "from_matrix",
    "hitting_times",
    "invert",
    "is_irreducible",
    "log_likelihood",
    "long_term_error",
    "observed_shares",
    "repair",
    "sample",
    "short_term_error",
    "stream",
    "time_in_states",
    "traps",
]
