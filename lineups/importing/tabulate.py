"""Between the games that the scrapers return and a season's tables. Only the games that change cross over."""

from collections.abc import Collection, Iterable, Iterator
from itertools import count
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lineups.season import COLUMNS, Season, validated
from lineups.season.order import in_order
from lineups.season.schema import GAME_TABLES, empty_table, joined, typed
from lineups.season.units import fives_of, members, players_in, unit_of
from scrapers.game import Credit, Game, Move, Play, Player, Rules, Stint
from scrapers.merging.identity import Squad
from scrapers.text.names import parse, tidy, with_accents

# The fields of a `Game` that are columns of `games` as they stand.
AS_STORED = ("game_id", "date", "game_type", "league", "venue_known", "foul_limit", "source", "file", "box_gap")


def outlines(season: Season) -> dict[str, Game]:
    """Every game by id, with no stints, players, plays or events until it is `fill`ed."""
    games, team_names = {}, dict(_rows(season.team_names))
    for row in pa.Table.from_pandas(season.games, preserve_index=False).to_pylist():
        away, home = row["away"] or "", row["home"] or ""
        games[row["game_id"]] = Game(
            **{name: row[name] for name in AS_STORED},
            away=away,
            home=home,
            players={},
            rules=Rules(row["regulation_periods"], row["period_seconds"], row["overtime_seconds"]),
            final_score=None if row["away_points"] is None else (row["away_points"], row["home_points"]),
            team_names={team: team_names[team] for team in (away, home) if team in team_names},
            origin=season,
        )
    return games


def fill(season: Season, games: dict[str, Game]) -> None:
    """Complete some outlines, each given under the id that it has in the season."""
    names = dict(_rows(season.players))
    for game_id, team, _, period, start, end, lineup, *counts, _, reason in _rows(_of(season.stints, games)):
        game, five = games[game_id], frozenset(members(lineup))
        game.stints.append(Stint(team, period, start, end, five, *counts, reason=reason))  # type: ignore[misc]
        game.players.update({key: Player(names[key], team) for key in five.difference(game.players)})
    for game_id, *play in _rows(_of(season.plays, games)):
        games[game_id].plays.append(Play(*play))
    for game_id, *credit in _rows(_of(season.events, games)):
        games[game_id].credits.append(Credit(*credit))


def to_games(season: Season, game_ids: Collection[str] | None = None) -> list[Game]:
    """The games with these ids, or all."""
    games = {key: game for key, game in outlines(season).items() if game_ids is None or key in game_ids}
    fill(season, games)
    return list(games.values())


def squads(season: Season) -> dict[str, Squad]:
    """Who played in each game, straight from the tables."""
    stints, names = season.stints, dict(_rows(season.players))
    codes, lineups = pd.factorize(stints["lineup"])
    fives, players = fives_of(lineups.tolist())
    firsts = (stints["stint"] == 0).to_numpy()
    sides = list(_rows(stints.loc[firsts, ["game_id", "team"]]))
    # One number for each side of a game and each player in it.
    appearances = (firsts.cumsum() - 1)[:, None] * len(players) + fives[codes]
    seconds = (stints["end"] - stints["start"]).repeat(5).groupby(appearances.ravel()).sum()
    found = {row[0]: Squad(*row, {}, {}) for row in _rows(season.games[["game_id", "date", "source"]])}  # type: ignore[call-arg]
    for appearance, played in zip(seconds.index.tolist(), seconds.tolist(), strict=True):
        side, player = divmod(appearance, len(players))
        (game_id, team), key = sides[side], players[player]
        found[game_id].players[key], found[game_id].seconds[key] = Player(names[key], team), played
    return found


def moves_of(rosters: pd.DataFrame) -> list[Move]:
    """The rows of a season's `rosters`."""
    return [Move(*row) for row in _rows(rosters.fillna(""))]


def roster_table(moves: Iterable[Move]) -> pd.DataFrame:
    """A season's `rosters`, in order of date, with each row once."""
    rows = sorted({move[: len(COLUMNS["rosters"])] for move in moves})
    return _table("rosters", [[value or None for value in row] for row in rows], count())


def without_any(**others: pd.DataFrame) -> Season:
    """A season of no games, with these of its other tables. It is not validated, since it may have no team yet."""
    return Season(**{name: typed(name, others[name]) if name in others else empty_table(name) for name in COLUMNS})


def spliced(season: Season | None, out: Collection[str], games: list[Game], **others: pd.DataFrame) -> Season:
    """The season without the games whose ids are `out`, with `games`, and with any `others` of its tables changed."""
    held = season.tables if season else {}
    untouched = {name: _without(held[name], out) for name in GAME_TABLES if name in held}
    new = _tables(games)
    tables = held | new | {name: joined(table, new[name]) for name, table in untouched.items()} | others
    spellings = [(key, player.name) for game in games for key, player in game.players.items()]
    if season:
        staying = set(players_in(untouched["stints"]["lineup"].unique().tolist()))
        spellings = [*(row for row in _rows(season.players) if row[0] in staying), *spellings]
    tables |= {"players": _players(tables, spellings), "team_names": _team_names(tables, games)}
    return validated(in_order(tables))


def _team_names(tables: dict[str, pd.DataFrame], games: list[Game]) -> pd.DataFrame:
    """A team keeps the first name that it came with."""
    given = [pair for game in games if game.league not in ("nba", "wnba") for pair in game.team_names.items()]
    held = list(_rows(tables["team_names"])) if "team_names" in tables else []
    present = {*tables["games"]["away"], *tables["games"]["home"]}
    names = {team: tidy(name) for team, name in reversed([*held, *given]) if name and team in present}
    return pd.DataFrame(sorted(names.items()), columns=list(COLUMNS["team_names"]))


def _players(tables: dict[str, pd.DataFrame], spellings: list[tuple[str, str]]) -> pd.DataFrame:
    """Of a player's spellings the fullest wins, with the accents of any, unless the user chose one in a merge."""
    names = dict(sorted(dict.fromkeys(spellings), key=lambda pair: (not parse(pair[1]).short, len(pair[1].encode()))))
    for key, name in dict.fromkeys(spellings):
        names[key] = with_accents(names[key], name)
    if "merges" in tables:
        names |= dict(_rows(tables["merges"].loc[tables["merges"]["same"], ["keep_id", "keep"]]))
    on_court = players_in(tables["stints"]["lineup"].unique().tolist())
    return pd.DataFrame([(key, tidy(names[key])) for key in on_court], columns=["player_id", "name"])


def _tables(games: list[Game]) -> dict[str, pd.DataFrame]:
    return {
        "games": _table("games", list(map(_game_row, games)), COLUMNS["games"]),
        "stints": _table("stints", [row for game in games for row in _stint_rows(game)], count()),
        "plays": _game_table("plays", games, [game.plays for game in games]),
        "events": _game_table("events", games, [game.credits for game in games]),
    }


def _table(name: str, rows: list[Any], keys: Iterable[str | int]) -> pd.DataFrame:
    """A table whose columns stand in each row under these keys."""
    kinds = zip(COLUMNS[name].items(), keys, strict=False)
    return pd.DataFrame({column: _column(rows, key, kind) for (column, kind), key in kinds})


def _game_table(name: str, games: list[Game], records: list[list[Any]]) -> pd.DataFrame:
    """A table whose columns, after the game's id, are the fields of each game's records in their order."""
    rows = [record for own in records for record in own]
    ids = pd.array([game.game_id for game in games], "str").repeat(list(map(len, records)))
    fields = enumerate(list(COLUMNS[name].items())[1:])
    columns = {column: _column(rows, place, kind) for place, (column, kind) in fields}
    return typed(name, pd.DataFrame({"game_id": ids} | columns))


def _column(rows: list[Any], key: str | int, kind: str) -> Any:
    """Made with its type, since pandas is slow to infer one and to convert it."""
    values = list(map(itemgetter(key), rows))
    if kind in ("str", "category"):
        return pd.array(pa.array(values, "large_string"), "str")
    if kind in ("Int64", "Int16"):
        numbers = np.array(values, float)
        return pd.arrays.IntegerArray(np.nan_to_num(numbers).astype(kind.lower()), np.isnan(numbers))
    return np.array(values, kind)


def _game_row(game: Game) -> dict[str, object]:
    away_points, home_points = game.final_score or (None, None)
    return {name: getattr(game, name) for name in AS_STORED} | {
        "away": game.away or None,
        "home": game.home or None,
        "away_points": away_points,
        "home_points": home_points,
        "periods": max(stint.period for stint in game.stints),
        "regulation_periods": game.rules.periods,
        "period_seconds": game.rules.period_seconds,
        "overtime_seconds": game.rules.overtime_seconds,
    }


def _stint_rows(game: Game) -> Iterator[tuple[object, ...]]:
    for team in (game.away, game.home):
        for number, stint in enumerate(stint for stint in game.stints if stint.team == team):
            yield (
                *(game.game_id, team, number, stint.period, stint.start, stint.end, unit_of(stint.five)),
                *(stint.points_for, stint.points_against, stint.possessions_for, stint.possessions_against),
                *(bool(stint.reason), stint.reason),
            )


def _of(table: pd.DataFrame, game_ids: Collection[str]) -> pd.DataFrame:
    return table[table["game_id"].isin(list(game_ids))] if game_ids else table[:0]


def _without(table: pd.DataFrame, game_ids: Collection[str]) -> pd.DataFrame:
    return table[~table["game_id"].isin(list(game_ids))] if game_ids else table


def _rows(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Rows of plain Python values, with `None` for what is missing."""
    return zip(
        *(column.to_pylist() for column in pa.Table.from_pandas(table, preserve_index=False).columns), strict=True
    )
