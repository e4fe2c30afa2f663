"""Plug-ins from files and entry points, and their way to other processes."""

import importlib.util
import linecache
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType

from moveorder.errors import InputError, told_as
from moveorder.members import registry
from moveorder.members.digests import digest
from moveorder.members.plugins import isolation, reads
from moveorder.members.plugins.failures import MODULE_PREFIX, PluginGuard
from moveorder.members.plugins.reach import is_users_module
from moveorder.members.plugins.registering import class_of, kind_of, register

ENTRY_POINT_GROUP = "moveorder.plugins"
MAX_PLUGIN_BYTES = 10_000_000


@dataclass(frozen=True)
class PackedPlugin:
    """A file's path and source, or else a pickled class or object and its name."""

    path: str = ""
    content: bytes = b""
    name: str = ""


_files: dict[str, PackedPlugin] = {}  # by the name of the module that each became
_helpers: set[str] = set()  # the modules beside those files that they imported
_folders: list[str] = []  # of those files


def load_plugins(*paths: str | os.PathLike[str]) -> None:
    """Run .py or .pyx files, so that specs can name their games, evaluations and orderings."""
    defined: dict[tuple[str, str], Path] = {}
    for path in dict.fromkeys(Path(registry.with_home(path)).resolve() for path in paths):
        for member in _run_file(PackedPlugin(str(path), _read(path))):
            other = defined.setdefault((member.kind, member.name), path)
            if other != path:
                raise InputError(f"{other} and {path} both define the {member.kind} {member.name}")


def load_entry_points() -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT_GROUP):
        with PluginGuard(f"the plug-in {entry.value}"):
            loaded = entry.load()
        if isinstance(loaded, ModuleType):
            _register_classes(loaded)
        else:
            is_free = not registry.is_built_in(kind_of(class_of(loaded)) or "ordering", entry.name)
            register(loaded, vars(loaded).get("name", entry.name if is_free else None))


registry.discoverers.append(load_entry_points)


def pack(members: Iterable[registry.Member]) -> tuple[PackedPlugin, ...]:
    """What a process with an empty registry needs to know these members."""
    return tuple(dict.fromkeys(_pack(member) for member in members if member.plugin is not None))


def unpack(plugins: Iterable[PackedPlugin]) -> None:
    for packed in plugins:
        if packed.path:
            _run_file(packed)
        else:
            register(pickle.loads(packed.content), packed.name)


def _read(path: Path) -> bytes:
    if path.suffix not in (".py", ".pyx"):
        raise InputError(f"{path}: a plug-in is a .py or a .pyx file")
    with told_as(InputError, f"cannot read the plug-in {path}", OSError):
        if path.stat().st_size > MAX_PLUGIN_BYTES:
            raise InputError(f"{path}: a plug-in can have at most {MAX_PLUGIN_BYTES:,} bytes")
        return path.read_bytes()


def _run_file(packed: PackedPlugin) -> list[registry.Member]:
    path = Path(packed.path)
    reads.listen(kind_of)
    with _fresh_helpers(path.parent), reads.noting() as paths:
        if path.suffix == ".pyx":
            from moveorder.members.plugins.compiling import import_cython

            module, read = import_cython(path, packed.content), set[Path]()
        else:
            module, read = _import_python(path, packed.content), set(paths)
        _files[module.__name__] = packed
        sources = digest(packed.content, *map(reads.digest_of, sorted(read)))
        found = [
            replace(member, revision=partial(digest, member.revision(), sources))
            for member in _register_classes(module)
        ]
    for member in found:
        registry.add_plugin(member)
    if not found:
        raise InputError(
            f"{path} defines no plug-in: derive a class from moveorder.Ordering, Evaluation, "
            "Selectivity or Game, and give it a name"
        )
    return found


@contextmanager
def _fresh_helpers(folder: Path) -> Iterator[None]:
    """Meanwhile, the modules beside a plug-in are imported anew, from their present source."""
    for name in _helpers:
        sys.modules.pop(name, None)
    _helpers.clear()
    isolation.snapshots.clear()
    if str(folder) not in sys.path or str(folder) in _folders:
        _folders[:] = dict.fromkeys([str(folder), *_folders])
        sys.path[:] = [*(place for place in sys.path if place not in _folders), *_folders]
    importlib.invalidate_caches()
    known, was_off = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # Python tells that cache from the source by whole seconds
    try:
        yield
    finally:
        sys.dont_write_bytecode = was_off
        for name in sys.modules.keys() - known:
            path = Path(getattr(sys.modules[name], "__file__", None) or "")
            is_beside = path.suffix == ".py" and path.is_relative_to(folder)
            if is_beside and is_users_module(sys.modules[name]) and name not in _files:
                _helpers.add(name)


def _import_python(path: Path, content: bytes) -> ModuleType:
    module = ModuleType(MODULE_PREFIX + digest(bytes(path)))
    module.__file__ = str(path)
    with PluginGuard(f"the plug-in {path}"):
        code = compile(content, path, "exec")
    # Tracebacks show this very source, even where the file is absent or has changed.
    lines = importlib.util.decode_source(content).splitlines(keepends=True)
    linecache.cache[str(path)] = len(content), None, lines, str(path)
    sys.modules[module.__name__] = module
    with PluginGuard(f"the plug-in {path}"):
        exec(code, vars(module))
    return module


def _register_classes(module: ModuleType) -> list[registry.Member]:
    return [
        register(value)
        for value in list(vars(module).values())
        if isinstance(value, type) and kind_of(value) and "name" in vars(value)
    ]


def _pack(member: registry.Member) -> PackedPlugin:
    import cloudpickle

    is_class = isinstance(member.plugin, type)
    module_name = class_of(member.plugin).__module__
    if is_class and module_name in _files:
        return _files[module_name]
    module = sys.modules.get(module_name)
    failure = f"the {member.kind} {member.name} cannot go to a worker"
    with ExitStack() as undoing, told_as(InputError, failure, (pickle.PicklingError, TypeError)):
        if is_users_module(module) and str(getattr(module, "__file__", "")).endswith(".py"):
            cloudpickle.register_pickle_by_value(module)
            undoing.callback(cloudpickle.unregister_pickle_by_value, module)
        return PackedPlugin(content=cloudpickle.dumps(member.plugin), name=member.name)
