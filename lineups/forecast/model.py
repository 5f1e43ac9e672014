"""The forecast model: players' minutes first, then units whose time agrees with them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lineups.forecast.history import History
from lineups.forecast.networks import PlayerOutputs, reconcile, unit_network
from lineups.forecast.news import News
from lineups.forecast.parameters import Parameters
from lineups.forecast.players import ROUNDING, interval_kind, player_shares
from lineups.forecast.situation import Situation, situation
from lineups.forecast.unit_features import candidates
from lineups.markov.chain import Floats

# A unit is named if its share is at least this: about 3 s a game if it is new, and 0.03 s if it has played.
LEAST_NEW, LEAST_SEEN = 1e-3, 1e-5


@dataclass(frozen=True, eq=False)
class Prediction:
    """Shares of a game, by id. The empty id has what goes to the players, or the units, that are not named."""

    parameters: Parameters
    now: Situation
    outputs: PlayerOutputs | None  # none if no player is known yet

    @cached_property
    def players(self) -> dict[str, tuple[float, float, float]]:
        """Each player's share, and the two ends of its 80% interval. The shares add up to five."""
        if self.outputs is None:
            return {"": (5.0, np.nan, np.nan)}
        shares, (newcomers,), low, high, *_ = self.outputs
        named = dict(zip(self.now.players, zip(shares, low, high, strict=True), strict=True))
        return named | ({"": (newcomers, np.nan, np.nan)} if newcomers > ROUNDING else {})

    @cached_property
    def units(self) -> dict[str, float]:
        """Each unit's share. They add up to one."""
        if self.outputs is None or np.count_nonzero(self.outputs.shares) < 5:
            return {"": 1.0}
        units, players = candidates(self.now, self.outputs), self.outputs.shares
        logs = np.mean([unit_network(weights, units.features) for weights in self.parameters.units], axis=0)
        shares, _ = reconcile(np.exp(logs.clip(-20, 1)), units.members, units.unnamed, players, steps=10)
        # Units without a player must fit into his time on the bench, which only a pin near the whole game strains.
        lacking = 1 - units.members
        room = ((1 - players + ROUNDING) / (shares @ lacking + ROUNDING)).clip(ROUNDING, 1)
        shares *= np.exp(lacking @ np.log(room)) / max(shares.sum(), 1)
        named = shares >= np.where(units.seen < 0, LEAST_NEW, LEAST_SEEN)
        ids = np.array(self.now.players, dtype=object)[units.fives[named]].tolist()
        rest = max(1 - shares[named].sum(), 0.0)
        return dict(zip(map("|".join, ids), shares[named].tolist(), strict=True)) | {"": rest}


def predict(parameters: Parameters, history: History, played: int, horizon: int, news: News) -> Prediction:
    """The forecast for the `horizon` games after a team's first `played`."""
    now = situation(history, played, horizon, news)
    if not now.players:
        return Prediction(parameters, now, None)
    least, most = _bounds(now, news, history)
    width = parameters.widths[interval_kind(now.complete, horizon)]
    return Prediction(parameters, now, player_shares(parameters.players, now, least, most, width))


def predict_game(parameters: Parameters, history: History, game: int) -> Prediction:
    """One of the history's games, from those of earlier dates and, if it is known, who could play in it."""
    listed = history.could_play[game]
    return predict(
        parameters, history, history.played_before(history.days[game]), 1, News(playing=listed, complete=bool(listed))
    )


def _bounds(now: Situation, news: News, history: History) -> tuple[Floats, Floats]:
    """The least and the most of a game that each may play."""
    game = history.regulation_seconds[max(now.played - 1, 0)] / 60
    if (longest := max(news.pins.values(), default=0)) > game:
        raise ValueError(f"nobody can play {longest:g} minutes of a {game:g}-minute game")
    least = np.array([news.pins.get(key, 0) / game for key in now.players])
    most = np.array([news.pins.get(key, min(news.caps.get(key, game), game)) / game for key in now.players]) * ~now.out
    if (able := np.count_nonzero(most)) < 5:
        raise ValueError(f"{history.team} needs five players, but only {able} would be left to play")
    if least.sum() > 5 + ROUNDING or most.sum() < 5 - ROUNDING:
        total = (least if least.sum() > 5 else most).sum() * game
        raise ValueError(f"{history.team} has {5 * game:g} minutes a game to share out, but these come to {total:g}")
    return least, most
