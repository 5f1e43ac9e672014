"""ESPN's game summary JSON."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from scrapers.formats.common import kind_from_words
from scrapers.game import Event, Game, Kind, Player, Refusal, Rules, league_rules
from scrapers.teams import OTHER_CODES, team_code
from scrapers.text.values import seconds

GAME_TYPES = {1: "preseason", 2: "regular", 3: "playoffs", 5: "playoffs"}


def read(summary: dict[str, Any]) -> Game:
    header = summary["header"]
    competition = header["competitions"][0]
    if not competition["status"]["type"]["completed"]:
        raise Refusal("the game is unfinished")
    league = header["league"]["slug"] if header["league"]["slug"] in OTHER_CODES else "other"
    sides = {side["homeAway"]: side for side in competition["competitors"]}
    teams = {side["team"]["id"]: team_code(side["team"]["abbreviation"], league) for side in sides.values()}
    # ESPN's times are UTC, in which an evening game falls on the next day.
    day = datetime.fromisoformat(competition["date"]).astimezone(ZoneInfo("America/New_York")).date()
    game = Game(
        f"espn-{header['id']}", "ESPN", teams[sides["away"]["team"]["id"]], teams[sides["home"]["team"]["id"]], {}
    )
    game.date, game.league, game.rules = day.isoformat(), league, league_rules(league, day.year)
    game.game_type = GAME_TYPES.get(header["season"]["type"], "other")
    game.final_score = int(sides["away"]["score"]), int(sides["home"]["score"])
    if league == "other":
        regulation, overtime = summary["format"]["regulation"], summary["format"]["overtime"]
        game.rules = Rules(int(regulation["periods"]), int(regulation["clock"]), int(overtime["clock"]))

    for side in summary["boxscore"]["players"]:
        team = teams[side["team"]["id"]]
        lines = [line for line in side["statistics"][0]["athletes"] if not line.get("didNotPlay")]
        game.players |= {_id(line): Player(line["athlete"]["displayName"], team) for line in lines}
        starters = tuple(_id(line) for line in lines if line.get("starter"))
        game.events.append(Event(1, game.rules.period_seconds, Kind.ON_COURT, team, starters))
    game.events += [_event(play, teams) for play in summary.get("plays", [])]
    return game


def _id(entry: dict[str, Any]) -> str:
    return f"espn:{entry['athlete']['id']}"


def _event(play: dict[str, Any], teams: dict[str, str]) -> Event:
    kind = kind_from_words(play["type"]["text"].replace("FreeThrow", "Free Throw"))
    if play.get("shootingPlay") and kind not in (Kind.FREE_THROW, Kind.TECHNICAL_FREE_THROW):
        kind = Kind.SHOT
    named = tuple(_id(entry) for entry in play.get("participants", []) if "id" in entry.get("athlete", {}))
    entering: tuple[str, ...] = ()
    if kind is Kind.SUBSTITUTION:
        entering, named = named[:1], named[1:2]
    team = teams.get(play.get("team", {}).get("id"), "")
    points = int(play["scoreValue"]) if play.get("scoringPlay") else 0
    score = int(play["awayScore"]), int(play["homeScore"])
    return Event(
        int(play["period"]["number"]),
        seconds(play["clock"]["displayValue"]),
        kind,
        team,
        named,
        points,
        entering,
        score,
    )
