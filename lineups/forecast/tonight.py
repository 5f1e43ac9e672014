"""The ways to ask about one game: before it, simulated, or from a moment of it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from lineups.forecast.asking import both_sides, open_league
from lineups.forecast.one_game import SIMULATIONS, GameForecast, Setting
from lineups.forecast.rows import named, table_of
from lineups.game.start import BEFORE_THE_TIP
from lineups.game.state import GameState
from lineups.minutes.context import ForecastContext
from lineups.minutes.players import expected_shares
from lineups.season import Season
from lineups.season.nights import When
from lineups.team import NO_REQUESTS, Requests, training_counts
from lineups.team.roster import GONE
from scrapers.game import Rules

MAX_GAMES = 100_000
OTHER_VENUE = {"home": "away", "away": "home"}


class NextGame(NamedTuple):
    """Tables like those of `forecast`, with the game's `game_id` and `date`, which are missing if it is to come.

    Players also have `can_play`, and `gain_seconds`: what the news and the absences add to the networks' forecast for
    a team at full strength. Units also have `seen`. Each column of seconds has a twin in minutes.
    """

    players: pd.DataFrame
    units: pd.DataFrame


def forecast_game(
    season: Season,
    team: str,
    *,
    date: str | None = None,
    game_id: str | None = None,
    train_games: int | None = None,
    news: Requests = NO_REQUESTS,
    venue: str | None = None,
    so_far: Mapping[str, GameState] | None = None,
    rules: Rules | None = None,
    prior: Season | None = None,
    playoffs: bool = True,
    simulations: int = SIMULATIONS,
) -> list[GameForecast]:
    """The team's side of one game and, if the news names an opponent, then that team's, under one score.

    The game is on `date`, or on the day of `game_id`, or follows the team's first `train_games`. Only earlier games
    count. With none of those it follows the whole season. `so_far` has each team's state in a game under way,
    and `rules` its periods, if they are not those of the team's latest game.
    """
    league, (own,) = open_league(season, team, playoffs=playoffs, prior=prior)
    if train_games is not None:
        context = league.after(own.team, training_counts([own], train_games)[0])
    else:
        context = league.before(own.team, When(None if game_id else date, game_id).day(season))
    context, rival = both_sides(replace(context, own_rules=rules), news, so_far)
    return under_one_score(context, rival, venue, so_far, simulations)


def under_one_score(
    context: ForecastContext,
    rival: ForecastContext | None,
    venue: str | None,
    so_far: Mapping[str, GameState] | None = None,
    simulations: int = SIMULATIONS,
) -> list[GameForecast]:
    """The team's side of a game, and its rival's unless that is missing from a game under way."""
    sides = [(context, rival, venue)]
    if rival and (not so_far or rival.team in so_far):
        sides.append((rival, context, OTHER_VENUE.get(str(venue))))
    return [
        GameForecast(side, Setting(other, place, (so_far or {}).get(side.team, BEFORE_THE_TIP), simulations))
        for side, other, place in sides
    ]


def simulate(
    season: Season,
    team: str,
    games: int,
    seed: int,
    *,
    train_games: int | None = None,
    news: Requests = NO_REQUESTS,
    prior: Season | None = None,
    playoffs: bool = False,
) -> pd.DataFrame:
    """The team's next game, played this many times: `game_id`, `team`, `period`, `start`, `end` and `lineup`.

    If the news names an opponent, its stints in the same games follow.
    """
    if not 1 <= games <= MAX_GAMES:
        raise ValueError(f"from 1 to {MAX_GAMES:,} games can be simulated at once, not {games:,}")
    league, (own,) = open_league(season, team, playoffs=playoffs, prior=prior)
    context, rival = both_sides(league.after(own.team, training_counts([own], train_games)[0]), news)
    sides = under_one_score(context, rival, venue=None)
    stints = pd.concat(side.simulated(games, seed) for side in sides)
    return stints.sort_values("game_id", kind="stable", ignore_index=True)


def next_game(
    season: Season,
    team: str,
    game_id: str | None = None,
    news: Requests = NO_REQUESTS,
    *,
    playoffs: bool = False,
    prior: Season | None = None,
) -> NextGame:
    """The forecast for a team's first game on or after the date of `game_id`, or for one after the end of the data."""
    game, *_ = forecast_game(season, team, game_id=game_id, news=news, prior=prior, playoffs=playoffs)
    context = game.context
    if not context.played:
        raise ValueError(f"{context.team} had not played before that date")
    history, games = context.league.history(context.team), context.league.games(context.team).games
    coming = slice(context.played, context.played + 1)
    labels: dict[str, str | None] = {"team": context.team}
    is_past = context.played < len(games)
    labels |= {key: games[key].iloc[context.played] if is_past else None for key in ("game_id", "date")}
    players, units = (
        table_of(game.columns(by), by, {"actual_seconds": history.seconds(by, coming) if is_past else None})
        for by in ("player", "lineup")
    )
    able = [key for key, out in zip(context.players, context.out, strict=True) if not out]
    gains = pd.Series(gain_seconds(context))
    players = players.assign(
        gain_seconds=players["player_id"].map(gains).fillna(0), can_play=players["player_id"].isin(able)
    )
    units = units.assign(seen=units["lineup"].isin(context.past.units))
    tables = (with_minutes(rows).assign(**labels) for rows in (players, units))
    return NextGame(*(named(season, [rows], list(labels), news.signings) for rows in tables))


def gain_seconds(context: ForecastContext) -> dict[str, float]:
    """Each player's time beyond what he would get if everyone who lately played were fit, and nothing were asked."""
    known = context.league.roster(context.team, context.day)
    recent = frozenset(known.loc[~known["moved"] & (known["games_missed"] < GONE), "player_id"])
    fit = Requests(playing=recent | context.requests.named_in, complete=True)
    tonight, full = expected_shares(context), expected_shares(replace(context, requests=fit))
    return {key: (share - full.get(key, 0)) * context.game_seconds for key, share in tonight.items()}


def with_minutes(rows: pd.DataFrame) -> pd.DataFrame:
    """The table, with a twin in minutes for each column of seconds."""
    seconds = rows.filter(like="_seconds")
    return rows.join(seconds.rename(columns=lambda name: name.replace("seconds", "minutes")) / 60)
