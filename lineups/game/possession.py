"""One play between two fives. Each count goes to a player on court, in proportion to his weight."""

from random import gammavariate, random

from lineups.game.compiling import compiled
from lineups.game.fouls import SPARE, part_of_game
from lineups.game.jump import draw
from lineups.game.records import Side, find_five, has, period_left, period_length, time_left
from lineups.possessions import plays
from lineups.possessions.plays import (
    BUZZER,
    ENDINGS,
    FREE_THROWS,
    LENGTHS,
    LIVE,
    OUT_OF_BOUNDS,
    SIDE_FOUL,
    STOPPAGE,
    THREE,
    TIMEOUT,
    TRIP,
    TURNOVER,
    TWO,
    WHISTLE,
    Attack,
)
from lineups.possessions.tallies import KINDS
from lineups.possessions.weights import (
    ASSISTS,
    BLOCKS,
    COUNTS,
    DEFENSIVE_REBOUNDS,
    FOULS,
    FREE_THROWS_MADE,
    OFFENSIVE_REBOUNDS,
    RATES,
    STEALS,
    THREES,
    THREES_MADE,
    TRIPS,
    TURNOVERS,
    TWOS,
    TWOS_MADE,
)

MADE_TWO, MISSED_TWO, MADE_THREE, MISSED_THREE, MADE_FREE_THROW, MISSED_FREE_THROW = range(6)
OFFENSIVE_REBOUND, DEFENSIVE_REBOUND, ASSIST, STEAL, BLOCK, LOST_BALL, FOUL = range(6, len(KINDS))
SUREST = 0.95  # no shot, assist or block is likelier

situation, play_seconds = compiled(plays.situation), compiled(plays.play_seconds)
per_attempt, make_scale, game_part = compiled(plays.per_attempt), compiled(plays.make_scale), compiled(part_of_game)


@compiled
def draw_weights(side: Side) -> None:
    """Counts vary from game to game by more than chance among the five would make them."""
    for player in range(side.squad.size):
        for rate in range(RATES):
            spread = side.chain.spread[rate] if rate < COUNTS and has(side.state.able, player) else 0.0
            luck = gammavariate(1 / spread, spread) if spread else 1.0
            side.work.weights[player, rate] = side.squad.weights[player, rate] * luck


@compiled
def take_court(side: Side) -> None:
    """Set the `five`, and its `totals` and `levels`."""
    work = side.work
    find_five(side)
    for rate in range(COUNTS):
        work.totals[rate] = 0
        for player in work.five:
            work.totals[rate] += work.weights[player, rate]
        work.levels[rate] = (work.totals[rate] / 5) ** (1 - side.chain.sharing[rate])


@compiled
def size_up(offence: Side, defence: Side) -> None:
    """Set how one five's plays end against the other, with the makes that the ten players' ratings call for."""
    league, work, ours, theirs = offence.setting, offence.work, offence.work.levels, defence.work.levels
    work.endings[TWO], work.endings[THREE] = league.twos * ours[TWOS], league.threes * ours[THREES]
    work.endings[TRIP] = league.trips * ours[TRIPS] * theirs[FOULS]
    turnovers = 1 - league.twos - league.threes - league.trips
    work.endings[TURNOVER] = turnovers * ours[TURNOVERS] * (1 + league.stolen * (theirs[STEALS] - 1))
    attempts = work.endings[TWO] + work.endings[THREE] + work.endings[TRIP] + work.endings[TURNOVER]
    rebound = ours[OFFENSIVE_REBOUNDS] * (1 - (1 - league.rebound) * theirs[DEFENSIVE_REBOUNDS])
    work.rebound = min(max(rebound, 0.05), 0.6)
    attack = Attack(
        work.endings[TWO] / attempts,
        work.endings[THREE] / attempts,
        work.endings[TRIP] / attempts,
        league.two_made * _among_shooters(offence, TWOS, TWOS_MADE),
        league.three_made * _among_shooters(offence, THREES, THREES_MADE),
        league.free_throw_made * _among_shooters(offence, TRIPS, FREE_THROWS_MADE),
        league.and_one * work.totals[TRIPS] / work.totals[TWOS],
        work.rebound,
    )
    points = offence.squad.points
    for place in range(5):
        points += offence.squad.offence[work.five[place]] - defence.squad.defence[defence.work.five[place]]
    work.make_scale = make_scale(per_attempt(attack), points)
    work.pull = work.make_scale - make_scale(per_attempt(attack), points - offence.chain.pull)
    for ending in range(SIDE_FOUL):
        work.endings[ending] /= attempts * offence.chain.usual[ending]
    work.endings[SIDE_FOUL] = league.side_fouls * theirs[FOULS] / offence.chain.usual[SIDE_FOUL]
    work.endings[STOPPAGE] = work.endings[BUZZER] = 1


@compiled
def _among_shooters(side: Side, shots: int, made: int) -> float:
    total = 0.0
    for player in side.work.five:
        total += side.work.weights[player, shots] * side.work.weights[player, made]
    return float(total / side.work.totals[shots])


@compiled
def draw_play(offence: Side) -> tuple[int, int, float]:
    """Its situation, its ending and its seconds."""
    chain, tempo, left = offence.chain, offence.setting.tempo, period_left(offence)
    is_last = offence.game.period >= offence.setting.periods
    row = situation(left, period_length(offence), tempo, is_last, offence.state.lead)
    for ending in range(ENDINGS):
        offence.work.chances[ending] = chain.endings[row, ending] * offence.work.endings[ending]
    ending = draw(offence.work.chances)
    seconds = play_seconds(chain.lengths[row, ending, int(random() * LENGTHS)], left, tempo)
    return row, ending, left if ending == BUZZER else min(float(seconds), left)


@compiled
def end_play(offence: Side, defence: Side, row: int, ending: int) -> int:
    """Credit what happened, and hand over the ball if it is lost. Returns why the ball is dead, or `LIVE`."""
    if ending in (TWO, THREE):
        return _shot(offence, defence, ending, offence.chain.makes[row, ending])
    if ending == TRIP:
        return _free_throws(offence, defence, _one_of(offence, TRIPS), 2)
    if ending == TURNOVER:
        return _turnover(offence, defence)
    if ending == SIDE_FOUL:
        _foul(defence)
        return WHISTLE
    return TIMEOUT


@compiled
def _shot(offence: Side, defence: Side, ending: int, difficulty: float) -> int:
    league, work, is_three = offence.setting, offence.work, ending == THREE
    shooter = _one_of(offence, ending)
    weights = work.weights[shooter]
    skill = league.three_made * weights[THREES_MADE] if is_three else league.two_made * weights[TWOS_MADE]
    if random() >= min(skill * difficulty * (work.make_scale - work.pull * offence.state.lead), SUREST):
        offence.state.counts[shooter, MISSED_THREE if is_three else MISSED_TWO] += 1
        if not is_three and random() < min(league.blocked * defence.work.levels[BLOCKS], SUREST):
            defence.state.counts[_one_of(defence, BLOCKS), BLOCK] += 1
        return _rebound(offence, defence)
    offence.state.counts[shooter, MADE_THREE if is_three else MADE_TWO] += 1
    _score(offence, defence, 3 if is_three else 2)
    _assist(offence, shooter)
    if not is_three and random() < league.and_one * weights[TRIPS] / weights[TWOS]:
        return _free_throws(offence, defence, shooter, 1)
    _hand_over(offence)
    return LIVE


@compiled
def _assist(side: Side, scorer: int) -> None:
    """Nobody assists his own basket, so a player's weight is spread over those that the other four make."""
    league, work, total = side.setting, side.work, 0.0
    shots = league.twos * work.totals[TWOS] + league.threes * work.totals[THREES]
    for place in range(5):
        weights = work.weights[work.five[place]]
        own_shots = (league.twos * weights[TWOS] + league.threes * weights[THREES]) / shots
        work.chances[place] = 0 if work.five[place] == scorer else weights[ASSISTS] / (1 - own_shots)
        total += work.chances[place]
    if random() < min(league.assisted * work.levels[ASSISTS] * total / work.totals[ASSISTS], SUREST):
        side.state.counts[work.five[draw(work.chances[:5])], ASSIST] += 1


@compiled
def _free_throws(offence: Side, defence: Side, shooter: int, shots: int) -> int:
    _foul(defence)
    chance = min(offence.setting.free_throw_made * offence.work.weights[shooter, FREE_THROWS_MADE], SUREST)
    for _ in range(shots):
        made = random() < chance
        offence.state.counts[shooter, MADE_FREE_THROW if made else MISSED_FREE_THROW] += 1
        _score(offence, defence, int(made))
    if made:
        _hand_over(offence)
    else:
        _rebound(offence, defence)
    return FREE_THROWS


@compiled
def _rebound(offence: Side, defence: Side) -> int:
    if period_left(offence) == 0:
        return LIVE
    league, is_kept = offence.setting, random() < offence.work.rebound
    if not is_kept:
        _hand_over(offence)
    if random() < (league.team_offensive_rebounds if is_kept else league.team_defensive_rebounds):
        return OUT_OF_BOUNDS
    if is_kept:
        offence.state.counts[_one_of(offence, OFFENSIVE_REBOUNDS), OFFENSIVE_REBOUND] += 1
    else:
        defence.state.counts[_one_of(defence, DEFENSIVE_REBOUNDS), DEFENSIVE_REBOUND] += 1
    return LIVE


@compiled
def _turnover(offence: Side, defence: Side) -> int:
    league, luck = offence.setting, random()
    _hand_over(offence)
    steals = league.stolen * defence.work.levels[STEALS]
    if random() * (1 - league.stolen + steals) < steals:
        offence.state.counts[_one_of(offence, TURNOVERS), LOST_BALL] += 1
        defence.state.counts[_one_of(defence, STEALS), STEAL] += 1
        return LIVE
    if luck < offence.chain.charges:
        offence.state.counts[_foul(offence), LOST_BALL] += 1
        return WHISTLE
    if luck < 1 - league.team_turnovers:
        offence.state.counts[_one_of(offence, TURNOVERS), LOST_BALL] += 1
    return OUT_OF_BOUNDS


@compiled
def _foul(side: Side) -> int:
    """Who commits it. One who is in trouble takes care."""
    work, state, part = side.work, side.state, game_part(time_left(side), side.setting.regulation)
    for place in range(5):
        player = work.five[place]
        spare = min(max(side.squad.foul_limit - state.fouls[player], 1), SPARE)
        work.chances[place] = work.weights[player, FOULS] * side.chain.care[spare - 1, part]
    player = work.five[draw(work.chances[:5])]
    state.counts[player, FOUL] += 1
    if side.squad.counts_fouls:
        state.fouls[player] += 1
        state.just_fouled = 1 << player
    return int(player)


@compiled
def _one_of(side: Side, rate: int) -> int:
    level = random() * side.work.totals[rate]
    for player in side.work.five:
        level -= side.work.weights[player, rate]
        if level < 0:
            break
    return int(player)


@compiled
def _score(offence: Side, defence: Side, points: int) -> None:
    if not offence.setting.stays_close:
        offence.state.lead += points
        defence.state.lead -= points


@compiled
def _hand_over(side: Side) -> None:
    side.game.ball = 1 - side.game.ball
