"""Work on tables, shared among the cores. NumPy, SciPy and Arrow let other threads run meanwhile."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
# Work is done in parts to save memory, so only a few may be under way.
MOST_AT_ONCE = 2


def in_parallel(work: Callable[[Item], Result], parts: Sequence[Item]) -> list[Result]:
    if len(parts) < 2:
        return list(map(work, parts))
    with ThreadPoolExecutor(min(CORES, MOST_AT_ONCE)) as threads:
        return list(threads.map(work, parts))
