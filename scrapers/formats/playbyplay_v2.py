"""stats.nba.com's PlayByPlayV2, from its JSON or from CSV."""

from collections.abc import Iterator

from scrapers.formats.common import each_game, running_score
from scrapers.game import Event, Found, Game, Kind, Player, league_game
from scrapers.tables import Row, Table, select
from scrapers.values import clocks, whole

PERSON = ("person{}type", "player{}id", "player{}name", "player{}teamabbreviation")
COLUMNS = (
    *("gameid", "eventnum", "eventmsgtype", "eventmsgactiontype", "period", "pctimestring"),
    *("homedescription", "visitordescription", "score"),
    *(column.format(number) for number in (1, 2, 3) for column in PERSON),
)
REQUIRED = set(COLUMNS) - {"score"}

KINDS = {
    1: Kind.SHOT,
    2: Kind.SHOT,
    3: Kind.FREE_THROW,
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
    players, ids = {}, {}
    for person in dict.fromkeys(row[column : column + 4] for row in rows for column in (9, 13, 17)):
        person_type, player_id, name, team = person
        if team and name and (side := PLAYER_SIDES.get(whole(person_type or "0"))):
            ids[player_id] = str(whole(player_id))
            players[ids[player_id]] = Player(name, sides.setdefault(side, team.upper()))
    clock = clocks(row[5] for row in rows)

    events = []
    for row in rows:
        _, _, message, action, period, time, home_text, away_text, score, person_type = row[:10]
        message_type = whole(message)
        kind = KINDS.get(message_type)
        if kind is None:
            continue
        team = sides.get(TEAM_SIDES.get(whole(person_type or "0"), ""), "")
        named = tuple(ids[player_id] for player_id in row[10:19:4] if player_id in ids)
        points = 0
        entering: tuple[str, ...] = ()
        if message_type == 1:
            points = 3 if "3PT" in (home_text + away_text).upper() else 2
        elif kind is Kind.FREE_THROW:
            points = int("PTS)" in (home_text + away_text).upper())  # not every miss says MISS
            kind = Kind.TECHNICAL_FREE_THROW if whole(action) in TECHNICAL_FREE_THROWS else kind
        elif kind is Kind.FOUL and whole(action) in TECHNICAL_FOULS:
            kind = Kind.TECHNICAL
        elif kind is Kind.SUBSTITUTION:
            named, entering = ((ids[player_id],) if player_id in ids else () for player_id in (row[10], row[14]))
        events.append(Event(whole(period), clock[time], kind, team, named, points, entering, running_score(score)))
    return league_game(game_id, "PlayByPlayV2", sides, players, events)
