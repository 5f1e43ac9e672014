"""A coach's requests: as he types them, one by one in words, and the fewest of them that conflict."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from lineups.season import Season, find_team
from lineups.team import Requests, read_news
from lineups.team.reading import read_limit, read_players

WORDS = {
    "out": "{} is out",
    "playing": "{} can play",
    "pins": "{} plays {:g} minutes",
    "caps": "{} plays at most {:g} minutes",
    "floors": "{} plays at least {:g} minutes",
    "starters": "{} starts",
    "closers": "{} closes",
    "longest": "{} plays at most {:g} minutes at a stretch",
    "apart": "never together: {}",
    "staggered": "always one on court: {}",
}


class Request(NamedTuple):
    field: str  # of `Requests`
    about: Any  # a player, or a group
    words: str


def parse_requests(
    season: Season,
    team: str,
    minutes: Iterable[str] = (),
    without: Iterable[str] = (),
    apart: Iterable[str] = (),
    *,
    stagger: Iterable[str] = (),
    closers: Iterable[str] = (),
    longest: Iterable[str] = (),
    **news: Any,
) -> Requests:
    """The requests of `read_news`, whose other keywords this takes, and a coach's rules as in `with_rules`."""
    requests = read_news(season, team, minutes=minutes, without=without, **news)
    return with_rules(season, team, requests, apart=apart, stagger=stagger, closers=closers, longest=longest)


def with_rules(
    season: Season,
    team: str,
    requests: Requests,
    *,
    apart: Iterable[str] = (),
    stagger: Iterable[str] = (),
    closers: Iterable[str] = (),
    longest: Iterable[str] = (),
) -> Requests:
    """The requests with groups such as "Jokic+Jordan", the names of `closers`, and spells such as "Jokic=8"."""
    team = find_team(season, team)

    def group(text: str) -> frozenset[str]:
        names = text.split("+")
        if len(names) < 2 or not all(map(str.strip, names)):
            raise ValueError(f"a group of two or more is given as PLAYER+PLAYER, not as {text!r}")
        if len(players := frozenset(read_players(season, team, requests, names))) < len(names):
            raise ValueError(f"{text!r} names a player twice")
        return players

    spells: dict[str, float] = {}
    for name, sign, minutes in map(read_limit, longest):
        (player,) = read_players(season, team, requests, [name])
        if sign == ">=" or minutes < 1:
            raise ValueError(f"a longest spell is a minute or more, as in PLAYER=8, not {name}{sign}{minutes:g}")
        if player in spells:
            raise ValueError(f"the longest spell of {name} is given twice")
        spells[player] = minutes
    return replace(
        requests,
        apart=tuple(dict.fromkeys(map(group, apart))),
        staggered=tuple(dict.fromkeys(map(group, stagger))),
        closers=requests.closers.union(read_players(season, team, requests, closers)),
        longest={**requests.longest, **spells},
    )


def ruled_out(requests: Requests) -> frozenset[str]:
    """A sheet has no room for a doubt, so it leaves out whoever is likelier to miss the game than to play."""
    doubtful = {key for key, chance in requests.chances.items() if chance < 0.5}
    return requests.named_out | (doubtful - requests.starters - requests.closers)


def counted_on(requests: Requests) -> frozenset[str]:
    """Those who are taken to be fit. A coach who limits or staggers a player expects him to play."""
    return requests.named_in.union(requests.caps, requests.longest, *requests.staggered) - ruled_out(requests)


def in_rules(requests: Requests) -> frozenset[str]:
    """Those of whom the requests say more than that they can or may play."""
    return replace(requests, playing=frozenset(), moves={}, chances={}).named


def each_request(requests: Requests, names: Mapping[str, str]) -> list[Request]:
    listed = []
    for field, words in WORDS.items():
        values = getattr(requests, field)
        for about in values if isinstance(values, tuple) else sorted(values, key=names.__getitem__):
            who = names[about] if isinstance(about, str) else " + ".join(sorted(names[key] for key in about))
            minutes = round(values[about], 2) if isinstance(values, Mapping) else None
            listed.append(Request(field, about, words.format(who, minutes)))
    return listed


def conflict(requests: Requests, names: Mapping[str, str], can_hold: Callable[[Requests], bool]) -> list[str]:
    """Requests that can't all hold, but can if any one of them goes. Each is dropped in turn, if the rest conflict."""
    needed = []
    for request in each_request(requests, names):
        fewer = _without(requests, request)
        if can_hold(fewer):
            needed.append(request.words)
        else:
            requests = fewer
    return needed


def _without(requests: Requests, request: Request) -> Requests:
    values = getattr(requests, request.field)
    if isinstance(values, Mapping):
        rest: Any = {key: value for key, value in values.items() if key != request.about}
    else:
        rest = type(values)(about for about in values if about != request.about)
    return replace(requests, **{request.field: rest})
