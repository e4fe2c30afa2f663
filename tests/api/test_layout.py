"""Imports point one way, and the public names stay."""

import ast
import inspect
import os
import re
from pathlib import Path

import typer

import moveorder as mo
from moveorder import registry
from moveorder.analysis.searches.results import SearchResults
from moveorder.cli.app import app
from moveorder.config_files import Section
from moveorder.learn.results import LearnResults
from moveorder.match.results import MatchResults
from moveorder.running import KINDS
from support import ROOT, built_in

# A part may import those on its own line and below, except that `experiment` and `match` are apart.
LAYERS = [
    "__init__ __main__ cli web",
    "learn",
    "experiment match",
    "running",
    "analysis jobs config_files",
    "chess formats knowledge weights members plugins position searching tree drawing registry",
    "parameters spec draws files errors",
]
FORBIDDEN = {("experiment", "match"), ("match", "experiment"), ("jobs", "analysis")}
FORBIDDEN |= {("analysis", "searching"), ("analysis", "tree")}  # it never searches
PINS = Path(__file__).with_name("public.txt")


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [f"{prefix}{alias.name}.__init__".split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "moveorder")


def test_imports_point_one_way():
    level = {part: rank for rank, line in enumerate(LAYERS) for part in line.split()}
    package = ROOT / "bench" / "moveorder"
    edges = {
        (path.relative_to(package).parts[0].removesuffix(".py"), part)
        for path in package.rglob("*.py")
        for part in imported_parts(path)
    }
    assert ("cli", "running") in edges
    assert {edge for edge in edges if level[edge[0]] > level[edge[1]] or edge in FORBIDDEN} == set()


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
            for attribute in {*dir(value), *getattr(value, "__annotations__", ())}:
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
        kind = below.__module__.split(".")[1].replace("config_files", "any")
        if kind != "web":  # whose requests are private to the page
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
    for module in KINDS.values():
        __import__(module)
    commands = command_names(typer.main.get_command(app), "moveorder")
    current = {*python_names(), *result_names(), *commands, *config_keys(Section), *spec_names()}
    assert sorted(set(PINS.read_text().splitlines()) - current) == []
    if os.environ.get("MOVEORDER_PIN"):
        PINS.write_text("\n".join(sorted(current)) + "\n")
    assert sorted(current) == PINS.read_text().splitlines()
