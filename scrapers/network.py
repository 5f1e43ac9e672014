"""The league's stats service, through nba_api. Nothing else in Lineups uses the network."""

import json
import os
import time
from dataclasses import dataclass
from typing import Any

import requests
from nba_api.stats.endpoints import BoxScoreTraditionalV3, LeagueGameLog, PlayByPlayV3
from nba_api.stats.library.http import NBAStatsHTTP

from scrapers.files import File

ATTEMPTS = 3
LEAGUE_IDS = {"nba": "00", "wnba": "10"}
# The names of the kinds of game, by the third digit of a game's id.
SEASON_TYPES = {"1": "Pre Season", "2": "Regular Season", "4": "Playoffs", "5": "PlayIn"}


class Unavailable(OSError):
    """The service did not give what was asked for."""


class Blocked(Unavailable):
    """The service refuses this client, so asking again would be rude and useless."""


@dataclass(frozen=True)
class Service:
    """`pause` is the seconds before each request, and grows fourfold with each retry."""

    pause: float = 1.0
    timeout: float = 30.0

    def game_log(self, league: str, season: str, season_type: str) -> list[dict[str, Any]]:
        """A row for each team and game. A game in progress has no result in `WL`."""
        request = LeagueGameLog(
            league_id=LEAGUE_IDS[league], season=season, season_type_all_star=season_type, get_request=False
        )
        match json.loads(self._get(request)):
            case {"resultSets": [{"headers": list(header), "rowSet": list(rows)}, *_]} if {"GAME_ID", "WL"} <= set(
                header
            ):
                return [dict(zip(header, row, strict=True)) for row in rows]
        raise Unavailable("the league's reply is not a game log")

    def play_by_play(self, game_id: str) -> File:
        # PlayByPlayV2 now answers with an empty object.
        return File(f"playbyplayv3-{game_id}", self._get(PlayByPlayV3(game_id, get_request=False)).encode())

    def box_score(self, game_id: str) -> File:
        return File(f"boxscore-{game_id}", self._get(BoxScoreTraditionalV3(game_id, get_request=False)).encode())

    def _get(self, request: Any) -> str:
        client = NBAStatsHTTP()
        client.base_url = os.environ.get("LINEUPS_STATS_URL") or client.base_url
        # nba_api offers Brotli, which requests can't decode without another package.
        headers = client.headers | {"Accept-Encoding": "gzip, deflate"}
        for attempt in range(ATTEMPTS):
            time.sleep(self.pause * 4**attempt)
            try:
                reply = client.send_api_request(
                    request.endpoint, request.parameters, headers=headers, timeout=self.timeout
                )
            except requests.Timeout:
                problem = f"no answer came in {self.timeout:g} s (the league often ignores cloud addresses)"
                continue
            except requests.RequestException as error:
                problem = f"the connection failed ({type(error).__name__})"
                continue
            # nba_api neither checks the status nor exposes it.
            status = reply._status_code
            if status in (401, 403):
                raise Blocked(f"the league refused the request (HTTP {status})")
            if status == 200 and reply.valid_json() and reply.get_dict():
                return str(reply.get_response())
            problem = "the reply was empty or not JSON" if status == 200 else f"the league answered HTTP {status}"
            if status in (400, 404):
                break
        raise Unavailable(problem)
