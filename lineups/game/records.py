"""What the compiled loop reads and writes, as NumPy records. A set of players is an integer, with a bit for each."""

from math import comb
from typing import Any, NamedTuple

import numpy as np

from lineups.game.clock import MOST_STEPS
from lineups.game.compiling import compiled
from lineups.game.fouls import PARTS, SPARE
from lineups.game.squad import MAX_UNITS, PLACES
from lineups.possessions.plays import ENDINGS, LENGTHS, SITUATIONS, Attack
from lineups.possessions.style import Style
from lineups.possessions.tallies import KINDS
from lineups.possessions.weights import COUNTS, RATES
from lineups.team.history import MARKS
from scrapers.game import MAX_PERIODS

Record = Any
WIDTH = 48  # of the jump's hidden layer. It has one for those on court, and one for the bench
MOST_FEATURES = 32
MOST_STINTS = 120  # of one team in one game; a real one has about 30
NO_TARGET = -1.0


def _record(**fields: Any) -> np.dtype[np.void]:
    """Each field is a type, or a type and a shape."""
    layout = [(name, kind[0], kind[1:]) if isinstance(kind, tuple) else (name, kind) for name, kind in fields.items()]
    return np.dtype(layout, align=True)


def fill(record: Record, **fields: Any) -> None:
    """An array that is smaller than its field goes in the corner."""
    for name, values in fields.items():
        if shape := np.shape(values):
            record[name][tuple(map(slice, shape))] = values
        elif values:
            record[name] = values


def filled(kind: np.dtype[np.void], **fields: Any) -> np.ndarray:
    """An array of one record."""
    records = np.zeros(1, kind)
    fill(records[0], **fields)
    return records


single = np.float32

# What was fitted
CHAIN = _record(
    endings=(float, SITUATIONS, ENDINGS),
    lengths=(float, SITUATIONS, ENDINGS, LENGTHS),
    makes=(float, SITUATIONS, 2),
    usual=(float, ENDINGS),
    charges=float,
    pull=float,
    sharing=(float, RATES),
    spread=(float, COUNTS),
    care=(float, SPARE, PARTS),
    # The jump's layers, each with its bias as its first row
    features=int,
    moment=(single, 2, WIDTH, 1 + MOST_FEATURES),
    state=(single, 2, 1 + MOST_FEATURES, WIDTH),
    output=(single, 2, 1 + WIDTH),
    direct=(single, 2, 1 + MOST_FEATURES),
    considers=(single, 1, 1 + MOST_FEATURES),
    groups=(single, 5, 1 + MOST_FEATURES),
    pairs=(single, 1, 1 + MOST_FEATURES),
)
# What all the simulated games share
SETTING = _record(
    periods=int,
    regulation=float,
    period_ends=(float, MAX_PERIODS + 1),
    breaks=(int, MAX_PERIODS + 2),  # the step of each period's break; later overtimes have the first one's steps
    steps=(int, MAX_PERIODS + 1),  # how many each period has after that
    is_at=(int, MOST_STEPS),
    was_at=(int, MOST_STEPS),
    marks=(float, len(MARKS) + 1),  # in seconds
    checks=(float, MOST_STEPS),  # the times at which the lead is noted
    stays_close=bool,
    **dict.fromkeys([*Attack._fields, *Style._fields[1:]], float),
)
SQUAD = _record(
    size=int,
    foul_limit=int,
    counts_fouls=bool,
    points=float,  # a possession, before the ten players' ratings and the pull
    offence=(float, PLACES),
    defence=(float, PLACES),
    weights=(float, PLACES, RATES),
    # For the jump
    habit_layer=(single, PLACES, MOST_STEPS, 2, WIDTH),
    **dict.fromkeys(("shares", "share_odds"), (single, PLACES)),
    **dict.fromkeys(("pace", "as_starter", "as_reserve"), (single, PLACES, len(MARKS))),
    **dict.fromkeys(("affinity", "swaps", "partners", "rivals"), (single, PLACES, PLACES)),
    **dict.fromkeys(("changes_then", "group_size"), (single, len(MARKS))),
    units=(np.int32, MAX_UNITS),
    unit_shares=(single, MAX_UNITS),
    # Requests
    has_rules=bool,
    **dict.fromkeys(("starters", "closers", "must_play"), int),
    **dict.fromkeys(("cap", "longest"), (float, PLACES)),
    allowance=(float, PLACES, MAX_PERIODS + 1),
    allowed=int,  # how many `fives` keep the coach's groups; 0 if he has none
    fives=(np.int32, comb(PLACES, 5)),
)
# One simulated game, or one moment of a real one
GAME = _record(
    time=float,
    period=int,
    ball=int,  # the side that has it
    cause=int,  # of the dead ball
    last_dead_ball=float,
    step=int,
    into_step=float,
    next_mark=int,
    next_check=int,
    leads=(np.int16, MOST_STEPS),  # the first side's, at the `checks`
)
# One side of it
STATE = _record(
    **dict.fromkeys(("able", "on_court", "started", "just_fouled", "staying", "lead", "stints"), int),
    **dict.fromkeys(("played", "changed_at", "target", "time_freed"), (single, PLACES)),
    fouls=(np.int8, PLACES),
    seen_at=(int, PLACES),  # bit m says whether he was on court at mark m
    counts=(np.int16, PLACES, len(KINDS)),
    stint_periods=(np.int8, MOST_STINTS),
    stint_starts=(single, MOST_STINTS),
    stint_fives=(np.int32, MOST_STINTS),
)
# What is worked out along the way for one side, and used again by the next game
WORK = _record(
    weights=(float, PLACES, RATES),  # in this game
    five=(int, 5),
    totals=(float, COUNTS),  # of the five's weights
    levels=(float, COUNTS),  # the five's rates over an average five's
    endings=(float, ENDINGS),  # what their chances are multiplied by
    **dict.fromkeys(("rebound", "make_scale", "pull", "safety"), float),
    chances=(float, ENDINGS),
    spells=(single, PLACES),
    **dict.fromkeys(("moment", "features"), (single, MOST_FEATURES)),
    shared=(single, 2, WIDTH),  # the moment's part of the hidden layers
    by_size=(float, 6),
    change_weights=(float, PLACES),
    **dict.fromkeys(("leaving", "entering"), (float, PLACES + 1, 6)),
)


class Side(NamedTuple):
    """One team in one game."""

    chain: Record
    setting: Record
    game: Record
    squad: Record
    state: Record
    work: Record


@compiled
def has(players: int, player: int) -> bool:
    return players >> player & 1 == 1


@compiled
def count(players: int) -> int:
    found = 0
    while players:
        players &= players - 1
        found += 1
    return found


@compiled
def find_five(side: Side) -> None:
    place = 0
    for player in range(side.squad.size):
        if has(side.state.on_court, player):
            side.work.five[place] = player
            place += 1


@compiled
def time_left(side: Side) -> float:
    """Until the game ends, if there is no further overtime."""
    return float(max(side.setting.regulation, side.setting.period_ends[side.game.period]) - side.game.time)


@compiled
def period_left(side: Side) -> float:
    return float(side.setting.period_ends[side.game.period] - side.game.time)


@compiled
def period_length(side: Side) -> float:
    return float(side.setting.period_ends[side.game.period] - side.setting.period_ends[side.game.period - 1])
