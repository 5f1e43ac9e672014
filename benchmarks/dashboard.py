"""The dashboard in Chromium: `python -m benchmarks.dashboard [speed|slate|crowd|large]`.

A time runs from the click, or the start of loading, to the page's last change, with its charts drawn. Every first
view is in a new browser profile, with nothing cached. Memory is the server's peak resident size, read on Linux.
"""

import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pandas as pd

from lineups import forecast, library
from lineups.library.storage import write_season
from lineups.season import COLUMNS, validated
from tests.browser import driver

SEASON = library.default_season()
TEAMS = ["BOS", "CLE", "DAL", "DEN", "GSW", "LAL", "MIA", "NYK", "OKC", "PHX"]
REPEATS = 5
LAPS = 3
EMPTY_PAGE = f"""
import streamlit as st

st.title("Empty")
team = st.sidebar.selectbox("Team", {["ATL", *TEAMS]})
st.write(team)
if "chart" in st.query_params:
    st.plotly_chart({{"data": [{{"y": [ord(letter) for letter in team]}}]}})
"""
WATCH = """
window.began = window.changed = 0;
for (const kind of ['pointerup', 'keydown']) addEventListener(kind, event => window.began = event.timeStamp, true);
// What a canvas holds is a table's copy for screen readers, which follows the drawn one on a timer.
const shows = node => node?.closest('[data-testid=stMain]') && !node.closest('canvas');
const element = node => node instanceof Element ? node : node.parentElement;
new MutationObserver(changes => {
    if (changes.some(({attributeName, target}) => attributeName || shows(element(target))))
        window.changed = performance.now();
}).observe(document, {
    subtree: true, childList: true, characterData: true, attributeFilter: ['data-test-script-state'],
});
"""
DRAWN = """() => window.changed > window.began && performance.now() - window.changed > 700
    && [...document.querySelectorAll('[data-testid=stPlotlyChart]')].every(chart => chart.querySelector('.main-svg'))"""


def new_visitor(browser, address):
    visitor = driver.Visitor(browser, address)
    visitor.page.set_default_timeout(600_000)
    visitor.page.add_init_script(WATCH)
    return visitor


def took(visitor):
    """The seconds that the visitor's last action took to show in full."""
    visitor.settle().page.wait_for_function(DRAWN, polling=100)
    assert not visitor.problems, visitor.problems
    return visitor.page.evaluate("window.changed - window.began") / 1000


def choose(visitor, label, option):
    box = visitor.page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    visitor.page.get_by_role("option", name=option).first.click()


def change_team(visitor, team):
    choose(visitor, "Team", team)
    seconds = took(visitor)
    assert team in visitor.text or visitor.selections["team"] == [team]
    return seconds


def add_training_game(visitor):
    visitor.page.get_by_role("slider").press("ArrowRight")
    return took(visitor)


def first_view(browser, address, path="", **selections):
    visitor = new_visitor(browser, address)
    seconds = took(visitor.open(path, **selections))
    visitor.page.context.close()
    return seconds


def peak_megabytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1000


def report(name, ours, empty=None):
    beside = f"   empty page {median(empty):5.2f} s   ratio {median(ours) / median(empty):4.1f}" if empty else ""
    print(f"{name:58}{median(ours):6.2f} s{beside}", flush=True)


def speed(browser, folder):
    """Medians. The empty page has the same settings, and takes turns with the dashboard."""
    (folder / "empty.py").write_text(EMPTY_PAGE)
    shutil.copytree(driver.ROOT / ".streamlit", folder / ".streamlit")
    commands = driver.OWN, [*driver.HOSTED[:-1], str(folder / "empty.py")]
    cold = [], []
    for _ in range(3):
        for command, times in zip(commands, cold, strict=True):
            launched = time.perf_counter()
            with driver.serving(command, folder / "home") as (address, _):
                starting = time.perf_counter() - launched
                times.append(starting + first_view(browser, address))
    report("League, first view, from launching the server", *cold)

    with driver.serving(commands[0], folder / "home") as (ours, _), driver.serving(commands[1], folder) as (empty, _):
        views = [(first_view(browser, ours), first_view(browser, empty)) for _ in range(REPEATS + 1)]
        report("League, first view, warm server", *zip(*views[1:], strict=True))
        views = [(first_view(browser, empty, chart=1), first_view(browser, empty)) for _ in range(REPEATS)]
        report("The empty page with a chart of three points, first view", *zip(*views, strict=True))

        visitor, bystander = new_visitor(browser, ours), new_visitor(browser, empty).open()
        took((plotted := new_visitor(browser, empty)).open(chart=1))
        changes = [(change_team(plotted, team), change_team(bystander, team)) for team in TEAMS]
        report("The same, change of team", *zip(*changes, strict=True))
        plotted.page.context.close()
        for path in ("team", "rotations", "lineups", "game", "planner"):
            took(visitor.open(path))
            for kind in ("not shown before", "shown before"):
                changes = [(change_team(visitor, team), change_team(bystander, team)) for team in TEAMS]
                report(f"Change of team on /{path}, {kind}", *zip(*changes, strict=True))
        reruns = [change_team(bystander, team) for team in TEAMS]
        for path in ("league", "team"):
            took(visitor.open(path, train=20 if path == "league" else 30))
            report(f"Change of training games on /{path}", [add_training_game(visitor) for _ in range(REPEATS)], reruns)
        plans = []
        for team in TEAMS[:REPEATS]:
            took(visitor.open("planner", team=team))
            visitor.page.get_by_role("combobox", name="Out").click()
            visitor.page.get_by_role("option").filter(has_not_text="Select all").first.click()
            plans.append(took(visitor))
        report("A plan without the busiest player", plans, reruns)


def slate(browser, folder):
    """Nights of ten games that the server has not seen, in turns with the League page, which it has."""
    counts = library.load(SEASON).games["date"].value_counts().sort_index()
    dates = counts.index[counts == 10]
    with driver.serving(driver.OWN, folder) as (address, _):
        first_view(browser, address)
        views = [
            (first_view(browser, address, "next_game", date=date), first_view(browser, address))
            for date in dates[len(dates) // 2 :][:3]
        ]
    ours, league = map(median, zip(*views, strict=True))
    print(f"A slate of ten games, first view {ours:.1f} s   League {league:.1f} s   ratio {ours / league:.1f}")


def crowd(browser, folder):
    """Ten visitors act at once, on different teams, seasons and training games. Each Team page is checked."""
    with driver.serving(driver.OWN, folder) as (address, process):
        visitors = [new_visitor(browser, address) for _ in TEAMS]
        names = [name for name in library.season_files() if name.startswith("nba") and library.is_bundled(name)]
        for lap in range(LAPS):
            asked = [(names[(n + lap) % len(names)], team, 20 + 10 * lap + n % 2) for n, team in enumerate(TEAMS)]
            for title in ("their link", "League", "Rotations", "Next game", "Lineups", "Planner", "Team"):
                for visitor, (name, team, train) in zip(visitors, asked, strict=True):
                    if title == "their link":
                        visitor.page.goto(
                            f"{address}/team?season={name}&team={team}&train={train}", wait_until="commit"
                        )
                    else:
                        visitor.ask_for(title)
                slowest = max(took(visitor) for visitor in visitors)
                print(
                    f"Ten at once, {title:10} slowest {slowest:5.1f} s, peak {peak_megabytes(process):4.0f} MB",
                    flush=True,
                )
            for visitor, (name, team, train) in zip(visitors, asked, strict=True):
                rmse = forecast.scores(forecast.forecast(library.load(name), team, train_games=train))["rmse"]
                assert f"RMSE {rmse:,.0f} s" in visitor.text, (name, team, train)
        print("Every visitor had the right figure, and no error.")


def large(browser, folder):
    """One season of ten times the games: the bundled one, repeated in ten different years."""
    season = library.load(SEASON)

    def repeated(table, year):
        table = table.assign(game_id=f"{year}-" + table["game_id"])
        if "date" in table:
            table["date"] = (pd.to_datetime(table["date"]) + pd.Timedelta(weeks=52 * year)).dt.strftime("%Y-%m-%d")
        return table

    tables = {
        name: pd.concat([repeated(getattr(season, name), year) for year in range(10)], ignore_index=True)
        for name in COLUMNS
        if name != "players"
    }
    write_season(validated(tables | {"players": season.players}), folder / "large.season")
    for name in ("large", SEASON):
        with driver.serving(driver.OWN, folder) as (address, process):
            for path in ("league", "team", "rotations", "lineups", "next_game", "game", "planner"):
                report(f"{name}: /{path}, first view", [first_view(browser, address, path, season=name)])
            print(f"{name}: peak {peak_megabytes(process):.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, slate, crowd, large)}
    for name in sys.argv[1:] or parts:
        with driver.chromium() as browser, tempfile.TemporaryDirectory() as folder:
            parts[name](browser, Path(folder))
