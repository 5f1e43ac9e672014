"""What was read, joined to the games already held: their dates and box scores, and each game once."""

from collections import defaultdict
from collections.abc import Iterable

from scrapers.formats import game_rotation
from scrapers.game import Box, Fixture, Game, game_type_of, is_league_id
from scrapers.merging.box_scores import apply_boxes, box_from_stints, doubleheaders, result_of
from scrapers.merging.copies import Copy, Distinct, dates_tell_apart, each_once, filed_under, sought_under
from scrapers.merging.identity import TYPED_SOURCES
from scrapers.teams import team_code


def concerned(held: list[Game], new: list[Game], boxes: list[Box]) -> list[bool]:
    """For each held game, whether a new one may be its copy, or a box score its own. It needs no stints."""
    seekers = defaultdict(list)
    for game in new:
        for key in sought_under(game):
            seekers[key].append(game)
    ids = {box.game_id for box in boxes}
    days = {(box.date, frozenset(line.team for line in box.lines)) for box in boxes if box.date}
    results = {box.result for box in boxes if box.result}
    return [
        any(not dates_tell_apart(game, other) for key in filed_under(game) for other in seekers.get(key, ()))
        or game.game_id in ids
        or (game.date, frozenset((game.away, game.home))) in days
        or result_of(game) in results
        for game in held
    ]


def combine(
    held: list[Game], new: list[Game], boxes: list[Box], ids_taken: Iterable[str]
) -> tuple[Distinct, list[Box]]:
    """All the games, where a later copy replaces an earlier one, and the box scores that fit none."""
    # A rotation table has no points, so beside the game's play-by-play it serves as a box score.
    with_points = {game.game_id for game in held + new if game.source != game_rotation.SOURCE}
    rotations = [game for game in new if game.source == game_rotation.SOURCE and game.game_id in with_points]
    new = [game for game in new if game.source != game_rotation.SOURCE or game.game_id not in with_points]
    games, spare = apply_boxes(held + new, [*map(box_from_stints, rotations), *boxes])
    distinct = each_once(games, ids_taken)
    why = "it is a rotation table, which serves as the box score of a game that has play-by-play"
    distinct.copies.extend(Copy(game, game, why) for game in rotations)
    return distinct, spare


def apply_fixtures(games: list[Game], fixtures: list[Fixture]) -> None:
    by_id = {fixture.game_id: fixture for fixture in fixtures}
    by_day = {
        (league, fixture.date, _teams(fixture, league)): fixture
        for league in {game.league for game in games}
        for fixture in fixtures
    }
    for game in games:
        if own := by_id.get(game.game_id):
            game.date, game.venue_known = own.date, game.venue_known and not own.neutral
            game.game_type = "other" if own.game_type == "other" else game.game_type
    twice = doubleheaders(games)
    for game in games:
        if game.game_id not in by_id and not is_league_id(game.game_id) and game.source not in TYPED_SOURCES:
            fixture = by_day.get((game.league, game.date or "", _teams(game, game.league)))
            if (
                fixture
                and is_league_id(fixture.game_id)
                and (game.date, frozenset((game.away, game.home))) not in twice
            ):
                game.game_id, game.game_type = fixture.game_id, game_type_of(fixture.game_id)


def _teams(game: Game | Fixture, league: str) -> frozenset[str]:
    return frozenset((team_code(game.away, league), team_code(game.home, league)))
