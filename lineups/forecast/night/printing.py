"""The scouting report as one plain web page, which prints on one sheet."""

from html import escape

import pandas as pd

from lineups.forecast.night import scouting
from lineups.forecast.one_game.fixtures import AVERAGE_TEAM
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.side import TeamForecast
from lineups.season import labels

MOST_PLAYERS, MOST_RESTS = 12, 12
STYLE = """
@page {margin: 10mm}
body {font: 8pt/1.2 sans-serif; max-width: 190mm; margin: auto; print-color-adjust: exact}
h1 {font-size: 14pt; margin: 0} h2 {font-size: 9.5pt; margin: 2mm 0 0.5mm} p {margin: 0.7mm 0}
table {border-collapse: collapse; width: 100%} th, td {text-align: left; padding: 0 1.5mm 0 0}
.list td {border-top: 1px solid #ddd; font-size: 7.5pt}
.clock {table-layout: fixed} .clock td, .clock th {padding: 0; white-space: nowrap; overflow: hidden}
.opens {border-left: 1px solid #555}
"""


def outlook(game: GameForecast) -> str:
    """Such as "Boston Celtics by 4.5, winning 65% of the time"."""
    side = game[0]
    margin, chance = side.margin.points, side.win_chance
    favourite = side.team if margin >= 0 else game.fixture.opponent(side.team) or AVERAGE_TEAM.capitalize()
    name = labels.team_name(side.season, favourite)
    return f"{name} by {abs(margin):.1f}, winning {max(chance, 1 - chance):.0%} of the time"


def printable(game: GameForecast) -> bytes:
    """Both teams' rotations on one clock, their fives, their stars' rests, the units that will meet, and habits."""
    game.require_players()
    title = escape(f"{game.fixture.title(game.slate.season)}, {game.fixture.date or 'next game'}")
    players, fives = game.table(), scouting.likely_fives(game)
    parts = [f"<h1>{title}</h1><p>Expected: {escape(outlook(game))}. Darker is likelier to be on court.</p>"]
    parts.append(f"<p>{escape(game.slate.report.note)}</p>")
    for side in game:
        own, names = players[players["team"] == side.team], scouting.short_names(side)
        parts += [f"<h2>{escape(labels.team_name(side.season, side.team))}</h2>", _clock(side, own)]
        for role, five in fives[fives["team"] == side.team].groupby("role", sort=False):
            listed = ", ".join(f"{names[key]} {chance:.0%}" for key, chance in five[["player_id", "chance"]].to_numpy())
            parts.append(f"<p><b>{role}:</b> {escape(listed)}</p>")
        if news := scouting.news_line(game, side):
            parts.append(f"<p><b>News:</b> {escape(news)}</p>")
    rests = {"player": "Star", "when": "Sits", "own_five": "The team has on", "other_five": "The other team has on"}
    parts.append(_list("When the stars sit", scouting.star_rests(game).head(MOST_RESTS), rests))
    if len(game) == 2:
        meetings = {"minutes": "Min", "unit": game[0].team, "rating": "Rating"}
        meetings |= {"opponent_unit": game[1].team, "opponent_rating": "Rating"}
        parts.append(_list("Units most likely to meet", scouting.unit_meetings(game), meetings))
    parts.append(_list("Habits", scouting.habits(game), {"team": "Team", "situation": "In", "habit": ""}))
    head = f'<!doctype html><meta charset="utf-8"><title>{title}</title><style>{STYLE}</style>'
    return (head + "".join(parts)).encode()


def _clock(side: TeamForecast, players: pd.DataFrame) -> str:
    shares, minutes = scouting.on_court(side), players.set_index("player_id")
    starts = labels.period_starts(scouting.periods(side), side.context.game_seconds)
    firsts = [start // 60 + 1 for start in starts.values()]
    spans = [later - first for first, later in zip(firsts, [*firsts[1:], len(shares.columns) + 1], strict=True)]
    heads = "".join(f'<th class="opens" colspan="{span}">{name}</th>' for name, span in zip(starts, spans, strict=True))
    rows = [f'<tr><th style="width: 36mm"></th><th style="width: 20mm">Min (range)</th>{heads}</tr>']
    for key in shares.index[shares.sum(axis=1) >= 1][:MOST_PLAYERS]:
        name, mean, low, high = minutes.loc[key, ["player", "predicted_minutes", "low_minutes", "high_minutes"]]
        cells = "".join(
            f'<td class="{"opens" if minute in firsts else ""}" style="background: rgba(0, 90, 160, {share:.2f})"></td>'
            for minute, share in shares.loc[key].items()
        )
        rows.append(f"<tr><td>{escape(name)}</td><td>{mean:.0f} ({low:.0f}–{high:.0f})</td>{cells}</tr>")
    return f'<table class="clock">{"".join(rows)}</table>'


def _list(title: str, table: pd.DataFrame, headings: dict[str, str]) -> str:
    shown = table[list(headings)].dropna(axis="columns", how="all").rename(columns=headings)
    if shown.empty:
        return ""
    return f"<h2>{title}</h2>" + shown.to_html(index=False, border=0, classes="list", float_format="{:.1f}".format)
