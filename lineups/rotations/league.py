"""Tables of every team at once, and where a row stands among them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lineups.cores import in_parallel
from lineups.ratings import Ratings
from lineups.rotations import shots
from lineups.rotations.results import group_table, on_off_table, team_table
from lineups.season import Season, labels, team_games
from lineups.season.units import members
from lineups.team.selection import Filter, TeamGames, each_team

# The figures that get percentiles: 1 where more is better, or for pace faster, and −1 where less is.
BETTER = {
    **dict.fromkeys(["offensive_rating", "net_rating", "expected_net", "swing", "pace"], 1),
    **dict.fromkeys(["efg_pct", "offensive_rebound_pct", "free_throws_per_100_shots", "opponent_turnover_pct"], 1),
    **dict.fromkeys(["defensive_rating", "turnover_pct", "opponent_efg_pct"], -1),
    **dict.fromkeys(["opponent_offensive_rebound_pct", "opponent_free_throws_per_100_shots"], -1),
}
# Of shots, only those from the mid-range are better taken seldom.
_SHOTS = {name: -1 if name in ("short_frequency_pct", "long_frequency_pct") else 1 for name in shots.FIGURES}
BETTER |= _SHOTS | {f"opponent_{name}": -sign for name, sign in _SHOTS.items()}
# Groups that played less are too wild to measure others by, and fewer rows than this are no league.
REGULAR_MINUTES, MIN_ROWS = 100, 8
# Teams are quicker together, but pairs of players take 3 kB a stint while they are summed.
STINTS_AT_ONCE = 70_000


def league_teams(season: Season, keep: Filter | None = None) -> pd.DataFrame:
    """Every team's `team_rating`, best first.

    season: the season.
    keep: the filter for every team. By default, the whole regular season.
    """
    table = _for_all(season, keep, team_table)
    return table.sort_values(["net_rating", "plus_minus_rate"], ascending=False, ignore_index=True)


def league_combinations(
    season: Season,
    size: int = 5,
    min_minutes: float = REGULAR_MINUTES,
    keep: Filter | None = None,
    ratings: Ratings | None = None,
) -> pd.DataFrame:
    """Every team's `combinations`, by `expected_net` if there are `ratings`, and otherwise most played first.

    season: the season.
    size: the number of players in a group, from 1 to 5.
    min_minutes: leaves out the rows with fewer minutes.
    keep: the filter for every team. By default, the whole regular season.
    ratings: RAPM, as for `combinations`.
    """
    table = _for_all(season, keep, lambda teams: group_table(teams, size, min_minutes, ratings))
    return table.sort_values("expected_net" if ratings else "minutes", ascending=False, ignore_index=True)


def league_on_off(
    season: Season, min_minutes: float = REGULAR_MINUTES, keep: Filter | None = None, ratings: Ratings | None = None
) -> pd.DataFrame:
    """Every team's `on_off`.

    season: the season.
    min_minutes: leaves out the rows with fewer minutes.
    keep: the filter for every team. By default, the whole regular season.
    ratings: RAPM, as for `on_off`.
    """
    table = _for_all(season, keep, lambda teams: on_off_table(teams, min_minutes, ratings))
    return table.sort_values("minutes", ascending=False, kind="stable", ignore_index=True)


def _for_all(season: Season, keep: Filter | None, table: Callable[[list[TeamGames]], pd.DataFrame]) -> pd.DataFrame:
    teams = each_team(season, keep=keep)
    step = max(len(teams) * STINTS_AT_ONCE // len(season.stints), 1)
    parts = [teams[first : first + step] for first in range(0, len(teams), step)]
    return pd.concat(in_parallel(table, parts), ignore_index=True)


def with_percentiles(table: pd.DataFrame, league: pd.DataFrame) -> pd.DataFrame:
    """The table with a `_percentile` for each of `BETTER`: the percentage of the league's rows that are worse.

    Ties count half. A figure for the time off court is measured against the league's on court.

    table: rows of `team_rating`, `combinations` or `on_off`.
    league: the rows to compare with, such as `league_combinations`.
    """
    columns = {}
    for name in table.columns:
        figure = name.removesuffix("_off")
        if figure in BETTER and figure in league and league[figure].count() >= MIN_ROWS:
            scale, values = np.sort(league[figure].dropna() * BETTER[figure]), table[name] * BETTER[figure]
            worse = (np.searchsorted(scale, values, "left") + np.searchsorted(scale, values, "right")) / 2
            percentile = pd.Series(100 * worse / len(scale), table.index).where(values.notna())
            columns[f"{name}_percentile"] = percentile.round().astype("Int64")
    return table.join(pd.DataFrame(columns, table.index))


def player_games(season: Season, player_id: str) -> pd.DataFrame:
    """A player's games for any team, playoffs included, with his `minutes`, `plus_minus` and whether he `started`.

    season: the season.
    player_id: the player's id.
    """
    his_units = [unit for unit in season.stints["lineup"].unique().tolist() if player_id in members(unit)]
    stints = season.stints[season.stints["lineup"].isin(his_units)]
    rows = stints.assign(
        minutes=(stints["end"] - stints["start"]) / 60,
        plus_minus=stints["points_for"] - stints["points_against"],
        started=(stints["start"] == 0) & (stints["end"] > 0),
    ).groupby(["game_id", "team"])
    sums = rows[["minutes", "plus_minus"]].sum(skipna=False).join(rows["started"].any())
    games = team_games(season, playoffs=True).merge(sums.reset_index())
    games["game"] = games["game_id"].map(labels.game_names(games))
    return games[["game_id", "date", "team", "opponent", "venue", "game", "started", "minutes", "plus_minus"]]
