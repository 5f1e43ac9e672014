"""Files in, a season out, with a report of what was read, inferred and refused."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import combinations, groupby
from typing import Any

import pandas as pd

from lineups.importing.tabulate import to_games, to_season
from lineups.season import Season, everyone_of
from scrapers.files import File, Progress, Source
from scrapers.formats import plain_table
from scrapers.formats.plain_clock import Lengths
from scrapers.game import Fixture, Refused, Stint, is_league_id, rename_players
from scrapers.merging.combine import combine
from scrapers.reading import Reading, fewer_collections, read
from scrapers.text.names import could_be, id_source, is_given_name, parse

__all__ = [
    "File",
    "Fixture",
    "Imported",
    "Lengths",
    "add_reading",
    "add_season",
    "import_files",
    "likely_slips",
    "merge_players",
]

MIN_LIKENESS_OF_A_SLIP = 0.82
LOOKALIKES_NAMED = 10
HOW_TO_DATE = "Add the league's schedule, or a date column to a plain table."
COUNTS = ("points_for", "points_against", "possessions_for", "possessions_against")


@dataclass(frozen=True)
class Imported:
    """`season` is `None` if there is no game at all. `notes` are sentences for the user."""

    season: Season | None
    games_read: int
    refused: list[Refused]
    notes: list[str]
    fixtures: list[Fixture]  # from any schedule among the files


def import_files(
    sources: Iterable[Source],
    into: Season | None = None,
    lengths: Lengths | None = None,
    progress: Progress = lambda done: None,
) -> Imported:
    """Read paths or `File`s into a new season, or into a copy of `into`. Nothing is stored."""
    return add_reading(read(sources, lengths, progress), into)


@fewer_collections()
def add_reading(reading: Reading, into: Season | None) -> Imported:
    held = to_games(into) if into else []
    games, spare_boxes, lookalikes = combine(held, reading)
    season = to_season(games) if games else None
    notes = []
    if copies := len(held) + len(reading.games) - len(games):
        notes.append(f"{_count(copies, 'game')} came more than once, and each is kept once: the later or fuller copy.")
    notes += [
        f"Game “{later.game_id}” is kept beside “{earlier.game_id}”, which looks like it. If they are one game, remove "
        "the older under Your data or with lineups remove --game."
        for earlier, later in lookalikes[:LOOKALIKES_NAMED]
    ]
    if spare_boxes:
        notes.append(f"{_count(len(spare_boxes), 'box score')} went unused, for want of the game's play-by-play.")
    if not season and reading.fixtures:
        notes.append("A schedule only supplies dates. Give it with the play-by-play, or add it to a saved season.")
    notes += _notes(season) if season else []
    return Imported(season, len(reading.games), reading.refused, notes, reading.fixtures)


def add_season(season: Season | None, into: Season | None, fixtures: Iterable[Fixture] = ()) -> Imported:
    """The games of both, dated by `fixtures`. Where both have a game, the one in `season` replaces the other."""
    return add_reading(Reading(to_games(season) if season else [], list(fixtures)), into)


def without_games(season: Season, game_ids: Iterable[str]) -> Season:
    unwanted = set(game_ids)
    if unknown := unwanted - set(season.games["game_id"]):
        raise ValueError(f"there is no game {min(unknown)!r} in this season")
    if len(unwanted) == len(season.games):
        raise ValueError("that would leave no game; remove the whole season instead")
    return to_season([game for game in to_games(season) if game.game_id not in unwanted])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _notes(season: Season) -> list[str]:
    games, stints = season.games, season.stints
    notes = []
    if undated := int(games["date"].isna().sum()):
        notes.append(f"No date for {_count(undated, 'game')}: those go in order of id. {HOW_TO_DATE}")
    years = games["game_id"][games["game_id"].map(is_league_id)].str[3:5]
    if years.nunique() > 1 or games["league"].nunique() > 1:
        notes.append(
            "These games are of more than one season or league, yet one code is taken for one team throughout."
        )
    typed = games[games["source"] == plain_table.SOURCE]
    for (periods, seconds), count in Counter(
        zip(typed["regulation_periods"], typed["period_seconds"], strict=True)
    ).items():
        notes.append(
            f"Taken as {periods} periods of {seconds / 60:g} minutes: {_count(count, 'game')} of a plain table."
        )
    if unscored := len(set(typed["game_id"]) - set(stints.loc[stints["points_for"].notna(), "game_id"].unique())):
        notes.append(f"No points for {_count(unscored, 'game')}. They come from team_score and opponent_score.")
    if stints["inferred"].any():
        seconds = stints["end"] - stints["start"]
        share = seconds[stints["inferred"]].sum() / seconds.sum()
        doubtful = _count(stints.loc[stints["inferred"], "game_id"].nunique(), "game")
        notes.append(f"Who was on court is inferred for {share:.2%} of the time, in {doubtful}.")
    if len(gaps := games["box_gap"].dropna()):
        notes.append(
            f"Checked against {_count(len(gaps), 'box score')}: {(gaps <= 1).sum():,} agree within a second for "
            f"every player, and the largest difference is {gaps.max():g} s."
        )
    return notes


def likely_slips(season: Season) -> pd.DataFrame:
    """Pairs of team-mates' names that look like one name mistyped. `keep` is the one with more stints."""
    rows = []
    for team in season.teams:
        typed = [key for key in everyone_of(season, team) if id_source(key) == "name"]
        units = season.stints.loc[season.stints["team"] == team, "lineup"].str.split("|").tolist() if typed else []
        for pair in combinations(typed, 2):
            if _alike(*(season.names[key] for key in pair)) and not any(set(pair) <= set(unit) for unit in units):
                slip, keep = sorted(pair, key=lambda key: sum(key in unit for unit in units))
                rows.append((team, slip, season.names[slip], keep, season.names[keep]))
    return pd.DataFrame(rows, columns=["team", "slip_id", "slip", "keep_id", "keep"])


def _alike(first: str, second: str) -> bool:
    words = parse(first).words, parse(second).words
    if all(word.isdecimal() for word in words[0] + words[1]):
        return False
    spelt = ["".join(name) for name in words]
    reordered = sorted(spelt[0]) == sorted(spelt[1])
    return (
        reordered
        or could_be(first, second)
        or is_given_name(first, second)
        or is_given_name(second, first)
        or SequenceMatcher(a=spelt[0], b=spelt[1]).ratio() >= MIN_LIKENESS_OF_A_SLIP
    )


def merge_players(season: Season, slip_id: str, keep_id: str) -> Season:
    """The season with one player's time given to another."""
    games = to_games(season)
    kept_name = season.players.set_index("player_id")["name"][keep_id]
    for game in games:
        if any({slip_id, keep_id} <= stint.five for stint in game.stints):
            raise ValueError(
                f"{season.names[slip_id]} and {season.names[keep_id]} are on court together, so they are two"
            )
        if slip_id in game.players:
            game.players[slip_id] = game.players[slip_id]._replace(name=kept_name)
            rename_players(game, {slip_id: keep_id})
            # Plays point at stints by number, but typed names come only in games that have no plays.
            game.stints = game.stints if game.plays else _unbroken(game.stints)
    return to_season(games)


def _unbroken(stints: list[Stint]) -> list[Stint]:
    """Join neighbouring stints that have turned out to be of one unit."""
    joined: list[Stint] = []
    for _, group in groupby(stints, key=lambda stint: (stint.team, stint.period, stint.five)):
        run = list(group)
        counts = {name: [getattr(stint, name) for stint in run] for name in COUNTS}
        totals: dict[str, Any] = {name: None if None in values else sum(values) for name, values in counts.items()}
        joined.append(replace(run[0], end=run[-1].end, **totals))
    return joined
