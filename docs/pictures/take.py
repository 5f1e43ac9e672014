"""Take the manual's pictures from the dashboard: `make pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.browser import driver

DENVER = {"season": "nba-2024-25", "team": "DEN"}
# Each picture's page, link and height in pixels.
PICTURES = {
    "league": ("", {}, 740),
    "team": ("team", DENVER | {"by": "players"}, 820),
    "slate": ("next_game", {"season": "nba-2024-25", "date": "2025-01-12"}, 800),
    "live": ("game", DENVER | {"date": "2025-03-10", "when": "during"}, 2000),
    "story": ("game", DENVER | {"date": "2025-04-01", "when": "after"}, 2000),
    "outlook": ("outlook", {"season": "wnba-2024"}, 700),
    "rotation": ("rotations", DENVER, 760),
    "shots": ("lineups", {"team": "DEN", "lineups": "shots"}, 1060),
    "ratings": ("players", {"season": "nba-2024-25"}, 760),
    "planner": ("planner", DENVER | {"date": "2025-01-10", "chose": "DEN 2025-01-10 = 203999 30"}, 1900),
    "your-data": ("your_data", {"season": "wnba-2024"}, 620),
    "chain-lab": ("chain_lab", {}, 1300),
}
# These are of one part of a page.
PARTS = {"planner": "[data-testid=stHtml]:has(.rotation)"} | dict.fromkeys(("live", "story"), ".js-plotly-plot")


def take(visitor, name, path, link, height):
    visitor.page.set_viewport_size({"width": 1280, "height": height})
    visitor.open(path, **link).page.wait_for_timeout(1500)  # for the charts
    part = visitor.page.locator(PARTS[name]).first if name in PARTS else visitor.page
    Image.open(io.BytesIO(part.screenshot())).quantize(128).save(Path(__file__).with_name(f"{name}.png"))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        driver.serving(driver.OWN, Path(home)) as (address, _),
        driver.chromium() as browser,
    ):
        for name, picture in PICTURES.items():
            take(driver.Visitor(driver.new_tab(browser), address), name, *picture)
