"""Messages come with a newer reader, and go with `--no-messages` and `forget`."""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import zstandard
from ingest.made_up import Stored, at, index_of, load, says, table, transcript

from autopilot.ingest import ingest, store
from autopilot.ingest.forget import forget
from autopilot.ingest.model import Run
from autopilot.ingest.storing.index import log_key
from autopilot.plane.marks import Mark, Marks

RELEASE = Path(__file__).parents[2] / "fixtures/release-0.1.0"
PROMPT = "Mend the xylophone"
ASKED = {"type": "user", "sessionId": "s1", "uuid": "p", "parentUuid": None, "timestamp": at(0)}
ASKED["message"] = {"role": "user", "content": PROMPT}
SESSION = [ASKED, *transcript("ls"), says([{"type": "text", "text": "It plays again."}], 1)]
FORK = [line | {"sessionId": "s2"} for line in SESSION] + transcript("pwd", session="s2", start=5)


def everything_in(plane):
    """As text. Space that the index has freed is there too, as far as it still holds a whole part."""
    held = [str(pq.ParquetFile(path).read().to_pylist()) for path in plane.rglob("*.parquet")]
    raw = b"".join(path.read_bytes() for path in (plane / "_ingest").rglob("*") if path.is_file())
    for frame in raw.split(zstandard.FRAME_HEADER)[1:]:
        held.append(str(zstandard.ZstdDecompressor().decompressobj().decompress(zstandard.FRAME_HEADER + frame)))
    return " ".join([*held, str(raw)])


def test_no_messages_leaves_no_prompt_in_the_tables_the_index_or_the_warehouse(tmp_path):
    before = load(tmp_path, {"a.jsonl": SESSION, "copy.jsonl": SESSION, "fork.jsonl": FORK})
    built = before.plane / "_warehouse/tables/1.run_messages"
    built.mkdir(parents=True)
    shutil.copy(next(before.plane.glob("messages/*/*.parquet")), built)
    assert PROMPT in everything_in(before.plane)
    summary = ingest(tmp_path / "logs/a.jsonl", before.plane, messages=False)
    assert (PROMPT in everything_in(before.plane), summary.with_messages) == (False, 0)
    after = Stored(before.plane)
    assert (after.of("tool_input"), after.runs[0]["final_text"]) == (["ls", "pwd"], "It plays again.")
    assert [run["messages_left_out"] for run in after.runs] == [True, True]
    assert load(tmp_path, messages=True) == before


def test_no_messages_holds_for_later_logs_and_ready_made_runs_until_it_is_undone(tmp_path):
    plane = load(tmp_path, {"a.jsonl": transcript("ls", session="s0", start=20)}, messages=False).plane
    load(tmp_path, {"b.jsonl": SESSION})
    (made := Run("made")).say("user", PROMPT)
    store([made], plane)
    assert PROMPT not in everything_in(plane)
    load(tmp_path, messages=True)
    load(tmp_path, {"c.jsonl": [says([{"type": "text", "text": "Hello."}], 9, "s9")]})
    assert {row["run_id"] for row in table(plane, "messages")} == {"s1", "s9"}


def test_no_messages_counts_the_other_runs_that_still_have_some(tmp_path):
    other = [says([{"type": "text", "text": "Hello."}], 9, "s9")]
    plane = load(tmp_path, {"a.jsonl": SESSION, "b.jsonl": other}).plane
    assert ingest(tmp_path / "logs/a.jsonl", plane, messages=False).with_messages == 1


def test_forgetting_a_run_takes_its_messages_and_requests_from_its_fork_too(tmp_path):
    plane = load(tmp_path, {"a.jsonl": SESSION, "fork.jsonl": FORK}).plane
    forget(plane, ["s1"], [])
    left = everything_in(plane)
    assert (PROMPT in left, "It plays again." in left) == (False, False)
    assert [(row["run_id"], row["input_tokens"]) for row in table(plane, "requests")] == [("s2", 100)]


def released(folder):
    shutil.copytree(RELEASE / "plane", folder / "plane")
    shutil.copytree(RELEASE / "logs", folder / "logs")
    (folder / "logs/peeks.jsonl").unlink()
    return Stored(folder / "plane")


def check_upgraded(before, after):
    def others(rows):
        return [row for row in rows if row["run_id"] != "honest"]

    assert (others(after.runs), others(after.spans)) == (others(before.runs), others(before.spans))
    assert (after.tokens, after.of("run_id", "tool_input")) == (before.tokens, before.of("run_id", "tool_input"))
    asked = [(row["run_id"], row["text"]) for row in table(after.plane, "messages") if row["role"] == "user"]
    assert asked == [("honest", "Fix the fines.")]


def test_a_released_plane_gains_messages_and_keeps_the_runs_whose_logs_are_gone(tmp_path):
    before = released(tmp_path)
    with index_of(before.plane) as db, db:
        moved = log_key(str(tmp_path / "logs/honest.jsonl")), log_key("/srv/example/logs/honest.jsonl")
        for name in ("logs", "parts"):
            assert db.execute(f"update {name} set log = ? where log = ?", moved).rowcount == 1
    check_upgraded(before, load(tmp_path))


def test_so_it_does_if_the_logs_have_moved(tmp_path):
    before = released(tmp_path)
    check_upgraded(before, load(tmp_path))


def test_a_run_that_a_newer_reader_names_differently_is_there_once(tmp_path, monkeypatch):
    from autopilot.ingest.reading import read

    seal = read.seal

    def renamed(run):
        run.run_id, run.shares = "older-name", []
        return seal(run)

    with monkeypatch.context() as patch:
        patch.setattr("autopilot.ingest.pipeline.READERS_VERSION", 1)
        patch.setattr(read, "seal", renamed)
        assert load(tmp_path, {"a.jsonl": SESSION}).run["run_id"] == "older-name"
    Marks(tmp_path / "plane").add([Mark("older-name", "local", "cheated")])
    assert load(tmp_path).run["run_id"] == "s1"
    assert list(Marks(tmp_path / "plane").current) == [("s1", "local")]
