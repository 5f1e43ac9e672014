"""Users' text made safe to show, and the formats of numbers in sentences."""

import html
import re

import pandas as pd
import streamlit as st

from lineups.season import Season, labels

NOT_RECORDED = "not recorded"
# Streamlit makes links of addresses, and icons or arrows of :names: and "->", even where they are escaped.
# A word joiner, which has no width, breaks those up.
_JOINER = "\u2060"


def markdown(value: object) -> str:
    """Text that shows as it stands wherever Streamlit reads Markdown: messages, labels, headings and help."""
    broken = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)", _JOINER, " ".join(str(value).split()), flags=re.IGNORECASE)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken)


def hover(value: object) -> str:
    """Text that shows as it stands anywhere in a Plotly chart, which reads tags, entities and %{fields}."""
    return html.escape(str(value), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def sentence(message: str) -> str:
    """One of the library's messages, with a capital and a full stop, and with teams' names for their codes."""
    message = with_team_names(message)
    if not re.match(r"\S+\.\w|\S+-\d", message):  # a file's or a season's name keeps its spelling
        message = message[:1].upper() + message[1:]
    return message + ("" if message.endswith((".", "?", "!")) else ".")


def name_teams_of(season: Season | None) -> None:
    """Say whose teams the codes in messages and tables mean from now on."""
    st.session_state["team_names"] = labels.team_names(season) if season else {}


def with_team_names(message: str) -> str:
    """A code in quotation marks is the user's own text, and one in a longer word is part of an id or a file's name."""
    names = st.session_state.get("team_names", {})
    return re.sub(r"(?<![^\s(])[A-Z]{2,5}(?=[.,:;)]?(?:\s|$))", lambda code: names.get(code[0], code[0]), message)


def count(number: int, noun: str) -> str:
    """Such as "1 game" or "1,230 games"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def minutes(seconds: float) -> str:
    """Seconds as, for example, "17.5 min"."""
    return NOT_RECORDED if pd.isna(seconds) else f"{seconds / 60:,.1f} min"


def signed(number: float, decimals: int = 1) -> str:
    return NOT_RECORDED if pd.isna(number) else f"{number:+,.{decimals}f}"


def percent(share: float) -> str:
    return NOT_RECORDED if pd.isna(share) else f"{share:.0%}"


def ranges(lows: pd.Series, highs: pd.Series) -> list[str]:
    """Such as "24–36"."""
    return ["" if pd.isna(low) else f"{low:.0f}–{high:.0f}" for low, high in zip(lows, highs, strict=True)]
