"""An unknown user's ~ is a clear error."""

import pytest

import moveorder as mo


def test_an_unknown_home_is_one_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(mo.FileError, match="cannot open ~nosuchuser/x"):
        mo.MoveLibrary.load("~nosuchuser/x")
    with pytest.raises(mo.FileError, match="there is no user or folder ~nosuchuser"):
        mo.MoveLibrary("checkers").save("~nosuchuser/x")
    assert list(tmp_path.iterdir()) == []
