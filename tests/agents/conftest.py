import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from launch import INSTALLED, PROGRAMS
from stand_in import KEY

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
NAMESPACE = ["unshare", "--map-root-user", "--net"]


@pytest.fixture(scope="session")
def offline(tmp_path_factory):
    """Runs `autopilot` and the stand-in where there is only loopback, with the agents on a clean environment's PATH."""
    if not shutil.which("unshare"):
        pytest.skip("no network namespace can be made: there is no unshare")
    if (tried := subprocess.run([*NAMESPACE, "true"], capture_output=True, text=True)).returncode:
        pytest.skip(f"no network namespace can be made: {tried.stderr.strip()}")
    assert INSTALLED.is_dir(), "`make test-agents` installs the agents"

    programs = tmp_path_factory.mktemp("bin")
    (programs / "node").symlink_to(shutil.which("node"))
    commands = {name: [sys.executable, str(HERE / "launch.py"), name] for name in PROGRAMS}
    for name, command in (commands | {"python": [sys.executable, "-B"]}).items():
        (programs / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (programs / name).chmod(0o755)
    environment = {
        "PATH": f"{programs}:{os.defpath}",
        "HOME": str(tmp_path_factory.mktemp("home")),
        "LANG": "C.UTF-8",
        "PYTHONPATH": str(ROOT / "src"),
        "XDG_CACHE_HOME": str(ROOT / "target" / "test-cache"),
        **dict.fromkeys(("CODEX_API_KEY", "GEMINI_API_KEY", "OPENAI_API_KEY"), KEY),
    }

    def run(folder, scripts, *arguments, program=None):
        """Any other program than `autopilot` gets a home folder of its own."""
        script, record = folder / "script.json", folder / "served.json"
        script.write_text(json.dumps(scripts))
        own = {"HOME": str(tmp_path_factory.mktemp("home"))} if program else {}
        program = program or Path(sys.executable).with_name("autopilot")
        command = [*NAMESPACE, sys.executable, HERE / "offline.py", script, record, program, *arguments]
        done = subprocess.run(command, cwd=folder, env=environment | own, capture_output=True, text=True)
        assert record.exists(), done.stderr
        return SimpleNamespace(**json.loads(record.read_text()), code=done.returncode, out=done.stdout, err=done.stderr)

    return run
