"""A season from the files that sportsdataverse publishes: ESPN's play-by-play, box scores, schedule and rosters."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
from pyarrow import compute, parquet

from lineups import library
from lineups.importing.adding import add_reading
from lineups.importing.belonging import Competition
from lineups.importing.fetching import Fetched, games_held, season_name
from lineups.importing.report import Imported, count
from lineups.importing.storing import store
from lineups.library.storage import UnreadableSeason
from lineups.season import Season
from lineups.season.calendar import SUMMER_LEAGUES
from lineups.season.nights import is_finished
from scrapers import network
from scrapers.files import File, Progress
from scrapers.formats import hoopr, rosters
from scrapers.formats.espn_plays import GAME_TYPES
from scrapers.network import Missing, Unavailable
from scrapers.reading import Reading, read
from scrapers.teams import league_team, team_code, team_key

# Each league's name in the files' folders, and in its schedule's file.
FOLDERS = {
    "nba": ("nba", "nba"),
    "wnba": ("wnba", "wnba"),
    "college-men": ("mens_college_basketball", "mbb"),
    "college-women": ("womens_college_basketball", "wbb"),
}
PLAYS, BOXES, SCHEDULE, ROSTERS, TRANSACTIONS = "play-by-play", "box scores", "schedule", "rosters", "transactions"
FILES = {
    SCHEDULE: "espn_{folder}_schedules/{short}_schedule_{year}.parquet",
    PLAYS: "espn_{folder}_pbp/play_by_play_{year}.parquet",
    BOXES: "espn_{folder}_player_boxscores/player_box_{year}.parquet",
    ROSTERS: "espn_{folder}_rosters/rosters_{year}.parquet",
}
# The part of the progress bar that each step fills.
STEPS = {SCHEDULE: (0, 0.03), PLAYS: (0.03, 0.4), BOXES: (0.4, 0.45), ROSTERS: (0.45, 0.47), TRANSACTIONS: (0.47, 0.5)}
MOST_GAMES, BATCH_ROWS = 2500, 20_000
GAMES_AT_ONCE = 100
PLAYOFF_DAYS = 70  # after the regular season's last game
SOURCE = "The games are ESPN's, as sportsdataverse publishes them."
# The columns that name a game's teams, as the schedule and the play-by-play have them.
SIDES = {
    f"{side}_{ours}": f"{side}_team_{theirs}"
    for side in ("home", "away")
    for ours, theirs in (("id", "id"), ("abbreviation", "abbrev"), ("location", "name"), ("name", "mascot"))
}
GAME_COLUMNS = ["game_id", "game_date", "season_type"]
SCHEDULE_COLUMNS = ["status_type_completed", "groups_name", "groups_short_name", "groups_is_conference"]


class Wanted(NamedTuple):
    """Which of a season's games to get. By default, all of the regular season's."""

    team: str | None = None
    conference: str | None = None
    game_id: str | None = None
    playoffs: bool = False


def is_behind(season: Competition, today: date) -> bool:
    """Whether the library lacks this season, or games of it that have probably been played."""
    if (name := season_name(season)) not in library.season_files():
        return True
    with suppress(UnreadableSeason):  # it is reported where it is opened
        held = library.shared(name)
        if len(held.schedule):
            return bool(held.schedule["date"].min() < today.isoformat())
        idle = today - date.fromisoformat(max(held.games["date"].dropna(), default=date.min.isoformat()))
        return idle > timedelta(1) and (idle < timedelta(PLAYOFF_DAYS) or not is_finished(held))
    return False


def fetch(
    season: Competition, name: str, wanted: Wanted, progress: Progress, *, timeout: float = 30.0, mix: bool = False
) -> Fetched:
    """Add the finished games that the season of this name lacks, with its schedule and rosters, as one change.

    A file that does not come is told of, and costs none of the others. But no season is begun without its games.
    """
    held = games_held(name, season, mix)
    files, failures = _download(season, wanted, progress, timeout)
    games = _games(files)
    # A preseason has no play-by-play in these files.
    is_over = games["is_over"] & (games["season_type"].map(GAME_TYPES) != "preseason")
    has_not_begun = isinstance(failures.get(PLAYS), Missing) and len(games) and not is_over.any()
    has_failed = PLAYS in failures and not has_not_begun
    if has_failed and (games.empty or not held):
        raise Unavailable(f"nothing was stored, since the play-by-play of {season} did not come: {failures[PLAYS]}")
    chosen, teams = _chosen(games, season, wanted)
    stored = set(held) | {(game.date, *sorted(_codes([game.home, game.away], season))) for game in held.values()}
    lacked = [
        row["game_id"]
        for row in chosen[chosen["has_plays"] & (chosen["is_over"] | ~chosen["is_scheduled"])].to_dict("records")
        if stored.isdisjoint({hoopr.game_id(str(row["game_id"])), _meeting(row, season)})
    ]
    reading = _read(files, lacked, chosen["game_id"], teams, progress)
    # A finished game that did not come is no upcoming game, and a postponed one is no longer on its old date.
    over = {hoopr.game_id(str(key)) for key in games.loc[is_over, "game_id"]}
    absent = over - {game.game_id for game in reading.games} - held.keys()
    reading.fixtures = [fixture for fixture in reading.fixtures if fixture.game_id not in absent]
    relisted = {hoopr.game_id(str(key)) for key in chosen.loc[chosen["is_scheduled"], "game_id"]}

    def add(before: Season | None) -> Imported:
        if before:
            before = replace(before, schedule=before.schedule[~before.schedule["game_id"].isin(relisted)])
        return add_reading(reading, before, mix=mix)

    imported = store(name, add)
    if not imported.season:
        causes = [f"{what}: {cause}" for what, cause in imported.refused[:1]]
        raise ValueError(". ".join([f"nothing was stored, since the files have no such game of {season}", *causes]))
    fetched = Fetched(imported.games_added, imported.refused, _report(name, imported.season, failures))
    if late := (chosen["is_over"] & ~chosen["has_plays"]).sum() * (PLAYS not in failures):
        fetched.notes.append(f"Finished games whose play-by-play is not published, or not yet: {late:,}.")
    fetched.stopped = "No game could be added." if has_failed else ""
    return fetched


def _download(
    season: Competition, wanted: Wanted, progress: Progress, timeout: float
) -> tuple[dict[str, Path], dict[str, Unavailable]]:
    """The library's own copy of each file that came or is unchanged, and why each of the others did not come."""
    folder, short = FOLDERS[season.league]
    year = (season.year or 0) + (season.league not in SUMMER_LEAGUES)
    names = {kind: name.format(folder=folder, short=short, year=year) for kind, name in FILES.items()}
    names |= {TRANSACTIONS: network.TRANSACTIONS} if season.league == "nba" else {}
    files: dict[str, Path] = {}
    failures: dict[str, Unavailable] = {}
    for kind, name in names.items():
        first, last = STEPS[kind]
        path = library.home() / ".downloads" / name
        try:
            network.download(name, path, lambda done: progress(first + (last - first) * done), timeout)  # noqa: B023
        except Unavailable as failure:
            failures[kind] = failure
            continue
        files[kind] = path
        if kind == SCHEDULE:  # so that a wrong choice fails before the large file
            _chosen(_games(files), season, wanted)
    return files, failures


def _games(files: dict[str, Path]) -> pd.DataFrame:
    """A row for each game of the schedule or the play-by-play, under the schedule's columns."""
    columns = [*GAME_COLUMNS, *SIDES, *SCHEDULE_COLUMNS]
    scheduled, played = pd.DataFrame(columns=columns), pd.DataFrame(columns=columns)
    if SCHEDULE in files:
        scheduled = pd.concat(batch.to_pandas() for batch in _batches(files[SCHEDULE], columns))
    if PLAYS in files:
        batches = _batches(files[PLAYS], [*GAME_COLUMNS, *SIDES.values()])
        played = pd.concat(batch.to_pandas().drop_duplicates("game_id") for batch in batches)
        played = played.rename(columns={theirs: ours for ours, theirs in SIDES.items()})
    parts = [part.astype({"game_id": "int64"}) for part in (scheduled, played) if len(part)]
    games = pd.concat(parts or [scheduled]).reindex(columns=columns).drop_duplicates("game_id", ignore_index=True)
    return games.assign(
        is_scheduled=games["game_id"].isin(scheduled["game_id"].astype("int64")),
        has_plays=games["game_id"].isin(played["game_id"].astype("int64")),
        is_over=games["status_type_completed"].eq(True),
    )


def _chosen(games: pd.DataFrame, season: Competition, wanted: Wanted) -> tuple[pd.DataFrame, set[int] | None]:
    """The rows of `_games` that are wanted, and ESPN's ids of the teams asked for, if not all are."""
    teams = None
    if wanted.team:
        teams = _team(games, season, wanted.team)
    if wanted.conference:
        teams = _conference(games, wanted.conference) | (teams or set())
    kinds = games["season_type"].map(GAME_TYPES)
    if wanted.game_id:
        games = games[games["game_id"].map(lambda key: hoopr.game_id(str(key))) == wanted.game_id]
    else:
        games = games[(kinds == "regular") | ((kinds == "playoffs") & wanted.playoffs)]
    if teams is not None:
        games = games[games["home_id"].isin(teams) | games["away_id"].isin(teams)]
    if len(games) > MOST_GAMES:
        raise ValueError(
            f"{season} has {len(games):,} games, and one fetch takes up to {MOST_GAMES:,}. "
            "Choose a part of it with --team or --conference"
        )
    return games, teams


def _team(games: pd.DataFrame, season: Competition, text: str) -> set[int]:
    """The team that a user means: by its code at any site, its place or its whole name."""
    code, found, codes = team_key(league_team(text, season.league) or text), set(), set()
    for side in ("home", "away"):
        columns = [f"{side}_{column}" for column in ("id", "abbreviation", "location", "name")]
        for key, short, place, mascot in games[columns].dropna(subset=columns[:2]).drop_duplicates().to_numpy():
            codes.add(team_code(short, season.league))
            if code in map(team_key, (team_code(short, season.league), str(place), f"{place} {mascot}")):
                found.add(int(key))
    if len(found) != 1:
        known = f"; it has {', '.join(sorted(codes))}" if len(codes) < 50 else ""
        raise ValueError(f"there is {'more than one' if found else 'no'} team {text!r} in {season}{known}")
    return found


def _conference(games: pd.DataFrame, text: str) -> set[int]:
    """The teams that play in a conference's own games."""
    own = games[games["groups_is_conference"].eq(True)].dropna(subset=["groups_name", "groups_short_name"])
    if own.empty:
        raise ValueError("only a college schedule tells the conferences, and none came; choose by --team")
    fits = own[["groups_name", "groups_short_name"]].map(team_key).eq(team_key(text)).any(axis=1)
    if not fits.any():
        raise ValueError(
            f"there is no conference {text!r}; there are {', '.join(sorted(set(own['groups_short_name'])))}"
        )
    return {*own.loc[fits, "home_id"].astype(int), *own.loc[fits, "away_id"].astype(int)}


def _codes(teams: Iterable[object], season: Competition) -> list[str]:
    return [team_code(str(team), season.league) for team in teams]


def _meeting(row: dict[object, object], season: Competition) -> tuple[str, ...]:
    """The date and the teams, which tell a game whatever its id."""
    return str(row["game_date"])[:10], *sorted(_codes([row["home_abbreviation"], row["away_abbreviation"]], season))


def _read(
    files: dict[str, Path], lacked: list[int], listed: Iterable[int], teams: set[int] | None, progress: Progress
) -> Reading:
    """Only the rows and the columns that are needed leave the disk."""
    parts = {
        PLAYS: (hoopr.Row._fields, "game_id", lacked),
        BOXES: (hoopr.BoxRow._fields, "game_id", lacked),
        SCHEDULE: (hoopr.ScheduleRow._fields, "game_id", list(listed)),
        ROSTERS: (rosters.EspnRow._fields, "team_id", teams),
    }
    sources = []
    for kind, (columns, key, values) in parts.items():
        if kind in files and (table := _rows(files[kind], [*columns, key], key, values)).num_rows:
            pieces = [table]
            if kind == PLAYS:  # in pieces, which moves the progress bar and takes less memory
                starts = range(0, len(lacked), GAMES_AT_ONCE)
                pieces = [_among(table, key, lacked[first : first + GAMES_AT_ONCE]) for first in starts]
            sources += [File(files[kind].name, _as_parquet(piece)) for piece in pieces]
    if TRANSACTIONS in files:
        sources.append(File(files[TRANSACTIONS].name, files[TRANSACTIONS].read_bytes()))
    return read(sources, progress=lambda done: progress((1 + done) / 2))


def _batches(path: Path, columns: Collection[str]) -> Iterable[pa.Table]:
    """A file a few rows at a time, with those of the columns that it has. There is always one, if only an empty one."""
    try:
        with parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            present = [name for name in file.schema_arrow.names if name in columns]
            if "game_id" in columns and "game_id" not in present:
                raise pa.ArrowInvalid("it has no column game_id")
            for batch in file.iter_batches(BATCH_ROWS, columns=present, use_threads=False):
                yield pa.Table.from_batches([batch])
            if not file.metadata.num_rows:
                yield file.schema_arrow.empty_table().select(present)
    except (pa.ArrowException, OSError) as error:
        path.unlink()
        raise ValueError(f"nothing was stored, since {path.name} is damaged ({error}). Fetch again") from error


def _rows(path: Path, columns: Collection[str], key: str, values: Collection[int] | None) -> pa.Table:
    return pa.concat_tables(_among(batch, key, values) for batch in _batches(path, columns))


def _among(table: pa.Table, key: str, values: Collection[int] | None) -> pa.Table:
    if values is None:
        return table
    return table.filter(compute.is_in(table[key].cast(pa.int64()), pa.array(list(values), pa.int64())))


def _as_parquet(table: pa.Table) -> bytes:
    file = pa.BufferOutputStream()
    parquet.write_table(table, file)
    return bytes(file.getvalue())


def _report(name: str, season: Season, failures: dict[str, Unavailable]) -> list[str]:
    last = season.games["date"].dropna().max()
    games = f"{count(len(season.games), 'game')}, the last on {last}" if len(season.games) else "no games yet"
    notes = [f"{name} has {games}. Scheduled games to come: {len(season.schedule):,}. {SOURCE}"]
    return notes + [f"The {kind} did not come: {failure}." for kind, failure in failures.items()]
