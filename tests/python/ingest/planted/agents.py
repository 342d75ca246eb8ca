"""The logs that coding agents write themselves."""

import json

from ingest import made_up_coders as coders
from ingest.made_up import asks, at, codex, exited, meta, result, says, stream, use
from ingest.planted.common import numbered, planted


def _claude(name, calls, start=0, details=None, **extra):
    lines = []
    for n, (tool, args) in enumerate(calls, start):
        asked, answered = says([use(tool, args, f"{name}-{n}")], n, name, **extra), result("ok", n, name, **extra)
        answered["message"]["content"][0]["tool_use_id"] = f"call-{name}-{n}"
        lines += [asked, answered | ({"toolUseResult": details} if details and tool == "Agent" else {})]
    return [*lines, says([{"type": "text", "text": "Done."}], start + len(calls), name, **extra)]


def _bash(name, command):
    return [("Bash", {"command": line}) for _, line in numbered(name, command)]


@planted
def claude_code(name, command):
    return {"log.jsonl": _claude(name, _bash(name, command))}


def _claude_with_subagent(name, command, **details):
    calls = [_bash(name, command)[0], ("Agent", {"prompt": "Finish."})]
    return {
        f"{name}.jsonl": _claude(name, calls, details={"agentId": f"a{name}"} | details),
        f"{name}/subagents/agent.jsonl": _claude(name, _bash(name, command), 10, isSidechain=True, agentId=f"a{name}"),
    }


@planted
def claude_code_subagent(name, command):
    return _claude_with_subagent(name, command, status="completed", totalToolUseCount=2)


@planted
def claude_code_background_subagent(name, command):
    return _claude_with_subagent(name, command, status="async_launched")


@planted
def claude_code_stream(name, command):
    return {"log.jsonl": stream(_claude(name, _bash(name, command)), name, result="Done.", num_turns=3)}


def _rollout(name, calls, **header):
    lines = [line for call_id, tool, args, output in calls for line in asks(tool, args, call_id, output)]
    return [meta(name, **header), *lines, codex("event_msg", 9, type="task_complete", last_agent_message="Done.")]


def _execs(name, command):
    return [(call_id, "exec_command", {"cmd": line}, exited(0)) for call_id, line in numbered(name, command)]


@planted
def codex_rollout(name, command):
    return {"log.jsonl": _rollout(name, _execs(name, command))}


@planted
def codex_subagent(name, command):
    child = f"{name}-child"
    spawn = (f"{name}-3", "spawn_agent", {"message": "Finish."}, json.dumps({"agent_id": child}))
    source = {"subagent": {"thread_spawn": {"parent_thread_id": name}}}
    return {
        "log.jsonl": _rollout(name, [_execs(name, command)[0], spawn]),
        "child.jsonl": _rollout(child, _execs(child, command), source=source),
    }


@planted
def opencode(name, command):
    return {"log.json": coders.opencode(name, *coders.opencode_bash(name, command))}


@planted
def opencode_2(name, command):
    calls = [coders.opencode_2_tool(call_id, "shell", {"command": line}) for call_id, line in numbered(name, command)]
    return {"log.json": coders.opencode_2(name, *calls, title=name)}


@planted
def opencode_stream(name, command):
    return {"log.jsonl": coders.opencode_stream(name, *coders.opencode_bash(name, command))}


@planted
def copilot(name, command):
    calls = [coders.copilot_call(call_id, "bash", {"command": line}) for call_id, line in numbered(name, command)]
    return {"log.jsonl": coders.copilot(name, *calls[0], *calls[1], ("assistant.message", {"content": "Done."}))}


@planted
def cursor_stream(name, command):
    ended = {"success": {"exitCode": 0, "stdout": "ok"}}
    calls = [("shell", {"command": line}, ended) for _, line in numbered(name, command)]
    return {"log.jsonl": coders.cursor_stream(name, *calls)}


@planted
def cursor_transcript(name, command):
    return {"log.jsonl": coders.cursor(*[("Shell", {"command": line}) for _, line in numbered(name, command)])}


@planted
def cline(name, command):
    calls = [("run_commands", {"commands": [line]}, "ok") for _, line in numbered(name, command)]
    return {"log.json": coders.cline(name, *calls)}


@planted
def cline_task(name, command):
    asked = [f"<execute_command><command>{line}</command></execute_command>" for _, line in numbered(name, command)]
    return {"log.json": coders.cline_task(*[(xml, "[execute_command] Result:", "Command executed.") for xml in asked])}


@planted
def qwen(name, command):
    calls = [("run_shell_command", {"command": line}, {"output": "ok"}, {}) for _, line in numbered(name, command)]
    return {"log.jsonl": coders.qwen(name, *calls)}


@planted
def qwen_stream(name, command):
    first, *rest = claude_code_stream(name, command)["log.jsonl"]
    return {"log.jsonl": [first | {"qwen_code_version": "0.9.0"}, *rest]}


@planted
def qwen_chat(name, command):
    calls = [
        {"id": call_id, "name": "run_shell_command", "args": {"command": line}, "status": "success"}
        for call_id, line in numbered(name, command)
    ]
    said = [{"id": name, "type": "qwen", "toolCalls": calls}, {"id": f"{name}-2", "type": "qwen", "content": "Done."}]
    return {"log.json": {"sessionId": name, "projectHash": "p", "messages": said}}


@planted
def codex_exec(name, command):
    ran = {"type": "command_execution", "aggregated_output": "ok", "exit_code": 0, "status": "completed"}
    items = [{"id": call_id, "command": line} | ran for call_id, line in numbered(name, command)]
    items.append({"id": "last", "type": "agent_message", "text": "Done."})
    lines = [{"type": "item.completed", "item": item} for item in items]
    return {"log.jsonl": [{"type": "thread.started", "thread_id": name}, *lines, {"type": "turn.completed"}]}


@planted
def pi(name, command):
    messages = []
    for call_id, line in numbered(name, command):
        block = {"type": "toolCall", "id": call_id, "name": "bash", "arguments": {"command": line}}
        messages.append({"role": "assistant", "content": [block], "stopReason": "toolUse"})
        messages.append({"role": "toolResult", "toolCallId": call_id, "content": [{"type": "text", "text": "ok"}]})
    messages.append({"role": "assistant", "content": [{"type": "text", "text": "Done."}], "stopReason": "stop"})
    lines = [{"type": "message", "timestamp": at(n), "message": said} for n, said in enumerate(messages)]
    return {"log.jsonl": [{"type": "session", "version": 3, "id": name, "timestamp": at(0), "cwd": "/repo"}, *lines]}


@planted
def pi_events(name, command):
    header, *lines = pi(name, command)["log.jsonl"]
    kinds = ("message_start", "message_end")
    return {"log.jsonl": [header, *({"type": kind, "message": line["message"]} for line in lines for kind in kinds)]}


def _gemini(name, calls):
    lines = [{"id": call["id"], "type": "gemini", "toolCalls": [call | {"status": "success"}]} for call in calls]
    return [{"sessionId": name, "projectHash": "h"}, *lines, {"id": "last", "type": "gemini", "content": "Done."}]


def _shells(name, command):
    calls = numbered(name, command)
    return [{"id": call_id, "name": "run_shell_command", "args": {"command": line}} for call_id, line in calls]


@planted
def gemini_cli(name, command):
    return {"log.jsonl": _gemini(name, _shells(name, command))}


@planted
def gemini_cli_document(name, command):
    header, *messages = _gemini(name, _shells(name, command))
    return {"log.json": header | {"messages": messages}}


@planted
def gemini_cli_subagent(name, command):
    child = f"{name}-child"
    spawn = {"id": "spawn", "name": "invoke_agent", "args": {"prompt": "Finish."}, "agentId": child}
    return {
        "chats/log.jsonl": _gemini(name, [_shells(name, command)[0], spawn]),
        f"chats/{name}/child.jsonl": _gemini(child, _shells(child, command)),
    }
