"""Brings a plane's warehouse up to date: by replaying compiled SQL, or through dbt."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from autopilot.errors import InputError
from autopilot.plane.first_logs import what_to_ingest
from autopilot.plane.rules import rule_files
from autopilot.progress import shown_progress
from autopilot.warehouse.dbt_copy import dbt_copy
from autopilot.warehouse.freshness import fresh_commit
from autopilot.warehouse.program import compiled
from autopilot.warehouse.project import Project
from autopilot.warehouse.replay import replay
from autopilot.warehouse.scratch import scratch_folder
from autopilot.warehouse.session import Build, building
from autopilot.warehouse.store import PRIVATE, Commit, Warehouse


def build(
    plane: Path,
    *,
    full_refresh: bool = False,
    target: str = "duckdb",
    only_if_stale: bool = False,
    uri: str | None = None,
) -> Commit:
    """With `only_if_stale`, what any engine built will do, and the user is told of the wait.

    `uri` is the bucket that the plane mirrors. Spark reads that, since its executors cannot see the mirror.
    """
    if not plane.is_dir():
        raise InputError(f"{plane}: no data plane there. Name one with --data, or make one. {what_to_ingest(plane)}")
    if target == "spark" and not find_spec("pyspark"):
        raise InputError("--target spark needs the `spark` extra: pip install '.[spark]' in the checkout.")
    warehouse, project = Warehouse(plane), Project.named()
    with building(warehouse):
        fresh = None if full_refresh else fresh_commit(warehouse, project)
        if fresh and (only_if_stale or fresh["engine"] == target):
            return fresh | {"recomputed_runs": 0}
        if only_if_stale:
            print("Building the models…", file=sys.stderr)
        this = Build(warehouse, project, compiled(project), engine=target, full_refresh=full_refresh)
        if full_refresh or target != "duckdb":
            # Tests and gold sets check the project and not the plane. Plain `dbt build` runs them.
            with dbt_copy(project) as dbt:
                data = uri if uri and target == "spark" else str(plane)
                places = {"AUTOPILOT_DATA": data, "AUTOPILOT_PLAN": json.dumps(this.plan())}
                dbt.run(["run", "--exclude=path:models/gold", "--no-write-json"], places, target)
        else:
            with shown_progress() as progress:
                replay(this, progress)
        return this.commit()


@contextmanager
def scratch_plane(rules_of: Path | None = None) -> Iterator[Path]:
    """An empty plane that is deleted afterwards, with its own warehouse whatever $AUTOPILOT_WAREHOUSE says."""
    with scratch_folder("autopilot-plane-") as plane:
        (plane / "_warehouse").mkdir()
        (plane / "_warehouse" / PRIVATE).touch()
        for rules in rule_files(rules_of) if rules_of else ():
            shutil.copy(rules, plane)
        yield plane
