"""Shows how an agent run got its result, from traces alone."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

__all__ = ["connect"]


def connect(data: str | os.PathLike[str] | None = None) -> DuckDBPyConnection:
    """Open a DuckDB connection that has a plane's raw tables and models by bare name.

    It builds first if the plane or the rules changed. The connection locks nobody out, and keeps showing the models as
    they were when it opened.
    """
    from autopilot.plane.location import locate_to_read
    from autopilot.warehouse.connection import open_fresh

    return open_fresh(locate_to_read(data))
