"""Who plays whom, and where: as the season and its schedule have it, or as the user says."""

import math
from typing import NamedTuple

import pandas as pd

from lineups.cache import memoize
from lineups.season import Season, find_team
from lineups.season.games import rules_of
from lineups.season.labels import team_name
from lineups.season.nights import When
from scrapers.game import Rules, game_type_of, is_league_id

AVERAGE_TEAM = "an average team"


class Fixture(NamedTuple):
    """One game. A side that the season lacks, or that is empty, is played by an average team."""

    game_id: str
    date: str | None
    away: str
    home: str
    venue_known: bool = True
    game_type: str | None = None  # where the season or the game's id tells it
    played: bool = False
    rules: Rules | None = None  # of a game that is played
    points: tuple[tuple[str, float], ...] = ()  # each team's, if it is played and they were recorded

    @property
    def name(self) -> str:
        if not (self.away and self.home):
            return f"{self.away or self.home} v {AVERAGE_TEAM}"
        return f"{self.away} {'at' if self.venue_known else 'v'} {self.home}"

    def title(self, season: Season) -> str:
        """Its `name` with the teams' names in place of their codes."""
        return self._replace(away=team_name(season, self.away), home=team_name(season, self.home)).name

    def against(self, season: Season, team: str) -> str:
        """Whom the team meets, such as "at New York Knicks"."""
        other = team_name(season, self.opponent(team)) or AVERAGE_TEAM
        return f"{'at' if self.venue(team) == 'away' else 'v'} {other}"

    def opponent(self, team: str) -> str:
        return self.home if team == self.away else self.away

    def score_for(self, team: str) -> tuple[float, float]:
        """The real score with this team's points first, or NaN."""
        points = dict(self.points if self.played else ())
        return points.get(team, math.nan), points.get(self.opponent(team), math.nan)

    def venue(self, team: str) -> str | None:
        return ("home" if team == self.home else "away") if self.venue_known else None

    def at(self, team: str, venue: str) -> "Fixture":
        """The same game, with the team at "home", "away" or on "neutral" ground."""
        if venue not in ("home", "away", "neutral"):
            raise ValueError(f"the venue is home, away or neutral, not {venue!r}")
        away, home = (team, self.opponent(team)) if venue == "away" else (self.opponent(team), team)
        return self._replace(away=away, home=home, venue_known=venue != "neutral")


@memoize()
def known_fixtures(season: Season) -> dict[str, Fixture]:
    """The season's games in order, and then those that only its schedule has, by id."""
    fixtures = []
    for game in season.games.fillna({"away": "", "home": ""}).to_dict("records"):
        date = game["date"] if pd.notna(game["date"]) else None
        sides = game["away"], game["home"], game["venue_known"]
        points = tuple(
            (game[side], float(game[f"{side}_points"])) for side in ("away", "home") if pd.notna(game["home_points"])
        )
        fixtures.append(Fixture(game["game_id"], date, *sides, game["game_type"], True, rules_of(game), points))
    to_come = season.schedule.dropna(subset=["away", "home"]).fillna("").sort_values("date", kind="stable")
    for game_id, date, away, home, listed_as in to_come.to_numpy():
        game_type = game_type_of(game_id) if is_league_id(game_id) else listed_as or None
        fixtures.append(Fixture(game_id, date, away, home, game_type=game_type))
    return {game.game_id: game for game in fixtures}


def fixtures_at(season: Season, when: When) -> list[Fixture]:
    """The known games of a date or an id. After the whole season, each team's next one in the schedule is first."""
    known = known_fixtures(season)
    if when.game_id or when.after:
        return [known[when.game_id]] if when.game_id else []
    if when.date:
        return [game for game in known.values() if game.date == when.date]
    last = max((game.date or "" for game in known.values() if game.played), default="")
    return [game for game in known.values() if not game.played and (game.date or "") > last]


def by_hand(when: When, away: str, home: str) -> Fixture:
    """A game that the season lacks."""
    if away == home:
        raise ValueError(f"{home} can't play itself")
    return Fixture(f"{when.name} {away}@{home}", when.date, away, home, venue_known=bool(away and home))


def read_sides(season: Season, text: str) -> tuple[str, str]:
    """The away and the home team in such as "BOS@NYK"."""
    away, sign, home = text.partition("@")
    if not sign:
        raise ValueError(f"a game is given as AWAY@HOME, such as BOS@NYK, not as {text!r}")
    return find_team(season, away), find_team(season, home)
