"""Seasons cut down, or made up, for the forecast's tests."""

from dataclasses import replace

from lineups.season.units import players_in
from tests.reading import season_of


def only(season, keep):
    """The season with just these rows of its games, and no trace of anyone who played in none of them."""
    games = season.games[keep]
    stints, plays, events = (
        table[table["game_id"].isin(games["game_id"])] for table in (season.stints, season.plays, season.events)
    )
    players = season.players[season.players["player_id"].isin(players_in(stints["lineup"].unique()))]
    return replace(season, games=games, stints=stints, plays=plays, events=events, players=players)


def halves(*games, dates=None):
    """One team's games of two 20-minute halves. A game is a list of (period, clock, five letters)."""
    lines = ["game,date,team,period,clock,p1,p2,p3,p4,p5"]
    for number, game in enumerate(games):
        date = dates[number] if dates else ""
        lines += [f"{number + 1},{date},Us,{period},{clock},{','.join(five)}" for period, clock, five in game]
    return season_of("\n".join(lines))


def unit(season, five):
    ids = {name: key for key, name in season.names.items()}
    return "|".join(sorted(ids[letter] for letter in five))


# F replaces E and G replaces A, so that the same game again and again has one plain rotation.
ROUTINE = [(1, "20:00", "ABCDE"), (1, "10:00", "ABCDF"), (2, "20:00", "ABCDE"), (2, "10:00", "GBCDE")]
