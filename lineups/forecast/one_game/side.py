"""One team's side of a game, as the game chain plays it."""

import os
import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property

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
from lineups.minutes.players import expected_shares, player_estimates
from lineups.ratings import win_chance
from lineups.season import Season
from lineups.team import Requests

SIMULATIONS = 1000


def simulations(share: float = 1) -> int:
    """How many games to simulate for a forecast, or a share of that. `LINEUPS_SIMULATIONS` changes it."""
    setting = os.environ.get("LINEUPS_SIMULATIONS", str(SIMULATIONS))
    if not (setting.isdecimal() and 20 <= int(setting) <= 100_000):
        raise ValueError(f"LINEUPS_SIMULATIONS is a whole number from 20 to 100000, and not {setting!r}")
    return round(share * int(setting))


@dataclass(frozen=True, eq=False)
class TeamForecast:
    """One team's side of a game, or of what remains of it. Times are means with overtime included."""

    context: ForecastContext
    rival: ForecastContext | None = None  # none for an average opponent
    venue: str | None = None  # home, away or neutral
    simulations: int = field(default_factory=simulations)
    seed: int = 0
    state: GameState = BEFORE_THE_TIP

    @property
    def team(self) -> str:
        return self.context.team

    @property
    def season(self) -> Season:
        return self.context.league.season

    @property
    def names(self) -> dict[str, str]:
        """Every player's name by id, with those of new signings."""
        return {**self.context.requests.signings, **self.context.league.names}

    @cached_property
    def margin(self) -> Margin:
        """By how much the team was expected to win, before the tip."""
        return expected_margin(self.context, self.rival, self.venue)

    @property
    def final_margin(self) -> float:
        """By how much it is expected to win now."""
        return float(self.scores.final.mean()) if self.state.time else self.margin.points

    @property
    def win_chance(self) -> float:
        if not self.state.time:
            return win_chance(self.margin.points, self.context.game_seconds / 60)
        return float(np.mean(self.scores.final > 0))

    @cached_property
    def scores(self) -> Scores:
        """The same games from either team's side."""
        rules = self.context.rules
        if self.context.requests.close:
            return close_scores(rules, self.simulations)
        side = -1 if self.rival and self.rival.team < self.team else 1
        time, lead = self.state.time, self.state.lead
        random, walk = np.random.default_rng(self.seed), chain_parameters.shipped().walk
        scores = play_scores(
            walk, rules, side * self.margin.points, self.simulations, random, time, lead and side * lead
        )
        return scores if side == 1 else scores.other_side()

    @cached_property
    def outcomes(self) -> Outcomes:
        """The simulated games. Some player must be known."""
        state, (squad, first) = self.state, self._start
        chain, records = chain_parameters.shipped(), self.context.league.games(self.team).games
        # Habits from records without fouls already hold the team's foul trouble, so drawing more would count it twice.
        if not state.time and len(records) and records["foul_limit"].isna().all():
            chain = chain._replace(fouling=chain.fouling._replace(care=0 * chain.fouling.care))
        games, weights = drive(chain, squad, self.scores, first, self._seed, to_networks=self._is_whole_game)
        started = first.started[:, 0] if state.time else None
        return Outcomes(squad, self.scores, games, weights, first.played[:, 0].astype(float), started)

    def players(self, line: Line = None) -> pd.DataFrame:
        """A row for each player, the busiest first.

        line: minutes, for everyone or by player id. It adds each one's chance of playing longer.
        """
        return self.table("player", line)

    def units(self) -> pd.DataFrame:
        """A row for each unit, the busiest first. Their time agrees with the players'."""
        return self.table("lineup")

    def minutes(self) -> pd.DataFrame:
        """A row for each player and each minute of regulation still to come, with his expected share `on_court`."""
        return self.table("minute")

    def table(self, by: str, line: Line = None) -> pd.DataFrame:
        rows = table_of(self.columns(by, line), by).assign(team=self.team)
        return named(self.names, [rows], ["team"])

    @cached_property
    def gain_seconds(self) -> dict[str, float]:
        """Each player's time beyond what he would get with nobody on the injury report, and nothing asked."""
        context = self.context
        if not context.members or self.state.time:
            return {}
        full = expected_shares(context.given(Requests(playing=context.requests.named_in, reported=True)))
        return {
            key: (share - full.get(key, 0)) * context.game_seconds for key, share in expected_shares(context).items()
        }

    def simulated(self, games: int, seed: int) -> pd.DataFrame:
        """Stints of games that count alike, and whose mean minutes are this forecast's but for luck."""
        if not self._pregame.players:
            raise ValueError(f"{self.team} has no known players to simulate a game with")
        chain, (squad, first) = chain_parameters.shipped(), self._start
        logit_offsets = drive_to(
            chain, squad, self.scores, first, self._seed, self.outcomes.weights @ self.outcomes.seconds
        )
        fresh = replace(self, simulations=games, seed=seed)
        played = play(chain, squad, fresh.scores, fresh._start[1], logit_offsets, fresh._seed)
        stints = replace(self.outcomes, scores=fresh.scores, games=played).stints()
        stints.insert(1, "team", self.team)
        return stints

    @property
    def lacks(self) -> list[str]:
        """What the records don't tell the chain, as sentences."""
        games, state = self.context.league.games(self.team).games, self.state
        notes = lacking(games) if len(games) else []
        if state.time and state.lead is None:
            notes.append("The score so far is not known, so it is drawn as in any game.")
        if state.time and state.fouls is None:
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
        if not self._pregame.players:
            nobody = dict.fromkeys(ByPlayer._fields, np.zeros(1))
            return player_columns([""], nobody | {"predicted_seconds": np.array([5.0 * self._seconds_left])})
        columns = self.outcomes.by_player(line)
        if self.state.time:
            columns["played_seconds"] = self.outcomes.played
        return player_columns(self.outcomes.squad.players, columns, self._pregame.players)

    @cached_property
    def _unit_columns(self) -> Columns:
        seconds = {"": self._seconds_left}
        if self._pregame.players:
            seconds = unit_seconds(self.outcomes, self.context if self._is_whole_game else None)
        return {"lineup": list(seconds), "predicted_seconds": np.array(list(seconds.values()))}

    def _minute_columns(self) -> Columns:
        count, first = -(-self.context.game_seconds // 60), int(self.state.time // 60)
        players, shares = [""], np.full((1, count), 5.0)
        if self._pregame.players:
            players, shares = self.outcomes.squad.players, self.outcomes.by_minute()
        order, minutes = np.argsort(-shares.sum(axis=1), kind="stable"), np.arange(first, count) + 1
        return {
            "player_id": [players[place] for place in order for _ in minutes],
            "minute": np.tile(minutes, len(order)),
            "on_court": shares[order, first:].ravel(),
        }

    @cached_property
    def _pregame(self) -> ForecastContext:
        """The context as it would have been before the tip, which is what the networks take."""
        state = self.state
        return self.context.given(_before_the_tip(self.context.requests, state)) if state.time else self.context

    @cached_property
    def _start(self) -> tuple[Squad, State]:
        context, state = self._pregame, self.state
        squad = squad_of(context, player_estimates(context), chain_parameters.shipped().fouling.rate, state.seen)
        random = np.random.default_rng([self._seed, 1])
        ruled_out = self.context.requests.named_out
        return squad, first_state(squad, state, ruled_out, self.simulations, random)

    @property
    def _is_whole_game(self) -> bool:
        """Whether it is a whole game, which is what the networks forecast."""
        return not self.state.time

    @property
    def _seed(self) -> int:
        return zlib.crc32(f"{self.team} {self.seed}".encode())

    @property
    def _seconds_left(self) -> float:
        return max(self.context.game_seconds - self.state.time, 0.0)


def lacking(games: pd.DataFrame) -> list[str]:
    """What the records of these games don't tell the chain, as sentences."""
    notes = []
    if games["home_points"].isna().all():
        notes.append("The records have no scores, so past blowouts count as usual games and the teams as even.")
    if games["foul_limit"].isna().all():
        notes.append(
            "The records have no fouls, so none are foreseen before the tip, and then the usual rate is taken."
        )
    return notes


def _before_the_tip(requests: Requests, state: GameState) -> Requests:
    """The requests as the networks take them in a game under way: whoever has been on court was able to play."""
    seen = state.seen
    left_alone = (requests.named - seen) | (seen - requests.named_out)
    requests = requests.about(left_alone)
    chances = {key: chance for key, chance in requests.chances.items() if key not in seen}
    return replace(requests, playing=requests.playing | seen, starters=frozenset(), chances=chances)
