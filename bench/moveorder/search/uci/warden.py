"""A script that kills an engine, and all that it started, once the engine's owner has gone.

Its input is a pipe from the owner, which sends the engine's process id. The pipe closes however
the owner ends, even by SIGKILL.
"""

import os
import signal
import sys
from contextlib import suppress

import psutil


def guard() -> None:
    with suppress(ValueError, psutil.Error):
        engine = psutil.Process(int(sys.stdin.readline()))
        sys.stdin.read()
        for process in [engine, *engine.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
    if sys.platform != "win32":  # the engine was born in our group, and so were its orphans
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    guard()
