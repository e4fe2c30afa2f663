"""The application, and how a function becomes one of its commands."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from moveorder.cli.options import PLUGINS, Options
from moveorder.errors import InputError, MissingExtraError, PluginError
from moveorder.members.plugins.failures import PluginGuard, fault_of
from moveorder.members.plugins.loading import load_plugins

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
OUT_OF_MEMORY = "out of memory: use fewer --jobs, or smaller tables such as table_bits"


class _Commands(TyperGroup):
    def resolve_command(self, context: Any, words: list[str]) -> Any:
        if words[0] not in self.commands:
            from moveorder.config.reading import shipped_names

            if words[0].endswith(".toml") or words[0] in shipped_names():
                raise InputError(f"{words[0]} is no command. Try: moveorder run {words[0]}")
        return super().resolve_command(context, words)


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def command(
    shared: Options | None = None, *, group: typer.Typer = app, **own: Any
) -> Callable[[Callable[..., None]], None]:
    """A decorator. Those of these options that are given go to the function's `**keys`.

    Every command takes plug-ins. Unless they are among these options, they are loaded first.
    """
    options = own | (shared or {})

    def add(function: Callable[..., None]) -> None:
        def call(**given: Any) -> None:
            with _stopping_at_faults(), PluginGuard():
                if "plugins" not in options:
                    load_plugins(*given.pop("plugins") or ())
                function(**{k: v for k, v in given.items() if v is not None or k not in options})

        signature = inspect.signature(function).parameters.values()
        parameters = [each for each in signature if each.kind is not each.VAR_KEYWORD]
        for name, hint in (options | PLUGINS).items():
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(name, kind, default=None, annotation=hint))
        vars(call)["__signature__"] = inspect.Signature(parameters)
        call.__annotations__ = {each.name: each.annotation for each in parameters}
        name = function.__name__.strip("_").replace("_", "-")
        group.command(name, help=function.__doc__, short_help=function.__doc__)(call)

    return add


@contextmanager
def _stopping_at_faults() -> Iterator[None]:
    """Inside typer's own handlers, which would take a plug-in's EOFError or Exit for the user's."""
    try:
        yield
    except Exception as error:
        if not (fault := fault_of(error)):
            raise
        if isinstance(error, MemoryError):
            stop(FAILED, f"{OUT_OF_MEMORY} (in {fault.culprit})")
        if isinstance(error, InputError | MissingExtraError):
            stop(BAD_INPUT, f"{error} (in {fault.culprit})")
        stop(BAD_INPUT if isinstance(error, PluginError) else FAILED, fault)


def stop(code: int, message: object) -> NoReturn:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(code)


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print("\nStopped. What was finished is kept; the same command goes on.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"moveorder {version('moveorder')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Does this move ordering save search, by how much, and how sure can we be?"""
