"""What the ten on court do: box scores, the score, and the chance of winning."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pytest

from benchmarks import likeness
from lineups import forecast, library, ratings, rotations
from lineups.forecast.evaluation.backtests import past_games, played
from lineups.forecast.one_game.under_way import read_game, stored_game
from lineups.game.box import box_scores
from lineups.season.schema import empty_table
from scrapers.files import File
from tests import render, simulator
from tests.forecast.seasons import ROUTINE, halves
from tests.forecast.test_under_way import FIVE
from tests.reading import season_of

GAME = "0022400920"  # Denver at Oklahoma City


@pytest.fixture(scope="module")
def game(nba):
    return forecast.forecast_game(nba, "DEN", game_id=GAME)


def test_the_counts_add_up_in_every_game(game):
    boxes = [box_scores(side.outcomes.games.counts, side.outcomes.seconds) for side in game]
    own, other = ({name: counts.sum(axis=1) for name, counts in box.items()} for box in boxes)
    assert (own["points"] - other["points"] == game[0].scores.final).all()
    assert game[0].scores.final.all()
    for side, ours, theirs in zip(game, (own, other), (other, own), strict=True):
        games = side.outcomes.games
        assert games.seconds.sum(axis=1) == pytest.approx(5 * (2880 + 300 * (side.scores.periods - 4)))
        assert (games.on_court.sum(axis=1) == 5).all()
        assert not games.counts[games.seconds == 0].any()
        assert games.fouls.max() == 6
        assert (ours["oreb"] + theirs["dreb"] <= ours["fga"] - ours["fgm"] + ours["fta"] - ours["ftm"]).all()
        assert (ours["ast"] <= ours["fgm"]).all()
        assert (theirs["stl"] <= ours["tov"]).all()
        assert (theirs["blk"] <= ours["fga"] - ours["fgm"]).all()


def test_every_table_counts_the_same_games(game):
    box, players, results = (game.table(by).set_index("team") for by in ("box", "player", "game"))
    for side in game:
        own, result, weights = box.loc[side.team], results.loc[side.team], side.outcomes.weights
        assert own["points"].sum() == pytest.approx(result["predicted_points"])
        assert own["team_points"].iloc[0] - own["opponent_points"].iloc[0] == pytest.approx(side.final_margin, abs=0.02)
        assert weights @ (side.scores.final > 0) == pytest.approx(result["win_chance"], abs=0.002)
        assert (side.scores.final > 0).mean() == pytest.approx(result["win_chance"], abs=0.05)
        seconds = players.loc[side.team].set_index("player_id")["predicted_seconds"]
        assert own["predicted_seconds"].tolist() == seconds[own["player_id"]].tolist()
    assert game[0].win_chance == pytest.approx(ratings.win_chance(game[0].final_margin), abs=0.005)


def test_a_projected_box_score_reads_like_the_players_own(game):
    box = game.table("box").set_index("player")
    jokic = box.loc["Nikola Jokić"]
    assert jokic[["points_if_playing", "reb_if_playing", "ast_if_playing"]].tolist() == pytest.approx(
        [27, 13, 10], rel=0.15
    )
    assert jokic["points_low"] < jokic["points"] < jokic["points_high"]
    assert jokic[["actual_points", "actual_reb", "actual_ast", "actual_fantasy"]].tolist() == [24, 13, 9, 63.25]
    assert box.loc["DeAndre Jordan", "fg3a"] < 0.05


def test_an_absent_stars_shots_and_rebounds_go_to_those_who_play(nba):
    def box(**news):
        news = forecast.read_news(nba, "DEN", **news)
        return forecast.forecast_game(nba, "DEN", game_id=GAME, news=news)[0].box().set_index("player")

    usual, without = box(with_=["Jokic"]), box(without=["Jokic"])
    assert without[["fga", "reb"]].sum().tolist() == pytest.approx(usual[["fga", "reb"]].sum().tolist(), rel=0.09)
    assert 3 < usual["points"].sum() - without["points"].sum() < 12
    a_minute = [
        table.loc["Jamal Murray", ["fga", "ast"]] / table.loc["Jamal Murray", "predicted_seconds"]
        for table in (usual, without)
    ]
    assert (a_minute[1] > 1.05 * a_minute[0]).all()


def test_exported_box_scores_are_those_of_the_exported_stints(nba, game):
    boxes, stints = (game.simulated(300, 2, by) for by in ("box", "stint"))
    lengths = stints.groupby(["game_id", "team"])["end"].max()
    assert boxes.groupby(["game_id", "team"])["seconds"].sum().tolist() == (5 * lengths).tolist()
    scores = boxes.pivot_table("points", "game_id", "team", aggfunc="sum")
    assert (scores["DEN"] > scores["OKC"]).mean() == pytest.approx(game[0].win_chance, abs=0.08)
    assert scores["DEN"].mean() == pytest.approx(game[0].final_points[0], abs=2.5)
    assert scores.astype(float).corr().iloc[0, 1] > 0.15


def test_a_league_has_its_own_totals_with_or_without_events(wnba):
    real = wnba.games["home_points"].mean()
    plain = replace(wnba, events=empty_table("events"), games=wnba.games.assign(foul_limit=pd.NA))
    for season in (wnba, plain):
        game = forecast.forecast_game(season, "NYL", date="2024-09-08")
        assert game.table("game")["predicted_points"].mean() == pytest.approx(real, rel=0.07)
    box = game.table("box")
    assert box["points"].isna().all()
    assert box["predicted_minutes"].sum() == pytest.approx(402, abs=2)
    assert "no shots or rebounds" in game[0].lacks[-1]
    assert forecast.forecast_game(halves(*[ROUTINE] * 6), "Us").table("game")["predicted_points"].isna().all()


def chance(nba, clock, lead, **state):
    minutes = 48 - int(clock[:-3]) - int(clock[-2:]) / 60
    played = [f"{name}={minutes * 0.75}" for name in FIVE]
    played += [f"{name}={minutes * 1.25 / 3}" for name in ("Westbrook", "Peyton Watson", "Strawther")]
    so_far = forecast.typed_game(
        nba, "DEN", 4, clock, played=played, on_court=FIVE, lead=lead, date="2025-03-10", **state
    )
    (side,) = forecast.forecast_game(nba, "DEN", so_far=so_far)
    assert side.outcomes.weights @ (side.scores.final > 0) == pytest.approx(side.win_chance, abs=0.005)
    return side.win_chance


def test_the_chance_knows_who_has_the_ball_and_who_is_left(nba):
    assert [chance(nba, "0:10", 2, has_ball=ball) for ball in (False, True)] == pytest.approx([0.76, 0.94], abs=0.04)
    assert chance(nba, "11:00", 0, fouls=["Jokic=6"]) < chance(nba, "11:00", 0, fouls=["Jokic=2"]) - 0.04


def test_a_star_who_has_played_is_fit_without_being_named(nba):
    usual = forecast.forecast_game(nba, "ORL", date="2025-01-10")
    so_far = stored_game(nba, usual.fixture, 1440)
    news = forecast.read_news(nba, "ORL", with_=["Banchero"])
    unnamed, named = (forecast.forecast_game(nba, "ORL", so_far=so_far, **own)[0] for own in ({}, {"news": news}))
    assert unnamed.win_chance == pytest.approx(named.win_chance, abs=0.001)
    assert unnamed.margin.points > usual[0].margin.points + 0.3
    assert unnamed.box().set_index("player").loc["Paolo Banchero", "points"] > 6


def test_whoever_is_ejected_in_the_file_is_gone():
    games = simulator.season(5)
    season = season_of(*map(render.v2_csv, games[:4]), render.schedule_csv(games[:4]))
    rows = pd.DataFrame([line.split(",") for line in render.v2_csv(games[4]).splitlines()]).T.set_index(0).T
    rows = rows[rows["PERIOD"].astype(int) <= 2]
    shot = rows[rows["EVENTMSGTYPE"] == "1"].iloc[[-1]]
    ejection = shot.assign(EVENTMSGTYPE="11", EVENTNUM="9999", PLAYER2_ID="0")
    rows = pd.concat([rows.loc[: shot.index[0]], ejection])
    so_far = read_game(season, File("so far", rows.to_csv(index=False).encode()))
    rest = forecast.live(season, so_far).set_index("player_id").loc[shot["PLAYER1_ID"].item()]
    assert rest["played_seconds"] > 0 == rest["predicted_seconds"]


@pytest.mark.parametrize("season", ["nba", "wnba"])
def test_the_chance_as_a_possession_begins_is_the_one_of_that_moment(request, season):
    season = request.getfixturevalue(season)
    game = season.games.iloc[200]
    rows = forecast.backtest(season, by="possession", game_id=game["game_id"])
    assert (rows["team"] == game["home"]).all()
    counted = season.stints.loc[season.stints["game_id"] == game["game_id"], "possessions_for"].sum()
    assert len(rows) == pytest.approx(counted, abs=6)
    before = forecast.forecast_game(season, game["home"], game_id=game["game_id"])
    for row in rows[rows["period"].diff() == 0].iloc[[0, 30, 90, -1]].itertuples():
        so_far = stored_game(season, before.fixture, row.time)
        side = forecast.forecast_game(season, game["home"], so_far=so_far)[0]
        assert (side.state.lead, side.state.ball) == (row.lead, row.has_ball)
        assert side.win_chance == pytest.approx(row.win_chance, abs=1e-6)


def test_simulated_games_look_like_real_ones():
    season = library.load("nba-2015-16")
    sample = islice(past_games(season), 900, 1200)
    figures = likeness.figures([likeness.sums(past) for past in played(sample)])
    # Rare things need the whole season's games.
    figures.loc["Overtimes", "real"] = (season.games["periods"] > 4).mean()
    figures.loc["Foul-outs", "real"] = (rotations.box_scores(season)["pf"] >= 6).sum() / (2 * len(season.games))
    assert (figures["simulated"] / figures["real"]).to_dict() == pytest.approx(
        dict.fromkeys(figures.index, 1), abs=0.15
    )
    assert np.abs(figures.loc[["Possessions", "Points"], "ratio"] - 1).max() < 0.03
