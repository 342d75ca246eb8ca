"""The events of OpenHands' SDK: in one file, in a run's `history`, or saved one a file in `<conversation>/events/`.

As `openhands`.
"""

import glob
import re
from collections.abc import Iterator

from autopilot.ingest.model import Call, Run
from autopilot.ingest.readers import content
from autopilot.ingest.readers.openhands import stated_usage
from autopilot.ingest.readers.pairing import Pairing
from autopilot.ingest.readers.sidecars import document, documents
from autopilot.ingest.readers.swe_reports import judge
from autopilot.ingest.readers.turns import say_turn
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, decoded, digest, integer, moment, obj, objects, text, word

_ONE_EVENT = re.compile(r"event-(\d+)-")
_RESULTS = ("ObservationEvent", "AgentErrorEvent", "UserRejectObservation")
_ENDINGS = {"finished": "completed", "error": "failed", "stuck": "stuck"}

_EVENT = Layout(
    "kind",
    read="""ActionEvent ObservationEvent AgentErrorEvent UserRejectObservation MessageEvent SystemPromptEvent
        Condensation ConversationStateUpdateEvent""",
    ignored="""PauseEvent CondensationRequest CondensationSummaryEvent TokenEvent ConversationErrorEvent
        LLMCompletionLogEvent HookExecutionEvent""",
    fields=ANY,
)
LAYOUT = Layout(fields=ANY)  # a record is a run or an event, and the events are judged as each run is read


def recognises(record: Record) -> bool:
    first = next(iter(objects(record.get("history"))), record)
    return str(first.get("kind")).endswith(("Event", "Observation")) and "source" in first


def read(log: Log) -> Iterator[Run]:
    if "history" in log.head[0]:
        for record in log.records():
            log.take_damage()  # a damaged line was another run
            run = _run(log, objects(record.get("history")) or [{"id": digest(record)}], {})
            if obj(record, "metrics", "accumulated_token_usage"):
                run.usage = [stated_usage(obj(record, "metrics"), run.model_id)]
            if instance := word(record.get("instance_id")):
                judge(log, run, instance)
            yield run
        log.take_damage()
    elif numbered := _ONE_EVENT.match(log.path.name):
        if int(numbered[1]) == 0:
            yield _saved(log)
        else:
            log.is_companion = True
    else:
        yield _run(log, list(log.records()), {})


def _saved(log: Log) -> Run:
    """A conversation with a file for each event, numbered from 0."""
    found = documents(log, log.path.parent, "event-*.json")
    stats = obj(document(log, log.path.parent.parent / "base_state.json"), "stats")
    run = _run(log, [event for _, event in found], stats)
    there = log.beside(f"{glob.escape(str(log.path.parent))}/event-*.json*")
    for path in set(there) - {path for path, _ in found}:
        run.lacks("cut_off", path.name)
    numbers = {int(numbered[1]) for path in there if (numbered := _ONE_EVENT.match(path.name))}
    if len(numbers) <= max(numbers, default=-1):
        run.lacks("unrecorded_calls", "an event whose file is missing")
    return run


def _run(log: Log, events: list[Record], stats: Record) -> Run:
    run = Run(digest(events[0].get("id"), events[0].get("timestamp")), "openhands", harness="openhands")
    pairing = Pairing(run)
    for event in events:
        log.account(event, _EVENT)
        kind, when = event.get("kind"), moment(event.get("timestamp"))
        run.saw(when)
        _say(run, event, when)
        if kind == "ActionEvent":
            args = obj(event, "action") or obj(decoded(obj(event, "tool_call").get("arguments")))
            call = pairing.ask(event.get("tool_name"), args, event.get("tool_call_id"), when, id=str(event.get("id")))
            if call.name == "finish":
                run.outcome = "completed"
                run.say("assistant", text(args.get("message")), time_ns=when)
        elif kind in _RESULTS:
            if answered := pairing.answer(event.get("tool_call_id"), None, time_ns=when):
                _answer(answered, event)
        elif event.get("key") == "stats":
            stats = obj(event, "value")
        elif event.get("key") == "execution_status":
            run.outcome = _ENDINGS.get(str(event.get("value")))
    models = [obj(metrics) for metrics in obj(stats, "usage_to_metrics").values()]
    run.usage = [stated_usage(metrics, word(metrics.get("model_name"))) for metrics in models]
    run.model_id = max(run.usage, key=lambda usage: usage.input).model if run.usage else None
    return run


def _say(run: Run, event: Record, when: int | None) -> None:
    kind, source, message = event.get("kind"), event.get("source"), obj(event, "llm_message") or event
    if kind == "SystemPromptEvent":
        run.say("system", text(event.get("system_prompt")), time_ns=when)
    elif kind == "Condensation":
        run.say("user", text(event.get("summary")), injected="summary", time_ns=when)
    elif kind == "ActionEvent" or (kind == "MessageEvent" and source == "agent"):
        run.say("assistant", text(message.get("reasoning_content")), is_reasoning=True, time_ns=when)
        content.say(run, "assistant", message.get("content") or message.get("thought"), time_ns=when)
    elif kind == "MessageEvent":
        say_turn(run, message.get("content"), None if source == "user" else "notice", time_ns=when)
        run.say("user", text(event.get("extended_content")), injected="context", time_ns=when)


def _answer(call: Call, event: Record) -> None:
    seen = obj(event, "observation")
    call.output = text(seen.get("content") or seen.get("output") or event.get("error") or event.get("rejection_reason"))
    code = integer(seen.get("exit_code", obj(seen, "metadata").get("exit_code")))
    call.ok = None if code == -1 else True  # -1: still running
    call.exited(None if code == -1 else code)
    if seen.get("is_error") or not seen:
        call.ok = False
    if event.get("kind") == "UserRejectObservation":
        call.refused_by = word(event.get("rejection_source")) or "user"
