"""One code for each team, whichever sources its games came from. The codes that a season holds never change."""

from scrapers.game import Game, is_league_id, rename_players
from scrapers.teams import team_code, team_key


def spell_teams_alike(held: list[Game], new: list[Game]) -> None:
    """Give the new games' teams the codes that they already have, in place.

    `REDS` in one typed table is the `Reds` of an earlier one, Phoenix is PHO or PHX, and each college's crew has its
    own codes for the others.
    """
    codes = _Codes()
    for game in held:
        for team in (game.away, game.home):
            codes.add(game, team)
    for game in sorted(new, key=lambda game: not is_league_id(game.game_id)):  # the league's own code comes first
        chosen = {team: codes.of(game, team) for team in (game.away, game.home)}
        if len(set(chosen.values())) == 2 and any(old != code for old, code in chosen.items()):
            _recode(game, chosen)
        for team in (game.away, game.home):
            codes.add(game, team)


class _Codes:
    """The codes given out so far."""

    def __init__(self) -> None:
        self.by_spelling: dict[str, str] = {}
        self.by_league_code: dict[tuple[str, str], str] = {}
        self.by_name: dict[str, str] = {}
        self.name_of: dict[str, str] = {}

    def add(self, game: Game, team: str) -> None:
        self.by_spelling.setdefault(team_key(team), team)
        self.by_league_code.setdefault((game.league, team_code(team, game.league)), team)
        if name := team_key(game.team_names.get(team, "")):
            self.by_name.setdefault(name, team)
            self.name_of.setdefault(team, name)

    def of(self, game: Game, team: str) -> str:
        name = team_key(game.team_names.get(team, ""))
        if name in self.by_name:
            return self.by_name[name]
        code = self.by_spelling.get(team_key(team))
        code = code or self.by_league_code.get((game.league, team_code(team, game.league)), team)
        # OSU is Ohio State to one crew and Oklahoma State to another. Elsewhere, a new name is a new sponsor.
        if game.league.startswith("college") and not _one_college(name, self.name_of.get(code, ""), team_key(code)):
            return game.team_names[team]
        return code


def _one_college(first: str, second: str, code: str) -> bool:
    """Whether two names under one code can be one team's, as UConn and Connecticut, or Utah and Utah Utes."""
    short, long = sorted((first, second), key=len)
    return not short or code in (first, second) or (short in long and ("state" in short) == ("state" in long))


def _recode(game: Game, codes: dict[str, str]) -> None:
    game.away, game.home = codes[game.away], codes[game.home]
    game.team_names = {codes[team]: name for team, name in game.team_names.items()}
    for stint in game.stints:
        stint.team = codes[stint.team]
    game.events = [event._replace(team=codes.get(event.team, event.team)) for event in game.events]
    game.plays = [play._replace(team=codes[play.team]) for play in game.plays]
    game.credits = [credit._replace(team=codes[credit.team]) for credit in game.credits]
    new_ids = {
        key: f"{key.removesuffix(team)}{codes[team]}"
        for key, (_, team) in game.players.items()
        if team in codes and key.endswith(f"@{team}")
    }
    game.players = {key: one._replace(team=codes.get(one.team, one.team)) for key, one in game.players.items()}
    game.did_not_play = [
        line._replace(team=team, player_id=line.player_id.replace(f"@{line.team}", f"@{team}"))
        for line in game.did_not_play
        if (team := codes.get(line.team))
    ]
    rename_players(game, new_ids)
