"""Every view of the pages runs on awkward seasons. Only the browser tests can tell how they look."""

import tomllib
from unittest import mock

import pytest
from streamlit.testing.v1 import AppTest

from lineups import forecast, importing, library, rotations
from lineups.ui import downloads, pick
from lineups.ui.data import uploads
from scrapers.files import MAX_FILE_BYTES, MB
from tests.reading import season_of
from tests.ui import seasons

pytestmark = pytest.mark.usefixtures("few_games")
VIEWS = {
    "League": [{}, {"predict": "training"}, {"train": "1", "beside": "naive"}, {"by": "players"}],
    "Team": [{}, {"by": "players"}, {"predict": "training"}, {"by": "players", "predict": "training"}]
    + [{"by": "chain", "part": part, "model": model} for part in ("units", "changes") for model in forecast.MODELS]
    + [{"by": "chain", "part": part} for part in ("stuck", "league")],
    "Rotations": [{"rotation": view} for view in ("season", "change", "game", "swaps", "fives", "fouls")]
    + [{"period": "5"}],
    "Lineups": [{"size": "2"}, {"lineups": "on_off"}, {"lineups": "with"}, {"clutch": "yes"}, {"minimum": "9999"}]
    + [{"lineups": view, "figures": "factors"} for view in ("rates", "league", "teams")]
    + [{"only_garbage": "yes"}, {"score_margin": ["0", "5"]}],
    "Players": [{}],
    "Your data": [{}],
}


# One page links to another only once there is a menu.
SCRIPT = """
import runpy
from lineups.ui import page

page.navigation()
runpy.run_path(page.script({!r}))
"""


@pytest.fixture(autouse=True)
def every_download_is_in_the_manual(monkeypatch):
    """Make each file that a test's pages offer, so that `every_column_written_is_described` sees it."""
    offer = downloads.offer

    def make(label, name, mime, content):
        if callable(content):
            content()
        offer(label, name, mime, content)

    monkeypatch.setattr(downloads, "offer", make)


def run(title, upload=None, **selections):
    app = AppTest.from_string(SCRIPT.format(title), default_timeout=120)
    if upload:
        app.session_state[pick.UPLOAD] = upload
        selections["season"] = pick.UPLOAD
    app.query_params.update(selections)
    # Each new app would search every installed package for components, which takes longer than most pages.
    with mock.patch("streamlit.components.v2.manifest_scanner.scan_component_manifests", list):
        app.run()
    assert not app.exception, selections
    return app


@pytest.mark.parametrize("title", VIEWS)
@pytest.mark.parametrize(
    "upload", [seasons.one_game, seasons.one_team, seasons.no_substitutions, seasons.partly_scored]
)
def test_every_view_runs(title, upload):
    season = season_of(upload())
    for selections in VIEWS[title]:
        assert not run(title, season, **selections).error, selections


@pytest.mark.parametrize("upload", [seasons.one_team, seasons.no_substitutions])
def test_the_planner_runs_on_a_teams_own_records(upload):
    app = run("Planner", season_of(upload()))
    assert not [*app.error, *app.warning]


@pytest.mark.parametrize(
    ("title", "selections"),
    [
        ("Next game", {"slate": "players"}),
        *(("Game", {"when": view}) for view in ("before", "during", "after")),
        *(("Track record", {"past": view}) for view in ("before", "player", "during", "chances")),
    ],
)
def test_every_view_of_game_night_runs(title, selections):
    assert not run(title, season="wnba-2024", team="LVA", **selections).error


def test_no_test_error_is_shown_without_test_games():
    assert "No games are left to test on" in run("League", season="wnba-2024", train="40").info[0].value
    team = run("Team", season="wnba-2024", train="40")
    assert not team.metric
    assert not team.dataframe[0].value.filter(like="error").size


@pytest.mark.parametrize(
    "selections", [{"team": "XXX"}, {"train": "0"}, {"train": "1e9"}, {"overtime": "maybe"}, {"by": "<b>"}]
)
def test_a_stale_value_gives_the_default_and_says_so(selections):
    app = run("Team", season="wnba-2024", **selections)
    assert "isn't on offer" in app.warning[0].value
    assert app.metric[0].value == run("Team", season="wnba-2024").metric[0].value


def test_a_team_that_the_next_season_lacks_is_no_fault_of_the_link():
    app = run("Lineups", season="nba-2024-25", team="DEN")
    app.selectbox(key="url-season").select("wnba-2024").run()
    assert (app.selectbox(key="url-team").value, len(app.warning)) == ("ATL", 0)
    assert app.selectbox(key="url-season").select("nba-2024-25").run().selectbox(key="url-team").value == "DEN"


def test_a_damaged_season_is_a_message_and_the_others_still_open(home):
    home.mkdir()
    (home / "broken.season").write_bytes(b"not a season")
    app = run("Your data", season="broken")
    assert "is damaged" in app.error[0].value
    assert app.selectbox(key="url-season").select("wnba-2024").run().metric[0].value == "240"


def test_a_partly_scored_plus_minus_is_a_dash_as_in_the_box_score():
    season = season_of(seasons.partly_scored())
    box = rotations.box_score(season, season.games["game_id"].iloc[0]).set_index("player")["plus_minus"]
    shown = run("Lineups", season, lineups="on_off").dataframe[0].value.set_index("player")["plus_minus"]
    assert shown.dropna().to_dict() == box.dropna().to_dict()
    assert shown.dropna().tolist() == [-2]


def test_plus_minus_per_game_length_stands_in_for_ratings():
    units = run("Lineups", season_of(seasons.partly_scored())).dataframe[0].value
    assert "net_rating" not in units
    assert units.loc[0, ["minutes", "scored_minutes", "plus_minus_rate"]].tolist() == [20, 10, 5 / 10 * 40]


def test_headline_cards_are_labelled_as_errors():
    assert ["error" in card.label.lower() for card in run("Team", season="wnba-2024").metric] == [True] * 5


def test_a_changed_request_is_not_answered_from_the_cache():
    season = season_of(seasons.one_team())
    app = run("Planner", season)
    before = app.dataframe[1].value
    app.query_params["chose"] = f"BOS next out {next(iter(season.names))}"
    without = app.run().dataframe[1].value
    app.query_params["chose"] = []
    assert not without.equals(before)
    assert not without.equals(app.run().dataframe[1].value)


def test_files_over_a_limit_are_a_message_and_can_be_dropped(monkeypatch):
    def refuse(*_, **__):
        raise ValueError("there are too many games")

    app = run("Your data")
    monkeypatch.setattr(importing, "import_files", refuse)
    app.session_state["staging"] = uploads.Staging([importing.File("games.csv", b"")], stale=True)
    for _ in range(2):
        assert "too many games" in app.run().error[0].value
    assert not next(button for button in app.button if button.label == "Drop").click().run().error


def test_the_settings_are_safe_and_match_the_import_limit():
    settings = tomllib.loads((library.APP_FOLDER / ".streamlit/config.toml").read_text())
    assert settings["server"]["maxUploadSize"] * MB == MAX_FILE_BYTES
    assert settings["server"]["address"] == "127.0.0.1"
    assert not settings["browser"]["gatherUsageStats"]
    assert settings["client"]["showErrorDetails"] == "none"


@pytest.mark.parametrize("upload", [seasons.one_game, seasons.one_team, seasons.partly_scored, seasons.hostile])
def test_a_player_who_cannot_be_rated_still_has_his_minutes_and_partners(upload, monkeypatch):
    monkeypatch.setattr(library, "season_files", dict)  # the bundled seasons would only be rated in vain
    season = season_of(upload())
    app = run("Players", season, profile=season.players["player_id"].iloc[0], prior="none")
    assert "There are no ratings" in app.info[0].value
    assert app.dataframe[0].value["share_of_his_time"].sum() == pytest.approx(4, abs=0.01)


@pytest.mark.parametrize("model", forecast.MODELS)
def test_the_chain_page_gives_units_the_minutes_of_the_team_page(model):
    link = {"season": "nba-2025-26", "team": "DEN"}
    chain = run("Team", by="chain", model=model, **link).dataframe[0].value
    team = run("Team", **link).dataframe[0].value.set_index("unit")[f"{model}_minutes_a_game"]
    assert chain["minutes"].tolist() == pytest.approx(team[chain["unit"].str[3:]].tolist(), abs=0.005)


def test_one_teams_season_is_about_that_team():
    season = season_of(*seasons.against_many())
    assert "of RED in" in run("League", season).markdown[0].value
    assert not run("League", season).dataframe
    assert run("Team", season, by="chain", part="league").dataframe[0].value["team_name"].tolist() == ["RED"]
    for title in ("Team", "Rotations", "Lineups"):
        assert run(title, season).selectbox(key="url-team").value == "RED"
    assert "League's teams" not in run("Lineups", season).button_group(key="url-lineups").options


@pytest.mark.parametrize("title", ["Lineups", "Players"])
def test_a_rated_league_has_its_tables(title):
    for selections in [{}, {"lineups": "on_off"}]:
        assert len(run(title, season="wnba-2024", **selections).dataframe[0].value) > 3


def test_a_table_names_its_teams():
    stints = run("Rotations", season="wnba-2024", team="NYL", rotation="game").dataframe[-1].value
    assert stints["team"].iloc[0] == "New York Liberty"


@pytest.mark.parametrize("title", [*VIEWS, "Track record"])
@pytest.mark.parametrize("text", ["game_id,date,home,away\n0023000001,2030-10-20,BOS,DEN", "team,player\nUs,Al Bee"])
def test_a_season_without_games_crashes_no_page(title, text):
    app = run(title, season_of(text))
    assert not app.error
    assert title == "Your data" or "no games yet" in app.info[0].value
