"""One game of the slate as a card."""

import pandas as pd

from lineups.forecast.night.printing import outlook
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.news import NOT_LISTED
from lineups.forecast.one_game.side import has_box
from lineups.forecast.one_game.slates import Slate
from lineups.season import labels
from lineups.team.lines import Bet
from lineups.ui import grids, text, url
from lineups.ui.game_night import night

LEAST_MINUTES = 3  # for a row on a card
OUTS_SHOWN = 8
# What a line may be on: its name, and a starter's in 48 minutes.
LINES = {
    "minutes": ("Minutes", 28.8),
    "points": ("Points", 15),
    "reb": ("Rebounds", 5),
    "ast": ("Assists", 3),
    "fg3m": ("Threes", 1),
    "points+reb+ast": ("Points + rebounds + assists", 24),
    "points+reb": ("Points + rebounds", 20),
    "points+ast": ("Points + assists", 18),
    "reb+ast": ("Rebounds + assists", 8),
    "stl": ("Steals", 0),
    "blk": ("Blocks", 0),
    "stl+blk": ("Steals + blocks", 1),
    "tov": ("Turnovers", 1),
    "fantasy": ("Fantasy points", 30),
}
IN_DOUBT = 0.8  # a starter less likely to play than this also shows his minutes if he does


def pick_bet(tonight: Slate) -> Bet:
    """What every player is asked to pass. Without box scores, that is minutes."""
    offered = LINES if has_box(tonight.context(tonight.league.teams[0])) else ["minutes"]
    on = url.select("Line on", "line_on", offered, format_func=lambda name: LINES[name][0], width=200)
    return Bet(on, pick_line(tonight, on))


def pick_line(tonight: Slate, on: str) -> float:
    """The usual line is a starter's."""
    minutes = tonight.context(tonight.league.teams[0]).game_seconds / 60
    about = "Each player gets a chance of passing this."
    key, usual = "line" if on == "minutes" else f"line-{on}", int(LINES[on][1] * minutes / 48) + 0.5
    return url.decimal("Line", key, 0.0, 199.5, usual, step=1.0, help=about, width=130)


def headline(game: GameForecast) -> str:
    """Markdown with the expected margin and score, and the final score if there is one."""
    first, side = night.table(game, "game").iloc[0], game[0]
    words, points = f"Expected: {outlook(game)}.", side.final_points
    if pd.notna(points[0]):
        words += f" Projected: {max(points):.0f}–{min(points):.0f}."
    if pd.notna(first["actual_margin"]):
        own, other = first["actual_points"], first["actual_points"] - first["actual_margin"]
        winner = side.team if own > other else game.fixture.opponent(side.team) or "the opponent"
        words += f" Final: {labels.team_name(side.season, winner)} won {max(own, other):.0f}–{min(own, other):.0f}."
    return text.markdown(words)


def show_sides(tonight: Slate, players: pd.DataFrame, line: float) -> None:
    """Each team's players from `GameForecast.table`, side by side where there is room."""
    sides = [
        (labels.team_name(tonight.season, str(team)), *_side(tonight, str(team), rows))
        for team, rows in players.groupby("team", sort=False)
    ]
    grids.cards(sides, "slate-card", "likely_starter", line=line)


def _side(tonight: Slate, team: str, players: pd.DataFrame) -> tuple[pd.DataFrame | None, str]:
    """The rows of a team's card, if it has any, and the note under them."""
    if "over_chance" not in players or players["over_chance"].isna().all():
        return None, "It has no earlier game in this season to forecast from."
    players = players[players["player_id"] != ""]
    is_shown = players[["predicted_minutes", "actual_minutes"]].max(axis=1) >= LEAST_MINUTES
    rows = players[is_shown | (players["status"].str.endswith("chosen") & (players["predicted_minutes"] > 0))]
    news = rows["status"].replace(NOT_LISTED, "")
    in_doubt = (news != "") & rows["play_chance"].between(0.1, IN_DOUBT) & (rows["start_chance"] > 0.1)
    news = news.mask(in_doubt, news + rows["if_playing_minutes"].map(" ({:.0f} min if playing)".format).astype(str))
    table = rows.assign(
        player=rows["player"].where(news == "", rows["player"] + " · " + news),
        range=text.ranges(rows["low_if_playing"], rows["high_if_playing"]),
    )
    rest = players.drop(rows.index).sort_values("gain_minutes")
    notes = [
        f"{status}: {_some(group['player'].tolist())}."
        for status, group in rest[~rest["status"].isin(["", NOT_LISTED, "Available"])].groupby("status", sort=False)
    ]
    if not tonight.report.is_in_hand(team, tonight.when) and tonight.report.lines:
        notes.append("The report given is not this team's whole report, so recent absentees stay in doubt.")
    return table, " ".join(notes)


def _some(names: list[str]) -> str:
    more = len(names) - OUTS_SHOWN
    return ", ".join(names[:OUTS_SHOWN]) + (f" and {more} more" if more > 0 else "")
