import csv
import re
import shutil
import subprocess
import sys

import pytest
from matplotlib.text import Text

import moveorder as mo
from moveorder.config.reading import read_config
from moveorder.report import latex
from moveorder.report.manifest import Manifest
from moveorder.studies.search.analysis.differences import differences
from support import ROOT
from support.runs import run, small

HOSTILE = r"=<script>alert(1)</script> & $x^2$ | \input{a} 50% _a_ [b](c) #1 木"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    config = small(
        {"label": "@case", "depth": [2, 3], "paper_table": 1},
        title=HOSTILE,
        orderings=["none", "history-ads", "minimal", "history-ads(lists=[one, ply], limit=[1, 2])"],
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
        "Why an ordering wins",
    ]
    headings += [
        "The distance to the minimal tree",
        "Best and worst trials",
        "The positions",
        "Config and provenance",
    ]
    assert [heading for heading in headings if f"<h2>{heading}</h2>" not in page] == []
    assert all(
        text in page for text in ("<svg", "Detecting a 5% difference", "reconstruction", "20,100")
    )
    assert not re.search(r"""(src|href)=["'](?!data:|#)""", page)
    names = ["depths", "distributions", "grid-1", "growth", "pairs", "ratios", "timings", "waste"]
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
    blocks = [
        block
        for path in sorted(ROOT.glob("results/*/manifest.json"))
        for block in Manifest.read(path.parent).tables
    ]
    (tmp_path / "shipped.tex").write_text(latex.document("Shipped", blocks), encoding="utf-8")
    for source in folder / "tables.tex", tmp_path / "shipped.tex":
        done = subprocess.run(
            ["pdflatex", "-halt-on-error", source],
            cwd=tmp_path,
            capture_output=True,
            stdin=subprocess.DEVNULL,
        )
        assert done.returncode == 0, done.stdout[-1000:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_each_table_compiles_alone_and_within_a_paper(folder, tmp_path):
    def compiled(source):
        command = ["pdflatex", "-halt-on-error", "-jobname=out", source]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stdout[-1000:]
        return set(
            re.findall(r"newlabel\{tab:\w{6}:([^}:]+)\}", (tmp_path / "out.aux").read_text())
        )

    files = sorted((folder / "latex").iterdir())
    assert len(files) == (folder / "tables.md").read_text().count("\n## ")
    assert (
        r"\caption{Results in Othello. The" in (folder / "latex/results-in-othello.tex").read_text()
    )
    for path in files[0], files[-1]:
        assert compiled(path) == {path.stem}
    paper = [r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"]
    paper += [*(rf"\input{{{path}}}" for path in files), r"\label{tab:000000:after}.\end{document}"]
    (tmp_path / "paper.tex").write_text("\n".join(paper))
    assert compiled("paper.tex") == {"after", *(path.stem for path in files)}


def test_only_outdated_table_files_are_removed(folder, tmp_path):
    latex = shutil.copytree(folder / "latex", tmp_path / "latex")
    (latex / "mine.tex").write_text("% Mine")
    run(small()).write(tmp_path, figures=False)
    assert (latex / "mine.tex").exists() and not (latex / "results-in-othello.tex").exists()


def test_the_terminal_has_cpu_ratios_and_the_advised_trials():
    results = run(small())
    needed = results.summary["trials_for_5_percent"][1]
    shown = " ".join(str(results).split())
    assert "Overall ratio of CPU time" in shown
    assert f"takes {needed:,} trials in a case" in shown and "This run has 6." in shown


def test_figures_name_their_baseline():
    orderings = ["history", "killer(slots=[1, 2])"]
    figures = run(small({"depth": [2, 4]}, orderings=orderings)).figures
    assert len(figures) == 8
    for name in figures.keys() - {"pairs"}:
        texts = [text.get_text() for text in figures[name].figure().findobj(Text)]
        assert any("to history" in text or text == "history (baseline)" for text in texts), name


def test_the_headline_speaks_of_the_users_plugin():
    class Backwards(mo.Ordering):
        name = "backwards"

        def score(self, node, move):
            return move.identity

    first = run(small(orderings=["none", "best", Backwards])).report.blocks[0]
    assert re.match(r"In othello, lead-in 4, backwards .*\), and best only 0\.\d+\. ", first)
    first = run(small(orderings=[Backwards, "best", "none"])).report.blocks[0]
    assert "the best of 2 variants" in first and "of backwards" in first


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
    committed = mo.load(ROOT / "results" / "paper-natural")
    found = differences(
        committed,
        run(read_config("paper-natural").keys, trials=1, orderings=["history-ads", "killer"]),
    ).frame
    assert (len(found), found["changed"].sum(), found["values_changed"].sum()) == (24, 0, 0)
