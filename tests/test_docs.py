"""The manual's examples run as they stand, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from lineups.tables import manual
from tests.reading import season_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def in_a_clone(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples(page):
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


def test_command_examples(cli):
    lines = "".join(blocks(ROOT / "docs/commands.md", "sh")).splitlines()
    assert len(lines) > 5
    for line in lines:
        outcome = cli(*shlex.split(line, comments=True)[1:])
        assert outcome.status == 0, (line, outcome.err)


def test_the_plain_table_example():
    (table,) = blocks(ROOT / "docs/formats.md", "csv")
    assert season_of(table).games[["home_points", "away_points"]].to_numpy().tolist() == [[61, 60]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_lists_of_columns_are_up_to_date():
    assert manual.PAGE.read_text(encoding="utf-8") == manual.page(), "run `make docs`"
