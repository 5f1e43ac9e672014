"""One night's games, each forecast from the games of earlier dates."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date as calendar_date
from typing import NamedTuple

import pandas as pd

from lineups.forecast.night.news import statuses, team_news, with_team
from lineups.forecast.night.report import NO_REPORT, Report
from lineups.forecast.one_game import GameForecast
from lineups.forecast.rows import named, table_of
from lineups.forecast.tonight import gain_seconds, under_one_score, with_minutes
from lineups.forecast.under_way import check_minutes
from lineups.game.outcomes import Line
from lineups.game.state import GameState
from lineups.minutes.context import League
from lineups.season import Season, find_team
from lineups.season.games import main_team
from lineups.season.labels import team_name
from lineups.season.nights import When, games_on
from lineups.season.units import each_player
from lineups.team import NO_REQUESTS, Filter, Requests
from scrapers.game import Rules

AVERAGE_TEAM = "an average team"
FIRST_COLUMNS = [
    *("status", "likely_starter", "predicted_minutes", "low_minutes", "high_minutes", "median_minutes"),
    *("if_playing_minutes", "line_minutes", "over_chance", "play_chance", "start_chance"),
    *("gain_minutes", "actual_minutes"),
]
Sides = list[GameForecast]


class Fixture(NamedTuple):
    """One game. A side that the season lacks, or that is empty, is played by an average team."""

    game_id: str
    away: str
    home: str
    venue_known: bool = True
    played: bool = False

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

    def venue(self, team: str) -> str | None:
        return ("home" if team == self.home else "away") if self.venue_known else None


@dataclass(frozen=True, eq=False)
class Slate:
    """A night, with all that is known of it. `chosen` has the user's requests by team."""

    league: League
    night: When
    report: Report = NO_REPORT
    chosen: Mapping[str, Requests] = field(default_factory=dict)

    @property
    def season(self) -> Season:
        return self.league.season

    @property
    def unchosen(self) -> "Slate":
        """The same night without the user's requests."""
        return replace(self, chosen={})

    def naming(self, players: Mapping[str, str]) -> "Slate":
        """The same, knowing the names of some players whom the season lacks."""
        chosen = {team: self.chosen.get(team, NO_REQUESTS) for team in self.league.teams}
        named = {team: replace(own, signings={**own.signings, **players}) for team, own in chosen.items()}
        return replace(self, chosen=named)

    def fixtures(self, added: Iterable[tuple[str, str]] = ()) -> list[Fixture]:
        """The season's games that night, then the report's and the `added` (away, home) whose teams are still free."""
        venues = dict(zip(self.season.games["game_id"], self.season.games["venue_known"], strict=True))
        rows = games_on(self.season, self.night).fillna("")[["game_id", "away", "home", "played"]].to_numpy()
        games = [Fixture(key, away, home, bool(venues.get(key, True)), played) for key, away, home, played in rows]
        reported = [(away, home) for day, away, home in self.report.games if day in ("", self.night.date)]
        for away, home in [*reported, *added]:
            if not any({away, home} & {game.away, game.home} - {""} for game in games):
                games.append(self.by_hand(away, home))
        if not games and (own := main_team(self.season)):
            games.append(self.by_hand("", own))
        return [game for game in games if self.teams(game)]

    def by_hand(self, away: str, home: str) -> Fixture:
        """A game that the season lacks."""
        if away == home:
            raise ValueError(f"{home} can't play itself")
        return Fixture(f"{self.night.name} {away}@{home}", away, home, venue_known=bool(away and home))

    def teams(self, game: Fixture) -> list[str]:
        """The sides that can be forecast."""
        return [team for team in (game.away, game.home) if team in self.league.teams]

    def game_of(self, team: str, games: list[Fixture]) -> Fixture:
        """The team's game among these, or else one against an average team."""
        return next((game for game in games if team in (game.away, game.home)), self.by_hand("", team))

    def present(self, team: str) -> set[str]:
        """Who is with the team that night, by his last game and the report."""
        return with_team(self.league, team, self.night, self.report)

    def news(self, team: str) -> Requests:
        return team_news(self.league, team, self.night, self.report, self.chosen.get(team, NO_REQUESTS))

    def statuses(self, team: str) -> dict[str, str]:
        return statuses(self.league, team, self.night, self.report, self.chosen.get(team, NO_REQUESTS))

    def forecast(
        self, game: Fixture, so_far: Mapping[str, GameState] | None = None, rules: Rules | None = None
    ) -> Sides:
        """Each side of a game: before the tip, or those of `so_far` from there on."""
        teams = sorted(self.teams(game), key=lambda team: team not in (so_far or {}))
        day, news = self.night.day(self.season), [self.news(team) for team in teams]
        margins = [side.margin for side in news]
        if len(news) == 2 and margins != [None, None]:
            margin = margins[0] if margins[0] is not None else -(margins[1] or 0)
            news = [replace(news[0], margin=margin), replace(news[1], margin=-margin)]
        contexts = [self.league.before(team, day, own) for team, own in zip(teams, news, strict=True)]
        for context in contexts:
            if so_far and context.team in so_far:
                check_minutes(self.season, so_far[context.team], context.requests, rules or context.rules)
        own, *rival = (replace(context, own_rules=rules or contexts[0].rules) for context in contexts)
        return under_one_score(own, rival[0] if rival else None, game.venue(own.team), so_far)

    def table(self, game: Fixture, sides: Sides, by: str = "player", line: Line = None) -> pd.DataFrame:
        """A game's `forecast` by player, lineup, minute or game, beside what happened if it has been played."""
        parts = []
        for side in sides:
            rows = self._margin(game, side) if by == "game" else self._rows(game, side, by, line)
            about = {"game_id": game.game_id, "date": self.night.date, "team": side.team}
            about |= {"opponent": game.opponent(side.team) or None, "venue": game.venue(side.team)}
            parts.append(rows.assign(**about)[[*about, *rows.columns]])
        return pd.concat(parts, ignore_index=True)

    def shared_out(self, news: Requests, games: list[Fixture], team: str | None = None) -> "Slate":
        """The slate with each request given to its player's team. A newcomer, and a margin, are those of `team`."""
        if news == NO_REQUESTS:
            return self
        squads = {side: self.present(side) for game in games for side in self.teams(game)}
        joining = news.named_in.difference(*squads.values())
        if joining and not team:
            name = self.season.names.get(min(joining)) or news.signings[min(joining)]
            raise ValueError(f"{name} is with none of that night's teams, so name his team")
        chosen = {side: Requests(out=joining) for side in self.league.teams if joining}
        for side, squad in squads.items():
            own = news.about(squad | joining if side == team else squad)
            chosen[side] = replace(own, opponent=None, margin=news.margin if side == team else None)
        return replace(self, chosen=chosen)

    def _rows(self, game: Fixture, side: GameForecast, by: str, line: Line) -> pd.DataFrame:
        rows = table_of(side.columns(by, line), by, {"actual_seconds": self._actual(game, side.team, by)})
        if by == "player":
            rows = self._with_statuses(rows, side)
        rows = named(self.season, [with_minutes(rows)], [], side.context.requests.signings)
        front = [*rows.columns[:2], *rows.filter(FIRST_COLUMNS)]
        return rows[[*front, *rows.columns.drop(front)]]

    def _with_statuses(self, rows: pd.DataFrame, side: GameForecast) -> pd.DataFrame:
        """The players' rows with their statuses. One with no forecast time, no actual time and no status is dropped."""
        words = self.statuses(side.team)
        gains = gain_seconds(side.context) if side.context.played else {}
        starts = rows.get("start_chance", pd.Series(float("nan"), rows.index))
        plays = rows.get("play_chance", starts)
        rows = rows.assign(
            if_playing_seconds=rows["predicted_seconds"] / plays.where(plays > 0),
            status=[words.get(key, "") for key in rows["player_id"]],
            gain_seconds=[gains.get(key, 0.0) for key in rows["player_id"]],
            likely_starter=starts.rank(method="first", ascending=False) <= 5,
        )
        return rows[(rows["predicted_seconds"] > 0) | (rows["actual_seconds"] > 0) | (rows["status"] != "")]

    def _actual(self, game: Fixture, team: str, by: str) -> dict[str, float] | None:
        stints = self.season.stints
        stints = stints[stints["game_id"] == game.game_id]
        stints = stints[(stints["team"] == team) & (stints["end"] > stints["start"])]
        if stints.empty:
            return None
        stints = stints[["lineup"]].assign(seconds=stints["end"] - stints["start"])
        rows, key = (stints, "lineup") if by == "lineup" else (each_player(stints), "player_id")
        return {str(one): float(seconds) for one, seconds in rows.groupby(key)["seconds"].sum().items()}

    def _margin(self, game: Fixture, side: GameForecast) -> pd.DataFrame:
        real = self.season.games.loc[self.season.games["game_id"] == game.game_id, ["home_points", "away_points"]]
        home, away = real.astype(float).iloc[0] if len(real) else (float("nan"), float("nan"))
        own, other = (home, away) if side.team == game.home else (away, home)
        row = {
            "predicted_margin": side.margin.points,
            "win_chance": side.win_chance,
            "margin_from": side.margin.source,
            "has_report": self.report.is_in_hand(side.team, self.night),
            "actual_margin": own - other,
            "actual_points": own,
        }
        return pd.DataFrame([row])


def open_slate(season: Season, date: str, report: Report = NO_REPORT, prior: Season | None = None) -> Slate:
    """The night of an ISO date. Playoffs count."""
    try:
        night = When(calendar_date.fromisoformat(date).isoformat())
    except ValueError as error:
        raise ValueError(f"{date!r} is not a date such as 2025-01-31") from error
    if season.games["date"].isna().all():
        raise ValueError("this season's games have no dates, so use `lineups forecast --horizon 1`")
    if report.dates and night.date not in report.dates and not report.taken(night):
        raise ValueError(f"the report is for {' and '.join(report.dates[:3])}, not for {night.date}")
    return Slate(League(season, Filter(playoffs=True), prior), night, report)


def chosen_games(
    tonight: Slate, games: Iterable[str] = (), team: str | None = None, opponent: str | None = None
) -> list[Fixture]:
    """The night's games, or just those given as "AWAY@HOME", or just one team's."""
    usual = tonight.fixtures()
    by_sides = {(game.away, game.home): game for game in usual}
    pairs = dict.fromkeys(_sides(tonight.season, text) for text in games)
    found = [by_sides.get(pair) or tonight.by_hand(*pair) for pair in pairs] or usual
    sides = [side for game in found for side in tonight.teams(game)] if pairs else []
    if twice := {side for side in sides if sides.count(side) > 1}:
        raise ValueError(f"{min(twice)} is in two of these games")
    if team:
        found = [game for game in found if team in (game.away, game.home) and opponent in (None, game.opponent(team))]
        if not found and opponent:
            found = [tonight.by_hand(opponent, team)._replace(venue_known=False)]
    if not found:
        whose = f"{team} has" if team else "the season has"
        raise ValueError(f"{whose} no game on {tonight.night.name}. Import its schedule, or give one as AWAY@HOME")
    return found


def slate(
    season: Season,
    date: str,
    *,
    report: Report = NO_REPORT,
    games: Iterable[str] = (),
    team: str | None = None,
    news: Requests = NO_REQUESTS,
    by: str = "player",
    line: Line = None,
    prior: Season | None = None,
) -> pd.DataFrame:
    """The games of an ISO date by player, lineup, minute or game. `report` is from `read_report`.

    They are those of the season, its schedule and the report, or else `games` such as "BOS@NYK". With a `team` it is
    that team's game alone, and any newcomer in the `news` joins it.
    """
    tonight, team = open_slate(season, date, report, prior), team and find_team(season, team)
    fixtures = chosen_games(tonight, games, team, news.opponent)
    tonight = tonight.shared_out(news, fixtures, team)
    return pd.concat([tonight.table(game, tonight.forecast(game), by, line) for game in fixtures], ignore_index=True)


def _sides(season: Season, text: str) -> tuple[str, str]:
    away, sign, home = text.partition("@")
    if not sign:
        raise ValueError(f"a game is given as AWAY@HOME, such as BOS@NYK, not as {text!r}")
    return find_team(season, away), find_team(season, home)
