"""dbt's documentation site, as one page."""

import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from autopilot.errors import InputError
from autopilot.warehouse.build import build, run_dbt, scratch_plane
from autopilot.warehouse.store import Warehouse


def docs_page(plane: Path) -> bytes:
    """The page describes the models and holds no run, so it is made from an empty plane with this plane's rules."""
    with scratch_plane(rules_of=plane) as empty:
        build(empty)
        run_dbt(empty, ["docs", "generate", "--static"])
        return (Warehouse(empty).root / "dbt" / "static_index.html").read_bytes()


def serve(page: bytes, port: int) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(page)

    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise InputError(f"port {port}: {error.strerror}. Name another with --port.") from error
    print(f"Serving the docs at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops it)", file=sys.stderr)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()
