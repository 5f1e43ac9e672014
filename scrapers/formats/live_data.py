"""The leagues' liveData play-by-play."""

from typing import Any

from scrapers.formats.common import league_name, paired
from scrapers.game import Event, Game, Kind, Player, league_game
from scrapers.text.values import league_game_id, seconds

KINDS = {
    "2pt": Kind.SHOT,
    "3pt": Kind.SHOT,
    "heave": Kind.SHOT,
    "freethrow": Kind.FREE_THROW,
    "turnover": Kind.TURNOVER,
    "foul": Kind.FOUL,
    "substitution": Kind.SUBSTITUTION,
    "ejection": Kind.EJECTION,
} | dict.fromkeys(("rebound", "steal", "block", "jumpball", "violation"), Kind.ON_COURT)
POINTS = {"freethrow": 1, "2pt": 2, "3pt": 3}


def read(feed: dict[str, Any]) -> Game:
    actions = sorted(
        {action["orderNumber"]: action for action in feed["actions"]}.values(), key=lambda a: a["orderNumber"]
    )
    sides: dict[str, str] = {}
    players, events = {}, []
    before = (0, 0)
    for action in actions:
        kind, team, actor = _kind(action), action.get("teamTricode") or "", str(action.get("personId") or "")
        if team and action.get("playerName") and kind not in (Kind.TECHNICAL, Kind.EJECTION, Kind.STOPPAGE):
            players[actor] = Player(league_name(actor) or action.get("playerNameI") or action["playerName"], team)
        points = POINTS.get(action["actionType"], 0) if action.get("shotResult") == "Made" else 0
        score = int(action["scoreAway"]), int(action["scoreHome"])
        # Nothing names the home team, but its baskets move the home score.
        if points and (score[0] > before[0]) != (score[1] > before[1]):
            sides.setdefault("away" if score[0] > before[0] else "home", team)
        before = score
        named = tuple(dict.fromkeys(filter(None, (actor, *map(str, action.get("personIdsFilter") or ())))))
        event = Event(int(action["period"]), seconds(action["clock"]), kind, team, named, points, score=score)
        enters = kind is Kind.SUBSTITUTION and action["subType"] == "in"
        events.append(event._replace(players=(), entering=named[:1]) if enters else event)
    return league_game(league_game_id(str(feed["gameId"])), "liveData", sides, players, paired(events))


def _kind(action: dict[str, Any]) -> Kind:
    if action["actionType"] in ("period", "game") and action.get("subType") == "end":
        return Kind.END
    kind = KINDS.get(action["actionType"], Kind.STOPPAGE)
    if "technical" in (action.get("subType"), action.get("descriptor")):
        return {Kind.FOUL: Kind.TECHNICAL, Kind.FREE_THROW: Kind.TECHNICAL_FREE_THROW}.get(kind, kind)
    return kind
