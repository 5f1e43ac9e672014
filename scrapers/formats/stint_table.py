"""The CSV that `lineups stints` writes."""

import re
from collections.abc import Iterator

from scrapers.formats.common import each_game
from scrapers.game import GAME_TYPES, MAX_PERIODS, Found, Game, Player, Refusal, Rules, Stint, is_league_id
from scrapers.text.tables import Row, Table, select
from scrapers.text.values import dates, number, whole

COUNTS = ("pointsfor", "pointsagainst", "possessionsfor", "possessionsagainst")
COLUMNS = (
    *("gameid", "date", "team", "period", "start", "end", "lineup", "players", *COUNTS),
    *("reason", "gametype", "opponent", "venue", "league", "regulationperiods"),
)
REQUIRED = {"gameid", "team", "period", "start", "end", "lineup"}
# Exports put an apostrophe before text that a spreadsheet would run as a formula.
GUARD = re.compile(r"^'(?='*[=+\-@])")


def read(table: Table) -> Iterator[Found]:
    rows = [
        tuple(GUARD.sub("", cell) if cell.startswith("'") else cell for cell in row) for row in select(table, COLUMNS)
    ]
    date_of = dates(row[1] for row in rows)
    typed = {row[0] for row in rows if row[0] and row[16].lower() == "other"}
    return each_game(
        rows,
        lambda game_id, group: _game(game_id, group, date_of.get(group[0][1])),
        lambda label: label if label in typed else _game_id(label),
    )


def _game_id(label: str) -> str:
    if not label:
        raise Refusal("a row has no game_id")
    # A spreadsheet drops the zeros that the league's ids start with.
    padded = label.removesuffix(".0").zfill(10)
    return padded if is_league_id(padded) and not re.fullmatch(r"20[012]\d[01]\d[0-3]\d", label) else label


def _game(game_id: str, rows: list[Row], date: str | None) -> Game:
    teams = list(dict.fromkeys(row[2] for row in rows))
    game_type, opponent, venue, league, regulation = rows[0][13:]
    if len(teams) > 2 or "" in teams:
        raise Refusal("its rows don't name one or two teams")
    opponent = teams[1] if len(teams) == 2 else opponent
    away, home = (opponent, teams[0]) if venue.lower() == "home" else (teams[0], opponent)
    game = Game(game_id, "stints export", away, home, {}, date=date, venue_known=bool(venue))
    game.league = league.lower() or ("other" if not is_league_id(game_id) else "wnba" if game_id[0] == "1" else "nba")
    game.game_type = game_type.lower() or "regular"
    if game.game_type not in GAME_TYPES:
        raise Refusal(f"its game_type {game_type!r} is not one of {', '.join(GAME_TYPES)}")
    for row in dict.fromkeys(rows):
        ids, names = row[6].split("|"), [name.strip() for name in row[7].split("|")]
        if len(set(ids) - {""}) != 5 or len(ids) != 5:
            raise Refusal(f"the lineup {row[6]!r} is not five players")
        for player_id, name in zip(ids, names if len(names) == 5 else ids, strict=True):
            game.players.setdefault(player_id, Player(name or player_id, row[2]))
        stint = Stint(row[2], whole(row[3]), number(row[4]), number(row[5]), frozenset(ids), reason=row[12])
        counts = [whole(cell) if cell else None for cell in row[8:12]]
        stint.points_for, stint.points_against, stint.possessions_for, stint.possessions_against = counts
        game.stints.append(stint)
    game.stints.sort(key=lambda stint: (stint.team == home, stint.period, stint.start, stint.end))
    game.rules = _rules(game.stints, whole(regulation) if regulation else None)
    _check_whole(game, teams)
    return game


def _rules(stints: list[Stint], regulation: int | None) -> Rules:
    ends = {0: 0.0} | {stint.period: stint.end for stint in stints}
    if sorted(ends) != list(range(len(ends))) or len(ends) > MAX_PERIODS + 1:
        raise Refusal("its periods don't count up from 1")
    periods = regulation or (2 if ends[1] >= 16 * 60 else 4)
    if periods not in ends or periods < 1:
        raise Refusal("it is unfinished or cut off")
    overtime = ends[periods + 1] - ends[periods] if periods + 1 in ends else Rules().overtime_seconds
    return Rules(periods, round(ends[1]), round(overtime))


def _check_whole(game: Game, teams: list[str]) -> None:
    last = max(stint.period for stint in game.stints)
    for team in teams:
        stints = [stint for stint in game.stints if stint.team == team]
        inside = all(game.rules.end(s.period - 1) <= s.start <= s.end <= game.rules.end(s.period) for s in stints)
        if not inside or [0, *(s.end for s in stints)] != [*(s.start for s in stints), game.rules.end(last)]:
            raise Refusal(f"it is unfinished or cut off: the stints of {team} don't cover the game exactly")
    own = [(stint.points_for, stint.points_against) for stint in game.stints if stint.team == teams[0]]
    if all(None not in points for points in own):
        score = sum(points[0] or 0 for points in own), sum(points[1] or 0 for points in own)
        game.final_score = score if teams[0] == game.away else (score[1], score[0])
        if score[0] == score[1] and game.league != "other":
            raise Refusal("it is unfinished or cut off: it stops with the score level")
