"""The learner `patterns`: tables fitted to the values of searches, from the game's end backwards.

Each phase starts from the tables of the one that follows it, and learns what searches with those
tables find. Near the end, positions are solved.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from moveorder.config.sections import Depth
from moveorder.errors import InputError
from moveorder.games.position import Rules, game
from moveorder.games.traits import traits_of
from moveorder.jobs.tasks import Task
from moveorder.knowledge.weights.patterns import MOST_PHASES, Layout, Patterns
from moveorder.members.digests import digest
from moveorder.members.parameters import Between
from moveorder.search.building import BuiltInSearcher
from moveorder.search.subject import END, Subject
from moveorder.studies.draws import dice_for, stable_hash
from moveorder.studies.learn.learner import RecordLearner, Step
from moveorder.studies.learn.records import Count, Record
from moveorder.studies.learn.samples import Floats
from moveorder.studies.learn.tasks import Arena
from moveorder_engines import load
from moveorder_engines.core import DEEPEST, LARGEST_EVALUATION, WIN_VALUE

POINT = 8  # of a final margin, in the evaluation's units
DECIDED = 256  # the value of a win that has no margin
SPREAD = 100  # the game's own evaluation, where the learning starts, is scaled to this
RANDOM_MOVES = 4  # at most, after a recorded position: a search meets bad moves too
HELD_OUT = 50  # one position for so many measures the error
THINNED = 4  # so many times fewer in the game's first half, whose searches cost the most
IN_A_JOB = 5000
ROUNDS = 30  # of conjugate gradients
SMALL_TABLE = 2500  # for a game that names no tuples


@dataclass(frozen=True)
class Values(Task):
    """From positions to their values for the seat to move."""

    game: str
    depth: int
    solved: int
    tables: Patterns | None

    def subjects(self) -> Iterable[Subject]:
        aids = "pvs(bounds=true, safe_moves=true, finish=true)"
        solver = Subject(depth=END, algorithm=aids, ordering="solving")
        return [Subject(depth=self.depth, ordering="history-ads"), solver][: 1 + (self.solved > 0)]

    def start(self) -> Callable[[list[bytes]], list[int]]:
        rules, evaluation = game(self.game), self.tables.engine() if self.tables else None
        if evaluation:
            evaluation.attach(rules.engine)
        cores = [BuiltInSearcher(s, rules, evaluation=evaluation).core for s in self.subjects()]

        def value(state: bytes) -> Any:
            is_near_end = self.solved > 0 and (rules.engine.moves_left(state) or 0) <= self.solved
            cores[is_near_end].run(state, DEEPEST if is_near_end else self.depth)
            return cores[is_near_end].outcome()[0]

        return lambda states: [value(state) for state in states]


class PatternLearner(RecordLearner):
    tuples: list[str] = []  # by default, the game's
    phases: Annotated[int, Between(1, MOST_PHASES)] = 12
    positions: Count = 500_000
    depth: Depth = 4
    solved: Annotated[int, Between(0, 30)] = 8
    penalty: Annotated[float, Between(1e-3, 1e9)] = 20.0

    def for_game(self, rules: Rules) -> Self:
        start = rules.engine.start()
        if _boards(rules, [start]) is None:
            raise InputError(f"patterns need a board, and {rules.name} has none")
        Layout(rules, self.tuples, (0, 1, 2))
        can_solve = rules.players == 2 and rules.engine.moves_left(start) is not None
        return super().for_game(rules).model_copy(update={"solved": self.solved * can_solve})

    def untrained(self, rules: Rules) -> Patterns:
        return Patterns(
            str(rules), (), (0, 1, 2), (0,), (bytes(Layout(rules, (), (0, 1, 2)).size),)
        )

    def steps(self, arena: Arena) -> Iterator[Step]:
        split = self.records.collect(arena)
        states = _sample(split.training, self.positions, arena)
        is_training = np.arange(len(states) + self.positions // HELD_OUT + 1) < len(states)
        states += _sample(split.held_out, self.positions // HELD_OUT + 1, arena)
        boards = _boards(arena.rules, states)
        pieces = np.count_nonzero(boards, axis=1)
        tables = self._blank(arena.rules, boards, pieces)
        phase_of = np.searchsorted(tables.from_pieces, pieces, side="right") - 1
        order = sorted(np.unique(phase_of).tolist())
        if pieces.mean() > np.count_nonzero(_boards(arena.rules, [arena.rules.engine.start()])):
            order.reverse()
        weights, errors = np.zeros(tables.layout.size), []
        folded = _folded(tables.layout)
        for done, phase in enumerate(order):
            chosen = np.flatnonzero(phase_of == phase)[:: 1 if 2 * done <= len(order) else THINNED]
            own, trains = [states[index] for index in chosen.tolist()], is_training[chosen]
            values = self._values(own, tables if done else None, arena)
            turns = np.array([*map(arena.rules.engine.turn, own)])
            rows = folded[_indexes(tables.layout, boards[chosen], turns)]
            weights = _fitted(rows[trains], values[trains], weights, self.penalty)
            whole = weights[folded].round().clip(-127, 127).astype(np.int8)
            errors += (whole[rows[~trains]].sum(axis=1) - values[~trains]).tolist()
            kept = dict(enumerate(tables.weights))
            later = {n: kept[n] for n in order[:done]}
            tables = replace(tables, weights=tuple(later.get(n, whole.tobytes()) for n in kept))
        error = math.sqrt(np.mean(np.square(errors)))
        yield Step(len(split.training), tables, f"held-out error {error:.1f}")

    def _blank(self, rules: Rules, boards: NDArray[np.uint8], pieces: NDArray[Any]) -> Patterns:
        contents = sorted({0, 1, 2, *np.unique(boards).tolist()})
        tuples = self.tuples or traits_of(rules).tuples or _usual_tuples(rules, len(contents))
        starts = np.linspace(pieces.min(), pieces.max() + 1, self.phases + 1)[1:-1].astype(int)
        from_pieces = (0, *sorted({*starts[starts > pieces.min()].tolist()}))
        blank = (bytes(Layout(rules, tuples, contents).size),) * len(from_pieces)
        return Patterns(str(rules), tuple(tuples), tuple(contents), from_pieces, blank)

    def _values(self, states: list[bytes], tables: Patterns | None, arena: Arena) -> Floats:
        shares = [states[first : first + IN_A_JOB] for first in range(0, len(states), IN_A_JOB)]
        keys = [stable_hash(digest(*share)) for share in shares]
        settings = {"depth": self.depth, "solved": self.solved}
        task = Values(str(arena.rules), self.depth, self.solved, tables)
        known = {"tables": tables and digest(str(tables.layout.tuples), *tables.weights)}
        found = arena.compute(
            "values", settings | known, task, dict(zip(keys, shares, strict=True))
        )
        values = np.concatenate([found[key] for key in keys], dtype=float)
        is_final, margins = abs(values) > LARGEST_EVALUATION, abs(values) - WIN_VALUE
        if tables is None and values[~is_final].any():
            values *= SPREAD / np.sqrt(np.mean(np.square(values[~is_final])))
        final = np.sign(values) * np.where(margins > 0, POINT * margins, DECIDED)
        return np.where(is_final, final, values)


def _boards(rules: Rules, states: list[bytes]) -> Any:
    found = load("evaluations.patterns").boards_of(rules.engine, states)
    return np.frombuffer(found, np.uint8).reshape(len(states), -1) if found else None


def _usual_tuples(rules: Rules, contents: int) -> list[str]:
    """Each cell alone, and with its nearest: all around, and along each of four lines."""
    cells = {name: complex(x, y) for name, x, y in rules.engine.cells()}
    size, found = int(math.log(SMALL_TABLE, contents)), set(cells)
    for centre, way in product(cells.values(), (0, 1, 1j, 1 + 1j, 1 - 1j)):
        line = [name for name in cells if ((cells[name] - centre) * way).imag == 0]
        nearest = sorted(line, key=lambda name: abs(cells[name] - centre))[:size]
        found.add(" ".join(sorted(nearest)))
    return sorted(found)


def _sample(records: Sequence[Record], count: int, arena: Arena) -> list[bytes]:
    """Positions of the games, each after a few random moves that do not end it."""
    engine, dice = arena.rules.engine, dice_for("patterns", arena.seed, count)
    recorded = [state for record in records for state, _ in record.turns(arena.rules)]
    if not recorded:
        raise InputError("it needs games that go on after their random openings")
    found = []
    for _ in range(count):
        state = dice.pick(recorded)
        for _ in range(dice.below(RANDOM_MOVES + 1)):
            after = engine.after(state, dice.pick(engine.legal_moves(state)))
            state = after if engine.winner(after) is None else state
        found.append(state)
    return found


def _indexes(layout: Layout, boards: NDArray[np.uint8], turns: NDArray[Any]) -> NDArray[np.int32]:
    """For each position, the weights that its value is the sum of."""
    digit_of, kinds = np.zeros((len(layout.contents), 256), np.int32), len(layout.contents[0])
    np.put_along_axis(digit_of, np.array(layout.contents), np.arange(kinds), axis=1)
    digits = digit_of[turns, np.ascontiguousarray(boards.T)]
    columns = [np.count_nonzero(digits, axis=0)] + [
        start + sum(digits[cell] * kinds**place for place, cell in enumerate(cells))
        for start, cells in layout.tuples
    ]
    indexes = np.array(columns) + np.array(layout.first_weights)[turns]
    return np.ascontiguousarray(indexes.T, np.int32)


def _folded(layout: Layout) -> NDArray[np.int32]:
    """For each weight, the first of those that a tuple's own symmetry makes equal to it."""
    folded, kinds = np.arange(layout.size, dtype=np.int32), len(layout.contents[0])
    for start, cells in dict(layout.tuples).items():
        table = start + np.arange(kinds ** len(cells)).reshape([kinds] * len(cells), order="F")
        for image in layout.images:
            if {image[cell] for cell in cells} == {*cells}:
                turned = table.transpose([cells.index(image[cell]) for cell in cells])
                folded[table] = np.minimum(folded[table], turned)
    return folded


def _fitted(rows: NDArray[np.int32], values: Floats, start: Floats, penalty: float) -> Floats:
    """Least squares, with a penalty on each weight's distance from `start`."""
    from scipy.sparse import csr_array, diags_array, linalg

    ends = np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32)
    uses = csr_array((np.ones(rows.size), rows.ravel(), ends), shape=(len(rows), len(start)))
    normal = linalg.LinearOperator(
        (len(start),) * 2, lambda step: uses.T @ (uses @ step) + penalty * step, dtype=float
    )
    scale = diags_array(1 / (np.bincount(rows.ravel(), minlength=len(start)) + penalty))
    step, _ = linalg.cg(normal, uses.T @ (values - uses @ start), maxiter=ROUNDS, M=scale)
    return np.asarray(start + step)
