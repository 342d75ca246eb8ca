"""What every request passes first: where it comes from, its token, then the size and the form of its body."""

import json
import logging
from collections.abc import Callable, Collection
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from autopilot.errors import InputError
from autopilot.gateway.sessions import Sessions
from autopilot.gateway.setup import Refusal, Setup, SetupBroken
from autopilot.preflight.loading.documents import MIB, parse_json

MAX_BODY_BYTES = MIB
MCP_PATH = "/mcp"
OPENAPI_PATH = "/openapi.json"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_HEADERS = {HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"}, HTTPStatus.TOO_MANY_REQUESTS: {"Retry-After": "5"}}

log = logging.getLogger(__name__)


def refusal_response(refusal: Refusal) -> JSONResponse:
    return JSONResponse({"error": str(refusal)}, refusal.status, _HEADERS.get(refusal.status))


def replaying(body: Any, receive: Receive) -> Receive:
    """Gives the next reader this body, as JSON."""
    unread = [b"" if body is None else json.dumps(body, ensure_ascii=False).encode()]

    async def replay() -> Message:
        return {"type": "http.request", "body": unread.pop()} if unread else await receive()

    return replay


def _origin(url: str) -> tuple[str, str, int | None] | None:
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        return None
    host = "localhost" if parts.hostname in _LOOPBACK else parts.hostname
    return (parts.scheme, host, port) if host else None


class Door:
    """A session's token opens only the MCP endpoint, and a principal's token opens only the API."""

    def __init__(self, app: ASGIApp, setup: Callable[[], Setup], sessions: Sessions, urls: Collection[str]) -> None:
        self.app, self.setup, self.sessions = app, setup, sessions
        self.origins = set(filter(None, map(_origin, urls)))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == OPENAPI_PATH:
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        try:
            self._check_origin(request)
            await run_in_threadpool(self._identify, request)
            body = request.state.body = await _json_body(request)
        except Refusal as refusal:
            return await refusal_response(refusal)(scope, receive, send)
        except ClientDisconnect:
            return None
        # The body is JSON whatever the caller called it: `curl -d` calls it a form.
        headers = [pair for pair in scope["headers"] if pair[0] != b"content-type"]
        headers.append((b"content-type", b"application/json"))
        return await self.app({**scope, "headers": headers}, replaying(body, receive), send)

    def _check_origin(self, request: Request) -> None:
        """Browsers send `Origin`. It is not held against `Host`, which a page controls by rebinding its own name."""
        origins = request.headers.getlist("origin") if request.scope["path"] == MCP_PATH else []
        if any(_origin(origin) not in self.origins for origin in origins):
            raise Refusal(HTTPStatus.FORBIDDEN, "expected no `Origin` header, or the gateway's own address in it")

    def _identify(self, request: Request) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        if request.scope["path"] == MCP_PATH:
            holder = request.state.toolbox = self.sessions.toolbox(token)
        else:
            try:
                request.state.setup = self.setup()
            except SetupBroken as error:
                log.error("%s", error)
                raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "the gateway's files do not load: see its log") from None
            holder = request.state.caller = request.state.setup.config.holder(token)
        if not token or holder is None:
            raise Refusal(HTTPStatus.UNAUTHORIZED, "expected the header `Authorization: Bearer` with a known token")


async def _json_body(request: Request) -> Any:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            too_large = f"the body is larger than the limit of {MAX_BODY_BYTES // MIB} MiB"
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)
    try:
        return parse_json(bytes(body), "body").content if body else None
    except InputError as error:
        raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from None
