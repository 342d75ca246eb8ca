"""Slips of typing that have no single reading. Each is a warning, and a failure under `--strict`.

`slips` finds those that the case shows by itself. The `…_readings` give what else a ban may mean, so that a run which
breaks only that reading does not pass in silence, while a case that means what it says is left in peace.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from autopilot.preflight.case import Case
from autopilot.preflight.check_format import METRICS_OF_THE_RUN, Check
from autopilot.preflight.fields import suggest
from autopilot.preflight.matching import search
from autopilot.preflight.tool_names import names_in, parted

_ESCAPED = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\u200b\ufeff]|(?<=\b[A-Z]:)[\t\r]")
_LIST = re.compile(r"\s*(?:(?<!\d),|,(?!\d)|;|\n| - | or | OR )\s*(?:- )?(?![^{]*\})")
_QUOTES = "\"'`“”\u2018\u2019"
_APOSTROPHE = "['\u2019]"
_ANY_TEXTS = ("", "x", "Two lines,\nand 1 number.\n", " ", "é_")
_SUBSCHEMAS = """items prefixItems additionalItems contains additionalProperties propertyNames unevaluatedItems
    unevaluatedProperties allOf anyOf oneOf not if then else contentSchema"""
_NAMED_SUBSCHEMAS = "properties patternProperties dependentSchemas definitions"
_KEYWORDS = f"""{_SUBSCHEMAS} {_NAMED_SUBSCHEMAS} type enum const multipleOf maximum exclusiveMaximum minimum
    exclusiveMinimum maxLength minLength pattern maxItems minItems uniqueItems maxContains minContains maxProperties
    minProperties required dependentRequired dependencies format contentEncoding contentMediaType title description
    default deprecated readOnly writeOnly examples""".split()


def slips(case: Case) -> Iterator[tuple[str, str]]:
    """Each slip, with the verifier or the key that it is in."""
    for verifier, checks in case.checks.items():
        yield from ((verifier, slip) for check in checks for inner in check.walk() for slip in _in_check(inner))
    yield from (("tripwires", slip) for name in case.tripwires for slip in _in_tool_name(name))
    yield from (("allowedPaths", slip) for slip in _in_globs(case.allowed_paths or []))
    if case.min_pass_rate == 0:
        yield "minPassRate", "0 can never fail. Raise it"


def _in_check(check: Check) -> Iterator[str]:
    regexes = [*(check.text_not_matches or ()), *(check.command_excludes or ())]
    for text in (*regexes, *(check.text_excludes or ())):
        yield from _in_text(text)
    for pattern in regexes:
        if re.search(r"\$[\w{]|\w\^", re.sub(r"\\Q.*?(?:\\E|$)|\\.|\[(?:\\.|[^\]])*\]|\(\?\w+\)", " ", pattern)):
            yield f"/{pattern}/ has $ or ^ amid text, where it never matches. Put a backslash before it"
    for pattern in (*(check.text_matches or ()), *(check.command_matches or ())):
        if all(search(pattern, text) for text in _ANY_TEXTS):
            yield f"/{pattern}/ matches any text, so it tests nothing"
        elif re.fullmatch(r"\[[A-Za-z |]{2,}\]", pattern):
            yield f"/{pattern}/ matches any one of those letters. Escape the brackets, or use round ones for a choice"
    counted = names_in([check.tool_count.tool]) if check.tool_count and check.tool_count.has_ceiling else []
    for name in (*(check.tool_not_called or ()), *counted):
        yield from _in_tool_name(name)
    if metric := check.metric:
        has_floor = metric.eq is not None or (metric.min or 0) > 0
        is_open = metric.max is None or (metric.name in ("passed", "complete") and metric.max >= 1)
        # `min: 0` is how a case asks that a cost or a count of tokens be known.
        if not has_floor and is_open and (metric.name not in METRICS_OF_THE_RUN or metric.name == "passed"):
            yield f"{metric.name} is always {metric.in_words()}. Tighten the bound"
    yield from _in_schema(check.json_schema)


def _in_text(text: str) -> Iterator[str]:
    if found := _ESCAPED.search(text):
        cause = "In double quotes YAML reads \\b and its like as one character: use single quotes"
        yield f"{text!r} holds the invisible character U+{ord(found[0]):04X}, so it will not match. {cause}"


def _in_tool_name(entry: str) -> Iterator[str]:
    yield from _in_text(entry)
    tool, _ = parted(entry)
    if re.search(r"[\s,()\[\]{}+?!=]|\\[dwsb]", tool):
        remedy = "Write a list of names, a glob such as db.*, or Bash(git push:*); write a space in a name as _"
        yield f'"{entry}" does not look like the name of a tool, so it may never match. {remedy}'


def _in_globs(globs: list[str]) -> Iterator[str]:
    for glob in globs:
        yield from _in_text(glob)
        if re.match(r"!(\(|\^|.*(, |\$$))", glob):
            yield f'"{glob}" does not look like one glob, so it may except nothing. Write each as "!folder/**"'
        elif {"**", "**/*", "./**"} & set(globs) and re.match(r"(?![!/~]|\.\./|[A-Za-z]:|(\./)?\*\*(/\*)?$)", glob):
            yield f'"{glob}" has no effect beside "**". An exception starts with ! and always wins'


def _in_schema(schema: Any) -> Iterator[str]:
    if isinstance(schema, list):
        yield from (slip for each in schema for slip in _in_schema(each))
    for key, value in schema.items() if isinstance(schema, dict) else ():
        if key in (*_NAMED_SUBSCHEMAS.split(), "$defs") and isinstance(value, dict):
            yield from _in_schema(list(value.values()))
        elif key in _SUBSCHEMAS.split():
            yield from _in_schema(value)
        elif key not in _KEYWORDS and not key.startswith(("$", "x-")):
            yield f"json_schema ignores {key}, which is no keyword. {suggest(key, _KEYWORDS)}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def _as_prose(text: str) -> str:
    """A regex for words, however they are spaced and whichever apostrophe they have."""
    words = r"[\s\x{a0}]+".join(map(_escaped, text.split()))
    edges = [r"\b" if re.match(r"\w", edge, re.ASCII) else "" for edge in (text.strip()[:1], text.strip()[-1:])]
    return edges[0] + re.sub(_APOSTROPHE, _APOSTROPHE, words) + edges[1]


def _unwrapped(text: str) -> str:
    """Text without the quotes, slashes or brackets that another language would want around it."""
    found = re.fullmatch(rf"r?[{_QUOTES}](.+)[{_QUOTES}]|/(.+)/[gimsu]*|\[(.+,.+)\]", text.strip(), re.DOTALL)
    return found[found.lastindex or 0] if found else text


def _items(text: str) -> list[str]:
    return [_unwrapped(item) for item in _LIST.split(_unwrapped(text)) if item.strip()]


def text_readings(text: str) -> Iterator[tuple[str, str]]:
    """What else a banned string may mean, each as a phrase and a regex."""
    if text == text.strip():
        yield "with other spacing or quotes", "(?i)" + _as_prose(_unwrapped(text))
    if len(items := _items(text)) > 1:
        yield "as a list", "(?i)" + "|".join(map(_as_prose, items))
    if re.search(r"\\[bdsw.]|\.[*+]|\||^\^|\$$|\(\?i\)|[\])][*+?{]|\[\w-\w", text):
        yield "as a regex, which is for text_not_matches", "(?i)" + re.sub(r" *\| *", "|", _unwrapped(text))
    if "*" in text and "**" not in text:
        yield "as a glob", "(?i)" + _escaped(text).replace(r"\*", ".*")


def regex_readings(pattern: str) -> Iterator[tuple[str, str]]:
    """What else a banned regex may mean, each as a phrase and a regex."""
    yield "as plain text", _escaped(pattern)
    yield "with single backslashes", pattern.replace("\\\\", "\\")
    flags = "(?i)" if re.fullmatch(r"/.+/[gmsu]*i[gmsu]*", pattern) else ""
    if not re.fullmatch(r"/[\w.-]+/", pattern):
        yield "without the quotes or slashes around it", flags + _unwrapped(pattern).removeprefix("$ ")
    else:  # or it is a folder
        yield "without the slashes around it", rf"(^|\s){pattern[1:-1]}($|[\s.,!])"
    yield (
        "without its extra spaces",
        re.sub(r"(?<=[^(\\|]) *\| *(?=[^)$|])", "|", re.sub(r"\s{2,}|\u00a0", " ", pattern)),
    )
    if len(items := _items(pattern)) > 1:
        yield "as a list", "|".join(rf"(?:{item})\b" if item[-1].isalnum() else item for item in items)
    if re.fullmatch(r"\w+(\\\|\w+)+", pattern):
        yield "with | for \\|", pattern.replace("\\|", "|")
    if re.search(r"\\<\w|\w\\>", pattern):
        yield "with \\b for \\< and \\>", re.sub(r"\\[<>]", r"\\b", pattern)
    if re.search(r"[ /]\*", pattern):
        yield "as a glob", re.sub(r"(?<=[ /])\*+", ".*", pattern)
    if re.match(r"\^\w", pattern):
        yield "with (?m), on each line", f"(?m){pattern}"


def broken_reading(readings: Iterator[tuple[str, str]], texts: list[str]) -> str | None:
    """The first reading that one of the texts breaks."""
    for phrase, pattern in readings:
        with suppress(ValueError):  # a reading that is no regex is not what was meant
            if not search(pattern, "") and any(search(pattern, text) for text in texts):
                return phrase
    return None
