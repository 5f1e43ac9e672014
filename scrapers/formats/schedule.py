"""Schedules and LeagueGameLog: the dates that the league's play-by-play lacks."""

import re
from collections.abc import Iterator
from typing import Any

from scrapers.game import Fixture, Refusal
from scrapers.text.tables import Table, from_records, select
from scrapers.text.values import dates, league_game_id

COLUMNS = ("gameid", "date", "gamedate", "gamedateest", "home", "away", "matchup")


def recognises(keys: set[str]) -> bool:
    play_by_play = {"period", "clock", "lineup", "description"}
    return "gameid" in keys and not keys.isdisjoint(COLUMNS[1:4]) and keys.isdisjoint(play_by_play)


def read(table: Table) -> Iterator[Fixture]:
    rows = [(row[0], row[1] or row[2] or row[3], *row[4:]) for row in select(table, COLUMNS)]
    rows = [row for row in rows if row[0] and row[1]]
    if not rows:
        raise Refusal("the schedule has no game with a date")
    if all(len(row[0]) < 8 for row in rows):
        raise Refusal("a schedule dates games by the league's ids; give a plain table a date column of its own")
    date_of = dates(row[1] for row in rows)
    for game_id, date, home, away, matchup in rows:
        if teams := re.fullmatch(r"(\w+) (@|vs\.?) (\w+)", matchup):
            home, away = (teams[3], teams[1]) if teams[2] == "@" else (teams[1], teams[3])
        yield Fixture(league_game_id(game_id), date_of[date], home.upper(), away.upper())


def read_league_schedule(days: list[dict[str, Any]]) -> Iterator[Fixture]:
    """The JSON of ScheduleLeagueV2. Games whose teams are not settled yet have none."""
    rows = (
        (game["gameId"], game["gameDateEst"][:10], game["homeTeam"]["teamTricode"], game["awayTeam"]["teamTricode"])
        for day in days
        for game in day["games"]
    )
    return read(from_records(["gameid", "date", "home", "away"], rows))
