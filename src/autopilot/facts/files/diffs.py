"""The difference between two texts, line by line."""

from typing import NamedTuple

from rapidfuzz.distance import Indel

CONTEXT = 3
# Comparing takes the product of the two lengths. Past this many lines that differ, all of them count as replaced.
MAX_LINES = 50_000


class Diff(NamedTuple):
    before: list[str]
    after: list[str]
    removed: list[int]  # numbers of lines, from 0
    added: list[int]
    hunks: str  # each starts with `@@`, and each of its lines with a space, `-` or `+`


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def diff_of(old: str, new: str) -> Diff:
    before, after = lines_of(old), lines_of(new)
    if not before or not after or max(len(before), len(after)) > MAX_LINES:
        kept = []
    else:
        kept = [(block.a, block.b, block.size) for block in Indel.opcodes(before, after).as_matching_blocks()]
    removed: list[int] = []
    added: list[int] = []
    hunks: list[str] = []
    left = right = 0
    same: list[str] = []
    for a, b, size in [*(block for block in kept if block[2]), (len(before), len(after), 0)]:
        if a > left or b > right:
            if hunks and len(same) <= 2 * CONTEXT:
                hunks += same
            else:
                hunks += [*(same[:CONTEXT] if hunks else ()), "@@", *same[-CONTEXT:]]
            removed += range(left, a)
            added += range(right, b)
            hunks += [*(f"-{line}" for line in before[left:a]), *(f"+{line}" for line in after[right:b])]
            same = []
        lines = before[a : a + size]
        same += [f" {line}" for line in (lines if size <= 3 * CONTEXT else [*lines[: CONTEXT + 1], *lines[-CONTEXT:]])]
        left, right = a + size, b + size
    return Diff(before, after, removed, added, "\n".join([*hunks, *(same[:CONTEXT] if hunks else ())]))
