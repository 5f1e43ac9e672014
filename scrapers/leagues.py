"""What sets the leagues apart: their periods, foul limits and kinds of game."""

import math

from scrapers.game import (
    HALVES,
    SHORT_QUARTERS,
    Event,
    Game,
    Player,
    Refusal,
    Rules,
    game_type_of,
    league_of,
    year_in_id,
)
from scrapers.teams import is_member

TITLES = {
    "nba": "NBA",
    "wnba": "WNBA",
    "g-league": "G League",
    "summer": "Summer League",
    "college": "College",
    "college-men": "Men's college",
    "college-women": "Women's college",
    "euroleague": "Euroleague",
    "eurocup": "EuroCup",
    "fiba": "FIBA",
    "nbl": "NBL",
}
FOUL_LIMITS = {"nba": 6, "wnba": 6, "g-league": 6, "summer": 10}
USUAL_FOUL_LIMIT = 5
WITH_NBA_THREE_POINT_LINE = ("nba", "g-league", "summer")
# ESPN's tables of plays list these as regular games. Only its schedule has a sign of them.
CUP_FINALS = {
    "nba": {"2023-12-09": {"IND", "LAL"}, "2024-12-17": {"MIL", "OKC"}, "2025-12-16": {"NYK", "SAS"}},
    "wnba": {
        "2021-08-12": {"CON", "SEA"},
        "2022-07-26": {"CHI", "LVA"},
        "2023-08-15": {"LVA", "NYL"},
        "2024-06-25": {"MIN", "NYL"},
        "2025-07-01": {"IND", "MIN"},
        "2026-06-30": {"LVA", "NYL"},
    },
}


def is_showpiece(game: Game) -> bool:
    """Whether a game that a site calls regular is the NBA's or the WNBA's cup final or an all-star game."""
    if game.league not in CUP_FINALS:
        return False
    teams = {game.away, game.home}
    return CUP_FINALS[game.league].get(game.date or "") == teams or not any(is_member(t, game.league) for t in teams)


def league_rules(league: str, year: int) -> Rules:
    if league != "wnba":
        return Rules()
    return HALVES if year < 2006 else SHORT_QUARTERS


def foul_limit(league: str) -> int:
    """The foul that puts a player out."""
    return FOUL_LIMITS.get(league, USUAL_FOUL_LIMIT)


def league_game(
    game_id: str, source: str, sides: dict[str, str], players: dict[str, Player], events: list[Event]
) -> Game:
    """A game under the league's id, which tells its league, type and length. `sides` maps away and home to teams."""
    if len(set(sides.values())) != 2:
        raise Refusal("it does not show two teams playing")
    league = league_of(game_id)
    game = Game(game_id, source, sides["away"], sides["home"], players, events, league=league)
    game.game_type, game.rules = game_type_of(game_id), league_rules(league, year_in_id(game_id))
    if events and max(event.clock for event in events) <= SHORT_QUARTERS.period_seconds:
        game.rules = SHORT_QUARTERS  # as in summer leagues
    if league in ("g-league", "summer"):
        # Their overtimes have been of two minutes and of five.
        longest = max((event.clock for event in events if event.period > game.rules.periods), default=0)
        if 0 < longest < game.rules.overtime_seconds:
            game.rules = game.rules._replace(overtime_seconds=math.ceil(longest / 60) * 60)
    return game
