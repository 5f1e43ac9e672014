"""stats.nba.com's PlayByPlayV2, from its JSON or from CSV."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from scrapers.formats.common import each_game, running_score, shot
from scrapers.game import REBOUND, Count, Event, Found, Game, Kind, Player, Stat, league_game
from scrapers.text.tables import Row, Table, select
from scrapers.text.values import clocks, whole

PERSON = ("person{}type", "player{}id", "player{}name", "player{}teamabbreviation")
COLUMNS = (
    *("gameid", "eventnum", "eventmsgtype", "eventmsgactiontype", "period", "pctimestring"),
    *("homedescription", "visitordescription", "score"),
    *(column.format(number) for number in (1, 2, 3) for column in PERSON),
)
REQUIRED = set(COLUMNS) - {"score"}

Named = tuple[str, ...]

MADE_SHOT, FREE_THROW, REBOUNDED = 1, 3, 4
DOUBLE_FOUL = 10
KINDS = {
    MADE_SHOT: Kind.SHOT,
    2: Kind.SHOT,
    FREE_THROW: Kind.FREE_THROW,
    4: Kind.ON_COURT,
    5: Kind.TURNOVER,
    6: Kind.FOUL,
    7: Kind.ON_COURT,
    8: Kind.SUBSTITUTION,
    9: Kind.STOPPAGE,
    10: Kind.ON_COURT,
    11: Kind.EJECTION,
    13: Kind.END,
    18: Kind.STOPPAGE,
}
TECHNICAL_FOULS = {11, 12, 13, 16, 17, 18, 19, 25, 30, 32}
TECHNICAL_FREE_THROWS = {16, 21, 22}
PLAYER_SIDES = {4: "home", 5: "away"}
TEAM_SIDES = {2: "home", 3: "away"} | PLAYER_SIDES


def read(table: Table) -> Iterator[Found]:
    return each_game(select(table, COLUMNS), _game)


def _game(game_id: str, rows: list[Row]) -> Game:
    rows = list(dict.fromkeys(rows))
    sides: dict[str, str] = {}
    players = {}
    # Each id as written, to that player alone, or to nobody if it is a team's, a coach's or a referee's.
    alone: dict[str, tuple[str, ...]] = defaultdict(tuple)
    people = {row[at + 1]: row[at : at + 4] for at in (17, 13, 9) for row in rows if row[at + 3]}
    for person_type, player_id, name, team in people.values():
        if name and (side := PLAYER_SIDES.get(whole(person_type or "0"))):
            alone[player_id] = (str(whole(player_id)),)
            players[alone[player_id][0]] = Player(name, sides.setdefault(side, team.upper()))
    clock = clocks(row[5] for row in rows)

    teams = {text: sides.get(TEAM_SIDES.get(whole(text or "0"), ""), "") for text in {row[9] for row in rows}}
    events = []
    for row in rows:
        _, _, message, action, period, time, home_text, away_text, score, person_type = row[:10]
        kind, scores = _kind(message, action)
        if kind is None:
            continue
        named = alone[row[10]] + alone[row[14]] + alone[row[18]]
        points = 0
        entering: tuple[str, ...] = ()
        if scores:
            words = (home_text + away_text).upper()
            # Not every missed free throw says MISS, but every made one gives the player's points.
            points = int("PTS)" in words) if kind is not Kind.SHOT else 3 if "3PT" in words else 2
        elif kind is Kind.SUBSTITUTION:
            named, entering = alone[row[10]], alone[row[14]]
        running = running_score(score) if score else None
        counts = _counts(
            kind,
            whole(message),
            whole(action or "0"),
            home_text + away_text,
            alone[row[10]],
            alone[row[14]],
            alone[row[18]],
        )
        events.append(
            Event(whole(period), clock[time], kind, teams[person_type], named, points, entering, running, counts)
        )
    return league_game(game_id, "PlayByPlayV2", sides, players, events)


def _counts(
    kind: Kind, message: int, action: int, words: str, first: Named, second: Named, third: Named
) -> tuple[Count, ...]:
    actor = first[0] if first else ""
    if kind is Kind.SHOT:
        attempt = actor, shot(3 if "3PT" in words.upper() else 2, message == MADE_SHOT)
        if message == MADE_SHOT:
            return (attempt, (second[0], Stat.ASSIST)) if second else (attempt,)
        return (attempt, (third[0], Stat.BLOCK)) if third else (attempt,)
    if message == FREE_THROW:
        return ((actor, shot(1, "PTS)" in words.upper())),)
    if message == REBOUNDED:
        return ((actor, REBOUND),)
    if kind is Kind.TURNOVER:
        return ((actor, Stat.TURNOVER), (second[0], Stat.STEAL)) if second else ((actor, Stat.TURNOVER),)
    if kind is Kind.FOUL:
        return tuple((player, Stat.FOUL) for player in (first + second if action == DOUBLE_FOUL else first))
    return ()


@lru_cache(maxsize=1 << 10)
def _kind(message: str, action: str) -> tuple[Kind | None, bool]:
    """The kind of event, and whether it can score."""
    kind = KINDS.get(whole(message))
    if kind is Kind.FREE_THROW and whole(action) in TECHNICAL_FREE_THROWS:
        kind = Kind.TECHNICAL_FREE_THROW
    elif kind is Kind.FOUL and whole(action) in TECHNICAL_FOULS:
        kind = Kind.TECHNICAL
    return kind, whole(message) in (MADE_SHOT, FREE_THROW)
