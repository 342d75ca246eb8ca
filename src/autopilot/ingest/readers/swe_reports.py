"""Finds the SWE-bench report that judges one attempt. A report of another run of the same instance is never used.

For `<run>/<instance>/<instance>.traj`, the nearest of these counts. Equally near ones that disagree give no verdict.

- `report.json` beside it, or in `<run>/logs/<instance>/` or `<run>/run_evaluation/<instance>/`
- `<run>/report.json` or `<run>/results.json`, with a list of resolved instances
- `<model>.<run>.json` or `logs/run_evaluation/<run>/<model>/<instance>/report.json`, up to three folders above `<run>`
- any `<model>.<id>.json` in `<run>`
"""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

from autopilot.ingest.model import Run
from autopilot.ingest.readers.sidecars import document, documents
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import flag, obj

_FAILED = ("unresolved_ids", "empty_patch_ids", "unresolved")
_UNJUDGED = ("error_ids", "incomplete_ids")
_TRAJECTORIES = ("trajs", "trajectories")
_LOGS = ("logs", "run_evaluation", "eval_outputs", "evaluation", "logs/run_evaluation")
_INSTANCE = re.compile(r"([\w.-]+?)__([\w.-]+)-\d+")  # SWE-bench names one <owner>__<repository>-<number>
_LEVELS = 3  # how far above a run's folder the harness may have been started


def _run_folder(log: Log, instance: str) -> Path:
    """The folder of all the run's instances: `<run>/<instance>/<instance>.traj` or `<run>/<instance>.traj`."""
    folder = log.path.parent
    return folder.parent if folder.name == instance else folder


def judge(log: Log, run: Run, instance: str, stated: bool | None = None) -> None:
    """Give a run its task and verdict (unless the log itself states one), and name its variant after its folder."""
    folder = _run_folder(log, instance)
    run.task_id, run.verify_passed = instance, _resolved(log, instance) if stated is None else stated
    run.columns["reward"] = None if run.verify_passed is None else float(run.verify_passed)
    if named := _INSTANCE.fullmatch(instance):
        run.columns["repo"] = run.columns.get("repo") or f"{named[1]}/{named[2]}"
    if folder != log.path.parent or log.path.name.startswith("output.jsonl"):
        run.columns["variant"] = (folder.parent if folder.name in _TRAJECTORIES else folder).name


def instance_named(log: Log) -> str:
    """The instance that a trajectory's file is named after."""
    return re.sub(r"(?:\.traj)?(?:\.json)?(?:\.gz)?$", "", log.path.name, count=1)


def _resolved(log: Log, instance: str) -> bool | None:
    """The verdict nearest to the trajectory. Reports as near as each other that disagree give none."""
    for verdicts in _verdicts(log, instance):
        if found := set(verdicts) - {None}:
            return found.pop() if len(found) == 1 else None
    return None


def _verdicts(log: Log, instance: str) -> Iterator[list[bool | None]]:
    folder = _run_folder(log, instance)
    own = [folder, folder.parent] if folder.name in _TRAJECTORIES else [folder]
    name, task = glob.escape(own[-1].name), glob.escape(instance)

    def of_instance(top: Path, pattern: str) -> list[bool | None]:
        reports = [report for _, report in documents(log, top, f"{pattern}/report.json")]
        return [flag((obj(report, instance) or report).get("resolved")) for report in reports]

    def of_run(top: Path, pattern: str) -> list[bool | None]:
        return [_listed(report, instance) for _, report in documents(log, top, pattern)]

    yield of_instance(folder, task)
    for top in own:
        logs = [place for place in _LOGS if _has(log, top / place)]
        yield [found for place in logs for found in of_instance(top / place, task)]
        yield [found for place in logs for found in of_instance(top / place, f"*/*/{task}")]
        yield [
            _listed(document(log, top / file), instance)
            for file in ("report.json", "results.json", "results/results.json")
        ]
    for top in [own[-1], *own[-1].parents][: _LEVELS + 1]:
        yield of_run(top, f"*.{name}.json")
        if _has(log, top / "logs" / "run_evaluation" / own[-1].name):
            yield of_instance(top, f"logs/run_evaluation/{name}/*/{task}")
    # A report inside the run's own folder is the run's, whatever run id it was given.
    yield [found for top in own for found in of_run(top, "*.*[!j].json")]  # not *.traj.json


def _has(log: Log, folder: Path) -> bool:
    """Whether a folder is there. Asking this first keeps what must be watched for each trajectory small."""
    return bool(log.beside(f"{glob.escape(str(folder))}/"))


def _listed(report: dict[str, object], instance: str) -> bool | None:
    def lists(*keys: str) -> bool:
        return any(isinstance(ids := report.get(key), list) and instance in ids for key in keys)

    if lists("resolved_ids", "resolved"):
        return True
    if lists(*_FAILED) or (lists("submitted_ids", "completed_ids") and not lists(*_UNJUDGED)):
        return False
    # A report that lists only what was resolved says that the rest was not.
    others = (*_FAILED, *_UNJUDGED, "submitted_ids", "completed_ids")
    is_bare = (
        any(isinstance(report.get(key), list) for key in ("resolved_ids", "resolved")) and not report.keys() & others
    )
    return False if is_bare else None
