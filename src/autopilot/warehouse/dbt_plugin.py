"""Lets plain `dbt` find a plane's warehouse, and build it under the same locks as `autopilot build`."""

import json
import os
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError

from autopilot.forgetting import finish_forget
from autopilot.plane.location import locate_to_read
from autopilot.warehouse.program import compiled, literal
from autopilot.warehouse.project import Project
from autopilot.warehouse.session import Build, building, memory_limit
from autopilot.warehouse.store import Warehouse
from autopilot.warehouse.views import model_queries


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.flags: Any = get_flags()  # type: ignore[no-untyped-call]
        self.warehouse = Warehouse(locate_to_read(self.flags.VARS.get("autopilot_data")))
        self.project = Project(root=Path(self.flags.PROJECT_DIR or ".").resolve())
        self.held = ExitStack()
        # When the wrapper runs dbt, it holds the locks, makes the plan and commits.
        self.is_plain = "AUTOPILOT_WRAPPED" not in os.environ
        if not (self.project.root / "macros/warehouse/parquet.sql").exists():
            raise DbtRuntimeError("This plugin is Autopilot's own. A project that uses the package needs none.")
        if self.is_plain:
            finish_forget(self.warehouse.plane)

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        folder = self.project.root / (self.flags.TARGET_PATH or "target")
        folder.mkdir(parents=True, exist_ok=True)
        creds.path = str(folder / Path(creds.path).name)
        if memory := memory_limit():
            config["memory_limit"] = memory

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        conn.create_function("autopilot_begin_build", self._begin, side_effects=True)
        conn.create_function("autopilot_end_build", self._end, side_effects=True)
        # For `dbt show`, `dbt test` and the docs: the views in dbt's database may date from before the last build.
        if self.is_plain and (commit := self.warehouse.latest()):
            for model, query in model_queries(self.warehouse, commit, compiled(self.project)).items():
                with suppress(duckdb.BinderException, duckdb.CatalogException):  # the model has changed since
                    conn.execute(f'create or replace view "{model}" as {query}')

    def configure_cursor(self, cursor: duckdb.DuckDBPyConnection) -> None:
        cursor.execute(f"set variable plane = {literal(self.warehouse.plane)}")
        cursor.execute("set timezone = 'UTC'")

    def _begin(self) -> str:
        self.held.enter_context(building(self.warehouse))
        full_refresh = bool(getattr(self.flags, "FULL_REFRESH", False))
        self.build = Build(self.warehouse, self.project, compiled(self.project), full_refresh=full_refresh)
        return json.dumps(self.build.plan())

    def _end(self, worked: bool) -> str:
        with self.held:
            if worked and (left_out := self.build.unwritten()):
                return f"Nothing was published, as the selection left out {left_out[0]}."
            if worked:
                self.build.commit()
        return ""
