"""From a team's games to its usual close game, and from that to a plan."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial
from typing import Any

import pandas as pd

from lineups.forecast.one_game.slates import Slate, open_slate
from lineups.library.priors import USUAL, Prior, prior_season
from lineups.minutes.context import ForecastContext, league_of
from lineups.planner import program
from lineups.planner.rotation import Rotation
from lineups.planner.rules import conflict, counted_on, ruled_out
from lineups.planner.timetable import Clock
from lineups.ratings import CannotRate, Ratings
from lineups.season import Season, labels
from lineups.season.nights import When
from lineups.season.units import members
from lineups.team import NO_REQUESTS, Filter, Requests, TeamGames, select

# Reserves who have not played lately are called on to make up this many, or if the requests need them.
DEPTH = 8
# In a close game a coach does without those who would get less than this share of it: five minutes in the NBA.
CAMEO = 5 / 48
# Fewer games than a plan's are enough to find those players, and to tell an opponent's rotation.
TRIAL_SHARE, OPPONENT_SHARE = 0.1, 0.2


@dataclass(frozen=True, eq=False)
class Baseline:
    """A team's close game with no requests."""

    slate: Slate
    team: str

    @property
    def context(self) -> ForecastContext:
        return self.slate.context(self.team)

    @property
    def roster(self) -> pd.DataFrame:
        return self.context.roster

    @cached_property
    def rotation(self) -> Rotation:
        return Rotation(_close_game(self, NO_REQUESTS))

    @cached_property
    def ratings(self) -> Ratings | None:
        try:
            return self.context.league.ratings(self.context.day)
        except CannotRate:
            return None


@dataclass(frozen=True, eq=False)
class Plan:
    baseline: Baseline
    requests: Requests
    rotation: Rotation
    opponent: Rotation | None = None

    @property
    def date(self) -> str | None:
        """The game's, if it is known."""
        return self.baseline.slate.game_of(self.baseline.team).date

    @cached_property
    def names(self) -> dict[str, str]:
        return {**self.requests.signings, **self.baseline.context.league.season.names}

    @cached_property
    def short_names(self) -> dict[str, str]:
        """For the team's players and newcomers, the busiest under the plan first."""
        context = self.baseline.context
        short = labels.short_names(context.league.season, context.team)
        order = [*self.rotation.minutes.sort_values(ascending=False).index, *short, *sorted(self.requests.named)]
        return {key: short.get(key) or self.names[key] for key in order}

    def five(self, unit: str) -> str:
        """A unit by its `short_names`."""
        return ", ".join(name for key, name in self.short_names.items() if key in members(unit))


def recent(
    season: Season,
    team: str,
    *,
    train_games: int | None = None,
    dates: tuple[date, date] | None = None,
    playoffs: bool = True,
) -> TeamGames:
    """The games that a plan learns from.

    season, team: whose games.
    train_games: only the team's first so many. By default, all.
    dates: only those from the first of these dates to the second.
    playoffs: whether playoff games count.
    """
    own = select(season, team, Filter(playoffs=playoffs)).first(train_games)
    if dates is None:
        return own
    if own.games["date"].isna().all():
        raise ValueError(f"the games of {own.team} have no dates to choose by")
    since, until = map(str, dates)
    if not (count := own.games["date"].between(since, until).sum()):
        raise ValueError(f"{own.team} has no games between those dates")
    return select(season, team, Filter(since, until, playoffs=playoffs)).first(int(count))


def baseline(games: TeamGames, *, prior: Prior = USUAL, **moment: Any) -> Baseline:
    """The team's close game with no requests.

    games: from `recent`. By default the game is the one that follows them.
    prior: the season that newcomers and ratings start from. By default, the league's year before.
    moment: the game's `date` or `game_id`. Only those of `games` before it then count.
    """
    season, team = games.season, games.team
    league, when = (
        league_of(season, games.keep, prior_season(season, prior)),
        open_slate(season, prior=None, **moment).when,
    )
    if when == When() and (games.keep.until or len(games.games) < len(league.games(team).games)):
        when = league.after(team, len(games.games))
    if not 0 < league.played(team, when) <= len(games.games):
        problem = (
            "had not played before that date" if not league.played(team, when) else "has later games before that date"
        )
        raise ValueError(f"{team} {problem}. Choose another")
    return Baseline(Slate(league, when), team)


def plan(base: Baseline, requests: Requests) -> Plan:
    """The close game under the requests. If they can't all hold, `ValueError` names the fewest that conflict.

    base: from `baseline`.
    requests: from `parse_requests`. The opponent is theirs, or else the one that the season knows for that game.
    """
    game = base.slate.game_of(base.team, opponent=requests.opponent)
    slate, opponent = base.slate.given(requests, base.slate.teams(game), base.team), game.opponent(base.team)
    own = slate.news(base.team)
    planned = Plan(base, own, Rotation(_close_game(base, own), base.rotation) if own.named else base.rotation)
    if requests.opponent or (opponent in slate.league.teams and slate.league.played(opponent, slate.when)):
        return against(planned, opponent, slate.news(opponent))
    return planned


def against(plan: Plan, opponent: str, requests: Requests = NO_REQUESTS) -> Plan:
    """The same plan, beside an opponent's close game under the requests about that team's players."""
    rival = Baseline(plan.baseline.slate, opponent)
    if not rival.context.played:
        raise ValueError(f"{opponent} has no earlier game to tell its rotation from")
    context = replace(_close_game(rival, requests), own_rules=plan.baseline.context.rules)
    return replace(plan, opponent=Rotation(context, simulated_share=OPPONENT_SHARE))


def _close_game(base: Baseline, asked: Requests) -> ForecastContext:
    """The context with a complete list of those who play, and with no doubts, opponent or margin."""
    out = asked.out | (ruled_out(asked) & asked.chances.keys())
    requests = replace(asked, out=out, playing=frozenset(), chances={}, opponent=None, margin=None)

    def among(players: frozenset[str]) -> ForecastContext:
        return base.context.given(replace(requests, playing=players, complete=True))

    squad = _squad(base, asked, requests)
    base.context.given(asked)  # refuses what contradicts itself, such as a player both out and in
    trial = Rotation(among(squad), simulated_share=TRIAL_SHARE).minutes
    rotation = requests.named_in.union(trial.index[trial >= CAMEO * base.context.game_seconds / 60])
    return among(rotation if program.can_hold(Clock(base.context.rules), sorted(rotation), requests) else squad)


def _squad(base: Baseline, asked: Requests, requests: Requests) -> frozenset[str]:
    """Those who are fit, with as many of the unused reserves as a sheet under the `requests` needs."""
    known, out = base.roster, ruled_out(asked)
    if asked.complete:
        known = known[known["player_id"].isin(asked.named)]
    gone = set(known.loc[known["moved"], "player_id"]) - asked.named_in
    fit = (counted_on(asked) - gone).union(known.loc[~known["absent"], "player_id"])
    spare = known[known["absent"] & ~known["regular"] & ~known["moved"]].sort_values("games_missed", kind="stable")
    reserves = [key for key in spare["player_id"] if key not in fit]
    first_called = [key for key in reserves if key not in out][: max(DEPTH - len(fit - out), 0)]
    for called in (first_called, reserves):
        if program.can_hold(Clock(base.context.rules), sorted(squad := fit.union(called) - out), requests):
            return squad
    raise ValueError(_why_not(base, requests, sorted(fit.union(reserves, asked.named_in))))


def _why_not(base: Baseline, requests: Requests, players: list[str]) -> str:
    known, context = base.roster, base.context
    names = {**requests.signings, **context.league.season.names}
    needed = conflict(requests, names, partial(program.can_hold, Clock(context.rules), players))
    message = f"{context.team} lacks five players"
    if needed:
        message = f"this request can't hold: {needed[0]}"
    if len(needed) > 1:
        message = f"these requests can't all hold: {'; '.join(needed)}"
    absent = known[~known["moved"] & ~known["player_id"].isin(players)]
    if len(absent):
        message += f". Taken as out unless named as playing: {', '.join(absent['player'])}"
    return message
