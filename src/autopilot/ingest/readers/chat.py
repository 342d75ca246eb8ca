"""Lists of chat messages: bare, or each in a record that says what run it is, as tau-bench's results are.

As `chat` and `tau-bench`. Each domain of tau-bench numbers its tasks from 0, so give each its own `--experiment`.
"""

from collections import Counter
from collections.abc import Iterator

from autopilot.ingest.model import Run
from autopilot.ingest.readers import mini_swe_agent
from autopilot.ingest.readers.content_id import identify
from autopilot.ingest.readers.facts import label
from autopilot.ingest.readers.message_list import MESSAGE, converse, is_reply, plain, replies_in, usage_of
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, decoded, moment, obj, objects, word

LAYOUT = Layout(fields=ANY)  # what the messages may hold depends on whose they are
_AROUND = Layout(fields="messages traj input output response choices tools functions tool_choice info metadata")


def recognises(record: Record) -> bool:
    if (messages := _held(record)) is None:
        return is_reply(record)
    return any(map(is_reply, messages)) or ("reward" in record and not messages)


def read(log: Log) -> Iterator[Run]:
    seen: Counter[str] = Counter()
    for run in _runs(log):
        seen[run.run_id] += 1
        if seen[run.run_id] > 1:  # another attempt that began the same way
            run.run_id += f"-{seen[run.run_id]}"
        yield run


def _runs(log: Log) -> Iterator[Run]:
    bare: list[list[Record]] = [[]]
    holds_runs = False
    for record in log.records():
        if (messages := _held(record)) is not None:
            holds_runs = True
            yield _described(log, record, messages)
        elif holds_runs and "role" not in record and "reward" in record:  # it was judged, and its messages were lost
            yield _described(log, record, [])
        else:
            if id(record) in log.array_starts and bare[-1] and _opens_run(record):
                bare.append([])
            bare[-1].append(record)
    log.has_lost_runs = holds_runs and bool(log.damaged or log.is_cut)
    for messages in bare:
        if not holds_runs or any(map(is_reply, messages)):
            yield _run(log, messages, [])
        else:
            for record in messages:
                log.account(plain(record), MESSAGE)


def _held(record: Record) -> list[Record] | None:
    """The messages in a record that is a whole run."""
    lists = [held for key in ("messages", "traj") if isinstance(held := decoded(record.get(key)), list)]
    replies = replies_in(obj(record, "response") or {key: record.get(key) for key in ("choices", "output")})
    if not lists and "role" not in record and "call_id" not in record:  # a request to the Responses API
        if isinstance(given := record.get("input"), list) and "type" not in record:
            lists = [given]
        elif isinstance(given, str) and any(map(is_reply, replies)):
            lists = [[{"role": "user", "content": given}]]
    if not lists:
        return None
    system = record.get("system") or record.get("instructions")
    opening = [{"role": "system", "content": system}] if system else []
    return [*opening, *objects(lists[0]), *replies]


def _opens_run(record: Record) -> bool:
    message = plain(record)
    answers = any(block.get("type") == "tool_result" for block in objects(message.get("content")))
    return message["role"] in ("system", "user") and not answers


def _described(log: Log, record: Record, messages: list[Record]) -> Run:
    log.account(record, _AROUND)
    facts = Run("")
    if "traj" in record:  # only the name of a tau-bench file says which agent it was
        record = {"experiment": "tau-bench", "variant": _stem(log), "harness": "tau-bench"} | record
    label(log, facts, record)
    names = [facts.task_id, facts.model_id, record.get("id"), record.get("run_id")]
    names += [facts.columns.get(column) for column in ("experiment_id", "variant", "trial")]
    reward = facts.columns.get("reward")
    run = _run(log, messages, [names], reward)
    label(log, run, record)
    run.run_id, run.is_last_resort = word(record.get("run_id")) or run.run_id, True
    for key in ("started_at", "finished_at"):
        run.saw(moment(record.get(key)))
    if not run.usage and (usage := usage_of(obj(record, "response") | record, str(len(messages)), run.model_id)):
        usage.is_total = True
        run.usage.append(usage)
    for usage in run.usage:
        usage.model = usage.model or run.model_id
    if not messages:
        run.lacks("unrecorded_calls", "it has no messages")
    if "traj" in record:
        run.log_format = "tau-bench"
        run.outcome = "failed" if obj(record, "info").get("error") else run.outcome
    if variant := "/".join(filter(None, (facts.harness, run.model_id))):
        run.columns.setdefault("variant", variant)
    if run.task_id:  # rates by task need all three
        run.columns = {"experiment_id": log.path.parent.name or None, "variant": _stem(log)} | run.columns
    return run


def _stem(log: Log) -> str:
    return log.path.name.partition(".json")[0]


def _run(log: Log, records: list[Record], names: list[object], reward: float | None = None) -> Run:
    """`names` and `reward` tell it from other runs with the same messages."""
    if mini_swe_agent.is_bare(records):
        log.account({"messages": records}, mini_swe_agent.LAYOUT)
        run = mini_swe_agent.trajectory(log, {"messages": records})
        if not names:
            return run
    else:
        run, messages = Run("", "chat"), [plain(record) for record in records]
        for message in messages:
            log.account(message, MESSAGE)
        converse(run, messages)
    # Stored ids depend on which message is taken for the first reply.
    replies = [at for at, record in enumerate(records) if record.get("role") == "assistant"]
    replies = replies or [at for at, record in enumerate(records) if is_reply(record)]
    run.run_id = ""
    run.columns["replies"] = sum(record.get("role") == "assistant" for record in records) or None
    identify(
        run, [*names, *records], len(names) + replies[0] if replies else None, None if reward is None else [reward]
    )
    return run
