"""The files that a tool's arguments name, and what it does to them."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from autopilot.facts.files.patches import patched
from autopilot.ingest.values import Record, objects, word

Files = list[tuple[str, str]]

UNTOLD = "$"  # the path of a file that the log does not name, as the warehouse spells it
PATH_KEYS = (
    *("file_path", "path", "notebook_path", "absolute_path", "filePath", "filename", "file", "target_file"),
    *("filepath", "relative_path", "pathInProject", "TargetFile", "AbsolutePath", "File", "target_notebook"),
)
_LIST_KEYS = ("paths", "file_paths", "files", "edits")
_FOLDER_KEYS = (
    "dir_path",
    "dir",
    "directory",
    "SearchPath",
    "SearchDirectory",
    "TargetDirectories",
    "targetDirectories",
    "target_directories",
)
_GLOB_KEYS = ("glob", "include", "include_pattern", "Includes", "file_pattern")
_SOURCE_KEYS = ("source", "source_path", "src", "old_path", "oldPath", "from")
_DESTINATION_KEYS = ("destination", "destination_path", "dest", "dst", "new_path", "newPath", "target", "to")

# What a word in a tool's name says that it does. The first such word counts.
_VERBS = {
    "write": "write writefile create save",
    "modify": "edit multiedit replace patch update insert append modify apply set str sed format",
    "delete": "delete remove rm unlink",
    "move": "move rename mv",
    "copy": "copy cp",
    "read": "read get view open cat search grep",
    "list": "list ls tree glob find stat exists",
}
_ACTIONS = {verb: action for action, verbs in _VERBS.items() for verb in verbs.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


def named_files(name: str, edits: bool, given: Any) -> Files:
    """Of a tool that is known to read or to edit."""
    args: Record = given if isinstance(given, dict) else {}
    if not edits:  # Gemini CLI's `read_many_files` has only `include`
        return _each(_paths(args) or _values(args, ("include",)), "read")
    if name in ("apply_patch", "applypatch", "patch"):
        patches = [given] if isinstance(given, str) else args.values()
        if files := [file for patch in patches if isinstance(patch, str) for file in patched_files(patch)]:
            return files
    action = _action(_words(name))
    if action in ("move", "copy"):
        sources = _values(args, _SOURCE_KEYS) or _paths(args)
        destinations = _values(args, _DESTINATION_KEYS) or [UNTOLD]
        return _each(sources, "delete" if action == "move" else "read") + _each(destinations, "write")
    return _each(_paths(args), action if action in ("write", "delete") else "modify")


def searched_files(args: Record) -> Files:
    """The places that a search opens. A glob counts where it names a folder or the start of a file."""
    places = _paths(args) + _values(args, _FOLDER_KEYS) or ["."]
    globs = [glob for glob in _values(args, _GLOB_KEYS) if not re.fullmatch(r"!.*|(?:\*\*/)?[*{][^/]*", glob)]
    return _each(places + [glob if glob[0] == "/" else f"{places[0].rstrip('/')}/{glob}" for glob in globs], "read")


def fetched_files(url: str | None) -> Files | None:
    """Of a tool for the web, which a `file:` URL points at the disk."""
    found = re.match(r"(?i)file://(?:localhost)?(/[^?#]*)", url or "")
    return [(unquote(found[1]), "read")] if found else None


def files_by_name(name: str, args: Record) -> Files:
    """Of an MCP tool or an unknown one. No list could hold every server's tools, so the words of the name decide."""
    words = _words(name)
    action = _action(words)
    only_names = action == "list" or words[-2:] == ("file", "info") or (action == "write" and "directory" in words)
    if only_names or "method" in args:  # an HTTP request has a `path` too
        return []
    if action in (None, "read") or args.get("dryRun") is True:
        return _each(_paths(args), "read")
    is_about_files = not {"file", "files", "directory"}.isdisjoint(words) or name.endswith("apply_patch")
    if not is_about_files and not _paths(args):
        return []
    if action in ("move", "copy") and not is_about_files and not _values(args, _DESTINATION_KEYS):
        return _each(_paths(args), "modify")  # such as `rename_symbol`
    files = named_files("apply_patch" if name.endswith("apply_patch") else name, True, args)
    return files or [(UNTOLD, "modify")]


def patched_files(patch: str) -> Files:
    files = []
    for file in (file for file in patched(patch) if file.path):
        files += [(file.path, "delete"), (file.moved_to, "write")] if file.moved_to else [(file.path, file.action)]
    return files


@lru_cache(maxsize=1024)
def _words(name: str) -> tuple[str, ...]:
    return tuple(found.lower() for found in _WORD.findall(name))


def _action(words: tuple[str, ...]) -> str | None:
    verbs = [found for found in words if found in _ACTIONS]
    if len(verbs) > 1 and verbs[0] in ("search", "find"):  # and replace
        del verbs[0]
    return _ACTIONS[verbs[0]] if verbs else None


def _values(args: Record, keys: tuple[str, ...]) -> list[str]:
    if args.keys().isdisjoint(keys):
        return []
    given = [args[key] for key in keys if key in args]
    return [
        found for value in given for item in (value if isinstance(value, list) else [value]) if (found := word(item))
    ]


def _paths(args: Record) -> list[str]:
    if args.keys().isdisjoint(_LIST_KEYS):
        return _values(args, PATH_KEYS)
    listed = [path for key in _LIST_KEYS for item in objects(args.get(key)) for path in _values(item, PATH_KEYS)]
    return _values(args, PATH_KEYS) + _values(args, _LIST_KEYS[:-1]) + listed


def _each(paths: list[str], action: str) -> Files:
    return [(path, action) for path in dict.fromkeys(paths)]
