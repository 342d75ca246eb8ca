"""The code mode of Codex and Qwen Code, in which one `exec` holds JavaScript that calls any number of tools."""

import re
from typing import Any

from autopilot.ingest.model import Call
from autopilot.ingest.readers.codex_calls import Processes
from autopilot.ingest.sealing.tools import describe
from autopilot.ingest.values import decoded, obj, objects, text

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_TOKEN = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)|[\w$.]+|\S", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_COMMANDS = ("exec_command", "write_stdin", "shell_command", "shell")
_NEED_A_COMMAND = ("exec_command", "shell_command", "run_shell_command", "monitor")
_HEADER = re.compile(r"Script (\w+)[^\n]*\n(?:Wall time[^\n]*\n)?(?:Output:\n?)?")


class Script:
    """It counts as one call, which stands for the calls written in it. It is read, never run."""

    def __init__(self, call: Call, source: str | None = None) -> None:
        self.call = call
        tokens = [token for token in _TOKEN.findall(source or text(call.args)) if not token.startswith(("//", "/*"))]
        self.inner = _calls_in(tokens + [""] * 5)
        # A tool that is picked or renamed as the script runs is called where no reading can see.
        call.input_clipped = any(
            token.partition(".")[0] == "tools" and (after == "[" or (before == "=" and after != "("))
            for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
        )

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


def _calls_in(tokens: list[str]) -> list[Call]:
    constants: dict[str, Any] = {}
    calls = []
    for at, token in enumerate(tokens[:-5]):
        if token in ("const", "let", "var") and tokens[at + 2] == "=":
            constants[tokens[at + 1]] = _argument(tokens, at + 3, constants)
        elif token.startswith("tools.") and tokens[at + 1] == "(":
            calls.append(Call(token.removeprefix("tools."), _argument(tokens, at + 2, constants)))
    return calls


def _argument(tokens: list[str], at: int, constants: dict[str, Any]) -> Any:
    """A string, or the fields of an object whose values are written out."""
    if tokens[at] != "{":
        return _literal(tokens, at, constants)
    fields, depth = {}, 0
    for place in range(at, min(at + 500, len(tokens) - 4)):
        token = tokens[place]
        depth += (token in ("{", "[", "(")) - (token in ("}", "]", ")"))
        if depth == 0:
            break
        if depth == 1 and token in ("{", ","):
            key = tokens[place + 1].strip("\"'")
            value = _literal(tokens, place + 3, constants) if tokens[place + 2] == ":" else constants.get(key)
            if value is not None:
                fields[key] = value
    return fields


def _literal(tokens: list[str], at: int, constants: dict[str, Any]) -> Any:
    token = tokens[at]
    if token == "String.raw":
        return tokens[at + 1][1:-1]
    if len(token) > 1 and token[0] in "\"'`":
        plain = _ESCAPE.sub(_unescaped, token[1:-1])
        return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if token.isdecimal() and len(token) < 19:
        return int(token)
    return {"true": True, "false": False}.get(token, constants.get(token))


def _unescaped(found: re.Match[str]) -> str:
    code = found[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
