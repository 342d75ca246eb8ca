"""The tools that a script of JavaScript calls, as those of Codex's code mode do."""

from typing import Any

from autopilot.facts.code.machine import Machine
from autopilot.facts.code.values import Function, Name, Value
from autopilot.facts.texts import HOLE, UNTOLD, shown

_MAX_DEPTH = 8


class _Caller(Machine):
    def __init__(self) -> None:
        super().__init__("javascript", ("-",))
        self.calls: list[tuple[str, Any]] = []
        self.is_whole = True

    def member(self, owner: Value, name: Value) -> Value:
        if owner == Name("tools") and (not isinstance(name, str) or UNTOLD in name):
            self.is_whole = False
        return super().member(owner, name)

    def apply(self, target: Function | Name, given: list[Value] | None, named: dict[str, Value]) -> Value:
        if not isinstance(target, Name) or not target.dotted.startswith("tools."):
            return super().apply(target, given, named)
        self.calls.append((target.dotted.removeprefix("tools."), _plain(given[0], 0) if given else None))
        return None


def tool_calls(script: str) -> tuple[list[tuple[str, Any]], bool]:
    """Each tool with as much of its argument as is spelled out, and whether those are all that the script calls."""
    caller = _Caller()
    is_whole = not any(effect.kind == "unread" for effect in caller.run(script))
    return caller.calls, is_whole and caller.is_whole


def _plain(value: Value, depth: int) -> Any:
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        return {key: plain for key, each in value.items() if (plain := _plain(each, depth + 1)) is not None}
    if isinstance(value, list) and depth < _MAX_DEPTH:
        return None if None in (items := [_plain(each, depth + 1) for each in value]) else items
    if isinstance(value, str):
        return None if value.startswith(HOLE) else shown(value)
    return value if isinstance(value, int) else None
