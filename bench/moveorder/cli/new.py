"""`moveorder new`: a working plug-in to start from, with its tests and a config."""

import keyword
import re
from pathlib import Path
from string import Template

from moveorder.cli.app import command
from moveorder.cli.options import argument, option, switch
from moveorder.errors import InputError, one_of, quote
from moveorder.formats.files import expanded, write_file
from moveorder.members import registry

KINDS: tuple[registry.Kind, ...] = ("ordering", "selectivity", "game")
_IN_TEMPLATES = (
    "AdaptiveList|Board|Core|Evaluation|Game|Move|Node|Ordering|Selectivity|Situation|State"
    "|[A-Z]{2,}"
)


def scaffold(
    kind: str, name: str, folder: Path, *, cython: bool, chance: bool = False
) -> list[Path]:
    """Write the files, unless any of them exists."""
    kind = one_of(KINDS, kind, "cannot make a new")
    if chance and (kind != "game" or cython):
        raise InputError("--chance is for a game in Python: `moveorder new game NAME --chance`")
    if not re.fullmatch("[A-Za-z][A-Za-z0-9_-]{0,59}", name):
        raise InputError(f"a name is a letter, then letters, digits and hyphens, not {quote(name)}")
    if name in {*registry.members(kind), *registry.aliases(kind)}:
        raise InputError(f"the {kind} {name} already exists: choose another name")
    class_name = re.sub("[-_]", "", name.title())
    if keyword.iskeyword(class_name) or re.fullmatch(_IN_TEMPLATES, class_name):
        class_name += "Plugin"
    file, suffix = name.replace("-", "_"), ".pyx" if cython else ".py"
    model = "chance" if chance else kind
    targets = {
        f"{model}{suffix}": folder / f"{file}{suffix}",
        f"test_{model}.py": folder / f"test_{file}.py",
        f"{kind}.toml": folder / f"{file}.toml",
    }
    for path in filter(Path.exists, targets.values()):
        raise InputError(f"{path} exists, so nothing was written")
    for template, path in targets.items():
        text = Template((Path(__file__).parent / "templates" / f"{template}.in").read_text())
        write_file(
            path, text.substitute(name=name, class_name=class_name, file=file, suffix=suffix)
        )
    return list(targets.values())


@command()
def new(
    kind: str = argument("ordering|selectivity|game"),
    name: str = argument("NAME", "What specs will call it."),
    cython: bool = switch("--cython", "Write it in Cython."),
    chance: bool = switch("--chance", "Write a game with a die."),
    out: Path = option("DIR", "Where to write the files.", "."),
) -> None:
    """Write a working plug-in to start from, with tests and a config."""
    source, tests, config = scaffold(kind, name, expanded(out), cython=cython, chance=chance)
    print(f"Edit it:    {source}\nTest it:    pytest {tests}\nMeasure it: moveorder run {config}")
    if kind == "ordering":
        print(
            f"Score it:   moveorder benchmark {name} --plugin {source}{' --quick' * (not cython)}"
        )
