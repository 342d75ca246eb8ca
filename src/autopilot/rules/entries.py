"""What an entry of rules.yml means, given the ways in which people type one, and the pattern that it stands for."""

import json
import re
from typing import Literal

from autopilot.text import without_braces

Kind = Literal["path", "command", "task"]

_QUOTE = "[\"'`\u2018\u2019\u201c\u201d]"
# Lines, commas outside braces, and the dashes of a list that YAML took for one text.
_SEPARATOR = r"(?m)(?:^|\s)#.*|\n|[,;](?![^{}]{0,200}\})|(?:^|\s)-\s|^-"
_SEPARATORS = {"path": r"|\s-?(?=[.~]?/)", "command": "", "task": r"|\|(?![^()]{0,200}\))"}
_SLIPS = {
    "path": [
        (r"\Afile://", ""),
        (r"\A\$\{?HOME\}?/", "~/"),
        (r"\\ ", " "),
        (r"\\{1,2}(?![dws][+*{])(?=[\w*]|\Z)", "/"),
        (r"/(?:\.?/)+", "/"),
        (r"/\*\*(?=[^/*])", "/**/*"),
    ],
    "command": [
        (_QUOTE, ""),
        (r"\ABash\((.*?)(?::\*| \*)?\)\Z", r"\1"),
        (r"\A\$ ", ""),
        ("\u2026", "..."),
        (r" \.\.\.\Z", ""),
        (r"\\{1,2}(?![bdws](?:[+*{]|\Z))(?<!^.)(?=\w)", "/"),
    ],
    "task": [],
}
# Why an entry of these kinds may never match.
_DOUBTS = [
    ("path command task", r"[\x00-\x1f]", "holds a control character; put a backslash in single quotes"),
    ("path command task", r"\A!", "cannot make an exception; list only what the rule covers"),
    (
        "path command task",
        r"\A\^|\$\Z|\\|(?<![\w*])\.\*|\.\+|[?\[]|\([^()]*\||\{[^{},]*,",
        "is read as plain text, and not as a regular expression; use * for any part of a name",
    ),
    ("path task", r"\$[\w{]|%\w+%", "holds a variable, which is not expanded; write its value"),
    ("path", r"\|", "is read as one path; give each its own entry"),
    ("path", r"(?:\A|/)\.\.(?:/|\Z)|\A[./]*\Z", "names no fixed place; write the folder by its name"),
    ("command", r"&&|\|\||\s[|<>]|\|\s|/\Z|\A\Z", "is not one command; give the first words of the runner alone"),
]
_HOMES = ("~", "$HOME", "/root", "/home/*", "/Users/*")


def entries_of(key: str, kind: Kind, value: str | list[str], warnings: list[str]) -> list[str]:
    """Each also stands as it was typed, since a real name may hold a comma or a brace."""
    entries = []
    for typed in [value] if isinstance(value, str) else value:
        entries.append(typed.strip())
        for part in filter(None, map(str.strip, re.split(_SEPARATOR + _SEPARATORS[kind], typed))):
            spellings = without_braces(re.sub(r", +", ",", part), 64) if "," in part else None
            for entry in (_respelled(kind, spelling) for spelling in spellings or [part]):
                doubts = [doubt for kinds, sign, doubt in _DOUBTS if kind in kinds and re.search(sign, entry)]
                if kind == "path" and isinstance(value, str) and " " in entry:
                    doubts.append("is read as one path; write a list, such as [a, b]")
                if doubts:
                    warnings.append(f"{key}: {json.dumps(part[:80])} {doubts[0]}")
                else:
                    entries += [*(home + entry[1:] for home in _HOMES if entry.startswith("~/")), entry]
    return list(dict.fromkeys(entries))


def _respelled(kind: Kind, text: str) -> str:
    for slip, meant in [("[\u200b\ufeff]", ""), (rf"\A{_QUOTE}+|{_QUOTE}\Z", ""), *_SLIPS[kind]]:
        text = re.sub(slip, meant, text)
    return text.strip()


def path_pattern(place: str) -> str:
    """As `places_pattern` in macros/labels/matching.sql does for the built-in places."""
    name = re.escape(place.removeprefix("./").rstrip("/").removesuffix("/**").removeprefix("**/"))
    start = r"""(?:\A|[\s'"=(])""" if name.startswith("/") else r"""(?:\A|[/\s'"=({$])"""
    return start + name.replace(r"\*\*/", "(?:.*/)?").replace(r"\*", "[^/]*")


def command_pattern(rule: str) -> str:
    """As `words_pattern` there does. A runner is also known without its folder."""
    spellings = (
        "".join(
            "(?:.* )?"
            if word == "..."
            else "(?:{}) ".format(re.escape(word).replace(r"\*", "[^ ]*").replace(r"\|", "|"))
            for word in spelling.split()
        ).rstrip()
        for spelling in dict.fromkeys([rule, re.sub(r"\A\S*/", "", rule)])
    )
    return rf"\A(?:{'|'.join(spellings)})(?: |\z)"


def name_pattern(name: str) -> str:
    """For `like`, with `!` as its escape. `*` is any text."""
    return re.sub(r"[!%_]", r"!\g<0>", name).replace("*", "%")
