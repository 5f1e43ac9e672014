"""Simulated annealing over sheets. Every move trades two players' places for a while, so five are always on court."""

import math
import random
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats, Indices
from lineups.cores import in_parallel
from lineups.game.compiling import compiled, entry_point
from lineups.planner.solver import Program

SEARCHES, MOVES = 2, 100_000  # each search has a core, and the cheaper sheet is taken
HOT, COLD = 1.5, 0.3  # the temperature at the start and at the end, in the program's prices
# No row costs more than a ceiling, which rises from the first of these to the second. So early on, the search can
# pass through sheets that break a request.
FIRST_CEILING, LAST_CEILING = 3.0, 60.0
STAGES = 100
LONGEST_CHAIN = 3  # of trades in one move


class Search(NamedTuple):
    """A program's rows by variable, and a sheet with its sums. A player's variables are his slots, in order."""

    costs: Floats
    starts: Indices  # where each variable's `rows` and `weights` begin
    rows: Indices
    weights: Floats
    least: Floats
    most: Floats
    price: Floats
    stoppage: Floats  # [slot] the price of stopping for substitutions. It is 0 at a break
    hurry: float  # and of stopping again after one slot
    sheet: np.ndarray  # [player, slot]
    sums: Floats  # [row]
    changes: Indices  # [slot] how many players come or go as it begins
    trades: Indices  # [trade] the two players, and the first slot and the end


def anneal(program: Program, first: np.ndarray, stoppage: Floats, hurry: float) -> np.ndarray:
    """A cheap sheet, as [player, slot], from a `first` one. It nearly always keeps the rows that must hold."""
    matrix, least, most, price = program.rows()
    by_variable, costs = matrix.tocsc(), np.array(program.costs)

    def search_from(first_seed: int) -> tuple[float, np.ndarray]:
        sheet = np.array(first, dtype=bool, order="C")
        search = Search(
            costs,
            by_variable.indptr.astype(np.uint32),
            by_variable.indices.astype(np.uint32),
            by_variable.data,
            least,
            most,
            price.copy(),
            stoppage,
            hurry,
            sheet,
            matrix @ sheet.ravel().astype(float),
            np.diff(sheet, prepend=sheet[:, :1]).sum(axis=0),
            np.zeros((LONGEST_CHAIN, 4), np.intp),
        )
        stages = np.geomspace([HOT, FIRST_CEILING], [COLD, LAST_CEILING], STAGES)
        for seed, (temperature, ceiling) in enumerate(stages, first_seed):
            np.minimum(price, ceiling, out=search.price)
            stoppages = _walk(search, MOVES // STAGES, temperature, seed)
        misses = np.maximum(least - search.sums, search.sums - most).clip(min=0)
        return costs @ sheet.ravel() + search.price @ misses + stoppages, sheet

    return min(in_parallel(search_from, range(0, SEARCHES * STAGES, STAGES)), key=itemgetter(0))[1]


def compile_search() -> None:
    """Compile it now, or load it, by searching the smallest of programs."""
    program = Program()
    program.require(program.variables(np.zeros((2, 2))))
    anneal(program, np.eye(2), np.zeros(2), 0.0)


@compiled
def _draw(count: int) -> int:
    return int(random.random() * count)


@compiled
def _flip(search: Search, player: int, slot: int) -> float:
    """Put a player on court for a slot, or take him off. Returns the change in cost, without that of stoppages."""
    own, slots = search.sheet[player], search.sheet.shape[1]
    sign, variable = -1.0 if own[slot] else 1.0, player * slots + slot
    own[slot] = not own[slot]
    for edge in range(max(slot, 1), min(slot + 2, slots)):
        search.changes[edge] += 1 if own[edge] != own[edge - 1] else -1
    change = sign * search.costs[variable]
    for entry in range(search.starts[variable], search.starts[variable + 1]):
        row = search.rows[entry]
        least, most, before = search.least[row], search.most[row], search.sums[row]
        after = search.sums[row] = before + sign * search.weights[entry]
        change += search.price[row] * (max(least - after, after - most, 0.0) - max(least - before, before - most, 0.0))
    return float(change)


@compiled
def _stoppages_cost(search: Search) -> float:
    cost, stopped = 0.0, False
    for slot in range(len(search.changes)):
        stops = search.changes[slot] > 0 or search.stoppage[slot] == 0
        cost += stops * (search.stoppage[slot] + stopped * search.hurry)
        stopped = stops
    return cost


@compiled
def _trade(search: Search, number: int) -> tuple[float, int]:
    """Make one of `trades`, or undo it. Returns the change in cost, and the slots that its second player gains."""
    giver, taker, first, end = search.trades[number]
    change, gained = 0.0, 0
    for slot in range(max(first, 0), min(end, search.sheet.shape[1])):
        if search.sheet[giver, slot] != search.sheet[taker, slot]:
            gained += 1 if search.sheet[giver, slot] else -1
            change += _flip(search, giver, slot) + _flip(search, taker, slot)
    return change, gained


@compiled
def _propose(search: Search, number: int, giver: int, taker: int, first: int, end: int) -> None:
    trade = search.trades[number]
    trade[0], trade[1], trade[2], trade[3] = giver, taker, first, end


@compiled
def _propose_shift(search: Search, number: int, giver: int, length: int) -> None:
    """Move one of a player's substitutions by some slots, so that he plays less."""
    sheet = search.sheet
    players, slots = sheet.shape
    _propose(search, number, giver, giver, 0, 0)
    for _ in range(slots):
        slot, taker = 1 + _draw(slots - 1), _draw(players)
        if sheet[giver, slot] != sheet[giver, slot - 1]:
            while sheet[taker, slot] != sheet[giver, slot - 1] or sheet[taker, slot - 1] != sheet[giver, slot]:
                taker = _draw(players)
            first = slot if sheet[giver, slot] else slot - length
            _propose(search, number, giver, taker, first, first + length)
            return


@compiled
def _propose_swap(search: Search) -> None:
    """Two players trade places for a few slots from any moment, or until one of them next comes or goes."""
    sheet = search.sheet
    players, slots = sheet.shape
    slot, giver, taker = _draw(slots), _draw(players), _draw(players)
    while not sheet[giver, slot] or sheet[taker, slot]:
        giver, taker = _draw(players), _draw(players)
    first, end, style = slot, slot + 1, _draw(8)
    while style < 5 and first > 0 and sheet[giver, first - 1] and not sheet[taker, first - 1]:
        first -= 1
    while 1 < style < 7 and end < slots and sheet[giver, end] and not sheet[taker, end]:
        end += 1
    if style >= 7 or style == 4:
        end += _draw(10)
    _propose(search, 0, giver, taker, first, end)


@entry_point
def _walk(search: Search, moves: int, temperature: float, seed: int) -> float:
    """Returns the cost of the stoppages in the sheet that it ends on."""
    random.seed(seed)
    stoppages = _stoppages_cost(search)
    for _ in range(moves):
        if _draw(2):
            _propose_swap(search)
        else:
            _propose_shift(search, 0, _draw(len(search.sheet)), 1 + _draw(4) // 3)
        # Whoever gains time passes it on, which leaves most players' minutes as they were.
        change, count, wanted = 0.0, 0, 1 + _draw(LONGEST_CHAIN)
        while True:
            cost, gained = _trade(search, count)
            change, taker, count = change + cost, search.trades[count, 1], count + 1
            if count == wanted or gained <= 0:
                break
            _propose_shift(search, count, taker, gained)
        now = _stoppages_cost(search)
        if change + now - stoppages < -temperature * math.log(1 - random.random()):
            stoppages = now
        else:
            for number in range(count - 1, -1, -1):
                _trade(search, number)
    return stoppages
