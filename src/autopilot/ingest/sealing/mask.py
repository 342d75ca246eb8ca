"""Masks what looks like a credential: by its shape or its place, here, and by a telling word, in `named_secrets`."""

import re
from typing import Any

import re2

from autopilot.ingest.sealing.logins import LOGINS, is_other_flag
from autopilot.ingest.sealing.looks import ODD, is_chosen, is_code, is_placeholder, is_random
from autopilot.ingest.sealing.named_secrets import HOLDER, NAMED, SURE, TELLING, secrets_after

MASK = "[masked]"

_KEY = "[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"
# A token must not continue a word (`task-…` is no `sk-…` key), but may follow an escape such as `\n` or a colour.
_START = r"(?:\b|_|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]*m)"
_QUOTE = r"""(?:\\*["'])?"""
# A token's public prefix, and the secret rest.
_DISTINCT_TOKENS = {
    "gh[pousr]_": "[A-Za-z0-9]{20,}",
    "github_pat_": r"\w{20,}",
    "gl(?:pat|rtr?|dt|ptt|cbt|ft|oas|soat|imt|agent|ffct)-|GR1348941": r"[\w-]{20,}(?:\.[a-z0-9]{2}\.[a-z0-9]{9})?",
    r"xox[abeoprs]-|xapp-\d-": "[A-Za-z0-9-]{10,}",
}
_TOKENS = {
    "sk-(?:ant|proj|svcacct|admin|or)-": r"[\w-]{16,}",
    "sk-": r"[\w-]*[A-Za-z0-9]{20}[\w-]*",
    "(?:AKIA|ASIA|ABIA|ACCA)": "[A-Z0-9]{16}",
    "AIza": r"[\w-]{35}",
    r"(?:ya29\.(?:[a-z]\.)?|GOCSPX-|1//0)": r"[\w-]{20,}(?:\.[\w-]+)*",
    "(?:[sr]k_(?:live|test|prod)_|whsec_)": "[A-Za-z0-9]{16,}",
    "(?:hf_|npm_|gsk_|xai-)": "[A-Za-z0-9]{30,}",
    "pypi-": r"AgE[\w-]{20,}|[A-Za-z0-9]{30}[\w-]*",
    r"SG\.|hv[sbr]\.": r"[\w-]{22,}(?:\.[\w-]{20,})?",
    "eyJ": r"[A-Za-z0-9]{8,}=*\.[\w-]*=*\.[\w-]{8,}(?:\.[\w-]+)*",  # a JWT
}
_USER = r"""://[^\s/:"'\\\[]*:"""
_URL_TEXT = r"""\s"'`\\:@;|&(){}<>,"""
_WORD = r"[\w!#%*+=@^~.-]*"
_BARE = r"""[^\s"'`\\;&|<>(){}\[]+"""
_PREFIX = re.compile("|".join([*_DISTINCT_TOKENS, *_TOKENS]).encode())
_PREFIX_AT_END = re.compile(rf"(?:{_PREFIX.pattern.decode()})\Z")
_LONGEST_PREFIX = 16
_MOST_PASSES = 8


def _any_of(tokens: dict[str, str]) -> str:
    return "|".join(f"(?:{prefix})(?:{rest})" for prefix, rest in tokens.items())


# The one group that matches is what is masked. The logins come last.
_PATTERNS = (
    # A key whose end was cut off is masked for as long as the text looks like one.
    rf"-----BEGIN {_KEY}((?s:.*?)-----END {_KEY})",
    rf"-----BEGIN {_KEY}((?:(?:\s|\\+[nr]|[+>]|\d+(?:\t|→|:))*(?:[A-Za-z0-9+/=]{{16,}}|[A-Za-z-]+: [\w,-]+))*)",
    f"({_any_of(_DISTINCT_TOKENS)})",
    f"{_START}({_any_of(_TOKENS)})",
    rf"(?i:authorization{_QUOTE}\]?[ \t]*[:=,][ \t]*{_QUOTE}(?:bearer|basic|token))[ \t]+([\w.~+/=-]{{4,}})",
    r"\b(?i:bearer)[ \t]+([\w.~+/=-]{20,}|[\w.~+/=-]{7,}\d[\w.~+/=-]*)",
    rf"""{_USER}([^\s/"'\\]+)@""",
    # A password may hold a slash, but `host:8000/a@b` and `host:$PORT/a@b` are a port and a path.
    rf"{_USER}(\d*[^{_URL_TEXT}/\d$][^{_URL_TEXT}]*)@\w",
    rf"(?:postgres|postgresql|mysql|mongodb|srv|rediss?|amqps?){_USER}(\d*/[^{_URL_TEXT}]+)@\w",
    # The letter and the digit tell `curl -u me:pa55` from `docker run -u me:staff`.
    rf"(?:\s|\\[nt])(?:-u|--user)[ =]{_QUOTE}[A-Za-z][\w.@-]*:({_WORD}(?:\d{_WORD}[A-Za-z]|[A-Za-z]{_WORD}\d){_WORD})",
    rf"(?:\b|\\[nrt])(?:{LOGINS})",
)
# In these places, the group is masked if it looks random.
_LONG = r"([\w+%=-]{12,})"
_PLACES = (
    rf"://{_LONG}(?::[\w\[\]-]*)?@",
    rf"://[\w./-]*\b(?:web)?hooks?[./](?:[\w.@-]+/)*{_LONG}",
    r"(?:/bot|\b)\d{8,10}:(AA[\w-]{30,})",  # Telegram
    rf"(?:Signature|oauth_signature|[?&]sig|, ?response)={_QUOTE}([\w%+/]{{20,}}=*)",
    rf"{HOLDER}{_QUOTE}[:=] ?{_QUOTE}([\w+/=-]{{12,}}){_QUOTE}[, ]+"  # a value before its name
    rf"{_QUOTE}(?i:name|key){_QUOTE}[:=] ?{_QUOTE}[\w.-]*(?i:[\w-]key|secret|token|password)\b",
)
# In these, what a person chose is masked too: a cookie, a line of `.pgpass`, and what is piped to a login.
_PASSWORD_PLACES = (
    r"[Cc]ookie: (?:[\w.-]+=[\w%+/=.\[\]-]*; )*[\w.-]*(?i:sess|sid|auth|jwt)[\w.-]*=([\w%+/=.-]{12,})",
    rf""":(?:[1-9]\d{{3,4}}|\*):[A-Za-z*][\w-]*:[\w*.-]+:"""
    rf"""({_BARE})(?:$|[\r\n"'\\]| >)""",
    rf"""(?:echo|printf) +(?:-n +|{_QUOTE}%s(?:\\+n)?{_QUOTE} +)?{_QUOTE}(?:\w+:)?({_BARE}){_QUOTE} *\|"""
    r"[^|;&\n]*?(?:-stdin|with-token|login|passwd|sudo -S|secrets? )",
)
# A long body, and the prefix that makes it a vendor's token. Hex is an id or a hash, unless the prefix says otherwise.
_BODIES = (r"(?:pat|\bsk|_sk|_pt|_v1)_([A-Za-z0-9][\w-]{23,})", r"[_-]([a-z0-9]*[A-Z][A-Za-z0-9]{31,}[\w-]*)")
_VENDOR = re.compile(
    rb"""(?:\A|[\s"'`(,>]|\\[nt]|(?<!sha\d{3})[=:])(?!(?:call|toolu?|msg|req|resp|run|ses|pk)[_-]|sha\d)"""
    rb"[a-z][a-z0-9]{1,5}[_-](?:[a-z0-9]{2,4}_)?\Z"
)


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # bytes as they are, which is faster
    options.max_mem = 32 << 20
    return options


def _compiled(*patterns: str) -> Any:
    return re2.compile("|".join(patterns).encode(), _options())


def _matcher(*patterns: bytes) -> Any:
    """A set tells only which patterns match, which on short text takes a fraction of the time of a search."""
    matcher = re2.Set.SearchSet(_options())
    for pattern in patterns:
        matcher.Add(pattern)
    matcher.Compile()
    return matcher.Match


_ANY = _compiled(*_PATTERNS)
# The first pattern would look to the end of the text for each key that has no end, so it stops at the last end.
_KEY_END = _compiled(f"-----END {_KEY}")
_ENDLESS = _compiled(*_PATTERNS[1:])
_NAMED = _compiled(NAMED)
_PLACED = _compiled(*_BODIES, *_PLACES, *_PASSWORD_PLACES)
_LOGIN_GROUPS = _compiled(LOGINS).groups
_SUSPECTS = _matcher(_ENDLESS.pattern, _PLACED.pattern, _NAMED.pattern)
_SHAPE, _PLACE, _NAME = range(3)
# In structured arguments, the telling name may be anywhere above or beside the value.
_FIELDS = (
    rf'{TELLING}(?:.*{HOLDER}":"|\w*":[\[{{]).*{ODD}',
    rf'{HOLDER}":".*{TELLING}[\w ]*"',
    rf'{SURE}(?:[\w ]*".*{HOLDER}":"|":\[|",")',
)
_HAS_FIELD = _matcher("|".join(_FIELDS).encode())
_PLAIN_NAME = re.compile(r"[\w.-]{1,200}", re.ASCII)


def has_secret(data: bytes) -> bool:
    """False only if there is nothing to mask. Most text takes one pass and no other."""
    return bool(_SUSPECTS(data) or _HAS_FIELD(data))


def mask_bytes(data: bytes) -> bytes:
    for _ in range(_MOST_PASSES):  # a mask can lay bare a secret beside it
        before, data = data, _mask_once(data)
        if data == before:
            break
    return data


def _mask_once(data: bytes) -> bytes:
    suspects = _SUSPECTS(data) or ()
    if _SHAPE in suspects:
        split = max((end.end() for end in _KEY_END.finditer(data)), default=0) if b"-----END " in data else 0
        head = _ANY.sub(_masked_match, data[:split]) if split else b""
        data = head + _ENDLESS.sub(_masked_match, data[split:])
    if _PLACE in suspects:
        data = _PLACED.sub(_masked_place, data)
    return _mask_named(data) if _NAME in suspects else data


def mask(text: str) -> str:
    return mask_bytes(text.encode(errors="replace")).decode()


def mask_argument(name: str, value: str) -> str:
    """Mask a value whose name stands apart from it: a key of an object, or a label beside it."""
    head = f'"{name}": "' if _PLAIN_NAME.fullmatch(name) else '"'
    masked = mask(f'{head}{value}"')
    return masked[len(head) : -1] if masked.startswith(head) and masked.endswith('"') else mask(value)


def masks_in(text: str, start: int, end: int) -> list[str]:
    """Each kind of mask that lies, whole or in part, in a stretch of masked text. A mask comes with its prefix."""
    kinds: dict[str, None] = {}
    at = max(0, start - len(MASK) + 1)
    while (at := text.find(MASK, at, end + len(MASK) - 1)) >= 0:
        prefix = _PREFIX_AT_END.search(text, max(0, at - _LONGEST_PREFIX), at)
        kinds[(prefix[0] if prefix else "") + MASK] = None
        at += len(MASK)
    return list(kinds)


def _hidden(secret: bytes) -> bytes:
    """The prefix stays, so that a check can still tell what kind of token was there."""
    prefix = _PREFIX.match(secret)
    return (prefix[0] if prefix else b"") + MASK.encode()


def _masked_match(found: Any) -> bytes:
    start, end = found.span(found.lastindex)
    secret = found.string[start:end]
    before = found.string[found.start() : start]
    stays = not secret or is_placeholder(secret) or MASK.encode() in found.string[start : end + len(MASK)]
    if found.lastindex > found.re.groups - _LOGIN_GROUPS:  # the arguments before its flag may hold other secrets
        before, stays = _ANY.sub(_masked_match, before), stays or is_other_flag(found.group())
    return bytes(before + (secret if stays else _hidden(secret)) + found.string[end : found.end()])


def _masked_place(found: Any) -> bytes:
    start, end = found.span(found.lastindex)
    if found.lastindex <= len(_BODIES):
        is_longer = re.match(rb"[+/=]|\.\w", found.string[end : end + 2])  # a file, or base64
        if is_longer or not _VENDOR.search(found.string, max(0, start - 14), start):
            return bytes(found.group())
    value = found.string[start:end]
    is_secret = is_random(value) or (found.lastindex > len(_BODIES + _PLACES) and is_chosen(value))
    if not is_secret or is_code(value) or found.string.startswith(MASK.encode(), end):
        return bytes(found.group())
    return bytes(found.string[found.start() : start] + _hidden(value) + found.string[end : found.end()])


def _mask_named(data: bytes) -> bytes:
    kept: list[bytes] = []
    kept_to = read_to = 0
    while word := _NAMED.search(data, read_to):
        read_to, secrets = secrets_after(data, word.start())
        for start, end in secrets:
            read_to = end
            if MASK.encode() not in data[start : end + len(MASK)]:
                kept += data[kept_to:start], _hidden(data[start:end])
                kept_to = end
    return b"".join([*kept, data[kept_to:]])
