"""Reads JSON values that may be missing or of another type than expected."""

import hashlib
import json
import math
import re
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

Record = dict[str, Any]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_INT64 = 2**63
# What a publisher puts in the place of an id. One with a number in it is a pseudonym, and still tells things apart.
_BLANKED = re.compile(
    r"(?:(?:ses|msg|call|toolu|thread)_)?(?:[*xX#.…_-]{3,}|[A-Z_]*REDACTED[A-Z_]*"
    r"|(?i:[\W_]*(?:redacted|anonymi[sz]ed|scrubbed|removed|masked)[\W_]*|[\[<][a-z_ :-]*redacted[a-z_ :-]*[\]>]))"
)

# Where `moment` notes a time that it cannot read, so that the file's summary can name it.
unread_times: ContextVar[list[str]] = ContextVar("unread_times")
# The same for `count`.
unread_counts: ContextVar[list[str]] = ContextVar("unread_counts")


def loads(text: str) -> Any:
    """Parse JSON. Raises ValueError if it is none, and RecursionError if it is nested too deeply."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        # Real logs hold what a strict parser refuses: half a surrogate pair, NaN, a raw control character.
        lenient = json.loads(text, strict=False, parse_constant=lambda _: None)
        return orjson.loads(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))


def dumps(value: Any) -> bytes:
    try:
        return orjson.dumps(value, default=str, option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:  # deeper than orjson writes, or not made by `loads`
        return json.dumps(value, default=str, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def decoded(value: Any) -> Any:
    """What a string of JSON holds. Anything else stays as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def digest(*values: Any) -> str:
    return digest_bytes(dumps(values))


def digest_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def fingerprint(*values: Any) -> int:
    return int(digest(*values), 16) >> 1


def obj(value: Any, *path: str) -> Record:
    """The object at a path of keys, else an empty one."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def objects(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def word(value: Any) -> str | None:
    """A name or an id."""
    if isinstance(value, str):
        return value or None
    return str(value) if type(value) in (int, float) else None


def is_blanked(id_: object) -> bool:
    return isinstance(id_, str) and len(id_) < 80 and bool(_BLANKED.fullmatch(id_))


def text(content: Any) -> str:
    """The text of a message or a result, which is a string or a list of parts."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(filter(None, map(text, content)))
    if isinstance(content, dict):
        if isinstance(content.get("text"), str):
            return str(content["text"])
        if content.get("type") in ("image", "input_image", "image_url", "audio", "document"):
            return f"[{content['type']} {digest(content)}]"
    return "" if content is None else dumps(content).decode()


def number(value: Any) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return found if math.isfinite(found := float(value)) else None
    except (ValueError, OverflowError):
        return None


def integer(value: Any) -> int | None:
    if type(value) is not int:
        if isinstance(value, str) and value.isdecimal() and len(value) < 20:
            value = int(value)
        elif (value := number(value)) is None:
            return None
    return int(value) if -_INT64 <= value < _INT64 else None


def count(value: Any) -> int:
    """A number of tokens, where none stated adds nothing."""
    if value is None:
        return 0
    found = value if type(value) is int else integer(value)
    if found is None:
        if not (noted := unread_counts.get([])):
            noted.append(str(value))
        return 0
    return found if 0 < found < 2**48 else 0


def flag(value: Any) -> bool | None:
    return {"true": True, "false": False}.get(str(value).lower())


def moment(value: Any) -> int | None:
    """Nanoseconds since 1970, from an ISO time (UTC if it has no zone) or from epoch seconds, ms, µs or ns."""
    if isinstance(value, str) and (value[4:5] == "-" or number(value) is None):
        try:
            when = datetime.fromisoformat(value)
        except ValueError:
            if value and not (noted := unread_times.get([])):
                noted.append(value)
            return None
        since = (when if when.tzinfo else when.replace(tzinfo=UTC)) - EPOCH
        found = (since.days * 86_400 + since.seconds) * 10**9 + since.microseconds * 1000
    else:
        epoch = number(value) or 0
        if epoch >= 1e17:
            found = integer(value) or 0
        else:
            found = round(epoch * (1e6 if epoch < 1e11 else 1e3 if epoch < 1e14 else 1)) * 1000 if epoch > 0 else 0
    return found if 0 < found < _INT64 else None
