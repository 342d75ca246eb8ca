"""What each harness's tools are: the one table of names and kinds, and where a call keeps its input."""

import re
import shlex
from typing import Any

from autopilot.ingest.model import Call
from autopilot.ingest.sealing.tool_files import (
    PATH_KEYS,
    UNTOLD,
    fetched_files,
    files_by_name,
    named_files,
    patched_files,
    searched_files,
)
from autopilot.ingest.values import Record, decoded, dumps, word

# Names are matched without regard to case. An `editor` reads or edits, by its `command`. A `grep` is a search that
# opens the files, where any other only lists them. A `job` looks at or stops a command that is running.
_NAMES = {
    "shell": """bash bash_command powershell monitor shell shell_command local_shell exec container.exec exec_command
        unified_exec write_stdin command_execution run_shell_command execute_bash run terminal execute_ipython_cell
        run_ipython run_command_in_terminal run_in_terminal run_terminal_cmd run_command execute_command python
        bash_session run_commands write_bash write_powershell""",
    "job": """bashoutput killbash killshell read_background_output list_background_processes command_status
        send_command_input read_terminal manage_task read_bash stop_bash list_bash read_powershell stop_powershell
        list_powershell awaitshell""",
    "edit": """edit multiedit write notebookedit notebook_edit apply_patch file_change write_file replace create_file
        edit_file write_to_file replace_in_file replace_string_in_file replace_file_content multi_replace_file_content
        sed_file str_replace create insert undo_edit delete_file remove_file move_file strreplacefile writefile editor
        strreplace applypatch editnotebook apply_diff insert_content search_and_replace search_replace new_rule""",
    "editor": "str_replace_editor str_replace_based_edit_tool file_editor planning_file_editor text_editor",
    "read": """read notebookread read_file readfile read_many_files read_text_file read_media_file read_multiple_files
        get_file view view_file view_file_outline view_code_item view_image open filemap goto scroll_up scroll_down
        read_files""",
    "grep": """grep search_file_content grep_search grep_files code_search codebase_search search_dir search_file
        search_files search_directory search_in_file lsp rg semsearch semanticsearch search_codebase
        list_code_definition_names""",
    "search": "glob ls find list_directory list_dir list_files directory_tree file_search find_file find_by_name",
    "web": """websearch webfetch web_search web_search_call web_fetch google_web_search search_web read_url_content
        fetch_webpage browser browse browse_interactive web_read searchweb fetchurl browser_navigate browser_click
        browser_type browser_scroll browser_go_back browser_get_state browser_get_content browser_list_tabs
        browser_switch_tab browser_close_tab web_browser_go web_browser_click web_browser_type web_browser_type_submit
        web_browser_scroll web_browser_back web_browser_forward web_browser_refresh codesearch fetch_web_content
        browser_action""",
    "plan": """todowrite todo_write todoread taskcreate taskupdate tasklist taskget enterplanmode exitplanmode
        enter_plan_mode exit_plan_mode update_plan todo_list write_todos think task_tracker task_tracking settodolist
        update_topic tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency
        tracker_visualize create_goal update_goal get_goal task_boundary update_todo updatetodos readtodos createplan
        update_todo_list report_intent plan_enter plan_exit plan_mode_respond""",
    "skill": "skill activate_skill invoke_skill skills use_skill",
    "subagent": """task agent spawn_agent wait_agent close_agent resume_agent followup_task spawn_agents_on_csv delegate
        delegate_to_agent invoke_agent invoke_subagent browser_subagent subagent new_task use_subagents
        team_run_task""",
    "mcp": """mcp_tool_call call_tool_mcp call_mcp_tool use_mcp_tool listmcpresourcestool readmcpresourcetool
        list_mcp_resources list_mcp_resource_templates read_mcp_resource mcp callmcptool access_mcp_resource
        fetchmcpresource listmcpresources""",
}
_GROUPS = {name: group for group, names in _NAMES.items() for name in names.split()}
KINDS = {name: {"grep": "search", "job": "shell"}.get(group, group) for name, group in _GROUPS.items()}

# The first of these arguments that a call has is its `tool_input`.
_INPUT_KEYS = {
    "shell": (
        "command",
        "cmd",
        "CommandLine",
        "commandLine",
        "keystrokes",
        "code",
        "chars",
        "input",
        "Input",
        "script",
        "commands",
    ),
    "edit": PATH_KEYS,
    "read": (*PATH_KEYS, "paths"),
    "search": (
        *("pattern", "Pattern", "query", "Query", "regex", "glob", "search_term", "file_name"),
        *("queries", "globPattern", "glob_pattern", "target_directory"),
        *("dir_path", "DirectoryPath", *PATH_KEYS),
    ),
    "web": ("url", "Url", "query", "prompt", "code", "browser_actions", "search_term", "searchTerm"),
    "skill": ("skill", "name", "command", "skill_name"),
    "subagent": ("description", "message", "prompt", "Task", "task", "script", "scriptPath"),
}
_CWD_KEYS = ("workdir", "working_directory", "workingDirectory", "cwd", "Cwd", "dir_path", "directory")
# What a shell's call may hold when it runs nothing.
_IDLE_KEYS = {*_CWD_KEYS, "description", "session_id", "kind", "security_risk", "summary"}
# A tool that calls any MCP tool: where its arguments keep the server, the tool, and the tool's arguments.
_ENVELOPES = {
    "call_mcp_tool": ("ServerName", "ToolName", "Arguments"),
    "use_mcp_tool": ("server_name", "tool_name", "arguments"),
    "mcp": ("providerIdentifier", "toolName", "args"),
    "callmcptool": ("server", "toolName", "arguments"),
    "call_tool_mcp": ("server", "name", "arguments"),
}
_POLLS = {
    *("bashoutput", "taskoutput", "wait_agent", "read_background_output", "command_status", "read_terminal"),
    *("read_bash", "read_powershell", "read_agent", "awaitshell"),
}
_NOTEBOOKS = {"execute_ipython_cell", "run_ipython", "python"}
_SHELLS = {"sh", "bash", "zsh", "dash", "ash", "ksh"}
_DIFFED = re.compile(r"^diff --git a/.* b/(.*\S)", re.MULTILINE)


def describe(call: Call) -> None:
    """Fill in what a call's name and arguments say, where its reader did not."""
    name = call.name.lower()
    given = call.args = decoded(call.args)
    args: Record = given if isinstance(given, dict) else {}
    inner = _name_mcp(call, name, args)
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
        _describe_shell(call, name, args)
    elif call.files is None:
        if kind in ("edit", "read"):
            _describe_files(call, name, given, args)
        elif _GROUPS.get(name) == "grep":
            call.files = searched_files(args)
        elif kind == "web":
            call.files = fetched_files(call.input)
        elif kind in ("mcp", "other"):
            call.files = files_by_name(call.mcp_tool or call.name, inner)
    waits = name == "process" and args.get("action") in ("poll", "log")
    waits = waits or (name == "manage_task" and args.get("Action") == "status")
    waits = waits or (name == "wait" and "cell_id" in args)
    call.is_poll = call.is_poll or waits or name in _POLLS or (kind == "shell" and _only_waits(name, call, args))


def command_line(command: Any) -> str:
    """A command as a person would type it, from argv or from a string."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    argv = [str(argument) for argument in command]
    if len(argv) == 3 and argv[0].rpartition("/")[2] in _SHELLS and argv[1] in ("-c", "-lc", "-ic"):
        return argv[2]
    return shlex.join(argv)


def patched_by_diff(diff: Any) -> list[str] | None:
    """The files that a git diff changes."""
    return list(dict.fromkeys(_DIFFED.findall(diff))) if isinstance(diff, str) else None


def _name_mcp(call: Call, name: str, args: Record) -> Record:
    """Name an MCP call's server and tool. Returns the arguments that the tool got."""
    server = tool = None
    if name in _ENVELOPES:
        server, tool, inner = (args.get(key) for key in _ENVELOPES[name])
        args = inner if isinstance(inner := decoded(inner), dict) else {}
    elif name.startswith("mcp_") and name not in KINDS:
        # Gemini CLI has one underscore, and takes the server's name to end at the first.
        joint = "__" if name.startswith("mcp__") else "_"
        server, _, tool = call.name[len("mcp") + len(joint) :].partition(joint)
        call.kind = call.kind or "mcp"
    if call.mcp_tool is None and tool is not None:
        call.mcp_server, call.mcp_tool = word(server), word(tool)
    return args


def _describe_shell(call: Call, name: str, args: Record) -> None:
    call.cwd = _folder(call.cwd, next((args[key] for key in _CWD_KEYS if word(args.get(key))), None))
    call.interpreter = call.interpreter or ("python" if name in _NOTEBOOKS else None)
    if call.input is None:
        # A command under a key that is not known must not pass for no command.
        unread = any(value and isinstance(value, str | list) for key, value in args.items() if key not in _IDLE_KEYS)
        call.input_clipped = call.input_clipped or (unread and _GROUPS.get(name) != "job")
    elif call.files is None and "apply_patch" in call.input and "*** Begin Patch" in call.input:
        call.files = patched_files(call.input)


def _describe_files(call: Call, name: str, given: Any, args: Record) -> None:
    call.files = named_files(name, call.kind == "edit", given)
    if call.files and args.keys().isdisjoint(PATH_KEYS):
        call.input = "\n".join(dict.fromkeys(path for path, _ in call.files))
    # The warehouse takes a lone input for the path, which a piece of JSON or of a patch is not.
    elif not call.files and call.kind == "edit" and not re.fullmatch(r"[^\s{]+", call.input or ""):
        call.files = [(UNTOLD, "modify")]


def _only_waits(name: str, call: Call, args: Record) -> bool:
    return not (call.input or "").strip() and (name == "write_stdin" or "keystrokes" in args or "is_input" in args)


def _input(kind: str, given: Any, args: Record) -> str | None:
    if isinstance(given, str):
        return given
    for key in _INPUT_KEYS.get(kind, ()):
        value = args.get(key)
        if isinstance(value, str):
            has_argv = kind == "shell" and isinstance(args.get("args"), list)
            return f"{value} {shlex.join(map(str, args['args']))}".rstrip() if has_argv else value
        if isinstance(value, list) and key == "commands":  # each is a line, or a program with its arguments
            lines = [_input(kind, each, each if isinstance(each, dict) else {}) for each in value]
            return None if None in lines else "\n".join(map(str, lines))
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
