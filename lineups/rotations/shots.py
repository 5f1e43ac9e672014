"""Where shots come from: each attempt with its zone, and how often and how well a side shoots from each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineups.season import Season, find_team
from lineups.season.games import of_games
from lineups.season.schema import as_text
from lineups.season.situations import event_positions
from lineups.season.units import fits, on_court
from lineups.team.selection import TeamGames
from scrapers.game import THREES, TWOS, Place, Stat

RIM_FEET, SHORT_FEET = 4.5, 14.5
CORNER_FEET = 8.75  # out from the basket, where the NBA's line begins to curve
TWO_ZONES, THREE_ZONES = ("rim", "short", "long"), ("corner", "above_break")
ZONES = (*TWO_ZONES, *THREE_ZONES)
COUNTS = [f"{zone}_{count}" for count in ("fga", "fgm") for zone in ZONES]
FIGURES = [f"{zone}_{figure}_pct" for figure in ("frequency", "accuracy") for zone in (*ZONES, "threes")]
MADE = (Stat.MADE_TWO, Stat.MADE_THREE)
NO_DISTANCES = (
    "Where shots were taken is not recorded in these games. If their files have it and an earlier version stored "
    "them, import the files again."
)


def shots(season: Season, team: str | None = None, game_id: str | None = None) -> pd.DataFrame:
    """A row for each field-goal attempt in a box score, with its `zone` and, in feet, its `distance`, `x` and `y`.

    season: the season.
    team: only this team's. By default, every team's.
    game_id: only this game's. By default, every game's.
    """
    events = season.events
    if game_id is not None:
        if (game := season.games[season.games["game_id"] == game_id]).empty:
            raise ValueError(f"there is no game {game_id!r} in this season")
        events = of_games(season, "events", game)
    if team is not None:
        events = events[events["team"] == find_team(season, team)]
    rows = as_text(_attempts(events))
    own, other = (season.stints["lineup"].array.take(side[rows.index]) for side in event_positions(season))
    table = rows[["game_id", "team", "player_id", "period", "time"]].join(_described(rows))
    table = table.assign(lineup=own, player=rows["player_id"].map(season.names), opponent_lineup=other)
    return table.reset_index(drop=True)


def shots_while(
    selection: TeamGames, on: Sequence[str] = (), off: Sequence[str] = (), opponents: bool = False
) -> pd.DataFrame:
    """The `made`, `value`, `distance`, `x`, `y` and `zone` of each shot in the selected time.

    selection: a team's games, from `select`.
    on: ids of the team's players who must all be on court.
    off: ids of those who must all be off it.
    opponents: whether the shots are the other side's, in place of the team's own.
    """
    events = selection.events
    rows = _attempts(events[events["ours"] != opponents])
    return _described(rows[fits(on_court(rows), on, off)] if len(rows) else rows).reset_index(drop=True)


def by_zone(attempts: pd.DataFrame) -> pd.DataFrame:
    """For each zone and for all `threes`: the `frequency_pct` and the `accuracy_pct` of some shots.

    attempts: rows of `shots` or `shots_while`.
    """
    made, three = attempts["made"].to_numpy(bool), (attempts["value"] == 3).to_numpy()
    zone = _zones(three, attempts["distance"].to_numpy(), attempts["y"].to_numpy())
    totals = pd.DataFrame(_count(zone, made, np.zeros(len(zone), np.intp), 1), columns=COUNTS)
    totals = totals.assign(fga=len(zone), fg3a=three.sum(), fg3m=(three & made).sum())
    values = np.reshape([column.iloc[0] for column in figures(totals).values()], (2, -1))
    return pd.DataFrame(values.T, pd.Index([*ZONES, "threes"], name="zone"), ["frequency_pct", "accuracy_pct"])


def zone_counts(events: pd.DataFrame, rows: NDArray[np.intp], size: int) -> NDArray[np.integer]:
    """The `COUNTS`, with each event counted in its row."""
    known = (events["distance"].notna() & (events["player_id"] != "")).to_numpy()
    kind, (distance, y) = events["kind"][known], (_feet(events[name][known]) for name in ("distance", "y"))
    return _count(_zones(kind.isin(THREES).to_numpy(), distance, y), kind.isin(MADE).to_numpy(), rows[known], size)


def figures(totals: pd.DataFrame, side: str = "") -> dict[str, pd.Series]:
    """The `FIGURES` of rows that have the `COUNTS` and `fga`, `fg3a` and `fg3m`, all with the prefix `side`.

    Twos and threes whose zone is not known are shared out as the others fell, so that frequencies add up to 100.
    """

    def count(name: str) -> pd.Series:
        return totals[side + name].astype(float)

    def ratio(part: pd.Series, whole: pd.Series) -> pd.Series:
        return part / whole.where(whole > 0)

    threes = 100 * ratio(count("fg3a"), count("fga"))
    columns = {"threes_frequency_pct": threes, "threes_accuracy_pct": 100 * ratio(count("fg3m"), count("fg3a"))}
    for zones, share in ((TWO_ZONES, 100 - threes), (THREE_ZONES, threes)):
        placed = totals[[f"{side}{zone}_fga" for zone in zones]].sum(axis=1)
        for zone in zones:
            columns[f"{zone}_frequency_pct"] = share * ratio(count(f"{zone}_fga"), placed)
            columns[f"{zone}_accuracy_pct"] = 100 * ratio(count(f"{zone}_fgm"), count(f"{zone}_fga"))
    return {side + name: columns[name] for name in FIGURES}


def _attempts(events: pd.DataFrame) -> pd.DataFrame:
    """A heave that counts against the team alone is in no box score."""
    return events[events["kind"].isin([*TWOS, *THREES]) & (events["player_id"] != "")]


def _described(rows: pd.DataFrame) -> pd.DataFrame:
    three, feet = rows["kind"].isin(THREES).to_numpy(), {name: _feet(rows[name]) for name in Place._fields}
    zone = pd.Series(_zones(three, feet["distance"], feet["y"]), rows.index)
    named = zone.map(dict(enumerate([*TWO_ZONES, "corner"]))).astype("str")
    columns = {"made": rows["kind"].isin(MADE).astype(int), "value": 2 + three, **feet}
    return pd.DataFrame(columns | {"zone": named.mask(three & named.isna(), "three")})


def _feet(tenths: pd.Series) -> NDArray[np.float64]:
    return np.asarray(tenths.to_numpy(float, na_value=np.nan) / 10)


def _zones(three: NDArray[np.bool_], distance: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.intp]:
    """Each shot's place in `ZONES`, or −1 if that is not known."""
    of_two = np.where(np.isnan(distance), -1, np.digitize(distance, [RIM_FEET, SHORT_FEET]))
    return np.where(three, np.where(np.isnan(y), -1, len(TWO_ZONES) + (y > CORNER_FEET)), of_two)


def _count(zone: NDArray[np.intp], made: NDArray[np.bool_], rows: NDArray[np.intp], size: int) -> NDArray[np.integer]:
    cells, known = rows * len(ZONES) + zone, (zone >= 0) & (rows >= 0)
    counts = [np.bincount(cells[kept], minlength=size * len(ZONES)) for kept in (known, known & made)]
    return np.hstack([count.reshape(size, len(ZONES)) for count in counts])
