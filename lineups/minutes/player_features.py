"""What the player network is told about each player, and about each pair. Times are shares of a game."""

from functools import cached_property

import numpy as np

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.minutes import availability
from lineups.minutes.availability import UNKNOWN_ROLE, Attendance, later, recent, weighted
from lineups.minutes.context import ForecastContext
from lineups.minutes.features import Features
from lineups.minutes.layers import PlayerFeatures
from lineups.team.careers import Career
from lineups.team.history import MARKS, History, fading

SECOND_HALF = len(MARKS) // 2


class SquadHistory(Attendance):
    """What several features share, given each player's chance of being available."""

    def __init__(self, context: ForecastContext, p_available: Floats) -> None:
        super().__init__(context)
        self.p_available, self.started, self.listed = p_available, self.past.on_court[:, :, 0], self.past.listed
        self.games_elsewhere = np.array([len(career.days) for career in self.elsewhere])
        self.prior = recent(self.elsewhere, "shares", 15, UNKNOWN_ROLE)
        self.starts_elsewhere = recent(self.elsewhere, "starts", 10, 0)
        # 1 before his first game for the team this season, and fading with each.
        self.freshness = np.exp(-self.played.sum(axis=0) / 3)
        # A player's own games fade with each further game that he could play, so an injury does not erode his role.
        self.later_listed = later(self.listed)
        weights = self.listed * 0.5 ** (self.later_listed / 5)
        self.role = weighted(self.past.shares, weights, self.prior, 0.05 + self.freshness * (self.games_elsewhere > 0))
        self.used_role = self.when_used(self.past.shares, 8, self.prior)
        self.away = (self.with_team & ~self.listed & (self.later_listed == 0)).sum(axis=0)
        # For someone named as fit, the absence that has just ended is skipped, so that he comes back to his old role.
        self.skipped = self.away * context.playing
        # How much more of each player there was in each game than there will be.
        self.surplus = (self.listed - p_available) * self.used_role
        self.swaps, self.rivals = swap_shares(self.past), rivals(self.past)
        last_game = (self.past.on_court * ((self.later_played == 0) & self.played)[:, :, None]).sum(axis=0)
        self.last_rotation = np.where(self.is_new[:, None], self.rotation, last_game)

    @cached_property
    def elsewhere(self) -> list[Career]:
        """Each player's games in the prior season, and those for other teams in this one."""
        pairs = zip(self.careers, self.context.prior_careers, strict=True)
        return [
            whole.part((whole.teams != self.context.team) | (np.arange(len(whole.days)) < len(prior.days)))
            for whole, prior in pairs
        ]

    def when_able(self, values: np.ndarray, half_life: float, default: Floats | float = 0.0) -> Floats:
        return weighted(values, self.listed * 0.5 ** (self.later_listed / half_life), default)

    def when_used(self, values: np.ndarray, half_life: float, default: Floats | float = 0.0) -> Floats:
        return weighted(values, self.played * 0.5 ** (self.later_played / half_life), default)

    def in_team_games(self, values: np.ndarray, half_life: float, default: np.ndarray) -> Floats:
        age = np.arange(self.games)[::-1, None] - self.skipped
        return weighted(values, (age >= 0) * self.with_team * 0.5 ** (np.abs(age) / half_life), default)

    def in_like_games(self, values: np.ndarray, sharpness: float, default: Floats) -> Floats:
        """Games weigh more as the team-mates who could play in them were those who will."""
        gaps = np.abs(self.surplus * self.used_role)
        unlike = gaps.sum(axis=1, keepdims=True) - gaps
        likeness = np.exp(-sharpness * (unlike - unlike.min(axis=0, initial=9)))
        return weighted(values, self.listed * 0.5 ** (self.later_listed / 12) * likeness, default)

    def rank(self, values: Floats) -> Floats:
        """How many team-mates with a larger value are expected to be available."""
        return np.asarray((values[:, None] < values) @ self.p_available)

    @cached_property
    def rotation(self) -> Floats:
        weights = self.played * 0.5 ** (self.later_played / 4)
        elsewhere = np.repeat(self.prior[:, None], len(MARKS), axis=1)
        elsewhere[:, 0] = elsewhere[:, SECOND_HALF] = self.starts_elsewhere
        on_court = (self.past.on_court * weights[:, :, None]).sum(axis=0) + 0.2 * elsewhere
        return np.asarray(on_court / (weights.sum(axis=0) + 0.2)[:, None])


FEATURES: Features[SquadHistory] = Features()
# Those of the availability network that bear on minutes too.
FEATURES.add_each(kind=("two-way", "rookie"))(availability.contract)
FEATURES.add_each(half_life=(2, 20))(availability.career_starts)
for shared in (
    *(availability.scoring, availability.is_new, availability.games_missed_elsewhere, availability.is_fit),
    *(availability.games_last_season, availability.has_prior, availability.transactions_are_stale),
    *(availability.team_games, availability.season_played, availability.season_ending, availability.is_playoffs),
    *(availability.horizon, availability.team_form, availability.last_margin, availability.team_volatility),
    *(availability.is_reported, availability.transactions_known),
):
    FEATURES.add(shared)


def player_features(context: ForecastContext, p_available: Floats) -> PlayerFeatures:
    squad = SquadHistory(context, p_available)
    # The team is heard in proportion to those who may play, and those who lately did.
    presence = np.maximum(p_available, weighted(squad.played, fading(squad.games, 5)[:, None], 0))
    whole_team = np.tile(presence * squad.used_role / 5, (squad.size, 1))
    return PlayerFeatures(
        FEATURES.stack(squad, (squad.size,)).T,
        np.array([squad.swaps.T, squad.rivals * squad.used_role * 2, whole_team]),
        squad.role,
        squad.rotation,
        p_available,
        np.array([float(not context.complete)]),
    )


@FEATURES.add_each(back=(0, 1))
def latest_share(squad: SquadHistory, back: int) -> Floats:
    """His share of the last game that he could play in, or of one before it."""
    return weighted(squad.past.shares, (squad.later_listed == back) & squad.listed, squad.role)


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
    return np.asarray(squad.missed - squad.skipped == games)


@FEATURES.add
def games_missed(squad: SquadHistory) -> Floats:
    """The log of the games since he played."""
    return np.asarray(np.log1p(squad.missed - squad.skipped))


@FEATURES.add
def games_away(squad: SquadHistory) -> Floats:
    """The log of the games since he could play, unless he is said to be back."""
    return np.asarray(np.log1p(squad.away - squad.skipped))


@FEATURES.add
def absence_ended(squad: SquadHistory) -> Floats:
    """The log of the length of the absence from which he is back."""
    return np.asarray(np.log1p(squad.skipped))


@FEATURES.add
def role_resumed(squad: SquadHistory) -> Floats:
    """`absence_ended` times his role."""
    return absence_ended(squad) * squad.role


@FEATURES.add
def easing_in(squad: SquadHistory) -> Floats:
    """The log of the games that he missed just before his last one."""
    return np.asarray(np.log1p((squad.with_team & ~squad.listed & (squad.later_played == 1)).sum(axis=0)))


@FEATURES.add
def games_played(squad: SquadHistory) -> Floats:
    """The log of his games for the team."""
    return np.asarray(np.log1p(squad.played.sum(axis=0)))


@FEATURES.add
def games_elsewhere(squad: SquadHistory) -> Floats:
    """The log of his games for other teams, and in the prior season."""
    return np.asarray(np.log1p(squad.games_elsewhere))


@FEATURES.add_each(half_life=(3, 25))
def share_elsewhere(squad: SquadHistory, half_life: float) -> Floats:
    """His share of the games that he played for other teams, and in the prior season."""
    return recent(squad.elsewhere, "shares", half_life, 0)


@FEATURES.add
def share_brought(squad: SquadHistory) -> Floats:
    """His share elsewhere, fading as he plays for this team."""
    return np.asarray(share_elsewhere(squad, 10) * squad.freshness)


@FEATURES.add
def starts_brought(squad: SquadHistory) -> Floats:
    """How often he started elsewhere, fading as he plays for this team."""
    return np.asarray(squad.starts_elsewhere * squad.freshness)


@FEATURES.add
def scoring_brought(squad: SquadHistory) -> Floats:
    """`starts_brought`, times how far he scores above his share of the time. It marks out a star from a starter."""
    return np.asarray(starts_brought(squad) * availability.scoring(squad).clip(0))


@FEATURES.add
def star_comes_in(squad: SquadHistory) -> Floats:
    """The square of a starter's scoring, if he is said to be fit and was not in the last game, here or elsewhere."""
    comes_in = squad.context.playing & (squad.is_new | (squad.missed > 0))
    scoring = 10 * availability.scoring(squad).clip(0)
    return np.asarray(comes_in * availability.career_starts(squad, 10) * scoring**2)


@FEATURES.add
def changed_teams(squad: SquadHistory) -> Floats:
    """Whether his games elsewhere were last for another team, fading as he plays for this one."""
    return np.asarray([(career.teams[-1:] != squad.context.team).any() for career in squad.elsewhere] * squad.freshness)


@FEATURES.add
def games_waiting(squad: SquadHistory) -> Floats:
    """The log of the games that he could have played in since he came, if he has yet to play."""
    return np.asarray(np.log1p(squad.listed.sum(axis=0)) * squad.is_new)


@FEATURES.add
def share_before_rest_nights(squad: SquadHistory) -> Floats:
    """His contested share of the games that he could play in, but for the regular season's last."""
    listed = squad.listed & ~squad.past.final_games[:, None]
    return weighted(squad.past.contested, listed * 0.5 ** (later(listed) / 4), squad.prior)


@FEATURES.add
def rest_nights_lately(squad: SquadHistory) -> float:
    """How many of the team's latest games were the regular season's last."""
    return float(fading(squad.games, 2) @ squad.past.final_games)


@FEATURES.add
def playoff_games(squad: SquadHistory) -> float:
    """The log of the team's playoff games so far."""
    return float(np.log1p(squad.past.playoffs.sum()))


@FEATURES.add
def role_in_playoffs(squad: SquadHistory) -> Floats:
    """For a playoff game, how far his share before the rest nights is above a half."""
    return (share_before_rest_nights(squad) - 0.5) * squad.context.is_playoffs


@FEATURES.add
def standing_in_playoffs(squad: SquadHistory) -> Floats:
    """For a playoff game, how far his share of the season's games that he played in is above a half."""
    return (squad.when_used(squad.past.contested, 30, squad.prior) - 0.5) * squad.context.is_playoffs


@FEATURES.add
def rank_by_role(squad: SquadHistory) -> Floats:
    """His place in the rotation, among those expected to be available."""
    return squad.rank(squad.role)


@FEATURES.add
def rank_among_starters(squad: SquadHistory) -> Floats:
    """His place among them by his time, his scoring and how often he starts, for any team. Past eighth is as eighth."""
    claim = availability.career_starts(squad, 10) * (squad.usual + 2 * availability.scoring(squad).clip(0))
    return np.minimum(squad.rank(claim), 7)


@FEATURES.add
def rank_by_scoring(squad: SquadHistory) -> Floats:
    """The log of his place among them as a scorer."""
    return np.asarray(np.log1p(squad.rank(availability.scoring(squad) + squad.usual / 5)))


@FEATURES.add
def debuts(squad: SquadHistory) -> float:
    """The log of how many have had their first game since the team's first. A school team may have none."""
    return float(np.log1p(np.count_nonzero(~squad.is_new & ~squad.played[:1].any(axis=0))))


@FEATURES.add
def chance_available(squad: SquadHistory) -> Floats:
    """His chance of being available."""
    return squad.p_available


@FEATURES.add
def is_out(squad: SquadHistory) -> np.ndarray:
    """Whether he can't play."""
    return np.asarray(squad.p_available == 0)


@FEATURES.add
def is_close(squad: SquadHistory) -> bool:
    """Whether the game is taken to stay close."""
    return squad.context.requests.close


@FEATURES.add
def expected_role(squad: SquadHistory) -> Floats:
    """His role, times his chance of being available."""
    return np.asarray(squad.p_available * squad.role)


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
def roles_to_fit(squad: SquadHistory) -> float:
    """The sum of the roles of those expected to play. Above five, some must give way."""
    return float(squad.p_available @ squad.role)


@FEATURES.add
def starters_to_fit(squad: SquadHistory) -> float:
    """How many of those expected to play have lately started."""
    return float(squad.p_available @ squad.when_able(squad.started, 1))


@memoize()
def swap_shares(past: History) -> Floats:
    """[player, player] the share of his substitutions that are with each team-mate."""
    swaps = np.tensordot(fading(len(past.shares), 20), past.swaps, 1)
    return np.asarray(swaps / (swaps.sum(axis=1, keepdims=True) + 1))


@memoize()
def togetherness(past: History, half_life: float) -> Floats:
    """[player, player] their time together, over what their minutes alone would give."""
    weights = fading(len(past.shares), half_life)
    by_chance = 0.85 * (past.shares.T * weights) @ past.shares
    return np.asarray((np.tensordot(weights, past.together, 1) + 0.1) / (by_chance + 0.1))


@memoize()
def rivals(past: History) -> Floats:
    """[player, player] those who seldom share the court with him play his position."""
    apart = np.maximum(1 - togetherness(past, 30), 0) ** 2
    return np.asarray(apart / (apart.sum(axis=1, keepdims=True) + 0.2))
