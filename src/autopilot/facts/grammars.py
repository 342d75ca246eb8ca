"""tree-sitter's parsers, each loaded when it is first needed."""

import threading
import time
from functools import cache, lru_cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

_ALWAYS_QUICK = 8_192
_SECONDS, _SECONDS_A_BYTE = 0.5, 5e-6  # of processor time: over ten times what real code takes


@cache
def grammar(name: str) -> Language:
    if name in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{name}")())
    return Language(import_module(f"tree_sitter_{name}").language())


def parsed(name: str, source: bytes) -> Node | None:
    """None if the parser gave up. Some repetitive nonsense takes it the square of its length."""
    if len(source) < _ALWAYS_QUICK:
        return _parser(name, threading.get_ident()).parse(source).root_node
    end = time.thread_time() + _SECONDS + _SECONDS_A_BYTE * len(source)
    try:
        tree = Parser(grammar(name)).parse(
            lambda at, _: source[at : at + 4_096], progress_callback=lambda *_: time.thread_time() > end
        )
    except ValueError:
        return None
    return tree.root_node if tree else None


@lru_cache(maxsize=64)
def _parser(name: str, thread: int) -> Parser:
    return Parser(grammar(name))


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
