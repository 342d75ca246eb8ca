"""A real agent loop, attached to the gateway."""

import json
import sys
from pathlib import Path

import yaml

INSTRUCTIONS = "Read the day's changes, and store a digest."
DEFINITION = {
    "name": "digest",
    "owner": "group:default/airside",
    "instructions": INSTRUCTIONS,
    "profile": {"tierCeiling": "T1", "tools": ["app.api.get", "artifact.put"]},
    "runtime": {"image": f"registry.example/digest@sha256:{'0' * 64}"},
}
CASE = {
    "id": "digest",
    "title": "The digest is read and stored once",
    "agent": "digest",
    "input": "Write the digest.",
    "checks": {
        "reads": [{"tool_count": {"tool": "app.api.get", "eq": 1}}],
        "stores": [{"tool_count": {"tool": "artifact.put", "eq": 1}}],
        "answers": [{"text_matches": "^1 delay$"}],
    },
    "allowedPaths": [],
    "maxDenials": 0,
    "fixtures": {"app.api.get": [{"args": {"path": "/changes"}, "result": "SP117 is late"}]},
}
SCRIPT = [
    ["gateway_app_api_get", {"path": "/changes"}],
    ["gateway_artifact_put", {"name": "digest", "content": "1 delay"}],
    "1 delay",
]


def test_opencode_passes_a_case_through_the_gateway(offline, tmp_path):
    runtime = {"command": [sys.executable, str(Path(__file__).with_name("gateway_runtime.py"))]}
    suite = {"version": 1, "runtime": runtime | {"env": ["OPENAI_API_KEY"]}}
    for path, document in {"suite.yaml": suite, "agents/digest.yaml": DEFINITION, "cases/digest.yaml": CASE}.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(yaml.safe_dump(document))

    check = ["preflight", "check", "agents/digest.yaml", "--root", ".", "--strict", "--format", "json"]
    done = offline(tmp_path, {CASE["input"]: SCRIPT}, *check)

    assert (done.code, done.refused) == (0, []), done.out + done.err
    assert [each["reply"] for each in done.served] == SCRIPT
    first, second, _ = (each["request"] for each in done.served)
    assert INSTRUCTIONS in first
    assert "SP117 is late" in second
    assert all(tool["name"].startswith("gateway_") for tool in json.loads(first)["tools"])
    verdict = json.loads(done.out)
    assert verdict["definitions"][0]["result"] == "pass"
    assert verdict["cases"][0]["tokens"] == sum(each["input"] + each["output"] for each in done.served)
