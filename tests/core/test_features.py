"""The feature evaluations, against plain Python that works square by square."""

import random
from itertools import combinations_with_replacement, product

import pytest

import moveorder as mo
from moveorder.knowledge.weights.evaluation import FEATURE_SETS, Weights
from moveorder_engines import builds, load
from support import playout

LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]
BOARD = set(product(range(8), repeat=2))
CLASSES = {
    "corners": [(0, 0)],
    "c_squares": [(0, 1)],
    "a_squares": [(0, 2)],
    "b_squares": [(0, 3)],
    "x_squares": [(1, 1)],
    "second_ring": [(1, 2), (1, 3)],
    "third_ring": [(2, 2), (2, 3)],
    "centre": [(3, 3)],
}


def class_of(square):
    folded = tuple(sorted(min(at, 7 - at) for at in square))
    return next(name for name, members in CLASSES.items() if folded in members)


def shifted(square, step, times=1):
    return square[0] + times * step[0], square[1] + times * step[1]


def neighbours(square):
    return {shifted(square, step, way) for step in LINES for way in (1, -1)} & BOARD


def stable_discs(discs, empty):
    def is_safe(square, step):
        ends = {shifted(square, step, 1), shifted(square, step, -1)}
        line = {shifted(square, step, times) for times in range(-7, 8)}
        return ends & stable or ends - BOARD or not line & empty

    stable = set()
    while new := {at for at in discs - stable if all(is_safe(at, step) for step in LINES)}:
        stable |= new
    return stable


def othello_twin(position):
    marks = str(position)[:64]
    empty = {divmod(at, 8) for at, mark in enumerate(marks) if mark == "-"}
    by_empty_corner = {near for at in empty if class_of(at) == "corners" for near in neighbours(at)}

    def counts(seat):
        discs = {divmod(at, 8) for at, mark in enumerate(marks) if mark == "XO"[seat]}
        legal = position.game.parse(f"{marks} {'XO'[seat]}").legal_moves()
        moves = [str(move) for move in legal if not move.is_pass]
        classes, risky = [*map(class_of, discs)], [*map(class_of, discs & by_empty_corner)]
        return {name: classes.count(name) for name in CLASSES} | {
            "open_c_squares": risky.count("c_squares"),
            "open_x_squares": risky.count("x_squares"),
            "mobility": len(moves),
            "corner_moves": len({"a1", "a8", "h1", "h8"} & set(moves)),
            "frontier": sum(bool(neighbours(at) & empty) for at in discs),
            "stability": len(stable_discs(discs, empty)),
        }

    own, enemy = counts(position.turn), counts(1 - position.turn)
    leads = {name: own[name] - enemy[name] for name in own}
    return leads | {"parity": 1 if len(empty) % 2 else -1, "tempo": 1}


def checkers_square(number):
    row, place = divmod(int(number) - 1, 4)
    return row, 2 * place + 1 - row % 2


def directions(letter):
    rows = (1, -1) if letter.isupper() else (1,) if letter == "b" else (-1,)
    return product(rows, (1, -1))


def victims(board, colour):
    return {
        shifted(at, step)
        for at, letter in board.items()
        for step in directions(letter)
        if letter.lower() == colour
        and board.get(shifted(at, step), colour).lower() != colour
        and shifted(at, step, 2) in BOARD - board.keys()
    }


def checkers_steps(board, colour):
    return [
        (at, shifted(at, step))
        for at, letter in board.items()
        for step in directions(letter)
        if letter.lower() == colour and shifted(at, step) in BOARD - board.keys()
    ]


def checkers_twin(position):
    board = {checkers_square(number): letter for number, letter in position.pieces.items()}
    centre = {checkers_square(number) for number in (10, 11, 14, 15, 18, 19, 22, 23)}

    def after(origin, target):
        return {target if at == origin else at: letter for at, letter in board.items()}

    def counts(colour, other):
        rows = [row if colour == "b" else 7 - row for (row, _), x in board.items() if x == colour]
        return {
            "men": len(rows),
            "kings": [*board.values()].count(colour.upper()),
            "centre": sum(board.get(at, "").lower() == colour for at in centre),
            "advance": sum(rows),
            "back_row": rows.count(0),
            "mobility": len(checkers_steps(board, colour)),
            "denial": sum(
                target in victims(after(origin, target), colour)
                for origin, target in checkers_steps(board, other)
            ),
        }

    def led(*names):
        return all(leads[name] > 0 for name in names) - all(leads[name] < 0 for name in names)

    mover, waiter = "bw" if position.turn == 0 else "wb"
    own, enemy = counts(mover, waiter), counts(waiter, mover)
    leads = {name: own[name] - enemy[name] for name in own}
    material = 2 * leads["men"] + 3 * leads["kings"]
    return leads | {
        "tempo": 1,
        "threats": len(victims(board, mover)),
        "threatened": len(victims(board, waiter)),
        "exchange": ((material > 0) - (material < 0)) * (24 - len(board)),
        "centre_and_mobility": led("centre", "mobility"),
        "centre_and_denial": led("centre", "denial"),
        "mobility_and_denial": led("mobility", "denial"),
        "all_three": led("centre", "mobility", "denial"),
    }


TWINS = {
    "othello-features": othello_twin,
    "checkers-features": checkers_twin,
    "samuel-features": checkers_twin,
}


def crowded_othello_boards():
    """Full lines and empty corners together, which games seldom reach."""
    draw = random.Random(1)
    for gaps in [0, 0.02, 0.05, 0.1, 0.3, 1] * 8:
        marks = draw.choices("-XO", [gaps, 0.8 * (1 - gaps), 0.2 * (1 - gaps)], k=64)
        yield mo.game("othello").parse("".join(marks) + draw.choice("XO"))


def positions_for(features):
    game = mo.game(features.games[-1])
    played = [at for seed in range(3) for at in playout(game, seed, 150)[::3]]
    return played + (list(crowded_othello_boards()) if game.name == "othello" else [])


@pytest.mark.parametrize("features", FEATURE_SETS.values(), ids=FEATURE_SETS)
def test_features_match_their_twin_in_every_build(features):
    seen = {name: set() for name in features.names}
    for position in positions_for(features):
        expected = TWINS[features.name](position)
        for build in builds():
            module, _, name = features.source.partition(".")
            engine = getattr(load(f"evaluations.{module}", build), name)()
            pieces, *values = memoryview(engine.rows([position.state])).cast("i")
            assert pieces == len(position.pieces)
            found = dict(zip(features.names, values, strict=True))
            assert found == {name: expected[name] for name in found}, position
        for name in seen:
            seen[name].add(expected[name])
    assert [name for name, values in seen.items() if len(values) == 1] == ["tempo"]


@pytest.mark.parametrize("products", [False, True])
@pytest.mark.parametrize("features", FEATURE_SETS.values(), ids=FEATURE_SETS)
def test_the_value_is_the_weighted_sum_of_the_phase(features, products):
    draw = random.Random(2)
    pairs = combinations_with_replacement(features.names, 2) if products else ()
    terms = [*features.names, *("*".join(draw.sample(pair, 2)) for pair in pairs)]
    rows = {term: tuple(draw.randint(-400, 400) / 16 for _ in range(3)) for term in terms}
    engine = Weights(features, (0, 12, 21), rows).engine()
    engine.attach(mo.game(features.games[-1]).engine)
    for position in positions_for(features)[::3]:
        values = TWINS[features.name](position) | {"": 1}
        phase = (len(position.pieces) >= 12) + (len(position.pieces) >= 21)
        total = sum(
            row[phase] * values[term.partition("*")[0]] * values[term.partition("*")[2]]
            for term, row in rows.items()
        )
        expected = max(-9000, min(9000, int(total)))
        assert engine.value(position.state, position.turn) == expected
        assert engine.value(position.state, 1 - position.turn) == -expected


def test_a_stable_disc_is_never_turned():
    for seed in range(2):
        stable = set()
        for position in playout(mo.game("othello"), seed)[30:]:
            marks = {divmod(at, 8): mark for at, mark in enumerate(str(position)[:64])}
            empty, black = ({at for at in marks if marks[at] == mark} for mark in "-X")
            assert stable <= black
            stable |= stable_discs(black, empty)
        assert stable


def test_features_refuse_another_game():
    with pytest.raises(mo.SpecError, match="is for othello, not checkers"):
        mo.search(mo.game("checkers").start(), 1, evaluation="othello-features")
    with pytest.raises(ValueError, match="another game"):
        FEATURE_SETS["othello-features"].engine().rows([mo.game("checkers").start().state])
