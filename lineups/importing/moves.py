"""Transactions, rosters and corrections into a season's `rosters`: which belong, and under which teams and dates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

from lineups.importing import tabulate
from lineups.importing.names import merged_moves
from lineups.importing.report import count, some
from lineups.importing.roster_ids import with_ids
from lineups.season import Season
from lineups.season.calendar import UNKNOWN_YEAR, date_after_all, days_later, league_and_year
from lineups.season.finding import same_players, team_among
from scrapers.game import TRANSACTIONS, Game, Move, MoveSource
from scrapers.leagues import TITLES
from scrapers.teams import league_of_teams, league_team, team_key

ROSTERS = (MoveSource.ROSTER, MoveSource.UNDATED_ROSTER)
# Fewer players can't be a whole team, so they are taken as additions to it.
FEWEST_LISTED = 5
KINDS = {
    "Transactions": TRANSACTIONS,
    "Dated rosters": (MoveSource.ROSTER,),
    "Undated rosters": (MoveSource.UNDATED_ROSTER,),
    "Players whom only a box score shows on their team": (MoveSource.BOX_SCORE,),
    "Corrections": (MoveSource.CORRECTION,),
}


def add_moves(season: Season, moves: list[Move], new_ids: Mapping[str, str] = {}) -> tuple[Season, list[str]]:
    """The season with these moves in its `rosters`, and sentences on what was kept and left out.

    The rows that it had take the teams' codes and the players' ids that its games now have.

    season: the season, with any new games already in it.
    moves: in the order in which they were read.
    new_ids: for each id that the games no longer have, the one that took its place, or "" if that is not known.
    """
    if not moves and season.rosters.empty:
        return season, []
    rows, moves, notes = _with_teams(season, tabulate.moves_of(season.rosters), moves)
    rows, moves, strangers = with_ids(
        season, merged_moves(season.merges, rows), merged_moves(season.merges, moves), new_ids
    )
    held = set(map(_fact, rows))

    rosters = _each_roster(moves)
    for roster in (roster for roster in rosters if roster[0].date):
        rows = _with_roster(rows, roster)
    undated = [roster for roster in rosters if not roster[0].date]
    # Before any game or schedule, only the rosters tell the season's year.
    today = date_after_all(_with_rows(season, rows))
    so_far = _with_rows(season, [*rows, *(move._replace(date=today) for roster in undated for move in roster)])
    transactions, left_out = _in_season(so_far, [move for move in moves if move.source in TRANSACTIONS])
    others = [move for move in moves if move.source in (MoveSource.BOX_SCORE, MoveSource.CORRECTION)]
    rows = list({_fact(move): move for move in _last_corrections([*rows, *transactions, *others])}.values())
    date = date_after_all(_with_rows(season, rows))
    undated = [[move._replace(date=date) for move in roster] for roster in undated]
    for roster in undated:
        rows = _with_roster(rows, roster)
    rows = _without_idle_box_rows(season, rows)

    given = [*transactions, *others, *(move for roster in [*rosters, *undated] for move in roster)]
    kept = set(map(_fact, given)) & set(map(_fact, rows))
    report = _kept_notes([row for row in rows if _fact(row) in kept], held)
    return _with_rows(season, rows), [*report, *left_out, *notes, *strangers]


def box_score_moves(games: Iterable[Game]) -> list[Move]:
    """A move for each player whom a game's box score lists without time. It is known only after the game."""
    return [
        Move(days_later(game.date, 1), line.team, line.player_id, line.name, "joined", MoveSource.BOX_SCORE)
        for game in games
        if game.date and game.game_type in ("regular", "playoffs")
        for line in game.did_not_play
        if line.team in game.recorded and line.player_id and line.name.strip()
    ]


def _with_rows(season: Season, rows: list[Move]) -> Season:
    return replace(season, rosters=tabulate.roster_table(rows))


def _fact(move: Move) -> tuple[str, ...]:
    """What a row says, whatever the spelling of the name."""
    return move.date, move.team, move.player_id, move.change, move.source, move.contract, move.position


def _with_teams(season: Season, held: list[Move], moves: list[Move]) -> tuple[list[Move], list[Move], list[str]]:
    """Both lists under the season's codes, less the new moves of other leagues and teams, with notes on those."""
    league = league_and_year(season.games, season.schedule, season.rosters)[0]
    # A team's code in its games comes before that in a schedule.
    sides = (table[side].dropna() for table in (season.games, season.schedule) for side in ("home", "away"))
    playing = list(dict.fromkeys(team for teams in sides for team in teams.unique()))
    if not playing and league == "other":
        league = league_of_teams({move.team for move in moves if move.source in ROSTERS})
    spellings: dict[str, str] = {}

    @cache
    def code(text: str, is_sure: bool) -> str | None:
        found = team_among(season, text, playing, league) or league_team(text, league)
        return found or (spellings.setdefault(team_key(text), text) if is_sure or not playing else None)

    def recoded(move: Move, team: str) -> Move:
        name, at, _ = move.player_id.partition(f"@{move.team}")
        return move._replace(team=team, player_id=f"{name}@{team}" if at else move.player_id)

    held = [recoded(move, code(move.team, True) or move.team) for move in held]
    fitting, foreign, unknown = [], Counter[str](), Counter[str]()
    for move in moves:
        if move.league and not league.startswith(move.league) and (league != "other" or move.source in TRANSACTIONS):
            foreign[TITLES.get(move.league, move.league)] += 1
        elif team := code(move.team, move.source not in ROSTERS):
            fitting.append(recoded(move, team))
        else:
            unknown[move.team] += 1
    notes = [
        f"Left out {count(number, 'row')} from another league than the season's: {other}."
        for other, number in foreign.items()
    ]
    if unknown:
        notes.append(f"Left out {count(unknown.total(), 'row')} of teams that the season lacks: {some(unknown)}.")
    return held, fitting, notes


def _in_season(season: Season, transactions: list[Move]) -> tuple[list[Move], list[str]]:
    """The transactions from the spring before the season until its end, and a note on the others."""
    if not transactions:
        return [], []
    year = league_and_year(season.games, season.schedule, season.rosters)[1]
    if year == UNKNOWN_YEAR:
        return [], [f"Left out {count(len(transactions), 'transaction')}: the season's year is not known."]
    first = f"{year}-04-01"
    last = max([f"{year + 1}-05-31", *season.games["date"].dropna(), *season.schedule["date"]])
    kept = [move for move in transactions if first <= move.date <= last]
    others = count(len(transactions) - len(kept), "transaction")
    return kept, [f"Left out {others} from before {first} or after {last}."] if len(kept) < len(transactions) else []


def _each_roster(moves: list[Move]) -> list[list[Move]]:
    """The rows of each file, team and date. A roster too short to be whole has `joined` rows."""
    rosters: dict[tuple[object, ...], dict[str, Move]] = defaultdict(dict)
    for move in moves:
        if move.source in ROSTERS:
            rosters[move.origin, move.team, move.date][move.player_id] = move
    return [
        [move._replace(change="listed" if len(roster) >= FEWEST_LISTED else "joined") for move in roster.values()]
        for roster in rosters.values()
    ]


def _with_roster(rows: list[Move], roster: list[Move]) -> list[Move]:
    """A whole roster replaces its team's older one of that date, or its older undated one. A few players add to it."""
    new, players = roster[0], {move.player_id for move in roster}

    def is_older(row: Move) -> bool:
        same_date = row.date == new.date or new.source == MoveSource.UNDATED_ROSTER
        return row.team == new.team and row.source == new.source and same_date

    if new.change == "listed":
        return [*(row for row in rows if not is_older(row)), *roster]
    return [
        *(row for row in rows if not (is_older(row) and row.change == "joined" and row.player_id in players)),
        *roster,
    ]


def _last_corrections(rows: list[Move]) -> list[Move]:
    """Of the corrections of one player, team and date, only the last stands."""
    last = {(row.date, row.team, row.player_id): row for row in rows if row.source == MoveSource.CORRECTION}
    return [*(row for row in rows if row.source != MoveSource.CORRECTION), *last.values()]


def _without_idle_box_rows(season: Season, rows: list[Move]) -> list[Move]:
    """The rows, less those from box scores that repeat the last thing known of a player, or are overtaken at once."""
    from_boxes = sorted((row for row in rows if row.source == MoveSource.BOX_SCORE), key=_fact)
    if not from_boxes:
        return rows
    others = [row for row in rows if row.source != MoveSource.BOX_SCORE]
    ids = same_players([season.players, tabulate.roster_table(rows)])
    # By player, each date on which he was seen, and with which team: none if he left.
    seen, moved, listings = defaultdict(list), set(), defaultdict(set)
    counted = set(season.games.loc[season.games["game_type"].isin(["regular", "playoffs"]), "game_id"])
    for game_id, squad in tabulate.squads(season).items():
        for key, (_, team) in squad.players.items() if game_id in counted else ():
            seen[key].append((squad.date or "", team))
    for row in others:
        seen[ids[row.player_id]].append((row.date, "" if row.change == "left" else row.team))
        if row.source in (*TRANSACTIONS, MoveSource.CORRECTION):
            moved.add((ids[row.player_id], row.date))
        elif row.change == "listed" and row.source == MoveSource.ROSTER:
            listings[row.team].add(row.date)
    for row in from_boxes:
        player, game_day = ids[row.player_id], days_later(row.date, -1)
        date, team = max((one for one in seen[player] if one[0] <= game_day), default=("", ""))
        was_omitted = any(date < listed <= game_day for listed in listings[row.team])
        if (team != row.team or was_omitted) and moved.isdisjoint({(player, game_day), (player, row.date)}):
            others.append(row)
            seen[player].append((game_day, row.team))
    return others


def _kept_notes(kept: list[Move], held: set[tuple[str, ...]]) -> list[str]:
    """A sentence for each kind of row: how many, of how many teams, when, and how many the season lacked."""
    notes = []
    for kind, sources in KINDS.items():
        if rows := [row for row in kept if row.source in sources]:
            first, last = min(row.date for row in rows), max(row.date for row in rows)
            when = f"dated {first}" if first == last else f"from {first} to {last}"
            if MoveSource.UNDATED_ROSTER in sources:
                when = f"taken to hold from {first}, after all stored games"
            teams, new = count(len({row.team for row in rows}), "team"), sum(_fact(row) not in held for row in rows)
            notes.append(f"{kind}: {count(len(rows), 'change')} for {teams}, {when}. New: {new:,}.")
    if short := sorted({row.team for row in kept if row.source in ROSTERS and row.change == "joined"}):
        notes.append(
            f"Fewer than {FEWEST_LISTED} players of one date are added to a team, and replace nobody: {some(short)}."
        )
    return notes
