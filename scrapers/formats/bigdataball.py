"""BigDataBall's CSV: a row for each event, with the ten players on court."""

from collections import Counter
from collections.abc import Iterator

from scrapers.formats.common import each_game, kind_from_words, stated_five
from scrapers.game import Event, Found, Game, Kind, Player, Refusal, league_game
from scrapers.teams import team_code
from scrapers.text.names import id_from_name
from scrapers.text.tables import Row, Table, select
from scrapers.text.values import clocks, dates, league_game_id, whole

FIVES = tuple(f"{side}{place}" for side in "ah" for place in range(1, 6))
COLUMNS = (
    "gameid",
    "date",
    "period",
    "remainingtime",
    "awayscore",
    "homescore",
    "team",
    "eventtype",
    "type",
    "player",
    *FIVES,
)
REQUIRED = set(COLUMNS) - {"type"}


def read(table: Table) -> Iterator[Found]:
    rows = list(select(table, COLUMNS))
    date_of = dates((row[1] for row in rows), day_first=False)
    return each_game(
        rows,
        lambda game_id, group: _game(game_id, group, date_of.get(group[0][1])),
        lambda label: league_game_id(label.strip('="')),  # some seasons write ="0021500001" to keep the zeros
    )


def _game(game_id: str, rows: list[Row], date: str | None) -> Game:
    league = "wnba" if game_id.startswith("10") else "nba"
    fives = {"away": slice(10, 15), "home": slice(15, 20)}
    sides = {}
    for side, five in fives.items():
        votes = Counter(row[6] for row in rows if row[6] and row[9] and row[9] in row[five])
        if not votes:
            raise Refusal(f"no event names the {side} team")
        sides[side] = team_code(votes.most_common(1)[0][0], league)
    names = {side: {name for row in rows for name in row[five] if name} for side, five in fives.items()}
    namesakes = names["away"] & names["home"]
    ids = {(side, name): id_from_name(name, sides[side], name in namesakes) for side in fives for name in names[side]}
    game = league_game(game_id, "BigDataBall", sides, {ids[key]: Player(key[1], sides[key[0]]) for key in ids}, [])
    game.date = date
    clock = clocks(row[3] for row in rows)
    on_court: dict[tuple[int, str], set[str]] = {}
    before = (0, 0)
    for row in rows:
        period, time = whole(row[2]), clock[row[3]]
        for side, five in fives.items():
            now = {ids[side, name] for name in row[five] if name}
            if len(now) == 5 and now != on_court.get((period, side)):
                game.events += stated_five(period, time, sides[side], on_court.get((period, side)), now)
                on_court[period, side] = now
        score = (whole(row[4]), whole(row[5])) if row[4] and row[5] else before
        kind, team = kind_from_words(f"{row[7]} {row[8]}"), team_code(row[6], league)
        if kind is not Kind.SUBSTITUTION and not row[7].lower().startswith("sub"):
            scorer = [
                (team, new - old) for team, new, old in zip(sides.values(), score, before, strict=True) if new > old
            ]
            team, points = scorer[0] if len(scorer) == 1 else (team, 0)
            game.events.append(Event(period, time, kind, team, points=points, score=score))
            before = max(score[0], before[0]), max(score[1], before[1])
    return game
