"""A plug-in's revision: a hash of the code that it can reach, blind to comments and layout."""

import ast
import dis
import hashlib
import linecache
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from importlib.util import find_spec
from inspect import getmodule
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

_INSTALLED = tuple(
    sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")
)
_OURS = ("moveorder", "moveorder_engines")

# Objects by id, held so that no id is reused; and the names of imports.
Seen = dict[int | str, object]


def digest(*parts: str | bytes) -> str:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()[:12]


def is_users_module(module: ModuleType | None) -> bool:
    """Neither this package nor an installed library."""
    if module is None or module.__name__.split(".")[0] in _OURS:
        return False
    path = getattr(module, "__file__", None)
    return module.__name__ == "__main__" or bool(path and not path.startswith(_INSTALLED))


def state_digest(plugin: object) -> str:
    return digest(*_describe(getattr(plugin, "__dict__", {}), {}))[:8]


def class_revision(plugin_class: type) -> str:
    """Call it once the class's module has run: it follows the globals that the methods name."""
    return digest(*_describe_class(plugin_class, {}))


def _describe(value: Any, seen: Seen) -> Iterator[str]:
    if value is None or isinstance(value, bool | int | float | complex | str | bytes | range):
        yield repr(value)
    elif isinstance(value, Set):
        yield from sorted(digest(*_describe(item, dict(seen))) for item in value)
    elif isinstance(value, tuple):
        yield f"tuple of {len(value)}"
        for item in value:
            yield from _describe(item, seen)
    elif id(value) not in seen:
        seen[id(value)] = value
        yield from _describe_object(value, seen)


def _describe_object(value: Any, seen: Seen) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from _describe(tuple(value.items()), seen)
    elif isinstance(value, list):
        yield from _describe(tuple(value), seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
        yield from _describe_import(value.__name__, seen)
    elif isinstance(value, type | FunctionType) and not is_users_module(getmodule(value)):
        yield value.__qualname__
    elif isinstance(value, type):
        yield from _describe_class(value, seen)
    elif isinstance(value, FunctionType):
        yield from _describe_function(value, seen)
    elif isinstance(value, property):
        yield from _describe(value.fget, seen)
    elif hasattr(value, "__wrapped__"):
        yield from _describe(value.__wrapped__, seen)
    elif hasattr(value, "tobytes") and hasattr(value, "tolist"):  # its bytes may be pointers
        yield from _describe(value.tolist(), seen)
    else:
        yield from _describe(type(value), seen)
        yield from _describe(_pickled_state(value), seen)


def _pickled_state(value: Any) -> Any:
    """What pickle would keep of an object. A random generator's state may come from the clock."""
    if type(value).__module__.startswith(("random", "numpy.random")):
        return None
    try:
        reduced = value.__reduce_ex__(4)
    except Exception:  # a lock, a file or the like
        return None
    if isinstance(reduced, str):
        return reduced
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _describe_class(plugin_class: type, seen: Seen) -> Iterator[str]:
    seen[id(plugin_class)] = plugin_class
    module = sys.modules.get(plugin_class.__module__)
    path = getattr(module, "__file__", ".py")
    if not str(path).endswith(".py"):
        yield getattr(module, "__source_digest__", None) or _file_digest(path)
        return
    for base in plugin_class.__bases__:
        yield from _describe(base, seen)
    for key, value in vars(plugin_class).items():
        if isinstance(value, FunctionType):
            yield from _describe_function(value, seen)
        elif not key.startswith("__"):
            yield key
            yield from _describe(value, seen)


def _describe_function(function: FunctionType, seen: Seen) -> Iterator[str]:
    yield _code_text(function.__code__)
    yield from _describe((function.__defaults__, function.__kwdefaults__), seen)
    for name in sorted(_names(function.__code__, "LOAD_GLOBAL") & function.__globals__.keys()):
        yield from _describe(function.__globals__[name], seen)
    for name in sorted(_names(function.__code__, "IMPORT_NAME")):
        yield from _describe_import(name, seen)
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not yet assigned
            yield from _describe(cell.cell_contents, seen)


def _names(code: CodeType, operation: str) -> set[str]:
    names = {step.argval for step in dis.get_instructions(code) if step.opname == operation}
    return names.union(*(_names(c, operation) for c in code.co_consts if isinstance(c, CodeType)))


def _code_text(code: CodeType) -> str:
    """The source, so that the revision outlasts a Python version; failing that, the bytecode."""
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first_line = min(part.lineno for part in (node, *node.decorator_list))
                if first_line == code.co_firstlineno:
                    return ast.unparse(node)
    constants = [
        _code_text(item) if isinstance(item, CodeType) else digest(*_describe(item, {}))
        for item in code.co_consts
    ]
    return digest(code.co_code, *code.co_names, *constants)


def _file_digest(path: str | None) -> str:
    return digest(Path(path).read_bytes()) if path and Path(path).is_file() else ""


def _describe_import(name: str, seen: Seen) -> Iterator[str]:
    """The user's module or package of that name, and those of theirs that it imports in turn."""
    top = name.partition(".")[0]
    if top in seen or top in ("", "__main__", *_OURS):
        return
    seen[top] = None
    try:
        found = find_spec(top)
    except ValueError:
        return
    folders = [*(found.submodule_search_locations or [])] if found else []
    places = folders or ([found.origin] if found and found.origin and found.has_location else [])
    for place in (Path(place) for place in places if not place.startswith(_INSTALLED)):
        for path in sorted(place.rglob("*.py")) if folders else [place]:
            yield digest(content := path.read_bytes())
            with suppress(SyntaxError, ValueError):
                for imported in sorted(_names(compile(content, path, "exec"), "IMPORT_NAME")):
                    yield from _describe_import(imported, seen)
