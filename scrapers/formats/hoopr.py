"""hoopR's and wehoop's tables of ESPN's plays, of players' box scores, and of schedules."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats.common import commonest, each_game
from scrapers.formats.espn_plays import GAME_TYPES, SHOWPIECE, Play, add_events, kind_of, player_id
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import (
    CAN_NAME_THE_BENCH,
    HALVES,
    SHORT_QUARTERS,
    Box,
    BoxLine,
    Fixture,
    Found,
    Game,
    Kind,
    Player,
    Rules,
)
from scrapers.teams import full_name, league_team, team_code
from scrapers.text.tables import records, required
from scrapers.text.values import clocks, date_reader, is_true, number, whole


class Row(NamedTuple):
    game_id: str
    game_date: str
    period_number: str
    clock_display_value: str
    type_text: str
    text: str
    team_id: str
    athlete_id_1: str
    scoring_play: str
    score_value: str
    away_score: str
    home_score: str
    away_team_id: str
    away_team_abbrev: str
    home_team_id: str
    home_team_abbrev: str
    athlete_id_2: str = ""
    athlete_id_3: str = ""
    shooting_play: str = ""
    coordinate_x_raw: str = ""
    coordinate_y_raw: str = ""
    season_type: str = ""
    away_team_name: str = ""
    home_team_name: str = ""
    away_team_mascot: str = ""
    home_team_mascot: str = ""
    game_play_number: str = ""
    points_attempted: str = ""
    athlete_name_1: str = ""
    athlete_name_2: str = ""


class BoxRow(NamedTuple):
    game_id: str
    game_date: str
    athlete_id: str
    athlete_display_name: str
    team_abbreviation: str
    minutes: str
    starter: str


class ScheduleRow(NamedTuple):
    game_id: str
    game_date: str
    season_type: str
    home_abbreviation: str
    away_abbreviation: str
    home_display_name: str = ""
    away_display_name: str = ""
    status_type_name: str = ""
    notes_headline: str = ""
    type_abbreviation: str = ""
    neutral_site: str = ""


CALLED_OFF = re.compile(r"postponed|cancel|forfeit", re.IGNORECASE)
SHOWPIECES = ("CC", "ALLSTAR")  # a cup's final, and an all-star game
# Where the text names the row's first and second athlete.
NAMED = [
    re.compile(pattern)
    for pattern in (
        r"(?P<first>.+) enters the game for (?P<second>.+)",
        r"(?P<first>.+) subbing (?:in|out) for",
        r"(?P<second>.+) blocks (?P<first>.+?) ?'s ",
        r"(?P<first>.+?) (?:makes|made|misses|missed) .*?(?:\((?P<second>.+) assists\)|$)",
        r"(?P<first>.+?) (?:[OoDd]e?ff?ensive [Rr]ebound|(?:personal|shooting) foul|Steal|Block|Turnover)",
        r"Foul on (?P<first>.+?)\.?$",
    )
]
MONTHS_WITHOUT_COLLEGE_GAMES = ("05", "06", "07", "08", "09")


def read(document: Document, context: Context) -> Iterable[Found] | None:
    if is_table_with(document, FORMAT.columns):
        rows = list(records(document, Row))
        date_of = date_reader((row.game_date for row in rows), context.day_first)
        return each_game(rows, lambda key, group: _game(key, group, date_of), game_id)
    if is_table_with(document, required(BoxRow)):
        lines = list(records(document, BoxRow))
        date_of = date_reader((line.game_date for line in lines), context.day_first)
        return each_game(lines, lambda key, group: _box(key, group, date_of), game_id)
    if is_table_with(document, required(ScheduleRow)):
        fixtures = [row for row in records(document, ScheduleRow) if not CALLED_OFF.search(row.status_type_name)]
        date_of = date_reader((row.game_date for row in fixtures), context.day_first)
        hosts = {row.home_display_name for row in fixtures}
        league = next((own for own in ("nba", "wnba") if any(league_team(name, own) for name in hosts)), "")
        return each_game(fixtures, lambda key, group: _fixture(key, group[-1], league, date_of), game_id)
    return None


def game_id(label: str) -> str:
    return f"espn-{whole(label)}"


def _fixture(key: str, row: ScheduleRow, league: str, date_of: Callable[[str], str]) -> Fixture:
    """Teams that are not settled yet, and the sides of an all-star game, are left empty. A college has no `league`."""
    names, codes = (row.home_display_name, row.away_display_name), (row.home_abbreviation, row.away_abbreviation)
    teams = [league_team(name, league) or "" for name in names] if league else [code.upper() for code in codes]
    # College tournaments have finals too, and those count.
    is_showpiece = row.type_abbreviation in SHOWPIECES or (league and SHOWPIECE.search(row.notes_headline))
    if not all(teams) or "TBD" in teams:
        teams = ["", ""]
    game_type = "other" if is_showpiece else GAME_TYPES.get(whole(row.season_type), "other")
    return Fixture(key, date_of(row.game_date), teams[0], teams[1], game_type, not league and is_true(row.neutral_site))


def _league(row: Row, date: str, rules: Rules) -> str:
    """The tables don't name their league, but the length of its periods and its teams tell."""
    if rules == Rules():
        return "nba"
    away = _fits_the_wnba(row.away_team_abbrev, row.away_team_name, row.away_team_mascot)
    home = _fits_the_wnba(row.home_team_abbrev, row.home_team_name, row.home_team_mascot)
    # Colleges share codes and places with the WNBA, as Indiana does, so without its mascot one team proves nothing.
    by_teams = (away and home) or (away and row.away_team_mascot) or (home and row.home_team_mascot)
    # The sides of an all-star game are in no list.
    if by_teams or date[5:7] in MONTHS_WITHOUT_COLLEGE_GAMES:
        return "wnba"
    return "college-men" if rules == HALVES else "college-women"


def _fits_the_wnba(code: str, place: str, mascot: str) -> bool:
    """Whether the WNBA has a team of this code, and of this place and mascot where they are given."""
    name = full_name(code, "wnba")
    return name is not None and name.startswith(place) and name.endswith(mascot)


def _game(key: str, rows: list[Row], date_of: Callable[[str], str]) -> Game:
    # The file's order holds, since `sequence_number` is not it. Only a row's own number tells a repeat.
    if rows[0].game_play_number:
        rows = list(dict.fromkeys(rows))
    head = rows[0]
    date, longest = date_of(head.game_date), max(clocks(row.clock_display_value for row in rows).values())
    rules = next((rules for rules in (SHORT_QUARTERS, Rules()) if longest <= rules.period_seconds), HALVES)
    league = _league(head, date, rules)
    away, home = team_code(head.away_team_abbrev, league), team_code(head.home_team_abbrev, league)
    game = Game(key, FORMAT.name, away, home, {}, date=date, league=league, rules=rules)
    game.game_type = GAME_TYPES.get(whole(head.season_type or "2"), "other")
    game.team_names = {away: head.away_team_name, home: head.home_team_name}
    teams = {whole(head.away_team_id): away, whole(head.home_team_id): home}
    plays = [_play(row, teams) for row in rows]
    listed = {
        pair
        for row in rows
        for pair in ((row.athlete_id_1, row.athlete_name_1), (row.athlete_id_2, row.athlete_name_2))
    }
    game.players = _players(plays, {player_id(athlete): name for athlete, name in sorted(listed) if name})
    add_events(game, plays)
    return game


def _play(row: Row, teams: dict[int, str]) -> Play:
    return Play(
        period=row.period_number,
        clock=row.clock_display_value,
        type=row.type_text,
        text=row.text,
        team=teams.get(whole(row.team_id), "") if row.team_id else "",
        first=player_id(row.athlete_id_1),
        second=player_id(row.athlete_id_2),
        third=player_id(row.athlete_id_3),
        shooting=is_true(row.shooting_play),
        scoring=is_true(row.scoring_play),
        value=row.score_value if row.score_value and whole(row.score_value) else row.points_attempted,
        x=row.coordinate_x_raw,
        y=row.coordinate_y_raw,
        score=(whole(row.away_score), whole(row.home_score)) if row.away_score and row.home_score else None,
    )


def _players(plays: list[Play], listed: dict[str, str]) -> dict[str, Player]:
    """Everyone who acts, under the name that newer tables have `listed`, or else that the text gives him."""
    teams, names = [], []
    for play in plays:
        kind = kind_of(play)
        if not play.team or kind in CAN_NAME_THE_BENCH:
            continue
        teams.append((play.first, play.team))
        if kind is Kind.SUBSTITUTION or play.scoring:
            teams.append((play.second, play.team))
        if match := next(filter(None, (pattern.match(play.text) for pattern in NAMED)), None):
            names += [(getattr(play, place), name) for place, name in match.groupdict().items() if name]
    name_of = commonest(names) | listed
    return {key: Player(name_of.get(key, key), team) for key, team in commonest(teams).items() if key}


def _box(key: str, rows: list[BoxRow], date_of: Callable[[str], str]) -> Box:
    lines = [
        BoxLine(
            player_id(row.athlete_id),
            row.athlete_display_name,
            row.team_abbreviation.upper(),
            number(row.minutes or "0") * 60,
            is_true(row.starter),
        )
        for row in dict.fromkeys(rows)
        if row.athlete_id
    ]
    return Box(key, lines, date_of(rows[0].game_date))


FORMAT = Format(
    "hoopR and wehoop", "The play-by-play table, and the player box table or the schedule", read, required(Row)
)
