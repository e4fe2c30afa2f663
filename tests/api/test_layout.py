"""Imports point one way."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

from support import ROOT

# A part imports only from those before it.
PARTS = [
    "errors",
    "members",
    "games",
    "formats",
    "search",
    "trees",
    "knowledge",
    "config",
    "jobs",
    "report",
    "studies",
    "web",
    "cli",
]
PACKAGE = ROOT / "bench" / "moveorder"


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
        """Only the command line may use the public names."""
        return PARTS.index(module.split(".")[1] if module in INNER else "cli")

    assert "moveorder.studies.kinds" in IMPORTS["moveorder.cli.run"]
    assert [(a, b) for a in INNER for b in IMPORTS[a] if rank(b) > rank(a)] == []


@pytest.mark.parametrize(
    ("importers", "forbidden"),
    [
        ("studies.search.", "studies.(match|learn|playing)"),
        ("studies.(match|playing).", "studies.(search|learn)"),
        ("report.|studies.search.(analysis|report).", "search.(building|searcher)|trees"),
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

    assert sorted(name for name, tree in SOURCES.items() if imports_by_string(tree)) == [
        "moveorder.errors",
        "moveorder.members.plugins.reach",  # for the helpers that a plug-in's method imports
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
