"""GitHub Copilot CLI's events: a session's `events.jsonl`, or what `--output-format json` prints.

As `copilot-cli`. Cost is the stated AI credits, at a cent each. A killed run has none.
"""

import re
from collections.abc import Iterator

from autopilot.ingest.model import Call, Injection, Role, Run, Usage
from autopilot.ingest.readers import content
from autopilot.ingest.readers.pairing import Pairing
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.sealing.tools import KINDS
from autopilot.ingest.values import Record, count, digest, integer, moment, number, obj, objects, text, word

_EXITED = re.compile(r"<(?:exited|[^<>\n]* completed) with exit code (-?\d{1,9})>\s*\Z")
_RUNNING = re.compile(r"<command [^<>\n]*(?:still running|started in)[^<>]*>\s*\Z")
_REFUSALS = {"denied": "permission", "rejected": "user"}
_ENDINGS = {"abort": "interrupted", "session.error": "failed", "session.task_complete": "completed"}
_NANO_CREDITS_A_DOLLAR = 1e11  # an AI credit is a cent

LAYOUT = Layout(
    "type",
    read="""session.start session.resume session.shutdown session.error session.task_complete session.model_change
        session.compaction_complete system.message system.notification user.message assistant.message assistant.usage
        assistant.reasoning tool.execution_start tool.execution_complete tool.user_requested subagent.started
        subagent.completed subagent.failed abort result""",
    ignored="""assistant.turn_start assistant.turn_end assistant.intent assistant.message_start assistant.message_delta
        assistant.reasoning_delta assistant.streaming_delta assistant.tool_call_delta tool.execution_partial_result
        tool.execution_progress hook.start hook.end permission.requested permission.completed skill.invoked
        external_tool.requested external_tool.completed user_input.requested user_input.completed subagent.selected
        subagent.deselected session.idle session.info session.warning session.title_changed session.mode_changed
        session.plan_changed session.permissions_changed session.auto_mode_resolved session.context_changed
        session.usage_checkpoint session.usage_info session.truncation session.compaction_start session.snapshot_rewind
        session.workspace_file_changed session.tools_updated session.skills_loaded session.mcp_servers_loaded
        session.mcp_server_status_changed session.background_tasks_changed pending_messages.modified
        session.completion_receipt session.fusion_resolved session.todos_changed session.custom_agents_updated
        session.mcp_server_tools_loaded session.extensions_loaded commands.changed command.queued command.execute
        command.completed capabilities.changed sandbox.decision subagent.configured assistant.idle assistant.turn_retry
        model.call_start model.call_finished model.call_final_result hook.progress tool.shell_output""",
    fields="id parentId timestamp agentId ephemeral usage",
    inside={"data": Layout(fields=ANY)},
)


def recognises(record: Record) -> bool:
    kind, data = record.get("type"), obj(record, "data")
    if kind == "session.start":
        return "sessionId" in data and ("copilotVersion" in data or "producer" in data)
    if kind == "tool.execution_start":
        return "toolCallId" in data
    return kind in ("user.message", "assistant.message") and "content" in data and "parentId" in record


def read(log: Log) -> Iterator[Run]:
    session = None
    for line in log.records():
        name = word(obj(line, "data").get("sessionId")) if line.get("type") == "session.start" else None
        if session and name and session.run.session_id not in (None, name):
            yield session.finished()
            session = None
        session = session or _Session(digest(line))
        session.add(line)
    if session:
        yield session.finished()


class _Session:
    def __init__(self, name: str) -> None:
        self.run = Run(name, "copilot-cli", harness="copilot-cli")
        self._pairing, self._spending = Pairing(self.run), _Spending()
        self._events: set[str] = set()
        self._calls: dict[str, Call] = {}
        self._requests: dict[str, Record] = {}  # asked for, and not yet started
        self._by_hand: set[str] = set()
        self._started_by: dict[str, str] = {}  # a subagent goes by the id of the call that started it
        self._thought: str | None = None

    def add(self, line: Record) -> None:
        run, kind, data = self.run, str(line.get("type")), obj(line, "data")
        event, call_id = word(line.get("id")) or digest(line), str(data.get("toolCallId"))
        if event in self._events:
            return
        self._events.add(event)
        agent = word(line.get("agentId"))
        subagent = word(data.get("parentToolCallId")) or (agent and self._started_by.get(agent, agent))
        run.saw(when := moment(line.get("timestamp")))
        if kind == "tool.user_requested":
            self._by_hand.add(call_id)
        elif kind.startswith("tool.") and call_id in self._by_hand:
            pass
        elif kind == "tool.execution_start":
            if call_id not in self._calls or call_id in self._requests:
                self._start(call_id, data, when, subagent)
        elif kind == "tool.execution_complete":
            if call_id in self._requests:
                self._start(call_id, {}, when, subagent)
            self._complete(call_id, data, when)
        elif kind.startswith("subagent.") and "toolCallId" in data:
            self._subagent(call_id, agent, data)
        elif kind == "assistant.message":
            self._reply(event, data, when, subagent)
        elif kind == "assistant.reasoning":
            self._think(word(data.get("content")), when, subagent)
        elif kind == "assistant.usage":
            self._spending.requests.append(_usage(event, word(data.get("model")), data, when))
        elif kind == "session.shutdown":
            self._spending.close(event, obj(data, "modelMetrics"), when)
            run.outcome = "failed" if data.get("shutdownType") == "error" else run.outcome
        elif kind in ("user.message", "system.message", "system.notification", "session.compaction_complete"):
            self._prompt(kind, data, when, subagent)
        elif not subagent:
            self._note(kind, data or line)

    def finished(self) -> Run:
        self.run.usage = self._spending.usage()
        for call_id in self._requests:
            self.run.lacks("unrecorded_calls", f"the start of the call {call_id}")
        return self.run

    def _note(self, kind: str, data: Record) -> None:
        run = self.run
        run.outcome = _ENDINGS.get(kind, run.outcome)
        run.model_id = run.model_id or word(data.get("selectedModel") or data.get("newModel"))
        if kind in ("session.start", "session.resume", "result"):
            run.session_id = run.session_id or word(data.get("sessionId"))
            run.run_id = run.session_id or run.run_id
            run.harness_version = word(data.get("copilotVersion")) or run.harness_version
            run.outcome = "failed" if data.get("exitCode") else run.outcome
            context = obj(data, "context")
            run.cwd = word(context.get("cwd")) or run.cwd
            for column, key in (("repo", "repository"), ("branch", "branch")):
                if value := word(context.get(key)):
                    run.columns.setdefault(column, value)

    def _prompt(self, kind: str, data: Record, when: int | None, subagent: str | None) -> None:
        words = text(data.get("content") or data.get("summaryContent"))
        injected: Injection | None = None
        if kind == "session.compaction_complete":
            injected = "summary"
        elif data.get("isAutopilotContinuation"):
            words, injected = words or text(data.get("transformedContent")), "reminder"
        elif kind == "system.notification" or data.get("source") not in (None, "user"):
            injected = "notice"
        role: Role = "user" if kind == "user.message" else "system"
        content.say(self.run, role, words, injected=injected, time_ns=when, subagent_id=subagent)
        if role == "user" and not subagent:
            self.run.outcome = None

    def _think(self, thought: str | None, when: int | None, subagent: str | None) -> None:
        if thought and thought != self._thought:  # it may come both by itself and with the reply
            self._thought = thought
            self.run.say("assistant", thought, is_reasoning=True, time_ns=when, subagent_id=subagent)

    def _reply(self, event: str, data: Record, when: int | None, subagent: str | None) -> None:
        run, model, requests = self.run, word(data.get("model")), objects(data.get("toolRequests"))
        self._think(word(data.get("reasoningText")), when, subagent)
        content.say(run, "assistant", text(data.get("content")), time_ns=when, subagent_id=subagent)
        self._requests |= {str(request.get("toolCallId")): request for request in requests}
        self._spending.replies.append(_usage(event, model or run.model_id, data, when))
        if not subagent:
            run.model_id, run.outcome = model or run.model_id, None if requests else "completed"
        elif subagent not in run.subagents:
            run.subagents.append(subagent)

    def _start(self, call_id: str, data: Record, when: int | None, subagent: str | None) -> None:
        asked = self._requests.pop(call_id, {}) | data
        name = asked.get("toolName") or asked.get("name")
        if name == "task_complete":
            self.run.say("assistant", word(obj(asked, "arguments").get("summary")), time_ns=when, subagent_id=subagent)
        call = self._calls[call_id] = self._pairing.ask(name, asked.get("arguments"), call_id, when)
        call.subagent_id = subagent
        if server := word(asked.get("mcpServerName")):
            call.kind, call.mcp_server, call.mcp_tool = "mcp", server, word(asked.get("mcpToolName"))

    def _complete(self, call_id: str, data: Record, when: int | None) -> None:
        error = obj(data, "error")
        output = text(obj(data, "result").get("content") or error.get("message"))
        if not (call := self._pairing.answer(call_id, output, bool(data.get("success")), when)):
            return
        call.refused_by = _REFUSALS.get(str(error.get("code")))
        if KINDS.get(call.name.lower()) == "shell":
            if found := _EXITED.search(output, max(0, len(output) - 200)):
                call.output = output[: found.start()].removesuffix("\n")  # the shell's number differs every time
                call.exited(int(found[1]))
            elif _RUNNING.search(output, max(0, len(output) - 600)):
                call.ok = None
            call.exited(integer(obj(data, "shellExecution").get("exitCode")))

    def _subagent(self, call_id: str, agent: str | None, data: Record) -> None:
        if agent:
            self._started_by.setdefault(agent, call_id)
        if call := self._calls.get(call_id):
            made = integer(data.get("totalToolCalls"))
            call.kind, call.spawned, call.spawned_calls, call.hides_nothing = "subagent", call_id, made or 0, made == 0
        else:
            self.run.lacks("unrecorded_calls", f"the call {call_id}, which started a subagent")


class _Spending:
    """Input tokens are saved only at a shutdown. Some versions count from the last resume, others from the start."""

    def __init__(self) -> None:
        self.replies: list[Usage] = []  # these two since the last shutdown
        self.requests: list[Usage] = []
        self._totals: list[list[Usage]] = []

    def close(self, event: str, metrics: Record, when: int | None) -> None:
        totals = [_usage(event + model, model, obj(metrics, model, "usage"), when) for model in metrics]
        for total in totals:
            credits = number(obj(metrics, str(total.model)).get("totalNanoAiu"))
            total.is_total, total.cost = True, credits and credits / _NANO_CREDITS_A_DOLLAR
        if totals:
            if self._totals and self._carries_on(self._totals[-1], totals):
                self._totals.pop()
            self._totals.append(totals)
            self.replies, self.requests = [], []

    def usage(self) -> list[Usage]:
        unclosed = [item for item in self.requests or self.replies if item.input or item.output]
        for item in unclosed:
            item.is_inexact = not item.input
        return [total for totals in self._totals for total in totals] + unclosed

    def _carries_on(self, before: list[Usage], now: list[Usage]) -> bool:
        """Whether the new totals are nearer to the old ones plus the replies since than to those replies alone."""
        inputs = {total.model: total.input for total in now}
        old, new, since = (sum(item.output for item in items) for items in (before, now, self.replies))
        has_grown = all(inputs.get(total.model, 0) >= total.input for total in before)
        return has_grown and (bool(since) or not self.replies) and abs(new - old - since) < abs(new - since)


def _usage(key: str, model: str | None, stated: Record, when: int | None) -> Usage:
    given, output, read, written = (
        count(stated.get(f"{name}Tokens")) for name in ("input", "output", "cacheRead", "cacheWrite")
    )
    return Usage(key, model, given, output, read, written, time_ns=when)
