"""The chance of winning through a real game, from what was known at each second."""

from collections.abc import Mapping
from itertools import groupby

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.forecast.one_game.matchup import Matchup
from lineups.game import strength
from lineups.game.fouls import foul_limit
from lineups.game.state import Record, states_before
from lineups.game.strength import Moments, Usage
from lineups.minutes.context import ForecastContext
from lineups.season.units import players_in
from scrapers.game import EJECTION, Stat


def win_chances(matchup: Matchup, records: Mapping[str, Record], team: str) -> pd.DataFrame:
    """A row for each period's opening and end, and for each second at which something happened, from one team's side.

    It has the `period`, `time`, `lead`, the chance of having the `ball`, the `win_chance`, and whether a possession
    `begins`. There are no rows unless the score is known play by play.

    matchup: the game before the tip.
    records: by team, the game as far as it has gone. One of the matchup's teams must be there.
    """
    teams = [context.team for context in matchup.contexts]
    recorded = next(side for side in teams if side in records)
    rows = _moments(records[recorded], matchup.contexts[0])
    rows = rows if recorded == teams[0] else _other_side(rows)
    period, time, lead, ball = (rows[column].to_numpy() for column in ("period", "time", "lead", "ball"))
    usage = [_usage(context, records.get(context.team), time) for context in matchup.contexts]
    known = [_known_by_then(context, own, len(time)) for context, own in zip(matchup.contexts, usage, strict=True)]
    chances, first = np.zeros(len(time)), 0
    for contexts, run in groupby(zip(*known, strict=True)):
        span = slice(first, first := first + len(list(run)))
        moments = Moments(period[span], time[span], lead[span], ball[span], [own and own.part(span) for own in usage])
        chances[span] = strength.outlook(contexts, moments, strength.edges(contexts, matchup.venue, moments)).win_chance
    rows = rows.assign(win_chance=chances)
    return rows if team == teams[0] else _other_side(rows).assign(win_chance=1 - chances)


def _moments(record: Record, context: ForecastContext) -> pd.DataFrame:
    period, time, ball, had = (record.ball[column].to_numpy() for column in ("period", "time", "ball", "had"))
    ends = np.array([context.rules.end(number) for number in range(period.max(initial=0) + 1)], dtype=float)
    (firsts,) = np.diff(period, prepend=0).nonzero()
    time = np.insert(time, firsts, ends[period[firsts] - 1])
    period, ball = np.insert(period, firsts, period[firsts]), np.insert(ball, firsts, had[firsts])
    # A period's last seconds count too, when nothing happens in them, and so do those since the last event.
    (lasts,) = np.diff(period, append=0).nonzero()
    closing = ends[period[lasts]].clip(max=record.stints["end"].max())
    lasts, closing = lasts[closing > time[lasts]], closing[closing > time[lasts]]
    time = np.insert(time, lasts + 1, closing)
    period, ball = np.insert(period, lasts + 1, period[lasts]), np.insert(ball, lasts + 1, ball[lasts])
    is_opening, is_buzzer = np.diff(period, prepend=0) != 0, time == ends[period]
    lead = np.zeros(len(time))
    if record.leads is not None:
        # Whatever is scored as a period's clock starts comes after its opening, and its opening after the last buzzer.
        scored = record.leads["time"].to_numpy() + record.leads["period"].to_numpy() * 1e-4
        lead = np.append(0, record.leads["lead"])[np.searchsorted(scored, time + (period + 0.5 - is_opening) * 1e-4)]
    (sure,) = (np.isin(ball, (0, 1)) & ~is_buzzer).nonzero()
    begins = is_opening.copy()
    begins[sure[1:][np.diff(ball[sure]) != 0]] = True
    columns = {"period": period, "time": time, "lead": lead, "ball": np.where(is_buzzer, 0.5, ball), "begins": begins}
    return pd.DataFrame(columns)


def _other_side(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(lead=0 - rows["lead"], ball=1 - rows["ball"])


def _usage(context: ForecastContext, record: Record | None, times: Floats) -> Usage | None:
    if record is None:
        return None
    players = players_in(record.stints["lineup"].tolist())
    played = states_before(record.stints, players, context.game_seconds, times).played
    gone: dict[str, np.ndarray] = dict.fromkeys(context.requests.named_out, np.ones(len(times), dtype=bool))
    for rows, limit in ((record.of_kind(Stat.FOUL), foul_limit(context)), (record.of_kind(EJECTION), 1)):
        whose = np.array(rows["player_id"], dtype=str)
        for key, count in zip(*np.unique(whose, return_counts=True), strict=True):
            if count >= limit:
                gone[key] = gone.get(key, False) | (times >= rows["time"].to_numpy()[whose == key][limit - 1])
    return Usage(dict(zip(players, played, strict=True)), gone)


def _known_by_then(context: ForecastContext, usage: Usage | None, moments: int) -> list[ForecastContext]:
    """The context at each moment, which changes only as someone plays for the first time."""
    contexts = [context] * moments
    debuts = {key: int(np.count_nonzero(played == 0)) for key, played in usage.played.items()} if usage else {}
    for moment in sorted(set(debuts.values()) - {moments}):
        seen = frozenset(key for key, debut in debuts.items() if debut <= moment)
        contexts[moment:] = [strength.knowing(context, seen)] * (moments - moment)
    return contexts
