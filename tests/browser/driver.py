"""Start the dashboard and drive it in Chromium, for the browser tests and the benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

from playwright.sync_api import expect, sync_playwright

from lineups.ui.game_night.night import NEWS
from lineups.ui.page import SECTIONS

ROOT = Path(__file__).parents[2]
OWN = [sys.executable, "-c", "from lineups.cli import main; main()"]
HOSTED = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 240_000  # a track record simulates a whole season, while other tests share the cores
PHONE_WIDTH = 768
CHOICES = ["Player", "Status", "Starts", "Closes", "Least", "Most", "Longest", "Chance"]
# A run can be followed at once by another, so the page must stay idle for a moment.
SETTLED = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    const idle = app?.dataset.testScriptState === 'notRunning' && document.querySelector('h1')
        && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]');
    window.idleSince = idle ? window.idleSince ?? performance.now() : undefined;
    return idle && performance.now() - window.idleSince > 400;
}"""


@contextmanager
def serving(command, home, port=None, **settings):
    """Run a server on a loopback port, a free one unless given, with `home` as its library. Gives address, process."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    settings |= {"LINEUPS_HOME": str(home), "STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    settings |= {"STREAMLIT_LOGGER_ENABLE_RICH": "false"}  # so that a crash is told on standard error
    home.mkdir(parents=True, exist_ok=True)
    process = subprocess.Popen(command, env=os.environ | settings, cwd=home, stdout=subprocess.DEVNULL)
    try:
        while not _listening(port):
            assert process.poll() is None, "the server ended before it listened"
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium(*flags):
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*QUIET, *flags])


def new_tab(browser, width=1366, height=900, **context):
    """A tab in a browser profile of its own, with nothing cached."""
    page = browser.new_context(viewport={"width": width, "height": height}, **context).new_page()
    page.set_default_timeout(PATIENCE_MS)
    return page


class Visitor:
    """One person at the dashboard, in a tab. `page` is Playwright's."""

    def __init__(self, page, address):
        self.page, self.address = page, address

    def open(self, path="", **selections):
        """Follow a link, which starts a new session."""
        self.page.goto(f"{self.address}/{path}?{urlencode(selections, doseq=True)}")
        return self.settle()

    def settle(self):
        """Wait until the page has finished, and check that it didn't crash."""
        self.page.evaluate("window.idleSince = undefined")
        self.page.wait_for_function(SETTLED, polling=50)
        assert not self.page.get_by_test_id("stException").count(), self.text
        assert not self.page.get_by_text("Page not found").count()
        return self

    def go(self, title):
        """Move to a page by the menu, which keeps the session."""
        self.ask_for(title)
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)
        return self.settle()

    def ask_for(self, title):
        """Click a page in the menu, without waiting for it."""
        section = next(section for section, titles in SECTIONS.items() if title in titles)
        if self.page.viewport_size["width"] < PHONE_WIDTH:  # where the menu is in the sidebar
            self.page.get_by_test_id("stExpandSidebarButton").click()
            section = None
        elif section:
            self.page.get_by_test_id("stTopNavSection").filter(has_text=section, visible=True).click()
        self.page.get_by_role("menuitem" if section else "link", name=title, exact=True).first.click()

    def choose(self, label, option):
        """Pick from a list of one or of several, by what it shows: "Boston Celtics" and "NBA 2024-25"."""
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()
        if box.count() and box.get_attribute("aria-expanded") == "true":  # a list of several stays open
            box.press("Escape")
        return self

    def click(self, text):
        """Press a button, a toggle or one side of a switch."""
        self.page.get_by_text(text, exact=True).filter(visible=True).first.click()
        return self.settle()

    def more_settings(self):
        """Open the sidebar's box of the controls that few need."""
        return self.click("More settings")

    def news(self, tab):
        """Open one tab of the box for a night's news."""
        if not self.page.get_by_role("tab", name=tab).is_visible():
            self.click(NEWS)
        return self.click(tab)

    def edit(self, player, column, value):
        """Change a cell in the table of choices. It is a canvas, whose copy for screen readers tells the places."""
        grid = self.page.get_by_test_id("stDataFrame").filter(has_text="Status").first
        grid.scroll_into_view_if_needed()
        expect(grid.locator("tbody tr", has_text=player).first).to_be_attached()
        row = int(grid.locator("tbody tr", has_text=player).first.get_attribute("aria-rowindex")) - 2
        grid.click(position={"x": 40, "y": 50})
        for key in ["Control+Home", *["ArrowDown"] * row, *["ArrowRight"] * CHOICES.index(column), "Enter"]:
            self.page.keyboard.press(key, delay=40)
        if column == "Status":
            self.page.get_by_role("option", name=value).click()
        elif value is not True:
            self.page.locator("#portal input, [data-testid=portal] input").fill(str(value))
            self.page.keyboard.press("Enter", delay=40)
        self.page.wait_for_timeout(300)  # Streamlit waits for further edits
        return self.settle()

    def double_click(self, text, gap_ms):
        """Click twice on one spot, whatever has been drawn there by the second time."""
        button = self.page.get_by_text(text, exact=True).filter(visible=True).first
        button.hover()
        for wait in (gap_ms, 0):
            self.page.mouse.down()
            self.page.mouse.up()
            self.page.wait_for_timeout(wait)
        return self.settle()

    def upload(self, files, nth=0, until=""):
        """Give `files`, a mapping of names to bytes, to an upload box, and wait `until` a text shows."""
        payloads = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.page.locator("input[type=file]").nth(nth).set_input_files(payloads)
        expect(self.page.get_by_test_id("stMain")).to_contain_text(until)
        return self.settle()

    def download(self, label="(CSV)", nth=0):
        """The bytes of a file in the page's Download menu, or behind a button of its own."""
        buttons = self.page.get_by_test_id("stDownloadButton").filter(has_text=label)
        in_menu = not buttons.count()
        if in_menu:
            self.page.get_by_test_id("stPopoverButton").filter(has_text="Download", visible=True).click()
        with self.page.expect_download() as started:
            buttons.nth(nth).get_by_role("button").first.click()
        if in_menu:
            self.page.keyboard.press("Escape")
            expect(buttons).to_have_count(0)
        return Path(started.value.path()).read_bytes()

    def metric(self, label):
        box = self.page.get_by_test_id("stMetric").filter(has=self.page.get_by_text(label, exact=True))
        return box.first.get_by_test_id("stMetricValue").inner_text()

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")

    @property
    def problems(self):
        """The errors and warnings on the page."""
        return self.page.locator(
            "[data-testid=stAlertContentError], [data-testid=stAlertContentWarning]"
        ).all_inner_texts()

    @property
    def selections(self):
        """What the link in the address bar holds."""
        return parse_qs(urlsplit(self.page.url).query)
