"""Opening night, trades, comebacks, the playoffs and short rosters get answers that a fan would accept."""

from dataclasses import replace

import pandas as pd
import pytest

from lineups import forecast, library, planner, ratings
from lineups.forecast import night
from lineups.importing import import_files
from lineups.importing.adding import without_games
from lineups.minutes.players import expected_shares
from lineups.season import find_player, validated
from lineups.team import NO_REQUESTS
from lineups.team.chosen import Choice, settled
from scrapers.files import File
from tests.forecast.seasons import halves, only

pytestmark = pytest.mark.usefixtures("few_games")


@pytest.fixture(scope="module")
def newest():
    return library.load("nba-2025-26")


def minutes(table):
    return table.set_index("player")["predicted_seconds"] / 60 / table.get("games", pd.Series([1])).iloc[0]


def test_opening_night_has_last_seasons_players_and_the_summers_moves(newest):
    game = forecast.forecast_game(newest, "HOU", date="2025-10-21")
    rockets, thunder = (minutes(side.players()) for side in game)
    assert rockets["Kevin Durant"] > 26
    assert "Jalen Green" not in rockets
    assert thunder["Shai Gilgeous-Alexander"] > 28
    margins = forecast.slate(newest, "2025-10-22", by="game").query("venue == 'home'")["predicted_margin"]
    assert margins.min() < -2
    assert margins.max() > 6


def test_a_team_of_which_nothing_is_known_is_refused(newest):
    for ask in (
        lambda: forecast.slate(newest, "2025-10-21", prior=None),
        lambda: forecast.forecast(newest, "HOU", date="2025-10-21", prior=None),
    ):
        with pytest.raises(ValueError, match="nothing is known of the players"):
            ask()
    teams = set(forecast.slate(newest, "2025-10-23", by="game", prior=None)["team"])
    assert teams == {"OKC", "GSW"}  # the two that had played


def test_a_star_who_has_yet_to_play_is_still_expected(newest):
    assert minutes(forecast.forecast(newest, "LAL", by="player", train_games=5))["LeBron James"] > 8
    news = forecast.read_news(newest, "LAL", with_=["LeBron James"])
    assert minutes(forecast.forecast(newest, "LAL", by="player", train_games=5, news=news))["LeBron James"] > 25


def test_the_day_after_the_trade_deadline(nba, shared_data):
    report = forecast.read_report(nba, shared_data / "injuries/Injury-Report_2025-02-07_05PM.pdf")
    table = forecast.slate(nba, "2025-02-07", report=report).query("predicted_minutes > 0")
    trades = nba.rosters[(nba.rosters["source"] == "trade") & nba.rosters["date"].between("2025-02-01", "2025-02-07")]
    traded = table.merge(trades.drop_duplicates("player_id", keep="last"), on="player_id", suffixes=("", "_new"))
    assert (traded["team"] == traded["team_new"]).all()
    assert minutes(table)["Quentin Grimes"] > 12
    assert minutes(table)["Chet Holmgren"] > 14


def test_a_star_who_came_back_for_the_last_games_plays_in_the_playoffs(newest):
    row = forecast.slate(newest, "2026-04-18", games=["ORL@DET"]).set_index("player").loc["Cade Cunningham"]
    assert row["status"] == ""
    assert row["predicted_minutes"] > 29


@pytest.mark.parametrize("star", ["Stephen Curry", "Nikola Jokic", "Giannis Antetokounmpo"])
def test_a_star_moved_to_any_team_starts(nba, star, monkeypatch):
    monkeypatch.setenv("LINEUPS_SIMULATIONS", "500")
    key, tonight, starts = find_player(nba, star), night.open_slate(nba, "2025-01-15"), []
    for team in set(nba.teams) - {tonight.team_of(key)}:
        news = forecast.read_news(nba, team, with_=[star], moves=[f"{star}={team}"])
        players = tonight.game(team, news)[0].players().set_index("player_id")
        starts.append(key in players["start_chance"].nlargest(5))
    assert sum(starts) >= 0.9 * len(starts)


def test_a_trade_is_made_at_the_same_health(nba):
    # He had missed 19 games, so declaring him fit would be worth more than his team lost.
    moment = {"date": "2025-02-01", "horizon": 10}
    trade = forecast.read_news(nba, "DAL", moves=["Doncic=LAL", "Anthony Davis=DAL"])
    worth = forecast.request_worth(nba, trade, "DAL", **moment).set_index("team")["points"]
    assert worth["DAL"] * worth["LAL"] < 0
    before = forecast.doubtful(nba, "DAL", **moment).set_index("player").loc["Luka Dončić", "p_available"]
    after = minutes(forecast.forecast(nba, "LAL", by="player", news=trade, **moment))["Luka Dončić"]
    assert 28 * before < after < 40 * before
    assert minutes(forecast.forecast(nba, "DAL", by="player", news=trade, **moment))["Luka Dončić"] == 0


def test_a_fit_star_who_does_not_start_still_plays(nba):
    starters = ["Jamal Murray", "Braun", "Porter", "Gordon", "DeAndre Jordan"]
    requests = planner.parse_requests(nba, "DEN", with_=["Jokic"], starters=starters)
    plan = planner.plan(planner.baseline(planner.recent(nba, "DEN")), requests)
    assert planner.player_table(plan).set_index("player").loc["Nikola Jokić", "minutes_planned"] > 20


def test_one_missed_game_costs_a_star_no_more_than_it_cost_others(nba):
    # He missed Denver's 40th game. In the fitted seasons, durable stars then played 74% of the next ten.
    def next_ten(**requests):
        news = forecast.read_news(nba, "DEN", **requests)
        return minutes(forecast.forecast(nba, "DEN", by="player", train_games=40, horizon=10, news=news))

    his = forecast.doubtful(nba, "DEN", train_games=40, horizon=10).set_index("player").loc["Nikola Jokić"]
    assert his["games_missed"] == 1
    assert his["p_available"] > 0.74
    assert next_ten()["Nikola Jokić"] > 0.74 * 36
    assert next_ten(with_=["Jokic"])["Nikola Jokić"] > 32


def test_the_rotation_shortens_in_the_playoffs(nba):
    def by_rank(game_type):
        slate = night.open_slate(nba, "2025-04-19", prior=None)
        sides = [slate.forecast(slate.game_of(team)._replace(game_type=game_type))[0] for team in ("DEN", "NYK", "MIN")]
        return sum(minutes(side.players()).reset_index(drop=True)[:14] for side in sides) / len(sides)

    gain = by_rank("playoffs") - by_rank("regular")
    assert gain[:3].mean() > 2
    assert gain[9:].sum() < -3


def test_a_six_player_team_keeps_its_routine():
    # F plays 24 minutes: eight each for A, B and C, who play 32. In the second, A plays 24 in all.
    routine = [(1, "20:00", "ABCDE"), (1, "16:00", "FBCDE"), (1, "8:00", "AFCDE"), (2, "20:00", "ABCDE")]
    season = halves(*[[*routine, (2, "16:00", "ABFDE"), (2, "8:00", "ABCDE")]] * 10)
    plan = planner.plan(planner.baseline(planner.recent(season, "Us")), NO_REQUESTS)
    assert planner.player_table(plan).set_index("player").loc["F", "minutes_planned"] == pytest.approx(24, abs=1.5)
    routine = [(half, clock, five) for half in (1, 2) for clock, five in (("20:00", "ABCDE"), ("8:00", "FBCDE"))]
    players = forecast.forecast_game(halves(*[routine] * 10), "Us")[0].players().set_index("player")
    low, high = players.loc["A", ["low_seconds", "high_seconds"]] / 60
    assert 20 < low <= 24 <= high < 28


@pytest.mark.parametrize("date", ["2025-10-21", "2025-10-30"])
def test_later_games_and_transactions_change_nothing(newest, date):
    later = newest.rosters.assign(date="2025-11-01", team="LAL", change="joined")
    changed = only(newest, newest.games["date"] < date)
    schedule = newest.games.loc[newest.games["date"] >= date, list(newest.schedule.columns)]
    tables = changed.tables | {"rosters": pd.concat([newest.rosters, later]), "schedule": schedule}
    usual, other = (forecast.forecast_game(season, "LAL", date=date) for season in (newest, validated(tables)))
    assert other[0].final_margin == pytest.approx(usual[0].final_margin, abs=0.01)
    seconds = [game[0].players().set_index("player_id")["predicted_seconds"] for game in (usual, other)]
    pd.testing.assert_series_equal(*seconds, atol=1)


def test_a_schedule_and_rosters_are_enough_for_every_command(cli, tmp_path):
    rows = [f"{team},{team} Player{letter}" for team in ("BOS", "NYK") for letter in "ABCDEFGHIJ"]
    files = [
        File("schedule.csv", b"game_id,date,away,home\n0023000001,2030-10-22,BOS,NYK"),
        File("roster.csv", "\n".join(["team,player", *rows]).encode()),
    ]
    library.update("next", lambda _: import_files(files).season)
    for command, *options in (["slate", "--date", "2030-10-22"], ["forecast", "--by", "player", "--horizon", 1]):
        assert not cli(command, "next", *options, "--out", tmp_path / "out.csv").status
        table = pd.read_csv(tmp_path / "out.csv").dropna(subset="player_id")
        assert table.groupby("team").size().to_dict() == {"BOS": 10, "NYK": 10}
        assert table["predicted_seconds"].min() > 300
    for command in ("scout", "plan", "matchups", "simulate"):
        outcome = cli(command, "next", "--team", "NYK", "--date", "2030-10-22", "--out", tmp_path / "out")
        assert not outcome.status, outcome.err


def test_the_planners_usual_game_is_the_forecasts(nba, monkeypatch):
    monkeypatch.delenv("LINEUPS_SIMULATIONS")
    season = replace(nba)
    plan = planner.plan(planner.baseline(planner.recent(season, "OKC"), date="2025-03-10"), NO_REQUESTS)
    game = forecast.forecast_game(season, "OKC", date="2025-03-10", news=plan.rotation.context.requests)
    planned = planner.player_table(plan).set_index("player")["minutes_before"]
    assert (planned - minutes(game[0].players())).abs().max() < 1.5


def test_a_team_that_has_yet_to_play_is_forecast_from_the_schedule(newest):
    schedule = newest.games.loc[newest.games["date"] > "2025-10-21", list(newest.schedule.columns)]
    two_games = validated(only(newest, newest.games["date"] <= "2025-10-21").tables | {"schedule": schedule})
    table = forecast.slate(two_games, "2025-10-22", games=["CLE@NYK"], prior="nba-2024-25")
    assert minutes(table)["Jalen Brunson"] > 26


def test_a_date_within_the_prior_season_is_refused(newest):
    with pytest.raises(ValueError, match="the prior season had not ended by 2025-01-15"):
        forecast.forecast_game(newest, "DEN", date="2025-01-15")


def test_the_second_night_of_a_back_to_back_costs_points():
    season = library.load("nba-2024-25")
    # On the 10th both teams had played the day before. On the 15th Denver had, and Washington had not.
    for team, date, tired in (("DEN", "2025-03-10", 0), ("DEN", "2025-03-15", 1), ("WAS", "2025-03-15", -1)):
        own, rival = forecast.forecast_game(season, team, date=date)
        rated = own.context.league.ratings(own.context.day)
        rested = ratings.expected_margin(rated, *(expected_shares(side.context) for side in (own, rival)), own.venue)
        assert own.margin.points == pytest.approx(rested - 1.5 * tired, abs=0.1)


def test_a_choice_holds_for_a_team_that_has_yet_to_play(newest):
    later = newest.games[newest.games["date"] > "2025-10-21"]
    season = replace(without_games(newest, later["game_id"]), schedule=later[list(newest.schedule)])
    out = Choice("DEN", "2025-10-23", "out", find_player(newest, "Jokic", "DEN"))
    assert settled([out], season, newest.names) == ([out], [])
