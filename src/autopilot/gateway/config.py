"""The operator's file: who may call the gateway, and what it starts."""

import hashlib
import secrets
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import yaml
from pydantic import Field

from autopilot.errors import InputError
from autopilot.preflight.loading.documents import Document, parse_yaml, read_document, typed
from autopilot.preflight.loading.fields import FORMAT_VERSION, Many, Name, Strict, Version, validate
from autopilot.preflight.loading.suite import Runtime


class Principal(Strict):
    """One token's holder. A name with two tokens has two entries."""

    name: Name
    groups: Many[Name] = Field(default=[])
    admin: bool = False
    token_sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] = Field(alias="tokenSha256")


class Config(Strict):
    may_be_blank = ("principals",)

    version: Version = FORMAT_VERSION
    runtime: Runtime | None = None
    principals: Many[Principal] = Field(default=[])

    def holder(self, token: str) -> Principal | None:
        wanted = hashed(token)
        return next((each for each in self.principals if secrets.compare_digest(each.token_sha256, wanted)), None)


def hashed(token: str) -> str:
    """A token is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def new_token() -> str:
    return f"apg_{secrets.token_urlsafe(32)}"


def load_config(path: Path) -> Config:
    if not path.exists():
        raise InputError(f"{path}: no such file. There is no default token: issue one with `autopilot preflight token`")
    return validate(Config, read_document(path))


def issue_token(path: Path, name: str, groups: list[str], admin: bool) -> str:
    """Add a principal to the file, and return its token, which is stored nowhere."""
    from filelock import FileLock

    token = new_token()
    entry = {"name": name, "groups": groups, "admin": admin, "tokenSha256": hashed(token)}
    principal = validate(Principal, Document("the principal", entry))
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        text = path.read_bytes() if path.exists() else f"version: {FORMAT_VERSION}\nprincipals:\n".encode()
        document = parse_yaml(text, str(path))
        before = validate(Config, document)
        wanted = before.model_copy(update={"principals": [*before.principals, principal]})
        # Appending keeps the operator's comments. Only a file that does not end with the list is written afresh.
        item = yaml.safe_dump([entry], sort_keys=False)
        endings = [textwrap.indent(item, " " * width) for width in (2, 0, 4)] + [f"principals:\n{item}"]
        appended = (text.rstrip() + b"\n" + ending.encode() for ending in endings)
        whole = typed(document.content) | {"principals": [each.model_dump(by_alias=True) for each in wanted.principals]}
        afresh = yaml.safe_dump(whole, sort_keys=False).encode()
        temporary = path.with_name(f".{path.name}.tmp")
        temporary.touch(path.stat().st_mode if path.exists() else 0o600)
        temporary.write_bytes(next((each for each in appended if _reads_as(each, wanted)), afresh))
        temporary.replace(path)
    return token


def _reads_as(text: bytes, wanted: Config) -> bool:
    with suppress(InputError):
        return validate(Config, parse_yaml(text, "")).model_dump() == wanted.model_dump()
    return False
