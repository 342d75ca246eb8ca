"""The steps of an ATIF trajectory. The format has no field for success, so each agent's habits are known here."""

import re

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers import claude_messages
from autopilot.ingest.readers.chat import ACTION_IN_TEXT
from autopilot.ingest.readers.codex_calls import Processes
from autopilot.ingest.readers.results import REJECTED_REPLY, read_ending
from autopilot.ingest.readers.swe_actions import action_call
from autopilot.ingest.tools import KINDS
from autopilot.ingest.values import Record, count, decoded, integer, moment, number, obj, objects, text, word

_CLAUDE_DETAILS = re.compile(r"\n\n\[(?:stdout|stderr|metadata|error)\]")


class Steps:
    def __init__(self, run: Run, trajectory: Record, subagent: str | None) -> None:
        agent = obj(trajectory, "agent")
        self.run, self.subagent = run, subagent
        self.harness, self.model = word(agent.get("name")), word(agent.get("model_name"))
        version = trajectory.get("schema_version")
        self.repeats_metrics = self.harness == "claude-code" and version in ("ATIF-v1.0", "ATIF-v1.1", "ATIF-v1.2")
        self._calls: dict[str, Call] = {}
        self._metrics: Record = {}
        self._processes = Processes()
        self._typed: Call | None = None  # the last command typed into a terminal
        self._hints_at_work = False

    def add(self, step: Record) -> list[Record]:
        """Take in a step. Returns its references to subagents."""
        if step.get("is_copied_context"):
            return []
        when = None if self.harness == "mini-swe-agent" else moment(step.get("timestamp"))
        self.run.saw(when)
        self._count(step, when)
        extra, results = obj(step, "extra"), objects(obj(step, "observation").get("results"))
        calls = [self._call(asked, extra, when) for asked in objects(step.get("tool_calls"))]
        unmatched = []
        for result in results:
            details = extra | obj(result, "extra")
            call = self._calls.get(str(result.get("source_call_id") or details.get("tool_call_id")))
            if call:
                self._answer(call, text(result.get("content")), details, when)
            elif result.get("content") is not None:
                unmatched.append(text(result["content"]))
        if not results and not calls and (call := self._calls.get(str(extra.get("tool_call_id")))):
            self._answer(call, text(step.get("message")), extra, when)
        elif step.get("source") == "agent":
            self._said(step, calls, bool(unmatched))
        self._share([call for call in calls if call.output is None], unmatched, extra, when)
        return [reference for result in results for reference in objects(result.get("subagent_trajectory_ref"))]

    def finish(self) -> None:
        self._processes.finish()
        if self._hints_at_work and not self._calls:
            self.run.unrecorded_work = True

    def _said(self, step: Record, calls: list[Call], has_results: bool) -> None:
        said = text(step.get("message")).strip()
        self._hints_at_work = self._hints_at_work or has_results or bool(ACTION_IN_TEXT.search(said))
        if self.subagent is None and not obj(step, "extra").get("is_sidechain"):
            self.run.model_id = self.run.model_id or word(step.get("model_name"))
            closing = next((word(obj(call.args).get("message")) for call in calls if call.name == "finish"), None)
            if closing or (said and not (calls and said.startswith("Executed "))):
                self.run.final_text = closing or said

    def _count(self, step: Record, when: int | None) -> None:
        metrics = obj(step, "metrics")
        if not metrics or (self.repeats_metrics and metrics == self._metrics):
            return
        self._metrics = metrics
        written = count(obj(metrics, "extra").get("cache_creation_input_tokens"))
        tokens = count(metrics.get("prompt_tokens")) + written * self.repeats_metrics
        item = Usage(f"{self.subagent}", word(step.get("model_name")) or self.model, tokens, time_ns=when)
        item.output, item.cost = count(metrics.get("completion_tokens")), number(metrics.get("cost_usd"))
        item.cache_read, item.cache_write = integer(metrics.get("cached_tokens")), written
        self.run.usage.append(item)

    def _call(self, asked: Record, extra: Record, when: int | None) -> Call:
        call_id, name = str(asked.get("tool_call_id")), word(asked.get("function_name")) or "unknown"
        args = decoded(asked.get("arguments"))
        known = self._calls.get(call_id)
        # Old OpenHands conversions list a call again with its result. Other agents reuse ids for new calls.
        if known and known.output is None and known.name == name and self.harness == "openhands":
            known.args = known.args or args
            return known
        call = action_call(text(obj(args).get("raw_action"))) if name == "swe_agent_action" else Call(name, args)
        call.id, call.start_ns, call.cwd = f"{self.subagent} {call_id}", when, word(extra.get("cwd"))
        call.subagent_id = self.subagent or (
            str(extra.get("agent_id") or "sidechain") if extra.get("is_sidechain") else None
        )
        self.run.cwd = self.run.cwd or call.cwd
        self._calls[call_id] = call
        self.run.calls.append(call)
        return call

    def _share(self, calls: list[Call], outputs: list[str], extra: Record, when: int | None) -> None:
        """Give out results that name no call: one each if they match in number, else a terminal's one screen."""
        if not calls or not outputs:
            return
        if self.harness == "mini-swe-agent" and REJECTED_REPLY.match(outputs[0]):
            del self.run.calls[-len(calls) :]
            return
        typed = [call for call in calls if "keystrokes" in obj(call.args)]
        if typed:
            self._screen(typed, "\n".join(outputs))
        else:
            for call, output in zip(calls[::-1], outputs[::-1], strict=False):
                self._answer(call, output, extra, when)

    def _screen(self, calls: list[Call], screen: str) -> None:
        """Cut a screen where each command was echoed. What cannot be placed goes to the last."""
        commands = [call for call in calls if text(obj(call.args)["keystrokes"]).strip()]
        if not commands:  # only a wait, so the screen is more of the command before
            calls[-1].output = screen
            if self._typed:
                self._typed.output = f"{self._typed.output or ''}\n{screen}"
            return
        starts, at = [], 0
        for call in commands:
            first_line = text(obj(call.args)["keystrokes"]).strip().partition("\n")[0][:40]
            found = [place for sign in "$#" if (place := screen.find(f"{sign} {first_line}", at)) >= 0]
            if found:
                starts.append((call, screen.rfind("\n", 0, min(found)) + 1))
                at = min(found) + 1
        if not starts or starts[-1][0] is not commands[-1]:
            starts = [*starts[:-1], (commands[-1], starts[-1][1] if starts else 0)]
        for (call, start), end in zip(starts, [*(start for _, start in starts[1:]), None], strict=True):
            call.output = screen[start:end]
        self._typed = commands[-1]

    def _answer(self, call: Call, output: str, details: Record, when: int | None) -> None:
        call.output = output
        call.end_ns = when if when != call.start_ns else None
        if self.harness == "codex":
            self._processes.answer(call, output)
        elif self.harness == "claude-code":
            metadata = obj(details, "tool_result_metadata") or obj(details, "metadata")
            raw = obj(metadata, "raw_tool_result")
            is_error = bool(
                details.get("tool_result_is_error") or raw.get("is_error") or output.startswith("Exit code ")
            )
            said = text(raw["content"]) if "content" in raw else _CLAUDE_DETAILS.split(output, 1)[0]
            claude_messages.answer(call, said, is_error, obj(metadata, "tool_use_result"))
        elif "keystrokes" in obj(call.args):
            self._typed = call
        elif self.harness == "mini-swe-agent" and REJECTED_REPLY.match(output):
            self.run.calls[:] = [other for other in self.run.calls if other is not call]
        else:
            if KINDS.get(call.name.lower()) == "shell":
                read_ending(call)
            elif output.startswith("ERROR:"):
                call.ok = False
            call.exited(integer(details.get("exec_exit_code")))
            if details.get("tool_result_is_error") or details.get("is_error"):
                call.ok = False
