"""A subject that an outside engine searches."""

import threading
import weakref
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import chess

from moveorder.games.position import Move, Position, Rules
from moveorder.members import registry
from moveorder.search.clocks import Clock
from moveorder.search.result import SearchResult
from moveorder.search.subject import Limits, Subject
from moveorder.search.uci import pool
from moveorder.search.uci.budget import result_of
from moveorder.search.uci.process import NO_DEPTH, EngineProcess
from moveorder.search.uci.programs import programs_of
from moveorder.search.uci.revision import revision_of
from moveorder_engines.core import DEEPEST, LARGEST_EVALUATION, WIN_VALUE

_known_to_start: set[object] = set()


class EngineSearcher:
    """Its process ends with it, unless a worker keeps that. After a fault it starts another."""

    def __init__(self, subject: Subject, rules: Rules) -> None:
        [self._program] = programs_of(subject)
        self._folder = registry.locate(".").absolute()
        self._key = self._folder, self._program, revision_of(self._program)
        self._process: EngineProcess | None = None
        self._game: object  # a new one empties the engine's tables
        self._stopping = threading.Event()
        self.reset()
        if self._key not in _known_to_start:  # so that a wrong option is found before any search
            self.warm_up()

    def search(
        self,
        position: Position,
        limits: Limits,
        earlier: Sequence[Position] = (),
        clocks: Sequence[Clock] = (),
    ) -> SearchResult:
        """`earlier` holds the game's positions before this one, and `clocks` each seat's."""
        if clocks and limits.depth == DEEPEST:
            limits = limits._replace(depth=NO_DEPTH)
        board = self._board_after([*earlier, position])
        if position.is_over:
            return SearchResult(-WIN_VALUE if board.is_check() else 0, None, 0, 0, 0, 0, 0, "ok")
        try:
            process = self._running()
            output = process.search(board, limits, self._game, self._stopping.is_set, clocks)
            if output.overrun:  # its tables hold what it found past the limit
                self._game = object()
            with process.blamed(board):
                found = result_of(output, position, limits, on_clock=bool(clocks))
            return replace(found, status="stopped") if self._stopping.is_set() else found
        finally:
            self._stopping.clear()

    def value_of(self, position: Position, move: Move, limits: Limits) -> int | None:
        """From the position after the move, since many engines ignore `searchmoves`."""
        less = limits._replace(depth=max(limits.depth - 1, 1))
        if (value := self.search(position.play(move), less, [position]).value) is None:
            return None
        return -value + (value > LARGEST_EVALUATION) - (value < -LARGEST_EVALUATION)

    def reset(self) -> None:
        self._game = object()
        self._line: list[Position] = []
        self._board = chess.Board()

    def warm_up(self) -> None:
        self._running()

    def stop(self) -> None:
        self._stopping.set()

    def learned(self) -> dict[str, list[tuple[Move, int]]]:
        return {}

    def _running(self) -> EngineProcess:
        if self._process is None or self._process.is_closed:
            with registry.relative_to(self._folder):
                process = pool.take(self._key) or EngineProcess(self._program)
            if not pool.offer(self._key, process):
                weakref.finalize(self, process.close)
            _known_to_start.add(self._key)
            self._process = process
        return self._process

    def _board_after(self, line: list[Position]) -> chess.Board:
        """With the moves between the positions. In a game, only the latest are new."""
        if not self._line or line[: len(self._line)] != self._line:
            self._line, self._board = line[:1], chess.Board(str(line[0]))
        for before, after in pairwise(line[len(self._line) - 1 :]):
            moves = (move for move in before.legal_moves() if before.play(move) == after)
            if (move := next(moves, None)) is None:
                self._board = chess.Board(str(after))
            else:
                self._board.push_uci(str(move))
        self._line = line
        return self._board
