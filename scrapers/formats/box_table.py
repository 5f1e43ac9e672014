"""BoxScoreTraditionalV2's and V3's tables of players."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats.common import each_game
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import Box, BoxLine, Found
from scrapers.text.tables import Table, records, required
from scrapers.text.values import clocks, whole


class Row(NamedTuple):
    game_id: str
    team_tricode: str
    person_id: str
    family_name: str
    minutes: str
    first_name: str = ""


V2_COLUMNS = {"teamabbreviation": "teamtricode", "playerid": "personid", "playername": "familyname", "min": "minutes"}


def read(document: Document, context: Context) -> Iterable[Found] | None:
    if is_table_with(document, frozenset({"gameid", "startposition", *V2_COLUMNS})):
        document = Table([V2_COLUMNS.get(name, name) for name in document.keys], document.rows)
    return each_game(records(document, Row), _box) if is_table_with(document, FORMAT.columns) else None


def _box(game_id: str, rows: list[Row]) -> Box:
    # V2 has written minutes as 29.000000:27.
    minutes = {row.minutes: row.minutes.replace(".000000:", ":") or "0" for row in rows}
    seconds = clocks(minutes.values())
    listed: Counter[str] = Counter()
    lines = []
    for row in dict.fromkeys(rows):
        team, name = row.team_tricode.upper(), f"{row.first_name} {row.family_name}".strip()
        listed[team] += 1  # starters come first
        lines.append(BoxLine(str(whole(row.person_id)), name, team, seconds[minutes[row.minutes]], listed[team] <= 5))
    return Box(game_id, lines)


FORMAT = Format("Box scores", "BoxScoreTraditionalV2's or V3's JSON, or its table of players", read, required(Row))
