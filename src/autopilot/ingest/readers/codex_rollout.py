"""Codex's rollouts of every age.

As `codex`. A slow command gets the output of its later polls. A code-mode script is one call.
"""

import re
from collections.abc import Iterator

from autopilot.ingest.model import Call, Run
from autopilot.ingest.readers import content, prompts
from autopilot.ingest.readers.codex_calls import Processes
from autopilot.ingest.readers.codex_script import Script
from autopilot.ingest.readers.codex_usage import Meter
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, digest, integer, moment, obj, objects, text, word

_NAMED = re.compile(r"rollout-.*-(\w{8}(?:-\w{4}){3}-\w{12})")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call", "tool_search_call")
_ENDINGS = {"task_started": None, "task_complete": "completed", "turn_aborted": "interrupted", "error": "failed"}
_SPEECH = ("user_message", "agent_message")  # events that repeat a message
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")

# Events that repeat a call.
_ECHOES = [f"{name}_{end}" for name in ("exec_command", "patch_apply", "mcp_tool_call") for end in ("begin", "end")]
_ECHOED_ITEMS = ("CommandExecution", "FileChange", "McpToolCall")


def _kind(line: Record) -> object:
    kind = line.get("type")
    if kind in ("response_item", "event_msg"):
        inner = obj(line, "payload").get("type")
        return inner if kind == "response_item" else f"event/{inner}"
    if (
        "payload" in line
        and kind not in ("session_meta", "turn_context")
        and obj(line, "payload").get("type") in _CALLS
    ):
        return "function_call"  # a call is read in any envelope
    return "session_meta" if _is_old_header(line) else kind or line.get("record_type")


_IGNORED_EVENTS = """agent_reasoning agent_reasoning_raw_content context_compacted
    thread_rolled_back thread_name_updated entered_review_mode exited_review_mode
    web_search_begin web_search_end view_image_tool_call item_started guardian_assessment dynamic_tool_call_request
    dynamic_tool_call_response collab_agent_spawn_end collab_agent_interaction_end collab_waiting_end collab_close_end
    collab_resume_end"""
LAYOUT = Layout(
    _kind,
    read=" ".join(
        (
            "session_meta turn_context message function_call_output custom_tool_call_output tool_search_output",
            "reasoning compacted token_usage_record",
            "event/thread_settings_applied",
            *_CALLS,
            *(f"event/{kind}" for kind in ("token_count", "item_completed", *_SPEECH, *_ENDINGS, *_ECHOES)),
        )
    ),
    ignored=" ".join(
        (
            "ghost_snapshot compaction world_state state",
            *(f"event/{kind}" for kind in _IGNORED_EVENTS.split()),
        )
    ),
    fields=ANY,
)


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
        self.echoed: list[str] = []  # the ids of calls that a result or an event speaks of
        self.processes = Processes()
        self.meter = Meter(run)
        self._settings(meta)
        self.may_replay = bool(forked_from)
        self.has_items = False
        self.thoughts: list[str] = []
        self.spoken: dict[str, str] = {}  # the last words of each role
        self.unechoed: dict[str, tuple[str, int, int]] = {}  # words that only an event has had, and their place
        git = obj(meta, "git")
        stated = {"repo": _CREDENTIALS.sub("", text(git.get("repository_url"))), "branch": word(git.get("branch"))}
        run.columns = {name: value for name, value in stated.items() if value}
        if not parent:
            run.say("system", word(obj(meta, "base_instructions").get("text")))

    @property
    def owner(self) -> str:
        """Only a replay repeats its parent's words and totals. Two subagents with one brief may match by chance."""
        return self.thread if self.subagent and not self.may_replay else ""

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
            self._settings(payload)
        elif kind == "event_msg":
            self._event(payload, when)
        elif kind == "token_usage_record":
            self.meter.record(payload, self.owner, self.model, when)
        elif kind == "compacted":
            summary, said = text(payload.get("message")), self.run.messages
            if summary and said and said[-1].role == "assistant" and summary.rstrip().endswith(said[-1].text):
                said.pop()  # the model wrote it for the harness, as a reply
            own = self._id(summary)
            self.run.say("system", summary, id=own, injected="summary", time_ns=when, subagent_id=self.subagent)
        elif (kind := str(payload.get("type"))) in _CALLS:
            self._call(kind, payload, when)
        elif kind.endswith("_output"):
            self._result(payload, when)
        elif kind == "reasoning":
            # Some versions begin each summary with the whole of the one before.
            parts = [text(part) for part in objects(payload.get("content") or payload.get("summary"))]
            thought, self.thoughts = text([part for part in parts if part not in self.thoughts]), parts
            own = self._id(thought)
            self.run.say("assistant", thought, id=own, is_reasoning=True, time_ns=when, subagent_id=self.subagent)
        elif kind == "message":
            self._say(str(payload.get("role")), payload.get("content"), when)
            if payload.get("role") == "assistant":
                self.run.ended(None if payload.get("phase") == "commentary" else "completed")

    def _settings(self, stated: Record) -> None:
        meter = self.meter
        meter.tier = word(stated.get("service_tier", meter.tier))
        meter.provider = word(stated.get("model_provider") or stated.get("model_provider_id")) or meter.provider

    def _id(self, said: object) -> str:
        """A replay has new times, so a message is known by its words and its place."""
        return digest(self.owner, self.run.calls[-1].id if self.run.calls else "", said)

    def _say(self, role: str, said: object, when: int | None, *, is_event: bool = False) -> None:
        """An item and its event come in either order. The item is the fuller, as it has the images."""
        messages, words = self.run.messages, _plain(said)
        if is_event and words in self.spoken.get(role, ""):
            return
        if not is_event and (early := self.unechoed.pop(role, None)) and early[0] in words:
            del messages[early[1] : early[2]]
            self.unechoed.clear()
        before, own = len(messages), self._id(said)
        if role == "assistant":
            content.say(self.run, "assistant", said, id=own, time_ns=when, subagent_id=self.subagent)
        elif role == "user":
            prompts.say(self.run, said, id=own, time_ns=when, subagent_id=self.subagent)
        else:
            content.say(self.run, "system", said, id=own, injected="context", time_ns=when, subagent_id=self.subagent)
        self.spoken[role] = words
        if is_event:
            self.unechoed[role] = words, before, len(messages)

    def finished(self, log: Log) -> Run:
        self.processes.finish()
        self.meter.finish()
        for script in self.scripts.values():
            script.finish()
        for call_id, code in self.exit_codes.items():
            if (call := self.calls.get(call_id)) and call.exit_code is None and call.name != "write_stdin":
                call.exited(code)
        # The calls in a script have ids of their own.
        for call_id in () if self.scripts else self.echoed:
            if call_id not in self.calls:
                self.run.lacks("unrecorded_calls", f"a result of the call {call_id}")
        if self.subagent and (self.run.calls or "assistant" in self.spoken):
            self.run.subagents = [self.subagent]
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
        self.calls[call_id] = call
        self.unechoed.clear()
        self.run.ended(None)
        self.run.calls.append(call)

    def _result(self, payload: Record, when: int | None) -> None:
        call_id = str(payload.get("call_id"))
        call = self.calls.get(call_id)
        if call is None and payload.get("call_id"):
            self.echoed.append(call_id)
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
        item = obj(event, "item") or event
        if (kind in _ECHOES or item.get("type") in _ECHOED_ITEMS) and item.get("source") != "user_shell":
            self.echoed.append(str(item.get("call_id") or item.get("id")))
        if kind == "token_count":
            self.meter.total(event, self.owner, self.model, when)
        elif kind == "thread_settings_applied":  # all of them, so that no tier means the usual one
            self._settings({"service_tier": None} | obj(event, "thread_settings"))
        elif kind in _SPEECH:
            self._say("user" if kind == "user_message" else "assistant", event.get("message"), when, is_event=True)
        elif kind in _ENDINGS:
            self.run.ended(_ENDINGS[kind], _reason(event, self.run.columns.get("outcome_class")))
            if last := word(event.get("last_agent_message")):
                self._say("assistant", last, when, is_event=True)
        elif kind in ("exec_command_end", "item_completed"):
            self.exit_codes[str(item.get("call_id") or item.get("id"))] = integer(item.get("exit_code"))


def _plain(said: object) -> str:
    """An event joins an item's blocks in its own way."""
    return text(said).replace("\n", "").strip()


def _reason(event: Record, so_far: str | None) -> str | None:
    """Why a turn stopped short. `task_complete` also follows an error."""
    if error := event if event["type"] == "error" else obj(event, "error"):
        info = error.get("codex_error_info")
        return word(info) or next(iter(obj(info)), "error")
    return so_far if event["type"] == "task_complete" else word(event.get("reason"))
