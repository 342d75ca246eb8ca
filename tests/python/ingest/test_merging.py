"""One run stored several ways, in any order and over any number of commands."""

import shutil
from itertools import permutations

import pytest
from ingest.made_up import MODEL, Stored, atif, load, step, stream, transcript, trial, write

from autopilot.ingest import ingest

SESSION = "00000000-0000-4000-8000-000000000001"
LINES = transcript("ls", "make", session=SESSION)
TOTALS = {MODEL: {"inputTokens": 250, "outputTokens": 90, "costUSD": 0.5}}
CONVERTED = atif("claude-code", *(step("Bash", {"command": c}, "done", c) for c in ("ls", "make")), session_id=SESSION)


def forked(lines, session):
    return [line | {"sessionId": session} for line in lines]


FAMILIES = {
    "subagents": (
        {
            "a": transcript("ls", "pwd"),
            "b": transcript("one", start=4, isSidechain=True, agentId="x"),
            "c": transcript("two", start=3, isSidechain=True, agentId="y"),
        },
        [("s1", ["ls", "pwd", "two", "one"], 400)],
    ),
    "forks": (
        {
            "a": forked(transcript("ls", "pwd"), "s0") + transcript("fork", session="s0", start=7),
            "b": transcript("ls", "pwd", "parent"),
            "c": forked(transcript("ls", "pwd", "parent"), "s2"),
        },
        [("s0", ["fork"], 100), ("s1", ["ls", "pwd", "parent"], 300)],
    ),
    "an old resume and an early copy": (
        {"a": transcript("ls", "pwd") + transcript("next", session="s2", start=5), "b": transcript("ls")[:1]},
        [("s1", ["ls", "pwd"], 200), ("s2", ["next"], 100)],
    ),
    "a trial, its stream and its transcript": (
        {
            "a": stream(LINES, SESSION, modelUsage=TOTALS),
            "b": LINES,
            "job/result.json": trial(),
            "job/agent/trajectory.json": CONVERTED,
        },
        [("fix-bug", ["ls", "make"], 250)],
    ),
}


def told(stored):
    return [
        (run["task_id"] or run["run_id"], stored.of("tool_input", run=run["run_id"]), run["input_tokens"])
        for run in stored.runs
    ]


@pytest.mark.parametrize("family", FAMILIES)
def test_any_order_of_commands_gives_the_rows_of_one_command(tmp_path, family):
    files, expected = FAMILIES[family]
    together = load(tmp_path, files)
    assert told(together) == expected
    for n, order in enumerate(permutations(sorted((tmp_path / "logs").iterdir()))):
        for path in order:
            ingest([path], tmp_path / str(n))
        assert Stored(tmp_path / str(n)) == together, order


@pytest.mark.parametrize("family", FAMILIES)
def test_nothing_is_lost_when_each_log_is_deleted_before_the_next_comes(tmp_path, family):
    files, expected = FAMILIES[family]
    for top in dict.fromkeys(name.partition("/")[0] for name in files):
        stored = load(tmp_path, {name: content for name, content in files.items() if name.startswith(top)})
        shutil.rmtree(tmp_path / "logs")
    assert told(stored) == expected


def test_a_log_that_grows_replaces_its_run_and_keeps_its_span_ids(tmp_path):
    before = load(tmp_path, {"a.jsonl": transcript("ls")[:1]})
    after = load(tmp_path, {"a.jsonl": transcript("ls", "pwd")})
    assert (len(after.runs), after.of("tool_ok")) == (1, [True, True])
    assert after.of("span_id")[0] == before.of("span_id")[0]
    assert set(after.of("revision")) == {after.run["revision"]} != {before.run["revision"]}


def test_a_moved_folder_holds_the_same_runs(tmp_path):
    before = load(tmp_path, {"a/x.json": atif("x", step("bash", {"command": "ls"})), "a/y": transcript("ls")})
    (tmp_path / "logs/a").rename(tmp_path / "logs/z")
    after = load(tmp_path, variant="moved")
    assert after.of("run_id", "span_id") == before.of("run_id", "span_id")
    assert all(run["variant"] == "moved" and "/z/" in run["origin"] for run in after.runs)


def test_a_file_overwritten_by_another_run_does_not_take_the_first_away(tmp_path):
    load(tmp_path, {"out.txt": transcript("ls")})
    assert load(tmp_path, {"out.txt": transcript("pwd", session="s2")}).of("tool_input") == ["ls", "pwd"]


def test_a_subagent_added_later_keeps_the_runs_labels(tmp_path):
    load(tmp_path, {"a": transcript("ls")}, experiment="e", variant="v", task="t")
    ingest([write(tmp_path / "b", transcript("pwd", start=1, isSidechain=True, agentId="x"))], tmp_path / "plane")
    stored = Stored(tmp_path / "plane")
    assert ([stored.run[name] for name in ("experiment_id", "variant", "task_id")], len(stored.calls)) == (
        ["e", "v", "t"],
        2,
    )
