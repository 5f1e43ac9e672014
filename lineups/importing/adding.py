"""Games added to a season and taken from it. Each function returns a new season, and stores nothing."""

from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter

import pandas as pd

from lineups.importing import names, report, tabulate
from lineups.importing.belonging import belonging, fixtures_of
from lineups.importing.moves import add_moves, box_score_moves
from lineups.importing.report import Imported
from lineups.library.opening import shipped_dates
from lineups.season import COLUMNS, Season, everyone_of
from lineups.season.schema import empty_table
from scrapers.court.contradictions import UNCLEAR_NAME
from scrapers.files import Progress, Source
from scrapers.formats.plain_clock import Lengths
from scrapers.game import Fixture, Game, is_league_id, rename_players
from scrapers.merging.box_scores import apply_headings
from scrapers.merging.combine import apply_fixtures, combine, concerned
from scrapers.merging.copies import Distinct
from scrapers.merging.identity import squad_of, unify
from scrapers.merging.same_teams import spell_teams_alike
from scrapers.reading import Reading, fewer_collections, read
from scrapers.text.names import id_source

ONLY_DATES = "A schedule without teams only supplies dates. Give it with the play-by-play, or add it to a saved season."
ONLY_MOVES = (
    "Transactions alone make no season. Give them with its games or its schedule, or add them to a saved season."
)


def import_files(
    sources: Iterable[Source],
    into: Season | None = None,
    lengths: Lengths | None = None,
    progress: Progress = lambda done: None,
    *,
    day_first: bool | None = None,
    mix: bool = False,
    merges: pd.DataFrame | None = None,
) -> Imported:
    """The new `.season`, with a report of what was read, changed and refused. Nothing is stored.

    sources: paths of files, folders and archives, or `File`s in memory.
    into: a season to add to, which stays as it is.
    lengths: a plain table's number of periods, and their minutes. By default, the table shows them.
    progress: is called with the share done, from 0 to 1.
    day_first: whether 2/5/2026 is in May. By default, the file's other dates must show it.
    mix: whether to let in games of other leagues and years.
    merges: a table of merged names, in place of that of `into`.
    """
    return add_reading(read(sources, lengths, progress, day_first), into, mix=mix, merges=merges)


@fewer_collections()
def add_reading(
    reading: Reading, into: Season | None, *, mix: bool = False, merges: pd.DataFrame | None = None
) -> Imported:
    """Add what was read. The season takes over the reading's games, and may change them."""
    held = tabulate.outlines(into) if into else {}
    spell_teams_alike(list(held.values()), reading.games)
    apply_headings(reading.games, reading.boxes)
    scheduled, old_dates = _scheduled(into), {key: game.date for key, game in held.items()}
    redated = _date(held, reading.games, reading.fixtures, scheduled)
    new, strangers = (reading.games, []) if mix else belonging(list(held.values()), reading.games, scheduled)
    if merges is None:
        merges = into.merges if into else empty_table("merges")
    notes = reading.notes + names.apply_merges(merges, new)

    # Only the games that the reading bears on leave the tables.
    bears_on = concerned(list(held.values()), [*new, *redated.values()], reading.boxes)
    opened = {key: held[key] for key, open_it in zip(held, bears_on, strict=True) if open_it or key in redated}
    if into:
        tabulate.fill(into, opened)
        apply_headings(list(opened.values()), reading.boxes)
    distinct, spare_boxes = combine(list(opened.values()), new, reading.boxes, held.keys() - opened.keys())
    renamed = _unify(distinct, into, set(opened), names.told_apart(merges))

    everything = [*distinct.games, *(game for key, game in held.items() if key not in opened)]
    schedule = _to_come(everything, [*scheduled, *fixtures_of(everything, reading.fixtures, scheduled)])
    if everything:
        season = tabulate.spliced(
            into, {*opened, *renamed}, [*distinct.games, *renamed.values()], schedule=schedule, merges=merges
        )
    else:
        season = tabulate.without_any(**(into.tables if into else {}) | {"schedule": schedule, "merges": merges})
    moves = [*reading.moves, *box_score_moves(distinct.games)]
    season, roster_notes = add_moves(season, moves, _new_ids(into, season, distinct))

    changes = [report.change_of(copy) for copy in distinct.copies]
    notes += report.change_notes(changes) + report.lookalike_notes(distinct.lookalikes)
    notes += report.date_notes(redated, old_dates)
    if spare_boxes:
        notes.append(f"{report.count(len(spare_boxes), 'box score')} went unused, for want of the game's play-by-play.")
    if season.teams:
        notes += roster_notes + report.season_notes(season)
    else:
        notes += [note for note, given in ((ONLY_DATES, reading.fixtures), (ONLY_MOVES, moves)) if given]
    added, refused = len(everything) - len(held), [*reading.refused, *strangers]
    made = season if season.teams else None
    return Imported(made, len(reading.games), added, refused, changes, notes, reading.fixtures, spare_boxes, moves)


def add_imported(imported: Imported, into: Season | None, *, mix: bool = False) -> Imported:
    """Add all that an earlier import holds: its games, schedule, rosters, box scores and merges. It stays as it is."""
    games = tabulate.to_games(imported.season) if imported.season else []
    reading = Reading(games, imported.fixtures, imported.spare_boxes, moves=imported.moves)
    if not imported.season or imported.season.merges.empty:
        return add_reading(reading, into, mix=mix)
    if not into:
        return add_reading(reading, None, mix=mix, merges=imported.season.merges)
    # The merges go first, or those that they overrule would be made in the new games.
    mended, obstacles = names.with_merges(into, imported.season.merges)
    result = add_reading(reading, mended, mix=mix)
    renamed = names.renamed_games(into, mended)
    ids = {change.game_id for change in renamed}
    changes = [change for change in result.changes if change.game_id not in ids or change.outcome != "unchanged"]
    changes = renamed + changes
    outdated = report.change_notes(result.changes)
    notes = names.changed_merge_notes(into, mended) + obstacles + report.change_notes(changes)
    return replace(result, changes=changes, notes=notes + [note for note in result.notes if note not in outdated])


def without_games(season: Season, game_ids: Iterable[str]) -> Season:
    unwanted = set(game_ids)
    if unknown := unwanted - set(season.games["game_id"]):
        raise ValueError(f"there is no game {min(unknown)!r} in this season")
    if len(unwanted) == len(season.games):
        raise ValueError("that would leave no game; remove the whole season instead")
    return tabulate.spliced(season, unwanted, [])


def _scheduled(season: Season | None) -> list[Fixture]:
    rows = (
        season.schedule[["game_id", "date", "home", "away", "game_type"]].fillna("").to_numpy().tolist()
        if season
        else []
    )
    return [Fixture(*row) for row in rows]


def _date(held: dict[str, Game], new: list[Game], given: list[Fixture], scheduled: list[Fixture]) -> dict[str, Game]:
    """Date the games, and return the held ones that this changed. Only a schedule given now overrules a date."""
    heading = attrgetter("game_id", "date", "game_type", "venue_known")
    before = {key: heading(game) for key, game in held.items()}
    if undated := [game for game in new if not game.date and game.league != "other"]:
        # A game can be put off after its schedule was stored, and the shipped dates are those of play.
        dates = {fixture.game_id: fixture.date for fixture in scheduled} | shipped_dates()
        for game in undated:
            game.date = dates.get(game.game_id)
    apply_fixtures([*held.values(), *new], given)
    return {key: game for key, game in held.items() if heading(game) != before[key]}


def _to_come(games: list[Game], fixtures: list[Fixture]) -> pd.DataFrame:
    """The `schedule` table: the latest fixture for each game that is not among `games`."""
    latest: dict[str, Fixture] = {}
    for fixture in fixtures:
        known = latest.get(fixture.game_id, fixture)
        latest[fixture.game_id] = fixture._replace(home=fixture.home or known.home, away=fixture.away or known.away)
    ids, days = {game.game_id for game in games}, {(game.date, frozenset((game.away, game.home))) for game in games}
    rows, by_league = (
        [],
        {(one.date, frozenset((one.away, one.home))) for one in latest.values() if is_league_id(one.game_id)},
    )
    for game_id, date, home, away, game_type, _ in latest.values():
        meeting = date, frozenset((away, home))
        is_copy = home and not is_league_id(game_id) and meeting in by_league
        if game_id not in ids and meeting not in days and not is_copy:
            rows.append((game_id, date, away or None, home or None, game_type or None))
    return pd.DataFrame(rows, columns=list(COLUMNS["schedule"])).sort_values(["date", "game_id"], ignore_index=True)


def _unify(distinct: Distinct, into: Season | None, opened: set[str], apart: list[tuple[str, str]]) -> dict[str, Game]:
    """Give each player one id, in place. Returns the games that had to be taken from the tables for it."""
    ids = {key for game in distinct.games for key in game.players} | set(into.players["player_id"] if into else ())
    if not distinct.games or all(id_source(key) == "league" for key in ids):
        return {}
    if into and not distinct.copies and _all_known(distinct.games, into):
        return {}
    closed = {key: squad for key, squad in tabulate.squads(into).items() if key not in opened} if into else {}
    renames, guessed = unify([*closed.values(), *map(squad_of, distinct.games)], distinct.same_players, apart)
    wanted = closed.keys() & {*renames, *guessed}
    renamed = {game.game_id: game for game in tabulate.to_games(into, wanted)} if into and wanted else {}
    for game in [*distinct.games, *renamed.values()]:
        if unclear := guessed.get(game.game_id):
            for stint in (stint for stint in game.stints if stint.five & unclear):
                stint.reason = stint.reason or UNCLEAR_NAME
        rename_players(game, renames.get(game.game_id, {}))
    # So that the report finds no difference where only an id has changed.
    for copy in (copy for copy in distinct.copies if not copy.ignored):
        rename_players(copy.earlier, renames.get(copy.later.game_id, {}))
    return renamed


def _new_ids(before: Season | None, after: Season, distinct: Distinct) -> dict[str, str]:
    """For each id that the games no longer have, the one that two copies of a game show in its place, or ""."""
    gone = dict.fromkeys(before.names.keys() - after.names.keys() if before else (), "")
    pairs = [pair for (key, _), other in distinct.same_players for pair in ((key, other), (other, key))]
    return gone | {old: new for old, new in pairs if old in gone and new in after.names}


def _all_known(games: list[Game], season: Season) -> bool:
    """Whether everyone on court has played for his team under the same id, which leaves no identity to settle."""
    known = {team: set(everyone_of(season, team)) for team in {team for game in games for team in game.recorded}}
    return all(stint.five <= known[stint.team] for game in games for stint in game.stints)
