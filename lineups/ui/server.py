"""Serving the dashboard to its owner."""

import os
from urllib.parse import urlsplit

import streamlit as st
from streamlit.web import cli

from lineups.library import APP_FOLDER

LOOPBACK = ("127.0.0.1", "localhost", "::1")
STARTED_BY_OWNER = "LINEUPS_STARTED_BY_OWNER"


def serve() -> None:
    """Run Streamlit in this process until it is stopped. Its settings are in `.streamlit/` beside `app.py`."""
    os.environ[STARTED_BY_OWNER] = "1"
    cli.main(["run", str(APP_FOLDER / "app.py")], prog_name="streamlit")


def visitor_is_owner() -> bool:
    """Whether this visitor may change the library: only under `lineups`, on loopback, and not through a proxy."""
    headers = st.context.headers
    return (
        STARTED_BY_OWNER in os.environ
        and st.get_option("server.address") in LOOPBACK
        and urlsplit(f"//{headers.get('Host', '')}").hostname in LOOPBACK
        and "X-Forwarded-For" not in headers
    )
