"""Which season a user means, and which games the league lists in it."""

import re
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from lineups.importing.belonging import Competition, competition_of_id, season_label
from scrapers.game import Fixture, is_league_id, league_of
from scrapers.network import LEAGUE_IDS, SEASON_TYPES, Service, Unavailable, when_to_retry

FIRST_YEAR = {"nba": 1996, "wnba": 1997}
FIRST_NBA_CUP = 2023
# By the third digit of an id. The NBA's cup final is a 6. The WNBA's is a 5, which in the NBA is the play-in.
REGULAR_KINDS = {"nba": "26", "wnba": "25"}
PLAYOFF_KINDS = {"nba": "54", "wnba": "4"}
FINAL = 3  # a schedule's `gameStatus`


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
    elif league not in LEAGUE_IDS:
        raise ValueError(f"the league is nba or wnba, not {league!r}")
    else:
        year = today.year if today.month >= (5 if league == "wnba" else 10) else today.year - 1
        if season and not (re.match(r"\d{4}", season) and season == season_label(league, int(season[:4]))):
            raise ValueError(
                f"{season!r} is not a season of the {league.upper()}, such as {season_label(league, year)}"
            )
        year = int(season[:4]) if season else year
    if year is None or year < FIRST_YEAR[league]:
        raise ValueError(f"the {league.upper()}'s play-by-play begins in {season_label(league, FIRST_YEAR[league])}")
    return Competition(league, year)


def list_games(
    service: Service,
    season: Competition,
    *,
    team: str | None = None,
    game_id: str | None = None,
    playoffs: bool = False,
) -> Listing:
    """The game log says what is finished. The schedule adds what is to come, and stands in for a log that fails."""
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
    rows = []
    for game in games:
        if is_league_id(game["gameId"]) and competition_of_id(game["gameId"]) == season:
            home, away = (game[side].get("teamTricode") or "" for side in ("homeTeam", "awayTeam"))
            rows.append(
                (Fixture(game["gameId"], game["gameDateEst"][:10], home, away), game.get("gameStatus") == FINAL)
            )
    return rows
