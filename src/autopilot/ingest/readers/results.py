"""Finds how a command ended in the text that a harness wraps its output in."""

import re

from autopilot.ingest.model import Call

_AT_START = re.compile(r"\s*(?:<exception>[^<]*</exception>\s*)?(?:<returncode>|Exit code:? )(-?\d{1,9})\b")
_AT_END = re.compile(
    r"(?:\(exit_code=|\[Command finished with exit code |\[The command completed with exit code "
    r"|Command exited with code |^Exit Code: )(-?\d{1,9})\b[^\n]*(?:\n(?:\[|Signal:|Background PIDs:|Process Group)[^\n]*)*\s*\Z",
    re.MULTILINE,
)
_TIMED_OUT = re.compile(r"\s*(?:The last command <command>.*</command> timed out|Command timed out)", re.DOTALL)
_WRAPPED = re.compile(r"\s*<returncode>-?\d+</returncode>\s*<output>\n?(.*)</output>\s*", re.DOTALL)


def read_ending(call: Call) -> None:
    """Set `exit_code` and `ok` if the output states them."""
    output = call.output or ""
    if found := _AT_START.match(output) or _AT_END.search(output, max(0, len(output) - 600)):
        call.exited(int(found[1]))
        if wrapped := _WRAPPED.fullmatch(output):
            call.output = wrapped[1]
    elif _TIMED_OUT.match(output):
        call.ok = False
