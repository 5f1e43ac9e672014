"""What the player network is told about each player, and about each pair. Times are shares of a game."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats
from lineups.minutes.context import ForecastContext
from lineups.minutes.features import Features
from lineups.team.history import MARKS, History, fading
from lineups.team.roster import REGULAR

# The share of a game taken for a player with no history anywhere.
UNKNOWN_ROLE = 0.15
# Games after the regular season, or in a season of unknown length, count as if this much of it were played.
MID_SEASON = 0.4
ON_HIS_WAY = 3  # the games for which a traded regular may be listed before he arrives
SECOND_HALF = len(MARKS) // 2


class PlayerFeatures(NamedTuple):
    features: Floats  # [player, input]
    links: Floats  # [kind, player, player]: how much each team-mate's state bears on him
    role: Floats  # his usual share of a game when he can play
    rotation: Floats  # [player, mark]: how often he is on court then
    able: Floats  # 0 for those who are out
    open_roster: Floats  # [1]: from 0, if nobody new can play, to 1 for a team that takes on players as in the NBA


class SquadHistory:
    """What several inputs share. Arrays are [game, player] or [player]."""

    def __init__(self, context: ForecastContext) -> None:
        self.context, self.past = context, context.past
        self.games, self.size = self.past.shares.shape
        self.played, self.started = self.past.shares > 0, self.past.on_court[:, :, 0]
        self.games_elsewhere = np.array([len(career.days) for career in context.elsewhere])
        self.is_arriving = ~self.played.any(axis=0) & (self.games_elsewhere > 0)
        self.was_traded = np.array([(career.teams != context.team).any() for career in context.careers], dtype=bool)
        self.before_debut = self.past.listed & (self.played.cumsum(axis=0) == 0)
        # A regular is often on the list before he has arrived, which says nothing of his role.
        is_regular = self.elsewhere("shares", 10, 0.0) >= REGULAR
        on_his_way = is_regular & self.before_debut & (self.before_debut.cumsum(axis=0) <= ON_HIS_WAY)
        self.listed = self.past.listed & ~on_his_way
        self.prior = self.elsewhere("shares", 20, UNKNOWN_ROLE)
        # A player's own games fade with each further game that he could play, so an injury does not erode his role.
        self.later_listed, self.later_played = _later(self.listed), _later(self.played)
        self.role = self.when_able(self.past.shares, 5, self.prior)
        self.used_role = self.when_used(self.past.shares, 8, self.prior)
        self.away = (self.later_listed == 0).sum(axis=0) - self.listed.any(axis=0)
        # For someone named as fit, the absence that has just ended is skipped, so that he comes back to his old role.
        self.skipped = self.away * context.playing
        self.missed = (self.later_played == 0).sum(axis=0) - self.played.any(axis=0) - self.skipped
        self.expected = np.where(context.out, 0, np.where(context.playing, 1, attendance(self, 1)))
        # How much more of each player there was in each game than there will be.
        self.surplus = (self.listed - self.expected) * self.used_role
        self.swaps, self.rivals = swap_shares(self.past), rivals(self.past)
        self.last_rotation = (self.past.on_court * ((self.later_played == 0) & self.played)[:, :, None]).sum(axis=0)

    def elsewhere(self, field: str, half_life: float, default: float) -> Floats:
        """Each player's recent mean of a field of his `Career` with other teams."""
        values = [getattr(career, field) for career in self.context.elsewhere]
        return np.array(
            [np.average(own, weights=fading(len(own), half_life)) if len(own) else default for own in values]
        )

    def when_able(self, values: np.ndarray, half_life: float, default: Floats | float = 0.0) -> Floats:
        return _mean(values, self.listed * 0.5 ** (self.later_listed / half_life), default)

    def when_used(self, values: np.ndarray, half_life: float, default: Floats | float = 0.0) -> Floats:
        return _mean(values, self.played * 0.5 ** (self.later_played / half_life), default)

    def in_team_games(self, values: np.ndarray, half_life: float, default: np.ndarray) -> Floats:
        age = np.arange(self.games)[::-1, None] - self.skipped
        return _mean(values, (age >= 0) * 0.5 ** (np.abs(age) / half_life), default)

    def in_like_games(self, values: np.ndarray, sharpness: float, default: Floats) -> Floats:
        """Games weigh more as the team-mates who could play in them were those who will."""
        gaps = np.abs(self.surplus * self.used_role)
        unlike = gaps.sum(axis=1, keepdims=True) - gaps
        likeness = np.exp(-sharpness * (unlike - unlike.min(axis=0, initial=9)))
        return _mean(values, self.listed * 0.5 ** (self.later_listed / 12) * likeness, default)

    @cached_property
    def starts_elsewhere(self) -> Floats:
        return self.elsewhere("starts", 4, 0.0)

    @cached_property
    def rotation(self) -> Floats:
        weights = self.played * 0.5 ** (self.later_played / 4)
        on_court = (self.past.on_court * weights[:, :, None]).sum(axis=0) + 0.2 * self.prior[:, None]
        return np.asarray(on_court / (weights.sum(axis=0) + 0.2)[:, None])

    @cached_property
    def freshness(self) -> Floats:
        """1 before his first game for the team, and fading with each."""
        return np.asarray(np.exp(-self.played.sum(axis=0) / 3))


FEATURES: Features[SquadHistory] = Features()


def player_features(context: ForecastContext) -> PlayerFeatures:
    squad = SquadHistory(context)
    whole_team = np.tile(squad.used_role / 5, (squad.size, 1))
    return PlayerFeatures(
        FEATURES.stack(squad, (squad.size,)).T,
        np.array([squad.swaps.T, squad.rivals * squad.used_role * 2, whole_team]),
        squad.role,
        squad.rotation,
        1.0 - context.out,
        np.array([0.0 if context.complete else _openness(squad)]),
    )


@FEATURES.add_each(back=(0, 1))
def latest_share(squad: SquadHistory, back: int) -> Floats:
    """His share of the last game that he could play in, or of one before it."""
    return _mean(squad.past.shares, (squad.later_listed == back) & squad.listed, squad.role)


@FEATURES.add
def most_of_last_five(squad: SquadHistory) -> Floats:
    """His largest share of the last five games that he could play in."""
    return np.asarray(np.max([latest_share(squad, back) for back in range(5)], axis=0))


@FEATURES.add_each(half_life=(1, 5, 25))
def share(squad: SquadHistory, half_life: float) -> Floats:
    """His share of the games that he could play in."""
    return squad.when_able(squad.past.shares, half_life, squad.prior)


@FEATURES.add_each(half_life=(1.5, 8))
def share_when_used(squad: SquadHistory, half_life: float) -> Floats:
    """His share of the games that he did play in."""
    return squad.when_used(squad.past.shares, half_life, squad.prior)


@FEATURES.add_each(half_life=(0.5, 2.5))
def contested_share(squad: SquadHistory, half_life: float) -> Floats:
    """His share of the time outside garbage time."""
    return squad.when_able(squad.past.contested, half_life, squad.prior)


@FEATURES.add_each(half_life=(0.3, 2, 12))
def starts(squad: SquadHistory, half_life: float) -> Floats:
    """How often he starts."""
    return squad.when_able(squad.started, half_life, squad.starts_elsewhere)


@FEATURES.add_each(half_life=(1, 6))
def use(squad: SquadHistory, half_life: float) -> Floats:
    """How often the coach uses him when he can."""
    return squad.when_able(squad.played, half_life, np.where(squad.games_elsewhere > 0, 0.9, 0.5))


@FEATURES.add_each(half_life=(0.5, 4))
def plus_minus(squad: SquadHistory, half_life: float) -> Floats:
    """How the team has done with him on court."""
    return squad.when_used(squad.past.plus_minus, half_life)


@FEATURES.add
def volatility(squad: SquadHistory) -> Floats:
    """How far his share strays from game to game."""
    return squad.when_able(np.abs(squad.past.shares - squad.role), 8, 0.15)


@FEATURES.add_each(half_life=(1, 5))
def freed_by_team(squad: SquadHistory, half_life: float) -> Floats:
    """How much less competition for time he will have than he had."""
    return squad.when_able(squad.surplus.sum(axis=1, keepdims=True) - squad.surplus, half_life)


@FEATURES.add_each(half_life=(1, 5))
def freed_by_partners(squad: SquadHistory, half_life: float) -> Floats:
    """How much less competition he will have from those whom he substitutes for."""
    return squad.when_able(squad.surplus @ squad.swaps.T, half_life)


@FEATURES.add_each(sharpness=(2.5, 6))
def share_in_like_games(squad: SquadHistory, sharpness: float) -> Floats:
    """His share of the games with much the same team-mates."""
    return squad.in_like_games(squad.past.shares, sharpness, squad.role)


@FEATURES.add
def starts_in_like_games(squad: SquadHistory) -> Floats:
    """How often he started the games with much the same team-mates."""
    return squad.in_like_games(squad.started, 6, squad.starts_elsewhere)


@FEATURES.add_each(half_life=(1, 4, 16))
def attendance(squad: SquadHistory, half_life: float) -> Floats:
    """How many of the team's games he played in."""
    return squad.in_team_games(squad.played, half_life, squad.games_elsewhere > 0)


@FEATURES.add_each(half_life=(1, 6))
def share_of_team_games(squad: SquadHistory, half_life: float) -> Floats:
    """His contested share of the team's games, those that he missed included."""
    return squad.in_team_games(squad.past.contested, half_life, squad.prior)


@FEATURES.add_each(games=(0, 1))
def missed_exactly(squad: SquadHistory, games: int) -> np.ndarray:
    """Whether it is this many games since he played."""
    return np.asarray(squad.missed == games)


@FEATURES.add
def games_missed(squad: SquadHistory) -> Floats:
    """The log of the games since he played."""
    return np.asarray(np.log1p(squad.missed))


@FEATURES.add
def games_away(squad: SquadHistory) -> Floats:
    """The log of the games since he could play, unless he is said to be back."""
    return np.asarray(np.log1p(squad.away - squad.skipped))


@FEATURES.add
def absence_ended(squad: SquadHistory) -> Floats:
    """The log of the length of the absence from which he is back. One who comes from another team had none."""
    return np.where(squad.is_arriving, 0, np.log1p(squad.skipped))


@FEATURES.add
def role_resumed(squad: SquadHistory) -> Floats:
    """`absence_ended` times his role."""
    return absence_ended(squad) * squad.role


@FEATURES.add
def easing_in(squad: SquadHistory) -> Floats:
    """The log of the games that he missed just before his last one."""
    return np.asarray(np.log1p((~squad.listed & (squad.later_played == 1)).sum(axis=0)))


@FEATURES.add
def games_played(squad: SquadHistory) -> Floats:
    """The log of his games for the team."""
    return np.asarray(np.log1p(squad.played.sum(axis=0)))


@FEATURES.add
def season_attendance(squad: SquadHistory) -> Floats:
    """His games as a share of the team's."""
    return np.asarray(squad.played.sum(axis=0) / np.maximum(squad.games - squad.skipped, 1))


@FEATURES.add
def is_new(squad: SquadHistory) -> np.ndarray:
    """Whether he has yet to play for the team."""
    return np.asarray(~squad.played.any(axis=0))


@FEATURES.add
def games_elsewhere(squad: SquadHistory) -> Floats:
    """The log of his games for other teams."""
    return np.asarray(np.log1p(squad.games_elsewhere))


@FEATURES.add
def share_brought(squad: SquadHistory) -> Floats:
    """His latest share with another team this season, fading as he plays for this one."""
    return np.asarray(squad.elsewhere("shares", 4, 0.0) * squad.freshness * squad.was_traded)


@FEATURES.add
def share_last_season(squad: SquadHistory) -> Floats:
    """His latest share in the prior season, if he has no game in this one."""
    return np.asarray(squad.elsewhere("shares", 4, 0.0) * ~squad.was_traded)


@FEATURES.add
def games_waiting(squad: SquadHistory) -> Floats:
    """The log of the games that he could have played in since he came, if he has yet to play."""
    return np.asarray(np.log1p(squad.before_debut.sum(axis=0)) * squad.is_arriving)


@FEATURES.add
def starts_brought(squad: SquadHistory) -> Floats:
    """How often he started for another team this season, fading as he plays for this one."""
    return np.asarray(squad.starts_elsewhere * squad.freshness * squad.was_traded)


@FEATURES.add
def is_out(squad: SquadHistory) -> np.ndarray:
    """Whether he can't play."""
    return squad.context.out


@FEATURES.add
def is_fit(squad: SquadHistory) -> np.ndarray:
    """Whether he is said to be able to play."""
    return squad.context.playing


@FEATURES.add
def expected_role(squad: SquadHistory) -> Floats:
    """His role, times a first guess at his chance of playing."""
    return np.asarray(squad.expected * squad.role)


@FEATURES.add
def named_starter(squad: SquadHistory) -> np.ndarray:
    """Whether he is said to start."""
    return squad.context.among(squad.context.requests.starters)


@FEATURES.add
def named_reserve(squad: SquadHistory) -> np.ndarray:
    """Whether five others are said to start."""
    starters = named_starter(squad)
    return np.asarray(~starters & (starters.sum() == 5))


@FEATURES.add
def began_second_half(squad: SquadHistory) -> Floats:
    """Whether he began the second half of his last game, which foretells a change of starters."""
    return np.asarray(squad.last_rotation[:, SECOND_HALF])


@FEATURES.add_each(quarter=(1, 2, 3, 4))
def last_game_in(squad: SquadHistory, quarter: int) -> Floats:
    """His share of a quarter of his last game."""
    return np.asarray(np.array_split(squad.last_rotation, 4, axis=1)[quarter - 1].mean(axis=1))


@FEATURES.add_each(eighth=(1, 2, 3, 4, 5, 6, 7, 8))
def usually_in(squad: SquadHistory, eighth: int) -> Floats:
    """His usual share of an eighth of the game."""
    first, last = (round(len(MARKS) * edge / 8) for edge in (eighth - 1, eighth))
    return np.asarray(squad.rotation[:, first:last].mean(axis=1))


@FEATURES.add
def team_games(squad: SquadHistory) -> float:
    """The log of the team's games."""
    return float(np.log1p(squad.games))


@FEATURES.add
def season_played(squad: SquadHistory) -> float:
    """The share of the regular season that is played."""
    return season_progress(squad.context)


@FEATURES.add
def season_ending(squad: SquadHistory) -> float:
    """How far the season is into its last tenth, when teams rest players."""
    return max(season_progress(squad.context) - 0.9, 0)


@FEATURES.add
def horizon(squad: SquadHistory) -> float:
    """The log of the games forecast."""
    return float(np.log(min(squad.context.horizon, 82)))


@FEATURES.add
def one_game(squad: SquadHistory) -> bool:
    """Whether the forecast is of one game."""
    return squad.context.horizon == 1


@FEATURES.add
def list_is_complete(squad: SquadHistory) -> bool:
    """Whether it is known just who can play."""
    return squad.context.complete


@FEATURES.add
def past_lists(squad: SquadHistory) -> float:
    """For what share of the last five games it is known who could play."""
    return float(squad.past.has_list[-5:].sum() / 5)


@FEATURES.add
def team_form(squad: SquadHistory) -> float:
    """The team's mean margin, shrunk by ten games."""
    return float(squad.past.margins.sum() / (squad.games + 10))


@FEATURES.add
def last_margin(squad: SquadHistory) -> float:
    """How lopsided its last game was."""
    return float(np.abs(squad.past.margins[-1:]).sum())


@FEATURES.add
def roles_to_fit(squad: SquadHistory) -> float:
    """The sum of the roles of those expected to play. Above five, some must give way."""
    return float(squad.expected @ squad.role)


@FEATURES.add
def starters_to_fit(squad: SquadHistory) -> float:
    """How many of those expected to play have lately started."""
    return float(squad.expected @ squad.when_able(squad.started, 1))


def season_progress(context: ForecastContext) -> float:
    length = context.past.season_length or 0
    if not context.played:
        return 0.0
    return context.played / length if context.played < length else MID_SEASON


def swap_shares(past: History) -> Floats:
    """[player, player] the share of his substitutions that are with each team-mate."""
    swaps = np.tensordot(fading(len(past.shares), 20), past.swaps, 1)
    return np.asarray(swaps / (swaps.sum(axis=1, keepdims=True) + 1))


def togetherness(past: History, half_life: float) -> Floats:
    """[player, player] their time together, over what their minutes alone would give."""
    weights = fading(len(past.shares), half_life)
    by_chance = 0.85 * (past.shares.T * weights) @ past.shares
    return np.asarray((np.tensordot(weights, past.together, 1) + 0.1) / (by_chance + 0.1))


def rivals(past: History) -> Floats:
    """[player, player] those who seldom share the court with him play his position."""
    apart = np.maximum(1 - togetherness(past, 30), 0) ** 2
    return np.asarray(apart / (apart.sum(axis=1, keepdims=True) + 0.2))


def _openness(squad: SquadHistory) -> float:
    """Even a settled NBA team has had about log(games) debuts since its first game. A school team may have none."""
    debuts = np.count_nonzero(squad.played.any(axis=0) & ~squad.played[:1].any(axis=0))
    return min((debuts + 0.1) / (float(np.log(max(squad.games, 1))) + 0.1), 1.0)


def _later(marked: np.ndarray) -> np.ndarray:
    """[game, player] how many of his marked games came after this one."""
    return np.asarray(marked.sum(axis=0) - marked.cumsum(axis=0))


def _mean(values: np.ndarray, weights: np.ndarray, default: np.ndarray | float) -> Floats:
    """Each player's weighted mean over games, which falls back on `default` as the weights vanish."""
    return np.asarray(((values * weights).sum(axis=0) + 0.05 * default) / (weights.sum(axis=0) + 0.05))
