"""What each harness's tools are: the one table of names and kinds, and where a call keeps its input."""

import re
import shlex
from typing import Any

from autopilot.ingest.model import Call
from autopilot.ingest.values import Record, decoded, dumps, objects, word

# Names are matched without regard to case. An `editor` reads or edits, by its `command`.
_NAMES = {
    "shell": """bash bash_command bashoutput killbash killshell powershell shell shell_command local_shell exec
        container.exec exec_command write_stdin command_execution run_shell_command execute_bash run terminal
        execute_ipython_cell run_ipython run_command_in_terminal run_in_terminal run_terminal_cmd run_command
        execute_command""",
    "edit": """edit multiedit write notebookedit apply_patch file_change write_file replace create_file edit_file
        write_to_file replace_in_file replace_string_in_file str_replace create insert undo_edit delete_file
        remove_file strreplacefile writefile""",
    "editor": "str_replace_editor str_replace_based_edit_tool file_editor",
    "read": """read notebookread read_file readfile read_many_files get_file view view_image open filemap goto scroll_up
        scroll_down""",
    "search": """grep glob ls find list_directory list_dir list_files search_file_content grep_search grep_files
        code_search codebase_search file_search find_file search_dir search_file""",
    "web": """websearch webfetch web_search web_search_call web_fetch google_web_search fetch_webpage browser browse
        browse_interactive web_read searchweb fetchurl""",
    "plan": """todowrite todoread taskcreate taskupdate tasklist taskget enterplanmode exitplanmode update_plan
        todo_list write_todos think task_tracker task_tracking settodolist""",
    "skill": "skill activate_skill",
    "subagent": "task agent spawn_agent wait_agent close_agent delegate delegate_to_agent",
    "mcp": "mcp_tool_call call_tool_mcp",
}
KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}

_PATH_KEYS = ("file_path", "path", "notebook_path", "absolute_path", "filePath", "filename", "file", "target_file")
# The first of these arguments that a call has is its `tool_input`.
_INPUT_KEYS = {
    "shell": ("command", "cmd", "keystrokes", "code", "chars", "input", "script"),
    "edit": _PATH_KEYS,
    "read": (*_PATH_KEYS, "paths"),
    "search": ("pattern", "query", "glob", "search_term", "file_name", "dir_path", *_PATH_KEYS),
    "web": ("url", "query", "prompt", "code", "browser_actions"),
    "skill": ("skill", "name", "command"),
    "subagent": ("description", "message", "prompt"),
}
_CWD_KEYS = ("workdir", "working_directory", "cwd", "dir_path", "directory")
_WHOLE_FILE = {"write", "write_file", "writefile", "write_to_file", "create_file", "create"}
_DELETES = {"delete_file", "remove_file"}
_POLLS = {"bashoutput", "taskoutput", "wait_agent"}
_NOTEBOOKS = {"execute_ipython_cell", "run_ipython"}
_SHELLS = {"sh", "bash", "zsh", "dash", "ash", "ksh"}

_PATCHED = re.compile(r"^\*\*\* (Add|Update|Delete) File: *(.*\S)(?:\s*\n\*\*\* Move to: *(.*\S))?", re.MULTILINE)
_DIFFED = re.compile(r"^diff --git a/.* b/(.*\S)", re.MULTILINE)
_PATCH_ACTIONS = {"Add": "write", "Update": "modify", "Delete": "delete"}


def describe(call: Call) -> None:
    """Fill in what a call's name and arguments say, where its reader did not."""
    name = call.name.lower()
    given = call.args = decoded(call.args)
    args: Record = given if isinstance(given, dict) else {}
    if name.startswith("mcp__"):
        call.kind = call.kind or "mcp"
        if call.mcp_tool is None:
            call.mcp_server, _, call.mcp_tool = call.name[5:].partition("__")
    if call.columns is not None:
        return
    kind = call.kind or KINDS.get(name, "other")
    if kind == "editor":
        name = str(args.get("command"))
        kind = "read" if name == "view" else "edit"
    if kind == "read" and (call.output or "").startswith("Here's the files and directories"):
        kind = "search"  # the editor lists a folder
    call.kind = kind
    if call.input is None:
        call.input = _input(kind, given, args)
    if kind == "shell":
        call.cwd = _folder(call.cwd, next((args[key] for key in _CWD_KEYS if word(args.get(key))), None))
        call.interpreter = call.interpreter or ("python" if name in _NOTEBOOKS else None)
        if call.files is None and "apply_patch" in (call.input or "") and "*** Begin Patch" in (call.input or ""):
            call.files = patched_files(call.input or "")
    elif kind in ("edit", "read") and call.files is None:
        call.files = _files(name, kind, given, args)
        if call.files and not any(key in args for key in _PATH_KEYS):
            call.input = "\n".join(dict.fromkeys(path for path, _ in call.files))
    waits = name == "process" and args.get("action") in ("poll", "log")
    call.is_poll = call.is_poll or waits or name in _POLLS or (kind == "shell" and _only_waits(name, call, args))


def command_line(command: Any) -> str:
    """A command as a person would type it, from argv or from a string."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    argv = [str(argument) for argument in command]
    if len(argv) == 3 and argv[0].rpartition("/")[2] in _SHELLS and argv[1] in ("-c", "-lc", "-ic"):
        return argv[2]
    return shlex.join(argv)


def patched_files(patch: str) -> list[tuple[str, str]]:
    files = []
    for verb, path, moved_to in _PATCHED.findall(patch):
        files += [(path, "delete"), (moved_to, "write")] if moved_to else [(path, _PATCH_ACTIONS[verb])]
    return files


def patched_by_diff(diff: Any) -> list[str] | None:
    """The files that a git diff changes."""
    return list(dict.fromkeys(_DIFFED.findall(diff))) if isinstance(diff, str) else None


def _only_waits(name: str, call: Call, args: Record) -> bool:
    return not (call.input or "").strip() and (name == "write_stdin" or "keystrokes" in args or "is_input" in args)


def _input(kind: str, given: Any, args: Record) -> str | None:
    if isinstance(given, str):
        return given
    for key in _INPUT_KEYS.get(kind, ()):
        value = args.get(key)
        if isinstance(value, str):
            return value
        if isinstance(value, list):
            return command_line(value) if kind == "shell" else "\n".join(map(str, value))
    if kind == "shell" or not given:
        return None
    return dumps(given).decode() if kind in ("mcp", "search", "web") else None


def _folder(start: str | None, named: Any) -> str | None:
    if named is None:
        return start
    relative = start and not re.match(r"[/\\~]|[A-Za-z]:", str(named))
    return f"{start}/{named}".removesuffix("/.") if relative else str(named)


def _files(name: str, kind: str, given: Any, args: Record) -> list[tuple[str, str]]:
    action = (
        "read" if kind == "read" else "write" if name in _WHOLE_FILE else "delete" if name in _DELETES else "modify"
    )
    if name == "apply_patch":
        patches = [given] if isinstance(given, str) else args.values()
        if files := [file for patch in patches if isinstance(patch, str) for file in patched_files(patch)]:
            return files
    paths = [args.get(key) for key in _PATH_KEYS]
    paths += args["paths"] if isinstance(args.get("paths"), list) else []
    paths += [edit.get("path") for edit in objects(args.get("edits"))]
    return [(path, action) for path in dict.fromkeys(filter(None, map(word, paths)))]
