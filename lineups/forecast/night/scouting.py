"""What to know of both teams before one game. Each function takes a `GameForecast`, or one of its sides."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from lineups import rotations
from lineups.forecast.one_game.facing import facing
from lineups.forecast.one_game.fixtures import Fixture
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.news import NOT_LISTED
from lineups.forecast.one_game.side import TeamForecast
from lineups.forecast.one_game.slates import Slate
from lineups.game.outcomes import quantiles
from lineups.minutes.margins import worth
from lineups.ratings import CannotRate, Difference, both_ends
from lineups.season import labels
from lineups.season.games import games_with_plays
from lineups.season.units import members
from lineups.team import NO_REQUESTS

STARS, MEETINGS = 2, 6  # how many are listed
GROUPS = {1: 8, 3: 3, 5: 2}  # the same for the busiest groups of each size
# Two fives that meet for less than this many minutes are nothing to act on.
LEAST_MEETING = 1
# A contested game ends within this many points. With fewer such games than this, all the simulated ones count.
CONTESTED, FEWEST_GAMES = 12, 50
NO_GAMES = "The team has not played this season."
BLOWOUT = 20  # points in 48 minutes


def short_names(side: TeamForecast) -> dict[str, str]:
    """Each player by the shortest name that tells him from his team-mates. A newcomer has his whole name."""
    whole, short = side.names, labels.short_names(side.season, side.team)
    now = side.state
    players = now.on_court.union(side.context.players, now.played)
    return {key: short.get(key) or whole.get(key, key) for key in players}


def periods(side: TeamForecast) -> pd.Series:
    """The lengths of the game's periods, as `labels` takes them."""
    rules = side.context.rules
    lengths = {"period_seconds": rules.length(1), "overtime_seconds": rules.length(rules.periods + 1)}
    return pd.Series({"regulation_periods": rules.periods, **lengths})


def on_court(side: TeamForecast) -> pd.DataFrame:
    """[player, minute] the expected share of each minute still to come, the busiest first."""
    rows = pd.DataFrame(side.columns("minute"))
    shares = rows.pivot_table("on_court", "player_id", "minute", sort=False)
    return shares.drop(index="", errors="ignore")


def lead_range(side: TeamForecast) -> pd.DataFrame:
    """The team's lead from now until regulation, or this overtime, ends: `time`, `low`, `median` and `high` (80%)."""
    now, scores = side.state, side.scores
    low, median, high = quantiles(scores.leads.T, side.matchup.weights, [0.1, 0.5, 0.9])
    table = pd.DataFrame({"time": scores.times, "low": low, "median": median, "high": high})
    known = pd.DataFrame([[now.time, now.lead, now.lead, now.lead]], columns=table.columns)
    return table if now.lead is None else pd.concat([known, table], ignore_index=True)


def likely_fives(game: GameForecast) -> pd.DataFrame:
    """Each team's five likeliest `Starters` and `Closers` of a close game: `team`, `role`, the player and `chance`."""
    rows = []
    for side in game:
        players = side.players().query("player_id != ''")
        for role, column in (("Starters", "start_chance"), ("Closers", "clutch_chance")):
            five = players.nlargest(5, column)[["team", "player_id", "player", column]]
            rows.append(five.rename(columns={column: "chance"}).assign(role=role))
    return pd.concat(rows, ignore_index=True)[["team", "role", "player_id", "player", "chance"]]


def stars(game: GameForecast) -> list[str]:
    """The ids of each team's leading scorers among those likely to play or, without box scores, of its busiest."""
    leaders = []
    for side in game:
        players = side.box().query("player_id != '' and play_chance >= 0.5")
        by = "points_if_playing" if players["points"].notna().any() else "predicted_seconds"
        leaders += players.nlargest(STARS, by)["player_id"].tolist()
    return leaders


def star_rests(game: GameForecast, players: Collection[str] | None = None) -> pd.DataFrame:
    """When some players are expected to sit, and the five likeliest to be on then for each team.

    Only games in which he plays, and which end within `CONTESTED` points, count: in a blowout everyone sits.

    game: a game's forecast.
    players: ids, of either team. By default, each team's two leading scorers.
    """
    players = stars(game) if players is None else players
    rows = []
    for side in game:
        rival = next((other for other in game if other is not side), None)
        theirs = _in_contested_games(rival) if rival else None
        for star in _who_may_play(side, players):
            shares, name = _in_contested_games(side, star), side.names[star]
            for minutes in _runs(shares.T[star] < 0.5):
                when = f"{labels.minute_name(periods(side), minutes[0] - 1)} to {_end_of(side, minutes[-1])}"
                others = _five(rival, theirs[minutes]) if rival and theirs is not None else None
                rows.append((side.team, name, when, len(minutes), _five(side, shares.drop(star)[minutes]), others))
    return pd.DataFrame(rows, columns=["team", "player", "when", "minutes", "own_five", "other_five"])


def news_line(game: GameForecast, side: TeamForecast) -> str:
    """Such as "Holiday (Questionable), Horford (Out)", for those of the team whose status is worth a mention."""
    names, words = short_names(side), game.slate.statuses(side.team)
    mentioned = [key for key, word in words.items() if key in names and word not in (NOT_LISTED, "Available")]
    return ", ".join(f"{names[key]} ({words[key]})" for key in mentioned)


def unit_meetings(game: GameForecast) -> pd.DataFrame:
    """The pairs of units expected to share most `minutes`. Each `rating` is the sum of its players' net ratings."""
    own, rival = game
    pairs = facing(own, rival, "lineup").query("lineup != '' and opponent_lineup != ''").head(MEETINGS)
    table = pairs[["team", "opponent", "lineup", "opponent_lineup"]].assign(minutes=pairs["seconds"] / 60)
    for side, prefix in ((own, ""), (rival, "opponent_")):
        names, order = short_names(side), side.players()["player_id"].tolist()
        units = [sorted(members(unit), key=order.index) for unit in table[f"{prefix}lineup"]]
        table[f"{prefix}unit"] = [", ".join(names[key] for key in unit) for unit in units]
        net = _net_ratings(side)
        table[f"{prefix}rating"] = [np.nan if net is None else net[unit].sum() for unit in units]
    return table.assign(edge=table["rating"] - table["opponent_rating"]).reset_index(drop=True)


def head_to_head(game: GameForecast, players: Collection[str] | None = None) -> pd.DataFrame:
    """How the first team's busiest players, threes and fives have done against the other in this season's games.

    Each `unit` has its `minutes` and `plus_minus` `against` the whole team, and with each of some of its players on.

    game: a game's forecast.
    players: ids, of which the other team's count. By default, its two leading scorers.
    """
    side, rival = game[0], game[-1]
    columns = ["team", "lineup", "unit", "against", "games", "minutes", "plus_minus"]
    earlier = side.context.league.games(side.team).games.iloc[: side.context.played]
    if (earlier := earlier[earlier["opponent"] == rival.team]).empty:
        return pd.DataFrame(columns=columns)
    meetings = side.context.games.part(earlier)
    parts = {labels.team_name(side.season, rival.team): meetings}
    for key in _who_may_play(rival, stars(game) if players is None else players):
        if not games_with_plays(side.season).isdisjoint(earlier["game_id"]) and (part := meetings.against([key], [])):
            parts[short_names(rival)[key]] = part
    tables, names = [], short_names(side)
    tonight = set(side.players().query("play_chance >= 0.5")["player_id"])
    for size, count in GROUPS.items():
        groups = pd.concat(rotations.combinations(part, size).assign(against=name) for name, part in parts.items())
        busiest = [unit for unit in groups["lineup"].unique() if tonight.issuperset(members(unit))][:count]
        tables += [groups[groups["lineup"] == unit] for unit in busiest]
    if not tables:
        return pd.DataFrame(columns=columns)
    table: pd.DataFrame = pd.concat(tables, ignore_index=True).assign(team=side.team)
    table["unit"] = [", ".join(names[key] for key in members(unit)) for unit in table["lineup"]]
    return table.reindex(columns=columns)


def side_by_side(results: pd.DataFrame) -> pd.DataFrame:
    """`head_to_head` with a row for each group, which says such as "+7 in 31 min" under each whom it met."""
    words = [
        f"{minutes:.0f} min" if pd.isna(points) else f"{points:+.0f} in {minutes:.0f} min"
        for points, minutes in zip(results["plus_minus"], results["minutes"], strict=True)
    ]
    table = results.assign(words=words).pivot_table("words", "unit", "against", aggfunc="first", sort=False)
    return table.add_prefix("v ").rename_axis(index="Ours", columns=None).reset_index()


def habits(game: GameForecast) -> pd.DataFrame:
    """What each coach has done in foul trouble and in blowouts: `team`, `situation` and the `habit` in words."""
    rows = [
        (side.team, situation, habit)
        for side in game
        for situation, habit in (("Foul trouble", _in_foul_trouble(side)), ("Blowouts", _in_blowouts(side)))
    ]
    return pd.DataFrame(rows, columns=["team", "situation", "habit"])


def changes(tonight: Slate, team: str, games: list[Fixture]) -> pd.DataFrame:
    """A team's minutes without and with the user's requests, and those of any team that gave it a player or took one.

    `worth_points` is what the requests add to that team's margin. A team that is in none of the night's `games` plays
    an average one.
    """

    def takes_from(taker: str, giver: str) -> bool:
        named = tonight.requests.get(taker, NO_REQUESTS).named_in
        return bool(named) and not named.isdisjoint(tonight.team_news(giver).players)

    others = [side for side in tonight.league.teams if side != team]
    tables = []
    for side in (team, *(side for side in others if takes_from(team, side) or takes_from(side, team))):
        game = tonight.game_of(side, games)
        tables.append(_change(*(slate.forecast(game, side)[0] for slate in (replace(tonight, requests={}), tonight))))
    return pd.concat(tables, ignore_index=True)


def _change(before: TeamForecast, after: TeamForecast) -> pd.DataFrame:
    first, second = (side.players().set_index(["team", "player_id", "player"]) for side in (before, after))
    seconds = {"minutes_before": first["predicted_seconds"], "minutes_after": second["predicted_seconds"]}
    table = pd.DataFrame(seconds).fillna(0) / 60
    table = table[table.any(axis=1)].assign(change_minutes=table["minutes_after"] - table["minutes_before"])
    points = Difference(np.nan, np.nan, np.nan)
    with suppress(CannotRate):
        points = worth(after.context, before.context.requests)
    table = table.assign(worth_points=points.points, worth_low_points=points.low, worth_high_points=points.high)
    return table.sort_values("change_minutes", key=abs, ascending=False).reset_index()


def _net_ratings(side: TeamForecast) -> pd.Series | None:
    """On the scale on which five players' add up to what is expected of their unit."""
    if not (ratings := side.context.league.ratings_if_any(side.context.day)):
        return None
    net = pd.Series(both_ends(ratings, side.context.players).sum(axis=1), side.context.players)
    return net * ratings.damping * ratings.shown


def _who_may_play(side: TeamForecast, players: Collection[str]) -> list[str]:
    outcomes = side.outcomes
    plays = dict(zip(outcomes.squad.players, outcomes.weights @ outcomes.seconds, strict=True))
    return [key for key in players if plays.get(key)]


def _in_contested_games(side: TeamForecast, playing: str | None = None) -> pd.DataFrame:
    """As `on_court`, in the simulated games that stay contested and that a given player plays in."""
    outcomes = side.outcomes
    weights = outcomes.weights
    if playing:
        weights = weights * (outcomes.seconds[:, outcomes.squad.players.index(playing)] > 0)
    contested = np.abs(side.scores.final) <= CONTESTED
    if np.count_nonzero(weights * contested) >= FEWEST_GAMES:
        weights = weights * contested
    shares = replace(outcomes, weights=weights / weights.sum()).by_minute()
    table = pd.DataFrame(shares, outcomes.squad.players, range(1, shares.shape[1] + 1))
    return table.drop(index="", errors="ignore")


def _five(side: TeamForecast, shares: pd.DataFrame) -> str:
    names = short_names(side)
    return ", ".join(names[str(key)] for key in shares.mean(axis=1).nlargest(5).index)


def _runs(resting: pd.Series) -> Iterator[list[int]]:
    for is_resting, minutes in groupby(resting.index, resting.__getitem__):
        if is_resting:
            yield list(minutes)


def _end_of(side: TeamForecast, minute: int) -> str:
    """The clock as a minute ends, counted from 1."""
    rules = side.context.rules
    period = min(int((minute * 60 - 1) // rules.length(1)) + 1, rules.periods)
    return f"{labels.period_name(period, rules.periods)} {labels.clock(max(rules.end(period) - minute * 60, 0))}"


def _in_foul_trouble(side: TeamForecast) -> str:
    if not side.context.played:
        return NO_GAMES
    if side.context.games.games["foul_limit"].isna().all():
        return "The records have no fouls."
    cases = rotations.foul_trouble(side.context.games).query("starter")
    if cases.empty:
        return "No starter has been in foul trouble."
    counts = cases.groupby(["period", "fouls", "situation"])["taken_out"].agg(["sum", "size"])
    usual = counts.nlargest(4, "size").sort_index()
    parts = [
        f"{out} of {times} times for {name[:1].lower()}{name[1:]}" for (_, _, name), out, times in usual.itertuples()
    ]
    rest = f" He then sits about {cases['minutes_out'].median():.0f} minutes." if cases["taken_out"].any() else ""
    return f"A starter was taken out {', '.join(parts)}.{rest}"


def _in_blowouts(side: TeamForecast) -> str:
    context, past = side.context, side.context.past
    if not context.played:
        return NO_GAMES
    if context.games.games["home_points"].isna().all():
        return "The records have no scores."
    points = round(BLOWOUT * context.game_seconds / 2880)
    tonight = f"Tonight's chance of one is {side.matchup.weights @ (np.abs(side.scores.final) >= points):.0%}."
    lopsided = np.abs(past.margins * past.lengths / 60).round() >= points
    if lopsided.all() or not lopsided.any():
        return f"{'Every' if lopsided.any() else 'No'} game has been decided by {points} or more. {tonight}"
    starters = (past.shares * past.on_court[:, :, 0]).sum(axis=1) * past.lengths / 60 / 5
    in_garbage, names = np.einsum("gpm,gm->p", past.on_court, past.garbage) * ~context.out, short_names(side)
    bench = [names[past.players[place]] for place in np.argsort(-in_garbage, kind="stable")[:3] if in_garbage[place]]
    sentences = [
        f"{lopsided.sum()} of {len(lopsided)} games were decided by {points} or more.",
        f"A starter then played {starters[lopsided].mean():.0f} minutes,",
        f"against {starters[~lopsided].mean():.0f} in the others.",
    ]
    if bench:
        sentences.append(f"Garbage time goes to {', '.join(bench)}.")
    return " ".join([*sentences, tonight])
