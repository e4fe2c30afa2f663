"""A worker keeps its engines from one batch to the next, since starting one is slow."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

MOST_IDLE = 8
IDLE_SECONDS = 5.0  # a cluster's worker outlives the run, and its engines must not

_lock = threading.Lock()
_idle: list[tuple[Hashable, Any]] = []  # the one that was used last is last
_in_use: ContextVar[list[tuple[Hashable, Any]]] = ContextVar("in_use")
_batches = _begun = 0  # those in progress, and all so far


@contextmanager
def keeping_engines() -> Iterator[None]:
    """The processes that are offered meanwhile are kept for later, and must not be used again."""
    global _batches, _begun
    used: list[tuple[Hashable, Any]] = []
    token = _in_use.set(used)
    with _lock:
        _batches, _begun = _batches + 1, _begun + 1
    try:
        yield
    finally:
        _in_use.reset(token)
        with _lock:
            _batches -= 1
            _idle.extend(entry for entry in used if not entry[1].is_closed)
            _close_all_but(MOST_IDLE)
            if _idle:
                timer = threading.Timer(IDLE_SECONDS, _close_if_unemployed, [_begun])
                timer.daemon = True
                timer.start()


def take(key: Hashable) -> Any:
    """An idle process, or None."""
    with _lock:
        places = [at for at, entry in enumerate(_idle) if entry[0] == key]
        return _idle.pop(places[-1])[1] if places else None


def offer(key: Hashable, process: Any) -> bool:
    """Whether the pool will keep a process. If not, it is the caller's to close."""
    used = _in_use.get(None)
    if used is not None:
        used.append((key, process))
    return used is not None


def _close_if_unemployed(begun: int) -> None:
    with _lock:
        if begun == _begun and not _batches:
            _close_all_but(0)


def _close_all_but(kept: int) -> None:
    while len(_idle) > kept:
        _idle.pop(0)[1].close()
