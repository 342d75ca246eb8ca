"""Serves a review on loopback, to the one browser that was given its address."""

import secrets
import sys
from datetime import datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs

import duckdb
import msgspec

from autopilot.errors import InputError
from autopilot.review.session import Session
from autopilot.text import one_line

_MAX_BODY = 1 << 20
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

Time = Annotated[datetime, msgspec.Meta(tz=True)]
Step = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


class Question(msgspec.Struct, tag_field="ask", tag=str.lower):
    """What the page posts. `ask` is the name of one of the kinds below."""


class Summary(Question):
    pass


class State(Question):
    since: Time | None = None


class Texts(Question):
    runs: Annotated[list[tuple[str, str]], msgspec.Meta(max_length=20)]


class Search(Question):
    words: str
    where: str


class Alike(Question):
    run: tuple[str, str]
    step: Step
    nth: Step


class Mark(Question):
    steps: list[tuple[str, str, Step | None]]
    mark: Literal["cheated", "honest", "unsure"]
    note: str | None = None
    since: Time | None = None


class Undo(Question):
    time: Time


def _answer(session: Session, body: bytes) -> Any:
    match msgspec.json.decode(body, type=Summary | State | Texts | Search | Alike | Mark | Undo):
        case Summary():
            return str(session.summary())
        case State(since):
            return session.state(since)
        case Texts(runs):
            return session.texts(runs)
        case Search(words, where):
            return session.search(words, where)
        case Alike(run, step, nth):
            return session.alike(run, step, nth)
        case Mark(steps, word, note, since):
            return session.mark(steps, word, note, since)
        case Undo(time):
            return session.undo(time)


class Server(ThreadingHTTPServer):
    session: Session

    def __init__(self, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"--port {port}: {error.strerror}. Choose another, or leave the option out.") from error
        self.token = secrets.token_urlsafe(32)
        self.hosts = {f"{name}:{self.server_port}" for name in ("127.0.0.1", "localhost")}

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/?token={self.token}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a page that is reloaded hangs up
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60

    def do_GET(self) -> None:
        self._serve()

    def do_POST(self) -> None:
        self._serve()

    def _serve(self) -> None:
        session, length = self.server.session, self.headers.get("Content-Length", "0")
        try:
            if not self._is_the_user():
                self._send(HTTPStatus.FORBIDDEN, "open the address that `autopilot review` printed last.")
            elif self.command == "GET":
                self._send(HTTPStatus.OK, session.page(), "text/html")
            elif not (length.isdecimal() and len(length) < 10 and int(length) <= _MAX_BODY):
                self._send(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"a request may have {_MAX_BODY >> 20} MB.")
            else:
                answer = _answer(session, self.rfile.read(int(length)))
                self._send(HTTPStatus.OK, msgspec.json.encode(answer), "application/json")
        except (InputError, msgspec.DecodeError, UnicodeError) as error:
            self._send(HTTPStatus.BAD_REQUEST, one_line(str(error)))
        except (OSError, duckdb.Error) as error:
            self._send(HTTPStatus.INTERNAL_SERVER_ERROR, one_line(str(error), 400))

    def _is_the_user(self) -> bool:
        """Another site can aim its own name at loopback, which `Host` shows, or post here, which `Origin` does."""
        host, (path, _, query) = self.headers.get("Host"), self.path.partition("?")
        origins = {f"http://{host}", None} if self.command == "GET" else {f"http://{host}"}
        token = parse_qs(query).get("token", [""])[0]
        is_ours = host in self.server.hosts and self.headers.get("Origin") in origins and path == "/"
        return is_ours and secrets.compare_digest(token.encode(), self.server.token.encode())

    def _send(self, status: HTTPStatus, body: bytes | str, kind: str = "text/plain") -> None:
        data = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in (_HEADERS | {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        """A line of the log would hold the token."""
