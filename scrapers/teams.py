"""The NBA's and the WNBA's teams: their codes, their names, and the codes that other sites use."""

import re
from collections.abc import Collection
from functools import lru_cache

from scrapers.game import Refusal

NAMES = {
    "nba": {
        "ATL": "Atlanta Hawks",
        "BKN": "Brooklyn Nets",
        "BOS": "Boston Celtics",
        "CHA": "Charlotte Hornets",
        "CHH": "Charlotte Hornets",
        "CHI": "Chicago Bulls",
        "CLE": "Cleveland Cavaliers",
        "DAL": "Dallas Mavericks",
        "DEN": "Denver Nuggets",
        "DET": "Detroit Pistons",
        "GSW": "Golden State Warriors",
        "HOU": "Houston Rockets",
        "IND": "Indiana Pacers",
        "LAC": "Los Angeles Clippers",
        "LAL": "Los Angeles Lakers",
        "MEM": "Memphis Grizzlies",
        "MIA": "Miami Heat",
        "MIL": "Milwaukee Bucks",
        "MIN": "Minnesota Timberwolves",
        "NJN": "New Jersey Nets",
        "NOH": "New Orleans Hornets",
        "NOK": "New Orleans/Oklahoma City Hornets",
        "NOP": "New Orleans Pelicans",
        "NYK": "New York Knicks",
        "OKC": "Oklahoma City Thunder",
        "ORL": "Orlando Magic",
        "PHI": "Philadelphia 76ers",
        "PHX": "Phoenix Suns",
        "POR": "Portland Trail Blazers",
        "SAC": "Sacramento Kings",
        "SAS": "San Antonio Spurs",
        "SEA": "Seattle SuperSonics",
        "TOR": "Toronto Raptors",
        "UTA": "Utah Jazz",
        "VAN": "Vancouver Grizzlies",
        "WAS": "Washington Wizards",
    },
    "wnba": {
        "ATL": "Atlanta Dream",
        "CHA": "Charlotte Sting",
        "CHI": "Chicago Sky",
        "CLE": "Cleveland Rockers",
        "CON": "Connecticut Sun",
        "DAL": "Dallas Wings",
        "DET": "Detroit Shock",
        "GSV": "Golden State Valkyries",
        "HOU": "Houston Comets",
        "IND": "Indiana Fever",
        "LAS": "Los Angeles Sparks",
        "LVA": "Las Vegas Aces",
        "MIA": "Miami Sol",
        "MIN": "Minnesota Lynx",
        "NYL": "New York Liberty",
        "ORL": "Orlando Miracle",
        "PHO": "Phoenix Mercury",
        "POR": "Portland Fire",
        "SAC": "Sacramento Monarchs",
        "SAN": "San Antonio Stars",
        "SEA": "Seattle Storm",
        "TOR": "Toronto Tempo",
        "TUL": "Tulsa Shock",
        "UTA": "Utah Starzz",
        "WAS": "Washington Mystics",
    },
}
OTHER_CODES = {
    "nba": {
        "BRK": "BKN",
        "BRO": "BKN",
        "CHO": "CHA",
        "GS": "GSW",
        "NJ": "NJN",
        "NO": "NOP",
        "NOR": "NOP",
        "NY": "NYK",
        "PHO": "PHX",
        "SA": "SAS",
        "UTAH": "UTA",
        "WSH": "WAS",
        "WSB": "WAS",
    },
    "wnba": {
        "CONN": "CON",
        "GS": "GSV",
        "LA": "LAS",
        "LV": "LVA",
        "NY": "NYL",
        "PDX": "POR",
        "PHX": "PHO",
        "SA": "SAN",
        "WSH": "WAS",
    },
}
OTHER_NAMES = {
    "Charlotte Bobcats": "CHA",
    "LA Clippers": "LAC",
    "San Antonio Silver Stars": "SAN",
    "Washington Bullets": "WAS",
}

NBA_IN_ORDER_OF_ID = (
    *("ATL", "BOS", "CLE", "NOP", "CHI", "DAL", "DEN", "GSW", "HOU", "LAC", "LAL", "MIA", "MIL", "MIN", "BKN"),
    *("NYK", "ORL", "IND", "PHI", "PHX", "POR", "SAC", "SAS", "OKC", "TOR", "UTA", "MEM", "WAS", "DET", "CHA"),
)
# The leagues' ids of their franchises, under today's codes.
IDS = {
    "nba": dict(enumerate(NBA_IN_ORDER_OF_ID, 1610612737)),
    "wnba": {
        1611661313: "NYL",
        1611661317: "PHO",
        1611661319: "LVA",
        1611661320: "LAS",
        1611661321: "DAL",
        1611661322: "WAS",
        1611661323: "CON",
        1611661324: "MIN",
        1611661325: "IND",
        1611661327: "POR",
        1611661328: "SEA",
        1611661329: "CHI",
        1611661330: "ATL",
        1611661331: "GSV",
        1611661332: "TOR",
    },
}


def team_of_id(team_id: int, code: str = "") -> tuple[str, str]:
    """The league and the code of the team that has this id at stats.nba.com.

    A `code` that comes with the id is kept, and lets in a team of another league, whose league is then empty.
    """
    for league, codes in IDS.items():
        if team_id in codes:
            return league, code or codes[team_id]
    if code:
        return "", code
    raise Refusal(f"{team_id} is not the id of a team of the NBA or the WNBA")


def team_code(code: str, league: str = "nba") -> str:
    """The league's own code for a team, from any site's. A stray full stop is no part of it."""
    code = code.upper().strip(" .,;*")
    return OTHER_CODES.get(league, {}).get(code, code)


def is_member(code: str, league: str) -> bool:
    return team_code(code, league) in NAMES.get(league, {})


def league_team(text: str, league: str) -> str | None:
    """The code of the NBA's or the WNBA's team that has this code at any site, or this name."""
    names = NAMES.get(league, {})
    if is_member(text, league):
        return team_code(text, league)
    known = (*((name, code) for code, name in names.items()), *OTHER_NAMES.items())
    return next((code for name, code in known if code in names and team_key(name) == team_key(text)), None)


def league_of_teams(teams: Collection[str], otherwise: str = "other") -> str:
    """The one league, of the NBA and the WNBA, that has all these codes or names."""
    leagues = [league for league in NAMES if all(league_team(team, league) for team in teams)]
    return leagues[0] if len(leagues) == 1 else otherwise


def full_name(code: str, league: str, date: str = "") -> str | None:
    """The name of an NBA or WNBA team, on an ISO date if that is known."""
    code = team_code(code, league)
    if (league, code) == ("nba", "CHA") and "2004" < date < "2014-07":
        return "Charlotte Bobcats"
    return NAMES.get(league, {}).get(code)


def code_of_team(name: str) -> str:
    """The code of a team that a source gives by its full name, or failing that the name."""
    codes = (code for names in NAMES.values() for code, known in names.items() if known == name)
    return OTHER_NAMES.get(name) or next(codes, name)


@lru_cache(maxsize=1 << 12)
def team_key(name: str) -> str:
    """A team's name without case or punctuation. Stats crews write "Arizona St." for ESPN's "Arizona State"."""
    return re.sub(r"[\W_]+", "", re.sub(r"\bst\.?$", "state", name.casefold().strip())) or name
