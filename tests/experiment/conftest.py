import pytest

from moveorder.analysis.figures import Picture


@pytest.fixture(autouse=True)
def figures_only_where_they_are_tested(request, monkeypatch):
    """Drawing takes seconds."""
    if request.path.name != "test_report.py":
        monkeypatch.setattr(Picture, "write", lambda self, folder: b"")
