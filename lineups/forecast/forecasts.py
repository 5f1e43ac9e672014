"""Forecasts and backtests as tables, beside what really happened."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from lineups import markov
from lineups.forecast.chains import drive, first_games, fit_chains
from lineups.forecast.history import History, Lists, histories
from lineups.forecast.model import predict, predict_game
from lineups.forecast.news import NO_NEWS, News, check
from lineups.forecast.parameters import shipped
from lineups.forecast.rows import named, prediction_rows, share_rows
from lineups.forecast.situation import situation
from lineups.season import Season
from lineups.season.calendar import games_left

MODELS = ("forecast", "fixed", "naive")
DEFAULT_MODEL = MODELS[0]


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
    news: News = NO_NEWS,
) -> pd.DataFrame:
    """Seconds for each unit, or each player, in the `horizon` games after a team's first `train_games`.

    Columns: `team`, `lineup` and `players` (or `player_id` and `player`), `predicted_seconds`, `actual_seconds`
    (missing unless all those games are in the data), `training_seconds`, and `games`, the number forecast. The
    forecast model gives players `low_seconds` and `high_seconds`, an 80% interval, and it alone takes `news`.
    `on_training` predicts the training games themselves, as the paper's Figure 1 does. Given a list of models, the
    table has each one's rows, and begins with `model`.
    """
    models = [model] if isinstance(model, str) else model
    for name in models:
        _check(name, by, has_news=news != NO_NEWS)
    if horizon is not None and horizon < 1:
        raise ValueError("the horizon is at least one game")
    parts, placed = [], frozenset[str]()
    for history in histories(season, team, regulation_only=regulation_only, playoffs=playoffs):
        played = len(first_games(history.games, train_games))
        if on_training:
            first, count, total = 0, played, history.lengths[:played].sum()
        else:
            first, count = played, horizon or len(history.games) - played or games_left(season, history.team)
            total = count * history.regulation_seconds[played - 1]
        known = {
            "actual_seconds": history.seconds(by, slice(first, first + count))
            if first + count <= len(history.games)
            else None,
            "training_seconds": history.seconds(by, slice(played)),
        }
        own = news if team else _own_news(history, played, news)
        check(season, own)
        placed |= own.named_in
        for name in models:
            if name == "forecast":
                part = prediction_rows(predict(shipped(), history, played, count, own), by, total, known)
            else:
                part = share_rows(_chain_shares(season, history, played, name, by), by, total, known)
            parts.append(part.assign(model=name, team=history.team, games=count))
    if homeless := news.named_in - placed:
        raise ValueError(f"{season.names[min(homeless)]} played in no team's training games, so name his team")
    table = named(season, parts, ["model", "team"])
    return table.drop(columns="model") if isinstance(model, str) else table


def backtest(
    season: Season,
    team: str | None = None,
    *,
    model: str = DEFAULT_MODEL,
    by: str = "lineup",
    available: Lists | None = None,
    regulation_only: bool = False,
    playoffs: bool = False,
) -> pd.DataFrame:
    """Every game, forecast from the games of earlier dates: `game_id`, `date`, then the columns of `forecast`.

    `available`, from `read_available`, tells the forecast model who could play.
    """
    _check(model, by, has_news=available is not None)
    parts = []
    for history in histories(season, team, regulation_only=regulation_only, playoffs=playoffs, lists=available):
        for game, (game_id, date) in enumerate(history.games[["game_id", "date"]].to_numpy()):
            total, known = (
                history.regulation_seconds[game],
                {"actual_seconds": history.seconds(by, slice(game, game + 1))},
            )
            if model == "forecast":
                part = prediction_rows(predict_game(shipped(), history, game), by, total, known)
            else:
                played = history.played_before(history.days[game])
                part = share_rows(_chain_shares(season, history, played, model, by), by, total, known)
            parts.append(part.assign(game_id=game_id, date=date, team=history.team))
    return named(season, parts, ["game_id", "date", "team"])


def model_chain(
    season: Season,
    team: str,
    *,
    model: str = DEFAULT_MODEL,
    train_games: int | None = None,
    horizon: int | None = None,
    regulation_only: bool = False,
    playoffs: bool = False,
    news: News = NO_NEWS,
) -> markov.Repair:
    """The paper's program with this model's shares as its target. The naive model has no such repair.

    The forecast's chain has the units that it names, seen or not, and shares all the time among those.
    """
    _check(model, "lineup", has_news=news != NO_NEWS)
    if model == "naive":
        raise ValueError("the naive model has no repaired chain")
    (history,) = histories(season, team, regulation_only=regulation_only, playoffs=playoffs)
    chains = fit_chains(season, first_games(history.games, train_games))
    if model == "fixed":
        return chains.repair
    table = forecast(
        season,
        team,
        train_games=train_games,
        horizon=horizon,
        regulation_only=regulation_only,
        playoffs=playoffs,
        news=news,
    )
    table = table[(table["lineup"] != "") & (table["predicted_seconds"] > 0)].sort_values("lineup")
    seconds = table["predicted_seconds"].to_numpy()
    return drive(_on_states(chains.naive, table["lineup"].tolist()), seconds / seconds.sum())


def _check(model: str, by: str, *, has_news: bool) -> None:
    if model not in MODELS:
        raise ValueError(f"there is no model {model!r}; there are {', '.join(MODELS)}")
    if by not in ("lineup", "player"):
        raise ValueError(f"a forecast is by lineup or by player, not by {by!r}")
    if has_news and model != "forecast":
        raise ValueError(f"the {model} model only repeats the past; use the forecast model to say who plays")


def _chain_shares(season: Season, history: History, played: int, model: str, by: str) -> Mapping[str, float]:
    """The equilibrium of the naive or the fixed chain, reached from the team's starting units."""
    if not played:
        return {"": 1.0 if by == "lineup" else 5.0}
    chains = fit_chains(season, history.games.iloc[:played])
    equilibrium = markov.equilibrium(chains.naive if model == "naive" else chains.fixed, chains.starts)
    shares: dict[str, float] = defaultdict(float)
    for unit, share in zip(chains.naive.states, equilibrium.tolist(), strict=True):
        for key in [unit] if by == "lineup" else unit.split("|"):
            shares[key] += share
    return shares


def _own_news(history: History, played: int, news: News) -> News:
    """The part of a league's news that concerns this team: a player is taken to be where he last played."""
    if not news.named_in:
        return news
    now = situation(history, played, 1, NO_NEWS)
    own = {key for key, moved in zip(now.players, now.moved, strict=True) if not moved}
    pins = {key: minutes for key, minutes in news.pins.items() if key in own}
    return replace(news, playing=news.playing & own, starters=news.starters & own, pins=pins)


def _on_states(chain: markov.Chain, states: list[str]) -> markov.Chain:
    """The chain's jumps among these states. A state that it lacks has none."""
    old = pd.Index(chain.states).get_indexer(pd.Index(states))
    kept = np.flatnonzero(old >= 0)
    pick = sparse.csr_array((np.ones(len(kept)), (kept, old[kept])), shape=(len(states), len(chain.states)))
    return markov.Chain(tuple(states), sparse.csr_array(pick @ chain.jumps @ pick.T), continuous=True)
