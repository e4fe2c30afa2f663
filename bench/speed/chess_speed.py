"""Chess speeds: perft against Stockfish's, and the cost of the future-mobility evaluation.

    python bench/speed/chess_speed.py [--stockfish PATH] [--repeats N]

All times are of CPU. The programs take turns within one run, and the medians are compared.
It exits with 1 if the fastest build misses a target.
"""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from statistics import median

import moveorder as mo
from moveorder.members import registry
from moveorder_engines import builds, load
from moveorder_engines.chess.fen import START
from moveorder_engines.search.perft import perft

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PERFTS = {"start": (START, 6), "kiwipete": (KIWIPETE, 5)}
EVALUATION_TARGET = 3.0  # microseconds


def find_stockfish(name: str = "stockfish") -> str | None:
    return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))


def run_stockfish(program: str, *commands: str) -> tuple[str, float]:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before, script = used(), "\n".join([*commands, "quit\n"])
    done = subprocess.run([program], input=script, capture_output=True, text=True, check=True)
    return done.stdout, used() - before


def stockfish_perft(program: str, fen: str, depth: int) -> tuple[int, float]:
    """Its start-up, which loads a network, is not charged."""
    _, start_up = run_stockfish(program, f"position fen {fen}", "go perft 1")
    output, seconds = run_stockfish(program, f"position fen {fen}", f"go perft {depth}")
    return int(re.findall(r"Nodes searched: (\d+)", output)[0]), seconds - start_up


def our_perft(build: str, fen: str, depth: int) -> tuple[int, float]:
    engine = load("games.chess", build).Chess()
    before = time.process_time()
    return perft(engine, engine.parse(fen), depth), time.process_time() - before


def evaluation_microseconds(build: str) -> float:
    """With nearly all 32 pieces on the board, and with the search's own work included."""
    parameters = registry.find("evaluation", "future-mobility").parameters
    weights = {name: parameter.default for name, parameter in parameters.items()}
    engine = load("games.chess", build).Chess()
    judge = load("evaluations.future_mobility", build).FutureMobility(**weights)
    judge.attach(engine)
    search = load("search.alpha_beta", build).AlphaBeta("minimax")
    search.attach(engine, judge, load("orderings.fixed").Natural(), False)
    leaves = seconds = 0
    for fen, depth in ((START, 4), (KIWIPETE, 3)):
        seconds += search.run(engine.parse(fen), depth, 0, 0)[1]
        leaves += mo.perft(mo.game("chess").parse(fen), depth)
    return 1e6 * seconds / leaves


def compare_perft(stockfish: str, name: str, repeats: int) -> bool:
    rates = defaultdict(list)
    for _ in range(repeats):
        runs = {"Stockfish": stockfish_perft(stockfish, *PERFTS[name])}
        runs |= {build: our_perft(build, *PERFTS[name]) for build in builds()}
        if len({leaves for leaves, _ in runs.values()}) > 1:
            sys.exit(f"the counts differ: {runs}")
        for program, (leaves, seconds) in runs.items():
            rates[program].append(leaves / seconds / 1e6)
    for program, samples in rates.items():
        ratio = median(samples) / median(rates["Stockfish"])
        label = f"perft {PERFTS[name][1]}, {name}"
        print(f"{label:<20}{program:<12}{median(samples):6.0f} M leaves/s  {ratio:5.2f}x")
    return median(rates[builds()[-1]]) >= median(rates["Stockfish"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    stockfish = find_stockfish(arguments.stockfish)
    if stockfish is None or arguments.repeats < 1:
        parser.error("it needs Stockfish (apt-get install stockfish) and at least one repeat")
    about, _ = run_stockfish(stockfish, "compiler")
    print(*re.findall(r"^(?:Stockfish|Compilation settings).*", about, re.MULTILINE), sep="\n")
    met = [compare_perft(stockfish, name, arguments.repeats) for name in PERFTS]
    for build in builds():
        cost = median(evaluation_microseconds(build) for _ in range(arguments.repeats))
        print(f"{'future-mobility':<20}{build:<12}{cost:6.2f} microseconds")
    sys.exit(not (all(met) and cost < EVALUATION_TARGET))


if __name__ == "__main__":
    main()
