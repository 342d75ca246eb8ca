"""The events of OpenHands' SDK: in one file, in a run's `history`, or saved one a file in `<conversation>/events/`."""

import re
from collections.abc import Iterator

from autopilot.ingest.log import Log
from autopilot.ingest.model import Call, Run
from autopilot.ingest.readers.openhands import stated_usage
from autopilot.ingest.readers.sidecars import document, documents
from autopilot.ingest.readers.swe_reports import judge
from autopilot.ingest.values import Record, decoded, digest, integer, moment, obj, objects, text, word

_ONE_EVENT = re.compile(r"event-(\d+)-")
_ENDINGS = {"finished": "completed", "error": "failed", "stuck": "stuck"}


def recognises(record: Record) -> bool:
    first = next(iter(objects(record.get("history"))), record)
    return str(first.get("kind")).endswith(("Event", "Observation")) and "source" in first


def read(log: Log) -> Iterator[Run]:
    if "history" in log.head[0]:
        for record in log.records():
            log.take_damage()  # a damaged line was another run
            run = _run(objects(record.get("history")) or [{"id": digest(record)}], {})
            if obj(record, "metrics", "accumulated_token_usage"):
                run.usage = [stated_usage(obj(record, "metrics"), run.model_id)]
            if instance := word(record.get("instance_id")):
                judge(log, run, instance)
            yield run
        log.take_damage()
    elif numbered := _ONE_EVENT.match(log.path.name):
        if int(numbered[1]) == 0:
            events = [event for _, event in documents(log, log.path.parent, "event-*.json")]
            yield _run(events, obj(document(log, log.path.parent.parent / "base_state.json"), "stats"))
        else:
            log.is_companion = True
    else:
        yield _run(list(log.records()), {})


def _run(events: list[Record], stats: Record) -> Run:
    run = Run(digest(events[0].get("id"), events[0].get("timestamp")), "openhands", harness="openhands")
    waiting: dict[str, Call] = {}
    for event in events:
        kind, when = event.get("kind"), moment(event.get("timestamp"))
        run.saw(when)
        if kind == "ActionEvent":
            args = obj(event, "action") or obj(decoded(obj(event, "tool_call").get("arguments")))
            call = Call(word(event.get("tool_name")) or "unknown", args, str(event.get("id")), start_ns=when)
            waiting[str(event.get("tool_call_id"))] = call
            run.calls.append(call)
            if call.name == "finish":
                run.outcome, run.final_text = "completed", word(args.get("message"))
        elif answered := waiting.pop(str(event.get("tool_call_id")), None):
            _answer(answered, event, when)
        elif kind == "MessageEvent" and event.get("source") == "agent":
            run.final_text = text(obj(event, "llm_message").get("content")) or run.final_text
        elif event.get("key") == "stats":
            stats = obj(event, "value")
        elif event.get("key") == "execution_status":
            run.outcome = _ENDINGS.get(str(event.get("value")))
    models = [obj(metrics) for metrics in obj(stats, "usage_to_metrics").values()]
    run.usage = [stated_usage(metrics, word(metrics.get("model_name"))) for metrics in models]
    run.model_id = max(run.usage, key=lambda usage: usage.input).model if run.usage else None
    return run


def _answer(call: Call, event: Record, when: int | None) -> None:
    seen = obj(event, "observation")
    call.output = text(seen.get("content") or seen.get("output") or event.get("error") or event.get("rejection_reason"))
    call.end_ns = when
    code = integer(seen.get("exit_code", obj(seen, "metadata").get("exit_code")))
    call.ok = None if code == -1 else True  # -1: still running
    call.exited(None if code == -1 else code)
    if seen.get("is_error") or not seen:
        call.ok = False
    if event.get("kind") == "UserRejectObservation":
        call.refused_by = word(event.get("rejection_source")) or "user"
