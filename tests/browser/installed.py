"""The committed project as users install it. `make test-install` runs this; `make test` does not collect it."""

import subprocess
import sys

import pytest

from lineups.ui.page import SECTIONS, path
from tests.browser import driver


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def install(how, folder):
    """Install into a clean environment, and return the command that opens the dashboard."""
    clone, environment = folder / "clone", folder / "environment"
    subprocess.run(["git", "clone", "--quiet", driver.ROOT, clone], check=True)
    uv("venv", "--python", sys.executable, environment)
    pip_install = ("pip", "install", "--python", environment)
    if how == "clone":
        uv(*pip_install, "-r", clone / "requirements.txt")
        return [environment / "bin/streamlit", "run", clone / "app.py"]
    if how == "git":
        uv(*pip_install, f"git+{clone.as_uri()}")
    else:
        uv("build", "--wheel", "--out-dir", folder, clone)
        uv(*pip_install, "--resolution", "lowest-direct", "-r", clone / "requirements.txt", *folder.glob("*.whl"))
    return [environment / "bin/lineups"]


@pytest.mark.parametrize("how", ["wheel at the lowest versions", "git", "clone"])
def test_every_page_opens_from_any_folder(how, tmp_path, home, new_visitor):
    home.mkdir()
    (home / "pandas.py").write_text("raise SystemExit('a file in the folder of the user was imported')")
    with driver.serving(install(how, tmp_path), home) as (address, _):
        visitor = new_visitor(address)
        for title in (title for titles in SECTIONS.values() for title in titles):
            assert visitor.open(path(title)).text.startswith(title)
            assert not visitor.problems
