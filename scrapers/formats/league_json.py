"""The leagues' nested JSON: PlayByPlayV3, box scores, and the game pages that hold both."""

from collections.abc import Iterator
from typing import Any

from scrapers.formats import playbyplay_v3
from scrapers.game import Box, BoxLine, Found, Game, Player, Refusal
from scrapers.text.tables import from_records
from scrapers.text.values import dates, league_game_id, seconds

FINAL = 3
Json = dict[str, Any]


def read_actions(feed: Json, roster: dict[str, Player] | None = None) -> Iterator[Found]:
    if not feed["actions"]:
        raise Refusal("it has no play-by-play; the game may not have been played yet")
    fields = list(feed["actions"][0])
    rows = ([feed["gameId"], *map(action.get, fields)] for action in feed["actions"])
    return playbyplay_v3.read(from_records(["gameId", *fields], rows), roster)


def read_box(summary: Json) -> Box:
    """A box score from liveData, BoxScoreTraditionalV3 or a game page."""
    if summary.get("gameStatus", FINAL) != FINAL:
        raise Refusal("the game is unfinished")
    lines = [
        BoxLine(player_id, player.name, player.team, seconds(entry["statistics"].get("minutes") or "0"), starter)
        for player_id, player, entry, starter in _entries(summary)
        if "statistics" in entry
    ]
    # `gameEt` is Eastern time, whatever zone it claims.
    date = next(iter(dates([summary.get("gameEt", "")[:10]]).values()), None)
    return Box(league_game_id(str(summary["gameId"])), lines, date)


def read_page(summary: Json, feed: Json) -> Iterator[Found]:
    box = read_box(summary)
    played = {line.player_id for line in box.lines if line.seconds}
    roster = {player_id: player for player_id, player, _, _ in _entries(summary) if player_id in played or not played}
    for found in read_actions(feed, roster):
        if isinstance(found, Game):
            found.source, found.date = f"{found.league.upper()}.com page", box.date
            found.final_score = int(summary["awayTeam"]["score"]), int(summary["homeTeam"]["score"])
            if played:
                yield box
        yield found


def read_wnba_page(summary: Json, box: Json | None, periods: list[Json] | None) -> Iterator[Found]:
    """WNBA.com keeps the players' minutes apart from the summary, and the actions by period."""
    sides = {side: (box or {}).get(side, {}) for side in ("awayTeam", "homeTeam")}
    teams = {side: summary[side] | {"players": team["players"]} for side, team in sides.items() if team.get("players")}
    actions = [action for period in periods or [] for action in period["actions"]]
    return read_page(summary | teams, {"gameId": summary["gameId"], "actions": actions})


def _entries(summary: Json) -> Iterator[tuple[str, Player, Json, bool]]:
    for team in (summary["awayTeam"], summary["homeTeam"]):
        for order, entry in enumerate(team["players"]):
            name = f"{entry.get('firstName') or ''} {entry['familyName']}".strip()
            starter = entry["starter"] == "1" if "starter" in entry else order < 5
            yield str(entry["personId"]), Player(name, team["teamTricode"]), entry, starter
