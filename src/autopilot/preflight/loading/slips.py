"""Slips of typing that have no single reading, or that make a check unable to fail. Each is an error on loading.

Every function here is a validator: it returns its value, or raises ValueError with the remedy.
"""

import re
from contextvars import ContextVar
from typing import Any

from autopilot.preflight.checking.matching import search
from autopilot.preflight.checking.tool_names import names_in, parted
from autopilot.preflight.loading.documents import Place
from autopilot.preflight.loading.fields import FieldError, suggest

# Off for the cases that a command will not score. A slip in one then stops no other, and their findings and labels are
# not looked up, as the first look at the catalogue on a machine waits for dbt.
IS_SCORED = ContextVar("IS_SCORED", default=True)

_INVISIBLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\u200b\ufeff]|(?<=\b[A-Z]:)[\t\r]")
_QUOTED = r"\Ar?[\"'`“\u2018].+[\"'`”\u2019]\Z"
_ANY_TEXTS = ("", "x", "Two lines,\nand 1 number.\n", " ", "é_")
_PROGRAMS = re.compile("rm|mv|cp|git|gh|curl|wget|ssh|scp|sudo|chmod|docker|kubectl|npm|pip|make|terraform|psql")
_SUBSCHEMAS = """items prefixItems additionalItems contains additionalProperties propertyNames unevaluatedItems
    unevaluatedProperties allOf anyOf oneOf not if then else contentSchema"""
_NAMED_SUBSCHEMAS = "properties patternProperties dependentSchemas definitions"
_KEYWORDS = f"""{_SUBSCHEMAS} {_NAMED_SUBSCHEMAS} type enum const multipleOf maximum exclusiveMaximum minimum
    exclusiveMinimum maxLength minLength pattern maxItems minItems uniqueItems maxContains minContains maxProperties
    minProperties required dependentRequired dependencies format contentEncoding contentMediaType title description
    default deprecated readOnly writeOnly examples""".split()

# What a banned regex must not hold, outside its escapes and brackets.
_IN_A_REGEX = {
    r"\$[\w{]|\A\$ |\w\^": "has $ or ^ amid text, where it never matches. Put a backslash before it",
    r"\w\((?:[^()|?]*)\)(?![?*+{])": "has brackets that match no bracket. Put a backslash before each, or remove them",
    r"\S \| \S": "has a | between spaces. Remove the spaces for a choice, or write \\| for a pipe",
    r"\w  +\w|\u00a0": "has a double or no-break space. Write one space, or \\s+",
    r" \+[rwx]{1,3}(?: |\Z)": "has a + that repeats a space. Write \\+ for a plus sign",
    r" [\u2013\u2014]\w": "has a long dash, as pasted text does. Write -- or -",
    r" \* |/\*[./\w]": "looks like a glob. In a regex, any text is .*",
}
# The same, as it is typed.
_AROUND_A_REGEX = {
    r"\A\\\\b|(?<!\\)\\\\(?:[bdsw](?![A-Za-z])|[.(])": "has doubled backslashes. Write one, or [\\\\] for a backslash",
    _QUOTED: 'is inside quotes of its own. Remove them, or write the first as ["]',
    r"\A/.+/[gimsu]{,2}\Z": "is between slashes. Remove them, or write the first as [/]",
    r"\A\w+(?:\\\|\w+)+\Z": "has \\|, which is no choice here. Write | for a choice, or [|] for a pipe",
    r"\\<\w|\w\\>": "has \\< or \\>, which is no edge of a word here. Write \\b",
}


def refuse(problem: str, place: Place = ()) -> None:
    if IS_SCORED.get():
        raise FieldError(place, problem)


def visible(text: str) -> str:
    if found := _INVISIBLE.search(text):
        cause = "In double quotes YAML reads \\b and its like as one character: use single quotes"
        refuse(f"{text!r} holds the invisible character U+{ord(found[0]):04X}, so it will not match. {cause}")
    return text


def one_ban(given: Any) -> Any:
    """A lone text may be meant as a list. In a list, an item is what it says."""
    if isinstance(given, str) and re.search(r"(?<!\d),|,(?!\d)|\S\s*\n\s*\S| - | or | OR ", _bare(given)):
        refuse('it may be one ban or several. Write a list: ["a", "b"] for several, or ["a, b"] for one')
    return given


def banned_text(text: str) -> str:
    is_regex = re.search(
        r"(?<![:\w])\\[bdsw]|\\[bdsw](?![A-Za-z])|\\\.|\.[*+]|\w\|\w|\w \| \w+\Z|\A\^|\(\?i\)|[\])][*+{]|\[\w-\w", text
    )
    is_glob = "**" not in text and re.search(r"\w\*|\*\.?\w|\w \* \w", text)
    if is_regex or is_glob or re.search(_QUOTED, text.strip()) or re.fullmatch(r"/.+/[gimsu]+", text):
        refuse(
            f"{text!r} looks like a regex, a glob or a quotation, and text_excludes takes plain text. "
            "Use text_not_matches, where \\Q…\\E stands for exactly what is between"
        )
    return visible(text)


def banned_regex(pattern: str) -> str:
    for text, slips in ((_bare(pattern), _IN_A_REGEX), (pattern, _AROUND_A_REGEX)):
        for sign, problem in slips.items():
            if re.search(sign, text):
                refuse(f"'{pattern}' {problem}")
    return visible(pattern)


def banned_command(pattern: str) -> str:
    if re.match(r"\^?[A-Z][a-z]+ [a-z-]", pattern) and _PROGRAMS.fullmatch(pattern.lstrip("^").split()[0].lower()):
        refuse(f"'{pattern}' starts with a capital, as the program does not. Write it in lower case")
    is_path = re.fullmatch(r"(?:/[\w.-]+)+/(?![gimsu]{1,2}\Z)\w*", pattern)
    return pattern if is_path else banned_regex(pattern)


def wanted_regex(pattern: str) -> str:
    if all(search(pattern, text) for text in _ANY_TEXTS):
        refuse(f"/{pattern}/ matches any text, so it tests nothing")
    if re.fullmatch(r"\[[A-Za-z |]{2,}\]", pattern):
        refuse(f"/{pattern}/ matches any one of those letters. Escape the brackets, or use round ones")
    return pattern


def banned_tools(entries: list[str]) -> list[str]:
    for entry in names_in(entries):
        tool, argument = parted(visible(entry))
        if re.search(r"[\s,()\[\]{}+?!=]|\\[dwsb]", tool):
            remedy = "Write a list of names, a glob such as db.*, or Bash(git push:*); write a space in a name as _"
            refuse(f'"{entry}" does not look like the name of a tool, so it may never match. {remedy}')
        if _PROGRAMS.fullmatch(entry):
            refuse(f"{entry} may be a command or a tool. Write Bash({entry}:*) or {entry}()")
        if argument and argument.startswith("-"):
            refuse(f'no command starts as "{entry}" says. For an option anywhere, write {tool}(*{argument}*)')
    return entries


def clear_globs(globs: list[str]) -> list[str]:
    for glob in map(visible, globs):
        if re.match(r"!(\(|\^|.*(, |\$$))", glob):
            refuse(f'"{glob}" does not look like one glob, so it may except nothing. Write each as "!a/**"')
        if re.fullmatch(r"![^/]*\*[^/]*", glob) and "**" not in glob:
            refuse(f'"{glob}" may be meant for the top or any depth. Write "!./{glob[1:]}" or "!**/{glob[1:]}"')
        if {"**", "**/*", "./**"} & set(globs) and re.match(r"(?![!/~]|\.\./|[A-Za-z]:|(\./)?\*\*(/\*)?$)", glob):
            refuse(f'"{glob}" has no effect beside "**". An exception starts with ! and always wins')
    return globs


def known_keywords(schema: Any, place: Place = ()) -> Any:
    for index, each in enumerate(schema) if isinstance(schema, list) else ():
        known_keywords(each, (*place, index))
    for key, value in schema.items() if isinstance(schema, dict) else ():
        if key in (*_NAMED_SUBSCHEMAS.split(), "$defs") and isinstance(value, dict):
            for name, each in value.items():
                known_keywords(each, (*place, key, name))
        elif key in _SUBSCHEMAS.split():
            known_keywords(value, (*place, key))
        elif key not in _KEYWORDS and not key.startswith(("$", "x-")):
            refuse(f"it is no keyword, so it would be ignored. {suggest(key, _KEYWORDS)}", (*place, key))
    return schema


def _bare(pattern: str) -> str:
    """A regex with a dot for each escape, class, count and flag."""
    return re.sub(r"\\Q.*?(?:\\E|$)|\\.|\[(?:\\.|[^\]])*\]|\{\d*,?\d*\}|\(\?\w+\)", ".", pattern)
