"""stats.nba.com's GameRotation: each player's spells in tenths of a second, and no score."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats.common import commonest, each_game, stated_five
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import MAX_EVENTS, MAX_PERIODS, Event, Found, Game, Kind, Part, Player, Refusal
from scrapers.leagues import league_game
from scrapers.teams import code_of_team
from scrapers.text.tables import records, required
from scrapers.text.values import whole


class Row(NamedTuple):
    game_id: str
    team_id: str
    person_id: str
    player_last: str
    in_time_real: str
    out_time_real: str
    player_first: str = ""
    team_city: str = ""
    team_name: str = ""
    side: str = ""
    ha: str = ""


class Spell(NamedTuple):
    player_id: str
    since: float
    until: float


SOURCE = "GameRotation"
# The league's own records have short gaps and overlaps. A file that lost rows has far more.
MIN_SHARE_WITH_FIVE = 0.9


def read(document: Document, context: Context) -> Iterable[Found] | None:
    """Each team has a table of its own, which may be another sheet or another file."""
    if not is_table_with(document, FORMAT.columns):
        return None
    named = re.findall("away|home", context.part.lower()) or re.findall("away|home", PurePosixPath(context.path).name)
    side = named[0] if len(named) == 1 else ""
    rows = (row._replace(side=(row.side or row.ha or side).lower()[:4]) for row in records(document, Row))
    return each_game(rows, lambda game_id, group: Part(game_id, group, partial(_game, so_far=context.unfinished)))


def _game(game_id: str, rows: list[Row], so_far: bool) -> Game:
    if len(rows) > MAX_EVENTS:
        raise Refusal(f"it has more than {MAX_EVENTS:,} rows, the limit for one game")
    names = commonest((str(whole(row.team_id)), f"{row.team_city} {row.team_name}".strip()) for row in rows)
    players, sides = {}, {}
    spells: dict[str, set[Spell]] = {}
    for row in rows:
        team_id, player_id = str(whole(row.team_id)), str(whole(row.person_id))
        team = code_of_team(names[team_id] or _name_of(team_id))
        players[player_id] = Player(f"{row.player_first} {row.player_last}".strip(), team)
        spell = Spell(player_id, whole(row.in_time_real) / 10, whole(row.out_time_real) / 10)
        spells.setdefault(team, set()).add(spell)
        if row.side in ("away", "home"):
            sides[row.side] = team
    if len(spells) != 2:
        raise Refusal("it must hold both teams' rotations; give the away and the home table together")
    venue_known = len(set(sides.values())) == 2
    sides = sides if venue_known else dict(zip(("away", "home"), spells, strict=True))
    game = league_game(game_id, SOURCE, sides, players, [])
    game.venue_known = venue_known
    end = max(spell.until for own in spells.values() for spell in own)
    periods = next((count for count in range(1, MAX_PERIODS) if end < game.rules.end(count) + 1), 0)
    if abs(game.rules.end(periods) - end) < 1 and (so_far or periods >= game.rules.periods):
        end = game.rules.end(periods)
    elif not so_far:
        raise Refusal("it is unfinished or cut off: its last spell does not end a game")
    for team, own in spells.items():
        game.events += _events(game, team, own, periods, end)
    game.events.sort(key=lambda event: (event.period, -event.clock))
    return game


def _name_of(team_id: str) -> str:
    from nba_api.stats.static import teams  # slow to import, and most tables name their teams

    listed = (team["full_name"] for team in teams.get_teams() + teams.get_wnba_teams() if str(team["id"]) == team_id)
    return next(listed, team_id)


def _events(game: Game, team: str, spells: set[Spell], periods: int, last_moment: float) -> list[Event]:
    events, time_with_five = [], 0.0
    for period in range(1, periods + 1):
        start, end = game.rules.end(period - 1), game.rules.end(period)
        stop = min(end, last_moment)
        times = sorted({start, *(time for _, *span in spells for time in span if start < time < stop)})
        before = None
        for time, following in zip(times, [*times[1:], stop], strict=True):
            now = {spell.player_id for spell in spells if spell.since <= time < spell.until}
            events += stated_five(period, round(end - time, 1), team, before, now)
            if len(now) == 5:
                time_with_five += following - time
            before = now
        events.append(Event(period, round(end - stop, 1), Kind.END if stop == end else Kind.STOPPAGE))
    if time_with_five < MIN_SHARE_WITH_FIVE * last_moment:
        raise Refusal(f"rows are missing or repeated: {team} does not have five players on court")
    return events


FORMAT = Format(SOURCE, "stats.nba.com's or nba_api's JSON, or its two tables", read, required(Row))
