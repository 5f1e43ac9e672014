"""When each player plays, in a game and through a season."""

import numpy as np
import pandas as pd

from lineups import labels
from lineups.rotations.selection import Selection, each_player, has_player


def by_minute(selection: Selection, games_played_only: bool = False) -> pd.DataFrame:
    """How often each player (a row, by id) is on court in each minute of the game (a column, from 1).

    Overtime is left out unless there is nothing else. `games_played_only` leaves out the games that a player missed.
    """
    spells = selection.spells[selection.spells["seconds"] > 0]
    regulation = spells["start"] < selection.games["regulation_seconds"].max()
    spells = spells[regulation] if regulation.any() else spells
    minutes = np.arange(int(spells["start"].min() // 60), int(np.ceil(spells["end"].max() / 60)))
    starts, ends = (spells[[edge]].to_numpy().clip(minutes * 60, minutes * 60 + 60) for edge in ("start", "end"))
    seconds = pd.DataFrame(ends - starts, columns=minutes + 1)
    on_court = np.array([has_player(spells, player) for player in selection.players])
    counted = np.ones_like(on_court)
    if games_played_only:
        games = [selection.stints.loc[has_player(selection.stints, player), "game_id"] for player in selection.players]
        counted = np.array([spells["game_id"].isin(played) for played in games])
    shares = pd.DataFrame(on_court).astype(float).dot(seconds) / pd.DataFrame(counted).astype(float).dot(seconds)
    return shares.set_axis(pd.Index(selection.players, name="player_id"))


def by_game(selection: Selection) -> pd.DataFrame:
    """The minutes of each player (a row, by id) in each game (a column, by id). Missing where he didn't play."""
    seconds = each_player(selection.spells[["game_id", "lineup", "seconds"]]).groupby(["player_id", "game_id"])
    return seconds["seconds"].sum().unstack().reindex(index=selection.players, columns=selection.games["game_id"]) / 60


def before_and_after(selection: Selection, game_id: str) -> pd.DataFrame:
    """Each player's games and minutes a game `before` a game and from it on (`after`), largest `change` first.

    A game missed counts as no minutes, so that one player's loss is the others' gain.
    """
    minutes = by_game(selection)
    if game_id not in minutes.columns[1:]:
        raise ValueError(f"the selection has no game {game_id!r} with another before it")
    later = (minutes.columns == game_id).cumsum() > 0
    before, after = minutes.loc[:, ~later], minutes.loc[:, later]
    table = pd.DataFrame(
        {
            "player": minutes.index.map(selection.season.names),
            "before": before.fillna(0).mean(axis=1),
            "after": after.fillna(0).mean(axis=1),
            "games_before": before.count(axis=1),
            "games_after": after.count(axis=1),
        }
    )
    return table.assign(change=table["after"] - table["before"]).sort_values("change", ascending=False).reset_index()


def stand_ins(selection: Selection, player_id: str) -> pd.DataFrame:
    """Who takes a player's time, within games and when he misses one. Those who gain most as he rests come first.

    In the games that he played: each team-mate's `share_beside` him, his `share_resting` of the time that the player
    sat, and the `gain`. Then the team-mate's minutes a game when the player played (`minutes_with`), when he missed
    the game (`minutes_without`), and `minutes_gain`. These count only the games that the team-mate played himself.
    """
    spells = selection.spells[["game_id", "lineup", "seconds"]]
    his_games = selection.stints.loc[has_player(selection.stints, player_id), "game_id"].unique()
    on, played = has_player(spells, player_id), spells["game_id"].isin(his_games)

    mates = pd.Index([player for player in selection.players if player != player_id], name="player_id")
    minutes = by_game(selection).loc[mates]
    with_him = minutes.columns.isin(his_games)
    table = pd.DataFrame(
        {
            "player": mates.map(selection.season.names),
            "share_beside": _shares(spells[on], mates),
            "share_resting": _shares(spells[played & ~on], mates),
            "minutes_with": minutes.loc[:, with_him].mean(axis=1),
            "minutes_without": minutes.loc[:, ~with_him].mean(axis=1),
            "games_without": minutes.loc[:, ~with_him].count(axis=1),
        }
    )
    table = table.assign(
        gain=table["share_resting"] - table["share_beside"],
        minutes_gain=table["minutes_without"] - table["minutes_with"],
    )
    return table.sort_values("gain", ascending=False, kind="stable").reset_index()


def _shares(spells: pd.DataFrame, players: pd.Index) -> pd.Series:
    seconds = each_player(spells).groupby("player_id")["seconds"].sum().reindex(players, fill_value=0.0)
    return seconds / float(spells["seconds"].sum())


def starting_fives(selection: Selection) -> pd.DataFrame:
    """The units that began the selection's games: how many `games`, the `wins` and `losses`, and when."""
    return _fives(selection, "first")


def closing_fives(selection: Selection) -> pd.DataFrame:
    """The units on court as the selection's games ended, with the columns of `starting_fives`."""
    return _fives(selection, "last")


def _fives(selection: Selection, which: str) -> pd.DataFrame:
    stints, games = selection.stints, selection.games
    fives = stints[stints["end"] > stints["start"]].groupby("game_id")["lineup"].agg(which)
    margin = _final_margins(games)
    groups = games.assign(lineup=games["game_id"].map(fives), wins=margin > 0, losses=margin < 0).groupby("lineup")
    table = groups.agg(games=("game_id", "size"), first=("date", "first"), last=("date", "last"))
    table = table.join(groups[["wins", "losses"]].sum(min_count=1)).reset_index()
    table.insert(1, "players", table["lineup"].map(labels.short_units(selection.season, selection.team, fives)))
    return table.sort_values("games", ascending=False, kind="stable", ignore_index=True)


def _final_margins(games: pd.DataFrame) -> pd.Series:
    """By how much the team won each of its rows of `team_games`."""
    home_margin = games["home_points"] - games["away_points"]
    return home_margin.where(games["team"] == games["home"], -home_margin)
