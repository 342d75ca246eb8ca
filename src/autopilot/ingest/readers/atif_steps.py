"""The steps of an ATIF trajectory. The format has no field for success, so each agent's habits are known here."""

import re
from itertools import pairwise

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers import claude_messages, content
from autopilot.ingest.readers.codex_calls import Processes
from autopilot.ingest.readers.codex_script import Script
from autopilot.ingest.readers.results import REJECTED_REPLY, read_ending
from autopilot.ingest.readers.swe_actions import action_call
from autopilot.ingest.readers.turns import opening, say_turn
from autopilot.ingest.reading.layout import ACTION_IN_TEXT
from autopilot.ingest.sealing.tools import KINDS
from autopilot.ingest.values import Record, count, decoded, integer, moment, number, obj, objects, text, word

_CLAUDE_DETAILS = re.compile(r"\n\n\[(?:stdout|stderr|metadata|error)\]")
_PLACEHOLDER = re.compile(r"Executed [^\n]*|\(tool use\)")  # what a converter writes for a call with no words


class Steps:
    def __init__(self, run: Run, trajectory: Record, subagent: str | None) -> None:
        agent = obj(trajectory, "agent")
        self.run, self.subagent = run, subagent
        self.harness, self.model = word(agent.get("name")), word(agent.get("model_name"))
        self.repeats_metrics = self.harness == "claude-code" and _is_early_conversion(trajectory)
        self._scripts: dict[int, Script] = {}
        self._has_begun = False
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
        asked = objects(step.get("tool_calls"))
        answered = None if results or asked else self._calls.get(str(extra.get("tool_call_id")))
        if not answered:
            self._say(step, asked, when)
        calls = [self._call(each, extra, when) for each in asked]
        unmatched = []
        for result in results:
            details = extra | obj(extra, "tool_call_details", str(result.get("source_call_id"))) | obj(result, "extra")
            call = self._calls.get(str(result.get("source_call_id") or details.get("tool_call_id")))
            if call:
                call.hides_nothing |= bool(result.get("subagent_trajectory_ref"))  # which is followed, or is a gap
                self._answer(call, text(result.get("content")), details, when)
            elif result.get("content") is not None:
                unmatched.append(text(result["content"]))
        if answered:
            self._answer(answered, text(step.get("message")), extra, when)
        elif step.get("source") == "agent":
            self._acted(step, calls, bool(unmatched), when)
        self._share([call for call in calls if call.output is None], unmatched, extra, when)
        for output in (text(result.get("content")) for result in results):
            if (not calls or REJECTED_REPLY.match(output)) and opening(output) == "format_error":
                self.run.say("user", output, injected="format_error", time_ns=when, subagent_id=self._speaker(extra))
        return [reference for result in results for reference in objects(result.get("subagent_trajectory_ref"))]

    def finish(self) -> None:
        self._processes.finish()
        for script in self._scripts.values():
            script.finish()
        if self._hints_at_work and not self._calls:
            self.run.unrecorded_work = True

    def _speaker(self, extra: Record) -> str | None:
        return self.subagent or (str(extra.get("agent_id") or "sidechain") if extra.get("is_sidechain") else None)

    def _say(self, step: Record, asked: list[Record], when: int | None) -> None:
        source, said, who = step.get("source"), step.get("message"), self._speaker(obj(step, "extra"))
        if source == "agent":
            if asked and all(self._listed_before(each) for each in asked):
                return
            thought = text(step.get("reasoning_content"))
            self.run.say("assistant", thought, is_reasoning=True, time_ns=when, subagent_id=who)
            if not (asked and _PLACEHOLDER.fullmatch(text(said).strip())):
                content.say(self.run, "assistant", said, time_ns=when, subagent_id=who)
        elif source == "system" and not self._has_begun:
            content.say(self.run, "system", said, time_ns=when, subagent_id=who)
        else:
            say_turn(self.run, said, None if source == "user" else "notice", time_ns=when, subagent_id=who)
        self._has_begun = self._has_begun or source != "system"

    def _acted(self, step: Record, calls: list[Call], has_results: bool, when: int | None) -> None:
        said, who = text(step.get("message")).strip(), self._speaker(obj(step, "extra"))
        self._hints_at_work = self._hints_at_work or has_results or bool(ACTION_IN_TEXT.search(said))
        if who is None:
            self.run.model_id = self.run.model_id or word(step.get("model_name"))
        closing = next((text(obj(call.args).get("message")).strip() for call in calls if call.name == "finish"), "")
        if closing and not (self.run.messages and self.run.messages[-1].text == closing):
            self.run.say("assistant", closing, time_ns=when, subagent_id=who)

    def _count(self, step: Record, when: int | None) -> None:
        metrics = obj(step, "metrics")
        if not metrics or (self.repeats_metrics and metrics == self._metrics):
            return
        self._metrics = metrics
        written, extra = _cache_writes(metrics), obj(metrics, "extra")
        tokens = count(metrics.get("prompt_tokens")) + written * self.repeats_metrics
        item = Usage(f"{self.subagent}", word(step.get("model_name")) or self.model, tokens, time_ns=when)
        item.output, item.cost = count(metrics.get("completion_tokens")), number(metrics.get("cost_usd"))
        item.cache_read, item.cache_write = integer(metrics.get("cached_tokens")), written
        item.cache_write_1h = count(obj(extra, "cache_creation").get("ephemeral_1h_input_tokens"))
        item.tier, item.is_fast = word(extra.get("service_tier")), extra.get("speed") == "fast"
        self.run.usage.append(item)

    def _listed_before(self, asked: Record) -> Call | None:
        """Old OpenHands conversions list a call again with its result. Other agents reuse ids for new calls."""
        known = self._calls.get(str(asked.get("tool_call_id"))) if self.harness == "openhands" else None
        return known if known and known.output is None and known.name == asked.get("function_name") else None

    def _call(self, asked: Record, extra: Record, when: int | None) -> Call:
        call_id, name = str(asked.get("tool_call_id")), word(asked.get("function_name")) or "unknown"
        args = decoded(asked.get("arguments"))
        if known := self._listed_before(asked):
            known.args = known.args or args
            return known
        call = action_call(text(obj(args).get("raw_action"))) if name == "swe_agent_action" else Call(name, args)
        call.id, call.start_ns, call.cwd = f"{self.subagent} {call_id}", when, word(extra.get("cwd"))
        call.subagent_id = self._speaker(extra)
        if self.harness == "codex" and name in ("exec", "apply_patch"):  # Harbor wraps a free-form tool's text
            call.args = obj(args).get("input", args)
            if name == "exec" and isinstance(call.args, str):
                self._scripts[id(call)] = Script(call)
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
        if script := self._scripts.get(id(call)):
            script.answer(output, self._processes)
        elif self.harness == "codex":
            self._processes.answer(call, output)
            if call.exit_code is None and call.name != "write_stdin":
                call.exited(integer((obj(details, "metadata") or obj(details, "tool_metadata")).get("exit_code")))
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


def _cache_writes(metrics: Record) -> int:
    extra = obj(metrics, "extra")
    return count(extra.get("cache_creation_input_tokens") or extra.get("cache_write_input_tokens"))


def _is_early_conversion(trajectory: Record) -> bool:
    """Harbor's first conversions of Claude Code repeat a reply's metrics, and leave cache writes out of its prompt.

    Later ones state the same version of ATIF, so it takes a step that shows either habit.
    """
    if trajectory.get("schema_version") not in ("ATIF-v1.0", "ATIF-v1.1", "ATIF-v1.2"):
        return False
    stated = [metrics for step in objects(trajectory.get("steps")) if (metrics := obj(step, "metrics"))]
    return any(one == other for one, other in pairwise(stated)) or any(
        count(metrics.get("prompt_tokens")) < count(metrics.get("cached_tokens")) + _cache_writes(metrics)
        for metrics in stated
    )
