"""`moveorder solve`."""

import json
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

import typer

from moveorder.cli import options
from moveorder.cli.app import command
from moveorder.cli.options import argument, option, switch, take_position
from moveorder.errors import InputError
from moveorder.formats import Problem, read_positions
from moveorder.search.solver import Progress, Solution, Solver, in_words
from moveorder.search.subject import ENGINE_KEYS

WRONG = 1
_ERASE = "\r\x1b[K"
_ROW = "{:>5}  {:<18} {:<6} {:>15} {:>9}  {:<6} {}"
_VERDICTS = {True: "right", False: "WRONG", None: ""}
_LOG_SECONDS = 30
_REFUSED = ("depth", "selectivity", *ENGINE_KEYS)  # still parsed, so that the solver can say why


@command(options.subject_options("solver", _REFUSED) | options.POSITION)
def solve(
    game: options.GameName,
    file: Path | None = argument("[FILE]", "Positions, with or without answers.", None),
    wdl: bool = switch("--wdl", "Find only win, draw or loss."),
    first: int | None = option("N", "Only the file's first N positions.", min=1),
    ply: int | None = option("N", "Of each game, the position after N moves."),
    file_format: str | None = option("NAME", "The file's format.", None, "--format"),
    as_json: bool = switch("--json", "Print a line of JSON for each position."),
    **keys: Any,
) -> None:
    """Solve a file's positions, or one position, with the preset solver.

    Limits hold for each position. The exit status is 1 if the file has another answer.
    """
    if file is None and (first, ply, file_format) != (None, None, None):
        raise InputError("--first, --ply and --format are for a file")
    if file is not None and keys.keys() & options.POSITION:
        raise InputError("give a file, or --position and --moves, but not both")
    root = take_position(game, keys)
    read = read_positions(root.game, file, ply=ply, format=file_format) if file else [Problem(root)]
    problems = list(islice(read, first))
    solver, tally = Solver(root.game, keys, wdl=wdl), defaultdict[str, float](int)
    if not as_json:
        print(_ROW.format("", "Result", "Move", "Nodes + probes", "Seconds", "Answer", "Line"))
    describe, is_terminal, number = _as_json if as_json else _as_row, sys.stderr.isatty(), 0
    with solver.watched(lambda progress: _show_progress(number, progress)):
        for number, problem in enumerate(problems, start=1):
            found = solver.solve(problem)
            is_right = None if found.value is None else problem.solved_by(found.move, found.value)
            if is_terminal:
                print(_ERASE, end="", file=sys.stderr, flush=True)
            print(describe(number, problem, found, is_right), flush=True)
            tally[_VERDICTS[is_right]] += 1
            tally["solved"] += found.value is not None
            tally["work"] += found.work
            tally["seconds"] += found.seconds
    if not as_json:
        print(f"\n{_summary(tally, len(problems))}")
    if tally["WRONG"]:
        raise typer.Exit(WRONG)


def _known(lower: int | None, upper: int | None) -> str:
    if lower is not None and lower == upper:
        return in_words(lower)
    bounds = (("at worst a", lower), ("at best a", upper))
    return ", ".join(f"{side} {in_words(bound)}" for side, bound in bounds if bound is not None)


def _as_row(number: int, _: Problem, found: Solution, is_right: bool | None) -> str:
    known, line = _known(found.lower, found.upper), " ".join(map(str, found.line))
    result, rest = (found.status, known) if found.value is None else (known, line)
    work, seconds = f"{found.work:,}", f"{found.seconds:.3f}"
    move = str(found.move or "")
    return _ROW.format(number, result, move, work, seconds, _VERDICTS[is_right], rest).rstrip()


def _as_json(number: int, problem: Problem, found: Solution, is_right: bool | None) -> str:
    plain = "status value outcome lower upper nodes probes seconds line_work"
    return json.dumps(
        {
            "number": number,
            "name": problem.name,
            "position": str(problem),
            **{name: getattr(found, name) for name in plain.split()},
            "move": found.move and str(found.move),
            "line": [*map(str, found.line)],
            "is_right": is_right,
        }
    )


def _summary(tally: dict[str, float], count: int) -> str:
    checked = tally["right"] + tally["WRONG"]
    return (
        f"Solved {tally['solved']:,} of {count:,} with "
        f"{tally['work']:,} nodes + probes in {tally['seconds']:.3f} CPU seconds."
    ) + f" {tally['right']:,} of {checked:,} agree with the file." * bool(checked)


def _show_progress(number: int, progress: Progress) -> None:
    """A line that is rewritten on a terminal, and now and then one in a log."""
    known = _known(progress.lower, progress.upper) or "nothing proven yet"
    text = f"{number}: {progress.seconds:.0f} s, {progress.work:,} nodes + probes, {known}"
    if sys.stderr.isatty():
        print(_ERASE + text, end="", file=sys.stderr, flush=True)
    elif int(progress.seconds) % _LOG_SECONDS == 0:
        print(text, file=sys.stderr, flush=True)
