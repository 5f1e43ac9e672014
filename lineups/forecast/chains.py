"""A team's substitutions as the paper's chains: the naive one that its games give, and that one repaired.

States are units in order of id, and rates are per second. Each game is its own trajectory.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from lineups import markov
from lineups.arrays import Floats, Indices
from lineups.forecast.rows import OTHER_UNITS
from lineups.markov.chain import off_diagonal
from lineups.season import Season, unit_names
from lineups.season.units import fives_of, members
from lineups.team import Filter, TeamGames, each_team, training_counts


def naive_chain(own: TeamGames) -> markov.Chain:
    units, codes, seconds, openings = _visits(own)
    fitted = markov.fit(np.split(codes, openings[1:]), np.split(seconds, openings[1:]))
    return markov.Chain(tuple(units), fitted.jumps, continuous=True)


def time_shares(own: TeamGames) -> Floats:
    """Each state's share of the time in these games."""
    _, codes, seconds, _ = _visits(own)
    return np.asarray(np.bincount(codes, seconds) / seconds.sum())


def starting_shares(own: TeamGames) -> Floats:
    """The share of these games that each state began."""
    units, codes, _, openings = _visits(own)
    return np.bincount(codes[openings], minlength=len(units)) / len(openings)


def repaired_chain(own: TeamGames, target: Mapping[str, float] | None = None) -> markov.Repair:
    """The nearest irreducible chain to the naive one whose equilibrium is `target`, by default the games' own shares.

    The empty id is one state for all the units that the target does not name. New jumps swap few players.
    """
    chain, shares = naive_chain(own), time_shares(own)
    if target is not None:
        states = sorted(unit for unit, share in target.items() if share > 0)
        chain, shares = _on_states(chain, shares, states), np.array([target[unit] for unit in states])
    return repaired(chain, shares)


def repaired(chain: markov.Chain, shares: Floats) -> markov.Repair:
    """Any chain of units, repaired to an equilibrium in proportion to `shares`. New jumps swap few players."""
    fives = _fives(chain)
    return markov.repair(chain, shares / shares.sum(), cost=lambda sources, ends: _swapped(fives, sources, ends))


def closed_units(own: TeamGames) -> pd.DataFrame:
    """The units in which the naive chain gets stuck, a row each. Empty if every unit leads to every other.

    A closed class is one unit that was never replaced, or several that were only replaced by one another.
    `closed_class` numbers them from 1, by their share of the long run. The other columns are `lineup`, `players`, the
    `games` that the unit played in, the `number`, `date` and `opponent` of the last, its `seconds` in them, and
    `naive_share`, the share of all time that the naive chain gives it in the long run.
    """
    naive = naive_chain(own)
    shares = markov.equilibrium(naive, starting_shares(own))
    classes = sorted(markov.traps(naive), key=lambda states: -shares[states].sum())
    numbers = {unit: number for number, states in enumerate(classes, 1) for unit in naive.names(states)}
    rows = own.spells[own.spells["lineup"].isin(numbers)]
    groups = rows[rows["seconds"] > 0].merge(own.games).groupby("lineup", sort=False)
    table = groups[["number", "date", "opponent"]].last()
    table = table.assign(
        closed_class=table.index.map(numbers),
        players=table.index.map(unit_names(own.season, table.index)),
        games=groups["game_id"].nunique(),
        seconds=groups["seconds"].sum(),
        naive_share=pd.Series(shares, naive.states).reindex(table.index),
    ).reset_index()
    table = table.sort_values(["closed_class", "naive_share"], ascending=[True, False], ignore_index=True)
    return table[["closed_class", "lineup", "players", "games", "number", "date", "opponent", "seconds", "naive_share"]]


def closed_games(own: TeamGames, closed: pd.DataFrame) -> pd.DataFrame:
    """The rows of `own.games` that ended in one of the `closed_units`, with the `closed_class`, in its order."""
    played = own.spells.loc[own.spells["seconds"] > 0, ["game_id", "lineup"]].merge(closed[["lineup", "closed_class"]])
    games = own.games.merge(played[["game_id", "closed_class"]].drop_duplicates())
    return games.sort_values("closed_class", kind="stable", ignore_index=True)


def freeing_first(rates: pd.DataFrame, closed: pd.DataFrame) -> pd.DataFrame:
    """`changed_rates`, led by those that open a way out of the `closed_units`. `frees_class` says which class."""
    numbers = dict(zip(closed["lineup"], closed["closed_class"], strict=True))
    source, destination = (rates[end].map(numbers).astype(float) for end in ("from_lineup", "to_lineup"))
    frees = source.where((source != destination) & (rates["after"] > rates["before"])).astype("Int64")
    return rates.assign(frees_class=frees).sort_values("frees_class", kind="stable", ignore_index=True)


def changed_rates(season: Season, repair: markov.Repair, game_seconds: float) -> pd.DataFrame:
    """Every rate that a repair changed, largest first.

    `before` and `after` count substitutions a game: the old and the new rate, times the unit's time in a game in
    the new equilibrium. `rate_before` and `rate_after` are per second. `words` says it all in one line.
    """
    chain, changes = repair.chain, repair.changes
    sources, destinations = chain.names(changes.sources), chain.names(changes.destinations)
    names = unit_names(season, sources + destinations) | {"": OTHER_UNITS}
    seconds = markov.equilibrium(chain)[changes.sources] * game_seconds
    before, after = changes.before * seconds, changes.after * seconds
    swaps = [substitution(season, *jump) for jump in zip(sources, destinations, strict=True)]
    rows = pd.DataFrame(
        {
            "words": [f"{swap}: {_counts(*pair)} a game" for swap, *pair in zip(swaps, before, after, strict=True)],
            "substitution": swaps,
            "before": before,
            "after": after,
            "swapped": _swapped(_fives(chain), changes.sources, changes.destinations),
            "from_lineup": sources,
            "to_lineup": destinations,
            "from_players": [names[unit] for unit in sources],
            "to_players": [names[unit] for unit in destinations],
            "rate_before": changes.before,
            "rate_after": changes.after,
        }
    )
    return rows.iloc[np.argsort(-np.abs(after - before), kind="stable")].reset_index(drop=True)


def substitution(season: Season, source: str, destination: str) -> str:
    """A jump in words: "Andre Iguodala for Harrison Barnes"."""
    if not (source and destination):
        return "To a unit not named" if source else "From a unit not named"
    old, new = set(members(source)), set(members(destination))
    return " for ".join(", ".join(sorted(season.names[key] for key in keys)) for keys in (new - old, old - new))


def repair_table(
    season: Season, *, train_games: int | None = None, regulation_only: bool = False, playoffs: bool = False
) -> pd.DataFrame:
    """The paper's Table III: for each team the rates that could change (Dim), those that did (NNZ), and CV."""
    teams = each_team(season, keep=Filter(playoffs=playoffs, regulation_only=regulation_only))
    rows = []
    for own, count in zip(teams, training_counts(teams, train_games), strict=True):
        naive, repair = naive_chain(own.first(count)), repaired_chain(own.first(count))
        units = len(naive.states)
        rows.append(
            {
                "team": own.team,
                "units": units,
                "absorbing": len(markov.absorbing_states(naive)),
                "dimension": units * (units - 1),
                "changed": len(repair.changes.sources),
                "violation": repair.violation,
            }
        )
    return pd.DataFrame(rows)


def _visits(own: TeamGames) -> tuple[list[str], Indices, Floats, Indices]:
    """The units, then each stint's unit and seconds, then the stints that begin games."""
    start, end = own.stints["start"].to_numpy(), own.stints["end"].to_numpy()
    timed = end > start
    codes, units = pd.factorize(own.stints["lineup"].array[timed], sort=True)
    return units.tolist(), codes, (end - start)[timed], np.flatnonzero(start[timed] == 0)


def _on_states(chain: markov.Chain, shares: Floats, states: list[str]) -> markov.Chain:
    """The chain's jumps among these states. The units that they lack are pooled in the empty id, if that is one."""
    place = pd.Index(states).get_indexer(pd.Index(chain.states))
    place = np.where((place < 0) & ("" in states), 0, place)
    (kept,) = (place >= 0).nonzero()
    pool = sparse.csr_array((np.ones(len(kept)), (place[kept], kept)), shape=(len(states), len(chain.states)))
    flows = pool @ sparse.diags_array(shares) @ chain.jumps @ pool.T
    rates = sparse.diags_array(1 / np.bincount(place[kept], shares[kept], len(states)).clip(min=1e-12)) @ flows
    return markov.Chain(tuple(states), off_diagonal(rates), continuous=True)


def _fives(chain: markov.Chain) -> Indices:
    """Each state's players. The state of all other units shares none with any."""
    named = np.array([bool(unit) for unit in chain.states])
    fives = np.full((len(named), 5), -1)
    fives[named], _ = fives_of([unit for unit in chain.states if unit])
    return fives


def _swapped(fives: Indices, sources: Indices, destinations: Indices) -> Indices:
    return np.asarray(5 - (fives[sources, :, None] == fives[destinations, None, :]).sum(axis=(1, 2)))


def _counts(before: float, after: float) -> str:
    """Both with the fewest decimals that tell them apart."""
    decimals = next((n for n in range(1, 4) if abs(after - before) >= 10.0**-n), 4)
    return f"{before:.{decimals}f} → {after:.{decimals}f}"


def long_run(own: TeamGames, chain: markov.Chain, games: int, seed: int) -> pd.DataFrame:
    """One unbroken run of a chain from the team's starters, with a row for each game's length of it.

    `changes` counts the changes of unit in that game, and `lineup` is on court at its end. `match` is the share of
    the time so far that agrees with the training games' shares: 1 less half their L1 distance.
    """
    length, units = own.game_minutes * 60, naive_chain(own).states
    start = dict(zip(units, starting_shares(own), strict=True))
    run = markov.sample(chain, duration=games * length, start=start, seed=seed)
    ends = np.cumsum(run.times)
    marks = np.arange(1, games + 1) * length
    current = np.searchsorted(ends, marks).clip(max=len(ends) - 1)
    real = pd.Series(time_shares(own), units).reindex(chain.states, fill_value=0.0).to_numpy()
    match = []
    for mark in marks:
        seconds = np.bincount(run.states, (mark - ends + run.times).clip(0, run.times), len(chain.states))
        match.append(np.minimum(seconds / mark, real).sum())
    return pd.DataFrame(
        {
            "game": np.arange(1, games + 1),
            "changes": np.diff(current, prepend=0),
            "match": match,
            "lineup": chain.names(run.states[current]),
        }
    )


def stuck_from(run: pd.DataFrame, chain: markov.Chain) -> int | None:
    """The game in which a `long_run` entered a closed class, if it did."""
    trapped = [unit for states in markov.traps(chain) for unit in chain.names(states)]
    games = run.loc[run["lineup"].isin(trapped), "game"]
    return int(games.iloc[0]) if len(games) else None


def main_units(chain: markov.Chain, shares: Floats, game_seconds: float, count: int) -> pd.DataFrame:
    """The units with the largest shares: their `state` in the chain, minutes a game and minutes at a stretch."""
    states = np.argsort(-shares, kind="stable")[:count]
    states = states[shares[states] > 0]
    exits = pd.Series(chain.exits[states])
    return pd.DataFrame(
        {
            "state": states,
            "lineup": chain.names(states),
            "minutes": shares[states] * game_seconds / 60,
            "stay_minutes": 1 / exits.where(exits > 0) / 60,
        }
    )
