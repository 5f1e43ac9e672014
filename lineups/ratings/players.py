"""Every player's RAPM as of one day, and one player's across the library's seasons."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property, partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import exprel

from lineups import library
from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.library.priors import USUAL, Prior, prior_season
from lineups.library.storage import UnreadableSeason, read_games
from lineups.ratings import expectations
from lineups.ratings.evidence import SHARED, CannotRate, Evidence, Sums, evidence
from lineups.ratings.regression import regress
from lineups.season import Season
from lineups.season.calendar import day_of
from lineups.season.finding import ids_in
from lineups.season.games import main_team

MIN_GAMES = 5  # a team, on average
# The prior means were fitted on the NBA. Elsewhere a role may say much more, or nothing.
OTHER_LEAGUE_PRIOR_ERROR = 0.75
# The part of a lead's drag on scoring that shows in final margins, from the seasons that the weights were fitted on.
LASTING_LEAD_EFFECT = 0.6
Z_95 = 1.96
DAYS_KEPT = 256  # a season's worth, since every team's track record asks for the same days


@dataclass(frozen=True, eq=False)
class Ratings:
    """RAPM: points per 100 possessions above the average player's, at a level score. Higher is better at both ends.

    `players` is indexed by id, with `offence`, `defence`, `net`, a standard error for each (`net_error` and so on),
    `possessions`, `seconds` and `games`. It has everyone in the season, also those yet to play.

    In the season of one `team`, the average player is that of its opponents. Its games tell far better how its own
    players compare, so tables and errors are measured from their average, which is `zero`.
    """

    players: pd.DataFrame
    replacement_error: float
    net_root: Callable[[], Floats]  # the variance of c·net is |net_root()·c|². It is too large to keep for every day
    pace: float  # a team's possessions in regulation
    game_minutes: float
    damping: float  # what is left of an edge over a game, since a team that leads eases off
    home_advantage: float  # in points a game
    games: int
    day: float  # the games of this day and later ones don't count
    counted: bool  # whether possessions were recorded, or time stands in for them
    boxed: bool  # whether box scores shaped the prior means
    carried: int  # how many players started from their rating in the prior season
    # Offence and defence, for the prior season's players whom this one lacks. The empty id is a player of whom nothing
    # is known.
    unplayed: dict[str, Floats]
    team: str | None
    zero: Floats  # offence and defence

    @cached_property
    def places(self) -> dict[str, int]:
        return {player: place for place, player in enumerate(self.players.index.tolist())}

    @cached_property
    def ends(self) -> Floats:
        """[player, offence or defence]"""
        return self.players[["offence", "defence"]].to_numpy()

    @property
    def points_a_game(self) -> float:
        """What a point of rating, held for a whole game, adds to the final margin."""
        return self.damping * self.pace / 100

    @property
    def shown(self) -> float:
        """What turns a rating into the `unit` that tables show."""
        return 1.0 if self.counted else self.pace / 100

    @property
    def unit(self) -> str:
        return "points per 100 possessions" if self.counted else f"points per {self.game_minutes:g} minutes"


def rate(season: Season, until: str | None = None, prior: Prior = USUAL) -> Ratings:
    """Every player's RAPM: his regularised adjusted plus-minus. Raises `CannotRate` with the reason.

    season: the games to rate.
    until: the ISO date of the last games that count. By default, all do.
    prior: the season that players start from, its name, or None. By default, the league's year before.
    """
    if until is None:
        return rate_before(season, np.inf, prior)
    try:
        next_day = date.fromisoformat(until) + timedelta(days=1)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{until!r} is not a date such as 2025-01-31") from error
    if season.games["date"].isna().all():
        raise CannotRate("these games have no dates, so there are no ratings as of a date")
    return rate_before(season, day_of(season, next_day.isoformat()), prior)


def rate_before(season: Season, day: float, prior: Prior = USUAL) -> Ratings:
    """Every player's RAPM from the games before a day. Raises `CannotRate` with the reason.

    season: the games to rate.
    day: the day's number in `calendar.game_days`, from 1.
    prior: the season that players start from, its name, or None. By default, the league's year before.
    """
    return _ratings(season, day, prior_season(season, prior))


@memoize(DAYS_KEPT)
def _ratings(season: Season, day: float, prior: Season | None) -> Ratings:
    return _fitted(season, day, prior)[0]


def _net_root(season: Season, day: float, prior: Season | None) -> Floats:
    return _fitted(season, day, prior)[1]


@memoize(2)
def _fitted(season: Season, day: float, earlier: Season | None) -> tuple[Ratings, Floats]:
    known = evidence(season)
    sums, last = known.sums(day), _last_season(season, earlier) if earlier else None
    games, teams, team = sums.games["game_id"].nunique(), sums.games["team"].nunique(), main_team(season)
    if not sums.totals["possessions"].any():
        raise CannotRate("no game had been played by then")
    if last is None and (games if team else len(sums.games) / teams) < MIN_GAMES:
        played = f"{team} has scores for {games}" if team else f"the teams have played {len(sums.games) / teams:.1f}"
        raise CannotRate(
            f"{played} games{'' if team else ' each'}, and ratings would be mostly luck with fewer than {MIN_GAMES}"
        )
    kind = expectations.kind_of(sums.totals)
    recipe = expectations.shipped()[kind]
    expected = expectations.from_features(sums.totals, recipe, kind)
    unplayed = {"": expected[-1]}
    if last is not None:
        same = ids_in(earlier, season) if earlier else {}
        absent = last.drop(list(same.values()), errors="ignore")
        unplayed |= dict(zip(absent.index, expectations.with_last_season(expected[-1], absent), strict=True))
        last = last.reindex([*map(same.get, known.players), None]).fillna(0.0)
        expected = expectations.with_last_season(expected, last)
    prior_error = 0.0 if season.games["league"].iloc[0] in ("nba", "wnba") else OTHER_LEAGUE_PRIOR_ERROR
    fit = regress(sums, expected[:-1], recipe.luck, prior_error)

    # Five attack and five defend, so only differences between players are known. The average is set to zero.
    possessions, is_own = sums.totals["possessions"].to_numpy(), _own_players(known, team)
    weights = possessions * is_own / (possessions @ is_own)
    ends = fit.means[len(SHARED) :].reshape(2, -1).T + is_own[:, None] * fit.means[SHARED.index("side")] / 5
    average = np.average(ends, axis=0, weights=possessions * ~is_own if team else weights)
    roots = np.split(fit.root[:, len(SHARED) :], 2, axis=1)
    for root in roots:
        root -= (root @ weights)[:, None]
    net_root = roots[0] + roots[1]
    columns: dict[str, ArrayLike] = {name: sums.totals[name].to_numpy() for name in ("possessions", "seconds", "games")}
    offence, defence = (ends - average).T
    for name, means, root in zip(
        ("offence", "defence", "net"), (offence, defence, offence + defence), (*roots, net_root), strict=True
    ):
        columns |= {name: means, f"{name}_error": np.sqrt(np.einsum("ij,ij->j", root, root))}
    pace, damping, home_advantage = _in_a_game(sums, fit.means)
    ratings = Ratings(
        players=pd.DataFrame(columns, pd.Index(known.players, name="player_id")),
        replacement_error=float(np.sqrt(fit.unseen_variance)),
        net_root=partial(_net_root, season, day, earlier),
        pace=pace,
        game_minutes=float(sums.games["regulation_seconds"].median() / 60),
        damping=damping,
        home_advantage=home_advantage,
        games=games,
        day=day,
        counted=bool(sums.games["counted"].mean() >= 0.5),
        boxed=kind == "box",
        unplayed={key: own + fit.means[SHARED.index("side")] / 5 - average for key, own in unplayed.items()},
        carried=0 if last is None else int(is_own @ (last["possessions"].to_numpy()[:-1] > 0).astype(int)),
        team=team,
        zero=weights @ (ends - average) if team else np.zeros(2),
    )
    return ratings, net_root


def _own_players(known: Evidence, team: str | None) -> np.ndarray:
    """Who has played for the team. In a league, it is everyone."""
    players = known.appearances.loc[known.appearances["team"] == team, "player"]
    return np.isin(np.arange(len(known.players)), players) | (team is None)


def carried_over(prior: Season, ids: Mapping[str, str]) -> Ratings:
    """The RAPM that players start a season with: the `prior` one's, shrunk, under the new season's `ids`."""
    last = rate(prior, prior=None)
    players = last.players.rename(index=ids).assign(possessions=0.0, seconds=0.0, games=0)
    players[["offence", "defence"]] = expectations.with_last_season(np.zeros(2), last.players)
    players["net"] = players["offence"] + players["defence"]
    unplayed = {"": last.unplayed[""] * np.mean(expectations.LAST_SEASON)}
    return replace(last, players=players, games=0, day=1, carried=len(players), unplayed=unplayed)


def _in_a_game(sums: Sums, means: Floats) -> tuple[float, float, float]:
    """The pace, the damping and the home advantage.

    A lead slows its own growth at both ends, at a rate k a game. An edge e then ends as a margin of e·(1 − exp(−k))/k.
    """
    pace = float(sums.games["pace"].mean())
    home, lead = means[SHARED.index("home")], means[SHARED.index("lead")]
    damping = float(exprel(2 * LASTING_LEAD_EFFECT * min(lead, 0) * pace / 100))
    return pace, damping, float(2 * home * damping * pace / 100)


@memoize()
def _last_season(season: Season, prior: Season) -> pd.DataFrame | None:
    """The prior's RAPM and possessions, by its own ids. None if it has no ratings, or none of these players."""
    if len(prior.stints) == len(season.stints) and prior.digest == season.digest:
        raise ValueError("a season can't be its own prior: it would know the games that it forecasts")
    if main_team(prior) not in (None, main_team(season)):
        return None  # it rates one team's players only against each other
    try:
        ratings = rate(prior, prior=None).players[["offence", "defence", "possessions"]]
    except CannotRate:
        return None
    return ratings if ids_in(prior, season) else None


def player_ratings(season: Season, ratings: Ratings, team: str | None = None) -> pd.DataFrame:
    """A row for each player who had played, with his latest team, best RAPM first.

    Ratings are in `ratings.unit`, with 95% intervals. Possessions are missing where they were not recorded.

    season: the season that was rated.
    ratings: RAPM, from `rate`.
    team: a team's code, for everyone who played for it, with only his games, minutes and possessions there.
    """
    rows, team = evidence(season).appearances, ratings.team or team
    games = rows[(rows["day"] < ratings.day) & ((rows["team"] == team) | (team is None))].groupby("player")
    played = games[["games", "seconds", "possessions"]].sum()
    players = ratings.players.iloc[played.index].reset_index()
    table = pd.DataFrame(
        {
            "player_id": players["player_id"],
            "player": players["player_id"].map(season.names),
            "team": games["team"].last().array,
            "games": played["games"].astype(int).array,
            "minutes": played["seconds"].to_numpy() / 60,
            "possessions": played["possessions"].round().astype("Int64").array if ratings.counted else pd.NA,
        }
    )
    ends = ("offence", "defence", "net")
    table = table.join((players[list(ends)] - [*ratings.zero, ratings.zero.sum()]) * ratings.shown)
    for end in reversed(ends):
        half_width = Z_95 * players[f"{end}_error"] * ratings.shown
        table[f"{end}_low"], table[f"{end}_high"] = table[end] - half_width, table[end] + half_width
    return table.sort_values("net", ascending=False, kind="stable", ignore_index=True)


def basis(ratings: Ratings, prior_name: str | None) -> str:
    """What the ratings rest on and what they lack, in plain sentences.

    ratings: RAPM, from `rate`.
    prior_name: what to call the season that players started from.
    """
    sentences = [f"Ratings are in {ratings.unit}, from {ratings.games:,} games."]
    if ratings.team:
        edge = 5 * ratings.zero.sum() * ratings.damping * ratings.shown
        sentences.append(
            "These are one team's games, so each of its players is measured against its own average player, and not a "
            f"league's. Five such players rate {abs(edge):.1f} {'above' if edge > 0 else 'below'} its opponents."
        )
    if ratings.carried:
        sentences.append(f"{ratings.carried:,} players start from their rating in {prior_name}.")
    else:
        sentences.append("They use no earlier season.")
    if not ratings.counted:
        sentences.append("Possessions were not recorded.")
    if not ratings.boxed:
        sentences.append("Shots, rebounds and other events were not recorded, so they lean on minutes and the score.")
    return " ".join(sentences)


def player_seasons(season: Season, player_id: str) -> pd.DataFrame:
    """A player's row of `player_ratings` in each stored season of his league, with its `season` and `unit`.

    Each season has its default prior.

    season: any season that he is in.
    player_id: his id in that season.
    """
    rows = []
    for name, path in library.season_files().items():
        with suppress(UnreadableSeason, CannotRate):  # each is reported where that season is opened
            if season.games["league"].iloc[0] not in read_games(path)["league"][:1].tolist():
                continue
            other = library.shared(name)
            if main_team(other) in (None, main_team(season)) and (own_id := ids_in(other, season).get(player_id)):
                ratings = rate(other)
                table = player_ratings(other, ratings)
                for row in table[table["player_id"] == own_id].to_dict("records"):
                    rows.append({"season": name, **row, "unit": ratings.unit})
    return pd.DataFrame(rows, columns=None if rows else ["season"])
