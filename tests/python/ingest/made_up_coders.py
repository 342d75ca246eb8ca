"""Small made-up logs of OpenCode, Copilot CLI, Cursor, Cline and Qwen Code. Each is asked "Go." and says "Done."."""

from ingest.made_up import MODEL, at

START = 1772359200000
TOKENS = {"input": 70, "output": 8, "reasoning": 2, "cache": {"read": 20, "write": 10}}


def words(text):
    return {"type": "text", "text": text}


def opencode_tool(call_id, tool, args, **state):
    state = {"status": "completed", "input": args, "output": "ok"} | state
    return {"type": "tool", "callID": call_id, "tool": tool, "state": state}


def opencode_bash(name, *commands):
    return [opencode_tool(f"{name}-{n}", "bash", {"command": line}) for n, line in enumerate([f"ls {name}", *commands])]


def opencode(name, *parts, **info):
    reply = {"role": "assistant", "time": {"created": START + 1}, "modelID": MODEL, "tokens": TOKENS, "cost": 0.5}
    messages = [
        {"info": {"role": "user", "time": {"created": START}}, "parts": [words("Go.")]},
        {"info": reply | {"finish": "stop"}, "parts": [*parts, words("Done.")]},
    ]
    return {"info": {"id": f"ses_{name}", "title": name, "directory": "/repo"} | info, "messages": messages}


def opencode_2_tool(call_id, tool, args, **state):
    state = {"status": "completed", "input": args, "content": [words("ok")]} | state
    return {"type": "tool", "id": call_id, "name": tool, "state": state}


def opencode_2(name, *content, **info):
    reply = {"model": {"id": MODEL}, "tokens": TOKENS, "cost": 0.5, "finish": "stop"}
    messages = [
        {"type": "user", "text": "Go."},
        {"type": "synthetic", "text": "The date is today."},
        {"type": "shell", "command": "whoami"},
        {"type": "assistant", "content": [*content, words("Done.")]} | reply,
        {"type": "idle", "outcome": "succeeded"},
    ]
    messages = [each | {"id": f"msg_{name}{n}", "time": {"created": START + n}} for n, each in enumerate(messages)]
    return {"info": {"id": f"ses_{name}", "location": {"directory": "/repo"}} | info, "messages": messages}


def opencode_stream(name, *tools):
    lines = [("step_start", {"type": "step-start"}), *[("tool_use", tool) for tool in tools], ("text", words("Done."))]
    lines += [("step_finish", {"type": "step-finish", "reason": "stop", "tokens": TOKENS, "cost": 0.5})]
    return [{"type": kind, "sessionID": f"ses_{name}", "part": part} for kind, part in lines]


def copilot_call(call_id, tool, args, output="ok", error=None, **extra):
    ended = {"success": False, "error": error} if error else {"success": True, "result": {"content": output}}
    return [
        ("tool.execution_start", {"toolCallId": call_id, "toolName": tool, "arguments": args} | extra),
        ("tool.execution_complete", {"toolCallId": call_id} | ended),
    ]


def copilot(name, *events):
    context = {"cwd": "/repo", "repository": "acme/shop", "branch": "fix"}
    start = ("session.start", {"sessionId": name, "copilotVersion": "1.0.0", "context": context})
    return [
        {"type": kind, "data": data, "id": f"{name}-{n}", "timestamp": at(n)} | dict(*envelope)
        for n, (kind, data, *envelope) in enumerate([start, ("user.message", {"content": "Go."}), *events])
    ]


def cursor_stream(name, *calls):
    lines = [{"type": "system", "subtype": "init", "apiKeySource": "env", "cwd": "/repo", "model": "Auto"}]
    lines += [{"type": "user", "message": {"content": [words("Go.")]}}]
    for n, (tool, args, result) in enumerate(calls):
        # The start has no arguments, so that the command is written once.
        for subtype, body in (("started", {}), ("completed", {"args": args, "result": result})):
            lines += [{"type": "tool_call", "subtype": subtype, "call_id": n, "tool_call": {f"{tool}ToolCall": body}}]
    lines += [{"type": "assistant", "message": {"content": [words("Done.")]}}, {"type": "result", "subtype": "success"}]
    return [line | {"session_id": name} for line in lines]


def cursor(*calls):
    turns = [("user", words("<rules>Be brief.</rules>\n<user_query>\nGo.\n</user_query>"))]
    turns += [("assistant", {"type": "tool_use", "name": tool, "input": args}) for tool, args in calls]
    turns += [("assistant", words("Done.\n\n[REDACTED]"))]
    return [{"role": role, "message": {"content": [block]}} for role, block in turns]


def cline(name, *calls, agent="lead"):
    messages = [{"role": "user", "content": [words('<user_input mode="act">Go.</user_input>')]}]
    for n, (tool, args, result) in enumerate(calls):
        messages += [
            {"role": "assistant", "content": [{"type": "tool_use", "id": f"c{n}", "name": tool, "input": args}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": f"c{n}", "content": result}]},
        ]
    metrics = {"inputTokens": 100, "outputTokens": 10, "cacheReadTokens": 20, "cost": 0.5}
    messages += [{"role": "assistant", "content": [words("Done.")], "metrics": metrics}]
    return {"version": 1, "agent": agent, "sessionId": name, "messages": messages}


def cline_task(*turns):
    details = words("<environment_details>\n# Current Working Directory (/repo) Files\n</environment_details>")
    messages = [{"role": "user", "content": [words("<task>\nGo.\n</task>"), details]}]
    for reply, *answer in turns:
        messages += [{"role": "assistant", "content": [words(reply)]}]
        messages += [{"role": "user", "content": [*map(words, answer), details]}]
    closing = "<attempt_completion><result>Done.</result></attempt_completion>"
    return [*messages, {"role": "assistant", "content": [words(closing)]}]


def qwen(name, *calls, **extra):
    lines = [("user", {"text": "Go."}, {})]
    for n, (tool, args, response, details) in enumerate(calls):
        lines += [
            ("assistant", {"functionCall": {"id": f"c{n}", "name": tool, "args": args}}, {}),
            ("tool_result", {"functionResponse": {"id": f"c{n}", "response": response}}, {"toolCallResult": details}),
        ]
    tokens = {"promptTokenCount": 100, "candidatesTokenCount": 10, "thoughtsTokenCount": 4, "totalTokenCount": 110}
    lines += [("assistant", {"text": "Done."}, {"usageMetadata": tokens, "model": MODEL})]
    common = {"sessionId": name, "cwd": "/repo", "gitBranch": "fix"} | extra
    return [
        {"type": kind, "uuid": f"{extra.get('agentId', name)}-{n}", "timestamp": at(n), "message": {"parts": [part]}}
        | more
        | common
        for n, (kind, part, more) in enumerate(lines)
    ]
