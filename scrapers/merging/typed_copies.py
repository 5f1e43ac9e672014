"""Whether two typed records are of one game.

Amateurs play twice in a day, reuse their labels, repeat one pattern of substitutions, and mend their sheets. So no
single fact settles it, and in doubt both records are kept.
"""

import re
from collections.abc import Hashable
from typing import Any

from scrapers.game import Game
from scrapers.text.names import name_key

SIDES = {"team", "opponent"}
NAMING = {"label", "date", *SIDES}
# Two sources give the same substitution times for one game. Two games share hardly any.
MIN_SHARE_OF_SAME_TIMES = 0.6


def same(earlier: Game, later: Game) -> bool:
    """One of the facts that name a game may have been mended, if the final score and the times bear that out."""
    agree, differ = _compared(earlier, later)
    if _played_otherwise(earlier, later):
        return False
    if not differ:
        return bool(agree & {"date", "score", "fives"})
    return len(differ) == 1 and agree | differ >= {"label", "date", "score", "times"} and bool(agree & SIDES)


def alike(earlier: Game, later: Game) -> bool:
    """Whether records that are not the `same` are near enough to ask the user about."""
    agree, differ = _compared(earlier, later)
    return len(differ) <= 1 and bool(agree & {"label", "date", "score"}) and bool(agree & SIDES)


def closeness(earlier: Game, later: Game) -> float:
    """Of several records that are the `same` as a later one, it mends the one for which this is greatest."""
    old, new = _both_facts(earlier, later)
    return len(_compared(earlier, later)[0]) + sum(_overlap(old[name], new[name]) for name in ("players", "times"))


def keys(game: Game) -> list[Hashable]:
    """Records that are the `same` or `alike` share one of these, which spares comparing every pair."""
    return [
        (side, fact)
        for side in (game.away, game.home)
        for fact in (_label(game, numbered=False), game.date, game.final_score and frozenset(game.final_score))
        if side and fact
    ]


def unnumbered(game_id: str) -> str:
    """An id without the number that an import added to tell it from another."""
    return re.sub(r" \(\d+\)$", "", game_id)


def mostly_shared(first: set[Any], second: set[Any]) -> bool:
    return len(first & second) > MIN_SHARE_OF_SAME_TIMES * max(len(first), len(second))


def _played_otherwise(earlier: Game, later: Game) -> bool:
    """Whether most of their players or most of their times differ, as junior varsity's and varsity's do."""
    old, new = _both_facts(earlier, later)
    if _overlap(old["players"], new["players"]) < 0.5:
        return True
    # Rows that were only added or only taken out change no time, and one time mended is a slip if the score stands.
    changed = min(len(old["times"] - new["times"]), len(new["times"] - old["times"]))
    slips = 1 if old["score"] == new["score"] else 0
    return changed > slips and _overlap(old["times"], new["times"]) < 0.5


def _overlap(first: set[Any], second: set[Any]) -> float:
    """The share of all their members that the other has too."""
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0


def _both_facts(earlier: Game, later: Game) -> tuple[dict[str, Any], dict[str, Any]]:
    shared = min(earlier.recorded & later.recorded, default=None)
    old, new = (_facts(game, shared or min(game.recorded)) for game in (earlier, later))
    if new["label"] == _label(earlier, numbered=False) or old["label"] == _label(later, numbered=False):
        old["label"] = new["label"]
    return old, new


def _compared(earlier: Game, later: Game) -> tuple[set[str], set[str]]:
    """The facts on which they agree, and those of `NAMING` on which they differ. One not recorded does neither."""
    old, new = _both_facts(earlier, later)
    known = {name for name in old if old[name] and new[name]}
    agree = {name for name in known if old[name] == new[name]}
    if mostly_shared(old["times"], new["times"]):
        agree.add("times")
    return agree, (known - agree) & NAMING


def _facts(game: Game, team: str) -> dict[str, Any]:
    stints = [stint for stint in game.stints if stint.team == team]
    return {
        "label": _label(game, numbered=True),
        "date": game.date,
        "team": team,
        "opponent": game.opponent(team),
        "score": game.score_for(team),
        "players": {name_key(game.players[key].name) for stint in stints for key in stint.five},
        "fives": {(stint.start, stint.five) for stint in stints},
        "times": {stint.start for stint in stints if stint.start % game.rules.period_seconds},
    }


def _label(game: Game, *, numbered: bool) -> str:
    """The label without the date, and perhaps without the number, that an import added to tell games apart."""
    label = game.game_id if numbered else unnumbered(game.game_id)
    return re.sub(r" \(\d{4}-\d\d-\d\d\)$", "", label)
