import csv
import re
import shutil
import subprocess
import sys

import pytest

import moveorder as mo
from moveorder.config.reading import read_config
from moveorder.studies.search.analysis.differences import differences
from support import ROOT
from support.runs import run, small

HOSTILE = r"=<script>alert(1)</script> & $x^2$ | \input{a} 50% _a_ [b](c) #1 木"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    config = small(
        {"label": "@case", "depth": [2, 3], "paper_table": 1},
        title=HOSTILE,
        orderings=["none", "history-ads", "oracle", "history-ads(lists=[one, ply], limit=[1, 2])"],
        variants=[{"label": HOSTILE, "ordering": "history"}],
        leaders=True,
    )
    return run(config, tmp_path_factory.mktemp("report")).folder


def test_the_report_is_whole_and_self_contained(folder):
    page = (folder / "report.html").read_text()
    headings = [
        "Ratios",
        "Parameters",
        "All pairs",
        "Work and time",
        "Growth with depth",
        "Cutoffs",
    ]
    headings += [
        "The distance to the oracle",
        "Best and worst trials",
        "The positions",
        "Config and provenance",
    ]
    assert [heading for heading in headings if f"<h2>{heading}</h2>" not in page] == []
    assert all(
        text in page for text in ("<svg", "detect a 5% difference", "reconstruction", "20,100")
    )
    assert not re.search(r"""(src|href)=["'](?!data:|#)""", page)
    names = ["cutoffs", "distributions", "grid-1", "growth", "pairs", "ratios", "timings"]
    assert sorted(p.name for p in (folder / "figures").iterdir()) == [
        f"{n}.{s}" for n in names for s in ("pdf", "png")
    ]


def test_without_figures_matplotlib_is_not_loaded_and_no_old_figure_stays(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "figures" / "mine.png").touch()
    program = "import sys, moveorder; moveorder.load(sys.argv[1]).write(figures=False); "
    program += "sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", program, copy], check=True)
    assert [path.name for path in (copy / "figures").iterdir()] == ["mine.png"]
    page = (copy / "report.html").read_text()
    assert "<table" in page and "<img" not in page and "<h2>Parameters" not in page
    assert (copy / "tables.md").read_bytes() == (folder / "tables.md").read_bytes()


def test_labels_stay_text(folder):
    assert "<script>" not in (folder / "report.html").read_text() + mo.load(folder)._repr_html_()
    assert (
        r"=\<script\>alert(1)\</script\> \& \$x^2\$ \| \\input{a} 50% \_a\_ [b\](c)"
        in (folder / "tables.md").read_text()
    )
    assert (
        r"\& \$x\textasciicircum{}2\$ \textbar{} \textbackslash{}input\{a\} 50\%"
        in (folder / "tables.tex").read_text()
    )
    for path in folder.glob("*.csv"):
        cells = [cell for row in csv.reader(path.read_text().splitlines()) for cell in row]
        assert [
            c for c in cells if re.match("[=+@-]", c) and not re.fullmatch(r"-[0-9.e-]+", c)
        ] == []
    assert HOSTILE in set(mo.load(folder).trials["variant"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(folder, tmp_path):
    for source in folder / "tables.tex", *ROOT.glob("results/*/tables.tex"):
        done = subprocess.run(
            ["pdflatex", "-halt-on-error", source],
            cwd=tmp_path,
            capture_output=True,
            stdin=subprocess.DEVNULL,
        )
        assert done.returncode == 0, done.stdout[-1000:]


def test_two_runs_are_compared_trial_by_trial():
    first = run(small())
    assert "All 12 shared trials have the same counts" in str(
        differences(first, run(small(trials=8)))
    )
    changed = run(
        small(
            orderings=["none", "killer"], variants=[{"label": "history-ads", "ordering": "reverse"}]
        )
    )
    found = differences(first, changed)
    expected = changed.summary["mean_nodes"][2] - first.summary["mean_nodes"][1]
    assert list(found.frame["mean_difference"]) == pytest.approx([0, expected])
    assert (list(found.frame["values_changed"]), len(found.unmatched)) == ([0, 0], 1)
    with pytest.raises(mo.InputError, match="share no trial"):
        differences(first, run(small(seed=2)))


def test_the_committed_paper_is_what_the_code_gives():
    committed = mo.load(ROOT / "results" / "paper")
    found = differences(
        committed, run(read_config("paper").keys, trials=1, orderings=["history-ads", "killer"])
    ).frame
    assert (len(found), found["changed"].sum(), found["values_changed"].sum()) == (24, 0, 0)
