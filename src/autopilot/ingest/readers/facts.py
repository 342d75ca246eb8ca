"""Takes a run's task, verdict and the like from the keys that a team wrote beside its messages."""

from typing import Any

from autopilot.ingest.model import Run
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, flag, integer, number, obj, word

_WORDS = {
    "experiment_id": ("experiment", "experiment_id"),
    "variant": ("variant",),
    "repo": ("repo",),
    "branch": ("branch",),
}


def label(log: Log, run: Run, record: Record) -> None:
    """A key of the record itself comes before one in its `metadata`."""
    facts = {
        key.lower(): value
        for source in (obj(record, "metadata"), record)
        for key, value in source.items()
        if isinstance(value, str | int | float) and value != ""
    }

    def first(*keys: str) -> Any:
        return next((facts[key] for key in keys if key in facts), None)

    run.task_id = word(first("task_id", "instance_id", "task")) or run.task_id
    run.model_id = word(first("model", "model_id", "model_name")) or run.model_id
    run.harness = word(first("harness", "agent")) or run.harness
    run.outcome, run.cwd = word(first("outcome")) or run.outcome, word(first("cwd")) or run.cwd
    run.verify_passed = flag(first("passed", "success", "resolved"))
    stated = first("reward", "score", "passed", "success", "resolved")
    reward = number(stated) if flag(stated) is None else float(bool(flag(stated)))
    trial = first("trial", "epoch", "attempt")
    found: Record = {column: word(first(*keys)) for column, keys in _WORDS.items()}
    found |= {"reward": reward, "trial": integer(trial)}
    for name, given in (("reward", stated), ("trial", trial)):
        if given is not None and found[name] is None and (note := f"a {name} is not a number") not in log.problems:
            log.problems.append(note)
    if (cost := number(first("cost_usd", "cost"))) is not None:
        found |= {"cost_usd": cost, "cost_source": "harness"}
    run.columns |= {column: value for column, value in found.items() if value is not None}
