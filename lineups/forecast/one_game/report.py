"""An injury report in a season's own players and teams: each line, and what it was taken to mean."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

import pandas as pd

from lineups.cache import memoize
from lineups.library.priors import USUAL, Prior, prior_season
from lineups.season import Season, labels
from lineups.season.calendar import league_and_year
from lineups.season.games import all_games
from lineups.season.nights import When
from lineups.team.careers import career_before
from lineups.team.rosters import rosters_of
from scrapers import files
from scrapers.game import Refusal, Refused
from scrapers.injuries import Entry, Known, Matchup, read_listing
from scrapers.teams import OTHER_CODES, OTHER_NAMES, team_key
from scrapers.text.names import could_be, id_from_name, is_short_for, looks_like, parse, same_name, tidy

# How often players who average 20 minutes did play, by their status on the NBA's report of 5:30 pm. None of the 99
# doubtful ones did, which makes it about one in a hundred.
CHANCES = {"Out": 0.0, "Doubtful": 0.01, "Questionable": 0.6, "Probable": 0.96, "Available": 0.96}
# Even on the day of the trade deadline, far fewer than this share of a report's players have a new team.
MOST_MOVED, FEW_MOVES = 0.4, 10


class ReportLine(NamedTuple):
    """An empty `player_id` or `status` means that the line was not taken, and `note` says why."""

    line: str
    date: str
    team: str
    player_id: str
    player: str
    status: str
    note: str
    in_doubt: bool = False  # whether the user should look at it


@dataclass(frozen=True)
class Report:
    """What has no date holds for whichever night it is used for."""

    lines: tuple[ReportLine, ...] = ()
    games: tuple[Matchup, ...] = ()
    submitted: frozenset[tuple[str, str]] = frozenset()
    sources: tuple[str, ...] = ()  # the files' names

    @property
    def note(self) -> str:
        """A sentence for any page or printout that rests on the report."""
        return f"Injury report: {' and '.join(self.sources) or 'none was given'}."

    @property
    def dates(self) -> list[str]:
        return sorted(({line.date for line in self.lines} | {game.date for game in self.games}) - {""})

    def taken(self, night: When) -> dict[str, ReportLine]:
        """The lines that count that night, by player. Of two about one player, the later counts.

        But a player who was just traded can be out for his old team, and listed under his new one as well.
        """
        taken: dict[str, ReportLine] = {}
        for line in self.lines:
            if line.date in ("", night.date) and line.player_id and line.status:
                earlier = taken.get(line.player_id, line)
                if line.status != "Out" or "" in (line.team, earlier.team) or line.team == earlier.team:
                    taken[line.player_id] = line
        return taken

    def is_in_hand(self, team: str, night: When) -> bool:
        """Whether it has the team's whole report, so that anyone who is not on it is fit."""
        return ("", team) in self.submitted or (night.date, team) in self.submitted

    def table(self, night: When) -> pd.DataFrame:
        """Every line, with its `chance` of playing and its `meaning` that night. Those `in_doubt` come first."""
        taken, rows = self.taken(night), []
        for line in self.lines:
            counts, is_read = taken.get(line.player_id) is line, bool(line.player_id and line.status)
            meaning = line.note
            if line.date not in ("", night.date):
                meaning = f"For {line.date}, not this date"
            elif counts:
                meaning = ". ".join(filter(None, (_in_words(line.status), line.note)))
            elif is_read:
                meaning = "Another line about him counts instead"
            chance = CHANCES[line.status] if counts else None
            rows.append((*line[:-2], chance, meaning, line.in_doubt and line.date in ("", night.date)))
        table = pd.DataFrame(rows, columns=[*ReportLine._fields[:-2], "chance", "meaning", "in_doubt"])
        table = table.astype({"chance": float, "in_doubt": bool})
        return table.sort_values("in_doubt", ascending=False, kind="stable", ignore_index=True)


NO_REPORT = Report()


def read_report(season: Season, *sources: files.Source, prior: Prior = USUAL, date: str | None = None) -> Report:
    """An injury report: each of its lines, and what it was taken to mean.

    season: whose players it names.
    sources: paths, or `File`s for text. Each is the league's PDF or its text, a table, or a list of names.
    prior: where a player with no game in the season is looked for. By default, the league's year before.
    date: the ISO date that settles one such as 02/08/2026. Failing that, the dates of the season's games do.
    """
    people, names = People(season, prior_season(season, prior)), []
    dates = [{date or ""}, set(all_games(season)["date"].dropna())]
    known = Known(people.has, people.has_surname, team_spellings(season), dates)
    lines, games, submitted = [], [], set()
    for file in files.walk(sources):
        try:
            if isinstance(file, Refused):
                raise Refusal(file.cause)
            listing = read_listing(file.data, known)
            if not (listing.entries or listing.games):
                raise Refusal("it names no player")
            own = [people.line(entry) for entry in listing.entries]
            _check_teams(season, own)
        except ValueError as error:
            raise ValueError(f"{file.name}: {error}") from error
        names.append(PurePath(file.name).name)
        lines += own
        games += listing.games
        submitted |= listing.submitted
    return Report(tuple(lines), tuple(dict.fromkeys(games)), frozenset(submitted), tuple(names))


def _in_words(status: str) -> str:
    return "Out" if status == "Out" else f"{status}: plays {CHANCES[status]:.0%} of the time"


def _with_half_a_surname(name: str) -> list[tuple[str, ...]]:
    """For a name with a hyphenated surname, its words with each half alone."""
    words = parse(name).words
    if len(words) != 3 or "-" not in name.partition(" ")[2]:
        return []
    return [(words[0], half) for half in words[1:]]


class People:
    """The players of a season, of its rosters and of the season before, found only by a whole name."""

    def __init__(self, season: Season, prior: Season | None) -> None:
        self.season, self.rosters = season, rosters_of(season, prior)
        self.names = self.rosters.names | dict(zip(season.players["player_id"], season.players["name"], strict=True))
        tables = [*([prior.players] if prior else []), season.rosters]
        others = {
            (self.rosters.ids[key], name) for table in tables for key, name in table[["player_id", "name"]].to_numpy()
        }
        spellings = sorted({*self.names.items(), *others})
        self.by_name, self.by_surname = defaultdict(list), defaultdict(list)
        self.by_half: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for key, name in spellings:
            for half in _with_half_a_surname(name):
                self.by_half[half].add(key)
            words = parse(name).words
            self.by_name["".join(words)].append((key, name))
            self.by_surname[words[-1:]].append((key, name))

    def has(self, name: str) -> bool:
        return bool(self._named(name) or self._shortened(name) or self._by_part_of_surname(name))

    def among(self, name: str, players: set[str], is_his_team: bool) -> set[str]:
        """Those of these players who have this whole name. Within his own team, a given name may be shortened."""
        return self._named(name) & players or (self._shortened(name) & players if is_his_team else set())

    def has_surname(self, words: str) -> bool:
        return bool(words) and parse(words).words[-1:] in self.by_surname

    def line(self, entry: Entry) -> ReportLine:
        line = ReportLine(entry.line, entry.date, entry.team, "", "", entry.status, "")
        if entry.team and entry.team not in self.rosters.teams:
            return line._replace(note=f"The season has no team {entry.team}", in_doubt=len(self.season.teams) > 1)
        own = set(self.rosters.ever_on(entry.team))
        found = self._named(entry.name)
        if entry.player_id in self.names and (not found or entry.player_id in found):
            found = {entry.player_id}
        found = (found & own) or (found & self.season.names.keys()) or found
        alike = self.by_surname.get(parse(entry.name).words[-1:], []) if entry.name else []
        among = own if entry.team else self.season.names.keys()
        if not found:
            found = self._shortened(entry.name).intersection(among)
            line = line._replace(note=f"Listed as {entry.name}")
        if not found:
            found = self._by_part_of_surname(entry.name).intersection(among)
            line = line._replace(in_doubt=bool(found))
        if len(found) > 1:
            return line._replace(note=f"Not taken: it could be {self._listed(found)}", in_doubt=True)
        if not found:
            slips = {key for key in own if entry.name and looks_like(entry.name, self.names[key])}
            return self._stranger(line, entry.name, slips or {key for key, _ in alike if key in among})
        line = line._replace(player_id=min(found), player=self._listed(found))
        if not (line.team or line.status == "Out" or self._has_team(line.player_id)):
            return line._replace(
                status="", note="Not taken: he has no game this season, so name his team", in_doubt=True
            )
        unclear = f"“{' '.join(entry.unknown)}” is not understood"
        if not entry.status:
            note = f"Not taken: it has no one clear status{f', and {unclear}' if entry.unknown else ''}"
            return line._replace(note=note, in_doubt=True)
        if entry.unknown:
            line = line._replace(note=unclear, in_doubt=True)
        if line.team and line.player_id not in own and line.player_id in self.season.names and line.status != "Out":
            team = labels.team_name(self.season, line.team)
            return line._replace(note=f"Taken to have joined {team}, but has not played for them", in_doubt=True)
        return line

    def _has_team(self, player: str) -> bool:
        day = When().day(self.season)
        return player in self.season.names or bool(self.rosters.team_of(player, day, self.rosters.last_date))

    def _stranger(self, line: ReportLine, name: str, alike: set[str]) -> ReportLine:
        """A name that no season has. Only a whole one, under a team, is taken for a player."""
        hint = f". If it is {self._listed(alike)}, write that name" if 0 < len(alike) < 4 else ""
        if not (line.team and line.status and len(parse(name).words) > 1):
            return line._replace(note=f"Not taken: it has no player's whole name{hint}", in_doubt=True)
        line = line._replace(player=tidy(name), in_doubt=bool(hint))
        if line.status == "Out":
            return line._replace(note=f"Out, and has no game to forecast from{hint}")
        return line._replace(player_id=id_from_name(name, line.team), note=f"Taken as a new player{hint}")

    def _named(self, name: str) -> set[str]:
        """Those who have this whole name, or this initial and surname."""
        parsed = parse(name)
        if not parsed.words:
            return set()
        found = {key for key, known in self.by_name.get("".join(parsed.words), []) if same_name(name, known)}
        exact = {key for key in found if parse(self.names[key]).suffix == parsed.suffix}
        if found or not parsed.short:
            return exact or found
        return {key for key, known in self.by_surname.get(parsed.words[-1:], []) if could_be(name, known)}

    def _shortened(self, name: str) -> set[str]:
        """Those whose given name this one is short for, or the other way round."""
        return {key for key, known in self.by_surname.get(parse(name).words[-1:], []) if is_short_for(name, known)}

    def _by_part_of_surname(self, name: str) -> set[str]:
        """Those whose surname differs from this one only as Laney does from Laney-Hamilton."""
        words = parse(name).words
        shorter = _with_half_a_surname(name)
        return self.by_half.get(words, set()).union(
            key for half in shorter for key, _ in self.by_name.get("".join(half), [])
        )

    def _listed(self, players: Iterable[str]) -> str:
        return " or ".join(sorted(self.season.names.get(key) or self.names[key] for key in players))


@memoize()
def team_spellings(season: Season) -> dict[str, str]:
    """Each team by its code and name, and by its city or nickname where no other team shares that."""
    league = league_and_year(season.games, season.schedule)[0]
    names = {team: labels.team_name(season, team) for team in season.all_teams}
    parts = [
        (team_key(" ".join(part)), team)
        for team, name in names.items()
        for cut in range(1, len(name.split()))
        for part in (name.split()[:cut], name.split()[cut:])
    ]
    uses = Counter(part for part, _ in parts)
    others = OTHER_CODES.get(league, {}) | OTHER_NAMES
    return (
        {part: team for part, team in parts if uses[part] == 1}
        | {team_key(name): team for name, team in others.items() if team in names}
        | {team_key(spelling): team for team, name in names.items() for spelling in (name, team)}
    )


def _check_teams(season: Season, lines: list[ReportLine]) -> None:
    """Text copied from a PDF can come out of order, which would trade half the league."""
    pairs, days = [], {date: When(date or None).day(season) for date in {line.date for line in lines}}
    for line in lines:
        if line.team and line.player_id:
            teams = career_before(season, line.player_id, days[line.date]).teams
            pairs += [(last, line.team) for last in teams[-1:]]
    moved = sum(last != listed for last, listed in pairs)
    if moved > max(FEW_MOVES, MOST_MOVED * len(pairs)):
        raise Refusal(
            f"it lists {moved} of {len(pairs)} players under a team that they did not last play for. Either its rows "
            "are out of order, so use the PDF itself, or it is of another season"
        )
