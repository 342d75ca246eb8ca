"""Masks structured values, such as a tool's arguments, where a name stands apart from its value."""

import re
from typing import Any

from autopilot.ingest.sealing.looks import is_random
from autopilot.ingest.sealing.mask import mask, mask_argument
from autopilot.ingest.sealing.named_secrets import HOLDER, Says, is_fact, says
from autopilot.ingest.values import decoded, dumps

MAX_ARGUMENT_DEPTH = 32
_HOLDER = re.compile(rf"\w*{HOLDER}")
_LABELS = ("name", "key", "label", "element", "selector", "field")


def masked(value: Any) -> Any:
    return _masked(value, "", "", 0)


def _masked(value: Any, key: str, hint: str, depth: int) -> Any:
    """The key names the value. The hint is a telling name above or beside it, which counts if the value is random."""
    if isinstance(value, str):
        value = mask_argument(key, value)
        return mask_argument(hint, value) if hint and " " not in value and is_random(_bytes(value)) else value
    if not isinstance(value, dict | list | tuple):
        return value
    if depth > MAX_ARGUMENT_DEPTH:
        return mask(dumps(value).decode())
    if isinstance(value, dict):
        hint = key if says(_bytes(key)) >= Says.LIKELY else hint
        return {
            mask(str(name)): _masked(item, *_names(str(name), value, key, hint), depth + 1)
            for name, item in value.items()
        }
    flags = (item if isinstance(item, str) and item.startswith("--") else key for item in ("", *value))
    items = [_masked(item, flag, hint, depth + 1) for flag, item in zip(flags, value, strict=False)]
    if not all(isinstance(item, str) for item in items):
        return items
    # As text, the words of a command are read together.
    line = dumps(items).decode()
    return items if (together := mask(line)) == line else decoded(together)


def _names(name: str, fields: dict[Any, Any], key: str, hint: str) -> tuple[str, str]:
    """The key and the hint for one field. A field such as `value` goes by its label, or by the key above it."""
    if not _HOLDER.fullmatch(name) or says(_bytes(name)):
        return name, "" if is_fact(_bytes(name)) else hint
    label = next(filter(None, (_telling(fields.get(each)) for each in _LABELS)), "")
    return label or key, next(filter(None, map(_telling, list(fields.values())[:20])), hint)


def _telling(text: Any) -> str:
    """A short text such as `Password field` as a name, if that tells of a secret."""
    if not isinstance(text, str) or len(text) > 80:
        return ""
    name = re.sub(r"(?i)_(?:field|input|(?:text_?)?box)\Z", "", "_".join(re.findall("[A-Za-z0-9]+", text)))
    return name if says(name.encode()) > Says.FAINTLY else ""


def _bytes(text: str) -> bytes:
    return text[:200].encode("ascii", errors="replace")
