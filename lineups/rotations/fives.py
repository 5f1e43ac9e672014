"""Who starts games, and who closes the close ones. Of a filter, only its choice of games counts here."""

import pandas as pd

from lineups.season import labels, situations
from lineups.season.games import games_with_plays
from lineups.season.situations import CLUTCH_MARGIN, CLUTCH_SECONDS
from lineups.season.units import each_player
from lineups.team.selection import TeamGames

# A game that was within five points only for a moment did not have a close ending.
SHORTEST_ENDING = 60
CLOSE_ENDING = (
    "a game's clutch time, if it had a minute or more. Without the score play by play, it is the last five minutes and "
    "overtime of a game that was decided by five points or fewer, went to overtime, or has no score"
)


def starting_fives(selection: TeamGames) -> pd.DataFrame:
    """The units that began the selection's games: how many `games`, the `wins` and `losses`, and when.

    selection: a team's games, from `select`.
    """
    stints = selection.stints[selection.stints["end"] > selection.stints["start"]]
    table = _records(selection, stints.groupby("game_id")["lineup"].first())
    return table.sort_values("games", ascending=False, kind="stable", ignore_index=True)


def closing_fives(selection: TeamGames) -> pd.DataFrame:
    """The units that played the most of a close ending, by their `share_of_endings`.

    It has the columns of `starting_fives` for those games, and each unit's `minutes` in all close endings.

    selection: a team's games, from `select`.
    """
    endings = _close_endings(selection)
    longest = endings.sort_values("seconds", kind="stable").groupby("game_id")["lineup"].last()
    table = _records(selection, longest)
    table.insert(2, "share_of_endings", table["games"] / len(longest))
    table["minutes"] = table["lineup"].map(endings.groupby("lineup")["seconds"].sum() / 60)
    return table.sort_values(["games", "minutes"], ascending=False, kind="stable", ignore_index=True)


def closers(selection: TeamGames) -> pd.DataFrame:
    """Each player's `share_of_time` in close endings, his `minutes` and `games` there, and his share when he played.

    selection: a team's games, from `select`.
    """
    endings = _close_endings(selection)
    groups = each_player(endings).groupby("player_id")
    seconds, lengths = groups["seconds"].sum(), endings.groupby("game_id")["seconds"].sum()
    played = each_player(selection.stints[["game_id", "lineup"]])[["game_id", "player_id"]].drop_duplicates()
    could_close = played["game_id"].map(lengths).groupby(played["player_id"]).sum()
    table = pd.DataFrame(
        {
            "player": seconds.index.map(selection.season.names),
            "share_of_time": seconds / float(lengths.sum()),
            "share_when_playing": seconds / could_close.reindex(seconds.index),
            "games": groups["game_id"].nunique(),
            "minutes": seconds / 60,
        }
    )
    return table.sort_values("minutes", ascending=False, kind="stable").reset_index()


def _close_endings(selection: TeamGames) -> pd.DataFrame:
    """The `seconds` of each `lineup` in each game's `CLOSE_ENDING`."""
    season, games = selection.season, selection.games
    has_plays = games["game_id"].isin(games_with_plays(season))
    decided = (_final_margins(games).abs() > CLUTCH_MARGIN).fillna(False)
    close = games[~has_plays & (~decided | (games["periods"] > games["regulation_periods"]))]
    late = selection.stints.merge(close[["game_id", "regulation_seconds"]])
    pieces = late.assign(start=late["start"].clip(lower=late["regulation_seconds"] - CLUTCH_SECONDS))
    if has_plays.any():
        cut = situations.cut(season, selection.team, games[has_plays])
        pieces = pd.concat([pieces, cut[cut["clutch"]]], ignore_index=True)
    pieces = pieces[pieces["end"] > pieces["start"]]
    seconds = (pieces["end"] - pieces["start"]).rename("seconds")
    endings = seconds.groupby([pieces["game_id"], pieces["lineup"]]).sum().reset_index()
    return endings[endings.groupby("game_id")["seconds"].transform("sum") >= SHORTEST_ENDING]


def _records(selection: TeamGames, fives: pd.Series) -> pd.DataFrame:
    """A row for each unit of `fives`, which is by game."""
    games, margin = selection.games, _final_margins(selection.games)
    groups = games.assign(lineup=games["game_id"].map(fives), wins=margin > 0, losses=margin < 0).groupby("lineup")
    table = groups.agg(games=("game_id", "size"), first=("date", "first"), last=("date", "last"))
    table = table.join(groups[["wins", "losses"]].sum(min_count=1)).reset_index()
    table.insert(1, "players", table["lineup"].map(labels.short_units(selection.season, selection.team, fives)))
    return table


def _final_margins(games: pd.DataFrame) -> pd.Series:
    """By how much the team won each of its rows of `team_games`."""
    home_margin = games["home_points"] - games["away_points"]
    return home_margin.where(games["team"] == games["home"], -home_margin)
