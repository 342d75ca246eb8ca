"""Times 40 trials of an instant agent, scoring included, against one trial: `python benchmarks/trials.py`."""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import ROOT, measure, show

with TemporaryDirectory() as name:
    root = Path(name)
    (root / "cases").mkdir()
    runner = {"command": ["cat", str(ROOT / "preflight/runs/traces/fix-good.jsonl")]}
    case = {"id": "instant", "input": "Go.", "workspace": str(ROOT / "preflight/workspaces/fares"), "verify": ["true"]}
    (root / "suite.yaml").write_text(json.dumps({"runners": {"instant": runner}}))
    (root / "cases/instant.yaml").write_text(json.dumps(case))
    command = [Path(sys.executable).with_name("autopilot"), "preflight", "try", "--all", "--runner", "instant"]
    base = None
    for trials in (1, 40):
        before = sum(os.times()[2:4])
        cost = measure(*command, "--root", root, "--trials", str(trials), "--data", root / f"plane-{trials}")
        show(f"--trials {trials} ({sum(os.times()[2:4]) - before:.1f} s of CPU)", cost, base, "times one trial")
        base = cost
