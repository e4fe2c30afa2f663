"""The preset `solver` against Pons's solver and Edax, as the table in docs/findings.md.

    python bench/speed/solvers.py FOLDER --pons PROGRAM --edax PROGRAM

FOLDER holds the public sets, at any depth. A peer that is left out is skipped. The whole run takes
five to fifteen minutes: `--sets` and `--lines` choose a part of it.
"""

import argparse
import re
import resource
import shutil
import struct
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import moveorder as mo
from moveorder.jobs.progress import say
from moveorder.report.tables import Table, markdown, number
from moveorder.search.solver import Solver


class Set(NamedTuple):
    lines: int | None = None  # all
    published: float | None = None  # the peer's nodes for each position


# Pons's means are from his tutorial. Edax's total is Okuhara's, for 4.4 with its weights.
SETS = {
    "Test_L3_R1": Set(published=51.28),
    "Test_L2_R1": Set(published=449.6),
    "Test_L2_R2": Set(published=39_900),
    "Test_L1_R1": Set(published=3_298),
    "Test_L1_R2": Set(published=1_201_000),
    "Test_L1_R3": Set(lines=20),
    "fforum-1-19.obf": Set(),
    "fforum-20-39.obf": Set(published=111_349_635 / 20),
}
QUICK_SECONDS, QUICK_REPEATS = 1, 9  # a quicker set is repeated, and the medians are compared


class Effort(NamedTuple):
    work: int | None
    seconds: float


def our_run(solver: Solver, problems: list[mo.Problem], verdicts: dict[int, bool | None]) -> Effort:
    work, seconds = 0, 0.0
    for index, problem in enumerate(problems):
        found = solver.solve(problem, line=False)
        work, seconds = work + found.nodes + found.probes, seconds + found.seconds
        verdicts[index] = problem.solved_by(found.move, found.value)
    return Effort(work, seconds)


def output_of(command: list[str], folder: Path, text: str = "") -> tuple[str, float]:
    """What a program prints, and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        command, input=text, cwd=folder, capture_output=True, text=True, check=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def pons_run(program: str, lines: list[str], folder: Path) -> Effort:
    """The folder has no opening book. A third word on each line of output is taken as the nodes."""
    start_up = output_of([program], folder)[1]
    output, seconds = output_of([program], folder, "".join(f"{x.split()[0]}\n" for x in lines))
    answers = [line.split() for line in output.splitlines()]
    if [answer[:2] for answer in answers] != [line.split() for line in lines]:
        sys.exit(f"{program} does not give the set's scores")
    counts = [int(answer[2]) for answer in answers if len(answer) > 2]
    return Effort(sum(counts) or None, seconds - start_up)


def edax_run(program: str, lines: list[str], folder: Path) -> Effort:
    """One thread, and weights of zero. Its time is the less of the two that it reports."""
    header = struct.pack("<5id", *struct.unpack(">2i", b"EDAXEVAL"), 3, 2, 5, 0)
    (folder / "zero.dat").write_bytes(header + bytes(2 * 61 * 114_364))
    (folder / "set.obf").write_text("".join(f"{line}\n" for line in lines))
    flags = "-n 1 -l 60 -book-usage off -eval-file zero.dat -solve set.obf"
    output = output_of([program, *flags.split()], folder)[0]
    found = re.search(r"([0-9]+) nodes in +([0-9:.]+) \(cpu = +([0-9:.]+)\)", output)
    if not found:
        sys.exit(f"{program} printed no total")
    clocks = (reversed(clock.split(":")) for clock in found.groups()[1:])
    times = (sum(float(part) * 60**place for place, part in enumerate(at)) for at in clocks)
    return Effort(int(found[1]), min(times))


def alternate(runs: list[Callable[[], Effort]]) -> list[Effort]:
    rounds = [[run() for run in runs]]
    if max(effort.seconds for effort in rounds[0]) < QUICK_SECONDS:
        rounds += [[run() for run in runs] for _ in range(QUICK_REPEATS - 1)]
    return [
        Effort(efforts[0].work, median(effort.seconds for effort in efforts))
        for efforts in zip(*rounds, strict=True)
    ]


def measure(file: Path, given: argparse.Namespace) -> dict[str, str]:
    known, is_othello = SETS.get(file.name, Set()), file.suffix == ".obf"
    game = mo.game("othello" if is_othello else "connect-four")
    program, peer_run = (given.edax, edax_run) if is_othello else (given.pons, pons_run)
    every = list(mo.read_positions(game, file))
    problems, verdicts = every[: given.lines or known.lines], dict[int, bool | None]()
    lines = [line for line in file.read_text().splitlines() if line.strip()][: len(problems)]
    solver = Solver(game, {})
    solver.searcher.warm_up()
    with TemporaryDirectory() as folder:
        runs: list[Callable[[], Effort]] = [partial(our_run, solver, problems, verdicts)]
        runs += [partial(peer_run, program, lines, Path(folder))] if program else []
        ours, *peers = alternate(runs)
    work, seconds = peers[0] if peers else (None, None)
    checked = [verdict for verdict in verdicts.values() if verdict is not None]
    return {
        "Set": file.stem.replace("_", " "),
        "Right": f"{sum(checked):,} of {len(checked):,}",
        "Our work": number((ours.work or 0) / len(problems)),
        "Peer's nodes": number(work and work / len(problems)),
        "Published": number(known.published if problems == every else None),
        "Work ratio": number(work and (ours.work or 0) / work, 2),
        "Our seconds": number(ours.seconds, 3),
        "Peer's seconds": number(seconds, 3),
        "Time ratio": number(ours.seconds / seconds if seconds and seconds > 0 else None, 2),
    }


def find_program(path: str) -> str | None:
    if found := shutil.which(path):
        return str(Path(found).absolute())
    say(f"There is no program {path}, so it is skipped.")
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pons", type=find_program, metavar="PROGRAM")
    parser.add_argument("--edax", type=find_program, metavar="PROGRAM")
    parser.add_argument("--sets", nargs="+", default=list(SETS), metavar="FILE")
    parser.add_argument("--lines", type=int, metavar="N", help="only the first N of each set")
    given = parser.parse_args()
    rows = []
    for name in given.sets:
        if file := next(given.folder.rglob(name), None):
            rows.append(measure(file, given))
            say(" | ".join(rows[-1].values()))
        else:
            say(f"{given.folder} has no {name}, so it is skipped.")
    if rows:
        print(markdown("Solving", [Table.of("Work is for each position", rows)]))
    if any(len(set(row["Right"].split(" of "))) > 1 for row in rows):
        sys.exit("Some answers differ from the sets'.")


if __name__ == "__main__":
    main()
