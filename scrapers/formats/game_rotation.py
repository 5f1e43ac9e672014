"""stats.nba.com's GameRotation: each player's spells in tenths of a second, and no score."""

from collections.abc import Iterator

from scrapers.formats.common import each_game, stated_five
from scrapers.game import MAX_PERIODS, Event, Found, Game, Kind, Player, Refusal, league_game
from scrapers.teams import code_of_team
from scrapers.text.tables import Row, Table, select
from scrapers.text.values import whole

SOURCE = "GameRotation"
COLUMNS = (
    *("gameid", "teamid", "teamcity", "teamname", "personid", "playerfirst", "playerlast", "intimereal", "outtimereal"),
    *("side", "ha"),
)
REQUIRED = {"gameid", "teamid", "personid", "playerlast", "intimereal", "outtimereal"}
# The league's own records have short gaps and overlaps. A file that lost rows has far more.
MIN_SHARE_WITH_FIVE = 0.9


def read(table: Table) -> Iterator[Found]:
    return each_game(select(table, COLUMNS), _game)


def _game(game_id: str, rows: list[Row]) -> Game:
    players, sides = {}, {}
    spells: dict[str, set[tuple[str, float, float]]] = {}
    for _, team_id, city, nickname, person, first, last, since, until, side, home_or_away in rows:
        team, player_id = code_of_team(f"{city} {nickname}".strip(), whole(team_id)), str(whole(person))
        players[player_id] = Player(f"{first} {last}".strip(), team)
        spells.setdefault(team, set()).add((player_id, whole(since) / 10, whole(until) / 10))
        if (side := (side or home_or_away).lower()[:4]) in ("away", "home"):
            sides[side] = team
    if len(spells) != 2:
        raise Refusal("it must hold both teams' rotations; put the away and the home table in one file")
    game = league_game(game_id, SOURCE, sides or dict(zip(("away", "home"), spells, strict=True)), players, [])
    game.venue_known = bool(sides)
    end = max(until for team in spells.values() for _, _, until in team)
    periods = next((count for count in range(1, MAX_PERIODS) if abs(game.rules.end(count) - end) < 1), 0)
    if periods < game.rules.periods:
        raise Refusal("it is unfinished or cut off: its last spell does not end a game")
    for team, team_spells in spells.items():
        game.events += _events(game, team, team_spells, periods)
    game.events.sort(key=lambda event: (event.period, -event.clock))
    return game


def _events(game: Game, team: str, spells: set[tuple[str, float, float]], periods: int) -> list[Event]:
    events, time_with_five = [], 0.0
    for period in range(1, periods + 1):
        start, end = game.rules.end(period - 1), game.rules.end(period)
        times = sorted({start, *(time for _, *span in spells for time in span if start < time < end)})
        before = None
        for time, following in zip(times, [*times[1:], end], strict=True):
            now = {player for player, since, until in spells if since <= time < until}
            events += stated_five(period, round(end - time, 1), team, before, now)
            time_with_five += (following - time) * (len(now) == 5)
            before = now
        events.append(Event(period, 0.0, Kind.END))
    if time_with_five < MIN_SHARE_WITH_FIVE * game.rules.end(periods):
        raise Refusal(f"rows are missing or repeated: {team} does not have five players on court")
    return events
