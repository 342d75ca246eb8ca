"""The messages that Claude Code's transcripts and streams have in common."""

import re

from autopilot.ingest.model import Call, Injection, Run, Usage
from autopilot.ingest.readers import content, prompts
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.values import Record, count, digest, integer, obj, objects, text, word

_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (-?\d{1,9})\b")
_REFUSALS = {
    "user": r"The user doesn't want to (?:proceed|take this action)|User rejected|\[Request interrupted by user for",
    "hook": r"PreToolUse:\S+ hook|Hook PreToolUse|\S+ operation blocked by hook",
    "permission": r"Claude requested permissions? to"
    r"|Permission (?:to (?:use|read|edit|write)|for this \w+)\b(?s:.*)denied"
    r"|This (?:Bash )?command (?:requires approval|contains multiple operations)"
    r"|[^\n]{0,400} was blocked\. For security|File is in a directory that is denied",
}
_REFUSAL = re.compile(
    "(?:<tool_use_error>)?(?:Error: )?(?:{})".format("|".join(f"(?P<{who}>{how})" for who, how in _REFUSALS.items()))
)
_POLLED = re.compile(r"<(exit_code|stdout|stderr|output)>\n?(.*?)\n?</\1>", re.DOTALL)
_WORKFLOW = re.compile(r"\bwf_[\w-]{1,60}")
_SERIAL = re.compile(r"\d")
_CUT_SHORT = ("max_tokens", "model_context_window_exceeded", "refusal")
_INPUTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")

_BLOCKS = Layout(
    "type",
    read="""text thinking tool_use server_tool_use tool_result web_search_tool_result web_fetch_tool_result
        advisor_tool_result code_execution_tool_result bash_code_execution_tool_result
        text_editor_code_execution_tool_result tool_search_tool_result""",
    ignored="redacted_thinking image document",
    fields=ANY,
)
MESSAGE = Layout(
    fields="id type role model usage stop_reason stop_sequence stop_details container context_management diagnostics",
    inside={"content": _BLOCKS},
)


class Conversation:
    """Gathers one session's messages, calls and usage, however often the log repeats them."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._calls: dict[str, Call] = {}
        self._waiting: dict[tuple[str | None, str], Call] = {}
        self._early: dict[str, tuple[Record, Record, int | None]] = {}  # results that were written before their call
        self._usage: dict[str, Usage] = {}
        self._last_counted: tuple[str, Record] | None = None  # a response and its usage, which most lines repeat
        self._background: dict[str, Call] = {}
        self._responses: dict[str, str] = {}  # by a line's uuid, and the latest by a message's id
        self._speaking: dict[str | None, str] = {}  # the response that each agent has had no answer to yet
        self._heard: set[tuple[object, ...]] = set()
        self._last_said: tuple[str, int] | None = None  # a response, and the number of messages after its words

    def reply(self, line: Record, message: Record, when: int | None, subagent: str | None) -> bool:
        """Take in an assistant line. Returns whether it is the first of its response."""
        uuid = _uuid(line)
        reply = self._response(uuid, message, subagent)
        model = word(message.get("model"))
        is_real = model != "<synthetic>"
        is_first = is_real and reply not in self._usage
        if is_real:
            self._count(reply, model, line, obj(message, "usage"), when)
        if is_first and subagent and subagent not in self.run.subagents[-20:]:
            self.run.subagents.append(subagent)
        said = message.get("content")
        has_call = False
        for block in [{"type": "text", "text": said}] if isinstance(said, str) else objects(said):
            kind = block.get("type")
            if kind in ("tool_use", "server_tool_use"):
                has_call = has_call or kind == "tool_use"
                self._call(reply, block, line, when, subagent)
            elif kind == "text" or kind == "thinking":
                self._say(reply, block, uuid, when, subagent, None if is_real else "notice")
                if kind == "text" and subagent is None and is_real and text(block).strip():
                    self.run.ended("completed")
            elif isinstance(kind, str) and kind.endswith("_tool_result"):
                self._result(block, {}, when, subagent)
        if subagent is None:
            if is_real:
                self.run.model_id = model or self.run.model_id
            stop = message.get("stop_reason")
            if line.get("isApiErrorMessage") or (line.get("error") and not is_real):
                is_full = text(said).startswith("Prompt is too long")
                self.run.ended("failed", "prompt_too_long" if is_full else word(line.get("error")) or "api_error")
            elif stop == "tool_use" or has_call:
                self.run.ended(None)
            elif stop in _CUT_SHORT:
                self.run.ended(self.run.outcome, stop)
        return is_first

    def user(self, line: Record, message: Record, when: int | None, subagent: str | None) -> None:
        self._speaking.pop(subagent, None)
        said = message.get("content")
        blocks = objects(said)
        results = [block for block in blocks if block.get("type") == "tool_result"]
        details = obj(line, "toolUseResult") or obj(line, "tool_use_result")
        for block in results:
            self._result(block, details if len(results) == 1 else {}, when, subagent)
        if not results and subagent is None and text(said).startswith("[Request interrupted"):
            self.run.ended("interrupted")
        if not results or len(results) < len(blocks):
            self.prompt(line, said, when, subagent)

    def prompt(self, line: Record, said: object, when: int | None, subagent: str | None) -> None:
        uuid = _uuid(line)
        heard = uuid, text(said)
        if uuid and heard in self._heard:
            return
        self._heard.add(heard)
        injected: Injection | None = None
        if line.get("isCompactSummary"):
            injected = "summary"
        elif line.get("isMeta") or line.get("isSynthetic"):
            injected = "context"
        elif obj(line, "origin").get("kind") not in (None, "human", "user", "channel"):
            injected = "notice"
        prompts.say(self.run, said, id=uuid, injected=injected, time_ns=when, subagent_id=subagent)

    def subagent_reported(self, call_id: str, calls: object) -> None:
        if call := self._waiting.get(("", call_id)):
            reported(call, calls)

    def has_call(self, call_id: str) -> bool:
        return ("", call_id) in self._waiting

    def finish(self) -> None:
        for call_id in self._early:
            self.run.lacks("unrecorded_calls", f"a result of the call {call_id}")

    def _response(self, uuid: str, message: Record, subagent: str | None) -> str:
        """Name the response that a line is part of. Some proxies give every response the same id.

        Results may come between the lines of one response, so it takes another size of prompt to show a new one.
        """
        stated = word(message.get("id"))
        if not stated:
            return uuid or f"line {len(self._usage)}"
        if subagent and not _SERIAL.search(stated):  # its parent's log, read apart from this one, has the id too
            stated = f"{stated}/{subagent}"
        reply, line = self._responses.get(stated, stated), f"{stated} {uuid}"
        if (known := self._responses.get(line)) and uuid:
            reply = known
        elif (speaking := self._speaking.get(subagent, "")).partition("#")[0] == stated:
            reply = speaking
        elif (earlier := self._usage.get(reply)) and _is_other_prompt(earlier, message):
            reply = self._responses[stated] = f"{stated}#{uuid or len(self._usage)}"
        self._responses[line] = self._speaking[subagent] = reply
        return reply

    def _say(
        self, reply: str, block: Record, uuid: str, when: int | None, subagent: str | None, injected: Injection | None
    ) -> None:
        """The blocks of one response make one message, whether each adds to the last or repeats it at more length."""
        words = block.get("text") or block.get("thinking")
        if not isinstance(words, str) or (reply, block["type"], words) in self._heard:
            return
        self._heard.add((reply, block["type"], words))
        said, before = self.run.messages, len(self.run.messages)
        own = f"{uuid or reply} {block['type']}"
        content.say(self.run, "assistant", block, id=own, injected=injected, time_ns=when, subagent_id=subagent)
        if len(said) > before and self._last_said == (reply, before):
            last, new = said[before - 1 : before + 1]
            if last.is_reasoning == new.is_reasoning:
                if new.text.startswith(last.text):
                    last.text = said.pop(before).text
                elif last.calls_before == new.calls_before:
                    last.text += f"\n{said.pop(before).text}"
        if words.strip():
            self._last_said = reply, len(said)

    def _tally(self, id_: str, model: str | None, usage: Record, when: int | None) -> None:
        """A response spans several lines, each of which repeats its usage. The last is the most complete."""
        item = self._usage.get(id_)
        if item is None:
            item = self._usage[id_] = Usage(id_, model, time_ns=when)
            self.run.usage.append(item)
        if usage:
            item.cache_read = count(usage.get("cache_read_input_tokens"))
            item.cache_write = count(usage.get("cache_creation_input_tokens"))
            item.cache_write_1h = count(obj(usage, "cache_creation").get("ephemeral_1h_input_tokens"))
            item.input = count(usage.get("input_tokens")) + item.cache_read + item.cache_write
            item.output = count(usage.get("output_tokens"))
            item.is_fast = item.is_fast or usage.get("speed") == "fast"
            item.tier = word(usage.get("service_tier")) or item.tier

    def _count(self, reply: str, model: str | None, line: Record, usage: Record, when: int | None) -> None:
        if (reply, usage) != self._last_counted:
            self._last_counted = reply, usage
            self._tally(reply, model, usage, when)
            for at, part in enumerate(objects(usage.get("iterations"))):
                if part.get("type") in ("advisor_message", "compaction"):  # the response's own counts leave these out
                    self._tally(f"{reply} iteration {at}", word(part.get("model")) or model, part, when)
        if isinstance(cost := line.get("costUSD"), float):
            self._usage[reply].cost = cost

    def _call(self, reply: str, block: Record, line: Record, when: int | None, subagent: str | None) -> None:
        call_id = str(block.get("id"))
        key = f"{reply} {call_id}"  # some models number their calls, so that an id alone comes round again
        if (known := self._calls.get(key)) and known.output is not None and known.args != block.get("input"):
            key = f"{reply}#{digest(block)} {call_id}"
        if key not in self._calls:
            call = Call(word(block.get("name")) or "unknown", block.get("input"), key, start_ns=when)
            call.cwd, call.subagent_id = word(line.get("cwd")) or self.run.cwd, subagent
            call.kind = "subagent" if call.name == "Workflow" else None
            self._calls[key] = self._waiting[subagent, call_id] = self._waiting["", call_id] = call
            self.run.calls.append(call)
            if early := self._early.pop(call_id, None):
                self._result(*early, subagent)

    def _result(self, block: Record, details: Record, when: int | None, subagent: str | None) -> None:
        call_id = str(block.get("tool_use_id"))
        call = self._waiting.get((subagent, call_id)) or self._waiting.get(("", call_id))
        if call is None and subagent is None:
            self._early[call_id] = (block, details, when)
        if call is None or call.output is not None:
            return
        call.end_ns = when
        answer(call, text(block.get("content")), bool(block.get("is_error")), details)
        is_stream = self.run.log_format == "claude-code-stream"
        if call.name == "Workflow":
            # It returns as soon as it has started. Its summary may mention another, and its own id comes last.
            named = _WORKFLOW.findall(f"{call.output} {details.get('runId')}")
            call.spawned, call.hides_nothing = named[-1] if named and not is_stream else call_id, not (call.ok or named)
        elif call.name in ("Task", "Agent", "task", "agent") or details.get("agentId"):
            call.spawned = call_id if is_stream else word(details.get("agentId"))
        elif job := word(details.get("backgroundTaskId")):
            self._background[job] = call
        elif call.name in ("BashOutput", "TaskOutput"):
            self._polled(call)

    def _polled(self, poll: Call) -> None:
        """Give a background command the output and the exit code that a later call fetched."""
        args = obj(poll.args)
        if command := self._background.get(str(args.get("task_id") or args.get("bash_id"))):
            for tag, value in _POLLED.findall(poll.output or ""):
                if tag == "exit_code":
                    command.exited(integer(value))
                    command.end_ns = poll.end_ns
                elif value not in (command.output or ""):
                    command.output = f"{command.output}\n{value}"


def _uuid(line: Record) -> str:
    """A fork copies lines with their ids, or says which it copied."""
    copied = "forkedFrom" in line and obj(line, "forkedFrom").get("messageUuid")
    return word(copied or line.get("uuid")) or ""


def _is_other_prompt(earlier: Usage, message: Record) -> bool:
    size = prompt_size(obj(message, "usage"))
    return bool(size) and earlier.input not in (0, size)


def prompt_size(usage: Record) -> int:
    return sum(count(usage.get(key)) for key in _INPUTS)


def reported(call: Call, calls: object) -> None:
    """Take in how many calls a subagent says that it made, if it says."""
    call.spawned_calls = max(call.spawned_calls, count(calls))
    call.hides_nothing = call.hides_nothing or calls == 0


def answer(call: Call, output: str, is_error: bool, details: Record) -> None:
    """Set a call's result."""
    call.output, call.ok = output, not is_error
    if "totalToolUseCount" in details:
        reported(call, details["totalToolUseCount"])
    if output[-30:].rstrip().endswith("</system-reminder>") and "<system-reminder>" in output:
        call.output = output.rpartition("<system-reminder>")[0].rstrip()  # the harness's words, not the tool's
    if is_error:
        if refusal := _REFUSAL.match(output):
            call.refused_by = refusal.lastgroup
        elif code := _EXIT_CODE.match(output):
            call.exit_code = int(code[1])
    elif call.name == "Bash":
        if details.get("backgroundTaskId") or details.get("interrupted"):
            call.ok = False if details.get("interrupted") else None  # a job in the background has yet to end
        elif not details.get("returnCodeInterpretation"):  # as when grep finds nothing: no error, but not 0
            call.exit_code = 0
        # The result holds only the start of an output that went to a side file, and a verdict is at the end.
        if details.get("persistedOutputPath") and len(whole := text(details.get("stdout"))) > len(output):
            call.output = whole
