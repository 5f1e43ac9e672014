"""Every table by name, as `lineups table` writes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from lineups import export
from lineups.library.priors import USUAL, Prior
from lineups.ratings import CannotRate, Ratings, player_seasons, rate
from lineups.rotations import factors, fives, fouls, league, one_game, patterns, results, swaps
from lineups.season import Season, find_player, find_team, labels
from lineups.season.games import main_team
from lineups.team.selection import Filter, TeamGames, select


@dataclass(frozen=True)
class Question:
    """What a user asks, with teams and players as typed. Each table takes what it needs, and says what is missing."""

    season: Season
    keep: Filter
    team: str | None = None
    players: Sequence[str] = ()
    on: Sequence[str] = ()
    off: Sequence[str] = ()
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
        return select(self.season, team, self.filter)

    def whole_games(self) -> TeamGames:
        if self.keep != self.keep.whole_games():
            raise ValueError(
                "this table is of whole games; drop the filters on periods, margin, clutch and garbage time"
            )
        return self.selection()

    def unfiltered(self) -> Season:
        if self.keep != Filter():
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
        try:
            return rate(self.season, prior=self.prior)
        except CannotRate:
            return None


def by_name(season: Season, table: pd.DataFrame) -> pd.DataFrame:
    """`by_minute` or `by_game` with the players' names as its first column."""
    return table.rename(index=season.names).rename_axis("player").reset_index()


def with_units(table: pd.DataFrame) -> pd.DataFrame:
    """A table whose columns all say in their names what they measure, as a file's must."""
    minutes = {name: f"{name}_minutes_a_game" for name in ("before", "after", "change")}
    return table.rename(columns=minutes | {"gain": "share_gain", "time": "time_seconds"})


def _teams(asked: Question) -> pd.DataFrame:
    table = league.league_teams(asked.season, asked.filter)
    table = league.with_percentiles(table, table)
    return table[table["team"] == find_team(asked.season, asked.team)] if asked.team else table


def _groups(asked: Question) -> pd.DataFrame:
    season, ratings = asked.season, asked.ratings()
    if asked.team:
        table = results.combinations(asked.selection(), asked.size, asked.min_minutes, ratings)
    else:
        table = league.league_combinations(season, asked.size, asked.min_minutes, asked.filter, ratings)
    return league.with_percentiles(table, league.league_combinations(season, asked.size, ratings=ratings))


def _on_off(asked: Question) -> pd.DataFrame:
    if asked.team:
        table = results.on_off(asked.selection(), asked.min_minutes, asked.ratings())
    else:
        table = league.league_on_off(asked.season, asked.min_minutes, asked.filter, asked.ratings())
    return league.with_percentiles(table, league.league_on_off(asked.season))


def _with_or_without(asked: Question) -> pd.DataFrame:
    table = results.with_or_without(asked.selection(), asked.ids(asked.players))
    return league.with_percentiles(table, league.league_on_off(asked.season))


def _by_game(asked: Question) -> pd.DataFrame:
    selection = asked.selection()
    return by_name(asked.season, patterns.by_game(selection).rename(columns=labels.game_names(selection.games)))


def _substitutions(asked: Question) -> pd.DataFrame:
    table, names = swaps.substitutions(asked.selection()), asked.season.names
    return table.assign(player_entering=table["entering"].map(names), player_leaving=table["leaving"].map(names))


def _replacements(asked: Question) -> pd.DataFrame:
    return swaps.replacements(asked.selection(), asked.player() if asked.players else None).drop(columns="by_minute")


TABLES: dict[str, Callable[[Question], pd.DataFrame]] = {
    "teams": _teams,
    "groups": _groups,
    "on-off": _on_off,
    "with-or-without": _with_or_without,
    "player-rates": lambda asked: factors.player_rates(asked.selection(), asked.ids(asked.on), asked.ids(asked.off)),
    "by-minute": lambda asked: by_name(asked.season, patterns.by_minute(asked.selection(), asked.games_played_only)),
    "by-game": _by_game,
    "before-and-after": lambda asked: patterns.before_and_after(asked.selection(), asked.game()),
    "substitutions": _substitutions,
    "replacements": _replacements,
    "stand-ins": lambda asked: patterns.stand_ins(asked.selection(), asked.player()),
    "starting-fives": lambda asked: fives.starting_fives(asked.whole_games()),
    "closing-fives": lambda asked: fives.closing_fives(asked.whole_games()),
    "closers": lambda asked: fives.closers(asked.whole_games()),
    "foul-trouble": lambda asked: fouls.foul_trouble(asked.whole_games()),
    "foul-habits": lambda asked: fouls.foul_habits(asked.whole_games()),
    "game-players": lambda asked: one_game.box_score(asked.unfiltered(), asked.game()),
    "game-stints": lambda asked: one_game.game_stints(asked.unfiltered(), asked.game()),
    "player-games": lambda asked: league.player_games(asked.unfiltered(), asked.player()),
    "partners": lambda asked: patterns.partners(asked.selection(), asked.player()),
    "player-seasons": lambda asked: player_seasons(asked.unfiltered(), asked.player()),
}


def named_table(name: str, question: Question) -> pd.DataFrame:
    return export.rounded(with_units(TABLES[name](question)))
