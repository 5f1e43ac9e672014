import pytest
from streamlit.testing.v1 import AppTest

from lineups import library
from lineups.season import everyone_of, find_player
from lineups.team import Requests, chosen

WILSON, STEWART, DAY = "A'ja Wilson", "Breanna Stewart", "2024-07-10"


@pytest.fixture(scope="module")
def wnba():
    return library.load("wnba-2024")


def script():
    import streamlit as st

    from lineups.ui import page, pick, url
    from lineups.ui.game_night import choices, night

    page.start("Choices", "")
    season = pick.season()
    team, tonight = pick.team(season), night.pick_night(season, st.sidebar)
    choices.edit(tonight, team)
    st.session_state["asked"] = tonight.news(team)
    others = [other for other in season.teams if other != team]
    st.session_state["rivals"] = url.several("Opponents", "opponent", others, max_selections=3)


def start(**link):
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state["has_menu"] = True
    app.query_params.update({"season": "wnba-2024", "team": "LVA", "date": DAY} | link)
    assert not app.run().exception
    return app


def look_at(app, team):
    assert not app.selectbox("url-team").select(team).run().exception
    return app.session_state["asked"]


def test_choices_belong_to_a_team_and_a_date(wnba):
    wilson, plum = find_player(wnba, WILSON), find_player(wnba, "Plum")
    app = start(chose=[f"LVA {DAY} out {wilson}", f"LVA {DAY} '<=' {plum} 20.5"])
    app.multiselect("newcomers-LVA").set_value(["Jo Newcomer"]).run()
    assert not look_at(app, "NYL").named
    asked = look_at(app, "LVA")
    assert (asked.out, asked.caps) == ({wilson}, {plum: 20.5})
    assert (asked.moves, asked.signings) == ({"jo-newcomer": "LVA"}, {"jo-newcomer": "Jo Newcomer"})
    rows = app.dataframe[0].value.set_index("player")
    assert (rows.index[0], rows["status"]["Wilson"], rows["most"]["Plum"]) == ("Jo Newcomer", "Out", 20.5)
    later = start(chose=app.query_params["chose"], date="2024-07-12")
    assert later.button[0].click().run().session_state["asked"] == asked
    assert not start(chose=app.query_params["chose"], date="2024-07-12").session_state["asked"].named
    assert start(chose=app.query_params["chose"]).session_state["asked"] == asked


def test_a_newcomer_leaves_her_old_team_and_plays_for_no_third(wnba):
    stewart = find_player(wnba, STEWART)
    app = start(chose=f"NYL {DAY} starts {stewart}")
    app.multiselect("newcomers-LVA").select(stewart).run()
    assert "plays for Las Vegas Aces" in app.info[0].value
    assert app.session_state["asked"].moves == {stewart: "LVA"}
    assert look_at(app, "NYL").out == {stewart}
    assert not look_at(app, "SEA").named


def test_only_the_choice_that_no_longer_applies_goes(wnba):
    six = everyone_of(wnba, "LVA")[:6]
    app = start(
        chose=[
            *(f"LVA {DAY} starts {key}" for key in six),
            f"LVA {DAY} out 1",
            "LVA '",
            f"XXX {DAY} joins {six[5]}",
            f"LVA {DAY} = 1 nan",
        ]
    )
    assert app.session_state["asked"].starters == set(six[1:])
    assert len(app.info) == 5
    app.query_params["chose"] = [*app.query_params["chose"], f"LVA {DAY} out {six[1]}"]
    app.run()
    assert app.session_state["asked"].starters == set(six[2:])
    assert len(app.info) == 1


@pytest.mark.parametrize(
    ("cells", "requests"),
    [
        ({"status": "Playing", "starts": True}, Requests(playing=frozenset("a"), starters=frozenset("a"))),
        ({"least": 28.5, "most": 28.5}, Requests(pins={"a": 28.5})),
        ({"least": 10, "most": 20}, Requests(floors={"a": 10}, caps={"a": 20})),
        ({"closes": True, "longest": 8}, Requests(closers=frozenset("a"), longest={"a": 8})),
        ({"chance": 57}, Requests(chances={"a": 0.57})),
    ],
)
def test_a_row_of_the_table_is_kept_in_the_link(cells, requests):
    row = chosen.as_row([]) | cells
    choices = [chosen.read_choice(str(choice)) for choice in chosen.from_row("LVA", DAY, "a", row)]
    assert chosen.as_requests(choices) == {"LVA": requests}
    assert chosen.as_row(choices) == row


def test_one_stale_item_leaves_the_rest_of_a_list():
    app = start(opponent=["NYL", "XXX", "SEA", "MIN", "CON"])
    assert app.session_state["rivals"] == ["NYL", "SEA", "MIN"]
    assert "XXX" in app.warning[0].value
    look_at(app, "SEA")
    assert app.session_state["rivals"] == ["NYL", "MIN"]
    assert "SEA" in app.info[0].value
