"""Harbor's trial folders: what `result.json` says of a run. The agent's logs in them have readers of their own.

As `harbor/…`. The job is the experiment, and `<agent>/<model>` the variant.
"""

import glob
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath

from autopilot.ingest.model import Run, Trial, Usage
from autopilot.ingest.readers.sidecars import document, documents
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, count, digest, integer, moment, number, obj, objects, word

LAYOUT = Layout(fields=ANY)  # a result describes a trial, and holds none of its work
_MOVED = ("*/result.json", "*/*/result.json")


def recognises(record: Record) -> bool:
    return "trial_name" in record and "task_name" in record


def read(log: Log) -> Iterator[Run]:
    """A trial is a run even if its agent left no log."""
    folder = log.path.parent
    result = _with_config(log, folder, log.head[0])
    if _is_astray(log, folder, result):
        top = next((top for top in folder.parents[: len(_MOVED)] if _holds_logs(log, top)), None)
        folder = top if top and _result_in(log, top) == result else folder
    trial = _trial(log, folder, result)
    has_worked = bool(trial.start_ns or any(item.output for item in trial.usage))
    yield Run(trial.run_id, "harbor", trial=trial, unrecorded_work=has_worked, is_last_resort=True)


def enclosing_trial(log: Log) -> Trial | None:
    for agent in log.path.parents if "agent" in log.path.parts else ():
        if agent.name == "agent":
            folder = agent.parent
            for top, step in [(folder, ""), *[(folder.parent.parent, folder.name)] * (folder.parent.name == "steps")]:
                if not (result := _result_in(log, top)):  # it is still running
                    config = document(log, top / "config.json")
                    result = {"config": config} if "trial_name" in config else {}
                if result:
                    trial = _trial(log, top, result)
                    trial.step = _step_key(result, step)
                    return trial
    return None


def is_companion(log: Log) -> bool:
    """Whether a file that is no trace lies in a trial's folder."""
    return any(
        (folder / "agent").is_dir()
        and "trial_name" in (_result_in(log, folder) or document(log, folder / "config.json"))
        for folder in log.path.parents[:6]
    )


def _result_in(log: Log, top: Path) -> Record:
    """A trial's result. Someone may have moved it, with its configuration, into folders beside `agent/`."""
    if recognises(result := document(log, top / "result.json")):
        return result
    name = document(log, top / "config.json").get("trial_name")
    moved = [
        _with_config(log, path.parent, found)
        for pattern in _MOVED
        for path, found in documents(log, top, pattern)
        if recognises(found) and name in (None, found["trial_name"]) and _is_astray(log, path.parent, found)
        if path.parent.parent == top or not _holds_logs(log, path.parent.parent)
    ]
    return moved[0] if moved and all(found == moved[0] for found in moved) else {}


def _with_config(log: Log, folder: Path, result: Record) -> Record:
    return result if obj(result, "config") else result | {"config": document(log, folder / "config.json")}


def _is_astray(log: Log, folder: Path, result: Record) -> bool:
    """Whether a result's folder shows no sign of being the trial's own."""
    return folder.name != result.get("trial_name") and not _holds_logs(log, folder)


def _holds_logs(log: Log, folder: Path) -> bool:
    return any(log.beside(f"{glob.escape(str(folder))}/{inside}/") for inside in ("agent", "steps/*/agent"))


def _step_key(result: Record, step: str) -> str:
    """A name that sorts as the steps ran."""
    order = [found.get("step_name") for found in objects(result.get("step_results"))]
    return f"{order.index(step):04} {step}" if step in order else step


def _trial(log: Log, folder: Path, result: Record) -> Trial:
    config = obj(result, "config") or document(log, folder / "config.json")
    agent, info = obj(config, "agent"), obj(result, "agent_info")
    name = word(result.get("trial_name")) or word(config.get("trial_name")) or folder.name
    harness = word(info.get("name")) or word(agent.get("name")) or word(agent.get("import_path"))
    model = word(obj(info, "model_info").get("name")) or word(agent.get("model_name"))
    version = word(info.get("version"))
    job = word(document(log, folder.parent / "config.json").get("job_name"))
    error = word(obj(result, "exception_info").get("exception_type"))
    ended = "timeout" if error == "AgentTimeoutError" else "failed" if error else "completed"
    columns = {
        "job_id": word(config.get("job_id")),
        "experiment_id": job or _last(config.get("trials_dir")) or folder.parent.name,
        "trial_key": name,
        "task_id": word(result.get("task_name")) or _last(obj(config, "task").get("path")) or name.rpartition("__")[0],
        "variant": "/".join(filter(None, (harness, model))) or None,
        "environment": word(obj(config, "environment").get("type")),
        "harness": harness,
        "harness_version": None if version == "unknown" else version,
        "model_id": model,
        "outcome": ended if recognises(result) else None,
        "outcome_class": error,
        "reward": _reward(log, folder, result),
        "max_steps": _max_steps(document(log, folder / "agent" / "usage.json"), obj(agent, "kwargs")),
    }
    steps = objects(result.get("step_results"))
    stages = [result] if obj(result, "agent_execution") else steps
    times = [
        moment(obj(stage, "agent_execution").get(end)) for stage in stages for end in ("started_at", "finished_at")
    ]
    usage = [found for stage in ([result] if obj(result, "agent_result") else steps) if (found := _usage(stage))]
    if agent.get("resume_trajectory"):  # a step's totals take in those before it, unless they fell
        usage = [item for item, later in pairwise(usage) if later.input < item.input] + usage[-1:]
    if not usage and (own := document(log, folder / "agent" / "usage.json")):
        tokens = count(own.get("prompt_tokens")), count(own.get("completion_tokens"))
        usage = [Usage("", None, *tokens, cost=number(own.get("cost_usd")), is_total=True)]
    # A job's id is known from the start, and so is the same before and after the trial ends.
    unique = config.get("job_id") or result.get("id") or [config, result.get("started_at"), columns["experiment_id"]]
    return Trial(
        f"{name}-{digest(unique)[:6]}",
        name,
        {column: value for column, value in columns.items() if value is not None},
        usage=usage,
        created_ns=moment(result.get("started_at")),
        start_ns=times[0] if times else None,
        end_ns=times[-1] if times else None,
    )


def _max_steps(*settings: Record) -> int | None:
    keys = ("max_steps", "max_turns", "max_episodes", "max_iterations", "step_limit")
    return next(filter(None, (integer(stated.get(key)) for stated in settings for key in keys)), None)


def _usage(stage: Record) -> Usage | None:
    stated = obj(stage, "agent_result")
    tokens = count(stated.get("n_input_tokens")), count(stated.get("n_output_tokens"))
    cost = number(stated.get("cost_usd"))
    cached = integer(stated.get("n_cache_tokens"))
    return Usage("", None, *tokens, cached, cost=cost, is_total=True) if any(tokens) or cost else None


def _reward(log: Log, folder: Path, result: Record) -> float | None:
    rewards = obj(result, "verifier_result", "rewards")
    if "reward" in rewards or len(rewards) == 1:
        return number(rewards.get("reward", next(iter(rewards.values()))))
    if "verifier_result" not in result:
        for path in log.beside(glob.escape(str(folder / "verifier" / "reward.txt"))):
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return number(file.read(100))
    return None


def _last(path: object) -> str | None:
    return PurePosixPath(path.replace("\\", "/")).name or None if isinstance(path, str) else None
