"""A subject that an outside engine searches."""

import weakref
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

import chess
import chess.engine

from moveorder.errors import SpecError
from moveorder.games.position import Move, Position, Rules
from moveorder.members import registry
from moveorder.search.result import SearchResult
from moveorder.search.subject import Limits, Subject
from moveorder.search.uci import pool
from moveorder.search.uci.output import Info, Output, iterations_of
from moveorder.search.uci.process import EngineProcess
from moveorder.search.uci.programs import programs_of
from moveorder_engines.core import DEEPEST, LARGEST_EVALUATION, WIN_VALUE

DEFAULT_TIMEOUT = 60.0
# An engine looks at its budget only now and then. Past twice the nodes and this, it never does.
SPARE_NODES = 50_000
SPARE_SECONDS = 0.05

_known_to_start: set[object] = set()


class EngineSearcher:
    """Its process ends with it, unless a worker keeps that. After a fault it starts another."""

    def __init__(self, subject: Subject, rules: Rules) -> None:
        [self._program] = programs_of(subject)
        self._rules, self._timeout = rules, subject.engine_timeout or DEFAULT_TIMEOUT
        self._folder = registry.locate(".").absolute()
        self._key = self._folder, self._program, self._program.revision()
        self._process: EngineProcess | None = None
        self._is_to_stop = False
        self.reset()
        if self._key not in _known_to_start:  # so that a wrong option is found before any search
            self.warm_up()

    def search(
        self, position: Position, limits: Limits, earlier: Sequence[Position] = ()
    ) -> SearchResult:
        """`earlier` holds the game's positions before this one."""
        return self._search(self._board_after([*earlier, position]), position, limits, None)

    def value_of(self, position: Position, move: Move, limits: Limits) -> int | None:
        only = chess.Move.from_uci(str(position.move(move)))
        found = self._search(self._board_after([position]), position, limits, only)
        if str(found.move) == only.uci():
            return found.value
        # It ignores `searchmoves`, so the position after the move is searched.
        depth = limits.depth if limits.depth == DEEPEST else max(limits.depth - 1, 1)
        value = self.search(position.play(move), limits._replace(depth=depth), [position]).value
        if value is None:
            return None
        return -value + (value > LARGEST_EVALUATION) - (value < -LARGEST_EVALUATION)

    def reset(self) -> None:
        self._game = object()
        self._line: list[Position] = []
        self._board = chess.Board()

    def warm_up(self) -> None:
        self._running()

    def stop(self) -> None:
        self._is_to_stop = True

    def learned(self) -> dict[str, list[tuple[Move, int]]]:
        return {}

    def _running(self) -> EngineProcess:
        if self._process is None or self._process.is_closed:
            with registry.relative_to(self._folder):
                process = pool.take(self._key) or EngineProcess(self._program, self._timeout)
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

    def _search(
        self, board: chess.Board, position: Position, limits: Limits, only: chess.Move | None
    ) -> SearchResult:
        if not isinstance(limits.depth, int) or limits.depth < 1:
            raise SpecError(f"an engine's depth must be from 1 to {DEEPEST}, not {limits.depth}")
        if position.is_over:
            return SearchResult(-WIN_VALUE if board.is_check() else 0, None, 0, 0, 0, 0, 0, "ok")
        is_open_ended = limits.depth == DEEPEST and (limits.nodes or limits.seconds)
        limit = chess.engine.Limit(
            depth=None if is_open_ended else limits.depth,
            nodes=limits.nodes or None,
            time=limits.seconds or None,
        )

        def is_over(info: Info | None, seconds: float) -> bool:
            is_late = limit.time is not None and seconds > limit.time + SPARE_SECONDS
            return self._is_to_stop or is_late or bool(info and _is_far_past(info, limit))

        try:
            output = self._running().search(
                board, limit, game=self._game, only=only, timeout=self._timeout, is_over=is_over
            )
            found = _result(output, position, limit)
            return replace(found, status="stopped") if self._is_to_stop else found
        finally:
            self._is_to_stop = False


def _is_far_past(info: Info, limit: chess.engine.Limit) -> bool:
    """Whether the engine ignores a limit."""
    if limit.nodes and info.nodes > 2 * limit.nodes + SPARE_NODES:
        return True
    return bool(limit.depth and info.depth > limit.depth + 1)


def _is_within(info: Info, limit: chess.engine.Limit) -> bool:
    is_spent = (limit.nodes and info.nodes >= limit.nodes) or (
        limit.time and info.seconds >= limit.time
    )
    return not is_spent and not (limit.depth and info.depth > limit.depth + 1)


def _result(output: Output, position: Position, limit: chess.engine.Limit) -> SearchResult:
    infos, move, seconds = output.infos, output.move, output.seconds
    nodes = infos[-1].nodes if infos else 0
    is_out_of_nodes = bool(limit.nodes and nodes >= limit.nodes)
    is_out_of_time = bool(limit.time and seconds >= 0.9 * limit.time)
    within = list(takewhile(lambda info: _is_within(info, limit), infos))
    if any(_is_far_past(info, limit) for info in infos):
        # When our `stop` arrived is a matter of chance, so all that lies past the limit is dropped.
        within = [info for info in within if info.depth <= (limit.depth or info.depth)]
        legal = set(map(str, position.legal_moves()))
        if answers := [info for info in within if info.value is not None and info.move in legal]:
            is_out_of_nodes &= not (limit.depth and infos[len(within)].depth > limit.depth)
            infos, move, seconds = within, answers[-1].move, within[-1].seconds
            nodes = (is_out_of_nodes and limit.nodes) or within[-1].nodes
    value = next((info.value for info in reversed(infos) if info.value is not None), None)
    # An engine need not print its last count, nor use all its time.
    has_reason_to_end = (
        bool(limit.depth and infos and infos[-1].depth >= limit.depth)
        or abs(value or 0) > LARGEST_EVALUATION
        or len(position.legal_moves()) == 1
    )
    status = "ok"
    if is_out_of_nodes or (limit.nodes and not is_out_of_time and not has_reason_to_end):
        status = "node-limit"
    elif is_out_of_time or (limit.time and not has_reason_to_end):
        status = "time-limit"
    iterations = iterations_of(infos if status == "ok" else within, is_cut_short=status != "ok")
    return SearchResult(
        value=value,
        move=position.move(str(move)),
        nodes=nodes,
        probes=0,
        seconds=seconds,
        depth=iterations[-1].depth if iterations else None,
        researches=0,
        status=status,
        iterations=iterations,
    )
