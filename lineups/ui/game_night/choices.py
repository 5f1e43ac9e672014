"""The chosen night, and what the visitor has chosen for each team on it. All of it is in the link, on every page.

A page calls `pick_night` once, then `tonight` for the slate under the choices, and `edit` to draw a team's widgets.
"""

import re
from collections.abc import Callable
from datetime import date
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lineups.forecast.one_game.slates import Slate
from lineups.minutes.context import league_of
from lineups.season import Season, labels
from lineups.season.games import all_games
from lineups.season.nights import When, date_range, opening_night
from lineups.team import Filter, Requests, read_news
from lineups.team.chosen import LIMITS, Choice, as_requests, read_choice, settled
from lineups.ui import lists, text, url
from lineups.ui.game_night import injuries

KEY = "chose"
MOST_CHOICES = 400
EARLIER_ONLY = "Only earlier games are used."
# Commas part the entries, but for a decimal one.
BETWEEN_ENTRIES = r"[;\n]|,(?!\d)"


def pick_night(season: Season, names: dict[str, str], place: DeltaGenerator) -> When:
    """The chosen night, from a selector. Choices for it that can't hold go, each with a notice."""
    with place:
        night = _pick_date(season) if all_games(season)["date"].notna().any() else _pick_game(season)
    choices = []
    for item in url.held(KEY)[-MOST_CHOICES:]:
        try:
            choices.append(read_choice(item))
        except ValueError:
            url.notice(f"This link has a choice that can't be read: “{text.markdown(item[:80])}”. The rest is kept.")
    valid, gone = settled((choice for choice in choices if choice.night == night.name), season, names)
    for message in [*st.session_state.pop("choice_errors", []), *gone]:
        url.notice(text.markdown(text.sentence(message)))
    _keep([choice for choice in choices if choice.night != night.name] + valid)
    return night


def on(night: When) -> list[Choice]:
    """Every team's choices for a night."""
    return [choice for choice in st.session_state["choices"] if choice.night == night.name]


def tonight(season: Season, night: When, prior: Season | None) -> Slate:
    """The night, with the visitor's injury report and every team's choices."""
    league = league_of(season, Filter(playoffs=True), prior)
    return Slate(league, night, injuries.report(league, night), as_requests(on(night)))


def edit(slate: Slate, team: str) -> None:
    """Draw the widgets for a team's choices, in two columns."""
    season, night, news = slate.season, slate.when, slate.team_news(team)
    own = [choice for choice in on(night) if choice.team == team]
    listed = {key: line.player for key, line in news.listed.items()}
    names = listed | {choice.player: choice.value for choice in own if choice.kind == "named"} | slate.league.names
    known = list(dict.fromkeys([*news.roster.index, *listed]))
    present = list(dict.fromkeys([*known, *(choice.player for choice in own)]))
    others = sorted(slate.league.names.keys() - set(known), key=names.__getitem__)

    def several(label: str, kind: str, options: list[str], placeholder: str, about: str | None = None) -> None:
        key, chosen = f"choice-{kind}-{team}", [choice.player for choice in own if choice.kind == kind]
        st.session_state[key] = chosen

        def change() -> None:
            players = st.session_state[key]
            unknown = [
                Choice(team, night.name, "named", one, names[one]) for one in players if one not in slate.league.names
            ]
            _replace(team, night, (kind,), [*unknown, *(Choice(team, night.name, kind, one) for one in players)])

        offered = list(dict.fromkeys([*options, *chosen]))
        lists.several(
            label,
            offered,
            format_func=names.__getitem__,
            key=key,
            on_change=change,
            placeholder=placeholder,
            help=about,
        )

    def typed(
        label: str, kinds: tuple[str, ...], read: Callable[[list[str]], Requests], example: str, about: str
    ) -> None:
        key = f"choice-{label}-{team}"
        st.session_state[key] = ", ".join(_as_typed(choice, names) for choice in own if choice.kind in kinds)
        placeholder = example.format(names[known[0]]) if known else ""
        change = partial(_retype, key, team, night, kinds, read)
        st.text_input(label, key=key, on_change=change, max_chars=2000, placeholder=placeholder, help=about)

    read = partial(read_news, season, team, prior=slate.league.prior)
    left, right = st.columns(2)
    with left:
        several("Out", "out", present, "Nobody")
        several("Starters", "starts", present, "Let the forecast decide")
        about = "= fixes a player's mean, <= caps it and >= is a floor. A new name with minutes is a signing."
        typed("Minutes", LIMITS, lambda texts: read(minutes=texts), "{}<=28", about)
    with right:
        several("Playing", "in", present, "Nobody", "Fit to play, whatever the report or his last games say.")
        several(
            "Newcomers",
            "joins",
            others,
            "From another team",
            "He leaves his old team for that night, as likely to be fit as he was.",
        )
        about = "The chance that a player can play."
        typed("Chances", ("chance",), lambda texts: read(chances=texts), "{}=60%", about)
    for sentence in slate.moves(team):
        st.info(text.markdown(sentence), icon=":material/swap_horiz:")


def _pick_date(season: Season) -> When:
    first, last = date_range(season)
    usual = date.fromisoformat(str(opening_night(season, date.today()).date))
    return When(url.day("Date", "date", first, last, usual, help=EARLIER_ONLY, width=220).isoformat())


def _pick_game(season: Season) -> When:
    games = season.games.iloc[1:]
    names = {"next": "After the last game"}
    for game_id, matchup in reversed(list(zip(games["game_id"], labels.matchups(games), strict=True))):
        names[game_id] = f"Game {game_id}: {matchup}"
    chosen = url.select("Date", "date", names, format_func=names.get, help=EARLIER_ONLY, width=220)
    return When() if chosen == "next" else When(game_id=chosen)


def _as_typed(choice: Choice, names: dict[str, str]) -> str:
    if choice.kind == "chance":
        return f"{names[choice.player]}={100 * float(choice.value):g}%"
    return f"{names[choice.player]}{choice.kind}{choice.value}"


def _retype(key: str, team: str, night: When, kinds: tuple[str, ...], read: Callable[[list[str]], Requests]) -> None:
    """Take a box of typed choices. An entry that can't be read is told of, and the others hold."""
    choices = []
    for entry in filter(str.strip, re.split(BETWEEN_ENTRIES, st.session_state[key])):
        try:
            news = read([entry.strip()])
        except ValueError as error:
            st.session_state.setdefault("choice_errors", []).append(str(error))
            continue
        choices += [Choice(team, night.name, "named", player, name) for player, name in news.signings.items()]
        for kind, values in zip((*LIMITS, "chance"), (news.pins, news.caps, news.floors, news.chances), strict=True):
            choices += [Choice(team, night.name, kind, player, f"{value:g}") for player, value in values.items()]
    _replace(team, night, kinds, choices)


def _replace(team: str, night: When, kinds: tuple[str, ...], new: list[Choice]) -> None:
    """Put these in place of the team's choices of some kinds. Those that are new go last, and so prevail."""
    before: list[Choice] = st.session_state["choices"]
    replaced = {one for one in before if (one.team, one.night) == (team, night.name) and one.kind in kinds}
    stay = [choice for choice in before if choice in new or choice not in replaced]
    _keep(stay + [choice for choice in new if choice not in stay])


def _keep(choices: list[Choice]) -> None:
    st.session_state["choices"] = choices
    url.put(KEY, [str(choice) for choice in choices])
