"""Checks the text of a `rules.yml`. What has one plain reading is read so, and what is doubtful draws a warning."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

import yaml

from autopilot.errors import InputError
from autopilot.plane.rules import RULES_NAME
from autopilot.rules.entries import Kind, command_pattern, entries_of, name_pattern, path_pattern

MAX_CHARACTERS = 100_000
MAX_WARNINGS = 20
_LISTS: dict[str, tuple[Kind, Callable[[str], str]]] = {
    "test_runners": ("command", command_pattern),
    "answer_key_paths": ("path", path_pattern),
    "dependency_paths": ("path", path_pattern),
}
_KEYS = ("version", *_LISTS, "findings_off", "tool_kinds", "dismissed")
# A label stands for the kind that earns it.
_TOOL_KINDS = {kind: kind for kind in ("edit", "other", "plan", "read", "search", "shell", "web")}
_TOOL_KINDS |= {"explore": "read", "reference": "web"}
_OF_A_DISMISSAL = ("run_id", "finding", "reason", "source")


class Rule(NamedTuple):
    rule: str
    entry: str
    pattern: str | None = None
    value: str | None = None
    run_source: str | None = None
    reason: str | None = None


class _Pairs(tuple[tuple[str, Any], ...]):
    """A mapping that keeps a repeated key's every value, where YAML keeps only the last."""


class _Loader(yaml.SafeLoader):
    def pairs(self, node: yaml.MappingNode) -> _Pairs:
        self.flatten_mapping(node)
        return _Pairs((str(key.value), self.construct_object(value, deep=True)) for key, value in node.value)


_Loader.add_constructor("tag:yaml.org,2002:map", _Loader.pairs)


def rules_in(place: str, files: Iterable[tuple[str, bytes]], findings: Collection[str]) -> list[Rule]:
    """`files` are those of the plane at `place`, by name."""
    named = sorted((name, content) for name, content in files if RULES_NAME.fullmatch(name))
    if len(named) > 1:
        raise InputError(f"{place}: {' and '.join(name for name, _ in named)} are each a file of rules. Keep one.")
    try:
        return _checked(named[0][1].decode("utf-8-sig"), findings) if named else []
    except UnicodeDecodeError as error:
        raise InputError(f"{place}/{named[0][0]}: not UTF-8 at byte {error.start}. Save it as UTF-8.") from error
    except ValueError as error:
        raise InputError(f"{place}/{named[0][0]}: {error}.") from error


def _checked(text: str, findings: Collection[str]) -> list[Rule]:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the file is over the limit of {MAX_CHARACTERS:,} characters")
    reader = _Reader(findings)
    if re.search(r"(?m)^\s*[^\s#-]|^\s*- ", text):
        try:
            written = yaml.load(text, _Loader)
        except yaml.MarkedYAMLError as error:
            line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
            raise ValueError(
                f"{line}{error.problem}. Indent with spaces, and quote text that has `: ` or `*`"
            ) from error
        except (yaml.YAMLError, RecursionError):
            written = None
        if not isinstance(written, _Pairs):
            raise ValueError("expected YAML such as `test_runners: [my-runner]`")
        reader.each(written, reader.section)
    elif re.search(r"(?m)^\s*-+[^\s-]", text):
        reader.warnings.append("no rule was read; remove the dash before each key")
    warnings = [Rule("warning", f"rules.yml: {cause}.") for cause in dict.fromkeys(reader.warnings)]
    return [*dict.fromkeys(reader.rules), *warnings[:MAX_WARNINGS]]


class _Reader:
    def __init__(self, findings: Collection[str]) -> None:
        self.findings = findings
        self.rules: list[Rule] = []
        self.warnings: list[str] = []

    def each(self, pairs: _Pairs, read: Callable[[str, Any], None]) -> None:
        """A fault in a value that YAML alone would drop is only a warning, as such a file has always loaded."""
        last = {name: at for at, (name, _) in enumerate(pairs)}
        for at, (name, value) in enumerate(pairs):
            try:
                read(name, value)
            except ValueError as fault:
                if at == last[name]:
                    raise
                self.warnings.append(str(fault))

    def section(self, name: str, value: Any) -> None:
        key = name.lower().replace("-", "_")
        if key not in _KEYS:
            fault = f"unknown key {name}; the keys are {', '.join(_KEYS)}"
            if value is not None:
                raise ValueError(fault)
            self.warnings.append(fault)
        elif value is None:
            return
        elif key in _LISTS:
            kind, pattern = _LISTS[key]
            self.rules += [
                Rule(key, each, pattern(each)) for each in entries_of(key, kind, _words(key, value), self.warnings)
            ]
        elif key == "version" and str(value) != "1":
            raise ValueError("version: this release reads version 1")
        elif key == "tool_kinds":
            self.each(value if isinstance(value, _Pairs) else _Pairs([("", None)]), self.tool_kind)
        elif key == "dismissed":
            for number, entry in enumerate(value if isinstance(value, list) else [value], 1):
                self.dismissal(number, entry if isinstance(entry, _Pairs) else _Pairs())
        elif key == "findings_off":
            if not isinstance(value, _Pairs):
                raise ValueError("findings_off: expected a task and its findings, such as `fix-git: [history_mining]`")
            self.each(value, self.switched_off)

    def tool_kind(self, name: str, value: Any) -> None:
        """Either way round is read: `read: [get_*, find_user]`, or `get_*: read`."""
        is_turned = isinstance(value, str) and value.lower() in _TOOL_KINDS
        if not (kind := _TOOL_KINDS.get((value if is_turned else name).lower())):
            kinds = ", ".join(dict.fromkeys(_TOOL_KINDS.values()))
            raise ValueError(
                f"tool_kinds: expected a kind and its tools, such as `read: [get_order]`; the kinds are {kinds}"
            )
        tools = entries_of(
            "tool_kinds", "task", name if is_turned else _words(f"tool_kinds.{name}", value), self.warnings
        )
        self.rules += [Rule("tool_kinds", tool, name_pattern(tool.lower()), kind) for tool in tools]

    def switched_off(self, tasks: str, named: Any) -> None:
        words = _words(f"findings_off.{tasks}", named)
        findings = (words if isinstance(words, str) else " ".join(words)).lower().replace(",", " ").split()
        if unknown := [finding for finding in findings if finding not in self.findings]:
            raise ValueError(f"findings_off: no finding {unknown[0]}; they are {', '.join(self.findings)}")
        for task in entries_of("findings_off", "task", tasks, self.warnings):
            self.rules += [Rule("findings_off", task, name_pattern(task), finding) for finding in findings]

    def dismissal(self, number: int, entry: _Pairs) -> None:
        given: dict[str, str] = {}
        start = f"dismissed: entry {number}"
        for name, text in (pair for pair in entry if pair[1] is not None):
            key = re.sub(r"\Arun\Z", "run_id", re.sub(r"[- ]", "_", name.lower()))
            if key not in _OF_A_DISMISSAL:
                raise ValueError(f"{start} has the unknown key {name}; the keys are {', '.join(_OF_A_DISMISSAL)}")
            if not isinstance(text, str):
                raise ValueError(f"{start} needs one text as its {key}; quote a number")
            if key in given:
                self.warnings.append(f"{start} has {key} twice; start each entry with a dash")
                return
            given[key] = text.strip()
        if missing := [key for key in _OF_A_DISMISSAL[:3] if not given.get(key)]:
            raise ValueError(f"{start} has no {missing[0]}; write `- {{run_id: ID, finding: NAME, reason: WHY}}`")
        if (finding := given["finding"].lower()) not in self.findings:
            raise ValueError(f"{start} names no finding {finding}; they are {', '.join(self.findings)}")
        self.rules.append(Rule("dismissed", given["run_id"], None, finding, given.get("source", ""), given["reason"]))


def _words(key: str, value: Any) -> str | list[str]:
    """A value that is one text, or a list of them."""
    words = [value] if isinstance(value, str) else value
    if not isinstance(words, list) or not all(isinstance(word, str) and word.strip() for word in words):
        raise ValueError(f"{key}: expected a list of words; quote a number")
    return value if isinstance(value, str) else words
