"""What some code is made of. It may be a fragment, so nothing here needs the whole of it to parse."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from tree_sitter import Query, QueryCursor

from autopilot.facts.code.cases import CASES, Case, cases_in
from autopilot.facts.files.diffs import Diff
from autopilot.facts.grammars import grammar, parsed

MAX_CODE = 1 << 21
_NEAR, _MAX_STRETCHES = 5, 200
_MAX_LINE, _MAX_DEPTH = 300, 200

# A language without a grammar here is read by one whose comments, strings and calls look the same.
_EXTENSIONS = {
    "python": "py pyi pyx",
    "javascript": "js mjs cjs jsx vue svelte",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "go": "go",
    "rust": "rs",
    "java": "java kt kts scala groovy cs swift dart php",
    "c": "c h cc cpp cxx hpp m mm",
    "ruby": "rb ex exs pl pm r R jl lua",
    "bash": "sh bash zsh bats",
    "sql": "sql",
}
_LANGUAGES = {extension: language for language, extensions in _EXTENSIONS.items() for extension in extensions.split()}

# `@call` is what is called, `@mark` a decorator, annotation or attribute, and `@name` the name of a definition.
_SCRIPT = """(comment) @comment [(string) (template_string) (number)] @literal (decorator) @mark
    (call_expression function: (_) @call) (new_expression constructor: (_) @call)
    (pair key: (property_identifier) @setting value: [(true) (string)])"""
_QUERIES = {
    "python": """(comment) @comment [(string) (integer) (float)] @literal (call function: (_) @call) (decorator) @mark
        (assert_statement) @assertion (function_definition name: (_) @name)
        (assignment left: (_) @setting right: [(false) (attribute)])""",
    **dict.fromkeys(("javascript", "typescript", "tsx"), _SCRIPT),
    "go": """(comment) @comment (call_expression function: (_) @call) (function_declaration name: (_) @name)
        [(interpreted_string_literal) (raw_string_literal) (int_literal) (float_literal)] @literal
        (type_conversion_expression type: (qualified_type) @call) (method_declaration name: (_) @name)""",
    "rust": """[(line_comment) (block_comment)] @comment [(attribute_item) (inner_attribute_item)] @mark
        [(string_literal) (raw_string_literal) (integer_literal) (float_literal)] @literal
        (call_expression function: (_) @call) (macro_invocation macro: (_) @call)
        (token_tree (identifier) @call . (token_tree . "("))""",
    "java": """[(line_comment) (block_comment)] @comment [(marker_annotation) (annotation)] @mark
        [(string_literal) (decimal_integer_literal) (decimal_floating_point_literal)] @literal
        (method_invocation) @invocation (assert_statement) @assertion (method_declaration name: (_) @name)""",
    "c": """(comment) @comment [(string_literal) (number_literal)] @literal (call_expression function: (_) @call)
        (function_declarator declarator: (_) @name) (preproc_call) @mark""",
    "ruby": """(comment) @comment [(string) (integer) (float)] @literal (call) @invocation (method name: (_) @name)
        (body_statement (identifier) @call) (program (identifier) @call)""",
    "bash": """(comment) @comment [(string) (raw_string) (number)] @literal (test_command) @assertion
        (command) @command (function_definition name: (_) @name) (case_item value: (word) @literal)""",
    "sql": "[(comment) (marginalia)] @comment (literal) @literal",
}
# What the test frameworks of these languages call their parts, by the kind of thing that has the name.
_SIGNS = {
    "assertions": {
        "call": r"(?:\w+\.)*(?:(?:debug_)?(?:[aA]ssert|refute)\w*(?:\.\w+)*|expect|should\w*|must_\w+)"
        r"|require\.[A-Z]\w*|t\.(?:Error|Fatal|Fail|is\b|deepEqual)\w*"
        r"|pytest\.raises|(?:pytest\.|self\.)?fail|(?:EXPECT|ASSERT|CHECK|REQUIRE)(?:_\w+)?|.*\.should\b.*",
        "command": r"(?:(?:exit|return) 1|fail|assert\w*|test|diff|cmp|grep -q\w*)(?: .*)?",
    },
    "tests": {
        "name": r"(?:test|Test)\w*|TEST(?:_[FP])?",
        "call": r"x?(?:it|test|specify)(?:\.\w+)?|TEST(?:_[FP])?",
        "mark": r"#\[(?:\w+::)?test\b.*|@(?:Test|ParameterizedTest)\b.*",
        "command": r"@test .*",
    },
    "skips": {
        "call": r"pytest\.(?:mark\.)?(?:skip|xfail)\w*|(?:\w+\.)?[sS]kipTest|t\.Skip\w*|skip|pending|GTEST_SKIP"
        r"|TEST_IGNORE\w*"
        r"|(?:it|test|describe|context|suite|this)\.(?:skip|skipIf|todo|only|failing|fails|fixme)"
        r"|x(?:it|test|describe|context|specify)|(?:\w+\.)?assumeTrue",
        "mark": r"@(?:[\w.]*\.)?(?:skip|xfail|expectedFailure|Disabled|Ignore).*|#\[(?:cfg_attr\(.*, *)?ignore.*"
        r"|@Test\(enabled *= *false.*",
        "setting": r"skip|todo|__test__|pytestmark",
        "comment": r"//go:build \w+",
        "command": r"skip(?: .*)?",
    },
    "suppressions": {
        "comment": r".*(?:\bnoqa\b|\bnolint\b|\bNOLINT|\bnosec\b|(?:type|pyright|mypy): *(?:ignore|disable)"
        r"|@ts-(?:ignore|nocheck|expect)|(?:eslint|pylint|rubocop|shellcheck)[-: ]+disable"
        r"|(?:biome|istanbul|c8)[- ]ignore|pragma: no cover).*",
        "mark": r"#!?\[allow\b.*|@SuppressWarnings\b.*|#pragma .*(?:ignored|disable).*",
    },
}
_OPENS_OR_CLOSES = re.compile(r"/\*|\*/|`|\"\"\"|'''")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DEFINITIONS = {"python": "def _(): pass", "java": "void f() {}", "rust": "fn f() {}"}  # for a mark to stand on
_ENDINGS = {"ruby": "\nend", "java": ";", "c": ";"}


class Outline(NamedTuple):
    code: str  # without comments
    calls: tuple[str, ...]
    literals: tuple[str, ...]
    assertions: tuple[str, ...]  # these four hold a line for each
    tests: tuple[str, ...]
    skips: tuple[str, ...]
    suppressions: tuple[str, ...]
    cases: tuple[Case, ...]


def language_of(path: str, text: str) -> str | None:
    name = path.rpartition("/")[2]
    if "." in name or not text.startswith("#!"):
        return _LANGUAGES.get(name.rpartition(".")[2]) if "." in name else None
    found = re.search(r"python|node|ruby|perl", text[:60].partition("\n")[0])
    return {"node": "javascript", "perl": "ruby"}.get(found[0], found[0]) if found else "bash"


def outline(language: str, text: str, numbers: Sequence[int] | None = None) -> list[Outline]:
    """Of a whole text, or of each stretch of the lines with these numbers. Only those stretches are parsed."""
    if numbers is None:
        return [(_remembered if len(text) < 20_000 else _outline)(language, text[:MAX_CODE], None)]
    lines, outlines = text.split("\n", numbers[-1] + 1), list[Outline]()
    breaks = [at for at in range(1, len(numbers)) if numbers[at] - numbers[at - 1] > _NEAR][:_MAX_STRETCHES]
    for start, end in pairwise([0, *breaks, len(numbers)]):
        first, last = numbers[start], numbers[end - 1]
        opener, closer = _open_at(language, "\n".join(lines[:first]))
        stretch = "\n".join([opener, *lines[first : last + 1]])[:MAX_CODE]
        stretch += f"\n{_open_at(language, stretch)[1]}" if closer else ""
        wanted = tuple(number - first + 1 for number in numbers[start:end])
        outlines.append((_remembered if len(stretch) < 20_000 else _outline)(language, stretch, wanted))
    return outlines


def turned(language: str | None, diff: Diff) -> tuple[list[int], list[int]]:
    """The unchanged lines that an edit puts inside a comment or a string, and those that it takes out of one."""
    changed = chain((diff.before[at] for at in diff.removed), (diff.after[at] for at in diff.added))
    if not language or not any(map(_OPENS_OR_CLOSES.search, changed)):
        return [], []
    sides = []
    for lines, numbers in ((diff.before, {*diff.removed}), (diff.after, {*diff.added})):
        kept, opener = [], ""
        for at, line in enumerate(lines):
            is_inside: bool | None = bool(opener)
            if ("*" in line or "`" in line or '"""' in line or "'''" in line) and _OPENS_OR_CLOSES.search(line):
                opener, is_inside = _open_at(language, f"{opener}\n{line}")[0], None
            if at not in numbers:
                kept.append((at, is_inside))
        sides.append(kept)
    pairs = [(old, new, is_inside) for (old, was), (new, is_inside) in zip(*sides, strict=True) if was != is_inside]
    return [old for old, _, is_inside in pairs if is_inside], [new for _, new, is_inside in pairs if not is_inside]


def _open_at(language: str, before: str) -> tuple[str, str]:
    """The marks of the string or comment that is still open at the end of a text."""
    if language == "python":
        return next(((quotes, quotes) for quotes in ('"""', "'''") if before.count(quotes) % 2), ("", ""))
    start = before.rfind("/*")
    if start > before.rfind("*/") and not before[before.rfind("\n", 0, start) + 1 : start].strip():
        return "/*", "*/"
    has_backticks = language in ("go", "javascript", "typescript", "tsx")
    return ("`", "`") if has_backticks and (before.count("`") - before.count("\\`")) % 2 else ("", "")


def _outline(language: str, text: str, numbers: tuple[int, ...] | None) -> Outline:
    source = text.encode()
    root = parsed(language, source + _closers(language, text).encode())
    cursor = QueryCursor(_query(language))
    cursor.set_max_start_depth(_MAX_DEPTH)
    # A query takes the square of the number of brackets that an error leaves open.
    is_read = sum(text.count(opener) - text.count(closer) for opener, closer in _CLOSERS.items()) < 2_000
    captures, wanted, lines = cursor.captures(root) if root and is_read else {}, set(numbers or ()), text.split("\n")
    found: dict[str, list[tuple[int, str]]] = {part: [] for part in Outline._fields}
    for kind, nodes in captures.items():
        for node in nodes if kind not in ("branch", "entry") else ():
            start, end, row = node.start_byte, node.end_byte, node.start_point.row
            if (numbers and row not in wanted) or row >= len(lines):
                continue
            if kind == "invocation":
                end = (node.child_by_field_name("name") or node.child_by_field_name("method") or node).end_byte
            if kind == "literal" and source[start - 1 : start] == b"-" and node.parent and "unary" in node.parent.type:
                start -= 1
            name = source[start : min(end, start + _MAX_LINE)].decode(errors="replace")
            role = "call" if kind == "invocation" else kind
            if kind == "literal":
                found["literals"].append((start, name))
                continue
            if role in ("call", "command"):
                found["calls"].append((start, name.partition(" ")[0] if role == "command" else name.rpartition(")")[2]))
            for sign in _signs(role, name):
                if role != "name" or language != "java" or "@Test" not in text:  # which has counted it
                    found[sign].append((row, lines[row].strip()[:_MAX_LINE]))

    bare = bytearray(source)
    for node in captures.get("comment", ()):
        start, end = node.start_byte, min(node.end_byte, len(source))
        bare[start:end] = re.sub(rb"[^\n]", b"\0", source[start:end])
    code = bare.replace(b"\0", b"").decode(errors="replace").split("\n")
    kept = [code[number] for number in numbers if number < len(code)] if numbers else code
    calls, literals = (
        tuple(dict.fromkeys([name for _, name in sorted(found[part]) if name])) for part in ("calls", "literals")
    )
    assertions, tests, skips, suppressions = (tuple([line for _, line in sorted(set(found[sign]))]) for sign in _SIGNS)
    cases = cases_in(source, captures, wanted if numbers else None)
    bare_code = "\n".join([line.rstrip() for line in kept]).strip("\n")
    return Outline(bare_code, calls, literals, assertions, tests, skips, suppressions, cases)


_remembered = lru_cache(maxsize=8_192)(_outline)


@cache
def _query(language: str) -> Query:
    return Query(grammar(language), f"{_QUERIES[language]} {CASES[language]}")


@lru_cache(maxsize=10_000)
def _signs(kind: str, name: str) -> list[str]:
    if kind == "assertion":
        return ["assertions"]
    return [sign for sign, kinds in _SIGNS.items() if kind in kinds and re.fullmatch(kinds[kind], name, re.DOTALL)]


def _closers(language: str, text: str) -> str:
    """What a fragment lacks at its end to be whole."""
    opened: list[str] = []
    if any(text.count(opener) != text.count(closer) for opener, closer in _CLOSERS.items()):
        for bracket in re.findall(r""""[^"\n]*"|'[^'\n]*'|([\[\](){}])""", text):
            if bracket in _CLOSERS:
                opened.append(_CLOSERS[bracket])
            elif bracket and opened:
                opened.pop()
    last = text.rstrip().rpartition("\n")[2]
    if last.lstrip().startswith(("@", "#[")) and not opened:
        return f"\n{last[: len(last) - len(last.lstrip())]}{_DEFINITIONS.get(language, '')}\n"
    return f"\n{''.join(opened[:100][::-1])}{_ENDINGS.get(language, '')}\n"
