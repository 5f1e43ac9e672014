"""The id that a player on a roster has in the season."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache

from lineups.importing.names import told_apart
from lineups.importing.report import some
from lineups.season import Season, everyone_of
from scrapers.game import Move
from scrapers.text.names import could_be, id_from_name, id_source, is_given_name, is_short_for, name_key, same_name


def with_ids(
    season: Season, held: list[Move], moves: list[Move], new_ids: Mapping[str, str]
) -> tuple[list[Move], list[Move], list[str]]:
    """The held and the new moves under the season's ids, and a note on typed names that stay unclear.

    A name that means exactly one player of its team takes his id, as does a player whose id has left the games.

    season: the season, with any new games already in it.
    held: the rows of its `rosters`.
    moves: the new ones. A typed name has no id yet.
    new_ids: for each id that the games no longer have, the one that took its place, or "" if that is not known.
    """
    names: dict[str, str] = dict(zip(season.players["player_id"], season.players["name"], strict=True))
    apart = {frozenset(map(name_key, pair)) for pair in told_apart(season.merges)}

    @cache
    def played(team: str) -> dict[str, str]:
        return {key: names[key] for key in everyone_of(season, team)}

    def settled(rows: list[Move], rostered: Mapping[str, dict[str, str]]) -> list[Move]:
        lists = defaultdict(list)
        for place, row in enumerate(rows):
            lists[row.origin, row.team, row.date, row.source].append(place)
        rows = [row._replace(player_id=new_ids.get(row.player_id) or row.player_id) for row in rows]
        for (_, team, _, _), places in lists.items():
            unsure = [place for place in places if is_unsure(rows[place].player_id)]
            taken = {rows[place].player_id for place in set(places).difference(unsure)}
            players = played(team) | rostered.get(team, {}) if unsure else {}
            found = _matched({rows[place].name for place in unsure}, players, taken, apart)
            for place in unsure:
                row = rows[place]
                key = found.get(row.name) or row.player_id or id_from_name(row.name, team)
                rows[place] = row._replace(player_id=key, name=players[key] if row.name in found else row.name)
        return rows

    def is_unsure(key: str) -> bool:
        return key not in names and (id_source(key) == "name" or key in new_ids)

    held = settled(held, {})
    # Someone who has joined may not have played yet. One who has, under another source's id, is there already.
    rostered: dict[str, dict[str, str]] = defaultdict(dict)
    for row in {(row.team, row.player_id): row for row in [*held, *moves] if row.player_id}.values():
        is_firm = row.player_id not in names and id_source(row.player_id) != "name"
        if is_firm and not any(same_name(row.name, name) for name in (played(row.team) | rostered[row.team]).values()):
            rostered[row.team][row.player_id] = row.name
    typed = [not move.player_id for move in moves]
    moves = settled(moves, rostered)
    unclear = {
        f"{move.name} ({move.team})": None
        for move, is_typed in zip(moves, typed, strict=True)
        if is_typed and "@" in move.player_id and move.player_id not in names and played(move.team)
    }
    note = f"Taken as new players, since each means nobody or several of the team: {some(unclear)}. Give whole names."
    return held, moves, [note] if unclear else []


def _matched(names: set[str], players: dict[str, str], taken: set[str], apart: set[frozenset[str]]) -> dict[str, str]:
    """By name, the one player whom it means. Two names on one list are two players, and a whole name chooses first."""
    found: dict[str, str] = {}
    for fits in (lambda first, second: name_key(first) == name_key(second), same_name, _is_part):
        free = {key: name for key, name in players.items() if key not in taken and key not in found.values()}
        options = {
            name: [key for key, own in free.items() if fits(name, own) and {name_key(name), name_key(own)} not in apart]
            for name in names - found.keys()
        }
        claims = Counter(keys[0] for keys in options.values() if len(keys) == 1)
        found |= {
            name: keys[0]
            for name, keys in options.items()
            if len(keys) == 1 and (claims[keys[0]] == 1 or fits is not _is_part)
        }
    return found


def _is_part(name: str, other: str) -> bool:
    return (
        could_be(name, other) or is_given_name(name, other) or is_given_name(other, name) or is_short_for(name, other)
    )
