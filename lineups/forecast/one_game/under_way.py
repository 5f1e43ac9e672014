"""A game under way, from an unfinished file or as typed. It is never stored."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from lineups.forecast.one_game.fixtures import Fixture
from lineups.game.clock import period_at
from lineups.game.fouls import foul_limit
from lineups.game.start import BEFORE_THE_TIP
from lineups.game.state import GameState, record_from, record_of, so_far
from lineups.library.opening import shipped_dates
from lineups.library.priors import prior_season
from lineups.minutes.context import ForecastContext, league_of
from lineups.possessions.ball import UNKNOWN
from lineups.season import Season, everyone_of, find_team
from lineups.season.calendar import UNKNOWN_YEAR, game_days, league_and_year, opening_year, year_of
from lineups.season.games import all_games
from lineups.season.nights import When
from lineups.season.units import members, unit_of
from lineups.team import Filter, Requests
from lineups.team.reading import read_limit
from scrapers.files import Source
from scrapers.game import MAX_PERIODS, Credit, Game, Play, Rules, is_league_id, rename_players
from scrapers.leagues import FOUL_LIMITS
from scrapers.reading import read_unfinished
from scrapers.text.names import could_be, id_source, same_name
from scrapers.text.values import seconds

LARGEST_LEAD, MOST_POINTS = 200, 400
BOX_LINE = re.compile(r"(?P<name>[^=]+?)[\s=,;:]+(?P<minutes>\d+(?::\d\d|\.\d+)?)(?:(?:\s+|\s*[;,]\s*)(?P<fouls>\d+))?")


class LiveGame(NamedTuple):
    """A game so far, in the season's own teams and ids. `sides` has the teams that the season knows."""

    sides: dict[str, GameState]
    rules: Rules
    game_id: str | None = None
    date: str | None = None
    opponent: str | None = None  # of the first side
    venue: str | None = None
    names: Mapping[str, str] = {}  # of the players whom the season lacks

    @property
    def team(self) -> str:
        return next(iter(self.sides))

    def moment(self, season: Season) -> dict[str, Any]:
        """The keyword of `open_slate` that says when the game is."""
        # A label such as "1" may stand for another game in the season, so its date counts first. A league's id is sure.
        if self.game_id in game_days(season) and (self.date is None or is_league_id(self.game_id or "")):
            return {"game_id": self.game_id}
        return {"date": self.date if all_games(season)["date"].notna().any() else None}


def stored_game(season: Season, game: Fixture, time: float) -> LiveGame:
    """One of the season's games as it stood at `time`, in seconds from the tip."""
    assert game.rules
    records = {team: record_of(season, game.game_id, team) for team in (game.away, game.home)}
    sides = {team: so_far(record, game.rules, time) for team, record in records.items() if len(record.stints)}
    return LiveGame(sides, game.rules, game.game_id, game.date)


def read_game(season: Season, source: Source, first: str | None = None) -> LiveGame:
    """The game in an unfinished play-by-play file of any format. `first` is the team to put first."""
    game = read_unfinished(source)
    if not game.unfinished:
        raise ValueError(f"game {game.game_id} is over, so nothing is left to forecast. Import it to keep it")
    _check_season(season, game)
    codes = {team.casefold(): team for team in season.all_teams}
    teams = {side: codes[side.casefold()] for side in (game.home, game.away) if side.casefold() in codes}
    recorded = sorted(teams.keys() & game.recorded, key=lambda side: (teams[side] != first, side != game.home))
    if not recorded:
        raise ValueError(f"this season has no game of {' or '.join(sorted(game.recorded))} to forecast from")
    for side in recorded:
        rename_players(game, _season_ids(season, game, side, teams[side]))
    venue = "home" if recorded[0] == game.home else "away"
    return LiveGame(
        {teams[side]: _so_far(game, side) for side in recorded},
        game.rules,
        game.game_id,
        game.date or _known_date(season, game.game_id),
        opponent=teams.get(game.away if venue == "home" else game.home),
        venue=venue if game.venue_known else None,
        names={key: player.name for key, player in game.players.items() if key not in season.names},
    )


def typed_game(
    season: Season,
    team: str,
    period: int,
    clock: str,
    *,
    played: Iterable[str],
    on_court: Iterable[str] = (),
    fouls: Iterable[str] | None = None,
    lead: float | None = None,
    points: int | None = None,
    has_ball: bool | None = None,
    opponent: str | None = None,
    date: str | None = None,
) -> LiveGame:
    """One team's side of a game under way, as read off a scoreboard and a box score, for `live`.

    season, team: whose game it is.
    period, clock: the period, and the time left in it, such as "7:05".
    played: each player's minutes so far, such as "Jokic=18:30".
    on_court: the five. At a break they may be left out.
    fouls: such as "Jokic=3". By default they are drawn from the minutes.
    lead: in points, negative if the team trails. By default it is drawn.
    points: the team's so far, without which there is no final score.
    has_ball: whether the team has the ball. By default, either may.
    opponent, date: by default, the team's opponent on that ISO date, or in its next game.
    """
    team = find_team(season, team)
    league = league_of(season, Filter(playoffs=True), prior_season(season))
    context = league.context(team, When())
    rules = context.rules
    left = seconds(clock)
    if not 1 <= period <= MAX_PERIODS or left > rules.length(period):
        raise ValueError(f"there is no {clock} left in period {period} of these games")
    time = rules.end(period) - left
    times = {key: minutes * 60 for key, minutes in _by_player(context, played).items()}
    five = frozenset(league.rosters.find(name, [team]) for name in on_court)
    if not five and time and left in (0, rules.length(period)):
        five = frozenset(sorted(times, key=times.__getitem__, reverse=True)[:5])
    if time and len(five) != 5:
        raise ValueError(f"five players are on court, not {len(five)}")
    # A box score may show whole minutes.
    if abs(sum(times.values()) - 5 * time) > 30 * len(times) + 1 or max(times.values(), default=0) > time + 30:
        raise ValueError(
            f"after {time / 60:g} minutes the players have {5 * time / 60:g} between them, and none more than "
            f"{time / 60:g}, but these come to {sum(times.values()) / 60:g}"
        )
    if lead is not None and not (abs(lead) <= LARGEST_LEAD and float(lead).is_integer()):
        raise ValueError(f"a lead is a whole number of points, at most {LARGEST_LEAD} either way, and not {lead:g}")
    if points is not None and not max(lead or 0, 0) <= points <= MOST_POINTS:
        raise ValueError(
            f"a team with that lead has from {max(lead or 0, 0):g} to {MOST_POINTS} points, and not {points}"
        )
    counts = None if fouls is None else _read_fouls(context, fouls)
    ball = UNKNOWN if has_ball is None or left in (0, rules.length(period)) else float(has_ball)
    side = GameState(time, lead, five, times, counts, points=points, ball=ball) if time else BEFORE_THE_TIP
    return LiveGame({team: side}, rules, date=date, opponent=opponent and find_team(season, opponent))


def read_box(text: str) -> tuple[list[str], list[str] | None]:
    """`played` and `fouls` for `typed_game`, from lines such as "Nikola Jokic 18:30 2". Fouls may be left out."""
    played, fouls = [], []
    for line in filter(None, map(str.strip, text.splitlines())):
        if not (row := BOX_LINE.fullmatch(line)):
            raise ValueError(f"a line is a name, minutes and fouls, such as Jokic 18:30 2, and not {line[:60]!r}")
        played.append(f"{row['name']}={row['minutes']}")
        if row["fouls"]:
            fouls.append(f"{row['name']}={row['fouls']}")
    return played, fouls or None


def _known_date(season: Season, game_id: str) -> str | None:
    scheduled = dict(zip(season.schedule["game_id"], season.schedule["date"], strict=True))
    return scheduled.get(game_id) or shipped_dates().get(game_id)


def _by_player(context: ForecastContext, texts: Iterable[str]) -> dict[str, float]:
    values = {}
    for text in texts:
        name, sign, value = read_limit(text)
        if sign != "=" or (key := context.league.rosters.find(name, [context.team])) in values:
            raise ValueError(f"give each player once, as PLAYER=NUMBER, not as {text!r}")
        values[key] = value
    return values


def _read_fouls(context: ForecastContext, texts: Iterable[str]) -> dict[str, int]:
    season, limit = context.league.season, foul_limit(context)
    if league_and_year(season.games, season.schedule)[0] == "other":  # typed records may be of any rules
        limit = max(limit, FOUL_LIMITS["nba"])
    counts = _by_player(context, texts)
    for key, count in counts.items():
        if count > limit or not count.is_integer():
            raise ValueError(f"{context.league.names[key]} can have from 0 to {limit} whole fouls, and not {count:g}")
    return {key: int(count) for key, count in counts.items()}


def _check_season(season: Season, game: Game) -> None:
    """Refuse a game of another league or year. Typed records belong to none."""
    stored = season.games[season.games["league"] == game.league]
    if season.games.empty or "other" in (game.league, *season.games["league"]):
        return
    if stored.empty:
        raise ValueError(f"game {game.game_id} is of another league than this season. Choose its own season")
    year, years = year_of(game.league, game.game_id, game.date), {opening_year(stored.iloc[at]) for at in (0, -1)}
    if year and game.league != "fiba" and UNKNOWN_YEAR not in years and not min(years) <= year <= max(years):
        raise ValueError(
            f"game {game.game_id} is of the season that began in {year}, and this one began in {max(years)}. "
            "Choose its own season"
        )


def _so_far(game: Game, team: str) -> GameState:
    rows = [
        (stint.team, stint.period, stint.start, stint.end, unit_of(stint.five), stint.points_for, stint.points_against)
        for stint in game.stints
    ]
    stints = pd.DataFrame(rows, columns=["team", "period", "start", "end", "lineup", "points_for", "points_against"])
    stints = stints.astype({"points_for": "Float64", "points_against": "Float64"})
    events = pd.DataFrame(game.credits, columns=list(Credit._fields))
    plays = pd.DataFrame(game.plays, columns=list(Play._fields))
    record = record_from(stints, plays, events, team, has_fouls=game.foul_limit is not None)
    known = so_far(record, game.rules, float(record.stints["end"].max()))
    if not known.time:
        return known
    if score := game.score_for(team):
        known = known._replace(lead=score[0] - score[1], points=score[0])
    return known._replace(on_court=frozenset(members(record.stints["lineup"].iloc[-1])))


def _season_ids(season: Season, game: Game, side: str, team: str) -> dict[str, str]:
    """The season's ids for a file's players, whose own may come from another source."""
    own, merged = everyone_of(season, team), season.merges[season.merges["same"]]
    ids = dict(zip(merged["slip_id"], merged["keep_id"], strict=True))
    names = dict(zip(season.players["player_id"], season.players["name"], strict=True))
    for key, player in game.players.items():
        if player.team == side and key not in names and key not in ids:
            for fits, among in ((same_name, own), (could_be, own), (same_name, list(names))):
                # Two ids from one source are two players.
                others = [one for one in among if id_source(one) != id_source(key) or id_source(key) == "name"]
                found = [one for one in others if fits(player.name, names[one]) and one not in game.players]
                if len(found) == 1 and found[0] not in ids.values():
                    ids[key] = found[0]
                    break
    return {key: new for key, new in ids.items() if key in game.players}


def check_minutes(names: Mapping[str, str], side: GameState, news: Requests, rules: Rules) -> None:
    """Raise `ValueError` if the minutes asked for are fewer than have been played, or more than the time left holds."""
    left = rules.end(max(period_at(rules, side.time), rules.periods)) - side.time
    needed = {key: news.limits(key)[0] * 60 - side.played.get(key, 0) for key in sorted(news.must_play)}
    for key, seconds_needed in needed.items():
        played, lower = f"{names[key]} has played {side.played.get(key, 0) / 60:.1f} minutes", news.limits(key)[0]
        if seconds_needed < 0 and key in news.pins:
            raise ValueError(f"{played.replace(' has ', ' has already ')}, so he can't end on {lower:g}")
        if seconds_needed > left + 1:
            raise ValueError(f"{played} and {left / 60:.1f} are left, so he can't reach {lower:g}")
    if (total := sum(max(value, 0) for value in needed.values())) > 5 * left + 1:
        raise ValueError(
            f"the requests need {total / 60:.1f} more minutes, and five players have {5 * left / 60:.1f} left"
        )
