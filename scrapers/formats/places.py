"""Where a shot was taken, from the coordinates or the words of a feed."""

import math
import re
from functools import lru_cache

from scrapers.game import UNKNOWN_PLACE, Place
from scrapers.text.values import number

# In feet from the basket. Feeds put a shot that nobody charted far off the court.
SIDE_LINE, BASE_LINE, FAR_END = 26, -6, 90
FEET = re.compile(r"(?<!\d)(\d{1,2})(?:'| ft\b| f[eo][eo]t\b|-foot)")
AT_THE_RIM = re.compile(r"at rim|layup|dunk|\btip", re.IGNORECASE)


def at(x: float, y: float) -> Place:
    """From feet to the right of the basket, for one who faces it, and feet out from it."""
    if abs(x) > SIDE_LINE or not BASE_LINE <= y <= FAR_END:
        return UNKNOWN_PLACE
    return Place(round(10 * math.hypot(x, y)), round(10 * x), round(10 * y))


def from_league(x: str, y: str, description: str = "") -> Place:
    """From the league's `xLegacy` and `yLegacy`, in tenths of a foot. A table without them still has the words."""
    return at(_feet(x), _feet(y)) if x and y else from_league_words(description)


def from_league_words(description: str) -> Place:
    """The league leaves out a distance that rounds to no feet."""
    return _stated(description) or (Place(0) if description else UNKNOWN_PLACE)


def from_words(words: str) -> Place:
    """From a site's English. Those that give distances give none for a shot from right at the basket."""
    return _stated(words) or (Place(0) if AT_THE_RIM.search(words) else UNKNOWN_PLACE)


def _stated(words: str) -> Place | None:
    feet = FEET.search(words)
    return Place(10 * int(feet[1])) if feet else None


@lru_cache(maxsize=1 << 11)
def _feet(tenths: str) -> float:
    return number(tenths) / 10
