"""Whatever a plug-in raises is traced to it, and never passes for a clean exit or for Ctrl-C."""

import dis
import sys
import threading
import traceback
from contextlib import ContextDecorator
from dataclasses import dataclass
from functools import cache
from types import FrameType, TracebackType
from typing import Any

from moveorder.errors import InputError, PluginError, shorten
from moveorder.members.plugins.registering import kind_of, name_of

MODULE_PREFIX = "moveorder_plugin_"
_LONGEST_SUMMARY = 2000
_swallowed = threading.local()


@dataclass(frozen=True)
class Fault:
    """What a plug-in raised, as text, which can travel where the exception cannot."""

    culprit: str
    summary: str
    frames: str  # its own traceback

    def __str__(self) -> str:
        return f"{self.culprit} raised {self.summary}\n{self.frames}".rstrip()


class PluginGuard(ContextDecorator):
    """Goes around calls that reach plug-ins. Their ordinary exceptions pass, with a note."""

    def __init__(self, suspect: str = "") -> None:
        """`suspect` is blamed where the traceback shows no plug-in."""
        self._suspect = suspect

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, frames: object) -> None:
        if first := vars(_swallowed).pop("fault", None):
            raise as_plugin_error(first)
        if error is None or fault_of(error) or _is_ctrl_c(error):
            return
        fault = _trace(error, self._suspect)
        if fault and not (isinstance(error, Exception) and mark(error, fault)):
            raise as_plugin_error(fault) from None


@cache
def hear_swallowed_exceptions() -> None:
    """Cython can only report what a `noexcept` method raises, and go on. A guard then fails."""
    earlier = sys.unraisablehook

    def hook(report: Any) -> None:
        if not (isinstance(report.object, str) and report.object.startswith(MODULE_PREFIX)):
            earlier(report)
        elif not hasattr(_swallowed, "fault"):
            culprit = f"the plug-in's {report.object.partition('.')[2]}"
            _swallowed.fault = describe(report.exc_value, culprit, report.exc_traceback)

    sys.unraisablehook = hook


def fault_of(error: BaseException) -> Fault | None:
    """From an exception that has passed a guard."""
    return vars(error).get("plugin_fault")


def describe(error: BaseException, culprit: str, frames: TracebackType | None) -> Fault:
    shown = traceback.TracebackException(type(error), error, frames)
    lines = (line for line in shown.format_exception_only() if not line.startswith(" "))
    return Fault(culprit, shorten(next(lines).strip(), _LONGEST_SUMMARY), "".join(shown.format()))


def as_plugin_error(fault: Fault) -> PluginError:
    error = PluginError(str(fault))
    vars(error)["plugin_fault"] = fault
    return error


def mark(error: Exception, fault: Fault) -> bool:
    """Whether the exception could be given its fault, and a note of it."""
    try:
        if not fault_of(error):
            error.add_note(f"Raised by {fault.culprit}.")
    except (AttributeError, TypeError):  # it is frozen, and so cannot even be raised again
        return False
    vars(error)["plugin_fault"] = fault
    return True


def _trace(error: BaseException, suspect: str) -> Fault | None:
    """The innermost plug-in is the culprit, and the frames shown begin with the outermost."""
    own = [step for step in _steps(error) if _class_in(step.tb_frame) or _file_of(step.tb_frame)]
    if own:
        classes = [name for step in own if (name := _class_in(step.tb_frame))]
        culprit = classes[-1] if classes else suspect or f"the plug-in {_file_of(own[0].tb_frame)}"
        return describe(error, culprit, own[0])
    if isinstance(error, InputError) and isinstance(error.__context__, InputError):
        return _trace(error.__context__, suspect)  # it was only given its place in a config
    return describe(error, suspect, None) if suspect else None


def _class_in(frame: FrameType) -> str | None:
    owner = type(frame.f_locals.get("self"))
    return f"the {kind} {name_of(owner)}" if (kind := kind_of(owner)) else None


def _file_of(frame: FrameType) -> str | None:
    module = frame.f_globals
    is_plugin = str(module.get("__name__")).startswith(MODULE_PREFIX)
    return module.get("__source_path__", module.get("__file__")) if is_plugin else None


def _steps(error: BaseException) -> list[TracebackType]:
    steps, step = [], error.__traceback__
    while step:
        steps.append(step)
        step = step.tb_next
    return steps


def _is_ctrl_c(error: BaseException) -> bool:
    """A signal can land anywhere, in a plug-in too, but not on a `raise` statement."""
    if not isinstance(error, KeyboardInterrupt):
        return False
    last = _steps(error)[-1]
    instruction = last.tb_frame.f_code.co_code[last.tb_lasti :][:1]
    return instruction != bytes([dis.opmap["RAISE_VARARGS"]])
