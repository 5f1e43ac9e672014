import io

import pandas as pd
import pytest

JOKIC = "203999"


def test_a_plan_is_made_downloaded_and_kept_in_the_link(visitor):
    assert "Nothing to change" in visitor.open("planner", season="nba-2024-25", team="DEN").text
    visitor.choose("Rule out", "Jamal Murray").choose("Set minutes for", "Nikola Jokić")
    assert "Start Russell Westbrook for Jamal Murray" in visitor.text
    visitor.open("planner", **visitor.selections, **{f"minutes-{JOKIC}": 30})
    assert "times a game" in visitor.text
    rates = pd.read_csv(io.BytesIO(visitor.download("Download the planned rates")), index_col=0)
    assert list(rates.index) == list(rates.columns)
    units = pd.read_csv(io.BytesIO(visitor.download(nth=-1)))
    minutes = {
        name: units.loc[units["players"].str.contains(name), "seconds_planned"].sum() / 60
        for name in ("Jokić", "Murray")
    }
    assert minutes == pytest.approx({"Jokić": 30, "Murray": 0}, abs=0.25)
    assert "a typical game under the plan" in visitor.download("Printable sheet").decode()


def test_an_impossible_plan_names_its_conflict(visitor):
    visitor.open("planner", season="nba-2024-25", team="DEN", set=JOKIC, without=JOKIC)
    assert "Nikola Jokić is ruled out, but is also given 38 minutes" in visitor.text
