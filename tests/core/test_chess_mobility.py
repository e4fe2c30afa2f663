"""Future mobility against Jerz's figures, and against a plain twin that walks square by square."""

from collections import Counter
from functools import cache

import pytest

import moveorder as mo
from moveorder.games.chess.explanation import explain
from moveorder.members import registry
from moveorder_engines import builds, load
from support import reference

chess = pytest.importorskip("chess")

CHESS = mo.game("chess")
DEFAULTS = {
    name: parameter.default
    for name, parameter in registry.find("evaluation", "future-mobility").parameters.items()
}
FENS = [row["position"] for row in reference("chess_perft")] + [
    "4k3/8/8/8/3NB3/3BN3/3PP3/4K3 w - - 0 1",  # pawns behind two friends
    "7k/8/8/8/8/8/8/RNB1K2Q b - - 0 1",  # a rook behind two friends, and a king in check
    "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1",
]
NICKEL_HYDRA = "r4rk1/1bq1bppp/p3p2n/1p1pP3/2nB1PP1/2NB4/PPPNQ2P/2KR3R b - - 0 18"
ESTRIN_BERLINER = "r3k2r/p1p2ppp/3bb3/1p1n4/3Pp2q/5PN1/PP1P1QPP/RNB1KB1R b KQkq - 4 13"


def by_moves(*lists):
    return {at: moves for moves, names in enumerate(lists, start=1) for at in names.split()}


def test_the_papers_knight():
    (knight,) = explain(CHESS.start(), "g1").diagrams
    assert knight.influence == by_moves(
        "e2 f3 h3",
        "e1 d2 f2 h2 d4 f4 h4 e5 g5",
        "c1 c2 g2 b3 c3 d3 g3 c4 e4 g4 b5 d5 f5 h5 c6 e6 g6 d7 f7 h7",
    )
    assert knight.attacks == ("d7", "f7", "h7")
    assert len(knight.defends) == 8
    assert knight.barred == ("c6", "e6", "g6")
    assert knight.exposed == {"d7": 3, "f7": 3, "h7": 3}
    assert knight.engagement == {at: n for at, n in knight.influence.items() if at[1] < "6"}


def test_the_papers_bishop_behind_its_pawns():
    """Figure 7."""
    (bishop,) = explain(ESTRIN_BERLINER, "c1").diagrams
    assert bishop.influence == by_moves(
        "b2 d2", "a3 e3 f4 g5 h6", "a1 e1 f2 c3 g3 b4 d4 h4 a5 c5 e5 d6 f6 e7 g7 d8"
    )
    assert bishop.engagement == by_moves("b2 d2", "a3 e3", "a1 e1 f2 c3 d4 a5 c5")


def test_the_papers_constrained_knight():
    """The influence diagram of Figure 9."""
    (knight,) = explain(NICKEL_HYDRA, "h6").diagrams
    assert knight.influence == by_moves(
        "g4 f5 f7 g8",
        "f2 h2 e3 g3 d4 h4 e5 d6 f6 e7 g7",
        "d1 f1 h1 c2 e2 g2 b3 d3 f3 h3 c4 e4 b5 d5 g5 h5 c6 e6 g6 b7 d7 h7 c8 d8 e8 h8",
    )


WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
DIAGONALS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
LINES = [(1, 0), (-1, 0), (0, 1), (0, -1)]
LEAPS = [(a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2]
RAYS = {
    chess.KNIGHT: (LEAPS, 1),
    chess.BISHOP: (DIAGONALS, 7),
    chess.ROOK: (LINES, 7),
    chess.QUEEN: (DIAGONALS + LINES, 7),
    chess.KING: (DIAGONALS + LINES, 1),
}


@cache
def ray(square, right, up, length):
    places = [(square % 8 + n * right, square // 8 + n * up) for n in range(1, length + 1)]
    return [8 * rank + file for file, rank in places if 0 <= file < 8 and 0 <= rank < 8]


class Twin:
    """One piece's paths."""

    def __init__(self, board, origin):
        self.board, self.origin, self.piece = board, origin, board.piece_at(origin)
        self.colour, self.kind = self.piece.color, self.piece.piece_type
        self.worth = WORTH.get(self.kind, 100)
        self.barred, self.unsafe = set(), set()
        for square in chess.SQUARES:
            enemies = [board.piece_type_at(at) for at in board.attackers(not self.colour, square)]
            if any(WORTH.get(kind, 99) < self.worth for kind in enemies):
                self.barred.add(square)
            if enemies and not set(board.attackers(self.colour, square)) - {origin}:
                self.unsafe.add(square)
        self.unsafe |= self.barred
        self.open_aims, self.open_steps = self.walk(self.barred)
        self.safe_aims, self.safe_steps = self.walk(self.unsafe)

    def walk(self, closed):
        aims, steps = {}, {}

        def reach(found, square, moves):
            if moves <= 3 and square != self.origin:
                found[square] = min(moves, found.get(square, 3))

        @cache
        def go(start, done):
            if done >= 3 or (done and start in closed):
                return
            up = 1 if self.colour else -1
            directions, length = RAYS.get(self.kind, ([(-1, up), (1, up)], 1))
            for direction in directions:
                moves = done + 1
                for square in ray(start, *direction, length):
                    reach(aims, square, moves)
                    there = self.board.piece_at(square)
                    if there and there.color != self.colour:
                        if there.piece_type != chess.KING:
                            go(square, moves)
                        break
                    moves += there is not None
                    if self.kind != chess.PAWN:
                        go(square, moves)
            moves = done + 1
            at_home = start // 8 == (1 if self.colour else 6)
            for square in ray(start, 0, up, 1 + at_home) if self.kind == chess.PAWN else ():
                if self.board.color_at(square) == (not self.colour):
                    break
                moves += self.board.piece_at(square) is not None
                reach(steps, square, moves)
                go(square, moves)

        go(self.origin, 0)
        return aims, steps

    def diagram(self, closed):
        aims, steps = self.walk(closed)
        return {
            chess.square_name(at): min(aims.get(at, 3), steps.get(at, 3))
            for at in {*aims, *steps} - closed
        }

    def credit(self, targets, w):
        safe = near(self.safe_aims, set(targets) - self.unsafe, w)
        opened = near(self.open_aims, set(targets) - self.barred, w)
        return (1 - w["exposed"]) * safe + w["exposed"] * opened


def near(moves_to, targets, w):
    return sum(w["discount"] ** (moves_to[at] - 1) for at in targets if at in moves_to)


def nth_soonest(twins, n):
    squares = Counter(at for twin in twins for at in twin.open_aims)
    return {
        at: sorted(twin.open_aims[at] for twin in twins if at in twin.open_aims)[n]
        for at, count in squares.items()
        if count > n
    }


def twin_terms(board, w):
    twins = {at: Twin(board, at) for at in board.piece_map()}
    pawns = [twin for twin in twins.values() if twin.kind == chess.PAWN]
    weak = {
        pawn.origin
        for pawn in pawns
        if not any(
            at % 8 == pawn.origin % 8 != other.origin % 8 and at in other.open_aims
            for other in pawns
            if other.colour == pawn.colour
            for at in (pawn.origin, *pawn.open_steps)
        )
    }
    kings = {board.king(colour) for colour in chess.COLORS}
    loose = {at for at in twins if not board.attackers(board.color_at(at), at)} - kings
    for at, twin in twins.items():
        own = {square for square in twins if board.color_at(square) == twin.colour} - kings
        enemy = set(twins) - own - kings
        foes = [twins[square] for square in enemy]
        king = board.king(twin.colour if at in kings else not twin.colour)
        zone = {king, *board.attacks(king)}
        terms = dict.fromkeys(["reach", "restriction", "prospects"], 0)
        sizes = {1: "attack_pawn", 3: "attack_minor", 5: "attack_major", 9: "attack_major"}
        terms["attack"] = (
            sum(w[sizes[foe.worth]] * twin.credit([foe.origin], w) for foe in foes)
            + w["attack_weak"] * twin.credit(enemy & weak, w)
            + w["attack_undefended"] * twin.credit(enemy & loose, w)
        )
        terms["defence"] = w["defend"] * twin.credit(own, w)
        terms["defence"] += w["defend_weak"] * twin.credit(own & (weak | loose), w)
        if at in kings:
            terms["king"] = -w["king_joint"] * near(nth_soonest(foes, 1), zone, w)
        else:
            size = "king_major" if twin.worth > 3 else "king_minor"
            terms["king"] = w[size] * near(twin.open_aims, zone, w)
            dearer = nth_soonest([foe for foe in foes if foe.worth > twin.worth], 0)
            terms["restriction"] = w["restriction"] * near(dearer, board.attacks(at), w)
        if twin in pawns:
            rivals = [other for other in twins.values() if other.colour != twin.colour]
            is_target = at in weak and any(other.credit([at], DEFAULTS) for other in rivals)
            terms["prospects"] = promise(board, twin, w) - w["weak_pawn"] * is_target
        elif at not in kings:
            terms["reach"] = w["reach"] * twin.credit(set(chess.SQUARES) - set(twins), w)
        yield chess.square_name(at), terms


def promise(board, pawn, w):
    way = ray(pawn.origin, 0, 1 if pawn.colour else -1, 7)
    guards = board.pieces(chess.PAWN, not pawn.colour)
    delays = sum(at in pawn.unsafe or board.piece_at(at) is not None for at in way)
    delays += sum(a // 8 == b // 8 and abs(a - b) < 2 for a in way for b in guards)
    crowned = board.copy()
    crowned.remove_piece_at(pawn.origin)
    crowned.set_piece_at(way[-1], chess.Piece(chess.QUEEN, pawn.colour))
    prize = w["promotion"] + w["reach"] * len(crowned.attacks(way[-1]))
    return prize * round(w["discount"] ** (len(way) + delays - 1), 3)


@pytest.mark.parametrize("fen", FENS[::3] + FENS[-3:])
def test_diagrams_match_the_twin(fen):
    board = chess.Board(fen)
    for at in board.piece_map():
        twin = Twin(board, at)
        (found,) = explain(fen, chess.square_name(at)).diagrams
        influence, opened, safe = map(twin.diagram, (set(), twin.barred, twin.unsafe))
        assert found.influence == influence
        assert found.engagement == safe
        assert found.exposed == {name: opened[name] for name in opened.keys() - safe.keys()}
        assert set(found.barred) == influence.keys() - opened.keys()


@pytest.mark.parametrize("fen", FENS[1::3] + FENS[-3:])
def test_every_term_matches_the_twin(fen):
    # All weights differ, so that none can stand in for another.
    weights = {name: 3 + 2 * index for index, name in enumerate(DEFAULTS)}
    weights |= {"discount": 0.6, "exposed": 0.25}
    spec = ", ".join(f"{name}={weight}" for name, weight in weights.items())
    explained = explain(fen, evaluation=f"future-mobility({spec})")
    for square, terms in twin_terms(chess.Board(fen), weights):
        assert explained.share(square).terms == pytest.approx(terms), square
    lead = sum((1 - 2 * s.seat) * (s.material + s.placement) for s in explained.shares)
    assert explained.score == int(round(lead, 6))


def test_constraint_maps_name_the_cheapest_attacker():
    for fen in FENS:
        board = chess.Board(fen)
        for colour, found in zip(chess.COLORS, explain(fen).constraints, strict=True):
            letters = " PMMRQK" if colour else " pmmrqk"
            assert found == {
                chess.square_name(at): letters[min(map(board.piece_type_at, attackers))]
                for at in chess.SQUARES
                if (attackers := board.attackers(colour, at))
            }


def test_colours_wings_and_builds_are_valued_alike():
    judges = [load("evaluations.future_mobility", b).FutureMobility(**DEFAULTS) for b in builds()]
    for judge in judges:
        judge.attach(CHESS.engine)
    for fen in FENS:
        board = chess.Board(fen)
        views = [(board, 0), (board.mirror(), 1), (board.transform(chess.flip_horizontal), 0)]
        states = [(CHESS.parse(view.fen()).state, seat) for view, seat in views]
        values = {judge.value(state, seat) for judge in judges for state, seat in states}
        assert values == {-judges[0].value(states[0][0], 1)}


def test_it_refuses_another_games_positions():
    judge = load("evaluations.future_mobility").FutureMobility(**DEFAULTS)
    with pytest.raises(ValueError, match="chess only"):
        judge.attach(mo.game("othello").engine)


@pytest.mark.parametrize("weights", ["", "reach=9, discount=0.9"])
def test_the_ordering_ranks_by_the_evaluation_and_counts_its_probes(weights):
    position = CHESS.parse(ESTRIN_BERLINER)
    judge = f"future-mobility({weights})"
    found = mo.search(position, 3, ordering=judge, evaluation=judge)
    static = mo.search(position, 3, ordering="static", evaluation=judge)
    assert (found.nodes, found.probes) == (static.nodes, static.probes)
    assert mo.search(position, 2, ordering=judge).probes == len(position.legal_moves())
    # It keeps to its own evaluation, whatever the search uses.
    own, plain = (mo.search(position, 4, ordering=ordering) for ordering in (judge, "static"))
    assert own.nodes != plain.nodes
