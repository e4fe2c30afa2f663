"""A plug-in's revision: a hash of the code that it can reach, blind to comments and layout."""

import ast
import dis
import hashlib
import linecache
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

_INSTALLED = tuple(
    sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")
)


def digest(*parts: str | bytes) -> str:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()[:12]


def is_users_module(module: ModuleType | None) -> bool:
    """Neither this package nor an installed library."""
    if module is None or module.__name__.split(".")[0] in ("moveorder", "moveorder_engines"):
        return False
    path = getattr(module, "__file__", None)
    return module.__name__ == "__main__" or bool(path and not path.startswith(_INSTALLED))


def state_digest(plugin: object) -> str:
    return digest(*_describe(getattr(plugin, "__dict__", {}), set()))[:8]


def class_revision(plugin_class: type) -> str:
    """Call it once the class's module has run: it follows the globals that the methods name."""
    return digest(*_describe_class(plugin_class, set()))


def _describe(value: Any, seen: set[int]) -> Iterator[str]:
    if value is None or isinstance(value, bool | int | float | complex | str | bytes | range):
        yield repr(value)
    elif isinstance(value, Set):
        yield from sorted(digest(*_describe(item, set(seen))) for item in value)
    elif isinstance(value, tuple):
        yield f"tuple of {len(value)}"
        for item in value:
            yield from _describe(item, seen)
    elif id(value) not in seen:
        seen.add(id(value))
        yield from _describe_object(value, seen)


def _describe_object(value: Any, seen: set[int]) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from _describe(tuple(value.items()), seen)
    elif isinstance(value, list):
        yield from _describe(tuple(value), seen)
    elif isinstance(value, ModuleType):
        yield _module_source(value) if is_users_module(value) else value.__name__
    elif isinstance(value, type):
        own = is_users_module(sys.modules.get(value.__module__))
        yield from _describe_class(value, seen) if own else [value.__qualname__]
    elif isinstance(value, FunctionType):
        own = is_users_module(sys.modules.get(value.__module__))
        yield from _describe_function(value, seen) if own else [value.__qualname__]
    elif isinstance(value, property):
        yield from _describe(value.fget, seen)
    elif hasattr(value, "__wrapped__"):
        yield from _describe(value.__wrapped__, seen)
    elif hasattr(value, "tobytes"):
        yield digest(value.tobytes())
    else:
        yield from _describe(type(value), seen)
        if is_users_module(sys.modules.get(type(value).__module__)):
            yield from _describe(getattr(value, "__dict__", None), seen)


def _describe_class(plugin_class: type, seen: set[int]) -> Iterator[str]:
    seen.add(id(plugin_class))
    module = sys.modules.get(plugin_class.__module__)
    if not str(getattr(module, "__file__", ".py")).endswith(".py"):
        yield _module_source(module)
        return
    for base in plugin_class.__bases__:
        yield from _describe(base, seen)
    for key, value in vars(plugin_class).items():
        if isinstance(value, FunctionType):
            yield from _describe_function(value, seen)
        elif not key.startswith("__"):
            yield key
            yield from _describe(value, seen)


def _describe_function(function: FunctionType, seen: set[int]) -> Iterator[str]:
    yield _code_text(function.__code__)
    yield from _describe((function.__defaults__, function.__kwdefaults__), seen)
    for name in sorted(_global_names(function.__code__) & function.__globals__.keys()):
        yield from _describe(function.__globals__[name], seen)
    for cell in function.__closure__ or ():
        try:
            yield from _describe(cell.cell_contents, seen)
        except ValueError:  # not yet assigned
            continue


def _global_names(code: CodeType) -> set[str]:
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    inner = (_global_names(item) for item in code.co_consts if isinstance(item, CodeType))
    return names.union(*inner)


def _code_text(code: CodeType) -> str:
    """The source, so that the revision outlasts a Python version; failing that, the bytecode."""
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except (SyntaxError, ValueError):
        tree = ast.Module([], [])
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_line = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            if first_line == code.co_firstlineno:
                return ast.unparse(node)
    constants = [
        _code_text(item) if isinstance(item, CodeType) else digest(*_describe(item, set()))
        for item in code.co_consts
    ]
    return digest(code.co_code, *code.co_names, *constants)


def _module_source(module: ModuleType | None) -> str:
    if compiled_from := getattr(module, "__source_digest__", None):
        return str(compiled_from)
    path = getattr(module, "__file__", None)
    return digest(Path(path).read_bytes()) if path and Path(path).is_file() else ""
