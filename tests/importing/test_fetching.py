import json
import threading
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlparse

import pytest

from lineups import library
from lineups.importing import fetching, import_files
from lineups.importing.fetching import choose_season, live_feed
from lineups.season.games import all_games
from scrapers import network
from tests import render, simulator
from tests.reading import season_of

FETCH = ("fetch", "2030-31", "--source", "league", "--pause", "0", "--timeout", "1")
NO_SUCH_FILE = "<Error><Code>AccessDenied</Code></Error>"
BLOCK = "<HTML><H1>Access Denied</H1></HTML>"


def game_log(games, unfinished):
    rows = [
        {"TEAM_ABBREVIATION": team, "GAME_ID": game.game_id, "GAME_DATE": game.date}
        | {"WL": None if game.game_id in unfinished else "W"}
        for game in games
        for team in (game.away, game.home)
    ]
    header = ["TEAM_ABBREVIATION", "GAME_ID", "GAME_DATE", "WL"]
    return json.dumps({"resultSets": [{"headers": header, "rowSet": [list(row.values()) for row in rows]}]})


def schedule(games, unfinished):
    rows = [
        {"gameId": game.game_id, "gameDateEst": f"{game.date}T00:00:00Z"}
        | {"gameStatus": 1 if game.game_id in unfinished else 3}
        | {"homeTeam": {"teamTricode": game.home}, "awayTeam": {"teamTricode": game.away}}
        for game in games
    ]
    return json.dumps({"leagueSchedule": {"gameDates": [{"games": rows}]}})


@pytest.fixture
def league(monkeypatch):
    """Both services on loopback. liveData has nothing unless `live` is set.

    `faults` holds, by game id, "log" or "schedule", the stats service's next replies: a text, a status, or a
    status with its Retry-After.
    """
    state = SimpleNamespace(games=simulator.season(5), unfinished=set(), faults={}, requests=[], live=False)
    state.live_refusal = NO_SUCH_FILE
    over = threading.Event()

    def live(path):
        state.requests.append(("live", path.rpartition("/")[2]))
        if state.live and "schedule" in path:
            return schedule(state.games, state.unfinished)
        game = next((game for game in state.games if game.game_id in path), None)
        return render.live_json(game) if state.live and game and "playbyplay" in path else state.live_refusal

    def stats(endpoint, query):
        key = query.get("GameID", ["log" if "log" in endpoint else "schedule"])[0]
        state.requests.append((endpoint, key))
        if state.faults.get(key):
            return state.faults[key].pop(0)
        if key == "log":
            kinds = {"Regular Season": "2", "IST": "6"}
            games = [game for game in state.games if game.game_id[2] == kinds.get(query["SeasonType"][0])]
            return game_log(games, state.unfinished)
        if key == "schedule":
            return schedule(state.games, state.unfinished)
        game = next(game for game in state.games if game.game_id == key)
        return render.v3_json(game) if "playbyplay" in endpoint else render.box_json(game)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlparse(self.path)
            reply = live(url.path) if url.path.endswith(".json") else stats(url.path.strip("/"), parse_qs(url.query))
            if reply == "stall":
                over.wait(5)
                return
            reply, wait = reply if isinstance(reply, tuple) else (reply, None)
            self.send_response(403 if reply in (NO_SUCH_FILE, BLOCK) else reply if isinstance(reply, int) else 200)
            if wait:
                self.send_header("Retry-After", wait)
            self.end_headers()
            self.wfile.write(str(reply).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for variable in ("LINEUPS_STATS_URL", "LINEUPS_LIVE_URL"):
            monkeypatch.setenv(variable, f"http://127.0.0.1:{server.server_port}/{{endpoint}}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        over.set()
        server.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr(network, "time", SimpleNamespace(sleep=asked.append))
    return asked


def games_asked(league):
    return [int(key[-1]) for path, key in league.requests if path == "playbyplayv3"]


def stored():
    return [int(game_id[-1]) for game_id in library.load("nba-2030-31").games.game_id]


def test_a_second_run_fetches_only_what_is_new_and_finished(league, cli):
    league.unfinished = {"0023000004", "0023000005"}
    assert cli(*FETCH).status == 0
    assert stored() == [1, 2, 3]
    league.unfinished, league.requests = {"0023000005"}, []
    assert cli(*FETCH).status == 0
    assert games_asked(league) == [4]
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


def test_retries_are_bounded_and_paced_and_cost_no_other_game(league, cli, pauses):
    league.faults = {"0023000002": ["{}"] * 9}
    outcome = cli("fetch", "2030-31", "--source", "league")
    assert (outcome.status, stored()) == (1, [1, 3, 4, 5])
    assert "game 0023000002: the reply was empty" in outcome.err
    assert pauses == [1, 1, 1, 1, 1, 4, 16, 1, 1, 1, 1]


def test_a_cut_off_keeps_what_came_and_says_when_to_try_again(league, cli):
    league.games = simulator.season(9)
    league.faults = {"0023000003": [(429, "7200")]}
    started = datetime.now()
    outcome = cli(*FETCH)
    assert (outcome.status, stored(), games_asked(league)) == (1, [1, 2], [1, 2, 3])
    assert "cut off after 2 games, which are saved: the league refused the request (HTTP 429)" in outcome.err
    assert any(f"after {now + timedelta(hours=2):%Y-%m-%d %H:%M}" in outcome.err for now in (started, datetime.now()))


@pytest.mark.parametrize("as_date", [False, True])
def test_a_short_retry_after_is_waited_for(league, cli, pauses, as_date):
    wait = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True) if as_date else "100"
    league.faults = {"0023000001": [(429, wait)]}
    assert cli(*FETCH).status == 0
    assert 70 < max(pauses) <= 100


def test_a_service_that_is_down_is_left_alone(league, cli):
    league.games = simulator.season(9)
    league.faults = {game.game_id: [503] * 9 for game in league.games}
    assert "Try again after" in cli(*FETCH).err
    assert set(games_asked(league)) == {1, 2, 3, 9, 5}
    assert "nba-2030-31" not in library.season_files()


@pytest.mark.parametrize("fault", [500, "{}", 404])
def test_games_that_always_fail_block_no_later_ones(league, cli, fault):
    league.games = simulator.season(6)
    league.faults = {game.game_id: [fault] * 99 for game in league.games[:4]}
    outcome = cli(*FETCH)
    assert (outcome.status, stored(), outcome.err.count("Did not get")) == (1, [5, 6], 4)


def test_the_session_is_renewed_after_a_time_out(league):
    league.faults = {"0023000001": ["stall"]}
    service = network.Service(0, 0.5)
    first = service.session
    assert service.play_by_play("0023000001").data
    assert service.session is not first


def test_live_data_stands_in_for_the_stats_service(league, cli):
    league.live, league.faults = True, {"0023000002": [403]}
    outcome = cli(*FETCH)
    assert (outcome.status, stored(), games_asked(league)) == (0, [1, 2, 3, 4, 5], [1, 2])
    assert library.load("nba-2030-31").games.source.tolist() == ["PlayByPlayV3"] + ["liveData"] * 4
    assert "liveData took over" in outcome.out


def test_a_refused_game_log_is_the_last_request_to_that_service(league, cli):
    league.faults = {"log": [(429, "7200")] * 2}
    assert "as the service asks" in cli(*FETCH).err
    league.live = True
    assert (cli(*FETCH).status, stored(), games_asked(league)) == (0, [1, 2, 3, 4, 5], [])


def test_replacing_the_stats_address_replaces_live_datas_too(league, monkeypatch):
    monkeypatch.delenv("LINEUPS_LIVE_URL")
    monkeypatch.setattr(network, "LIVE_URL", "no-network-in-tests")
    league.live = True
    assert live_feed("0023000001").data


def test_one_games_live_feed(league):
    with pytest.raises(ValueError, match="may not have begun"):
        live_feed("0023000002")
    with pytest.raises(ValueError, match="not the league's id"):
        live_feed("../0023000002")
    league.live = True
    assert import_files([live_feed("0023000002")]).season.games.game_id.tolist() == ["0023000002"]


def test_the_cup_final_comes_by_default_and_by_its_id(league, cli):
    league.games[4].game_id = "0063000009"
    league.faults = {"schedule": [404]}
    assert cli(*FETCH).status == 0
    assert stored() == [1, 2, 3, 4, 9]
    assert cli("fetch", "--game", "0063000009", "--pause", "0", "--name", "final").status == 0


def test_the_wnbas_cup_final_comes_from_its_schedule(league, cli):
    league.games = league.games[:2]
    league.games[0].game_id, league.games[1].game_id = "1023000001", "1053000001"
    for game in league.games:
        game.rows = [row._replace(clock=row.clock * 5 // 6 if row.period <= 4 else row.clock) for row in game.rows]
    assert cli("fetch", "2030", "--source", "league", "--league", "wnba", "--pause", "0").status == 0
    assert library.load("wnba-2030").games.game_id.tolist() == ["1023000001", "1053000001"]


def test_upcoming_games_are_kept_until_they_are_played(league, cli):
    for unfinished in ({"0023000004", "0023000005"}, {"0023000005"}):
        league.unfinished = unfinished
        cli(*FETCH)
        games = all_games(library.load("nba-2030-31"))
        assert (len(games), set(games.game_id[~games.played])) == (5, unfinished)


def test_a_fetch_is_one_change_however_often_it_saves(league, cli, monkeypatch):
    monkeypatch.setattr(fetching, "GAMES_BETWEEN_SAVES", 2)
    cli("fetch", "--game", "0023000001", "--pause", "0")
    cli(*FETCH)
    assert (cli("undo", "nba-2030-31").status, stored()) == (0, [1])


def test_what_cannot_be_had_is_refused_before_any_game_is_asked_for(league, cli):
    assert "begins in 1996-97" in cli("fetch", "1995-96").err
    assert "begins in 1996-97" in cli("fetch", "--game", "0029500001").err
    assert league.requests == []
    assert "--mix" in cli(*FETCH, "--name", "wnba-2024").err
    assert games_asked(league) == []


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
    assert choose_season("nba", None, None, date(2027, 3, 1)) == ("nba", 2026)
    assert choose_season("wnba", None, None, date(2027, 6, 1)) == ("wnba", 2027)
    assert choose_season("nba", None, "1022400001", date(2027, 6, 1)) == ("wnba", 2024)
    with pytest.raises(ValueError, match="such as 2026-27"):
        choose_season("nba", "2025-27", None, date(2027, 3, 1))
    assert choose_season("nba", "2025", None, date(2027, 3, 1)) == ("nba", 2024)


def test_a_block_a_missing_feed_and_a_dead_network_are_told_apart(league, monkeypatch):
    with pytest.raises(ValueError, match="may not have begun"):
        live_feed("0023000001")
    league.live_refusal = BLOCK
    with pytest.raises(ValueError, match=r"is blocking this machine.*another network"):
        live_feed("0023000001")
    league.live_refusal = "stall"
    with pytest.raises(ValueError, match=r"no answer came.*Check your network"):
        live_feed("0023000001", timeout=0.2)


def test_games_from_another_source_are_not_asked_for_again(league, cli):
    library.update("nba-2030-31", lambda _: season_of(*map(render.hoopr_csv, league.games[:3])))
    assert cli(*FETCH).status == 0
    assert games_asked(league) == [4, 5]
    assert stored() == [1, 2, 3, 4, 5]
    assert not library.load("nba-2030-31").players["name"].duplicated().any()


def test_a_game_is_found_by_its_date_and_teams(league):
    league.live, game, season = True, league.games[2], choose_season("nba", "2031", None, date.today())
    assert fetching.league_id(season, game.date, [game.home, game.away]) == game.game_id
    with pytest.raises(ValueError, match="lists no game"):
        fetching.league_id(season, "2031-07-01", [game.home, game.away])
