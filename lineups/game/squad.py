"""Those who may play in a game, with what the networks expect of each and his habits at each mark of the clock."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.game.fouls import foul_limit
from lineups.minutes.context import ForecastContext
from lineups.minutes.layers import PlayerOutputs, logit
from lineups.minutes.player_features import rivals, swap_shares, togetherness
from lineups.possessions.weights import player_weights
from lineups.team import Requests
from lineups.team.history import MARKS, fading
from scrapers.game import Rules

# At most this many players take part, and the jump knows this many of their past units.
MAX_PLAYERS, MAX_UNITS = 20, 60
PLACES = 24  # with all who have been on court in a game under way, and a newcomer
# Someone with less than this share of the game, about a second and a half, is left out unless a request names him.
LEAST_SHARE = 5e-4
# A player not yet seen has the empty id, and this share of a game if there is one.
NEWCOMER_SHARE = 0.25
# The share of regulation that each mark stands for. Those that follow a break stand for none.
IN_PLAY = (np.arange(len(MARKS)) % (len(MARKS) // 4) > 0) / (len(MARKS) - 4)


@dataclass(frozen=True, eq=False)
class Squad:
    """Arrays are by player. Shares of the game, and chances, are those if he is able to play."""

    players: list[str]
    rules: Rules
    requests: Requests
    foul_limit: int
    weights: Floats  # [player, rate] as in `possessions.weights`
    # From the networks
    p_available: Floats  # the chance that he is able to play
    shares: Floats
    low: Floats
    median: Floats
    high: Floats
    p_plays: Floats
    rotation: Floats  # [player, mark]
    # From the team's games
    past_shares: Floats  # [game, player]
    on_court: Floats  # [game, player, mark]
    garbage: np.ndarray  # [game, mark]
    units: np.ndarray  # [unit, player] the busiest of those that can still play
    unit_shares: Floats  # [unit] their recent shares of the time
    # [player, player]
    swaps: Floats
    rivals: Floats
    affinity: Floats  # the log of their time together over what their minutes would give

    def among(self, players: frozenset[str]) -> np.ndarray:
        return np.array([key in players for key in self.players], dtype=bool)

    @cached_property
    def regulation(self) -> int:
        return self.rules.end(self.rules.periods)

    @cached_property
    def share_odds(self) -> Floats:
        return np.asarray(logit(self.shares.clip(0.003, 0.97)))

    @cached_property
    def limits(self) -> Floats:
        """[lower or upper, player] the requests' bounds on his seconds."""
        return np.asarray(np.transpose([self.requests.limits(key) for key in self.players]) * 60, float)

    @memoize()
    def own_games(self, half_life: float) -> Floats:
        """[game, player] weights for the games that he played in, fading with each later one."""
        played = self.past_shares > 0
        return np.asarray(played * 0.5 ** ((played.sum(axis=0) - played.cumsum(axis=0)) / half_life))

    def habit(self, weights: Floats, default: Floats | None = None) -> Floats:
        """[player, mark] how often he was on court, garbage time aside, in games with these weights."""
        default = self.rotation if default is None else default
        on_court = np.einsum("gp,gpm->pm", weights, self._contested)
        return np.asarray((on_court + 0.3 * default) / (weights.T @ ~self.garbage + 0.3))

    @cached_property
    def usual(self) -> Floats:
        return self.habit(self.own_games(5))

    @cached_property
    def in_like_games(self) -> Floats:
        """[game, player] weights for his games in which the team's minutes were like those forecast."""
        gap = np.abs(self.past_shares - self.shares * self.p_available).sum(axis=1, keepdims=True)
        weights = self.own_games(15) * np.exp(-2.5 * gap)
        return np.asarray(3 * weights / (weights.sum(axis=0) + 0.02))

    @cached_property
    def as_starter(self) -> Floats:
        return self._in_role(self.on_court[:, :, 0])

    @cached_property
    def as_reserve(self) -> Floats:
        return self._in_role(1 - self.on_court[:, :, 0])

    @cached_property
    def pace(self) -> Floats:
        """[player, mark] the share of the game that he is expected to have played by then."""
        so_far = np.cumsum((self.rotation + 1e-4) * IN_PLAY, axis=1)
        return np.asarray(so_far / so_far[:, -1:] * self.shares[:, None], dtype=np.float32)

    @cached_property
    def allowance(self) -> Floats:
        """[player, period] the share of a target that he may have had by its end.

        A coach who holds a player below his usual minutes takes a part of the cut in every period. Real games don't
        show that, since most short nights in them were not planned.
        """
        so_far = np.cumsum((self.usual + 1e-4) * IN_PLAY, axis=1)
        ends = [self.rules.end(period) / self.regulation for period in range(self.rules.periods + 1)]
        by_period = so_far[:, (np.searchsorted(MARKS, ends) - 1).clip(min=0)] / so_far[:, -1:]
        return np.where((self.shares < so_far[:, -1])[:, None], by_period, 1)

    @cached_property
    def changes(self) -> Floats:
        """[game, player, mark] 1 where he came on since the mark before, and −1 where he left."""
        return np.diff(self.on_court, axis=2, prepend=self.on_court[:, :, :1])

    @cached_property
    def changes_then(self) -> Floats:
        """[mark] the log-odds that the team has lately changed its five since the mark before."""
        weights = fading(len(self._entering), 12)
        return np.asarray(logit((weights @ (self._entering > 0) + 1) / (weights.sum() + 2.5)))

    @cached_property
    def group_size(self) -> Floats:
        """[mark] the log of how many came on, when it did."""
        weights = fading(len(self._entering), 12)
        return np.log((weights @ self._entering + 1.7) / (weights @ (self._entering > 0) + 1))

    @cached_property
    def partners(self) -> Floats:
        """[player, player] how much two are each other's substitutes."""
        return np.sqrt(self.swaps + self.swaps.T)

    @cached_property
    def inheritance(self) -> Floats:
        """[player, player] a first guess at the share of the game that one gains if the other is out."""
        return np.asarray((self.swaps.T + 0.2) * self.shares)

    @cached_property
    def _entering(self) -> Floats:
        return np.asarray((self.changes > 0).sum(axis=1))

    @cached_property
    def _contested(self) -> Floats:
        return np.asarray(self.on_court * ~self.garbage[:, None])

    def _in_role(self, in_role: Floats) -> Floats:
        """His habit in games that he started, or that he didn't. He falls back on that of the team's others."""
        weights = in_role * (self.past_shares > 0.1) * fading(len(in_role), 10)[:, None]
        team = (np.einsum("gp,gpm->m", weights, self.on_court) + 0.5) / (weights.sum() + 1)
        return self.habit(self.own_games(6) * in_role, np.tile(team, (len(self.players), 1))).astype(np.float32)


def squad_of(context: ForecastContext, outputs: PlayerOutputs, seen: frozenset[str] = frozenset()) -> Squad:
    """The context's players who may play, with all those `seen` tonight. The empty id is first, if a newcomer may."""
    if len(seen) >= PLACES:
        raise ValueError(
            f"a team can use up to {PLACES - 1} players in a game, and {context.team} has used {len(seen)}"
        )
    past, league = context.past, context.league
    needed = context.among(context.requests.named_in) & ~context.out
    priority = outputs.shares + needed + 2 * context.among(seen)
    ranked = np.argsort(-priority, kind="stable")[: max(MAX_PLAYERS, len(seen))]
    wanted = (outputs.shares[ranked] >= LEAST_SHARE) | needed[ranked] | (np.arange(len(ranked)) < 5)
    kept = np.sort(ranked[wanted])
    # Nobody plays more than the whole of the games that he is able to.
    p_available = np.maximum(outputs.p_available, outputs.shares).clip(0.01, 1)[kept]
    newcomers = float(outputs.newcomers[0])
    blanks = int(newcomers >= LEAST_SHARE)
    blank_share = max(NEWCOMER_SHARE, min(newcomers, 1))

    def with_blank(values: np.ndarray, blank: float, axes: tuple[int, ...] = (0,)) -> np.ndarray:
        """The values, after the newcomer's if there may be one."""
        widths = [(blanks if axis in axes else 0, 0) for axis in range(values.ndim)]
        return np.pad(values, widths, constant_values=blank) if blanks else values

    def by_pair(values: Floats) -> Floats:
        return with_blank(values[np.ix_(kept, kept)], 0, (0, 1)).astype(np.float32)

    recent = fading(len(past.shares), 8)
    unit_shares = recent @ past.unit_shares / (recent.sum() + 1e-9)
    members = (past.fives[:, :, None] == kept).any(axis=1)
    (possible,) = (members.sum(axis=1) == 5).nonzero()
    busiest = possible[np.argsort(-unit_shares[possible], kind="stable")[:MAX_UNITS]]
    affinity = np.log(togetherness(past, 10))
    np.fill_diagonal(affinity, 0)
    players = ([""] if blanks else []) + [context.players[place] for place in kept]
    return Squad(
        players,
        context.rules,
        context.requests,
        foul_limit(context),
        player_weights(league.season, league.prior, players, context.day),
        p_available=with_blank(p_available, min(newcomers / blank_share, 1)),
        shares=with_blank(outputs.shares[kept] / p_available, blank_share),
        low=with_blank(outputs.low[kept], 0),
        median=with_blank(outputs.median[kept], blank_share),
        high=with_blank(outputs.high[kept], 2 * blank_share),
        p_plays=with_blank((outputs.p_plays[kept] / p_available).clip(max=1), 0.9),
        rotation=with_blank((outputs.rotation[kept] / p_available[:, None]).clip(max=1), blank_share),
        past_shares=with_blank(past.shares[:, kept], 0, (1,)),
        on_court=with_blank(past.on_court[:, kept], 0, (1,)),
        garbage=past.garbage,
        units=with_blank(members[busiest].astype(np.float32), 0, (1,)),
        unit_shares=unit_shares[busiest].astype(np.float32),
        swaps=by_pair(swap_shares(past)),
        rivals=by_pair(rivals(past)),
        affinity=by_pair(affinity),
    )
