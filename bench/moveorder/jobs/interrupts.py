"""Steps that Ctrl-C must not cut in two."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def ctrl_c_postponed() -> Iterator[None]:
    """If it is pressed meanwhile, it takes effect at the end. Only the main thread hears it."""
    pressed: list[int] = []
    with ExitStack() as restoring:
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
            restoring.callback(signal.signal, signal.SIGINT, handler)
        yield
    if pressed:
        signal.raise_signal(signal.SIGINT)
