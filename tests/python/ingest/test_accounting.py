"""What ingest says of what it did not read."""

import gzip
import json
import shutil

from ingest.made_up import index_of, load, read, transcript, trial, write
from support import autopilot


def test_unread_kinds_are_counted_and_only_work_makes_a_gap(tmp_path):
    stored = read(tmp_path, [*transcript("ls"), {"type": "weather"}, {"type": "errand", "command": "make"}])
    assert stored.summary.unread == {"weather": 1, "errand": 1}
    assert stored.run["gaps"] == [{"kind": "unread_record", "detail": "errand"}]


def test_a_result_may_come_before_its_call_but_not_without_it(tmp_path):
    asked, answered = transcript("ls")
    swapped = read(tmp_path, [answered, asked])
    assert (swapped.of("tool_output"), swapped.run["gaps"]) == (["done"], None)
    alone = read(tmp_path, [answered, *transcript("pwd", start=1)])
    assert [gap["kind"] for gap in alone.run["gaps"]] == ["unrecorded_calls"]


def test_an_archive_is_to_be_unpacked(tmp_path):
    write(tmp_path / "inside/a.jsonl", transcript("ls"))
    shutil.make_archive(tmp_path / "logs/all", "gztar", tmp_path / "inside")
    assert "unpack it first" in load(tmp_path).summary.notes[0].reason


def test_a_trace_that_cannot_be_read_is_an_incomplete_run_until_it_can(tmp_path):
    packed = gzip.compress("\n".join(map(json.dumps, transcript("ls", "pwd"))).encode())
    (log := write(tmp_path / "logs/a.jsonl.gz", "")).write_bytes(packed[:40] + bytes(30) + packed[70:])
    done = autopilot("ingest", log, "--variant", "v", "--data", tmp_path / "plane")
    assert (done.returncode, "1 incomplete run stored" in done.stderr) == (2, True)
    unread = load(tmp_path).run
    assert (unread["log_format"], unread["variant"], unread["gaps"][0]["kind"]) == ("unread", "v", "unread_log")
    log.write_bytes(packed)
    mended = load(tmp_path).run
    assert (mended["run_id"], mended["variant"], mended["gaps"]) == ("s1", "v", None)


def test_an_empty_log_is_a_run_only_among_an_experiments_trials(tmp_path):
    files = {"a.jsonl": transcript("ls"), "b.jsonl": "", "notes.txt": ""}
    assert len(load(tmp_path, files).runs) == 1
    assert [run["log_format"] for run in load(tmp_path, experiment="e").runs] == ["claude-code", "unread"]


def test_a_damaged_line_that_was_a_whole_run_still_counts_as_one(tmp_path):
    lines = [json.dumps({"trial": n, "messages": [{"role": "assistant", "content": "Done."}]}) for n in range(3)]
    stored = read(tmp_path, "\n".join([lines[0], lines[1][:30], lines[2]]) + "\n")
    assert [run["log_format"] for run in stored.runs] == ["chat", "chat", "unread"]


def test_a_broken_log_in_a_harbor_trial_adds_no_run(tmp_path):
    files = {"job/t/result.json": trial(), "job/t/agent/trajectory.json": '{"schema_version": "ATIF-v1.6", "steps": [{'}
    assert "unread_log" in [gap["kind"] for gap in load(tmp_path, files).run["gaps"]]
    assert load(tmp_path, {"job/t/agent/sessions/a.jsonl": transcript("ls")}).run["gaps"] is None


def test_an_index_of_format_1_opens_and_its_logs_are_read_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("autopilot.ingest.pipeline.READERS_VERSION", 1)
        before = load(tmp_path, {"a.jsonl": transcript("ls")})
    with index_of(before.plane) as db:
        db.execute("drop index parts_by_masking")
        added = "parts.masking logs.unread parts.readers parts.facts parts.is_past trials.stated trials.number"
        for column in added.split():
            db.execute("alter table {} drop column {}".format(*column.split(".")))
        db.executescript("drop table unnumbered; drop table unpurged; pragma user_version = 1;")
    after = load(tmp_path)
    assert (after, after.summary.unchanged, load(tmp_path).summary.unchanged) == (before, 0, 1)
