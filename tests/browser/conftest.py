from pathlib import Path

import pytest

from tests.browser import driver


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def browser():
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The address of a hosted dashboard with the bundled seasons, which no test can change."""
    with driver.serving(driver.HOSTED, tmp_path_factory.mktemp("hosted")) as (address, _):
        yield address


@pytest.fixture
def own_server(home):
    """The address of a fresh dashboard as `lineups` starts it, on this test's own library."""
    with driver.serving(driver.OWN, home) as (address, _):
        yield address


@pytest.fixture
def new_visitor(browser):
    """Call it with a server's address for each separate visitor."""
    yield lambda address, **options: driver.Visitor(browser, address, **options)
    for context in browser.contexts:
        context.close()


@pytest.fixture
def visitor(new_visitor, server):
    """A `driver.Visitor` of the hosted dashboard: `visitor.open("team", team="DEN").text`."""
    return new_visitor(server)
