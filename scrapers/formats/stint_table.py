"""The CSV that `lineups stints` writes."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats.common import commonest, each_game
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import (
    GAME_TYPES,
    LEAGUE_OF_PREFIX,
    MAX_PERIODS,
    SHORTEST_HALF,
    Found,
    Game,
    Player,
    Refusal,
    Rules,
    Stint,
    is_league_id,
    league_of,
)
from scrapers.teams import team_key
from scrapers.text.tables import records, required, unguarded
from scrapers.text.values import date_reader, number_reader, whole


class Row(NamedTuple):
    game_id: str
    team: str
    period: str
    start: str
    end: str
    lineup: str
    date: str = ""
    players: str = ""
    points_for: str = ""
    points_against: str = ""
    possessions_for: str = ""
    possessions_against: str = ""
    reason: str = ""
    game_type: str = ""
    opponent: str = ""
    venue: str = ""
    league: str = ""
    regulation_periods: str = ""


def read(document: Document, context: Context) -> Iterable[Found] | None:
    if not is_table_with(document, FORMAT.columns):
        return None
    rows = [Row._make(map(unguarded, row)) for row in records(document, Row)]
    date_of = date_reader((row.date for row in rows), context.day_first)
    time_of = number_reader(row.end for row in rows)
    own_ids = {
        row.game_id for row in rows if row.game_id and row.league.lower() not in ("", *LEAGUE_OF_PREFIX.values())
    }
    return each_game(
        rows,
        lambda game_id, group: _game(game_id, group, date_of, time_of, context.unfinished),
        lambda label: label if label in own_ids else _game_id(label),
    )


def _game_id(label: str) -> str:
    if not label:
        raise Refusal("a row has no game_id")
    # A spreadsheet drops the zeros that the league's ids start with.
    padded = label.removesuffix(".0").zfill(10)
    return padded if is_league_id(padded) and not re.fullmatch(r"20[012]\d[01]\d[0-3]\d", label) else label


def _game(
    game_id: str, rows: list[Row], date_of: Callable[[str], str], time_of: Callable[[str], float], so_far: bool
) -> Game:
    head, spelling = rows[0], commonest((team_key(row.team), row.team) for row in rows)
    teams = list(spelling.values())
    if len(teams) > 2 or "" in teams:
        raise Refusal("its rows don't name one or two teams")
    opponent = teams[1] if len(teams) == 2 else head.opponent
    away, home = (opponent, teams[0]) if head.venue.lower() == "home" else (teams[0], opponent)
    game = Game(game_id, "stints export", away, home, {}, venue_known=bool(head.venue))
    game.date = date_of(head.date) if head.date else None
    game.league = head.league.lower() or (league_of(game_id) if is_league_id(game_id) else "other")
    game.game_type = head.game_type.lower() or "regular"
    if game.game_type not in GAME_TYPES:
        raise Refusal(f"its game_type {head.game_type!r} is not one of {', '.join(GAME_TYPES)}")
    for row in dict.fromkeys(rows):
        team = spelling[team_key(row.team)]
        ids, names = row.lineup.split("|"), [name.strip() for name in row.players.split("|")]
        if len(set(ids) - {""}) != 5 or len(ids) != 5:
            raise Refusal(f"the lineup {row.lineup!r} is not five players")
        for player_id, name in zip(ids, names if len(names) == 5 else ids, strict=True):
            game.players.setdefault(player_id, Player(name or player_id, team))
        stint = Stint(team, whole(row.period), time_of(row.start), time_of(row.end), frozenset(ids), reason=row.reason)
        stint.points_for, stint.points_against = _count(row.points_for), _count(row.points_against)
        stint.possessions_for, stint.possessions_against = _count(row.possessions_for), _count(row.possessions_against)
        game.stints.append(stint)
    game.stints.sort(key=lambda stint: (stint.team == home, stint.period, stint.start, stint.end))
    game.rules = _rules(game.stints, _count(head.regulation_periods), so_far)
    _check_whole(game, teams, so_far)
    return game


def _count(cell: str) -> int | None:
    return whole(cell) if cell else None


def _rules(stints: list[Stint], regulation: int | None, so_far: bool) -> Rules:
    ends = {0: 0.0} | {stint.period: stint.end for stint in stints}
    if sorted(ends) != list(range(len(ends))) or not 1 < len(ends) <= MAX_PERIODS + 1:
        raise Refusal("its periods don't count up from 1")
    if so_far and 2 not in ends:
        raise Refusal("it stops in the first period, and so doesn't show how long a period lasts")
    periods = regulation or (2 if ends[1] >= SHORTEST_HALF else 4)
    if periods < 1 or (periods not in ends and not so_far):
        raise Refusal("it is unfinished or cut off")
    shows_overtime = periods + (2 if so_far else 1) in ends
    overtime = ends[periods + 1] - ends[periods] if shows_overtime else Rules().overtime_seconds
    return Rules(periods, round(ends[1]), round(overtime))


def _check_whole(game: Game, teams: list[str], so_far: bool) -> None:
    last = max(stint.period for stint in game.stints)
    # Two teams' stints that stop together are of a game that ended before 0:00. A file that is cut off stops in one's.
    end = max(stint.end for stint in game.stints) if so_far or len(teams) == 2 else game.rules.end(last)
    for team in teams:
        stints = [stint for stint in game.stints if stint.team == team]
        inside = all(game.rules.end(s.period - 1) <= s.start <= s.end <= game.rules.end(s.period) for s in stints)
        if not inside or [0, *(s.end for s in stints)] != [*(s.start for s in stints), end]:
            raise Refusal(f"it is unfinished or cut off: the stints of {team} don't cover the game exactly")
    own = [(stint.points_for, stint.points_against) for stint in game.stints if stint.team == teams[0]]
    if all(None not in points for points in own):
        score = sum(points[0] or 0 for points in own), sum(points[1] or 0 for points in own)
        game.final_score = score if teams[0] == game.away else (score[1], score[0])
        if score[0] == score[1] and game.league != "other" and not so_far:
            raise Refusal("it is unfinished or cut off: it stops with the score level")
    game.unfinished = so_far and not game.rules.is_over(last, end, game.final_score)


FORMAT = Format("Lineups", "The table from `lineups stints`", read, required(Row))
