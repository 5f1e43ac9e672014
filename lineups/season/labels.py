"""Players, units and moments in the words that an analyst uses."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from lineups.cache import memoize
from lineups.season import units
from lineups.season.calendar import league_and_year
from lineups.season.schema import Season
from scrapers.teams import full_name
from scrapers.text.names import CONNECTIVES, PARTICLES, parse


def team_name(season: Season, code: str) -> str:
    """A team's name for display: the one in its feed, else the NBA's or the WNBA's, else its code.

    season: the season.
    code: the team's code.
    """
    return team_names(season).get(code, code)


@memoize()
def team_names(season: Season) -> dict[str, str]:
    """Every team's `team_name` by code. Two teams of one name have their codes added."""
    games = season.games[["away", "home", "league", "date"]].fillna("").to_numpy().tolist()
    latest = dict.fromkeys(season.all_teams, (league_and_year(season.games, season.schedule, season.rosters)[0], ""))
    latest |= {code: (league, date) for *sides, league, date in games for code in sides if code}
    given = dict(season.team_names.dropna().drop_duplicates("team").to_numpy().tolist())
    names = given | {code: given.get(code) or full_name(code, *last) or code for code, last in latest.items()}
    uses = Counter(names.values())
    return {code: name if uses[name] == 1 else f"{name} ({code})" for code, name in names.items()}


def unit_names(season: Season, lineups: Iterable[str]) -> dict[str, str]:
    """The full names in each lineup, in the order of its ids."""
    return {unit: " | ".join(season.names[key] for key in units.members(unit)) for unit in set(lineups)}


@memoize()
def short_names(season: Season, team: str) -> dict[str, str]:
    """The team's players by id, busiest first, each by the shortest name that no team-mate shares."""
    stints = season.stints[["lineup", "start", "end"]].take(_team_rows(season).get(team, []))
    played = (stints["end"] - stints["start"]).groupby(stints["lineup"]).sum()
    seconds: Counter[str] = Counter()
    for unit, time in zip(played.index.tolist(), played.tolist(), strict=True):
        for player in units.members(unit):
            seconds[player] += time
    forms = {player: _forms(season.names[player]) for player, _ in seconds.most_common()}
    uses = Counter(form for own in forms.values() for form in set(own))
    return {player: next((form for form in own if uses[form] == 1), own[-1]) for player, own in forms.items()}


@memoize()
def _team_rows(season: Season) -> dict[Any, Any]:
    return season.stints.groupby("team").indices


def short_units(season: Season, team: str, lineups: Iterable[str]) -> dict[str, str]:
    """Each lineup, or smaller group, by short names. The busiest come first, so that like units read alike."""
    names = short_names(season, team)
    rank = {player: place for place, player in enumerate(names)}
    return {
        unit: ", ".join(
            names.get(player) or season.names[player]
            for player in sorted(units.members(unit), key=lambda player: rank.get(player, len(rank)))
        )
        for unit in set(lineups)
    }


def _forms(name: str) -> tuple[str, ...]:
    """A name from shortest to longest. Labels such as "Player 1" have no surname."""
    words = name.split()
    first = len(words) - (2 if parse(name).suffix else 1)  # where the surname begins
    while first > 1 and words[first - 1].lower() in PARTICLES | CONNECTIVES:
        first -= 2 if first > 2 and words[first - 1] in CONNECTIVES else 1
    surname = " ".join(words[first:])
    has_surname = first > 0 and (surname[:2].isalpha() or surname[1:2] in ("'", "’"))
    return (surname, f"{name[0]}. {surname}", name) if has_surname else (name,)


def period_name(period: int, regulation_periods: int) -> str:
    """Such as Q1, H2, OT or 2OT."""
    if period > regulation_periods:
        return "OT" if period == regulation_periods + 1 else f"{period - regulation_periods}OT"
    letter = {2: "H", 4: "Q"}.get(regulation_periods, "P")
    return f"{letter}{period}"


def clock(seconds: float) -> str:
    """Such as 7:05."""
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def period_ends(games: pd.DataFrame, periods: pd.Series) -> pd.Series:
    """When each row's period ends, in seconds from the tip. `games` has the lengths of each row's game."""
    regular = periods.clip(upper=games["regulation_periods"])
    return regular * games["period_seconds"] + (periods - regular) * games["overtime_seconds"]


def moments(rows: pd.DataFrame, column: str) -> list[str]:
    """Times from the tip as period and clock, such as "Q3 7:05". Rows have `period` and their game's lengths."""
    left = period_ends(rows, rows["period"]) - rows[column]
    return [
        f"{period_name(period, regulation)} {clock(seconds)}"
        for period, regulation, seconds in zip(rows["period"], rows["regulation_periods"], left, strict=True)
    ]


def period_starts(game: pd.Series, until: float) -> dict[str, int]:
    """When each period of a game like this one begins, in seconds from the tip, for those before `until`."""
    starts: dict[str, int] = {}
    time, regulation = 0, game["regulation_periods"]
    while time < until:
        period = len(starts) + 1
        starts[period_name(period, regulation)] = time
        time += game["period_seconds" if period <= regulation else "overtime_seconds"]
    return starts


def minute_name(game: pd.Series, minute: int) -> str:
    """A minute of the game, counted from 0, by the clock as it begins: such as "Q1 4:00"."""
    name, start = period_starts(game, minute * 60 + 1).popitem()
    length = game["overtime_seconds" if name.endswith("OT") else "period_seconds"]
    return f"{name} {clock(start + length - minute * 60)}"


def matchups(games: pd.DataFrame) -> list[str]:
    """Such as "BOS at NYK", or "Reds v Blues" if the venue was not recorded."""
    sides = games[["away", "home", "venue_known"]].fillna("").to_numpy().tolist()
    return [(" at " if known else " v ").join(filter(None, (away, home))) for away, home, known in sides]


def game_names(games: pd.DataFrame, teams: Mapping[str, str] | None = None) -> dict[str, str]:
    """Rows of `team_games` by id, such as "12. 2025-02-04 at PHI (lost 116–118)". What is unknown is left out.

    `teams` gives names in place of the opponents' codes.
    """
    names = {}
    for game in games.to_dict("records"):
        words = [f"{game['number']}."]
        if pd.notna(game["date"]):
            words += [game["date"]]
        if pd.notna(game["opponent"]):
            words += ["at" if game["venue"] == "away" else "v", (teams or {}).get(game["opponent"], game["opponent"])]
        if pd.notna(game["home_points"]):
            own, other = game["home_points"], game["away_points"]
            if game["team"] != game["home"]:
                own, other = other, own
            words += [f"({'won' if own > other else 'lost' if own < other else 'drew'} {own}–{other})"]
        names[game["game_id"]] = " ".join(words)
    return names
