import errno
import os
import random
import re
import shutil
from contextlib import suppress
from functools import partial

import pytest

from lineups import importing, library
from lineups.importing import File
from lineups.library import changing
from lineups.library.storage import UnreadableSeason, write_season
from tests.importing.sheets import HEADER, JUNIORS, VARSITY, renamed, rows, sheet
from tests.reading import season_of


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
    for after in [*states[1:], None]:
        said.append(cli("redo", "ours").out)
        assert state() == after
    assert "Redid the removal of 1 game" in said[-2]
    assert "Gone: “1”" in said[-2]
    assert "no change to 'ours' to redo" in cli("redo", "ours").err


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
    monkeypatch.setattr(changing, "MAX_UNDO_STEPS", 2)
    for points in range(62, 66):
        add(sheet(score=(points, 60)))
    assert len(list(home.glob(".undo/ours/*"))) == 2
    cli("remove", "ours", "--yes")
    assert cli("remove", "ours", "--for-good", "--yes").status == 0
    assert [path.name for path in home.rglob("*") if path.is_file() and path.name != ".lock"] == []


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.name != ".lock"]


def test_undo_keeps_a_season_that_was_copied_in_and_says_so(cli):
    add(sheet())
    write_season(season_of(sheet(label="theirs")), library.own_file("ours"))
    theirs = state()
    said = cli("undo", "ours").out
    assert cli("redo", "ours").status == 0
    assert state() == theirs
    assert "Undid an import and a change made outside Lineups" in said


def test_a_change_after_an_undo_sets_aside_what_redo_would_have_restored(cli, home):
    add(sheet())
    undone = library.own_file("ours").read_bytes()
    library.undo("ours")
    add(sheet(label="2"))
    (kept,) = home.glob(".undo/ours/set-aside/*.season")
    assert kept.read_bytes() == undone
    assert str(kept.parent) in cli("redo", "ours").err


def as_released(home):
    """Earlier versions named a copy by its number and description alone."""
    for copy in home.glob(".undo/ours/[0-9]*"):
        copy.rename(copy.with_name(copy.name.partition(".")[0]))


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("length", [0, 999])
def test_a_damaged_copy_never_replaces_the_season_nor_bars_the_way_back(cli, home, length, released):
    add(sheet())
    add(sheet(score=(65, 60)))
    good = state()
    if released:
        as_released(home)
    (copy,) = home.glob(".undo/ours/2 *")
    copy.write_bytes(copy.read_bytes()[:length])
    assert "is damaged" in cli("undo", "ours").err
    assert state() == good
    assert "outside" not in cli("undo", "ours").out
    assert state() is None
    library.redo("ours")
    assert state() == good


def test_a_history_without_checksums_is_undone_and_redone(home):
    states = [None]
    for change in (partial(add, sheet()), partial(library.remove, "ours"), partial(add, sheet(label="2"))):
        change()
        states.append(state())
    as_released(home)
    for move, expected in ((importing.undo, states[-2::-1]), (importing.redo, states[1:])):
        for digest in expected:
            assert "outside" not in move("ours")[0]
            assert state() == digest


def test_undo_mends_a_damaged_season_and_does_not_call_its_games_new(cli):
    add(sheet())
    add(sheet(score=(65, 60)))
    library.own_file("ours").write_bytes(b"junk")
    assert "Back" not in cli("undo", "ours").out
    assert "is damaged" in cli("redo", "ours").out
    assert library.own_file("ours").read_bytes() == b"junk"


def test_a_full_disk_changes_nothing_and_does_not_stop_removing_for_good(cli, home, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    for points in (62, 63, 64):
        add(sheet(score=(points, 60)))
    library.undo("ours")
    before = {path: path.read_bytes() for path in files_in(home)}
    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr(shutil, "copyfile", full)
    for change in (partial(add, sheet()), partial(library.undo, "ours"), partial(library.remove, "ours")):
        with pytest.raises(OSError, match="No space"):
            change()
        assert {path: path.read_bytes() for path in files_in(home)} == before
    assert cli("remove", "ours", "--for-good", "--yes").status == 0
    assert files_in(home) == []


@pytest.mark.parametrize("games", [[], ["--game", "2"]])
def test_removing_for_good_deletes_what_a_killed_import_left(cli, home, games):
    add(sheet() + rows("2", "2030-01-27"))
    for partial_file in (".ours.season.partial", ".undo/ours/.partial"):
        shutil.copy(library.own_file("ours"), home / partial_file)
    assert cli("remove", "ours", *games, "--for-good", "--yes").status == 0
    assert files_in(home) == ([library.own_file("ours")] if games else [])
    assert "not one of your seasons" in cli("remove", "theirs", "--for-good", "--yes").err


def snapshot():
    """The id of each stored game, under all that a merge of names leaves alone."""
    if "ours" not in library.season_files():
        return {}
    season = library.load("ours")
    sides = season.stints.groupby("game_id").team.agg(frozenset)
    games = season.games.fillna({"date": ""})
    return {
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


def roster_rows():
    """Each stored change of roster, under all that a merge of names leaves alone."""
    if "ours" not in library.season_files():
        return set()
    return set(library.load("ours").rosters[["date", "team", "change", "source"]].itertuples(index=False))


def content(path):
    return path.read_bytes() if path.exists() else None


def spoil(path, chance):
    data = path.read_bytes()
    path.write_bytes(data[: chance.choice([0, len(data) // 2])] if data else b"junk")


ACTIONS = ["import"] * 6 + ["undo"] * 4 + ["redo", "merge", "remove", "copy in", "spoil", "spoil a copy"]


@pytest.mark.parametrize("seed", range(3))
def test_no_game_is_lost_unless_a_report_names_it_and_no_file_at_all(seed, home):
    chance, fates, file = random.Random(seed), set(), library.own_file("ours")
    # What each command should restore, the next one last, and the files that a later change has set aside.
    stacks, aside, spoilt = {"undo": [], "redo": []}, [], object()
    folders = {"undo": home / ".undo/ours", "redo": home / ".undo/ours/redo"}
    after, rostered, readable = {}, set(), True
    for turn in range(50):
        earlier, before, named, were_rostered = content(file), after, set(), rostered
        # A redo has something to do only until the next change, so it is likelier then.
        action = chance.choice(ACTIONS + ["redo"] * 8 * bool(stacks["redo"]) if readable else ["undo", "copy in"])
        if action in stacks:
            stack, other = stacks[action], stacks["redo" if action == "undo" else "undo"]
            wanted = stack.pop() if stack else spoilt
            if wanted is spoilt:
                with pytest.raises(ValueError, match=r"no change|is damaged"):
                    getattr(importing, action)("ours")
                assert content(file) == earlier
                continue
            report = " ".join(getattr(importing, action)("ours"))
            assert content(file) == wanted
            other.append(earlier)
            fates.add(action)
        elif action == "spoil a copy":
            side = chance.choice(list(stacks))
            if stacks[side] and stacks[side][-1] is not spoilt:
                spoil(max(folders[side].glob("[0-9]*"), key=lambda copy: int(copy.name.split()[0])), chance)
                stacks[side][-1] = spoilt
            continue
        elif action == "copy in":
            home.mkdir(exist_ok=True)
            write_season(season_of(random_game(chance)[0]), file)
        elif action == "import" or not before:
            action, (text, score) = "import", random_game(chance)
            roster = f"team,player,date\nReds,Gee,{2031 + turn}-01-01\nReds,Nia New,\n"
            files = [File("sheet.csv", text.encode()), File("roster.csv", roster.encode())]
            result = importing.store("ours", partial(importing.import_files, files))
        elif action == "spoil":
            spoil(file, chance)
        elif action == "merge":
            with suppress(ValueError):  # they were on court together
                importing.mend_names("ours", [chance.sample(sorted(library.load("ours").names), 2)])
        elif len(before) > 1:
            named = {chance.choice(sorted(before.values()))}
            importing.remove_games("ours", sorted(named))
        else:
            named = set(before.values())
            library.remove("ours")
        try:
            after, rostered, readable = snapshot(), roster_rows(), True
        except UnreadableSeason:
            after, rostered, readable = {}, set(), False
        if action in stacks:
            gone = set(before.values()) - set(after.values())
            assert all(f"“{game}”" in report for game in gone) if readable else "is damaged" in report
            assert were_rostered <= rostered or not readable or re.search(r"Gone: \d+ changes? of roster", report)
        elif action == "import":
            fates |= {change.outcome for change in result.changes} or {"added"}
            named = {change.game_id for change in result.changes if change.outcome == "replaced"}
            assert all(f"“{change.game_id}”" in " ".join(result.notes) for change in result.changes)
            ignored = [change for change in result.changes if change.outcome == "ignored"]
            assert ignored or any(set(record[2:4]) == set(score) for record in after)
            assert len(rostered) == len(were_rostered) + 1
            assert len(after) == len(before) + (0 if result.changes else 1)
        if action in ("import", "merge", "remove"):
            assert {before[record] for record in before.keys() - after.keys()} <= named
            assert were_rostered <= rostered or not after
            if content(file) != earlier:
                aside += stacks["redo"]
                stacks = {"undo": [*stacks["undo"], earlier][-changing.MAX_UNDO_STEPS :], "redo": []}
        on_disk = {path.read_bytes() for path in files_in(home)}
        assert {*aside, *stacks["undo"], *stacks["redo"]} - {None, spoilt} <= on_disk
    assert fates >= {"added", "replaced", "undo", "redo"}
