import pytest

from tests import simulator


@pytest.fixture
def short_quarters(monkeypatch):
    monkeypatch.setattr(simulator, "length", lambda period: 600 if period <= 4 else 300)


@pytest.fixture(autouse=True)
def the_length_of_the_format(request):
    """A test of the format `name` simulates games as long as that format's."""
    if hasattr(request.node, "callspec") and "euroleague" in str(request.node.callspec.params.get("name")):
        request.getfixturevalue("short_quarters")
