"""The code mode of Codex and Qwen Code, in which one `exec` holds JavaScript that calls any number of tools."""

import re
from typing import Any

from autopilot.ingest.model import Call
from autopilot.ingest.readers.codex_calls import Processes
from autopilot.ingest.sealing.tools import describe
from autopilot.ingest.values import decoded, obj, objects, text

_COMMANDS = ("exec_command", "write_stdin", "shell_command", "shell")
_NEED_A_COMMAND = ("exec_command", "shell_command", "run_shell_command", "monitor")
_HEADER = re.compile(r"Script (\w+)[^\n]*\n(?:Wall time[^\n]*\n)?(?:Output:\n?)?")


class Script:
    """It counts as one call, which stands for the calls written in it. It is read, never run."""

    def __init__(self, call: Call, source: str | None = None) -> None:
        from autopilot.facts.code.tool_calls import tool_calls  # few logs need the parser

        self.call = call
        called, is_whole = tool_calls((source or text(call.args)).encode(errors="replace").decode())
        self.inner = [Call(name, argument) for name, argument in called]
        call.input_clipped = not is_whole

    def answer(self, result: Any, processes: Processes) -> None:
        """Give each inner call its own part of the output if they match in number, and else all of it to the last."""
        parts = [text(part) for part in objects(result)] or [text(result)]
        header = _HEADER.match(parts[0])
        if header:
            parts = [rest, *parts[1:]] if (rest := parts[0][header.end() :]) else parts[1:]
        self.call.output = "\n".join(parts)
        if header and header[1] == "failed":
            self.call.ok = False
        if len(parts) != len(self.inner):
            parts = [*[""] * len(self.inner), self.call.output][1:]
        for call, part in zip(self.inner, parts, strict=True):
            call.end_ns = self.call.end_ns
            # That the script completed says nothing of how a command in it ended.
            if call.name not in _COMMANDS or not header or obj(decoded(part)).keys() & {"chunk_id", "exit_code"}:
                processes.answer(call, part)
            else:
                call.output = part

    def finish(self) -> None:
        """Describe the script by its inner calls, once every poll has been seen."""
        call = self.call
        if not self.inner:
            call.kind = "other"
            return
        patches = [text(inner.args) for inner in self.inner if inner.name == "apply_patch"]
        for inner in self.inner:
            inner.cwd = call.cwd
            describe(inner)
        shells = [inner for inner in self.inner if inner.kind == "shell"]
        edits = [inner for inner in self.inner if inner.kind == "edit"]
        main = shells or edits or self.inner[:1]
        call.kind, call.cwd = main[0].kind, main[0].cwd
        call.mcp_server, call.mcp_tool = main[0].mcp_server, main[0].mcp_tool
        inputs = [inner.input for inner in main if inner.input]
        inputs += [f"apply_patch <<'EOF'\n{patch.strip()}\nEOF" for patch in patches if shells]
        call.input = "\n".join(inputs)
        call.input_clipped |= any(inner.name in _NEED_A_COMMAND and inner.input is None for inner in shells)  # computed
        call.files = [file for inner in self.inner for file in inner.files or ()]
        call.is_poll = all(inner.is_poll for inner in self.inner)
        if call.output is not None:
            call.output = "\n".join(inner.output for inner in self.inner if inner.output)
            call.end_ns = max(inner.end_ns or 0 for inner in self.inner) or None
            call.refused_by = next((inner.refused_by for inner in self.inner if inner.refused_by), None)
            results = {inner.ok for inner in self.inner}
            call.ok = False if call.ok is False or False in results else None if None in results else True
            codes = [inner.exit_code for inner in shells]
            call.exit_code = next(filter(None, codes), 0 if set(codes) == {0} else None)
