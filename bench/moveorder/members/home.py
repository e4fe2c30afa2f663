"""The ~ in a path that a user gives."""

import os


def with_home(path: str | os.PathLike[str]) -> str:
    """A leading ~ is replaced. That of an unknown user stays, where `Path.expanduser` raises."""
    return os.path.expanduser(path)  # noqa: PTH111
