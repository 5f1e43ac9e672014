"""The scouting report as one plain web page, which prints on one sheet."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from lineups.forecast.night import scouting
from lineups.forecast.one_game.fixtures import AVERAGE_TEAM
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.side import TeamForecast
from lineups.season import labels
from lineups.tables.printing import render

MOST_PLAYERS, MOST_RESTS, MOST_GROUPS = 12, 12, 11


def outlook(game: GameForecast) -> str:
    """Such as "Boston Celtics by 4.5, winning 65% of the time"."""
    side = game[0]
    margin, chance = side.margin.points, side.win_chance
    favourite = side.team if margin >= 0 else game.fixture.opponent(side.team) or AVERAGE_TEAM.capitalize()
    name = labels.team_name(side.season, favourite)
    return f"{name} by {abs(margin):.1f}, winning {max(chance, 1 - chance):.0%} of the time"


def printable(game: GameForecast, stars: Collection[str] | None = None) -> bytes:
    """Both teams' rotations on one clock, their fives, some `stars`' rests, their earlier meetings, and habits."""
    title = f"{game.fixture.title(game.slate.season)}, {game.fixture.date or 'next game'}"
    players, fives = game.table(), scouting.likely_fives(game)
    teams = [_team(game, side, players, fives) for side in game]
    lists = [("When the stars sit", scouting.star_rests(game, stars).head(MOST_RESTS), "rests")]
    if len(game) == 2 and len(results := scouting.head_to_head(game, stars)):
        lists.append(("Against them this season", scouting.side_by_side(results).head(MOST_GROUPS), "in-words"))
    elif len(game) == 2:
        meetings = scouting.unit_meetings(game)
        lists.append(("Units most likely to meet", meetings[meetings["minutes"] >= scouting.LEAST_MEETING], "meetings"))
    lists.append(("Habits", scouting.habits(game), "habits"))
    fields = {"own": game[0].team, "other": game[-1].team}
    return render("scouting_report", title, outlook(game), game.slate.report.note, teams, lists, fields).encode()


def _team(game: GameForecast, side: TeamForecast, players: pd.DataFrame, fives: pd.DataFrame) -> dict[str, Any]:
    """One of the `teams` of the macro `scouting_report`."""
    shares, names = scouting.on_court(side), scouting.short_names(side)
    rows = players[players["team"] == side.team].set_index("player_id")
    busiest = shares.index[shares.sum(axis=1) >= 1][:MOST_PLAYERS]
    starts = labels.period_starts(scouting.periods(side), side.context.game_seconds)
    firsts = [*(int(start // 60) + 1 for start in starts.values()), len(shares.columns) + 1]
    facts = {
        str(role): ", ".join(f"{names[key]} {chance:.0%}" for key, chance in five[["player_id", "chance"]].to_numpy())
        for role, five in fives[fives["team"] == side.team].groupby("role", sort=False)
    }
    return {
        "name": labels.team_name(side.season, side.team),
        "periods": {name: range(firsts[place], firsts[place + 1]) for place, name in enumerate(starts)},
        "players": [rows.loc[key].to_dict() | {"shares": shares.loc[key].to_dict()} for key in busiest],
        "facts": facts | {"News": scouting.news_line(game, side)},
    }
