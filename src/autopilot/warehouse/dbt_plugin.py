"""Lets plain `dbt` find a plane's warehouse, and build it under the same locks as `autopilot build`."""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar

from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from duckdb import DuckDBPyConnection

from autopilot.plane.location import locate
from autopilot.warehouse.session import building, create
from autopilot.warehouse.store import Warehouse
from autopilot.warehouse.views import literal, model_queries


class Plugin(BasePlugin):
    # Set when the wrapper runs dbt: it holds the locks already, and keeps dbt's database to itself.
    wrapper_folder: ClassVar[Path | None] = None

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.warehouse = Warehouse(locate())
        self.build = ExitStack()

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        create(self.warehouse)
        creds.path = str((self.wrapper_folder or self.warehouse.root) / Path(creds.path).name)
        if memory := os.environ.get("AUTOPILOT_MEMORY"):
            config["memory_limit"] = memory

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        conn.create_function("autopilot_begin_build", self._begin, side_effects=True)
        conn.create_function("autopilot_end_build", self._end, side_effects=True)
        # For `dbt show`, `dbt test` and the docs: the views in dbt's database may date from before the last build.
        if commit := self.warehouse.latest():
            for model, query in model_queries(self.warehouse, commit).items():
                conn.execute(f"create or replace view {model} as {query}")

    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        cursor.execute(f"set variable plane = {literal(self.warehouse.plane)}")
        cursor.execute(f"set variable warehouse = {literal(self.warehouse.root)}")
        cursor.execute("set timezone = 'UTC'")

    def _begin(self) -> bool:
        if self.wrapper_folder is None:
            project = Path(get_flags().PROJECT_DIR or ".")  # type: ignore[no-untyped-call]
            self.build.enter_context(building(self.warehouse, project))
        return True

    def _end(self, commit_json: str) -> bool:
        with self.build:
            if commit := json.loads(commit_json):
                self.warehouse.publish(commit)
        return True
