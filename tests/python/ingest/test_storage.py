"""What is written again and what is not, and what a crash leaves."""

import resource
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import zstandard
from ingest.made_up import Stored, at, index_of, load, transcript, write
from support import autopilot, calls, query, write_rows

from autopilot.errors import InputError
from autopilot.ingest import ingest

PROGRAM = Path(sys.executable).with_name("autopilot")


def sessions(*days, commands=("ls",)):
    return {f"{n}.jsonl": transcript(*commands, session=f"s{n}", timestamp=at(0, day)) for n, day in enumerate(days)}


def stamps(plane):
    return {path: path.stat().st_mtime_ns for path in plane.glob("*/dt=*/*")}


def assert_whole(plane, sizes):
    """Each run is there once at most, and with all the spans of one of its versions."""
    stored = Stored(plane)
    spans = Counter(stored.of("run_id", "revision"))
    assert len({run["run_id"] for run in stored.runs}) == len(stored.runs)
    assert {spans[run["run_id"], run["revision"]] for run in stored.runs} <= set(sizes)


def test_only_the_files_of_a_changed_run_are_written(tmp_path):
    plane = load(tmp_path, sessions(1, 1, 2)).plane
    before = stamps(plane)
    again = load(tmp_path).summary
    assert (again.unchanged, again.written, again.run_ids) == (3, 0, ["s0", "s1", "s2"])
    assert load(tmp_path, sessions(1, 1, 2)).summary.written == 0  # saved again, and no different
    assert stamps(plane) == before
    stored = load(tmp_path, sessions(1, commands=("ls", "pwd")))
    assert stored.of("run_id") == ["s0", "s0", "s1", "s2"]
    assert {path.parent.name for path, _ in before.items() - stamps(plane).items()} == {"dt=2026-03-01"}


def test_other_labels_are_a_change(tmp_path):
    assert load(tmp_path, sessions(1), variant="a").run["variant"] == "a"
    assert load(tmp_path, variant="b").run["variant"] == "b"
    assert load(tmp_path).run["variant"] == "b"
    assert load(tmp_path, clear=["variant"]).run["variant"] is None


@pytest.mark.parametrize("deleted", ["_ingest", "runs", "spans", "spans/dt=2026-03-02"])
def test_ingesting_again_mends_a_deleted_index_or_file(tmp_path, deleted):
    before = load(tmp_path, sessions(1, 2))
    shutil.rmtree(before.plane / deleted)
    assert load(tmp_path) == before


def test_a_deleted_day_stays_deleted_when_other_logs_come(tmp_path):
    plane = load(tmp_path, sessions(1, 2)).plane
    for folder in plane.glob("*/dt=2026-03-01"):
        shutil.rmtree(folder)
    ingest([write(tmp_path / "new", transcript("ls", session="s9"))], plane)
    assert Stored(plane).of("run_id") == ["s1", "s9"]


def test_a_run_that_another_program_wrote_is_replaced_and_its_neighbours_stay(tmp_path):
    plane = tmp_path / "plane"
    write_rows(plane, "runs", [{"run_id": "s0"}, {"run_id": "s0", "source": "job"}])
    theirs = write_rows(plane, "spans", calls("s0", "old") + calls("other", "theirs"))
    columns = pq.read_schema(theirs)
    stored = load(tmp_path, sessions(1))
    assert (stored.of("tool_input"), sorted(run["source"] for run in stored.runs)) == (
        ["theirs", "ls"],
        ["job", "local"],
    )
    assert pq.read_schema(theirs) == columns


def test_many_small_ingests_do_not_make_many_files(tmp_path):
    for name, lines in sessions(*[1] * 20).items():
        ingest([write(tmp_path / name, lines)], tmp_path / "plane")
    assert (len(Stored(tmp_path / "plane").calls), len(stamps(tmp_path / "plane"))) == (20, 3 * 8)  # three tables


def test_runs_written_in_many_batches_are_the_same_as_in_one(tmp_path, monkeypatch):
    """The runs with a task wait for their trial's number, so they are written in a second round."""
    said = [{"role": "assistant", "content": "Done."}]
    for commands in (("ls",), ("ls", "pwd")):
        files = sessions(*[1] * 12, 2, 2, commands=commands)
        files["trials.jsonl"] = [{"task": "a", "id": n, "messages": said} for n in range(3)]
        expected = load(tmp_path, files)
        with monkeypatch.context() as patch:
            patch.setattr("autopilot.ingest.storing.settle.BATCH_BYTES", 0)
            assert load(tmp_path, plane=tmp_path / "batched") == expected
    assert len(expected.runs) == 14 + 3
    assert not (tmp_path / "batched/_ingest/tmp").exists()


def test_a_newer_index_or_file_is_refused(tmp_path):
    plane = load(tmp_path, sessions(1)).plane
    (path,) = plane.glob("runs/*/*")
    pq.write_table(pq.ParquetFile(path).read().replace_schema_metadata({"autopilot.columns": "99"}), path)
    with pytest.raises(InputError, match="newer format"):
        load(tmp_path)
    with index_of(plane) as db:
        db.execute("pragma user_version = 99")
    with pytest.raises(InputError, match="newer Autopilot"):
        load(tmp_path)


# Sends itself SIGKILL just before its nth rename or deletion in the plane's tables.
DYING = """
import os, sys
from autopilot.ingest import ingest
left = int(sys.argv[3])
def watch(event, args):
    global left
    if event in ("os.rename", "os.remove") and "dt=" in str(args):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), 9)
sys.addaudithook(watch)
ingest([sys.argv[1]], sys.argv[2])
"""


@pytest.mark.slow
def test_a_kill_between_any_two_renames_leaves_whole_runs_and_a_rerun_completes(tmp_path):
    start = load(tmp_path, sessions(1, 1)).plane
    finished = load(tmp_path, sessions(1, commands=("ls", "pwd")), tmp_path / "finished")
    for renames in count():
        plane = shutil.copytree(start, tmp_path / str(renames))
        if subprocess.run([sys.executable, "-c", DYING, tmp_path / "logs", plane, str(renames)]).returncode == 0:
            break
        assert_whole(plane, {1, 2})
        assert "s1" in [run["run_id"] for run in Stored(plane).runs]
        assert load(tmp_path, plane=plane) == finished
        assert not (plane / "_ingest/tmp").exists()
    assert renames == 6


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """Enough logs for workers to be started."""
    folder = tmp_path_factory.mktemp("many")
    return folder / "logs", load(folder, sessions(*[1, 2, 3] * 400, commands=("ls", "pwd")))


def test_kill_9_while_workers_read_frees_the_lock_and_a_rerun_completes(many, tmp_path):
    logs, expected = many
    process = subprocess.Popen([PROGRAM, "ingest", logs, "--data", tmp_path], stdout=subprocess.DEVNULL)
    journal = tmp_path / "_ingest/index.sqlite-journal"
    while process.poll() is None and not (journal.exists() and journal.with_name("index.sqlite").stat().st_size):
        time.sleep(0.002)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert_whole(tmp_path, {2})
    assert autopilot("ingest", logs, "--data", tmp_path).returncode == 0
    assert Stored(tmp_path) == expected


def test_two_ingests_at_once(many, tmp_path):
    logs, expected = many
    both = [subprocess.Popen([PROGRAM, "ingest", logs, "--data", tmp_path], stdout=subprocess.DEVNULL) for _ in "ab"]
    assert [process.wait() for process in both] == [0, 0]
    assert Stored(tmp_path) == expected


def test_a_disk_that_takes_no_more_is_a_clear_error_and_a_rerun_completes(many, tmp_path):
    logs, expected = many
    done = subprocess.run(
        [PROGRAM, "ingest", logs, "--data", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert_whole(tmp_path, {2})
    assert Stored(tmp_path, ingest([logs], tmp_path)) == expected


def test_a_half_published_plane_builds_and_forget_reaches_all_that_was_built(tmp_path):
    fork = [line | {"sessionId": "s5"} for line in transcript("zebra-plan")] + transcript("pwd", session="s5", start=3)
    plane = load(tmp_path, {"a": transcript("zebra-plan"), "b": fork}).plane
    ingest([write(tmp_path / "c", transcript("zebra-too", session="s7"))], plane, experiment="e")
    write(tmp_path / "logs/b", fork + transcript("make", session="s5", start=4))
    subprocess.run([sys.executable, "-c", DYING, tmp_path / "logs", plane, "1"])  # new spans beside the old ones
    counts = "select run_id, tool_calls from process_metrics order by 1"
    assert [tuple(row.values()) for row in query(plane, counts)] == [("s1", 1), ("s5", 1), ("s7", 1)]

    missing = autopilot("forget", "s1", "typo", "--data", plane)
    assert (missing.returncode, "no run typo" in missing.stderr) == (2, True)
    done = autopilot("forget", "s1", "--experiment", "e", "--data", plane)
    assert (done.returncode, done.stdout.startswith("Removed 2 runs")) == (0, True), done.stderr
    for path in plane.rglob("*.parquet"):
        assert "zebra-" not in repr(pq.ParquetFile(path).read().to_pylist()), path
    with index_of(plane) as db:
        assert not any(b"zebra-" in zstandard.decompress(body) for (body,) in db.execute("select body from bodies"))
    assert [tuple(row.values()) for row in query(plane, counts)] == [("s5", 2)]
    assert load(tmp_path).of("run_id") == ["s1", "s5", "s5"]  # its log was named again
