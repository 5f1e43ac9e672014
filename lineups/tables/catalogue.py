"""The tables of rotations, lineups and players by name, for the pages and for `lineups table`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from lineups.cache import memoize
from lineups.library.priors import USUAL, Prior
from lineups.ratings import CannotRate, Ratings, player_seasons, rate
from lineups.rotations import best, factors, fives, fouls, league, one_game, patterns, results
from lineups.season import Season, find_player, find_team, labels
from lineups.season.games import main_team
from lineups.team.selection import Filter, TeamGames, select

NO_FILTER = Filter()


@dataclass(frozen=True)
class Query:
    """A user's choices, with teams and players as typed. Each table takes what it needs, and says what is missing."""

    season: Season
    keep: Filter = NO_FILTER
    team: str | None = None
    players: tuple[str, ...] = ()
    on: tuple[str, ...] = ()
    off: tuple[str, ...] = ()
    game_id: str | None = None
    size: int = 5
    min_minutes: float = 0
    games_played_only: bool = False
    prior: Prior = USUAL

    @property
    def filter(self) -> Filter:
        """`keep`, with the opponents as the season spells them."""
        known = {team.casefold(): team for side in ("away", "home") for team in self.season.games[side].dropna()}
        opponents = (known.get(team.casefold()) or find_team(self.season, team) for team in self.keep.opponents)
        return self.keep._replace(opponents=tuple(opponents))

    def selection(self) -> TeamGames:
        if not (team := self.team or main_team(self.season)):
            raise ValueError("this table is of one team; name it with --team")
        return selected(self.season, team, self.filter)

    def whole_game_selection(self) -> TeamGames:
        if self.keep != self.keep.whole_games():
            raise ValueError(
                "this table is of whole games; drop the filters on periods, margin, clutch and garbage time"
            )
        return self.selection()

    def unfiltered(self) -> Season:
        if self.keep != NO_FILTER:
            raise ValueError("this table takes no filters")
        return self.season

    def ids(self, names: Sequence[str]) -> list[str]:
        team = find_team(self.season, self.team) if self.team else main_team(self.season)
        opponents = self.filter.opponents
        return [find_player(self.season, name, team, opponents[0] if len(opponents) == 1 else None) for name in names]

    def player(self) -> str:
        if len(self.players) != 1:
            raise ValueError("this table is about one player; name him with --player")
        return self.ids(self.players)[0]

    def game(self) -> str:
        if not self.game_id:
            raise ValueError("this table needs a game's id, as --game")
        return self.game_id

    def ratings(self) -> Ratings | None:
        return _ratings(self.season, self.prior)


def table(name: str, query: Query) -> pd.DataFrame:
    """One table, not rounded. Its columns are described under the same name in `columns.toml`.

    name: one of `TABLES`.
    query: the season, the filters and whatever else that table needs.
    """
    if name not in TABLES:
        raise ValueError(f"there is no table {name!r}; choose one of {', '.join(TABLES)}")
    return TABLES[name](query)


@memoize(32)
def selected(season: Season, team: str, keep: Filter) -> TeamGames:
    """`select`, cached so that a page's tables and charts share one selection."""
    return select(season, team, keep)


def by_name(season: Season, table: pd.DataFrame) -> pd.DataFrame:
    """`by_minute` or `by_game` with the players' names as its first column."""
    return table.rename(index=season.names).rename_axis("player").reset_index()


@memoize(8)
def _ratings(season: Season, prior: Prior) -> Ratings | None:
    try:
        return rate(season, prior=prior)
    except CannotRate:
        return None


@memoize(16)
def _league_groups(season: Season, size: int, min_minutes: float, keep: Filter, prior: Prior) -> pd.DataFrame:
    return league.league_combinations(season, size, min_minutes, keep, _ratings(season, prior))


@memoize()
def _league_on_off(season: Season) -> pd.DataFrame:
    return league.league_on_off(season)


def _teams(query: Query) -> pd.DataFrame:
    rows = league.league_teams(query.season, query.filter)
    rows = league.with_percentiles(rows, rows)
    return rows[rows["team"] == find_team(query.season, query.team)] if query.team else rows


def _groups(query: Query) -> pd.DataFrame:
    if query.team:
        rows = results.combinations(query.selection(), query.size, query.min_minutes, query.ratings())
    else:
        rows = _league_groups(query.season, query.size, query.min_minutes, query.filter, query.prior)
    regulars = _league_groups(query.season, query.size, league.REGULAR_MINUTES, NO_FILTER, query.prior)
    return league.with_percentiles(rows, regulars)


def _on_off(query: Query) -> pd.DataFrame:
    if query.team:
        rows = results.on_off(query.selection(), query.min_minutes, query.ratings())
    else:
        rows = league.league_on_off(query.season, query.min_minutes, query.filter, query.ratings())
    return league.with_percentiles(rows, _league_on_off(query.season))


def _with_or_without(query: Query) -> pd.DataFrame:
    rows = results.with_or_without(query.selection(), query.ids(query.players))
    return league.with_percentiles(rows, _league_on_off(query.season))


def _best_fives(query: Query) -> pd.DataFrame:
    rated = query.ratings() or rate(query.season, prior=query.prior)  # which then says why there are none
    return best.best_fives(query.selection(), rated, query.ids(query.players))


def _by_game(query: Query) -> pd.DataFrame:
    selection = query.selection()
    return by_name(query.season, patterns.by_game(selection).rename(columns=labels.game_names(selection.games)))


def _before_and_after(query: Query) -> pd.DataFrame:
    rows = patterns.before_and_after(query.selection(), query.game())
    return rows.rename(columns={name: f"{name}_minutes_a_game" for name in ("before", "after", "change")})


def _stand_ins(query: Query) -> pd.DataFrame:
    return patterns.stand_ins(query.selection(), query.player()).rename(columns={"gain": "share_gain"})


def _substitutions(query: Query) -> pd.DataFrame:
    rows, names = patterns.substitutions(query.selection()), query.season.names
    rows = rows.rename(columns={"time": "time_seconds"})
    return rows.assign(player_entering=rows["entering"].map(names), player_leaving=rows["leaving"].map(names))


def _replacements(query: Query) -> pd.DataFrame:
    return patterns.replacements(query.selection(), query.player() if query.players else None).drop(columns="by_minute")


TABLES: dict[str, Callable[[Query], pd.DataFrame]] = {
    "teams": _teams,
    "groups": _groups,
    "on-off": _on_off,
    "with-or-without": _with_or_without,
    "best-fives": _best_fives,
    "player-rates": lambda query: factors.player_rates(query.selection(), query.ids(query.on), query.ids(query.off)),
    "by-minute": lambda query: by_name(query.season, patterns.by_minute(query.selection(), query.games_played_only)),
    "by-game": _by_game,
    "before-and-after": _before_and_after,
    "substitutions": _substitutions,
    "replacements": _replacements,
    "stand-ins": _stand_ins,
    "starting-fives": lambda query: fives.starting_fives(query.whole_game_selection()),
    "closing-fives": lambda query: fives.closing_fives(query.whole_game_selection()),
    "closers": lambda query: fives.closers(query.whole_game_selection()),
    "foul-trouble": lambda query: fouls.foul_trouble(query.whole_game_selection()),
    "foul-habits": lambda query: fouls.foul_habits(query.whole_game_selection()),
    "game-players": lambda query: one_game.box_score(query.unfiltered(), query.game()),
    "game-stints": lambda query: one_game.game_stints(query.unfiltered(), query.game()),
    "player-games": lambda query: league.player_games(query.unfiltered(), query.player()),
    "partners": lambda query: patterns.partners(query.selection(), query.player()),
    "player-seasons": lambda query: player_seasons(query.unfiltered(), query.player()),
}
