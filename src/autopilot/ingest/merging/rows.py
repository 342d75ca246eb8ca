"""Turns a merged run into rows of the plane's tables."""

from datetime import timedelta
from typing import Any, NamedTuple

from msgspec import msgpack

from autopilot.ingest.labelling.facts import COLUMNS, TAG, Facts
from autopilot.ingest.merging.requests import request_rows, total_cost
from autopilot.ingest.model import Call, Run
from autopilot.ingest.values import EPOCH, digest, digest_bytes

Row = dict[str, Any]


class Rows(NamedTuple):
    day: str
    revision: str
    size: int  # in bytes, roughly
    calls: int
    tables: dict[str, list[Row]]


def rows(run: Run, row: Row) -> Rows:
    """Every table's rows, given the run's own from `run_row`."""
    requests = request_rows(run, row)
    if "cost_usd" not in row:
        row["cost_usd"], row["cost_source"] = total_cost(requests)
    spans = _span_rows(run)
    tables = {"runs": [row], "spans": spans, "test_cases": [dict(test) for test in run.tests]}
    tables["messages"], tables["requests"] = _message_rows(run), requests
    content = msgpack.encode([run.run_id, run.source, tables])
    revision = digest_bytes(content)
    for column in ("started_at", "finished_at"):
        row[column] = row[column] and EPOCH + timedelta(microseconds=row[column] // 1000)
    for table in tables.values():
        for each in table:
            each["run_id"], each["source"], each["revision"] = run.run_id, run.source, revision
    day = row["started_at"].date().isoformat() if row["started_at"] else "unknown"
    calls = sum(span["kind"] in ("tool.call", "subagent") for span in spans)
    return Rows(day, revision, len(content), calls, tables)


def run_row(run: Run, facts: Facts) -> Row:
    """What the logs say of a run, under what its team says."""
    counted = [item for item in run.usage if item.input or item.output]
    cached = [item.cache_read for item in counted if item.cache_read is not None]
    row: Row = {
        "session_id": run.session_id,
        "task_id": run.task_id,
        "harness": run.harness,
        "harness_version": run.harness_version,
        "model_id": run.model_id,
        "outcome": run.outcome,
        "input_tokens": sum(item.input for item in counted) or None,
        "output_tokens": sum(item.output for item in counted) if counted else None,
        "cache_read_tokens": sum(cached) if cached else None,
        "started_at": run.start_ns,
        "finished_at": run.end_ns,
        "verify_passed": run.verify_passed,
        "truncated": False,
        "final_text": run.final_text,
        "cwd": run.cwd,
        "origin": run.origin,
        "log_format": run.log_format,
        "damaged_lines": run.damaged_lines,
        "unrecorded_work": run.unrecorded_work,
    }
    if run.messages_left_out:
        row["messages_left_out"] = True
    if run.gaps:
        row["gaps"] = [gap._asdict() for gap in run.gaps]
    row |= {name: value for name, value in run.columns.items() if value is not None} | run.labels
    row |= {column: facts[name] for name, column in COLUMNS.items() if name in facts}
    if tags := {name.removeprefix(TAG): value for name, value in facts.items() if name not in COLUMNS}:
        tags = {tag["key"]: tag["value"] for tag in row.get("tags", ())} | tags
        row["tags"] = [{"key": key, "value": value} for key, value in sorted(tags.items())]
        # It stays a tag too. A log knows which model answered, so its word comes first.
        row["model_id"] = row["model_id"] or tags.get("model")
    return row


def _span_rows(run: Run) -> list[Row]:
    trace_id = digest(run.run_id, run.source)
    taken: set[str] = set()
    span_ids = []
    for call in run.calls:
        span_id = call.id
        while span_id in taken:  # two sessions of one trial
            span_id = digest(span_id, len(taken))
        taken.add(span_id)
        span_ids.append(span_id)
    starters = {call.spawned: id_ for call, id_ in zip(run.calls[::-1], span_ids[::-1], strict=True) if call.spawned}
    return [
        _span_row(call, trace_id, span_id, starters.get(call.subagent_id or ""), seq)
        for seq, (call, span_id) in enumerate(zip(run.calls, span_ids, strict=True))
    ]


def _span_row(call: Call, trace_id: str, span_id: str, parent: str | None, seq: int) -> Row:
    starts_subagent = call.kind == "subagent"
    row = {
        "trace_id": trace_id,
        "span_id": span_id,
        "parent_span_id": parent,
        "kind": "subagent" if starts_subagent else "tool.call",
        "name": call.name,
        "start_ns": call.start_ns,
        "end_ns": call.end_ns,
        "seq": seq,
        "tool_kind": None if starts_subagent else call.kind,
        "tool_name": call.name,
        "tool_input": call.input,
        "tool_output": call.stored_output,
        "tool_ok": call.ok,
        "tool_input_clipped": call.input_clipped,
        "mcp_server": call.mcp_server,
        "mcp_tool": call.mcp_tool,
        "tool_args": call.stored_args,
        "args_digest": call.args_digest,
        "output_digest": call.output_digest,
        "files": [{"path": path, "action": action} for path, action in call.files] if call.files else None,
        "exit_code": call.exit_code,
        "cwd": call.cwd,
        "interpreter": call.interpreter,
        "is_poll": call.is_poll,
        "refused_by": call.refused_by,
        "subagent_id": call.subagent_id,
    }
    return row | call.columns if call.columns else row


def _message_rows(run: Run) -> list[Row]:
    seqs = [(call.columns or {}).get("seq", number) for number, call in enumerate(run.calls)]
    return [
        {
            "seq": seq,
            "role": message.role,
            "text": message.text,
            "is_reasoning": message.is_reasoning,
            "injected": message.injected,
            "next_span_seq": seqs[message.calls_before] if message.calls_before < len(seqs) else None,
            "time_ns": message.time_ns,
            "subagent_id": message.subagent_id,
            "is_clipped": message.is_clipped,
        }
        for seq, message in enumerate(run.messages)
    ]
