"""A folder is whole, says that it is partial, or is refused: in every kind of study."""

import json
import shutil
import threading

import pandas as pd
import pytest

import moveorder as mo
from moveorder.games.position import Position
from moveorder.jobs.folder import writing
from moveorder.jobs.store import Store
from moveorder.report.figures import Picture
from moveorder.studies.search.report.pictures import Pictures
from support import ROOT
from support.runs import run, small

pytestmark = pytest.mark.slow

AGENTS = {"one": {"depth": 1}, "two": {"depth": 2}, "clock": {"depth": 2, "time_limit": 5}}
MATCHES = [
    {"label": label, "game": "othello", "agents": ["one", other]}
    for label, other in [("a", "two"), ("b", "two"), ("c", "clock")]
]
CONFIGS = {
    "search": small({"lead_in": [2, 4]}, orderings=["none", "history-ads", "killer"]),
    "unpaired": small({"paired": False}),
    "match": {"kind": "match", "trials": 3, "agents": AGENTS, "matches": MATCHES},
    "learn": {
        "kind": "learn",
        "game": "othello",
        "curve": {"openings": 2, "depth": 1},
        "records": {"games": 600, "agent": {"depth": 1}},
        "learners": {"prior": {}, "regression": {}},
    },
}
SHIPPED = sorted(path.parent for path in (ROOT / "results").rglob("tables.md"))


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    root = tmp_path_factory.mktemp("folders")
    for name, config in CONFIGS.items():
        run(config, root / name, figures=False)
    return root


@pytest.fixture
def copy(originals, tmp_path):
    def without(name, *files):
        ignored = shutil.ignore_patterns(*files)
        return shutil.copytree(originals / name, tmp_path / name, ignore=ignored)

    return without


CUTS = {
    "half": lambda lines: lines[: len(lines) // 2 + 1],
    "a third": lambda lines: lines[: 1 + (len(lines) - 1) * 2 // 3],
    "all rows": lambda lines: lines[:1],
    "first row": lambda lines: [lines[0], *lines[2:]],
    "last row": lambda lines: lines[:-1],
    "within a row": lambda lines: [*lines[:-1], lines[-1][: len(lines[-1]) // 2]],
}


@pytest.mark.parametrize("older", [[], ["manifest.json"]], ids=["manifest", "none"])
@pytest.mark.parametrize(
    ("name", "file", "absent"),
    [
        ("search", "trials.csv", []),
        ("search", "trials.csv", ["cases.csv", "tables.md"]),
        ("search", "summary.csv", ["trials.csv"]),
        ("search", "cases.csv", []),
        ("unpaired", "trials.csv", []),
        ("match", "trials.csv", []),
        ("match", "summary.csv", []),
        ("match", "timings.csv", []),
        ("match", "timings.csv", ["trials.csv", "summary.csv"]),
        ("match", "summary.csv", ["trials.csv", "timings.*"]),
        ("learn", "trials.csv", []),
    ],
)
def test_a_cut_file_without_a_store_is_refused(copy, name, file, absent, older):
    folder = copy(name, "store.sqlite", *absent, *older)
    lines = (folder / file).read_text().splitlines(keepends=True)
    for cut in CUTS.values():
        (folder / file).write_text("".join(cut(lines)))
        with pytest.raises(mo.StoreError, match=r"lost rows|cut short|no rows|no trials|not hold"):
            mo.load(folder)


@pytest.mark.parametrize(
    ("name", "file", "column", "absent"),
    [
        ("search", "trials.csv", "nodes", []),
        ("search", "summary.csv", "mean_nodes", ["trials.csv"]),
        ("match", "timings.csv", "wins", []),
        ("match", "trials.csv", "nodes", []),
        ("learn", "trials.csv", "accuracy", []),
    ],
)
def test_a_changed_number_is_refused(copy, name, file, column, absent):
    path = copy(name, "store.sqlite", *absent) / file
    mo.load(path.parent).write(figures=False)
    rows = pd.read_csv(path, dtype=str)
    rows.loc[1, column] = "77"
    rows.to_csv(path, index=False)
    with pytest.raises(mo.StoreError, match=f"{file} was changed"):
        mo.load(path.parent)


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "is damaged"), ("[]", "is damaged"), ('{"format": 4}', "newer moveorder")],
)
def test_a_manifest_that_cannot_be_used_is_refused(copy, text, message):
    folder = copy("search", "store.sqlite")
    (folder / "manifest.json").write_text(text)
    with pytest.raises(mo.StoreError, match=message):
        mo.load(folder)


@pytest.mark.parametrize("kind", ["search", "match"])
@pytest.mark.parametrize("absent", ["", "store.sqlite", "store.sqlite trials.csv"])
def test_a_folder_of_format_2_opens_whole(tmp_path, kind, absent):
    """Its configs have `prefetch` and `sees_repetition`, which nothing accepts."""
    source, ignored = (
        ROOT / "tests/fixtures/whole-2" / kind,
        shutil.ignore_patterns(*absent.split()),
    )
    folder = shutil.copytree(source, tmp_path / kind, ignore=ignored)
    name, column = ("summary", "mean_nodes") if kind == "search" else ("timings", "score")
    for _ in "before it has a manifest", "after":
        results = mo.load(folder)
        written = pd.read_csv(source / f"{name}.csv")[column]
        assert list(results.summary[column]) == pytest.approx(list(written), rel=1e-5)
        assert results.computed_by == ["0.1.0"]
        results.write(figures=False)
    if kind == "match" and not absent:
        assert len(list(results.games())) == 6


def test_a_folder_says_which_releases_computed_it(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("moveorder.jobs.session.release", lambda: "0.1.9")
        assert run(small(), tmp_path, figures=False).computed_by == ["0.1.9"]
    assert run(small(), tmp_path, figures=False).computed_by == ["0.1.9"]
    both = run(small(trials=7), tmp_path, figures=False).computed_by
    assert len(both) == 2
    assert " and ".join(both) in (tmp_path / "report.html").read_text()
    assert json.loads((tmp_path / "manifest.json").read_text())["computed_by"] == both
    assert run(small({"depth": 2}), tmp_path, figures=False).computed_by == both[1:]


@pytest.mark.parametrize("absent", [[], ["store.sqlite"], ["store.sqlite", "*.toml", "*.json"]])
def test_writing_elsewhere_replaces_no_other_results(copy, originals, absent):
    folder = copy("match", *absent)
    before = {path: path.read_bytes() for path in folder.glob("*.*")}
    with pytest.raises(mo.StoreError, match=r"results of a run|did not write"):
        mo.load(originals / "search").write(folder, figures=False)
    assert {path: path.read_bytes() for path in folder.glob("*.*")} == before


def test_a_second_report_waits_for_the_first(copy):
    folder = copy("search", "tables.md")
    second = threading.Thread(target=mo.load(folder).write, kwargs={"figures": False})
    with writing(folder):
        second.start()
        second.join(0.5)
        assert not (folder / "tables.md").exists()
    second.join()
    assert (folder / "tables.md").exists()


@pytest.mark.parametrize(
    ("name", "file"), [("match", "timings.csv"), ("learn", "learned/prior.toml")]
)
def test_a_run_keeps_what_no_store_backs(copy, name, file):
    folder = copy(name, "store.sqlite")
    before = (folder / file).read_bytes()
    smaller = {"records": {"games": 100, "agent": {"depth": 1}}} if name == "learn" else {}
    run(CONFIGS[name] | smaller, folder, figures=False)
    assert (folder / "earlier-1" / file).read_bytes() == before


@pytest.mark.parametrize(
    ("name", "file", "column", "cell"),
    [
        ("search", "trials.csv", "cutoffs_by_rank", "4 0 0 "),
        ("search", "trials.csv", "nodes_by_ply", "#VALUE!"),
        ("match", "timings.csv", "score", "#VALUE!"),
        ("match", "timings.csv", "wins", "three"),
        ("match", "trials.csv", "nodes", "1 512"),
        ("learn", "trials.csv", "score", "#VALUE!"),
    ],
)
def test_a_spoilt_cell_is_refused_with_its_line(copy, name, file, column, cell):
    path = copy(name, "store.sqlite") / file
    rows = pd.read_csv(path, dtype=str)
    rows.loc[1, column] = cell
    rows.to_csv(path, index=False)
    with pytest.raises(mo.StoreError, match=f"{file}, line 3: {column} cannot be"):
        mo.load(path.parent)


@pytest.mark.parametrize(("name", "file"), [("search", "trials.csv"), ("match", "timings.csv")])
def test_a_repeated_row_is_refused(copy, name, file):
    path = copy(name, "store.sqlite") / file
    path.write_text(path.read_text() + path.read_text().splitlines(keepends=True)[-1])
    with pytest.raises(mo.StoreError, match="the row is repeated"):
        mo.load(path.parent)


@pytest.mark.parametrize("name", CONFIGS)
def test_files_that_a_spreadsheet_saved_give_the_same_tables(copy, name):
    folder = copy(name, "store.sqlite")
    before = mo.load(folder).report.blocks
    assert "partial" not in str(before)
    for path in folder.glob("*.csv"):
        rows = pd.read_csv(path, dtype=str).replace(
            r"^(-?\d+)\.(\d+(e-\d+)?)$", r"\1,\2", regex=True
        )
        text = (
            rows.replace({"True": "TRUE", "False": "FALSE"})
            .assign(**{"": ""})
            .to_csv(sep=";", index=False)
        )
        path.write_text(text + ";" * rows.shape[1], encoding="utf-8-sig", newline="\r\n")
    assert mo.load(folder).report.blocks == before


def test_trials_may_have_other_headings_and_whole_numbers_with_a_point(copy):
    path = copy("search", "store.sqlite") / "trials.csv"
    before = mo.load(path.parent).trials
    rows = pd.read_csv(path).astype({"nodes": float}).assign(status=" ok ")
    rows.columns = [f" {name.replace('_', ' ').title()} " for name in rows]
    path.write_text("sep=,\n" + rows.to_csv(index=False))
    assert mo.load(path.parent).trials.equals(before)
    rows.assign(**{" Status ": "fine"}).to_csv(path, index=False)
    with pytest.raises(mo.StoreError, match="line 2: status cannot be 'fine'"):
        mo.load(path.parent)


@pytest.mark.parametrize("name", ["search", "match", "learn"])
def test_an_interrupted_run_is_marked_partial_even_without_its_store(name, tmp_path, monkeypatch):
    def interrupted(method, is_time):
        def call(store, *arguments):
            method(store, *arguments)
            if is_time(store):
                raise KeyboardInterrupt

        return call

    folder = tmp_path / name
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("moveorder.jobs.runner.UNSAVED_SECONDS", -1)  # or one write would hold all
        patch.setattr(Store, "put", interrupted(Store.put, lambda store: store.get("curve")))
        patch.setattr(
            Store, "add", interrupted(Store.add, lambda s: s.get("plan") or s.get("layout"))
        )
        run(CONFIGS[name], folder)
    mo.load(folder).write(figures=False)
    for file in "tables.md", "tables.tex", "report.html":
        assert "This run is partial" in (folder / file).read_text()
    (folder / "store.sqlite").unlink()
    assert "This run is partial" in str(mo.load(folder))


def test_a_teachers_keys_are_refused_without_one():
    config = CONFIGS["match"] | {
        "game": "checkers",
        "knowledge": {"k": {"kind": "endgame", "seed": 2}},
    }
    with pytest.raises(mo.ConfigError, match="seed does nothing without a teacher"):
        run(config)


def fail(*_, **__):
    raise ZeroDivisionError("no <room>")


@pytest.mark.parametrize(
    ("name", "owner", "method"),
    [
        ("search", Picture, "figure"),
        ("search", Pictures, "distributions"),
        ("search", Position, "svg"),
        ("match", Picture, "figure"),
        ("learn", Picture, "figure"),
    ],
)
def test_a_picture_that_fails_becomes_a_note(copy, monkeypatch, name, owner, method):
    folder = copy(name, "report.html")
    monkeypatch.setattr(owner, method, fail)
    mo.load(folder).write(figures=owner is Picture)
    page = (folder / "report.html").read_text()
    assert "could not be drawn: ZeroDivisionError: no &lt;room&gt;" in page and "<table" in page


@pytest.mark.parametrize("source", SHIPPED, ids=lambda path: path.name)
def test_every_shipped_folder_loads_and_shows_its_tables(source, tmp_path):
    ignored = shutil.ignore_patterns("store.sqlite", "figures")
    folder = shutil.copytree(source, tmp_path / "copy", ignore=ignored)
    results = mo.load(folder)
    assert (
        len(results.summary) == len(pd.read_csv(folder / "summary.csv"))
        or "timed" in results.summary
    )
    assert "-----" in str(results) and "<table" in results._repr_html_()
    assert "partial" not in str(results)
    results.write(tmp_path / "again", figures=False)
    assert (tmp_path / "again" / "tables.md").read_text() == (source / "tables.md").read_text()


def test_a_folder_without_trials_keeps_its_files(copy, originals, tmp_path):
    folder = copy("search", "store.sqlite", "trials.csv", "report.html")
    before = {path: path.read_bytes() for path in folder.glob("*.*")}
    results, whole = mo.load(folder), mo.load(originals / "search")
    results.write()
    assert {path: path.read_bytes() for path in before} == before
    assert "Each variant against its baseline" in (folder / "report.html").read_text()
    assert list(results.overall["ratio"]) == pytest.approx(list(whole.overall["ratio"]), rel=1e-5)
    for _ in range(2):
        results.write(tmp_path / "other")
    assert (tmp_path / "other" / "tables.md").read_bytes() == before[folder / "tables.md"]
    assert mo.load(ROOT / "results" / "challenger").chosen()["tuned killer"].startswith("killer(")
