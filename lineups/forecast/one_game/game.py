"""One game's forecast for both teams, and its tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lineups.forecast.one_game.fixtures import Fixture
from lineups.forecast.one_game.side import TeamForecast
from lineups.forecast.rows import named, table_of
from lineups.game.outcomes import Line
from lineups.season import Season
from lineups.season.games import of_games
from lineups.season.units import members

if TYPE_CHECKING:
    from lineups.forecast.one_game.slates import Slate

MAX_GAMES = 100_000
FIRST_COLUMNS = [
    *("status", "likely_starter", "predicted_minutes", "low_minutes", "high_minutes", "median_minutes"),
    *("if_playing_minutes", "line_minutes", "over_chance", "play_chance", "start_chance"),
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

    def table(self, by: str = "player", line: Line = None) -> pd.DataFrame:
        """Both teams' forecasts, beside what happened if the game is in the season.

        by: a row for each "player", "lineup", "minute" or "game". In a game under way their times are what remains,
            and "final" gives each player's minutes in the whole game.
        line: minutes, for everyone or by player id. It adds each one's chance of playing longer.
        """
        parts = []
        for side in self:
            if by == "game":
                rows = pd.DataFrame([self.result(side)])
            elif by == "final":
                rows = _final_minutes(side, line)
            else:
                rows = self._rows(side, by, line)
            about = self.about(side)
            parts.append(rows.assign(**about)[[*about, *rows.columns]])
        return pd.concat(parts, ignore_index=True)

    def simulated(self, games: int, seed: int) -> pd.DataFrame:
        """Every stint of some simulated games: `game_id`, `team`, `period`, `start`, `end` and `lineup`."""
        if not 1 <= games <= MAX_GAMES:
            raise ValueError(f"from 1 to {MAX_GAMES:,} games can be simulated at once, not {games:,}")
        stints = pd.concat(side.simulated(games, seed) for side in self)
        return stints.sort_values("game_id", kind="stable", ignore_index=True)

    def about(self, side: TeamForecast) -> dict[str, str | None]:
        """The columns that begin each of a side's rows."""
        game = self.fixture
        about = {"game_id": game.game_id, "date": game.date, "team": side.team}
        return about | {"opponent": game.opponent(side.team) or None, "venue": side.venue}

    def result(self, side: TeamForecast) -> dict[str, object]:
        """A side's row by game: its expected margin and its chance of winning, beside the real score."""
        games = side.season.games
        stored = games[games["game_id"] == self.fixture.game_id]
        own = other = np.nan
        if self.fixture.played:
            home, away = stored[["home_points", "away_points"]].astype(float).iloc[0]
            own, other = (home, away) if side.team in stored["home"].tolist() else (away, home)
        return {
            "predicted_margin": side.final_margin,
            "win_chance": side.win_chance,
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

    def _rows(self, side: TeamForecast, by: str, line: Line) -> pd.DataFrame:
        rows = table_of(side.columns(by, line), by, {"actual_seconds": self.actual_seconds(side, by)})
        if by == "player":
            rows = _with_slate_columns(rows, side, self.slate.statuses(side.team))
        minutes = rows.filter(like="_seconds").rename(columns=lambda name: name.replace("seconds", "minutes")) / 60
        rows = named(side.names, [rows.join(minutes)], [])
        front = [*rows.columns[:2], *rows.filter(FIRST_COLUMNS)]
        return rows[[*front, *rows.columns.drop(front)]]


def seconds_played(season: Season, game_id: str, team: str, by: str, time: float) -> dict[str, float]:
    """What each "lineup", or else each player, of a team played in a stored game after `time` seconds."""
    stints = of_games(season, "stints", pd.DataFrame({"game_id": [game_id]}))
    seconds: dict[str, float] = {}
    for side, start, end, lineup in stints[["team", "start", "end", "lineup"]].to_numpy():
        if side == team and end > max(start, time):
            for key in [lineup] if by == "lineup" else members(lineup):
                seconds[key] = round(seconds.get(key, 0) + end - max(start, time), 6)
    return seconds


def _with_slate_columns(rows: pd.DataFrame, side: TeamForecast, statuses: dict[str, str]) -> pd.DataFrame:
    """The players' rows with what only a slate adds. One with no time of any kind and no status is dropped."""
    starts = rows.get("start_chance", pd.Series(np.nan, rows.index))
    plays = rows.get("play_chance", starts)
    rows = rows.assign(
        if_playing_seconds=rows["predicted_seconds"] / plays.where(plays > 0),
        status=[statuses.get(key, "") for key in rows["player_id"]],
        gain_seconds=[side.gain_seconds.get(key, 0.0) for key in rows["player_id"]],
        likely_starter=starts.rank(method="first", ascending=False) <= 5,
    )
    has_time = (rows.filter(["predicted_seconds", "actual_seconds", "played_seconds"]) > 0).any(axis=1)
    return rows[has_time | (rows["status"] != "")]


def _final_minutes(side: TeamForecast, line: Line) -> pd.DataFrame:
    """Each player's `fouls` and `played_minutes` so far, and what he will end on: the mean, and its 80% interval."""
    rows, now = side.players(line), side.state
    played = rows["player_id"].map(now.played).astype(float).fillna(0)
    table = rows[["player_id", "player"]].assign(
        final_minutes=(played + rows["predicted_seconds"]) / 60,
        final_low_minutes=(played + rows["low_seconds"]) / 60,
        final_high_minutes=(played + rows["high_seconds"]) / 60,
        played_minutes=played / 60,
        fouls=None if now.fouls is None else [now.fouls.get(key, 0) for key in rows["player_id"]],
        on_court=rows["player_id"].isin(now.on_court),
    )
    table = table.join(rows.filter(["line_minutes", "over_chance", "foul_out_chance"]))
    return table[table["final_minutes"] > 0].sort_values("final_minutes", ascending=False)
