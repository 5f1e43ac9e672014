"""The dashboard in Chromium: `python -m benchmarks.dashboard [first|changes|outlook|crowd|memory|many_teams]`.

The floor is an empty Streamlit page with one selector and one chart of three points, which takes turns with the
dashboard. A time runs from the click, or the start of loading, to the page's last change, with its charts drawn. Every
first view is in a new browser profile, with nothing cached. Peak memory is the server's, read on Linux.
"""

import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import leagues
from lineups import forecast, library
from lineups.library.storage import write_season
from tests.browser import driver

SEASON = library.default_season()
CODES = ["BOS", "CLE", "DAL", "DEN", "GSW", "LAL", "MIA", "NYK", "OKC", "PHX"]
TEAMS = ["Boston Celtics", "Dallas Mavericks", "Denver Nuggets"]
REPEATS = 3
EMPTY_PAGE = f"""
import streamlit as st

st.title("Empty")
team = st.sidebar.selectbox("Team", {["Atlanta Hawks", *TEAMS]})
st.plotly_chart({{"data": [{{"y": [ord(letter) for letter in team[:3]]}}]}})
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
    visitor = driver.Visitor(driver.new_tab(browser), address)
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
    return took(visitor)


def first_view(browser, address, path="", **selections):
    visitor = new_visitor(browser, address)
    seconds = took(visitor.open(path, **selections))
    visitor.page.context.close()
    return seconds


def peak_megabytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1000


def report(name, ours, floor):
    print(
        f"{name:56}{median(ours):6.2f} s beside {median(floor):5.2f} s: {median(ours) / median(floor):4.1f}", flush=True
    )


def empty_page(folder):
    """The command that serves the floor, with the dashboard's settings."""
    (folder / "empty.py").write_text(EMPTY_PAGE)
    shutil.copytree(driver.ROOT / ".streamlit", folder / ".streamlit")
    return [*driver.HOSTED[:-1], str(folder / "empty.py")]


def first(browser, folder):
    """Medians. The first launch has no results on disk, and the later ones have."""
    launches, warm, floor = [], [], []
    with driver.serving(empty_page(folder), folder) as (empty, _):
        first_view(browser, empty)
        for _ in range(1 + REPEATS):
            launched = time.perf_counter()
            with driver.serving(driver.OWN, folder / "home") as (ours, _):
                launches.append(time.perf_counter() - launched + first_view(browser, ours))
                warm.append(first_view(browser, ours))
                floor.append(first_view(browser, empty))
        report("League's first view, warm server; the floor", warm, floor)
        report("The same from the first launch ever; a warm one", launches[:1], warm)
        report("The same from a later launch; a warm one", launches[1:], warm)


def changes(browser, folder):
    """Medians of a change of team, the first time and again."""
    floor = empty_page(folder)
    with driver.serving(floor, folder) as (empty, _), driver.serving(driver.OWN, folder / "home") as (ours, _):
        visitor, bystander = new_visitor(browser, ours), new_visitor(browser, empty).open()
        for path in ("team", "rotations", "lineups", "game", "planner"):
            took(visitor.open(path))
            for kind in ("not shown before", "shown before"):
                times = [(change_team(visitor, team), change_team(bystander, team)) for team in TEAMS]
                report(f"Change of team on /{path}, {kind}; the floor", *zip(*times, strict=True))


def outlook(browser, folder):
    """Each page's first view of a season that a warm server has not seen, on a server of its own."""
    views = {"outlook": [], "league": []}
    for path, times in views.items():
        with driver.serving(driver.OWN, folder / path) as (address, _):
            first_view(browser, address, path, season="wnba-2024")
            times += [
                first_view(browser, address, path, season=name) for name in (SEASON, "nba-2024-25", "nba-2015-16")
            ]
    report("Outlook's first view of a season; League's", *views.values())


def crowd(browser, folder):
    """Ten visitors arrive together at a server that has only just started, and then ten more."""
    waits = []
    for command in (driver.OWN, empty_page(folder)):
        with driver.serving(command, folder / "home") as (address, _):
            waits.append([slowest_of_ten(browser, address) for _ in range(2)])
    for name, ours, floor in zip(("a new server", "a warm server"), *waits, strict=True):
        report(f"Slowest of ten at {name}; the floor", [ours], [floor])


def slowest_of_ten(browser, address):
    visitors = [new_visitor(browser, address) for _ in CODES]
    for visitor in visitors:
        visitor.page.evaluate("address => { setTimeout(() => location.assign(address), 1000) }", address)
    for visitor in visitors:
        visitor.page.wait_for_url(f"{address}/*", wait_until="commit")
    slowest = max(took(visitor) for visitor in visitors)
    for visitor in visitors:
        visitor.page.context.close()
    return slowest


def memory(browser, folder):
    """Ten visitors act at once, on different teams, seasons and training games. Each Team page is checked."""
    with driver.serving(driver.OWN, folder) as (address, process):
        visitors = [new_visitor(browser, address) for _ in CODES]
        names = [name for name in library.season_files() if name.startswith("nba") and library.is_bundled(name)]
        asked = [(names[n % len(names)], team, 30 + n % 2) for n, team in enumerate(CODES)]
        for visitor, (name, team, train) in zip(visitors, asked, strict=True):
            visitor.page.goto(f"{address}/team?season={name}&team={team}&train={train}", wait_until="commit")
        for title in ("League", "Lineups", "Game", "Team"):
            for visitor in visitors:
                took(visitor)
                visitor.ask_for(title)
        for visitor, (name, team, train) in zip(visitors, asked, strict=True):
            took(visitor)
            units = forecast.forecast(library.load(name), team, train_games=train)
            assert f"RMSE {forecast.scores(units)['rmse']:,.0f} s" in visitor.text, (name, team, train)
        print(
            f"Ten visitors on five pages each had the right figure, and no error: peak {peak_megabytes(process):.0f} MB"
        )


def many_teams(browser, folder):
    """Each page's first view of a college's worth of teams."""
    write_season(leagues.many_teams(), folder / "360-teams.season")
    with driver.serving(driver.HOSTED, folder) as (address, process):
        visitor = new_visitor(browser, address)
        took(visitor.open("chain_lab"))
        for path in ("league", "team", "rotations", "lineups", "players", "game", "planner"):
            print(f"360 teams, /{path}: {took(visitor.open(path, season='360-teams')):.1f} s", flush=True)
        print(f"Peak memory {peak_megabytes(process):.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (first, changes, outlook, crowd, memory, many_teams)}
    for name in sys.argv[1:] or parts:
        with driver.chromium() as browser, tempfile.TemporaryDirectory() as folder:
            parts[name](browser, Path(folder))
