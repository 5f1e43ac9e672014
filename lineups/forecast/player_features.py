"""What the player network is told about each player, and about each pair."""

from typing import NamedTuple

import numpy as np

from lineups.forecast.situation import Situation, fading
from lineups.markov.chain import Floats

# The share of a game taken for a player with no history anywhere.
UNKNOWN_ROLE = 0.15


class PlayerInputs(NamedTuple):
    features: Floats  # [player, feature]
    links: Floats  # [kind, player, player]: how much each team-mate's state bears on him
    role: Floats  # his usual share of a game when he can play
    rotation: Floats  # [player, instant]: how often he is on court then
    able: Floats  # 0 for those who are out
    open_roster: Floats  # [1]: 1 if someone not yet seen could play


def player_inputs(now: Situation) -> PlayerInputs:
    games, size = now.shares.shape
    played, started = now.shares > 0, now.on_court[:, :, 0]
    other_games, other_lately, other_long, other_starts = now.elsewhere.T
    prior = np.where(other_games > 0, other_long, UNKNOWN_ROLE)
    # A player's own games fade with each further game that he could play, so an injury does not erode his role.
    later_listed, later_played = _later(now.listed), _later(played)

    def own(values: np.ndarray, half_life: float, default: Floats | float = 0.0, *, if_used: bool = False) -> Floats:
        weights = (
            played * 0.5 ** (later_played / half_life) if if_used else now.listed * 0.5 ** (later_listed / half_life)
        )
        return _mean(values, weights, default)

    role, used_role = own(now.shares, 5, prior), own(now.shares, 8, prior, if_used=True)
    # For someone named as fit, the absence that has just ended is skipped, so that he comes back to his old role.
    away = (later_listed == 0).sum(axis=0) - now.listed.any(axis=0)
    skipped = away * now.playing
    age = np.arange(games)[::-1, None] - skipped
    team_weights = [(age >= 0) * 0.5 ** (np.abs(age) / half_life) for half_life in (1, 4, 16)]
    attendance = [_mean(played, weights, other_games > 0) for weights in team_weights]
    expected = np.where(now.out, 0, np.where(now.playing, 1, attendance[0]))

    swaps = np.tensordot(fading(games, [20])[0], now.swaps, 1)
    swaps /= swaps.sum(axis=1, keepdims=True) + 1
    rivals = _rivals(now)
    # How much more competition for time he had in each game than he will have.
    surplus = (now.listed - expected) * used_role
    crowding = [surplus.sum(axis=1, keepdims=True) - surplus, surplus @ swaps.T, surplus @ rivals.T]
    alike = np.abs(surplus * used_role).sum(axis=1, keepdims=True) - np.abs(surplus * used_role)
    like_games = [
        now.listed * 0.5 ** (later_listed / 12) * np.exp(-sharp * (alike - alike.min(axis=0, initial=9)))
        for sharp in (2.5, 6)
    ]

    missed = (later_played == 0).sum(axis=0) - played.any(axis=0) - skipped
    last_games = [(later_listed == back) & now.listed for back in range(5)]
    last_five = np.array([_mean(now.shares, game, role) for game in last_games])
    last_used = (later_played == 0) & played
    last_rotation = (now.on_court * last_used[:, :, None]).sum(axis=0)
    weights = played * 0.5 ** (later_played / 4)
    rotation = ((now.on_court * weights[:, :, None]).sum(axis=0) + 0.2 * prior[:, None]) / (weights.sum(axis=0) + 0.2)[
        :, None
    ]

    by_player = [
        *last_five[:3],
        np.median(last_five, axis=0),
        last_five.max(axis=0),
        last_five.min(axis=0),
        *(own(now.shares, half_life, prior) for half_life in (1, 2.5, 15, 60)),
        *(own(now.contested, half_life, prior) for half_life in (0.5, 2, 6)),
        *(own(started, half_life, other_starts) for half_life in (0.3, 2, 12)),
        *(own(played, half_life, 0.5) for half_life in (1, 6)),
        *(own(now.plus_minus, half_life, if_used=True) for half_life in (0.5, 4, 30)),
        role,
        used_role,
        own(now.shares, 1.5, prior, if_used=True),
        own(np.abs(now.shares - role), 8, 0.15),
        *(own(crowd, half_life) for crowd in crowding for half_life in (1, 5)),
        *(
            _mean(values, like, default)
            for like in like_games
            for values, default in ((now.shares, role), (started, 0.0))
        ),
        *attendance,
        *(_mean(now.contested, weights, prior) for weights in team_weights),
        missed == 0,
        missed == 1,
        np.log1p(missed),
        np.log1p(away - skipped),
        np.log1p(skipped),
        np.log1p(skipped) * role,
        # Games missed just before his last one and his last few: a return is eased in.
        *(np.log1p((~now.listed & (later_played > 0) & (later_played <= back)).sum(axis=0)) for back in (1, 4)),
        np.log1p(played.sum(axis=0)),
        played.sum(axis=0) / np.maximum(games - skipped, 1),
        ~played.any(axis=0),
        np.log1p(other_games),
        other_lately * np.exp(-played.sum(axis=0) / 8),
        now.moved,
        now.out,
        now.playing,
        expected * role,
        now.starters,
        ~now.starters * (now.starters.sum() == 5),
        last_rotation[:, len(rotation.T) // 2],
        *last_rotation.reshape(size, 4, -1).mean(axis=2).T,
        *rotation.reshape(size, 8, -1).mean(axis=2).T,
    ]
    by_team = [
        np.log1p(games),
        now.progress,
        max(now.progress - 0.9, 0),
        np.log(min(now.horizon, 82)),
        now.horizon == 1,
        now.complete,
        now.has_list[-5:].sum() / 5,
        now.margins.sum() / (games + 10),
        np.abs(now.margins[-1:]).sum(),
        expected @ role,
        expected @ used_role,
        expected @ own(started, 1),
    ]
    features = np.column_stack([*by_player, np.tile(np.array(by_team, dtype=float), (size, 1))])
    links = np.array([swaps.T, rivals * used_role * 2, np.tile(used_role / 5, (size, 1))])
    return PlayerInputs(features, links, role, rotation, 1.0 - now.out, np.array([1.0 - now.complete]))


def _rivals(now: Situation) -> Floats:
    """[player, player] those who share the court with him less than their minutes would give play his position."""
    weights = fading(len(now.shares), [30])[0]
    by_chance = 0.85 * (now.shares.T * weights) @ now.shares
    apart = np.maximum(1 - (np.tensordot(weights, now.together, 1) + 0.1) / (by_chance + 0.1), 0) ** 2
    return np.asarray(apart / (apart.sum(axis=1, keepdims=True) + 0.2))


def _later(marked: np.ndarray) -> np.ndarray:
    """[game, player] how many of his marked games came after this one."""
    return np.asarray(marked.sum(axis=0) - marked.cumsum(axis=0))


def _mean(values: np.ndarray, weights: Floats, default: np.ndarray | float) -> Floats:
    """Each player's weighted mean over games, which falls back on `default` as the weights vanish."""
    return np.asarray(((values * weights).sum(axis=0) + 0.05 * default) / (weights.sum(axis=0) + 0.05))
