"""The teams' rosters on a date as a table, and the user's corrections to them."""

from collections.abc import Sequence

import pandas as pd

from lineups.library.priors import USUAL, Prior, prior_season
from lineups.season import Season, find_player, find_team
from lineups.season.calendar import checked_date, dates_of_days, day_of
from lineups.season.finding import NoSuchPlayer
from lineups.team.careers import career_before
from lineups.team.rosters import Rosters, rosters_of
from scrapers.game import Move, MoveSource
from scrapers.text.names import id_from_name, tidy

COLUMNS = ["team", "player_id", "player", "since", "source", "position", "contract", "last_game"]
HOW_TO_KNOW = "Import a roster, or start from a season in which the team played"


def roster_table(
    season: Season, date: str | None = None, team: str | None = None, prior: Prior = USUAL
) -> pd.DataFrame:
    """A row for each team and player, by name. A team of which nothing is known has none.

    Raises `ValueError` if that leaves no row at all.

    season: the season.
    date: an ISO date, before that day's games and with its transactions. By default, after all that is stored.
    team: one team, by its code or name. By default, all.
    prior: the season whose last teams are the start. By default, the league's year before.
    """
    rosters = rosters_of(season, prior_season(season, prior))
    day, date = _moment(rosters, date)
    teams, names = [find_team(season, team)] if team else season.all_teams, rosters.names
    rows = [
        (code, key, names[key], one.since, one.source, one.position, one.contract, _last_game(rosters, key, day))
        for code in teams
        for key, one in rosters.members(code, day, date).items()
    ]
    if not rows:
        raise ValueError(f"nothing is known of who is on {teams[0] if team else 'any team'} on {date}. {HOW_TO_KNOW}")
    table = pd.DataFrame(rows, columns=COLUMNS, dtype="str").sort_values(["team", "player"], ignore_index=True)
    return table.mask(table == "")


def corrections(
    season: Season,
    date: str | None = None,
    add: Sequence[tuple[str, str]] = (),
    drop: Sequence[str] = (),
    prior: Prior = USUAL,
    team: str | None = None,
) -> tuple[list[Move], list[str]]:
    """The moves that correct the rosters from a date on, and a sentence for each player. Nothing is stored.

    season: the season.
    date: an ISO date. By default, after all that is stored.
    add: pairs of a player and the team that he joins. A name that nobody has is a new player's.
    drop: the players who leave their teams.
    prior: as in `roster_table`.
    team: the team among whose players a part of a name in `drop` is looked for first.
    """
    rosters = rosters_of(season, prior_season(season, prior))
    day, date = _moment(rosters, date)
    names, moves, said = dict(rosters.names), [], []
    team = team and find_team(season, team)

    def move(code: str, key: str, change: str) -> None:
        moves.append(Move(date, code, key, names[key].removesuffix(f" ({key})"), change, MoveSource.CORRECTION))

    for text in drop:
        key = find_player(season, text, team, others=names)
        if not (old := rosters.team_of(key, day, date)):
            raise ValueError(f"{names[key]} is on no team's roster on {date}")
        move(old, key, "left")
        said.append(f"{names[key]} is off {old} from {date}.")
    for text, code in add:
        code = find_team(season, code)
        if not rosters.members(code, day, date):
            raise ValueError(f"nothing is known of who else is on {code} on {date}. {HOW_TO_KNOW}")
        key = _joining(season, text, code, names)
        new = "" if key in names else ", as a player who is new to this season"
        names.setdefault(key, tidy(text))
        if (old := rosters.team_of(key, day, date)) == code and not any(one.player_id == key for one in moves):
            said.append(f"{names[key]} is on {code} already.")
            continue
        if old:
            move(old, key, "left")
        move(code, key, "joined")
        said.append(f"{names[key]} is on {code} from {date}{f', and off {old}' if old not in (None, code) else new}.")
    return moves, said


def _moment(rosters: Rosters, date: str | None) -> tuple[int, str]:
    """The day and the date that `Rosters` takes."""
    season = rosters.season
    end, last_day = rosters.last_date, rosters.last_day
    date = checked_date(date or end)
    if date >= end:
        return last_day + 1, date
    rosters.require_after_prior(date)
    if last_day and season.games["date"].isna().all():
        raise ValueError("this season's games have no dates, so its rosters are known only after the last of them")
    return day_of(season, date), date


def _joining(season: Season, text: str, team: str, names: dict[str, str]) -> str:
    """The id of the player who is meant, or a new one. Another team's shirt number or surname is not his."""
    try:
        key = find_player(season, text, team, others=names)
    except NoSuchPlayer:
        return id_from_name(text, team)
    return key if key == text or "@" not in key or key.endswith(f"@{team}") or " " in text else id_from_name(text, team)


def _last_game(rosters: Rosters, player: str, day: int) -> str | None:
    """The date of his last game for any team, in the season or else in its prior."""
    own = career_before(rosters.season, player, day)
    for season, career in ((rosters.season, own), (rosters.prior, rosters.prior_career(player))):
        if season and len(career.days):
            return dates_of_days(season)[career.days[-1]]
    return None
