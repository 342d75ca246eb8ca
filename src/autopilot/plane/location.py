"""Finds a data plane and its files."""

import os
from pathlib import Path

from autopilot.errors import InputError

TABLES = ("runs", "spans", "test_cases")


def locate(data: str | os.PathLike[str] | None = None) -> Path:
    """The plane that the user named, else the one in the environment, else `./data`. It may not exist yet."""
    named = os.fspath(data or os.environ.get("AUTOPILOT_DATA") or os.environ.get("FLIGHTDECK_DATA_URI") or "data")
    named = named.removeprefix("file://")
    if "://" in named:
        raise InputError(f"{named}: a data plane is a folder. Mount or copy the bucket, and name that folder.")
    plane = Path(named).expanduser().resolve()
    if plane.exists() and not plane.is_dir():
        raise InputError(f"{plane} is a file, and a data plane is a folder. Load logs with `autopilot ingest`.")
    return plane


def table_files(plane: Path, table: str) -> list[Path]:
    """The Parquet files of one table, in a fixed order."""
    return sorted((plane / table).glob("dt=*/[!._]*.parquet"))
