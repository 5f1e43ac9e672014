"""What only the browser knows or can do: how wide its window is, and what goes into its history."""

import streamlit as st

# Streamlit adds to the history for each key that changes in the link, so Back would undo one key at a time. Here only
# the first change after a click or a keystroke is a step, and those that follow from it amend that step.
SCRIPT = """
export default function ({data, setStateValue}) {
    if (!window.lineupsHistory) {
        window.lineupsHistory = {isNewStep: false};
        const push = history.pushState.bind(history);
        for (const kind of ['pointerup', 'keydown'])
            addEventListener(kind, () => window.lineupsHistory.isNewStep = true, true);
        addEventListener('popstate', () => window.lineupsHistory.isNewStep = false);
        history.pushState = (state, title, address) => {
            if (window.lineupsHistory.isNewStep) push(state, title, address);
            else history.replaceState(state, title, address);
            window.lineupsHistory.isNewStep = false;
        };
    }
    const narrow = matchMedia('(max-width: 700px)');
    const tell = () => narrow.matches !== data.narrow && setStateValue('narrow', narrow.matches);
    narrow.addEventListener('change', tell);
    tell();
    return () => narrow.removeEventListener('change', tell);
}
"""


def watch() -> None:
    """Run the script. It draws nothing, and makes the page run again only if it was drawn for the wrong width."""

    def take() -> None:
        st.session_state["is_narrow"] = bool(st.session_state["window"]["narrow"])

    component = st.components.v2.component("window", js=SCRIPT)
    component(key="window", data={"narrow": is_narrow()}, on_narrow_change=take)


def is_narrow() -> bool:
    """Until the browser has said, a phone is taken to be."""
    return bool(st.session_state.get("is_narrow", "Mobi" in st.context.headers.get("User-Agent", "")))
