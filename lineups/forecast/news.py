"""What the user knows about the games to come: who is out or in, who starts, and limits on minutes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from lineups.season import Season, everyone_of, find_player, find_team
from scrapers.text.names import parse
from scrapers.text.values import number, seconds


@dataclass(frozen=True)
class News:
    """Players are ids. `read_news` makes one from names."""

    out: frozenset[str] = frozenset()
    playing: frozenset[str] = frozenset()  # fit and with the team, whether or not the coach uses them
    complete: bool = False  # whether nobody else can play
    starters: frozenset[str] = frozenset()
    pins: Mapping[str, float] = field(default_factory=dict)  # minutes a game
    caps: Mapping[str, float] = field(default_factory=dict)

    @property
    def named_in(self) -> frozenset[str]:
        """Those who can play, by any of the news."""
        return self.playing | self.starters | {key for key, minutes in self.pins.items() if minutes > 0}

    @property
    def named_out(self) -> frozenset[str]:
        return self.out | {key for key, minutes in [*self.pins.items(), *self.caps.items()] if minutes == 0}


NO_NEWS = News()


def read_news(
    season: Season,
    team: str | None = None,
    *,
    without: Iterable[str] = (),
    with_: Iterable[str] = (),
    starters: Iterable[str] = (),
    minutes: Iterable[str] = (),
) -> News:
    """News from names or ids. `minutes` holds pins such as "Curry=28" and caps such as "Curry<=28"."""
    team = team and find_team(season, team)

    def ids(names: Iterable[str]) -> frozenset[str]:
        return frozenset(find_player(season, name, team) for name in names)

    limits: dict[str, dict[str, float]] = {"=": {}, "<=": {}}
    for text in minutes:
        if not (match := re.fullmatch(r"([^<>=]+?)\s*(<=|(?<![!~+*/-])=)\s*(\d[\d.,:]*)\s*", text)):
            raise ValueError(f'{text!r} is neither a pin such as "Curry=28" nor a cap such as "Curry<=28"')
        player = find_player(season, match[1], team)
        if any(player in limit for limit in limits.values()):
            raise ValueError(f"the minutes of {season.names[player]} are given twice")
        limits[match[2]][player] = seconds(match[3]) / 60 if ":" in match[3] else number(match[3])
    news = News(
        ids(without),
        frozenset(_joining(season, name, team) for name in with_),
        starters=ids(starters),
        pins=limits["="],
        caps=limits["<="],
    )
    if team and (strangers := (news.out | set(news.caps)) - news.named_in - set(everyone_of(season, team))):
        raise ValueError(f"{season.names[min(strangers)]} has not played for {team}")
    return news


def _joining(season: Season, name: str, team: str | None) -> str:
    try:
        return find_player(season, name, team)
    except ValueError as error:
        if not str(error).startswith("there is no player"):
            raise
        raise ValueError(
            f"{error}. Check the spelling; a new signing can be named once a game of his is imported, "
            'and until then his time is part of "Players not yet seen"'
        ) from error


def check(season: Season, news: News) -> None:
    """Raise `ValueError` if one team's news contradicts itself."""
    if both := news.named_in & news.named_out:
        raise ValueError(f"{season.names.get(min(both), min(both))} can't be both out and in")
    if len(news.starters) > 5:
        raise ValueError(f"five players start, not {len(news.starters)}")


def read_absentees(season: Season, text: str) -> tuple[frozenset[str], list[str]]:
    """The players named in a pasted list, and why each other entry was passed over.

    Entries are lines, or are parted by commas. Words around a full name, such as a team or an injury, are ignored.
    """
    full = {key: f" {' '.join(parse(name).words)} " for key, name in season.players[["player_id", "name"]].to_numpy()}
    full = {key: name for key, name in full.items() if len(name.split()) > 1}

    def within(entry: str) -> set[str]:
        words = f" {' '.join(parse(entry).words)} "
        return {key for key, name in full.items() if name in words}

    found: set[str] = set()
    problems = []
    for line in text.splitlines():
        entries = [entry.strip() for entry in re.split(r"[,;]", line) if entry.strip()]
        # Injury reports write "James, LeBron".
        if (
            len(entries) == 2
            and not within(line)
            and (turned := within(f"{entries[1].split()[0]} {entries[0].split()[-1]}"))
        ):
            entries = [full[min(turned)]]
        for entry in entries:
            named = within(entry)
            try:
                found |= named if len(named) == len({full[key] for key in named}) > 0 else {find_player(season, entry)}
            except ValueError as error:
                problems.append(str(error))
    return frozenset(found), problems
