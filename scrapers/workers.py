"""Files read on every core. Reading is Python's own work, so it takes processes and not threads."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, groupby, islice
from typing import TypeVar

from scrapers.files import MB

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_BYTES = 1 * MB
# Larger files are read one at a time, since each takes several times its size in memory.
LARGE_BYTES = 10 * MB
# Fewer batches than this are read sooner than a worker starts.
FEWEST_BATCHES = 8
# Beyond this, the process that gathers the results can't keep up.
MOST_WORKERS = 4
# A season is millions of small objects, and looking for cycles after every 700 takes a fifth of the time.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def each_result(read: Callable[[Item], Result], items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[Result]:
    """As `map`, with only a few batches in memory at once."""
    for are_large, run in groupby(items, lambda item: size(item) > LARGE_BYTES):
        if are_large:
            yield from map(read, run)
        else:
            yield from _in_workers(read, _batches(run, size))


def _in_workers(read: Callable[[Item], Result], batches: Iterator[list[Item]]) -> Iterator[Result]:
    first = list(islice(batches, FEWEST_BATCHES))
    if len(first) < FEWEST_BATCHES:
        yield from map(read, chain.from_iterable(first))
        return
    import loky  # unlike multiprocessing, it doesn't run the user's script again in each worker

    count = min(loky.cpu_count(), MOST_WORKERS)
    with loky.ProcessPoolExecutor(count, initializer=gc.set_threshold, initargs=[OBJECTS_BETWEEN_COLLECTIONS]) as pool:
        waiting: deque[Future[list[Result]]] = deque()
        for batch in chain(first, batches):
            waiting.append(pool.submit(_read_all, read, batch))
            if len(waiting) > FEWEST_BATCHES:
                yield from waiting.popleft().result()
        for results in waiting:
            yield from results.result()


def _read_all(read: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    return list(map(read, batch))


def _batches(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= BATCH_BYTES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
