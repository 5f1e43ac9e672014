"""The state of the game chain, and a real game as such states."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats, Indices
from lineups.game.clock import period_at
from lineups.season import Season
from lineups.season.games import fouls_of
from lineups.season.units import members
from lineups.team.history import MARKS
from scrapers.game import Rules


@dataclass(eq=False)
class State:
    """Arrays are [player, case]. The cases are simulated games at one moment, or the moments of one real game."""

    able: np.ndarray  # to play in this game
    on_court: np.ndarray
    started: np.ndarray
    played: Floats  # seconds
    spell: Floats  # seconds since he last came on or left
    fouls: Floats
    seen_at: Indices  # bit m says whether he was on court at mark m

    def part(self, cases: np.ndarray) -> "State":
        return State(*(getattr(self, field.name)[:, cases] for field in fields(self)))


class Record(NamedTuple):
    """One team's side of a real game, as far as it has gone. Times are seconds from the tip."""

    stints: pd.DataFrame  # `start`, `end` and `lineup`
    fouls: pd.DataFrame | None  # `period`, `time` and `player_id`; none if they were not recorded
    leads: pd.DataFrame | None  # `period`, `time` and the `lead` from then on


class GameState(NamedTuple):
    """What is known of one team at a moment of a game. Players are ids."""

    time: float
    lead: float | None  # none if the score is not known
    on_court: frozenset[str]  # at a break, those who ended the period
    played: dict[str, float]  # seconds
    fouls: dict[str, int] | None = None
    starters: frozenset[str] = frozenset()
    record: Record | None = None  # where there is one, it also tells the spells and when each was on court

    @property
    def seen(self) -> frozenset[str]:
        """Those who have been on court."""
        return self.on_court.union(key for key, seconds in self.played.items() if seconds)


def record_of(season: Season, game_id: str, team: str) -> Record:
    stints, plays, fouls = (
        table[table["game_id"] == game_id] for table in (season.stints, season.plays, fouls_of(season))
    )
    recorded = season.games.loc[season.games["game_id"] == game_id, "foul_limit"].notna().all()
    return record_from(stints, plays, fouls if recorded else None, team)


def record_from(stints: pd.DataFrame, plays: pd.DataFrame, fouls: pd.DataFrame | None, team: str) -> Record:
    """From one game's rows of a season's tables. Without plays, the score is known only as each stint ends."""
    stints = stints[stints["team"] == team]
    leads = None
    if len(plays):
        swings = plays["points"].where(plays["team"] == team, -plays["points"]).astype(float)
        leads = plays[["period", "time"]].assign(lead=swings.cumsum())
    elif stints["points_for"].notna().any():
        gained = (stints["points_for"] - stints["points_against"]).astype(float)
        leads = stints[["period"]].assign(time=stints["end"], lead=gained.cumsum(skipna=False))
    return Record(stints, None if fouls is None else fouls[fouls["team"] == team], leads)


def so_far(record: Record, rules: Rules, time: float) -> GameState:
    """The record up to and including this second. At a break, nothing of the next period is in it."""
    period = period_at(rules, time)

    def until_now(rows: pd.DataFrame | None) -> pd.DataFrame | None:
        return None if rows is None else rows[(rows["time"] <= time) & (rows["period"] <= period)]

    stints = record.stints[(record.stints["start"] < time) & (record.stints["end"] > record.stints["start"])]
    stints = pd.DataFrame({"start": stints["start"], "end": stints["end"].clip(upper=time), "lineup": stints["lineup"]})
    fouls, leads = until_now(record.fouls), until_now(record.leads)
    played: dict[str, float] = {}
    for start, end, lineup in stints.to_numpy():
        for key in members(lineup):
            played[key] = played.get(key, 0) + end - start
    lead = np.nan
    if leads is not None:
        lead = float(leads["lead"].iloc[-1]) if len(leads) else 0.0
    lineups = stints["lineup"].tolist() or [""]
    return GameState(
        time,
        None if np.isnan(lead) else lead,
        frozenset(members(lineups[-1])),
        played,
        None if fouls is None else {str(key): int(count) for key, count in fouls["player_id"].value_counts().items()},
        frozenset(members(lineups[0])),
        Record(stints, fouls, leads),
    )


def states_before(stints: pd.DataFrame, players: list[str], regulation: float, times: Floats) -> State:
    """A real game just before each of these times, with everyone able and no fouls. Others count as the empty id."""
    stints = stints[stints["end"] > stints["start"]]
    start, end = stints["start"].to_numpy(float), stints["end"].to_numpy(float)
    place = {key: index for index, key in enumerate(players)}
    present = np.zeros((len(players), len(stints)), dtype=bool)
    for column, lineup in enumerate(stints["lineup"].tolist()):
        present[[place[key if key in place else ""] for key in members(lineup)], column] = True
    current = np.searchsorted(start, times) - 1
    begun = current >= 0
    changed = np.diff(present, axis=1, prepend=False)
    last_change = np.maximum.accumulate(changed * start, axis=1)
    marks = MARKS * regulation
    at_marks = present[:, np.searchsorted(start, marks, side="right") - 1] << np.arange(len(MARKS))
    return State(
        able=np.ones((len(players), len(times)), dtype=bool),
        on_court=present[:, current] & begun,
        started=present[:, :1] & begun,
        played=present @ (np.minimum(end[:, None], times) - start[:, None]).clip(0),
        spell=(times - last_change[:, current]) * begun,
        fouls=np.zeros((len(players), len(times))),
        seen_at=at_marks @ (marks[:, None] < times),
    )
