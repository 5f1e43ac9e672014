"""Bring a season up to date from the league."""

import re
from contextlib import suppress
from datetime import date

from lineups import library
from lineups.importing import add_reading
from scrapers.files import Progress
from scrapers.game import Fixture, Refused, is_league_id
from scrapers.network import LEAGUE_IDS, SEASON_TYPES, Blocked, Service, Unavailable
from scrapers.reading import Reading, read
from scrapers.text.names import id_source

GAMES_BETWEEN_SAVES = 50
MAX_FAILURES_IN_A_ROW = 3


def season_label(league: str, year: int) -> str:
    return str(year) if league == "wnba" else f"{year}-{(year + 1) % 100:02}"


def choose_season(league: str, season: str | None, game_id: str | None, today: date) -> tuple[str, str]:
    """The league and its name for the season: that of the game, the one given, or the newest that has begun."""
    if game_id is not None:
        if not is_league_id(game_id) or game_id[2] not in SEASON_TYPES:
            raise ValueError(f"{game_id!r} is not the league's id of a game, such as 0022500001")
        league = "wnba" if game_id.startswith("10") else "nba"
        return league, season_label(league, 1946 + (int(game_id[3:5]) - 46) % 100)
    if league not in LEAGUE_IDS:
        raise ValueError(f"the league is nba or wnba, not {league!r}")
    newest = season_label(league, today.year - (today.month < (5 if league == "wnba" else 10)))
    if season and not (re.match(r"\d{4}", season) and season == season_label(league, int(season[:4]))):
        raise ValueError(f"{season!r} is not a season of the {league.upper()}, such as {newest}")
    return league, season or newest


def finished_games(
    service: Service, league: str, season: str, *, team: str | None, game_id: str | None, playoffs: bool
) -> list[Fixture]:
    kinds = game_id[2] if game_id else "2" if not playoffs else "254" if league == "nba" else "24"
    rows = [row for kind in kinds for row in service.game_log(league, season, SEASON_TYPES[kind]) if row["WL"]]
    teams = sorted({row["TEAM_ABBREVIATION"] for row in rows})
    if team and rows and team.upper() not in teams:
        raise ValueError(f"there is no team {team!r} in {season}; it has {', '.join(teams)}")
    rows = [
        row
        for row in rows
        if game_id in (None, row["GAME_ID"]) and (team or "").upper() in ("", row["TEAM_ABBREVIATION"])
    ]
    if not rows:
        raise ValueError(f"the league lists no finished game {game_id or 'yet'} in {season}")
    return sorted({Fixture(row["GAME_ID"], row["GAME_DATE"][:10]) for row in rows}, key=lambda game: game[::-1])


def fetch(service: Service, name: str, games: list[Fixture], progress: Progress) -> tuple[int, list[Refused]]:
    """Add the games that the season lacks, saving as it goes. Returns how many came, and what did not."""
    held = set(library.load(name).games["game_id"]) if name in library.season_files() else set()
    wanted = [game for game in games if game.game_id not in held]
    batch, refused = Reading(fixtures=games), []
    count = failures = 0

    def save() -> None:
        if batch.games:
            library.update(name, lambda season: add_reading(batch, season).season)
        batch.games, batch.boxes = [], []

    try:
        for position, game in enumerate(wanted, 1):
            try:
                reading = _read_game(service, game.game_id)
            except Unavailable as error:
                refused.append(Refused(f"game {game.game_id}", str(error)))
                failures += 1
                if isinstance(error, Blocked) or failures == MAX_FAILURES_IN_A_ROW:
                    refused += [Refused("the later games", "fetching stopped; run it again later")] * (
                        position < len(wanted)
                    )
                    break
                continue
            failures, count = 0, count + len(reading.games)
            refused += reading.refused
            batch.games += reading.games
            batch.boxes += reading.boxes
            if len(batch.games) >= GAMES_BETWEEN_SAVES:
                save()
            progress(position / len(wanted))
    finally:
        save()  # on Ctrl-C too
    return count, refused


def _read_game(service: Service, game_id: str) -> Reading:
    """A game, with its box score only if the play-by-play leaves a doubt."""
    reading = read([service.play_by_play(game_id)])
    for game in reading.games:
        if any(stint.reason for stint in game.stints) or any(id_source(key) == "name" for key in game.players):
            with suppress(Unavailable):
                reading.boxes = read([service.box_score(game_id)]).boxes
    return reading
