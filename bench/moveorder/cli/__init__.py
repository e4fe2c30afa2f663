"""The command line. Each module adds its commands, which load heavy libraries only when run."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress

import typer

from moveorder.cli import knowledge, listing, match, new, play, run, search, solve  # noqa: F401
from moveorder.cli.app import BAD_INPUT, FAILED, INTERRUPTED, OUT_OF_MEMORY, app, stop
from moveorder.errors import InputError, MissingExtraError, PluginError, RunError


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a label may not fit the locale's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # imports and figures make many objects, and little garbage
    atexit.register(gc.freeze)  # and none need be collected at the end
    try:
        try:
            typer.main.get_command(app)(arguments, prog_name="moveorder")
        finally:
            print(end="", flush=True)  # a full disk shows only now
    except RunError as error:
        stop(FAILED, error)
    except (InputError, MissingExtraError, PluginError) as error:
        stop(BAD_INPUT, error)
    except MemoryError:
        stop(FAILED, OUT_OF_MEMORY)
    except OSError as error:
        with suppress(OSError):  # or else Python would try to write the rest as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # as when piped into `head`
            sys.exit(FAILED)
        stop(FAILED, f"{error.filename}: {error.strerror}" if error.filename else error)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
