"""The preset `selective` on chess suites: how its tree grows, and what it solves within a budget.

python bench/speed/selective.py --growth bratko-kopec.epd --solve wacnew.epd
"""

import argparse
from statistics import geometric_mean
from typing import Any

import moveorder as mo

SHALLOW, DEEP, NODES = 6, 10, 100_000


def growth(file: str, selectivity: dict[str, Any], deep: int) -> str:
    searcher = mo.Searcher(mo.game("chess"), preset="selective", **selectivity)
    pairs = []
    for problem in mo.read_positions("chess", file):
        searcher.reset()
        work = [step.work for step in searcher.search(problem, deep).iterations]
        pairs.append((work[SHALLOW - 1], work[deep - 1]))
    shallow_total, deep_total = map(sum, zip(*pairs, strict=True))
    root = 1 / (deep - SHALLOW)
    typical = geometric_mean(last / first for first, last in pairs) ** root
    return (
        f"depth {SHALLOW} to {deep}: {(deep_total / shallow_total) ** root:.2f}x a ply in total, "
        f"{typical:.2f}x as a geometric mean; {deep_total // len(pairs):,} nodes a position"
    )


def solved(file: str, selectivity: dict[str, Any]) -> str:
    searcher = mo.Searcher(mo.game("chess"), preset="selective", **selectivity)
    marks = []
    for problem in mo.read_positions("chess", file):
        searcher.reset()
        marks.append(bool(problem.solved_by(searcher.search(problem, node_limit=NODES).move)))
    return f"{sum(marks)} of {len(marks)} solved at {NODES:,} nodes"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--growth", metavar="EPD")
    parser.add_argument("--solve", metavar="EPD")
    parser.add_argument("--selectivity", help="in place of the preset's")
    parser.add_argument("--depth", type=int, default=DEEP, choices=range(SHALLOW + 1, 21))
    given = parser.parse_args()
    selectivity = {"selectivity": given.selectivity} if given.selectivity else {}
    if given.growth:
        print(growth(given.growth, selectivity, given.depth), flush=True)
    if given.solve:
        print(solved(given.solve, selectivity))


if __name__ == "__main__":
    main()
