"""The Game page during a game: where the game so far comes from, and the forecast of the rest."""

import math
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from lineups.cache import memoize
from lineups.forecast import under_way
from lineups.forecast.night import Fixture, Slate
from lineups.forecast.night.printing import require_games
from lineups.forecast.night.slates import Sides
from lineups.game.clock import period_at
from lineups.game.state import GameState
from lineups.importing import fetching
from lineups.season import Season, labels
from lineups.season.games import all_games, rules_of
from lineups.season.nights import When
from lineups.ui import charts, file_box, grids, lists, page, pick, server, text, url
from lineups.ui.game_night import choices, game_charts, night, slate_view
from scrapers.files import File
from scrapers.game import Rules, is_league_id

SOURCES = {"replay": "Replay", "file": "Play-by-play so far", "typed": "Type it in"}
FOUL_OUT_RISK = 0.05  # a smaller chance is only in the download
SLIDER_STEP = 10  # seconds; a link can ask for any


class Moment(NamedTuple):
    tonight: Slate
    game: Fixture
    sides: dict[str, GameState]
    rules: Rules
    five_known: bool = True  # at a break, a typed game need not say who was on court


def show(tonight: Slate, game: Fixture, team: str) -> None:
    """Ask for the game so far, and show the rest of it."""
    sources = [source for source in SOURCES if source != "replay" or game.played]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = url.switch("The game so far", "so_far", sources, format_func=SOURCES.get)
        line = slate_view.pick_line(tonight)
    with page.refusals():
        moment = {"replay": _replayed, "file": _from_file, "typed": _typed}[source](tonight, game, team)
        sides = night.forecast(moment.tonight, moment.game, moment.sides, moment.rules)
        sides = sorted(sides, key=lambda side: side.team != team)
        require_games(sides)
        _show_rest(moment, sides, line)


def _show_rest(moment: Moment, sides: Sides, line: float) -> None:
    first, players = sides[0], under_way.final_minutes(sides, line)
    players["on_court"] &= moment.five_known
    now = first.setting.so_far
    name = labels.team_name(first.season, first.team)
    where = f"{moment.game.title(first.season)}, {_clock(moment.rules, now.time)}"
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
    grids.download(players, f"{moment.game.game_id} final minutes", "Final minutes (CSV)")


def _show_players(rows: pd.DataFrame, line: float) -> None:
    table = rows.assign(
        range=[f"{low:.0f}–{high:.0f}" for low, high in rows[["final_low_minutes", "final_high_minutes"]].to_numpy()],
        over=rows["over_chance"].map(text.percent),
    )
    headings = {"player": "Player", "final_minutes": "Final", "range": "Range", "over": f"Over {line:g}"}
    headings |= {"played_minutes": "So far", "fouls": "Fouls"}
    st.html(f'<div class="sides">{grids.plain_html(table, headings, table["on_court"])}</div>')
    at_risk = rows[rows["foul_out_chance"] >= FOUL_OUT_RISK]
    if len(at_risk):
        chances = at_risk["player"] + " " + at_risk["foul_out_chance"].map(text.percent)
        st.caption(text.markdown(f"Chance of fouling out: {', '.join(chances)}."))


def _replayed(tonight: Slate, game: Fixture, team: str) -> Moment:
    season = tonight.season
    stored = season.games[season.games["game_id"] == game.game_id].iloc[0]
    rules = rules_of(stored)
    stints = season.stints[season.stints["game_id"] == game.game_id]
    end = math.ceil(stints["end"].max())

    def read(texts: list[str]) -> int:
        if not 0 <= int(texts[-1]) < end:
            raise ValueError("not a second of this game")
        return int(texts[-1])

    def draw(**binding: Any) -> None:
        times = sorted({*range(0, end, SLIDER_STEP), st.session_state[binding["key"]]})
        st.select_slider("Moment", times, format_func=lambda time: _clock(rules, time), **binding)

    half = min(rules.end(rules.periods) // 2, end - 1)
    time = url.bind("Moment", "at", half, read=read, write=lambda time: [str(time)], draw=draw)
    teams = [side for side in tonight.teams(game) if side in set(stints["team"])]
    return Moment(tonight, game, under_way.stored_game(season, game.game_id, teams, rules, time), rules)


def _from_file(tonight: Slate, game: Fixture, team: str) -> Moment:
    """The latest file for this team and night. It says which game it is, whatever has been chosen."""
    state, key = st.session_state, (tonight.night.name, game.game_id)
    files: dict[tuple[str, str], File] = state.setdefault("live_files", {})
    label = "An unfinished game, in any format that Your data reads"
    file_box.draw(label, "live", lambda file: files.update({key: file}))
    if server.visitor_is_owner():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            game_id = game.game_id
            if not is_league_id(game_id):
                game_id = st.text_input("The league's id of the game", placeholder="0022500001", width=220).strip()
            if st.button("Get the league's live feed", icon=":material/sync:", disabled=not game_id):
                try:
                    files[key] = fetching.live_feed(game_id)
                except ValueError as error:  # the last feed is still worth showing
                    st.error(text.markdown(text.sentence(str(error))), icon=":material/error:")
    if key not in files:
        page.empty("Give the play-by-play so far. It is never stored.")
    st.caption(f"From {text.markdown(files[key].name)}.")
    return _in_file(tonight, game, _read(tonight.season, files[key]))


def _in_file(tonight: Slate, game: Fixture, live: under_way.LiveGame) -> Moment:
    season, first = tonight.season, next(iter(live.sides))
    known = all_games(season).set_index("game_id")["date"]
    date = live.date or known.dropna().get(live.game_id)
    when = When(date) if date else When(game_id=live.game_id) if live.game_id in known else When()
    if when == When() and {first, live.opponent} >= set(tonight.teams(game)):
        when = tonight.night
    if when != tonight.night:
        tonight = choices.tonight(season, when, tonight.league.prior)
        st.caption(f"The file's game is forecast from {f'games before {date}' if date else 'all earlier games'}.")
    away, home = (first, live.opponent or "") if live.venue == "away" else (live.opponent or "", first)
    fixture = Fixture(live.game_id or game.game_id, away, home, venue_known=live.venue is not None)
    return Moment(tonight.naming(live.names), fixture, live.sides, live.rules)


@memoize(8)
def _read(season: Season, file: File) -> under_way.LiveGame:
    return under_way.read_game(season, file)


def _typed(tonight: Slate, game: Fixture, team: str) -> Moment:
    """What was typed stays, for each team and night, while the visitor looks elsewhere."""
    before = night.forecast(tonight, game)
    require_games(before)
    side = next(side for side in before if side.team == team)
    rules, likely = side.context.rules, side.players().query("player_id != ''")
    names = dict(zip(likely["player_id"], likely["player"], strict=True))
    usual = {"period": rules.periods // 2, "clock": "0:00", "own": 0, "other": 0, "five": [], "box": ""}
    held = st.session_state.setdefault("typed_games", {}).setdefault((tonight.night.name, team), usual)
    keys = {name: f"typed-{name}-{tonight.night.name}-{team}" for name in held}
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
        about = "A line for each who has played: his name, his minutes and, if you like, his fouls."
        st.text_area("Minutes and fouls", key=keys["box"], placeholder=example, help=about, height=200, max_chars=3000)
        about = "Not needed at a break."
        lists.several("On court", names, key=keys["five"], format_func=names.__getitem__, placeholder=about)
        st.form_submit_button("Forecast the rest", type="primary", on_click=keep)
    if not held["box"]:
        page.empty(f"Type in the game so far for {pick.team_title(tonight.season, team)}.")
    played, fouls = under_way.read_box(held["box"])
    typed = under_way.typed_game(
        tonight.season,
        team,
        held["period"],
        held["clock"],
        played=played,
        fouls=fouls,
        on_court=held["five"],
        lead=held["own"] - held["other"] if held["own"] or held["other"] else None,
    )
    return Moment(tonight, game, typed.sides, typed.rules, five_known=bool(held["five"]))


def _clock(rules: Rules, time: float) -> str:
    period = max(period_at(rules, time), 1)
    name, left = labels.period_name(period, rules.periods), rules.end(period) - time
    return f"{name} {labels.clock(left)}" if left else f"End of {name}"
