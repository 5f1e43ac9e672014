"""Fantasy scoring as a user gives it, and a night's projections under a site's own ids and salaries."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import pandas as pd

from lineups.forecast.one_game.report import People, team_spellings
from lineups.forecast.one_game.slates import Slate
from lineups.game.box import COUNTS, DRAFTKINGS, SITES, Scoring
from lineups.team.lines import read_stat
from scrapers import fantasy, files
from scrapers.fantasy import Salary
from scrapers.game import Refusal, Refused
from scrapers.teams import team_key
from scrapers.text.tables import key

T = TypeVar("T")
# In a contest on one game, these places count half as much again.
CAPTAINS, CAPTAIN_FACTOR = ("CPT",), 1.5
FIRST_COLUMNS = [
    *("site_id", "site_name", "position", "roster_position", "salary", "team", "opponent"),
    *("fantasy", "fantasy_sd", "fantasy_low", "fantasy_high", "fantasy_per_1000", "play_chance", "status"),
]


class Salaries(NamedTuple):
    """A salary file, with the scoring of its site."""

    scoring: Scoring
    rows: tuple[Salary, ...]


class Priced(NamedTuple):
    table: pd.DataFrame
    unmatched: list[str]  # the file's names that are nobody's on these teams, each with its team


def read_scoring(source: files.Source) -> Scoring:
    """What each count is worth in fantasy points.

    source: "DraftKings" or "FanDuel", or a path or `File` of a table with the columns stat and value.
    """
    if isinstance(source, str) and key(source) in SITES:
        return SITES[key(source)]
    if isinstance(source, str) and not Path(source).exists():
        raise ValueError(f"scoring is DraftKings, FanDuel or a file, and there is no file {source}")
    values = _read(source, partial(fantasy.read_values, stat_of=read_stat))
    if "fantasy" in values:
        raise ValueError("fantasy points can't be a part of themselves")
    return Scoring("your own", tuple(values.items()))


def read_salaries(source: files.Source) -> Salaries:
    """A site's salary file, for `with_salaries`.

    source: a path or a `File`, as DraftKings or FanDuel export it, or any table with the columns Name and Salary.
    """
    site, rows = _read(source, fantasy.read_salaries)
    return Salaries(SITES[key(site)] if site else DRAFTKINGS, tuple(rows))


def with_salaries(slate: Slate, box: pd.DataFrame, salaries: Salaries) -> Priced:
    """A row for each of the file's players on these teams, the best projection first, and the names that are nobody's.

    slate: the night, from `open_slate`.
    box: its table by box, under the site's scoring.
    salaries: from `read_salaries`. Its players on other teams than those of `box` are left out.
    """
    people, spellings = People(slate.season, slate.league.prior), team_spellings(slate.season)
    opponents = dict(zip(box["team"], box["opponent"], strict=True))
    players = {
        team: slate.team_news(team).players.union(box.loc[box["team"] == team, "player_id"]) for team in opponents
    }
    matched, unmatched = [], []
    for row in salaries.rows:
        team = spellings.get(team_key(row.team))
        if team and team not in opponents:
            continue
        teams = [team] if team else list(opponents)
        found = [(side, one) for side in teams for one in people.among(row.name, players[side], is_his_team=bool(team))]
        if len(found) == 1:
            matched.append((*row, *found[0]))
        else:
            unmatched.append(f"{row.name} ({row.team})" if row.team else row.name)
    columns = ["site_id", "site_name", "site_team", "position", "roster_position", "salary", "team", "player_id"]
    table = pd.DataFrame(matched, columns=columns).drop(columns="site_team")
    if table.empty:
        raise ValueError("the salary file has no player of these games. Choose its date")
    table = table.merge(box.drop(columns="opponent"), how="left", on=["team", "player_id"])
    fantasy_columns = ["fantasy", "fantasy_sd", "fantasy_low", "fantasy_high"]
    # A player who is on the team but has no row is not expected to play.
    table.loc[table["player"].isna(), [*COUNTS, *fantasy_columns[1:], "play_chance", "predicted_minutes"]] = 0.0
    in_fantasy_points = [*fantasy_columns, "fantasy_if_playing", "actual_fantasy"]
    table.loc[table["roster_position"].isin(CAPTAINS), in_fantasy_points] *= CAPTAIN_FACTOR
    table = table.assign(
        player=table["player"].fillna(table["site_name"]),
        opponent=table["team"].map(opponents),
        fantasy_per_1000=1000 * table["fantasy"] / table["salary"].where(table["salary"] > 0),
    )
    table = table[[*FIRST_COLUMNS, *table.columns.drop(FIRST_COLUMNS)]]
    return Priced(table.sort_values("fantasy", ascending=False, kind="stable", ignore_index=True), unmatched)


def _read(source: files.Source, read: Callable[[bytes], T]) -> T:
    found = list(files.walk([source]))
    if len(found) != 1:
        raise ValueError(f"give one file, not {len(found)}")
    try:
        if isinstance(found[0], Refused):
            raise Refusal(found[0].cause)
        return read(found[0].data)
    except ValueError as error:
        raise ValueError(f"{found[0].name}: {error}") from error
