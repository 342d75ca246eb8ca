"""Runs dbt on a plane, in a process of its own: dbt is slow to import, and takes over logging and signals."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from autopilot.errors import InputError
from autopilot.warehouse.store import PRIVATE, Commit, Warehouse

STALE_ONLY = "--only-if-stale"


def build(plane: Path, *, full_refresh: bool = False, target: str = "duckdb", only_if_stale: bool = False) -> Commit:
    if not plane.is_dir():
        raise InputError(
            f"{plane}: no data plane there. Load logs with `autopilot ingest`, or name a plane with --data."
        )
    if target == "spark" and not find_spec("pyspark"):
        raise InputError("--target spark needs the `spark` extra: pip install '.[spark]' in the checkout.")
    # Unit tests check the project and not the plane; `make test` runs them.
    arguments = ["build", "--target", target, "--exclude-resource-type", "unit_test"]
    run_dbt(plane, arguments + ["--full-refresh"] * full_refresh + [STALE_ONLY] * only_if_stale)
    warehouse = Warehouse(plane)
    if commit := warehouse.latest():
        return commit
    raise InputError(f"{warehouse.root} was removed during the build. Build again.")


def run_dbt(plane: Path, arguments: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
    # dbt's own variables, set for another project, must not steer this one.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    ours = {"AUTOPILOT_DATA": str(plane), "AUTOPILOT_WAREHOUSE": str(Warehouse(plane).root), **(environment or {})}
    command = [sys.executable, "-P", "-m", "autopilot.warehouse.dbt_process", *arguments]
    done = subprocess.run(command, env=inherited | ours, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        cause = done.stdout.strip() or f"dbt ended with status {done.returncode}"
        raise InputError(f"the build failed, and the last good tables stand: {cause}")


@contextmanager
def scratch_plane(rules_of: Path | None = None) -> Iterator[Path]:
    """An empty plane that is deleted afterwards, with its own warehouse whatever $AUTOPILOT_WAREHOUSE says."""
    with TemporaryDirectory(prefix="autopilot-") as folder:
        plane = Path(folder).resolve()
        (plane / "_warehouse").mkdir()
        (plane / "_warehouse" / PRIVATE).touch()
        for rules in rules_of.glob("rules.y*ml") if rules_of else ():
            shutil.copy(rules, plane)
        yield plane
