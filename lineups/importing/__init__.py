"""Files or the league in, a season out, with a report of what was read, changed and refused.

adding     games added to a season and taken from it
belonging  which games are of a season's league and year
names      merges, which a season stores, and the slips that may need one
moves      transactions, rosters and corrections added to a season
roster_ids the id that a player on a roster has in it
report     what an import did
tabulate   between games and tables
storing    the same changes, made in the library
fetching   the games that the league lists, from its services
season_files  a whole season at once, from sportsdataverse's files
"""

from lineups.importing.adding import add_imported, add_reading, import_files
from lineups.importing.names import changed_merge_notes, keep_apart, likely_slips, merge_notes, merge_players
from lineups.importing.report import Imported
from lineups.importing.storing import (
    MERGING,
    TELLING_APART,
    correct_rosters,
    corrected,
    mend_names,
    merged,
    redo,
    remove_games,
    store,
    undo,
)
from scrapers.files import File
from scrapers.formats.plain_clock import Lengths

__all__ = [
    "MERGING",
    "TELLING_APART",
    "File",
    "Imported",
    "Lengths",
    "add_imported",
    "add_reading",
    "changed_merge_notes",
    "correct_rosters",
    "corrected",
    "import_files",
    "keep_apart",
    "likely_slips",
    "mend_names",
    "merge_notes",
    "merge_players",
    "merged",
    "redo",
    "remove_games",
    "store",
    "undo",
]
