"""Widgets whose values live in the link, so that a link shows the same view.

`key` is the name in the link. Widgets with one key share their value from page to page. A default is left out of
the link, and a value that isn't on offer is dropped. Further keywords go to the Streamlit widget.
Streamlit's own binding would put labels in the link, and would drop a stale value without a word.
"""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lineups.ui import lists, text

T = TypeVar("T")


def begin(page: str, notices: DeltaGenerator) -> None:
    """Note which page is showing, and where it tells of values that it can't use."""
    state = st.session_state
    if state.get("url_page") != page:
        # Moving to another page empties the link. Each widget there takes its last value back, once.
        state["url_carried"] = dict(state.setdefault("url_accepted", {}))
    state["url_page"], state["url_notices"] = page, notices


def select(label: str, key: str, options: Iterable[T], default: T | None = None, **more: Any) -> T:
    """One of `options`, from a list. The default is the first unless given. Options show as plain text."""
    return _one(lists.one, label, key, list(options), default, more)


def switch(label: str, key: str, options: Iterable[T], default: T | None = None, **more: Any) -> T:
    """One of a few `options`, side by side. Options show as Markdown."""
    return _one(st.segmented_control, label, key, list(options), default, {"required": True, **more})


def several(label: str, key: str, options: Iterable[T], default: Iterable[T] = (), **more: Any) -> list[T]:
    """Any number of `options`. Options show as plain text."""
    offered = {str(option): option for option in options}

    def read(texts: list[str]) -> list[T]:
        chosen = [offered[item] for item in dict.fromkeys(texts) if item]
        if len(chosen) > more.get("max_selections", len(chosen)):
            raise ValueError("too many")
        return chosen

    chosen = bind(
        label,
        key,
        list(default),
        read=read,
        write=lambda chosen: [str(item) for item in chosen] or [""],
        draw=lambda **binding: lists.several(label, list(offered.values()), **binding, **more),
        is_list=True,
    )
    # Once an item is no longer on offer, only this knows what it was called.
    st.session_state[f"url_names-{key}"] = {str(item): more.get("format_func", str)(item) for item in chosen}
    return chosen


def toggle(label: str, key: str, default: bool = False, **more: Any) -> bool:
    return bind(
        label,
        key,
        default,
        read=lambda texts: {"yes": True, "no": False}[texts[-1]],
        write=lambda on: ["yes" if on else "no"],
        draw=lambda **binding: st.toggle(label, **binding, **more),
    )


def slider(label: str, key: str, low: int, high: int, default: int, **more: Any) -> int:
    """A whole number from `low` to `high`. With nothing to choose between, nothing is drawn."""
    return low if low >= high else _whole(st.slider, label, key, low, high, default, more)


def number(label: str, key: str, low: int, high: int, default: int, **more: Any) -> int:
    """A whole number from `low` to `high`, typed."""
    return _whole(st.number_input, label, key, low, high, default, more)


def decimal(label: str, key: str, low: float, high: float, default: float, **more: Any) -> float:
    """Any number from `low` to `high`, typed."""
    return bind(
        label,
        key,
        default,
        read=lambda texts: _within(float(texts[-1]), low, high),
        write=lambda chosen: [f"{chosen:g}"],
        draw=lambda **binding: st.number_input(label, low, high, format="%g", **binding, **more),
    )


def day(label: str, key: str, first: date, last: date, default: date, **more: Any) -> date:
    """A date from `first` to `last`."""
    return bind(
        label,
        key,
        default,
        read=lambda texts: _within(date.fromisoformat(texts[-1]), first, last),
        write=lambda chosen: [(chosen or default).isoformat()],
        draw=lambda **binding: st.date_input(label, None, first, last, format="YYYY-MM-DD", **binding, **more),
    )


def bind(
    label: str,
    key: str,
    default: T,
    *,
    read: Callable[[list[str]], T],
    write: Callable[[T], list[str]],
    draw: Callable[..., object],
    is_list: bool = False,
) -> T:
    """Hold any widget in the link. `read` raises `ValueError` or `KeyError` for what is not on offer.

    Of a list, only the items that are not on offer go. A single choice that is no longer on offer, such as a team in
    another league's season, is set aside. It comes back when it is, unless the visitor has chosen anew.
    """
    state, widget = st.session_state, f"url-{key}"
    aside: dict[str, list[str]] = state.setdefault("url_aside", {})
    asked = held(key)
    if not asked and key in aside and not _readable(aside[key], read)[1]:
        asked = aside.pop(key)
    kept, stale = _readable(asked, read)
    value = read(kept) if kept else default
    if stale:
        names = state.get(f"url_names-{key}", {})
        wanted = text.markdown(", ".join(names.get(item, item) for item in stale)[:120])
        if asked != state["url_accepted"].get(key):
            rest = "The rest is kept" if kept else "The default is shown"
            message = f"This link asks for “{wanted}” under *{label}*, which isn't on offer. {rest}."
            state["url_notices"].warning(message, icon=":material/link_off:")
        elif is_list:
            notice(f"No longer on offer under *{label}*, and so taken off: {wanted}.")
        else:
            aside[key] = asked
    _write(key, [] if value == default else write(value))
    state[widget] = value
    draw(key=widget, on_change=lambda: put(key, write(state[widget])))
    return value


def held(key: str) -> list[str]:
    """What the link holds, or else what was carried from the last page. Follow it with `put`."""
    carried: list[str] = st.session_state["url_carried"].pop(key, [])
    return st.query_params.get_all(key) or carried


def was_offered(key: str) -> bool:
    """Whether the visitor has had a say in it: by a link, or by seeing its widget."""
    return key in st.query_params or key in st.session_state["url_accepted"]


def notice(message: str) -> None:
    """Tell, at the top of the page and in Markdown, of a choice that has gone."""
    st.session_state["url_notices"].info(message, icon=":material/info:")


def put(key: str, texts: list[str]) -> None:
    """Set what a widget will hold when it is next drawn, on this page or another. No texts mean its default."""
    st.session_state.setdefault("url_aside", {}).pop(key, None)
    _write(key, texts)


def _write(key: str, texts: list[str]) -> None:
    st.session_state["url_accepted"][key] = texts
    if not texts:
        st.query_params.pop(key, None)
    elif texts != st.query_params.get_all(key):
        st.query_params[key] = texts


def _readable(texts: list[str], read: Callable[[list[str]], object]) -> tuple[list[str], list[str]]:
    """The texts that can be read together, and the others."""

    def can_read(some: list[str]) -> bool:
        try:
            read(some)
        except (ValueError, KeyError):
            return False
        return True

    if not texts or can_read(texts):
        return texts, []
    kept: list[str] = []
    stale: list[str] = []
    for item in texts:
        (kept if can_read([*kept, item]) else stale).append(item)
    return kept, stale


def _one(widget: Callable[..., Any], label: str, key: str, options: list[T], default: T | None, more: Any) -> T:
    return bind(
        label,
        key,
        options[0] if default is None else default,
        read=lambda texts: {str(option): option for option in options}[texts[-1]],
        write=lambda chosen: [str(chosen)],
        draw=lambda **binding: widget(label, options, **binding, **more),
    )


def _whole(widget: Callable[..., Any], label: str, key: str, low: int, high: int, default: int, more: Any) -> int:
    return bind(
        label,
        key,
        default,
        read=lambda texts: _within(int(texts[-1]), low, high),
        write=lambda chosen: [str(chosen)],
        draw=lambda **binding: widget(label, low, high, **binding, **more),
    )


Ordered = TypeVar("Ordered", int, float, date)


def _within(value: Ordered, low: Ordered, high: Ordered) -> Ordered:
    if not low <= value <= high:
        raise ValueError(f"{value} is not from {low} to {high}")
    return value
