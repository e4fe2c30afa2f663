"""The tables behind knowledge, their symmetries, and their use inside a search."""

import random

import pytest

import moveorder as mo
from moveorder.knowledge.book import OpeningBook
from moveorder.knowledge.library import MoveLibrary
from moveorder.knowledge.memory import PositionMemory
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.player import Player
from moveorder.studies.playing.teaching import teach
from moveorder_engines.knowledge.boards import Boards, CheckersBoards, OthelloBoards
from moveorder_engines.knowledge.move_table import Cursor, MoveTable
from support import all_games, playout

OTHELLO, CHECKERS = mo.game("othello"), mo.game("checkers")


def othello_images(position):
    """The sixteen images, each with its map of square names."""
    board, turn = str(position).split()
    for flips in range(8):

        def image(square, flips=flips):
            x, y = divmod(square, 8) if flips & 4 else divmod(square, 8)[::-1]
            return (x ^ 7 * (flips & 1)) + 8 * (y ^ 7 * (flips >> 1 & 1))

        names = [f"{file}{rank}" for rank in range(1, 9) for file in "abcdefgh"]
        text = "".join(board[at] for at in sorted(range(64), key=image)) + " " + turn
        for seen in text, text.translate(str.maketrans("XO", "OX")):
            yield OTHELLO.parse(seen), {names[at]: names[image(at)] for at in range(64)}


def checkers_images(position):
    sides = {
        side: ",".join(
            f"{'K' * letter.isupper()}{33 - int(square)}"
            for square, letter in position.pieces.items()
            if letter.upper() != side
        )
        for side in "WB"
    }
    turned = CHECKERS.parse(f"{'WB'[position.turn]}:W{sides['W']}:B{sides['B']}")
    yield turned, {str(square): str(33 - square) for square in range(1, 33)}


@pytest.mark.parametrize(
    ("game", "images"), [(OTHELLO, othello_images), (CHECKERS, checkers_images)]
)
def test_a_memory_finds_every_image_of_a_position_with_the_image_of_its_move(game, images):
    for number, position in enumerate(playout(game, seed=3)[6:-1:3]):
        move = random.Random(number).choice(position.legal_moves())
        if move.is_pass:
            continue
        memory = PositionMemory(game)
        memory.remember(position.state, move.code, -7, 4)
        for image, names in images(position):
            found = {known.path: tuple(search) for known, search in memory.moves(image).items()}
            assert found == {tuple(names[square] for square in move.path): (-7, 4)}
        assert memory.moves(position.play(move)) == {}


@pytest.mark.parametrize("game", all_games(), ids=str)
def test_a_table_behaves_as_a_dictionary_and_survives_storage(game):
    shape = {"othello": OthelloBoards, "checkers": CheckersBoards}.get(game.name, Boards)
    table, restored = (MoveTable(shape(game.engine), symmetric=False) for _ in range(2))
    cursor, model, draw = Cursor(table), {}, random.Random(1)
    keys = [
        (position.state, move.code)
        for position in playout(game, seed=1, plies=60)
        for move in position.legal_moves()[:3]
        if not move.is_pass
    ]
    for step in range(600):
        key = draw.choice(keys)
        assert cursor.get(*key) == model.get(key)
        if draw.random() < 0.3:
            cursor.remove(*key)
            model.pop(key, None)
        else:
            model[key] = step, -step
            cursor.put(*key, step, -step)
    restored.restore(table.dump())
    for each in table, restored:
        assert {(state, code): (a, b) for state, code, a, b in each.rows()} == model
        assert (each.size, each.positions) == (len(model), len({state for state, _ in model}))


@pytest.mark.parametrize("game", [OTHELLO, CHECKERS, mo.game("virus")], ids=str)
def test_mangled_entries_are_refused_or_harmless(game):
    book = OpeningBook(game)
    teach(book, "random", 3)
    stored, draw, refused = book.table.dump(), random.Random(1), 0
    for _ in range(150):
        mangled = bytearray(stored[: draw.choice([len(stored), draw.randrange(1, len(stored))])])
        mangled[draw.randrange(len(mangled))] = draw.randrange(256)
        other = OpeningBook(game)
        try:
            other.table.restore(bytes(mangled))
        except ValueError:
            refused += 1
        for state, code, _, _ in other.table.rows():
            assert code in game.engine.legal_moves(state)
        assert set(other.moves(game.start())) <= set(game.start().legal_moves())
    assert refused > 50


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("kind", [OpeningBook, PositionMemory])
def test_knowledge_as_an_ordering_keeps_the_value(tmp_path, kind, players):
    game = mo.game("virus", players=players, move_limit=4)
    knowledge = kind(game)
    teach(knowledge, "depth=3, ties=random", 60, opening_plies=1)
    knowledge.save(tmp_path / "known")
    plain = mo.search(game.start().play("a1"), 4)
    for rest in "", "+history-ads":
        ordering = f"{kind.kind}(file='{tmp_path / 'known'}', min_depth=1){rest}"
        assert mo.search(game.start().play("a1"), 4, ordering=ordering).value == plain.value


def test_the_library_as_an_ordering_puts_its_move_first(tmp_path):
    position = CHECKERS.parse("B:WK29,K30:BK1,K2,K3")
    last = position.legal_moves()[-1]
    library = MoveLibrary(CHECKERS)
    library.learn_codes([position.state], [last.code], winner=0)
    library.save(tmp_path / "library")
    assert mo.search(position, 2).move == position.legal_moves()[0]  # all are equal
    assert mo.search(position, 2, ordering=f"library(file='{tmp_path}/library')").move == last
    with pytest.raises(mo.FileError, match="is for 'checkers', not othello"):
        mo.search(OTHELLO.start(), 2, ordering=f"library(file='{tmp_path}/library')")


def test_a_memory_as_an_ordering_saves_nodes_and_counts_its_probes(tmp_path):
    root, memory = OTHELLO.start().play("f5 d6 c3"), PositionMemory(OTHELLO)
    for depth, layer in (5, [root]), (4, [root.play(move) for move in root.legal_moves()]):
        for position in layer:
            found = mo.search(position, depth)
            memory.remember(position.state, found.move.code, found.value, depth)
    memory.save(tmp_path / "memory")
    plain, ordered = (
        mo.search(root, 5, ordering=name) for name in ("none", f"memory(file='{tmp_path}/memory')")
    )
    assert ordered.value == plain.value
    assert 0 < ordered.probes < plain.nodes - ordered.nodes


@pytest.mark.parametrize("depth", [1, 2])
def test_a_memory_at_the_leaves_adds_its_depth_to_the_search(depth):
    root, memory = OTHELLO.start().play("f5 d6 c3 d3 c4"), PositionMemory(OTHELLO)
    teacher = Player(Agent(depth=3), OTHELLO)
    teacher.remember_in(memory)
    leaves = [root]
    for _ in range(depth):
        leaves = [leaf.play(move) for leaf in leaves for move in leaf.legal_moves()]
    for leaf in leaves:
        teacher.choose(leaf)
    player = Player(Agent(depth=depth, memory=memory, memory_at="leaves"), OTHELLO)
    deeper = mo.search(root, depth + 3).value
    assert player.choose(root).value == deeper != mo.search(root, depth).value
    assert player.effort.leaf_hits > 0
