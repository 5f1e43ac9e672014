"""Players' chances of passing lines. A bet on one who sits is usually void, so each is also given if he plays."""

from collections.abc import Sequence

import numpy as np

from lineups.forecast.rows import Columns
from lineups.game.box import Scoring, whole_game
from lineups.game.outcomes import Outcomes, quantiles
from lineups.team.lines import Bet


def with_bets(columns: Columns, outcomes: Outcomes, bets: Sequence[Bet], scoring: Scoring) -> Columns:
    """The players' columns, with a row for each line that a player has. They begin with the squad's players."""
    ids = columns["player_id"]
    own = [[bet for bet in bets if key and bet.player in (None, key)] or [Bet("", np.nan)] for key in ids]
    rows, placed = np.repeat(np.arange(len(ids)), list(map(len, own))), [bet for some in own for bet in some]
    on, lines = np.array([bet.on for bet in placed], dtype=object), np.array([bet.line for bet in placed], dtype=float)
    box = {"minutes": (outcomes.seconds + outcomes.played) / 60}
    if any(bet.on != "minutes" for bet in bets):
        box = whole_game(outcomes, scoring)
    values, plays = np.zeros((2, len(outcomes.weights), len(rows)))
    for place, (row, bet) in enumerate(zip(rows, placed, strict=True)):
        if bet.on and row < len(outcomes.squad.players):
            values[:, place] = sum(box[name][:, row] for name in bet.on.split("+"))
            plays[:, place] = box["minutes"][:, row] > 0
    p_plays = outcomes.weights @ plays
    if_playing = outcomes.weights[:, None] * plays / np.where(p_plays > 0, p_plays, np.nan)
    low, high = np.where(p_plays > 0, quantiles(values, if_playing, [0.1, 0.9]), np.nan)
    over = np.where(on == "", np.nan, (outcomes.weights @ (values > lines)).clip(max=1))
    return {name: np.asarray(values)[rows] for name, values in columns.items()} | {
        "player_id": [ids[row] for row in rows],
        "line_on": on,
        "line": lines,
        "over_chance_if_playing": (if_playing * (values > lines)).sum(axis=0).clip(max=1),
        "low_if_playing": low,
        "high_if_playing": high,
        "line_minutes": np.where(on == "minutes", lines, np.nan),
        "over_chance": over,
    }
