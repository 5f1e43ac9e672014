"""Requests as people type them: names for players, and "Jokic<=28:30" for minutes."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from lineups.library.priors import USUAL, Prior, prior_season
from lineups.season import Season, find_team
from lineups.season.finding import NoSuchPlayer
from lineups.team.lines import Bet, is_sum, read_sum
from lineups.team.requests import Requests
from lineups.team.rosters import Rosters, rosters_of
from scrapers.text.names import id_from_name, parse, tidy
from scrapers.text.values import number

LIMIT = re.compile(r"([^<>=]+?)\s*(<=|>=|(?<![!~+*/-])=)\s*(\d[\d.,:]*)\s*")
CHANCE = re.compile(r"([^<>=]+?)\s*=\s*([\d.,]+)\s*(%?)\s*")
LARGEST_MARGIN = 100
# An unknown name this much like a player's is taken for a slip of the pen, not for a signing.
SLIP = 0.8


def read_news(
    season: Season,
    team: str | None = None,
    *,
    without: Iterable[str] = (),
    with_: Iterable[str] = (),
    moves: Iterable[str] = (),
    starters: Iterable[str] = (),
    minutes: Iterable[str] = (),
    chances: Iterable[str] = (),
    opponent: str | None = None,
    margin: float | None = None,
    prior: Prior = USUAL,
) -> Requests:
    """The `Requests` that names or ids stand for.

    season: where the players are looked for.
    team: whose requests they are. By default, each player is with the team that he last played for.
    without, with_, starters: who is out, who is fit or has joined, and who starts.
    moves: such as "Doncic=LAL". He leaves his team for that one, as likely to be fit as he was.
    minutes: pins, caps and floors, in minutes a game: "Curry=28", "Curry<=28:30", "Curry>=28".
    chances: of being able to play one game, such as "Curry=0.6".
    opponent: the other team in one game, whose players may be named too.
    margin: the points by which the team is expected to win that game.
    prior: where a player with no game in the season comes from. Otherwise he is a new name with pinned minutes.
    """
    team, opponent = (find_team(season, side) if side else None for side in (team, opponent))
    _check_game(team, opponent, margin)
    finder, with_ = _Finder(season, team, opponent, prior), list(with_)
    limits: dict[str, dict[str, float]] = {"=": {}, "<=": {}, ">=": {}}
    for name, sign, value in map(read_limit, minutes):
        player = finder.player(name) if sign != "=" or not value else finder.player_or_new(name, name in with_)
        clashing = limits.values() if sign == "=" else (limits["="], limits[sign])
        if any(player in given for given in clashing):
            raise ValueError(f"the minutes of {finder.name(player)} are given twice")
        limits[sign][player] = value
    by_chance = {}
    for name, chance in map(_read_chance, chances):
        if (player := finder.player(name)) in by_chance:
            raise ValueError(f"the chance of {finder.name(player)} is given twice")
        by_chance[player] = chance
    destinations = {}
    for name, _, destination in (text.rpartition("=") for text in moves):
        if not name.strip():
            raise ValueError(f"a move is given as PLAYER=TEAM, not as {destination!r}")
        if (player := finder.player(name)) in destinations:
            raise ValueError(f"{finder.name(player)} is moved twice")
        destinations[player] = find_team(season, destination)
    requests = Requests(
        moves=destinations,
        out=frozenset(map(finder.player, without)),
        playing=frozenset(map(finder.player, with_)),
        starters=frozenset(map(finder.player, starters)),
        pins=limits["="],
        caps=limits["<="],
        floors=limits[">="],
        signings=finder.signings,
        chances=by_chance,
        opponent=opponent,
        margin=margin,
    )
    if team and (strangers := requests.named - requests.named_in - finder.known):
        raise ValueError(f"{finder.name(min(strangers))} has not played for {' or '.join(finder.teams)}")
    return requests


def read_players(season: Season, team: str, requests: Requests, names: Iterable[str]) -> list[str]:
    """The ids of players who have played for the team, or whom the requests bring in."""
    finder = _Finder(season, team, None, USUAL)
    finder.signings |= requests.signings
    players = [finder.player(name) for name in names]
    if strangers := set(players) - finder.known - requests.named_in:
        raise ValueError(f"{finder.name(min(strangers))} has not played for {team}")
    return players


def read_limit(text: str) -> tuple[str, str, float]:
    """The name, the sign and the minutes in "PLAYER=28", "PLAYER<=28" or "PLAYER>=28"."""
    if not (match := LIMIT.fullmatch(text)):
        raise ValueError(f"minutes are given as PLAYER=28, PLAYER<=28 or PLAYER>=28, not as {text!r}")
    name, sign, value = match.groups()
    if ":" not in value:
        return name, sign, number(value)
    if not (clock := re.fullmatch(r"(\d+):([0-5]\d)", value)):
        raise ValueError(f"{value!r} is not minutes and seconds, such as 28:30")
    return name, sign, int(clock[1]) + int(clock[2]) / 60


def read_lines(
    rosters: Rosters, team: str | None, texts: Iterable[str], opponent: str | None = None
) -> list[Bet] | None:
    """Lines for everyone, as "28.5" or "points=24.5", or for one player, as "PLAYER=28.5" or "PLAYER:pts+reb=34.5"."""
    teams, bets = [find_team(rosters.season, side) for side in (team, opponent) if side], list[Bet]()
    for text in texts:
        if re.search("[<>=]", text) and not LIMIT.fullmatch(text):
            raise ValueError(f"a line is given as 28.5, PLAYER=28.5 or PLAYER:points=24.5, not as {text!r}")
        name, sign, line = read_limit(text) if LIMIT.fullmatch(text) else ("minutes", "=", number(text))
        if line < 0:
            raise ValueError(f"a line is a number of minutes, and not {text}")
        if sign == "<=":
            raise ValueError(
                f'a line gives the chance of going over. Write "{name}={line:g}": the rest is that of staying under'
            )
        whose, _, on = name.rpartition(":") if ":" in name or is_sum(name) else (name, "", "minutes")
        bet = Bet(read_sum(on), line, rosters.find(whose, teams) if whose.strip() else None)
        if bet in bets:
            raise ValueError(f"the line of {name} is given twice")
        bets.append(bet)
    return bets or None


def _read_chance(text: str) -> tuple[str, float]:
    if not (match := CHANCE.fullmatch(text)):
        raise ValueError(f"a chance is given as PLAYER=0.6 or PLAYER=60%, not as {text!r}")
    return match[1], number(match[2]) / (100 if match[3] else 1)


def _check_game(team: str | None, opponent: str | None, margin: float | None) -> None:
    if not team and (opponent or margin is not None):
        raise ValueError("an opponent or a margin is one team's, so name the team")
    if team and team == opponent:
        raise ValueError(f"{team} can't play itself")
    if margin is not None and not abs(margin) <= LARGEST_MARGIN:
        raise ValueError(f"an expected margin is at most {LARGEST_MARGIN} points either way, not {margin:g}")


class _Finder:
    """Finds players, and notes those who have no game in the season."""

    def __init__(self, season: Season, team: str | None, opponent: str | None, prior: Prior) -> None:
        self.season = season
        self.teams = [side for side in (team, opponent) if side]
        self.rosters = rosters_of(season, prior_season(season, prior))
        self.known = {key for side in self.teams for key in self.rosters.ever_on(side)}
        self.signings: dict[str, str] = {}

    def name(self, player: str) -> str:
        return self.season.names.get(player) or self.signings[player]

    def player(self, name: str) -> str:
        for key, signed in self.signings.items():
            if tidy(name) == signed:
                return key
        try:
            key = self.rosters.find(name, self.teams)
        except NoSuchPlayer as missing:
            raise NoSuchPlayer(f"{missing}. Check the spelling") from missing
        if key not in self.season.names:
            self.signings[key] = self.rosters.names[key]
        return key

    def player_or_new(self, name: str, surely_new: bool) -> str:
        """An unknown name is a signing if the user also said that he joins, or if it is whole and like nobody's."""
        try:
            return self.player(name)
        except NoSuchPlayer:
            spellings = [" ".join(parse(known).words) for known in self.season.players["name"]]
            words = parse(name).words
            if not surely_new and (len(words) < 2 or get_close_matches(" ".join(words), spellings, cutoff=SLIP)):
                raise
        key = id_from_name(name, self.teams[0] if self.teams else "")
        self.signings[key] = tidy(name)
        return key
