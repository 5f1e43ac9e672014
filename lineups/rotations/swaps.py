"""Who replaces whom, and when."""

import pandas as pd

from lineups.season import labels
from lineups.team.selection import TeamGames
from lineups.team.swaps import swaps


def substitutions(selection: TeamGames) -> pd.DataFrame:
    """A row for each player `entering` for one `leaving`, between periods too. `time` is in seconds from the tip."""
    spells = selection.spells[selection.spells["seconds"] > 0]
    return swaps(selection.stints).merge(spells[["game_id", "start"]].rename(columns={"start": "time"}))


def replacements(selection: TeamGames, leaving: str | None = None) -> pd.DataFrame:
    """`substitutions` summed by pair of players, or only those who replace one player, most frequent first.

    `usual_time` is the clock at the start of the minute in which it happened most. `by_minute` has the count for
    each minute of the game.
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
