"""Everything that a forecast may know: a team's first games, and the news. No later game gets past this module."""

from dataclasses import dataclass

import numpy as np

from lineups.forecast.history import History
from lineups.forecast.news import News
from lineups.markov.chain import Floats, Indices

# Games older than this are forgotten, which bounds the work for records that span years.
MEMORY = 110


@dataclass(frozen=True, eq=False)
class Situation:
    """The fields of `History` for the games played and the players known, then the news by player."""

    players: list[str]
    played: int
    horizon: int
    progress: float
    units: list[str]
    fives: Indices
    margins: Floats
    has_list: np.ndarray  # whether it is known who could play
    unit_shares: Floats
    unit_starts: Floats
    shares: Floats
    contested: Floats
    plus_minus: Floats
    listed: np.ndarray
    on_court: Floats
    together: Floats
    swaps: Floats
    elsewhere: Floats  # [player, 4]: games for other teams, his share of the last few and of many, and of starts
    moved: np.ndarray  # whether his latest game was for another team
    out: np.ndarray
    playing: np.ndarray
    starters: np.ndarray
    complete: bool


def situation(history: History, played: int, horizon: int, news: News) -> Situation:
    """What is known after the team's first `played` games."""
    past = slice(max(played - MEMORY, 0), played)
    appeared = history.shares[past] > 0
    named_in, named_out = news.named_in, news.named_out
    players = sorted({history.players[column] for column in np.flatnonzero(appeared.any(axis=0))} | named_in)
    position = {key: column for column, key in enumerate(history.players)}
    columns = np.array([position.get(key, -1) for key in players], dtype=np.intp)
    renumbered = np.zeros(len(history.players), dtype=np.intp)
    renumbered[columns] = np.arange(len(players))
    units = np.flatnonzero(history.unit_shares[past].any(axis=0))

    last_here = (appeared[:, columns] * history.days[past, None]).max(axis=0, initial=0)
    today = history.days[played - 1] if played else 0
    elsewhere, moved = np.zeros((len(players), 4)), np.zeros(len(players), dtype=bool)
    for index, key in enumerate(players):
        days, shares, starts = history.careers.elsewhere(key, history.team, today)
        if len(days):
            lately, long = (weights / weights.sum() for weights in fading(len(days), [4, 20]))
            elsewhere[index] = len(days), lately @ shares, long @ shares, lately @ starts
            moved[index] = days[-1] > last_here[index]

    def among(keys: frozenset[str]) -> np.ndarray:
        return np.array([key in keys for key in players], dtype=bool)

    out = among(named_out) | (~among(named_in) & (moved | news.complete))
    return Situation(
        players,
        played,
        horizon,
        progress=history.progress[played - 1] if played else 0.0,
        units=[history.units[unit] for unit in units],
        fives=renumbered[history.fives[units]],
        margins=history.margins[past],
        has_list=np.array([bool(names) for names in history.could_play[past]]),
        unit_shares=history.unit_shares[past][:, units],
        unit_starts=(history.openers[past, None] == units).astype(float),
        shares=history.shares[past][:, columns],
        contested=history.contested[past][:, columns],
        plus_minus=history.plus_minus[past][:, columns],
        listed=history.listed[past][:, columns],
        on_court=history.on_court[past][:, columns],
        together=history.together[past][:, columns[:, None], columns],
        swaps=history.swaps[past][:, columns[:, None], columns],
        elsewhere=elsewhere,
        moved=moved,
        out=out,
        playing=among(named_in) & ~out,
        starters=among(news.starters),
        complete=news.complete and horizon == 1,
    )


def fading(games: int, half_lives: list[float]) -> Floats:
    """[half-life, game] weights that are 1 for the latest game."""
    return np.asarray(0.5 ** (np.arange(games)[::-1] / np.array(half_lives)[:, None]))
