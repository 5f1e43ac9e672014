"""One team's side of a game, as the game chain plays it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.forecast.one_game.bets import with_bets
from lineups.forecast.one_game.matchup import Matchup
from lineups.forecast.rows import TEAM_COLUMNS, Columns, named, player_columns, table_of
from lineups.game.box import BOX_FIELDS, COUNTS, DRAFTKINGS, Scoring, by_box
from lineups.game.outcomes import ByPlayer, Outcomes, Scores
from lineups.game.start import BEFORE_THE_TIP
from lineups.game.state import GameState
from lineups.game.units import unit_seconds
from lineups.minutes.context import ForecastContext
from lineups.minutes.margins import Margin, expected_margin
from lineups.minutes.players import expected_shares
from lineups.possessions.tallies import games_with_box
from lineups.season import Season
from lineups.team import Requests
from lineups.team.lines import Line, bets_of

OTHER_VENUE = {"home": "away", "away": "home"}


@dataclass(frozen=True, eq=False)
class TeamForecast:
    """One team's side of a game, or of what remains of it. Times are means with overtime included."""

    matchup: Matchup
    place: int = 0  # among the matchup's teams

    @property
    def context(self) -> ForecastContext:
        return self.matchup.contexts[self.place]

    @property
    def venue(self) -> str | None:
        """Home, away, or none on neutral ground."""
        return OTHER_VENUE.get(str(self.matchup.venue)) if self.place else self.matchup.venue

    @property
    def state(self) -> GameState:
        return self.matchup.states[self.place] or BEFORE_THE_TIP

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

    @property
    def margin(self) -> Margin:
        """By how much the team was expected to win, before the tip."""
        first, *others = self.matchup.contexts if not self.state.time else self.matchup.pregame
        margin = expected_margin(first, others[0] if others else None, self.matchup.venue)
        return margin._replace(points=-margin.points) if self.place else margin

    @property
    def final_margin(self) -> float:
        """By how much it is expected to win now."""
        if not self.state.time:
            return self.margin.points
        return float(self.matchup.outlook.margin[0]) * (-1 if self.place else 1)

    @property
    def win_chance(self) -> float:
        chance = float(self.matchup.outlook.win_chance[0])
        return 1 - chance if self.place else chance

    @cached_property
    def final_points(self) -> tuple[float, float]:
        """The expected final score, with the team's points first. It is NaN without the score so far."""
        state, sides = self.state, self.matchup.played.sides
        if state.points is None or state.lead is None or not has_scores(self.context):
            return np.nan, np.nan
        own, other = (self.matchup.weights @ sides[place].points for place in (self.place, 1 - self.place))
        return float(state.points + own), float(state.points - state.lead + other)

    @property
    def scores(self) -> Scores:
        scores = self.matchup.played.scores
        return scores.other_side() if self.place else scores

    @cached_property
    def outcomes(self) -> Outcomes:
        """The simulated games. Some player must be known."""
        matchup = self.matchup
        squad, first, *_ = matchup.start.teams[self.place]
        if not (squad and first):
            raise ValueError(f"{self.team} has no known players to simulate a game with")
        state, games = self.state, matchup.played.sides[self.place]
        started = first.started[:, 0] if state.time else None
        counted: Floats | None = None if state.time else np.zeros(games.counts.shape[1:])
        if state.time and state.record and len(state.record.events):
            counted = state.record.counts(squad.players)
        return Outcomes(squad, self.scores, games, matchup.weights, first.played[:, 0], started, counted)

    def players(self, line: Line = None) -> pd.DataFrame:
        """A row for each player, the busiest first.

        line: as for `GameForecast.table`.
        """
        return self.table("player", line)

    def units(self) -> pd.DataFrame:
        """A row for each unit, the busiest first. Their time agrees with the players'."""
        return self.table("lineup")

    def minutes(self) -> pd.DataFrame:
        """A row for each player and each minute of regulation still to come, with his expected share `on_court`."""
        return self.table("minute")

    def box(self) -> pd.DataFrame:
        """A row for each player, with his projected box score."""
        return self.table("box")

    def table(self, by: str, line: Line = None, scoring: Scoring = DRAFTKINGS) -> pd.DataFrame:
        rows = table_of(self.columns(by, line, scoring), by).assign(team=self.team)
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

    @property
    def lacks(self) -> list[str]:
        """What the records don't tell the chain, as sentences."""
        games, state = self.context.league.games(self.team).games, self.state
        notes = lacking(self.season, games) if len(games) else []
        if state.time and state.lead is None:
            notes.append("The score so far is not known, so it is drawn as in any game.")
        if state.time and state.fouls is None:
            notes.append("The fouls so far are not known, so they are drawn from each player's minutes.")
        return notes

    def columns(self, by: str, line: Line = None, scoring: Scoring = DRAFTKINGS) -> Columns:
        """The answer as a model gives it."""
        if by in ("player", "box"):
            return self._player_columns(line, scoring, with_box=by == "box")
        if by == "lineup":
            return self._unit_columns
        if by == "minute":
            return self._minute_columns()
        raise ValueError(f"a forecast is by lineup, player, minute or box, not by {by!r}")

    def _player_columns(self, line: Line, scoring: Scoring, with_box: bool) -> Columns:
        if not self._pregame.players:
            nobody = dict.fromkeys([*ByPlayer._fields, *(BOX_FIELDS if with_box else ())], np.zeros(1))
            return player_columns([""], nobody | {"predicted_seconds": np.array([5.0 * self._seconds_left])})
        outcomes, bets, is_boxed = self.outcomes, bets_of(line), has_box(self.context)
        columns = outcomes.by_player()
        if self.state.time:
            columns["played_seconds"] = outcomes.played
        if with_box:
            columns |= {
                name: values if is_boxed else values * np.nan for name, values in by_box(outcomes, scoring).items()
            }
            for name, points in zip(TEAM_COLUMNS, self.final_points, strict=True):
                columns[name] = np.full(len(outcomes.played), points)
        if not is_boxed and any(bet.on != "minutes" for bet in bets):
            raise ValueError("the records have no shots or rebounds, so a line can only be on minutes")
        table = player_columns(outcomes.squad.players, columns, self._pregame.players, sums=(*COUNTS, *TEAM_COLUMNS))
        return with_bets(table, outcomes, bets, scoring) if bets else table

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

    @property
    def _pregame(self) -> ForecastContext:
        return self.matchup.pregame[self.place]

    @property
    def _is_whole_game(self) -> bool:
        """Whether it is a whole game, which is what the networks forecast."""
        return not self.state.time

    @property
    def _seconds_left(self) -> float:
        return max(self.context.game_seconds - self.state.time, 0.0)


def has_scores(context: ForecastContext) -> bool:
    return any(season.games["home_points"].notna().any() for season in _seasons(context))


def has_box(context: ForecastContext) -> bool:
    return any(games_with_box(season) for season in _seasons(context))


def _seasons(context: ForecastContext) -> list[Season]:
    return [season for season in (context.league.season, context.league.prior) if season]


def lacking(season: Season, games: pd.DataFrame) -> list[str]:
    """What the records of these games don't tell the chain, as sentences."""
    notes = []
    if games["home_points"].isna().all():
        notes.append("The records have no scores, so past blowouts count as usual games and the teams as even.")
    if games["foul_limit"].isna().all():
        notes.append(
            "The records have no fouls, so none are foreseen before the tip, and then the usual rate is taken."
        )
    if not games_with_box(season):
        notes.append("The records have no shots or rebounds, so only a prior season can give players' box scores.")
    return notes
