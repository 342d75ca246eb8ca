"""Writes made-up sessions as Claude Code logs them."""

import json
from datetime import datetime, timedelta
from typing import NamedTuple

FOLDER = "/home/dev/app"


class Person(NamedTuple):
    text: str


class Agent(NamedTuple):
    text: str


class Pause(NamedTuple):
    minutes: int


class Step(NamedTuple):
    command: str | dict
    output: str = ""
    fails: bool = False
    tool: str = "Bash"


def transcript(session, *events, day="2026-03-02", context=1_000):
    """A plain string is a command that succeeds. Each request has `context` tokens, which a pause uncaches."""
    lines, now, is_cached = [], datetime.fromisoformat(f"{day}T09:00:00"), True

    def add(role, content):
        nonlocal now, is_cached
        now += timedelta(seconds=1)
        name = f"{session}-{len(lines)}"
        message = {"role": role, "content": content}
        if role == "assistant":
            read = "cache_read_input_tokens" if is_cached else "cache_creation_input_tokens"
            usage, is_cached = {"input_tokens": 0, read: context, "output_tokens": 10}, True
            message |= {"id": name, "model": "claude-sonnet-4-5", "usage": usage}
        line = {"type": role, "sessionId": session, "uuid": name, "cwd": FOLDER, "timestamp": f"{now.isoformat()}Z"}
        lines.append(json.dumps(line | {"message": message}) + "\n")

    for event in events:
        match Step(event) if isinstance(event, str) else event:
            case Person(text):
                add("user", text)
            case Agent(text):
                add("assistant", [{"type": "text", "text": text}])
            case Pause(minutes):
                now, is_cached = now + timedelta(minutes=minutes), False
            case Step(command, output, fails, tool):
                call, given = f"call-{session}-{len(lines)}", {"command": command} if tool == "Bash" else command
                add("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": given}])
                add("user", [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": fails}])
    return "".join(lines)


def save(folder, session, *events, **options):
    folder.mkdir(exist_ok=True)
    (path := folder / f"{session}.jsonl").write_text(transcript(session, *events, **options))
    return path
