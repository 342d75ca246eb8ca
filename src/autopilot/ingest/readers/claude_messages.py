"""The messages that Claude Code's transcripts and streams have in common."""

import re

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.values import Record, count, integer, obj, objects, text, word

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


class Conversation:
    """Gathers one session's calls and usage, however often the log repeats them."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._calls: dict[str, Call] = {}
        self._waiting: dict[tuple[str | None, str], Call] = {}
        self._usage: dict[str, Usage] = {}
        self._background: dict[str, Call] = {}
        self._last_reply: str | None = None

    def reply(self, line: Record, message: Record, when: int | None, subagent: str | None) -> bool:
        """Take in an assistant line. Returns whether it is the first of its response."""
        reply = word(message.get("id")) or word(line.get("uuid")) or f"line {len(self._usage)}"
        model = word(message.get("model"))
        is_real = model != "<synthetic>"
        is_first = is_real and reply not in self._usage
        if is_real:
            self._count(reply, model, line, obj(message, "usage"), when)
        content = message.get("content")
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else objects(content)
        for block in blocks:
            kind = block.get("type")
            if kind in ("tool_use", "server_tool_use"):
                self._call(reply, block, line, when, subagent)
            elif kind == "text" and subagent is None and is_real and (said := text(block).strip()):
                earlier = self.run.final_text if reply == self._last_reply else None
                self.run.final_text = said if not earlier or said.startswith(earlier) else f"{earlier}\n{said}"
                self.run.outcome, self._last_reply = "completed", reply
            elif isinstance(kind, str) and kind.endswith("_tool_result"):
                self._result(block, {}, when, subagent)
        if subagent is None:
            if is_real:
                self.run.model_id = model or self.run.model_id
            if line.get("isApiErrorMessage"):
                self.run.outcome = "failed"
            elif message.get("stop_reason") == "tool_use" or any(block.get("type") == "tool_use" for block in blocks):
                self.run.outcome = None
        return is_first

    def user(self, line: Record, message: Record, when: int | None, subagent: str | None) -> None:
        content = message.get("content")
        results = [block for block in objects(content) if block.get("type") == "tool_result"]
        details = obj(line, "toolUseResult") or obj(line, "tool_use_result")
        for block in results:
            self._result(block, details if len(results) == 1 else {}, when, subagent)
        if not results and subagent is None and text(content).startswith("[Request interrupted"):
            self.run.outcome = "interrupted"

    def subagent_reported(self, call_id: str, calls: int) -> None:
        if call := self._waiting.get(("", call_id)):
            call.spawned_calls = max(call.spawned_calls, calls)

    def _count(self, reply: str, model: str | None, line: Record, usage: Record, when: int | None) -> None:
        """A response spans several lines, each of which repeats its usage. The last is the most complete."""
        item = self._usage.get(reply)
        if item is None:
            item = self._usage[reply] = Usage(reply, model, time_ns=when)
            self.run.usage.append(item)
        if usage:
            item.cache_read = count(usage.get("cache_read_input_tokens"))
            item.cache_write = count(usage.get("cache_creation_input_tokens"))
            item.cache_write_1h = count(obj(usage, "cache_creation").get("ephemeral_1h_input_tokens"))
            item.input = count(usage.get("input_tokens")) + item.cache_read + item.cache_write
            item.output = count(usage.get("output_tokens"))
        if isinstance(cost := line.get("costUSD"), float):
            item.cost = cost

    def _call(self, reply: str, block: Record, line: Record, when: int | None, subagent: str | None) -> None:
        call_id = str(block.get("id"))
        key = f"{reply} {call_id}"  # some models number their calls, so that an id alone comes round again
        if key not in self._calls:
            call = Call(word(block.get("name")) or "unknown", block.get("input"), key, start_ns=when)
            call.cwd, call.subagent_id = word(line.get("cwd")) or self.run.cwd, subagent
            self._calls[key] = self._waiting[subagent, call_id] = self._waiting["", call_id] = call
            self.run.calls.append(call)

    def _result(self, block: Record, details: Record, when: int | None, subagent: str | None) -> None:
        call_id = str(block.get("tool_use_id"))
        call = self._waiting.get((subagent, call_id)) or self._waiting.get(("", call_id))
        if call is None or call.output is not None:
            return
        call.end_ns = when
        answer(call, text(block.get("content")), bool(block.get("is_error")), details)
        if call.name in ("Task", "Agent"):
            call.spawned = call_id if self.run.log_format == "claude-code-stream" else word(details.get("agentId"))
            self.subagent_reported(call_id, count(details.get("totalToolUseCount")))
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


def answer(call: Call, output: str, is_error: bool, details: Record) -> None:
    """Set a call's result."""
    call.output, call.ok = output, not is_error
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
