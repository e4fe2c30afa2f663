"""The routes, which may change with the page. Long work is answered by a stream of lines."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from moveorder.config.sections import Section
from moveorder.errors import InputError, MissingExtraError
from moveorder.web import arranging, boards, limits, records, requests, trees
from moveorder.web.catalogue import Catalogue, Json
from moveorder.web.knowledge import Knowledge
from moveorder.web.lines import Line
from moveorder.web.thinking import Thinking, build_player

PROGRESS_SECONDS = 0.1
STATIC = Path(__file__).parent / "static"
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

Asked = TypeVar("Asked", bound=Section)
Work = Thinking | trees.TreeWork[Any]


def create_app(catalogue: Catalogue, knowledge: Knowledge) -> Starlette:
    searches = ThreadPoolExecutor(limits.SEARCHES, "search")

    def route(name: str, form: type[Asked], handle: Callable[[Asked], Json | Work]) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                answer = await run_in_threadpool(handle, form.read(await _read_json(request)))
            except Exception as error:
                return _as_json(*_complaint(error))
            if isinstance(answer, dict):
                return _as_json(answer)
            return StreamingResponse(_lines(answer, searches), media_type="application/x-ndjson")

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    def line(asked: requests.OfPosition) -> Line:
        return Line(catalogue.rules(asked.game), asked)

    def describe(asked: requests.OfGame) -> Json:
        rules = catalogue.rules(asked.game)
        return catalogue.describe(rules) | knowledge.sizes(rules)

    def check_agent(asked: requests.OfAgent) -> Json:
        build_player(asked.agent, catalogue.rules(asked.game), catalogue, knowledge)
        return {}

    of_tree = partial(trees.TreeWork, catalogue=catalogue, forest={})
    routes = [
        route("overview", Section, lambda _: catalogue.overview()),
        route("game", requests.OfGame, describe),
        route("view", requests.View, lambda asked: boards.view(line(asked), asked)),
        route("arrange", requests.Arrange, lambda a: arranging.arrange(catalogue.rules(a.game), a)),
        route("save", requests.Save, lambda asked: records.save(line(asked), asked)),
        route("load", requests.Load, lambda a: records.load(catalogue, a)),
        route("teach", requests.OfRecord, lambda asked: knowledge.teach(line(asked), asked)),
        route("agent", requests.OfAgent, check_agent),
        route("think", requests.Think, lambda asked: Thinking(asked, catalogue, knowledge)),
        route("tree/depth", requests.OfTree, lambda asked: trees.fitting_depth(asked, catalogue)),
        route("tree", requests.OfTree, lambda asked: of_tree(trees.overview, asked)),
        route("tree/chart", requests.Chart, lambda asked: of_tree(trees.chart, asked)),
        route("tree/children", requests.Node, lambda asked: of_tree(trees.children, asked)),
        route("tree/board", requests.Node, lambda asked: of_tree(trees.board, asked)),
        route("tree/heat", requests.Heat, lambda asked: of_tree(trees.heat, asked)),
        *(_file(path) for path in STATIC.iterdir() if path.suffix in MEDIA_TYPES),
    ]
    return Starlette(routes=routes)


def _file(path: Path) -> Route:
    """A route for each file, so that no part of a request ever becomes a path."""

    def endpoint(_: Request) -> Response:
        return Response(path.read_bytes(), media_type=MEDIA_TYPES[path.suffix])

    return Route("/" if path.name == "index.html" else f"/{path.name}", endpoint)


async def _read_json(request: Request) -> object:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.REQUEST_BYTES:
                raise InputError(f"a request has at most {limits.REQUEST_BYTES:,} bytes")
        return json.loads(body)
    except InputError:
        raise
    except (ValueError, RecursionError, ClientDisconnect):
        raise InputError("the request is not JSON") from None


def _as_json(content: Json, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def _complaint(error: BaseException) -> tuple[Json, int]:
    """What to tell the page, and the status. Other faults, as a plug-in's, are also logged."""
    if isinstance(error, InputError | MissingExtraError):
        return {"error": str(error)}, 400
    logging.getLogger(__name__).error("A request failed", exc_info=error)
    return {"error": f"{type(error).__name__}: {error}"}, 500


async def _lines(work: Work, executor: Executor) -> AsyncIterator[str]:
    """Progress, and then the result or an error. The work ends if the page stops listening."""
    done = asyncio.wrap_future(executor.submit(work.run))
    try:
        while not (await asyncio.wait([done], timeout=PROGRESS_SECONDS))[0]:
            yield json.dumps({"progress": work.progress()}) + "\n"
        error = done.exception()
        yield json.dumps(_complaint(error)[0] if error else {"result": done.result()}) + "\n"
    finally:
        if done.cancel():
            work.stop()
