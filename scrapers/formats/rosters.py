"""Rosters: nba_api's, hoopR's and wehoop's, or a typed table of team and player."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from scrapers.containers import Document
from scrapers.formats import plain_rows
from scrapers.formats.espn_plays import player_id
from scrapers.formats.interface import Context, Format
from scrapers.formats.plain_table import SHIRT_NUMBER
from scrapers.game import MAX_MOVES, MAX_PLAYERS_OF_A_TEAM, Found, Move, MoveSource, Note, Refusal
from scrapers.teams import league_of_teams, team_of_id
from scrapers.text.names import given_first, tidy
from scrapers.text.tables import Table, key, records, required, unguarded
from scrapers.text.values import dates, whole


class LeagueRow(NamedTuple):
    """PlayerIndex, CommonAllPlayers and CommonTeamRoster each have some of these."""

    team_id: str
    person_id: str = ""
    player_id: str = ""
    player: str = ""
    display_first_last: str = ""
    player_first_name: str = ""
    player_last_name: str = ""
    team_abbreviation: str = ""
    position: str = ""
    roster_status: str = ""
    season: str = ""


class EspnRow(NamedTuple):
    athlete_id: str
    display_name: str
    team_abbreviation: str
    team_display_name: str = ""
    position_abbreviation: str = ""
    season: str = ""


class TypedRow(NamedTuple):
    team: str
    player: str = ""
    first_name: str = ""
    last_name: str = ""
    date: str = ""
    position: str = ""


Seasonal = TypeVar("Seasonal", LeagueRow, EspnRow)
LEAGUE_TABLES = (
    {"teamid", "personid", "playerlastname", "rosterstatus"},
    {"teamid", "personid", "displayfirstlast", "rosterstatus"},
    {"teamid", "playerid", "player", "num"},
)
OTHER_SPELLINGS = {
    **dict.fromkeys(("teamname", "teamabbreviation", "teamcode", "tm", "club"), "team"),
    **dict.fromkeys(("playername", "name", "fullname", "athlete"), "player"),
    **dict.fromkeys(("asof", "rosterdate"), "date"),
    "surname": "lastname",
    "pos": "position",
}
# Many other tables have a team and a player. One that is taken for a roster would drop everyone whom it lacks.
OF_GAMES = {"game", "period", "clock", "lineup", "opponent", "matchup", "player1"}
OF_OTHER_LISTS = {
    **dict.fromkeys(("status", "currentstatus", "injurystatus", "injury", "designation"), "an injury report"),
    **dict.fromkeys(("min", "mp", "minutes", "seconds", "pts", "points", "gp", "games"), "statistics"),
    **dict.fromkeys(("predictedseconds", "predictedminutes"), "a forecast"),
}
POSITIONS = {
    **dict.fromkeys(("g", "pg", "sg", "guard", "1", "2"), "guard"),
    **dict.fromkeys(("f", "sf", "pf", "forward", "3", "4"), "forward"),
    **dict.fromkeys(("c", "center", "centre", "5"), "center"),
}
MAX_TEAMS = 1000


def is_header(keys: list[str]) -> bool:
    """Whether these columns are those of any roster."""
    return _is_leagues(keys) or required(EspnRow).issubset(keys) or _is_typed(keys) or bool(_lacked(keys))


def read(document: Document, context: Context) -> Iterable[Found] | None:
    if not isinstance(document, Table) or not is_header(keys := document.keys):
        return None
    if not OF_GAMES.isdisjoint(plain_rows.standard(keys)):
        return None
    if _is_leagues(keys):
        return _league_roster(_limited(document))
    if required(EspnRow).issubset(keys):
        return _espn_roster(_limited(document))
    if lacked := _lacked(keys):
        if context.part:
            return None
        raise Refusal(f"it looks like a roster, but lacks the column {lacked}")
    if other := next((name for name in document.header if key(name) in OF_OTHER_LISTS), None):
        if context.part:  # one of several tables, such as a sheet of totals
            return None
        raise Refusal(
            f"it has the column {other}, so it looks like {OF_OTHER_LISTS[key(other)]}; "
            "if it is a roster, keep only its team, player, date and position"
        )
    return _typed_roster(_limited(document), context)


def _is_leagues(keys: list[str]) -> bool:
    return any(columns.issubset(keys) for columns in LEAGUE_TABLES)


def _is_typed(keys: list[str]) -> bool:
    present = set(_standard(keys))
    # BoxScoreSummaryV2's inactive players have a team and a last name too.
    return "team" in present and ("player" in present or ("lastname" in present and "teamid" not in present))


def _lacked(keys: list[str]) -> str:
    """The column that a table of positions lacks to be a roster, if it has the other."""
    present = set(_standard(keys))
    lacked = {"team", "player"} - present
    return min(lacked) if "position" in present and len(lacked) == 1 and not _is_typed(keys) else ""


def _standard(keys: list[str]) -> list[str]:
    return [name if OTHER_SPELLINGS.get(name) in keys else OTHER_SPELLINGS.get(name, name) for name in keys]


def _limited(table: Table) -> Table:
    rows = list(islice(table.rows, MAX_MOVES + 1))
    if len(rows) > MAX_MOVES:
        raise Refusal(f"it has more than {MAX_MOVES:,} rows, the limit for rosters")
    return Table(table.header, iter(rows))


def _league_roster(table: Table) -> Iterator[Found]:
    rows, notes = _latest_season(list(records(table, LeagueRow)))
    moves, has_status = [], "rosterstatus" in table.keys
    if "playerlastname" in table.keys:
        notes.append(Note("unsigned players may be listed under their last teams, as in any PlayerIndex"))
    for row in rows:
        is_signed = not has_status or (row.roster_status and whole(row.roster_status))
        if is_signed and row.team_id and whole(row.team_id):
            league, team = team_of_id(whole(row.team_id), row.team_abbreviation)
            name = row.player or row.display_first_last or f"{row.player_first_name} {row.player_last_name}"
            moves.append(_listed("", team, str(whole(row.person_id or row.player_id)), name, row.position, league))
    if len(moves) < len(rows):
        notes.append(Note(f"players who are on no team's roster were left out: {len(rows) - len(moves):,}"))
    yield from _checked(moves)
    yield from notes


def _espn_roster(table: Table) -> Iterator[Found]:
    rows, notes = _latest_season([row for row in records(table, EspnRow) if row.athlete_id and row.team_abbreviation])
    moves = []
    for row in rows:
        # A college can have an NBA team's code, but not its name.
        league = league_of_teams([row.team_display_name], "college") if row.team_display_name else ""
        team, own_id = row.team_abbreviation.upper(), player_id(row.athlete_id)
        moves.append(_listed("", team, own_id, row.display_name, row.position_abbreviation, league))
    yield from _checked(moves)
    yield from notes


def _typed_roster(table: Table, context: Context) -> Iterator[Found]:
    keys = _standard(table.keys)
    rows = list(records(Table(keys, table.rows), TypedRow))
    iso = dates((row.date for row in rows), context.day_first)
    moves, team, date = [], "", ""
    for row in rows:
        name = given_first(SHIRT_NUMBER.sub(r"#\1", unguarded(row.player)) or f"{row.first_name} {row.last_name}")
        # As in a plain table, a blank team or date repeats the row above.
        team, date = tidy(unguarded(row.team)) or team, iso.get(row.date, date)
        if name and not team:
            raise Refusal(f"{name[:40]!r} has no team")
        if name:
            moves.append(_listed(date, team, "", name, row.position))
    yield from _checked(moves)
    used = {key(name) for name in TypedRow._fields}
    if unused := [name for name, own in zip(table.header, keys, strict=True) if own and own not in used]:
        yield Note(f"these columns were not used: {', '.join(unused)}")


def _latest_season(rows: list[Seasonal]) -> tuple[list[Seasonal], list[Note]]:
    """The rows of the last season in a table that may have several, and a note if it has."""
    latest = max((row.season for row in rows), default="")
    kept = [row for row in rows if row.season == latest]
    return kept, [Note(f"only the rosters of its latest season, {latest}, were read")] if kept != rows else []


def _listed(date: str, team: str, key: str, name: str, position: str, league: str = "") -> Move:
    """Of two positions, as in G-F, the first is his main one."""
    known = (POSITIONS[word] for word in re.findall(r"\w+", position.lower()) if word in POSITIONS)
    source = MoveSource.ROSTER if date else MoveSource.UNDATED_ROSTER
    return Move(date, team, key, tidy(name) or key, "listed", source, "", next(known, ""), league)


def _checked(moves: list[Move]) -> list[Move]:
    if len({move.team for move in moves}) > MAX_TEAMS:
        raise Refusal(f"it has more than {MAX_TEAMS:,} teams, the limit for rosters")
    sizes = Counter(team for team, _ in {(move.team, move.player_id or move.name) for move in moves})
    for team, size in sizes.most_common(1):
        if size > MAX_PLAYERS_OF_A_TEAM:
            raise Refusal(f"{team} would have more than {MAX_PLAYERS_OF_A_TEAM} players, the limit for one season")
    return moves


FORMAT = Format(
    "Rosters",
    "PlayerIndex, CommonTeamRoster or CommonAllPlayers, hoopR's or wehoop's rosters, or a table of team and player",
    read,
)
