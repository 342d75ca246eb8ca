"""What surrounds every build, whoever started dbt: the locks before it, and the stamp and the sweep after it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from autopilot.plane.lock import locked
from autopilot.warehouse.freshness import PROJECT, inputs_digest, stamp
from autopilot.warehouse.store import Warehouse


def create(warehouse: Warehouse) -> None:
    for folder in (warehouse.tables, warehouse.commits):
        folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def building(warehouse: Warehouse, project: Path = PROJECT) -> Iterator[None]:
    create(warehouse)
    with ExitStack() as held:
        for folder in dict.fromkeys((warehouse.root, warehouse.plane)):
            held.enter_context(locked(folder))
        warehouse.sweep()
        before, digest = warehouse.latest(), inputs_digest(warehouse.plane, project)
        try:
            yield
        finally:
            if (commit := warehouse.latest()) and commit != before:
                stamp(warehouse, commit, digest)
            warehouse.sweep()
