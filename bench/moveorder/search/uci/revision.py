"""The revision of an engine's results: a hash of the files that it is made of, or that it reads.

Those are the files that its arguments and options name, and those that its scripts name.
"""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import psutil

from moveorder.errors import SpecError
from moveorder.members import registry
from moveorder.members.digests import digest, remembered_digest, version_of
from moveorder.search.uci.options import read_options
from moveorder.search.uci.programs import Program

REVISION = 2  # of how we drive an engine and read it
LARGEST_FOLDER = 1 << 30  # in a larger one, as of endgame tables, only names and sizes count
LARGEST_SCRIPT = 200_000

LOG = re.compile(r"((?<![a-z])log|Log|LOG)s?(?![a-z])|log(file|ging)")  # the name of an output
_NOT_READ = re.compile(
    r"""(^|\s)\#.* | \$\{?\w+\}?  # a comment or a variable
    | (>|\btee(\ -a)?)\ *\S+ | ^.*(["'][wa][bt+]*["'][,)]|\.write_).*  # what is written to""",
    re.MULTILINE | re.VERBOSE,
)
_QUOTED = re.compile(r"""["']([^"'\n]+)(?=["'])""")
_IMPORTED = re.compile(r"(?:\bfrom|\bimport| -m) ([\w., ]+)")


def named_by(pairs: Iterable[tuple[str, str]], homes: Sequence[Path]) -> list[Path]:
    """The files and folders in the values of options, from any of the `homes`."""
    values = [value for name, value in pairs if not LOG.search(f"{name} {Path(value).name}")]
    words = [word for value in values for word in (value, *re.split(f"[={os.pathsep}]", value))]
    return _existing(words, homes)


def named_in_command(words: Sequence[str], home: Path) -> list[Path]:
    return named_by(pairwise(["", *words[1:]]), [home]) + _modules(" ".join(words), [home])


def followed(paths: Iterable[Path], folder: Path) -> list[Path]:
    """With the files that the short texts among them name, and so on."""
    found = list(dict.fromkeys(path.resolve() for path in paths))
    for path in found:  # which grows meanwhile
        if path.is_file() and path.stat().st_size <= LARGEST_SCRIPT:
            found += [file for file in _named_in(path, folder) if file not in found]
    return found


def _named_in(script: Path, folder: Path) -> Iterable[Path]:
    if b"\0" in (content := script.read_bytes()):
        return []
    text, homes = _NOT_READ.sub(" ", os.fsdecode(content)), [script.parent, folder]
    bare = [] if script.suffix == ".py" else re.findall(r"[\w./\\~+-]+", text)
    words = [word for word in _QUOTED.findall(text) + bare if not LOG.search(Path(word).name)]
    words += [word.lstrip("/\\") for word in words]  # as after a variable that holds a folder
    folders = [path for path in _existing(words, homes) if path.is_dir()]
    paths = _existing(words, homes + folders) + _modules(text, homes)
    return dict.fromkeys(path for path in paths if path.is_file())


def _modules(text: str, homes: Sequence[Path]) -> list[Path]:
    """Python's own files and packages that lie there."""
    names = re.findall(r"\w+", " ".join(_IMPORTED.findall(text)))
    packaged = [file for path in _existing(names, homes) for file in sorted(path.glob("**/*.py"))]
    return _existing([f"{name}.py" for name in names], homes) + packaged


def _existing(words: Iterable[str], homes: Sequence[Path]) -> list[Path]:
    paths = (
        home / registry.with_home(word) for word in dict.fromkeys(words) if word for home in homes
    )
    is_file, is_folder = os.path.isfile, os.path.isdir  # which, unlike Path's, never raise
    found = dict.fromkeys(path.resolve() for path in paths if is_file(path) or is_folder(path))
    return [path for path in found if path.parts[1:2] not in (("proc",), ("sys",), ("dev",))]


class Seen(NamedTuple):
    """What a program shows when it is started."""

    id_name: str
    homes: list[Path]  # where it may look for a file
    used: list[Path]
    written: set[Path]


def revision_of(program: Program) -> str:
    try:
        seen, folder = seen_of(program), registry.locate(".").resolve()
        named = named_by(read_options(program.options).items(), seen.homes)
        paths = followed([*_commanded(program, folder), *seen.used, *named], folder)
        inputs = [path for path in paths if path not in (*seen.written, folder, *folder.parents)]
        return f"{REVISION}.{digest(*map(_hash, inputs))}"
    except OSError as error:
        raise SpecError(f"{program}: cannot read {error.filename}: {error.strerror}") from None


def seen_of(program: Program) -> Seen:
    build = _hash(Path(program.words()[0]))
    return _seen(replace(program, options=""), registry.locate(".").resolve(), build)


@lru_cache(maxsize=256)
def _seen(program: Program, folder: Path, _build: str) -> Seen:
    from moveorder.search.uci.process import EngineProcess  # which needs the extra `chess`

    before = {path: version_of(path) for path in followed(_commanded(program, folder), folder)}
    homes, binaries, used, written = [folder], list[Path](), list[Path](), set[Path]()
    python = Path(sys.executable).resolve()  # which may differ from worker to worker
    with closing(EngineProcess(program, is_to_search=False)) as process:
        for each in process.family():
            with suppress(psutil.Error):
                binaries.append(binary := Path(each.exe()))
                homes += [binary.parent, Path(each.cwd())]
                used += named_in_command(each.cmdline(), homes[-1])
                written |= {
                    Path(f.path) for f in each.open_files() if getattr(f, "mode", "r") != "r"
                }
                for mapped in (Path(one.path) for one in getattr(each, "memory_maps", list)()):
                    if binary != python and {binary.parent, folder} & {*mapped.parents}:
                        used.append(mapped)  # a library of its own
    used += named_by([(each.name, str(each.default)) for each in process.declared.values()], homes)
    after = followed(_commanded(program, folder), folder)
    written |= {path for path in after if path.is_file() and before.get(path) != version_of(path)}
    used += [binary for binary in binaries if binary != python]
    return Seen(process.id_name, homes, sorted(filter(Path.is_file, used)), written - {*binaries})


def _commanded(program: Program, folder: Path) -> list[Path]:
    words = program.words()
    return [Path(words[0]), *named_in_command(words, folder)]


def _hash(path: Path) -> str:
    if not path.is_dir():
        return remembered_digest(path)
    files = [
        file for file in sorted(path.rglob("*")) if file.is_file() and not LOG.search(file.name)
    ]
    is_large = sum(file.stat().st_size for file in files) > LARGEST_FOLDER
    return digest(*(f"{f.name} {f.stat().st_size if is_large else _hash(f)}" for f in files))
