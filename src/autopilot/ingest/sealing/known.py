"""Masks the values of the variables that a program was given, which need no telling shape or name to be found."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

from msgspec import Struct

from autopilot.ingest.sealing.mask import MASK, mask

T = TypeVar("T")

_TELLING = re.compile(r"(?i)key|token|secret|pass|pwd|auth|cred")
# Masking a model's name would lose its price, and masking a host or a region would hide it from a ban.
_SETTING = re.compile(r"(?i)(?:\A|_)(?:model|model_name|region|location|project|project_id|profile|no_proxy|lang|tz)\Z")
_PLAIN_ADDRESS = re.compile(r"\w+://[\w.:-]+(?:/[a-z]*\d?)*")
_NO_SECRET = re.compile(r"(?i)true|false|none|null|\d{1,5}")


class Known:
    def __init__(self, variables: Mapping[str, str] = {}) -> None:
        secrets = {part for name, value in variables.items() for part in _secrets(name, value.strip())}
        spellings = {each for secret in secrets for each in (secret, json.dumps(secret)[1:-1], quote(secret, safe=""))}
        self._pattern = "|".join(map(_literal, sorted(spellings, key=len, reverse=True)))

    def mask(self, text: str) -> str:
        """Mask these values, and whatever else looks like a credential."""
        return mask(self.hidden(text))

    def hidden(self, value: T) -> T:
        """A value with these masked in every text that it holds. Records are changed in place."""
        return self._hidden(value) if self._pattern else value

    def _hidden(self, value: Any) -> Any:
        if isinstance(value, str):
            return re.sub(self._pattern, MASK, value)
        if isinstance(value, dict):
            return {self._hidden(key): self._hidden(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._hidden, value))
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(map(self._hidden, value))
        for name in value.__struct_fields__ if isinstance(value, Struct) else ():
            setattr(value, name, self._hidden(getattr(value, name)))
        return value


def _secrets(name: str, value: str) -> Iterator[str]:
    is_path = value.startswith("/") and all(map(os.path.exists, value.split(os.pathsep)))
    if is_path or _SETTING.search(name) or _NO_SECRET.fullmatch(value) or _PLAIN_ADDRESS.fullmatch(value):
        return
    # Under a name that tells nothing, a short value or a plain word such as `production` is a setting.
    if len(value) >= 4 if _TELLING.search(name) else len(value) >= 8 and not re.fullmatch(r"[a-z]{,15}", value):
        yield value
        yield from (line.strip() for line in value.splitlines() if len(line.strip()) >= 16)
    if re.match(r"\w+://[^/\[\]]*@", value) and len(password := urlsplit(value).password or "") >= 8:
        yield password


def _literal(secret: str) -> str:
    """A short value is left where it is only part of a word, as `test` is of `pytest`."""
    return re.escape(secret) if len(secret) >= 8 else rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])"
