"""Nothing that was finished is lost, mixed in or overwritten."""

import os
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing

import pandas as pd
import psutil
import pytest

import moveorder as mo
from moveorder.jobs.folder import claimed
from moveorder.members import registry
from support import ROOT
from support.runs import (
    COMMAND,
    RECENT,
    command_with_room,
    contents,
    run,
    saved,
    small,
    stored_searches,
    wait_until,
)

pytestmark = pytest.mark.slow

# While the file `hold` exists, each worker's fourth trial never ends.
HELD = """
import pathlib, sys
import moveorder as mo

class Held(mo.Ordering):
    name = "held"

    def start_search(self, root):
        sys.searches = getattr(sys, "searches", 0) + 1
        if sys.searches > 6 and pathlib.Path(__file__).with_name("hold").exists():
            pathlib.Path(__file__).with_name("holding").touch()
            mo.search(mo.game("othello").start(), 60)

    def score(self, node, move):
        return move.identity % 7
"""


def computed(capsys):
    return int(capsys.readouterr().err.split(" new results")[0].split()[-1])


def test_the_bytes_do_not_depend_on_the_workers_or_the_history(tmp_path):
    config = small({"game": ["othello", "virus(players=3)"]}, trials=12)
    run(config, tmp_path / "one")
    run(config, tmp_path / "three", jobs=3, trials=5, orderings=["killer", "history-ads"])
    run(config, tmp_path / "three", jobs=3)
    assert contents(tmp_path / "one") == contents(tmp_path / "three")


def test_only_what_is_new_is_computed(tmp_path, capsys):
    run(small(), tmp_path)
    assert computed(capsys) == 6 + 12
    run(small(), tmp_path)
    assert computed(capsys) == 0
    run(small(orderings=["none", "history-ads(limit=0)", "killer"]), tmp_path)
    assert computed(capsys) == 6
    run(small(trials=7), tmp_path)
    assert computed(capsys) == 1 + 2


def test_other_settings_are_kept_apart(tmp_path, capsys):
    shallow = run(small(), tmp_path).trials
    assert (
        run(small({"depth": 4}), tmp_path)
        .trials["nodes"]
        .equals(run(small({"depth": 4})).trials["nodes"])
    )
    assert "other settings stay in the store" in capsys.readouterr().err
    assert run(small(), tmp_path).trials.equals(shallow)
    assert computed(capsys) == 0


def test_a_new_revision_stops_the_run_but_not_the_reading(tmp_path, monkeypatch):
    run(small(), tmp_path)
    before = contents(tmp_path)
    monkeypatch.setitem(vars(registry.find("ordering", "none")), "revision", lambda: "2")
    with pytest.raises(mo.StoreError, match=r"ordering none.*--recompute"):
        run(small(), tmp_path)
    mo.load(tmp_path).write()
    assert contents(tmp_path) == before


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_goes_on(tmp_path, capsys, interruption):
    (tmp_path / "held.py").write_text(HELD)
    (tmp_path / "hold").touch()
    config = saved(tmp_path, small(plugins=["held.py"], trials=12, orderings=["none", "held"]))
    out = tmp_path / "out"
    arguments = [*COMMAND, "run", config, "--out", out, "--jobs", "1"]
    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            wait_until(lambda: (tmp_path / "holding").exists() and stored_searches(out) > 1)
            with pytest.raises(mo.StoreError, match="in use by another run"):
                run(config, out)
            workers = psutil.Process(process.pid).children(recursive=True)
        finally:
            (os.killpg if interruption == signal.SIGINT else os.kill)(process.pid, interruption)
        said = process.communicate(timeout=60)[1]
    if interruption == signal.SIGINT:
        assert (process.returncode, "Traceback" in said) == (130, False)
    wait_until(
        lambda: not any(w.is_running() and w.status() != psutil.STATUS_ZOMBIE for w in workers)
    )

    finished = stored_searches(out)
    assert "This run is partial" in str(mo.load(out))
    (tmp_path / "hold").unlink()
    run(config, out)
    assert computed(capsys) == 24 - finished < 24
    run(config, tmp_path / "whole")
    assert contents(out) == contents(tmp_path / "whole")


def test_a_full_disk_loses_nothing(tmp_path):
    config = saved(
        tmp_path, small({"depth": 2}, trials=200, orderings=[f"random(seed={[*range(8)]})"])
    )
    stopped = command_with_room(200_000, "run", config, "--out", tmp_path / "out")
    assert (stopped.returncode, "Traceback" in stopped.stderr) == (1, False)
    assert "make room" in stopped.stderr
    assert 0 < stored_searches(tmp_path / "out") < 1600
    run(config, tmp_path / "out")
    run(config, tmp_path / "whole")
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_a_claim_ends_with_its_run(tmp_path):
    with claimed(tmp_path), pytest.raises(mo.StoreError, match="in use"):
        run(small(), tmp_path)
    assert len(run(small(), tmp_path).trials) == 12


def test_without_a_store_the_files_are_read_and_a_rerun_is_compared(tmp_path, capsys):
    labelled = [{"label": "=1+1", "ordering": "killer(slots=[1, 2])"}, {"label": "NA"}]
    first = run(small({"lead_in": [2, 4]}, variants=labelled), tmp_path)
    before = contents(tmp_path)
    (tmp_path / "store.sqlite").unlink()
    loaded = mo.load(tmp_path)
    assert loaded.summary.equals(first.summary)
    assert loaded.figures.keys() == first.figures.keys() - {"timings"}
    loaded.write()
    assert contents(tmp_path) == before

    run(tmp_path / "config.toml", tmp_path)
    assert "Nothing changed" in capsys.readouterr().err
    assert not list(tmp_path.glob("earlier*"))
    (tmp_path / "store.sqlite").unlink()
    run(small(), tmp_path)
    assert "Changed: " in capsys.readouterr().err
    assert (tmp_path / "earlier-1" / "trials.csv").read_bytes() == before["trials.csv"]


def test_a_folders_config_finds_a_plugin_that_no_variant_uses(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(RECENT)
    run(saved(tmp_path, small(plugins=["mine.py"])), out := tmp_path / "out")
    run(out / "config.toml", out)
    assert "Computed 0 new results" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["config.toml", "summary.csv", "cases.csv", "timings.csv"])
def test_a_users_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(mo.StoreError, match="which it did not write"):
        run(small(), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 99", "newer moveorder"),
        ("PRAGMA application_id = 5", "not a moveorder store"),
        (None, "not a database"),
    ],
)
def test_a_store_that_cannot_be_used_is_left_alone(tmp_path, change, message):
    shutil.copy(ROOT / "tests/fixtures/results-1/store.sqlite", path := tmp_path / "store.sqlite")
    if change:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(change)
    else:
        path.write_bytes(b"x" * 5000)
    before = path.read_bytes()
    for use in lambda: run(small(), tmp_path), lambda: mo.load(tmp_path):
        with pytest.raises(mo.StoreError, match=message):
            use()
    assert path.read_bytes() == before


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_format_opens_without_its_store(tmp_path, version):
    source, ignored = ROOT / f"tests/fixtures/results-{version}", shutil.ignore_patterns("store.*")
    results = mo.load(shutil.copytree(source, tmp_path / "out", ignore=ignored))
    found = results.title, len(results.trials), results.trials["nodes"].sum()
    assert found == (f"Format {version}", 8, 7176)
    assert "seconds" not in results.trials
    results.write()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda rows: rows.assign(nodes=rows["nodes"] / 1000), "line 2: nodes cannot be '0."),
        (lambda rows: rows.assign(probes="#DIV/0!"), "line 2: probes cannot be '#DIV/0!'"),
        (lambda rows: rows[:-1], "has lost rows of killer"),
        (lambda rows: rows.drop(columns="status"), "lacks the column status"),
    ],
)
def test_damaged_rows_are_refused(tmp_path, damage, message):
    shutil.copytree(ROOT / "tests/fixtures/results-1", tmp_path, dirs_exist_ok=True)
    (tmp_path / "store.sqlite").unlink()
    damage(pd.read_csv(tmp_path / "trials.csv")).to_csv(tmp_path / "trials.csv", index=False)
    with pytest.raises(mo.StoreError, match=message):
        mo.load(tmp_path)
