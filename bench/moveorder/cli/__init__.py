"""The command line. Each module adds its commands, and imports heavy libraries only inside them."""

import atexit
import gc
import io
import os
import sys

from moveorder.cli import explain, knowledge, learn, listing, match, new, play, run, search  # noqa: F401
from moveorder.cli.app import app
from moveorder.errors import InputError, MissingExtraError, PluginError, RunError

BAD_INPUT = 2
FAILED = 1


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a label may not fit the locale's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # imports and figures make many objects, and little garbage
    atexit.register(gc.freeze)  # and none need be collected at the end
    try:
        app(arguments, prog_name="moveorder")
    except (InputError, MissingExtraError, PluginError, RunError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(FAILED if isinstance(error, RunError) else BAD_INPUT)
    except BrokenPipeError:  # as when piped into `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(FAILED)
