"""When each player plays, in a game and through a season, and who replaces whom."""

import numpy as np
import pandas as pd

from lineups.rotations.results import combinations
from lineups.season import labels
from lineups.season.units import on_court, unit_of
from lineups.team.selection import TeamGames
from lineups.team.swaps import swaps


def by_minute(selection: TeamGames, games_played_only: bool = False) -> pd.DataFrame:
    """How often each player (a row, by id) is on court in each minute of the game (a column, from 1).

    Overtime is left out unless there is nothing else.

    selection: a team's games, from `select`.
    games_played_only: whether to leave out the games that a player missed.
    """
    spells = selection.spells[selection.spells["seconds"] > 0]
    regulation = spells["start"] < selection.games["regulation_seconds"].max()
    spells = spells[regulation] if regulation.any() else spells
    minutes = np.arange(int(spells["start"].min() // 60), int(np.ceil(spells["end"].max() / 60)))
    starts, ends = (spells[[edge]].to_numpy().clip(minutes * 60, minutes * 60 + 60) for edge in ("start", "end"))
    seconds = pd.DataFrame(ends - starts, spells.index, minutes + 1)
    players = selection.on_court.loc[spells.index]
    counted = _games_played(selection).loc[spells["game_id"], players.columns].to_numpy() | (not games_played_only)
    return players.T.astype(float).dot(seconds).div(counted.T @ seconds.to_numpy())


def _games_played(selection: TeamGames) -> pd.DataFrame:
    """For each game, whether each player played at all, in the selected time or out of it."""
    return on_court(selection.stints).groupby(selection.stints["game_id"]).any()


def by_game(selection: TeamGames) -> pd.DataFrame:
    """The minutes of each player (a row, by id) in each game (a column, by id). Missing where he didn't play.

    selection: a team's games, from `select`.
    """
    spells = selection.spells
    minutes = np.where(selection.on_court, spells[["seconds"]] / 60, np.nan)
    table = pd.DataFrame(minutes, columns=selection.on_court.columns).groupby(spells["game_id"]).sum(min_count=1)
    return table.reindex(selection.games["game_id"]).T


def before_and_after(selection: TeamGames, game_id: str) -> pd.DataFrame:
    """Each player's games and minutes a game `before` a game and from it on (`after`), largest `change` first.

    A game missed counts as no minutes, so that one player's loss is the others' gain.

    selection: a team's games, from `select`.
    game_id: the first game that counts as after. It may be one that the filter dropped.
    """
    minutes = by_game(selection)
    order = pd.Index(selection.season.games["game_id"])
    if game_id not in order:
        raise ValueError(f"there is no game {game_id!r} in this season")
    later = order.get_indexer(minutes.columns) >= order.get_loc(game_id)
    if later.all() or not later.any():
        side = "before that game" if later.all() else "from that game on"
        raise ValueError(f"the selection has no game {side}")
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


def stand_ins(selection: TeamGames, player_id: str) -> pd.DataFrame:
    """Who takes a player's time, within games and when he misses one. Those who gain most as he rests come first.

    In the games that he played: each team-mate's `share_beside` him, his `share_resting` of the time that the player
    sat, and the `gain`. Then the team-mate's minutes a game when the player played (`minutes_with`), when he missed
    the game (`minutes_without`), and `minutes_gain`. These count only the games that the team-mate played himself.

    selection: a team's games, from `select`.
    player_id: the player's id.
    """
    if player_id not in selection.players:
        raise ValueError(f"no player with the id {player_id!r} played in this selection")
    played = _games_played(selection)[player_id]
    on, his_games = selection.on_court[player_id], played.index[played]
    resting = selection.spells["game_id"].isin(his_games) & ~on
    mates = pd.Index([player for player in selection.players if player != player_id], name="player_id")
    minutes = by_game(selection).loc[mates]
    with_him = minutes.columns.isin(his_games)
    table = pd.DataFrame(
        {
            "player": mates.map(selection.season.names),
            "share_beside": _shares(selection, on)[mates],
            "share_resting": _shares(selection, resting)[mates],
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


def _shares(selection: TeamGames, spells: pd.Series) -> pd.Series:
    """Each player's share of the time in the marked spells."""
    seconds = selection.spells["seconds"].where(spells, 0)
    return selection.on_court.mul(seconds, axis=0).sum() / float(seconds.sum())


def partners(selection: TeamGames, player_id: str) -> pd.DataFrame:
    """A player's team-mates, most usual first: the `share_of_his_time` with each, and how the two did together.

    selection: a team's games, from `select`.
    player_id: the player's id.
    """
    if player_id not in selection.players:
        raise ValueError(f"no player with the id {player_id!r} played in this selection")
    pairs = combinations(selection, 2)
    mates = pairs["lineup"].map({unit_of([player_id, mate]): mate for mate in selection.players})
    own_minutes = selection.spells["seconds"][selection.on_court[player_id]].sum() / 60
    table = pairs[mates.notna()].drop(columns=["lineup", "players"])
    table.insert(0, "player_id", mates)
    table.insert(1, "player", mates.map(selection.season.names))
    table.insert(2, "share_of_his_time", table["minutes"] / own_minutes)
    return table.reset_index(drop=True)


def substitutions(selection: TeamGames) -> pd.DataFrame:
    """A row for each player `entering` for one `leaving`, between periods too. `time` is in seconds from the tip.

    selection: a team's games, from `select`.
    """
    spells = selection.spells[selection.spells["seconds"] > 0]
    return swaps(selection.stints).merge(spells[["game_id", "start"]].rename(columns={"start": "time"}))


def replacements(selection: TeamGames, leaving: str | None = None) -> pd.DataFrame:
    """`substitutions` summed by pair of players, most frequent first.

    `usual_time` is the clock at the start of the minute in which it happened most. `by_minute` has the count for
    each minute of the game.

    selection: a team's games, from `select`.
    leaving: a player's id, for only those who replace him.
    """
    rows = substitutions(selection)
    rows = rows[rows["leaving"] == leaving] if leaving else rows
    rows = rows.assign(minute=(rows["time"] // 60).astype(int))
    game = selection.games.iloc[-1]
    length = max([int(game["regulation_seconds"]) // 60, *(rows["minute"] + 1)])
    counts = rows.groupby(["entering", "leaving", "minute"]).size().unstack(fill_value=0)
    counts = counts.reindex(columns=range(length), fill_value=0)
    names = labels.short_names(selection.season, selection.team)
    clocks = [labels.minute_name(game, minute) for minute in range(length)]
    table = pd.DataFrame(
        {
            "substitution": [f"{names[entering]} for {names[leaving]}" for entering, leaving in counts.index],
            "times": counts.sum(axis=1),
            "times_a_game": counts.sum(axis=1) / len(selection.games),
            "usual_time": [clocks[minute] for minute in counts.to_numpy().argmax(axis=1)],
            "by_minute": counts.to_numpy().tolist(),
        }
    )
    return table.sort_values("times", ascending=False, kind="stable").reset_index()
