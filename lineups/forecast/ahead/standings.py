"""Each team's wins at the end of the regular season."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups import ratings
from lineups.cache import memoize
from lineups.forecast.ahead.wins import wins_distribution
from lineups.forecast.one_game.fixtures import Fixture, known_fixtures
from lineups.forecast.one_game.slates import Slate, open_slate
from lineups.library.priors import USUAL, Prior
from lineups.minutes.context import ForecastContext
from lineups.minutes.margins import form, home_points
from lineups.minutes.players import expected_shares
from lineups.possessions import winning
from lineups.possessions.style import league_style
from lineups.season import Season
from lineups.season.calendar import game_days, league_and_year, season_length
from lineups.season.nights import is_finished
from lineups.team import NO_REQUESTS, Requests

# Over many games, ratings miss what a team's results show, such as its coach. This is their weight against its form.
RATINGS_WEIGHT = 0.75
CARRIED_OVER = 0.4  # the share of last season's mean margin that form starts from
NO_SCHEDULE = "the season has no schedule of the games to come, so its wins can't be forecast. Import its schedule"


class NoOutlook(ValueError):
    """The season's records can't give one."""


class Outlook(NamedTuple):
    """A row for each team, the most wins first; and for each player whose minutes a game the requests change."""

    teams: pd.DataFrame
    players: pd.DataFrame


def outlook(season: Season, date: str | None = None, *, news: Requests = NO_REQUESTS, prior: Prior = USUAL) -> Outlook:
    """Each team's record, and its wins at the end of the regular season with their 80% interval.

    season: the games so far, and the schedule.
    date: before the games of this ISO date. By default, after all that are stored.
    news: requests from `read_news`, which hold for the rest of the season. They add `wins_change` and `points_change`.
    prior: as for `open_slate`.
    """
    if news.for_one_game:
        raise ValueError("a chance, an opponent or a margin is for one game, and not for a season")
    usual = open_slate(season, date, prior=prior, playoffs=False)
    asked, (played, coming) = usual.given(news, usual.league.teams, None), _regular_games(usual)
    left = Counter(team for game in coming for team in (game.away, game.home))
    contexts = {team: [one.context(team, max(left[team], 1)) for one in (usual, asked)] for team in usual.league.teams}
    strengths = {team: _strength(before) for team, (before, _) in contexts.items()}
    changes = {team: _worth(*pair) for team, pair in contexts.items()}
    context = next(iter(contexts.values()))[0]
    table = _wins(context, played, coming, {team: strengths[team] + changes[team] for team in strengths})
    if news != NO_REQUESTS:
        table["wins_change"] = table["predicted_wins"] - _wins(context, played, coming, strengths)["predicted_wins"]
        table["points_change"] = table["team"].map(changes)
    players = pd.concat([_minutes(*pair) for pair in contexts.values()], ignore_index=True)
    return Outlook(table.sort_values("predicted_wins", ascending=False, kind="stable", ignore_index=True), players)


def _regular_games(slate: Slate) -> tuple[list[Fixture], list[Fixture]]:
    """Those played by then, and those to come. A game that the schedule has yet to fix is against an average team."""
    season, day = slate.season, slate.when.day(slate.season)
    games = [game for game in known_fixtures(season).values() if game.game_type in ("regular", None)]
    played = [game for game in games if game.played and game_days(season)[game.game_id] < day]
    coming = [game for game in games if not game.played or game_days(season)[game.game_id] >= day]
    if any(not game.points for game in played):
        raise NoOutlook("some games have no score, so the teams' wins are not known")
    length = season_length(*league_and_year(season.games, season.schedule, season.rosters))
    is_scheduled = any(not game.played for game in coming)
    if not (is_scheduled or (is_finished(season) if length else coming)):
        raise NoOutlook(NO_SCHEDULE)
    known = Counter(team for game in games for team in (game.away, game.home))
    for team in slate.league.teams if length and is_scheduled and not is_finished(season) else []:
        coming += [Fixture("", None, "", team, venue_known=False)] * ((length or 0) - known[team])
    return played, coming


def _strength(context: ForecastContext) -> float:
    """The margin expected against an average team on a neutral court."""
    league = context.league
    by_form = form(context, CARRIED_OVER * _mean_margins(league.prior).get(context.team, 0) if league.prior else 0)
    if not (context.players and (rated := league.ratings_if_any(context.day))):
        return by_form
    return RATINGS_WEIGHT * ratings.strength(rated, expected_shares(context)) + (1 - RATINGS_WEIGHT) * by_form


def _worth(before: ForecastContext, after: ForecastContext) -> float:
    """What the requests add to a team's margin, which only ratings can say. Raises `CannotRate`."""
    if after.requests == before.requests:
        return 0.0
    rated = before.league.ratings(before.day)
    return ratings.strength(rated, expected_shares(after)) - ratings.strength(rated, expected_shares(before))


@memoize()
def _mean_margins(season: Season) -> dict[str, float]:
    games = season.games[season.games["game_type"] == "regular"].dropna(subset="home_points")
    margins = (games["home_points"] - games["away_points"]).to_numpy(float)
    means = pd.Series(np.append(margins, -margins)).groupby(np.append(games["home"], games["away"])).mean()
    return {str(team): margin for team, margin in means.items()}


def _wins(
    context: ForecastContext, played: list[Fixture], coming: list[Fixture], strengths: dict[str, float]
) -> pd.DataFrame:
    league, at_home = context.league, home_points(context)
    margins = [
        strengths.get(game.home, 0) - strengths.get(game.away, 0) + at_home * game.venue_known for game in coming
    ]
    seconds = context.game_seconds / league_style(league.season, league.prior, context.day).tempo
    home_chances = winning.outlook(seconds, 0, 0.5, winning.edge_for(margins, seconds)).win_chance
    homes, aways = (np.array([getattr(game, side) for game in coming], dtype=object) for side in ("home", "away"))
    won = Counter(max(game.points, key=lambda side: side[1])[0] for game in played)
    games = Counter(team for game in played for team in (game.away, game.home))
    rows = []
    for team, strength in strengths.items():
        chances = np.append(home_chances[homes == team], 1 - home_chances[aways == team])
        low, high = won[team] + np.searchsorted(wins_distribution(chances).cumsum(), [0.1, 0.9])
        rows.append(
            (team, won[team], games[team] - won[team], won[team] + chances.sum(), low, high, len(chances), strength)
        )
    columns = ["team", "wins", "losses", "predicted_wins", "low_wins", "high_wins", "games_left", "strength_points"]
    return pd.DataFrame(rows, columns=columns)


def _minutes(before: ForecastContext, after: ForecastContext) -> pd.DataFrame:
    contexts = {"minutes_before": before, "minutes_after": after}
    shares = {name: expected_shares(one) if after.requests != before.requests else {} for name, one in contexts.items()}
    table = pd.DataFrame(shares, dtype=float).fillna(0).rename_axis("player_id") * before.game_seconds / 60
    table = table[table.any(axis=1)].assign(change_minutes=table["minutes_after"] - table["minutes_before"])
    table = table.sort_values("change_minutes", key=abs, ascending=False).reset_index()
    table.insert(0, "team", before.team)
    table.insert(2, "player", table["player_id"].map({**after.requests.signings, **after.league.names}))
    return table
