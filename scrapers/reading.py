"""Files in, reconstructed games out, with every refusal named."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from scrapers.court import reconstruct
from scrapers.files import File, Progress, Source, walk
from scrapers.formats import plain_rows
from scrapers.formats.interface import Context
from scrapers.formats.plain_clock import Lengths
from scrapers.game import Box, Fixture, Found, Game, Move, Note, Part, Refusal, Refused, is_league_id, listed
from scrapers.leagues import is_showpiece
from scrapers.recognise import read_file
from scrapers.trust import check_evidence, has_whole_minutes
from scrapers.workers import OBJECTS_BETWEEN_COLLECTIONS, each_result

USUAL_THRESHOLDS = gc.get_threshold()


@dataclass
class Reading:
    """What some files held. `notes` are sentences for the user."""

    games: list[Game] = field(default_factory=list)
    fixtures: list[Fixture] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    refused: list[Refused] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)


@contextmanager
def fewer_collections() -> Iterator[None]:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*USUAL_THRESHOLDS)


@fewer_collections()
def read(
    sources: Iterable[Source],
    lengths: Lengths | None = None,
    progress: Progress = lambda done: None,
    day_first: bool | None = None,
) -> Reading:
    """Read paths (files, folders, archives) and files in memory. A bad file costs none of the others.

    `day_first` says how to read a date such as 2/5/2026. Without it, the file's other dates must show that.
    """
    reading = Reading()
    for name, origin, found in _everything(sources, Context(lengths or Lengths(), day_first), progress):
        if isinstance(found, Game):
            found.file, found.origin = name, origin
            reading.games.append(found)
        elif isinstance(found, Box):
            reading.boxes.append(found)
        elif isinstance(found, Fixture):
            reading.fixtures.append(found)
        elif isinstance(found, Move):
            reading.moves.append(found._replace(origin=origin))
        elif isinstance(found, Note):
            reading.notes.append(f"In {name}, {found.text}.")
        elif isinstance(found, Refused):
            reading.refused.append(found._replace(name=", ".join(filter(None, (name, found.name)))))
    reading.notes = list(dict.fromkeys(reading.notes)) + _clock_notes(reading.games)
    return reading


def _clock_notes(games: list[Game]) -> list[str]:
    """Sentences that name the games whose clock has only whole minutes, and those that ended with time left."""
    coarse = [game.game_id for game in games if game.whole_minutes]
    early = [game.game_id for game in games if game.stints[-1].end < game.rules.end(game.stints[-1].period)]
    sentences = (
        (coarse, "The feed has only whole minutes, so each substitution may be up to a minute off, in {}."),
        (early, "Play ended before 0:00, as by sudden death or a target score, and the stints end there, in {}."),
    )
    return [sentence.format(listed(ids)) for ids, sentence in sentences if ids]


def read_unfinished(source: Source, lengths: Lengths | None = None, day_first: bool | None = None) -> Game:
    """The game in a file as far as it has gone: its stints, plays and credits, and in `final_score` the score so far.

    The stints end at the last event, or at a break with the finished period. In play, each team's last stint is the
    five now on court, and has no length if they have only just come on. Of several games, the last is taken.
    Players have the file's own ids, which can be made from names: a V3 substitute has one until he does something.
    `unfinished` is false if the game turns out to be over. Raises `Refusal` with the cause if it can't be read.

    source: a path, or a `File` in memory.
    lengths: a plain table's number of periods, and their minutes. By default, the table shows them.
    day_first: whether 2/5/2026 is in May. By default, the file's other dates must show it.
    """
    context = Context(lengths or Lengths(), day_first, unfinished=True)
    found = [item for item in _everything([source], context, lambda done: None) if isinstance(item[2], Game | Refused)]
    if not found:
        raise Refusal("the file holds no play-by-play")
    name, _, game = found[-1]
    if isinstance(game, Refused):
        raise Refusal(f"{', '.join(filter(None, (name, game.name)))}: {game.cause}")
    assert isinstance(game, Game)
    game.file = name
    return game if game.stints else reconstruct(game, game.box, so_far=True)


def _everything(sources: Iterable[Source], context: Context, progress: Progress) -> Iterator[tuple[str, object, Found]]:
    """What each file holds, with the file's name and an object that stands for it. Games in parts come last, whole."""
    parts: dict[str, list[tuple[str, Part]]] = {}
    for name, contents in each_result(partial(_named_contents, context), walk(sources, progress), _size):
        origin = object()
        for found in contents:
            if isinstance(found, Part):
                parts.setdefault(found.game_id, []).append((name, found))
            else:
                yield name, origin, found
    for game_id, named in parts.items():
        name, last = named[-1]
        try:
            game = last.whole(game_id, [row for _, part in named for row in part.rows])
        except Refusal as refusal:
            yield name, None, Refused(f"game {game_id}", str(refusal))
        else:
            yield name, object(), _checked(game, context)


def _size(file: File | Refused) -> int:
    return len(file.data) if isinstance(file, File) else 0


def _named_contents(context: Context, file: File | Refused) -> tuple[str, list[Found]]:
    if isinstance(file, Refused):
        return "", [file]
    return file.name, list(_contents(file, context._replace(path=f"{file.folder}/{file.name}")))


def _contents(file: File, context: Context) -> Iterator[Found]:
    empty, cause = True, "it has a header but no rows"
    try:
        for found in read_file(file.data, context):
            empty = empty and isinstance(found, Note)
            if found == plain_rows.LEFT_OUT:
                cause = f"{plain_rows.LEFT_OUT.text}, and it has no other; type your own games in its place"
            yield _checked(found, context) if isinstance(found, Game) else found
        if empty:
            raise Refusal(cause)
    except Refusal as refusal:
        yield Refused("", str(refusal))


def _checked(game: Game, context: Context) -> Game | Refused:
    try:
        return game if context.unfinished else _finished(game)
    except Refusal as refusal:
        return Refused(f"game {game.game_id}", str(refusal))


def _finished(game: Game) -> Game:
    if game.unfinished:
        raise Refusal("the game is unfinished")
    if game.stints:
        return game
    if game.game_type != "preseason" and not is_league_id(game.game_id) and is_showpiece(game):
        game.game_type = "other"
    game.whole_minutes |= has_whole_minutes(event.clock for event in game.events)
    game.did_not_play += [line for line in game.box if not line.seconds]
    game = reconstruct(game, game.box)
    check_evidence(game)
    # A box score may still come, but only a game in doubt needs its events for that.
    if not any(stint.reason for stint in game.stints):
        game.events = []
    return game
