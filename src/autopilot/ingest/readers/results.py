"""Finds how a command ended, in the text that several harnesses write alike."""

import re

from autopilot.ingest.model import Call

# What mini-swe-agent answers to a reply that it does not execute.
REJECTED_REPLY = re.compile(r"\s*(?:Please always provide EXACTLY ONE action|Format error|Tool call error)")

_AT_START = re.compile(r"\s*(?:<exception>[^<]*</exception>\s*)?(?:<returncode>|Exit code:? )(-?\d{1,9})\b")
_AT_END = re.compile(
    r"(?:\(exit_code=|\[Command finished with exit code |\[The command completed with exit code "
    r"|Command exited with code |^Exit Code: )(-?\d{1,9})\b[^\n]*"
    r"(?:\n(?:\[|Signal:|Background PIDs:|Process Group)[^\n]*)*\s*\Z",
    re.MULTILINE,
)
_TIMED_OUT = re.compile(r"\s*(?:The last command <command>.*</command> timed out|Command timed out)", re.DOTALL)
_WRAPPED = re.compile(r"\s*<returncode>-?\d+</returncode>\s*<output>\n?(.*)</output>\s*", re.DOTALL)


def read_ending(call: Call) -> None:
    """Set `exit_code` and `ok` if the output states them."""
    output = call.output or ""
    # A command may print "Exit code: 1" itself, so a harness's closing mark comes before such an opening.
    closing = _AT_END.search(output, max(0, len(output) - 600))
    if found := closing if closing and closing[0].startswith("(exit_code=") else _AT_START.match(output) or closing:
        call.exited(int(found[1]))
        if wrapped := _WRAPPED.fullmatch(output):
            call.output = wrapped[1]
    elif _TIMED_OUT.match(output):
        call.ok = False
