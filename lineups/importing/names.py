"""Merging two names into one player, and marking two as different people. A season stores both in `merges`."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lineups.importing import tabulate
from lineups.importing.report import Change, title
from lineups.season import COLUMNS, Season, everyone_of, find_player, units
from lineups.season.finding import NoSuchPlayer, roster_names
from scrapers.game import Game, Move, Player, Stint, rename_players
from scrapers.text.names import id_source, looks_like, name_key

SLIP_COLUMNS = ["team", "slip_id", "slip", "keep_id", "keep"]
COUNTS = ("points_for", "points_against", "possessions_for", "possessions_against")


class Merge(NamedTuple):
    """A row of a season's `merges`."""

    team: str
    slip_id: str
    slip: str
    keep_id: str
    keep: str
    same: bool


def likely_slips(season: Season) -> pd.DataFrame:
    """Team-mates who never share the court, and whose names look like one mistyped. `keep` has more stints."""
    apart = {frozenset(map(name_key, pair)) for pair in told_apart(season.merges)}
    names, rows = _names(season), []
    by_name = {key for key in names if id_source(key) == "name"}
    if len(by_name) < 2:  # most seasons have only the league's ids
        return pd.DataFrame(columns=SLIP_COLUMNS)
    for team, own in season.stints[["team", "lineup"]].groupby("team"):
        on_court = units.on_court(own)
        players, member = on_court.columns.tolist(), on_court.to_numpy(dtype=float)
        together = member.T @ member  # stints in common, and on the diagonal each player's own
        stints = dict(zip(players, together.diagonal(), strict=True))
        for one, other in np.argwhere(np.triu(together == 0)).tolist():
            pair = players[one], players[other]
            spelt = [names[key] for key in pair]
            if by_name.issuperset(pair) and looks_like(*spelt) and set(map(name_key, spelt)) not in apart:
                slip, keep = sorted(pair, key=stints.__getitem__)
                rows.append((team, slip, season.names[slip], keep, season.names[keep]))
    return pd.DataFrame(rows, columns=SLIP_COLUMNS)


def merge_players(season: Season, slip_id: str, keep_id: str) -> Season:
    """The season with two players made one, spelt as the second, now and in later imports."""
    names = _names(season)
    if unknown := {slip_id, keep_id} - names.keys():
        raise ValueError(f"there is no player {min(unknown)!r} in this season")
    if slip_id == keep_id:
        raise ValueError(f"{names[keep_id]} is one player already")
    spelling = names[keep_id]
    # The league's id is the better one to keep, whichever spelling stays.
    if id_source(slip_id) != "name" and id_source(keep_id) == "name":
        slip_id, keep_id = keep_id, slip_id
    rows = [Merge(team, slip_id, names[slip_id], keep_id, spelling, True) for team in _teams_of(season, slip_id)]
    merged, obstacles = with_merges(season, _table(rows))
    if obstacles:
        raise ValueError(
            f"{season.names[slip_id]} and {season.names[keep_id]} are on court together or play against each other, "
            "so they are two"
        )
    return merged


def keep_apart(season: Season, first: str, second: str) -> Season:
    """The season told that two names, or ids, are two people: it won't suggest or make their merge.

    If they are one player so far, importing their games again parts them.
    """
    names = _names(season)
    merged = {name_key(row.slip): row.keep_id for row in _rows(season.merges) if row.same and row.keep_id in names}
    ids = [merged.get(name_key(text)) or find_anyone(season, text) for text in (first, second)]
    spelt = [names.get(first, first), names.get(second, second)] if ids[0] == ids[1] else [names[key] for key in ids]
    if ids[0] == ids[1] and name_key(spelt[0]) == name_key(spelt[1]):
        raise ValueError(f"{first!r} and {second!r} are one name; spell one of them otherwise in your files")
    rows = [Merge(_teams_of(season, ids[0])[0], ids[0], spelt[0], ids[1], spelt[1], False)]
    return replace(season, merges=_table(_combined_merges(_rows(season.merges), rows)))


def with_merges(season: Season, merges: pd.DataFrame) -> tuple[Season, list[str]]:
    """The season with these rows added to its `merges` and carried out, and a note for each that could not be."""
    rows, names = _rows(merges), _names(season)
    slips = {name_key(row.slip) for row in rows if row.same}
    ids = {row.slip_id for row in rows if row.same} | {key for key, name in names.items() if name_key(name) in slips}
    game_ids = {key for key, squad in tabulate.squads(season).items() if not ids.isdisjoint(squad.players)}
    games = tabulate.to_games(season, game_ids)
    notes = apply_merges(merges, games)
    rosters = tabulate.roster_table(merged_moves(merges, tabulate.moves_of(season.rosters)))
    combined = _table(_combined_merges(_rows(season.merges), rows))
    return tabulate.spliced(season, game_ids, games, merges=combined, rosters=rosters), notes


def find_anyone(season: Season, text: str) -> str:
    """As `find_player`, but he may be only on a roster."""
    try:
        return find_player(season, text)
    except NoSuchPlayer:
        return find_player(season, text, others=roster_names(season))


def merged_moves(merges: pd.DataFrame, moves: list[Move]) -> list[Move]:
    """The moves, with each merged player under the id and the name that stay."""
    merge_of = _finder(merges)
    return [
        move._replace(player_id=row.keep_id, name=row.keep)
        if (row := merge_of(move.player_id, move.name, move.team))
        else move
        for move in moves
    ]


def _finder(merges: pd.DataFrame) -> Callable[[str, str, str], Merge | None]:
    """A function from a player's id, name and team to the merge that he is the slip of."""
    rows = [row for row in _rows(merges) if row.same]
    by_id = {row.slip_id: row for row in rows if id_source(row.slip_id) != "name"}
    # An id made from a name depends on who else has that name, so those are known by team and name.
    by_name = {(row.team, name_key(row.slip)): row for row in rows if id_source(row.slip_id) == "name"}
    return lambda key, name, team: by_name.get((team, name_key(name))) if id_source(key) == "name" else by_id.get(key)


def apply_merges(merges: pd.DataFrame, games: list[Game]) -> list[str]:
    """Merge in these games, in place. Returns a note for each game that shows a pair to be two players."""
    merge_of, notes = _finder(merges), []
    for game in games if len(merges) else []:
        for key, (name, team) in list(game.players.items()):
            row = merge_of(key, name, team)
            if row and not _merge_in(game, key, row):
                notes.append(f"In game “{game.game_id}”, {name} and {row.keep} both play at once, so they stay two.")
    return notes


def merge_notes(season: Season) -> list[str]:
    """What the season remembers of names, a sentence for each pair."""
    present, notes = set(map(name_key, _names(season).values())), []
    for row in _rows(season.merges):
        if row.same and row.slip == row.keep:
            notes.append(f"Two named “{row.keep}” are merged.")
        elif row.same:
            notes.append(f"“{row.slip}” is merged into “{row.keep}”.")
        elif {name_key(row.slip), name_key(row.keep)} <= present:
            notes.append(f"“{row.slip}” and “{row.keep}” are two people.")
        else:
            notes.append(
                f"“{row.slip}” and “{row.keep}” are two people. If they are still one, import their games again."
            )
    return list(dict.fromkeys(notes))


def changed_merge_notes(before: Season, after: Season) -> list[str]:
    """A sentence for each pair of names that a season has stopped or begun to remember."""
    notes = []
    for heading, first, second in (("No longer remembered", before, after), ("Remembered from now on", after, before)):
        others = {(row.slip, row.keep, row.same) for row in _rows(second.merges)}
        rows = [row for row in _rows(first.merges) if (row.slip, row.keep, row.same) not in others]
        notes += [f"{heading}: {note}" for note in merge_notes(replace(first, merges=_table(rows)))]
    return notes


def renamed_games(before: Season, after: Season) -> list[Change]:
    """A change for each game in which merges have given a player another name or id. Both have the same games."""
    squads, games, changes = tabulate.squads(after), tabulate.outlines(before), []
    for game_id, squad in tabulate.squads(before).items():
        old, new = set(squad.players.items()), set(squads[game_id].players.items())
        if old != new:
            gone, come = (" and ".join(sorted(f"“{own.name}”" for _, own in side)) for side in (old - new, new - old))
            why = f"{gone} becomes {come or 'a team-mate who also played'}"
            changes.append(Change(game_id, title(games[game_id]), "replaced", why))
    return changes


def told_apart(merges: pd.DataFrame) -> list[tuple[str, str]]:
    return [(row.slip, row.keep) for row in _rows(merges) if not row.same]


def _merge_in(game: Game, slip_id: str, row: Merge) -> bool:
    """Whether the game allows the merge, which is then made."""
    team = game.players[slip_id].team
    # In a game fresh from its file, the name that stays may not have the season's id yet.
    spelt_so = [
        key
        for key, player in game.players.items()
        if key != slip_id and player.team == team and name_key(player.name) == name_key(row.keep)
    ]
    ids = {slip_id, row.keep_id, *(key for key in spelt_so if id_source(key) == "name")}
    two_teams = any(game.players[key].team != team for key in ids & game.players.keys())
    if two_teams or any(len(ids & stint.five) > 1 for stint in game.stints):
        return False
    rename_players(game, dict.fromkeys(ids, row.keep_id))
    game.players[row.keep_id] = Player(row.keep, team)
    if not game.plays and not game.credits:  # which point at stints by number
        game.stints = _unbroken(game.stints)
    return True


def _unbroken(stints: list[Stint]) -> list[Stint]:
    """Join neighbouring stints that have turned out to be of one unit."""
    joined: list[Stint] = []
    for _, group in groupby(stints, key=lambda stint: (stint.team, stint.period, stint.five)):
        run = list(group)
        counts = {name: [getattr(stint, name) for stint in run] for name in COUNTS}
        totals: dict[str, Any] = {name: None if None in values else sum(values) for name, values in counts.items()}
        joined.append(replace(run[0], end=run[-1].end, **totals))
    return joined


def _combined_merges(earlier: list[Merge], later: list[Merge]) -> list[Merge]:
    """Both lists as one. A later row on a pair overrides an earlier, and a chain of merges leads to its last name."""
    pairs = [{name_key(row.slip), name_key(row.keep)} for row in later]
    onward = {key: row for row in later if row.same for key in (row.slip_id, row.keep_id)}
    standing = []
    for row in earlier:
        if {name_key(row.slip), name_key(row.keep)} not in pairs:
            last = onward.get(row.keep_id, row) if row.same else row
            standing.append(row._replace(keep_id=last.keep_id, keep=last.keep))
    return standing + later


def _names(season: Season) -> dict[str, str]:
    return roster_names(season) | dict(zip(season.players["player_id"], season.players["name"], strict=True))


def _teams_of(season: Season, player_id: str) -> list[str]:
    rostered = season.rosters.loc[season.rosters["player_id"] == player_id, "team"]
    return list(dict.fromkeys([*(team for team in season.teams if player_id in everyone_of(season, team)), *rostered]))


def _rows(merges: pd.DataFrame) -> list[Merge]:
    return [Merge(*row) for row in merges.to_numpy().tolist()]


def _table(rows: list[Merge]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(COLUMNS["merges"])).astype(COLUMNS["merges"])
