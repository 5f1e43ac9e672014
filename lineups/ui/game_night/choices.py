"""The chosen night, and what the visitor has chosen for each team on it. All of it is in the link, on every page.

A page calls `pick_night` once, then `tonight` for the slate under the choices, and `edit` to draw a team's widgets.
"""

from datetime import date

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lineups.forecast.one_game.slates import Slate
from lineups.minutes.context import league_of
from lineups.season import Season, labels
from lineups.season.nights import When, date_range, opening_night
from lineups.team import Filter
from lineups.team.chosen import Choice, as_requests, as_row, from_row, read_choice, settled
from lineups.ui import lists, text, url
from lineups.ui.game_night import choice_table, injuries
from scrapers.text.names import id_from_name, parse, tidy

KEY = "chose"
MOST_CHOICES = 400
EARLIER_ONLY = "Only earlier games are used."
LONGEST_NAME = 80


def pick_night(season: Season, names: dict[str, str], place: DeltaGenerator) -> When:
    """The chosen night, from a selector. Choices for it that can't hold go, each with a notice."""
    with place:
        usual = opening_night(season, date.today()).date
        night = _pick_date(season, date.fromisoformat(usual)) if usual else _pick_game(season)
    choices = []
    for item in url.held(KEY)[-MOST_CHOICES:]:
        try:
            choices.append(read_choice(item))
        except ValueError:
            url.notice(f"This link has a choice that can't be read: “{text.markdown(item[:80])}”. The rest is kept.")
    valid, gone = settled((choice for choice in choices if choice.night == night.name), season, names)
    for message in gone:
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
    """Draw the table of a team's choices, and the list that adds players to it."""
    season, night, news = slate.season, slate.when, slate.team_news(team)
    own = [choice for choice in on(night) if choice.team == team]
    listed = {key: line.player for key, line in news.listed.items()}
    names = listed | {choice.player: choice.value for choice in own if choice.kind == "named"} | slate.league.names
    known, short = list(dict.fromkeys([*news.roster.index, *listed])), labels.short_names(season, team)
    joined = [choice.player for choice in own if choice.kind == "joins"]
    rows = {
        key: {"player": short.get(key) or names[key]} | as_row(choice for choice in own if choice.player == key)
        for key in dict.fromkeys([*joined, *known, *(choice.player for choice in own)])
    }

    def named(player: str) -> list[Choice]:
        return [] if player in slate.league.names else [Choice(team, night.name, "named", player, names[player])]

    def change(player: str, row: choice_table.Row) -> None:
        old = [one for one in on(night) if (one.team, one.player) == (team, player) and one.kind != "joins"]
        _replace(old, named(player) + from_row(team, night.name, player, row))

    def join() -> None:
        new = []
        for player in st.session_state[f"newcomers-{team}"]:
            if player not in names:  # it was typed, and is not on the list
                player, name = _signing(slate, team, player)
                names.setdefault(player, name)
            new += [*named(player), Choice(team, night.name, "joins", player)]
        gone = set(joined).difference(choice.player for choice in new)
        _replace([choice for choice in own if choice.player in gone], new)

    choice_table.draw(f"choices-{team}", rows, change)
    st.session_state[f"newcomers-{team}"] = joined
    lists.several(
        "Newcomers",
        list(dict.fromkeys([*sorted(slate.league.names.keys() - set(known), key=names.__getitem__), *joined])),
        format_func=lambda player: names.get(player, player),
        key=f"newcomers-{team}",
        on_change=join,
        accept_new_options=True,
        placeholder="From another team, or a new name",
        help="A newcomer leaves the old team for that night, and is as likely to be fit as before.",
    )
    if not own and (earlier := [choice for choice in st.session_state["choices"] if choice.team == team]):
        copies = [choice._replace(night=night.name) for choice in earlier if choice.night == earlier[-1].night]
        st.button(text.markdown(f"Use your choices for {earlier[-1].night}"), on_click=_replace, args=([], copies))
    for sentence in slate.moves(team):
        st.info(text.markdown(sentence), icon=":material/swap_horiz:")


def _pick_date(season: Season, usual: date) -> When:
    first, last = date_range(season)
    return When(url.day("Date", "date", first, last, usual, help=EARLIER_ONLY, width=220).isoformat())


def _pick_game(season: Season) -> When:
    games = season.games.iloc[1:]
    names = {"next": "After the last game"}
    for game_id, matchup in reversed(list(zip(games["game_id"], labels.matchups(games), strict=True))):
        names[game_id] = f"Game {game_id}: {text.with_team_names(matchup)}"
    chosen = url.select("Date", "date", names, format_func=names.get, help=EARLIER_ONLY, width=220)
    return When() if chosen == "next" else When(game_id=chosen)


def _signing(slate: Slate, team: str, typed: str) -> tuple[str, str]:
    """The id and the name of a player who is typed in. Unless the season knows just that name, he is a new one."""
    name = tidy(typed)[:LONGEST_NAME]
    same = [key for key, known in slate.league.names.items() if parse(known) == parse(name)]
    return same[0] if len(same) == 1 else id_from_name(name, team), name


def _replace(old: list[Choice], new: list[Choice]) -> None:
    """Put some choices in place of others. Those that are new go last, and so prevail."""
    stay = [choice for choice in st.session_state["choices"] if choice in new or choice not in old]
    _keep(stay + [choice for choice in new if choice not in stay])


def _keep(choices: list[Choice]) -> None:
    st.session_state["choices"] = choices
    url.put(KEY, [str(choice) for choice in choices])
