"""Reads the to-do list in the arguments of a planning tool."""

import re
from typing import Any, NamedTuple

import orjson

from autopilot.text import one_line

_TEXT_KEYS = ("content", "step", "subject", "title", "text", "description")
_STATES = {"completed": "done", "done": "done", "in_progress": "doing", "cancelled": "dropped", "deleted": "dropped"}


class Item(NamedTuple):
    state: str  # done, doing, dropped or open
    text: str


class Plans:
    """One run's plans. Most tools send the whole list each time; Claude Code's task tools send one task, by number."""

    def __init__(self) -> None:
        self._tasks: dict[str, str] = {}

    def read(self, arguments: str, output: str) -> list[Item]:
        """Empty if the arguments hold no list, in which case a reader is shown them as they are."""
        try:
            given = orjson.loads(arguments)
        except orjson.JSONDecodeError:
            return []
        if not isinstance(given, dict):
            return []
        if "taskId" in given:
            number = str(given["taskId"])
            task = {"subject": self._tasks.get(number, f"Task {number}")} | given
            return _items([task]) if "status" in given else []
        if "subject" in given:
            if created := re.search(r"#(\d+)", output):
                self._tasks[created[1]] = str(given["subject"])
            return _items([given])
        return next((items for value in given.values() if isinstance(value, list) and (items := _items(value))), [])


def _items(entries: list[Any]) -> list[Item]:
    items = []
    for entry in entries:
        if isinstance(entry, dict) and (text := next(filter(None, map(entry.get, _TEXT_KEYS)), None)):
            state = "done" if entry.get("completed") is True else _STATES.get(str(entry.get("status")), "open")
            items.append(Item(state, one_line(str(text), 400)))
    return items
