"""The shell scripts behind a target of a Makefile, or a task in a `package.json`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase

import orjson

from autopilot.facts.files.record import File
from autopilot.facts.texts import UNTOLD

_SETTING = re.compile(r"(?:export +|override +)?([\w.]+) *(\+|[:?!]{0,2})= *(.*)")
_RULE = re.compile(r"([^\s:=#][^:=#]*)::? *([^;#]*)(?:;(.*))?")
_REFERENCE = re.compile(r"\$(?:\(([^()]*)\)|\{([^{}]*)\}|([^({]))")
_SHELL_FUNCTION = re.compile(r"\$[({]shell +((?:[^(){}]|\([^()]*\)|\{[^{}]*\})*+)[)}]")
_BUILT_IN = {"MAKE": "make", "CC": "cc", "CXX": "g++", "RM": "rm -f", "AR": "ar", "CURDIR": "."}
_PAIR = re.compile(r'"([\w:.-]+)"\s*:\s*("(?:[^"\\\n]|\\.)*+")')
_ON_INSTALL = ("preinstall", "install", "postinstall", "prepare")


def makefile_text(file: File) -> str:
    return file.whole or (file.is_own and file.text) or "\n".join(file.put_in())


def recipes(file: File, words: list[str], included: str = "") -> list[str]:
    is_whole = bool(file.whole or (file.is_own and file.text))
    text = f"{makefile_text(file)}\n{included}".replace("\\\n", " ")
    variables, scripts = {**_BUILT_IN}, _SHELL_FUNCTION.findall(text)
    rules: dict[str, tuple[list[str], list[str]]] = {"": ([], [])}
    targets = [""]
    for line in text.split("\n"):
        if line.startswith("\t"):
            for target in targets[:50]:
                rules[target][1].append(line)
        elif setting := _SETTING.match(line):
            name, operator, value = setting.groups()
            scripts += [value] * (operator == "!")
            variables[name] = f"{variables.get(name, '')} {value}"[:5_000] if operator == "+" else value
        elif rule := _RULE.match(_expanded(line, variables)):
            targets = rule[1].split()
            for target in targets[:50]:
                needed, lines = rules.setdefault(target, ([], []))
                needed += rule[2].split()
                lines += [rule[3]] if rule[3] else []
    variables |= {name: value for name, equals, value in (word.partition("=") for word in words) if equals}
    first = [target for target in rules if target and target[0] != "." and "%" not in target][:1]
    wanted = [word for word in words if "=" not in word] or variables.get(".DEFAULT_GOAL", "").split() or first
    wanted = ["", *wanted] if is_whole and not any("$" in word for word in wanted) else [*rules]
    done: set[str] = set()
    while wanted:
        target = wanted.pop()
        for name in [target] if target in rules else [name for name in rules if "%" in name][:50]:
            if name not in done:
                done.add(name)
                needed, lines = rules[name]
                automatic = {"@": target, "<": "".join(needed[:1]), "^": " ".join(needed[:200])}
                scripts[:0] = [_expanded(line, variables | automatic).lstrip("\t @+-") for line in lines]
                wanted += needed
    return scripts


def _expanded(line: str, variables: dict[str, str]) -> str:
    def value(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2] or reference[3] or ""
        # make gives a variable that is not set no value, unless the environment has one.
        return "\x02" if name == "$" else variables.get(name, f"{UNTOLD}\x02{name if name.isidentifier() else 'value'}")

    for _ in range(8):
        if "$" not in line or len(line) > 20_000:
            break
        line = _REFERENCE.sub(value, line)
    return line.replace("$", f"{UNTOLD}$").replace("\x02", "$")


def package_scripts(file: File, words: list[str]) -> list[str]:
    """Those that npm runs, given these operands."""
    name = next((word for word in words if word not in ("run", "run-script")), "install")
    name = {"t": "test", "i": "install", "ci": "install"}.get(name, name) if words[:1] != ["run"] else name
    return scripts_named(file, _ON_INSTALL if name == "install" else (f"pre{name}", name, f"post{name}"))


def scripts_named(file: File, names: Sequence[str]) -> list[str]:
    scripts: dict[str, str] = {}
    for name, quoted in _PAIR.findall(_scripts_part(file)):
        with suppress(orjson.JSONDecodeError):
            scripts[name] = orjson.loads(quoted)
    return [script for pattern in names for name, script in scripts.items() if fnmatchcase(name, pattern)]


def _scripts_part(file: File) -> str:
    text = file.whole or "\n".join([file.text or "", *file.put_in()])
    start = re.search(r'"scripts"\s*:\s*\{', text) if file.whole else None
    body = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|[^"}])*+').match(text, start.end()) if start else None
    return body[0] if body else "" if file.whole else text
