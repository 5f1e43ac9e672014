"""Real games as plays and dead balls."""

import numpy as np
import pandas as pd

from lineups.cache import memoize
from lineups.possessions import plays
from lineups.possessions.ball import FREE_THROWS
from lineups.season import Season
from lineups.season.schema import as_text
from lineups.season.situations import POINTS
from scrapers.game import THREES, TWOS, Rules, Stat

SECOND = ["game_id", "period", "time"]
REBOUNDS = (Stat.OFFENSIVE_REBOUND, Stat.DEFENSIVE_REBOUND)


@memoize()
def dead_balls(season: Season) -> pd.DataFrame:
    """Each second at which the teams could substitute, with the `cause`. Breaks are not among them.

    Timeouts are not stored, nor is a ball that is tipped out. They show only where someone came on.
    """
    events = _events(season)
    by_second = events.assign(
        free_throws=events["kind"].isin(FREE_THROWS),
        foul=events["kind"] == Stat.FOUL,
        out=(events["kind"] == Stat.TURNOVER) & ~events["has_steal"]
        | events["kind"].isin(REBOUNDS) & (events["player_id"] == ""),
    )
    signs = by_second.groupby(SECOND)[["free_throws", "foul", "out"]].any()
    stints = season.stints[season.stints["start"] > season.stints["period"].map(lambda period: Rules().end(period - 1))]
    changes = pd.MultiIndex.from_frame(stints[["game_id", "period", "start"]].drop_duplicates(), names=SECOND)
    signs = signs.reindex(signs.index.union(changes), fill_value=False)
    kinds = [*signs.to_numpy().T, signs.index.isin(changes)]
    causes = np.select(kinds, [plays.FREE_THROWS, plays.WHISTLE, plays.OUT_OF_BOUNDS, plays.TIMEOUT], plays.LIVE)
    table = signs.index.to_frame(index=False).assign(cause=causes)
    opening, closing = (table["period"].add(step).map(Rules().end) for step in (-1, 0))
    is_inside = table["time"].between(opening, closing, "neither")
    return table[is_inside & (table["cause"] != plays.LIVE)]


def real_plays(season: Season) -> pd.DataFrame:
    """A row for each play of an NBA season: its `ending`, `seconds`, whether a shot was `made`, and its situation.

    That is the seconds `left` in its period, the period's `length`, whether it `is_last`, and the offence's `lead`.
    """
    events = _events(season)
    kind, own = events["kind"], events.groupby([*SECOND, "at_home"])
    shots = own["is_free_throw"].transform("sum")
    is_trip = events["is_free_throw"] & (shots > 1) & (own["is_free_throw"].cumsum() == 1)
    has_free_throws = events.groupby(SECOND)["is_free_throw"].transform("any")
    is_side_foul = (kind == Stat.FOUL) & ~has_free_throws & ~own["is_turnover"].transform("any")
    kinds = [kind.isin(TWOS), kind.isin(THREES), is_trip, events["is_turnover"], is_side_foul]
    events = events.assign(
        ending=np.select(kinds, [plays.TWO, plays.THREE, plays.TRIP, plays.TURNOVER, plays.SIDE_FOUL], -1),
        has_ball=(events["at_home"] != is_side_foul).astype(float),
        made=kind.isin([Stat.MADE_TWO, Stat.MADE_THREE]),
    )
    timeouts = dead_balls(season).query(f"cause == {plays.TIMEOUT}").assign(ending=plays.STOPPAGE)
    periods = season.stints[["game_id", "period"]].drop_duplicates()
    buzzers = periods.assign(time=periods["period"].map(Rules().end), ending=plays.BUZZER)
    rows = pd.concat([events, timeouts, buzzers], ignore_index=True).sort_values(SECOND, kind="stable")
    swing: pd.Series = rows["kind"].map(POINTS).astype(float).fillna(0) * np.where(rows["at_home"].eq(True), 1, -1)
    rows["home_lead"] = swing.groupby(rows["game_id"]).cumsum() - swing
    rows["has_ball"] = _with_the_ball(rows)
    rows = rows[rows["ending"] >= 0]
    opening, closing = (rows["period"].add(step).map(Rules().end) for step in (-1, 0))
    start = rows.groupby(["game_id", "period"])["time"].shift().fillna(opening)
    rows = rows.assign(
        seconds=rows["time"] - start,
        left=closing - start,
        length=closing - opening,
        is_last=rows["period"] >= Rules().periods,
        lead=(rows["home_lead"] * np.where(rows["has_ball"] == 1, 1, -1)).astype(int),
        made=rows["made"].eq(True),
    )
    return rows[rows["left"] > 0]


def singles_and_charges(season: Season) -> tuple[float, float]:
    """As in `Plays`."""
    events = _events(season)
    own = events.assign(is_foul=events["kind"] == Stat.FOUL).groupby([*SECOND, "at_home"])
    shots = own["is_free_throw"].sum()
    unstolen = events["is_turnover"] & ~events["has_steal"]
    return float((shots == 1).sum() / shots.sum()), float(own["is_foul"].transform("any")[unstolen].mean())


@memoize()
def _events(season: Season) -> pd.DataFrame:
    events = as_text(season.events)
    home = events["game_id"].map(season.games.set_index("game_id")["home"])
    has_steal = (events["kind"] == Stat.STEAL).groupby([events[key] for key in SECOND]).transform("any")
    return events.assign(
        at_home=events["team"] == home,
        has_steal=has_steal,
        is_free_throw=events["kind"].isin(FREE_THROWS),
        is_turnover=events["kind"] == Stat.TURNOVER,
    )


def _with_the_ball(rows: pd.DataFrame) -> pd.Series:
    """1 for the home team. At a timeout it is whoever acts next, and at the buzzer whoever did not act last."""
    acting = rows["has_ball"].where(rows["ending"] >= 0)
    holding = acting.where(rows["ending"] == plays.SIDE_FOUL, 1 - acting)
    holding = holding.mask(rows["kind"].isin(REBOUNDS), rows["at_home"].astype(float))
    period = [rows["game_id"], rows["period"]]
    return acting.groupby(period).bfill().fillna(holding.groupby(period).ffill())
