"""The leagues' three-letter codes, from the codes that other sites use."""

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
    "wnba": {"CONN": "CON", "GS": "GSV", "LA": "LAS", "LV": "LVA", "NY": "NYL", "SA": "SAN", "WSH": "WAS"},
}
# Names that nba_api's list of today's teams lacks.
FORMER_TEAMS = {
    "Charlotte Bobcats": "CHA",
    "LA Clippers": "LAC",
    "Washington Bullets": "WAS",
    "New Jersey Nets": "NJN",
    "New Orleans Hornets": "NOH",
    "New Orleans/Oklahoma City Hornets": "NOK",
    "Seattle SuperSonics": "SEA",
    "Vancouver Grizzlies": "VAN",
}


def team_code(code: str, league: str = "nba") -> str:
    return OTHER_CODES.get(league, {}).get(code.upper(), code.upper())


def code_of_team(name: str, team_id: int | None = None) -> str:
    """The code of a team that a source gives by its full name, or failing that the name."""
    from nba_api.stats.static import teams  # slow to import, and most formats have no need of it

    current = teams.get_teams() + teams.get_wnba_teams()
    codes = (team["abbreviation"] for team in current if team["id"] == team_id or team["full_name"] == name)
    return FORMER_TEAMS.get(name) or next(codes, name or str(team_id))
