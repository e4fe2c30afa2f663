"""The docs' examples run, and their links lead somewhere.

A block after `<!-- file: NAME -->` is first saved under that name. One after `<!-- not run -->`
is skipped. Of shell blocks, the `moveorder` lines are run.
"""

import re
import shlex
import sys
from contextlib import suppress
from types import ModuleType

import pytest

import moveorder as mo
from moveorder.cli import main
from moveorder.report.figures import Picture
from support import ROOT
from support.engines import furnish

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ENGINES = ROOT / "docs" / "engines.md"
BLOCK = re.compile(r"(?:<!-- (?:file: (\S+)|(not run)) -->\n)?```(\w*)\n(.*?)```", re.DOTALL)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.parametrize("page", sorted({*PAGES} - {ENGINES}), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Picture, "write", lambda self, folder: b"")  # drawing takes seconds
    monkeypatch.setitem(sys.modules, "__main__", script := ModuleType("__main__"))
    for file, is_skipped, language, text in BLOCK.findall(page.read_text()):
        if file:
            (tmp_path / file).write_text(text)
        if language == "python" and not is_skipped:
            exec(compile(text, page.name, "exec"), vars(script))
        elif language == "sh" and not is_skipped:
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("moveorder "):
                    with pytest.raises(SystemExit) as stopped:
                        main(shlex.split(line, comments=True)[1:])
                    assert stopped.value.code == 0, line


def test_two_builds_and_a_suite_lead_to_a_verdict(tmp_path, monkeypatch, capsys):
    furnish(tmp_path)
    test_the_examples_run(ENGINES, tmp_path, monkeypatch)
    printed = " ".join(capsys.readouterr().out.split())
    assert re.search("new saves search: it needs 0.* of old .*different units", printed)
    (tmp_path / "results" / "compare" / "store.sqlite").unlink()
    results = mo.load("results/compare")
    assert results.summary[["variant", "trials"]].to_numpy().tolist() == [["old", 8], ["new", 8]]
    assert results.summary["solved"].min() > 0.8
    assert results.trials.groupby("trial")["values"].nunique().max() == 2  # and that is no fault
    assert "different units" in " ".join(str(results).split())


@every_page
def test_the_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", BLOCK.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target, headings = page.parent / (name or page.name), []
        with suppress(OSError, UnicodeError):
            headings = re.findall("^#+ (.*)", target.read_text().lower(), re.MULTILINE)
        anchors = ["", *(re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings)]
        if not target.exists() or anchor not in anchors:
            broken.append(link)
    assert broken == []
