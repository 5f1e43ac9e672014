"""A season as rows of RAPM's design matrix: five attackers, five defenders, possessions and points."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lineups.season import Season, team_games, units
from lineups.season.calendar import game_days
from lineups.season.games import games_with_plays, main_team, of_games, stint_positions

# Where possessions were not counted, time stands in for them at 100 in 48 minutes.
SECONDS_A_POSSESSION = 28.8
SHOTS = ["made_three", "missed_three"]
MAX_LEAD = 25


class Matchups(NamedTuple):
    """`rows` are in order of `day`. The matrices say who was on court in each: a column for each player."""

    rows: pd.DataFrame  # day, game_id, home and side (1, −1 or 0), lead, possessions, points and `SHOTS`
    attackers: sparse.csr_array
    defenders: sparse.csr_array


def usable_stints(season: Season) -> pd.DataFrame:
    """The stints of games with both teams' fives and a score, numbered from 0, with `day`, `venue` and `exposure`.

    In one team's season, five stand-ins play for each opponent whose own fives were not recorded.
    """
    games = team_games(season, playoffs=True)
    games = games.assign(alone=~games["game_id"].duplicated(keep=False))
    stints = season.stints.merge(games[["game_id", "team", "opponent", "venue", "regulation_seconds", "alone"]])
    stints = stints[stints["game_id"].isin(stints.loc[stints["points_for"].notna(), "game_id"].unique())]
    is_own = stints["team"] == main_team(season)
    if (mirrored := stints["alone"] & is_own).any():
        stints = pd.concat([stints[~stints["alone"] | is_own], _other_side(stints[mirrored])])
        stints = stints.iloc[np.argsort(pd.Index(season.games["game_id"]).get_indexer(stints["game_id"]), stable=True)]
    else:
        stints = stints[~stints["alone"]]
    by_time = (stints["end"] - stints["start"]) / SECONDS_A_POSSESSION
    return stints.reset_index(drop=True).assign(
        day=lambda rows: rows["game_id"].map(game_days(season)),
        exposure=np.where(stints["possessions_for"].isna(), by_time, stints["possessions_for"].astype(float)),
    )


def _other_side(stints: pd.DataFrame) -> pd.DataFrame:
    """The same stints as the opponent played them. One that has no name is taken for a new one in each game."""
    opponent = stints["opponent"].fillna(stints["game_id"])
    ends = {"for": "against", "against": "for"}
    counts = {f"{count}_{end}": stints[f"{count}_{ends[end]}"] for count in ("points", "possessions") for end in ends}
    return stints.assign(
        **counts,
        team=opponent,
        venue=stints["venue"].map({"home": "away", "away": "home"}),
        lineup=pd.Series(pd.factorize(opponent)[0], stints.index).map(
            lambda team: units.unit_of(f"stand-in {team}-{number}" for number in range(5))
        ),
    )


def on_court_matrix(stints: pd.DataFrame, players: list[str]) -> sparse.csr_array:
    """A row for each stint, with a 1 for each of its five."""
    codes, lineups = pd.factorize(stints["lineup"])
    fives = units.fives_of(lineups.tolist(), players)[0][codes]
    bounds = np.arange(0, fives.size + 1, 5)
    return sparse.csr_array((np.ones(fives.size), fives.ravel(), bounds), shape=(len(stints), len(players)))


def matchups(season: Season, stints: pd.DataFrame, players: list[str]) -> Matchups:
    """The rows of `usable_stints`: from the plays where a game has them, and otherwise from its stints alone."""
    has_plays = stints["game_id"].isin(games_with_plays(season)) & ~stints["alone"]
    parts = [_from_plays(season, stints, has_plays), _from_stints(stints, ~has_plays)]
    rows = pd.concat([rows for rows, _ in parts], ignore_index=True).reindex(
        columns=["own", "lead", "possessions", "points", *SHOTS]
    )
    facing = sparse.csr_array(sparse.vstack([facing for _, facing in parts]))
    own = rows.pop("own").to_numpy(int)
    order = np.argsort(own, kind="stable")
    home = stints["venue"].map({"home": 1.0, "away": -1.0}).fillna(0.0)
    team = main_team(season)
    side = np.where(stints["team"] == team, 1.0, -1.0) if team else 0.0
    sides = stints[["day", "game_id"]].assign(home=home, side=side).take(own[order]).reset_index(drop=True)
    fives = on_court_matrix(stints, players)
    rows = rows.take(order).reset_index(drop=True).astype(float).fillna(0.0)
    rows["lead"] = rows["lead"].clip(-MAX_LEAD, MAX_LEAD)
    return Matchups(sides.join(rows), fives[own[order]], sparse.csr_array(facing[order] @ fives))


def _from_plays(season: Season, stints: pd.DataFrame, wanted: pd.Series) -> tuple[pd.DataFrame, sparse.csr_array]:
    """A row for each stint and each opposing stint that it met, with the attackers' lead as they first did."""
    plays, events = (of_games(season, table, stints.loc[wanted, ["game_id"]]) for table in ("plays", "events"))
    own, other = stint_positions(stints, plays)
    points, side = plays["points"].to_numpy(int), np.where(own < other, 1, -1)
    swing = pd.Series(points * side)
    lead = (swing.groupby(plays["game_id"].array).cumsum() - swing) * side
    pairs, first, row = np.unique(own * len(stints) + other, return_index=True, return_inverse=True)
    rows = pd.DataFrame(
        {
            "own": own[first],
            "lead": lead.to_numpy()[first],
            "possessions": np.bincount(row, plays["possession"], len(pairs)),
            "points": np.bincount(row, points, len(pairs)),
        },
        index=pairs,
    )
    shots = events[events["kind"].isin(SHOTS)]
    shooters, facing = stint_positions(stints, shots)
    shot_rows = rows.index.get_indexer(pd.Index(shooters * len(stints) + facing))
    for kind in SHOTS:
        rows[kind] = np.bincount(shot_rows[(shots["kind"] == kind) & (shot_rows >= 0)], minlength=len(rows))
    met = (np.ones(len(rows)), other[first], np.arange(len(rows) + 1))
    return rows, sparse.csr_array(met, shape=(len(rows), len(stints)))


def _from_stints(stints: pd.DataFrame, wanted: pd.Series) -> tuple[pd.DataFrame, sparse.csr_array]:
    """A row for each scored stint. Each opposing stint counts by its share of the time."""
    swing = (stints["points_for"] - stints["points_against"]).astype(float).fillna(0.0)
    lead = swing.groupby([stints["game_id"], stints["team"]]).cumsum() - swing
    timed = stints.loc[wanted & (stints["end"] > stints["start"])].reset_index(names="own")
    scored = timed[timed["points_for"].notna()].reset_index(drop=True)
    spans = ["game_id", "period", "team", "start", "end"]
    pairs = scored[spans].reset_index(names="row").merge(timed[[*spans, "own"]], on=["game_id", "period"])
    shared = np.minimum(pairs["end_x"], pairs["end_y"]) - np.maximum(pairs["start_x"], pairs["start_y"])
    pairs = pairs.assign(share=shared / (pairs["end_x"] - pairs["start_x"]))
    pairs = pairs[(pairs["share"] > 0) & (pairs["team_x"] != pairs["team_y"])]
    rows = scored[["own"]].assign(
        lead=lead.to_numpy()[scored["own"]], possessions=scored["exposure"], points=scored["points_for"].astype(float)
    )
    met = (pairs["share"].to_numpy(), (pairs["row"].to_numpy(), pairs["own"].to_numpy()))
    return rows, sparse.csr_array(met, shape=(len(rows), len(stints)))
