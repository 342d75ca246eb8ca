"""Reads a patch: a unified diff, or the format of `apply_patch`."""

import re
from dataclasses import dataclass, field

from autopilot.facts.texts import Replacement

_HEADER = re.compile(
    r"^\*\*\* (?P<verb>Add|Update|Delete) File: *(?P<path>.*\S)(?:\s*\n\*\*\* Move to: *(?P<moved>.*\S))?"
    r"|^--- (?:a/)?(?P<old>[^\t\n]+).*\n\+\+\+ (?:b/)?(?P<new>[^\t\n]+).*",
    re.MULTILINE,
)
_ACTIONS = {"Add": "write", "Update": "modify", "Delete": "delete"}


@dataclass
class Patched:
    path: str  # empty if the patch names no file
    action: str
    moved_to: str | None = None
    hunks: list[Replacement] = field(default_factory=list)


def patched(patch: str, *, is_reversed: bool = False) -> list[Patched]:
    headers = list(_HEADER.finditer(patch))
    headers = [header for header in headers if header["verb"]] or headers  # the rest are lines of its files
    if not headers:
        return [Patched("", "modify", hunks=_hunks(patch))] if patch.startswith("@@") else []
    files = []
    for header, end in zip(headers, [*(header.start() for header in headers[1:]), len(patch)], strict=True):
        if header["verb"]:
            file = Patched(header["path"], _ACTIONS[header["verb"]], header["moved"])
        elif (new := header["new"].strip()) == "/dev/null":
            file = Patched(header["old"].strip(), "delete")
        else:
            file = Patched(new, "write" if header["old"].strip() == "/dev/null" else "modify")
        file.hunks = _hunks(patch[header.end() + 1 : end])
        if is_reversed:
            file.action = {"write": "delete", "delete": "write"}.get(file.action, file.action)
            file.hunks = [Replacement(hunk.new, hunk.old) for hunk in file.hunks]
        files.append(file)
    return files


def _hunks(body: str) -> list[Replacement]:
    hunks = []
    for hunk in re.split(r"(?m)^@@.*\n?", re.split(r"(?m)^(?:\*\*\* End Patch|diff --git )", body)[0]):
        lines = [line or " " for line in hunk.rstrip("\n").split("\n")]
        old, new = ("".join(f"{line[1:]}\n" for line in lines if line[0] in signs) for signs in (" -", " +"))
        if old != new:
            hunks.append(Replacement(old, new))
    return hunks
