"""Serving the dashboard to its owner."""

import gc
import os
import subprocess
import sys
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import streamlit as st
from streamlit.web import cli

from lineups import library
from lineups.library.priors import prior_season
from lineups.library.results import compiled_folder
from lineups.library.storage import UnreadableSeason
from lineups.ui.evaluation import accuracy

LOOPBACK = ("127.0.0.1", "localhost", "::1")
STARTED_BY_OWNER = "LINEUPS_STARTED_BY_OWNER"
COMPILE = """
from lineups.game.play import compile_loop
from lineups.planner.search import compile_search
compile_loop()
compile_search()
"""


def serve() -> None:
    """Run Streamlit in this process until it is stopped. Its settings are in `.streamlit/` beside `app.py`."""
    os.environ[STARTED_BY_OWNER] = "1"
    threading.Thread(target=_prepare_first_view, daemon=True).start()
    cli.main(["run", str(library.APP_FOLDER / "app.py")], prog_name="streamlit")


def _prepare_first_view() -> None:
    """Fill the League page's caches while the server starts and the browser opens. Then compile the game loop."""
    with suppress(UnreadableSeason):  # the page will tell of it
        season = library.shared(library.default_season())
        split = accuracy.default_split(accuracy.games_played(season, False, False))
        asked = accuracy.ask(season, prior_season(season), split, None)
        for model in accuracy.SHOWN["units"][:2]:
            accuracy.scatter(asked, "units", model)
    # The modules live as long as the server. Searching them for garbage would stall a click now and then.
    gc.freeze()
    # In a process of its own, the compiler holds up no page.
    if not any(compiled_folder().rglob("*.nbc")):
        subprocess.run([sys.executable, "-P", "-c", COMPILE], capture_output=True, check=False)


def visitor_is_owner() -> bool:
    """Whether this visitor may change the library: only under `lineups`, on loopback, and not through a proxy."""
    headers = st.context.headers
    return (
        STARTED_BY_OWNER in os.environ
        and st.get_option("server.address") in LOOPBACK
        and urlsplit(f"//{headers.get('Host', '')}").hostname in LOOPBACK
        and "X-Forwarded-For" not in headers
    )
