"""Who is fit: each player's chance of being able to play, from a status if he has one, or else from his record."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.minutes.context import ForecastContext
from lineups.minutes.features import Features
from lineups.minutes.layers import Weights, availability_network, side_by_side
from lineups.season.calendar import days_between
from lineups.team.careers import Career, team_days
from lineups.team.history import fading
from lineups.team.rosters import PRIOR_SEASON, Member
from scrapers.game import MoveSource

# The share of a game taken for a player with no history anywhere.
UNKNOWN_ROLE = 0.15
SUMMER_TRANSACTIONS = 400
NO_MEMBER = Member("", "", "")


class Attendance:
    """What the features of both player networks share. Arrays are [game, player] or [player]."""

    def __init__(self, context: ForecastContext) -> None:
        self.context, self.past = context, context.past
        self.games, self.size = self.past.shares.shape
        self.played = self.past.shares > 0
        self.members = [context.members.get(key, NO_MEMBER) for key in context.players]
        since = [member.since or "9" for member in self.members]
        self.with_team = (self.past.dates[:, None] >= np.array(since, str)) | (self.played.cumsum(axis=0) > 0)
        self.later_played = later(self.played)
        self.absent = self.with_team & ~self.played & (self.later_played == 0)
        self.missed = self.absent.sum(axis=0)
        self.is_new = np.asarray(~self.played.any(axis=0))

    @cached_property
    def careers(self) -> list[Career]:
        """Each player's games for any team, from the prior season on."""
        pairs = zip(self.context.prior_careers, self.context.careers, strict=True)
        return [Career(*map(np.concatenate, zip(*pair, strict=True))) for pair in pairs]

    @cached_property
    def usual(self) -> Floats:
        """His share of the games that he played in, for any team."""
        return recent(self.careers, "shares", 8, UNKNOWN_ROLE)

    @cached_property
    def missed_elsewhere(self) -> Floats:
        """The games that his last team played without him before he came, if he has yet to play for this one."""
        days = team_days(self.context.league.season)
        joined = np.append(self.past.days, self.context.day)[self.games - self.with_team.sum(axis=0)]
        missed = np.zeros(self.size)
        for place, career in enumerate(self.context.careers):
            if len(career.days) and career.teams[-1] != self.context.team:
                own = days[career.teams[-1]]
                missed[place] = np.count_nonzero((career.days[-1] < own) & (own < joined[place]))
        return missed


FEATURES: Features[Attendance] = Features()


def p_available(networks: Sequence[Weights], context: ForecastContext) -> Floats:
    """Each player's expected share of the horizon's games in which he can play."""
    requests = context.requests
    chances = np.zeros(len(context.players))
    if not context.complete:
        features = FEATURES.stack(Attendance(context), chances.shape).T
        chances = availability_network(side_by_side(networks), features).mean(axis=0)
    if context.horizon == 1:
        chances = np.where(context.among(requests.fit), 1.0, chances)
    given = [requests.chances.get(key, own) for key, own in zip(context.players, chances, strict=True)]
    return np.where(context.out, 0.0, given)


def attendance_table(context: ForecastContext, chances: Floats) -> pd.DataFrame:
    """A row for each player, by id and the busiest first.

    Columns: `player`, whether he is `on_team`, his `usual_seconds` when he plays, `games_missed` in a row, the
    `p_available` of `chances`, and whether he is `in_doubt`: he is in the rotation, and may well be out again.
    """
    record = Attendance(context)
    missed = record.missed + record.missed_elsewhere
    # Without a game this season, a player with next to no chance has more likely left than been hurt.
    is_here = np.array([len(career.days) > 0 for career in context.careers], dtype=bool) | (chances > 0.05)
    is_missed = (record.usual >= 0.25) & ((1 - chances) * record.usual >= 0.1)
    table = {
        "player": [context.league.names.get(key) or context.requests.signings.get(key, key) for key in context.players],
        "on_team": context.on_team,
        "usual_seconds": record.usual * context.game_seconds,
        "games_missed": missed.astype(int),
        "p_available": chances,
        "in_doubt": ~context.out & is_here & (missed > 0) & is_missed,
    }
    rows = pd.DataFrame(table, pd.Index(context.players, name="player_id", dtype="str"))
    return rows.sort_values(["on_team", "usual_seconds"], ascending=False, kind="stable")


@FEATURES.add_each(half_life=(1, 4, 16))
def attendance(record: Attendance, half_life: float) -> Floats:
    """How many of the team's games he has played in since he came."""
    return weighted(record.played, record.with_team * fading(record.games, half_life)[:, None], 0.5)


@FEATURES.add_each(games=(0, 1, 2))
def missed_exactly(record: Attendance, games: int) -> np.ndarray:
    """Whether it is this many games since he played."""
    return np.asarray(record.missed == games)


@FEATURES.add
def games_missed(record: Attendance) -> Floats:
    """The log of the games since he played, or since he came."""
    return np.asarray(np.log1p(record.missed))


@FEATURES.add
def rest_nights_missed(record: Attendance) -> Floats:
    """The share of those games that were the regular season's last."""
    return np.asarray(record.past.final_games @ record.absent.astype(float) / np.maximum(record.missed, 1))


@FEATURES.add
def missed_second_night(record: Attendance) -> np.ndarray:
    """Whether all that he has missed is the second of two games in two days, on which teams rest players."""
    dates = record.past.dates[-2:]
    return np.asarray((record.missed == 1) & (len(dates) == 2 and all(dates) and days_between(*dates) == 1))


@FEATURES.add
def left_early(record: Attendance) -> Floats:
    """How far short of his usual share he fell in his last game, as one does who is hurt in it."""
    return np.asarray(np.maximum(record.usual - career_share(record, 0.3), 0))


@FEATURES.add
def games_missed_elsewhere(record: Attendance) -> Floats:
    """The log of the games that he missed just before he came."""
    return np.asarray(np.log1p(record.missed_elsewhere))


@FEATURES.add
def last_absence(record: Attendance) -> Floats:
    """The log of the games that he missed just before his last one."""
    return np.asarray(np.log1p((record.with_team & ~record.played & (record.later_played == 1)).sum(axis=0)))


@FEATURES.add
def absences(record: Attendance) -> Floats:
    """How often he misses the game after one that he played."""
    return weighted(~record.played[1:], record.played[:-1] * fading(record.games, 30)[1:, None], 0.1, 5)


@FEATURES.add
def comebacks(record: Attendance) -> Floats:
    """How often he plays the game after one that he missed."""
    return weighted(record.played[1:], (record.with_team & ~record.played)[:-1], 0.3, 3)


@FEATURES.add_each(half_life=(0.3, 2, 8))
def career_share(record: Attendance, half_life: float) -> Floats:
    """His share of the games that he played in, for any team."""
    return recent(record.careers, "shares", half_life, UNKNOWN_ROLE)


@FEATURES.add_each(half_life=(2, 20))
def career_starts(record: Attendance, half_life: float) -> Floats:
    """How often he started them."""
    return recent(record.careers, "starts", half_life, 0)


@FEATURES.add
def scoring(record: Attendance) -> Floats:
    """How much more of his teams' points he has scored than his time would give."""
    return recent(record.careers, "scoring", 25, 0, 3)


@FEATURES.add
def career_games(record: Attendance) -> Floats:
    """The log of his games in this season and the last."""
    return np.log1p([len(career.days) for career in record.careers])


@FEATURES.add
def is_new(record: Attendance) -> np.ndarray:
    """Whether he has yet to play for the team this season."""
    return np.asarray(record.is_new)


@FEATURES.add
def games_with_team(record: Attendance) -> Floats:
    """The log of the team's games since he came."""
    return np.asarray(np.log1p(record.with_team.sum(axis=0)))


@FEATURES.add
def games_last_season(record: Attendance) -> Floats:
    """His games in the prior season, as a share of the most that any team-mate played."""
    games = np.array([np.count_nonzero(~career.playoffs) for career in record.context.prior_careers])
    return np.asarray(games / max(games.max(), 1))


@FEATURES.add
def ended_last_season_out(record: Attendance) -> Floats:
    """The log of the games that he missed as the prior season ended, if he has none in this one."""
    context, missed = record.context, np.zeros(record.size)
    days = team_days(context.league.prior) if context.league.prior else {}
    for place, (last, own) in enumerate(zip(context.prior_careers, context.careers, strict=True)):
        if len(last.days) and not len(own.days):
            missed[place] = np.count_nonzero(days[last.teams[-1]] > last.days[-1])
    return np.log1p(missed)


@FEATURES.add
def is_unconfirmed(record: Attendance) -> np.ndarray:
    """Whether only the prior season puts him on the team. His contract may have run out."""
    return np.array([member.source == PRIOR_SEASON for member in record.members])


@FEATURES.add
def just_traded(record: Attendance) -> Floats:
    """Whether a trade is the last that was heard of him, fading over the days that it takes to arrive."""
    today = record.context.date
    days = [
        days_between(one.since or today, today) if one.source == MoveSource.TRADE else np.inf for one in record.members
    ]
    return np.asarray(np.exp(-np.array(days) / 3))


@FEATURES.add_each(kind=("ten-day", "two-way", "rookie"))
def contract(record: Attendance, kind: str) -> np.ndarray:
    """Whether his contract is of this kind."""
    return np.array([member.contract == kind for member in record.members])


@FEATURES.add
def players_ahead(record: Attendance) -> Floats:
    """How many on the team usually play more."""
    return np.asarray((record.usual[:, None] < record.usual) @ record.context.on_team.astype(float))


@FEATURES.add
def is_fit(record: Attendance) -> np.ndarray:
    """Whether he is said to be able to play."""
    return record.context.playing


@FEATURES.add
def is_reported(record: Attendance) -> bool:
    """Whether the team's injury report is in hand, and he is not on it."""
    return record.context.requests.reported


@FEATURES.add
def is_cleared(record: Attendance) -> Floats:
    """Whether the report lacks him although he is surely on the team, times how long he has been away."""
    is_sure = ~is_unconfirmed(record) * (1 - transactions_are_stale(record)) * is_reported(record)
    return np.asarray(is_sure * np.minimum(record.missed + record.missed_elsewhere, 3) * record.usual)


@FEATURES.add
def has_prior(record: Attendance) -> bool:
    """Whether there is a prior season."""
    return record.context.league.prior is not None


@FEATURES.add
def transactions_are_stale(record: Attendance) -> float:
    """From 0, if the league's transactions are known up to now, to 1 if none are from the last two months."""
    return min(record.context.league.rosters.days_without_transactions(record.context.date) / 60, 1)


@FEATURES.add
def transactions_known(record: Attendance) -> float:
    """How many of the season's transactions are known, as a share of those of a whole summer."""
    return min(record.context.league.rosters.transactions_by(record.context.date) / SUMMER_TRANSACTIONS, 1)


@FEATURES.add
def team_games(record: Attendance) -> float:
    """The log of the team's games."""
    return float(np.log1p(record.games))


@FEATURES.add
def season_played(record: Attendance) -> float:
    """The share of the regular season that is played."""
    return record.context.season_played


@FEATURES.add
def season_ending(record: Attendance) -> float:
    """How far the regular season is into its last tenth, when teams rest players."""
    return max(season_played(record) - 0.9, 0) * (not record.context.is_playoffs)


@FEATURES.add
def is_playoffs(record: Attendance) -> bool:
    """Whether the next game is a playoff game."""
    return record.context.is_playoffs


@FEATURES.add
def standing_in_playoffs(record: Attendance) -> Floats:
    """For a playoff game, his usual share if he played in the team's last."""
    return np.asarray(record.usual * (record.missed == 0) * record.context.is_playoffs)


@FEATURES.add
def played_yesterday(record: Attendance) -> bool:
    """Whether the one game forecast is known to be the second in two days."""
    today, last = record.context.when.date, record.past.dates[-1] if record.games else ""
    return bool(today and last and record.context.horizon == 1 and days_between(last, today) == 1)


@FEATURES.add
def horizon(record: Attendance) -> float:
    """The log of the games forecast."""
    return float(np.log(min(record.context.horizon, 82)))


@FEATURES.add
def team_form(record: Attendance) -> float:
    """The team's mean margin, shrunk by ten games."""
    return float(record.past.margins.sum() / (record.games + 10))


@FEATURES.add
def last_margin(record: Attendance) -> float:
    """How lopsided its last game was."""
    return float(np.abs(record.past.margins[-1:]).sum())


@FEATURES.add
def team_volatility(record: Attendance) -> float:
    """The log of how much of the team's time changes hands from one game to the next."""
    changes = np.abs(np.diff(record.past.shares[-10:], axis=0)).sum(axis=1)
    return float(np.log((changes.sum() + 0.3) / (len(changes) + 0.2) + 0.05))


def later(marked: np.ndarray) -> np.ndarray:
    """[game, player] how many of his marked games came after this one."""
    return np.asarray(marked.sum(axis=0) - marked.cumsum(axis=0))


def weighted(
    values: np.ndarray, weights: np.ndarray, default: np.ndarray | float, default_weight: np.ndarray | float = 0.05
) -> Floats:
    """Each player's weighted mean over games, which falls back on `default` as the weights vanish."""
    return np.asarray(
        ((values * weights).sum(axis=0) + default_weight * default) / (weights.sum(axis=0) + default_weight)
    )


def recent(careers: list[Career], field: str, half_life: float, default: float, default_weight: float = 0.05) -> Floats:
    """Each career's mean of one of its fields, with the latest games counting for most."""
    weights = fading(max(len(career.days) for career in careers), half_life)
    sums = np.array([weights[len(weights) - len(career.days) :] @ getattr(career, field) for career in careers])
    totals = np.append(0, weights[::-1].cumsum())[[len(career.days) for career in careers]]
    return np.asarray((sums + default_weight * default) / (totals + default_weight))
