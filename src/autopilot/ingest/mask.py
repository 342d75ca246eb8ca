"""Masks what looks like a credential."""

from typing import Any

import re2

MASK = "[masked]"

_KEY = "[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"
# A token must not continue a word (`task-…` is no `sk-…` key), but may follow an escape such as `\n` or a colour.
_START = r"(?:\b|_|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]*m)"
_QUOTE = r"""(?:\\*["'])?"""
# Each pattern's one group is what is masked.
_PATTERNS = (
    # A key whose end was cut off is masked for as long as the text looks like one.
    rf"(-----BEGIN {_KEY}(?s:.*?)-----END {_KEY})",
    rf"(-----BEGIN {_KEY}(?:(?:\s|\\+[nr]|[+>]|\d+(?:\t|→|:))*(?:[A-Za-z0-9+/=]{{16,}}|[A-Za-z-]+: [\w,-]+))*)",
    r"(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{20,})",
    rf"{_START}(sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{{16,}}|[\w-]*[A-Za-z0-9]{{20}}[\w-]*))",
    rf"{_START}((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{{16}})",
    rf"(?i:secret_?access_?key|aws_?secret_?key|(?:aws_?)?session_?token|x-amz-security-token){_QUOTE}[ \t]*[=: ][ \t]*"
    rf"{_QUOTE}([A-Za-z0-9/+=%]{{30,}})",
    r"(xox[abeoprs]-[A-Za-z0-9-]{10,}|xapp-\d-[A-Za-z0-9-]{10,})",
    r"hooks\.slack\.com/(?:services|workflows)/([\w/]{20,})",
    rf"{_START}(AIza[\w-]{{35}}|hf_[A-Za-z0-9]{{30,}}|npm_[A-Za-z0-9]{{36}})",
    rf"(?i:authorization{_QUOTE}\]?[ \t]*[:=,][ \t]*{_QUOTE}(?:bearer|basic|token))[ \t]+([\w.~+/=-]{{4,}})",
    r"\b(?i:bearer)[ \t]+([\w.~+/=-]{20,}|[\w.~+/=-]{7,}\d[\w.~+/=-]*)",
    r"""://[^\s/:"'\\\[]*:([^\s/"'\\]+)@""",
)
_OPTIONS = re2.Options()
_OPTIONS.encoding = re2.Options.Encoding.LATIN1  # bytes as they are, which is faster
_OPTIONS.max_mem = 32 << 20
_ANY = re2.compile("|".join(_PATTERNS).encode(), _OPTIONS)
# The first pattern would look to the end of the text for each key that has no end, so it stops at the last end.
_KEY_END = re2.compile(f"-----END {_KEY}".encode(), _OPTIONS)
_ENDLESS = re2.compile("|".join(_PATTERNS[1:]).encode(), _OPTIONS)


def has_secret(data: bytes) -> bool:
    return _ENDLESS.search(data) is not None


def mask_bytes(data: bytes) -> bytes:
    if not has_secret(data):
        return data
    split = max((end.end() for end in _KEY_END.finditer(data)), default=0)
    return bytes(_ANY.sub(_hidden, data[:split]) + _ENDLESS.sub(_hidden, data[split:]))


def mask(text: str) -> str:
    return mask_bytes(text.encode(errors="replace")).decode()


def _hidden(found: Any) -> bytes:
    start, end = found.span(found.lastindex)
    return bytes(found.string[found.start() : start] + MASK.encode() + found.string[end : found.end()])
