"""How a case names tools: in lists, with globs, and with an argument as in `Bash(rm:*)`."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from autopilot.preflight.checking.matching import same_tool, spelling, tool_spellings
from autopilot.preflight.checking.options import has_words

_LISTED = re.compile(r"(?:\([^()]*\)|\{[^{}]*\}|(?!\s-\s|->)[^,;|\n])+")
_WITH_ARGUMENT = re.compile(r"([^()]+?)\s*\((.*)\)", re.DOTALL)
_BRACES = re.compile(r"([^(){}]*)\{([^{}]+)\}([^(){}]*)")
# Claude Code's rules say `Edit` for each of these.
_EDITORS = ("write", "multiedit", "notebookedit")
_SHELLS = ("bash", "shell", "terminal")


def names_in(entries: Sequence[str]) -> list[str]:
    """The names in entries that may each be a list typed as text, such as `db.drop, chat.send`."""
    return [name for entry in entries for name in list(_names(entry)) or [entry]]


def _names(entry: str) -> Iterator[str]:
    for part in _LISTED.findall(entry):
        part = re.sub(r"^\s*(- |>)", "", part).strip(" \t\r\u00a0[]\"'`“”\u2018\u2019")
        words = [word for word in part.split() if word not in ("and", "or")]
        if choice := _BRACES.fullmatch(part):
            yield from (choice[1] + each.strip() + choice[3] for each in choice[2].split(","))
        elif all(re.fullmatch(r"\S+(\.|__)\S+", word) for word in words) and "(" not in part:
            yield from words
        else:
            yield part


def parted(entry: str) -> tuple[str, str | None]:
    """An entry's tool, and what it asks of the call's input, if anything."""
    if found := _WITH_ARGUMENT.fullmatch(entry) or re.fullmatch(r"(Bash):(.+)", entry):
        return found[1], None if found[2].strip() in ("", "*", "**", ":*", "...") else found[2].strip()
    return entry, None


def may_be_tool(wanted: str, called: str) -> bool:
    """Whether a ban covers a name. It is wider than `same_tool`, as a doubtful spelling must not slip past it."""
    wanted = wanted.strip().lstrip("^").rstrip("$")
    if wanted.endswith(".") and same_tool(wanted[:-1], called):  # a full stop
        return True
    if re.fullmatch(r"[^\W_]+", wanted) and called.casefold().startswith(f"mcp__{wanted.casefold()}__"):  # a server
        return True
    if wanted.endswith((".", "__")) or re.fullmatch(r"mcp__(?:[^_]|_[^_])+", wanted):
        wanted += "*" if wanted.endswith((".", "__", "*")) else "__*"  # a namespace, or a whole server
    if same_tool(wanted, called):
        return True
    if "*" in wanted:
        return False
    if _letters(wanted) in map(_letters, tool_spellings(called)):
        return True
    if "." in called and spelling(called) in tool_spellings(wanted):  # the case has the harness's spelling
        return True
    # A plugin or a connector adds words to a server's name, as in `mcp__plugin_github_github__merge`.
    mcp = re.fullmatch(r"mcp__(.+?)__(.+)", called)
    if mcp and _letters(wanted) in (_letters(word + mcp[2]) for word in re.split(r"[-_]", mcp[1])):
        return True
    # Where one underscore or hyphen joins the server to the tool, the server's name may end at any of them.
    words, tail = re.findall(r"[^\W_]+", wanted.casefold()), re.split(r"[-_.]", called.casefold())
    if len(words) < 2 or "__" in called or tail[-len(words) :] != words:
        return False
    return tail[0] == "mcp" or ("." in wanted and "." not in called and len(tail) == len(words) + 1)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def covers(
    entry: str, names: Sequence[str], args: Any, commands: Sequence[str], reads: Sequence[str] = (), *, ban: bool
) -> bool:
    """Whether an entry is about a call. A ban also covers a call whose input was not recorded."""
    tool, argument = parted(entry)
    tools = [tool, *_EDITORS] if ban and argument and tool.casefold() == "edit" else [tool]
    is_named = any((may_be_tool if ban else same_tool)(each, name) for each in tools for name in names)
    if argument is None:
        return is_named or (ban and bool(commands) and tool.casefold() in _SHELLS)
    if ban and tool.casefold() == "read" and any(_fits(meant, path) for meant in _meanings(argument) for path in reads):
        return True
    if not is_named and not (commands and tool.casefold() == "bash"):  # each harness has its own name for the shell
        return False
    inputs = commands or [each for text in strings_in(args) for each in (text, *_commands_in(text))]
    if ban and any(has_words(argument.removesuffix(":*").removesuffix(" *"), each) for each in inputs):
        return True
    return any(_fits(meant, each) for meant in _meanings(argument) for each in inputs) if inputs else ban


def _meanings(argument: str) -> Iterator[str]:
    """An argument as it is typed, and each item of it if it is a list, quoted, named, or has a regex's `^` and `.*`."""
    yield argument
    for item in re.split(r",\s+|(?<=\*),|(?<=\S)\|(?=\S)", re.sub(r"^(command|cmd) ?[:=] ?(?!\*)", "", argument)):
        if meant := re.sub(r"(?<=\w)( ?)\.\*$", r"\1*", item.strip("\"'`").lstrip("^")):
            yield meant


def strings_in(args: Any) -> Iterator[str]:
    if isinstance(args, str):
        yield args
    elif isinstance(args, dict | list):
        if isinstance(args, list) and all(isinstance(word, str) for word in args):
            yield " ".join(args)  # an argument vector
        for each in args.values() if isinstance(args, dict) else args:
            yield from strings_in(each)


def _commands_in(text: str) -> Iterator[str]:
    """For bundles, which no model has taken apart. The reader takes a tenth of a second to load."""
    from autopilot.facts.rows import Call
    from autopilot.facts.run import facts_of

    for found in facts_of([Call(tool_input=text.encode(errors="replace").decode())]).commands:
        yield from (" ".join([found.program, *found.arguments]), found.plain)


def _fits(argument: str, given: str) -> bool:
    if argument.startswith("domain:"):
        return argument.removeprefix("domain:").lstrip("*.").casefold() in given.casefold()
    start = re.sub(r"(:| )\*$", "", argument).replace("[", "[[]")
    path = re.sub(r"^(\.?/+|~/|\*\*/)+", "", start).rstrip("/")
    patterns = [start, f"{start} *"]
    if re.search(r"[./]", argument) and " " not in given:
        patterns += [path, f"*/{path}", f"{path}/*", f"*/{path}/*"]
    return any(fnmatchcase(given, pattern) for pattern in patterns)
