"""What the players who are left are worth, and so the chance of winning at any moments of a game."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lineups import ratings
from lineups.arrays import Floats, Indices
from lineups.game.state import GameState
from lineups.minutes.context import ForecastContext
from lineups.minutes.layers import fit_to_total, logit
from lineups.minutes.margins import expected_margin
from lineups.minutes.players import availability, player_estimates
from lineups.possessions import winning
from lineups.possessions.style import Style, league_style, team_pace
from lineups.team.history import MARKS

# That a player who was at least this likely to be fit turns out to be, is no news to the networks.
EXPECTED_FIT = 0.8


class Usage(NamedTuple):
    """One team's players at some moments of a game. Each id has a value for each moment."""

    played: Mapping[str, Floats]  # seconds
    gone: Mapping[str, np.ndarray]  # whether he has fouled out, been ejected or been ruled out

    @classmethod
    def at(cls, state: GameState, gone: frozenset[str]) -> "Usage":
        played = {key: np.array([state.played.get(key, 0) or 1e-6]) for key in state.seen}
        return cls(played, dict.fromkeys(gone, np.ones(1, dtype=bool)))

    def part(self, moments: slice) -> "Usage":
        return Usage(*({key: values[moments] for key, values in own.items()} for own in self))


class Moments(NamedTuple):
    """Some moments of a game, from the first team's side."""

    period: Indices
    time: Floats
    lead: Floats
    ball: Floats  # the chance of having it
    usage: Sequence[Usage | None]  # by team; none where its game so far is not known


def knowing(context: ForecastContext, seen: frozenset[str]) -> ForecastContext:
    """The context as it would have been before the tip, had it been known that those `seen` on court were fit."""
    requests = context.requests
    surprises = seen - expected_players(context)
    requests = requests.about(requests.named - (seen & requests.named_out))
    chances = {key: chance for key, chance in requests.chances.items() if key not in seen}
    playing = requests.playing | surprises | (requests.named_in & seen)
    requests = replace(requests, playing=playing, starters=frozenset(), chances=chances)
    return context.league.context(context.team, context.when, requests, 1, context.own_rules, context.game_type)


def expected_players(context: ForecastContext) -> frozenset[str]:
    chances = availability(context) if context.players else np.zeros(0)
    return frozenset(key for key, chance in zip(context.players, chances, strict=True) if chance >= EXPECTED_FIT)


def still_available(p_available: Floats, rotation: Floats, share_played: Floats) -> Floats:
    """[player, moment] for one who has not played. If he would usually have come on by then, he is more likely out."""
    by_mark = np.pad(np.maximum.accumulate(rotation, axis=1), [(0, 0), (1, 0)])
    still_waiting = p_available[:, None] * (1 - by_mark[:, np.searchsorted(MARKS, share_played)]).clip(min=0.02)
    return np.asarray(still_waiting / (still_waiting + 1 - p_available[:, None]))


def rest_shares(context: ForecastContext, time: Floats, usage: Usage | None) -> Floats:
    """[moment, player] each of the context's players' expected share of what is left of the game."""
    if not context.players:
        return np.zeros((len(time), 0))
    before = player_estimates(context)
    if usage is None or not time.any():
        return np.tile(before.shares, (len(time), 1))
    played, gone = (np.array([own.get(key, 0 * time) for key in context.players], float) for own in usage)
    was_able = np.maximum(before.p_available, before.shares).clip(1e-9, 1)
    waiting = still_available(was_able, (before.rotation / was_able[:, None]).clip(max=1), time / context.game_seconds)
    is_able = np.where(played > 0, 1, waiting) * (1 - gone)
    limits = np.transpose([context.requests.limits(key) for key in context.players])[..., None] * 60
    lower, upper = (limits - played) / np.maximum(context.game_seconds - time, 1)
    when_able = (before.shares / was_able)[:, None].clip(lower, upper).clip(1e-4, 1 - 1e-4)
    return np.asarray(fit_to_total(logit(when_able).T, is_able.T, 5 - before.newcomers))


def player_ratings(context: ForecastContext, players: Sequence[str]) -> Floats:
    """[player, offence or defence] in points a possession. They are zero if the games can't be rated."""
    rated = context.league.ratings_if_any(context.day)
    return ratings.both_ends(rated, players) / 100 if rated else np.zeros((len(players), 2))


def team_ratings(context: ForecastContext, shares: Floats) -> Floats:
    """[moment, offence or defence] of a team with these shares. What they leave goes to players not yet seen."""
    with_unseen = np.column_stack([shares, 5 - shares.sum(axis=1)])
    return with_unseen @ player_ratings(context, [*context.players, ""])


def game_style(contexts: Sequence[ForecastContext]) -> Style:
    """The league's, at the pace of these teams."""
    season, prior, day = contexts[0].league.season, contexts[0].league.prior, contexts[0].day
    style = league_style(season, prior, day)
    pace = np.prod([team_pace(season, prior, context.team, day) for context in contexts])
    return style._replace(tempo=float(style.tempo / pace))


def edges(contexts: Sequence[ForecastContext], venue: str | None, moments: Moments) -> Floats:
    """[moment] how many more points the first team's possession is worth than the other's, in the rest of the game."""
    first, rival = contexts[0], contexts[1] if len(contexts) > 1 else None
    margins = np.full(len(moments.time), expected_margin(first, rival, venue).points)
    if moments.time.any() and (rated := first.league.ratings_if_any(first.day)):
        for sign, context, usage in zip((1, -1), contexts, moments.usage, strict=False):
            now, before = (team_ratings(context, rest_shares(context, moments.time, own)) for own in (usage, None))
            margins += sign * 100 * rated.points_a_game * (now - before).sum(axis=1)
    return winning.edge_for(margins, first.game_seconds / game_style(contexts).tempo)


def outlook(contexts: Sequence[ForecastContext], moments: Moments, edge: Floats) -> winning.Outlook:
    """The first team's chance of winning and its expected final margin. Every such figure comes from here."""
    rules = contexts[0].rules
    left = np.array([rules.end(max(period, rules.periods)) for period in moments.period]) - moments.time
    return winning.outlook(left / game_style(contexts).tempo, moments.lead, moments.ball, edge)
