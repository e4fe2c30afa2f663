"""The published forms of searches, against their plain descriptions, node for node."""

from math import inf

import pytest

import moveorder as mo
from support import playout

POSITIONS = playout(mo.game("othello"), 1)[8:30:4]


class Plain:
    """Values are those of the seat to move."""

    nodes = 0

    def below(self, position, depth):
        self.nodes += 1
        return [position.play(move) for move in position.legal_moves()] if depth else []

    def leaf(self, position):
        return position.strengths[position.turn] - position.strengths[1 - position.turn]

    def evaluate(self, position, depth):
        """Pearl's SCOUT."""
        children = self.below(position, depth)
        if not children:
            return self.leaf(position)
        value = -self.evaluate(children[0], depth - 1)
        for child in children[1:]:
            if not self.reaches(child, depth - 1, -value):
                value = -self.evaluate(child, depth - 1)
        return value

    def reaches(self, position, depth, bound):
        """Pearl's TEST."""
        children = self.below(position, depth)
        if not children:
            return self.leaf(position) >= bound
        return any(not self.reaches(child, depth - 1, 1 - bound) for child in children)

    def window(self, position, depth, alpha, beta, tests=False):
        """Fail-soft alpha-beta, or with `tests` principal variation search."""
        children = self.below(position, depth)
        best = -inf if children else self.leaf(position)
        for rank, child in enumerate(children):
            floor = max(alpha, best)
            ceiling = floor + 1 if tests and rank else beta
            value = -self.window(child, depth - 1, -ceiling, -floor, tests)
            if ceiling <= value < beta:
                value = -self.window(child, depth - 1, -beta, -value, tests)
            best = max(best, value)
            if best >= beta:
                break
        return best

    def test_every_move(self, position, depth):
        return self.window(position, depth, -inf, inf, tests=True)

    def aspire(self, position, depth):
        alpha, beta = self.leaf(position) - 3, self.leaf(position) + 3
        value = self.window(position, depth, alpha, beta)
        if value <= alpha:
            return self.window(position, depth, -inf, value + 1)
        return self.window(position, depth, value - 1, inf) if value >= beta else value


@pytest.mark.parametrize(
    ("algorithm", "plain"),
    [
        ("scout(tests=all)", Plain.evaluate),
        ("pvs(tests=all)", Plain.test_every_move),
        ("aspiration(widen=open)", Plain.aspire),
    ],
)
def test_a_published_form_visits_the_nodes_of_its_description(algorithm, plain):
    differs = False
    for position in POSITIONS:
        for depth in 1, 2, 3, 4:
            twin, found = Plain(), mo.search(position, depth, algorithm=algorithm)
            assert (found.value, found.nodes) == (plain(twin, position, depth), twin.nodes)
            default = mo.search(position, depth, algorithm=algorithm.partition("(")[0])
            differs |= default.nodes != found.nodes
    assert differs
