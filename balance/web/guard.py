"""Lets in only the browser that has the address which was printed."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_HEADERS = {
    # Vega turns its own expressions into functions. No user's text is ever part of one.
    "content-security-policy": "default-src 'none'; script-src 'self' 'unsafe-eval'; "
    "style-src 'self'; img-src data:; connect-src 'self'; frame-src 'self'; "
    "base-uri 'self'; form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    """The token is in the page's address, and begins the path of all that the page asks for.

    It is in no cookie, which a browser would send to any other port of this machine too.
    """

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        self._hosts = {f"{name}:{port}" for name in (LOOPBACK, "localhost")}
        if port == 80:
            self._hosts |= {LOOPBACK, "localhost"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] != "http":
            return
        refusal = self._refusal(HTTPConnection(scope))
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, with_headers)

    def _refusal(self, request: HTTPConnection) -> str:
        hosts, origins = request.headers.getlist("host"), request.headers.getlist("origin")
        if len(hosts) != 1 or hosts[0].lower() not in self._hosts:
            return "This page answers only under its own address."
        if any(origin.lower() != f"http://{hosts[0].lower()}" for origin in origins):
            return "This page answers no other site."
        first = request.scope["path"].removeprefix("/").partition("/")[0]
        given = first or request.query_params.get("token", "")
        if not secrets.compare_digest(given.encode(), self._token.encode()):
            return "Open the whole address that `balance serve` printed. It is new at each start."
        return ""
