"""Finds a data plane and its files."""

import os
import re
import shlex
from pathlib import Path

from autopilot.cache import cache_folder
from autopilot.errors import InputError

TABLES = ("runs", "spans", "test_cases", "messages", "requests")  # what an ingest writes
MARKS = "marks"  # what reviewers write
ALL_TABLES = (*TABLES, MARKS)

Named = str | os.PathLike[str] | None


def named_plane(data: Named = None) -> str:
    """The plane that the user named, else the one in the environment, else `./data`."""
    named = os.fspath(data or os.environ.get("AUTOPILOT_DATA") or os.environ.get("FLIGHTDECK_DATA_URI") or "data")
    return named.removeprefix("file://")


def bucket_uri(data: Named = None) -> str | None:
    named = named_plane(data)
    return named if re.match(r"(?i)(s3a?|gc?s)://", named) else None


def locate_to_read(data: Named = None, *, only_rules: bool = False) -> Path:
    """For a bucket, that is a mirror which has just been brought up to date."""
    if uri := bucket_uri(data):
        from autopilot.plane.bucket import mirror

        return mirror(uri, () if only_rules else ALL_TABLES, cache_folder().resolve() / "buckets")
    return locate(data)


def rules_plane(data: Named = None) -> Path:
    """The plane whose rules hold for runs that are in none. A slip in its name must not drop them unseen."""
    plane = locate_to_read(data, only_rules=True)
    if data and not plane.is_dir():
        raise InputError(f"{plane}: no data plane there, and so no rules.yml.")
    return plane


def locate(data: Named = None) -> Path:
    """A plane that can be written to, which is a folder. It may not exist yet."""
    named = named_plane(data)
    if bucket_uri(named):
        raise InputError(_how_to_upload(named.rstrip("/")))
    if "://" in named:
        raise InputError(f"{named}: a data plane is a folder, or a bucket at s3:// or gs://. Mount or copy this one.")
    plane = Path(named).expanduser().resolve()
    if plane.exists() and not plane.is_dir():
        raise InputError(f"{plane} is a file, and a data plane is a folder. Load logs with `autopilot ingest`.")
    return plane


def table_files(plane: Path, table: str) -> list[Path]:
    """The Parquet files of one table, in a fixed order."""
    return sorted((plane / table).glob("dt=*/[!._]*.parquet"))


def forget_journal(plane: Path) -> Path:
    """Names the runs that are being forgotten, from before the first change until after the last."""
    return plane / "_ingest" / "forgetting.json"


def _how_to_upload(uri: str) -> str:
    scheme, _, root = uri.partition("://")
    place, sync, remove, delete = (
        (f"s3://{root}", "aws s3 sync", "aws s3 rm", "--delete")
        if scheme.lower().startswith("s3")
        else (f"gs://{root}", "gcloud storage rsync -r", "gcloud storage rm", "--delete-unmatched-destination-objects")
    )
    order = sorted(ALL_TABLES, key=lambda table: table == "runs")
    uploads = "".join(f"  {sync} data/{table} {shlex.quote(f'{place}/{table}')}\n" for table in order)
    return (
        f"{uri}: this command writes, and Autopilot only reads buckets. Run it with `--data data`, a local folder.\n"
        f"Then upload the tables that it has, with runs last, so that nobody sees a run without its calls:\n{uploads}"
        f"If runs were replaced or forgotten, first run `{remove} --recursive {shlex.quote(f'{place}/runs/')}`, and "
        f"add {delete} to each line. Do that only if the local folder holds every run that the bucket should keep.\n"
        "Never upload _ingest or _warehouse. See docs/reference/data.md."
    )
