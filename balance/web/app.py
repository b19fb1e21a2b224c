"""The page's addresses. Each hands its work to the desk, or reads what has been posted."""

import asyncio
import json
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from balance import report
from balance.errors import BalanceError
from balance.inputs.text_files import MOST_BYTES
from balance.web.desk import Action, Desk
from balance.web.guard import Guard
from balance.web.session import Session

_STATIC = Path(__file__).with_name("static")
_VENDOR = Path(report.__file__).parent / "html" / "vendor"
_TYPES = {".js": "text/javascript", ".css": "text/css"}
"""Windows may have others in its registry, with which a browser would not run the scripts."""
_MOST_REQUEST_BYTES = 200_000
_POLL_SECONDS, _BUSY_SECONDS, _IDLE_SECONDS = 0.015, 0.4, 15.0
_REPORT_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        """In ASCII, as text from a browser may hold half a character."""
        return json.dumps(content, allow_nan=False).encode()


class _TooLarge(Exception):
    pass


async def _body(request: Request, most: int) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > most:
            raise _TooLarge
    return bytes(body)


class Site:
    def __init__(self, desk: Desk, session: Session, token: str) -> None:
        self._desk, self._bulletin, self._shelf = desk, session.bulletin, session.shelf
        self._index = (_STATIC / "index.html").read_text("utf-8").replace("{token}", token)
        self._static = {
            file.name: (file.read_bytes(), _TYPES[file.suffix])
            for file in (*_STATIC.iterdir(), *_VENDOR.iterdir())
            if file.suffix in _TYPES
        }
        self._token = token
        self.is_closing = False

    def app(self, port: int) -> ASGIApp:
        within = [
            Route("/static/{name}", self._asset),
            Route("/news", self._news),
            Route("/files/{number:int}", self._file),
            Route("/do/{action}", self._do, methods=["POST"]),
            Route("/drop", self._drop, methods=["POST"]),
        ]
        routes = [Route("/", self._page), Mount(f"/{self._token}", routes=within)]
        return Guard(Starlette(routes=routes), self._token, port)

    async def _page(self, request: Request) -> Response:
        return HTMLResponse(self._index)

    async def _asset(self, request: Request) -> Response:
        if found := self._static.get(request.path_params["name"]):
            return Response(found[0], media_type=found[1])
        return PlainTextResponse("Not Found", 404)

    async def _news(self, request: Request) -> Response:
        """Waits until there is some, or it is time to say how the work goes."""
        typed, began = request.query_params.get("since", ""), time.monotonic()
        since = int(typed) if typed.isascii() and typed.isdecimal() and len(typed) < 18 else 0
        while self._bulletin.revision == since and not self.is_closing:
            patience = _BUSY_SECONDS if self._bulletin.read_progress else _IDLE_SECONDS
            if time.monotonic() - began > patience:
                break
            await asyncio.sleep(_POLL_SECONDS)
        return _Json(self._bulletin.since(since))

    async def _file(self, request: Request) -> Response:
        found = self._shelf.get(request.path_params["number"])
        if found is None:
            return PlainTextResponse("That is no longer kept. Ask for it again.", 404)
        name, content = found
        if name.endswith(".html") and "save" not in request.query_params:
            return HTMLResponse(content, headers={"content-security-policy": _REPORT_POLICY})
        headers = {"content-disposition": f"attachment; filename*=utf-8''{quote(name)}"}
        return Response(content, headers=headers, media_type="application/octet-stream")

    async def _do(self, request: Request) -> Response:
        try:
            asked = json.loads(await _body(request, _MOST_REQUEST_BYTES))
        except _TooLarge:
            return _Json({"error": "That request is too large."}, 413)
        except (ValueError, RecursionError):
            return _Json({"error": "That request is not JSON."}, 400)
        return await self._ask(lambda session: session.act(request.path_params["action"], asked))

    async def _drop(self, request: Request) -> Response:
        try:
            content = await _body(request, MOST_BYTES)
        except _TooLarge:
            return _Json(
                {"error": f"That file is too large: the limit is {MOST_BYTES >> 20} MB."}, 413
            )
        return await self._ask(lambda session: session.drop(dict(request.query_params), content))

    async def _ask(self, action: Action) -> Response:
        try:
            await asyncio.wrap_future(self._desk.ask(action))
        except BalanceError as error:
            return _Json({"error": str(error)}, 400)
        return _Json({"revision": self._bulletin.revision})
