"""Serving on the loopback interface: to the page, and to no other site in the same browser."""

import os
import re
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from moveorder.errors import InputError
from moveorder.web.app import create_app
from moveorder.web.catalogue import Catalogue
from moveorder.web.knowledge import Knowledge

LOOPBACK = "127.0.0.1"
# Any port, so that the page also works through an SSH tunnel.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"cannot listen on port {port}: {os.strerror(error.errno or 0)}. Choose one with --port"
        ) from None
    # Connections inherit this. Without it, each small answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def create_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        partial(_guard, app),
        interface="asgi3",
        headers=list(_HEADERS.items()),
        log_level="critical",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        limit_concurrency=200,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


def serve(catalogue: Catalogue, knowledge: Knowledge, port: int, opens_browser: bool) -> None:
    server = create_server(create_app(catalogue, knowledge))
    with listen(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(address, flush=True)
        print("Open that address in a browser. Ctrl-C ends the server.", file=sys.stderr)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])


async def _guard(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    if refusal := _refusal(scope["method"], Headers(scope=scope)):
        app = JSONResponse({"error": refusal}, 403)
    await app(scope, receive, send)


def _refusal(method: str, headers: Headers) -> str | None:
    host = headers.get("host", "").lower()
    if not _LOCAL_HOST.fullmatch(host):
        return "this server answers only as localhost or 127.0.0.1"
    if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        return "this server answers only its own page"
    # A form on another site can post anything but JSON.
    if method == "POST" and headers.get("content-type", "").split(";")[0] != "application/json":
        return "a request is application/json"
    return None
