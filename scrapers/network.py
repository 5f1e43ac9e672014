"""Whole seasons' files, and the leagues' stats and live services. Nothing else in Lineups uses the network.

nba_api supplies the services' parameters and headers. Its own client hides a reply's status and headers.
"""

import json
import os
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from itertools import chain
from pathlib import Path
from typing import IO, Any

import requests

from scrapers.files import MAX_FILE_BYTES, MB, File, Progress

ATTEMPTS = 3
# A service that asks for a longer wait has cut us off, and the user is told when to come back.
MAX_WAIT_SECONDS = 120
USUAL_CUT_OFF = timedelta(hours=1)  # as nba_api's users report
LEAGUE_IDS = {"nba": "00", "wnba": "10"}
# The names of the kinds of game, by the third digit of a game's id.
SEASON_TYPES = {"1": "Pre Season", "2": "Regular Season", "4": "Playoffs", "5": "PlayIn", "6": "IST"}
LIVE_URL = "https://cdn.{league}.com/static/json/{{endpoint}}"
SEASONS_URL = "https://github.com/sportsdataverse/sportsdataverse-data/releases/download"
TRANSACTIONS = "NBA_Player_Movement.json"
TRANSACTIONS_URL = "https://stats.nba.com/js/data/playermovement/{endpoint}"
# What a reply says of a file's version, and the header that then asks for it only if it has changed.
VERSIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
CHUNK_BYTES = 1 << 18
AFTER_A_BLOCK = "Try later or from another network, or save the file in a browser and import it"
REFUSALS = (401, 403, 429, 451)


class Unavailable(OSError):
    """The service did not give what was asked for."""


class Missing(Unavailable):
    """The service works, and has no such thing."""


class Blocked(Unavailable):
    """The service refuses this client, so asking again would be rude and useless. It may have said `until` when."""

    def __init__(self, message: str, until: datetime | None = None) -> None:
        super().__init__(message)
        self.until = until


class Unreachable(Unavailable):
    """No answer came at all."""


def download(name: str, path: Path, progress: Progress, timeout: float) -> None:
    """Bring the copy of a season's file at `path` up to date. It stays as it is unless a whole new one comes.

    Raises `Unavailable` with the cause and what to do about it, or another `OSError` if it can't be saved.
    """
    address, note = _address(name), path.with_suffix(".version")
    headers = {"User-Agent": "Lineups"}
    with suppress(OSError, ValueError, KeyError):
        headers |= json.loads(note.read_bytes())[address] if path.exists() else {}
    partial = path.with_name(f"{uuid.uuid4().hex}.partial")
    try:
        with requests.get(address, headers=headers, timeout=timeout, stream=True) as reply:
            if reply.status_code == 304 and path.exists():
                return
            if reply.status_code != 200:
                raise _file_problem(reply)
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("w+b") as file:
                _save(reply, file, progress)
        note.unlink(missing_ok=True)
        partial.replace(path)
        version = {ask: reply.headers[told] for told, ask in VERSIONS.items() if told in reply.headers}
        note.write_text(json.dumps({address: version}), encoding="utf-8")
    except requests.TooManyRedirects as error:
        raise Unavailable("the host redirects in a circle. Try again later") from error
    except requests.RequestException as error:
        if partial.exists():
            raise Unavailable("the connection was cut before the end of the file. Try again") from error
        cause = f"no answer came in {timeout:g} s" if isinstance(error, requests.Timeout) else "there was no connection"
        raise Unreachable(f"{cause}. Check your network, and try again") from error
    except Unavailable:
        raise
    except OSError as error:
        raise OSError(
            f"{path.name} could not be saved in {path.parent}: {error.strerror}. Nothing was stored"
        ) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _address(name: str) -> str:
    # Whoever replaces one address does not mean another host to be reached by surprise.
    own = os.environ.get("LINEUPS_SEASONS_URL", "").rstrip("/")
    if name != TRANSACTIONS:
        return f"{own or SEASONS_URL}/{name}"
    return (os.environ.get("LINEUPS_STATS_URL") or (f"{own}/{name}" if own else TRANSACTIONS_URL)).format(endpoint=name)


def _file_problem(reply: requests.Response) -> Unavailable:
    if reply.status_code == 404:
        return Missing("no such file is published (HTTP 404). A season's files appear once it has begun")
    if reply.status_code in REFUSALS:
        return Blocked(f"the host refused the request (HTTP {reply.status_code}). {AFTER_A_BLOCK}")
    return Unavailable(f"the host answered HTTP {reply.status_code}. Try again later")


def _save(reply: requests.Response, file: IO[bytes], progress: Progress) -> None:
    """A reply need not give its length, so a file's own last bytes must show that it is whole."""
    length = reply.headers.get("Content-Length", "")
    size = int(length) if length.isdecimal() else 0
    for chunk in chain([b""], reply.iter_content(CHUNK_BYTES)):  # a stated length is checked before any is read
        if max(size, file.tell() + len(chunk)) > MAX_FILE_BYTES:
            raise Unavailable(f"it is larger than {MAX_FILE_BYTES // MB} MB, the limit for one file")
        file.write(chunk)
        progress(min(file.tell() / size, 1) if size else 0)
    file.seek(max(file.tell() - 16, 0))
    end = file.read().rstrip()
    file.seek(0)
    if (start := file.read(16).lstrip()).startswith(b"<"):
        raise Blocked(f"a web page came in place of the file, as from a filter or a sign-in. {AFTER_A_BLOCK}")
    if not end.endswith(b"PAR1" if start.startswith(b"PAR1") else b"}"):
        raise Unavailable("the connection was cut before the end of the file. Try again")


def when_to_retry(failure: Unavailable | None) -> str:
    """A sentence for the user."""
    if isinstance(failure, Unreachable):
        return "Check your network. If it works, the league may be ignoring your address, so try again later."
    if isinstance(failure, Blocked) and failure.until:
        return f"Try again after {failure.until:%Y-%m-%d %H:%M}, as the service asks."
    return f"Try again after {datetime.now() + USUAL_CUT_OFF:%Y-%m-%d %H:%M}: a cut-off can last an hour or more."


@dataclass
class Service:
    """`pause` is the seconds before each request, and grows fourfold with each retry."""

    pause: float = 1.0
    timeout: float = 30.0
    attempts: int = ATTEMPTS
    session: requests.Session = field(default_factory=requests.Session)
    blocked: Blocked | None = None  # once the stats service has refused, it is asked no more

    def game_log(self, league: str, season: str, season_type: str) -> list[dict[str, Any]]:
        """A row for each team and game. A game in progress has no result in `WL`."""
        request = _endpoints().LeagueGameLog(
            league_id=LEAGUE_IDS[league], season=season, season_type_all_star=season_type, get_request=False
        )
        match self._stats(request).json():
            case {"resultSets": [{"headers": list(header), "rowSet": list(rows)}, *_]} if "WL" in header:
                return [dict(zip(header, row, strict=True)) for row in rows]
        raise Unavailable("the league's reply is not a game log")

    def schedule(self, league: str, season: str) -> list[dict[str, Any]]:
        """A season's games, played or not, as ScheduleLeagueV2 gives them."""
        return _scheduled_games(
            self._stats(_endpoints().ScheduleLeagueV2(LEAGUE_IDS[league], season, get_request=False))
        )

    def live_schedule(self, league: str) -> list[dict[str, Any]]:
        """The same of the current season, from the other service."""
        return _scheduled_games(self._live(league, "staticData/scheduleLeagueV2.json"))

    def play_by_play(self, game_id: str) -> File:
        # PlayByPlayV2 now answers with an empty object.
        return File(
            f"playbyplayv3-{game_id}", self._stats(_endpoints().PlayByPlayV3(game_id, get_request=False)).content
        )

    def box_score(self, game_id: str) -> File:
        return File(
            f"boxscore-{game_id}", self._stats(_endpoints().BoxScoreTraditionalV3(game_id, get_request=False)).content
        )

    def live_play_by_play(self, game_id: str) -> File:
        """liveData's record of a game, so far if it is being played."""
        return self._live_file("playbyplay", game_id)

    def live_box_score(self, game_id: str) -> File:
        return self._live_file("boxscore", game_id)

    def _live_file(self, kind: str, game_id: str) -> File:
        league = "wnba" if game_id.startswith(LEAGUE_IDS["wnba"]) else "nba"
        return File(f"livedata-{kind}-{game_id}", self._live(league, f"liveData/{kind}/{kind}_{game_id}.json").content)

    def _stats(self, request: Any) -> requests.Response:
        from nba_api.stats.library.http import NBAStatsHTTP

        address = os.environ.get("LINEUPS_STATS_URL") or NBAStatsHTTP.base_url
        # The service is reported to mind the order of the parameters.
        parameters = sorted(request.parameters.items())
        if self.blocked:
            raise self.blocked
        try:
            return self._get(address.format(endpoint=request.endpoint), parameters, NBAStatsHTTP.headers, (400, 404))
        except Blocked as refusal:
            self.blocked = refusal
            raise

    def _live(self, league: str, path: str) -> requests.Response:
        from nba_api.live.nba.library.http import NBALiveHTTP

        # Whoever replaces the one service's address does not mean the other to be reached by surprise.
        own = os.environ.get("LINEUPS_LIVE_URL") or os.environ.get("LINEUPS_STATS_URL")
        address = (own or LIVE_URL.format(league=league)).format(endpoint=path)
        headers = NBALiveHTTP.headers | {"Referer": f"https://www.{league}.com/"}
        return self._get(address, [], headers, (404,))

    def _get(
        self, address: str, parameters: list[tuple[str, Any]], headers: dict[str, str], missing: tuple[int, ...]
    ) -> requests.Response:
        """A reply that is JSON and not empty. The statuses in `missing` mean that there is no such thing."""
        # nba_api fixes the host, and offers Brotli, which requests can't decode without another package.
        headers = {name: value for name, value in headers.items() if name != "Host"}
        headers["Accept-Encoding"] = "gzip, deflate"
        asked_wait = 0.0
        for attempt in range(self.attempts):
            time.sleep(max(self.pause * 4**attempt, asked_wait))
            try:
                reply = self.session.get(address, params=parameters, headers=headers, timeout=self.timeout)
            except requests.RequestException as error:
                # Calls are reported to go on timing out for as long as the session is kept.
                self.session.close()
                self.session = requests.Session()
                problem, asked_wait = self._connection_problem(error), 0.0
                continue
            if reply.status_code == 200 and _has_content(reply):
                return reply
            problem, asked_wait = _reply_problem(reply, missing), _retry_after(reply)
            if isinstance(problem, Missing) or reply.status_code in (401, 403) or asked_wait > MAX_WAIT_SECONDS:
                break
        raise problem

    def _connection_problem(self, error: requests.RequestException) -> Unavailable:
        if isinstance(error, requests.Timeout):
            return Unreachable(f"no answer came in {self.timeout:g} s (the league often ignores cloud addresses)")
        return Unreachable(f"the connection failed ({type(error).__name__})")


def _endpoints() -> Any:
    from nba_api.stats import endpoints  # slow to import, and the season files have no need of it

    return endpoints


def _has_content(reply: requests.Response) -> bool:
    try:
        return bool(reply.json())
    except requests.JSONDecodeError:
        return False


def _reply_problem(reply: requests.Response, missing: tuple[int, ...]) -> Unavailable:
    status, wait = reply.status_code, _retry_after(reply)
    # The live service answers 403 both for a file that it lacks, in XML, and to a caller whom it blocks, with a page.
    if status in missing or (status == 403 and b"<Code>AccessDenied</Code>" in reply.content):
        return Missing(f"the league has no such record (HTTP {status})")
    if status in REFUSALS or wait:
        until = datetime.now() + timedelta(seconds=wait) if wait else None
        return Blocked(f"the league refused the request (HTTP {status})", until)
    return Unavailable("the reply was empty or not JSON" if status == 200 else f"the league answered HTTP {status}")


def _retry_after(reply: requests.Response) -> float:
    """The seconds that a reply asks us to wait, which it gives as a number or as a date. Up to a week is believed."""
    asked = reply.headers.get("Retry-After", "0").strip()
    try:
        seconds = (
            float(asked) if asked.isdecimal() else (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
        )
    except (ValueError, TypeError):  # no date, or one without its zone
        return 0.0
    return min(max(seconds, 0.0), 7 * 24 * 3600)


def _scheduled_games(reply: requests.Response) -> list[dict[str, Any]]:
    match reply.json():
        case {"leagueSchedule": {"gameDates": list(days)}}:
            return [game for day in days for game in day["games"]]
    raise Unavailable("the league's reply is not a schedule")
