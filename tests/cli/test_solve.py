import json
import subprocess
import sys

import pytest

from moveorder.cli import main
from moveorder.search import solver


@pytest.fixture
def solve(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(["solve", *arguments])
        return stopped.value.code, *capsys.readouterr()

    return call


def test_the_help_offers_what_solving_takes(solve):
    shown = " ".join(solve("--help")[1].split())
    assert "[default: solver]" in shown and "How to search. [default: the preset's]" in shown
    assert "--engine" not in shown and "--selectivity" not in shown


def test_a_file_is_solved_and_its_answers_are_checked(solve, tmp_path):
    (tmp_path / "set").write_text("4455 18\n44556 -17\n4 -1\n")
    code, out, _ = solve("connect-four", "set", "--node-limit", "500")
    rows = out.splitlines()
    assert code == 1
    assert "win in 3 plies" in rows[1] and "right" in rows[1]
    assert "loss in 2 plies" in rows[2] and "WRONG" in rows[2]
    assert "node-limit" in rows[3]
    assert rows[-1].startswith("Solved 2 of 3 ") and rows[-1].endswith(
        "1 of 2 agree with the file."
    )

    code, out, _ = solve("connect-four", "set", "--first", "2", "--wdl", "--json")
    found = [json.loads(line) for line in out.splitlines()]
    assert code == 0
    assert [(row["outcome"], row["is_right"]) for row in found] == [("win", True), ("loss", True)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["checkers"], "need not end"),
        (["othello", "absent.obf"], "cannot read"),
        (["othello", "set", "--moves", "f5"], "not both"),
        (["othello", "--first", "2"], "for a file"),
    ],
)
def test_bad_input_is_named(solve, arguments, message):
    code, _, error = solve(*arguments)
    assert code == 2 and message in error


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak in Linux's unit")
def test_memory_stays_within_the_table():
    """A table of 2 ** 18 entries is 4 MB, and fills many times over."""
    program = """
import resource, moveorder as mo
from moveorder.search.subject import PRESETS
start = mo.game("connect-four").start()
algorithm = PRESETS["solver"]["algorithm"].replace("table_bits=24", "table_bits=18")
for limit in 10, 2_000_000:
    mo.solve(start, algorithm=algorithm, node_limit=limit)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    before, after = map(int, output.split())
    assert after - before < (4 + 3) * 1024  # while it is nearly empty, it is packed into 2.3 MB


def test_progress_names_the_position_that_takes_long(solve, tmp_path, monkeypatch):
    monkeypatch.setattr(solver, "PROGRESS_SECONDS", 0.01)
    (tmp_path / "set").write_text("4455 18\n4 -1\n")
    shown = solve("connect-four", "set", "--time-limit", "0.3")[2].splitlines()
    assert shown[-1].startswith("2: 0 s, ") and "nodes + probes" in shown[-1]
