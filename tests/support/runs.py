"""Small experiments, and the command line as a process."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import tomli_w

import moveorder as mo
from moveorder.jobs.store import Store

COMMAND = [sys.executable, "-m", "moveorder"]
REPEATABLE = ["trials.csv", "summary.csv", "pairs.csv", "cases.csv", "tables.md", "tables.tex"]
REPEATABLE += ["manifest.json"]

RECENT = """
import moveorder as mo


class Recent(mo.Ordering):
    name = "recent"

    def __init__(self, min_depth: int = 1):
        self.min_depth, self.last, self.clock = min_depth, {}, 0

    def score(self, node, move):
        return self.last.get(move.identity, 0)

    def update(self, node, best, cutoff):
        if cutoff and node.depth >= self.min_depth:
            self.clock += 1
            self.last[best.identity] = self.clock
"""

CRASHER = """
import os
import moveorder as mo


class Crasher(mo.Ordering):
    name = "crasher"

    def __init__(self, on: str = ""):
        self.on = on

    def score(self, node, move):
        return os._exit(9) if node.ply == 0 and str(node.position) == self.on else 0
"""


def small(case=(), **keys):
    usual = {"trials": 6, "orderings": ["none", "history-ads"]}
    cases = [{"game": "othello", "depth": 3, "turns": 2, "lead_in": 4, **dict(case)}]
    return {**usual, "cases": cases, **keys}


def run(config, out=None, **options):
    return mo.run(config, out, **{"jobs": 1, **options})


def first_positions(out):
    """The text of each trial's first position in `small()`."""
    run(small(), out)
    [path] = (out / "positions").iterdir()
    return [trial.splitlines()[0] for trial in path.read_text().split("\n\n")[1:]]


def saved(folder, config, name="experiment.toml"):
    (folder / name).write_text(tomli_w.dumps(config))
    return folder / name


def contents(folder):
    return {name: (folder / name).read_bytes() for name in REPEATABLE}


def command(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options
    )


def command_with_room(size, *arguments):
    """No file can outgrow that size, so Python must write no bytecode: it would keep a cut file."""
    import resource  # which Windows lacks

    return command(
        *arguments,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )


def stored_searches(folder):
    with suppress(mo.StoreError), Store(folder) as store:
        variants = [variant for case in store.get("plan") or [] for variant in case["variants"]]
        return sum(len(store.items(series)) for variant in variants for series in variant["series"])
    return 0


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
