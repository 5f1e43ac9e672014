"""From a team's games to its usual close game, and from that to a plan."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial
from typing import Any

import pandas as pd

from lineups.forecast.one_game.slates import WHAT_TO_IMPORT, Slate, UnknownTeam, open_slate
from lineups.library.priors import USUAL, Prior, prior_season
from lineups.minutes.context import ForecastContext, league_of
from lineups.minutes.players import fitness_table
from lineups.planner import program
from lineups.planner.rotation import Rotation
from lineups.planner.rules import conflict, counted_on, ruled_out
from lineups.planner.timetable import Clock
from lineups.ratings import Ratings
from lineups.season import Season, find_team, labels
from lineups.season.nights import When
from lineups.season.units import members
from lineups.team import NO_REQUESTS, Filter, Requests, TeamGames, select

# Fewer games than a plan's are enough to tell an opponent's rotation.
OPPONENT_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Baseline:
    """A team's close game with no requests."""

    slate: Slate
    team: str

    @property
    def context(self) -> ForecastContext:
        game, slate = self.slate.game_of(self.team), self.slate
        when = slate.moment_of(game)
        return slate.league.context(self.team, when, game_type=game.game_type)

    @property
    def roster(self) -> pd.DataFrame:
        """The `attendance_table` of those on the team."""
        return self.slate.team_news(self.team).roster

    @cached_property
    def rotation(self) -> Rotation:
        return Rotation(_close_game(self, NO_REQUESTS))

    @cached_property
    def ratings(self) -> Ratings | None:
        return self.context.league.ratings_if_any(self.context.day)


@dataclass(frozen=True, eq=False)
class Plan:
    baseline: Baseline
    requests: Requests
    rotation: Rotation
    opponent: Rotation | None = None
    unimproved: Rotation | None = None  # the one that `improve` began from

    @property
    def date(self) -> str | None:
        """The game's, if it is known."""
        return self.baseline.slate.game_of(self.baseline.team).date

    @cached_property
    def names(self) -> dict[str, str]:
        return {**self.requests.signings, **self.baseline.slate.league.names}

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
    own = league_of(season, Filter(playoffs=playoffs), None).games(find_team(season, team)).first(train_games)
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
    if league.played(team, when) > len(games.games):
        raise ValueError(f"{team} has later games before that date. Choose another")
    if not league.context(team, when).players:
        raise UnknownTeam(f"nothing is known of the players of {team} by then. {WHAT_TO_IMPORT}")
    return Baseline(Slate(league, when), team)


def plan(base: Baseline, requests: Requests) -> Plan:
    """The close game under the requests. If they can't all hold, `ValueError` names the fewest that conflict.

    base: from `baseline`.
    requests: from `parse_requests`. The opponent is theirs, or else the one that the season knows for that game.
    """
    game = base.slate.game_of(base.team, opponent=requests.opponent)
    slate, opponent = base.slate.given(requests, base.slate.teams(game), base.team), game.opponent(base.team)
    own = slate.news(base.team)
    planned = Plan(
        base, own, Rotation(_close_game(base, own), base.rotation) if own.named or own.reported else base.rotation
    )
    if requests.opponent or (opponent in slate.league.teams and slate.context(opponent).players):
        return against(planned, opponent, slate.news(opponent))
    return planned


def against(plan: Plan, opponent: str, requests: Requests = NO_REQUESTS) -> Plan:
    """The same plan, beside an opponent's close game under the requests about that team's players."""
    rival = Baseline(plan.baseline.slate, opponent)
    if not rival.context.players:
        raise UnknownTeam(f"nothing is known of the players of {opponent} by then. {WHAT_TO_IMPORT}")
    context = replace(_close_game(rival, requests), own_rules=plan.baseline.context.rules)
    return replace(plan, opponent=Rotation(context, simulated_share=OPPONENT_SHARE))


def _close_game(base: Baseline, asked: Requests) -> ForecastContext:
    """The forecast's context for a close game, with each doubt settled the likelier way."""
    out = asked.out | (ruled_out(asked) & asked.chances.keys())
    requests = replace(asked, out=out, playing=frozenset(), moves={}, chances={}, opponent=None, margin=None)
    requests = replace(requests, complete=True, reported=False, close=True)
    # `_squad` names the requests that conflict, so it goes before the plainer refusal of a player both out and in.
    squad = _squad(base.context.given(replace(asked, out=asked.out - asked.named_in)), asked, requests)
    return base.context.given(asked).given(replace(requests, playing=squad))


def _squad(context: ForecastContext, asked: Requests, requests: Requests) -> frozenset[str]:
    """Those who are likelier to be fit than not. If a sheet needs more, the likeliest of the rest are called on."""
    clock = Clock(context.rules)
    chances = fitness_table(context).query("on_team")["p_available"].drop(list(ruled_out(asked)), errors="ignore")
    fit = counted_on(asked).intersection(chances.index).union(chances.index[chances >= 0.5])
    reserves = chances[chances > 0].drop(list(fit), errors="ignore").sort_values(ascending=False, kind="stable").index
    for called in range(len(reserves) + 1):
        if program.can_hold(clock, sorted(squad := fit.union(reserves[:called])), requests):
            return squad
    names, everyone = {**asked.signings, **context.league.names}, sorted(squad | asked.named_out)
    needed = conflict(requests, names, partial(program.can_hold, clock, everyone))
    if len(needed) > 1:
        raise ValueError(f"these requests can't all hold: {'; '.join(needed)}")
    raise ValueError(f"this request can't hold: {needed[0]}" if needed else f"{context.team} lacks five players")
