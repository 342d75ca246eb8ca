"""Inspect's logs, as `.eval` or JSON. Each epoch of each sample is a run.

As `inspect`. The task is the experiment, the model the variant, and the headline score (or else the first) the reward.
Calls come from the events, so subagents' count. The chunked layout is not read.
"""

import re
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile, ZipInfo

from autopilot.ingest.model import Run, Usage
from autopilot.ingest.readers.inspect_transcript import EVENT, MESSAGE, read_transcript
from autopilot.ingest.reading.layout import Layout
from autopilot.ingest.reading.log import Log, Unreadable
from autopilot.ingest.values import Record, count, digest, integer, moment, number, obj, objects, text, word

_HEADERS = ("header.json", "_journal/start.json")  # the first is written when the evaluation ends
_GRADES = {"c": 1.0, "p": 0.5, "i": 0.0, "n": 0.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_ENDINGS = {"time": "timeout", "working": "timeout", "operator": "interrupted"}
_COUNTS = ("input", "output", "total", "reasoning")
_EXCEPTION = re.compile(r"[\w.]+(?=\()")

LAYOUT = Layout(
    fields="""eval plan results stats reductions log_updates config_updates samples input output scores metadata store
        setup sandbox timelines attachments events_data error error_retries sentinel_stats""",
    inside={"messages": MESSAGE, "events": EVENT},
)


def recognises(record: Record) -> bool:
    return {"task", "model", "created"} <= obj(record, "eval").keys()


def claims(log: Log) -> bool:
    if not log.magic.startswith(b"PK\x03\x04"):
        return False
    try:
        with ZipFile(log.path) as archive:
            names = archive.namelist()
    except BadZipFile:
        return log.path.suffix == ".eval" or b"_journal/" in log.magic
    return _HEADERS[1] in names or (_HEADERS[0] in names and any(name.startswith("samples/") for name in names))


def read(log: Log) -> Iterator[Run]:
    spec: Record = {}
    headline: Record = {}
    for record in log.feed(_members(log)) if log.magic else log.records():
        if "eval" in record:
            spec = obj(record, "eval")
            headline = obj(record, "results", "headline") or obj(spec, "headline_metric")
            for sample in objects(record.get("samples")):
                log.account(sample, LAYOUT)
                yield _run(spec, headline, sample)
        else:
            yield _run(spec, headline, record)


def _members(log: Log) -> Iterator[Record]:
    try:
        archive = ZipFile(log.path)
    except BadZipFile:
        raise Unreadable("it is a zip file that is cut off or damaged") from None
    with archive:
        entries: dict[str, ZipInfo] = {entry.filename: entry for entry in archive.infolist()}  # the last one holds
        samples = [entry for name, entry in entries.items() if name.startswith("samples/") and name.endswith(".json")]
        if any(re.search(r"_epoch_\d+/sample\.json$", entry.filename) for entry in samples):
            raise Unreadable("its samples are in Inspect's chunked layout, which has no reader")
        header = next(entries[name] for name in _HEADERS if name in entries)
        records = log.members(archive, [header, *samples])
        if not recognises(first := next(records, {})):
            raise Unreadable(f"its {header.filename} is damaged, or is not Inspect's")
        yield first
        yield from records


def _run(spec: Record, headline: Record, sample: Record) -> Run:
    task, model, epoch = word(spec.get("task")), word(spec.get("model")), integer(sample.get("epoch"))
    name = f"{task}/{sample.get('id')}"
    # A retried evaluation copies its finished samples into a new log, with their uuid.
    unique = sample.get("uuid") or [spec.get("task_id"), name, epoch, objects(sample.get("events"))[:1] or sample]
    run = Run(f"{name.replace('/', '-')[-100:]}-{epoch}-{digest(unique)[:10]}", "inspect", harness="inspect")
    run.task_id, run.model_id, run.harness_version = name, model, word(obj(spec, "packages").get("inspect_ai"))
    requests, limit = read_transcript(run, sample)
    run.usage = _usage(obj(sample, "model_usage"), requests)
    for item in run.usage:
        if item.model == model:
            item.tier = item.tier or word(obj(spec, "model_args").get("service_tier"))
    run.saw(moment(sample.get("started_at")))
    run.saw(moment(sample.get("completed_at")))
    if run.start_ns is None:
        run.start_ns = moment(spec.get("created"))
    run.outcome, outcome_class = _ending(sample, word(obj(sample, "limit").get("type")) or limit)
    run.columns = {
        "job_id": word(spec.get("run_id")),
        "experiment_id": task,
        "variant": "/".join(filter(None, (word(spec.get("solver")), model))) or None,
        "trial": epoch,
        "environment": word(obj(sample, "sandbox").get("type") or obj(spec, "sandbox").get("type")),
        "repo": word(obj(spec, "revision").get("origin")),
        "outcome_class": outcome_class,
        "reward": _reward(spec, headline, sample),
        "excluded": True if sample.get("invalidation") else None,
    }
    return run


def _ending(sample: Record, limit: str | None) -> tuple[str, str | None]:
    if error := sample.get("error"):
        named = _EXCEPTION.match(text(obj(error).get("message")))
        return "interrupted" if named and "Cancel" in named[0] else "failed", named[0] if named else "error"
    return (_ENDINGS.get(limit, "limit"), f"{limit}_limit") if limit else ("completed", None)


def _reward(spec: Record, headline: Record, sample: Record) -> float | None:
    """The headline's value, or else the first scorer's. Another's measures something else, and does not stand in."""
    scores = obj(sample, "scores") or {"only": sample.get("score")}  # as logs of version 1 have it
    listed = [str(scorer.get("name")) for scorer in objects(spec.get("scorers"))]
    # A score has its scorer's name, or is one of the scorer's several values. Inspect drops a headline that is stale.
    scorer, score = word(headline.get("scorer")), word(headline.get("score"))
    scorer = scorer or next((name for name in scores if score in obj(scores, name, "value")), score)
    if scorer not in (*listed, *scores):
        scorer, score = listed[0] if scores.keys() & listed else next(iter(scores)), None
    value = obj(scores, str(scorer)).get("value")
    if isinstance(value, dict):
        # Where the task declares no headline, Inspect's is merely the first.
        if (score in (None, scorer) and score not in value) or ("reward" in value and not spec.get("headline_metric")):
            score = next(iter(value)) if len(value) == 1 else "reward"
        value = value.get(score)
    return _GRADES.get(str(value).lower(), number(value))


def _usage(totals: Record, requests: list[tuple[str | None, Record, int | None]]) -> list[Usage]:
    """Each request of a model whose requests add up to its total, and else the total."""
    each = [_tokens(f"request {at}", *request) for at, request in enumerate(requests)]
    found: list[Usage] = []
    for model, stated in totals.items():
        total, own = _tokens(model, model, obj(stated), None), [item for item in each if item.model == model]
        total.is_total = True
        if terms := {(item.tier, item.is_fast) for item in own}:
            (total.tier, total.is_fast), total.is_inexact = terms.pop(), bool(terms)
        adds_up = (sum(item.input for item in own), sum(item.output for item in own)) == (total.input, total.output)
        found += own if adds_up and (not total.cost or all(item.cost for item in own)) else [total]
    return found if totals else each


def _tokens(id_: str, model: str | None, stated: Record, time_ns: int | None) -> Usage:
    read, written = count(stated.get("input_tokens_cache_read")), count(stated.get("input_tokens_cache_write"))
    given, output, total, thought = (count(stated.get(f"{name}_tokens")) for name in _COUNTS)
    # The provider and the version decide whether `input_tokens` takes in the cache, and `output_tokens` the reasoning.
    # The total has everything, so reasoning is apart if the cache does not explain what is left over.
    left = total - given - output
    is_left_over = left >= thought and (left not in (read, read + written) or left == thought > output)
    if is_left_over if total else thought > output:
        output += thought
    taken = total - output if total > output else given + read + written
    usage = Usage(id_, model, taken, output, read, written, cost=number(stated.get("total_cost")), time_ns=time_ns)
    usage.tier, usage.is_fast = word(stated.get("service_tier")), stated.get("speed") == "fast"
    return usage
