"""Fits a model that ranks a node's moves by how cheaply they cut.

Were moves drawn with the chances softmax(scores) until one cut, the expected work would be
sum(chance * cost) / sum(chance * cuts). The loss is its logarithm. Where each cost is 1 and one
move was chosen, that is the usual cross-entropy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from moveorder.knowledge.weights.policy import LARGEST_WEIGHT, UNITS, Table
from moveorder.studies.learn.rows import Rows
from moveorder.studies.learn.samples import Floats

SCALE = 64  # a whole weight is this many times the fitted one
MOST_COLUMNS = 128  # of one input; beyond that, next values share one
ITERATIONS = 50
SHRINKING = 0.3  # the penalty on a weight's square
SMOOTHING = 3.0  # and on the square of its step from the next value's
CELL_SHRINKING = 3.0
CELLS = ("moves.origin", "moves.target")  # next numbers are not alike here


@dataclass(frozen=True)
class Layout:
    """A column for each value of each input, from the lowest that was seen to the highest."""

    spans: dict[str, range]

    @classmethod
    def of(cls, rows: Rows, names: Sequence[str]) -> Self:
        spans = {}
        for name in names:
            least, most = int(rows[name].min()), int(rows[name].max())
            spans[name] = range(least, most + 1, 1 + (most - least) // MOST_COLUMNS)
        return cls({name: span for name, span in spans.items() if len(span) > 1})

    @property
    def starts(self) -> list[int]:
        return list(accumulate(map(len, self.spans.values()), initial=0))

    def one_hot(self, rows: Rows) -> Any:
        columns = np.empty((len(rows.table), len(self.spans)), np.int32)
        for at, (name, span) in enumerate(self.spans.items()):
            places = (rows[name] - span.start) // span.step
            columns[:, at] = self.starts[at] + places.clip(0, len(span) - 1)
        ends = np.arange(len(columns) + 1, dtype=np.int32) * len(self.spans)
        parts = np.ones(columns.size, np.float32), columns.ravel(), ends
        return scipy.sparse.csr_array(parts, shape=(len(columns), self.starts[-1]))

    def penalty(self) -> Any:
        blocks = []
        for name, span in self.spans.items():
            same = scipy.sparse.eye_array(len(span), format="csr")
            steps = same[1:] - same[:-1]
            smooth = SHRINKING / len(span) * same + SMOOTHING * steps.T @ steps
            blocks.append(CELL_SHRINKING * same if name in CELLS else smooth)
        return scipy.sparse.block_diag(blocks, format="csr")


@dataclass(frozen=True)
class Ranker:
    """A move's score is the sum of its inputs' weights, or that of a hidden layer of such sums."""

    layout: Layout
    weights: Floats  # a row for each column of the layout
    outputs: Floats  # empty without a hidden layer

    @classmethod
    def fit(cls, rows: Rows, names: Sequence[str], *, hidden: bool) -> Self:
        layout = Layout.of(rows, names)
        # Fixed outputs lose nothing, as a unit's own weights can scale it.
        outputs = np.resize([1.0, -1.0], UNITS * hidden)
        shape = layout.starts[-1], len(outputs) or 1
        if not layout.spans:
            return cls(layout, np.zeros(shape), outputs)
        design, penalty = layout.one_hot(rows), layout.penalty()
        cuts, costs = rows["cuts"].astype(float), rows["cost"].astype(float)
        # Rare values move as fast as common ones when each is measured in its own unit.
        counts = design.T @ (1 / rows.lengths).repeat(rows.lengths)
        units = (0.1 * counts + penalty.diagonal())[:, None] ** -0.5

        def objective(flat: Floats) -> tuple[float, Floats]:
            weights = flat.reshape(shape) * units
            sums = design @ weights.astype(np.float32)
            losses, slopes = _losses(rows, _scores(sums, outputs), cuts, costs)
            by_unit = slopes[:, None] * ((sums > 0) * outputs if hidden else 1)
            pull = penalty @ weights
            gradient = design.T @ by_unit.astype(np.float32) + pull
            return losses.sum() + (weights * pull).sum() / 2, (gradient * units).ravel()

        start = np.random.default_rng(0).normal(0, 0.05 * hidden, shape) / units
        found = scipy.optimize.minimize(
            objective, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}
        )
        whole = (SCALE * units * found.x.reshape(shape)).round()
        return cls(layout, whole.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT) / SCALE, outputs)

    def scores(self, rows: Rows) -> Floats:
        return _scores(self.layout.one_hot(rows) @ self.weights, self.outputs)

    def tables(self) -> dict[str, Table]:
        parts = np.split((SCALE * self.weights).astype(int), self.layout.starts[1:])
        return {
            name: Table(span.start, span.step, part.ravel().tolist())
            for (name, span), part in zip(self.layout.spans.items(), parts, strict=False)
        }


def excess(rows: Rows, scores: Floats) -> Floats:
    """Each node's loss, less that of trying its cheapest cut first."""
    cuts, costs = rows["cuts"], rows["cost"]
    cheapest = rows.by_node(np.minimum, np.where(cuts, costs, np.inf))
    return _losses(rows, scores, cuts, costs)[0] - np.log(cheapest)


def _scores(sums: Floats, outputs: Floats) -> Floats:
    return np.maximum(sums, 0) @ outputs if len(outputs) else sums[:, 0].astype(float)


def _losses(
    rows: Rows, scores: Floats, cuts: NDArray[Any], costs: NDArray[Any]
) -> tuple[Floats, Floats]:
    """Of each node, and their slope for each score."""
    chances = np.exp(np.maximum(scores - rows.in_node(np.maximum, scores), -200))
    spent, won = chances * costs, chances * cuts
    all_spent, all_won = rows.by_node(np.add, spent), rows.by_node(np.add, won)
    slopes = spent / all_spent.repeat(rows.lengths) - won / all_won.repeat(rows.lengths)
    return np.log(all_spent / all_won), slopes
