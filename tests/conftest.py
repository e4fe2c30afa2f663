import signal

import pytest

from moveorder.report.figures import Picture

# A shell starts background jobs with Ctrl-C ignored, and the tests of it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def figures_only_where_they_are_tested(request, monkeypatch):
    """Drawing takes seconds."""
    if (
        request.path.parent.name in ("jobs", "members", "search", "config")
        and request.path.name != "test_report.py"
    ):
        monkeypatch.setattr(Picture, "write", lambda self, folder: b"")
