"""hangar's exports: a trace, in which each turn is a run, or an experiment, in which each trial is.

As `hangar`. It has no messages.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers import hangar_experiment, otlp_spans
from autopilot.ingest.readers.otlp_spans import Span
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log, Unreadable
from autopilot.ingest.values import Record, count, flag, integer, number, obj, text, word

_SCHEMA = "hangar.trace/v1"
_TEST_COLUMNS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "test_run_id": ("hangar.test.run.id", word),
    "suite": ("test.suite.name", word),
    "status": ("test.suite.run.status", word),
    "run_kind": ("hangar.test.run.kind", word),
    "trusted": ("hangar.test.run.trusted", flag),
    "complete": ("hangar.test.complete", flag),
    **{
        name: (f"hangar.test.{name}", integer)
        for name in ("exit_code", "total", "passed", "failed", "errors", "skipped")
    },
    "case_name": ("test.case.name", word),
    "case_status": ("test.case.result.status", word),
}

LAYOUT = Layout(fields=ANY)  # a record is an index or a request, whose spans are judged by their attributes
_SPAN = Layout("hangar.kind", read="session job turn tool.call subagent", ignored="approval", fields=ANY)


def recognises(record: Record) -> bool:
    return hangar_experiment.is_index(record) or any(
        "hangar.trace.schema" in otlp_spans.attributes(obj(group, "resource")) for group in otlp_spans.resources(record)
    )


def read(log: Log) -> Iterator[Run]:
    if hangar_experiment.is_index(log.head[0]):
        yield from hangar_experiment.trials(log.head[0])
        return
    spans = [span for request in log.records() for span in otlp_spans.spans(request)]
    for span in spans:
        log.account(span.attributes, _SPAN)
        if (schema := span.resource.get("hangar.trace.schema", _SCHEMA)) != _SCHEMA:
            raise Unreadable(f"its hangar.trace.schema is {schema}, and only {_SCHEMA} can be read")
    runs, loose = _turns(spans)
    if trial := hangar_experiment.trial_beside(log):
        yield hangar_experiment.with_turns(trial, runs, loose)
        return
    if lost := sum((call.columns or {}).get("kind") == "tool.call" for call in loose.calls):
        log.problems.append(f"{lost} tool calls belong to no turn")
        for run in runs:
            run.lacks("unrecorded_calls", "calls that belong to no turn")
    yield from runs


def _turns(spans: list[Span]) -> tuple[list[Run], Run]:
    """The runs, and in one more whatever belongs to none of them."""
    spans = sorted(spans, key=lambda span: (span.start_ns or 0, span.span_id))
    parents = {(span.trace_id, span.span_id): span.parent_id for span in spans}
    runs: list[Run] = []
    named: dict[tuple[str, str], Run] = {}
    owners: dict[tuple[str, str | None], Run | None] = {}
    of_trace: dict[str, list[Run]] = defaultdict(list)
    for span in spans:
        if span.attributes.get("hangar.kind") == "turn":
            run = _run(span)
            if (run.run_id, run.source) not in named:
                runs.append(named.setdefault((run.run_id, run.source), run))
                of_trace[span.trace_id].append(run)
            owners[span.trace_id, span.span_id] = named[run.run_id, run.source]
    subagents = {(span.trace_id, span.span_id) for span in spans if span.attributes.get("hangar.kind") == "subagent"}
    by_id = {run.run_id: run for run in runs}
    loose = Run("", columns={"truncated": any(flag(span.resource.get("hangar.export.truncated")) for span in spans)})
    for span in spans:
        above: list[tuple[str, str | None]] = [(span.trace_id, span.span_id)]
        while above[-1] not in owners:
            owners[above[-1]] = None  # ends a cycle too
            above.append((span.trace_id, parents.get((span.trace_id, above[-1][1] or ""))))
        owner = owners[above[-1]]
        owners.update(dict.fromkeys(above, owner))
        if owner or span.attributes.get("hangar.kind") not in ("session", "job"):
            call = _call(span)
            call.subagent_id = span.parent_id if (span.trace_id, span.parent_id) in subagents else None
            (owner or loose).calls.append(call)
        for event in span.events:
            found, when = otlp_spans.attributes(event), integer(event.get("timeUnixNano"))
            earlier = [run for run in of_trace[span.trace_id] if not when or (run.start_ns or 0) <= when]
            implied = owner or (earlier or of_trace[span.trace_id] or [loose])[-1]
            checked = by_id.get(str(found["hangar.run.id"]), loose) if found.get("hangar.run.id") else implied
            if event.get("name") in ("test.run", "test.case"):
                columns = {column: read_as(found.get(key)) for column, (key, read_as) in _TEST_COLUMNS.items()}
                if event["name"] == "test.run" or columns["case_name"]:
                    checked.tests.append(columns | {"trace_id": span.trace_id, "time_ns": when})
            elif event.get("name") == "verify" and found.get("hangar.verify.phase") == "after_turn":
                checked.verify_passed = flag(found.get("hangar.verify.passed"))
    return runs, loose


def _run(turn: Span) -> Run:
    said, resource = turn.attributes, turn.resource
    session, job = word(resource.get("hangar.session.id")), word(resource.get("hangar.job.id"))
    run_id = word(said.get("hangar.run.id")) or f"{job or session or turn.trace_id}/{turn.span_id}"
    run = Run(run_id, "hangar", "job" if job else "session", session_id=session)
    run.start_ns, run.end_ns, run.outcome = turn.start_ns, turn.end_ns, word(said.get("hangar.turn.outcome"))
    run.harness, run.harness_version = word(said.get("hangar.harness")), word(said.get("hangar.harness.version"))
    run.model_id = word(said.get("gen_ai.response.model")) or word(said.get("gen_ai.request.model"))
    tokens = {
        name: integer(said.get(f"gen_ai.usage.{name}_tokens")) for name in ("input", "output", "cache_read.input")
    }
    usage = Usage("", run.model_id, count(tokens["input"]), count(tokens["output"]), tokens["cache_read.input"])
    usage.is_total = True
    run.usage = [usage]
    cost = number(said.get("hangar.cost_usd"))
    run.columns = {
        "job_id": job,
        "turn": integer(said.get("hangar.turn.number")),
        "person": word(resource.get("hangar.person")),
        "environment": word(resource.get("hangar.environment")),
        "truncated": bool(flag(resource.get("hangar.export.truncated"))),
        "input_tokens": tokens["input"],
        "output_tokens": tokens["output"],
        "cache_read_tokens": tokens["cache_read.input"],
        "cost_usd": cost,
        "cost_source": word(said.get("hangar.cost_source")) or (None if cost is None else "harness"),
    }
    return run


def _call(span: Span) -> Call:
    rest = dict(span.attributes)
    kind, name = word(rest.pop("hangar.kind", None)), word(rest.pop("gen_ai.tool.name", None))
    call = Call(name or "", id=f"{span.trace_id} {span.span_id}", start_ns=span.start_ns, end_ns=span.end_ns)
    call.kind = word(rest.pop("hangar.tool.kind", None))
    given, output = rest.pop("hangar.tool.input", None), rest.pop("hangar.tool.output", None)
    call.input, call.output = (None if value is None else text(value) for value in (given, output))
    call.input_clipped = bool(flag(rest.pop("hangar.tool.input_clipped", None)))
    call.ok = flag(rest.pop("hangar.tool.ok", None))
    call.mcp_server, call.mcp_tool = word(rest.pop("hangar.mcp.server", None)), word(rest.pop("hangar.mcp.tool", None))
    path, operations = word(rest.pop("hangar.file.repo_path", None)), rest.pop("hangar.shell.ops", None)
    if call.kind in ("edit", "read") and (file := path or call.input):
        call.files = [(file, "read" if call.kind == "read" else "write" if str(name).lower() == "write" else "modify")]
    call.columns = {
        "trace_id": span.trace_id,
        "span_id": span.span_id,
        "parent_span_id": span.parent_id,
        "kind": kind,
        "name": span.name,
        "tool_name": name,
        "seq": integer(rest.pop("hangar.seq", None)),
        "shell_ops": [str(op) for op in operations] if isinstance(operations, list) else _split(operations),
        "file_repo_path": path,
        "output_digest": None,  # hangar has clipped it already
        "attrs": rest,
    }
    return call


def _split(operations: Any) -> list[str] | None:
    return operations.replace(",", " ").split() if isinstance(operations, str) else None
