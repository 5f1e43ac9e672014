"""The fives that a team's players could make, which of them a coach could field, and the best of those."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from lineups import ratings
from lineups.arrays import Floats
from lineups.ratings import Ratings
from lineups.rotations import factors, results
from lineups.season import labels
from lineups.season.units import unit_of
from lineups.team.selection import TeamGames

MOST_PLAYERS = 20
# What a five needs enough of, and can have too much of, as sums of the players' counts per 36 minutes.
ROLES = {"size": ["rebounds", "blocks"], "ball-handling": ["assists"], "shooting": ["threes_tried"]}
# A team's range in each leaves out this share of its time at either end.
ODD_SHARE = 0.025
# A player's counts start from this many minutes at his team's mean.
USUAL_MINUTES = 30
# Two players are kept apart if they share the court for under this part of the time that chance would give them.
APART, ENOUGH_MINUTES = 0.25, 20
# Those who are available by default have played this share of the team's latest games, and of the time in them.
LATELY, REGULAR_SHARE = 15, 0.12


def regulars(selection: TeamGames) -> list[str]:
    """The ids of those who have had a part in the latest of these games, busiest first."""
    latest = selection.part(selection.games.tail(LATELY))
    shares = latest.on_court.T @ latest.spells["seconds"] / latest.spells["seconds"].sum()
    return [key for place, key in enumerate(latest.players) if shares[key] >= REGULAR_SHARE or place < 5]


def all_fives(players: int) -> np.ndarray:
    """[five, player] every way to choose five."""
    chosen = np.array(list(combinations(range(players), 5)), dtype=np.intp).reshape(-1, 5)
    return np.asarray((chosen[:, :, None] == np.arange(players)).any(axis=1))


def ranges(selection: TeamGames, players: Sequence[str]) -> list[tuple[Floats, float, float]]:
    """What a five is like if the team could field it: a value for each player, and the least and most of their sum.

    Each of `ROLES` stays within the range of the team's own fives. Of two who are kept apart, such as two centres,
    at most one is on court. Where there are no counts, that is all that tells a position.
    """
    present, seconds = selection.on_court, selection.spells["seconds"].to_numpy()
    found = []
    for values in _roles(selection):
        sums = present.to_numpy() @ values.reindex(present.columns, fill_value=0).to_numpy()
        least, most = np.quantile(sums, [ODD_SHARE, 1 - ODD_SHARE], weights=seconds, method="inverted_cdf")
        found.append((values.reindex(list(players), fill_value=0).to_numpy(), float(least) - 1e-9, float(most) + 1e-9))
    on_court = present.reindex(columns=list(players), fill_value=False).astype(float)
    games, played = selection.spells["game_id"], on_court.mul(seconds / 60, axis=0)
    by_game = played.groupby(games).sum()
    lengths = pd.Series(seconds / 60).groupby(games).sum().to_numpy().clip(1e-9)
    by_chance, together = (by_game.T / lengths @ by_game).to_numpy(), (played.T @ on_court).to_numpy()
    for pair in np.argwhere(np.triu((together < APART * by_chance) & (by_chance >= ENOUGH_MINUTES), 1)):
        found.append((np.isin(np.arange(len(players)), pair).astype(float), 0.0, 1.0))
    return found


def could_field(selection: TeamGames, players: Sequence[str], fives: np.ndarray) -> np.ndarray:
    """For each row of [five, player], whether it is within all the `ranges`."""
    fits = np.ones(len(fives), dtype=bool)
    for values, least, most in ranges(selection, players):
        fits &= (least <= fives @ values) & (fives @ values <= most)
    return fits


def best_fives(selection: TeamGames, rated: Ratings, available: Sequence[str] = (), count: int = 10) -> pd.DataFrame:
    """The fives with the best `expected_net` that the team could field, tried or not, with the evidence for each.

    selection: a team's games, from `select`.
    rated: RAPM, from `rate`.
    available: the ids of those who can play. By default, the `regulars`.
    count: how many fives.
    """
    players = list(dict.fromkeys(available)) or regulars(selection)
    if not 5 <= len(players) <= MOST_PLAYERS:
        raise ValueError(f"it takes from 5 to {MOST_PLAYERS} available players to make a five, not {len(players)}")
    fives = all_fives(len(players))
    fives = fives[could_field(selection, players, fives)]
    names = [unit_of(np.array(players, dtype=object)[five]) for five in fives]
    own = results.combinations(selection, ratings=rated).set_index("lineup").reindex(pd.Index(names, dtype="str"))
    by_players = fives @ ratings.both_ends(rated, players).sum(axis=1) * rated.damping * rated.shown
    # What a five has done beyond its players' ratings counts a little, as it does in `combinations`.
    table = own[["minutes", "plus_minus", "net_rating"]].assign(
        minutes=own["minutes"].fillna(0),
        expected_net=by_players + (own["expected_net"] - own["players_net"]).fillna(0),
    )
    best = np.argsort(-table["expected_net"].to_numpy(), kind="stable")[:count]
    table = table.iloc[best].rename_axis("lineup").reset_index()
    usual = dict(selection.on_court.T @ selection.spells["seconds"] / selection.spells["seconds"].sum())
    rows = []
    for five in fives[best]:
        chosen = [key for key, is_on in zip(players, five, strict=True) if is_on]
        gain = np.array(ratings.difference(rated, usual, dict.fromkeys(chosen, 1.0))) * 100 / rated.pace * rated.shown
        rows.append([*gain, _least_together(selection, chosen)])
    evidence = pd.DataFrame(rows, columns=["gain", "gain_low", "gain_high", "pair_minutes"], dtype=float)
    short = labels.short_units(selection.season, selection.team, table["lineup"].tolist())
    return table.assign(players=table["lineup"].map(short)).join(evidence)


def _least_together(selection: TeamGames, five: list[str]) -> float:
    """The minutes of the two among them who have shared the court least."""
    on_court = selection.on_court.reindex(columns=five, fill_value=False).to_numpy(float)
    return float(((on_court.T * selection.spells["seconds"].to_numpy()) @ on_court).min() / 60)


def _roles(selection: TeamGames) -> list[pd.Series]:
    """Each of `ROLES` by player, in standard deviations above the team's mean. There are none without counts."""
    if selection.events.empty:
        return []
    rates, found = factors.player_rates(selection).set_index("player_id"), []
    for counts in ROLES.values():
        values, minutes = rates[[f"{count}_per_36" for count in counts]].sum(axis=1), rates["minutes"]
        above = (values - np.average(values, weights=minutes)) * minutes / (minutes + USUAL_MINUTES)
        found.append(above / max(np.sqrt(np.average(above**2, weights=minutes)), 1e-9))
    return found
