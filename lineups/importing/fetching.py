"""Which games the league lists in a season, the download of those that it lacks, and one game's live feed."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple

from lineups import library
from lineups.importing.adding import add_reading
from lineups.importing.belonging import KEEP_APART, Competition, competition_of_id, main_competition, season_label
from lineups.importing.report import change_notes, count
from lineups.importing.storing import store
from lineups.importing.tabulate import outlines
from lineups.season.calendar import SUMMER_LEAGUES
from scrapers.files import File, Progress
from scrapers.game import Fixture, Game, Refused, is_league_id, league_of
from scrapers.leagues import TITLES
from scrapers.merging.combine import apply_fixtures
from scrapers.network import LEAGUE_IDS, SEASON_TYPES, Blocked, Missing, Service, Unavailable, when_to_retry
from scrapers.reading import Reading, read
from scrapers.teams import team_code
from scrapers.text.names import id_source

FIRST_YEAR = {"nba": 1996, "wnba": 1997, "college-men": 2001, "college-women": 2001}
OPENING_MONTH = {"nba": 10, "wnba": 5, "college-men": 11, "college-women": 11}
FIRST_NBA_CUP = 2023
# By the third digit of an id. The NBA's cup final is a 6. The WNBA's is a 5, which in the NBA is the play-in.
REGULAR_KINDS = {"nba": "26", "wnba": "25"}
PLAYOFF_KINDS = {"nba": "54", "wnba": "4"}
FINAL = 3  # a schedule's `gameStatus`
GAMES_BETWEEN_SAVES = 50
MAX_FAILURES_IN_A_ROW = 3
FIRST_LIVE_YEAR = 2020


class Listing(NamedTuple):
    """Games in order of date. `gaps` are sentences on what the league would not list."""

    finished: list[Fixture]
    upcoming: list[Fixture]
    gaps: list[str]


def choose_season(league: str, season: str | None, game_id: str | None, today: date) -> Competition:
    """The season of the game, the one given, or the newest that has begun."""
    if game_id is not None:
        if not is_league_id(game_id) or league_of(game_id) not in LEAGUE_IDS or game_id[2] not in SEASON_TYPES:
            raise ValueError(f"{game_id!r} is not the league's id of a game, such as 0022500001")
        league, year = competition_of_id(game_id)
    elif league not in FIRST_YEAR:
        raise ValueError(f"the league is one of {', '.join(FIRST_YEAR)}, not {league!r}")
    else:
        year = today.year if today.month >= OPENING_MONTH[league] else today.year - 1
        if season and re.fullmatch(r"\d{4}", season):  # named, as in the season files, by the year in which it ends
            season = season_label(league, int(season) - (league not in SUMMER_LEAGUES))
        if season and not (re.match(r"\d{4}", season) and season == season_label(league, int(season[:4]))):
            raise ValueError(
                f"{season!r} is not a season of {TITLES[league]} games, such as {season_label(league, year)}"
            )
        year = int(season[:4]) if season else year
    if year is None or year < FIRST_YEAR[league]:
        raise ValueError(f"{TITLES[league]} play-by-play begins in {season_label(league, FIRST_YEAR[league])}")
    return Competition(league, year)


def season_name(season: Competition) -> str:
    """Its usual name in the library, such as nba-2025-26."""
    return f"{season.league}-{season_label(season.league, season.year or 0)}"


def games_held(name: str, season: Competition, mix: bool) -> dict[str, Game]:
    """The outlines of the stored games that a fetch adds to. They must be of its season, unless `mix` allows others."""
    held = outlines(library.load(name)) if name in library.season_files() else {}
    if held and not mix and not (main := main_competition(held.values())).admits(season) and main.year:
        raise ValueError(f"{name} is a season of {main}, not of {season}. {KEEP_APART}")
    return held


def list_games(
    service: Service,
    season: Competition,
    *,
    team: str | None = None,
    game_id: str | None = None,
    playoffs: bool = False,
) -> Listing:
    """The game log says what is finished. The schedule adds what is to come, and stands in for a log that fails."""
    if season.league not in LEAGUE_IDS:
        raise ValueError("only the NBA and the WNBA have a service of their own; leave out --source league")
    kinds = REGULAR_KINDS[season.league]
    if playoffs:
        kinds += PLAYOFF_KINDS[season.league]
    if game_id:
        kinds = game_id[2]
    logged, failure = _logged(service, season, kinds)
    scheduled = [] if game_id and logged else _scheduled(service, season)
    if failure and not logged and not scheduled:
        raise Unavailable(f"{failure}. {when_to_retry(failure)}") from failure
    over = {game.game_id: game for game, final in scheduled if final and game.game_id[2] in kinds} | logged
    upcoming = [
        game for game, final in scheduled if not final and game.game_id not in over and game.game_id[2] in "2456"
    ]
    finished = [game for game in over.values() if game_id in (None, game.game_id)]
    if team and finished:
        teams = sorted({side for game in finished + upcoming for side in (game.home, game.away) if side})
        if team.upper() not in teams:
            raise ValueError(f"there is no team {team!r} in {season}; it has {', '.join(teams)}")
        finished, upcoming = ([g for g in games if team.upper() in (g.home, g.away)] for games in (finished, upcoming))
    if not finished:
        raise ValueError(f"the league lists no finished game {game_id or 'yet'} in {season}")
    gaps = []
    if not scheduled and not game_id:
        gaps.append("The league gave no schedule, so the upcoming games were not brought up to date.")
        if failure:
            gaps.append(f"Some finished games may not be listed: {failure}.")
    return Listing(sorted(finished, key=lambda game: (game.date, game.game_id)), upcoming, gaps)


def _logged(service: Service, season: Competition, kinds: str) -> tuple[dict[str, Fixture], Unavailable | None]:
    """The finished games by id, and the failure that cut the list short, if any."""
    league, year = season.league, season.year or 0
    without_log = set()
    if league == "wnba":
        without_log.add("5")  # no log has its cup final
    elif year < FIRST_NBA_CUP:
        without_log.add("6")
    games: dict[str, Fixture] = {}
    for kind in sorted(set(kinds) - without_log):
        try:
            rows = service.game_log(league, season_label(league, year), SEASON_TYPES[kind])
        except Unavailable as failure:
            return games, failure
        for row in (row for row in rows if row["WL"]):
            # Which team was at home is for the play-by-play to say.
            known = games.get(row["GAME_ID"])
            sides = (row["TEAM_ABBREVIATION"],) if not known else (known.home, known.away or row["TEAM_ABBREVIATION"])
            games[row["GAME_ID"]] = Fixture(row["GAME_ID"], row["GAME_DATE"][:10], *sides)
    return games, None


def _scheduled(service: Service, season: Competition) -> list[tuple[Fixture, bool]]:
    """Each game of the schedule, and whether it is over. Empty if neither service gives one."""
    games: list[dict[str, Any]] = []
    with suppress(Unavailable):
        games = service.schedule(season.league, season_label(season.league, season.year or 0))
    if not games:
        with suppress(Unavailable):
            games = service.live_schedule(season.league)
    return _fixtures(games, season)


def _fixtures(games: list[dict[str, Any]], season: Competition) -> list[tuple[Fixture, bool]]:
    rows = []
    for game in games:
        if is_league_id(game["gameId"]) and competition_of_id(game["gameId"]) == season:
            home, away = (game[side].get("teamTricode") or "" for side in ("homeTeam", "awayTeam"))
            rows.append(
                (Fixture(game["gameId"], game["gameDateEst"][:10], home, away), game.get("gameStatus") == FINAL)
            )
    return rows


@dataclass
class Fetched:
    """`stopped` tells of a cut-off, and when to try again."""

    games_added: int = 0
    refused: list[Refused] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped: str = ""


@dataclass
class _Source:
    """One of the league's services, for as long as it answers."""

    name: str
    play_by_play: Callable[[str], File]
    box_score: Callable[[str], File]
    sure_games: list[str]  # those that it is likeliest to have, which show whether it still answers
    failures: int = 0
    cut_off: Unavailable | None = None

    def read(self, game_id: str) -> Reading:
        """A game, with its box score only if the play-by-play leaves a doubt."""
        try:
            reading = read([self.play_by_play(game_id)])
        except Unavailable as error:
            self._failed(error)
            raise
        self.failures, self.sure_games = 0, [game_id]
        for game in reading.games:
            if any(stint.reason for stint in game.stints) or any(id_source(key) == "name" for key in game.players):
                try:
                    reading.boxes = read([self.box_score(game_id)]).boxes
                except Unavailable as error:
                    self._failed(error)
        return reading

    def _failed(self, error: Unavailable) -> None:
        self.failures += 1
        if isinstance(error, Blocked) or (self.failures >= MAX_FAILURES_IN_A_ROW and not self._answers()):
            self.cut_off = error

    def _answers(self) -> bool:
        """A game that should come tells a service that is down from a run of games that it lacks."""
        for game_id in self.sure_games:
            try:
                self.play_by_play(game_id)
            except Blocked:
                return False
            except Unavailable:
                continue
            self.failures = 0
            return True
        return False


def live_feed(game_id: str, timeout: float = 10.0) -> File:
    """One game's liveData play-by-play as it stands now. Raises `ValueError` if the league does not give it.

    game_id: the league's id, such as 0022500001.
    timeout: the seconds to wait for an answer.
    """
    if not is_league_id(game_id) or league_of(game_id) not in LEAGUE_IDS:
        raise ValueError(f"{game_id!r} is not the league's id of a game, such as 0022500001")
    try:
        return Service(0, timeout, attempts=1).live_play_by_play(game_id)
    except Missing as error:
        raise ValueError(f"the league has no live feed of game {game_id}; it may not have begun") from error
    except Blocked as error:
        advice = "Try later or from another network, or upload the play-by-play so far"
        raise ValueError(f"the league is blocking this machine: {error}. {advice}") from error
    except Unavailable as error:
        raise ValueError(f"the live feed of game {game_id} did not come: {error}. {when_to_retry(error)}") from error


def league_id(season: Competition, day: str, teams: Collection[str], timeout: float = 10.0) -> str:
    """The league's id of a game that is known only by its date and its teams, from the live service's schedule."""
    try:
        games = Service(0, timeout, attempts=1).live_schedule(season.league)
    except Unavailable as error:
        raise ValueError(f"the league's schedule did not come: {error}. {when_to_retry(error)}") from error
    wanted = {team_code(team, season.league) for team in teams}
    for game, _ in _fixtures(games, season):
        if game.date == day and {team_code(team, season.league) for team in (game.home, game.away)} == wanted:
            return game.game_id
    raise ValueError(f"the league lists no game of {' and '.join(sorted(wanted))} on {day}; type its id")


def fetch(service: Service, name: str, listing: Listing, progress: Progress, *, mix: bool = False) -> Fetched:
    """Add the finished games that the season lacks and keep the upcoming ones, saving as it goes, as one change."""
    competition = competition_of_id(listing.finished[0].game_id)
    games = list(games_held(name, competition, mix).values())
    apply_fixtures(games, listing.finished)  # which gives the league's ids to games from other sources
    held = {game.game_id for game in games}
    listed = [game.game_id for game in listing.finished]
    wanted = [game_id for game_id in listed if game_id not in held]
    sure = _sure_games([game_id for game_id in listed if game_id in held], wanted)
    sources = [_Source("stats", service.play_by_play, service.box_score, sure)]
    if (competition.year or 0) >= FIRST_LIVE_YEAR:
        sources.append(_Source("liveData", service.live_play_by_play, service.live_box_score, sure))

    fetched, batch = Fetched(notes=list(listing.gaps)), Reading()
    arrived: set[str] = set()
    saves = 0

    def save() -> None:
        nonlocal saves
        # A finished game that did not come is no upcoming game, so its date is left out.
        fixtures = [game for game in listing.finished if game.game_id in held or game.game_id in arrived]
        reading = replace(batch, fixtures=[*fixtures, *listing.upcoming])
        batch.games, batch.boxes = [], []
        if not (held or arrived):  # a fetch that got no game makes no season
            return
        imported = store(name, lambda season: add_reading(reading, season, mix=mix), continuing=saves > 0)
        saves += 1
        fetched.games_added += imported.games_added
        fetched.refused += imported.refused
        fetched.notes += change_notes(imported.changes)

    try:
        for position, game_id in enumerate(wanted, 1):
            reading = _read_game(sources, game_id)
            fetched.refused += reading.refused
            batch.games += reading.games
            batch.boxes += reading.boxes
            arrived.update(game.game_id for game in reading.games)
            if all(source.cut_off for source in sources):
                break
            if len(batch.games) >= GAMES_BETWEEN_SAVES:
                save()
            progress(position / len(wanted))
    finally:
        save()  # on Ctrl-C too
    if (cause := sources[0].cut_off) and (left := len(wanted) - len(arrived)):
        happened = f"cut off after {count(len(arrived), 'game')}, which are saved" if arrived else "gave no game"
        fetched.stopped = f"The league's service {happened}: {cause}. Still lacking: {left:,}. {when_to_retry(cause)}"
    elif cause:
        fetched.notes.append(f"The stats service stopped answering ({cause}), so liveData took over.")
    return fetched


def _sure_games(held: list[str], wanted: list[str]) -> list[str]:
    """Two games to test a service with: the last that is wanted, and one that came before or else the middle one."""
    if not wanted:
        return []
    return [held[-1], wanted[-1]] if held else [wanted[-1], wanted[len(wanted) // 2]]


def _read_game(sources: list[_Source], game_id: str) -> Reading:
    """The game from the first source that has it whole, or a refusal with what each said."""
    causes = []
    for source in (source for source in sources if not source.cut_off):
        try:
            reading = source.read(game_id)
        except Unavailable as error:
            causes.append(f"{error} ({source.name})")
            continue
        if [game.game_id for game in reading.games] == [game_id]:
            return reading
        cause = reading.refused[0].cause if reading.refused else "the reply is not that game's play-by-play"
        causes.append(f"{cause} ({source.name})")
    return Reading(refused=[Refused(f"game {game_id}", "; ".join(causes))])
