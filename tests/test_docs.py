"""The manual's examples run as they stand, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from lineups.tables import manual
from tests.reading import season_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def in_a_clone(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples(page):
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_command_examples(page, cli, few_games):
    for line in "".join(blocks(page, "sh")).splitlines():
        outcome = cli(*shlex.split(line, comments=True)[1:])
        assert outcome.status == 0, (line, outcome.err)


def test_the_plain_table_example():
    (table,) = blocks(ROOT / "docs/formats.md", "csv")
    assert season_of(table).games[["home_points", "away_points"]].to_numpy().tolist() == [[61, 60]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

    for name, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_lists_of_columns_are_up_to_date():
    assert manual.PAGE.read_text(encoding="utf-8") == manual.page(), "run `make docs`"
