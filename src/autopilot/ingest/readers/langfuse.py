"""Langfuse's traces, as its pages download them or its API gives them, and its exports of observations alone.

As `langfuse`. Put all pages of an export in one file. A score named `reward` is the reward.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from autopilot.ingest.model import Run, Usage
from autopilot.ingest.readers.facts import label
from autopilot.ingest.readers.message_list import TIERS
from autopilot.ingest.readers.step_tree import Step, grow
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, count, decoded, loads, moment, number, obj, objects, text, word

_TYPES = "GENERATION TOOL SPAN EVENT AGENT CHAIN RETRIEVER EVALUATOR EMBEDDING GUARDRAIL"
_OBSERVATION = Layout("type", read=_TYPES, fields=ANY)
LAYOUT = Layout(fields=ANY)


def recognises(record: Record) -> bool:
    if any(_is_trace(one) for one in (record, *objects(record.get("data"))[:1])):
        return True
    return any(_is_observation(one) for one in _observations(record)[:1])


def read(log: Log) -> Iterator[Run]:
    loose: dict[str, dict[str, Record]] = defaultdict(dict)
    listed: dict[str, Record] = {}  # the traces that give their observations' ids alone
    pages: list[Record] = []
    for record in log.records():
        for one in [record] if "observations" in record else _observations(record):
            if "observations" not in one:
                if trace_id := word(_camel(one).get("traceId")):
                    loose[trace_id][str(one.get("id"))] = one
                else:
                    log.account(one, _OBSERVATION)
            elif _ids(one):
                listed[str(_trace(one).get("id"))] = _trace(one) | {"observations": _ids(one)}
            else:
                yield _run(log, _trace(one), _observations(one))
        if "meta" in record and not any(map(_is_trace, _observations(record)[:1])):
            pages.append(_camel(obj(record, "meta")))
    lacks_pages = _lacks_pages(pages, sum(map(len, loose.values())))
    for trace_id in listed | loose:
        observations = loose[trace_id]
        # The newer exports state the trace's facts on its observations.
        root = next((one for one in map(_camel, observations.values()) if not one.get("parentObservationId")), {})
        trace = {"id": trace_id, "sessionId": root.get("sessionId"), "metadata": root.get("metadata")}
        run = _run(log, listed.get(trace_id, trace), list(observations.values()))
        run.is_last_resort = not observations
        if trace_id in listed:
            if not observations.keys() >= set(listed[trace_id]["observations"]):
                run.lacks("unrecorded_calls", "the trace lists observations that are not in its file")
        elif lacks_pages:
            run.lacks("unrecorded_calls", "some pages of the observations are not in the file")
        if pages and not any(one.keys() & {"input", "output"} for one in observations.values()):
            run.lacks("unrecorded_calls", "the observations were fetched without their input and output")
        yield run


def _lacks_pages(pages: list[Record], held: int) -> bool:
    """The first version of the API counts its items. The second gives a cursor on every page but the last."""
    if any(count(page.get("totalItems")) > held for page in pages):
        return True
    return bool(pages) and all(page.get("cursor") for page in pages)


def _is_trace(record: Record) -> bool:
    return isinstance(record.get("observations"), list) and bool(_trace(record).keys() & {"projectId", "htmlPath"})


def _ids(trace: Record) -> list[str]:
    held = trace.get("observations")
    return [one for one in held if isinstance(one, str)] if isinstance(held, list) else []


def _trace(record: Record) -> Record:
    return _camel(obj(record, "trace") or record)


def _observations(record: Record) -> list[Record]:
    return objects(record.get("observations", record.get("data", [record])))


def _is_observation(record: Record) -> bool:
    return str(record.get("type")) in _TYPES.split() and _camel(record).keys() >= {"traceId", "startTime"}


def _camel(record: Record) -> Record:
    """An export to a bucket and the Python client have the same keys in snake case."""
    return {key[:1] + key.title().replace("_", "")[1:] if "_" in key else key: value for key, value in record.items()}


def _run(log: Log, trace: Record, observations: list[Record]) -> Run:
    for one in observations:
        log.account(one, _OBSERVATION)
    steps = [_step(_camel(one)) for one in observations]
    named = word(trace.get("id")) or next((word(_camel(one).get("traceId")) for one in observations), None)
    run = Run(named or "langfuse", "langfuse", session_id=word(trace.get("sessionId")))
    scores = {word(score.get("name")): score.get("value") for score in objects(trace.get("scores"))}
    label(log, run, {"metadata": _value(trace.get("metadata")), "reward": scores.get("reward")})
    if trace.get("input") or trace.get("output"):
        start = min((step.start_ns or 0 for step in steps), default=moment(trace.get("timestamp")))
        said = _value(trace.get("input")), _value(trace.get("output"))
        steps.insert(0, Step("", None, "other", "", start or None, None, *said))
        run.outcome = "failed" if any(step.error and not step.parent for step in steps) else run.outcome
    grow(run, steps)
    return run


def _step(one: Record) -> Step:
    start, end = moment(one.get("startTime")), moment(one.get("endTime"))
    name, said = word(one.get("name")) or "unknown", (_value(one.get("input")), _value(one.get("output")))
    step = Step(str(one.get("id")), word(one.get("parentObservationId")), "other", name, start, end, *said)
    if one.get("level") == "ERROR":
        step.error = text(one.get("statusMessage")) or "ERROR"
    if one.get("type") == "TOOL":
        step.kind = "tool"
    elif one.get("type") == "GENERATION":
        step.kind, step.model = "model", word(one.get("model") or one.get("providedModelName"))
        step.usage = _usage(one, step)
    return step


def _usage(one: Record, step: Step) -> Usage | None:
    """Langfuse adds up the counts whose names hold `input`, and those whose names hold `output`."""
    counts = obj(decoded(one.get("usageDetails"))) or obj(one, "usage")
    if not any("input" in key or "output" in key for key in counts):  # older traces have OpenAI's names
        stated = _camel(counts) | {key: value for key, value in one.items() if value}
        counts = {"input": stated.get("promptTokens"), "output": stated.get("completionTokens")}

    def summed(*words: str) -> int:
        return sum(count(value) for key, value in counts.items() if any(part in key for part in words))

    usage, total = Usage(step.id, step.model, summed("input"), summed("output")), count(counts.get("total"))
    # Vertex's cached tokens are taken out of the input by kind, and may also be stated in all.
    by_kind = summed("cached_modality")
    usage.input += by_kind
    usage.cache_read = by_kind or summed("cache_read", "cached") or None
    # Writes may be stated by how long they are kept: in place of their sum, or beside it.
    usage.cache_write_1h, timed = summed("_1h"), summed("_5m", "_1h")
    usage.cache_write = summed("cache_creation", "cache_write", "_5m", "_1h")
    if timed and usage.cache_write == 2 * timed:
        usage.cache_write, usage.input = timed, total - usage.output if total > usage.output else usage.input - timed
    if 0 < total < usage.input + usage.output and summed("input") and "input" in counts:
        plain = count(counts["input"]), count(counts.get("output"))
        if not any(key.startswith("cache_") for key in counts):  # an older client's details are parts of these two
            usage.input, usage.output = plain
    if total == usage.input + usage.output + (thoughts := summed("thoughts")):  # as Gemini counts them apart
        usage.output += thoughts
    asked = word(obj(decoded(one.get("modelParameters"))).get("service_tier"))
    usage.tier = next((tier for tier in TIERS if summed(f"input_{tier}")), asked)
    usage.provider, usage.time_ns = word(obj(_value(one.get("metadata"))).get("ls_provider")), step.start_ns
    costs = obj(decoded(one.get("costDetails")))
    usage.cost = number(costs.get("total") or one.get("totalCost") or one.get("calculatedTotalCost")) or None
    return usage if usage.input or usage.output else None


def _value(value: Any) -> Any:
    """A download holds each input and output as JSON in a string, and a trace's own in a string again."""
    if isinstance(value, str) and value[:1] == '"':
        try:
            value = loads(value)
        except ValueError:
            return value
    return decoded(value)
