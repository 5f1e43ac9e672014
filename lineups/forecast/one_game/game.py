"""One game's forecast for both teams, and its tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lineups.cache import memoize
from lineups.forecast.one_game.chances import win_chances
from lineups.forecast.one_game.fixtures import Fixture
from lineups.forecast.one_game.matchup import Matchup
from lineups.forecast.one_game.samples import sampled
from lineups.forecast.one_game.side import TeamForecast
from lineups.forecast.rows import Known, named, table_of
from lineups.game.box import DRAFTKINGS, HEADLINES, Scoring, box_scores, real_box
from lineups.game.start import BEFORE_THE_TIP
from lineups.game.state import Record, record_of
from lineups.season.games import seconds_played
from lineups.team.lines import Line

if TYPE_CHECKING:
    from lineups.forecast.one_game.slates import Slate

FIRST_COLUMNS = [
    *("status", "likely_starter", "predicted_minutes", "low_minutes", "high_minutes", "median_minutes"),
    *("if_playing_minutes", "line_on", "line", "over_chance_if_playing", "low_if_playing", "high_if_playing"),
    *("line_minutes", "over_chance", "play_chance", "start_chance"),
    *("gain_minutes", "actual_minutes"),
]


@dataclass(frozen=True, eq=False)
class GameForecast:
    """A game, played many times under one score. It unpacks into its sides: `own, rival = game`."""

    slate: "Slate"
    fixture: Fixture
    sides: tuple[TeamForecast, ...]  # one, if the opponent is an average team or its game so far is not known

    def __iter__(self) -> Iterator[TeamForecast]:
        return iter(self.sides)

    def __getitem__(self, index: int) -> TeamForecast:
        return self.sides[index]

    def __len__(self) -> int:
        return len(self.sides)

    @property
    def matchup(self) -> Matchup:
        return self.sides[0].matchup

    def table(self, by: str = "player", line: Line = None, scoring: Scoring = DRAFTKINGS) -> pd.DataFrame:
        """Both teams' forecasts, beside what happened if the game is in the season.

        by: a row for each "player", "lineup", "minute" or "game", or each player's "box" score. In a game under way
            their times and counts are what remains, and "final" gives each player's minutes in the whole game.
        line: minutes, for everyone or by player id, or a list of `Bet`s on any counts. It adds the chance of passing
            it in the whole game. A player with several lines has a row for each.
        scoring: what `fantasy` counts.
        """
        parts = []
        for side in self:
            if by == "game":
                rows = pd.DataFrame([self.result(side)])
            elif by == "final":
                rows = _final_minutes(side, line, scoring)
            else:
                rows = self._rows(side, by, line, scoring)
            about = self.about(side)
            parts.append(rows.assign(**about)[[*about, *rows.columns]])
        return pd.concat(parts, ignore_index=True)

    def simulated(self, games: int, seed: int, by: str = "stint", scoring: Scoring = DRAFTKINGS) -> pd.DataFrame:
        """Simulated games that count alike, with a row for each "stint" or each player's "box" score."""
        return sampled(self.sides, games, seed, by, scoring)

    def before_the_tip(self) -> "GameForecast":
        """The same game before any of it was played."""
        matchup = replace(self.matchup, states=(BEFORE_THE_TIP, BEFORE_THE_TIP))
        return replace(self, sides=tuple(TeamForecast(matchup, side.place) for side in self))

    @memoize()
    def records(self) -> dict[str, Record]:
        """By team, the game as far as it has gone, or all of it if it is in the season."""
        records = {side.team: side.state.record for side in self if side.state.record}
        if not records and self.fixture.played:
            records = {side.team: record_of(side.season, self.fixture.game_id, side.team) for side in self}
        return {team: record for team, record in records.items() if len(record.stints)}

    @property
    def has_story(self) -> bool:
        """Whether its score is known play by play."""
        return any(len(record.ball) for record in self.records().values())

    @memoize()
    def win_chances(self, team: str) -> pd.DataFrame:
        """The team's chance through its `records`."""
        if not self.has_story:
            raise ValueError("the chance through a game needs its play-by-play")
        return win_chances(self.matchup, self.records(), team)

    def about(self, side: TeamForecast) -> dict[str, str | None]:
        """The columns that begin each of a side's rows."""
        game = self.fixture
        about = {"game_id": game.game_id, "date": game.date, "team": side.team}
        return about | {"opponent": game.opponent(side.team) or None, "venue": side.venue}

    def result(self, side: TeamForecast) -> dict[str, object]:
        """A side's row by game: its expected margin and points and its chance of winning, beside the real score."""
        own, other = self.fixture.score_for(side.team)
        return {
            "predicted_margin": side.final_margin,
            "win_chance": side.win_chance,
            "predicted_points": side.final_points[0],
            "margin_from": side.margin.source,
            "has_report": self.slate.report.is_in_hand(side.team, self.slate.when),
            "actual_margin": own - other,
            "actual_points": own,
            "game_type": self.fixture.game_type,
        }

    def actual_seconds(self, side: TeamForecast, by: str) -> dict[str, float] | None:
        """What each "lineup", or else each player, really played of the time forecast. None if that is not known."""
        if not self.fixture.played:
            return None
        return seconds_played(side.season, self.fixture.game_id, side.team, by, side.state.time) or None

    def actual(self, side: TeamForecast, by: str, scoring: Scoring = DRAFTKINGS) -> Known:
        """The columns of what happened, by id."""
        known = {"actual_seconds": self.actual_seconds(side, by)}
        if by == "box":
            box = (
                real_box(side.season, self.fixture.game_id, side.team, side.state.time, scoring)
                if self.fixture.played
                else {}
            )
            known |= {f"actual_{name}": box.get(name) for name in HEADLINES}
        return known

    def _actual_on_lines(self, side: TeamForecast, rows: pd.DataFrame, scoring: Scoring) -> list[float]:
        """For each row, what the player really had in the whole game."""
        game_id, box = self.fixture.game_id, {}
        if self.fixture.played and (seconds := seconds_played(side.season, game_id, side.team, "player", 0)):
            minutes = {key: time / 60 for key, time in seconds.items()}
            box = real_box(side.season, game_id, side.team, 0, scoring) | {"minutes": minutes}
        return [
            sum(box[name].get(key, 0) if name in box else np.nan for name in on.split("+"))
            for key, on in zip(rows["player_id"], rows["line_on"], strict=True)
        ]

    def _rows(self, side: TeamForecast, by: str, line: Line, scoring: Scoring) -> pd.DataFrame:
        rows = table_of(side.columns(by, line, scoring), by, self.actual(side, by, scoring))
        if by in ("player", "box"):
            rows = _with_slate_columns(rows, side, self.slate.statuses(side.team))
        if "line_on" in rows:
            rows["actual_on_line"] = self._actual_on_lines(side, rows, scoring)
        minutes = rows.filter(like="_seconds").rename(columns=lambda name: name.replace("seconds", "minutes")) / 60
        rows = named(side.names, [rows.join(minutes)], [])
        front = [*rows.columns[:2], *rows.filter(FIRST_COLUMNS)]
        return rows[[*front, *rows.columns.drop(front)]]


def _with_slate_columns(rows: pd.DataFrame, side: TeamForecast, statuses: dict[str, str]) -> pd.DataFrame:
    """The players' rows with what only a slate adds. One with no time of any kind and no status is dropped."""
    starts = rows.get("start_chance", pd.Series(np.nan, rows.index))
    plays = rows.get("play_chance", starts)
    rows = rows.assign(
        if_playing_seconds=rows["predicted_seconds"] / plays.where(plays > 0),
        status=[statuses.get(key, "") for key in rows["player_id"]],
        gain_seconds=[side.gain_seconds.get(key, 0.0) for key in rows["player_id"]],
        likely_starter=rows["player_id"].isin(starts.groupby(rows["player_id"], sort=False).first().nlargest(5).index),
    )
    has_time = (rows.filter(["predicted_seconds", "actual_seconds", "played_seconds"]) > 0).any(axis=1)
    return rows[has_time | (rows["status"] != "")]


def _final_minutes(side: TeamForecast, line: Line, scoring: Scoring) -> pd.DataFrame:
    """Each player's `fouls` and `played_minutes` so far, and what he will end on: the mean, and its 80% interval."""
    rows, now = side.table("box", line, scoring), side.state
    played = rows["player_id"].map(now.played).astype(float).fillna(0)
    table = rows[["player_id", "player"]].assign(
        final_minutes=(played + rows["predicted_seconds"]) / 60,
        final_low_minutes=(played + rows["low_seconds"]) / 60,
        final_high_minutes=(played + rows["high_seconds"]) / 60,
        played_minutes=played / 60,
        fouls=None if now.fouls is None else [now.fouls.get(key, 0) for key in rows["player_id"]],
        on_court=rows["player_id"].isin(now.on_court),
    )
    table = table.join(rows.filter(["line_on", "line", "line_minutes", "over_chance", "foul_out_chance"]))
    if (counted := side.outcomes.counted) is not None:
        so_far = pd.DataFrame(box_scores(counted, side.outcomes.played), side.outcomes.squad.players)
        for name in ("points", "reb", "ast"):
            table[f"final_{name}"] = rows["player_id"].map(so_far[name]).fillna(0) + rows[name]
    return table[table["final_minutes"] > 0].sort_values("final_minutes", ascending=False)
