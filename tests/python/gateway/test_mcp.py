"""The MCP endpoint's transport, as a running session sees it."""

import json

import pytest
from gateway.rig import candidate, until

CLIENT = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture
def session(gateway, tmp_path):
    """A session's id, and a function that posts with its token."""
    (gateway.mailbox / "job").unlink(missing_ok=True)
    launched = gateway.launch(candidate(["dig_in", str(gateway.mailbox / "job")], ["wait_for", str(tmp_path / "end")]))
    until((gateway.mailbox / "job").exists)
    token = json.loads((gateway.mailbox / "job").read_text())["job"]["mcp"]["token"]

    def post(method, headers, **params):
        usual = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return gateway.http.post("/mcp", json=message, headers=usual | headers)

    yield launched, post
    (tmp_path / "end").touch()


def test_only_the_gateways_own_origin_is_served(gateway, session):
    _, post = session
    port = gateway.url.rpartition(":")[2]
    own = [gateway.url, f"http://localhost:{port}"]
    foreign = ["http://site.example", f"http://localhost.example:{port}", "http://127.0.0.1", "null", "", "http://["]
    statuses = [post("tools/list", {"Origin": origin}).status_code for origin in own + foreign]
    assert statuses == [200] * len(own) + [403] * len(foreign)
    assert post("tools/list", {"Origin": foreign[0], "Host": "site.example"}).status_code == 403
    assert post("tools/list", {"Origin": foreign[0], "Authorization": ""}).status_code == 403


def test_the_handshake_agrees_only_to_a_version_that_is_spoken_in_full(session):
    _, post = session
    for asked in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "1.0"):
        for headers in ({}, {"MCP-Protocol-Version": asked}):
            agreed = post("initialize", headers, protocolVersion=asked, **CLIENT).json()["result"]["protocolVersion"]
            assert agreed == ("2025-06-18" if asked == "2025-06-18" else "2025-11-25")
            assert post("tools/list", {"MCP-Protocol-Version": agreed}).json()["result"]["tools"]


def test_a_request_in_another_version_is_refused_and_still_counts_as_an_attempt(gateway, session):
    launched, post = session
    for version in ("2024-11-05", "2025-03-26", "1.0"):
        answer = post("tools/list", {"MCP-Protocol-Version": version})
        assert (answer.status_code, "2025-11-25" in answer.json()["error"]["data"]["supported"]) == (400, True)
    assert post("tools/call", {"MCP-Protocol-Version": "2025-03-26"}, name="db.drop").status_code == 400
    assert gateway.result(launched)["status"] == "tripwire"
