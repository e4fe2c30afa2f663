"""Only the page itself may talk to the server, and not another site open in the same browser."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from moveorder.web.answers import as_json

# Any port, so that the page also works through an SSH tunnel.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope["method"], Headers(scope=scope))
        app = as_json({"error": refusal}, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)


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
