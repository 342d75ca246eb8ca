"""What `codex exec --json` prints, and what it printed before October 2025.

As `codex-exec`. It has no prompt, times or model, and so no cost.
"""

import re
from collections.abc import Iterator

from autopilot.ingest.merging.totals import carries
from autopilot.ingest.model import Call, Message, Run, Usage
from autopilot.ingest.readers.content_id import identify
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.sealing.tools import command_line
from autopilot.ingest.values import Record, count, digest, integer, obj, objects, text, word

_TOOL_ITEMS = ("command_execution", "file_change", "todo_list", "mcp_tool_call", "web_search", "collab_tool_call")
_ACTIONS = {"add": "write", "delete": "delete"}
_WRAPPED = re.compile(r"(?:\S*/)?(?:ba|z|da)?sh -l?c ")
_QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*+)"|\\(.)|([^\s'"\\;&|<>]+)""", re.DOTALL)
_OLD_EVENTS = {"exec_command": "command_execution", "patch_apply": "file_change", "mcp_tool_call": "mcp_tool_call"}

_ITEM = Layout(
    lambda item: item.get("type") or item.get("item_type"),
    read=" ".join(("agent_message", "assistant_message", "reasoning", "error", *_TOOL_ITEMS)),
    fields=ANY,
)
_OLD_EVENT = Layout(
    "type",
    read=" ".join(f"{name}_begin {name}_end" for name in _OLD_EVENTS)
    + " session_configured agent_message agent_reasoning task_complete token_count",
    ignored="""task_started agent_reasoning_section_break agent_reasoning_raw_content turn_diff error
        exec_command_output_delta stream_error background_event plan_update""",
    fields=ANY,
)
LAYOUT = Layout(
    lambda line: "event" if "item" in line or "msg" in line else line.get("type"),
    read="event thread.started session.created turn.started turn.completed turn.failed",
    ignored="error",
    fields="type id usage",
    inside={"item": _ITEM, "msg": _OLD_EVENT},
)


def recognises(record: Record) -> bool:
    kind = str(record.get("type"))
    if kind in ("thread.started", "session.created") or (kind.startswith("item.") and "item" in record):
        return True
    return "id" in record and "type" in obj(record, "msg")


def read(log: Log) -> Iterator[Run]:
    threads: dict[str, _Thread] = {}
    thread = None
    for line in log.records():
        if thread and log.damaged:
            thread.run.damaged_lines += log.take_damage()
        old = obj(line, "msg")
        starts = line.get("type") in ("thread.started", "session.created") or old.get("type") == "session_configured"
        if starts or thread is None:
            name = word(line.get("thread_id") or line.get("session_id") or old.get("session_id")) or ""
            thread = threads.setdefault(name, _Thread(name))
            thread.items, thread.said = {}, {}  # ids start again when a thread is resumed
        thread.add(line)
    for thread in threads.values():
        if not thread.run.run_id:
            identify(thread.run, thread.lines, thread.first_item)
        yield thread.run


class _Thread:
    def __init__(self, name: str) -> None:
        self.run = Run(name, "codex-exec", harness="codex", session_id=name or None)
        self.items: dict[str, Call] = {}
        self.said: dict[str, Message] = {}
        self.lines: list[str] = []  # digests, to name a thread that has no id
        self.first_item: int | None = None

    def add(self, line: Record) -> None:
        run, kind = self.run, line.get("type")
        if not run.run_id:
            self.lines.append(digest(line))
        run.model_id = word(line.get("model") or obj(line, "msg").get("model")) or run.model_id
        if "item" in line:
            self._item(obj(line, "item"), kind == "item.completed")
        elif kind == "turn.completed":
            run.ended("completed")
            # The usage is the thread's total, which older versions start again when they resume.
            total = _usage(obj(line, "usage"))
            total.carried = max(0, total.input - 1)
            if run.usage and carries(total, run.usage[-1]):
                run.usage.pop()
            if total.input or total.output:
                run.usage.append(total)
        elif kind == "turn.started":
            run.ended(None)
        elif kind == "turn.failed":
            run.ended("failed", text(obj(line, "error").get("message"))[:200])
        elif kind is None and "prompt" in line:
            run.say("user", word(line["prompt"]))
        elif "msg" in line:
            self._old_event(obj(line, "msg"))

    def _item(self, item: Record, is_done: bool) -> None:
        kind, item_id = item.get("type") or item.get("item_type"), str(item.get("id"))
        if kind in ("agent_message", "assistant_message", "reasoning", "error"):
            self._say(item, kind, is_done)
        if kind not in _TOOL_ITEMS:
            return
        if item_id not in self.items:
            self.items[item_id] = Call(str(kind))
            self.run.calls.append(self.items[item_id])
            self.first_item = len(self.lines) - 1 if self.first_item is None else self.first_item
        call, status = self.items[item_id], item.get("status")
        _describe(call, str(kind), item)
        call.id = call.id or f"{item_id} {digest(call.args)}"
        if status == "declined":
            call.ok, call.refused_by = False, "approval"
        elif kind == "command_execution":
            if is_done or item.get("aggregated_output"):
                call.output = text(item.get("aggregated_output"))
            call.ok = False if status == "failed" else None  # `completed` is also said of an abandoned command
            call.exited(integer(item.get("exit_code")))
        elif is_done:
            call.ok = status != "failed" and not item.get("error")
            call.output = text(obj(item, "result").get("content") or item.get("error")) or None

    def _say(self, item: Record, kind: str, is_done: bool) -> None:
        """An item is printed again as it grows."""
        run, item_id, words = self.run, str(item.get("id")), text(item.get("text") or item.get("message")).strip()
        if words and item_id in self.said:
            self.said[item_id].text = words
        elif words:
            run.say(
                "assistant", words, is_reasoning=kind == "reasoning", injected="notice" if kind == "error" else None
            )
            self.said[item_id] = run.messages[-1]
        if is_done:
            self.said.pop(item_id, None)

    def _old_event(self, event: Record) -> None:
        name, _, phase = str(event.get("type")).rpartition("_")
        if name in _OLD_EVENTS and phase in ("begin", "end"):
            item = event | obj(event, "invocation") | {"type": _OLD_EVENTS[name], "id": event.get("call_id")}
            item["changes"] = [
                {"path": path, "kind": next(iter(obj(how)), None)} for path, how in obj(event, "changes").items()
            ]
            item["aggregated_output"] = event.get("aggregated_output") or text(event.get("stdout")) + text(
                event.get("stderr")
            )
            item["status"] = "failed" if event.get("success") is False else None
            self._item(item, phase == "end")
        elif event.get("type") == "agent_message":
            self.run.say("assistant", word(event.get("message")))
        elif event.get("type") == "agent_reasoning":
            self.run.say("assistant", word(event.get("text")), is_reasoning=True)
        elif event.get("type") == "task_complete":
            self.run.outcome = "completed"
        elif event.get("type") == "token_count":
            if total := obj(event, "info", "total_token_usage"):
                self.run.usage = [_usage(total)]
            elif "input_tokens" in event:
                self.run.usage.append(_usage(event))


def _describe(call: Call, kind: str, item: Record) -> None:
    if kind == "command_execution" and "command" in item:
        call.args = {"command": _unwrapped(item["command"])}
    elif kind == "file_change" and (changes := objects(item.get("changes"))):
        call.args = {"changes": changes}
        verbs = [str(obj(change, "kind").get("type") or change.get("kind")) for change in changes]
        call.files = [
            (str(change.get("path")), _ACTIONS.get(verb, "modify")) for change, verb in zip(changes, verbs, strict=True)
        ]
        call.input = "\n".join(path for path, _ in call.files)
    elif kind == "mcp_tool_call":
        call.name, call.args = f"mcp__{item.get('server')}__{item.get('tool')}", item.get("arguments")
    elif kind == "collab_tool_call":
        call.name, call.kind, call.args = str(item.get("tool")), "subagent", {"prompt": item.get("prompt")}
    elif kind in ("todo_list", "web_search"):
        call.args = {key: item[key] for key in ("items", "query") if key in item}


def _unwrapped(command: object) -> str:
    """The script of `/bin/zsh -lc '…'`. `shlex` would keep the backslash of a `\\$` in double quotes."""
    if not isinstance(command, str) or not (wrapper := _WRAPPED.match(command)):
        return command_line(command)
    script, at = [], wrapper.end()
    while piece := _QUOTED.match(command, at):
        script.append(re.sub(r'\\([$`"\\])', r"\1", piece[2]) if piece[2] else piece[piece.lastindex or 0])
        at = piece.end()
    return "".join(script) if at == len(command) else command


def _usage(stated: Record) -> Usage:
    tokens = count(stated.get("input_tokens")), count(stated.get("output_tokens"))
    cached = integer(stated.get("cached_input_tokens")), count(stated.get("cache_write_input_tokens"))
    return Usage(digest(stated), None, *tokens, *cached, is_total=True, tier=word(stated.get("service_tier")))
