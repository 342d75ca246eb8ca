"""tree-sitter's parsers, each loaded when it is first needed."""

from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser


@cache
def grammar(name: str) -> Language:
    if name in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{name}")())
    return Language(import_module(f"tree_sitter_{name}").language())


def parsed(name: str, source: bytes) -> Node:
    return Parser(grammar(name)).parse(source).root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
