import pytest

from tests.reading import season_of
from tests.ui import seasons
from tests.ui.test_views import run


@pytest.mark.parametrize("upload", [seasons.one_game, seasons.one_team, seasons.no_substitutions, seasons.hostile])
def test_every_view_runs_on_awkward_uploads(upload):
    season = season_of(upload())
    for view in ("players", "units"):
        for game in ("next", *season.games["game_id"][1:2]):
            app = run("Next game", season, tonight=view, before=game)
            assert not app.error
            assert len(app.dataframe[0].value)
    for view in ("team", "league"):
        app = run("Track record", season, record=view)
        assert len(app.metric) == 3 if len(season.games) > 1 else "needs a second game" in app.info[0].value


def test_too_few_players_is_a_message_and_the_boxes_stay():
    app = run("Next game", season_of(seasons.no_substitutions()))
    assert "only 4 would be left" in app.checkbox[0].uncheck().run().error[0].value
    assert not app.checkbox[0].check().run().error
