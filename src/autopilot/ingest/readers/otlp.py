"""OTLP/JSON with GenAI, OpenInference or Vercel AI SDK spans. A conversation is a run, or else a trace is.

As `otlp`. Jaeger's own JSON is refused.
"""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers import otlp_spans
from autopilot.ingest.readers.otlp_messages import Conversation, replies
from autopilot.ingest.readers.otlp_spans import Span
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log, Unreadable
from autopilot.ingest.sealing.tools import KINDS
from autopilot.ingest.values import (
    Record,
    count,
    decoded,
    digest,
    integer,
    is_blanked,
    loads,
    number,
    obj,
    objects,
    text,
    word,
)

_CONVERSATION = ("gen_ai.conversation.id", "session.id", "ai.telemetry.metadata.sessionId")
_MODEL = ("gen_ai.response.model", "ai.response.model", "gen_ai.request.model", "llm.model_name", "ai.model.id")
_INPUT = (
    *("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
    *("ai.usage.inputTokens", "ai.usage.promptTokens"),
)
_OUTPUT = (
    *("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"),
    *("ai.usage.outputTokens", "ai.usage.completionTokens"),
)
_CACHE_READ = (
    *(f"gen_ai.usage.cache_read{joint}tokens" for joint in (".input_", "_input_", "_")),
    *("gen_ai.usage.input_tokens.cached", "gen_ai.usage.details.cache_read_tokens"),
    *("llm.token_count.prompt_details.cache_read", "ai.usage.inputTokenDetails.cacheReadTokens"),
    "ai.usage.cachedInputTokens",
)
_CACHE_WRITE = (
    *(
        f"gen_ai.usage.cache_{verb}{joint}tokens"
        for verb in ("write", "creation")
        for joint in (".input_", "_input_", "_")
    ),
    *("gen_ai.usage.input_tokens.cache_write", "gen_ai.usage.details.cache_write_tokens"),
    *("llm.token_count.prompt_details.cache_write", "ai.usage.inputTokenDetails.cacheWriteTokens"),
)
_TIER = tuple(f"{prefix}openai.{side}.service_tier" for side in ("response", "request") for prefix in ("", "gen_ai."))
_PROVIDER = ("gen_ai.provider.name", "gen_ai.system", "llm.provider", "ai.model.provider")
_RESPONSE = ("gen_ai.response.id", "ai.response.id")
_TOOL = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name")
_ARGUMENTS = (
    *("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "ai.toolCall.args", "ai.toolCall.input"),
    "input.value",
)
_VERCEL_RESULT = ("ai.toolCall.result", "ai.toolCall.output")
_RESULT = ("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", *_VERCEL_RESULT, "output.value")
_PLACE = {"repo": ("vcs.repository.url.full", "vcs.repository.name"), "branch": ("vcs.ref.head.name",)}
_OWN_PREFIXES = ("gen_ai.", "llm.", "openinference.", "ai.operationId", "ai.model.", "ai.toolCall.")
_VERCEL_FUNCTIONS = ("ai.generateText", "ai.streamText", "ai.generateObject", "ai.streamObject")
_MAX_REPR = 1 << 16


def _kind(said: Record) -> object:
    if _is_tool(said):
        return "execute_tool"
    if named := _first(said, _TOOL):
        return said.get("ai.operationId") or f"span of the tool {named}"
    stated = _first(said, ("gen_ai.operation.name", "openinference.span.kind", "traceloop.span.kind"))
    return stated or ("chat" if _first(said, _MODEL) else said.get("ai.operationId", "span"))


LAYOUT = otlp_spans.REQUEST
_SPAN = Layout(
    _kind,
    read="execute_tool chat text_completion generate_content invoke_agent LLM AGENT",
    ignored="embeddings create_agent retrieval invoke_workflow CHAIN EMBEDDING RETRIEVER RERANKER GUARDRAIL EVALUATOR",
    fields=ANY,
)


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
            log.account(span.attributes, _SPAN, named[span_id] or trace_id)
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
    named = {id_: None if is_blanked(name) else name for id_, name in named.items()}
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
    parents = {span.parent_id for span in spans}
    for span in spans:
        said, key = span.attributes, f"{trace_id} {span.span_id}"
        run.saw(span.start_ns)
        run.saw(span.end_ns)
        run.span_parents[key] = f"{trace_id} {span.parent_id}"
        for column, keys in _PLACE.items():
            run.columns[column] = run.columns.get(column) or word(_first(said, keys) or _first(span.resource, keys))
        if not any(attribute.startswith(_OWN_PREFIXES) for attribute in said):
            continue
        run.is_fragment = False
        run.harness, run.harness_version = (
            word(span.resource.get(f"service.{field}")) for field in ("name", "version")
        )
        if not str(said.get("ai.operationId")).startswith(("ai.embed", "ai.rerank")):
            run.model_id = word(_first(said, _MODEL)) or run.model_id
        if _is_tool(said):
            if span.name != "execute_tool (merged)":  # Google ADK's summary of parallel calls
                run.calls.append(call := _call(span, key))
                call.hides_nothing = span.span_id in parents  # a subagent's spans lie under its call
                if call.args is None and KINDS.get(call.name.lower()) == "shell":
                    run.lacks("unrecorded_calls", f"the command of a call of {call.name}")
        elif usage := _usage(span, key):
            run.usage.append(usage)
        run.implies_calls = run.implies_calls or _asks_for_tools(said)
    _converse(run, spans)
    return run


def _usage(span: Span, key: str) -> Usage | None:
    said = span.attributes
    usage = Usage(key, word(_first(said, _MODEL)), count(_first(said, _INPUT)), count(_first(said, _OUTPUT)))
    if not usage.input and not usage.output:
        return None
    usage.cache_read, usage.cache_write = integer(_first(said, _CACHE_READ)), count(_first(said, _CACHE_WRITE))
    if usage.input < (cached := count(usage.cache_read) + usage.cache_write):  # so it counts as Anthropic does
        usage.input += cached
    usage.cost, usage.time_ns = number(_first(said, ("llm.cost.total", "gen_ai.usage.cost"))), span.start_ns
    usage.is_total = _is_whole_turn(said)
    usage.tier, usage.provider = word(_first(said, _TIER)), word(_first(said, _PROVIDER))
    if response := _first(said, _RESPONSE):  # with the tokens, as some proxies give every response one id
        usage.response = digest(response, usage.input, usage.output)
    return usage


def _converse(run: Run, spans: list[Span]) -> None:
    """Say what the spans hold. Messages are placed among the calls by their times, when the run is merged."""
    by_id = {span.span_id: span for span in spans}
    tools: dict[str, str | None] = {}  # the tool that each span lies under: what is said there is a subagent's
    outer = set()
    for span in spans:
        below, above = [], span
        while above.span_id not in tools:
            tools[above.span_id] = above.span_id if _is_tool(above.attributes) else None
            if not tools[above.span_id]:
                below.append(above.span_id)
                above = by_id.get(above.parent_id or "", above)
        tools.update(dict.fromkeys(below, tools[above.span_id]))
    speaking = [span for span in spans if not _is_tool(span.attributes)]
    for span in speaking:
        parent = span.parent_id if replies(span.attributes) else None
        while parent in by_id and parent not in outer and not _is_tool(by_id[parent].attributes):
            outer.add(parent)
            parent = by_id[parent].parent_id
    conversation, last = Conversation(run), []
    for span in speaking:
        conversation.ask(span, tools[span.span_id])
        if span.span_id in outer or _is_whole_turn(span.attributes):
            last.append(span)
        else:
            conversation.reply(span, tools[span.span_id], word(_first(span.attributes, _RESPONSE)), is_outer=False)
    for span in last:
        conversation.reply(span, tools[span.span_id], None, is_outer=True)
    run.messages.sort(key=lambda message: message.time_ns or 0)


def _is_whole_turn(said: Record) -> bool:
    return said.get("gen_ai.operation.name") == "invoke_agent" or said.get("ai.operationId") in _VERCEL_FUNCTIONS


def _is_tool(said: Record) -> bool:
    return (
        said.get("gen_ai.operation.name") == "execute_tool"
        or said.get("openinference.span.kind") == "TOOL"
        or said.get("ai.operationId", "ai.toolCall" if "ai.toolCall.name" in said else None) == "ai.toolCall"
    )


def _call(span: Span, key: str) -> Call:
    said = span.attributes
    name = word(_first(said, _TOOL)) or (span.name or "unknown").removeprefix("execute_tool ")
    call = Call(name, _arguments(_first(said, _ARGUMENTS)), key, start_ns=span.start_ns, end_ns=span.end_ns)
    result = _first(said, _RESULT)
    if isinstance(result, str) and result[:1] == '"' and _first(said, _VERCEL_RESULT):  # it writes a string as JSON too
        with suppress(ValueError):
            result = loads(result)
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


def _asks_for_tools(said: Record) -> bool:
    reasons = str(said.get("gen_ai.response.finish_reasons"))
    return (
        "tool_call" in reasons
        or "tool-call" in reasons
        or bool(decoded(said.get("ai.response.toolCalls")))
        or any(".tool_calls." in attribute for attribute in said)
    )


def _first(said: Record, keys: tuple[str, ...]) -> Any:
    return next((said[key] for key in keys if said.get(key) is not None), None)
