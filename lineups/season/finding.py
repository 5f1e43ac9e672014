"""The team or the player that a user means."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd

from lineups.cache import memoize
from lineups.season import units
from lineups.season.calendar import league_and_year
from lineups.season.labels import team_name
from lineups.season.schema import Season
from scrapers.teams import league_team, team_code, team_key
from scrapers.text.names import could_be, id_source, is_given_name, is_short_for, parse, same_name


class NoSuchPlayer(ValueError):
    """Nobody in the season has this name or id."""


def everyone_of(season: Season, team: str) -> list[str]:
    """The ids of everyone who played for the team."""
    return units.players_in(season.stints.loc[season.stints["team"] == team, "lineup"].unique().tolist())


def find_team(season: Season, text: str) -> str:
    """The team that a user means, in any letter case: by its code, by another site's code, or by its name.

    season: the season.
    text: the code or the name.
    """
    teams = season.all_teams
    if text in teams:
        return text
    if team := team_among(season, text, teams, league_and_year(season.games, season.schedule, season.rosters)[0]):
        return team
    raise ValueError(f"there is no team {text!r} in this season; it has {', '.join(teams)}")


def team_among(season: Season, text: str, teams: Sequence[str], league: str) -> str | None:
    """As `find_team`, by this league's codes and names, but `None` if no team fits."""
    code = league_team(text, league) or team_code(text, league)
    spelt_so = (team for team in teams if team.casefold() == text.strip().casefold())
    others = (
        team for team in teams if team_code(team, league) == code or team_key(team_name(season, team)) == team_key(text)
    )
    return next(spelt_so, None) or next(others, None)


def has_player(season: Season, text: str) -> bool:
    """Whether this is someone's id or whole name."""
    shown = text.strip() in season.names or text.strip() in season.names.values()
    return shown or any(same_name(name, text) for name in season.players["name"])


def find_player(
    season: Season, text: str, team: str | None = None, opponent: str | None = None, *, others: Mapping[str, str] = {}
) -> str:
    """A player's id. Raises `ValueError` if nobody fits, or with a list if several do.

    season: the season.
    text: an id, a whole name, a surname or a given name.
    team: the code of a team in which a part of a name is looked for before the rest of the league.
    opponent: the code of a second such team.
    others: the names, by id, of more players than those of its games. Before the first game, its rosters have them.
    """
    others = others or (roster_names(season) if season.games.empty else {})
    names = {**others, **dict(zip(season.players["player_id"], season.players["name"], strict=True))}
    own = {key for side in (team, opponent) if side for key in everyone_of(season, side)}
    if others:
        own |= set(season.rosters.loc[season.rosters["team"].isin([team, opponent]), "player_id"])
    return find_among(text, names, own, one_team=len(season.teams) == 1)


def find_among(text: str, names: dict[str, str], own: set[str], one_team: bool = False) -> str:
    """As `find_player`, among any `names` by id. Those in `own` come first, and only they are found by a given name."""
    text = text.strip()
    shown = {key for key, name in names.items() if text in (key, name, f"{name} ({key})")}
    exact = {key for key, name in names.items() if parse(name)[:3] == parse(text)[:3]}
    same = {key for key, name in names.items() if same_name(name, text)}
    close = {key for key, name in names.items() if could_be(text, name)}
    given = {key for key, name in names.items() if is_given_name(text, name)}
    shortened = {key for key, name in names.items() if is_short_for(text, name)}
    whole = [shown, exact, same]
    in_team = [*(players & own for players in whole), (close | given) & own, shortened & own]
    # Across a league a given name alone is not enough: "Orlando" is more likely the city.
    in_league = [*whole, close | given if close or one_team else close, shortened]
    is_whole = text in names or len(parse(text).words) > 1
    by_whole_name = [players & own or players for players in whole] if is_whole else []
    for found in by_whole_name + in_team + in_league:
        if len(found) == 1:
            return min(found)
        if found:
            options = ", ".join(f"{names[key]} (id {key})" for key in sorted(found, key=names.__getitem__)[:8])
            raise ValueError(f"{text!r} could be {options}; give the full name or the id")
    raise NoSuchPlayer(f"there is no player {text!r} in this season")


def roster_names(season: Season) -> dict[str, str]:
    """The names, by id, of those who are in the season's `rosters` and in none of its games."""
    ids = same_players([season.players, season.rosters])
    rows = season.rosters[["player_id", "name"]].to_numpy()
    return {key: name for key, name in rows if ids[key] == key and key not in season.names}


@memoize(4)
def ids_in(other: Season, season: Season) -> dict[str, str]:
    """The id in another season of each player of this one who is there: see `same_players`."""
    ids, known = same_players([season.players, other.players]), set(other.players["player_id"])
    return {ids[key]: key for key in known if ids[key] in season.names} | {
        key: key for key in known & season.names.keys()
    }


def same_players(tables: list[pd.DataFrame]) -> dict[str, str]:
    """For each `player_id` in these tables, the id that he has in the first of them that knows him.

    Two ids are one player if they have the same whole `name` and different sources, and neither source has it twice.
    Between two sources that have ids of their own, one may cut the given name short, as Nic is for Nicolas.
    """
    rows = pd.concat([table[["player_id", "name"]] for table in tables]).drop_duplicates("player_id")
    names: dict[str, str] = dict(rows.to_numpy().tolist())
    namesakes: dict[str, list[str]] = defaultdict(list)
    for key, name in names.items():
        namesakes[parse(name).letters if len(parse(name).words) > 1 else key].append(key)
    by_surname: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for keys in namesakes.values():
        others = by_surname[parse(names[keys[0]]).words[1:]]
        fitting = [own for own in others if is_short_for(names[own[0]], names[keys[0]])]
        if len(fitting) == 1 and _is_one_player([*fitting[0], *keys], "name"):
            fitting[0] += keys
        else:
            others.append(keys)
    people = (keys for groups in by_surname.values() for keys in groups)
    ids = {key: keys[0] if _is_one_player(keys) else key for keys in people for key in keys}
    # The first table's players are already told apart.
    return ids | {key: key for key in tables[0]["player_id"]}


def _is_one_player(keys: list[str], *barred: str) -> bool:
    """Whether each of these ids is from a source of its own, and none from a `barred` one."""
    return len({*map(id_source, keys), *barred}) == len(keys) + len(barred)
