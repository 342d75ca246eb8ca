"""Small made-up logs of each format, and a plain reading of the plane that they become."""

import json
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

import pyarrow.parquet as pq

from autopilot.ingest import ingest
from autopilot.plane.location import table_files

MODEL = "claude-sonnet-4-5"


def at(second, day=1):
    return f"2026-03-{day:02}T10:{second // 60:02}:{second % 60:02}.000Z"


def write(path, content):
    """A list is written as JSON lines, unless the file is `.json`; a string in it is a line as it stands."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list) and path.suffix != ".json":
        content = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in content)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), encoding="utf-8")
    return path


def table(plane, name):
    rows = [row for path in table_files(Path(plane), name) for row in pq.ParquetFile(path).read().to_pylist()]
    return sorted(rows, key=lambda row: (row["run_id"], row.get("seq") or 0, row.get("span_id") or ""))


def index_of(plane):
    return closing(sqlite3.connect(plane / "_ingest" / "index.sqlite"))


class Stored:
    def __init__(self, plane, summary=None):
        self.plane, self.summary = plane, summary
        self.runs, self.spans, self.tests = (table(plane, name) for name in ("runs", "spans", "test_cases"))
        self.calls = [span for span in self.spans if span["kind"] in ("tool.call", "subagent")]

    @property
    def run(self):
        (only,) = self.runs
        return only

    @property
    def tokens(self):
        return tuple(sum(run[column] or 0 for run in self.runs) for column in ("input_tokens", "output_tokens"))

    def of(self, *columns, run=None):
        """One column of the calls, or tuples of several."""
        rows = [tuple(call[name] for name in columns) for call in self.calls if run in (None, call["run_id"])]
        return rows if len(columns) > 1 else [value for (value,) in rows]

    def __eq__(self, other):
        return (self.runs, self.spans, self.tests) == (other.runs, other.spans, other.tests)

    def __repr__(self):
        return repr((self.runs, self.of("run_id", "tool_input")))


def load(folder, files=None, plane=None, **options):
    """Write some logs under `<folder>/logs`, and ingest all that is there."""
    for name, content in (files or {}).items():
        write(folder / "logs" / name, content)
    plane = plane or folder / "plane"
    return Stored(plane, ingest([folder / "logs"], plane, **options))


def read(folder, content, name="log.jsonl"):
    """One log, in a plane of its own."""
    return load(folder / uuid.uuid4().hex, {name: content})


# Claude Code


def says(blocks, n, session="s1", usage=None, reply=None, model=MODEL, **extra):
    message = {"id": reply or f"msg-{session}-{n}", "model": model, "role": "assistant", "content": blocks}
    message["usage"] = usage or {"input_tokens": 100, "output_tokens": 10}
    line = {"type": "assistant", "sessionId": session, "uuid": f"a-{session}-{n}", "parentUuid": None, "cwd": "/repo"}
    return line | {"timestamp": at(2 * n), "message": message} | extra


def use(name, args, n):
    return {"type": "tool_use", "id": f"call-{n}", "name": name, "input": args}


def result(output, n, session="s1", error=False, **extra):
    block = {"type": "tool_result", "tool_use_id": f"call-{n}", "content": output, "is_error": error}
    line = {"type": "user", "sessionId": session, "uuid": f"u-{session}-{n}", "parentUuid": f"a-{session}-{n}"}
    return line | {"timestamp": at(2 * n + 1), "message": {"role": "user", "content": [block]}} | extra


def transcript(*commands, session="s1", start=0, **extra):
    """A call of 100 input and 10 output tokens for each command."""
    return [
        line
        for n, command in enumerate(commands, start)
        for line in (
            says([use("Bash", {"command": command}, n)], n, session, **extra),
            result("done", n, session, **extra),
        )
    ]


def stream(lines, session="s1", **closing):
    """What a transcript's run printed."""
    printed = [{"type": "system", "subtype": "init", "cwd": "/repo", "model": MODEL}]
    printed += [{key: line[key] for key in ("type", "message", "parent_tool_use_id") if key in line} for line in lines]
    printed += [{"type": "result", "subtype": "success"} | closing] if closing else []
    return [line | {"session_id": session} for line in printed]


# Codex


def codex(kind, second=0, **payload):
    return {"timestamp": at(second), "type": kind, "payload": payload}


def meta(thread="t1", **extra):
    return codex("session_meta", id=thread, cwd="/repo", cli_version="0.120.0", **extra)


def asks(name, args, call_id, output=None, second=0):
    call = codex("response_item", second, type="function_call", name=name, arguments=json.dumps(args), call_id=call_id)
    answer = codex("response_item", second + 1, type="function_call_output", call_id=call_id, output=output)
    return [call] if output is None else [call, answer]


def exited(code, output=""):
    return f"Chunk ID: a1\nWall time: 0.5 seconds\nProcess exited with code {code}\nOutput:\n{output}"


def running(session, output=""):
    return f"Chunk ID: a1\nWall time: 1.0 seconds\nProcess running with session ID {session}\nOutput:\n{output}"


def spent(total, last, second=0):
    """Input tokens, with a tenth as many output tokens."""
    info = {
        name: {"input_tokens": tokens, "output_tokens": tokens // 10, "cached_input_tokens": tokens // 2}
        for name, tokens in (("total_token_usage", total), ("last_token_usage", last))
    }
    return codex("event_msg", second, type="token_count", info=info)


# Harbor


def trial(name="fix-bug__aaaaaaa", reward=1.0, second=0, **extra):
    return {
        "id": f"id-{name}",
        "trial_name": name,
        "task_name": name.partition("__")[0],
        "config": {"job_id": "job-1", "trial_name": name, "agent": {"name": None}},
        "agent_info": {"name": "made-up", "version": "1", "model_info": {"name": "local-model"}},
        "verifier_result": None if reward is None else {"rewards": {"reward": reward}},
        "started_at": at(second),
        "agent_execution": {"started_at": at(second + 5), "finished_at": at(second + 65)},
    } | extra


def atif(agent, *steps, version="1.7", **extra):
    head = {"schema_version": f"ATIF-v{version}", "session_id": "same", "agent": {"name": agent, "version": "1"}}
    return head | {"steps": [{"source": "user", "message": "Fix it."}, *steps]} | extra


def step(name=None, args=None, output=None, call_id="c1", **extra):
    made = {"source": "agent", "message": ""}
    if name:
        made["tool_calls"] = [{"tool_call_id": call_id, "function_name": name, "arguments": args}]
    if output is not None:
        made["observation"] = {"results": [{"source_call_id": call_id, "content": output}]}
    return made | extra


# OTLP


def attributes(values):
    def typed(value):
        if isinstance(value, list):
            return {"arrayValue": {"values": [typed(item) for item in value]}}
        kind = {bool: "boolValue", int: "intValue", float: "doubleValue", str: "stringValue"}[type(value)]
        return {kind: str(value) if kind == "intValue" else value}

    return [{"key": key, "value": typed(value)} for key, value in values.items()]


def span(span_id, parent, values, second=0, trace="t1", **extra):
    start = (1_772_359_200 + second) * 10**9
    times = {"startTimeUnixNano": str(start), "endTimeUnixNano": start + 10**9}
    return (
        {"traceId": trace, "spanId": span_id, "parentSpanId": parent, "attributes": attributes(values)} | times | extra
    )


def request(*spans, resource=None):
    group = {"resource": {"attributes": attributes(resource or {})}, "scopeSpans": [{"spans": list(spans)}]}
    return {"resourceSpans": [group]}
