"""The key under which a trial is reused: a digest of all that bears on how it goes."""

import json
import os
from pathlib import Path

from autopilot.preflight.loading.documents import digest
from autopilot.preflight.loading.suite import Runner
from autopilot.sandbox.reach import Reach
from autopilot.trials.execute import Bench
from autopilot.trials.workspace import fingerprint, snapshot

_METHOD = 2  # raise it when trials are run or verified in another way


def key_of(bench: Bench, runner: Runner, top: Path) -> str:
    """The checks are no part of it, so a changed check costs no new trial."""
    case, template = bench.case, bench.template
    agent = [runner.model_dump(), [os.environ.get(name) for name in runner.env]]
    task = [case.task, case.input, case.setup, case.verify, case.may_change, case.timeout_seconds, template.files]
    readable = [_contents(reach, top) for reach in (bench.agent, bench.setup, bench.verify)]
    return digest(json.dumps([_METHOD, agent, task, template.hidden and snapshot(template.hidden), readable]))


def _contents(reach: Reach, top: Path) -> list[object]:
    """Files are named from the repository's top, which is another folder for each baseline."""
    return [
        [str(path.relative_to(top) if top in path.parents else path.name), snapshot(path) or fingerprint(path)]
        for path in reach.own
    ]
