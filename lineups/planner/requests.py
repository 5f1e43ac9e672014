"""What a coach asks of a plan, and the conflicts that can be named before solving anything."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from lineups.planner.history import History
from lineups.season import Season, everyone_of, find_player


@dataclass(frozen=True)
class Requests:
    """Players are ids. `minutes` are in one game, and the two of a pair in `apart` are never on court together."""

    minutes: Mapping[str, float] = field(default_factory=dict)
    without: Collection[str] = ()
    apart: Collection[tuple[str, str]] = ()


def available(history: History, on_roster: Sequence[str], requests: Requests) -> list[str]:
    """Who may play, those with requested minutes first. Raises `ValueError` for requests that can't all be met."""
    game, wanted = history.game_seconds / 60, requests.minutes

    def named(players: Iterable[str]) -> str:
        return ", ".join(history.names[player] for player in players) or "nobody"

    for player, minutes in wanted.items():
        if not 0 <= minutes <= game:
            raise ValueError(f"{named([player])} can't play {minutes:g} minutes: a game has {game:g}.")
        if minutes and player in requests.without:
            raise ValueError(f"{named([player])} is ruled out, but is also given {minutes:g} minutes.")
    for first, second in requests.apart:
        if first == second:
            raise ValueError(f"It takes two players to keep apart, but {named([first])} is named twice.")
        if (together := wanted.get(first, 0) + wanted.get(second, 0)) > game:
            raise ValueError(
                f"{named([first])} and {named([second])} can't be kept apart: they are given {together:g} minutes "
                f"between them, and a game has {game:g}."
            )
    free = [player for player in on_roster if player not in wanted and player not in requests.without]
    players = [player for player, minutes in wanted.items() if minutes] + free
    if len(players) < 5:
        raise ValueError(f"Fewer than five players are left: {named(players)}.")
    total = sum(wanted.values())
    if total > 5 * game + 1e-6:
        raise ValueError(
            f"Too many minutes: those of {named(wanted)} add up to {total:g}, and a game has {5 * game:g}."
        )
    if total + game * len(free) < 5 * game - 1e-6:
        raise ValueError(
            f"Too few minutes: those of {named(wanted)} add up to {total:g} of a game's {5 * game:g}, "
            f"and that leaves the rest to {named(free)}."
        )
    return players


def parse_requests(
    season: Season, team: str, minutes: Iterable[str], without: Iterable[str], apart: Iterable[str]
) -> Requests:
    """Requests as typed: "Jokic=30", "Murray" and "Jokic+Jordan", with names or ids."""
    wanted: dict[str, float] = {}
    for text in minutes:
        if "<" in text or ">" in text:
            raise ValueError(f"A plan takes exact minutes, as in PLAYER=28, not a limit such as {text!r}.")
        match = re.fullmatch(r"([^=]+)(?<![!~+*/-])=\s*(-?\d+(?:[.,]\d+)?)\s*", text)
        if not match:
            raise ValueError(f"Minutes are given as PLAYER=28, not as {text!r}.")
        player, value = find_player(season, match[1], team), float(match[2].replace(",", "."))
        if wanted.setdefault(player, value) != value:
            raise ValueError(f"{season.names[player]} is given both {wanted[player]:g} and {value:g} minutes.")
    pairs = []
    for text in apart:
        if text.count("+") != 1:
            raise ValueError(f"Two players to keep apart are given as PLAYER+PLAYER, not as {text!r}.")
        first, second = (find_player(season, name, team) for name in text.split("+"))
        pairs.append((first, second))
    requests = Requests(wanted, [find_player(season, name, team) for name in without], pairs)
    if strangers := {*requests.without, *(player for pair in pairs for player in pair)} - {
        *everyone_of(season, team),
        *wanted,
    }:
        raise ValueError(f"{season.names[min(strangers)]} did not play for {team} in this season.")
    return requests
