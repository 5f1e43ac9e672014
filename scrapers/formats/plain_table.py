"""A team's own records: a row each time its five changes, and at the start of each period."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from scrapers.formats.common import each_game, running_score
from scrapers.game import MAX_PERIODS, Found, Game, Player, Refusal, Rules, Stint
from scrapers.names import id_from_name, tidy
from scrapers.tables import Row, Table, select
from scrapers.values import clocks, dates, whole

SOURCE = "plain table"
PLACES = [f"player{place}" for place in range(1, 6)]
COLUMNS = (
    "game",
    "date",
    "team",
    "period",
    "clock",
    "opponent",
    "venue",
    "score",
    "teamscore",
    "opponentscore",
    "gametype",
    *PLACES,
)
REQUIRED = {"game", "team", "period", "clock", *PLACES}
OTHER_SPELLINGS = {
    **dict.fromkeys(("gameid", "gameno", "gamenumber", "match"), "game"),
    **dict.fromkeys(("quarter", "half", "qtr"), "period"),
    **dict.fromkeys(("time", "timeleft", "timeremaining", "gameclock"), "clock"),
    **dict.fromkeys(("scorefor", "pointsfor", "ourscore", "teampoints"), "teamscore"),
    **dict.fromkeys(("scoreagainst", "pointsagainst", "oppscore", "theirscore", "opponentpoints"), "opponentscore"),
    "gamedate": "date",
    "opp": "opponent",
    "homeaway": "venue",
    "runningscore": "score",
    **{f"p{place}": f"player{place}" for place in range(1, 6)},
}
VENUES = {
    "h": "home",
    "home": "home",
    "a": "away",
    "away": "away",
    "road": "away",
    "@": "away",
    "n": "",
    "neutral": "",
    "": "",
}
NO_OPENING_ROW = "no row gives the five that started the period"
SHORTEST_HALF = 16 * 60


class Lengths(NamedTuple):
    """What the user says of the game's length. What is `None` is read from the table."""

    periods: int | None = None
    period_minutes: float | None = None
    overtime_minutes: float | None = None


class Entry(NamedTuple):
    period: int
    time: float
    five: frozenset[str]
    score: tuple[int, int] | None


def standard(keys: list[str]) -> list[str]:
    present = set(keys)
    return [name if OTHER_SPELLINGS.get(name) in present else OTHER_SPELLINGS.get(name, name) for name in keys]


def read(table: Table, lengths: Lengths) -> Iterator[Found]:
    rows = _filled_down(list(select(Table(standard(table.keys), table.rows), COLUMNS)))
    date_of = dates(row[1] for row in rows)
    teams: dict[str, str] = {}
    for name in (tidy(row[column]) for column in (2, 5) for row in rows):
        teams.setdefault(name.casefold(), name)
    # One label on two dates, or for two teams that don't name each other, is still told apart by its date.
    keyed = []
    for label, date, team, period, clock, opponent, *rest in rows:
        date, team, opponent = date_of.get(date, ""), teams[tidy(team).casefold()], teams[tidy(opponent).casefold()]
        keyed.append((re.sub(r"^(\d+)[.,]0$", r"\1", tidy(label)), date, team, period, clock, opponent, *rest))
    days = Counter(label for label, _ in {row[:2] for row in keyed})
    keyed = [(f"{row[0]} ({row[1]})" if days[row[0]] > 1 else row[0], *row[1:]) for row in keyed]
    return each_game(keyed, lambda label, group: _game(label, group, lengths), str)


def _filled_down(rows: list[Row]) -> list[Row]:
    """People write the game, date, team and period once, and leave them blank below."""
    filled: list[Row] = []
    for row in rows:
        if sum(map(bool, row)) <= 2 and not row[4]:
            continue  # a note or a total
        above = filled[-1] if filled and row[0] in ("", filled[-1][0]) else ("",) * 4
        filled.append((*(cell or default for cell, default in zip(row[:4], above, strict=False)), *row[4:]))
    return filled


def _game(label: str, rows: list[Row], lengths: Lengths) -> Game:
    teams = list(dict.fromkeys(row[2] for row in rows))
    if not label or "" in teams:
        raise Refusal("its first row lacks the game or the team")
    if len(teams) > 2:
        raise Refusal(f"it has rows for more than two teams: {', '.join(teams[:5])}")
    opponent = teams[1] if len(teams) == 2 else next((row[5] for row in rows if row[5]), "")
    if unknown := {row[6] for row in rows if row[6].lower() not in VENUES}:
        raise Refusal(f"the venue {min(unknown)!r} is not home, away or neutral")
    at_home = next(
        ((row[2] == teams[0]) == (venue == "home") for row in rows if (venue := VENUES[row[6].lower()])), None
    )
    away, home = (opponent, teams[0]) if at_home else (teams[0], opponent)
    game = Game(label, SOURCE, away, home, {}, date=rows[0][1] or None, league="other", venue_known=at_home is not None)
    kind = next((row[10].lower() for row in rows if row[10]), "regular")
    game.game_type = "playoffs" if re.match("play|post", kind) else "preseason" if kind.startswith("pre") else "regular"
    clock = clocks(row[4] for row in rows)
    game.rules, counts_up = _rules(rows, clock, lengths)
    entries = {team: _entries(game, [row for row in rows if row[2] == team], rows, clock, counts_up) for team in teams}
    last = max(entry.period for team in teams for entry in entries[team])
    for team in teams:
        game.stints += _stints(game.rules, team, entries[team], last)
        if (final := entries[team][-1]).score and final.time == game.rules.end(last):
            game.final_score = final.score if team == away else final.score[::-1]
    return game


def _period(text: str, regulation: int) -> int:
    overtime = re.fullmatch(r"(\d?) ?(?:ot|overtime) ?(\d?)", text.lower())
    number = re.fullmatch(r"(?:[qhp]\D*)?(\d\d?)(?:[.,]0|\D*)", text.lower())
    period = regulation + int(overtime[1] or overtime[2] or 1) if overtime else int(number[1]) if number else 0
    if not 1 <= period <= MAX_PERIODS:
        raise Refusal(f"{text!r} is not a period such as 1, Q2 or OT")
    return period


def _rules(rows: list[Row], clock: dict[str, float], lengths: Lengths) -> tuple[Rules, bool]:
    """The game's length, and whether its clock counts up."""
    opening = [clock[row[4]] for row in rows if _period(row[3], MAX_PERIODS // 2) == 1]
    counts_up = bool(opening) and opening[0] == 0 and opening == sorted(opening) and len({row[2] for row in rows}) == 1
    counts_up = counts_up or all(
        clock[next(row[4] for row in rows if row[2:4] == key)] == 0 for key in {row[2:4] for row in rows}
    )
    length = lengths.period_minutes * 60 if lengths.period_minutes else 0 if counts_up else max(opening, default=0)
    if not length or (not lengths.period_minutes and length % 60):
        raise Refusal("its first row does not show how long a period lasts; set the period's length")
    periods = lengths.periods or (2 if length >= SHORTEST_HALF else 4)
    extra = [clock[row[4]] for row in rows if _period(row[3], periods) > periods and not counts_up]
    overtime = (lengths.overtime_minutes or -(-max(extra, default=0) // 60) or 5) * 60
    return Rules(periods, round(length), round(overtime)), counts_up


def _entries(game: Game, rows: list[Row], all_rows: list[Row], clock: dict[str, float], counts_up: bool) -> list[Entry]:
    team = rows[0][2]
    rivals = {id_from_name(name, "") for row in all_rows if row[2] != team for name in row[11:] if name}
    entries = []
    for row in rows:
        where = f"the row of {team} at {row[4]} in period {row[3]}"
        period = _period(row[3], game.rules.periods)
        length = game.rules.length(period)
        if clock[row[4]] > length:
            raise Refusal(f"{where} is outside a period of {length / 60:g} minutes")
        time = game.rules.end(period - 1) + (clock[row[4]] if counts_up else length - clock[row[4]])
        names = [re.sub(r"^#?(\d+)(?:[.,]0)?$", r"#\1", tidy(name)) for name in row[11:] if name]
        five = {id_from_name(name, team, id_from_name(name, "") in rivals): name for name in names}
        # A row with no players only gives the score.
        if names and len(five) != 5:
            raise Refusal(f"{where} has {len(five)} different players, not five")
        for player_id, name in five.items():
            game.players.setdefault(player_id, Player(name, team))
        score = (whole(row[8]), whole(row[9])) if row[8] and row[9] else running_score(row[7])
        if row[7] and not score:
            raise Refusal(f"{where} has the score {row[7]!r}; use two columns, team_score and opponent_score")
        entries.append(Entry(period, round(time, 2), frozenset(five), score))
    return sorted(entries, key=lambda entry: entry[:2])


def _stints(rules: Rules, team: str, entries: list[Entry], last: int) -> list[Stint]:
    if entries[0].time or not entries[0].five:
        raise Refusal(f"no row gives the starters of {team}")
    if entries[-1].period < rules.periods:
        raise Refusal(f"it is unfinished: {team} has no row in period {rules.periods}. For halves, set two periods")
    if any(entry.score for entry in entries) and not entries[0].score:
        entries[0] = entries[0]._replace(score=(0, 0))
    scores = [entry.score for entry in entries if entry.score]
    for before, after in pairwise(scores):
        if after[0] < before[0] or after[1] < before[1]:
            raise Refusal(f"the score of {team} falls from {before[0]}-{before[1]} to {after[0]}-{after[1]}")
    opened = {entry.period for entry in entries if entry.five and entry.time == rules.end(entry.period - 1)}
    unopened = [
        Entry(number, rules.end(number - 1), frozenset(), None) for number in range(1, last + 1) if number not in opened
    ]
    entries = sorted([*unopened, *entries, Entry(last + 1, rules.end(last), frozenset(), None)], key=lambda e: e[:2])
    score_at = {entry.time: entry.score for entry in entries if entry.score}

    stints: list[Stint] = []
    five = entries[0].five
    for entry, following in pairwise(entries):
        five = entry.five or five
        if entry.time == following.time:
            continue
        if not stints or (stints[-1].period, stints[-1].five) != (entry.period, five):
            carried = entry.time == rules.end(entry.period - 1) and entry.period not in opened
            stints.append(Stint(team, entry.period, entry.time, entry.time, five, reason=NO_OPENING_ROW * carried))
        stints[-1].end = following.time
    for stint in stints:
        if (start := score_at.get(stint.start)) and (end := score_at.get(stint.end)):
            stint.points_for, stint.points_against = end[0] - start[0], end[1] - start[1]
    return stints
