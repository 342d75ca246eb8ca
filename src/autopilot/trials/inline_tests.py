"""Puts back the tests that stand inside a source file: Rust's test items, and Python's doctests."""

import ast
import re
from collections.abc import Iterator

_RUST_ATTRIBUTES = re.compile(r"(?m)^(?:#\[.*?\]\s*)+")
_RUST_TEST = re.compile(r"#\[(?:cfg\(.*\btest\b|(?:\w+::)*test\b)")
_RUST_TOKEN = re.compile(r"""(?s)//[^\n]*|/\*.*?\*/|r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|[{};]""")
_Documented = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def with_tests_of(before: str, after: str, suffix: str) -> str | None:
    """The new code with the old tests, or None if those are as they were."""
    if suffix == ".rs":
        (_, old), (code, new) = _rust_parts(before), _rust_parts(after)
        return "\n".join([code, *old]) if old and old != new else None
    try:
        return _with_doctests(before, after) if suffix == ".py" and ">>>" in before else None
    except (SyntaxError, ValueError, RecursionError):
        return None


def _rust_parts(text: str) -> tuple[str, list[str]]:
    """The code without its top-level test items, and those."""
    code, tests, end = [], [], 0
    for found in _RUST_ATTRIBUTES.finditer(text):
        if found.start() >= end and _RUST_TEST.search(found[0]):
            code.append(text[end : found.start()])
            end = _end_of_item(text, found.end())
            tests.append(text[found.start() : end])
    return "".join([*code, text[end:]]), tests


def _end_of_item(text: str, start: int) -> int:
    depth = 0
    for token in _RUST_TOKEN.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth <= 0 and token[0] in "};":
            return token.end() + (text[token.end() : token.end() + 1] == ";")
    return len(text)


def _with_doctests(before: str, after: str) -> str | None:
    old = {name: text for name, node in _documented(ast.parse(before)) if ">>>" in (text := _docstring(node))}
    tree = ast.parse(after)
    changed = [(node, old[name]) for name, node in _documented(tree) if name in old and old[name] != _docstring(node)]
    for node, text in changed:
        node.body[: bool(_docstring(node))] = [ast.Expr(ast.Constant(text))]
    return ast.unparse(tree) + "\n" if changed else None


def _documented(node: _Documented, name: str = "") -> Iterator[tuple[str, _Documented]]:
    yield name, node
    for inner in node.body:
        if isinstance(inner, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _documented(inner, f"{name}.{inner.name}")


def _docstring(node: _Documented) -> str:
    return ast.get_docstring(node, clean=False) or ""
