"""LangSmith's runs, which are the steps of its traces: listed, nested, or as the posts and patches of its clients.

As `langsmith`. Put all steps of a trace in one file. Feedback named `reward` is the reward.
"""

from collections import defaultdict
from collections.abc import Iterator

from autopilot.ingest.model import Run
from autopilot.ingest.readers.facts import label
from autopilot.ingest.readers.message_list import plain, usage_of
from autopilot.ingest.readers.step_tree import Step, flat, grow
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, decoded, moment, number, obj, objects, text, word

LAYOUT = Layout(fields=ANY)
_STEP = Layout("run_type", read="llm tool chain retriever embedding prompt parser", fields=ANY)
_LISTS = ("runs", "post", "patch", "child_runs")


def recognises(record: Record) -> bool:
    return any("run_type" in one and not one.keys().isdisjoint(("trace_id", "start_time")) for one in _within(record))


def read(log: Log) -> Iterator[Run]:
    merged: dict[str, Record] = defaultdict(dict)
    for record in log.records():
        if not (found := _within(record)):
            log.account(record, _STEP)
        for one in found:
            stated = {key: value for key, value in one.items() if value not in (None, {}) and key not in _LISTS}
            merged[str(one["id"])] |= stated
    traces: dict[str, list[Record]] = defaultdict(list)
    roots: dict[str, str] = {}
    for id_, one in sorted(merged.items(), key=lambda item: moment(item[1].get("start_time")) or 0):
        parent = word(one.get("parent_run_id"))
        roots[id_] = word(one.get("trace_id")) or roots.get(parent or "") or parent or id_
        traces[roots[id_]].append(one)
    for trace_id, steps in traces.items():
        yield _run(log, trace_id, steps)


def _within(record: Record) -> list[Record]:
    found, pending = [], [record]
    while pending:
        one = pending.pop()
        if id_ := one.get("id") or one.get("run_id"):
            found.append(one := one | {"id": id_})
        below = [child for key in _LISTS for child in objects(one.get(key))]
        pending += [{"parent_run_id": id_} | child for child in reversed(below)]
    return found


def _run(log: Log, trace_id: str, steps: list[Record]) -> Run:
    run, ids = Run(trace_id, "langsmith"), {str(one["id"]) for one in steps}
    root = next((one for one in steps if not one.get("parent_run_id")), {})
    metadata = obj(root, "extra", "metadata")
    run.session_id = word(metadata.get("thread_id") or metadata.get("session_id"))
    run.task_id = word(root.get("reference_example_id"))
    label(log, run, {"metadata": metadata, "reward": obj(root, "feedback_stats", "reward").get("avg")})
    if root and not root.get("end_time"):
        run.lacks("cut_off", "the trace has not ended")
    for one in steps:
        log.account(one, _STEP)
        children = one.get("child_run_ids")
        for other in (one.get("parent_run_id"), *(children if isinstance(children, list) else ())):
            if other and str(other) not in ids:
                run.lacks("unrecorded_calls", "some steps of the trace are not in the export")
    grow(run, [_step(one) for one in steps])
    return run


def _step(one: Record) -> Step:
    start, end = moment(one.get("start_time")), moment(one.get("end_time"))
    name, said = word(one.get("name")) or "unknown", (decoded(one.get("inputs")), decoded(one.get("outputs")))
    step = Step(str(one["id"]), word(one.get("parent_run_id")), "other", name, start, end, *said)
    step.error = text(one.get("error")) or None
    if one.get("run_type") == "tool":
        step.kind = "tool"
    elif one.get("run_type") == "llm":
        metadata, outputs = obj(one, "extra", "metadata"), obj(step.output)
        replies = [plain(obj(generation, "message")) for generation in flat(outputs.get("generations"))]
        models = [obj(reply, "response_metadata").get("model_name") for reply in replies]
        models += [outputs.get("model"), metadata.get("ls_model_name")]
        step.kind, step.model = "model", next(filter(None, map(word, models)), None)
        bare = (obj(outputs, "llm_output", "token_usage"), one, obj(one, "token_usage"))
        holders = (outputs, *replies, metadata, *({"usage": counts} for counts in bare))
        usages = (usage_of(holder, step.id, step.model, start) for holder in holders)
        step.usage = next((usage for usage in usages if usage and (usage.input or usage.output)), None)
        if step.usage:
            step.usage.cost = number(one.get("total_cost")) or step.usage.cost
            step.usage.provider = word(metadata.get("ls_provider")) or step.usage.provider
            asked = obj(one, "extra", "invocation_params") or obj(metadata, "ls_invocation_params")
            step.usage.tier = step.usage.tier or word(metadata.get("service_tier") or asked.get("service_tier"))
    return step
