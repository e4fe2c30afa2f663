"""Imports point one way, and the public names stay."""

import ast
import inspect
import os
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import typer

import moveorder as mo
from moveorder.cli.app import app
from moveorder.config.sections import Section, Settings
from moveorder.members import registry
from moveorder.studies.learn.results import LearnResults
from moveorder.studies.match.results import MatchResults
from moveorder.studies.search.results import SearchResults
from support import ROOT, built_in

# A part imports only from those before it.
PARTS = [
    "errors",
    "members",
    "games",
    "formats",
    "search",
    "knowledge",
    "config",
    "jobs",
    "report",
    "studies",
    "web",
    "cli",
]
PACKAGE = ROOT / "bench" / "moveorder"
PINS = Path(__file__).with_name("public.txt")


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


SOURCES = {name_of(path): ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}


def imports_of(module):
    """(module, name) for each import from the package, be it in a function or for types alone."""
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names if alias.name in SOURCES)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for alias in node.names if node.module in SOURCES else ():
                below = f"{node.module}.{alias.name}"
                yield (below, "") if below in SOURCES else (node.module, alias.name)


IMPORTS = {module: {found for found, _ in imports_of(module)} for module in SOURCES}
INNER = [module for module in SOURCES if module not in ("moveorder", "moveorder.__main__")]


def test_the_top_holds_the_parts_and_nothing_else():
    assert {module.split(".")[1] for module in INNER} == set(PARTS)
    assert {path.name for path in (ROOT / "tests").iterdir()} >= set(PARTS) - {"errors"}


def test_imports_point_one_way():
    def rank(module):
        return PARTS.index(module.split(".")[1]) if module in INNER else len(PARTS)

    assert "moveorder.studies.kinds" in IMPORTS["moveorder.cli.run"]
    assert [(a, b) for a in INNER for b in IMPORTS[a] if rank(b) > rank(a)] == []


@pytest.mark.parametrize(
    ("importers", "forbidden"),
    [
        ("studies.search.", "studies.(match|learn|playing)"),
        ("studies.(match|playing).", "studies.(search|learn)"),
        ("report.|studies.search.(analysis|report).", "search.(building|searcher|tree)"),
    ],
)
def test_studies_stay_apart_and_reports_never_search(importers, forbidden):
    chosen = [module for module in INNER if re.match(f"moveorder.({importers})", module)]
    assert len(chosen) > 5
    found = [(a, b) for a in chosen for b in IMPORTS[a] if re.match(f"moveorder.({forbidden})", b)]
    assert found == []


def test_imports_make_no_circle():
    assert len([*TopologicalSorter(IMPORTS).static_order()]) == len(SOURCES)


def test_only_extras_are_imported_by_a_string():
    def imports_by_string(tree):
        words = {getattr(node, key, None) for node in ast.walk(tree) for key in ("id", "attr")}
        return words & {"import_module", "__import__", "iter_modules", "resolve_name"}

    assert [name for name, tree in SOURCES.items() if imports_by_string(tree)] == [
        "moveorder.errors"
    ]


def test_no_module_imports_a_private_name():
    assert [(a, b, name) for a in SOURCES for b, name in imports_of(a) if name[:1] == "_"] == []


def test_the_core_knows_nothing_of_the_package_or_of_files():
    outside = re.compile(
        r"^\s*(from|import) (moveorder|pandas|numpy|pathlib)\b|(?<![.\w])(?<!\* )open\(", re.M
    )
    sources = [path for path in (ROOT / "engines").rglob("*.p[yx]*") if path.suffix != ".pyc"]
    assert len(sources) > 50
    assert [path.name for path in sources if outside.search(path.read_text())] == []


def arguments(name, function):
    """The name, and each argument: with its place, unless it can only be named."""
    yield name
    if inspect.isfunction(function):
        for place, found in enumerate(inspect.signature(function).parameters.values()):
            if found.name != "self" and not found.name.startswith("_"):
                is_placed = found.kind in (found.POSITIONAL_ONLY, found.POSITIONAL_OR_KEYWORD)
                yield f"{name}({f'{place}: ' * is_placed}{found.name})"


def python_names():
    for name in mo.__all__:
        value = getattr(mo, name)
        yield from arguments(f"python {name}", value)
        if inspect.isclass(value) and not issubclass(value, Exception):
            for attribute in {
                *dir(value),
                *(key for base in value.__mro__ for key in inspect.get_annotations(base)),
            }:
                if not attribute.startswith("_"):
                    yield from arguments(
                        f"python {name}.{attribute}", getattr(value, attribute, None)
                    )


def result_names():
    """What each kind of run returns. Their classes are not public, but these members are."""
    for kind in SearchResults, MatchResults, LearnResults:
        for name, member in vars(kind).items():
            if not name.startswith("_") and not isinstance(member, classmethod):
                yield from arguments(f"python {kind.__name__}.{name}", member)


def command_names(command, name):
    yield name
    yield from (f"{name} {flag}" for option in command.params for flag in option.opts)
    for word, below in getattr(command, "commands", {}).items():
        yield from command_names(below, f"{name} {word}")


def config_keys(section):
    for below in section.__subclasses__():
        part, kind, *_ = below.__module__.split(".")[1:]
        kind = {"sections": "any", "search": "experiment"}.get(kind, kind)
        if below is Settings or (part == "studies" and kind != "playing"):
            fields = below.model_fields.items()
            yield from (f"config {kind} {field.alias or key}" for key, field in fields)
        yield from config_keys(below)


def spec_names():
    for kind in registry.KINDS:
        yield from (f"{kind} {name}" for name in registry.aliases(kind))
        for name, member in built_in(kind).items():
            yield f"{kind} {name}"
            for key, parameter in member.parameters.items():
                yield from (
                    f"{kind} {name}({key}={value})" for value in parameter.choices or ["..."]
                )


def test_public_names_are_pinned():
    """A released line may never go. After adding names, pin them with MOVEORDER_PIN=1."""
    commands = command_names(typer.main.get_command(app), "moveorder")
    current = {*python_names(), *result_names(), *commands, *config_keys(Section), *spec_names()}
    assert sorted(set(PINS.read_text().splitlines()) - current) == []
    if os.environ.get("MOVEORDER_PIN"):
        PINS.write_text("\n".join(sorted(current)) + "\n")
    assert sorted(current) == PINS.read_text().splitlines()
