"""A team's own records: a row each time its five changes, and at the start of each period."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from scrapers.formats.common import each_game, running_score
from scrapers.formats.plain_clock import Lengths, Timing, timing
from scrapers.game import Found, Game, Player, Refusal, Rules, Stint
from scrapers.text.names import id_from_name, tidy
from scrapers.text.tables import Row, Table, select
from scrapers.text.values import dates, whole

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
    **dict.fromkeys(("scorefor", "pointsfor", "ourscore", "teampoints", "us"), "teamscore"),
    **dict.fromkeys(
        ("scoreagainst", "pointsagainst", "oppscore", "theirscore", "opponentpoints", "them"), "opponentscore"
    ),
    "gamedate": "date",
    **dict.fromkeys(("opp", "opponents", "opposition", "vs"), "opponent"),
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
TYPE_WORDS = {
    "regular": r"regular.*|league|",
    "playoffs": r"play.?offs?|play.?in|post.?season",
    "preseason": r"pre.?season|friendly|scrimmage|exhibition",
    "other": r"other",
}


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
    keyed = []
    periods = defaultdict(set)
    for label, date, team, period, clock, opponent, *rest in rows:
        date, team, opponent = date_of.get(date, ""), teams[tidy(team).casefold()], teams[tidy(opponent).casefold()]
        label = re.sub(r"^(\d+)[.,]0$", r"\1", tidy(label))
        keyed.append((label, date, team, period, clock, opponent, *rest))
        periods[label, date].add(period)
    # A label on two dates is two games, unless one of the dates has the rows of a single period: that is a slip.
    days = Counter(label for label, _ in periods)
    slips = {label for (label, _), seen in periods.items() if len(seen) == 1}
    keyed = [(f"{row[0]} ({row[1]})", *row[1:]) if days[row[0]] > 1 and row[0] not in slips else row for row in keyed]
    if "half" in table.keys:
        lengths = lengths._replace(periods=lengths.periods or 2)
    return each_game(keyed, lambda label, group: _game(label, group, lengths), str)


def _filled_down(rows: list[Row]) -> list[Row]:
    """People write the game, date, team and period once, and leave them blank below."""
    filled: list[Row] = []
    for row in rows:
        scored = (row[8] and row[9]) or running_score(row[7])
        if sum(map(bool, row)) <= 2 and not row[4] and not (scored and filled and filled[-1][11]):
            continue  # a note or a total, where a score alone under a five closes the period
        above = filled[-1] if filled and row[0] in ("", filled[-1][0]) else ("",) * 4
        if row[3].lower() in ("final", "end"):
            row = (*row[:3], "", *row[4:])
        filled.append((*(cell or default for cell, default in zip(row[:4], above, strict=False)), *row[4:]))
    return filled


def _game(label: str, rows: list[Row], lengths: Lengths) -> Game:
    teams = list(dict.fromkeys(row[2] for row in rows))
    if not label or "" in teams:
        raise Refusal("its first row lacks the game or the team")
    if len(teams) > 2:
        raise Refusal(f"it has rows for more than two teams: {', '.join(teams[:5])}")
    for what, values in (("dates", {row[1] for row in rows}), ("opponents", {row[5] for row in rows} - {"", *teams})):
        if len(values) > 1:
            raise Refusal(
                f"it has two {what}, {min(values)} and {max(values)}; mend one, or give each game its own label"
            )
    opponent = teams[1] if len(teams) == 2 else next((row[5] for row in rows if row[5]), "")
    if unknown := {row[6] for row in rows if row[6].lower() not in VENUES}:
        raise Refusal(f"the venue {min(unknown)!r} is not home, away or neutral")
    at_home = next(
        ((row[2] == teams[0]) == (venue == "home") for row in rows if (venue := VENUES[row[6].lower()])), None
    )
    away, home = (opponent, teams[0]) if at_home else (teams[0], opponent)
    game = Game(label, SOURCE, away, home, {}, date=rows[0][1] or None, league="other", venue_known=at_home is not None)
    game.game_type = _game_type(next((row[10] for row in rows if row[10]), ""))
    times = timing([(row[3], row[4]) for row in rows], lengths)
    game.rules = times.rules
    entries = {team: _entries(game, team, rows, times) for team in teams}
    last = max(entry.period for team in teams for entry in entries[team])
    for team in teams:
        game.stints += _stints(game.rules, team, entries[team], last)
        if (final := entries[team][-1]).score and final.time == game.rules.end(last):
            score = final.score if team == away else final.score[::-1]
            if game.final_score not in (None, score):
                raise Refusal("its two teams' rows end on different scores; each row gives its own team's points first")
            game.final_score = score
    return game


def _game_type(text: str) -> str:
    for game_type, words in TYPE_WORDS.items():
        if re.fullmatch(words, text.lower()):
            return game_type
    raise Refusal(f"its game type {text!r} is not one of {', '.join(TYPE_WORDS)}")


def _entries(game: Game, team: str, rows: list[Row], times: Timing) -> list[Entry]:
    rivals = {id_from_name(name, "") for row in rows if row[2] != team for name in row[11:] if name}
    entries: list[Entry] = []
    for row in (row for row in rows if row[2] == team):
        try:
            entry = _entry(game, row, times, rivals)
            if not entries or entry[:2] >= entries[-1][:2]:
                entries.append(entry)
            elif entry not in entries:
                # Sorting would hide a mistyped clock, or two games under one label.
                raise Refusal("it is earlier than the row above it")
        except Refusal as refusal:
            raise Refusal(f"see the row of {team} at {row[4] or 'the end'} in period {row[3]}: {refusal}") from refusal
    return entries


def _entry(game: Game, row: Row, times: Timing, rivals: set[str]) -> Entry:
    """A row with no players only gives the score."""
    names = [re.sub(r"^#?(?:0(?=[1-9]))?(\d+)(?:[.,]0)?$", r"#\1", tidy(name)) for name in row[11:] if name]
    five = {id_from_name(name, row[2], id_from_name(name, "") in rivals): name for name in names}
    if names and len(five) != 5:
        raise Refusal(f"it has {len(five)} different players, not five")
    if names and not row[4]:
        raise Refusal("it has no clock")
    for player_id, name in five.items():
        game.players.setdefault(player_id, Player(name, row[2]))
    score = (whole(row[8]), whole(row[9])) if row[8] and row[9] else running_score(row[7])
    if row[7] and not score:
        raise Refusal(f"its score {row[7]!r} is unclear; use two columns, team_score and opponent_score")
    return Entry(*times.moment(row[3], row[4]), frozenset(five), score)


def _stints(rules: Rules, team: str, entries: list[Entry], last: int) -> list[Stint]:
    if entries[0].time or not entries[0].five:
        raise Refusal(f"no row gives the starters of {team}")
    if missing := set(range(rules.periods, max(last, rules.periods) + 1)) - {entry.period for entry in entries}:
        raise Refusal(f"it is unfinished: {team} has no row in period {min(missing)}. For halves, set two periods")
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
