import gc
import signal

import pytest

from moveorder.members import registry
from moveorder.report.figures import Picture

# A shell starts background jobs with Ctrl-C ignored, and the tests of it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)
gc.set_threshold(100_000)  # as the command line does


@pytest.fixture(autouse=True)
def figures_only_where_they_are_tested(request, monkeypatch):
    """Drawing takes seconds."""
    if (
        request.path.parent.name in ("jobs", "members", "search", "config")
        and request.path.name != "test_report.py"
    ):
        monkeypatch.setattr(Picture, "write", lambda self, folder: b"")


@pytest.fixture(scope="module", autouse=True)
def plugins_last_for_one_file():
    """Some fail on purpose, and the page would offer them to a later file's tests."""
    before = {kind: dict(registry.members(kind)) for kind in registry.KINDS}
    yield
    for kind, members in before.items():
        registry.members(kind).clear()
        registry.members(kind).update(members)
    registry._plain_stack.cache_clear()


# Whatever starts a browser, a compiler or a pool of workers in most of its tests.
SLOW = ("api/test_docs", "web/", "jobs/", "studies/", "members/test_plugin", "search/test_engines")
SLOW += ("formats/test_bad_files", "games/test_openspiel", "knowledge/test_patterns")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(SLOW):
            item.add_marker(pytest.mark.slow)
