"""Damage is seen, stores of every format go on, and no wait is silent."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

import moveorder as mo
from moveorder.jobs import checksums
from moveorder.jobs import store as store_module
from moveorder.jobs.store import Store, uri_of
from support import ROOT
from support.runs import COMMAND, run, small

pytestmark = pytest.mark.slow

FIXTURES = ROOT / "tests/fixtures"
REMEDY = "move it out of its folder and run the same config again"
TABLES = {
    "documents": "name, content",
    "series": "id, settings, archived",
    "records": "series, item, content",
}


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "store.sqlite")) as connection, connection:
        return connection.execute(statement).fetchall()


def rows(folder):
    return {table: sql(folder, f"SELECT {TABLES[table]} FROM {table}") for table in TABLES}


def fill(folder):
    """Every table has rows, and the records take several pages."""
    with Store(folder, create=True) as store:
        for number in range(3):
            store.put("plan", {"version": number, "long": "x" * 2000 * number})
            series = store.series({"depth": number % 2}, {"game": str(number)})
            store.add([(series, item**7, f"[{item},{'1' * 30}]") for item in range(100)])
            store.fail(series, {-1: "it crashed", -2: "it crashed"})
            store.fail(series, {-2: "it crashed again"})


def everything(folder, **options):
    with Store(folder, **options) as store:
        keys = [({"depth": number % 2}, {"game": str(number)}) for number in range(3)]
        return [
            [([*store.records(n)], store.items(n), store.failures(n)) for n in (1, 2, 3)],
            [(store.live(*key), store.stale(*key)) for key in keys],
            (store.get("plan"), store.versions("plan"), store.live_series()),
        ]


def flipped(content, bit):
    changed = bytearray(content)
    changed[bit // 8] ^= 1 << bit % 8
    return changed


def test_a_flipped_bit_changes_nothing_or_is_refused(tmp_path):
    fill(tmp_path)
    whole, content = everything(tmp_path), (tmp_path / "store.sqlite").read_bytes()
    dice = random.Random(1)
    page_heads = [page * 8 + bit for page in range(0, len(content), 4096) for bit in range(96)]
    used = [at * 8 + dice.randrange(8) for at, byte in enumerate(content) if byte]
    refused = 0
    for bit in [*range(128, 900, 5), *dice.sample(page_heads, 200), *dice.sample(used, 400)]:
        (tmp_path / "store.sqlite").write_bytes(flipped(content, bit))
        try:
            assert everything(tmp_path) == whole, bit
        except mo.StoreError as error:
            assert REMEDY in str(error), bit
            refused += 1
    assert refused > 400


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE records SET content = replace(content, '7', '8')",
        "UPDATE records SET item = item + 1 WHERE rowid = (SELECT max(rowid) FROM records)",
        "UPDATE records SET series = 5 - series WHERE series IN (2, 3)",
        "DELETE FROM records WHERE rowid = (SELECT max(rowid) FROM records)",
        "DELETE FROM documents WHERE name = 'provenance'",
        "UPDATE series SET archived = 1",
    ],
)
def test_an_edit_is_refused_and_the_remedy_works(tmp_path, edit):
    out = shutil.copytree(FIXTURES / "results-2", tmp_path / "out")
    before = mo.load(out).trials["nodes"]
    sql(out, edit)
    for use in lambda: run(out / "config.toml", out), lambda: mo.load(out):
        with pytest.raises(mo.StoreError, match=REMEDY):
            use()
    (out / "store.sqlite").rename(tmp_path / "damaged")
    assert run(out / "config.toml", out).trials["nodes"].equals(before)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_format_is_read_without_a_change_and_run_again(tmp_path, capsys, version):
    out = shutil.copytree(FIXTURES / f"results-{version}", tmp_path / "out")
    content = (out / "store.sqlite").read_bytes()
    assert sql(out, "PRAGMA user_version") == [(version,)]
    (loaded := mo.load(out)).write()
    assert (len(loaded.trials), loaded.trials["nodes"].sum()) == (8, 7176)
    assert (out / "store.sqlite").read_bytes() == content
    again = run(out / "config.toml", out, recompute=version == 3)
    assert again.trials["nodes"].equals(loaded.trials["nodes"])
    assert sql(out, "PRAGMA user_version") == [(3,)]
    run(out / "config.toml", out)
    assert "Computed 0 new results" in capsys.readouterr().err.splitlines()[-1]


def test_searches_that_left_probes_uncounted_are_not_mixed_with_others(tmp_path, capsys):
    out = shutil.copytree(FIXTURES / "results-1", tmp_path / "out")
    before = (out / "trials.csv").read_bytes()
    assert run(out / "config.toml", out, trials=3).trials["leaves"].notna().all()
    assert "computing them again" in capsys.readouterr().err
    assert (out / "earlier-1" / "trials.csv").read_bytes() == before


@pytest.mark.parametrize("kind", ["search", "match", "learn"])
def test_a_stopped_run_of_format_1_is_finished_with_todays_results(tmp_path, capsys, kind):
    out = shutil.copytree(FIXTURES / "stopped-1", tmp_path / "all") / kind
    before, config = rows(out)["records"], shutil.copy(out / "config.toml", out / "first.toml")
    run(config, out)
    assert "computing them again" in capsys.readouterr().err
    run(config, whole := out.with_name("whole"))
    assert rows(out)["records"][: len(before)] == before != []
    assert (out / "tables.md").read_bytes() == (whole / "tables.md").read_bytes()


@pytest.mark.parametrize("ending", ["raise KeyboardInterrupt", "os._exit(9)"])
def test_an_upgrade_is_all_or_nothing(tmp_path, ending):
    out = shutil.copytree(FIXTURES / "results-1", tmp_path / "out")
    before = rows(out), sql(out, "SELECT * FROM sqlite_master")
    script = f"""
import os, pathlib, sqlite3, sys
from moveorder.jobs.store import Store

class Stopping(sqlite3.Connection):
    def execute(self, statement, *values):
        if statement.startswith("PRAGMA user_version ="):
            print("upgraded", flush=True)
            {ending}
        return super().execute(statement, *values)

connect = sqlite3.connect
sqlite3.connect = lambda *given, **keys: connect(*given, factory=Stopping, **keys)
Store(pathlib.Path(sys.argv[1]), create=True)
"""
    stopped = subprocess.run([sys.executable, "-c", script, out], capture_output=True, text=True)
    assert stopped.stdout == "upgraded\n"
    assert (rows(out), sql(out, "SELECT * FROM sqlite_master")) == before
    assert sql(out, "PRAGMA user_version") == [(1,)]
    Store(out, create=True).close()
    assert rows(out) == before[0]
    assert all(
        sql(out, f"SELECT 1 FROM {t} WHERE checksum IS NULL") == [] for t in checksums.COLUMNS
    )


def test_a_network_drive_is_no_host_to_sqlite(tmp_path):
    assert uri_of(PureWindowsPath(r"\\server\share\a b")) == "file:////server/share/a%20b"
    assert uri_of(PureWindowsPath(r"C:\a")) == "file:///C:/a"
    assert uri_of(PurePosixPath("/a")) == "file:///a"


def test_a_locked_store_is_waited_for_aloud_until_ctrl_c_or_its_release(tmp_path, monkeypatch):
    run(small(), tmp_path)
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        monkeypatch.setattr(store_module, "BUSY_SECONDS", 0.1)
        with pytest.raises(mo.StoreError, match="locked for"):
            mo.load(tmp_path)
        for end, code in (
            (lambda p: p.send_signal(signal.SIGINT), 130),
            (lambda _: other.close(), 0),
        ):
            arguments = [*COMMAND, "compare", tmp_path, tmp_path]
            with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
                try:
                    assert "Waiting for another program" in process.stderr.readline()
                    end(process)
                    assert process.wait(timeout=60) == code
                finally:
                    process.kill()
