"""Removes runs and their marks from a plane, from ingest's index, and from what was built from them."""

import hashlib
import json
import os
import sys
from collections.abc import Collection
from pathlib import Path

from autopilot.errors import InputError
from autopilot.ingest.merging.merge import RunKey, merge
from autopilot.ingest.storing import waiting
from autopilot.ingest.storing.index import Index, open_index
from autopilot.ingest.storing.parts import repack, unpack
from autopilot.ingest.storing.publish import publish, recover
from autopilot.ingest.storing.settle import settle
from autopilot.plane.files import runs_of_experiments
from autopilot.plane.location import forget_journal, table_files
from autopilot.plane.marks import move_marks
from autopilot.text import one_line

JOURNAL_FORMAT = 1
SET_ASIDE = "/earlier"  # after an experiment's name, where `try` moves the trials that it has replaced


def forget(plane: Path, run_ids: Collection[str], experiments: Collection[str]) -> list[RunKey]:
    """Returns the runs that were removed. If any id or experiment is not in the plane, nothing is.

    An interrupted `forget` is finished first, and its runs are returned too.
    """
    if not plane.is_dir():
        raise InputError(f"{plane}: no such data plane.")
    waiting.store(plane)  # the trials of an interrupted `try`, which would else come back
    waiting.discard_unfinished(plane)
    with open_index(plane) as index:
        recover(index)
        settle(index)
        resumed = _resume(index)
        runs = _chosen(index, set(run_ids), set(experiments))
        if runs:
            names = [_digest(name) for name in _names(run_ids, experiments)]
            staged = forget_journal(plane).with_suffix(".tmp")
            staged.write_text(json.dumps({"format": JOURNAL_FORMAT, "runs": sorted(runs), "names": names}))
            staged.replace(forget_journal(plane))
            _remove(index, runs)
    return _keys(runs | resumed)


def _remove(index: Index, runs: set[str]) -> None:
    """Each step can be done again, so it does not matter where an earlier try ended."""
    from autopilot.warehouse.purge import purge

    for run in runs:
        _strip_copies(index, run)
    for run in runs:
        index.evict(run)
    publish(index, {}, runs)
    settle(index)
    move_marks(index.plane, dict.fromkeys(runs, ()))
    purge(index.plane, _keys(runs))
    forget_journal(index.plane).unlink()


def _resume(index: Index) -> set[str]:
    path = forget_journal(index.plane)
    if not path.exists():
        return set()
    try:
        journal = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged. Delete it and the warehouse, and run `forget` again.") from error
    if journal["format"] > JOURNAL_FORMAT:
        raise InputError(f"{path} was written by a newer Autopilot. Upgrade Autopilot.")
    with _receipts(index).open("a") as receipts:
        print(*journal["names"], file=receipts)
    _remove(index, set(journal["runs"]))
    print("Finished a `forget` that was interrupted.", file=sys.stderr)
    return set(journal["runs"])


def _receipts(index: Index) -> Path:
    """Digests of what interrupted commands named. Their user saw no answer, and may well ask again."""
    return index.plane / "_ingest" / "forgotten.txt"


def _chosen(index: Index, run_ids: set[str], experiments: set[str]) -> set[str]:
    by_id = {run for run in index.column("select distinct run from contents") if run.partition(":")[2] in run_ids}
    by_experiment: dict[str, str] = {}
    for path in table_files(index.plane, "runs") if experiments else ():
        by_experiment |= runs_of_experiments(path, {*experiments, *(name + SET_ASIDE for name in experiments)})
    found = {each for name in by_experiment.values() for each in (name, name.removesuffix(SET_ASIDE))}
    absent = _names(run_ids - {run.partition(":")[2] for run in by_id}, experiments - found)
    forgotten = set(_receipts(index).read_text().split() if _receipts(index).exists() else ())
    if missing := [name for name in absent if _digest(name) not in forgotten]:
        raise InputError(
            f"{index.plane} has no {', and no '.join(missing)}. Nothing was removed. "
            'See what it has with: autopilot query "select run_id, experiment_id from runs"'
        )
    for name in absent:
        print(one_line(f"The {name} is already forgotten."), file=sys.stderr)
    return by_id | by_experiment.keys()


def _names(run_ids: Collection[str], experiments: Collection[str]) -> list[str]:
    return [f"run {run_id}" for run_id in sorted(run_ids)] + [f"experiment {name}" for name in sorted(experiments)]


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()


def _keys(runs: set[str]) -> list[RunKey]:
    return [(run.partition(":")[2], run.partition(":")[0]) for run in sorted(runs)]


def _strip_copies(index: Index, run: str) -> None:
    """Take a run's history out of what is kept of its forks, where it would linger and later count as theirs."""
    for part in index.column("select id from parts where run = ? limit 1", run):
        family = [(kin.id, kin.run, kin.body) for kin in index.family(part) if kin.body]
        if all(owner == run for _, owner, _ in family):
            return
        held = {
            f"{whole.source}:{whole.run_id}": {call.id for call in whole.calls}
            | {item.id for item in whole.usage}
            | {said.id for said in whole.messages}
            for whole in merge([unpack(body) for _, _, body in family])[0]
        }
        for id_, owner, body in family:
            fork = unpack(body)
            if owner != run and fork.shares:
                copied = held.get(run, set()) - held.get(owner or "", set())
                fork.calls = [call for call in fork.calls if call.id not in copied]
                fork.usage = [item for item in fork.usage if item.id not in copied]
                if any(said.id in copied and said.text == fork.final_text for said in fork.messages):
                    fork.final_text = None
                    index.db.execute("update parts set is_pending = 1 where id = ?", (id_,))
                fork.messages = [said for said in fork.messages if said.id not in copied]
                index.db.execute("update bodies set body = ? where part = ?", (repack(fork), id_))
