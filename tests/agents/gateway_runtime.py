"""A runtime for the gateway whose loop is OpenCode's, with the gateway's tools in place of its own."""

import json
import os
import subprocess
import sys


def report(**fields):
    print(json.dumps(fields), flush=True)


def main(job):
    server = {"type": "remote", "url": job["mcp"]["url"], "oauth": False}
    settings = {
        "mcp": {"gateway": server | {"headers": {"Authorization": f"Bearer {job['mcp']['token']}"}}},
        "permission": {"*": "deny", "gateway_*": "allow"},
        "agent": {"build": {"prompt": job["definition"]["instructions"]}},
    }
    command = ["opencode", "run", "--format", "json", "--title", "preflight", "--", job["input"]]
    environment = os.environ | {"OPENCODE_CONFIG_CONTENT": json.dumps(settings)}
    answer = ""
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as agent:
        for event in map(json.loads, agent.stdout):
            if event["type"] == "step_finish":
                report(model_tokens=event["part"]["tokens"]["total"])
            elif event["type"] == "text":
                answer = event["part"]["text"]
    report(status="completed", final_text=answer)
    return agent.returncode


if __name__ == "__main__":
    sys.exit(main(json.load(sys.stdin)))
