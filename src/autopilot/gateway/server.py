"""Puts the gateway's parts together on a socket."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from autopilot.errors import InputError
from autopilot.gateway.api import application
from autopilot.gateway.door import MCP_PATH
from autopilot.gateway.export import Exporter
from autopilot.gateway.ledger import Ledger
from autopilot.gateway.sessions import Sessions
from autopilot.gateway.setup import Setup
from autopilot.gateway.store import Store


@dataclass(frozen=True)
class Options:
    state: Path
    plane: Path | None
    host: str = "127.0.0.1"
    port: int = 0
    mcp_url: str | None = None
    max_running: int = 4
    max_queued: int = 200
    config: Path | None = None


@contextmanager
def serving(setup: Callable[[], Setup], options: Options) -> Iterator[tuple[str, threading.Thread]]:
    """Serve from a thread until the block ends, and then end every run. Yields the address and the thread."""
    is_v6 = ":" in options.host
    try:
        listener = socket.create_server(
            (options.host, options.port), family=socket.AF_INET6 if is_v6 else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise InputError(f"cannot listen on {options.host}, port {options.port}: {error.strerror}") from None
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
    url = f"http://{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]}"
    with listener, closing(Store(options.state)) as store:
        exporter = Exporter(store, options.plane)
        mcp_url = options.mcp_url or url + MCP_PATH
        state = (Path(f"{options.state}{ending}") for ending in ("", "-wal", "-shm"))
        files = [*state, *filter(None, [options.config, options.plane])]
        sessions = Sessions(store, exporter, mcp_url, options.max_running, options.max_queued, files)
        app = application(setup, sessions, Ledger(store, exporter), [url, mcp_url])
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield url, thread
        finally:
            sessions.close()
            server.should_exit = True
            thread.join()
