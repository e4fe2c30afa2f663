"""Plug-ins from files and entry points, and their way to other processes."""

import importlib.util
import linecache
import os
import pickle
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from moveorder.errors import InputError
from moveorder.members import registry
from moveorder.members.home import with_home
from moveorder.members.plugins.failures import MODULE_PREFIX, PluginGuard
from moveorder.members.plugins.registering import kind_of, register
from moveorder.members.plugins.revision import digest, is_users_module

ENTRY_POINT_GROUP = "moveorder.plugins"
MAX_PLUGIN_BYTES = 10_000_000


@dataclass(frozen=True)
class PackedPlugin:
    """A file's path and source, or else a pickled class or object and its name."""

    path: str = ""
    content: bytes = b""
    name: str = ""


_files: dict[str, PackedPlugin] = {}  # by the name of the module that each became


def load_plugins(*paths: str | os.PathLike[str]) -> None:
    """Run .py or .pyx files, so that specs can name their games, evaluations and orderings."""
    load_files(map(Path, paths))


def load_files(paths: Iterable[Path]) -> None:
    defined: dict[tuple[str, str], Path] = {}
    for path in dict.fromkeys(Path(with_home(path)).resolve() for path in paths):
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
            register(loaded, vars(loaded).get("name", entry.name))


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
    try:
        if path.stat().st_size > MAX_PLUGIN_BYTES:
            raise InputError(f"{path}: a plug-in can have at most {MAX_PLUGIN_BYTES:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the plug-in {path}: {error.strerror}") from None


def _run_file(packed: PackedPlugin) -> list[registry.Member]:
    path = Path(packed.path)
    if path.suffix == ".pyx":
        from moveorder.members.plugins.compiling import import_cython

        module = import_cython(path, packed.content)
    else:
        module = _import_python(path, packed.content)
    _files[module.__name__] = packed
    found = _register_classes(module)
    if not found:
        raise InputError(
            f"{path} defines no plug-in: derive a class from moveorder.Ordering, Evaluation, "
            "Selectivity or Game, and give it a name"
        )
    return found


def _import_python(path: Path, content: bytes) -> ModuleType:
    module = ModuleType(MODULE_PREFIX + digest(bytes(path)))
    module.__file__ = str(path)
    with PluginGuard(f"the plug-in {path}"):
        code = compile(content, path, "exec")
    # Tracebacks show this very source, even where the file is absent or has changed.
    lines = importlib.util.decode_source(content).splitlines(keepends=True)
    linecache.cache[str(path)] = len(content), None, lines, str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for the modules beside it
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
    module_name = (member.plugin if is_class else type(member.plugin)).__module__
    if is_class and module_name in _files:
        return _files[module_name]
    module = sys.modules.get(module_name)
    by_value = is_users_module(module) and str(getattr(module, "__file__", "")).endswith(".py")
    if by_value:
        cloudpickle.register_pickle_by_value(module)
    try:
        return PackedPlugin(content=cloudpickle.dumps(member.plugin), name=member.name)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"the {member.kind} {member.name} cannot go to a worker: {error}"
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
