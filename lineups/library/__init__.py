"""The seasons on this machine: those that ship with Lineups, and the user's own.

folders   where they live
storage   the file, and its older versions
dates     the dates of the leagues' games, which ship with Lineups
opening   one season, or the list of all
results   costly tables that the dashboard keeps
changing  every change to them, and its undoing
"""

from lineups.library.changing import Step, forget, last_changes, remove, undo, update
from lineups.library.folders import APP_FOLDER, DATA_FOLDER, default_season, home, is_bundled, own_file, season_files
from lineups.library.opening import catalogue, load

__all__ = [
    "APP_FOLDER",
    "DATA_FOLDER",
    "Step",
    "catalogue",
    "default_season",
    "forget",
    "home",
    "is_bundled",
    "last_changes",
    "load",
    "own_file",
    "remove",
    "season_files",
    "undo",
    "update",
]
