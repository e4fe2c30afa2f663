"""Ordinary trouble is one line, with the right exit code."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

import moveorder as mo
from moveorder.cli import main
from support.runs import COMMAND, RECENT, command, command_with_room, saved, small, wait_until

pytestmark = pytest.mark.slow

HUGE = "alpha-beta(table=true, table_bits=30)"


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def one_line(done):
    [line] = done.stderr.splitlines()
    assert (done.returncode, line[:7]) == (1, "error: ")
    return line


@pytest.mark.parametrize("on_worker", [False, True])
def test_too_little_memory(tmp_path, on_worker):
    config = saved(tmp_path, small({"algorithm": HUGE}))
    here = ["search", "othello", "--depth", 2, "--algorithm", HUGE]
    arguments = ["run", config, "--jobs", 1] if on_worker else here
    done = command(*arguments, cwd=tmp_path, preexec_fn=limited(resource.RLIMIT_AS, 4 << 30))
    assert "out of memory" in one_line(done)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
@pytest.mark.parametrize("arguments", ["--help", "perft othello --depth 1"])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_no_room_for_the_output(arguments, unbuffered):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, *arguments.split()],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, "PYTHONUNBUFFERED": unbuffered},
        )
    assert "No space left" in one_line(done)


def test_a_temporary_folder_is_not_said_to_be_kept():
    line = one_line(command_with_room(10_000, "match", "othello", "random", "depth=1"))
    assert ("make room" in line, "kept" in line) == (True, False)


def test_ctrl_c_while_a_worker_starts(tmp_path):
    """Python runs `sitecustomize` first, and this one holds a worker there."""
    (tmp_path / "sitecustomize.py").write_text(
        "import pathlib, sys, time\n"
        "if '--process-name' in sys.orig_argv:\n"
        f"    pathlib.Path({str(tmp_path / 'starting')!r}).touch()\n"
        "    time.sleep(2)\n"
    )
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    with subprocess.Popen(
        [*COMMAND, "run", saved(tmp_path, small()), "--out", tmp_path / "out"],
        env={**os.environ, "PYTHONPATH": path},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            wait_until((tmp_path / "starting").exists)
        finally:
            os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert [line[:8] for line in said.strip().splitlines()] == ["Stopped."]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch, capsys):
    for name in "home", "here":
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "here")
    (tmp_path / "home" / "mine.py").write_text(RECENT)
    config = str(saved(tmp_path, small(plugins=["~/mine.py"], orderings=["recent"])))
    for arguments, code in (
        (["run", config, "--out=~/out", "--plugin=~/mine.py", "--jobs=1"], 0),
        (["run", config, "--out=~/out", "--jobs=1", "--dry-run"], 0),
        (["report", "~/out", "--plugin=~/mine.py"], 0),
        (["new", "ordering", "fresh", "--out=~/new"], 0),
        (["run", config, "--out=~nosuchuser/out"], 2),
        (["perft", "othello", "--depth=1", "--plugin=~nosuchuser/mine.py"], 2),
    ):
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        assert ended.value.code == code, capsys.readouterr().err
    assert len(mo.load(tmp_path / "home" / "out").trials) == 6
    assert (tmp_path / "home" / "new" / "fresh.py").exists()
    assert list(Path().iterdir()) == []
