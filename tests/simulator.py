"""Seeded games whose true stints are known. `tests/render.py` writes them in each format."""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

ROLES = ("Guard", "Wing", "Forward", "Center")
CALL_SIGNS = (
    *("Alfa", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel", "India", "Juliett"),
    *("Kilo", "Lima", "Mike", "November", "Oscar", "Papa", "Quebec", "Romeo", "Sierra", "Tango"),
)
TEAMS = {
    "BOS": (1610612738, "Boston", "Celtics"),
    "DEN": (1610612743, "Denver", "Nuggets"),
    "RED": (1, "Red", "Team"),
    "BLU": (2, "Blue", "Team"),
}


class Person(NamedTuple):
    id: str
    first: str
    last: str
    team: str

    @property
    def name(self):
        return f"{self.first} {self.last}"


class Row(NamedTuple):
    """`kind` is start, end, shot, free throw, rebound, turnover, foul or sub. In a sub, `other` enters."""

    period: int
    clock: int
    kind: str
    player: Person | None = None
    other: Person | None = None
    points: int = 0
    score: tuple = (0, 0)
    fives: tuple = ()

    @property
    def value(self):
        """What a shot was worth, made or not."""
        return self.points or (3 if self.clock % 3 == 0 else 2)

    @property
    def help(self):
        """The assist, block or steal that goes with some of the rows, and whose it is."""
        mates, rivals = self.fives if self.player in self.fives[0] else self.fives[::-1]
        if self.kind == "shot" and self.points and self.clock % 2:
            return "assist", next(mate for mate in mates if mate != self.player)
        if self.kind == "shot" and not self.points and self.clock % 5 == 0:
            return "block", rivals[1]
        if self.kind == "turnover" and self.clock % 2:
            return "steal", rivals[2]
        return None, None


@dataclass
class Simulated:
    game_id: str
    date: str
    away: str
    home: str
    rosters: dict
    rows: list = field(default_factory=list)
    # Each is [team, period, start, end, five, points for, points against].
    stints: list = field(default_factory=list)

    def true_stints(self, label=lambda person: person.id):
        kept = (stint for stint in self.stints if stint[3] > stint[2] or stint[5] or stint[6])
        return sorted((*stint[:4], frozenset(map(label, stint[4])), *stint[5:]) for stint in kept)

    def true_counts(self, label=lambda person: person.id):
        """How often each player did each thing, in the words of the season's events."""
        counts = Counter()
        for row in self.rows:
            outcome = "made" if row.points else "missed"
            kinds = {
                "shot": f"{outcome}_{'three' if row.value == 3 else 'two'}",
                "free throw": f"{outcome}_free_throw",
                "rebound": "defensive_rebound",
                "turnover": "turnover",
                "foul": "foul",
            }
            if row.kind in kinds:
                counts[label(row.player), kinds[row.kind]] += 1
            kind, helper = row.help
            if helper:
                counts[label(helper), kind] += 1
        return counts

    def seconds(self, person):
        return sum(stint[3] - stint[2] for stint in self.stints if person in stint[4])


def length(period):
    return 720 if period <= 4 else 300


def elapsed(period, clock):
    return sum(map(length, range(1, period + 1))) - clock


def roster(team):
    position = list(TEAMS).index(team)
    signs = CALL_SIGNS[position % 2 * 10 :][:10]
    return [Person(str(9_000_000 + position * 100 + n), ROLES[n % 4], sign, team) for n, sign in enumerate(signs)]


def simulate(seed=0, *, number=1, overtimes=0, away="BOS", home="DEN", rosters=None):
    """Game `number` of a season. Everyone on court shoots at least once a spell, so the feed settles every five."""
    random_ = random.Random(seed)
    day = (date(2030, 11, 1) + timedelta(days=2 * number)).isoformat()
    while True:
        game = Simulated(f"00230{number:05}", day, away, home, rosters or {away: roster(away), home: roster(home)})
        score = [0, 0]
        for period in range(1, 5 + overtimes):
            _play_period(game, period, score, random_)
        if score[0] != score[1]:
            return game


def season(games, seed=0):
    """Some games between two teams that take turns at home."""
    sides = ({"away": "BOS", "home": "DEN"}, {"away": "DEN", "home": "BOS"})
    return [simulate(seed * 1000 + number, number=number, **sides[number % 2]) for number in range(1, games + 1)]


def _play_period(game, period, score, random_):
    teams, clock = (game.away, game.home), length(period)
    on = [game.rosters[team][:5] if period in (1, 3) else random_.sample(game.rosters[team], 5) for team in teams]
    yet_to_shoot = [list(five) for five in on]
    current = [None, None]

    def open_stint(side):
        current[side] = [teams[side], period, elapsed(period, clock), elapsed(period, 0), frozenset(on[side]), 0, 0]
        game.stints.append(current[side])

    def add(kind, player=None, other=None, points=0, stints=current):
        if points:
            side = teams.index(player.team)
            score[side] += points
            stints[side][5] += points
            stints[1 - side][6] += points
        game.rows.append(Row(period, clock, kind, player, other, points, tuple(score), tuple(map(tuple, on))))

    def substitute(side):
        if yet_to_shoot[side] or clock < 130 or random_.random() < 0.3:
            return
        bench = [person for person in game.rosters[teams[side]] if person not in on[side]]
        count = random_.choice((1, 1, 2))
        for leaving, entering in zip(random_.sample(on[side], count), random_.sample(bench, count), strict=True):
            on[side] = [entering if person == leaving else person for person in on[side]]
            yet_to_shoot[side].append(entering)
            add("sub", leaving, entering)
        current[side][3] = elapsed(period, clock)
        open_stint(side)

    open_stint(0)
    open_stint(1)
    add("start")
    side = period % 2
    while (clock := clock - random_.randint(6, 22)) > 0:
        luck = 0 if yet_to_shoot[side] else random_.random()
        player = yet_to_shoot[side].pop() if yet_to_shoot[side] else random_.choice(on[side])
        if luck < 0.65:
            add("shot", player, points=random_.choice((0, 0, 0, 2, 2, 3)))
            if not game.rows[-1].points:
                add("rebound", random_.choice(on[1 - side]))
        elif luck < 0.8:
            add("turnover", player)
            substitute(side)
        else:
            add("foul", random_.choice(on[1 - side]))
            at_foul = list(current)
            add("free throw", player, points=random_.choice((0, 1, 1)))
            substitute(1 - side)
            add("free throw", player, points=1, stints=at_foul)
        side = 1 - side
    clock = 0
    add("end")
