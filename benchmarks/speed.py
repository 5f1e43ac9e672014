"""Speed beside the release: python -m benchmarks.speed DATA CHECKOUT [waits|imports|pages|commands|functions|backtest]

DATA is a folder of real seasons, and CHECKOUT a folder with the release. Times are wall seconds, so the machine should
be idle. Each version has a library of its own, with no kept results. A dash is something that the release can't do.
"""

import json
import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import dashboard
from lineups import library
from lineups.season.units import members
from tests.browser import driver

# For each size: the season, a team and its opponent.
SIZES = {
    "small": ("wnba-2024", "SEA", "MIN"),
    "bundled": ("nba-2015-16", "POR", "UTA"),
    "ten times": ("ten-seasons", "POR", "UTA"),
}
# At ten times the games these take minutes, and are the same work as a backtest or the track record's first view.
REPEATED_WORK = ("--at 1200", "record {season}", "past=during")
WARM_UP = "nba-2014-15"
COMMAND = "from lineups.cli import main; main()"
PREPARE = """
from benchmarks import leagues
from lineups import library, planner
library.update("ten-seasons", lambda _: leagues.ten_seasons())
# The game loop and the Planner's search are compiled once, and that is not timed.
season = library.load("wnba-2024")
planner.game_sheet(planner.plan(planner.baseline(planner.recent(season, "NYL")), planner.parse_requests(season, "NYL")))
"""
VIEWS = [
    *("league", "league by=players", "team", "team by=players", "team by=chain"),
    *(f"rotations rotation={view}" for view in ("season", "change", "game", "swaps", "fives", "fouls")),
    *(f"lineups lineups={view}" for view in ("units", "on_off", "with", "rates", "league", "teams")),
    *("players", "next_game", "game", "game when=during", "game when=after", "planner"),
    *(f"track_record past={view}" for view in ("before", "player", "chances", "during")),
    *("your_data", "chain_lab"),
]
NEW_VIEWS = [
    *("lineups lineups=best", "lineups lineups=shots", "next_game slate=players", "game when=series", "outlook"),
    "track_record past=projections",
]
COMMANDS = [
    "stints {season}",
    "box {season}",
    "shots {season}",
    "roster {season} --team {team}",
    "forecast {season} --train-games 20",
    "forecast {season} --team {team} --horizon 1 --by player",
    "backtest {season} --team {team} --by player",
    "record {season} --team {team}",
    "simulate {season} --team {team} --games 100 --seed 1",
    "matchups {season} --team {team} --opponent {opponent}",
    "backtest {season} --team {team} --by player --at 1200",
    "live {season} --team {team} --period 1 --clock 9:00 --lead 0 {played}",
    "slate {season} --date {date}",
    "scout {season} --date {date} --team {team}",
    "story {season} --game {game}",
    "series {season} --team {team} --opponent {opponent} --date {date}",
    "outlook {season} --date {date}",
    "ratings {season}",
    "table {season} groups --team {team}",
    "plan {season} --team {team}",
]
# Each runs after those above it, in one process.
FUNCTIONS = [
    "season = library.load({season!r})",
    "rotations.box_scores(season)",
    "ratings.rate(season)",
    "rotations.league_combinations(season, 5, 100)",
    "forecast.forecast(season, train_games=20)",
    "forecast.slate(season, {date!r})",
    "forecast.simulate(season, {team!r}, games=1000, seed=1)",
]
TIME_EACH = """
import json, sys, time
from lineups import use_one_thread
use_one_thread()
from lineups import forecast, library, ratings, rotations
forecast.slate(library.load("nba-2014-15"), "2015-01-08")
times = []
for line in sys.argv[1:]:
    began = time.perf_counter()
    exec(line)
    times.append(time.perf_counter() - began)
print(json.dumps(times))
"""


class Version:
    """One version's code, with a library of its own."""

    def __init__(self, code, home):
        self.code, self.home = code, home
        home.mkdir()
        self.run(PREPARE)

    def run(self, program, *arguments):
        """The seconds, the peak megabytes of its largest process, and the output of a program. None if it fails."""
        settings = os.environ | {"LINEUPS_HOME": str(self.home), "PYTHONPATH": str(self.code)}
        began, command = time.perf_counter(), [sys.executable, "-c", program, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, env=settings, cwd=self.home, **pipes) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        assert not status or (self.code != driver.ROOT and "No such command" in output), output
        return (None, None, None) if status else (time.perf_counter() - began, usage.ru_maxrss / 1000, output)

    @contextmanager
    def serving(self, browser):
        """A server that has drawn its pages once, for a season that is not timed."""
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "ten-seasons.season").symlink_to(self.home / "ten-seasons.season")
            with driver.serving(driver.OWN, Path(folder), PYTHONPATH=str(self.code)) as (address, process):
                for path in ("league", "game"):
                    dashboard.first_view(browser, address, path, season=WARM_UP)
                yield address, process


def report(name, ours, theirs=None, more=""):
    beside = f"{theirs:7.2f} s {ours / theirs:5.2f}" if theirs else f"{'-':>7}"
    print(f"  {name:68}{ours:7.2f} s {beside} {more}", flush=True)


def chosen(lines, size):
    return [line for line in lines if size != "ten times" or not any(words in line for words in REPEATED_WORK)]


def blanks(version, size):
    """What stands for each name in braces. The game is the teams' last meeting."""
    season, team, opponent = SIZES[size]
    os.environ["LINEUPS_HOME"] = str(version.home)
    stored = library.load(season)
    games, stints = stored.games, stored.stints
    game = games[(games["home"] == team) & (games["away"] == opponent)].iloc[-1]
    five = members(stints.loc[stints["team"] == team, "lineup"].iloc[-1])
    played = " ".join(f"--played {key}={game['period_seconds'] / 60 - 9:g} --on-court {key}" for key in five)
    meeting = {"date": game["date"], "game": game["game_id"]}
    return {"season": season, "team": team, "opponent": opponent, "played": played} | meeting


def waits(versions, data):
    """The longest waits of a visitor."""
    ours, theirs = map(longest_waits, versions)
    for name in ours:
        report(name, median(ours[name]), median(theirs[name]))


def longest_waits(version):
    """A first view is in a new browser profile. The others are clicks in a tab that has loaded Streamlit's scripts."""
    counts = library.load("nba-2024-25").games["date"].value_counts().sort_index()
    nights, link = counts.index[counts == 10][8:11], {"season": "nba-2024-25"}
    teams = ("Chicago Bulls", "Memphis Grizzlies", "Sacramento Kings")
    with driver.chromium() as browser, version.serving(browser) as (address, _):
        first_view = partial(dashboard.first_view, browser, address, **link)
        first_view("league")
        times = {
            "League's first view, of a season shown before": [first_view("league") for _ in nights],
            "A ten-game slate's first view": [first_view("next_game", date=date) for date in nights],
        }
        visitor = dashboard.new_visitor(browser, address)
        for path, title in (("track_record", "The track record"), ("planner", "The Planner")):
            dashboard.took(visitor.open(path, **link))
            times[f"{title} for a team not shown before"] = [dashboard.change_team(visitor, team) for team in teams]
        dashboard.took(visitor.open("lineups", season="wnba-2024"))
        dashboard.choose(visitor, "Season", "ten-seasons")
        return times | {"Lineups for a season of ten times the games": [dashboard.took(visitor)]}


def imports(versions, data):
    """A season's archive by the command, and then its last game again."""
    for name in ("wnba-2024-v2", "nba-2015-16-v2", "nba-2025-26-v3", "nba-2014-15-html"):
        archive, one = data / "seasons" / f"{name}.tar.xz", versions[0].home / "one-game"
        with tarfile.open(archive) as tar:
            one.write_bytes(tar.extractfile([member for member in tar if member.isfile()][-1]).read())
        for title, path in ((name, archive), ("  one game more", one)):
            (ours, memory, _), (theirs, *_) = (
                each.run(COMMAND, "import", path, "--name", "timed") for each in versions
            )
            report(title, ours, theirs, f"{memory:.0f} MB")
        for version in versions:
            version.run(COMMAND, "remove", "timed", "--yes")


def pages(versions, data):
    """Each view's first showing, in this order, to one visitor who follows links."""
    for size in SIZES:
        link = {key: value for key, value in blanks(versions[0], size).items() if key in ("season", "team", "date")}
        times, peaks = {}, []
        for version, views in zip(versions, (VIEWS + NEW_VIEWS, VIEWS), strict=True):
            with driver.chromium() as browser, version.serving(browser) as (address, process):
                visitor = dashboard.new_visitor(browser, address)
                dashboard.took(visitor.open("league", season=WARM_UP))
                for view in chosen(views, size):
                    path, *choices = view.split()
                    visitor.open(path, **link, **dict(choice.split("=") for choice in choices))
                    times.setdefault(view, []).append(dashboard.took(visitor))
                peaks.append(dashboard.peak_megabytes(process))
        print(f" {size}: the server's peak is {peaks[0]:.0f} MB, beside {peaks[1]:.0f} MB")
        for view, pair in times.items():
            report(view, *pair)


def commands(versions, data):
    """Each command, with its start-up."""
    for size in SIZES:
        print(f" {size}")
        words = blanks(versions[0], size)
        for line in chosen(COMMANDS, size):
            arguments = [*shlex.split(line.format(**words)), "--out", "out"]
            (ours, memory, _), (theirs, *_) = (version.run(COMMAND, *arguments) for version in versions)
            report(line, ours, theirs, f"{memory:.0f} MB")


def functions(versions, data):
    """The main functions, in a running process."""
    for size in SIZES:
        print(f" {size}")
        words = blanks(versions[0], size)
        lines = [line.format(**words) for line in FUNCTIONS]
        for row in zip(lines, *(json.loads(each.run(TIME_EACH, *lines)[2]) for each in versions), strict=True):
            report(*row)


def backtest(versions, data):
    """A league's season, knowing who could play."""
    line = ["backtest", "nba-2024-25", "--available", data / "available/nba-2024-25.csv.gz", "--out", "out"]
    (ours, memory, _), (theirs, *_) = (version.run(COMMAND, *line, "--by", "player") for version in versions)
    report("--by player", ours, theirs, f"{memory:.0f} MB")
    ours, memory, _ = versions[0].run(COMMAND, *line, "--by", "possession")
    report("--by possession", ours, None, f"{memory:.0f} MB")


if __name__ == "__main__":
    data, checkout = (Path(folder).resolve() for folder in sys.argv[1:3])
    parts = {part.__name__: part for part in (waits, imports, pages, commands, functions, backtest)}
    with tempfile.TemporaryDirectory() as folder:
        versions = [Version(driver.ROOT, Path(folder, "now")), Version(checkout, Path(folder, "release"))]
        for name in sys.argv[3:] or parts:
            print(f"{name}: now, the release, and their ratio")
            parts[name](versions, data)
