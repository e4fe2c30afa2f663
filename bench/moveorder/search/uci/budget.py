"""Holding an engine to its limits, which it may ignore: when to stop it, and what then counts."""

from itertools import pairwise, takewhile

from chess.engine import EngineError

from moveorder.games.position import Position
from moveorder.search.result import SearchResult
from moveorder.search.subject import Limits
from moveorder.search.uci.output import Info, Output, iterations_of
from moveorder_engines.core import LARGEST_EVALUATION

# An engine that keeps to a budget looks at it only now and then.
SPARE_SHARE_OF_NODES = 0.01
SPARE_SECONDS = 0.05
# An engine need not print its last count, nor begin an iteration that it cannot finish.
LEAST_SHARE_USED = 1 / 30


def overrun(output: Output, limits: Limits) -> str | None:
    """The status of a search whose latest line, or its silence since, is well past a limit."""
    if 0 < limits.seconds < output.seconds - SPARE_SECONDS:
        return "time-limit"
    if not output.infos:
        return None
    last = output.infos[-1]
    if last.depth > _depth(output, limits) + (not last.has_score):  # it may announce one more
        return "ok"
    if limits.nodes and last.nodes:
        is_long_silent = output.seconds > 2 + 20 * _seconds_for(limits.nodes, last)
        if is_long_silent or last.nodes > limits.nodes * (1 + SPARE_SHARE_OF_NODES):
            return "node-limit"
    return None


def result_of(
    output: Output, position: Position, limits: Limits, *, on_clock: bool
) -> SearchResult:
    infos, move, seconds = output.infos, output.move, output.seconds
    nodes = infos[-1].nodes if infos else 0
    for before, after in pairwise(info.nodes for info in infos):
        if after < before:
            if limits.nodes or not on_clock:  # or else no result rests on the count
                raise EngineError(
                    f"its node count restarts: it fell from {before:,} to {after:,}, where it must "
                    "be the total since `go`"
                )
            nodes += before
    if not move:  # the game is drawn by rule
        return SearchResult(0, None, nodes, 0, seconds, 0, 0, "ok")
    depth = _depth(output, limits)
    within = list(takewhile(lambda info: not _passed(info, limits._replace(depth=depth)), infos))
    if status := output.overrun:
        # When our `stop` arrived is a matter of chance, so all that lies past the limit is dropped.
        if beyond := infos[len(within) :]:
            status = _passed(beyond[0], limits._replace(depth=depth)) or status
        infos, move = _answer(output, within, position, is_timed=status == "time-limit")
        within, nodes = infos, infos[-1].nodes if infos else 0
        if status == "node-limit":
            nodes, seconds = limits.nodes, _seconds_for(limits.nodes, (beyond or within[-1:])[0])
        elif status == "ok" and infos:
            seconds = infos[-1].seconds
    elif (status := _status(output, position, limits)) == "ok":
        within = infos
    else:  # a line at the very limit is of the iteration that the limit cut
        within = [info for info in within if not 0 < limits.nodes == info.nodes]
    iterations = iterations_of(within, is_cut_short=status != "ok")
    return SearchResult(
        value=_last_value(infos),
        move=position.move(move) if move else None,
        nodes=nodes,
        probes=0,
        seconds=seconds,
        depth=iterations[-1].depth if iterations else None,
        researches=0,
        status=status,
        iterations=iterations,
    )


def _depth(output: Output, limits: Limits) -> int:
    """Some engines begin at depth 2, and some count their plies one higher."""
    return limits.depth + (output.first_depth == limits.depth + 1)


def _seconds_for(nodes: int, info: Info) -> float:
    return info.seconds * nodes / max(info.nodes, 1)


def _last_value(infos: list[Info]) -> int | None:
    return next((info.value for info in reversed(infos) if info.value is not None), None)


def _passed(info: Info, limits: Limits) -> str | None:
    if info.depth > limits.depth:
        return "ok"
    if 0 < limits.nodes < info.nodes:
        return "node-limit"
    return "time-limit" if 0 < limits.seconds < info.seconds else None


def _answer(
    output: Output, within: list[Info], position: Position, *, is_timed: bool
) -> tuple[list[Info], str | None]:
    """The lines that count after an overrun, and the move that they name."""
    legal = set(map(str, position.legal_moves()))
    named = [
        at for at, info in enumerate(output.infos) if info.value is not None and info.move in legal
    ]
    if in_time := [at for at in named if at < len(within)]:
        return within, within[in_time[-1]].move
    if is_timed:  # a busy machine can delay any engine, and the seconds show it
        earliest = output.infos[: named[0] + 1] if named else output.infos
        return earliest, earliest[-1].move if named else output.move
    if not named or output.infos[named[0]].depth > 2:
        raise EngineError("it went past its limit, and printed no `pv` to show its move within it")
    return [], None  # its first iteration took the whole budget


def _status(output: Output, position: Position, limits: Limits) -> str:
    """Of a search that the engine ended by itself."""
    depth, nodes = output.infos[-1][:2] if output.infos else (0, 0)
    if 0 < limits.nodes <= nodes:
        return "node-limit"
    if 0 < 0.9 * limits.seconds <= output.seconds:
        return "time-limit"
    is_mate = abs(_last_value(output.infos) or 0) > LARGEST_EVALUATION
    if depth >= limits.depth or is_mate or len(position.legal_moves()) == 1:
        return "ok"
    if limits.nodes and not 0 < nodes < limits.nodes * LEAST_SHARE_USED:
        return "node-limit"
    if 0 < limits.seconds * LEAST_SHARE_USED <= output.seconds:
        return "time-limit"
    return "stopped" if 0 < depth < limits.depth - 1 or limits.nodes or limits.seconds else "ok"
