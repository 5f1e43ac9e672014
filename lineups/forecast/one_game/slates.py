"""The one road to a game. A `Slate` settles what is known before the tip, and every way in asks it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from lineups.cache import forget, memoize
from lineups.forecast.one_game.fixtures import Fixture, by_hand, fixtures_at, known_fixtures, read_sides
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.matchup import Matchup, simulations
from lineups.forecast.one_game.news import TeamNews
from lineups.forecast.one_game.report import NO_REPORT, Report
from lineups.forecast.one_game.side import TeamForecast
from lineups.forecast.one_game.under_way import LiveGame, check_minutes
from lineups.library.priors import USUAL, Prior, prior_season
from lineups.minutes.context import ForecastContext, League, league_of
from lineups.minutes.players import fitness_table
from lineups.season import Season, find_team
from lineups.season.calendar import checked_date
from lineups.season.games import all_games, main_team
from lineups.season.labels import team_name
from lineups.season.nights import When
from lineups.team import NO_REQUESTS, Filter, Requests, training_counts
from lineups.team.requests import by_team

WHAT_TO_IMPORT = "Import the season before, or a roster"


class UnknownTeam(ValueError):
    """A team with no earlier game, no prior season and no roster."""


@dataclass(frozen=True)
class Slate:
    """The games of one moment, with all that is known by then."""

    league: League
    when: When
    report: Report = NO_REPORT
    requests: dict[str, Requests] = field(default_factory=dict, hash=False)  # the user's, by team
    simulations: int = field(default_factory=simulations)
    seed: int = 0
    allows_unknown: bool = False  # whether a team with no known players is forecast, as all "not yet seen"

    @property
    def season(self) -> Season:
        return self.league.season

    def fixtures(self, added: Iterable[tuple[str, str]] = ()) -> list[Fixture]:
        """The season's games, then the report's and the `added` (away, home) whose teams are still free."""
        games = fixtures_at(self.season, self.when) if self.when != When() else []
        reported = [(away, home) for day, away, home in self.report.games if day in ("", self.when.date)]
        for away, home in [*reported, *added]:
            if not any({away, home} & {game.away, game.home} - {""} for game in games):
                games.append(by_hand(self.when, away, home))
        if not games and (own := main_team(self.season)):
            games.append(self.game_of(own, []))
        return [game for game in games if self.teams(game)]

    def game_of(self, team: str, games: list[Fixture] | None = None, opponent: str | None = None) -> Fixture:
        """The team's game among these, or by default the slate's. Without one it meets an average team.

        With an `opponent` whom it does not meet then, it is a game against that team on neutral ground.
        """
        games = [*(self.fixtures() if games is None else games), *fixtures_at(self.season, self.when)]
        own = [game for game in games if team in (game.away, game.home)][: None if self.when.date else 1]
        unknown = by_hand(self.when, opponent or "", team)._replace(venue_known=False)
        return next((game for game in own if opponent in (None, game.opponent(team))), unknown)

    def game_so_far(self, so_far: LiveGame, opponent: str | None = None) -> Fixture:
        """The game that is under way. What a file says of it overrules the schedule."""
        game = self.game_of(so_far.team, opponent=so_far.opponent or opponent)
        if so_far.game_id not in (None, game.game_id):
            game = game._replace(game_id=str(so_far.game_id), played=False)
        return game.at(so_far.team, so_far.venue) if so_far.venue else game

    def chosen_games(
        self, games: Iterable[str] = (), team: str | None = None, opponent: str | None = None
    ) -> list[Fixture]:
        """The night's games, or just those given as "AWAY@HOME", or just one team's. There must be one."""
        usual = {(game.away, game.home): game for game in self.fixtures()}
        pairs = dict.fromkeys(read_sides(self.season, text) for text in games)
        found = [usual.get(pair) or by_hand(self.when, *pair) for pair in pairs] or self.fixtures()
        sides = [side for game in found for side in self.teams(game)] if pairs else []
        if twice := {side for side in sides if sides.count(side) > 1}:
            raise ValueError(f"{min(twice)} is in two of these games")
        if team:
            found = [game for game in found if team in (game.away, game.home)]
            found = [self.game_of(team, found, opponent)] if opponent else found
        if not found:
            whose = f"{team} has" if team else "the season has"
            raise ValueError(f"{whose} no game on {self.when.name}. Import its schedule, or give one as AWAY@HOME")
        return found

    def teams(self, game: Fixture) -> list[str]:
        """The sides that can be forecast."""
        return [team for team in (game.away, game.home) if team in self.league.teams]

    def opponent(self, game: Fixture, team: str) -> str | None:
        """The team's opponent, if the season has games of its own."""
        return next((side for side in self.teams(game) if side != team), None)

    def team_news(self, team: str) -> TeamNews:
        return _team_news(self.league, team, self.when, self.report)

    def given(self, news: Requests, teams: Iterable[str], team: str | None, so_far: LiveGame | None = None) -> "Slate":
        """The slate with each request given to that of `teams` whose player it names. The rest are those of `team`."""
        if news == NO_REQUESTS:
            return self
        on_court = {side: state.seen for side, state in so_far.sides.items()} if so_far else {}
        rosters = {
            side: self.team_news(side).players.difference(*on_court.values()).union(on_court.get(side, ()))
            for side in teams
            if side != team
        }
        return replace(self, requests=by_team(news, rosters, team, self.league.names))

    def news(self, team: str, horizon: int = 1) -> Requests:
        """The team's part of the report, overruled by its requests. Whoever is named for another team is out.

        A player who is moved to it gets the chance of playing that he would have had with his old team.
        """
        own = self._own_requests(team)
        news = own if self.report == NO_REPORT else self.team_news(team).requests(own)
        chances = {}
        for player in sorted(own.moves.keys() - own.fit - own.named_out):
            chances[player] = 1.0
            if old := self.team_of(player):
                before = replace(self, requests={}).context(old, horizon)
                chances[player] = float(fitness_table(before)["p_available"][player])
        return replace(news, chances={key: max(chance, 1e-6) for key, chance in chances.items()} | dict(news.chances))

    def team_of(self, player: str) -> str | None:
        """The team whose roster has the player, if the season can forecast it."""
        team = self.league.rosters.team_of(player, self.when.day(self.season), self.league.date(self.when))
        return team if team in self.league.teams else None

    def statuses(self, team: str) -> dict[str, str]:
        return self.team_news(team).statuses(self._own_requests(team))

    def moves(self, team: str) -> list[str]:
        """A sentence for each player whom the team's requests take from another."""
        sentences = []
        for player in sorted(self.requests.get(team, NO_REQUESTS).named_in):
            if (old := self.team_of(player)) and old != team:
                names = self.league.names[player], team_name(self.season, old), team_name(self.season, team)
                sentences.append("{} moves from {} to {}.".format(*names))
        return sentences

    def context(self, team: str, horizon: int = 1) -> ForecastContext:
        """What a model may know of the team's next games."""
        return self.league.context(team, self.when, self.news(team, horizon), horizon)

    def game(
        self, team: str, news: Requests = NO_REQUESTS, venue: str | None = None, so_far: LiveGame | None = None
    ) -> GameForecast:
        """The team's game under some requests, with its own side first. The arguments are those of `forecast_game`."""
        game = self.game_so_far(so_far, news.opponent) if so_far else self.game_of(team, opponent=news.opponent)
        game = game.at(team, venue) if venue else game
        return self.given(news, self.teams(game), team, so_far).forecast(game, team, so_far)

    def moment_of(self, game: Fixture) -> When:
        """After all that is stored, a scheduled game is forecast as of its date. No undated game lies before one."""
        dates = self.season.games["date"]
        return When(game.date) if self.when == When() and game.date and (dates.empty or dates.count()) else self.when

    def forecast(self, game: Fixture, first: str | None = None, so_far: LiveGame | None = None) -> GameForecast:
        """One of the slate's games, with the side of the team `first` first. Given `so_far`, the rest of the game.

        A team of whose players nothing is known plays as an average one, and is refused if it is asked for.
        """
        if (when := self.moment_of(game)) != self.when:
            return replace(self, when=when).forecast(game, first, so_far)
        if not so_far:
            return _before_the_tip(self.league, self, game, first)
        sides = self._sides(game, first, so_far)
        if any(state.time for state in so_far.sides.values()):
            matchup = sides[0].matchup
            matchup = replace(matchup, states=tuple(so_far.sides.get(context.team) for context in matchup.contexts))
            sides = [TeamForecast(matchup, side.place) for side in sides]
        sides = [side for side in sides if side.team in so_far.sides]
        for side in sides:
            check_minutes(side.names, side.state, side.context.requests, so_far.rules)
        return GameForecast(self, game, tuple(sides))

    def forecasts(self, games: Iterable[Fixture]) -> list[GameForecast]:
        """Those of these games that can be forecast, already being played. There must be one."""
        found, refusals = [], []
        for game in games:
            try:
                found.append(self.forecast(game))
            except UnknownTeam as error:
                refusals.append(error)
            else:
                found[-1].matchup.begin()
        if refusals and not found:
            raise refusals[0]
        return found

    def _sides(self, game: Fixture, first: str | None, so_far: LiveGame | None = None) -> list[TeamForecast]:
        candidates = [team for team in (game.away, game.home) if team in (*self.league.teams, first)]
        under_way = so_far.sides if so_far else {}
        teams = [team for team in candidates if self.allows_unknown or team in under_way or self.context(team).players]
        if not teams or first not in (None, *teams):
            raise UnknownTeam(
                f"nothing is known of the players of {first or ' and '.join(candidates)} by then. {WHAT_TO_IMPORT}"
            )
        news, rules, names = {team: self.news(team) for team in teams}, game.rules, {}
        if so_far:
            rules, names = so_far.rules, dict(so_far.names)
        # One team's margin is the other's, turned round.
        home_margins = [
            own.margin * (1 if team == game.home else -1) for team, own in news.items() if own.margin is not None
        ]
        rules = rules or self.context(teams[0]).rules
        contexts = {}
        for team, own in sorted(news.items()):
            margin = home_margins[0] * (1 if team == game.home else -1) if home_margins else None
            requests = replace(own, margin=margin, signings={**own.signings, **names})
            contexts[team] = self.league.context(team, self.when, requests, 1, rules, game.game_type)
        sides = _both_sides(self.league, tuple(contexts.values()), game.venue(min(teams)), self.simulations, self.seed)
        return sorted(sides, key=lambda side: (side.team != first, side.team != game.away))

    def _own_requests(self, team: str) -> Requests:
        own = self.requests.get(team, NO_REQUESTS)
        taken = {key for other, theirs in self.requests.items() if other != team for key in theirs.named_in}
        if own.complete or not taken:
            return own
        return replace(own, out=own.out | (taken - own.named_in).intersection(self.team_news(team).roster.index))


def open_slate(
    season: Season,
    date: str | None = None,
    report: Report = NO_REPORT,
    prior: Prior = USUAL,
    *,
    game_id: str | None = None,
    team: str | None = None,
    train_games: int | None = None,
    playoffs: bool = True,
    regulation_only: bool = False,
) -> Slate:
    """The games of one moment, with all that is known by then. By default the moment is after the whole season.

    season: the games so far, and the schedule.
    date: before the games of this ISO date.
    report: the injury report, from `read_report`.
    prior: the season that players and ratings start from, its name, or None. By default, the league's year before.
    game_id: before this game of the season or its schedule.
    team, train_games: just after that team's first games, knowing nothing dated later, nor whom it meets next.
    playoffs, regulation_only: whether earlier playoff games count, and whether those with overtime don't.
    """
    keep = Filter(playoffs=playoffs, regulation_only=regulation_only)
    league = league_of(season, keep, prior_season(season, prior))
    if sum(value is not None for value in (date, game_id, train_games)) > 1:
        raise ValueError("give only one of a date, a game and a number of training games")
    when = When()
    if train_games is not None and team:
        own = league.games(find_team(season, team))
        when = league.after(own.team, training_counts([own], train_games)[0])
    elif game_id is not None:
        if not (game := known_fixtures(season).get(game_id)):
            raise ValueError(f"there is no game {game_id!r} in this season or its schedule")
        when = When(game.date, game_id if game.played else None)
    elif date is not None:
        when = When(_date_in(season, date))
        league.rosters.require_after_prior(league.date(when))
    if report.dates and when.date not in report.dates and not report.taken(when):
        raise ValueError(f"the report is for {' and '.join(report.dates[:3])}, not for {when.name}")
    return Slate(league, when, report)


def _date_in(season: Season, date: str) -> str:
    if all_games(season)["date"].isna().all() and len(season.games):
        raise ValueError("this season's games have no dates, so use `lineups forecast --horizon 1`")
    return checked_date(date)


@memoize(64)
def _team_news(league: League, team: str, when: When, report: Report) -> TeamNews:
    return TeamNews(league, team, when, report)


@memoize(32)
def _before_the_tip(league: League, slate: Slate, game: Fixture, first: str | None) -> GameForecast:
    return GameForecast(slate, game, tuple(slate._sides(game, first)))


@memoize(32)
def _both_sides(
    league: League, contexts: tuple[ForecastContext, ...], venue: str | None, simulations: int, seed: int
) -> list[TeamForecast]:
    """Cached by context, so that a request for one team leaves the other games alone."""
    matchup = Matchup(contexts, venue, simulations, seed)
    return [TeamForecast(matchup, place) for place in range(len(contexts))]


def forget_games(league: League) -> None:
    """Free the forecasts so far, for a caller who will not ask for them again."""
    forget(league, _before_the_tip, _both_sides, League.context)
