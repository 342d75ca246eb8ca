"""OTLP/JSON with GenAI or OpenInference spans. A conversation is a run; a trace that names none is a run by itself."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from autopilot.ingest.log import Log, Unreadable
from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers import otlp_spans
from autopilot.ingest.readers.otlp_spans import Span
from autopilot.ingest.tools import KINDS
from autopilot.ingest.values import Record, count, decoded, digest, integer, number, obj, objects, text, word

_CONVERSATION = ("gen_ai.conversation.id", "session.id")
_MODEL = ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name")
_INPUT = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt")
_OUTPUT = ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion")
_CACHE_READ = (
    "gen_ai.usage.cache_read.input_tokens",
    "gen_ai.usage.cache_read_input_tokens",
    "llm.token_count.prompt_details.cache_read",
)
_CACHE_WRITE = ("gen_ai.usage.cache_creation.input_tokens", "llm.token_count.prompt_details.cache_write")
_ARGUMENTS = ("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "input.value")
_RESULT = ("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "output.value")
_MAX_REPR = 1 << 16


def recognises(record: Record) -> bool:
    is_jaeger = any("spans" in trace and "processes" in trace for trace in objects(record.get("data"))[:1])
    return is_jaeger or any(
        group.keys() & {"scopeSpans", "instrumentationLibrarySpans"} for group in otlp_spans.resources(record)
    )


def read(log: Log) -> Iterator[Run]:
    if "data" in log.head[0] and not otlp_spans.resources(log.head[0]):
        raise Unreadable("it is Jaeger's own JSON. Export the traces as OTLP/JSON")
    traces: dict[str, dict[str, Span]] = defaultdict(dict)
    for request in log.records():
        for span in otlp_spans.spans(request):
            traces[span.trace_id][span.span_id or digest(span)] = span
    runs = []
    for trace_id, spans in traces.items():
        named = _conversations(spans)
        groups: dict[str, list[Span]] = defaultdict(list)
        for span_id, span in sorted(spans.items(), key=lambda pair: (pair[1].start_ns or 0, pair[0])):
            groups[named[span_id] or trace_id].append(span)
        runs += [_run(name, trace_id, group) for name, group in groups.items()]
    damage = log.take_damage()
    for run in {run.run_id: run for run in runs}.values():
        run.damaged_lines = damage
    yield from runs


def _conversations(spans: dict[str, Span]) -> dict[str, str | None]:
    """Each span's conversation: its own, or else that of the nearest span above it that names one."""
    named = {
        id_: word(_first(span.attributes, _CONVERSATION)) or word(_first(span.resource, _CONVERSATION))
        for id_, span in spans.items()
    }
    settled = {id_ for id_, name in named.items() if name}
    for id_ in spans:
        below = []
        while id_ in spans and id_ not in settled:
            settled.add(id_)
            below.append(id_)
            id_ = spans[id_].parent_id or ""
        named.update(dict.fromkeys(below, named.get(id_)))
    return named


def _run(name: str, trace_id: str, spans: list[Span]) -> Run:
    run = Run(name, "otlp", piece=digest(trace_id, spans[0].span_id), is_fragment=True)
    if name != trace_id:
        run.session_id, run.aliases = name, [trace_id]
    for span in spans:
        said, key = span.attributes, f"{trace_id} {span.span_id}"
        run.saw(span.start_ns)
        run.saw(span.end_ns)
        run.span_parents[key] = f"{trace_id} {span.parent_id}"
        if not any(attribute.startswith(("gen_ai.", "llm.", "openinference.")) for attribute in said):
            continue
        run.is_fragment = False
        run.harness, run.harness_version = (
            word(span.resource.get(f"service.{field}")) for field in ("name", "version")
        )
        model = word(_first(said, _MODEL))
        run.model_id = model or run.model_id
        if said.get("gen_ai.operation.name") == "execute_tool" or said.get("openinference.span.kind") == "TOOL":
            if span.name != "execute_tool (merged)":  # Google ADK's summary of parallel calls
                run.calls.append(_call(span, key))
        elif any(tokens := (count(_first(said, _INPUT)), count(_first(said, _OUTPUT)))):
            cached = integer(_first(said, _CACHE_READ)), count(_first(said, _CACHE_WRITE))
            cost = number(_first(said, ("llm.cost.total", "gen_ai.usage.cost")))
            run.usage.append(Usage(key, model, *tokens, *cached, cost=cost, time_ns=span.start_ns))
            run.usage[-1].is_total = said.get("gen_ai.operation.name") == "invoke_agent"
        run.final_text = _reply(said) or run.final_text
        run.implies_calls = run.implies_calls or _asks_for_tools(said)
    return run


def _call(span: Span, key: str) -> Call:
    said = span.attributes
    name = word(_first(said, ("gen_ai.tool.name", "tool.name"))) or (span.name or "unknown").removeprefix(
        "execute_tool "
    )
    call = Call(name, _arguments(_first(said, _ARGUMENTS)), key, start_ns=span.start_ns, end_ns=span.end_ns)
    result = _first(said, _RESULT)
    body = obj(decoded(result))
    if "isError" in body or "mcp.method.name" in said:  # the shape of an MCP server's answer
        call.kind, call.mcp_tool = KINDS.get(name.lower(), "mcp"), name
    call.output = (
        None if result is None else text(body["content"] if "isError" in body and "content" in body else result)
    )
    if span.is_error or body.get("isError") or "error.type" in said:
        call.ok = False
    elif span.is_ok or result is not None:
        call.ok = True
    return call


def _arguments(given: Any) -> Any:
    args = decoded(given)
    if isinstance(args, str) and args.startswith("{") and len(args) < _MAX_REPR:
        with warnings.catch_warnings(action="ignore"):
            try:
                args = ast.literal_eval(args)  # a Python repr
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return args
    return obj(args).get("kwargs") or args


def _reply(said: Record) -> str | None:
    messages = objects(decoded(said.get("gen_ai.output.messages")))
    parts = [
        part.get("content")
        for message in messages
        for part in objects(message.get("parts"))
        if part.get("type") == "text"
    ]
    return text(parts) or word(_first(said, ("llm.output_messages.0.message.content", "gen_ai.completion.0.content")))


def _asks_for_tools(said: Record) -> bool:
    reasons = str(said.get("gen_ai.response.finish_reasons"))
    return "tool_call" in reasons or any(".tool_calls." in attribute for attribute in said)


def _first(said: Record, keys: tuple[str, ...]) -> Any:
    return next((said[key] for key in keys if said.get(key) is not None), None)
