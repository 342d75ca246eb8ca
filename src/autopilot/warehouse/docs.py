"""dbt's documentation site, as one page."""

import json
import re
import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import duckdb

from autopilot.errors import InputError
from autopilot.warehouse.build import build, scratch_plane
from autopilot.warehouse.dbt_copy import dbt_copy
from autopilot.warehouse.manifest import for_analysts
from autopilot.warehouse.program import compiled
from autopilot.warehouse.project import Project
from autopilot.warehouse.store import Warehouse
from autopilot.warehouse.views import model_queries

# Where the site's script selects all that is upstream and downstream of a model, for its lineage graph.
_WHOLE_LINEAGE = re.compile(r'''(\.include=|"snapshot"\],\w+\.resource_type\)\?)"\+"\+([\w.]+)\+"\+"''')


def docs_page(plane: Path) -> bytes:
    """The page describes the models and holds no run, so it is made from an empty plane with this plane's rules."""
    project = Project.named()
    with scratch_plane(rules_of=plane) as empty, dbt_copy(project) as dbt:
        with duckdb.connect(dbt.target / "autopilot.duckdb") as catalogued:
            for model, query in model_queries(Warehouse(empty), build(empty), compiled(project)).items():
                catalogued.execute(f'create view "{model}" as {query}')
        dbt.run(["docs", "generate"], {})
        manifest, catalog = (json.loads((dbt.target / f"{name}.json").read_bytes()) for name in ("manifest", "catalog"))
        data = {"MANIFEST": for_analysts(manifest), "CATALOG": catalog}
        # A whole lineage is a hundred boxes, too small to read. The graph's `--select` still gives it.
        site = _WHOLE_LINEAGE.sub(r'\1"2+"+\2+"+1"', (dbt.target / "index.html").read_text(encoding="utf-8"))
        # The places that `dbt docs generate --static` fills. With `<` escaped, no text can end the script.
        return re.sub(
            r'"(MANIFEST|CATALOG)\.JSON INLINE DATA"',
            lambda place: json.dumps(data[place[1]]).replace("<", r"\u003c"),
            site,
        ).encode()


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
