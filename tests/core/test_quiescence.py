"""Quiescence in checkers and Focus, against the same search in plain Python."""

import pytest

import moveorder as mo


def captures_of(game, state):
    return [remark.partition(",")[2] for remark in game.remarks(state)]


def forcing(rules, state, seat):
    """The moves, and whether the seat must play one."""
    game, moves = rules.engine, rules.engine.moves_of(state, seat)
    if rules.name == "focus":
        before = captures_of(game, state)
        return [m for m in moves if captures_of(game, game.after(state, m)) != before], False
    jumps = any("x" in game.move_text(move) for move in moves)
    if not moves or (jumps and rules.name == "checkers"):
        return moves, True
    return [
        m for m in moves if game.strengths(game.after(state, m)) != game.strengths(state)
    ], False


def value(rules, state, root, seat, ply, layers, low=-10_000, high=10_000):
    """For the root seat, held between `low` and `high`."""
    game, players = rules.engine, rules.players
    if (winner := game.winner(state)) is not None:
        return max(low, min(high, 10_000 - ply if winner == root else ply - 10_000))
    seats = [(seat + at) % players for at in range(players - 1 if layers and seat != root else 1)]
    offers = [forcing(rules, state, mover) for mover in seats]
    following = (seats[-1] + 1) % players
    children = [game.after(state, move) for moves, _ in offers for move in moves]
    if not offers[0][1]:
        standing = max(
            low, min(high, players * game.strengths(state)[root] - sum(game.strengths(state)))
        )
        low, high = (standing, high) if seat == root else (low, standing)
        if root not in (seat, following):
            children.append(state)
    for child in children:
        if low < high:
            found = value(rules, child, root, following, ply + 1, layers, low, high)
            low, high = (found, high) if seat == root else (low, found)
    return low if seat == root else high


@pytest.mark.parametrize(
    ("game", "algorithm"),
    [
        ("checkers", "alpha-beta"),
        ("relaxed-checkers", "pvs"),
        ("focus", "alpha-beta"),
        ("focus(players=3)", "alpha-beta"),
        ("focus(players=3)", "paranoid"),
    ],
)
def test_its_value_is_that_of_the_forcing_lines(game, algorithm):
    rules = mo.game(game)
    position, checked = rules.start(), 0
    for ply in range(80):
        found = mo.search(position, 1, algorithm=f"{algorithm}(quiescence=true)")
        if found.value != mo.search(position, 1).value and found.quiescence_nodes < 150:
            root, layers, wanted = position.turn, algorithm != "paranoid", -10_000
            for move in position.legal_moves():
                child, following = position.play([move]).state, (root + 1) % rules.players
                wanted = value(rules, child, root, following, 1, layers, low=wanted)
            assert found.value == wanted
            checked += 1
        if checked == 3 or found.move is None:
            break
        position = position.play([mo.search(position, 1, ordering=f"random(seed={ply})").move])
    assert checked == 3


class Grab(mo.Game):
    """Each move takes the next digit for its points, or leaves it and ends all taking."""

    name = "grab-the-digits"
    actions = ("leave", "take")

    def start(self):
        return "29:0:0"

    def moves(self, board, seat):
        return self.actions[: 1 + board[0].isdigit()]

    def play(self, board, seat, move):
        digits, *points = board.split(":")
        points[seat] = str(int(points[seat]) + self.tactical_gain(board, seat, move))
        return ":".join([digits[1:] * (move == "take"), *points])

    def strength(self, board, seat):
        return int(board.split(":")[1 + seat])

    def tactical_gain(self, board, seat, move):
        return int(board[0]) if move == "take" else 0


def test_a_game_in_python_has_quiescence_if_it_names_its_gains():
    start = mo.game(Grab).start()
    assert str(mo.search(start, 1).move) == "take"
    found = mo.search(start, 1, algorithm="alpha-beta(quiescence=true)")
    assert (str(found.move), found.value, found.quiescence_nodes) == ("leave", 0, 1)
