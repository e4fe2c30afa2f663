"""`run` and `load`, for configs of every kind.

The module of a kind has `run(config, options)`, `estimate(config, options)` and `load(folder)`.
"""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from moveorder.config.reading import Config, ConfigFile, read_config
from moveorder.errors import InputError, quote, suggest
from moveorder.jobs.folder import stored_config
from moveorder.jobs.session import RunOptions
from moveorder.members import registry
from moveorder.members.plugins.loading import load_files

if TYPE_CHECKING:
    from moveorder.report.results import Results

KINDS = {
    "search": "moveorder.studies.search.running",
    "match": "moveorder.studies.match.running",
    "learn": "moveorder.studies.learn.running",
}

Location = str | os.PathLike[str]


def run(
    config: Config,
    out: Location | None = None,
    *,
    jobs: int | None = None,
    scheduler: Any = None,
    client: Any = None,
    recompute: bool = False,
    progress: bool = True,
    plugins: Iterable[Location] = (),
    **keys: Any,
) -> "Results":
    """Run a config file, a shipped experiment or a dictionary, computing only what `out` lacks.

    `out` is results/NAME by default; a dictionary's results are kept only if it is given.
    `scheduler` is a Dask scheduler's address, and `client` a Dask client.
    Other keywords replace the config's keys: `run("quick", orderings=["killer", Mine])`.
    """
    source = prepare(config, plugins, keys)
    is_temporary = out is None and not isinstance(config, str | os.PathLike)
    folder = Path(tempfile.mkdtemp()) if is_temporary else Path(out or default_folder(source))
    options = RunOptions(folder, jobs, client or scheduler, recompute, progress, not is_temporary)
    try:
        with registry.relative_to(source.folder):
            results: Results = _module_for(source).run(source, options)
    except BaseException:
        if is_temporary:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    if is_temporary:
        weakref.finalize(results, shutil.rmtree, folder, ignore_errors=True)
    return results


def estimate(source: ConfigFile, options: RunOptions) -> str:
    """What a run would do, and how long it would take. Nothing is written to its folder."""
    with registry.relative_to(source.folder):
        return str(_module_for(source).estimate(source, options))


def load(folder: Location) -> "Results":
    """The results in a folder, from its store or else from its CSV files. It never searches."""
    path = Path(folder)
    source = ConfigFile(path.name, str(path), path, stored_config(path))
    results: Results = _module_for(source).load(path)
    return results


def default_folder(source: ConfigFile) -> Path:
    return Path("results", source.name)


def prepare(config: Config, plugins: Iterable[Location], keys: dict[str, Any]) -> ConfigFile:
    """Read a config, replace some of its keys, and load its plug-ins and those given."""
    source = read_config(config)
    merged = {**source.keys, **keys}
    for given, replaced in ("orderings", "variants"), ("variants", "orderings"):
        if given in keys and replaced not in keys:
            merged.pop(replaced, None)
    if "trials" in keys and isinstance(merged.get("cases"), list):
        merged["cases"] = [
            {**case, "trials": keys["trials"]} if isinstance(case, dict) else case
            for case in merged["cases"]
        ]
    with source.blamed("folder"):
        start = merged.pop("folder", ".")
        if not isinstance(start, str):
            raise InputError(f"must be a path, not {quote(start)}")
        folder = (source.folder / start).resolve()
    named = [*_paths(merged.pop("plugins", []), source)]
    named += [os.path.relpath(path, folder) for path in _paths(plugins, source)]
    load_files(folder / path for path in named)
    if named:
        merged["plugins"] = list(dict.fromkeys(named))
    return replace(source, folder=folder, keys=merged)


def _paths(given: Any, source: ConfigFile) -> list[str]:
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    paths = list(given) if is_list else [given]
    with source.blamed("plugins"):
        if not all(isinstance(path, str | os.PathLike) for path in paths):
            raise InputError(f"must be a list of files, not {quote(given)}")
    return [os.fspath(path) for path in paths]


def _module_for(source: ConfigFile) -> ModuleType:
    kind = source.keys.get("kind", "search")
    with source.blamed("kind"):
        if not isinstance(kind, str) or kind not in KINDS:
            raise InputError(f"it cannot be {quote(kind)}. {suggest(str(kind), KINDS)}")
    return import_module(KINDS[kind])
