"""Shows how an agent run got its result, from traces alone."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    from duckdb import DuckDBPyConnection

    from autopilot.scanning import Given, Scan

__all__ = ["connect", "scan"]


def connect(data: str | os.PathLike[str] | None = None) -> DuckDBPyConnection:
    """Open a DuckDB connection that has a plane's raw tables and models by bare name.

    It builds first if the plane or the rules changed. The connection locks nobody out, and keeps showing the models as
    they were when it opened.
    """
    from autopilot.plane.location import locate_to_read
    from autopilot.warehouse.connection import open_fresh

    return open_fresh(locate_to_read(data))


def scan(runs: Iterable[Given], *, data: str | os.PathLike[str] | None = None) -> list[Scan]:
    """Score lists of messages, or logs by their paths, with no plane. The results are in the order of the runs.

    A list of messages gives one result, and a path one for each run in it. No run's result depends on another's. It
    follows the `rules.yml` of the plane `data`, writes only the compile cache, and can be called from threads.
    """
    from autopilot import scanning

    return scanning.scan(runs, data)
