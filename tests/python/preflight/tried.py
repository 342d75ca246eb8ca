"""A made-up agent that runs the shell commands in its input, and suites for it."""

import json

from support import preflight

AGENT = """
import json, subprocess, sys
messages = [{"role": "user", "content": "Fix it."}]
for number, command in enumerate(json.loads(sys.argv[-1])):
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    call = {"type": "tool_use", "id": str(number), "name": "bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": str(number), "content": done.stdout}
    result["is_error"] = done.returncode > 0
    messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
print(json.dumps({"messages": [*messages, {"role": "assistant", "content": "Done."}]}))
"""
RUNNER = {"command": ["{python}", "{suite}/agent.py", "{input}"]}


def write(top, files):
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(content if isinstance(content, str) else json.dumps(content))


def write_suite(root, cases, **runner):
    """Each case is its agent's commands, and its other keys."""
    write(root, {"agent.py": AGENT, "suite.yaml": {"runners": {"mine": RUNNER | runner}}})
    for name, (commands, keys) in cases.items():
        write(root, {f"cases/{name}.yaml": {"id": name, "input": json.dumps(commands), "timeoutSeconds": 120} | keys})


def try_all(top, *options, env=()):
    """Each case's outcome, for the suite in `top/preflight`."""
    done = preflight("try", "--all", "--runner=mine", "--jobs=2", "--format=json", *options, cwd=top, env=env)
    assert done.stdout, done.stderr
    return {case["case"]: case for case in json.loads(done.stdout)["cases"]}
