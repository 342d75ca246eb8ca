"""SWE-agent's actions: one line of text, whose first word is either one of its tools or a program."""

import re

from autopilot.ingest.model import Call

# Only these are its own. Any other first word, `find` or `grep` too, starts a shell command.
_TOOLS = {
    *("str_replace_editor", "edit", "create", "insert", "open", "goto", "scroll_up", "scroll_down"),
    *("find_file", "search_dir", "search_file", "set_cursors", "filemap", "submit", "exit_forfeit"),
}
_WORD = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")


def action_call(action: str, open_file: str | None = None) -> Call:
    action = action.strip()
    name, *words = [
        found[found.lastindex or 0] for found, _ in zip(_WORD.finditer(action), range(3), strict=False)
    ] or [""]
    if name not in _TOOLS:
        return Call("bash", {"command": action})
    first, second = [*words, None, None][:2]
    args: dict[str, str | None] = {"action": action}
    if name == "str_replace_editor":
        args |= {"command": first, "path": second}
    elif name in ("create", "open", "filemap"):
        args["path"] = first
    elif name in ("find_file", "search_dir", "search_file"):
        args |= {"pattern": first, "path": second}
    elif name in ("edit", "insert", "goto", "scroll_up", "scroll_down"):
        args["path"] = open_file
    return Call(name, {key: value for key, value in args.items() if value is not None})
