"""A result folder: whose it is, who is using it, and what it held before."""

import errno
import filecmp
import os
import shutil
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import tomli_w

from moveorder.errors import RunError, StoreError, told_as
from moveorder.formats.files import read_text, write_file
from moveorder.jobs.migrations import FORMAT_VERSION
from moveorder.jobs.store import STORE_NAME, Store

CONFIG_NAME = "config.toml"
MANIFEST_NAME = "manifest.json"
HEADER = "# The resolved config of a moveorder result folder, format "
MAX_CONFIG_BYTES = 100_000_000
_NAMES = "trials summary cases claims pairs overall growth depths paper theory knowledge"
TABLES = [f"{name}.csv" for name in f"{_NAMES} quality quality_pairs quality_overall".split()]
_REPEATABLE = [*TABLES, "learned/*.toml"]
_OUTPUTS = [CONFIG_NAME, MANIFEST_NAME, *TABLES, "tables.*", "timings.*", "report.html", "figures"]


def write_config(folder: Path, keys: Mapping[str, Any]) -> None:
    write_file(folder / CONFIG_NAME, f"{HEADER}{FORMAT_VERSION}\n{tomli_w.dumps(keys)}")


def stored_config(folder: Path) -> dict[str, Any]:
    """The config of the folder's latest run; empty if only its rows are left."""
    if (folder / STORE_NAME).exists():
        with Store(folder) as store:
            if keys := store.get("config"):
                return dict(keys)
    if _starts_with(folder / CONFIG_NAME, HEADER):
        text = read_text(folder / CONFIG_NAME, MAX_CONFIG_BYTES)
        version = text.removeprefix(HEADER).partition("\n")[0].strip()
        if not version.isdecimal() or int(version) > FORMAT_VERSION:
            raise StoreError(f"{folder} has format {version}, which needs a newer moveorder")
        with told_as(StoreError, f"{folder / CONFIG_NAME} is damaged", ValueError):
            return tomllib.loads(text)
    if not (folder / "trials.csv").exists():
        cause = f"has neither {STORE_NAME} nor trials.csv" if folder.is_dir() else "is no folder"
        raise StoreError(f"{folder} holds no results: it {cause}")
    return {}


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Meanwhile no other run can use the folder. The claim dies with the process."""
    if str(folder).startswith("~") and not Path(folder.parts[0]).exists():
        raise StoreError(f"cannot write to {folder}: there is no user or folder {folder.parts[0]}")
    with _locked(folder / ".lock", waits=False):
        yield


def writing(folder: Path) -> AbstractContextManager[None]:
    """One report is written at a time, so that the files are all of one."""
    return _locked(folder / ".writing.lock", waits=True)


@contextmanager
def _locked(lock: Path, waits: bool) -> Iterator[None]:
    import filelock  # slow to import, and a reader needs none

    with ExitStack() as held:
        try:
            if not waits:
                _refuse_foreign(lock.parent)
            lock.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(lock, blocking=waits, fallback_to_soft=False))
        except filelock.Timeout:
            raise StoreError(f"{lock.parent} is in use by another run") from None
        except OSError as error:
            kind = RunError if error.errno in (errno.ENOSPC, errno.EDQUOT) else StoreError
            raise kind(f"cannot write results to {lock.parent}: {error.strerror}") from None
        if os.name != "nt":  # where an open file cannot be removed, and filelock does it after
            held.callback(lock.unlink, missing_ok=True)
        yield


def holds_a_run(folder: Path) -> bool:
    return (folder / STORE_NAME).exists() or _starts_with(folder / CONFIG_NAME, HEADER)


def set_aside(folder: Path) -> str:
    """Copy the results that a run may replace into a new subfolder, and return its name, if any."""
    if not _files(folder, TABLES):
        return ""
    name = next(f"earlier-{n}" for n in count(1) if not (folder / f"earlier-{n}").exists())
    for path in _files(
        folder, [*_REPEATABLE, CONFIG_NAME, MANIFEST_NAME, "tables.md", "timings.*"]
    ):
        write_file(folder / name / path, (folder / path).read_bytes())
    return name


def changes_since(folder: Path, name: str) -> list[str]:
    """The files that differ from those set aside. If none does, the copies are removed."""
    files = _files(folder / name, _REPEATABLE)
    config = str(stored_config(folder))
    if "time_limit" in config or "clock" in config:  # only this file has the timed matches
        files += _files(folder / name, ["timings.csv"])
    equal, _, _ = filecmp.cmpfiles(folder / name, folder, files, shallow=False)
    changed = [file for file in files if file not in equal]
    if not changed:
        shutil.rmtree(folder / name, ignore_errors=True)
    return changed


def _files(folder: Path, patterns: Iterable[str]) -> list[str]:
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file()]


def _starts_with(path: Path, header: str) -> bool:
    return path.is_file() and read_text(path, MAX_CONFIG_BYTES).startswith(header)


def _refuse_foreign(folder: Path) -> None:
    # `Results.write` gives another folder a manifest, but no config.
    is_copy = _starts_with(folder / MANIFEST_NAME, '{\n"format": ')
    if not holds_a_run(folder) and (not is_copy or (folder / CONFIG_NAME).exists()):
        for path in (found for pattern in _OUTPUTS for found in folder.glob(pattern)):
            raise StoreError(
                f"a run would overwrite {path}, which it did not write; use another --out"
            )
