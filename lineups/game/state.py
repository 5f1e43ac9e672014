"""The state of the game chain, and a real game as such states."""

from collections import Counter
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats, Indices
from lineups.game.clock import period_at
from lineups.possessions.ball import UNKNOWN, holders
from lineups.possessions.tallies import KINDS
from lineups.season import Season
from lineups.season.games import game_rows
from lineups.season.units import members
from lineups.team.history import MARKS
from scrapers.game import EJECTION, Rules, Stat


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
    target: Floats  # the seconds of regulation that the coach means him to play, or NaN

    def part(self, cases: np.ndarray) -> "State":
        return State(*(getattr(self, field.name)[:, cases] for field in fields(self)))


class Record(NamedTuple):
    """One team's side of a real game, as far as it has gone. Times are seconds from the tip."""

    stints: pd.DataFrame  # `start`, `end` and `lineup`
    events: pd.DataFrame  # its players': `period`, `time`, `player_id` and `kind`. The index orders both teams'
    has_fouls: bool  # whether they were recorded
    leads: pd.DataFrame | None  # `period`, `time`, and the `lead` and the team's `points` from then on
    ball: pd.DataFrame  # as `ball.holders` gives it

    def of_kind(self, kind: str) -> pd.DataFrame:
        return self.events.loc[self.events["kind"] == kind]

    def counts(self, players: list[str]) -> Floats:
        """[player, kind] of `tallies.KINDS`."""
        found = Counter(zip(self.events["player_id"].tolist(), self.events["kind"].tolist(), strict=True))
        return np.array([[found[key, kind] for kind in KINDS] for key in players], dtype=float)


class GameState(NamedTuple):
    """What is known of one team at a moment of a game. Players are ids."""

    time: float
    lead: float | None  # none if the score is not known
    on_court: frozenset[str]  # at a break, those who ended the period
    played: dict[str, float]  # seconds
    fouls: dict[str, int] | None = None
    starters: frozenset[str] = frozenset()
    record: Record | None = None  # where there is one, it also tells the spells and when each was on court
    points: float | None = None
    ball: float = UNKNOWN  # the chance that the team has it
    ejected: frozenset[str] = frozenset()

    def gone(self, foul_limit: int) -> frozenset[str]:
        return self.ejected.union(key for key, count in (self.fouls or {}).items() if count >= foul_limit)

    @property
    def seen(self) -> frozenset[str]:
        """Those who have been on court."""
        return self.on_court.union(key for key, seconds in self.played.items() if seconds)


def record_of(season: Season, game_id: str, team: str) -> Record:
    stints, plays, events = (
        season.tables[table].take(game_rows(season, table).get(game_id, [])) for table in ("stints", "plays", "events")
    )
    has_fouls = season.games["foul_limit"].notna().iloc[game_rows(season, "games")[game_id][0]]
    return record_from(stints, plays, events, team, has_fouls=bool(has_fouls))


def record_from(stints: pd.DataFrame, plays: pd.DataFrame, events: pd.DataFrame, team: str, has_fouls: bool) -> Record:
    """From one game's rows of a season's tables. Without plays, the score is known only as each stint ends."""
    stints, leads = stints[stints["team"] == team], None
    if len(plays):
        points, ours = plays["points"].to_numpy(float), (plays["team"] == team).to_numpy()
        leads = _leads(plays["period"], plays["time"], points * ours, points * ~ours)
    elif stints["points_for"].notna().any():
        scored, allowed = (stints[side].to_numpy(float, na_value=np.nan) for side in ("points_for", "points_against"))
        leads = _leads(stints["period"], stints["end"], scored, allowed)
    own = {column: events[column].to_numpy() for column in ("period", "time", "player_id", "kind")}
    is_own = (events["team"] == team).to_numpy() & (own["player_id"] != "")
    players_events = pd.DataFrame({column: values[is_own] for column, values in own.items()}, events.index[is_own])
    return Record(stints, players_events, has_fouls, leads, holders(events, plays, team))


def _leads(period: pd.Series, time: pd.Series, scored: Floats, allowed: Floats) -> pd.DataFrame:
    points = scored.cumsum()
    return pd.DataFrame({"period": period, "time": time, "lead": points - allowed.cumsum(), "points": points})


def so_far(record: Record, rules: Rules, time: float) -> GameState:
    """The record up to and including this second. At a break, nothing of the next period is in it."""
    period = period_at(rules, time)

    def until_now(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[(rows["time"].to_numpy() <= time) & (rows["period"].to_numpy() <= period)]

    stints = record.stints[(record.stints["start"] < time) & (record.stints["end"] > record.stints["start"])]
    stints = pd.DataFrame({"start": stints["start"], "end": stints["end"].clip(upper=time), "lineup": stints["lineup"]})
    leads, ball = None if record.leads is None else until_now(record.leads), until_now(record.ball)
    known = Record(stints, until_now(record.events), record.has_fouls, leads, ball)
    played: dict[str, float] = {}
    for start, end, lineup in stints.to_numpy():
        for key in members(lineup):
            played[key] = played.get(key, 0) + end - start
    lead = points = np.nan
    if leads is not None:
        lead, points = (float(leads[column].iloc[-1]) if len(leads) else 0.0 for column in ("lead", "points"))
    lineups = stints["lineup"].tolist() or [""]
    is_in_play = len(ball) and ball["period"].iloc[-1] == period and time < rules.end(period)
    return GameState(
        time,
        None if np.isnan(lead) else lead,
        frozenset(members(lineups[-1])),
        played,
        dict(Counter(known.of_kind(Stat.FOUL)["player_id"].tolist())) if known.has_fouls else None,
        frozenset(members(lineups[0])),
        known,
        None if np.isnan(points) else points,
        float(ball["ball"].iloc[-1]) if is_in_play else UNKNOWN,
        frozenset(known.of_kind(EJECTION)["player_id"].tolist()),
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
        target=np.full((len(players), len(times)), np.nan),
    )
