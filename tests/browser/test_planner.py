import io

import pandas as pd
import pytest

DENVER = {"season": "nba-2024-25", "team": "DEN", "date": "2025-01-10"}


def test_a_plan_is_made_downloaded_and_kept_through_other_changes(visitor):
    assert "Nothing to change" in visitor.open("planner", **DENVER).text
    visitor.edit("Murray", "Status", "Out").edit("Jokić", "Least", 30).edit("Jokić", "Most", 30)
    visitor.choose("Keep apart", "Westbrook").choose("Keep apart", "Watson")
    visitor.more_settings().choose("Learn from", "The last 10 games").open("planner", **visitor.selections)
    assert "points a game against the usual rotation" in visitor.text
    sheet = pd.read_csv(io.BytesIO(visitor.download("game sheet")))
    on_court = {name: sheet["players"].str.contains(name) for name in ("Jokić", "Murray", "Westbrook", "Watson")}
    assert sheet["minutes"][on_court["Jokić"]].sum() == pytest.approx(30)
    assert not on_court["Murray"].any()
    assert not (on_court["Westbrook"] & on_court["Watson"]).any()
    assert "Denver Nuggets v Brooklyn Nets: game sheet, 2025-01-10" in visitor.download("Printable sheet").decode()


def test_an_impossible_plan_names_its_conflict_on_a_phone(new_visitor, server):
    visitor = new_visitor(server, width=390, height=844, is_mobile=True, has_touch=True).open("planner", **DENVER)
    visitor.edit("Jokić", "Closes", True).edit("Jokić", "Longest", 3)
    assert "Nikola Jokić closes; Nikola Jokić plays at most 3 minutes at a stretch" in visitor.text
