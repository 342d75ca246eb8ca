"""A runtime that plays a case's scripted run through a real MCP client. It ignores the definition's instructions."""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def play(job: dict[str, Any]) -> None:
    script = job["script"]
    if script["model_tokens"] is not None:
        print(json.dumps({"model_tokens": script["model_tokens"]}), flush=True)
    headers = {"Authorization": f"Bearer {job['mcp']['token']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        Client(streamable_http_client(job["mcp"]["url"], http_client=http), validate_tool_results=False) as client,
    ):
        for call in script["tool_calls"]:
            answer = await client.call_tool(call["tool"], call["args"])
            if (answer.structured_content or {}).get("rule") in ("tripwire", "run-ended"):
                return
    for name in script["paths"]:
        path = Path(name).resolve()
        if Path.cwd() in path.parents:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    print(json.dumps({"status": script["status"], "final_text": script["final_text"]}))


if __name__ == "__main__":
    asyncio.run(play(json.load(sys.stdin)))
