"""From a team's games to its usual close game, and from that to a plan."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial

import pandas as pd

from lineups.forecast.asking import both_sides
from lineups.minutes.context import ForecastContext, League
from lineups.planner import program
from lineups.planner.rotation import Rotation
from lineups.planner.rules import conflict, counted_on, ruled_out
from lineups.planner.timetable import Clock
from lineups.ratings import CannotRate, Ratings
from lineups.season import Season, labels
from lineups.season.units import members
from lineups.team import NO_REQUESTS, Filter, Requests, TeamGames, roster, select

# Reserves who have not played lately are called on to make up this many, or if the requests need them.
DEPTH = 8
# In a close game a coach does without those who would get less than this share of it: five minutes in the NBA.
CAMEO = 5 / 48
# Fewer games than a plan's are enough to find those players, and to tell an opponent's rotation.
TRIAL_SIMULATIONS, OPPONENT_SIMULATIONS = 100, 200


@dataclass(frozen=True, eq=False)
class Baseline:
    """A team's close game with no requests."""

    context: ForecastContext

    @cached_property
    def roster(self) -> pd.DataFrame:
        return roster(self.context.games, self.context.day)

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
    date: str | None = None  # of the game, if it is known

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
    playoffs: bool = False,
) -> TeamGames:
    """The team's first `train_games`, by default all, and of those only the ones between `dates`."""
    own = select(season, team, Filter(playoffs=playoffs)).first(train_games)
    if dates is None:
        return own
    if own.games["date"].isna().all():
        raise ValueError(f"the games of {own.team} have no dates to choose by")
    since, until = map(str, dates)
    if not (count := own.games["date"].between(since, until).sum()):
        raise ValueError(f"{own.team} has no games between those dates")
    return select(season, team, Filter(since, until, playoffs=playoffs)).first(int(count))


def baseline(games: TeamGames, *, prior: Season | None = None, day: int | None = None) -> Baseline:
    """The game after these, which are a team's first under their filter. `day` is its place in `game_days`."""
    context = League(games.season, games.keep, prior).after(games.team, len(games.games))
    return Baseline(context if day is None else replace(context, day=day))


def plan(base: Baseline, requests: Requests, date: str | None = None) -> Plan:
    """The close game under the requests. If they can't all hold, `ValueError` names the fewest that conflict."""
    if requests.opponent:
        own, rival = both_sides(base.context, requests)
        assert rival
        return against(plan(base, replace(own.requests, opponent=None), date), rival.team, rival.requests)
    rotation = Rotation(_close_game(base, requests), base.rotation) if requests.named else base.rotation
    return Plan(base, requests, rotation, date=date)


def against(plan: Plan, opponent: str, requests: Requests = NO_REQUESTS) -> Plan:
    """The same plan, beside an opponent's close game under the requests about that team's players."""
    own = plan.baseline.context
    rival = replace(own.league.before(opponent, own.day), own_rules=own.rules)
    if not rival.played:
        raise ValueError(f"{opponent} has no earlier game to tell its rotation from")
    return replace(plan, opponent=Rotation(_close_game(Baseline(rival), requests), simulations=OPPONENT_SIMULATIONS))


def _close_game(base: Baseline, asked: Requests) -> ForecastContext:
    """The context with a complete list of those who play, and with no doubts, opponent or margin."""
    out = asked.out | (ruled_out(asked) & asked.chances.keys())
    requests = replace(asked, out=out, playing=frozenset(), chances={}, opponent=None, margin=None)

    def among(players: frozenset[str]) -> ForecastContext:
        return base.context.given(replace(requests, playing=players, complete=True))

    squad = _squad(base, asked, requests)
    base.context.given(asked)  # refuses what contradicts itself, such as a player both out and in
    trial = Rotation(among(squad), simulations=TRIAL_SIMULATIONS).minutes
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
