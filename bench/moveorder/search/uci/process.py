"""One running engine. python-chess drives them all on one thread."""

import asyncio
import codecs
import logging
import re
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import chess
import chess.engine
import psutil

from moveorder.errors import EngineError, SpecError, quote, shorten, told_as
from moveorder.members import registry
from moveorder.search.clocks import Clock, FlagFallError
from moveorder.search.subject import Limits
from moveorder.search.uci.budget import overrun
from moveorder.search.uci.output import Output
from moveorder.search.uci.programs import Program
from moveorder.search.uci.settings import declared_by, settings_for

START_SECONDS = 10.0  # beyond the timeout, to load what it needs
QUIT_SECONDS = 0.5
NO_DEPTH = sys.maxsize  # for play on a clock, which some engines ignore once they have a depth
_THREAD = "engines"
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")  # or another of a terminal's codes
_NO_MOVE = re.compile(r"\s*bestmove\s+\(?(a1a1|none|null)\b", re.IGNORECASE)

Answer = TypeVar("Answer")

# It warns of every line that is not UCI, such as an engine's banner.
logging.getLogger("chess.engine").addHandler(logging.NullHandler())


class _Listener(chess.engine.UciProtocol):
    def __init__(self) -> None:
        super().__init__()
        self.declared: dict[str, chess.engine.Option] = {}
        self.last_lines: deque[str] = deque(maxlen=3)
        self.on_line: Callable[[str], None] | None = None
        self.searching_since: float | None = None
        self._decoders = {fd: codecs.getincrementaldecoder("utf-8-sig")("replace") for fd in (1, 2)}

    def pipe_data_received(self, fd: int, data: Any) -> None:
        """python-chess drops a whole line for one byte that is not UTF-8."""
        super().pipe_data_received(fd, self._decoders[fd].decode(data).encode())

    def send_line(self, line: str) -> None:
        if line.startswith("go"):
            self.searching_since = time.perf_counter()
        super().send_line(line)

    def _line_received(self, line: str) -> None:
        """Before python-chess sees the line."""
        line = _COLOUR.sub("", line)
        if option := declared_by(line):
            self.declared[option.name.lower()] = option
        elif not line.lstrip().startswith("option"):
            self.error_line_received(line)
            if self.on_line:
                self.on_line(line)
            super()._line_received("bestmove 0000" if _NO_MOVE.match(line) else line)

    def error_line_received(self, line: str) -> None:
        if line.strip() and not line.startswith(("id ", "uciok", "readyok")):
            self.last_lines.append(line.strip())


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # Jupyter's default loop on Windows cannot start a process.
    loop: asyncio.AbstractEventLoop = getattr(
        asyncio, "ProactorEventLoop", asyncio.new_event_loop
    )()
    threading.Thread(target=loop.run_forever, name=_THREAD, daemon=True).start()
    return loop


def _call(work: Coroutine[Any, Any, Answer]) -> Answer:
    future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        while not wait([future], 0.25).done:  # on Windows, Ctrl-C cannot end a wait
            pass
    finally:
        future.cancel()
    return future.result()


class EngineProcess:
    """Any fault closes it, and its warden outlasts whatever kills us."""

    def __init__(self, program: Program, *, is_to_search: bool = True) -> None:
        self.program, self.is_closed, self.id_name = program, False, ""
        self.declared: dict[str, chess.engine.Option] = {}
        self._engine: _Listener | None = None
        command, folder = program.command(), registry.locate(".").absolute()
        script = [sys.executable, "-P", str(Path(__file__).with_name("warden.py"))]
        self._warden = subprocess.Popen(
            script, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0, **_in_group(0)
        )
        with self.blamed():
            _call(self._start(command, folder, is_to_search))

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        game: object,
        is_to_stop: Callable[[], bool],
        clocks: Sequence[Clock] = (),
    ) -> Output:
        """A new `game` empties the tables. `clocks` are White's and Black's."""
        with self.blamed(board):
            return _call(self._search(board, limits, game, is_to_stop, clocks))

    @contextmanager
    def blamed(self, board: chess.Board | None = None) -> Iterator[None]:
        """Any exception closes it, and python-chess's becomes ours."""
        try:
            yield
        except BaseException as error:
            said = " | ".join(self._engine.last_lines if self._engine else ())
            self.close()
            if not isinstance(error, chess.engine.EngineError):
                raise
            when = f"in the position {board.fen()}" if board else "as it started"
            cause = re.sub("illegal uci: (.*) in .*", r"it played the illegal move \1", str(error))
            last = f". Its last lines: {quote(shorten(said, 300), 400)}" * bool(said)
            raise EngineError(f"the {self.program} failed {when}: {cause}{last}") from None

    def family(self) -> list[psutil.Process]:
        """The process that we started, and those that it has."""
        assert self._engine is not None and self._engine.transport is not None
        with suppress(psutil.Error):
            first = psutil.Process(self._engine.transport.get_pid())
            return [first, *first.children(recursive=True)]
        return []

    def close(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            ended = asyncio.run_coroutine_threadsafe(self._quit(), _loop())
            if threading.current_thread().name != _THREAD:  # as the garbage collector's may be
                ended.result()

    async def _quit(self) -> None:
        if (engine := self._engine) and not engine.returncode.done():
            engine.send_line("stop\nquit")
            await asyncio.wait([engine.returncode], timeout=QUIT_SECONDS)
        self._warden.communicate()
        if engine and engine.transport:
            await asyncio.wait([engine.returncode], timeout=QUIT_SECONDS)
            engine.transport.close()

    async def _start(self, command: list[str], folder: Path, is_to_search: bool) -> None:
        timeout, group = self.program.timeout + START_SECONDS, _in_group(self._warden.pid)
        with told_as(SpecError, f"{self.program}: cannot run {command[0]}", OSError):
            transport, engine = await _Listener.popen(command, cwd=folder, **group)
        assert self._warden.stdin is not None
        self._warden.stdin.write(b"%d\n" % transport.get_pid())
        self._engine = engine
        try:
            async with asyncio.timeout(timeout):
                await engine.initialize()
                self.id_name, self.declared = engine.id.get("name", ""), engine.declared
                if is_to_search:
                    self._configure(engine)
                    await engine.ping()
        except TimeoutError:
            awaited = "readyok" if engine.initialized else "uciok"
            raise _hung(f"{awaited} did not come in {timeout:g} s") from None

    def _configure(self, engine: _Listener) -> None:
        with told_as(
            SpecError, f"engine {self.program.name}", (SpecError, chess.engine.EngineError)
        ):
            for name, value in settings_for(engine.declared, self.program.options).items():
                engine.send_line(f"setoption name {name} value {value}")

    async def _search(
        self,
        board: chess.Board,
        limits: Limits,
        game: object,
        is_to_stop: Callable[[], bool],
        clocks: Sequence[Clock],
    ) -> Output:
        engine, output, timeout = self._engine, Output(), self.program.timeout
        assert engine is not None
        began, stopped_at = time.perf_counter(), 0.0

        def consider(line: str = "") -> None:
            nonlocal began, stopped_at
            if engine.searching_since is None:
                return
            began = engine.searching_since
            output.seconds = time.perf_counter() - began
            output.read(line)
            output.overrun = output.overrun or overrun(output, limits)
            is_due = output.overrun or 0 < limits.seconds <= output.seconds or is_to_stop()
            if line.lstrip().startswith("bestmove"):
                engine.searching_since = None
            elif is_due and not stopped_at:
                stopped_at = output.seconds
                engine.send_line("stop")

        engine.on_line, engine.searching_since = consider, None
        engine.last_lines.clear()
        # Without a clock, always a depth: an engine that knows no other limit would answer at once.
        limit = chess.engine.Limit(
            depth=None if limits.depth == NO_DEPTH else limits.depth,
            nodes=limits.nodes or None,
            time=limits.seconds or None,
        )
        allowed = 0.0
        if clocks:
            white, black = clocks
            own = white if board.turn == chess.WHITE else black
            limit.white_clock, limit.white_inc = white.left, white.increment
            limit.black_clock, limit.black_inc = black.left, black.increment
            limit.remaining_moves, allowed = own.moves_to_go, own.allowed
        playing = asyncio.create_task(engine.play(board, limit, game=game))
        try:
            while not (await asyncio.wait([playing], timeout=0.01))[0]:
                consider()
                if clocks and output.seconds > allowed:
                    raise FlagFallError
                # Some engines are silent for all of their time.
                since = stopped_at or max(output.progressed_at, limits.seconds, allowed)
                if time.perf_counter() - began > since + timeout:
                    sign = "move after stop" if stopped_at else "progress"
                    raise _hung(f"it showed no {sign} for {timeout:g} s")
        finally:
            engine.on_line = None
            playing.add_done_callback(lambda task: task.cancelled() or task.exception())
        if move := playing.result().move:
            output.move = move.uci()
        elif not (
            board.is_insufficient_material() or board.is_fifty_moves() or board.is_repetition()
        ):
            raise chess.engine.EngineError("it gave no move, though there are legal ones")
        return output


def _hung(sign: str) -> chess.engine.EngineError:
    return chess.engine.EngineError(f"{sign}, so it counts as hung (see engine_timeout)")


def _in_group(leader: int) -> dict[str, Any]:
    """Outside our process group, a process hears neither Ctrl-C nor a kill of the whole job."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"process_group": leader}
