"""The Game page during a game: where the game so far comes from, and the forecast of the rest."""

import math
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lineups.cache import memoize
from lineups.forecast.one_game import under_way
from lineups.forecast.one_game.fixtures import Fixture
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.slates import Slate, open_slate
from lineups.forecast.one_game.under_way import LiveGame
from lineups.game.clock import period_at
from lineups.importing import fetching
from lineups.importing.belonging import Competition
from lineups.season import Season, labels
from lineups.season.calendar import league_and_year
from lineups.season.nights import When
from lineups.ui import charts, file_box, grids, lists, page, pick, server, text, url
from lineups.ui.game_night import choices, game_charts, slate_view, story_view
from scrapers.files import File
from scrapers.game import Rules, is_league_id

SOURCES = {"replay": "Replay", "file": "Play-by-play so far", "typed": "Type it in"}
BALL = {"own": "We do", "other": "They do"}
FOUL_OUT_RISK = 0.05  # a smaller chance is only in the download
SLIDER_STEP = 10  # seconds; a link can ask for any


def show(tonight: Slate, game: Fixture, team: str) -> None:
    """Ask for the game so far, and show the rest of it."""
    sources = [source for source in SOURCES if source != "replay" or game.played]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = url.switch("The game so far", "so_far", sources, format_func=SOURCES.get)
        line = slate_view.pick_line(tonight, "minutes")
    with page.refusals():
        so_far = {"replay": _replayed, "file": _from_file, "typed": _typed}[source](tonight, game, team)
        if source == "file":  # it says which game it is, whatever has been chosen
            tonight, team = _night_of(tonight, game, so_far), team if team in so_far.sides else so_far.team
            game = tonight.game_so_far(so_far)
        rest = tonight.forecast(game, team, so_far)
        # At a break, a typed game need not say who was on court.
        _show_rest(rest, line, five_known=source != "typed" or bool(_typed_so_far(tonight, team)["five"]))


def _show_rest(sides: GameForecast, line: float, five_known: bool) -> None:
    first, players = sides[0], sides.table("final", line)
    players["on_court"] &= five_known
    now = first.state
    name = labels.team_name(first.season, first.team)
    where = f"{sides.fixture.title(first.season)}, {_clock(first.context.rules, now.time)}"
    if now.lead is not None:
        where += f", {name} {now.lead:+.0f}" if now.lead else ", level"
    st.markdown(
        f"**{text.markdown(where)}**. From here {text.markdown(name)} win **{first.win_chance:.0%}** of the time, "
        f"and their expected final margin is {text.signed(first.final_margin)}."
    )
    charts.show(game_charts.rotation_chart(sides), "live", "The game so far, and who is likely to be on in the rest")
    notes = f"{game_charts.LEGEND} They are for the whole game."
    if now.record:
        notes = f"Grey has been played. {notes}"
    st.caption(text.markdown(" ".join([notes, *first.lacks])))
    for column, side in zip(st.columns(len(sides)), sides, strict=True):
        rows = players[(players["team"] == side.team) & (players["player_id"] != "")]
        with column:
            bold = ", with those on court in bold" if rows["on_court"].any() else ""
            st.markdown(f"**{pick.team_title(side.season, side.team)}**{bold}")
            _show_players(rows[(rows["final_minutes"] >= 1) | (rows["played_minutes"] > 0)], line)
    grids.download(players, "final", f"{sides.fixture.game_id} final minutes", "Final minutes (CSV)")
    grids.download(partial(sides.table, "box"), "projected-box", f"{sides.fixture.game_id} rest of the box scores")
    if now.time and now.record and sides.has_story:
        story_view.show_tables(sides, sides.fixture.game_id)


def _show_players(rows: pd.DataFrame, line: float) -> None:
    ranges = text.ranges(rows["final_low_minutes"], rows["final_high_minutes"])
    grids.cards([("", rows.assign(range=ranges), "")], "final", "on_court", line=line)
    at_risk = rows[rows["foul_out_chance"] >= FOUL_OUT_RISK]
    if len(at_risk):
        chances = at_risk["player"] + " " + at_risk["foul_out_chance"].map(text.percent)
        st.caption(text.markdown(f"Chance of fouling out: {', '.join(chances)}."))


def _replayed(tonight: Slate, game: Fixture, team: str) -> LiveGame:
    assert game.rules
    season, rules = tonight.season, game.rules
    end = math.ceil(season.stints.loc[season.stints["game_id"] == game.game_id, "end"].max())

    def read(texts: list[str]) -> int:
        if not 0 <= int(texts[-1]) < end:
            raise ValueError("not a second of this game")
        return int(texts[-1])

    def draw(**binding: Any) -> None:
        times = sorted({*range(0, end, SLIDER_STEP), st.session_state[binding["key"]]})
        st.select_slider("Moment", times, format_func=lambda time: _clock(rules, time), **binding)

    half = min(rules.end(rules.periods) // 2, end - 1)
    time = url.bind("Moment", "at", half, read=read, write=lambda time: [str(time)], draw=draw)
    return under_way.stored_game(season, game, time)


def _from_file(tonight: Slate, game: Fixture, team: str) -> LiveGame:
    """The latest file for this team and night."""
    state, key = st.session_state, (tonight.when.name, game.game_id)
    files: dict[tuple[str, str], File] = state.setdefault("live_files", {})
    label = "An unfinished game, in any format that Your data reads"
    file_box.draw(label, "live", lambda file: files.update({key: file}))
    if server.visitor_is_owner():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            game_id = game.game_id
            if not is_league_id(game_id):
                game_id = st.text_input("The league's id of the game", placeholder="If you know it", width=220).strip()
            season = Competition(*league_and_year(tonight.season.games, tonight.season.schedule))
            can_look_up = season.league in ("nba", "wnba") and game.date and game.away and game.home
            if st.button("Get the league's live feed", icon=":material/sync:", disabled=not (game_id or can_look_up)):
                try:
                    game_id = game_id or fetching.league_id(season, str(game.date), (game.away, game.home))
                    files[key] = fetching.live_feed(game_id)
                except ValueError as error:  # the last feed is still worth showing
                    page.refuse(error)
    if key not in files:
        page.empty("Give the play-by-play so far. It is never stored.")
    st.caption(f"From {text.markdown(files[key].name)}.")
    return _read(tonight.season, files[key])


def _night_of(tonight: Slate, game: Fixture, live: LiveGame) -> Slate:
    """The slate of a file's game. If the file doesn't say when that is, and its teams fit, it is the chosen game."""
    when = open_slate(tonight.season, prior=None, **live.moment(tonight.season)).when
    if when.name == tonight.when.name or (when == When() and {live.team, live.opponent} >= set(tonight.teams(game))):
        return tonight
    st.caption(f"The file's game is forecast from {f'games before {when.date}' if when.date else 'all earlier games'}.")
    return choices.tonight(tonight.season, when, tonight.league.prior)


@memoize(8)
def _read(season: Season, file: File) -> under_way.LiveGame:
    return under_way.read_game(season, file)


def _typed_so_far(tonight: Slate, team: str) -> dict[str, Any]:
    """What was typed stays, for each team and night, while the visitor looks elsewhere."""
    usual = {
        "period": tonight.context(team).rules.periods // 2,
        "clock": "0:00",
        "own": 0,
        "other": 0,
        "ball": None,
        "five": [],
        "box": "",
    }
    held: dict[str, Any] = st.session_state.setdefault("typed_games", {}).setdefault((tonight.when.name, team), usual)
    return held


def _typed(tonight: Slate, game: Fixture, team: str) -> LiveGame:
    before, held = tonight.forecast(game, team), _typed_so_far(tonight, team)
    likely = before[0].players().query("player_id != ''")
    names = dict(zip(likely["player_id"], likely["player"], strict=True))
    keys = {name: f"typed-{name}-{tonight.when.name}-{team}" for name in held}
    held["five"] = [key for key in held["five"] if key in names]
    st.session_state.update({keys[name]: value for name, value in held.items()})

    def keep() -> None:
        held.update({name: st.session_state[key] for name, key in keys.items()})

    example = "\n".join(f"{name} 18:30 2" for name in list(names.values())[:2])
    with st.form(f"typed-{team}"):
        with st.container(horizontal=True):
            st.number_input("Period", 1, 20, key=keys["period"], width=130)
            st.text_input("Clock", key=keys["clock"], help="The time left in the period.", width=130, max_chars=8)
            st.number_input("Own points", 0, 400, key=keys["own"], width=130)
            st.number_input("Opponent's points", 0, 400, key=keys["other"], width=130)
            st.segmented_control("Who has the ball", BALL, key=keys["ball"], format_func=BALL.__getitem__)
        about = "A line for each who has played: the name, the minutes and, if you like, the fouls."
        st.text_area("Minutes and fouls", key=keys["box"], placeholder=example, help=about, height=200, max_chars=3000)
        about = "Not needed at a break."
        lists.several("On court", names, key=keys["five"], format_func=names.__getitem__, placeholder=about)
        st.form_submit_button("Forecast the rest", type="primary", on_click=keep)
    if not held["box"]:
        page.empty(f"Type in the game so far for {pick.team_title(tonight.season, team)}.")
    played, fouls = under_way.read_box(held["box"])
    has_score = held["own"] or held["other"]
    return under_way.typed_game(
        tonight.season,
        team,
        held["period"],
        held["clock"],
        played=played,
        fouls=fouls,
        on_court=held["five"],
        lead=held["own"] - held["other"] if has_score else None,
        points=held["own"] if has_score else None,
        has_ball=held["ball"] and held["ball"] == "own",
    )


def _clock(rules: Rules, time: float) -> str:
    period = max(period_at(rules, time), 1)
    name, left = labels.period_name(period, rules.periods), rules.end(period) - time
    return f"{name} {labels.clock(left)}" if left else f"End of {name}"
