"""One id for each player of a season, whichever sources his games came from."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from scrapers.formats import college_xml, fiba
from scrapers.game import MAX_PLAYERS_OF_A_TEAM, Game, Player, Refusal
from scrapers.merging.box_scores import seconds_by_player
from scrapers.text.names import could_be, id_source, is_short_for, name_key, parse, same_name

# In a table that someone typed, "J. Smith" and "John Smith" are theirs to merge, not ours.
TYPED_SOURCES = {"plain table", "stints export"}
# These have only names, and in their leagues one name on two teams is far more often two players than a move.
NO_MOVES_SOURCES = {college_xml.FORMAT.name, fiba.FORMAT.name}


Key = tuple[str, str]  # an id and the team that it played for


class Squad(NamedTuple):
    """Who played in one game, and for how long: all that identity needs to know of it."""

    game_id: str
    date: str | None
    source: str
    players: dict[str, Player]
    seconds: dict[str, float]


class Identities(NamedTuple):
    """Both are by the game's id, and hold only the games that need a change."""

    renames: dict[str, dict[str, str]]
    guessed: dict[str, set[str]]  # the old ids of bare surnames that could mean several team-mates


def squad_of(game: Game) -> Squad:
    return Squad(game.game_id, game.date, game.source, game.players, seconds_by_player(game))


@dataclass(eq=False)
class Person:
    """Some appearances known to be one player's. `games` holds each one's position in the season, and team."""

    ids: dict[str, str] = field(default_factory=dict)  # to the name under that id
    games: dict[int, tuple[str, str]] = field(default_factory=dict)  # to the id and the team
    spellings: set[str] = field(default_factory=set)
    typed: bool = False
    is_not: set[str] = field(default_factory=set)  # the keys of names that the user says are other people's
    merged_into: "Person | None" = None

    def whole(self) -> "Person":
        return self.merged_into.whole() if self.merged_into else self

    @property
    def name(self) -> str:
        if len(self.ids) == 1:
            return next(iter(self.ids.values()))
        return max(self.ids.values(), key=lambda name: (not parse(name).short, len(name)))


def unify(
    squads: list[Squad], known: Iterable[tuple[Key, str]] = (), apart: Iterable[tuple[str, str]] = ()
) -> Identities:
    """`known` pairs an id on a team with another id that is surely the same player. `apart` has names of two people."""
    order = sorted(squads, key=lambda game: (game.date or "", game.game_id))
    people, found = _people(order), Identities(defaultdict(dict), defaultdict(set))
    _mark_apart(list(people.values()), apart)
    _join_known(people, known)
    by_team: dict[str, dict[Person, None]] = defaultdict(dict)
    for person in people.values():
        for _, team in person.games.values():
            by_team[team][person] = None
    for team, team_people in by_team.items():
        if len({key for person in team_people for key in person.ids}) > MAX_PLAYERS_OF_A_TEAM:
            raise Refusal(f"{team} would have more than {MAX_PLAYERS_OF_A_TEAM} players, the limit for one season")
        _join_team_mates(list(team_people), order, found.guessed)
    _join_across_teams(_distinct(people.values()), order)

    for person, player_id in _final_ids(_distinct(people.values())).items():
        for position, (old_id, _) in person.games.items():
            if old_id != player_id:
                found.renames[order[position].game_id][old_id] = player_id
    return found


def _mark_apart(people: list[Person], apart: Iterable[tuple[str, str]]) -> None:
    others = defaultdict(set)
    for first, second in (map(name_key, pair) for pair in apart):
        if first != second:
            others[first].add(second)
            others[second].add(first)
    for person in people:
        person.is_not = {other for name in person.spellings for other in others[name_key(name)]}


def _people(games: list[Squad]) -> dict[tuple[str, str, int | None], Person]:
    """An id from a name holds within a team, and a feed's bare surname only within a game."""
    people: dict[tuple[str, str, int | None], Person] = defaultdict(Person)
    for position, game in enumerate(games):
        typed = game.source in TYPED_SOURCES
        for player_id in sorted(game.seconds):
            name, team = game.players[player_id]
            by_name = id_source(player_id) == "name"
            passing = by_name and not typed and not _is_full(name)
            person = people[player_id, team if by_name else "", position if passing else None]
            if name not in person.spellings:
                person.ids[player_id] = max(name, person.ids.get(player_id, ""), key=len)
                person.spellings.add(name)
            person.games[position] = player_id, team
            person.typed |= typed and by_name
    return people


@lru_cache(maxsize=1 << 14)
def _is_full(name: str) -> bool:
    return len(parse(name).words) > 1 and not parse(name).short


def _distinct(people: Iterable[Person]) -> list[Person]:
    return list(dict.fromkeys(person.whole() for person in people))


def _can_join(first: Person, second: Person) -> bool:
    """Two ids from one source are two players, and so are two who were in one game, or a Jr. and a Sr."""
    if first is second or first.is_not.intersection(map(name_key, second.spellings)):
        return False
    suffixes = [{parse(name).suffix for name in person.spellings} - {""} for person in (first, second)]
    if all(suffixes) and suffixes[0].isdisjoint(suffixes[1]):
        return False
    sources = [{id_source(key) for key in person.ids} - {"name"} for person in (first, second)]
    return sources[0].isdisjoint(sources[1]) and first.games.keys().isdisjoint(second.games)


def _join(first: Person, second: Person) -> None:
    first, second = sorted((first.whole(), second.whole()), key=lambda person: -len(person.games))
    if _can_join(first, second):
        first.ids |= second.ids
        first.games |= second.games
        first.spellings |= second.spellings
        first.typed |= second.typed
        first.is_not |= second.is_not
        second.merged_into = first


def _join_known(people: dict[tuple[str, str, int | None], Person], known: Iterable[tuple[Key, str]]) -> None:
    def find(player_id: str, team: str) -> Person | None:
        return people.get((player_id, team if id_source(player_id) == "name" else "", None))

    for (player_id, team), other_id in known:
        if (first := find(player_id, team)) and (second := find(other_id, team)):
            _join(first, second)


def _join_team_mates(people: list[Person], games: list[Squad], guessed: dict[str, set[str]]) -> None:
    _join_by_name(people, games, guessed)
    without_ids = [person for person in _distinct(people) if _stays(person, games)]
    for first, second in combinations(without_ids, 2):
        if _is_nickname(first.name, second.name):
            _join(first, second)
    # One source's Nic is another's Nicolas.
    with_ids = [person for person in _distinct(people) if _has_id(person)]
    for first, second in combinations(with_ids, 2) if not all(map(_has_league_id, with_ids)) else ():
        if is_short_for(first.name, second.name):
            _join(first, second)
    # What is left of one bare surname is taken for one player.
    first_with: dict[str, Person] = {}
    for person in _distinct(people):
        if len(person.ids) == 1 and not _has_id(person):
            _join(first_with.setdefault(next(iter(person.ids)), person), person)


def _join_by_name(people: list[Person], games: list[Squad], guessed: dict[str, set[str]]) -> None:
    """Join each player who lacks the league's id to the team-mate whose full name fits, in full or else cut short."""
    suffixes = defaultdict(set)
    # Names that fit end in the same letter, which spares comparing every pair.
    by_last_letter = defaultdict(list)
    for person in people:
        suffixes[parse(person.name).words].add(parse(person.name).suffix)
    for person in _distinct(people):
        if _is_full(person.name) or _has_id(person):
            by_last_letter[parse(person.name).letters[-1:]].append(person)
    # Beside a Jr. and a Sr., a typed name with neither could be either's, and is left for the user to merge.
    unsettled = {words for words, seen in suffixes.items() if len(seen - {""}) > 1}
    for fits in (same_name, could_be):
        for person in people:
            person = person.whole()
            if _has_league_id(person) or (person.typed and fits is could_be):
                continue
            name = person.name
            others = _distinct(by_last_letter[parse(name).letters[-1:]])
            options = [other for other in others if fits(name, other.name) and _can_join(person, other)]
            options = [other for other in options if parse(other.name).suffix == parse(name).suffix] or options
            if person.typed and parse(name).words in unsettled:
                options = [other for other in options if name_key(other.name) == name_key(name)]
            if len(options) > 1 and len(person.games) == 1 and not _has_id(person):
                ((position, (player_id, team)),) = person.games.items()
                guessed[games[position].game_id].add(player_id)
                options = [_likeliest(options, games, position, team)]
            if len(options) == 1 and not (options[0].typed and fits is could_be):
                _join(person, options[0])


def _stays(person: Person, games: list[Squad]) -> bool:
    """Whether he is known only by name, in a league where a namesake on another team is someone else."""
    return not _has_id(person) and all(games[position].source in NO_MOVES_SOURCES for position in person.games)


def _is_nickname(first: str, second: str) -> bool:
    """Each game's crew types the names anew, and one's Will is another's William."""
    short, full = sorted((parse(first).words, parse(second).words))
    return len(short) > 1 and short[1:] == full[1:] and full[0].startswith(short[0])


def _likeliest(options: list[Person], games: list[Squad], position: int, team: str) -> Person:
    """Which of some team-mates a bare surname in one game means.

    He did nothing in the game, so it is the one who plays least, of those with the team at about that time.
    """

    def unlikeliness(other: Person) -> tuple[bool, float]:
        nearest = sorted(other.games, key=lambda game: abs(game - position))[:5]
        seconds = sum(games[game].seconds[other.games[game][0]] for game in nearest)
        return other.games[nearest[0]][1] != team, seconds / len(nearest)

    return min(options, key=unlikeliness)


def _has_id(person: Person) -> bool:
    return any(id_source(key) != "name" for key in person.ids)


def _has_league_id(person: Person) -> bool:
    return any(id_source(key) == "league" for key in person.ids)


def _join_across_teams(people: list[Person], games: list[Squad]) -> None:
    """One name on two teams is a player who moved, unless their games overlap in time."""
    namesakes = defaultdict(list)
    for person in people:
        if _stays(person, games):
            continue
        for spelling in {parse(name).letters for name in person.spellings if _is_full(name)}:
            namesakes[spelling].append(person)
    for group in namesakes.values():
        if sum(map(_has_league_id, group)) > 1:
            continue
        # Beside a Jr. and a Sr., a name with neither could be either's.
        unsettled = len({parse(person.name).suffix for person in group} - {""}) > 1
        for first, second in combinations(group, 2):
            if (not unsettled or name_key(first.name) == name_key(second.name)) and _could_move(first, second, games):
                _join(first, second)


def _could_move(first: Person, second: Person, games: list[Squad]) -> bool:
    """Whether the dates of two people's games fit one player who changed teams once, and perhaps came back."""
    days = [{games[position].date or "" for position in person.whole().games} - {""} for person in (first, second)]
    with_first = [day in days[0] for day in sorted(days[0] | days[1])]
    moves = sum(before != after for before, after in pairwise(with_first))
    return days[0].isdisjoint(days[1]) and moves <= 2


def _final_ids(people: list[Person]) -> dict[Person, str]:
    def rank(player_id: str) -> tuple[bool, bool, bool, int, str]:
        source = id_source(player_id)
        return source == "league", source != "name", "@" not in player_id, len(player_id), player_id

    best = {person: max(person.ids, key=rank) for person in people}
    holders = defaultdict(list)
    for person, player_id in best.items():
        holders[player_id].append(person)
    return {
        person: player_id if len(holders[player_id]) == 1 else f"{player_id}@{person.games[min(person.games)][1]}"
        for person, player_id in best.items()
    }
