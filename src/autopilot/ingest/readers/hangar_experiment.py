"""What a hangar experiment's `index.json` says of each trial."""

from collections.abc import Iterator

from autopilot.ingest.model import Run, Usage
from autopilot.ingest.readers.sidecars import document
from autopilot.ingest.reading.log import Log, Unreadable
from autopilot.ingest.values import Record, count, flag, integer, moment, number, obj, objects, word

_SCHEMA = "hangar.experiment/v1"


def is_index(record: Record) -> bool:
    return str(record.get("schema")).startswith("hangar.experiment/")


def trials(index: Record) -> Iterator[Run]:
    """Each trial without its trace. Where the trace is read too, the two are merged and the trace's part prevails."""
    for trial in _listed(index):
        run = _run(index, trial)
        run.unrecorded_work = run.is_last_resort = True
        yield run


def trial_beside(log: Log) -> Run | None:
    """The trial whose trace this is."""
    folder = log.path.parent
    if folder.parent.name == "trials" and is_index(index := document(log, folder.parent.parent / "index.json")):
        for trial in _listed(index):
            if _key(trial).replace("/", "__") == folder.name:
                return _run(index, trial)
        log.problems.append("the experiment's index.json does not list this trial")
    return None


def with_turns(trial: Run, turns: list[Run], loose: Run) -> Run:
    """A trial with everything that its trace holds, and with the trace's word wherever the index has none."""
    trial.calls = [call for run in (*turns, loose) for call in run.calls]
    trial.tests = [test for run in (*turns, loose) for test in run.tests]
    if not any(item.input or item.output for item in trial.usage):
        trial.usage = [item for turn in turns for item in turn.usage]
    costs = [turn.columns["cost_usd"] for turn in turns]
    if trial.columns["cost_usd"] is None and costs and None not in costs:
        trial.columns |= {"cost_usd": sum(costs), "cost_source": turns[-1].columns["cost_source"]}
    trial.columns["truncated"] = loose.columns["truncated"]
    for turn in turns[-1:]:
        for name in ("harness", "harness_version", "model_id", "session_id", "outcome", "verify_passed", "end_ns"):
            if getattr(trial, name) is None:
                setattr(trial, name, getattr(turn, name))
        trial.start_ns = trial.start_ns or turns[0].start_ns
        trial.columns |= {name: turn.columns[name] for name in ("job_id", "person", "environment")}
    return trial


def _listed(index: Record) -> list[Record]:
    if index.get("schema") != _SCHEMA:
        raise Unreadable(f"the experiment's schema is {index.get('schema')}, and only {_SCHEMA} can be read")
    return objects(index.get("trials"))


def _key(trial: Record) -> str:
    return word(trial.get("key")) or f"{trial.get('task')}/{trial.get('variant')}/{trial.get('trial')}"


def _run(index: Record, trial: Record) -> Run:
    experiment, variant, stated = word(index.get("id")), word(trial.get("variant")), obj(trial, "usage")
    pins = obj(index, "pins", "variants", variant or "")
    run = Run(f"{experiment}/{_key(trial)}", "hangar", "experiment", task_id=word(trial.get("task")))
    run.harness, run.model_id = word(pins.get("harness")), word(stated.get("model")) or word(pins.get("model"))
    run.outcome, run.verify_passed = word(trial.get("outcome")), flag(obj(trial, "verify").get("passed"))
    run.start_ns, run.end_ns = moment(trial.get("started_at")), moment(trial.get("finished_at"))
    tokens = count(stated.get("input_tokens")), count(stated.get("output_tokens"))
    run.usage = [Usage("", run.model_id, *tokens, integer(stated.get("cache_read_tokens")), is_total=True)]
    cost = number(stated.get("cost_usd"))
    run.columns = {
        "experiment_id": experiment,
        "trial_key": _key(trial),
        "variant": variant,
        "trial": integer(trial.get("trial")),
        "outcome_class": word(trial.get("outcome_class")),
        "excluded": flag(trial.get("excluded")),
        "reward": number(obj(trial, "grade", "data").get("reward")),
        "cost_usd": cost,
        "cost_source": None if cost is None else word(stated.get("cost_source")) or "harness",
    }
    return run
