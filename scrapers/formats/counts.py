"""What each kind of event adds to the box score. An empty id is the whole team, or nobody."""

from scrapers.game import REBOUND, Count, Stat

Counts = tuple[Count, ...]


def shot(shooter: str, value: int, made: bool, other: str = "") -> Counts:
    """`other` assisted it if it was made, and blocked it if not."""
    if made:
        attempt = Stat.MADE_THREE if value == 3 else Stat.MADE_TWO
    else:
        attempt = Stat.MISSED_THREE if value == 3 else Stat.MISSED_TWO
    if not other:
        return ((shooter, attempt),)
    return (shooter, attempt), (other, Stat.ASSIST if made else Stat.BLOCK)


def free_throw(shooter: str, points: int) -> Counts:
    if not points:
        return ((shooter, Stat.MISSED_FREE_THROW),)
    return ((shooter, Stat.MADE_FREE_THROW), *((shooter, Stat.EXTRA_POINT) for _ in range(1, points)))


def rebound(player: str, words: str = "") -> Counts:
    """`words` may say which kind it is, or that the ball was dead."""
    words = words.lower()
    if "dead" in words:
        return ()
    if "off" in words:
        return ((player, Stat.OFFENSIVE_REBOUND),)
    return ((player, Stat.DEFENSIVE_REBOUND if "def" in words else REBOUND),)


def turnover(player: str, stealer: str = "") -> Counts:
    return ((player, Stat.TURNOVER), *each(Stat.STEAL, stealer))


def each(stat: Stat, *players: str) -> Counts:
    """One for each of the players who is named."""
    return tuple((player, stat) for player in players if player)
