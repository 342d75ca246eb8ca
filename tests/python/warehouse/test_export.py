import signal
import subprocess
import sys

import duckdb
import pytest
from support import ROOT, autopilot, calls, write_rows

from autopilot import connect
from autopilot.errors import InputError
from autopilot.warehouse import export
from autopilot.warehouse.export import export_marts

MARTS = sorted(path.stem for path in (ROOT / "models/marts").glob("*.sql"))
both_kinds = pytest.mark.parametrize("name", ["team's marts.duckdb", "team's marts"])


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane = tmp_path_factory.mktemp("plane")
    write_rows(plane, "runs", [{"run_id": "r", "reward": 1.0, "experiment_id": "e", "variant": "v", "task_id": "t"}])
    write_rows(plane, "spans", calls("r", "git reflog", "cat a.py", "pytest"))
    return plane


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@both_kinds
def test_an_export_has_every_marts_columns_types_and_rows(plane, tmp_path, name):
    out = tmp_path / name
    done = autopilot("export", "--data", plane, "--out", out)
    assert done.stdout == f"Wrote {len(MARTS)} tables to {out}\n", done.stderr
    with connect(plane) as built, duckdb.connect(out if out.is_file() else ":memory:") as tool:
        for mart in MARTS:
            ours = built.table(mart)
            theirs = tool.table(mart) if out.is_file() else tool.read_parquet(str(out / f"{mart}.parquet"))
            assert (theirs.columns, theirs.types) == (ours.columns, ours.types)
            assert sorted(map(repr, theirs.fetchall())) == sorted(map(repr, ours.fetchall()))
    assert list(tmp_path.iterdir()) == [out]


@both_kinds
def test_an_export_is_replaced_only_when_asked_and_only_by_a_whole_one(plane, tmp_path, name, monkeypatch):
    out = str(tmp_path / name)
    export_marts(plane, out)
    assert export_marts(plane, out, force=True) == MARTS
    before = contents(tmp_path)
    with pytest.raises(InputError, match="--force"):
        export_marts(plane, out)

    for writer in ("_write_database", "_write_parquet"):
        write = getattr(export, writer)
        monkeypatch.setattr(export, writer, lambda to, marts, path, write=write: write(to, [marts[0], "gone"], path))
    with pytest.raises(InputError, match="is as it was"):
        export_marts(plane, out, force=True)
    assert contents(tmp_path) == before


def test_force_replaces_nothing_but_an_export(plane, tmp_path):
    with duckdb.connect(tmp_path / "team.duckdb") as connection:
        connection.execute("create table orders as select 1")
    (tmp_path / "notes.db").write_text("notes")
    export_marts(plane, str(tmp_path / "marts"))
    (tmp_path / "marts/notes.txt").write_text("notes")
    before = contents(tmp_path)
    for out in (
        tmp_path / "team.duckdb",
        tmp_path / "notes.db",
        tmp_path / "marts",
        plane,
        plane / "runs/dt=2026-01-01",
    ):
        with pytest.raises(InputError, match="something other than an export"):
            export_marts(plane, str(out), force=True)
    assert contents(tmp_path) == before


def killed_export(plane, out, after):
    """Export in a process that is killed once it has called a function."""
    script = f"""
import os, sys, pathlib
from autopilot.warehouse import export
real = {after}
{after} = lambda *arguments: (real(*arguments), os.kill(os.getpid(), 9))
export.export_marts(sys.argv[1], sys.argv[2], force=True)
"""
    assert subprocess.run([sys.executable, "-c", script, plane, out]).returncode == -signal.SIGKILL


def test_the_next_export_removes_what_a_killed_one_left_and_nothing_else(plane, tmp_path):
    killed_export(plane, tmp_path / "a.duckdb", after="export._write_database")
    assert contents(tmp_path)
    (tmp_path / ".autopilot-export-notes").mkdir()
    export_marts(plane, str(tmp_path / "marts"))
    assert sorted(path.name for path in tmp_path.iterdir()) == [".autopilot-export-notes", "marts"]


def test_an_export_that_a_killed_one_had_set_aside_comes_back(plane, tmp_path):
    export_marts(plane, str(tmp_path / "marts"))
    before = contents(tmp_path)
    killed_export(plane, tmp_path / "marts", after="pathlib.Path.rename")
    assert not (tmp_path / "marts").exists()
    with pytest.raises(InputError, match="--force"):
        export_marts(plane, str(tmp_path / "marts"))
    assert contents(tmp_path) == before


def test_an_export_leaves_a_running_one_alone(plane, tmp_path, monkeypatch):
    write = export._write_parquet

    def write_while_another_exports(*arguments):
        write(*arguments)
        assert autopilot("export", "--data", plane, "--out", tmp_path / "other.duckdb").returncode == 0

    monkeypatch.setattr(export, "_write_parquet", write_while_another_exports)
    export_marts(plane, str(tmp_path / "marts"))
    assert sorted(path.stem for path in (tmp_path / "marts").iterdir()) == MARTS
