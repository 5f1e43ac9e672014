"""Which games belong in a season: those of its league and year."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from lineups.importing.report import title
from lineups.season.calendar import SUMMER_LEAGUES, year_of
from scrapers.game import Fixture, Game, Refused, is_league_id, league_of
from scrapers.leagues import TITLES

TYPED = "other"
KEEP_APART = "Give it a season of its own, or let leagues and years mix"
# FIBA's files come from leagues of every calendar, so there a season is the games within this many days of its middle.
ANY_CALENDAR, DAYS_FROM_THE_MIDDLE = "fiba", 210


class Competition(NamedTuple):
    """`year` is the one in which the season began. It is `None` where games tell none."""

    league: str
    year: int | None

    def __str__(self) -> str:
        if self.league == TYPED:
            return "typed records"
        league = TITLES.get(self.league, self.league)
        return f"{league} {season_label(self.league, self.year)}" if self.year else league

    def admits(self, other: "Competition") -> bool:
        return self.league == other.league and (self.year == other.year or None in (self.year, other.year))


def season_label(league: str, year: int) -> str:
    return str(year) if league in SUMMER_LEAGUES else f"{year}-{(year + 1) % 100:02}"


def competition_of_id(game_id: str) -> Competition:
    """What an id of the NBA or one of its leagues tells."""
    league = league_of(game_id)
    return Competition(league, year_of(league, game_id, None))


def competition_of(game: Game) -> Competition:
    if game.league in (TYPED, ANY_CALENDAR):
        return Competition(game.league, None)
    # The Euroleague's plays have no date, but an id such as 2023_15 has the season.
    if game.league == "euroleague" and not game.date and (named := re.fullmatch(r"[EU]?(20\d\d)_\d+", game.game_id)):
        return Competition(game.league, int(named[1]))
    return Competition(game.league, year_of(game.league, game.game_id, game.date))


def main_competition(games: Iterable[Game]) -> Competition:
    return Counter(map(competition_of, games)).most_common(1)[0][0]


def scheduled_competition(fixtures: Iterable[Fixture]) -> Competition | None:
    """That of most fixtures, if they have the league's ids."""
    found = Counter(competition_of_id(fixture.game_id) for fixture in fixtures if is_league_id(fixture.game_id))
    return found.most_common(1)[0][0] if found else None


def belonging(held: list[Game], new: list[Game], scheduled: Sequence[Fixture] = ()) -> tuple[list[Game], list[Refused]]:
    """The new games that fit the season's league and year, and the others.

    Before its first game its stored schedule decides, and in a new season most games do.
    """
    if not new:
        return [], []
    main = (None if held else scheduled_competition(scheduled)) or main_competition(held or new)
    own = [game for game in held or new if competition_of(game) == main]
    teams = {team.casefold() for game in own for team in (game.away, game.home) if team}
    teams |= {team.casefold() for fixture in ([] if held else scheduled) for team in (fixture.away, fixture.home)}
    # A game that was once let in may be mended.
    let_in = {(game.game_id, competition_of(game)) for game in held}
    days = sorted(date.fromisoformat(game.date) for game in own if game.date)
    middle = days[len(days) // 2] if days and main.league == ANY_CALENDAR else None
    fitting, refused = [], []
    for game in new:
        theirs, cause = competition_of(game), ""
        if not main.admits(theirs) and not _typed_beside_feeds(game, main, teams):
            cause = f"it is from {theirs}, and the season's games are from {main}"
        elif middle and game.date and abs((date.fromisoformat(game.date) - middle).days) > DAYS_FROM_THE_MIDDLE:
            cause = f"it is from another year than the season's games, which lie around {middle}"
        if cause and (game.game_id, theirs) not in let_in:
            refused.append(Refused(f"{game.file}, game {title(game)}", f"{cause}. {KEEP_APART}"))
        else:
            fitting.append(game)
    return fitting, refused


def _typed_beside_feeds(game: Game, main: Competition, teams: set[str]) -> bool:
    """A team may type a game that its league's feed lacks, or add its feed to what it typed."""
    recorded = {team.casefold() for team in game.recorded}
    if main.league == TYPED:
        return not recorded.isdisjoint(teams)
    in_year = main.admits(Competition(main.league, year_of(main.league, "", game.date)))
    return game.league == TYPED and recorded <= teams and in_year


def fixtures_of(games: list[Game], fixtures: list[Fixture], scheduled: list[Fixture]) -> list[Fixture]:
    """Those that are of a league and year that some of the games are of or, before the first, most of the schedule."""
    present = set(map(competition_of, games)) or {
        scheduled_competition(scheduled or fixtures) or Competition(TYPED, None)
    }
    return [
        fixture
        for fixture in fixtures
        if (
            competition_of_id(fixture.game_id) in present
            if is_league_id(fixture.game_id)
            else any(own.year in (None, year_of(own.league, "", fixture.date)) for own in present)
        )
    ]
