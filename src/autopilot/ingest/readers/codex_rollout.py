"""Codex's rollouts of every age."""

import re
from collections.abc import Iterator

from autopilot.ingest.log import Log
from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers.codex_calls import Processes
from autopilot.ingest.readers.codex_script import Script
from autopilot.ingest.values import Record, count, digest, integer, moment, obj, text, word

_NAMED = re.compile(r"rollout-.*-(\w{8}(?:-\w{4}){3}-\w{12})")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call", "tool_search_call")
_TOKENS = ("input_tokens", "output_tokens", "cached_input_tokens")
_ENDINGS = {"task_started": None, "task_complete": "completed", "turn_aborted": "interrupted", "error": "failed"}


def recognises(record: Record) -> bool:
    if isinstance(record.get("payload"), dict):
        return record.get("type") in ("session_meta", "response_item", "turn_context", "event_msg")
    return _is_old_header(record) or record.get("record_type") == "state"


def read(log: Log) -> Iterator[Run]:
    rollout = None
    for line in log.records():
        kind, when = line.get("type"), moment(line.get("timestamp"))
        if kind == "session_meta" or _is_old_header(line):
            meta = obj(line, "payload") or line
            if rollout is None or rollout.ends_at(meta):
                if rollout:
                    yield rollout.finished(log)
                rollout = _Rollout(meta)
                rollout.run.saw(when)
        elif kind:
            # Without its first line, a rollout is known by the id in its file's name.
            rollout = rollout or _Rollout({"id": (_NAMED.findall(log.path.name) or [digest(line)])[0]})
            rollout.add(str(kind), obj(line, "payload") if "payload" in line else line, when)
    if rollout:
        yield rollout.finished(log)


def _is_old_header(record: Record) -> bool:
    return "instructions" in record and "id" in record and "timestamp" in record and "type" not in record


class _Rollout:
    def __init__(self, meta: Record) -> None:
        self.thread = word(meta.get("id")) or digest(meta)
        parent = word(obj(meta, "source", "subagent", "thread_spawn").get("parent_thread_id"))
        self.subagent = self.thread if parent else None
        self.run = run = Run(parent or self.thread, "codex", harness="codex", session_id=parent or self.thread)
        run.harness_version, run.cwd = word(meta.get("cli_version")), word(meta.get("cwd"))
        forked_from = word(meta.get("forked_from_id"))
        run.shares = [self.thread, *filter(None, (parent, forked_from))]
        if parent:
            run.piece, run.aliases = self.thread, [self.thread]
        else:
            run.forked_from = forked_from
        self.cwd = run.cwd
        self.model: str | None = None
        self.calls: dict[str, Call] = {}
        self.scripts: dict[str, Script] = {}
        self.exit_codes: dict[str, int | None] = {}
        self.processes = Processes()
        self.total: list[int] | None = None
        self.may_replay = bool(forked_from)
        self.has_items = False

    def ends_at(self, meta: Record) -> bool:
        """Whether a later header starts another rollout. It may instead repeat this one's, or replay an ancestor's."""
        other = word(meta.get("id"))
        if other not in self.run.shares and self.has_items:
            return True
        if other and other != self.thread:
            self.may_replay = True
            self.run.shares += [other, *filter(None, [word(meta.get("forked_from_id"))])]
            if not self.subagent:
                self.run.forked_from = self.run.forked_from or other
        return False

    def add(self, kind: str, payload: Record, when: int | None) -> None:
        self.run.saw(when)
        self.has_items = True
        if kind == "turn_context":
            self.cwd, self.model = word(payload.get("cwd")) or self.cwd, word(payload.get("model")) or self.model
        elif kind == "event_msg":
            self._event(payload, when)
        elif (kind := str(payload.get("type"))) in _CALLS:
            self._call(kind, payload, when)
        elif kind.endswith("_output"):
            self._result(payload, when)
        elif kind == "message" and payload.get("role") == "assistant":
            self.run.final_text = text(payload.get("content")) or self.run.final_text
            self.run.outcome = None if payload.get("phase") == "commentary" else "completed"

    def finished(self, log: Log) -> Run:
        self.processes.finish()
        for script in self.scripts.values():
            script.finish()
        for call_id, code in self.exit_codes.items():
            if (call := self.calls.get(call_id)) and call.exit_code is None and call.name != "write_stdin":
                call.exited(code)
        self.run.model_id, self.run.damaged_lines = self.model, log.take_damage()
        return self.run

    def _call(self, kind: str, payload: Record, when: int | None) -> None:
        name = word(payload.get("name")) or kind.replace("local_shell_call", "local_shell")
        args = next((payload[key] for key in ("arguments", "input", "action") if key in payload), None)
        call_id = word(payload.get("call_id")) or word(payload.get("id")) or digest(payload)
        # The arguments are part of the id, as a model that numbers its calls gives a subagent the same numbers.
        call = Call(name, args, f"{call_id} {digest(args)}", start_ns=when, cwd=self.cwd, subagent_id=self.subagent)
        if name == "exec" and kind == "custom_tool_call":
            self.scripts[call_id] = Script(call)
        elif (namespace := str(payload.get("namespace"))).startswith("mcp__"):
            call.name = f"{namespace.rstrip('_')}__{name}"
        elif kind == "web_search_call":
            call.ok = {"completed": True, "failed": False}.get(str(payload.get("status")))
        self.calls[call_id], self.run.outcome = call, None
        self.run.calls.append(call)

    def _result(self, payload: Record, when: int | None) -> None:
        call_id = str(payload.get("call_id"))
        call = self.calls.get(call_id)
        if call is None or call.output is not None:
            return
        result, call.end_ns = payload.get("output", payload.get("tools")), when
        if call_id in self.scripts:
            self.scripts[call_id].answer(result, self.processes)
        else:
            self.processes.answer(call, obj(result).get("content", result))
            if obj(result).get("success") is False:
                call.ok = False

    def _event(self, event: Record, when: int | None) -> None:
        """Events repeat the calls, so they only add to what is known of them."""
        kind = str(event.get("type"))
        if kind == "token_count":
            self._count(obj(event, "info"), when)
        elif kind in _ENDINGS:
            self.run.outcome = _ENDINGS[kind]
            self.run.final_text = word(event.get("last_agent_message")) or self.run.final_text
        elif kind in ("exec_command_end", "item_completed"):
            item = obj(event, "item") or event
            self.exit_codes[str(item.get("call_id") or item.get("id"))] = integer(item.get("exit_code"))

    def _count(self, info: Record, when: int | None) -> None:
        """Totals are cumulative. They are repeated, and fall when a session goes on from an earlier point."""
        if not obj(info, "total_token_usage"):
            return
        total, last = (
            [count(obj(info, name).get(key)) for key in _TOKENS] for name in ("total_token_usage", "last_token_usage")
        )
        if total == self.total:
            return
        if self.total is None:
            # A fork that replays nothing may still start from its parent's total.
            spent = last if len(self.run.shares) > 1 and any(last) else total
        elif total[0] < self.total[0] or total[1] < self.total[1]:
            spent = last
        else:
            spent = [max(0, now - before) for now, before in zip(total, self.total, strict=True)]
        self.total = total
        # Only a replay repeats its parent's totals. Two subagents with one prompt may reach the same by chance.
        own = self.thread if self.subagent and not self.may_replay else ""
        usage = Usage(f"{own}{total}", self.model, spent[0], spent[1], spent[2], time_ns=when)
        usage.is_total = spent != last
        self.run.usage.append(usage)
