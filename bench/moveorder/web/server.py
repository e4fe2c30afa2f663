"""Serving the page on the loopback interface."""

import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette

from moveorder.errors import InputError
from moveorder.web.app import create_app
from moveorder.web.catalogue import Catalogue
from moveorder.web.knowledge import Knowledge

LOOPBACK = "127.0.0.1"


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


def create_server(app: Starlette) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            log_level="critical",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            limit_concurrency=200,
            timeout_graceful_shutdown=1,
        )
    )


def serve(catalogue: Catalogue, knowledge: Knowledge, port: int, opens_browser: bool) -> None:
    server = create_server(create_app(catalogue, knowledge))
    with listen(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(address, flush=True)
        print("Open that address in a browser. Ctrl-C ends the server.", file=sys.stderr)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])
