"""stats.nba.com's PlayByPlayV3, from its JSON, from CSV or from a game page."""

import re
from collections.abc import Iterator, Mapping

from scrapers.formats.common import each_game, league_name
from scrapers.game import Event, Found, Game, Kind, Player, league_game
from scrapers.text.names import could_be, id_from_name, parse
from scrapers.text.tables import Row, Table, select
from scrapers.text.values import clocks, whole

COLUMNS = (
    *("gameid", "actionnumber", "period", "clock", "actiontype", "subtype", "description", "scoreaway", "scorehome"),
    *("location", "teamtricode", "personid", "playername", "playernamei"),
)
REQUIRED = set(COLUMNS) - {"scoreaway", "scorehome", "playernamei"}

KINDS = {
    "made shot": Kind.SHOT,
    "missed shot": Kind.SHOT,
    "heave": Kind.SHOT,
    "free throw": Kind.FREE_THROW,
    "turnover": Kind.TURNOVER,
    "foul": Kind.FOUL,
    "substitution": Kind.SUBSTITUTION,
    "ejection": Kind.EJECTION,
    "rebound": Kind.ON_COURT,
    "jump ball": Kind.ON_COURT,
    "violation": Kind.ON_COURT,
    "": Kind.ON_COURT,  # steals and blocks
}
SIDES = {"h": "home", "v": "away"}
TECHNICAL = re.compile(r"tech|3 second|flop|taunt|delay|unsport|illegal def", re.IGNORECASE)
SUBSTITUTION = re.compile(r"SUB: (.*?) ?FOR (.*)", re.IGNORECASE)
# How the descriptions call a player, which is not always his `playerName`.
CALLED = re.compile(r"SUB: .* FOR (.+)|(?:MISS )?(.+?) (?:\d+' |REBOUND|Free Throw|STEAL|BLOCK|[A-Z.]+FOUL)")
ASSIST = re.compile(r"\(([^()]+) \d+ AST\)")
JUMP = re.compile(r"vs\. (.+?): Tip to ?(.*)")


def read(table: Table, roster: Mapping[str, Player] | None = None) -> Iterator[Found]:
    return each_game(select(table, COLUMNS), lambda game_id, rows: _game(game_id, rows, dict(roster or {})))


def _game(game_id: str, rows: list[Row], players: dict[str, Player]) -> Game:
    rows = list(dict.fromkeys(rows))
    sides = {SIDES[row[9].lower()]: row[10].upper() for row in rows if row[10] and row[9].lower() in SIDES}
    labels: dict[str, set[str]] = {}
    for row in rows:
        description, (team, person, surname, short_name) = row[6], row[10:]
        if team and surname and _kind(row) not in (Kind.TECHNICAL, Kind.EJECTION, Kind.STOPPAGE):
            player_id = str(whole(person))
            if player_id not in players:
                players[player_id] = Player(league_name(player_id) or short_name or surname, team.upper())
            if called := CALLED.match(description):
                labels.setdefault(player_id, set()).add(called[1] or called[2])
            labels.setdefault(player_id, set()).add(surname)
    clock = clocks(row[3] for row in rows)

    def called_so(label: str, teams: list[str]) -> tuple[str, ...]:
        return _players_called(label, {key: value for key, value in players.items() if value.team in teams}, labels)

    events = []
    for row in rows:
        _, _, period, time, action, _, description, away_score, home_score, location, team, person = row[:12]
        kind, team = _kind(row), team.upper() or sides.get(SIDES.get(location.lower(), ""), "")
        player_id = str(whole(person or "0"))
        named: tuple[str, ...] = (player_id,) if player_id in players else ()
        points, others = 0, []
        entering: tuple[str, ...] = ()
        if action.lower() == "made shot":
            points = 3 if "3PT" in description.upper() else 2
            others = [called_so(label, [team]) for label in ASSIST.findall(description)]
        elif kind in (Kind.FREE_THROW, Kind.TECHNICAL_FREE_THROW):
            points = int("PTS)" in description.upper())
        elif jump := JUMP.search(description):
            others = [called_so(jump[1], [side for side in sides.values() if side != team])]
            others += [called_so(jump[2], list(sides.values()))]
        elif kind is Kind.SUBSTITUTION and (swap := SUBSTITUTION.match(description)) and swap[1]:
            entering = tuple(other for other in called_so(swap[1], [team]) if other != player_id)
            if not entering:
                # He does nothing else in this game. The team's other games may yet say who he is.
                entering = (id_from_name(swap[1], team, within_team=True),)
                players[entering[0]] = Player(swap[1], team)
        named += tuple(found[0] for found in others if len(found) == 1)
        score = (whole(away_score), whole(home_score)) if away_score and home_score else None
        score = score if score and any(score) else None
        events.append(Event(whole(period), clock[time], kind, team, named, points, entering, score))
    return league_game(game_id, "PlayByPlayV3", sides, players, events)


def _kind(row: Row) -> Kind:
    action, subtype = row[4].lower(), row[5]
    if action == "period" and subtype.lower() == "end":
        return Kind.END
    kind = KINDS.get(action, Kind.STOPPAGE)
    if kind in (Kind.FOUL, Kind.FREE_THROW) and TECHNICAL.search(subtype):
        return Kind.TECHNICAL if kind is Kind.FOUL else Kind.TECHNICAL_FREE_THROW
    return kind


def _players_called(label: str, players: dict[str, Player], labels: dict[str, set[str]]) -> tuple[str, ...]:
    """Everyone that a description's label could mean."""
    name = parse(label)
    exact = [player_id for player_id in players if any(parse(known) == name for known in labels.get(player_id, ()))]
    # The descriptions keep suffixes, so "Jackson" is not someone they call "Jackson Jr.".
    close = (
        player_id
        for player_id, player in players.items()
        if could_be(label, player.name)
        and name.suffix in {parse(known).suffix for known in labels.get(player_id, [label])}
    )
    return tuple(exact or close)
