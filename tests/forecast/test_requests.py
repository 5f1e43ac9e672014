import numpy as np
import pytest

from lineups import forecast, library
from lineups.team import Requests
from tests.forecast.seasons import ROUTINE, halves


def minutes(season, team, games, horizon=1, **news):
    news = forecast.read_news(season, team, **news)
    table = forecast.forecast(season, team, by="player", train_games=games, horizon=horizon, news=news)
    return table.set_index("player")["predicted_seconds"] / 60 / horizon


@pytest.mark.parametrize("seed", range(16))
def test_any_news_for_several_games_is_honoured_and_the_time_adds_up(nba, seed):
    random = np.random.default_rng(seed)
    team, games, horizon = random.choice(nba.teams), int(random.integers(3, 82)), int(random.choice([2, 7, 40]))
    options = {"train_games": games, "horizon": horizon}
    usual = forecast.forecast(nba, team, by="player", **options).query("player_id != ''")["player_id"]
    out, other, pinned, capped, starter, *_ = random.permutation(usual[:9].tolist())
    pin, cap = random.choice([48, random.uniform(1, 48)]), random.uniform(1, 30)
    news = Requests(frozenset({out, other}), starters=frozenset({starter}), pins={pinned: pin}, caps={capped: cap})

    players = forecast.forecast(nba, team, by="player", news=news, **options).set_index("player_id")
    shown = players[["low_seconds", "predicted_seconds", "high_seconds"]] / horizon / 60
    assert shown["predicted_seconds"].sum() == pytest.approx(240)
    shown = shown.drop("", errors="ignore")
    assert (np.diff(shown.assign(game=48 + 1e-9), prepend=0) >= 0).all()
    assert not shown.loc[[out, other]].to_numpy().any()
    assert shown.loc[pinned].to_numpy() == pytest.approx(pin)
    assert shown.loc[capped].max() <= cap + 1e-9

    units = forecast.forecast(nba, team, news=news, **options).set_index("lineup")["predicted_seconds"] / horizon / 60
    assert units.sum() == pytest.approx(48)
    assert units.min() >= 0
    named = units.drop("")
    in_units = np.array([named[[key in lineup.split("|") for lineup in named.index]].sum() for key in shown.index])
    assert (in_units <= shown["predicted_seconds"] + 0.01).all()
    # He can't have more time outside the named units than there is.
    assert (shown["predicted_seconds"] - in_units <= units[""] + 0.01).all()


def test_an_absent_centres_time_goes_to_the_other_centres_and_nobody_loses(nba):
    gains = (minutes(nba, "DEN", 40, 5, without=["Jokic"]) - minutes(nba, "DEN", 40, 5)).drop("Nikola Jokić").dropna()
    assert gains.min() > -1e-6
    assert gains.idxmax() in ("DeAndre Jordan", "Dario Šarić", "Zeke Nnaji")


def test_time_passes_to_units_never_seen_if_need_be():
    season = halves(*[ROUTINE] * 6)
    units = forecast.forecast(season, news=forecast.read_news(season, without=["B"]))
    assert not units.loc[units["training_seconds"] > 0, "predicted_seconds"].any()
    assert units.loc[units["lineup"] != "", "predicted_seconds"].sum() > 2400 / 2


@pytest.mark.parametrize("horizon", [1, 15])
def test_a_player_back_from_injury_returns_to_his_role(nba, horizon):
    # By Orlando's 30th game he had missed 25 in a row, after playing 36 minutes a game.
    assert minutes(nba, "ORL", 30, horizon)["Paolo Banchero"] < 20
    assert minutes(nba, "ORL", 30, horizon, with_=["Banchero"])["Paolo Banchero"] > 26


def test_a_newcomer_brings_his_history(nba):
    assert minutes(nba, "LAL", 45, with_=["Doncic"])["Luka Dončić"] > 26
    assert minutes(nba, "LAL", 45, with_=["Dwight Powell"])["Dwight Powell"] < 16


def test_a_player_who_has_since_played_elsewhere_gets_nothing(nba):
    assert minutes(nba, "DAL", 60, 20)["Luka Dončić"] == 0


def test_named_starters_are_the_likeliest_unit(nba):
    five = ["Jokic", "Westbrook", "Peyton Watson", "Strawther", "Michael Porter"]
    news = forecast.read_news(nba, "DEN", starters=five)
    units = forecast.next_game(nba, "DEN", news=news).units.query("lineup != ''")
    assert set(units["lineup"].iloc[0].split("|")) == news.starters


def test_news_for_the_league_touches_only_the_players_own_teams(wnba):
    news = forecast.read_news(wnba, without=["Caitlin Clark"], minutes=["A'ja Wilson=12:30"])
    plain, told = (
        forecast.forecast(wnba, by="player", train_games=20, horizon=2, news=each).set_index(["team", "player"])
        for each in (Requests(), news)
    )
    changed = (plain["predicted_seconds"] - told["predicted_seconds"]).abs() > 1e-6
    assert set(changed[changed].index.get_level_values("team")) == {"IND", "LVA"}
    assert told.loc[("LVA", "A'ja Wilson"), "predicted_seconds"] == pytest.approx(1500)


@pytest.mark.parametrize(
    ("news", "message"),
    [
        ({"without": ["A"], "with_": ["A"]}, "can't be both out and in"),
        ({"without": ["A"], "minutes": ["A=10"]}, "can't be both out and in"),
        ({"without": list("ABC")}, "only 4 would be left"),
        ({"starters": list("ABCDEF")}, "five players start, not 6"),
        ({"minutes": ["A=41"]}, "41 minutes of a 40-minute game"),
        ({"minutes": [f"{name}=35" for name in "ABCDEF"]}, "200 minutes a game to share out, but these come to 210"),
        ({"minutes": [f"{name}<=20" for name in "ABCDEFG"]}, "these come to 140"),
        ({"minutes": ["A=10", "A<=5"]}, "given twice"),
        ({"minutes": ["A=-3"]}, "minutes are given as"),
        ({"minutes": ["A=28:99"]}, "not minutes and seconds"),
        ({"minutes": ["A>=30", "A<=20"]}, "at least 30 minutes and at most 20"),
        ({"minutes": ["A=30"], "chances": ["A=0.5"]}, "only a 50% chance"),
        ({"chances": ["A=60"]}, "from 0 to 1"),
        *(({"minutes": [f"A{sign}30"]}, "minutes are given as") for sign in (">", "<", "=<", "=>", "> =", "!=", "==")),
        ({"with_": ["New Kid"]}, "Check the spelling"),
        ({"without": ["Nobody"]}, "there is no player"),
    ],
)
def test_impossible_news_is_refused_with_its_cause(news, message):
    with pytest.raises(ValueError, match=message):
        minutes(halves(ROUTINE), "Us", 1, **news)


def test_the_next_game_is_the_forecast_of_one_game_beside_what_happened(nba):
    own = nba.games[(nba.games["home"] == "ORL") | (nba.games["away"] == "ORL")]
    players, units = forecast.next_game(nba, "ORL", own["game_id"].iloc[30])
    totals = players[["predicted_minutes", "actual_minutes"]].sum().tolist()
    assert totals == pytest.approx([241.5, 240], abs=1.5)
    assert units["predicted_minutes"].sum() == pytest.approx(totals[0] / 5)
    assert players.set_index("player").loc["Franz Wagner", "gain_minutes"] < -20


def test_the_interval_of_a_player_who_never_rests_reaches_the_whole_game():
    season = halves(*[ROUTINE] * 15)
    for horizon in (1, 5):
        table = forecast.forecast(season, by="player", horizon=horizon).set_index("player")
        assert (table.loc[list("BCD"), "high_seconds"] >= 2400 * horizon).all()
        assert table.loc["F", "high_seconds"] < 2400 * horizon


def test_a_star_who_joins_is_not_put_behind_the_backups(nba):
    knicks = minutes(nba, "NYK", 40, with_=["Giannis Antetokounmpo"])
    assert knicks["Giannis Antetokounmpo"] > 26
    assert knicks["Giannis Antetokounmpo"] > knicks["Precious Achiuwa"] + 5


def test_the_game_after_a_finished_season_is_no_night_of_rest():
    season = library.load("nba-2025-26")
    table = forecast.forecast(season, "DEN", by="player", news=forecast.read_news(season, "DEN", with_=["Jokic"]))
    jokic = table.set_index("player").loc["Nikola Jokić"]
    assert jokic["predicted_seconds"] > 33 * 60
    assert jokic["low_seconds"] > 24 * 60


def test_a_fixed_roster_is_not_expected_to_grow():
    table = forecast.forecast(halves(*[ROUTINE] * 15), by="player", horizon=10).set_index("player_id")
    assert table["predicted_seconds"].get("", 0) / 10 < 60


def test_a_signing_comes_from_the_prior_season_or_is_a_new_name(nba):
    season = library.load("nba-2025-26")
    assert "Kyrie Irving" not in season.names.values()
    news = forecast.read_news(season, "DAL", with_=["Kyrie Irving"], minutes=["Fresh Signing=12"], prior=nba)
    table = forecast.forecast(season, "DAL", by="player", train_games=40, horizon=1, news=news, prior=nba)
    means = table.set_index("player")["predicted_seconds"] / 60
    assert means["Kyrie Irving"] > 22
    assert means["Fresh Signing"] == pytest.approx(12, abs=0.01)


@pytest.mark.parametrize("name", ["Jokci", "Nikola Jokci"])
def test_a_slip_is_not_taken_for_a_signing(nba, name):
    with pytest.raises(ValueError, match="Check the spelling"):
        forecast.read_news(nba, "DEN", minutes=[f"{name}=28"])


def test_losing_the_best_player_costs_points(nba):
    news = forecast.read_news(nba, "DEN", without=["Jokic"])
    (cost,) = forecast.request_worth(nba, news, "DEN", train_games=60).itertuples()
    assert cost.points_low < cost.points < cost.points_high < 0


def test_regulars_who_missed_the_latest_games_are_doubtful_until_named(nba):
    def missed(team, games, **news):
        table = forecast.doubtful(nba, team, train_games=games, news=forecast.read_news(nba, team, **news))
        return table.set_index("player")["games_missed"]

    assert missed("ORL", 30)["Paolo Banchero"] == 25
    assert "Paolo Banchero" not in missed("ORL", 30, with_=["Banchero"])
    assert "Paolo Banchero" not in missed("ORL", 30, without=["Banchero"])
    assert "Luka Dončić" not in missed("DAL", 60)


def test_a_given_name_is_enough_within_a_team(nba):
    assert [nba.names[key] for key in forecast.read_news(nba, "LAL", without=["LeBron"]).out] == ["LeBron James"]


def test_the_command_says_how_to_name_a_new_signing(cli, tmp_path):
    outcome = cli("forecast", "wnba-2024", "--team", "NYL", "--with", "New Kid", "--out", tmp_path / "out.csv")
    assert "Check the spelling, or name a new signing with --with" in outcome.err
