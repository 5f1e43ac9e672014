"""A game as slots of about a minute, and who is on court in each."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.season import labels
from lineups.season.units import each_player, unit_of
from scrapers.game import Rules


class Clock(NamedTuple):
    rules: Rules

    @property
    def slots_a_period(self) -> int:
        return max(round(self.rules.period_seconds / 60), 1)

    @property
    def slots(self) -> int:
        return self.slots_a_period * self.rules.periods

    @property
    def slot_seconds(self) -> float:
        return self.rules.period_seconds / self.slots_a_period

    @property
    def seconds(self) -> int:
        return self.rules.end(self.rules.periods)

    @property
    def halves(self) -> int:
        """Half-time is a rest for everyone. A game of an odd number of periods has none."""
        return 1 if self.rules.periods % 2 else 2

    def left(self, time: float) -> str:
        """What the clock shows this many seconds after the tip."""
        return labels.clock(self.rules.period_seconds - time % self.rules.period_seconds)

    def moment(self, time: float) -> str:
        """Such as "Q1 4:00"."""
        return f"{labels.period_name(int(time // self.rules.period_seconds) + 1, self.rules.periods)} {self.left(time)}"

    def span(self, start: float, end: float) -> str:
        """Such as "Q1 4:00–2:00", within one period."""
        return f"{self.moment(start)}–{labels.clock(-end % self.rules.period_seconds)}"


def as_stints(clock: Clock, players: list[str], on_court: np.ndarray) -> pd.DataFrame:
    """`period`, `start`, `end` and `lineup`, from [player, slot]."""
    slots = np.arange(clock.slots)
    changed = np.diff(on_court, axis=1, prepend=False).any(axis=0)
    firsts = slots[changed | (slots % clock.slots_a_period == 0)]
    edges = (np.append(firsts, clock.slots) * clock.slot_seconds).round()
    lineups = [unit_of(np.array(players, dtype=object)[on_court[:, slot]]) for slot in firsts]
    periods = firsts // clock.slots_a_period + 1
    return pd.DataFrame({"period": periods, "start": edges[:-1], "end": edges[1:], "lineup": lineups})


def spells(clock: Clock, stints: pd.DataFrame) -> pd.DataFrame:
    """Each player's unbroken spells in regulation: `game_id`, `player_id`, `start`, `end` and `minutes`."""
    stints = stints[(stints["end"] > stints["start"]) & (stints["start"] < clock.seconds)]
    rows = each_player(stints[["game_id", "start", "end", "lineup"]]).sort_values(["game_id", "player_id", "start"])
    before = rows.shift()
    goes_on = (rows["player_id"] == before["player_id"]) & (rows["start"] == before["end"])
    is_new = ~goes_on | (rows["start"] % (clock.seconds / clock.halves) == 0)
    table = rows.loc[is_new, ["game_id", "player_id", "start"]]
    table["end"] = rows.loc[np.roll(is_new, -1), "end"].to_numpy()
    return table.assign(minutes=(table["end"] - table["start"]) / 60).reset_index(drop=True)
