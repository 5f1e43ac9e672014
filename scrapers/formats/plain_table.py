"""A team's own records: a row each time its five changes, and at the start of each period."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from scrapers.containers import Document
from scrapers.formats.common import commonest, each_game, running_score
from scrapers.formats.interface import Context, Format
from scrapers.formats.plain_clock import Timing, timing
from scrapers.formats.plain_rows import LEFT_OUT, Row, standard, without_example
from scrapers.formats.plain_stints import Entry, team_stints
from scrapers.game import Found, Game, Note, Player, Refusal, Rules
from scrapers.teams import team_key
from scrapers.text.names import id_from_name, tidy
from scrapers.text.tables import Table, key, records, required
from scrapers.text.values import date_reader, whole

SOURCE = "plain table"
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
TYPE_WORDS = {
    "regular": r"regular.*|league|",
    "playoffs": r"play.?offs?|play.?in|post.?season",
    "preseason": r"pre.?season|friendly|scrimmage|exhibition",
    "other": r"other",
}
SHIRT_NUMBER = re.compile(r"^#?(?:0(?=[1-9]))?(\d+)(?:[.,]0)?$")
INDEX_COLUMN = re.compile(r"|index|unnamed\d*|indexlevel0")


def read(document: Document, context: Context) -> Iterable[Found] | None:
    if not isinstance(document, Table):
        return None
    # A workbook may have a sheet for each game, whose name is then the game's.
    needed = FORMAT.columns - {"game"} if context.in_workbook else FORMAT.columns
    return _read(document, context) if needed.issubset(standard(document.keys)) else None


def _read(table: Table, context: Context) -> Iterator[Found]:
    keys = standard(table.keys)
    written = _filled_down(records(Table(keys, table.rows), Row))
    rows = without_example(written)
    if len(rows) < len(written):
        yield LEFT_OUT
    if "game" not in keys:
        rows = [row._replace(game=context.part) for row in rows]
    if "half" in table.keys:
        context = context._replace(lengths=context.lengths._replace(periods=context.lengths.periods or 2))
    date_of = date_reader((row.date for row in rows), context.day_first)
    yield from each_game(_labelled(rows, date_of), lambda label, group: _game(label, group, date_of, context), str)
    used = {key(name) for name in Row._fields}
    unused = [
        name
        for at, name in enumerate(table.header)
        if (keys[at] not in used or keys[at] in keys[:at]) and not INDEX_COLUMN.fullmatch(keys[at])
    ]
    if unused:
        yield Note(f"these columns were not used: {', '.join(unused)}")


def _filled_down(rows: Iterable[Row]) -> list[Row]:
    """People write the game, date, team and period once, and leave them blank below."""
    filled: list[Row] = []
    for row in rows:
        scored = (row.team_score and row.opponent_score) or running_score(row.score)
        if sum(map(bool, row)) <= 2 and not row.clock and not (scored and filled and filled[-1].players):
            continue  # a note or a total, where a score alone under a five closes the period
        if row.period.lower() in ("final", "end"):
            row = row._replace(period="")
        if filled and row.game in ("", filled[-1].game):
            above = filled[-1]
            row = row._replace(game=above.game, date=row.date or above.date)
            row = row._replace(team=row.team or above.team, period=row.period or above.period)
        filled.append(row)
    return filled


def _labelled(rows: list[Row], date_of: Callable[[str], str]) -> list[Row]:
    """The rows with one spelling for each team, ISO dates where they are sound, and a label for each game."""
    written = [tidy(row.team) for row in rows] + [tidy(row.opponent) for row in rows]
    spelling = commonest((team_key(name), name) for name in written)
    tidied = []
    periods = defaultdict(set)
    for row in rows:
        with suppress(Refusal):  # until its own game is read
            row = row._replace(date=row.date and date_of(row.date))
        label = re.sub(r"^(\d+)[.,]0$", r"\1", tidy(row.game))
        team, opponent = spelling[team_key(tidy(row.team))], spelling[team_key(tidy(row.opponent))]
        tidied.append(row._replace(game=label, team=team, opponent=opponent))
        periods[label, row.date].add(row.period)
    # A label on two dates is two games, unless one of the dates has the rows of a single period: that is a slip.
    days = Counter(label for label, _ in periods)
    slips = {label for (label, _), seen in periods.items() if len(seen) == 1}
    reused = {label for label, count in days.items() if count > 1} - slips
    return [row._replace(game=f"{row.game} ({row.date})") if row.game in reused else row for row in tidied]


def _game(label: str, rows: list[Row], date_of: Callable[[str], str], context: Context) -> Game:
    teams = list(dict.fromkeys(row.team for row in rows))
    if not label or "" in teams:
        raise Refusal("its first row lacks the game or the team")
    if len(teams) > 2:
        raise Refusal(f"it has rows for more than two teams: {', '.join(teams[:5])}")
    date = _the_one("dates", {row.date and date_of(row.date) for row in rows})
    named = _the_one("opponents", {row.opponent for row in rows} - {"", *teams})
    opponent = teams[1] if len(teams) == 2 else named
    at_home = _at_home(teams[0], rows)
    away, home = (opponent, teams[0]) if at_home else (teams[0], opponent)
    game = Game(label, SOURCE, away, home, {}, date=date or None, league="other", venue_known=at_home is not None)
    game.game_type = _game_type(next((row.game_type for row in rows if row.game_type), ""))
    times = timing([(row.period, row.clock) for row in rows], context.lengths)
    game.rules = times.rules
    entries = {team: _entries(game, team, rows, times) for team in teams}
    if context.unfinished:
        _add_stints_so_far(game, entries)
    else:
        _add_stints(game, entries)
    return game


def _the_one(what: str, values: set[str]) -> str:
    if len(values) > 1:
        raise Refusal(f"it has two {what}, {min(values)} and {max(values)}; mend one, or give each game its own label")
    return min(values, default="")


def _at_home(team: str, rows: list[Row]) -> bool | None:
    if unknown := {row.venue for row in rows if row.venue.lower() not in VENUES}:
        raise Refusal(f"the venue {min(unknown)!r} is not home, away or neutral")
    for row in rows:
        if venue := VENUES[row.venue.lower()]:
            return (row.team == team) == (venue == "home")
    return None


def _game_type(text: str) -> str:
    for game_type, words in TYPE_WORDS.items():
        if re.fullmatch(words, text.lower()):
            return game_type
    raise Refusal(f"its game type {text!r} is not one of {', '.join(TYPE_WORDS)}")


def _add_stints(game: Game, entries: dict[str, list[Entry]]) -> None:
    last = max(own[-1].period for own in entries.values())
    end, periods = _end(game.rules, last, [own[-1] for own in entries.values()]), game.rules.periods
    for team, own in entries.items():
        game.stints += team_stints(game.rules, team, own, last, end)
        if missing := set(range(periods, max(last, periods) + 1)) - {entry.period for entry in own}:
            raise Refusal(f"it is unfinished: {team} has no row in period {min(missing)}. For halves, set two periods")
        if own[-1].score and own[-1].time == end:
            score = _away_first(game, team, own[-1].score)
            if game.final_score not in (None, score):
                raise Refusal("its two teams' rows end on different scores; each row gives its own team's points first")
            game.final_score = score


def _end(rules: Rules, period: int, last_rows: list[Entry]) -> float:
    """When the game ended: with its last period, or at a last row that has a clock, a winner and no five."""
    row = max(last_rows, key=lambda entry: (entry.moment, not entry.five))
    decided = row.score and row.score[0] != row.score[1]
    return row.time if decided and not row.five and row.time > rules.end(period - 1) else rules.end(period)


def _add_stints_so_far(game: Game, entries: dict[str, list[Entry]]) -> None:
    last, now = max(own[-1].moment for own in entries.values())
    if now == game.rules.end(last - 1):  # the break lasts until the clock moves
        last -= 1
    if not last:
        raise Refusal("the game has not started")
    scores = []
    for team, own in entries.items():
        played = [entry if entry.period <= last else entry._replace(period=last, five=frozenset()) for entry in own]
        game.stints += team_stints(game.rules, team, played, last, now)
        scores += [(entry.moment, _away_first(game, team, entry.score)) for entry in own if entry.score]
    game.final_score = max(scores)[1] if scores else None
    game.unfinished = not game.rules.is_over(last, now, game.final_score)


def _away_first(game: Game, team: str, score: tuple[int, int]) -> tuple[int, int]:
    return score if team == game.away else (score[1], score[0])


def _entries(game: Game, team: str, rows: list[Row], times: Timing) -> list[Entry]:
    rivals = {id_from_name(name, "") for row in rows if row.team != team for name in row.players}
    entries: list[Entry] = []
    for row in (row for row in rows if row.team == team):
        try:
            entry = _entry(game, row, times, rivals)
            if entries and entry.moment < entries[-1].moment:
                if entry not in entries:
                    # Sorting would hide a mistyped clock, or two games under one label.
                    raise Refusal("it is earlier than the row above it")
            elif not entries or entry != entries[-1]:
                entries.append(entry)
        except Refusal as refusal:
            place = f"the row of {team} at {row.clock or 'the end'} in period {row.period}"
            raise Refusal(f"see {place}: {refusal}") from refusal
    return entries


def _entry(game: Game, row: Row, times: Timing, rivals: set[str]) -> Entry:
    names = [SHIRT_NUMBER.sub(r"#\1", tidy(name)) for name in row.players]
    five = {id_from_name(name, row.team, id_from_name(name, "") in rivals): name for name in names}
    if names and len(five) != 5:
        raise Refusal(f"it has {len(five)} different players, not five")
    if names and not row.clock:
        raise Refusal("it has no clock")
    for player_id, name in five.items():
        game.players.setdefault(player_id, Player(name, row.team))
    score = running_score(row.score)
    if row.team_score and row.opponent_score:
        score = _count(row.team_score), _count(row.opponent_score)
    if row.score and not score:
        raise Refusal(f"its score {row.score!r} is unclear; use two columns, team_score and opponent_score")
    possessions = None
    if row.possessions:
        possessions = _count(row.possessions), _count(row.opponent_possessions or row.possessions)
    return Entry(*times.moment(row.period, row.clock), frozenset(five), score, possessions)


def _count(text: str) -> int:
    if not 0 <= whole(text) < 1000:
        raise Refusal(f"{text!r} is not a count of points or possessions")
    return whole(text)


FORMAT = Format("Plain table", "Your own records, with a row for each change of the five", read, required(Row))
