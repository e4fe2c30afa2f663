"""Answers as JSON, and long work as a stream of lines that ends when the page stops listening."""

import asyncio
import json
import logging
from concurrent.futures import Executor
from typing import Protocol

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from moveorder.errors import InputError, MissingExtraError
from moveorder.web.catalogue import Json

PROGRESS_SECONDS = 0.1


class Work(Protocol):
    def run(self) -> Json: ...
    def progress(self) -> Json: ...
    def stop(self) -> None: ...


def as_json(content: Json, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def complaint(error: BaseException) -> tuple[Json, int]:
    """What to tell the page, and the status. Other faults, as a plug-in's, are also logged."""
    if isinstance(error, InputError | MissingExtraError):
        return {"error": str(error)}, 400
    logging.getLogger(__name__).error("A request failed", exc_info=error)
    return {"error": f"{type(error).__name__}: {error}"}, 500


class Stream(Response):
    """Lines of {"progress": ...}, then one of {"result": ...} or {"error": ...}."""

    def __init__(self, work: Work, executor: Executor) -> None:
        super().__init__()
        self._work, self._executor = work, executor

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def say(content: Json, more: bool) -> None:
            line = f"{json.dumps(content)}\n".encode()
            await send({"type": "http.response.body", "body": line, "more_body": more})

        async def disconnection() -> Json:
            while (await receive())["type"] != "http.disconnect":
                pass
            return {}

        done = asyncio.wrap_future(self._executor.submit(self._work.run))
        gone = asyncio.ensure_future(disconnection())
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while True:
                await asyncio.wait(
                    [done, gone], timeout=PROGRESS_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                if done.done() or gone.done():
                    break
                await say({"progress": self._work.progress()}, more=True)
            if done.done():
                error = done.exception()
                await say(complaint(error)[0] if error else {"result": done.result()}, more=False)
        finally:
            gone.cancel()
            if done.cancel():
                self._work.stop()
