"""Points per 100 possessions for units, smaller groups and players, with how unsure they are."""

import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lineups.cache import memoize
from lineups.ratings import Ratings, expected_net, stint_edges
from lineups.ratings.players import Z_95
from lineups.rotations import factors
from lineups.season import Season, labels
from lineups.season.games import of_games
from lineups.season.units import each_player, members, on_court, unit_of
from lineups.team.selection import COUNTS, TeamGames

SUMS = [
    *("seconds", "plus_minus", "scored_seconds", "scored_spells", "unscored_spells", "counted_seconds", "edge_seconds"),
    *COUNTS,
    *factors.COUNTS,
]


def team_rating(selection: TeamGames) -> pd.DataFrame:
    """One row, with the columns that every table here has.

    They are `games`, `minutes`, `plus_minus`, `scored_minutes`, `plus_minus_rate`, `possessions` (the mean of both
    ends), `offensive_rating`, `defensive_rating`, `net_rating`, and its 95% interval `net_low` to `net_high`.
    Plus-minus is missing unless all of its time was scored. Its rate is per game length, over the `scored_minutes`.
    Ratings cover the time whose possessions were recorded, and so does `pace`, in possessions a game length.
    `factors.FACTORS` cover the time whose events were.

    selection: a team's games, from `select`.
    """
    return team_table([selection])


def combinations(
    selection: TeamGames, size: int = 5, min_minutes: float = 0, ratings: Ratings | None = None
) -> pd.DataFrame:
    """A row for each group of players who were on court together, most played first. `lineup` has their ids.

    selection: a team's games, from `select`.
    size: the number of players in a group, from 1 to 5.
    min_minutes: leaves out the rows with fewer minutes.
    ratings: RAPM. It adds `players_net`, from all ten on court, and `expected_net`, blended with the group's result.
    """
    return group_table([selection], size, min_minutes, ratings).drop(columns="team")


def on_off(selection: TeamGames, min_minutes: float = 0, ratings: Ratings | None = None) -> pd.DataFrame:
    """A row for each player: the team with him on court, the same with `_off`, and the `swing` in net rating.

    Time off court is all the rest of the selection, with the games that he missed. Where no possessions were
    recorded, the swing is in `plus_minus_rate`.

    selection: a team's games, from `select`.
    min_minutes: leaves out the rows with fewer minutes.
    ratings: RAPM, which adds his `adjusted_net`.
    """
    return on_off_table([selection], min_minutes, ratings).drop(columns="team")


def with_or_without(selection: TeamGames, player_ids: Sequence[str]) -> pd.DataFrame:
    """A row for each way that some players were `on` and `off` the court, from all of them on to none.

    selection: a team's games, from `select`.
    player_ids: the team's own players, or opposing ones.
    """
    if not player_ids or not set(player_ids) <= set(selection.season.names):
        raise ValueError("give the ids of one or more players of this season")
    opposing, parts = [key for key in player_ids if key in selection.opposing_players], []
    for on in _together(selection, opposing):
        if part := selection.against(on, [key for key in opposing if key not in on]):
            units = _by_stint([part])
            parts.append((units, on_court(units).assign(**dict.fromkeys(on, True))))
    units = pd.concat([units for units, _ in parts], ignore_index=True)
    present = np.vstack([on.reindex(columns=list(player_ids), fill_value=False).to_numpy(bool) for _, on in parts])
    patterns, units["pattern"] = np.unique(present, axis=0, return_inverse=True)
    table = _rated(_totals(units, "pattern"), [selection])
    short = labels.short_names(selection.season, selection.team)
    names = np.array([short.get(player) or selection.season.names[player] for player in player_ids])
    table.insert(0, "on", [", ".join(names[pattern]) for pattern in patterns])
    table.insert(1, "off", [", ".join(names[~pattern]) for pattern in patterns])
    return table.iloc[np.argsort(patterns.sum(axis=1), kind="stable")[::-1]].reset_index(drop=True)


def _together(selection: TeamGames, players: Sequence[str]) -> set[tuple[str, ...]]:
    """Each group of these players that was on court without the others in the selection's games, and the empty one."""
    units = of_games(selection.season, "stints", selection.games)["lineup"].unique().tolist() if players else []
    return {(), *(tuple(key for key in players if key in members(unit)) for unit in units)}


def team_table(teams: Sequence[TeamGames]) -> pd.DataFrame:
    """`team_rating` for several teams of one season at once, which is much quicker than one at a time."""
    return _rated(_totals(_by_stint(teams)), teams).reset_index()


def group_table(teams: Sequence[TeamGames], size: int, min_minutes: float, ratings: Ratings | None) -> pd.DataFrame:
    """`combinations` for several teams at once."""
    if not 1 <= size <= 5:
        raise ValueError("a combination has from one to five players")
    units = _by_stint(teams, ratings)
    codes, lineups = pd.factorize(units["lineup"])
    subsets = [unit_of(group) for unit in lineups.tolist() for group in itertools.combinations(members(unit), size)]
    places, groups = pd.factorize(pd.Series(subsets), sort=True)
    each = places.reshape(len(lineups), -1)[codes]
    totals = _totals(
        units.drop(columns="lineup").loc[units.index.repeat(each.shape[1])].assign(group=each.ravel()), "group"
    )
    totals = totals[totals["seconds"] >= min_minutes * 60]
    table = _rated(totals, teams)
    if ratings:
        table["players_net"] = totals["edge_seconds"] / totals["seconds"].where(totals["seconds"] > 0)
        table["expected_net"] = expected_net(table, ratings)
    table = table.reset_index()
    table.insert(1, "lineup", groups[table.pop("group")])
    names = {
        team: labels.short_units(teams[0].season, str(team), own.tolist())
        for team, own in table.groupby("team")["lineup"]
    }
    table.insert(2, "players", [names[team][unit] for team, unit in table[["team", "lineup"]].to_numpy()])
    return table.sort_values("minutes", ascending=False, kind="stable", ignore_index=True)


def on_off_table(teams: Sequence[TeamGames], min_minutes: float, ratings: Ratings | None) -> pd.DataFrame:
    """`on_off` for several teams at once."""
    units = _by_stint(teams)
    on = _totals(each_player(units), "player_id")
    off = _totals(units).reindex(on.index, level="team") - on.fillna(0)
    table = _rated(on, teams).join(_rated(off, teams).drop(columns="games").add_suffix("_off"))
    swing = table["net_rating"] - table["net_rating_off"]
    spread = np.hypot(table["net_high"] - table["net_rating"], table["net_high_off"] - table["net_rating_off"])
    # A team without possessions is compared by its plus-minus per game length.
    by_time = table["net_rating"].isna().groupby("team").transform("all")
    if by_time.any():
        inverse = (1 / table[["scored_minutes", "scored_minutes_off"]].replace(0, np.nan)).sum(axis=1, skipna=False)
        luck = Z_95 * _game_minutes(table, teams) * np.sqrt(_variance_a_minute(teams[0].season) * inverse)
        swing = swing.mask(by_time, table["plus_minus_rate"] - table["plus_minus_rate_off"])
        spread = np.where(by_time, luck, spread)
    table = table.assign(swing=swing, swing_low=swing - spread, swing_high=swing + spread).reset_index()
    table.insert(2, "player", table["player_id"].map(teams[0].season.names))
    if ratings:
        table["adjusted_net"] = table["player_id"].map((ratings.players["net"] - ratings.zero.sum()) * ratings.shown)
    table = table[table["minutes"] >= min_minutes]
    return table.sort_values("minutes", ascending=False, kind="stable", ignore_index=True)


def _by_stint(teams: Sequence[TeamGames], ratings: Ratings | None = None) -> pd.DataFrame:
    """Sums for the selected part of each stint. The four counts are missing together, so that their ratios are fair."""
    season, keys = teams[0].season, ["team", "game_id", "stint"]
    stints = season.stints[keys].take(np.concatenate([own.stints.index for own in teams]))
    spells = pd.concat([own.spells.assign(team=own.team) for own in teams]).merge(stints.reset_index(names="position"))
    counts, seconds = spells[COUNTS].astype(float), spells["seconds"]
    plus_minus = counts["points_for"] - counts["points_against"]
    scored, counted = plus_minus.notna(), counts.notna().all(axis=1)
    rows = counts.where(counted).assign(
        seconds=seconds,
        plus_minus=plus_minus,
        scored_seconds=seconds.where(scored, 0),
        scored_spells=scored.astype(int),
        unscored_spells=(~scored).astype(int),
        counted_seconds=seconds.where(counted, 0),
        edge_seconds=seconds * (stint_edges(season, ratings)[spells["position"]] if ratings else 0),
    )
    by_stint = rows.groupby(spells["position"]).sum(min_count=1)
    by_stint = by_stint.join(
        pd.DataFrame(factors.by_stint(teams)[by_stint.index], by_stint.index, factors.COUNTS, float)
    )
    return by_stint.join(season.stints[["team", "lineup", "game_id"]]).reset_index(drop=True)


def _totals(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
    groups = rows.groupby(["team", *keys])
    return groups[SUMS].sum(min_count=1).assign(games=groups["game_id"].nunique())


def _rated(totals: pd.DataFrame, teams: Sequence[TeamGames]) -> pd.DataFrame:
    game_minutes = _game_minutes(totals, teams)
    attacks, defences = (totals[name].where(totals[name] > 0) for name in ("possessions_for", "possessions_against"))
    offensive, defensive = 100 * totals["points_for"] / attacks, 100 * totals["points_against"] / defences
    net = offensive - defensive
    spread = 100 * Z_95 * np.sqrt(_variance(teams[0].season) * (1 / attacks + 1 / defences))
    whole = (totals["scored_spells"] > 0) & (totals["unscored_spells"] == 0)
    scored, counted = totals["scored_seconds"] / 60, totals["counted_seconds"] / 60
    return pd.DataFrame(
        {
            "games": totals["games"],
            "minutes": totals["seconds"] / 60,
            "plus_minus": totals["plus_minus"].where(whole).astype("Int64"),
            "scored_minutes": scored,
            "plus_minus_rate": totals["plus_minus"] / scored.where(scored > 0) * game_minutes,
            "possessions": (totals["possessions_for"] + totals["possessions_against"]) / 2,
            "offensive_rating": offensive,
            "defensive_rating": defensive,
            "net_rating": net,
            "net_low": net - spread,
            "net_high": net + spread,
            "pace": (attacks + defences) / 2 / counted.where(counted > 0) * game_minutes,
            **factors.four_factors(totals),
        }
    )


def _game_minutes(totals: pd.DataFrame, teams: Sequence[TeamGames]) -> np.ndarray:
    return totals.index.get_level_values("team").map({own.team: own.game_minutes for own in teams}).to_numpy(float)


@memoize()
def _variance_a_minute(season: Season) -> float:
    """The variance of the margin gained in one minute, from the stints that have a score."""
    stints = season.stints.dropna(subset=["points_for", "points_against"])
    minutes = (stints["end"] - stints["start"]).sum() / 60
    return float(((stints["points_for"] - stints["points_against"]) ** 2).sum() / minutes) if minutes else np.nan


@memoize()
def _variance(season: Season) -> float:
    """The variance of the points of one possession, from how far stints stray from the average, at both ends."""
    counts = season.stints[COUNTS].dropna().to_numpy(float)
    points, possessions = counts[:, :2], counts[:, 2:]
    if not possessions.any():
        return np.nan
    return float(np.square(points - possessions * points.sum() / possessions.sum()).sum() / possessions.sum())
