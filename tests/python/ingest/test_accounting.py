"""What ingest says of what it did not read."""

import shutil

from ingest.made_up import index_of, load, read, transcript, write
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


def test_clearing_a_label_gets_a_warning(tmp_path):
    plane = load(tmp_path, {"a.jsonl": transcript("ls")}, experiment="e").plane
    assert "without --experiment cleared" in autopilot("ingest", tmp_path / "logs", "--data", plane).stderr


def test_an_index_of_format_1_opens_and_its_logs_are_read_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("autopilot.ingest.pipeline.READERS_VERSION", 1)
        before = load(tmp_path, {"a.jsonl": transcript("ls")})
    with index_of(before.plane) as db:
        added = "logs.unread parts.readers parts.facts parts.is_past trials.stated trials.number"
        for column in added.split():
            db.execute("alter table {} drop column {}".format(*column.split(".")))
        db.executescript("drop table unnumbered; drop table unpurged; pragma user_version = 1;")
    after = load(tmp_path)
    assert (after, after.summary.unchanged, load(tmp_path).summary.unchanged) == (before, 0, 1)
