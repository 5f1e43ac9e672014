"""A host on loopback that publishes season files as sportsdataverse does, behind a redirect."""

import threading
import zlib
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd

SIDE_COLUMNS = {"id": "id", "abbrev": "abbreviation", "name": "location", "mascot": "name"}


@dataclass
class Host:
    """`faults` has, by a part of a file's name, a status or "cut", "cut unannounced", "page", "huge" or "circle"."""

    address: str = ""
    files: dict = field(default_factory=dict)
    faults: dict = field(default_factory=dict)
    sent: list = field(default_factory=list)
    asked: list = field(default_factory=list)

    def publish(self, league, year, plays=None, boxes=None, schedule=None, rosters=None):
        folder, short = {"college-women": ("womens_college_basketball", "wbb")}.get(league, (league, league))
        names = {
            f"espn_{folder}_pbp/play_by_play_{year}": plays,
            f"espn_{folder}_player_boxscores/player_box_{year}": boxes,
            f"espn_{folder}_schedules/{short}_schedule_{year}": schedule,
            f"espn_{folder}_rosters/rosters_{year}": rosters,
        }
        self.files |= {f"{name}.parquet": table.to_parquet() for name, table in names.items() if table is not None}


def schedule_of(plays, played_until="9999"):
    """The schedule of these games, with the columns that the package documents."""
    games = plays.drop_duplicates("game_id").reset_index(drop=True)
    table = games[["game_id", "game_date", "season_type"]].assign(id=games["game_id"], neutral_site=False)
    for side in ("home", "away"):
        for theirs, ours in SIDE_COLUMNS.items():
            table[f"{side}_{ours}"] = games[f"{side}_team_{theirs}"]
        table[f"{side}_display_name"] = table[f"{side}_location"] + " " + table[f"{side}_name"].fillna("")
    is_over = games["game_date"].astype(str) <= played_until
    status = is_over.map({True: "STATUS_FINAL", False: "STATUS_SCHEDULED"})
    return table.assign(
        status_type_completed=is_over, status_type_name=status, notes_headline="", type_abbreviation="STD"
    )


def wehoop(shared_data):
    folder = shared_data / "seasons/wnba-2024-wehoop"
    return [pd.read_parquet(folder / f"{name}_2024.parquet") for name in ("play_by_play", "player_box")]


@contextmanager
def hosting():
    host = Host()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.removeprefix("/stored").lstrip("/")
            fault = next((fault for part, fault in host.faults.items() if part in name), None)
            if not self.path.startswith("/stored") or fault == "circle":
                host.asked.append(name)
                return self.reply(302, {"Location": f"/stored/{name}"})
            if isinstance(fault, int) or name not in host.files:
                return self.reply(fault if isinstance(fault, int) else 404)
            data = b"<html>Sign in</html>" if fault == "page" else host.files[name]
            headers = {"ETag": f'"{zlib.crc32(data)}"', "Content-Length": 10**10 if fault == "huge" else len(data)}
            if self.headers["If-None-Match"] == headers["ETag"] and not fault:
                return self.reply(304)
            host.sent.append(name)
            headers = {} if fault == "cut unannounced" else headers
            return self.reply(200, headers, data[: len(data) // 2] if str(fault).startswith("cut") else data)

        def reply(self, status, headers=None, body=b""):
            self.send_response(status)
            for header, value in (headers or {}).items():
                self.send_header(header, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client may hang up
        host.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield host
        server.shutdown()
