"""Files as they are really saved, and what the user is told of them."""

import gzip
import json
import os

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ingest.made_up import Stored, atif, load, read, result, step, transcript, write
from support import autopilot

from autopilot.ingest import ingest
from autopilot.ingest.reading import log

LINES = [json.dumps(line, ensure_ascii=False) for line in transcript("echo 'é\u2028ü'", "pwd")]
TEXT = "\n".join(LINES) + "\n"
DOCUMENT = json.dumps(
    atif("x", *(step("bash", {"command": c}, "done", c) for c in ("echo 'é\u2028ü'", "pwd"))), indent=2
)
SAVED = {
    "BOM and CRLF": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    "blank lines": lambda text: ("\n\n" + text.replace("\n", "\n \n")).encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zstd in two frames": lambda text: b"".join(zstandard.compress(half.encode()) for half in (text[:9], text[9:])),
    "stderr first and last": lambda text: f"[WARN] slow disk\nnote: x\n{text}\nExited.\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


def from_bytes(folder, content):
    (folder / "logs").mkdir(exist_ok=True)
    (folder / "logs/saved.log").write_bytes(content)
    return load(folder)


@pytest.mark.parametrize("text", [TEXT, DOCUMENT], ids=["lines", "document"])
@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_it_is_saved_reads_like_a_clean_one(tmp_path, text, how):
    stored = from_bytes(tmp_path, SAVED[how](text))
    assert stored.of("tool_input", "tool_output") == [("echo 'é\u2028ü'", "done"), ("pwd", "done")]
    assert (stored.run["damaged_lines"], stored.summary.notes) == (0, [])


def test_lines_that_jq_has_indented(tmp_path):
    assert len(read(tmp_path, "\n".join(json.dumps(json.loads(line), indent=2) for line in LINES)).calls) == 2


def test_stderr_among_the_lines_is_no_damage(tmp_path):
    stored = read(tmp_path, [LINES[0], 'ERROR api: {"error": "busy"}', "42", "retrying… " + LINES[1], *LINES[2:]])
    assert (stored.of("tool_ok"), stored.run["damaged_lines"]) == ([True, True], 0)


def test_half_a_surrogate_pair_and_bad_bytes_lose_no_line(tmp_path):
    text = "\n".join(
        json.dumps(line) for line in (transcript("ls")[0], result("cut \ud83d", 0), *transcript("BAD", start=1))
    )
    stored = from_bytes(tmp_path, text.encode().replace(b"BAD", b"caf\xe9"))
    assert stored.of("tool_input", "tool_output") == [("ls", "cut ?"), ("caf\ufffd", "done")]


@pytest.mark.parametrize(
    ("lines", "damaged", "status"),
    [
        ([*LINES[:3], LINES[3][:40]], 0, "cut"),
        ([*LINES[:3], LINES[3][:-1]], 0, "cut"),
        ([*LINES[:3], LINES[3][:-1] + ",}"], 1, "damaged"),
        ([LINES[0], LINES[1][:40], *LINES[2:]], 1, "damaged"),
        ([LINES[0], LINES[1][-40:], *LINES[2:]], 1, "damaged"),
        ([LINES[1][:40], LINES[0], *LINES[2:]], 1, "damaged"),
        ([LINES[0], '{"a":' * 5000 + "1" + "}" * 5000, *LINES[2:]], 1, "damaged"),
    ],
    ids=["last", "last but for a brace", "last, whole and faulty", "head of one", "tail of one", "first", "too deep"],
)
def test_a_broken_line_is_counted_on_the_run_unless_it_is_the_last(tmp_path, lines, damaged, status):
    stored = read(tmp_path, lines)
    assert (len(stored.calls), stored.run["damaged_lines"]) == (2, damaged)
    assert [note.status for note in stored.summary.notes] == [status]


def test_a_time_in_another_spelling_is_named_and_not_guessed(tmp_path):
    stored = read(tmp_path, transcript("ls", timestamp="01/02/2026 10:00"))
    assert (stored.run["started_at"], len(stored.calls)) == (None, 1)
    assert "01/02/2026" in stored.summary.damaged[0].reason


@pytest.mark.parametrize("compress", [gzip.compress, zstandard.compress])
def test_a_compressed_bomb_is_refused_before_it_is_parsed(tmp_path, monkeypatch, compress):
    monkeypatch.setattr(log, "MAX_FILE", 1 << 20)
    monkeypatch.delattr(log.Log, "records")
    stored = from_bytes(tmp_path, compress(TEXT.encode() + b"\n" * (1 << 20)))
    assert "unzips to over the limit" in stored.summary.damaged[0].reason


@pytest.mark.parametrize("compress", [gzip.compress, zstandard.compress])
def test_a_compressed_file_that_ends_early_gives_what_it_has(tmp_path, compress):
    packed = compress("\n".join(map(json.dumps, transcript(*(f"echo {n}" for n in range(900))))).encode())
    stored = from_bytes(tmp_path, packed[: len(packed) // 2])
    assert 0 < len(stored.calls) < 900
    assert "ends early" in stored.summary.damaged[0].reason


def test_files_past_a_limit_are_refused_and_the_rest_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "MAX_DOCUMENT", 1 << 20)
    os.truncate(write(tmp_path / "logs/a-huge", TEXT), log.MAX_FILE + 1)
    (tmp_path / "logs/b-bomb").write_bytes(gzip.compress(b'{"a": "' + b"x" * (2 << 20)))
    stored = load(tmp_path, {"c-deep.json": '{"steps":' + "[" * 100_000, "d-good": TEXT})
    assert ["limit" in note.reason for note in stored.summary.damaged] == [True] * 3
    assert len(stored.calls) == 2


ANYTHING = st.sampled_from([None, True, -1, 2**70, 1.5, "", "x", [], [None], [[]], {}, {"type": []}])


def places(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*path, key))


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(data=st.data())
def test_one_value_of_the_wrong_type_costs_a_transcript_at_most_one_call(tmp_path, data):
    lines = transcript("ls", "pwd", "make")
    *path, last = data.draw(st.sampled_from(list(places(lines))[1:]))
    holder = lines
    for key in path:
        holder = holder[key]
    holder[last] = data.draw(ANYTHING)
    assert len(read(tmp_path, [json.dumps(line) for line in lines]).calls) >= 2


def test_the_plane_and_links_that_loop_are_not_followed(tmp_path):
    logs = write(tmp_path / "lo[g]s é'/a.jsonl", TEXT).parent
    (logs / "loop").symlink_to(logs)
    (logs / "up").symlink_to(tmp_path)
    (logs / "more").symlink_to(write(tmp_path / "elsewhere/b", transcript("ls", session="s2")).parent)
    os.mkfifo(logs / "pipe")
    ingest([logs], logs / "data")
    again = ingest([logs, logs / "a.jsonl"], logs / "data")
    assert (again.run_ids, again.files.total(), again.unchanged) == (["s1", "s2"], 2, 2)
    assert len(Stored(logs / "data").calls) == 3


def test_the_summary_tells_of_every_file_also_the_second_time(tmp_path):
    files = {"good": TEXT, "hurt": ["{", *map(json.dumps, transcript("ls", session="s2"))], "cut.json": DOCUMENT[:300]}
    for name, content in (files | {"\x1b[2Jnotes.txt": "Hello"}).items():
        write(tmp_path / "logs" / name, content)
    first, again = (autopilot("ingest", "logs", *flags, "--data", "p", cwd=tmp_path) for flags in ([], ["--strict"]))
    assert (first.returncode, again.returncode) == (0, 2)
    assert first.stdout.splitlines()[1].split() == ["claude-code", "2", "3"]
    assert "2 unchanged since last time" in again.stdout
    for done in (first, again):
        assert "partly read: logs/hurt: 1 damaged line (line 1)" in done.stderr
        assert "not read: logs/cut.json: not valid JSON" in done.stderr
        assert "skipped: logs/\\x1b[2Jnotes.txt: not JSON" in done.stderr


def test_a_cut_last_line_passes_strict_and_no_trace_at_all_exits_2(tmp_path):
    write(tmp_path / "a/log", TEXT[:-20])
    write(tmp_path / "b/package.json", {"name": "x"})
    done = {name: autopilot("ingest", name, "--strict", "--data", "p", cwd=tmp_path) for name in "abc"}
    assert [one.returncode for one in done.values()] == [0, 2, 2]
    assert "no trace found" in done["b"].stderr
    assert "no such file" in done["c"].stderr
