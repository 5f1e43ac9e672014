"""The seasons on this machine: those that ship with Lineups, and the user's own.

folders   where they live
storage   the file, and its older versions
opening   one season, or the list of all, with the shipped game dates
results   the dashboard's disk cache of costly tables
history   the copies that undo and redo restore
changing  every change to them, and its undoing and redoing
priors    the earlier season that forecasts start from
"""

from lineups.library.changing import forget, last_changes, redo, remove, undo, update
from lineups.library.folders import APP_FOLDER, DATA_FOLDER, home, is_bundled, own_file, season_files
from lineups.library.history import Step
from lineups.library.opening import catalogue, default_season, load, shared, shared_file, version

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
    "redo",
    "remove",
    "season_files",
    "shared",
    "shared_file",
    "undo",
    "update",
    "version",
]
