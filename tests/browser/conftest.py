from pathlib import Path

import pytest

from tests.browser import driver

# A page lives for seconds here, too short to repay optimising its scripts or collecting their garbage often.
SHORT_LIVED = "--js-flags=--max-opt=1 --min-semi-space-size=64 --initial-old-space-size=512"


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.browser)
            item.fixturenames.append("few_games")


@pytest.fixture(scope="session")
def browser():
    with driver.chromium(SHORT_LIVED) as browser:
        yield browser


@pytest.fixture(scope="session")
def shared_tab(browser):
    """Loading Streamlit's and Plotly's scripts is most of a short test, and a tab that has them is much quicker."""
    return driver.new_tab(browser)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The address of a hosted dashboard with the bundled seasons, which no test can change."""
    with driver.serving(driver.HOSTED, tmp_path_factory.mktemp("hosted"), LINEUPS_SIMULATIONS="100") as (address, _):
        yield address


@pytest.fixture(scope="session")
def owners_dashboard(tmp_path_factory):
    """An address, and the symbolic link that is its library."""
    link = tmp_path_factory.mktemp("own") / "home"
    link.symlink_to(tmp_path_factory.mktemp("empty"))
    with driver.serving(driver.OWN, link, LINEUPS_SIMULATIONS="100") as (address, _):
        yield address, link


@pytest.fixture
def own_server(owners_dashboard, home):
    """The address of a dashboard as `lineups` starts it, which is pointed at this test's own library."""
    address, link = owners_dashboard
    home.mkdir(exist_ok=True)
    link.unlink()
    link.symlink_to(home)
    return address


@pytest.fixture
def new_visitor(browser, shared_tab):
    """Call it with a server's address for each separate visitor. The first on a laptop gets the shared tab."""
    spare = [shared_tab]

    def arrive(address, **screen):
        return driver.Visitor(spare.pop() if spare and not screen else driver.new_tab(browser, **screen), address)

    yield arrive
    for context in browser.contexts:
        if context is not shared_tab.context:
            context.close()
    if not spare:
        shared_tab.context.clear_cookies()
        shared_tab.evaluate("localStorage.clear(); location.assign('about:blank')")
        shared_tab.wait_for_url("about:blank")


@pytest.fixture
def visitor(new_visitor, server):
    """A `driver.Visitor` of the hosted dashboard: `visitor.open("team", team="DEN").text`."""
    return new_visitor(server)
