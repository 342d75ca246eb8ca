"""The MCP endpoint, where a runtime finds its session's tools.

It takes no batches, which MCP 2025-03-26 requires, so an `initialize` for that or an unknown version is offered
2025-11-25. A `tools/call` that is not valid MCP is still recorded, and a request from a foreign `Origin` is not.
"""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import Message, Receive, Scope, Send

from autopilot.gateway.door import replaying
from autopilot.gateway.toolbox import Toolbox

# The SDK would also agree to 2025-03-26, whose batches it refuses, and to 2024-11-05, whose transport is not served.
HANDSHAKE_VERSIONS = ("2025-06-18", "2025-11-25")
VERSIONS = (*HANDSHAKE_VERSIONS, "2026-07-28")
_VERSION_HEADER = "mcp-protocol-version"


def _toolbox(context: ServerRequestContext[Any, Any]) -> Toolbox:
    assert context.request is not None
    toolbox: Toolbox = context.request.state.toolbox
    return toolbox


async def _list_tools(context: ServerRequestContext[Any, Any], _: object) -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(name=name, description=tool.description, input_schema={"type": "object"} | tool.input_schema)
            for name, tool in _toolbox(context).offered().items()
        ]
    )


async def _call_tool(
    context: ServerRequestContext[Any, Any], asked: types.CallToolRequestParams
) -> types.CallToolResult:
    assert context.request is not None
    context.request.state.dispatched = True
    call = await run_in_threadpool(_toolbox(context).call, asked.name, asked.arguments or {})
    return types.CallToolResult(
        content=[types.TextContent(text=call.output)],
        is_error=not call.ok,
        structured_content={"error": call.output, "rule": call.rule} if call.rule else None,
    )


def _tools_asked_for(body: Any) -> Iterator[str]:
    for message in body if isinstance(body, list) else [body]:
        match message:
            case {"method": "tools/call", "params": {"name": str(name)}}:
                yield name
            case {"method": "tools/call"}:
                yield ""


def _unsupported(version: str, body: Any) -> JSONResponse:
    error = {
        "code": types.UNSUPPORTED_PROTOCOL_VERSION,
        "message": f"Unsupported protocol version. The gateway speaks {', '.join(VERSIONS)}",
        "data": {"supported": VERSIONS, "requested": version},
    }
    request_id = body.get("id") if isinstance(body, dict) else None
    return JSONResponse({"jsonrpc": "2.0", "id": request_id, "error": error}, HTTPStatus.BAD_REQUEST)


class McpEndpoint:
    """It keeps no state of its own: the token in each request says which session is calling."""

    def __init__(self) -> None:
        server: Server[Any] = Server("autopilot-preflight", on_list_tools=_list_tools, on_call_tool=_call_tool)
        self.manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        state = scope["state"]

        def record_rejected() -> None:
            for tool in _tools_asked_for(state["body"]):
                state["toolbox"].call(tool, {}, malformed=True)

        async def record_then_send(message: Message) -> None:
            """A call that the SDK rejects is still an attempt, and is recorded before the runtime can exit."""
            if message["type"] == "http.response.start" and not state.get("dispatched"):
                await run_in_threadpool(record_rejected)
            await send(message)

        body, version = state["body"], Headers(scope=scope).get(_VERSION_HEADER)
        match body:
            case {"method": "initialize", "params": {"protocolVersion": str(asked)} as params} if (
                asked not in HANDSHAKE_VERSIONS
            ):
                # The handshake's answer to a version that is not spoken is the newest that is.
                await receive()
                offer = params | {"protocolVersion": HANDSHAKE_VERSIONS[-1]}
                receive = replaying(body | {"params": offer}, receive)
                scope = {**scope, "headers": [pair for pair in scope["headers"] if pair[0] != _VERSION_HEADER.encode()]}
            case _ if version is not None and version not in VERSIONS:
                return await _unsupported(version, body)(scope, receive, record_then_send)
        return await self.manager.handle_request(scope, receive, record_then_send)
