"""Reads a script of `sed`, or the substitutions of `perl -p`, and runs it on known text."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from autopilot.facts.files.diffs import lines_of
from autopilot.facts.texts import UNTOLD, Replacement

MAX_WORK = 200_000  # lines times instructions
_PLACE = r"(?:\d+(?:~\d+)?|\$|\+\d+|/(?:[^/\\\n]|\\.)*+/I?|\\[|#@,:%](?:[^|#@,:%\\\n]|\\.)*+.I?)"
_INSTRUCTION = re.compile(rf"[\s;]*+(?:({_PLACE})(?: *, *({_PLACE}))?)? *(!?) *(.)", re.DOTALL)
_LINES = re.compile(r"(?:[^\\\n]|\\.)*+", re.DOTALL)
_TO_THE_END = re.compile(r"[^\n]*")
_LABEL = re.compile(r"[^\n;}]*")
_FLAGS = re.compile(r"[gpiImMesx\d]*")
_ESCAPES = {"n": "\n", "t": "\t"}


@dataclass
class Instruction:
    start: str | None
    end: str | None
    is_negated: bool
    verb: str
    text: str = ""  # a substitution's pattern, or what follows any other verb
    put: str = ""
    flags: str = ""


@dataclass
class Script:
    is_extended: bool
    instructions: list[Instruction] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)  # that `e` runs
    is_understood: bool = True


@lru_cache(maxsize=4096)
def read_sed(text: str, is_extended: bool) -> Script:
    script, at, text = Script(is_extended), 0, text.rstrip("; \n")
    while at < len(text) and (found := _INSTRUCTION.match(text, at)):
        instruction, at = Instruction(found[1], found[2], bool(found[3]), found[4]), found.end()
        verb = instruction.verb
        if verb in "sy" and at < len(text):
            half = rf"((?:[^{re.escape(text[at])}\\]|\\.)*+){re.escape(text[at])}"
            if text[at] == "\\" or not (halves := re.compile(half * 2, re.DOTALL).match(text, at + 1)):
                script.is_understood = False
                break
            mark = text[at]
            instruction.text = halves[1].replace(f"\\{mark}", f"[{mark}]" if mark in "|+?" else mark)
            instruction.put = halves[2].replace(f"\\{mark}", mark)
            instruction.flags, at = _taken(_FLAGS, text, halves.end())
            script.commands += [UNTOLD] * ("e" in instruction.flags)
        elif verb in "aic":
            instruction.text, at = _taken(_LINES, text, at)
            instruction.text = _plain(re.sub(r"\A *(?:\\\n?)?", "", instruction.text))
        elif verb in "wWrRe#":
            instruction.text, at = _taken(_TO_THE_END, text, at)
            script.outputs += [instruction.text.strip()] * (verb in "wW")
            script.commands += [instruction.text.strip() or UNTOLD] * (verb == "e")
        elif verb in ":btTqQlL":
            _, at = _taken(_LABEL, text, at)
        elif verb not in "{}=dDgGhHnNpPxzF":
            script.is_understood = False
            break
        script.instructions.append(instruction)
    return script


def _taken(pattern: re.Pattern[str], text: str, at: int) -> tuple[str, int]:
    found = pattern.match(text, at)
    return (found[0], found.end()) if found else ("", at)


def _plain(text: str) -> str:
    return re.sub(r"(?s)\\([nt]|\W)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)


def as_typed(script: Script) -> list[Replacement]:
    """For a file that the run has not seen: each pattern stands for the text that it finds."""

    def text_of(pattern: str) -> str:
        return _plain(re.sub(r"\A\^|(?<!\\)\$\Z|" + (r"(?<!\\)[()]" if script.is_extended else r"\\[()]"), "", pattern))

    changes = []
    for each in script.instructions:
        address = text_of(each.start[1:].rstrip("I")[:-1]) if each.start and each.start[0] == "/" else ""
        if each.verb == "s":
            sought = address if text_of(each.text) in ("", ".*") else text_of(each.text)
            put = each.put + address if not text_of(each.text) else re.sub(r"(?<!\\)&|[\\$]1", "\x02", each.put)
            changes.append(Replacement(sought, _plain(put).replace("\x02", sought)))
        elif each.verb in "aicd":
            changes.append(Replacement((address or UNTOLD) if each.verb in "cd" else "", each.text))
    return changes


def applied(script: Script, text: str, *, is_whole: bool = True, by_line: bool = True) -> str | None:
    """The text after the script, or None if that cannot be worked out."""
    lines, instructions = lines_of(text) if by_line else [text], script.instructions
    if not script.is_understood or script.commands or len(lines) * len(instructions) > MAX_WORK:
        return None
    for each in instructions:
        places = [place for place in (each.start, each.end) if place]
        if each.verb not in "saicd{}#" or UNTOLD in each.text + each.put or set(each.flags) - set("gIi"):
            return None
        if any("~" in place[:8] and place[0].isdigit() for place in places) or (
            not is_whole and any(place[0] not in "/\\" for place in places)
        ):
            return None
    try:
        return "".join(line + "\n" * by_line for line in _edited(script, lines))
    except (ValueError, IndexError):
        return None


def _edited(script: Script, lines: list[str]) -> list[str]:
    def is_at(place: str, number: int, line: str) -> bool:
        if place[0] not in "/\\":
            return number == len(lines) if place == "$" else number == int(place)
        pattern = place.removeprefix("\\").removesuffix("I")[1:-1]
        return _compiled(pattern, script.is_extended, place.endswith("I")).search(line) is not None

    out: list[str] = []
    opened: dict[int, int] = {}  # the ranges that are open, each with its first line
    room = 4 * sum(map(len, lines)) + 100_000
    for number, line in enumerate(lines, 1):
        after: list[str] = []
        passed_over = 0
        for at, each in enumerate(script.instructions):
            if passed_over:
                passed_over += (each.verb == "{") - (each.verb == "}")
                continue
            is_chosen = each.start is None or at in opened or is_at(each.start, number, line)
            if is_chosen and each.end:
                first = opened.setdefault(at, number)
                if each.end[0] == "+" or each.end.isdigit():
                    is_last = number >= int(each.end) + (first if each.end[0] == "+" else 0)
                else:
                    is_last = number > first and is_at(each.end, number, line)
                if is_last:
                    del opened[at]
            if is_chosen == each.is_negated:
                passed_over = each.verb == "{"
            elif each.verb == "s":
                line = _substituted(each, script.is_extended, line)
            elif each.verb in "ai":
                (after if each.verb == "a" else out).append(each.text)
                room -= len(each.text)
            elif each.verb in "cd":
                out += [each.text] * (each.verb == "c" and at not in opened)
                room -= len(each.text)
                break
            if len(line) > room:
                raise ValueError("the text grows too long")
        else:
            out.append(line)
            room -= len(line)
        out += after
    return out


def _substituted(each: Instruction, is_extended: bool, line: str) -> str:
    def put(found: Any) -> str:
        def part(sign: re.Match[str]) -> str:
            if sign[2] is not None and sign[2] in "ULEul":
                raise ValueError("letter case is not followed")
            return _ESCAPES.get(sign[2], sign[2]) if sign[2] else found.group(int(sign[1] or 0)) or ""

        return re.sub(r"(?s)&|\\(\d)|\\(.)", part, each.put)

    if len(line) * len(each.put) > 50 * MAX_WORK:
        raise ValueError("the text grows too long")
    pattern = _compiled(each.text, is_extended, "i" in each.flags.lower())
    return str(pattern.sub(put, line, count=0 if "g" in each.flags else 1))


@lru_cache(maxsize=256)
def _compiled(pattern: str, is_extended: bool, ignores_case: bool) -> Any:
    """In RE2, whose time is linear whatever the pattern. In a basic pattern the backslash makes a sign special."""
    import re2

    def respelled(sign: re.Match[str]) -> str:
        if sign[0] in ("\\<", "\\>"):
            return "\\b"
        if sign[0][0] == "[" or is_extended or sign[0][-1] not in "(){}|+?":
            return sign[0]
        return sign[0][1:] or f"\\{sign[0]}"

    if not pattern:
        raise ValueError("the last pattern is not followed")
    options = re2.Options()
    options.log_errors, options.case_sensitive = False, not ignores_case
    try:
        return re2.compile(re.sub(r"(?s)\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]|\\.|[(){}|+?]", respelled, pattern), options)
    except re2.error as error:
        raise ValueError(pattern) from error
