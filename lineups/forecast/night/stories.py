"""A game's story: the plays that swung the chance of winning, and who was on court as it was gained.

Each function takes a `GameForecast` of a stored game or of one under way, and tells it from its first side.
"""

import numpy as np
import pandas as pd

from lineups.forecast.night.scouting import short_names
from lineups.forecast.one_game.game import GameForecast
from lineups.possessions.ball import FREE_THROWS
from lineups.season import labels
from lineups.season.units import each_player, members
from scrapers.game import EJECTION, Stat

SWINGS = 5
DEEDS = {
    Stat.STEAL: "steals the ball",
    Stat.TURNOVER: "turns it over",
    Stat.MADE_TWO: "makes a two",
    Stat.MISSED_TWO: "misses a two",
    Stat.MADE_THREE: "makes a three",
    Stat.MISSED_THREE: "misses a three",
    Stat.BLOCK: "blocks it",
    Stat.OFFENSIVE_REBOUND: "rebounds",
    Stat.DEFENSIVE_REBOUND: "rebounds",
    Stat.FOUL: "fouls",
    EJECTION: "is ejected",
}


def story(game: GameForecast) -> pd.DataFrame:
    """The `win_chance` after each second at which something happened, with its `clock`, the `lead` and the `swing`."""
    side, rules = game[0], game[0].context.rules
    rows = game.win_chances(side.team)
    before = game.before_the_tip()[0].win_chance
    clocks = [
        f"{labels.period_name(period, rules.periods)} {labels.clock(rules.end(period) - time)}"
        for period, time in zip(rows["period"], rows["time"], strict=True)
    ]
    rows = rows.assign(team=side.team, clock=clocks, swing=np.diff(rows["win_chance"], prepend=before))
    return rows[["team", "period", "time", "clock", "lead", "win_chance", "swing"]].astype({"lead": int})


def swings(game: GameForecast, count: int = SWINGS) -> pd.DataFrame:
    """The rows of `story` with the largest swings, the largest first, each with its `play` in words."""
    rows = story(game)
    rows = rows.loc[rows["swing"].abs().nlargest(count).index].reset_index(drop=True)
    plays = [_in_words(game, period, time) for period, time in zip(rows["period"], rows["time"], strict=True)]
    return rows.assign(play=plays)


def chance_gained(game: GameForecast, by: str = "player") -> pd.DataFrame:
    """For each "player" or "lineup" of both teams, the `minutes` on court and the chance `gained` in them."""
    rows, records, tables = story(game), game.records(), []
    is_opening = (rows["period"].diff() != 0).to_numpy()
    for side in (side for side in game if side.team in records):
        stints, names = records[side.team].stints.query("end > start"), short_names(side)
        # What happens as the clock stops counts for the five that was on until then.
        during = np.searchsorted(stints["start"], rows["time"] + 1e-6 * is_opening).clip(min=1) - 1
        gained = np.bincount(during, rows["swing"] * (1 if side is game[0] else -1), len(stints))
        own = stints[["lineup"]].assign(minutes=(stints["end"] - stints["start"]) / 60, gained=gained)
        key, label = ("player_id", "player") if by == "player" else ("lineup", "unit")
        own = (each_player(own) if by == "player" else own).groupby(key, as_index=False)[["minutes", "gained"]].sum()
        shown = side.names if by == "player" else side.names | names
        own.insert(1, label, [", ".join(shown[one] for one in members(ids)) for ids in own[key]])
        own.insert(0, "team", side.team)
        tables.append(own.sort_values("gained", ascending=False))
    return pd.concat(tables, ignore_index=True)


def _in_words(game: GameForecast, period: int, time: float) -> str:
    records = game.records()
    names = game[0].names | {key: name for side in game for key, name in short_names(side).items()}
    events = pd.concat(record.events for record in records.values()).sort_index(kind="stable")
    events = events[(events["period"] == period) & (events["time"] == time)]
    deeds = []
    for player, kind in zip(events["player_id"], events["kind"], strict=True):
        if kind in FREE_THROWS:
            shots = events.loc[(events["player_id"] == player) & events["kind"].isin(FREE_THROWS), "kind"]
            deeds.append(
                f"{names.get(player, player)} makes {(shots == Stat.MADE_FREE_THROW).sum()} of {len(shots)} at the line"
            )
        elif kind in DEEDS:
            deeds.append(f"{names.get(player, player)} {DEEDS[kind]}")
    if deeds:
        return "; ".join(dict.fromkeys(deeds))
    return "Time runs out" if time == game[0].context.rules.end(period) else "No player is credited"
