"""The units that a plan may use. Those it needs may never have played, so they are made from the ones that did."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse

from lineups import markov
from lineups.markov.chain import Floats, off_diagonal
from lineups.planner.history import History
from lineups.planner.rotation import Rotation, observed, on_court, substitutions

# Every five of the squad is listed, and 20 players already make 15,504.
MAX_PLAYERS = 20


@dataclass(frozen=True, eq=False)
class Squad:
    """`fives` has a row of 0 and 1 for each unit that is allowed. `cover[p, q]` is p's share of the swaps with q."""

    players: list[str]
    fives: Floats
    cover: dict[str, Floats]

    def unit(self, row: int) -> str:
        return "|".join(sorted(self.players[index] for index in np.flatnonzero(self.fives[row])))


def squad(
    history: History, players: Sequence[str], minutes: Mapping[str, float], apart: Collection[tuple[str, str]]
) -> Squad:
    """Every five of the first 20 `players` that splits each pair in `apart` and has those who play the whole game."""
    if len([player for player in players if player in minutes]) > MAX_PLAYERS:
        raise ValueError(f"A plan gives minutes to at most {MAX_PLAYERS} players.")
    players = list(players[:MAX_PLAYERS])
    members = np.array(list(combinations(range(len(players)), 5)))
    fives = np.zeros((len(members), len(players)))
    np.put_along_axis(fives, members, 1, axis=1)
    for pair in apart:
        fives = fives[fives @ np.isin(players, pair) < 2]
    always = [player for player in players if minutes.get(player, 0) >= history.game_seconds / 60 - 1e-6]
    fives = fives[fives @ np.isin(players, always) == len(always)]
    if not len(fives):
        pairs = "; ".join(" from ".join(history.names[player] for player in pair) for pair in apart)
        raise ValueError(f"No five can take the court while keeping apart {pairs}.")

    everyone = history.players.index
    swaps = substitutions(observed(history)).unstack().reindex(index=everyone, columns=everyone).fillna(0)
    swaps += swaps.T
    swaps = (swaps / swaps.sum().clip(lower=1e-9)).reindex(players, fill_value=0)
    return Squad(players, fives, {player: swaps[player].to_numpy() for player in everyone})


def carried_over(rotation: Rotation, squad: Squad) -> Rotation:
    """The rotation with each unit that is not allowed replaced by its stand-in, which inherits its time and jumps."""
    busy = rotation.minutes(squad.players) / rotation.seconds.sum() * 60
    stand_ins = [_stand_in(unit, squad, busy) for unit in rotation.chain.states]
    units, position = np.unique(stand_ins, return_inverse=True)
    merge = sparse.csr_array((np.ones(len(position)), (position, np.arange(len(position)))))
    seconds, start, ending = np.asarray(merge @ np.column_stack([rotation.seconds, rotation.start, rotation.ending])).T
    rates = off_diagonal(sparse.diags_array(1 / seconds) @ merge @ rotation.flows @ merge.T)
    chain = markov.Chain(tuple(units.tolist()), rates, continuous=True)
    return Rotation(chain, seconds, start, ending)


def starters(history: History, rotation: Rotation, squad: Squad, minutes: Mapping[str, float]) -> str:
    """The five who start most when they play, preferring a five that has started. Extreme minutes overrule that."""
    table = history.players[["games", "starts", "minutes"]].reindex(squad.players, fill_value=0)
    game = history.game_seconds / 60
    merit = np.array(table["starts"] / (table["games"] + 1) + table["minutes"] / game)
    merit += rotation.start @ on_court(rotation.chain.states, squad.players)
    wanted = np.array([minutes.get(player, game / 2) for player in squad.players]) / game
    # A reserve can't reach most of a game, and a starter can't be held to a small part of it.
    merit += 10 * wanted * (wanted > 0.8) - 10 * (wanted < 0.2)
    scores = squad.fives @ merit
    leading = np.argsort(-scores, kind="stable")[:50]
    started = dict(zip(rotation.chain.states, rotation.start, strict=True))
    return squad.unit(max(leading, key=lambda row: scores[row] + 0.5 * (started.get(squad.unit(row), 0) > 0)))


def neighbours(units: Sequence[str], squad: Squad) -> list[str]:
    """The allowed units that are at most one substitution away from any of these."""
    near = (squad.fives @ on_court(units, squad.players).T).max(axis=1) >= 4
    return [squad.unit(row) for row in np.flatnonzero(near).tolist()]


def _stand_in(unit: str, squad: Squad, busy: Floats) -> str:
    """The allowed unit that keeps most of this one, filled up with those who usually swap with the missing players."""
    members = unit.split("|")
    kept = np.isin(squad.players, members)
    overlap = squad.fives @ kept
    rows = np.flatnonzero(overlap == overlap.max())
    if overlap[rows[0]] == 5:
        return unit
    cover = np.array([squad.cover.get(player, np.zeros(len(kept))) for player in members])
    fives = squad.fives[rows]
    missing = 1 - fives @ on_court(members, squad.players).T
    scores = ((missing @ cover + 0.1 * busy) * (fives * ~kept)).sum(axis=1)
    return squad.unit(int(rows[scores.argmax()]))
