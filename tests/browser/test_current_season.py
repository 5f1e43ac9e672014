from datetime import date

import pandas as pd

from lineups.importing.fetching import choose_season
from tests.browser import driver
from tests.importing.published import hosting, schedule_of, wehoop


def test_one_click_leads_from_an_empty_library_to_the_current_slate(new_visitor, server, shared_data, home):
    year = choose_season("wnba", None, None, date.today()).year
    plays, boxes = (
        table.assign(game_date=(pd.to_datetime(table["game_date"]) + pd.DateOffset(years=year - 2024)).dt.date)
        for table in wehoop(shared_data)
    )
    last, button = f"{year}-06-09", f"Get WNBA {year}"
    with hosting() as host:
        settings = {"LINEUPS_SEASONS_URL": host.address, "no_proxy": "127.0.0.1"}
        with driver.serving(driver.OWN, home, **settings) as (own, _):
            owner = new_visitor(own).open(season="wnba-2024")
            assert host.asked == []
            assert "no such file is published" in owner.click(button).text
            host.publish("wnba", year, plays[plays["game_date"].astype(str) <= last], boxes, schedule_of(plays, last))
            owner.double_click(button, 150).page.get_by_role("heading", name="Next game").wait_for()
            assert owner.settle().selections["season"] == [f"wnba-{year}"]
            assert f"the last on {last}" in owner.text
            assert "The rosters did not come" in owner.text
            assert b"Caitlin Clark" in owner.download("Every player's minutes")
            host.sent.clear()
            owner.go("League").click(f"Update WNBA {year}").page.get_by_role("heading", name="Next game").wait_for()
            assert host.sent == []
    assert button not in new_visitor(server).open(season="wnba-2024").text
