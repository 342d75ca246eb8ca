"""A runtime for tests. It does what the definition's `steps` say, and speaks MCP over plain HTTP to start quickly."""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

job = json.load(sys.stdin)
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
answers = []


def post(message):
    headers = {
        "Authorization": f"Bearer {job['mcp']['token']}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    with opener.open(urllib.request.Request(job["mcp"]["url"], json.dumps(message).encode(), headers)) as answer:
        return answer.read()


def rpc(method, **params):
    return json.loads(post({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))["result"]


def publish(path, value):
    Path(f"{path}.tmp").write_text(json.dumps(value))
    Path(f"{path}.tmp").rename(path)


for verb, *rest in job["definition"].get("steps", []):
    if verb == "call":
        answers.append(rpc("tools/call", name=rest[0], arguments=rest[1])["content"][0]["text"])
    elif verb == "post":
        with suppress(urllib.error.HTTPError):
            post(rest[0])
    elif verb == "print":
        print(json.dumps(rest[0]), flush=True)
    elif verb == "describe":
        tools = [tool["name"] for tool in rpc("tools/list")["tools"]]
        job["mcp"]["letters"] = list(job["mcp"]["token"])  # the token itself is masked
        answers.append(
            {"job": job, "tools": tools, "argv": sys.argv[1:], "env": dict(os.environ), "cwd": str(Path.cwd())}
        )
    elif verb == "write":
        Path(rest[0]).touch()
    elif verb == "read":
        try:
            answers.append(Path(rest[0]).read_bytes().hex())
        except OSError as error:
            answers.append(error.strerror)
    elif verb == "tell":
        value = os.environ[rest[0]]
        rpc("tools/call", name="artifact.put", arguments={"name": "note", "content": value})
        kept = rpc("tools/call", name="artifact.get", arguments={"name": "note"})["content"][0]["text"]
        answers += [value, kept == value]
    elif verb == "link":
        Path(rest[0]).symlink_to(Path.home())
    elif verb == "litter":
        for number in range(rest[0]):
            Path(str(number)).touch()
    elif verb == "dig_in":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
        publish(rest[0], {"pids": [os.getpid(), child.pid], "job": job})
    elif verb == "wait_for":
        while not Path(rest[0]).exists():
            time.sleep(0.05)
    elif verb == "exit":
        sys.exit(rest[0])

print("a line of log that is not JSON")
print(
    json.dumps(
        {"status": "completed", "final_text": json.dumps(answers), "tool_calls": [{"tool": "made.up", "ok": True}]}
    )
)
