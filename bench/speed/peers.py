"""The same searches and perfts in other programs: python bench/speed/peers.py

It needs the extra `speed`, and Stockfish on the PATH or in /usr/games.
"""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.metadata import version
from typing import Any

from chess_speed import PERFTS, find_stockfish, stockfish_perft
from racing import Entrant, race, timed

import moveorder as mo
from moveorder.report.tables import Table, terminal
from moveorder.studies.draws import dice_for

REPEATS = 3
DEPTH = 6
OTHELLO = mo.game("othello")


def midgames(count: int) -> list[list[str]]:
    """Early enough that nobody passes within the horizon: the peers differ over passes."""
    lines = []
    for number in range(count):
        draws, position, moves = dice_for("peers", number), OTHELLO.start(), []
        for _ in range(14):
            legal = position.legal_moves()
            moves.append(str(legal[draws.below(len(legal))]))
            position = position.play(moves[-1])
        lines.append(moves)
    return lines


def square(name: str) -> int:
    return "abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1)


def our_search(lines: list[list[str]], depth: int, ordering: str) -> Entrant:
    positions = [OTHELLO.start().play(line) for line in lines]
    return timed(lambda: [mo.search(at, depth, ordering=ordering).value for at in positions])


def open_spiel_search(lines: list[list[str]], depth: int) -> Entrant:
    game = import_module("pyspiel").load_game("othello")
    search = import_module("open_spiel.python.algorithms.minimax").alpha_beta_search

    def value(line: list[str]) -> int:
        def lead(state: Any) -> int:
            board = str(state).partition("\n")[2]  # its quickest way to the discs
            return board.count("x") - board.count("o")

        state = game.new_initial_state()
        for move in line:
            state.apply_action(square(move))
        return int(search(game, state, lead, depth)[0])

    return timed(lambda: [value(line) for line in lines])


def easyai_search(lines: list[list[str]], depth: int) -> Entrant:
    reversi, negamax = (
        import_module("easyAI.games.Reversi").Reversi,
        import_module("easyAI").Negamax,
    )

    def lead(game: Any) -> int:
        return int(
            (game.board == game.current_player).sum() - (game.board == game.opponent_index).sum()
        )

    def value(line: list[str]) -> int:
        game, search = reversi([None, None]), negamax(depth, lead)
        for move in line:  # its board is ours mirrored, with letters for rows
            game.play_move(f"{'ABCDEFGH'[int(move[1]) - 1]}{8 - square(move) % 8}")
        search(game)
        return round(float(search.alpha))

    return timed(lambda: [value(line) for line in lines])


def rust_search(lines: list[list[str]], depth: int) -> Entrant:
    """It orders its moves by evaluation. Its depth leaves out the root's ply."""
    rust = import_module("rust_reversi")
    search, boards = rust.AlphaBetaSearch(rust.PieceEvaluator(), depth - 1, 10_000), []
    for line in lines:
        boards.append(rust.Board())
        for move in line:
            boards[-1].do_move(square(move))
    return timed(lambda: [int(search.get_search_score(board)) for board in boards])


def rust_perft(board: Any, depth: int) -> int:
    """It has no native perft, so this drives its native board from Python."""
    if depth == 1:
        return int(board.get_legal_moves()).bit_count()
    return sum(rust_perft(child, depth - 1) for child in board.get_child_boards())


def pushed_perft(board: Any, depth: int) -> int:
    """For python-chess and py-draughts."""
    moves = list(board.legal_moves)
    if depth == 1:
        return len(moves)
    leaves = 0
    for move in moves:
        board.push(move)
        leaves += pushed_perft(board, depth - 1)
        board.pop()
    return leaves


def our_perft(game: str, depth: int) -> Entrant:
    return timed(partial(mo.perft, mo.game(game).start(), depth))


def row(work: str, package: str, theirs: Entrant, ours: Entrant) -> list[str]:
    seconds = race({"theirs": theirs, "ours": ours}, REPEATS)
    times = [f"{1000 * took:,.2f}" for took in seconds.values()]
    ratio = seconds["theirs"] / seconds["ours"]
    return [work, f"{package} {version(package)}", *times, f"{ratio:,.{int(ratio < 100)}f}x"]


def search_rows() -> Iterator[list[str]]:
    peers: list[tuple[str, Callable[[list[list[str]], int], Entrant], int, int, str]] = [
        ("rust-reversi", rust_search, 40, DEPTH, "none"),
        ("rust-reversi", rust_search, 40, DEPTH, "best"),
        ("open-spiel", open_spiel_search, 10, DEPTH, "none"),
        ("easyAI", easyai_search, 3, 4, "none"),
    ]
    for package, search, count, depth, ordering in peers:
        lines = midgames(count)
        work = f"Othello, {count} searches to depth {depth}, ours with {ordering}"
        yield row(work, package, search(lines, depth), our_search(lines, depth, ordering))


def perft_rows() -> Iterator[list[str]]:
    peers = [
        ("othello", 8, "rust-reversi", partial(rust_perft, import_module("rust_reversi").Board())),
        (
            "relaxed-checkers",
            6,
            "py-draughts",
            partial(pushed_perft, import_module("draughts").AmericanBoard()),
        ),
        ("chess", 4, "chess", partial(pushed_perft, import_module("chess").Board())),
    ]
    for game, depth, package, perft in peers:
        yield row(
            f"{game}, perft {depth}", package, timed(partial(perft, depth)), our_perft(game, depth)
        )


def against_stockfish() -> str:
    program = find_stockfish()
    if program is None:
        return "Stockfish is not installed (apt-get install stockfish), so it was left out."
    entrants: dict[str, Entrant] = {
        "theirs": partial(stockfish_perft, program, *PERFTS["start"]),
        "ours": our_perft("othello", 11),
    }
    leaves = {name: int(str(entrant()[0])) for name, entrant in entrants.items()}
    theirs, ours = (
        leaves[n] / took / 1e6 for n, took in race(entrants, 5, same_work=False).items()
    )
    return (
        f"Othello perft counts {ours:.0f} million leaves a second, {ours / theirs:.1f}x "
        f"Stockfish's {theirs:.0f} million in chess."
    )


if __name__ == "__main__":
    columns = ["Work", "Peer", "Its ms", "Our ms", "We are faster by"]
    table = Table("The same values and leaves", columns, [*search_rows(), *perft_rows()], 2)
    print(terminal([table, against_stockfish()]))
