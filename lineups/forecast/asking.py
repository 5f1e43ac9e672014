"""From what a user asks to each team's context."""

from collections.abc import Mapping
from dataclasses import replace

from lineups.forecast.models import MODELS, Model
from lineups.game.state import GameState
from lineups.minutes.context import ForecastContext, League
from lineups.season import Season, find_team
from lineups.team import NO_REQUESTS, Filter, Requests, TeamGames
from lineups.team.history import Lists

BY = ("lineup", "player", "minute")


def open_league(
    season: Season,
    team: str | None,
    *,
    regulation_only: bool = False,
    playoffs: bool = False,
    prior: Season | None = None,
    lists: Lists | None = None,
) -> tuple[League, list[TeamGames]]:
    """The season as forecasts see it, and the games of the one team or of each."""
    league = League(season, Filter(playoffs=playoffs, regulation_only=regulation_only), prior, lists or {})
    return league, [league.games(name) for name in ([find_team(season, team)] if team else league.teams)]


def find_model(name: str, by: str, *, about_the_game: bool) -> Model:
    """The model of this name, if it can answer. `about_the_game` says that there are requests, or a game so far."""
    if name not in MODELS:
        raise ValueError(f"there is no model {name!r}; there are {', '.join(MODELS)}")
    if by not in BY:
        raise ValueError(f"a forecast is by {', '.join(BY[:-1])} or {BY[-1]}, not by {by!r}")
    if (about_the_game or by == "minute") and not MODELS[name].knows_the_game:
        raise ValueError(f"the {name} model only repeats the past; use the forecast model to say who plays and when")
    return MODELS[name]


def with_the_team(context: ForecastContext) -> frozenset[str]:
    """Those who have played for the team, and not since for another."""
    return frozenset(key for key, moved in zip(context.players, context.moved, strict=True) if not moved)


def shared_out(contexts: list[ForecastContext], requests: Requests) -> list[ForecastContext]:
    """Each team's context with its part of a league's requests. A player is taken to be where he last played."""
    if requests == NO_REQUESTS:
        return contexts
    teams = [with_the_team(context) for context in contexts]
    if homeless := requests.named_in.difference(*teams):
        name = contexts[0].league.season.names.get(min(homeless)) or requests.signings[min(homeless)]
        raise ValueError(f"{name} played in no team's earlier games, so name his team")
    return [context.given(requests.about(own)) for context, own in zip(contexts, teams, strict=True)]


def both_sides(
    context: ForecastContext, requests: Requests, so_far: Mapping[str, GameState] | None = None
) -> tuple[ForecastContext, ForecastContext | None]:
    """One team's context and its opponent's, if it names one. The opponent gets the requests about its players."""
    if requests.opponent is None:
        return context.given(requests), None
    rival = replace(context.league.before(requests.opponent, context.day), own_rules=context.rules)
    tonight = {team: side.seen for team, side in (so_far or {}).items()}
    theirs = with_the_team(rival).union(tonight.get(rival.team, ())).difference(tonight.get(context.team, ()))
    # A complete list of one team's players says nothing of the other's.
    own, others = requests.about(requests.named - theirs), requests.about(theirs)
    own, others = (replace(side, complete=side.complete and len(side.named_in) >= 5) for side in (own, others))
    margin = None if requests.margin is None else -requests.margin
    return (
        context.given(own),
        rival.given(replace(others, opponent=context.team, margin=margin)),
    )
