"""OpenHands' events before its SDK: `output.jsonl` with a run on each line, or one run's array of events.

As `openhands`. The verdict comes from a SWE-bench report nearby.
"""

from collections.abc import Iterator
from typing import Any

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers import content
from autopilot.ingest.readers.content_id import identify
from autopilot.ingest.readers.swe_reports import judge
from autopilot.ingest.readers.turns import say_turn
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.sealing.tools import patched_by_diff
from autopilot.ingest.values import Record, count, flag, integer, moment, number, obj, objects, text, word

_NOT_CALLS = ("message", "system", "recall", "change_agent_state", "condensation", "condensation_request", "null")
_NOT_ARGUMENTS = ("action", "thought", "is_confirmed", "confirmation_state", "kernel_init_code", "security_risk")
_KINDS = {"read": "read", "edit": "edit", "write": "edit", "call_tool_mcp": "mcp"}

LAYOUT = Layout(fields=ANY)  # a record is a run or an event, and the events are judged as each run is read
# An action of any name is read as a call.
_EVENT = Layout(
    lambda event: "event" if isinstance(event.get("action"), str) or "observation" in event else event.get("type"),
    read="event",
    fields=ANY,
)


def recognises(record: Record) -> bool:
    return _is_run(record) or (isinstance(record.get("action"), str) and isinstance(record.get("args"), dict))


def read(log: Log) -> Iterator[Run]:
    if not any(map(_is_run, log.head)):
        yield _run(log, {"history": list(log.records())})
        return
    for record in log.records():
        log.take_damage()  # a damaged line was another run, so the file is reported and this run is whole
        if _is_run(record):
            yield _run(log, record)
        elif "instance_id" not in record:  # with one, it is an attempt that never started
            log.account(record, Layout("type"))
    log.take_damage()


def stated_usage(metrics: Record, model: str | None) -> Usage:
    stated = obj(metrics, "accumulated_token_usage")
    usage = _usage(stated, model)
    usage.cost, usage.is_total = number(metrics.get("accumulated_cost")), True
    return usage


def _is_run(record: Record) -> bool:
    if "history" not in record:
        return False
    return bool(record.keys() & {"test_result", "instruction", "instance_id"}) or any(
        "action" in event for event in _events(record)[:5]
    )


def _events(record: Record) -> list[Record]:
    """Early histories are pairs of an action and its observation."""
    history = record["history"] if isinstance(record["history"], list) else []
    return [event for entry in history for event in objects(entry if isinstance(entry, list) else [entry])]


def _run(log: Log, record: Record) -> Run:
    events = _events(record)
    run = Run("", "openhands", harness="openhands")
    run.model_id = word(obj(record, "metadata", "llm_config").get("model"))
    waiting: dict[Any, Call] = {}
    responses: dict[str, Usage] = {}
    running_total: Record = {}
    if not any(event.get("action") == "message" and event.get("source") != "agent" for event in events):
        run.say("user", text(record.get("instruction")))
    for at, event in enumerate(events):
        log.account(event, _EVENT)
        when, action = moment(event.get("timestamp")), event.get("action")
        run.saw(when)
        running_total = obj(event, "llm_metrics") or running_total
        if response := obj(event, "tool_call_metadata", "model_response"):
            run.model_id = run.model_id or word(response.get("model"))
            responses[str(response.get("id"))] = _usage(obj(response, "usage"), run.model_id)
        _say(run, event, when)
        if isinstance(action, str) and action not in _NOT_CALLS and event.get("source") != "user":
            call = waiting[word(event.get("id"))] = _call(run, event, action)
            call.id, call.start_ns = str(at), when
            run.calls.append(call)
            if action == "finish":
                closing = text(call.args.get("final_thought") or obj(call.args, "outputs").get("content"))
                run.say("assistant", closing, time_ns=when)
        elif "observation" in event and (answered := waiting.pop(word(event.get("cause")), None)):
            _answer(answered, event, when)
            answered.hides_nothing = answered is not run.calls[-1]  # a delegate's events lie between the two
    run.usage = _best_usage(obj(record, "metrics"), running_total, list(responses.values()), run.model_id)
    run.outcome = "failed" if record.get("error") else run.outcome
    run.columns["diff_files"] = patched_by_diff(obj(record, "test_result").get("git_patch") or record.get("git_patch"))
    run.unrecorded_work = not run.calls and bool(run.columns["diff_files"])
    if instance := word(record.get("instance_id")):
        report = obj(record, "report") or obj(record, "test_result", "report")
        judge(log, run, instance, flag(report.get("resolved")))
        run.run_id = instance
    issue = obj(record, "issue")
    resolved = f"{issue['owner']}/{issue['repo']}" if issue.get("owner") and issue.get("repo") else None
    run.columns["repo"] = word(obj(record, "instance").get("repo")) or resolved or run.columns.get("repo")
    first = next((at for at, event in enumerate(events) if event.get("action") not in (None, *_NOT_CALLS)), None)
    said = [[event.get(key) for key in ("timestamp", "args", "content", "command")] for event in events]
    identify(run, said, first, [record.get("error"), record.get("metadata")] if "instance_id" in record else None)
    return run


def _say(run: Run, event: Record, when: int | None) -> None:
    action, source, args = event.get("action"), event.get("source"), obj(event, "args") or event
    if action == "system":
        run.say("system", text(args.get("content")), time_ns=when)
    elif action == "message":
        # The first resolver names no source, but there only the agent waits for an answer.
        is_own = source == "agent" or (not source and flag(args.get("wait_for_response")))
        if is_own:
            content.say(run, "assistant", args.get("content"), time_ns=when)
        else:
            say_turn(run, args.get("content"), "notice" if source == "environment" else None, time_ns=when)
    elif action == "condensation":
        run.say("user", text(args.get("summary")), injected="summary", time_ns=when)
    elif action == "think":
        run.say("assistant", text(args.get("thought")), is_reasoning=True, time_ns=when)
    elif action and action not in _NOT_CALLS and source != "user":
        content.say(run, "assistant", args.get("thought"), time_ns=when)
    elif event.get("observation") == "recall":
        extras = obj(event, "extras")
        knowledge = [each.get("content") for each in objects(extras.get("microagent_knowledge"))]
        run.say("user", text([extras.get("repo_instructions"), *knowledge]), injected="context", time_ns=when)
        for column, key in (("repo", "repo_name"), ("branch", "repo_branch")):
            run.columns[column] = run.columns.get(column) or word(extras.get(key))


def _call(run: Run, event: Record, action: str) -> Call:
    args = obj(event, "args") or event  # the first resolver's events are flat
    name = word(obj(event, "tool_call_metadata").get("function_name")) or action
    call = Call(name, {key: value for key, value in args.items() if key not in _NOT_ARGUMENTS}, kind=_KINDS.get(action))
    if action == "edit" and "command" in args:
        call.kind = "editor"
    elif action == "run" and not flag(args.get("is_input")):
        call.args.pop("is_input", None)
    elif action == "finish":
        run.outcome = "completed"
    return call


def _answer(call: Call, event: Record, when: int | None) -> None:
    kind, extras = event["observation"], obj(event, "extras") or event
    call.output, call.end_ns = text(event.get("content")), when
    if kind == "run":
        details = obj(extras, "metadata") or extras
        code = integer(details.get("exit_code"))
        call.exited(None if code == -1 else code)  # still running
        call.cwd = word(details.get("working_dir")) if "cd " not in text(obj(call.args).get("command")) else None
    elif kind == "user_rejected":
        call.ok, call.refused_by = False, "user"
    elif kind == "error" or call.output.startswith("ERROR:"):
        call.ok = False
    elif kind != "run_ipython":
        call.ok = True


def _usage(stated: Record, model: str | None) -> Usage:
    cached = stated.get("cache_read_tokens", obj(stated, "prompt_tokens_details").get("cached_tokens"))
    tokens = count(stated.get("prompt_tokens")), count(stated.get("completion_tokens"))
    return Usage("", model, *tokens, integer(cached), count(stated.get("cache_write_tokens")))


def _best_usage(metrics: Record, running_total: Record, responses: list[Usage], model: str | None) -> list[Usage]:
    """The run's totals if it states them, else the last running total, else the responses that made calls."""
    totals = [stated_usage(found, model) for found in (metrics, running_total)]
    total = next((usage for usage in totals if usage.input), Usage("", model, is_total=True))
    total.cost = next((usage.cost for usage in totals if usage.cost), None)
    if total.input < sum(item.input for item in responses) and not totals[0].input:
        if not total.cost:
            return responses
        total.input, total.output = sum(item.input for item in responses), sum(item.output for item in responses)
        total.cache_read = sum(item.cache_read or 0 for item in responses)
    return [total]
