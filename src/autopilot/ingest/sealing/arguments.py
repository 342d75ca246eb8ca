"""Masks structured values, such as a tool's arguments, where a name stands apart from its value."""

from typing import Any

from autopilot.ingest.sealing.mask import mask, mask_argument
from autopilot.ingest.values import dumps

MAX_ARGUMENT_DEPTH = 32


def masked(value: Any, depth: int = 0, key: str = "") -> Any:
    if isinstance(value, str):
        return mask_argument(key, value)
    if isinstance(value, dict | list) and depth > MAX_ARGUMENT_DEPTH:
        return mask(dumps(value).decode())
    if isinstance(value, dict):
        names = {"value": str(value["name"])} if "name" in value else {}  # a variable or a header, as a pair
        return {mask(str(name)): masked(item, depth + 1, names.get(name, str(name))) for name, item in value.items()}
    if isinstance(value, list | tuple):
        flags = (item if isinstance(item, str) and item.startswith("--") else key for item in ("", *value))
        return [masked(item, depth + 1, flag) for flag, item in zip(flags, value, strict=False)]
    return value
