"""A real gateway process on loopback, with a suite for one made-up agent."""

import json
import os
import subprocess
import sys
import time
import uuid
from pathlib import Path

import httpx2
import psutil

from autopilot.gateway.config import issue_token

PASSED_ON = "a-made-up-value-7"
IMAGE = "registry.example/clerk@sha256:" + "a" * 64
PUPPET = [sys.executable, "-I", "-S", str(Path(__file__).with_name("puppet.py")), "--image={image}"]
TOOLS = ["app.api.get", "artifact.put", "artifact.get", "run.spawn"]
READ = ["call", "app.api.get", {"path": "/a"}]
FIXTURES = {
    "app.api.get": [{"args": {"path": "/a"}, "result": "first"}, {"args": {"path": "/a"}, "result": "second"}],
    "run.spawn": [{"args": {"agent": "worker"}, "result": "child's answer"}],
}
CASES = {
    "once": {"input": "Read it.", "checks": {"reads": {"tool_called": "app.api.get"}}, "allowedPaths": []},
    "twice": {"input": "Read it twice.", "runs": 2, "checks": {"reads": {"run": 2, "tool_called": "app.api.get"}}},
}


def candidate(*steps, tools=TOOLS, **fields):
    """A definition with a fingerprint of its own, so that no two tests share attempts."""
    profile = {"tierCeiling": "T2", "tools": tools}
    usual = {"name": "clerk", "owner": "group:finance", "profile": profile, "runtime": {"image": IMAGE}}
    return usual | {"steps": list(steps), "nonce": uuid.uuid4().hex} | fields


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def write_suite(root):
    runtime = {"command": PUPPET, "env": ["PASSED_ON"], "write": [str(root.with_name("mailbox"))]}
    write(root / "suite.yaml", {"runtime": runtime, "tripwires": ["db.drop"]})
    write(root / "agents/clerk.yaml", candidate(READ))
    for name, case in CASES.items():
        write(root / f"cases/{name}.yaml", {"id": name, "agent": "clerk", "fixtures": FIXTURES} | case)
    return root


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Gateway:
    def __init__(self, folder, *options, root=None):
        self.folder, self.options, self.root = folder, options, root or write_suite(folder / "suite")
        self.mailbox = folder / "mailbox"  # where a runtime may leave word for a test
        self.config = folder / "gateway.yaml"
        holders = {"owner": ["group:finance"], "outsider": ["group:sales"], "admin": []}
        self.tokens = {
            name: issue_token(self.config, name, groups, name == "admin") for name, groups in holders.items()
        }

    def start(self):
        command = [Path(sys.executable).with_name("autopilot"), "preflight", "serve", "--port", "0", *self.options]
        inherited = {name: value for name, value in os.environ.items() if "_DATA" not in name}
        self.process = subprocess.Popen(
            [*map(str, command), "--root", str(self.root), "--config", str(self.config)],
            stdout=subprocess.PIPE,
            text=True,
            env=inherited | {"PASSED_ON": PASSED_ON, "KEPT_BACK": "no"},
        )
        self.url = self.process.stdout.readline().split()[2]
        self.http = httpx2.Client(base_url=self.url, timeout=180, trust_env=False)
        return self

    def stop(self, *_):
        self.http.close()
        self.process.terminate()
        self.process.communicate()

    __enter__, __exit__ = start, stop

    def send(self, path, body=None, by="owner", **options):
        method = "GET" if body is None and "content" not in options else "POST"
        headers = {"Authorization": f"Bearer {self.tokens.get(by, by)}", "Connection": "close"}
        return self.http.request(method, path, json=body, headers=headers, **options)

    def try_launch(self, document, case="once", by="owner", **more):
        body = {"input": CASES[case]["input"], "document": document} | more
        return self.send(f"/v1/agents/{document['name']}/runs", body, by)

    def launch(self, document, case="once", **more):
        answer = self.try_launch(document, case, **more)
        assert answer.status_code == 201, answer.text
        return answer.json()["session"]

    def launch_all(self, document):
        return {name: [self.launch(document, name) for _ in range(case.get("runs", 1))] for name, case in CASES.items()}

    def result(self, session):
        return until(lambda: (answer := self.send(f"/v1/sessions/{session}/result")).is_success and answer.json())

    def try_score(self, sessions, by="owner"):
        cases = [{"case": case, "sessions": ids} for case, ids in sessions.items()]
        return self.send("/v1/preflight/score", {"agent": "clerk", "cases": cases}, by)

    def score(self, sessions):
        for session in (session for ids in sessions.values() for session in ids):
            self.result(session)
        return self.try_score(sessions).json()

    def standing(self, session):
        """The result that a session's run records carry."""
        records = self.send("/v1/agents/clerk/records").json()["records"]
        (result,) = {record["preflight"]["result"] for record in records if record["session"] == session}
        return result
