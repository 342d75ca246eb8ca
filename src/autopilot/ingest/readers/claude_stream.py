"""What `claude --output-format stream-json` prints.

As `claude-code-stream`. It lacks the prompt. A killed run has no cost.
"""

from collections.abc import Iterator

from autopilot.ingest.model import Run, Usage
from autopilot.ingest.readers.claude_messages import MESSAGE, Conversation, prompt_size
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, count, digest, moment, number, obj, objects, word


def _kind(line: Record) -> object:
    return line.get("subtype") if line.get("type") == "system" else line.get("type")


LAYOUT = Layout(
    _kind,
    read="assistant user result init task_notification stream_event",
    ignored="""task_started task_progress task_updated status compact_boundary api_retry hook_started hook_progress
        hook_response files_persisted tool_progress tool_use_summary rate_limit_event auth_status prompt_suggestion
        permission_denied control_request control_response""",
    fields=ANY,
    inside={"message": MESSAGE},
)


def recognises(record: Record) -> bool:
    if "session_id" not in record:
        return False
    # Other agents print the same envelope, so it takes something of Claude Code's or of its API's inside.
    kind, message = record.get("type"), obj(record, "message")
    if kind in ("assistant", "user"):
        has_calls = any(block.get("type") == "tool_use" for block in objects(message.get("content")))
        return has_calls or "parent_tool_use_id" in record or bool(message.keys() & {"id", "model", "usage"})
    own = {"claude_code_version", "mcp_servers", "num_turns", "modelUsage", "total_cost_usd"}
    return kind in ("system", "result") and "subtype" in record and bool(record.keys() & own)


def read(log: Log) -> Iterator[Run]:
    for run in read_lines(log, log.records()):
        for item in run.usage:
            item.is_inexact = not item.is_total  # a line has the output count of its response's first moment
        yield run


def read_lines(log: Log, lines: Iterator[Record]) -> Iterator[Run]:
    sessions: dict[str, Conversation] = {}
    results: dict[str, list[tuple[Record, int]]] = {}  # each with the number of responses before it
    begun: list[tuple[Conversation, str]] = []  # calls seen in partial messages
    current = None
    for line in lines:
        if log.damaged and current:
            current.run.damaged_lines += log.take_damage()
        if session := word(line.get("session_id")) or (None if current else _first_session(log)):
            if session not in sessions:
                run = Run(session, "claude-code-stream", harness="claude-code", session_id=session)
                sessions[session], results[session] = Conversation(run), []
            current = sessions[session]
        if current is None:
            continue
        run, kind = current.run, line.get("type")
        when, subagent = moment(line.get("timestamp")), word(line.get("parent_tool_use_id"))
        run.saw(when)
        if kind == "assistant":
            current.reply(line, obj(line, "message"), when, subagent)
        elif kind == "user":
            current.user(line, obj(line, "message"), when, subagent)
        elif kind == "result":
            if all(line != earlier for earlier, _ in results[run.run_id][-1:]):
                results[run.run_id].append((line, len(run.usage)))
            _end(run, line)
        elif kind == "stream_event":
            if (block := obj(line, "event", "content_block")).get("type") == "tool_use":
                begun.append((current, str(block.get("id"))))
        elif line.get("subtype") == "task_notification":  # all that may be seen of a subagent in the background
            current.subagent_reported(str(line.get("tool_use_id")), obj(line, "usage").get("tool_uses"))
        elif line.get("subtype") == "init":
            run.cwd, run.model_id = word(line.get("cwd")), word(line.get("model"))
            run.harness_version = word(line.get("claude_code_version"))
    for conversation, call_id in begun:
        if not conversation.has_call(call_id):
            conversation.run.lacks("unrecorded_calls", f"the start of the call {call_id}")
    for session, conversation in sessions.items():
        conversation.finish()
        _total(conversation.run, results[session])
        yield conversation.run


def _first_session(log: Log) -> str | None:
    return next(filter(None, (word(line.get("session_id")) for line in log.head)), None)


def _end(run: Run, result: Record) -> None:
    subtype = word(result.get("subtype")) or "success"
    outcome = subtype if subtype != "success" else "failed" if result.get("is_error") else "completed"
    reason = word(result.get("terminal_reason"))
    run.ended(outcome, run.columns.get("outcome_class") if reason in (None, "completed") else reason)
    # The result repeats the last reply, which `--output-format json` prints nowhere else.
    words = (word(result.get("result")) or "").strip()
    last = next((said.text for said in reversed(run.messages) if not said.subagent_id and not said.is_reasoning), "")
    if not last.endswith(words.rpartition("</think>")[2].strip()):
        run.say("assistant", words, injected="notice" if result.get("is_error") else None)
    run.implies_calls = not run.usage and count(result.get("num_turns")) > 1  # as `--output-format json` prints it
    denied = {denial.get("tool_use_id") for denial in objects(result.get("permission_denials"))}
    for call in run.calls if denied else ():
        if call.id.partition(" ")[2] in denied:
            call.ok, call.refused_by = False, call.refused_by or "permission"


def _total(run: Run, results: list[tuple[Record, int]]) -> None:
    """The lines' own usage is a stub, and stands only for responses that no result line covers."""
    totals: list[list[Usage]] = []
    covered = 0
    for result, responses in results:
        usage = _stated(result)
        own = prompt_size(obj(result, "usage"))
        # One process that takes several prompts keeps a running total. A resumed one may, or may start again.
        _mark_carried(usage, own, run.usage[covered:responses])
        if totals and 0 < own <= sum(item.input for item in usage) - sum(item.input for item in totals[-1]):
            totals.pop()
        if any(item.input or item.output for item in usage):
            totals.append(usage)
            covered = responses
    run.usage = [item for usage in totals for item in usage] + run.usage[covered:]
    # Only tool results have times, so the stated duration is the better measure of how long it took.
    if run.start_ns and run.end_ns and (duration := sum(count(result.get("duration_ms")) for result, _ in results)):
        run.end_ns = max(run.end_ns, run.start_ns + min(duration, 10**10) * 10**6)


def _mark_carried(totals: list[Usage], own: int, responses: list[Usage]) -> None:
    """Only what neither the turn's own usage nor its subagents' lines explain can come from an earlier process."""
    main = max(totals, key=lambda item: item.input)
    for item in totals:
        seen = sum(response.input for response in responses if response.model == item.model)
        item.carried = max(0, item.input - max(seen, own if item is main else 0))
    if not own or not main.carried:
        for item in totals:
            item.carried = 0


def _stated(result: Record) -> list[Usage]:
    key = digest(result)
    found = []
    for model, value in obj(result, "modelUsage").items():
        usage = obj(value)
        read, write = count(usage.get("cacheReadInputTokens")), count(usage.get("cacheCreationInputTokens"))
        tokens = count(usage.get("inputTokens")) + read + write, count(usage.get("outputTokens"))
        found.append(Usage(key + model, model, *tokens, read, write, cost=number(usage.get("costUSD")), is_total=True))
    if not found:
        usage = obj(result, "usage")
        read, write = count(usage.get("cache_read_input_tokens")), count(usage.get("cache_creation_input_tokens"))
        found.append(Usage(key, None, prompt_size(usage), count(usage.get("output_tokens")), read, write))
        found[0].is_total = True
    if (total := number(result.get("total_cost_usd"))) and not all(item.cost for item in found):
        tokens_in_all = sum(item.input + item.output for item in found) or 1
        for item in found:
            item.cost = total * (item.input + item.output) / tokens_in_all
    return found
