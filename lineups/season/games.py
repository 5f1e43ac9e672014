"""The season's games as each team sees them, and their stints."""

from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineups.cache import memoize
from lineups.season.schema import Season, as_text
from lineups.season.units import members
from scrapers.game import Rules, Stat

HOW_TO_DATE = (
    "Import the league's schedule (LeagueGameLog, or a CSV with game_id and date) into the season, or give a plain "
    "table a date column."
)
NO_GAMES = "this season has no games yet, only a schedule or rosters. Import its play-by-play, or choose another season"
# Since 2023-24 the NBA numbers its cup games first. A regular-season id is 002, the year, and five digits.
IDS_OUT_OF_ORDER = r"002(?:2[3-9]|3\d|4[0-5])\d{5}"


def team_games(season: Season, *, playoffs: bool = False, regulation_only: bool = False) -> pd.DataFrame:
    """The games that models and figures use: a row for each team and game, with `number` counting from 1.

    They are the regular season, and the playoffs if asked. A season with no regular games uses what it has.
    Beside the columns of `games` it has `team`, `opponent`, `venue` and `regulation_seconds`.
    """
    return _team_games(season, playoffs, regulation_only).copy(deep=False)


@memoize()
def _team_games(season: Season, playoffs: bool, regulation_only: bool) -> pd.DataFrame:
    games = season.games
    choices = (["regular", "playoffs"] if playoffs else ["regular"], ["playoffs"], ["preseason", "other"])
    kinds = next((kinds for kinds in choices if games["game_type"].isin(kinds).any()), [])
    games = games[games["game_type"].isin(kinds)]
    if regulation_only:
        games = games[games["periods"] == games["regulation_periods"]]
    rows = with_sides(games.merge(season.stints.loc[season.stints["stint"] == 0, ["game_id", "team"]]))
    return rows.assign(
        number=rows.groupby("team").cumcount() + 1,
        regulation_seconds=rows["regulation_periods"] * rows["period_seconds"],
    )


def rules_of(game: pd.Series | dict[Any, Any]) -> Rules:
    """The periods of one game, from its row."""
    return Rules(*(int(game[column]) for column in ("regulation_periods", "period_seconds", "overtime_seconds")))


def require_games(season: Season) -> Season:
    """The season, or a `ValueError` if it has no games yet."""
    if season.games.empty:
        raise ValueError(NO_GAMES)
    return season


def require_order(games: pd.DataFrame) -> None:
    """Refuse rows of `team_games` if a team's cannot be put in the order of play."""
    if not games["date"].hasnans:
        return
    undated = games[games["date"].isna() & games["team"].duplicated(keep=False)]
    unordered = undated.loc[undated["game_id"].str.fullmatch(IDS_OUT_OF_ORDER), "game_id"].unique()
    if len(unordered):
        raise ValueError(
            f"there is no date for {len(unordered):,} of these games, such as {unordered[0]}, and since 2023-24 the "
            "NBA's ids are not in the order of play. Add the league's schedule (LeagueGameLog, or a CSV with game_id "
            "and date) on the Your data page, or with lineups import SCHEDULE"
        )


def all_games(season: Season) -> pd.DataFrame:
    """Every game by date, with undated ones last: `game_id`, `date`, `away`, `home`, and whether it is `played`.

    Those not played are the ones that the season knows only from a schedule.

    season: the season.
    """
    columns = ["game_id", "date", "away", "home"]
    played, to_come = season.games[columns].assign(played=True), season.schedule[columns].dropna().assign(played=False)
    return pd.concat([played, to_come]).sort_values("date", kind="stable", ignore_index=True)


@memoize()
def main_team(season: Season) -> str | None:
    """The team whose season this is: the only one that plays in most of its games. A league has none."""
    counts = season.stints.loc[season.stints["stint"] == 0, "team"].value_counts()
    leaders = counts.index[(counts == counts.max()) & (counts > len(season.games) / 2)]
    return str(leaders[0]) if len(leaders) == 1 else None


def team_stints(season: Season, games: pd.DataFrame) -> pd.DataFrame:
    """The stints of some rows of `team_games`."""
    rows = _stint_rows(season)
    keys = zip(games["game_id"].tolist(), games["team"].tolist(), strict=True)
    return season.stints.take(np.array([row for key in keys for row in rows[key]], dtype=np.intp))


@memoize()
def _stint_rows(season: Season) -> dict[tuple[str, str], range]:
    """The rows of `stints`, by game id and team."""
    firsts = season.stints[["game_id", "team"]].reset_index(drop=True)[season.stints["stint"].to_numpy() == 0]
    spans = map(range, firsts.index, [*firsts.index[1:], len(season.stints)])
    return dict(zip(firsts.itertuples(index=False, name=None), spans, strict=True))


def seconds_played(season: Season, game_id: str, team: str, by: str, time: float) -> dict[str, float]:
    """What each "lineup", or else each player, of a team played in a stored game after `time` seconds."""
    stints = season.stints
    rows = _stint_rows(season).get((game_id, team), range(0))
    starts, ends = (stints[edge].to_numpy()[rows].tolist() for edge in ("start", "end"))
    seconds: dict[str, float] = {}
    for start, end, lineup in zip(starts, ends, stints["lineup"].array[rows.start : rows.stop], strict=True):
        if end > max(start, time):
            for key in [lineup] if by == "lineup" else members(lineup):
                seconds[key] = seconds.get(key, 0) + end - max(start, time)
    return {key: round(own, 6) for key, own in seconds.items()}


def of_games(season: Season, table: str, games: pd.DataFrame) -> pd.DataFrame:
    """The stints, the plays or the events, of both teams, in these games."""
    rows = game_rows(season, table)
    spans = sorted((rows[game] for game in games["game_id"].unique().tolist() if game in rows), key=attrgetter("start"))
    if spans and sum(map(len, spans)) == spans[-1].stop - spans[0].start:  # a slice is no copy
        return season.tables[table].iloc[spans[0].start : spans[-1].stop]
    return season.tables[table].take(np.concatenate([np.arange(span.start, span.stop) for span in [range(0), *spans]]))


@memoize()
def game_rows(season: Season, table: str) -> dict[str, range]:
    """The rows of a table, by game id."""
    ids = season.tables[table]["game_id"].array
    firsts = [0, *(np.flatnonzero(ids[1:] != ids[:-1]) + 1).tolist()] if len(ids) else []
    return dict(zip(ids[firsts].tolist(), map(range, firsts, [*firsts[1:], len(ids)]), strict=True))


@memoize()
def games_with_plays(season: Season) -> frozenset[str]:
    """The ids of the games whose score is known play by play."""
    return frozenset(game_rows(season, "plays"))


@memoize()
def games_with_events(season: Season) -> frozenset[str]:
    """The ids of the games whose shots, rebounds, fouls and so on are known."""
    return frozenset(game_rows(season, "events"))


@memoize()
def fouls_of(season: Season) -> pd.DataFrame:
    """The rows of `events` that are a player's fouls, with plain text."""
    events = season.events
    return as_text(events[(events["kind"] == Stat.FOUL) & (events["player_id"] != "")])


def stint_positions(stints: pd.DataFrame, rows: pd.DataFrame) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For plays or events, where the team's stint and its opponent's stand among `stints`, which has their games."""
    firsts = np.flatnonzero(stints["stint"] == 0)
    sides = stints[["game_id", "team"]].take(firsts)
    opening = np.flatnonzero(~sides["game_id"].duplicated())
    codes, games = pd.factorize(rows["game_id"])
    first_side = opening[pd.Index(sides["game_id"].take(opening)).get_indexer(games)][codes]
    team, teams = pd.factorize(rows["team"])
    second = team != teams.get_indexer(pd.Index(sides["team"]))[first_side]
    own, other = firsts[first_side + second], firsts[first_side + 1 - second]
    return own + rows["stint"].to_numpy(), other + rows["opponent_stint"].to_numpy()


def with_sides(rows: pd.DataFrame) -> pd.DataFrame:
    """Add `opponent` and `venue` (home, away or missing) to rows that have a `team` and its game's columns."""
    at_home = rows["team"] == rows["home"]
    venue = at_home.map({True: "home", False: "away"}).astype("str").where(rows["venue_known"])
    return rows.assign(opponent=rows["away"].where(at_home, rows["home"]), venue=venue)
