import json
import re

import pytest
from support import CORPUS, autopilot, calls, needs_corpus, write_rows

from autopilot.errors import InputError
from autopilot.labels.gold_file import read_gold


def test_gold_rows_are_scored_inline_and_from_the_plane(tmp_path):
    write_rows(tmp_path, "spans", calls("r", "ls", "qa"))
    (tmp_path / "rules.yml").write_text("test_runners: [qa]")
    rows = [
        {"tool_kind": "shell", "tool_input": "pytest | tail", "label": "test", "labels": ["explore", "test"]},
        {"tool_kind": "shell", "tool_input": "git status", "label": "explore"},
        {"run_id": "r", "seq": 1, "label": "test"},
        {"run_id": "gone", "seq": 0, "label": "test"},
        {"tool_input": "pytest", "tool_output": "1 failed in 1s", "tool_ok": True, "failed": True},
    ]
    gold = tmp_path / "gold.jsonl"
    gold.write_text("\n".join(map(json.dumps, rows)))

    done = autopilot("labels", "--gold", gold, "--data", tmp_path, "--min-accuracy", 0.7)

    assert done.returncode == 1
    printed = " ".join(done.stdout.split())
    assert (
        "first-label accuracy 66.7% (2/3) label-set accuracy 100.0% (1/1) test-outcome accuracy 100.0% (1/1)" in printed
    )
    assert "explore 100.0% (1/1) 50.0% (1/2)" in printed
    assert "line 2: expected explore, got vcs: git status" in printed
    assert "not scored: 1 line 4: run gone" in printed


@pytest.mark.parametrize(
    "text",
    [
        'tool_kind,tool_input,label,labels\nshell,"a, b\nc",test,test edit\n',
        '\ufeffMy gold\r\n\r\nTool Kind;TOOL_INPUT;Label;Labels\r\n;;;\r\nShell;"a, b\r\nc";TEST;Edit, Test\r\n',
        '\n{"tool_kind": "shell", "tool_input": "a, b\\nc", "labels": ["test", "edit"]}\r\n',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "gold").write_text(text, newline="")
    (row,) = read_gold(tmp_path / "gold")
    assert (row.tool_kind, row.tool_input, row.label, row.labels) == ("shell", "a, b\nc", "test", ["test", "edit"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "neither JSON lines nor a header"),
        ("tool_kind,tool_input,label\n", "no gold rows"),
        ("tool_kind,tool_input,label\nshell,ls,tset\n", "gold, line 2: label is 'tset'"),
        ("tool_kind,tool_input,label\nshell,a,b,test\n", "gold, line 2: a cell has no heading"),
        ('{"label": "test"}', "gold, line 1: it needs `tool_kind`"),
        ('{"failed": true}\n{"label', "gold, line 2: not a JSON object"),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(tmp_path, text, message):
    (tmp_path / "gold").write_text(text)
    with pytest.raises(InputError, match=re.escape(message)):
        read_gold(tmp_path / "gold")


@needs_corpus
def test_real_commands_and_test_runs_are_labelled_right(tmp_path):
    gold = tmp_path / "gold.jsonl"
    gold.write_bytes(b"\n".join(path.read_bytes() for path in (CORPUS / "gold").glob("*.jsonl")))
    done = autopilot("labels", "--gold", gold, "--data", tmp_path, "--min-accuracy", 0.98)
    assert done.returncode == 0, done.stdout
    recalls = re.findall(r"(?m)^\w+ +[\d.]+% \S+ +([\d.]+)%", done.stdout)
    assert len(recalls) >= 8 and min(map(float, recalls)) >= 85
