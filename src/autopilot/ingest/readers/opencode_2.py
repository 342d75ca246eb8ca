"""Puts the messages of OpenCode 2, which have a type and hold their own content, in the form of version 1."""

from autopilot.ingest.values import Record, obj, objects, text

_WORDS = {"user": "text", "synthetic": "text", "system": "text", "skill": "text", "compaction": "summary"}


def as_version_1(message: Record) -> Record | None:
    """None for a message that is no part of the conversation, such as a command that the person ran."""
    kind = message.get("type")
    if kind is None:
        return message
    model = obj(message, "model")
    info = message | {"modelID": model.get("id"), "providerID": model.get("providerID")}
    if kind == "assistant":
        return {"info": info | {"role": kind}, "parts": [_part(part) for part in objects(message.get("content"))]}
    if kind == "idle":
        return {"info": info | {"role": kind}}
    if key := _WORDS.get(str(kind)):
        words = {"type": "text", "text": message.get(key), "synthetic": kind != "user"}
        role = "user" if kind == "user" else "harness"
        return {"info": info | {"role": role, "summary": kind == "compaction"}, "parts": [words]}
    return None


def _part(part: Record) -> Record:
    times = obj(part, "time")
    span = {"start": times.get("ran") or times.get("created"), "end": times.get("completed")}
    if part.get("type") != "tool":
        return part | {"time": span}
    state = obj(part, "state")
    details = obj(state, "structured") | obj(state, "metadata")
    state = state | {"output": text(state.get("content")), "metadata": details, "time": span}
    return {"type": "tool", "callID": part.get("id"), "tool": part.get("name"), "state": state}
