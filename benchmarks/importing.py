"""Importing beside an earlier version and beside merely parsing: python -m benchmarks.importing DATA [CHECKOUT]

DATA holds `seasons/`, with the archives that data/README.md lists. CHECKOUT is a folder with an earlier version's
code. Each job runs in a fresh process, and its time is the CPU seconds after its modules have loaded.
"""

import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).parents[1]
TIMED = """
import resource, sys, time
import pandas, pyarrow.parquet, lineups.importing, lineups.library
from lineups.cli import app
start = time.process_time()
{job}
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""
IMPORT = "app(['import', *sys.argv[1:], '--name', 'timed'], standalone_mode=False)"
UNDO = "lineups.library.undo('timed')"
READ_CSV = "for path in sys.argv[1:]: pandas.read_csv(path)"
REWRITE = """
from lineups.library.storage import write_season
write_season(lineups.library.load('timed'), lineups.library.own_file('copy'))
"""


def measure(label: str, job: str, paths: list[Path], home: Path, code: Path = HERE) -> float:
    settings = os.environ | {"LINEUPS_HOME": str(home), "PYTHONPATH": str(code)}
    command = [sys.executable, "-c", TIMED.format(job=job), *map(str, paths)]
    output = subprocess.run(command, env=settings, cwd=code, capture_output=True, text=True, check=True).stdout
    seconds, megabytes = map(float, output.splitlines()[-1].split())
    print(f"  {label:32} {seconds:7.2f} s {megabytes:6.0f} MB", flush=True)
    return seconds


def with_newcomer(page: Path, folder: Path) -> Path:
    """A STATS page whose first substitute has another name. Without ids, a new name may be anyone's."""
    data = page.read_bytes()
    substitute = re.findall(rb"Substitution: (.*?) in for", data)[0]
    (folder / page.name).write_bytes(data.replace(substitute, b"Zed Newcomer"))
    return folder / page.name


def compare(archive: Path, folder: Path, earlier: Path | None) -> None:
    """Import all of a season but its last game, and then add that."""
    print(archive.name)
    with tarfile.open(archive) as tar:
        tar.extractall(folder / "files", filter="data")
    *files, last = sorted(path for path in (folder / "files").rglob("*") if path.is_file())
    if last.suffix == ".csv":
        measure("pandas.read_csv", READ_CSV, files, folder)
    season = measure("Import the season", IMPORT, files, folder / "now")
    game = measure("Add one game", IMPORT, [last], folder / "now")
    print(
        f"  {game / measure('Only open and write the season', REWRITE, [], folder / 'now'):.2f} times to add one game"
    )
    if last.suffix == ".html":
        measure("Undo that", UNDO, [], folder / "now")
        measure("Add it with a new player", IMPORT, [with_newcomer(last, folder)], folder / "now")
    if earlier:
        print(
            f"  {season / measure('Earlier: import the season', IMPORT, files, folder / 'then', earlier):.2f} times now"
        )
        print(f"  {game / measure('Earlier: add one game', IMPORT, [last], folder / 'then', earlier):.2f} times now")


def main(data: Path, earlier: Path | None = None) -> None:
    for name in ("nba-2024-25-v2", "nba-2025-26-v3", "nba-2014-15-html"):
        with tempfile.TemporaryDirectory() as folder:
            compare(data / "seasons" / f"{name}.tar.xz", Path(folder), earlier)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
