"""A plug-in's revision: a hash of the code that it can reach, blind to comments and layout.

Users' stores and memories hold these hashes, so not one text that goes into them may change.
"""

import ast
import dis
import hashlib
import inspect
import linecache
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from copy import copy
from dataclasses import MISSING, dataclass
from enum import Enum, EnumType
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

_INSTALLED = tuple(
    sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")
)
_OURS = ("moveorder", "moveorder_engines")
_FIELD = ("name", "default", "default_factory", "init", "compare", "kw_only")
_IDLE = ("RESUME", "NOP", "RETURN_VALUE")
_ONE_CONSTANT = (["LOAD_CONST"], ["RETURN_CONST"], ["LOAD_SMALL_INT"])
_QUOTES = ("'", '"', '"""', "'''")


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
    return digest(*_Reach().value(getattr(plugin, "__dict__", {})))[:8]


def class_revision(plugin_class: type) -> str:
    """Call it once the class's module has run: it follows the globals that the methods name."""
    return digest(*_PortableReach(_FStrings(reuses_quotes=False)).of_class(plugin_class))


def former_revisions(plugin_class: type) -> set[str]:
    """What release 0.1 called this revision: in this Python, and with the f-strings of 3.12."""
    reaches = _Reach(), _PortableReach(_FStrings(reuses_quotes=True))
    return {digest(*reach.of_class(plugin_class)) for reach in reaches}


class _Reach:
    """Texts for all that a value can reach, as the running Python sees it."""

    def __init__(self) -> None:
        # Objects by id, held so that no id is reused; and the names of imports.
        self.seen: dict[int | str, object] = {}

    def value(self, value: Any) -> Iterator[str]:
        if value is None or isinstance(value, bool | int | float | complex | str | bytes | range):
            yield repr(value)
        elif isinstance(value, Set):
            yield from sorted(self.digest_apart(item) for item in value)
        elif isinstance(value, tuple):
            yield f"tuple of {len(value)}"
            for item in value:
                yield from self.value(item)
        elif id(value) not in self.seen:
            self.seen[id(value)] = value
            yield from self.of_object(value)

    def digest_apart(self, value: Any) -> str:
        """What is seen on the way is forgotten, so the order of a set does not matter."""
        apart = copy(self)
        apart.seen = dict(self.seen)
        return digest(*apart.value(value))

    def of_object(self, value: Any) -> Iterator[str]:
        if isinstance(value, Mapping | list):
            yield from self.value(tuple(value.items() if isinstance(value, Mapping) else value))
        elif isinstance(value, ModuleType):
            yield value.__name__
            yield from self.of_import(value.__name__)
        elif isinstance(value, type | FunctionType):
            if not is_users_module(sys.modules.get(value.__module__)):
                yield value.__qualname__
            else:
                yield from (self.of_class if isinstance(value, type) else self.of_function)(value)
        elif isinstance(value, property):
            yield from self.value(value.fget)
        elif hasattr(value, "__wrapped__"):
            yield from self.value(value.__wrapped__)
        elif hasattr(value, "tobytes") and hasattr(value, "tolist"):  # its bytes may be pointers
            yield from self.value(value.tolist())
        else:
            yield from self.value(type(value))
            yield from self.value(self.state(value))

    def of_class(self, found: Any) -> Iterator[str]:
        self.seen[id(found)] = found
        module = sys.modules.get(found.__module__)
        path = getattr(module, "__file__", ".py")
        if not str(path).endswith(".py"):
            yield getattr(module, "__source_digest__", None) or _file_digest(path)
            return
        for base in found.__bases__:
            yield from self.value(base)
        for key, value in self.attributes(found).items():
            if isinstance(value, FunctionType):
                yield from self.of_function(value)
            elif not key.startswith("__"):
                yield key
                yield from self.value(value)

    def of_function(self, function: Any) -> Iterator[str]:
        yield self.code_text(function.__code__)
        yield from self.value((function.__defaults__, function.__kwdefaults__))
        for name in sorted(_names(function.__code__, "LOAD_GLOBAL") & function.__globals__.keys()):
            yield from self.value(function.__globals__[name])
        for name in sorted(_names(function.__code__, "IMPORT_NAME")):
            yield from self.of_import(name)
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not yet assigned
                yield from self.value(cell.cell_contents)

    def of_import(self, name: str) -> Iterator[str]:
        """The user's module or package of that name, and those of theirs that it imports."""
        top = name.partition(".")[0]
        if top in self.seen or top in ("", "__main__", *_OURS):
            return
        self.seen[top] = None
        for path in _users_files(top):
            yield digest(content := path.read_bytes())
            with suppress(SyntaxError, ValueError):
                for imported in sorted(_names(compile(content, path, "exec"), "IMPORT_NAME")):
                    yield from self.of_import(imported)

    def attributes(self, found: type) -> Mapping[str, Any]:
        return vars(found)

    def state(self, value: Any) -> Any:
        """What pickle would keep. A random generator's state may come from the clock."""
        if type(value).__module__.startswith(("random", "numpy.random")):
            return None
        try:
            reduced = value.__reduce_ex__(4)
        except Exception:  # a lock, a file or the like
            return None
        if isinstance(reduced, str):
            return reduced
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def code_text(self, code: CodeType) -> str:
        """The source without its layout; failing that, the bytecode."""
        with suppress(SyntaxError, ValueError):
            if source := self.source(code):
                return source
        constants = [
            self.code_text(item) if isinstance(item, CodeType) else digest(*_Reach().value(item))
            for item in code.co_consts
        ]
        return digest(code.co_code, *code.co_names, *constants)

    def source(self, code: CodeType) -> str | None:
        node = _definition(code)
        return ast.unparse(node) if isinstance(node, ast.FunctionDef) else None


class _PortableReach(_Reach):
    """Keeps out what differs between Pythons: bytecode, quoting, and the standard library."""

    def __init__(self, f_strings: "_FStrings") -> None:
        super().__init__()
        self.f_strings = f_strings

    def of_function(self, function: Any) -> Iterator[str]:
        if _is_pythons_own(function):  # a wrapper, as from contextmanager or singledispatch
            yield function.__code__.co_name
            held = getattr(function, "__wrapped__", None), getattr(function, "registry", None)
            yield from self.value(held)
        else:
            yield from super().of_function(function)

    def attributes(self, found: type) -> Mapping[str, Any]:
        own = {
            key: value
            for key, value in vars(found).items()
            if not (key.startswith("_") and _is_generated(value))
        }
        if isinstance(found, EnumType):
            members: Mapping[str, Enum] = found.__members__
            own = {key: own[key] for key in own if key not in members and not _is_sunder(key)}
            own["members"] = {name: member.value for name, member in members.items()}
        if options := vars(found).get("__dataclass_params__"):
            own["dataclass"] = options.init, options.eq, options.order, options.unsafe_hash
            own["dataclass fields"] = [
                {key: value for key in _FIELD if (value := getattr(field, key)) is not MISSING}
                for field in vars(found)["__dataclass_fields__"].values()
            ]
        return own

    def state(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return value.name, value.value
        if isinstance(value, cached_property):
            return value.func
        return str(value) if isinstance(value, PurePath) else super().state(value)

    def source(self, code: CodeType) -> str | None:
        steps = [step for step in dis.get_instructions(code) if step.opname not in _IDLE]
        if code.co_name == "<lambda>" and [step.opname for step in steps] in _ONE_CONSTANT:
            return f"lambda: {self.digest_apart(steps[0].argval)}"  # 3.12 cannot say where it is
        node = _definition(code)
        return ast.unparse(self.f_strings.visit(node)) if node else None


@dataclass
class _FStrings(ast.NodeTransformer):
    """Writes f-strings out, as `ast.unparse` quotes them differently from one Python to another."""

    reuses_quotes: bool  # whether a field may hold the quote that is around it, as since 3.12

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.Name:
        parts = [self._text(part) for part in node.values]
        avoided = "".join(
            text
            for text, part in zip(parts, node.values, strict=True)
            if isinstance(part, ast.Constant) or not self.reuses_quotes
        )
        quote = next((quote for quote in _QUOTES if quote not in avoided), "'")
        return ast.Name(f"f{quote}{''.join(parts)}{quote}")

    def _text(self, node: ast.expr) -> str:
        if isinstance(node, ast.JoinedStr):
            return "".join(map(self._text, node.values))
        if isinstance(node, ast.FormattedValue):
            field = ast.unparse(self.visit(node.value))
            conversion = f"!{chr(node.conversion)}" if node.conversion >= 0 else ""
            form = f":{self._text(node.format_spec)}" if node.format_spec else ""
            return f"{{{' ' * field.startswith('{')}{field}{conversion}{form}}}"
        text = "".join(repr(letter)[1:-1] for letter in ast.literal_eval(node))
        return text.replace("{", "{{").replace("}", "}}")


def _definition(code: CodeType) -> ast.AST | None:
    """The function or lambda in the source. Of those that fit, the innermost comes last."""
    found: ast.AST | None = None
    for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == code.co_name:
            if min(part.lineno for part in (node, *node.decorator_list)) == code.co_firstlineno:
                return node
        elif isinstance(node, ast.Lambda) and _is_compiled_from(code, node):
            found = node
    return found


def _is_compiled_from(code: CodeType, node: ast.Lambda) -> bool:
    if (code.co_name, code.co_firstlineno) != ("<lambda>", node.lineno):
        return False
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans: list[Any] = [span for span in code.co_positions() if None not in span and span[3]]
    return any(start <= span[::2] and span[1::2] <= end for span in spans)


def _is_pythons_own(value: Any) -> bool:
    """A function of the standard library, or one that it wrote for a dataclass or a named tuple."""
    if not isinstance(value, FunctionType):
        return False
    module = value.__globals__.get("__name__", "")
    if value.__code__.co_qualname.startswith("__create_fn__") or module.startswith("namedtuple_"):
        return True
    is_standard = module.partition(".")[0] in sys.stdlib_module_names
    return is_standard and not is_users_module(sys.modules.get(module))


def _is_generated(value: Any) -> bool:
    return isinstance(value, FunctionType) and _is_pythons_own(inspect.unwrap(value))


def _is_sunder(key: str) -> bool:
    return key.startswith("_") and key.endswith("_") and not key.endswith("__")


def _names(code: CodeType, operation: str) -> set[str]:
    names = {step.argval for step in dis.get_instructions(code) if step.opname == operation}
    return names.union(*(_names(c, operation) for c in code.co_consts if isinstance(c, CodeType)))


def _file_digest(path: str | None) -> str:
    return digest(Path(path).read_bytes()) if path and Path(path).is_file() else ""


def _users_files(module: str) -> Iterator[Path]:
    try:
        found = find_spec(module)
    except ValueError:
        return
    folders = [*(found.submodule_search_locations or [])] if found else []
    places = folders or ([found.origin] if found and found.origin and found.has_location else [])
    for place in (Path(place) for place in places if not place.startswith(_INSTALLED)):
        yield from sorted(place.rglob("*.py")) if folders else [place]
