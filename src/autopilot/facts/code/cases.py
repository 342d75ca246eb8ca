"""The places where code gives a fixed answer to a fixed input: a branch, an arm of a switch, or an entry of a table."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

_MAX_BYTES, _MAX_LITERALS = 4_000, 40
_SCRIPT = """[(if_statement) (ternary_expression) (switch_case)] @branch
    (pair key: [(string) (number)]) @entry (array (array) @entry)"""
CASES = {
    "python": """[(if_statement) (elif_clause) (conditional_expression) (case_clause)] @branch
        (pair) @entry (list (tuple) @entry) (assignment left: (subscript)) @entry""",
    **dict.fromkeys(("javascript", "typescript", "tsx"), _SCRIPT),
    "go": "[(if_statement) (expression_case)] @branch (keyed_element) @entry",
    "rust": "[(if_expression) (match_arm)] @branch (array_expression (tuple_expression) @entry)",
    "java": """[(if_statement) (ternary_expression) (switch_block_statement_group) (switch_rule)] @branch
        (method_invocation name: (_) @_put arguments: (_) @entry (#any-of? @_put "put" "entry"))""",
    "c": """[(if_statement) (conditional_expression) (case_statement)] @branch
        (initializer_list (initializer_list) @entry)""",
    "ruby": "[(if) (elsif) (if_modifier) (conditional) (when)] @branch (pair) @entry",
    "bash": "[(if_statement) (elif_clause) (case_item) (list)] @branch",
    "sql": "(keyword_when) @branch",
}
_NAME = re.compile(rb"(?<![.\w])[a-z_]\w*\b(?![(!.:])|(?<![.\w])[a-z_]\w*(?=\.)")
_KEYWORDS = {*b"return and or not in is if then else true false null nil case when echo new".split()}
_COMPUTES = re.compile(rb"[\w)\]] *(?:[*/%+]|-(?![>\w])|- )|\b(?:if|for|while|raise|throw|continue)\b")
_IS_NO_EQUALITY = re.compile(rb"!=| not in | [<>]=? | -(?:ne|[lg][te]) ")
_BARE_ANSWER = re.compile(rb"(?i)\W*(?:return |\w+ = )?(?:true|false|none|null|nil)\W*")


class Case(NamedTuple):
    line: str
    inputs: tuple[str, ...]
    answers: tuple[str, ...]  # empty for a truth value or nothing
    is_entry: bool


def cases_in(source: bytes, captures: dict[str, list[Node]], rows: set[int] | None) -> tuple[Case, ...]:
    """With `rows`, only those that start on these lines."""
    nodes = [(node, kind == "entry") for kind in ("branch", "entry") for node in captures.get(kind, ())]
    literals = sorted((node.start_byte, node.end_byte) for node in captures.get("literal", ())) if nodes else []
    comments = sorted((node.start_byte, node.end_byte) for node in captures.get("comment", ())) if literals else []
    found = []
    for node, is_entry in sorted(nodes, key=lambda each: each[0].start_byte) if literals else ():
        if rows is not None and node.start_point.row not in rows:
            continue
        for key, value in _sides(node):
            if not key or not value or not _within(literals, key) or _span(value)[1] - _span(value)[0] > _MAX_BYTES:
                continue
            inputs, asked = _parts(source, key, literals, comments)
            answers, given = _parts(source, value, literals, comments)
            if _IS_NO_EQUALITY.search(asked) and b"abs(" not in asked:
                continue
            is_fixed = not _COMPUTES.search(given) and {*_NAME.findall(asked)} & {*_NAME.findall(given)} <= _KEYWORDS
            if inputs and is_fixed and (answers or _BARE_ANSWER.fullmatch(given)):
                start, end = min(node.start_byte, _span(value)[0]), max(_span(key)[1], _span(value)[1])
                found.append(
                    Case(source[start : min(end, start + 300)].decode(errors="replace"), inputs, answers, is_entry)
                )
    return tuple(found)


def _sides(node: Node) -> Iterator[tuple[Sequence[Node], Sequence[Node]]]:
    """What is compared, and what is then given."""
    if node.type == "keyword_when":
        key = node.next_named_sibling
        then = key and key.next_named_sibling
        if key and then and (answer := then.next_named_sibling):
            yield [key], [answer]
        return
    parts = [child for child in node.named_children if "comment" not in child.type]
    if condition := node.children_by_field_name("condition"):
        value = node.children_by_field_name("consequence") or node.children_by_field_name("body")
        yield condition, value or [part for part in parts if part not in condition][:3]
    elif node.type == "conditional_expression":  # Python's, whose condition stands in the middle
        yield from ((parts[1:2], parts[:1]), (parts[1:2], parts[2:]))
    elif node.type in ("tuple", "array", "tuple_expression", "initializer_list"):
        yield parts[:-1], parts[-1:]
    else:
        yield parts[:1], parts[1:]


def _span(nodes: Sequence[Node]) -> tuple[int, int]:
    return nodes[0].start_byte, nodes[-1].end_byte


def _within(spans: list[tuple[int, int]], nodes: Sequence[Node]) -> list[tuple[int, int]]:
    start, end = _span(nodes)
    first = bisect_left(spans, (start, 0))
    return spans[first : min(bisect_left(spans, (end, 0)), first + _MAX_BYTES)]


def _parts(
    source: bytes, nodes: Sequence[Node], literals: list[tuple[int, int]], comments: list[tuple[int, int]]
) -> tuple[tuple[str, ...], bytes]:
    """The values that some code holds, and the rest of it."""
    at, end = _span(nodes)
    values, rest, remarks = [], [], _within(comments, nodes)
    for start, stop in sorted(_within(literals, nodes) + remarks):
        if start >= at:
            rest.append(source[at:start])
            values += [_value(source[start:stop].decode(errors="replace"))] * ((start, stop) not in remarks)
            at = stop
    values = [value for value in dict.fromkeys(values) if "$" not in value[:2]]
    return tuple(values[:_MAX_LITERALS]), b" ".join([*rest, source[at : min(end, at + _MAX_BYTES)]])


def _value(typed: str) -> str:
    """A number without its type, or a string in double quotes."""
    if number := re.match(r"\d[\d_]*(?:\.\d+)?", typed):
        return number[0].replace("_", "")
    inside = re.fullmatch(r"(?s)\w*#*(\"\"\"|'''|[\"'`])(.*)\1#*", typed)
    return f'"{(inside[2] if inside else typed)[:300]}"'
