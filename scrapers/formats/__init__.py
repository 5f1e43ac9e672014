"""A module for each format. To add one, write its module with a `FORMAT`, and list it here."""

from scrapers.formats import (
    basketball_reference,
    bigdataball,
    box_table,
    college_xml,
    espn,
    euroleague,
    fiba,
    game_rotation,
    hoopr,
    league_page,
    live_data,
    plain_table,
    playbyplay_v2,
    playbyplay_v3,
    rosters,
    schedule,
    stats_page,
    stint_table,
    transactions,
)

# A file goes to the first that knows it. Schedules and rosters come last, since many tables have their columns.
FORMATS = (
    playbyplay_v2.FORMAT,
    live_data.FORMAT,
    league_page.FORMAT,
    playbyplay_v3.FORMAT,
    game_rotation.FORMAT,
    espn.FORMAT,
    hoopr.FORMAT,
    college_xml.FORMAT,
    euroleague.FORMAT,
    fiba.FORMAT,
    stats_page.FORMAT,
    basketball_reference.FORMAT,
    bigdataball.FORMAT,
    stint_table.FORMAT,
    plain_table.FORMAT,
    box_table.FORMAT,
    transactions.FORMAT,
    schedule.FORMAT,
    rosters.FORMAT,
)

__all__ = ["FORMATS"]
