"""What `claude --output-format stream-json` prints."""

from collections.abc import Iterator

from autopilot.ingest.log import Log
from autopilot.ingest.model import Run, Usage
from autopilot.ingest.readers.claude_messages import Conversation
from autopilot.ingest.values import Record, count, digest, moment, number, obj, objects, word

_INPUTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def recognises(record: Record) -> bool:
    if "session_id" not in record:
        return False
    kind = record.get("type")
    is_message = kind in ("assistant", "user") and isinstance(record.get("message"), dict)
    return is_message or (kind in ("system", "result") and "subtype" in record)


def read(log: Log) -> Iterator[Run]:
    sessions: dict[str, Conversation] = {}
    results: dict[str, list[tuple[Record, int]]] = {}  # each with the number of responses before it
    current = None
    for line in log.records():
        if log.damaged and current:
            current.run.damaged_lines += log.take_damage()
        if session := word(line.get("session_id")):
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
        elif line.get("subtype") == "task_notification":  # all that may be seen of a subagent in the background
            current.subagent_reported(str(line.get("tool_use_id")), count(obj(line, "usage").get("tool_uses")))
        elif line.get("subtype") == "init":
            run.cwd, run.model_id = word(line.get("cwd")), word(line.get("model"))
            run.harness_version = word(line.get("claude_code_version"))
    for session, conversation in sessions.items():
        _total(conversation.run, results[session])
        yield conversation.run


def _end(run: Run, result: Record) -> None:
    subtype = word(result.get("subtype")) or "success"
    run.outcome = subtype if subtype != "success" else "failed" if result.get("is_error") else "completed"
    run.final_text = word(result.get("result")) or run.final_text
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
        own = sum(count(obj(result, "usage").get(key)) for key in _INPUTS)
        # One process that takes several prompts keeps a running total; a resumed one starts again.
        if totals and 0 < own <= sum(item.input for item in usage) - sum(item.input for item in totals[-1]):
            totals.pop()
        if any(item.input or item.output for item in usage):
            totals.append(usage)
            covered = responses
    run.usage = [item for usage in totals for item in usage] + run.usage[covered:]
    # Only tool results have times, so the stated duration is the better measure of how long it took.
    if run.start_ns and run.end_ns and (duration := sum(count(result.get("duration_ms")) for result, _ in results)):
        run.end_ns = max(run.end_ns, run.start_ns + min(duration, 10**10) * 10**6)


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
        fresh, read, write = (count(usage.get(name)) for name in _INPUTS)
        found.append(Usage(key, None, fresh + read + write, count(usage.get("output_tokens")), read, write))
        found[0].is_total = True
    if (total := number(result.get("total_cost_usd"))) and not all(item.cost for item in found):
        tokens_in_all = sum(item.input + item.output for item in found) or 1
        for item in found:
            item.cost = total * (item.input + item.output) / tokens_in_all
    return found
