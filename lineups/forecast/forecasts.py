"""Forecasts as tables, beside what really happened."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from lineups import markov
from lineups.forecast.asking import both_sides, find_model, open_league, shared_out
from lineups.forecast.chains import repaired_chain
from lineups.forecast.models import DEFAULT_MODEL
from lineups.forecast.one_game import Setting
from lineups.forecast.rows import named, table_of
from lineups.game.outcomes import Line
from lineups.minutes.context import ForecastContext
from lineups.minutes.margins import worth
from lineups.season import Season
from lineups.season.calendar import games_left
from lineups.team import NO_REQUESTS, Requests, roster, training_counts


def forecast(
    season: Season,
    team: str | None = None,
    *,
    model: str | Sequence[str] = DEFAULT_MODEL,
    by: str = "lineup",
    train_games: int | None = None,
    horizon: int | None = None,
    regulation_only: bool = False,
    playoffs: bool = False,
    on_training: bool = False,
    news: Requests = NO_REQUESTS,
    prior: Season | None = None,
    line: Line = None,
) -> pd.DataFrame:
    """Seconds for each unit, or each player, in the `horizon` games after a team's first `train_games`.

    Columns: `team`, `lineup` and `players` (or `player_id` and `player`), `predicted_seconds`, `actual_seconds`
    (missing unless all those games are in the data), `training_seconds`, and `games`, the number forecast. The
    forecast model gives players an 80% interval, and it alone takes `news`. For one game it adds the columns of
    `GameForecast.players`, and answers by "minute". `on_training` predicts the training games themselves, as the
    paper's Figure 1 does. Given a list of models, the table has each one's rows, and begins with `model`.
    """
    names = [model] if isinstance(model, str) else model
    models = [find_model(name, by, about_the_game=news != NO_REQUESTS or line is not None) for name in names]
    if horizon is None and (by == "minute" or news.for_one_game or line is not None):
        horizon = 1
    if (by == "minute" or line is not None) and horizon != 1:
        raise ValueError("a line, or a forecast by minute, is for one game, so the horizon must be 1")
    parts = []
    for context, rival in _contexts(season, team, train_games, horizon, regulation_only, playoffs, news, prior):
        history, played = context.league.history(context.team), context.played
        if on_training:
            context = replace(context, horizon=played)
        games = slice(0, played) if on_training else slice(played, played + context.horizon)
        scale = history.lengths[games].sum() / context.game_seconds if on_training else context.horizon
        known = {
            "actual_seconds": history.seconds(by, games) if games.stop <= len(history.days) else None,
            "training_seconds": context.training_seconds(by),
        }
        for each in models:
            rows = table_of(each.predict(context, by, Setting(rival, line=line)), by, known, scale)
            parts.append(rows.assign(model=each.name, team=context.team, games=context.horizon))
    table = named(season, parts, ["model", "team"], news.signings)
    return table.drop(columns="model") if isinstance(model, str) else table


def model_chain(
    season: Season,
    team: str,
    *,
    model: str = DEFAULT_MODEL,
    train_games: int | None = None,
    horizon: int | None = None,
    regulation_only: bool = False,
    playoffs: bool = False,
    news: Requests = NO_REQUESTS,
    prior: Season | None = None,
) -> markov.Repair:
    """The paper's program, with a model's forecast as its target. The empty id is one state for all units not named."""
    chosen = find_model(model, "lineup", about_the_game=news != NO_REQUESTS)
    ((context, rival),) = _contexts(season, team, train_games, horizon, regulation_only, playoffs, news, prior)
    units = chosen.predict(context, "lineup", Setting(rival))
    return repaired_chain(context.games, dict(zip(units["lineup"], units["predicted_seconds"], strict=True)))


def request_worth(
    season: Season,
    news: Requests,
    team: str | None = None,
    *,
    train_games: int | None = None,
    horizon: int | None = None,
    regulation_only: bool = False,
    playoffs: bool = False,
    prior: Season | None = None,
) -> pd.DataFrame:
    """What the requests add to the margin of each team that they concern: `points` a game, and a 95% interval.

    A cost is negative. Raises `ratings.CannotRate` if the games can't say.
    """
    horizon = horizon or (1 if news.for_one_game else None)
    asked = _contexts(season, team, train_games, horizon, regulation_only, playoffs, news, prior)
    concerned = [context for sides in asked for context in sides if context and context.requests.named]
    rows = [(context.team, *worth(context)) for context in concerned]
    return pd.DataFrame(rows, columns=["team", "points", "points_low", "points_high"])


def doubtful(
    season: Season,
    team: str | None = None,
    *,
    train_games: int | None = None,
    regulation_only: bool = False,
    playoffs: bool = False,
    news: Requests = NO_REQUESTS,
) -> pd.DataFrame:
    """The regulars whom a forecast marks down because they missed their team's latest games.

    Columns: `team`, `player_id`, `player` and `games_missed` in a row, the latest absences first and then the busiest.
    Those whom the news rules in or out, and those who have since played elsewhere, are not in doubt.
    """
    _, teams = open_league(season, team, regulation_only=regulation_only, playoffs=playoffs)
    counts = training_counts(teams, train_games)
    table = pd.concat(roster(own.first(count)).assign(team=own.team) for own, count in zip(teams, counts, strict=True))
    settled = table["moved"] | table["player_id"].isin(news.named_in | news.named_out)
    table = table[table["regular"] & table["absent"] & ~settled]
    table = table.sort_values(["games_missed", "usual_seconds"], ascending=[True, False], ignore_index=True)
    return table[["team", "player_id", "player", "games_missed"]]


def _contexts(
    season: Season,
    team: str | None,
    train_games: int | None,
    horizon: int | None,
    regulation_only: bool,
    playoffs: bool,
    news: Requests,
    prior: Season | None,
) -> list[tuple[ForecastContext, ForecastContext | None]]:
    """Each team's context, and its opponent's. The horizon is by default the later games, else the season's rest."""
    league, teams = open_league(season, team, regulation_only=regulation_only, playoffs=playoffs, prior=prior)
    contexts = []
    for own, played in zip(teams, training_counts(teams, train_games), strict=True):
        games = (len(own.games) - played or games_left(season, own.team) or 1) if horizon is None else horizon
        contexts.append(league.after(own.team, played, horizon=games))
    if len(contexts) == 1:
        return [both_sides(contexts[0], news)]
    return [(context, None) for context in shared_out(contexts, news)]
