"""A plug-in's revision is the same in every Python, and those of release 0.1 stay valid."""

import json
import os
import subprocess
import sys

import pytest

import moveorder as mo
from moveorder.members import registry
from moveorder.members.plugins import revision
from moveorder.members.plugins.registering import renamed_revisions
from support import ROOT, revision_cases
from support.revision_cases import CASES, class_of, source_of

# Those of release 0.1, by case and by Python, and today's.
RELEASED = json.loads((ROOT / "tests/fixtures/revisions-v1.json").read_text())
PINNED = json.loads((ROOT / "tests/fixtures/revisions-v2.json").read_text())
# This Python, and any others named as in MOVEORDER_PYTHONS="python3.12 python3.13".
PYTHONS = [sys.executable, *os.environ.get("MOVEORDER_PYTHONS", "").split()]
# Release 0.1 hashed bytecode or the standard library for these, which even a patch may change.
MEASURED_WITH = {(3, 11, 7): "3.11", (3, 12, 1): "3.12", (3, 13, 0): "3.13"}
SOURCE_ALONE = ["plain", "closure", "cache", "f-string", "quoted f-string", "nested f-string"]


@pytest.mark.parametrize("python", PYTHONS)
def test_every_python_gives_the_pinned_revisions_and_knows_the_released_ones(python):
    def output(*arguments):
        return json.loads(subprocess.check_output([python, "-I", *arguments]))

    found = output(revision_cases.__file__, revision.__file__)
    assert {case: names[0] for case, names in found.items()} == PINNED
    for case in SOURCE_ALONE:
        assert set(RELEASED[case].values()) <= set(found[case])
    version = output("-c", "import sys; print([*sys.version_info[:3]])")
    if measured := MEASURED_WITH.get(tuple(version)):
        assert [case for case in CASES if RELEASED[case][measured] not in found[case]] == []


@pytest.mark.parametrize("case", CASES)
def test_a_revision_follows_the_code_and_not_its_layout(tmp_path, case):
    def hashed(source):
        return revision.class_revision(class_of(source, tmp_path))

    source = source_of(case)
    moved = "# A comment\n\n" + source.replace(" = ", "  =  ").replace("return ", "return  ")
    assert hashed(source) == hashed(moved) != hashed(source.replace("7", "8"))


def test_a_memory_taught_under_a_released_revision_is_still_used():
    mo.load_plugins(ROOT / "tests/fixtures/stopped-1/mine.py")
    renamed = renamed_revisions(registry.find("evaluation", "corners"))
    [(released, current)] = renamed.items()
    memory, agent = mo.PositionMemory("othello"), "depth=1, evaluation=corners"
    mo.teach(memory, agent, 1)
    for stored, is_valid in (released, True), ("0" * 12, False):
        memory.settings["valued_by"] = memory.settings["valued_by"].replace(current, stored)
        if is_valid:
            mo.teach(memory, agent, 1)
        else:
            with pytest.raises(mo.SpecError, match="cannot reuse"):
                mo.teach(memory, agent, 1)
