"""Clutch time, garbage time and the score's margin, which begin and end inside stints."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lineups.cache import memoize
from lineups.season import units
from lineups.season.games import of_games, stint_positions
from lineups.season.labels import period_ends
from lineups.season.schema import Season, as_text
from scrapers.game import Place, Stat

CLUTCH_SECONDS, CLUTCH_MARGIN = 300, 5
GARBAGE_LEADS = {720: 25, 540: 20, 360: 10}  # the lead that it takes, by the seconds left in regulation
GARBAGE_STARTERS = 2
EVENTS_AT_ONCE = 300_000
POINTS = {Stat.MADE_FREE_THROW: 1, Stat.EXTRA_POINT: 1, Stat.MADE_TWO: 2, Stat.MADE_THREE: 3}

CLUTCH = "the last five minutes of regulation, and overtime, while the score is within five points"
GARBAGE_TIME = (
    "the last period of regulation while at most two of the ten starters are on court, and the lead is at least 25 "
    "points in the last twelve minutes, 20 in the last nine or 10 in the last six"
)


def is_decided(seconds_left: ArrayLike, lead: ArrayLike) -> NDArray[np.bool_]:
    """Whether either team leads by enough for garbage time, with this much of regulation left."""
    left, size = np.asarray(seconds_left), np.abs(lead)
    return np.asarray(np.any([(left <= seconds) & (size >= points) for seconds, points in GARBAGE_LEADS.items()], 0))


def is_garbage(seconds_left: ArrayLike, lead: ArrayLike, starters_on_court: ArrayLike) -> NDArray[np.bool_]:
    """Whether a moment in the last period of regulation is garbage time."""
    return is_decided(seconds_left, lead) & (np.asarray(starters_on_court) <= GARBAGE_STARTERS)


def cut(season: Season, team: str, games: pd.DataFrame) -> pd.DataFrame:
    """The team's stints in these games, in pieces that are wholly in or out of `clutch` and of `garbage` time.

    A piece is either a stretch of time, which has no points, or a play, which has no length. A play is judged by
    the score before it, and belongs to the stint that it counts for.
    """
    stints = _numbered(of_games(season, "stints", games), games)
    own = stints[stints["team"] == team]
    other = stints[stints["team"] != team].rename(columns={"stint": "other_stint"})
    plays = _plays(season, team, games)
    pieces = pd.concat([_stretches(own, other, plays, games), plays], ignore_index=True)
    whole = season.stints[["game_id", "period", "lineup"]].take(_positions(own, pieces["game"], pieces["stint"]))
    return _judged(season, team, games, pieces.join(whole.reset_index(drop=True)))


def team_events(season: Season, stints: pd.DataFrame) -> pd.DataFrame:
    """Both teams' events during some of one team's rows of `season.stints`, in order.

    `ours` says whose each is. `position`, `stint`, `period` and `lineup` are of the team's stint that it counts for,
    and `other_stint` is the opponent's.
    """
    own, other = event_positions(season)
    wanted = np.zeros(len(season.stints), dtype=bool)
    wanted[stints.index] = True
    rows = np.flatnonzero(wanted[own] | wanted[other])
    own, other, ours = own[rows], other[rows], wanted[own[rows]]
    counted_for = season.stints[["stint", "period", "lineup"]].take(np.where(ours, own, other))
    events = as_text(season.events[["game_id", "time", "player_id", "kind", *Place._fields]].take(rows))
    events = events.reset_index(drop=True)
    other_stint = season.stints["stint"].to_numpy()[np.where(ours, other, own)]
    return events.join(counted_for.reset_index(names="position")).assign(ours=ours, other_stint=other_stint)


@memoize()
def event_positions(season: Season) -> NDArray[np.int32]:
    """Two arrays, with the rows of `season.stints` that each event counts for: its team's and the opponent's."""
    positions = np.empty((2, len(season.events)), np.int32)
    for rows in event_batches(season):
        positions[:, rows] = stint_positions(season.stints, season.events[rows])
    return positions


def event_batches(season: Season) -> list[slice]:
    """The rows of `events` in parts, so that work on all of them takes little memory."""
    return [slice(first, first + EVENTS_AT_ONCE) for first in range(0, len(season.events), EVENTS_AT_ONCE)]


def judge_events(season: Season, team: str, games: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """Add `margin`, `clutch` and `garbage` to `team_events`. Like a play, each is judged by the score before it."""
    plays = _plays(season, team, games)
    after = plays["margin"] + plays["points_for"] - plays["points_against"]
    scores = plays[["game", "start"]].assign(margin=after).sort_values("start", kind="stable")
    events = _numbered(events, games).assign(start=events["time"]).sort_values("start", kind="stable")
    events = pd.merge_asof(events, scores, on="start", by="game", allow_exact_matches=False)
    # The clock stands still for free throws, and an assist belongs with the shot before it.
    moment = events.groupby(["game", "start"]).ngroup()
    kind, kinds = pd.factorize(events["kind"])
    points = np.array([POINTS.get(name, 0) for name in kinds], dtype=float)[kind]
    swing = pd.Series(np.where(events["ours"], points, -points))
    so_far: pd.Series = swing.groupby(moment).cumsum() - swing
    so_far = so_far.mask(events["kind"] == Stat.ASSIST, so_far.groupby(moment).shift(fill_value=0))
    return _judged(season, team, games, events.assign(margin=events["margin"].fillna(0) + so_far))


def _numbered(rows: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Add each row's `game`, its position in `games`, which is far quicker to group and join by than an id."""
    codes, ids = pd.factorize(rows["game_id"])
    return rows.assign(game=pd.Index(games["game_id"]).get_indexer(ids)[codes])


def _positions(side: pd.DataFrame, game: pd.Series, stint: pd.Series) -> NDArray[np.intp]:
    """Where stints stand in `season.stints`. `side` has one team's `_numbered` stints for each game."""
    firsts = side["game"].drop_duplicates()
    return np.asarray(pd.Series(firsts.index, firsts).reindex(game).to_numpy(np.intp) + stint.to_numpy())


def _judged(season: Season, team: str, games: pd.DataFrame, pieces: pd.DataFrame) -> pd.DataFrame:
    stints = _numbered(of_games(season, "stints", games), games)
    ours, starters = stints["team"] == team, _starters_on_court(season)
    own = starters[_positions(stints[ours], pieces["game"], pieces["stint"])]
    opposing = _positions(stints[~ours], pieces["game"], pieces["other_stint"])
    lengths = games[["regulation_periods", "period_seconds", "overtime_seconds"]].take(pieces["game"].to_numpy())
    lengths, period = lengths.set_axis(pieces.index), pieces["period"]
    left, lead = period_ends(lengths, period) - pieces["start"], pieces["margin"].abs()
    last, overtime = period == lengths["regulation_periods"], period > lengths["regulation_periods"]
    return pieces.drop(columns="game").assign(
        clutch=(overtime | (last & (left <= CLUTCH_SECONDS))) & (lead <= CLUTCH_MARGIN),
        garbage=last & is_garbage(left, lead, own + starters[opposing]),
        opponent_lineup=season.stints["lineup"].array.take(opposing),
    )


@memoize()
def _starters_on_court(season: Season) -> NDArray[np.int64]:
    """For each of the season's stints, how many of its five began the game."""
    stints = season.stints
    unit, lineups = pd.factorize(stints["lineup"])
    fives, _ = units.fives_of(lineups.tolist())
    side = (stints["stint"] == 0).cumsum()
    opening = pd.Series(unit).where(stints["end"] > 0).groupby(side).transform("first").to_numpy(np.intp)
    return np.asarray((fives[unit][:, :, None] == fives[opening][:, None, :]).sum(axis=(1, 2)))


def _plays(season: Season, team: str, games: pd.DataFrame) -> pd.DataFrame:
    """Plays from the team's side, with the `margin` before each."""
    plays = _numbered(of_games(season, "plays", games), games)
    ours, points, possessions = plays["team"] == team, plays["points"].astype(int), plays["possession"].astype(int)
    swing = points.where(ours, -points)
    return pd.DataFrame(
        {
            "game": plays["game"],
            "start": plays["time"],
            "end": plays["time"],
            "stint": plays["stint"].where(ours, plays["opponent_stint"]),
            "other_stint": plays["opponent_stint"].where(ours, plays["stint"]),
            "margin": swing.groupby(plays["game"]).cumsum() - swing,
            "points_for": points * ours,
            "points_against": points * ~ours,
            "possessions_for": possessions * ours,
            "possessions_against": possessions * ~ours,
        }
    )


def _stretches(own: pd.DataFrame, other: pd.DataFrame, plays: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """The time between one score, substitution or mark on the clock and the next."""
    after = plays["margin"] + plays["points_for"] - plays["points_against"]
    changes = [
        own[["game", "start", "stint"]],
        other[["game", "start", "other_stint"]],
        plays[["game", "start"]].assign(margin=after)[after != plays["margin"]],
        *(
            pd.DataFrame({"game": range(len(games)), "start": (games["regulation_seconds"] - left).clip(lower=0)})
            for left in (CLUTCH_SECONDS, *GARBAGE_LEADS)
        ),
    ]
    # At each moment the last change of each kind stands, and lasts until the next of that kind.
    rows = pd.concat(changes).groupby(["game", "start"]).last().groupby("game").ffill().fillna(0).reset_index()
    rows["end"] = rows.groupby("game")["start"].shift(-1).fillna(rows["game"].map(own.groupby("game")["end"].max()))
    rows = rows[rows["end"] > rows["start"]].astype({"stint": int, "other_stint": int})
    return rows.assign(points_for=0, points_against=0, possessions_for=0, possessions_against=0)
