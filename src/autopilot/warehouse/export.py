"""Copies the marts out for a BI tool. An export is written beside its place, and moves there once it is whole."""

import shutil
from pathlib import Path

import duckdb

from autopilot.errors import InputError
from autopilot.plane.location import Named, locate_to_read
from autopilot.text import one_line
from autopilot.warehouse.connection import open_fresh
from autopilot.warehouse.program import compiled, literal
from autopilot.warehouse.project import Project
from autopilot.warehouse.scratch import abandoned, scratch_folder
from autopilot.warehouse.team import TEAM

FORMAT = 1
_STAMP = "autopilot.export"
_SCRATCH = ".autopilot-export-"
_DATABASES = (".duckdb", ".ddb", ".db")


def export_marts(data: Named, out: str, *, force: bool = False) -> list[str]:
    """Returns the tables' names. All are from one build."""
    if "://" in out:
        raise InputError(f"--out {out}: export to a local path, and upload that.")
    if Path(out).suffix.lower() in (".parquet", ".csv", ".json", ".xlsx", ".sqlite"):
        raise InputError(f"--out {out}: name a file that ends in .duckdb, or a folder for one Parquet file a mart.")
    target, is_database = Path(out).expanduser().resolve(), Path(out).suffix.lower() in _DATABASES
    for folder in (target.parent, target):
        _tidy(folder)
    _check_place(target, is_database, force)
    plane = locate_to_read(data)
    with open_fresh(plane) as connection:
        views = {name for (name,) in connection.execute("show tables").fetchall()}
        program = compiled(Project.named())
        marts = sorted(
            name for name in views & program.keys() if program[name]["path"].startswith(("models/marts/", TEAM))
        )
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(_SCRATCH, target.parent) as folder:
            staged = folder / "new"
            try:
                connection.execute(f"set temp_directory = {literal(folder / 'spilled')}")
                (_write_database if is_database else _write_parquet)(connection, marts, staged)
            except duckdb.Error as error:
                raise InputError(
                    f"{target} is as it was, since the export failed: {one_line(str(error), 400)}"
                ) from error
            _check_place(target, is_database, force)
            _move(staged, target)
    return marts


def _write_database(connection: duckdb.DuckDBPyConnection, marts: list[str], path: Path) -> None:
    # A BI tool's driver is often older than our DuckDB.
    connection.execute(f"attach {literal(path)} as exported (storage_version 'v1.0.0')")
    for mart in marts:
        connection.execute(f'create table exported."{mart}" as from memory."{mart}"')
        connection.execute(f"""comment on table exported."{mart}" is '{_STAMP} {FORMAT}'""")
    connection.execute("checkpoint exported; detach exported")


def _write_parquet(connection: duckdb.DuckDBPyConnection, marts: list[str], folder: Path) -> None:
    folder.mkdir()
    options = f"format parquet, compression zstd, kv_metadata {{'{_STAMP}': '{FORMAT}'}}"
    for mart in marts:
        connection.execute(f'copy (from "{mart}") to {literal(folder / f"{mart}.parquet")} ({options})')


def _check_place(target: Path, is_database: bool, force: bool) -> None:
    if is_database and Path(f"{target}.wal").exists():  # DuckDB would replay it into the new file
        raise InputError(f"{target}.wal holds a program's unsaved changes. Close that program, or name another file.")
    if not target.exists() or (not is_database and target.is_dir() and not any(target.iterdir())):
        return
    if not (_is_our_database(target) if is_database else _is_our_folder(target)):
        raise InputError(f"{target} holds something other than an export, or is in use. Name another place with --out.")
    if not force:
        raise InputError(f"{target} holds an earlier export. Replace it with --force, or name another place.")


def _is_our_database(path: Path) -> bool:
    comments = "select comment from duckdb_tables() union all select comment from duckdb_views() where not internal"
    try:
        with duckdb.connect(path, read_only=True, config={"autoinstall_known_extensions": False}) as connection:
            return all((comment or "").startswith(_STAMP) for (comment,) in connection.execute(comments).fetchall())
    except duckdb.Error:
        return False


def _is_our_folder(folder: Path) -> bool:
    import pyarrow.parquet as pq

    try:
        files = [path for path in folder.iterdir() if path.name != ".DS_Store"]
        return all(_STAMP.encode() in (pq.read_metadata(path).metadata or {}) for path in files)
    except (OSError, ValueError):
        return False


def _move(staged: Path, target: Path) -> None:
    """A folder cannot replace another in one step, so the old one stands aside, and comes back if need be."""
    try:
        if target.is_dir():
            staged.with_name("aside").mkdir()
            target.rename(staged.with_name("aside") / target.name)
        staged.replace(target)
    finally:
        _bring_back(staged.parent)


def _bring_back(scratch: Path) -> None:
    for old in scratch.glob("aside/*"):
        if (scratch / "new").exists() and not (scratch.parent / old.name).exists():
            old.rename(scratch.parent / old.name)


def _tidy(folder: Path) -> None:
    """Undo the exports that were killed in this folder."""
    for scratch in abandoned(_SCRATCH, folder):
        _bring_back(scratch)
        shutil.rmtree(scratch, ignore_errors=True)
