"""Inspect's logs: made-up ones, public ones, and those that the real Inspect writes."""

import json
import os
import struct
import subprocess
import tracemalloc
import zipfile
import zlib
from pathlib import Path

import pytest
import zstandard
from ingest.made_up import Stored, load, table
from ingest.planted.harnesses import inspect_json
from support import CORPUS, ROOT

from autopilot.ingest import ingest
from autopilot.ingest.reading import log, piecewise
from autopilot.ingest.reading.read import read_file

PUBLIC = CORPUS.parent / "formats" / "inspect"
PYTHON = Path(os.environ.get("AUTOPILOT_INSPECT_PYTHON", ROOT / ".venv/inspect/bin/python"))

(LOG,) = inspect_json("a", "git status").values()
HEADER = {key: value for key, value in LOG.items() if key != "samples"}
(SAMPLE,) = LOG["samples"]
ZSTD = 93


def sample(number=1, **changes):
    return SAMPLE | {"id": number, "uuid": f"u{number}"} | changes


def from_json(folder, *samples):
    return load(folder, {"log.json": HEADER | {"samples": list(samples)}})


def write_eval(folder, contents, method=zipfile.ZIP_DEFLATED, stated=None):
    """A zip file by hand, as zipfile writes neither zstd nor a false size. `stated` is the size of each sample."""
    members = [("_journal/start.json", json.dumps(HEADER).encode(), None)]
    members += [(f"samples/{n}_epoch_1.json", content, stated) for n, content in contents]
    body = directory = b""
    for name, content, size in members:
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        frames = zstandard.compress(content[:50]) + zstandard.compress(content[50:])
        packed = frames if method == ZSTD else zlib.compress(content, wbits=-15)
        sizes = len(packed), size or len(content), len(name)
        facts = struct.pack("<5H3I2H", 20, 0, method, 0, 33, zlib.crc32(content), *sizes, 0)
        directory += b"PK\1\2\x14\0" + facts + struct.pack("<3H2I", 0, 0, 0, 0, len(body)) + name.encode()
        body += b"PK\3\4" + facts + name.encode() + packed
    end = b"PK\5\6" + struct.pack("<4H2IH", 0, 0, len(members), len(members), len(directory), len(body), 0)
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    (path := folder / "logs/log.eval").write_bytes(body + directory + end)
    return path


def said(stored, run):
    rows = table(stored.plane, "messages")
    return [(row["role"], row["text"]) for row in rows if row["run_id"] == run["run_id"] and not row["subagent_id"]]


def peak_of(path):
    tracemalloc.start()
    try:
        return read_file(path), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, ZSTD])
def test_an_eval_file_gives_the_runs_of_its_json(tmp_path, method):
    write_eval(tmp_path / "zip", [(1, sample(1, scores={})), (2, sample(2)), (1, sample(1))], method)
    zipped, plain = load(tmp_path / "zip"), from_json(tmp_path, sample(1), sample(2))
    assert [(run["task_id"], run["reward"]) for run in zipped.runs] == [("tidy/1", 1), ("tidy/2", 1)]
    assert zipped.of("run_id", "tool_input", "tool_output") == plain.of("run_id", "tool_input", "tool_output")
    assert zipped.of("tool_input") == ["ls a", "git status"] * 2


def test_sorted_keys_and_small_chunks_make_no_difference(tmp_path, monkeypatch):
    monkeypatch.setattr(piecewise, "_CHUNK", 1)
    whole = HEADER | {"samples": [sample(1, total_time=float("nan")), sample(2)], "reductions": [{"value": -1.5e3}]}
    one = load(tmp_path / "one", {"log.json": "\ufeff" + json.dumps(whole)})
    other = load(tmp_path / "other", {"log.json": json.dumps(whole, sort_keys=True)})
    assert len(one.calls) == 4
    assert one.of("run_id", "tool_input") == other.of("run_id", "tool_input")
    assert not one.summary.damaged


def test_a_score_is_a_reward_only_where_it_has_one_value(tmp_path):
    values = ["C", "P", "I", "N", True, "no", 0.25, "0.75", {"f1": 0.5}, {"a": 1, "b": 0}, "good", [1], float("nan")]
    stored = from_json(tmp_path, *(sample(10 + n, scores={"match": {"value": v}}) for n, v in enumerate(values)))
    assert [run["reward"] for run in stored.runs] == [1, 0.5, 0, 0, 1, 0, 0.25, 0.75, 0.5, None, None, None, None]


def test_limits_and_errors_keep_their_kind(tmp_path):
    endings = [{"limit": {"type": kind}} for kind in ("token", "time", "operator")]
    endings += [{"error": {"message": message}} for message in ("KeyError('x')", "CancelledError()")]
    stored = from_json(tmp_path, *(sample(n, **ending) for n, ending in enumerate(endings)))
    assert [(run["outcome"], run["outcome_class"]) for run in stored.runs] == [
        ("limit", "token_limit"),
        ("timeout", "time_limit"),
        ("interrupted", "operator_limit"),
        ("failed", "KeyError"),
        ("interrupted", "CancelledError"),
    ]


def test_cached_tokens_count_once_and_the_model_is_priced(tmp_path):
    usage = {"input_tokens": 1000, "input_tokens_cache_read": 9000, "output_tokens": 100, "total_tokens": 10100}
    run = from_json(tmp_path, sample(model_usage={"anthropic/claude-sonnet-4-5": usage})).run
    assert (run["input_tokens"], run["cache_read_tokens"], run["output_tokens"]) == (10000, 9000, 100)
    assert run["cost_usd"] == pytest.approx((1000 * 3 + 9000 * 0.3 + 100 * 15) / 1e6)


def test_calls_that_only_old_nested_events_hold_are_read_but_not_a_scorers(tmp_path):
    def tool(command, **more):
        return {"event": "tool", "id": command, "function": "bash", "arguments": {"cmd": command}} | more

    scoring = [{"event": "step", "type": "scorer", "action": "begin"}, tool("grade")]
    events = [tool("outer", events=[tool("inner", arguments={"cmd": "attachment://k"})]), *scoring]
    stored = from_json(tmp_path, sample(messages=[], events=events, attachments={"k": "git push"}))
    assert stored.of("tool_input", "subagent_id") == [("outer", None), ("git push", "bash-1")]


def test_a_compacted_sample_keeps_its_whole_conversation(tmp_path):
    def request(reply, *refs, **more):
        return {"event": "model", "input_refs": refs, "output": {"choices": [{"message": reply}]}} | more

    prompt, asked, answered, _, _, done = SAMPLE["messages"]
    summary = {"role": "user", "content": "So far, a listing.", "metadata": {"summary": True}}
    summarising = request({"role": "assistant", "content": "A listing."}, [0, 3], origin="compaction")
    events = [request(asked, [0, 1]), {"event": "tool", "id": "a-1", "result": "ok"}, summarising]
    events += [{"event": "compaction"}, request(done, [0, 1], [3, 4])]
    pool = {"messages": [prompt, asked, answered, summary]}
    stored = from_json(tmp_path, sample(messages=[prompt, summary, done], events=events, events_data=pool))
    assert stored.of("tool_input", "tool_output") == [("ls a", "ok")]
    assert said(stored, stored.run) == [("user", "Tidy up."), ("system", "So far, a listing."), ("assistant", "Done.")]
    assert not stored.run["gaps"]


def test_calls_with_one_id_each_get_their_own_result(tmp_path):
    calls = [{"id": "bash", "function": "bash", "arguments": {"cmd": line}} for line in "ab"]
    results = [{"role": "tool", "tool_call_id": "bash", "content": line} for line in "AB"]
    stored = from_json(tmp_path, sample(messages=[{"role": "assistant", "tool_calls": calls}, *results] * 2))
    assert stored.of("tool_input", "tool_output") == [("a", "A"), ("b", "B")] * 2


@pytest.mark.parametrize(
    "hidden",
    [
        {"messages": [{"role": "user", "content": "So far…", "metadata": {"summary": True}}]},
        {"messages": [{"role": "assistant", "tool_calls": [{"function": "bash", "arguments": "attachment://gone"}]}]},
        {"error_retries": [{"events": [{"event": "tool", "arguments": {"cmd": "ls"}}]}]},
        {"events": [{"event": "tool", "id": "1", "function": "transfer_to_helper", "agent": "helper"}]},
        {"events": [{"event": "new", "command": "ls"}]},
    ],
)
def test_work_that_a_sample_hides_is_a_gap_in_that_run_alone(tmp_path, hidden):
    stored = from_json(tmp_path, sample(1), sample(2, **hidden), sample(3))
    assert [run["unrecorded_work"] for run in stored.runs] == [False, True, False]


def test_a_damaged_sample_is_reported_and_the_others_are_kept(tmp_path):
    write_eval(tmp_path, [(1, sample(1)), (2, b'{"id": 2'), (3, sample(3))])
    cut = json.dumps(HEADER | {"samples": [sample(4), sample(5)]})[:-40]
    stored = load(tmp_path, {"cut.json": cut})
    assert [run["task_id"] or run["log_format"] for run in stored.runs] == [
        "tidy/1",
        "tidy/3",
        "tidy/4",
        *["unread"] * 2,
    ]
    first, second = (note.reason for note in stored.summary.damaged)
    assert "after 1 sample" in first and "samples/2_epoch_1.json is damaged" in second


def test_an_eval_file_that_is_cut_off_is_not_read(tmp_path):
    path = write_eval(tmp_path, [(1, sample())])
    os.truncate(path, path.stat().st_size // 2)
    assert read_file(path)[:2] == ("failed", "it is a zip file that is cut off or damaged")


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, ZSTD])
def test_members_past_a_limit_are_refused_whatever_size_they_state(tmp_path, method):
    for stated, members in ((log.MAX_DOCUMENT + 1, 1), (log.MAX_DOCUMENT, 9)):
        reading = read_file(write_eval(tmp_path, [(n, sample(n)) for n in range(members)], method, stated))
        assert reading.status == "failed" and "over the limit" in reading.note
    reading, peak = peak_of(write_eval(tmp_path, [(1, b" " * (128 << 20))], method, stated=100))
    assert reading.status == "failed" and "damaged" in reading.note
    assert peak < 100 << 20


def test_a_log_larger_than_a_document_may_be_is_read_a_sample_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "MAX_DOCUMENT", 1 << 18)
    samples = [sample(n, store={"notes": "x" * 100_000}) for n in range(200)]
    (plain := tmp_path / "log.json").write_text(json.dumps(HEADER | {"samples": samples}))
    for path in (plain, write_eval(tmp_path, enumerate(samples), ZSTD)):
        reading, peak = peak_of(path)
        assert (reading.status, len(reading.parts)) == ("read", 200)
        assert peak < plain.stat().st_size / 4
    plain.write_text(json.dumps(HEADER | {"samples": [sample(store={"notes": "x" * (1 << 19)})]}))
    assert "a sample is over the limit" in read_file(plain).note


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public logs of further formats are not here")
def test_public_logs_keep_every_prompt_and_reply(tmp_path):
    stored = Stored(tmp_path, ingest(PUBLIC, tmp_path))
    samples = []
    for path in PUBLIC.glob("*/*.json"):
        whole = json.loads(path.read_text())
        samples += [(whole["eval"]["task"], one) for one in whole["samples"]]
    with zipfile.ZipFile(next(PUBLIC.glob("*/*websearch*.eval"))) as archive:
        samples.append(("websearch_addition_problem", json.loads(archive.read("samples/1_epoch_1.json"))))
    runs = {run["task_id"]: run for run in stored.runs}
    assert len(runs) == len(samples) + 1  # and the one that zipfile cannot open
    for task, one in samples:
        raw = [(m["role"], m["content"]) for m in one["messages"] if m["role"] != "tool"]
        raw = [(role, c if isinstance(c, str) else "\n".join(block["text"] for block in c)) for role, c in raw]
        assert said(stored, runs[f"{task}/{one['id']}"]) == [(role, c.strip()) for role, c in raw if c.strip()]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    if not PYTHON.exists():
        pytest.skip("Inspect is not installed: run `make inspect`")
    top = tmp_path_factory.mktemp("inspect")
    script, clean = Path(__file__).with_name("write_inspect_logs.py"), {"PATH": os.defpath, "HOME": str(top)}
    subprocess.run([PYTHON, script, top / "logs"], cwd=top, env=clean, check=True, timeout=300)
    return top


@pytest.fixture(scope="module", params=["eval", "json"])
def real(written, request):
    plane = written / f"plane-{request.param}"
    return Stored(plane, ingest(written / "logs" / request.param, plane))


def only(stored, task):
    (run,) = (run for run in stored.runs if run["experiment_id"] == task)
    return run


def test_real_logs_are_read_whole_and_both_forms_are_one_run(real, written, tmp_path):
    assert not real.summary.notes and not real.summary.unread
    assert [run["gaps"] for run in real.runs if run["gaps"]] == []
    assert real.tokens == (2800, 280)  # 28 requests
    assert Stored(tmp_path, ingest(written / "logs", tmp_path)).tokens == real.tokens


def test_real_logs_of_two_models_pair_by_task_and_epoch(real):
    runs = [run for run in real.runs if run["experiment_id"] == "pair"]
    assert sorted((run["variant"], run["task_id"], run["trial"], run["reward"]) for run in runs) == [
        (f"mockllm/{model}", "pair/q", epoch, reward) for model, reward in (("bad", 0), ("good", 1)) for epoch in (1, 2)
    ]


def test_real_calls_that_the_messages_lost_have_their_commands_and_exit_codes(real):
    calls = real.of("tool_input", "exit_code", "tool_ok", run=only(real, "shell")["run_id"])
    assert calls == [("echo " + "long " * 40, 0, True), ("exit 3", 3, False)]


@pytest.mark.parametrize(("task", "tool"), [("as_tool", "helper"), ("handoff", "transfer_to_helper")])
def test_a_real_subagents_calls_are_its_own(real, task, tool):
    run, helper = only(real, task), f"{tool}-1"
    calls = real.of("tool_name", "subagent_id", run=run["run_id"])
    assert calls == [(tool, None), ("add", helper), ("submit", helper), ("submit", None)]
    assert [words for role, words in said(real, run) if role == "user"] == ["What is 1 + 2?"]
    assert run["final_text"] == "3"


def test_real_endings_nudges_and_graders(real):
    assert [only(real, task)["outcome_class"] for task in ("limit", "error")] == ["message_limit", "ValueError"]
    assert [role for role, _ in said(real, only(real, "react"))][:4] == ["system", "user", "assistant", "system"]
    assert said(real, only(real, "graded")) == [("user", "What is 1 + 2?"), ("assistant", "3")]


@pytest.mark.parametrize(
    ("declared", "resolved", "reward"),
    [
        (None, None, 1),
        ({"scorer": "judge"}, None, 0.5),
        ({"score": "judge"}, None, 0.5),
        ({"scorer": "parts", "score": "fast"}, None, 0.25),
        ({"score": "fast"}, None, 0.25),
        ({"metric": "mean"}, {"scorer": "judge", "score": "judge"}, 0.5),
        (None, {"scorer": "parts", "score": "fast"}, 0.75),
        ({"scorer": "crashed"}, None, None),
        ({"scorer": "replaced"}, None, 1),
    ],
)
def test_the_reward_is_the_headlines(tmp_path, declared, resolved, reward):
    values = {"style": "C", "judge": "P", "parts": {"fast": 0.25, "reward": 0.75}}
    spec = HEADER["eval"] | {"scorers": [{"name": name} for name in (*values, "crashed")], "headline_metric": declared}
    samples = [sample(scores={name: {"value": value} for name, value in values.items()})]
    whole = HEADER | {"eval": spec, "results": {"headline": resolved}, "samples": samples}
    assert load(tmp_path, {"log.json": whole}).run["reward"] == reward
