import pandas as pd
import pytest

from lineups import importing, library
from lineups.importing import tabulate
from lineups.importing.belonging import belonging, competition_of
from lineups.library.opening import shipped_dates
from lineups.library.storage import write_season
from lineups.season import team_games, validated
from lineups.season.games import all_games, main_team, require_order
from scrapers.game import Game
from tests import render, simulator
from tests.importing.sheets import HEADER, JUNIORS, VARSITY, renamed, rows, sheet
from tests.reading import imported, season_of


def v2(*ids):
    games = [simulator.simulate(seed) for seed in range(len(ids))]
    for game, game_id in zip(games, ids, strict=True):
        game.game_id = game_id
    return list(map(render.v2_csv, games))


@pytest.mark.parametrize(
    "other",
    [
        {"players": JUNIORS, "times": (17, 11, 2), "score": (40, 44)},
        {"players": JUNIORS},
        {"times": (17, 11, 2)},
        {"times": (15, 11, 2), "score": (40, 44)},
    ],
)
def test_one_label_and_date_with_mostly_other_players_or_times_is_another_game(other):
    result = imported(sheet(**other), into=season_of(sheet()))
    assert (result.season.games.game_id.tolist(), result.changes) == (["1", "1 (2)"], [])
    for again in (sheet(), sheet(**other)):
        repeated = imported(again, into=result.season)
        assert repeated.season.digest == result.season.digest
        assert [change.outcome for change in repeated.changes] == ["unchanged"]


@pytest.mark.parametrize(
    ("mended", "shown"),
    [
        ({"players": renamed("Gia Golf", "Zoe Zulu")}, "it no longer has Gia Golf; it now has Zoe Zulu"),
        ({"times": (15, 8, 4)}, "4 stints differ"),
        ({"score": (62, 60)}, "its score was 61-60 and is now 62-60"),
        ({"date": "2030-01-21"}, "its date was 2030-01-20 and is now 2030-01-21"),
    ],
)
def test_a_smaller_difference_is_a_correction_and_the_report_shows_it(mended, shown):
    result = imported(sheet(**mended), into=season_of(sheet()))
    assert result.season.digest == season_of(sheet(**mended)).digest
    assert f"Replaced game “1” (Reds v Blues, 2030-01-20): {shown}" in result.notes[0]


def test_a_correction_goes_to_the_nearer_of_two_games():
    held = season_of(HEADER + rows() + rows(label="2", times=(15, 9, 3)))
    assert [change.game_id for change in imported(sheet(label="2", times=(15, 9, 3)), into=held).changes] == ["2"]


BLUES = rows(team="Blues", opponent="Reds", players=JUNIORS, score=(60, 61))


def test_one_teams_rows_correct_its_half_of_a_game_stored_for_both():
    mended = rows(players=renamed("Gia Golf", "Zoe Zulu"))
    for stored in (rows() + BLUES, BLUES + rows()):
        result = imported(HEADER + mended, into=season_of(HEADER + stored))
        assert result.season.digest == season_of(HEADER + stored.replace(rows(), mended)).digest
        assert "it now has Zoe Zulu" in result.notes[0]


def test_one_teams_rows_that_do_not_fit_are_ignored_by_name():
    held = season_of(HEADER + rows() + BLUES)
    result = imported(sheet(score=(70, 60)), into=held)
    assert result.season.digest == held.digest
    assert result.notes[0].startswith("Ignored the new copy of game “1” (Reds v Blues, 2030-01-20): it has only")


def test_a_game_of_another_year_or_league_is_refused_by_name_unless_mixed(cli, tmp_path):
    for number, text in enumerate(v2("0022900007", "0023000001", "0023000002")):
        (tmp_path / f"{number}.csv").write_text(text)
    outcome = cli("import", *tmp_path.glob("*.csv"), "--name", "mine")
    assert (outcome.status, len(library.load("mine").games)) == (1, 2)
    assert "0022900007" in outcome.err
    assert "from NBA 2029-30, and the season's games are from NBA 2030-31" in outcome.err
    assert cli("import", tmp_path / "0.csv", "--name", "mine").status == 1
    assert cli("import", tmp_path / "0.csv", "--name", "wnba-2024").status == 1
    assert library.is_bundled("wnba-2024")
    assert cli("import", tmp_path / "0.csv", "--name", "mine", "--mix").status == 0
    assert len(library.load("mine").games) == 3


def test_a_site_game_is_of_the_year_that_its_date_gives():
    def year(league, date):
        return competition_of(Game("x", "", "A", "B", {}, date=date, league=league)).year

    assert [year("nba", date) for date in ("2020-10-11", "2020-12-22", "2021-07-20", "2021-10-03")] == [
        2019,
        2020,
        2020,
        2021,
    ]
    assert year("wnba", "2024-05-14") == year("wnba", "2024-10-20") == 2024


def test_typed_games_span_any_dates_but_join_a_league_only_as_its_teams():
    assert len(season_of(sheet(), sheet(label="2", date="2033-07-01")).games) == 2
    held = season_of(*v2("0023000001"))
    assert not imported(sheet(team="BOS", date="2031-01-20"), into=held).refused
    assert imported(sheet(team="BOS", date="2033-01-20"), into=held).refused
    assert imported(sheet(date="2031-01-20"), into=held).refused


def test_games_without_a_schedule_take_the_shipped_dates():
    games = season_of(*v2("0022400001", "0022400061")).games
    assert games[["game_id", "date"]].to_numpy().tolist() == [
        ["0022400061", "2024-10-22"],
        ["0022400001", "2024-11-12"],
    ]
    assert season_of(sheet(label="0022400001", date="")).games.date.isna().all()


def test_the_shipped_dates_cover_the_bundled_seasons():
    games = library.load("nba-2025-26").games
    assert games.game_id.map(shipped_dates()).tolist() == games.date.tolist()


def test_a_season_stored_without_dates_opens_with_them(home):
    dated = season_of(*v2("0022400001", "0022400061"))
    by_id = {
        name: getattr(dated, name).sort_values("game_id", kind="stable")
        for name in ("games", "stints", "plays", "events")
    }
    home.mkdir()
    write_season(validated(dated.tables | by_id | {"games": by_id["games"].assign(date=None)}), home / "old.season")
    assert library.load("old").digest == dated.digest
    require_order(team_games(library.load("old")))


def test_a_forecast_is_refused_until_a_schedule_puts_the_games_in_order(cli, tmp_path):
    ids = [f"002300000{number}" for number in range(1, 5)]
    library.update("mine", lambda _: season_of(*v2(*ids)))
    command = ("forecast", "mine", "--train-games", 2, "--model", "fixed", "--out", tmp_path / "out.csv")
    outcome = cli(*command)
    assert (outcome.status, "lineups import SCHEDULE" in outcome.err) == (1, True)
    dates = [f"{game_id},2030-11-0{5 - number}" for number, game_id in enumerate(ids)]
    (tmp_path / "dates.csv").write_text("\n".join(["game_id,date", *dates]))
    cli("import", tmp_path / "dates.csv", "--name", "mine")
    assert cli(*command).status == 0


def test_the_play_in_comes_before_the_playoffs_without_dates():
    ids = ["0023000009", "0053000101", "0043000101"]
    assert season_of(*v2(*sorted(ids))).games.game_id.tolist() == ids


def test_a_season_keeps_its_upcoming_games_and_dates_them_when_they_come():
    games = simulator.season(3)
    lines = [f"{game.game_id},{game.date},{game.home},{game.away}" for game in games]
    schedule = "\n".join(["game_id,date,home,away", *lines, "0022900001,2029-11-01,BOS,DEN"])
    season = season_of(render.v2_csv(games[1]), schedule)
    assert all_games(season).to_numpy().tolist() == [
        [game.game_id, game.date, game.away, game.home, game is games[1]] for game in games
    ]
    season = season_of(render.v2_csv(games[2]), into=season)
    assert (season.games.date.tolist()[-1], season.schedule.game_id.tolist()) == (games[2].date, [games[0].game_id])


@pytest.mark.parametrize("form", ["v2_csv", "stats_page"])
def test_adding_a_game_leaves_the_others_in_their_tables(form, monkeypatch):
    sides = [("BOS", "DEN"), ("RED", "DEN"), ("BLU", "BOS"), ("BOS", "DEN")]
    games = [simulator.simulate(n, number=n, away=away, home=home) for n, (away, home) in enumerate(sides, 1)]
    texts = list(map(render.FORMATS[form], games))
    held, opened, fill = season_of(*texts[:1], *texts[2:]), [], tabulate.fill
    monkeypatch.setattr(tabulate, "fill", lambda season, games: opened.extend(games) or fill(season, games))
    grown, whole = season_of(texts[1], into=held), season_of(*texts)
    assert opened == []
    for name, table in grown.tables.items():
        pd.testing.assert_frame_equal(
            *(own.drop(columns="file", errors="ignore") for own in (table, whole.tables[name]))
        )


def test_importing_the_files_again_adds_the_events():
    texts = v2("0023000001", "0023000002")
    whole = season_of(*texts)
    old = validated(whole.tables | {"events": whole.events[:0], "games": whole.games.assign(foul_limit=None)})
    result = imported(*texts, into=old)
    assert len(whole.events)
    assert result.season.digest == whole.digest
    assert [change.why for change in result.changes] == ["it gains its events"] * 2


def test_a_staged_import_can_be_added_twice_with_the_same_result():
    staged, held = imported(sheet(players=renamed("Gia Golf", "Zoe Zulu"), team="REDS")), season_of(sheet())
    first, second = (importing.add_imported(staged, held) for _ in range(2))
    assert (first.season.digest, first.changes) == (second.season.digest, second.changes)


def test_only_one_teams_season_has_a_main_team():
    own = season_of(
        sheet(), HEADER + rows("2", "2030-01-27", players=VARSITY) + BLUES.replace("1,2030-01-20", "2,2030-01-27")
    )
    assert (main_team(own), main_team(library.load("wnba-2024"))) == ("Reds", None)


def test_the_command_is_told_which_way_round_a_date_is(cli, tmp_path):
    (path := tmp_path / "sheet.csv").write_text(sheet(date="2/5/2026"))
    assert cli("import", path, "--name", "ours").status == 1
    for order, date in (("--month-first", "2026-02-05"), ("--day-first", "2026-05-02")):
        cli("import", path, "--name", "ours", order)
        assert library.load("ours").games.date.tolist() == [date]


def test_a_fiba_season_may_run_through_any_months_but_not_into_another_year():
    dates = ["2030-05-01", "2030-07-01", "2030-09-01", "2031-05-01"]
    games = [Game(date, "", "A", "B", {}, date=date, league="fiba") for date in dates]
    assert belonging(games[:2], games[2:])[0] == [games[2]]


def test_the_report_names_a_game_that_a_schedule_moves_and_a_rotation_table_that_replaces_nothing():
    game = simulator.simulate()
    held = season_of(render.v2_csv(game), render.schedule_csv([game]))
    notes = imported(f"game_id,date\n{game.game_id},2031-02-20", render.rotation_csv(game), into=held).notes
    assert notes[0].startswith(f"Ignored the new copy of game “{game.game_id}”")
    assert notes[1] == f"The schedule moved “{game.game_id}” from {game.date} to 2031-02-20."
