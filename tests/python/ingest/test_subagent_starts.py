"""Claude Code's calls that start many subagents, or none."""

import shutil

import pytest
from ingest.made_up import load, read, result, says, stream, transcript, use

FOLDER = "s1/subagents/workflows/wf_9f-0"
MAIN = [says([use("Workflow", {"script": "await agent('look')"}, 0)], 0), result("Started.\nRun ID: wf_9f-0", 0)]
JOURNAL = {f"{FOLDER}/journal.jsonl": [{"type": "started", "agentId": name} for name in ("a1", "a2")]}


def subagents(*names):
    return {
        f"{FOLDER}/agent-{name}.jsonl": transcript("ls", start=n, isSidechain=True, agentId=name)
        for n, name in enumerate(names, 10)
    }


def gaps(stored):
    return [gap["kind"] for gap in stored.run["gaps"] or ()]


def test_a_workflow_is_complete_with_the_log_of_each_subagent(tmp_path):
    assert gaps(load(tmp_path, {"s1.jsonl": MAIN})) == ["missing_subagent"]
    assert gaps(load(tmp_path, JOURNAL | subagents("a1"))) == ["missing_subagent"]
    stored = load(tmp_path, subagents("a1", "a2"))
    assert (gaps(stored), stored.of("kind")) == ([], ["subagent", "tool.call", "tool.call"])
    shutil.rmtree(tmp_path / "logs/s1")
    assert load(tmp_path) == stored


def test_a_workflows_subagent_does_not_stand_in_for_another(tmp_path):
    main = [*MAIN, says([use("Agent", {"prompt": "Look."}, 1)], 1), result("Looked.", 1)]
    assert gaps(load(tmp_path, {"s1.jsonl": main} | subagents("a1"))) == ["missing_subagent"]


def test_a_stream_does_not_hold_a_workflows_calls(tmp_path):
    assert gaps(read(tmp_path, stream(MAIN))) == ["missing_subagent"]


@pytest.mark.parametrize(
    ("tool", "error", "expected"),
    [
        ("Agent", "<tool_use_error>Sibling tool call errored</tool_use_error>", []),
        ("Task", "<tool_use_error>Cancelled: parallel tool call Bash(make) errored</tool_use_error>", []),
        ("Workflow", "The script does not parse.", []),
        ("Agent", "The connection was lost.", ["missing_subagent"]),
    ],
)
def test_a_subagent_that_never_started_is_not_missing(tmp_path, tool, error, expected):
    assert gaps(read(tmp_path, [says([use(tool, {}, 0)], 0), result(error, 0, error=True)])) == expected
