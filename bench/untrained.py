"""What `policy` saves where it has no trained head start: python -P bench/untrained.py

No tuning saw these positions, but the rules of `policy` were tried on others of the same games.
It writes results/untrained.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import moveorder as mo

OUT = Path(__file__).parents[1] / "results" / "untrained"
PHASES = {"initial": 0, "midgame": 5}  # with their rounds of lead-in
SUBJECTS = {
    "Othello's features": {"game": "othello", "evaluation": "othello-features", "depth": 5},
    "Checkers' features": {"game": "checkers", "evaluation": "checkers-features", "depth": 9},
    "Relaxed Checkers' features": {
        "game": "relaxed-checkers",
        "evaluation": "checkers-features",
        "depth": 7,
    },
    "Four in a row in Cython": {"game": "four-in-a-row", "depth": 5, "turns": 3},
    "Breakthrough in Python": {"game": "small-breakthrough", "depth": 4, "turns": 3, "trials": 20},
}
CONFIG = {
    "title": "policy without training",
    "seed": 2027,
    "trials": 40,
    "turns": 5,
    "diagnostics": False,
    "orderings": ["history-ads", "policy"],
    "cases": [
        {"label": f"{name}, {phase}", "lead_in": rounds, **keys}
        for name, keys in SUBJECTS.items()
        for phase, rounds in PHASES.items()
    ],
}


def main() -> None:
    with TemporaryDirectory() as folder:
        new = ["new", "game", "four-in-a-row", "--cython", "--out", folder]
        subprocess.run([sys.executable, "-m", "moveorder", *new], check=True, capture_output=True)
        plugins = [*Path(folder).glob("*.pyx"), Path(__file__).with_name("breakthrough.py")]
        print(mo.run(CONFIG, out=OUT, plugins=plugins, figures=False))


if __name__ == "__main__":
    main()
