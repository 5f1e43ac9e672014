"""Who has the ball, through a real game."""

import numpy as np
import pandas as pd

from scrapers.game import Stat

UNKNOWN, AFTER_A_MISS = 0.5, 0.27
# The chance that a team has the ball just after an event of its own. Other events say nothing more.
KEEPS = {
    **dict.fromkeys((Stat.MADE_TWO, Stat.MADE_THREE, Stat.MADE_FREE_THROW, Stat.TURNOVER, Stat.FOUL), 0.0),
    **dict.fromkeys((Stat.MISSED_TWO, Stat.MISSED_THREE, Stat.MISSED_FREE_THROW), AFTER_A_MISS),
    **dict.fromkeys((Stat.OFFENSIVE_REBOUND, Stat.DEFENSIVE_REBOUND), 1.0),
}
FREE_THROWS = (Stat.MADE_FREE_THROW, Stat.MISSED_FREE_THROW)


def holders(events: pd.DataFrame, plays: pd.DataFrame, team: str) -> pd.DataFrame:
    """For each `period` and `time` at which something happened, the chance that the team has the `ball` after it.

    `had` says whether it had the ball just before. Without shots among the events, the plays tell who has just scored
    or lost it.
    """
    kinds = events["kind"].to_numpy(object)
    keeps = np.array([KEEPS.get(kind, np.nan) for kind in kinds])
    rows, is_foul = events, kinds == Stat.FOUL
    if (keeps == AFTER_A_MISS).any() or not len(plays):
        # The ball stays where it was after a free throw that no personal foul led to.
        is_technical = np.isin(kinds, FREE_THROWS) & ~np.isin(events["time"], events["time"].to_numpy()[is_foul])
        keeps[is_technical] = np.nan
        had = ~is_foul & (kinds != Stat.DEFENSIVE_REBOUND)
    else:
        rows, keeps, had = plays, np.zeros(len(plays)), np.ones(len(plays), dtype=bool)
    period, time, ours = rows["period"].to_numpy(), rows["time"].to_numpy(), rows["team"].to_numpy(object) == team
    (telling,) = (~np.isnan(keeps)).nonzero()
    is_new = (np.diff(time[telling], prepend=-1) != 0) | (np.diff(period[telling], prepend=-1) != 0)
    firsts, lasts = telling[is_new], telling[np.roll(is_new, -1)]
    ball = np.where(ours, keeps, 1 - keeps)[lasts]
    return pd.DataFrame({"period": period[lasts], "time": time[lasts], "ball": ball, "had": (had == ours)[firsts]})
