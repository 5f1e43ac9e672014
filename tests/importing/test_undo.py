import random
from contextlib import suppress
from functools import partial

import pytest

from lineups import importing, library
from lineups.importing import File
from lineups.library import changing
from tests.importing.sheets import HEADER, JUNIORS, VARSITY, renamed, rows, sheet


def add(text, name="ours"):
    return importing.store(name, partial(importing.import_files, [File("sheet.csv", text.encode())]))


def state(name="ours"):
    return library.load(name).digest if name in library.season_files() else None


def test_each_kind_of_change_is_undone_in_turn(cli):
    changes = [
        lambda: add(sheet()),
        lambda: add(sheet(label="2", date="2030-01-27", players=renamed("Gia Golf", "Gee"))),
        lambda: add(sheet(score=(65, 60))),
        lambda: cli("names", "ours", "--merge", "Gee=Gia Golf"),
        lambda: cli("remove", "ours", "--game", "1", "--yes"),
        lambda: cli("remove", "ours", "--yes"),
    ]
    states, said = [], []
    for change in changes:
        states.append(state())
        change()
    assert len(set(states)) == len(changes)
    for before in reversed(states):
        said.append(cli("undo", "ours").out)
        assert state() == before
    assert "Undid the removal of 1 game" in said[1]
    assert "Back: “1”" in said[1]
    assert "Gone: “2”" in said[4]
    assert "no change to 'ours' to undo" in cli("undo", "ours").err


def test_an_import_that_changes_nothing_is_no_step():
    add(sheet())
    add(sheet())
    library.undo("ours")
    assert state() is None


def test_undo_brings_a_bundled_season_back():
    importing.remove_games("wnba-2024", ["1022400001"])
    assert not library.is_bundled("wnba-2024")
    library.undo("wnba-2024")
    assert library.is_bundled("wnba-2024")


def test_a_button_undoes_only_the_change_that_it_showed():
    add(sheet())
    (shown,) = library.last_changes()
    add(sheet(score=(65, 60)))
    with pytest.raises(ValueError, match="has changed since"):
        library.undo("ours", shown)


def test_only_the_latest_changes_are_kept_and_they_can_be_deleted(cli, home, monkeypatch):
    monkeypatch.setattr(changing, "CHANGES_KEPT", 2)
    for points in range(62, 66):
        add(sheet(score=(points, 60)))
    assert len(list(home.glob(".undo/ours/*"))) == 2
    cli("remove", "ours", "--yes")
    assert cli("remove", "ours", "--for-good", "--yes").status == 0
    assert [path.name for path in home.rglob("*") if path.is_file() and path.name != ".lock"] == []


def snapshot():
    """The stored season's digest, and the id of each game under all that a merge of names leaves alone."""
    if "ours" not in library.season_files():
        return None, {}
    season = library.load("ours")
    sides = season.stints.groupby("game_id").team.agg(frozenset)
    games = season.games.fillna({"date": ""})
    return season.digest, {
        (game.game_id, game.date, game.away_points, game.home_points, sides[game.game_id]): game.game_id
        for game in games.itertuples()
    }


def random_game(chance):
    """Labels, dates and squads are few, so games collide. The final score tells records apart."""
    label, date = chance.choice("12"), chance.choice(["2030-01-20", "2030-01-21", ""])
    score = chance.randrange(40, 400), chance.randrange(2) + 30
    players = renamed(
        "Gia Golf", chance.choice(["Gia Golf", "Gee", "Gigi"]), chance.choice([VARSITY, VARSITY, JUNIORS])
    )
    text = rows(label, date, players=players, times=chance.choice([(15, 9, 4), (15, 9, 3), (17, 11, 2)]), score=score)
    if chance.random() < 0.3:
        text += rows(label, date, "Blues", "Reds", [f"#{number}" for number in range(7)], score=score[::-1])
    return HEADER + text, score


@pytest.mark.parametrize("seed", range(3))
def test_no_game_is_lost_unless_a_report_names_it(seed):
    chance, history, fates = random.Random(seed), [], set()
    digest, after = snapshot()
    for _ in range(30):
        earlier_digest, before, named = digest, after, set()
        action = chance.choice(["import"] * 4 + ["merge", "remove", "undo"]) if before else "import"
        if action == "undo" and history:
            report = " ".join(importing.undo("ours"))
            digest, after = snapshot()
            assert digest == history.pop()
            assert all(f"“{gone}”" in report for gone in set(before.values()) - set(after.values()))
            continue
        if action == "import":
            text, score = random_game(chance)
            result = add(text)
        elif action == "merge":
            with suppress(ValueError):  # they were on court together
                importing.mend_names("ours", [chance.sample(sorted(library.load("ours").names), 2)])
        elif action == "remove" and len(before) > 1:
            named = {chance.choice(sorted(before.values()))}
            importing.remove_games("ours", sorted(named))
        elif action == "remove":
            named = set(before.values())
            library.remove("ours")
        digest, after = snapshot()
        if action == "import":
            fates |= {change.outcome for change in result.changes} or {"added"}
            named = {change.game_id for change in result.changes if change.outcome == "replaced"}
            assert all(f"“{change.game_id}”" in " ".join(result.notes) for change in result.changes)
            ignored = [change for change in result.changes if change.outcome == "ignored"]
            assert ignored or any(set(record[2:4]) == set(score) for record in after)
            assert len(after) == len(before) + (0 if result.changes else 1)
        assert {before[record] for record in before.keys() - after.keys()} <= named
        if digest != earlier_digest:
            history = [*history, earlier_digest][-changing.CHANGES_KEPT :]
    assert fates >= {"added", "replaced"}
