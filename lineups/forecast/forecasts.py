"""Forecasts of any number of games, for a team or the league, beside what really happened."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from lineups import markov
from lineups.forecast.chains import repaired_chain
from lineups.forecast.models import DEFAULT_MODEL, Model, find_model
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.slates import WHAT_TO_IMPORT, Slate, UnknownTeam, open_slate
from lineups.forecast.rows import Columns, named, table_of
from lineups.minutes.context import ForecastContext
from lineups.minutes.margins import worth
from lineups.minutes.players import fitness_table
from lineups.season import Season, find_team
from lineups.season.calendar import games_left
from lineups.season.nights import When
from lineups.team import NO_REQUESTS, Requests, training_counts
from lineups.team.lines import Line
from lineups.team.requests import by_team


class Horizon(NamedTuple):
    """The `games` that follow a slate's moment, for one team."""

    slate: Slate
    team: str
    games: int

    @property
    def context(self) -> ForecastContext:
        return self.slate.context(self.team, self.games)

    def predict(self, model: Model, by: str, line: Line = None, opponent: str | None = None) -> Columns:
        if self.games > 1:
            return model.predict(self.context, by)
        return model.one_game(self.game(opponent)[0], by, line)

    def game(self, opponent: str | None = None) -> GameForecast:
        """The first of the games."""
        return self.slate.forecast(self.slate.game_of(self.team, opponent=opponent), self.team)


def forecast(
    season: Season,
    team: str | None = None,
    *,
    model: str | Sequence[str] = DEFAULT_MODEL,
    by: str = "lineup",
    horizon: int | None = None,
    on_training: bool = False,
    news: Requests = NO_REQUESTS,
    line: Line = None,
    **moment: Any,
) -> pd.DataFrame:
    """The seconds that each unit or player will play, in a row for each, beside the actual and the training seconds.

    One game is forecast as by `forecast_game`, and has that forecast's further columns.

    season: the games to learn from, and to compare with.
    team: a code or a name. By default, every team.
    model: one of `MODELS`. Given a list, the table has each one's rows, and begins with `model`.
    by: "lineup", "player" or, for one game, "minute" or "box".
    horizon: how many games. By default the later ones in the data, else the rest of the regular season, else one.
    on_training: predicts the training games themselves, as the paper's Figure 1 does.
    news: requests from `read_news`. Only the forecast model takes them.
    line: minutes in one game, for everyone or by player id. It adds each one's chance of playing longer.
    moment: `train_games`, `date` or `game_id`, and `prior`, `playoffs` and `regulation_only`, as for `open_slate`.
        Playoff games count by default only for a forecast of one game.
    """
    names = [model] if isinstance(model, str) else model
    models = [find_model(name, by, about_the_game=news != NO_REQUESTS or line is not None) for name in names]
    if by in ("minute", "box") or line is not None:
        if horizon not in (None, 1):
            raise ValueError("a line, or a forecast by minute or by box, is for one game, so the horizon must be 1")
        horizon = 1
    parts = []
    for ahead in horizons(season, team, news, horizon, **moment):
        history, played = ahead.slate.league.history(ahead.team), ahead.context.played
        ahead = ahead._replace(games=played) if on_training else ahead
        games = slice(0, played) if on_training else slice(played, played + ahead.games)
        scale = history.lengths[games].sum() / ahead.context.game_seconds if on_training else ahead.games
        known = {
            "actual_seconds": history.seconds(by, games) if games.stop <= len(history.days) else None,
            "training_seconds": ahead.context.training_seconds(by),
        }
        if by == "box":
            game = ahead.game(news.opponent)
            rows = table_of(game[0].columns(by, line), by, game.actual(game[0], by))
            parts.append(rows.assign(model=DEFAULT_MODEL, game_id=game.fixture.game_id, team=ahead.team, games=1))
            continue
        for each in models:
            rows = table_of(ahead.predict(each, by, line, news.opponent), by, known, scale)
            parts.append(rows.assign(model=each.name, team=ahead.team, games=ahead.games))
    table = named({**news.signings, **ahead.slate.league.names}, parts, ["model", *["game_id"] * (by == "box"), "team"])
    if by == "player":
        table["predicted_minutes_a_game"] = table["predicted_seconds"] / table["games"] / 60
    return table.drop(columns="model") if isinstance(model, str) else table


def model_chain(
    season: Season, team: str, *, model: str = DEFAULT_MODEL, news: Requests = NO_REQUESTS, **options: Any
) -> markov.Repair:
    """The team's chain, repaired by the paper's program so that a model's forecast is its equilibrium.

    The empty id is one state for all the units not named. The arguments are those of `forecast`.
    """
    (ahead,) = horizons(season, team, news, **options)
    chosen = find_model(model, "lineup", about_the_game=news != NO_REQUESTS)
    units = ahead.predict(chosen, "lineup", opponent=news.opponent)
    return repaired_chain(ahead.context.games, dict(zip(units["lineup"], units["predicted_seconds"], strict=True)))


def request_worth(season: Season, news: Requests, team: str | None = None, **options: Any) -> pd.DataFrame:
    """What the requests add to the margin of each team that they concern: `points` a game, and a 95% interval.

    A cost is negative. Raises `ratings.CannotRate` if the games can't say. The arguments are those of `forecast`.
    """
    rows = []
    for ahead in horizons(season, team, news, **options):
        left = filter(None, map(ahead.slate.team_of, news.moves))
        for side in dict.fromkeys([*ahead.slate.requests, *left]) if team else [ahead.team]:
            if ahead.slate.news(side).named:
                rows.append((side, *worth(ahead.slate.context(side, ahead.games))))
    return pd.DataFrame(rows, columns=["team", "points", "points_low", "points_high"])


def doubtful(season: Season, team: str | None = None, *, news: Requests = NO_REQUESTS, **options: Any) -> pd.DataFrame:
    """The players whom a forecast marks down because they missed their team's latest games, the latest first.

    Columns: `team`, `player_id`, `player`, `games_missed` in a row, and `p_available`, the share of the games that he
    is expected to be fit for. Those whom the news rules in or out are left out. The arguments are those of `forecast`.
    """
    tables = [fitness_table(ahead.context).assign(team=ahead.team) for ahead in horizons(season, team, news, **options)]
    table = pd.concat(tables).reset_index()
    table = table[table["in_doubt"] & ~table["player_id"].isin(news.named_in)]
    table = table.sort_values(["games_missed", "usual_seconds"], ascending=[True, False], ignore_index=True)
    return table[["team", "player_id", "player", "games_missed", "p_available"]]


def horizons(
    season: Season,
    team: str | None,
    news: Requests = NO_REQUESTS,
    horizon: int | None = None,
    *,
    train_games: int | None = None,
    playoffs: bool | None = None,
    **moment: Any,
) -> list[Horizon]:
    """The games that `forecast` is about, for the team or for each, with the requests shared out among the teams."""
    if horizon is None and (news.for_one_game or moment.get("game_id")):
        horizon = 1
    if news.for_one_game and horizon != 1:
        raise ValueError("a chance, an opponent or a margin is for one game, so the horizon must be 1")
    slate = open_slate(
        season, train_games=train_games, playoffs=horizon == 1 if playoffs is None else playoffs, **moment
    )
    league, team = slate.league, team and find_team(season, team)
    teams, found = [league.games(side) for side in ([team] if team else league.teams)], []
    for own, count in zip(teams, training_counts(teams, train_games), strict=True):
        is_settled = slate.when != When() or (horizon == 1 and train_games is None)
        when = slate.when if is_settled else league.after(own.team, count)
        later = len(own.games) - league.played(own.team, when) or games_left(season, own.team) or 1
        found.append(Horizon(replace(slate, when=when), own.team, later if horizon is None else horizon))
    if horizon is None and playoffs is None and all(ahead.games == 1 for ahead in found):
        return horizons(season, team, news, 1, train_games=train_games, **moment)
    found = [ahead for ahead in found if team or ahead.context.players]
    if not found or not (found[0].context.players or news.named_in):
        raise UnknownTeam(f"nothing is known of the players of {team or 'any team'} by then. {WHAT_TO_IMPORT}")
    if team:
        (ahead,) = found
        sides = slate.teams(ahead.slate.game_of(team, opponent=news.opponent)) if ahead.games == 1 else []
        return [ahead._replace(slate=ahead.slate.given(news, sides, team))]
    if news == NO_REQUESTS:
        return found
    rosters = {ahead.team: ahead.slate.team_news(ahead.team).players for ahead in found}
    requests = by_team(news, rosters, None, league.names)
    return [ahead._replace(slate=replace(ahead.slate, requests=requests)) for ahead in found]
