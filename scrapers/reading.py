"""Files in, reconstructed games out, with every refusal named."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from scrapers.court import reconstruct
from scrapers.files import File, Progress, Source, walk
from scrapers.formats.plain_clock import Lengths
from scrapers.game import Box, Fixture, Found, Game, Refusal, Refused
from scrapers.recognise import read_file

USUAL_THRESHOLDS = gc.get_threshold()


@dataclass
class Reading:
    """What some files held."""

    games: list[Game] = field(default_factory=list)
    fixtures: list[Fixture] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    refused: list[Refused] = field(default_factory=list)


@contextmanager
def fewer_collections() -> Iterator[None]:
    """A season is millions of small objects, and looking for cycles after every 700 takes a fifth of the time."""
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*USUAL_THRESHOLDS)


@fewer_collections()
def read(sources: Iterable[Source], lengths: Lengths | None = None, progress: Progress = lambda done: None) -> Reading:
    """Read paths (files, folders, archives) and files in memory. A bad file costs none of the others."""
    reading = Reading()
    for file in walk(sources, progress):
        for found in [file] if isinstance(file, Refused) else _contents(file, lengths or Lengths()):
            if isinstance(found, Game):
                reading.games.append(found)
            elif isinstance(found, Box):
                reading.boxes.append(found)
            elif isinstance(found, Fixture):
                reading.fixtures.append(found)
            else:
                reading.refused.append(found)
    return reading


def _contents(file: File, lengths: Lengths) -> Iterator[Found]:
    count, origin = 0, object()
    try:
        for found in read_file(file.data, lengths):
            count += 1
            outcome = _reconstructed(found, file.name, origin) if isinstance(found, Game) else found
            if isinstance(outcome, Refused):
                outcome = outcome._replace(name=", ".join(filter(None, (file.name, outcome.name))))
            yield outcome
        if not count:
            raise Refusal("it has a header but no rows")
    except Refusal as refusal:
        yield Refused(file.name, str(refusal))
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        # The readers take a recognised feed's fields for granted. This is where one that is absent or odd ends up.
        yield Refused(file.name, f"it is damaged: a field is missing or has an odd value ({error})")


def _reconstructed(game: Game, file: str, origin: object) -> Game | Refused:
    game.file, game.origin = file, origin
    if game.stints:
        return game
    try:
        game = reconstruct(game)
    except Refusal as refusal:
        return Refused(f"game {game.game_id}", str(refusal))
    # A box score may still come, but only a game in doubt needs its events for that.
    if not any(stint.reason for stint in game.stints):
        game.events = []
    return game
