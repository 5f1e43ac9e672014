import json
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlparse

import pytest

from lineups import library
from lineups.importing.fetching import choose_season
from scrapers import network
from tests import render, simulator

FETCH = ("fetch", "2030-31", "--pause", "0", "--timeout", "1")


def game_log(games, unfinished):
    rows = [
        {"TEAM_ABBREVIATION": team, "GAME_ID": game.game_id, "GAME_DATE": game.date}
        | {"WL": None if game.game_id in unfinished else "W"}
        for game in games
        for team in (game.away, game.home)
    ]
    return json.dumps({"resultSets": [render.result_set("LeagueGameLog", rows)]})


@pytest.fixture
def league(monkeypatch):
    """The stats service on loopback. `faults` holds, by game id or "log", what its next replies will be."""
    state = SimpleNamespace(games=simulator.season(5), unfinished=set(), faults={}, requests=[])
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlparse(self.path)
            key = parse_qs(url.query).get("GameID", ["log"])[0]
            state.requests.append((url.path.strip("/"), key))
            game = next((game for game in state.games if game.game_id == key), None)
            if state.faults.get(key):
                reply = state.faults[key].pop(0)
            elif key == "log":
                reply = game_log(state.games, state.unfinished)
            else:
                reply = render.v3_json(game) if "playbyplay" in url.path else render.box_json(game)
            if reply == "stall":
                over.wait(5)
                return
            self.send_response(reply if isinstance(reply, int) else 200)
            self.end_headers()
            self.wfile.write(str(reply).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("LINEUPS_STATS_URL", f"http://127.0.0.1:{server.server_port}/{{endpoint}}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        over.set()
        server.shutdown()


def stored():
    return [int(game_id[-1]) for game_id in library.load("nba-2030-31").games.game_id]


def test_a_second_run_fetches_only_what_is_new_and_finished(league, cli):
    league.unfinished = {"0023000004", "0023000005"}
    assert cli(*FETCH).status == 0
    assert stored() == [1, 2, 3]
    league.unfinished, league.requests = {"0023000005"}, []
    assert cli(*FETCH).status == 0
    assert league.requests == [("leaguegamelog", "log"), ("playbyplayv3", "0023000004")]
    assert library.load("nba-2030-31").games.date.tolist() == [game.date for game in league.games[:4]]


def test_one_team_and_one_game(league, cli):
    league.games.append(simulator.simulate(number=6, away="RED", home="BLU"))
    assert cli(*FETCH, "--team", "red").status == 0
    assert cli("fetch", "--game", "0023000002", "--pause", "0").status == 0
    assert stored() == [2, 6]
    assert "no team 'XYZ'" in cli(*FETCH, "--team", "XYZ").err


@pytest.mark.parametrize("fault", ["", "{}", "<html>Busy</html>", 429, 500, "stall"])
def test_a_passing_fault_is_retried(league, cli, fault):
    league.faults = {"log": [fault], "0023000002": [fault]}
    assert cli(*FETCH).status == 0
    assert stored() == [1, 2, 3, 4, 5]


def test_retries_are_bounded_and_paced_and_cost_no_other_game(league, cli, monkeypatch):
    pauses = []
    monkeypatch.setattr(network, "time", SimpleNamespace(sleep=pauses.append))
    league.faults = {"0023000002": ["{}"] * 9}
    outcome = cli("fetch", "2030-31")
    assert (outcome.status, stored()) == (1, [1, 3, 4, 5])
    assert "game 0023000002: the reply was empty" in outcome.err
    assert pauses == [1, 1, 1, 4, 16, 1, 1, 1]


def test_a_refusal_stops_at_once_and_keeps_what_came(league, cli):
    league.faults = {"0023000003": [403]}
    outcome = cli(*FETCH)
    assert (outcome.status, stored()) == (1, [1, 2])
    assert "HTTP 403" in outcome.err
    assert league.requests[-1] == ("playbyplayv3", "0023000003")
    assert len(league.requests) == 4


def test_a_service_that_is_down_is_left_alone(league, cli):
    league.faults = {game.game_id: [503] * 3 for game in league.games}
    assert "run it again later" in cli(*FETCH).err
    assert len(league.requests) == 1 + 3 * 3
    assert "nba-2030-31" not in library.season_files()


def test_a_game_listed_as_over_but_cut_short_is_not_stored(league, cli):
    del league.games[1].rows[-40:]
    assert "unfinished" in cli(*FETCH).err
    assert stored() == [1, 3, 4, 5]


def test_the_box_score_is_fetched_only_for_a_doubt(league, cli):
    game = league.games[2]
    game.rows.remove(next(row for row in game.rows if row.kind == "sub"))
    assert cli(*FETCH).status == 0
    assert [key for path, key in league.requests if path.startswith("boxscore")] == [game.game_id]


def test_the_season_comes_from_the_date_or_the_game():
    assert choose_season("nba", None, None, date(2027, 3, 1)) == ("nba", "2026-27")
    assert choose_season("wnba", None, None, date(2027, 6, 1)) == ("wnba", "2027")
    assert choose_season("nba", None, "1022400001", date(2027, 6, 1)) == ("wnba", "2024")
    with pytest.raises(ValueError, match="such as 2026-27"):
        choose_season("nba", "2025", None, date(2027, 3, 1))
