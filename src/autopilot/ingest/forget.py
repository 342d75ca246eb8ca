"""Removes runs from a plane, from ingest's index, and from what was built from them."""

from collections.abc import Collection
from pathlib import Path

from autopilot.errors import InputError
from autopilot.ingest.index import Index, open_index
from autopilot.ingest.merge import RunKey, merge
from autopilot.ingest.parts import repack, unpack
from autopilot.ingest.publish import publish, recover
from autopilot.ingest.settle import settle
from autopilot.plane.files import runs_of_experiments
from autopilot.plane.location import table_files


def forget(plane: Path, run_ids: Collection[str], experiments: Collection[str]) -> list[RunKey]:
    """Returns the runs that were removed. If any id or experiment is not in the plane, nothing is."""
    from autopilot.warehouse.purge import purge

    if not plane.is_dir():
        raise InputError(f"{plane}: no such data plane.")
    with open_index(plane) as index:
        recover(index)
        settle(index)
        runs = _chosen(index, set(run_ids), set(experiments))
        for run in runs:
            _strip_copies(index, run)
        for run in runs:
            index.evict(run)
        publish(index, {}, runs)
    keys = [(run.partition(":")[2], run.partition(":")[0]) for run in sorted(runs)]
    purge(plane, keys)
    return keys


def _chosen(index: Index, run_ids: set[str], experiments: set[str]) -> set[str]:
    by_id = {run for run in index.column("select distinct run from contents") if run.partition(":")[2] in run_ids}
    by_experiment: dict[str, str] = {}
    for path in table_files(index.plane, "runs") if experiments else ():
        by_experiment |= runs_of_experiments(path, experiments)
    missing = [f"run {run_id}" for run_id in sorted(run_ids - {run.partition(":")[2] for run in by_id})]
    missing += [f"experiment {name}" for name in sorted(experiments - set(by_experiment.values()))]
    if missing:
        raise InputError(
            f"{index.plane} has no {', and no '.join(missing)}. Nothing was removed. "
            'See what it has with: autopilot query "select run_id, experiment_id from runs"'
        )
    return by_id | by_experiment.keys()


def _strip_copies(index: Index, run: str) -> None:
    """Take a run's history out of what is kept of its forks, where it would linger and later count as theirs."""
    for part in index.column("select id from parts where run = ? limit 1", run):
        family = [(id_, owner, body) for id_, owner, body in index.family(part) if body]
        if all(owner == run for _, owner, _ in family):
            return
        held = {
            f"{whole.source}:{whole.run_id}": {call.id for call in whole.calls} | {item.id for item in whole.usage}
            for whole in merge([unpack(body) for _, _, body in family])[0]
        }
        for id_, owner, body in family:
            fork = unpack(body)
            if owner != run and fork.shares:
                copied = held.get(run, set()) - held.get(owner or "", set())
                fork.calls = [call for call in fork.calls if call.id not in copied]
                fork.usage = [item for item in fork.usage if item.id not in copied]
                index.db.execute("update bodies set body = ? where part = ?", (repack(fork), id_))
