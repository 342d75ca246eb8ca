"""What a call of a file tool did, from its arguments and its output."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

import orjson

from autopilot.facts.files.ledger import Ledger, resolved
from autopilot.facts.files.patches import patched
from autopilot.facts.files.record import Change
from autopilot.facts.rows import Call
from autopilot.facts.texts import ANY_FILE, Replacement, cleaned

_WHOLE = ("content", "file_text", "fileText", "streamContent", "contents", "CodeContent")
_NEW = (
    *("new_string", "newString", "new_str", "new_text", "newText", "new", "new_source", "replacement"),
    *("ReplacementContent", "insert_text", "code_edit"),
)
_OLD = ("old_string", "oldString", "old_str", "old_text", "oldText", "old", "TargetContent")
_PATCH = ("input", "patch", "patchText", "patch_text", "diff")
_IN_PART = ("offset", "limit", "view_range", "start_line", "end_line", "startLine", "StartLine", "line_number")
_NUMBERED = re.compile(r"(?m)^ *(\d+)(?:\t|→|: |\| ?|$)(.*)")
_CUT_SHORT = (
    *("truncated", "<response clipped>", "more lines", "elided"),
    *("line above", "lines above", "line below", "lines below"),
)


def follow_tool(call: Call, ledger: Ledger, start: int) -> None:
    """`start` is the place of the call's first file action, as its script may have had some."""
    files = [(_path(file["path"]), file["action"]) for file in call.files or () if file["path"] and file["action"]]
    if call.file_repo_path and len(files) <= 1 and call.tool_kind != "shell":
        ledger.folder, named = ledger.run_folder, call.file_repo_path
    else:
        is_path = call.tool_input and "\n" not in call.tool_input and not call.tool_input.startswith("{")
        named = files[0][0] if files else call.tool_input or "" if is_path else ANY_FILE
    if call.tool_kind in ("edit", "read") and len(files) <= 1:
        files = [(_path(named), files[0][1] if files else "modify" if call.tool_kind == "edit" else "read")]

    if call.workspace_patch:  # what `preflight try` saw change, which the call itself may not show
        actions = dict(files)
        for file in patched(cleaned(call.workspace_patch)):
            changes = [Change(hunk.old, hunk.new) for hunk in file.hunks]
            ledger.act(file.path, actions.get(file.path, "modify"), partial(_seen, ledger, changes))
    if call.tool_kind == "shell" or call.workspace_patch:
        done = {
            fact.full_path for fact in ledger.facts.file_actions[start:] if fact.action in ("write", "modify", "delete")
        }
        files = [file for file in files if resolved(ledger.folder, file[0]) not in done]

    arguments: Any = None
    if call.tool_args and files and call.tool_kind not in ("search", "shell"):
        with suppress(orjson.JSONDecodeError):
            arguments = orjson.loads(call.tool_args)
    if call.tool_kind == "read" and len(files) == 1 and not ledger.is_attempt:
        is_partial = isinstance(arguments, dict) and any(arguments.get(key) for key in _IN_PART)
        learn(ledger, files[0][0], call, is_numbered=None, is_whole=not is_partial)
    elif any(action != "read" for _, action in files):
        files = _changed(files, arguments, ledger)
    for path, action in files:
        ledger.act(path, action)


def learn(ledger: Ledger, path: str, call: Call, *, is_numbered: bool | None, is_whole: bool) -> None:
    """The call's output is the file, or a part of it. `is_numbered` is None where the tool may number the lines."""
    if not (full := resolved(ledger.folder, path)) or not call.tool_output or "*" in full:
        return
    text = cleaned(call.tool_output)
    if is_numbered is not False and (found := _NUMBERED.findall(text)) and len(found) > text.count("\n") // 2:
        # A tool that numbers lines stops at a limit of its own, and need not say so.
        is_whole = is_whole and int(found[0][0][:9]) == 1 and int(found[-1][0][:9]) == len(found) < 2_000
        text = "".join([f"{line}\n" for _, line in found])
    is_whole = (
        is_whole and bool(call.is_output_whole) and not any(map(call.tool_output.lower().__contains__, _CUT_SHORT))
    )
    ledger.record.saw(full, text if text.endswith("\n") else f"{text}\n", is_whole=is_whole)


def _seen(ledger: Ledger, changes: list[Change], full: str) -> list[Change]:
    ledger.record.doubt(full)
    return changes


def _path(path: str) -> str:
    return ANY_FILE if path == "$" else cleaned(path)


def _changed(files: list[tuple[str, str]], arguments: Any, ledger: Ledger) -> list[tuple[str, str]]:
    """Makes the changes whose text the arguments hold. Returns the files that are left."""
    objects = list(_objects(_from_command(arguments)))
    patches = [text for each in objects if (text := _first(each, _PATCH)) and re.search(r"(?m)^(?:\*\*\* |@@)", text)]
    if patches:
        start = len(ledger.facts.file_actions)
        for patch in patches:
            ledger.patch(patch, files[0][0] if len(files) == 1 else ANY_FILE)
        done = {fact.full_path for fact in ledger.facts.file_actions[start:]}
        return [file for file in files if resolved(ledger.folder, file[0]) not in done]
    if [action for _, action in files] in (["delete", "write"], ["read", "write"]):
        ledger.copy(files[0][0], files[1][0], taken=files[0][1])
        return []
    whole = next((text for each in objects if (text := _first(each, _WHOLE)) is not None), None)
    replacements = [
        Replacement(_first(each, _OLD) or "", new or "", bool(each.get("replace_all") or each.get("replaceAll")))
        for each in objects
        if (new := _first(each, _NEW)) is not None or _first(each, _OLD)
    ]

    def replaced(full: str) -> list[Change]:
        return ledger.record.replace(full, replacements)

    for path, action in files:
        if action in ("write", "modify") and whole is not None and not replacements:
            ledger.write(path, whole, appends=action == "modify" and _only_adds(objects[0]))
        else:
            ledger.act(path, action, replaced if replacements and action != "delete" else None)
    return []


def _only_adds(arguments: dict[str, Any]) -> bool:
    return any(key in arguments for key in ("line", "insert_line", "start", "start_line", "append"))


def _from_command(arguments: Any) -> Any:
    """SWE-agent gives its editor a command line."""
    if not isinstance(arguments, dict) or not isinstance(typed := arguments.get("action"), str):
        return {"input": arguments} if isinstance(arguments, str) else arguments
    if lines := re.fullmatch(r"(?s)edit(?: \d+:\d+)? *\n(.*?)(?:end_of_edit\s*)?", typed):
        return arguments | {"new_str": lines[1]}
    try:
        name, *words = shlex.split(typed)
    except ValueError:
        return arguments
    named = {option[2:]: value for option, value in pairwise(words) if option.startswith("--")}
    by_place = {"edit": ("old_str", "new_str"), "insert": ("new_str",)}.get(name, ())
    return arguments | ({"content": ""} if name == "create" else {}) | named | dict(zip(by_place, words, strict=False))


def _objects(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list) and depth < 5:
        for each in value.values() if isinstance(value, dict) else value:
            yield from _objects(each, depth + 1)


def _first(arguments: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((cleaned(text) for key in keys if isinstance(text := arguments.get(key), str)), None)
