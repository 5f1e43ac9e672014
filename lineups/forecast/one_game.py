"""One game's forecast. Every answer about one game comes from here, and so from the game chain."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.forecast.rows import Columns, named, player_columns, table_of
from lineups.game import parameters as chain_parameters
from lineups.game.drive import drive, drive_to
from lineups.game.outcomes import ByPlayer, Line, Outcomes
from lineups.game.play import play
from lineups.game.score import Scores, close_scores, play_scores
from lineups.game.squad import Squad, squad_of
from lineups.game.start import BEFORE_THE_TIP, first_state
from lineups.game.state import GameState, State
from lineups.game.units import unit_seconds
from lineups.minutes.context import ForecastContext
from lineups.minutes.margins import Margin, expected_margin
from lineups.minutes.players import player_estimates
from lineups.ratings import win_chance
from lineups.season import Season
from lineups.team import Requests

SIMULATIONS = 1000


class Setting(NamedTuple):
    """The circumstances of one game."""

    rival: ForecastContext | None = None  # none for an average opponent
    venue: str | None = None  # home, away or neutral
    so_far: GameState = BEFORE_THE_TIP
    simulations: int = SIMULATIONS
    seed: int = 0
    line: Line = None  # the minutes that each player is asked to pass
    close: bool = False  # holds the score level, and leaves out overtime


@dataclass(frozen=True, eq=False)
class GameForecast:
    """One team's side of a game, or of what remains of it. Times are means with overtime included."""

    context: ForecastContext
    setting: Setting

    @property
    def team(self) -> str:
        return self.context.team

    @property
    def season(self) -> Season:
        return self.context.league.season

    @cached_property
    def margin(self) -> Margin:
        """By how much the team was expected to win, before the tip."""
        return expected_margin(self.context, self.setting.rival, self.setting.venue)

    @property
    def final_margin(self) -> float:
        """By how much it is expected to win now."""
        return float(self.scores.final.mean()) if self.setting.so_far.time else self.margin.points

    @property
    def win_chance(self) -> float:
        if not self.setting.so_far.time:
            return win_chance(self.margin.points, self.context.game_seconds / 60)
        return float(np.mean(self.scores.final > 0))

    @cached_property
    def scores(self) -> Scores:
        """The same games from either team's side."""
        setting, rules = self.setting, self.context.rules
        if setting.close:
            return close_scores(rules, setting.simulations)
        side = -1 if setting.rival and setting.rival.team < self.team else 1
        time, lead = setting.so_far.time, setting.so_far.lead
        random, walk = np.random.default_rng(setting.seed), chain_parameters.shipped().walk
        scores = play_scores(
            walk, rules, side * self.margin.points, setting.simulations, random, time, lead and side * lead
        )
        return scores if side == 1 else scores.other_side()

    @cached_property
    def outcomes(self) -> Outcomes:
        """The simulated games. Some player must be known."""
        so_far, (squad, first) = self.setting.so_far, self._start
        games, weights = drive(
            chain_parameters.shipped(), squad, self.scores, first, self._seed, to_networks=self._is_usual_game
        )
        started = first.started[:, 0] if so_far.time else None
        return Outcomes(squad, self.scores, games, weights, first.played[:, 0].astype(float), started)

    def players(self, line: Line = None) -> pd.DataFrame:
        """A row for each player, the busiest first. With a `line` in minutes, also his chance of passing it."""
        return self.table("player", line)

    def units(self) -> pd.DataFrame:
        """A row for each unit, the busiest first. Their time agrees with the players'."""
        return self.table("lineup")

    def minutes(self) -> pd.DataFrame:
        """A row for each player and each minute of regulation still to come, with his expected share `on_court`."""
        return self.table("minute")

    def table(self, by: str, line: Line = None) -> pd.DataFrame:
        rows = table_of(self.columns(by, line), by).assign(team=self.team)
        return named(self.season, [rows], ["team"], self.context.requests.signings)

    def simulated(self, games: int, seed: int) -> pd.DataFrame:
        """Stints of games that count alike, and whose mean minutes are this forecast's but for luck."""
        if not self._asked.players:
            raise ValueError(f"{self.team} has no earlier game to simulate from")
        chain, (squad, first) = chain_parameters.shipped(), self._start
        logit_offsets = drive_to(
            chain, squad, self.scores, first, self._seed, self.outcomes.weights @ self.outcomes.seconds
        )
        fresh = GameForecast(self.context, self.setting._replace(simulations=games, seed=seed))
        played = play(chain, squad, fresh.scores, fresh._start[1], logit_offsets, fresh._seed)
        stints = replace(self.outcomes, scores=fresh.scores, games=played).stints()
        stints.insert(1, "team", self.team)
        return stints

    @property
    def lacks(self) -> list[str]:
        """What the records don't tell the chain, as sentences."""
        notes, so_far = lacking(self.context.league.games(self.team).games), self.setting.so_far
        if so_far.time and so_far.lead is None:
            notes.append("The score so far is not known, so it is drawn as in any game.")
        if so_far.time and so_far.fouls is None:
            notes.append("The fouls so far are not known, so they are drawn from each player's minutes.")
        return notes

    def columns(self, by: str, line: Line = None) -> Columns:
        """The answer as a model gives it."""
        if by == "player":
            return self._player_columns(line)
        if by == "lineup":
            return self._unit_columns
        if by == "minute":
            return self._minute_columns()
        raise ValueError(f"a forecast is by lineup, player or minute, not by {by!r}")

    def _player_columns(self, line: Line) -> Columns:
        if not self._asked.players:
            nobody = dict.fromkeys(ByPlayer._fields, np.zeros(1))
            return player_columns([""], nobody | {"predicted_seconds": np.array([5.0 * self._seconds_left])})
        columns = self.outcomes.by_player(line)
        if self.setting.so_far.time:
            columns["played_seconds"] = self.outcomes.played
        return player_columns(self.outcomes.squad.players, columns, self._asked.players)

    @cached_property
    def _unit_columns(self) -> Columns:
        seconds = {"": self._seconds_left}
        if self._asked.players:
            seconds = unit_seconds(self.outcomes, self.context if self._is_usual_game else None)
        return {"lineup": list(seconds), "predicted_seconds": np.array(list(seconds.values()))}

    def _minute_columns(self) -> Columns:
        count, first = -(-self.context.game_seconds // 60), int(self.setting.so_far.time // 60)
        players, shares = [""], np.full((1, count), 5.0)
        if self._asked.players:
            players, shares = self.outcomes.squad.players, self.outcomes.by_minute()
        order, minutes = np.argsort(-shares.sum(axis=1), kind="stable"), np.arange(first, count) + 1
        return {
            "player_id": [players[place] for place in order for _ in minutes],
            "minute": np.tile(minutes, len(order)),
            "on_court": shares[order, first:].ravel(),
        }

    @cached_property
    def _asked(self) -> ForecastContext:
        """The context that the networks get."""
        so_far = self.setting.so_far
        return self.context.given(_before_the_tip(self.context.requests, so_far)) if so_far.time else self.context

    @cached_property
    def _start(self) -> tuple[Squad, State]:
        context, so_far = self._asked, self.setting.so_far
        squad = squad_of(context, player_estimates(context), chain_parameters.shipped().fouling.rate, so_far.seen)
        random = np.random.default_rng([self._seed, 1])
        ruled_out = self.context.requests.named_out
        return squad, first_state(squad, so_far, ruled_out, self.setting.simulations, random)

    @property
    def _is_usual_game(self) -> bool:
        """Whether it is a whole game with any score, which is what the networks forecast."""
        return not self.setting.so_far.time and not self.setting.close

    @property
    def _seed(self) -> int:
        return zlib.crc32(f"{self.team} {self.setting.seed}".encode())

    @property
    def _seconds_left(self) -> float:
        return max(self.context.game_seconds - self.setting.so_far.time, 0.0)


def lacking(games: pd.DataFrame) -> list[str]:
    """What the records of these games don't tell the chain, as sentences."""
    notes = []
    if games["home_points"].isna().all():
        notes.append("The records have no scores, so past blowouts count as usual games and the teams as even.")
    if games["foul_limit"].isna().all():
        notes.append("The records have no fouls, so everyone is taken to foul at the usual rate.")
    return notes


def _before_the_tip(requests: Requests, so_far: GameState) -> Requests:
    """The requests as the networks take them in a game under way: whoever has been on court was able to play."""
    seen = so_far.seen
    left_alone = (requests.named - seen) | (seen - requests.named_out)
    requests = requests.about(left_alone)
    chances = {key: chance for key, chance in requests.chances.items() if key not in seen}
    return replace(requests, playing=requests.playing | seen, starters=frozenset(), chances=chances)
