"""The table of the kinds of study, and `run` and `load` for a config of any of them."""

import os
import weakref
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from moveorder.config.reading import Config, ConfigFile, Location, prepare
from moveorder.formats.files import expanded
from moveorder.jobs.folder import stored_config
from moveorder.jobs.session import RunOptions
from moveorder.report.results import Results
from moveorder.studies.learn.running import LEARN
from moveorder.studies.match.running import MATCH
from moveorder.studies.search.running import SEARCH
from moveorder.studies.study import Study, study_of

KINDS: dict[str, Study[Any, Any]] = {"search": SEARCH, "match": MATCH, "learn": LEARN}


def run(
    config: Config,
    out: Location | None = None,
    *,
    jobs: int | None = None,
    scheduler: Any = None,
    client: Any = None,
    recompute: bool = False,
    progress: bool = True,
    figures: bool = True,
    plugins: Iterable[Location] = (),
    **keys: Any,
) -> Results:
    """Run a config file, a shipped experiment or a dictionary, computing only what `out` lacks.

    `out` is results/NAME by default; a dictionary's results are kept only if it is given.
    `scheduler` is a Dask scheduler's address, and `client` a Dask client.
    With `figures=False` the report is written without them, which is much quicker.
    Other keywords replace the config's keys: `run("quick", orderings=["killer", Mine])`.
    """
    source = prepare(config, plugins, keys)
    is_temporary = out is None and not isinstance(config, str | os.PathLike)
    with ExitStack() as removal:
        if is_temporary:
            out = removal.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        folder = expanded(Path(out or default_folder(source)))
        options = RunOptions(
            folder, jobs, client or scheduler, recompute, progress, not is_temporary, figures
        )
        results: Results = study_of(source, KINDS).run(source, options)
        weakref.finalize(results, removal.pop_all().close)
    return results


def load(folder: Location) -> Results:
    """The results in a folder, from its store or else from its CSV files. It never searches."""
    path = expanded(Path(folder))
    source = ConfigFile(path.name, str(path), path, stored_config(path))
    results: Results = study_of(source, KINDS).load(path)
    return results


def default_folder(source: ConfigFile) -> Path:
    return Path("results", source.name)
