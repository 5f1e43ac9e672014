"""What the user knows or asks of the games to come. A request means the same in every command and on every page."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from math import inf


@dataclass(frozen=True)
class Requests:
    """Players are ids, and minutes are those of one game. `read_news` makes one from names."""

    out: frozenset[str] = frozenset()
    playing: frozenset[str] = frozenset()  # fit and with the team, whether or not the coach uses them
    complete: bool = False  # whether nobody else can play
    reported: bool = False  # whether the injury report is in hand, so that those not named here are not on it
    moves: Mapping[str, str] = field(default_factory=dict, hash=False)  # to a team, at the same health
    starters: frozenset[str] = frozenset()
    pins: Mapping[str, float] = field(default_factory=dict, hash=False)  # he plays, and this is his mean
    caps: Mapping[str, float] = field(default_factory=dict, hash=False)
    floors: Mapping[str, float] = field(default_factory=dict, hash=False)
    signings: Mapping[str, str] = field(default_factory=dict, hash=False)  # names of those with no game in the season
    # For one game only
    chances: Mapping[str, float] = field(default_factory=dict, hash=False)  # of being able to play
    opponent: str | None = None
    margin: float | None = None  # by how much the team is expected to win
    # A coach's rules
    close: bool = False  # whether the game is taken to stay close
    closers: frozenset[str] = frozenset()
    apart: tuple[frozenset[str], ...] = ()  # at most one of each group is on court
    staggered: tuple[frozenset[str], ...] = ()  # at least one is
    longest: Mapping[str, float] = field(default_factory=dict, hash=False)  # minutes without a rest

    @property
    def must_play(self) -> frozenset[str]:
        return frozenset(key for key, minutes in (*self.pins.items(), *self.floors.items()) if minutes > 0)

    @property
    def named_in(self) -> frozenset[str]:
        """Those who are with the team and can or may play, by any of the requests."""
        return self.fit.union(self.moves, (key for key, chance in self.chances.items() if chance > 0))

    @property
    def fit(self) -> frozenset[str]:
        """Those who can play, unless they are given a chance of it."""
        return self.playing | self.starters | self.closers | self.must_play

    @property
    def named_out(self) -> frozenset[str]:
        limits = (*self.pins.items(), *self.caps.items(), *self.chances.items())
        return self.out | {key for key, limit in limits if limit == 0}

    @property
    def named(self) -> frozenset[str]:
        """Everyone whom a request mentions."""
        return self.named_in.union(self.named_out, self.caps, self.floors, self.longest, *self.apart, *self.staggered)

    @property
    def for_one_game(self) -> bool:
        return bool(self.chances) or self.opponent is not None or self.margin is not None

    def limits(self, key: str) -> tuple[float, float]:
        """The lower and the upper bound on a player's minutes."""
        lower = max(self.pins.get(key, 0), self.floors.get(key, 0))
        return lower, min(self.pins.get(key, inf), self.caps.get(key, inf))

    def about(self, players: Collection[str]) -> "Requests":
        """Only the requests that concern these players."""

        def own(values: Mapping[str, float]) -> dict[str, float]:
            return {key: value for key, value in values.items() if key in players}

        return replace(
            self,
            out=self.out.intersection(players),
            playing=self.playing.intersection(players),
            starters=self.starters.intersection(players),
            moves={key: team for key, team in self.moves.items() if key in players},
            pins=own(self.pins),
            caps=own(self.caps),
            floors=own(self.floors),
            chances=own(self.chances),
            closers=self.closers.intersection(players),
            apart=tuple(group for group in self.apart if not group.isdisjoint(players)),
            staggered=tuple(group for group in self.staggered if not group.isdisjoint(players)),
            longest=own(self.longest),
        )


NO_REQUESTS = Requests()


def by_team(
    requests: Requests, rosters: Mapping[str, Collection[str]], team: str | None, names: Mapping[str, str]
) -> dict[str, Requests]:
    """Each team's part of the requests: those about the players on its roster, once the moves are made.

    The margin, and any player on none of the `rosters`, are those of `team`. Without one, such a player is refused.
    """
    rosters = {
        side: set(rosters.get(side, ()))
        .difference(requests.moves)
        .union(key for key, to in requests.moves.items() if to == side)
        for side in [*rosters, *requests.moves.values()]
    }
    parts = {side: replace(requests.about(own), margin=None) for side, own in rosters.items() if side != team}
    rest = requests.about(requests.named.difference(*(rosters[side] for side in parts)))
    if team:
        parts = {team: rest} | parts
    elif rest.named_in:
        name = {**requests.signings, **names}[min(rest.named_in)]
        raise ValueError(f"{name} is with none of these teams, so name his team")
    # A complete list of one team's players says nothing of another's.
    listed = {side: len(parts) == 1 or len(part.named_in) >= 5 for side, part in parts.items()}
    return {side: replace(part, opponent=None, complete=part.complete and listed[side]) for side, part in parts.items()}


def check(requests: Requests, names: Mapping[str, str]) -> None:
    """Raise `ValueError` if one team's requests contradict each other."""

    def name(key: str) -> str:
        return names.get(key) or requests.signings.get(key, key)

    if both := requests.named_in & requests.named_out:
        raise ValueError(f"{name(min(both))} can't be both out and in")
    if len(requests.starters) > 5:
        raise ValueError(f"five players start, not {len(requests.starters)}")
    for key, chance in requests.chances.items():
        if not 0 <= chance <= 1:
            raise ValueError(f"a chance is from 0 to 1, and that of {name(key)} is {chance:g}")
        if chance < 1 and key in requests.must_play:
            raise ValueError(f"{name(key)} is given minutes, which means that he plays, but only a {chance:.0%} chance")
    for key, floor in requests.floors.items():
        if floor > requests.caps.get(key, floor):
            raise ValueError(f"{name(key)} can't play at least {floor:g} minutes and at most {requests.caps[key]:g}")
