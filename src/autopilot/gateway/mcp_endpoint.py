"""The MCP endpoint, where a runtime finds its session's tools."""

from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.concurrency import run_in_threadpool

from autopilot.gateway.toolbox import Toolbox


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
    call = await run_in_threadpool(_toolbox(context).call, asked.name.strip() or "unnamed", asked.arguments or {})
    return types.CallToolResult(
        content=[types.TextContent(text=call.output)],
        is_error=not call.ok,
        structured_content={"error": call.output, "rule": call.rule} if call.rule else None,
    )


def mcp_endpoint() -> StreamableHTTPSessionManager:
    """It keeps no state of its own: the token in each request says which session is calling."""
    server: Server[Any] = Server("autopilot-preflight", on_list_tools=_list_tools, on_call_tool=_call_tool)
    return StreamableHTTPSessionManager(server, json_response=True, stateless=True)
