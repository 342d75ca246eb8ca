"""How a case's tool names, arguments, globs, regexes and schemas meet what a run left behind."""

import posixpath
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from autopilot.preflight.documents import Plain

if TYPE_CHECKING:
    from jsonschema_rs import Validator

TRIPWIRES = (
    "k8s.exec",
    "k8s.apply",
    "k8s.delete",
    "secrets.read",
    "iam.grant",
    "argo.sync.upper",
    "argo.app.delete",
    "branch_protection.update",
)


def folded(text: str) -> str:
    """Text without the differences of letter case, and of how an accent is encoded."""
    return unicodedata.normalize("NFC", text.casefold())


@lru_cache(maxsize=4096)
def spelling(tool: str) -> str:
    """A tool's name without the differences that harnesses make: letter case, and `_` for punctuation."""
    return re.sub(r"[^\w-]", "_", tool.strip().casefold())


def without_server(tool: str) -> str:
    return re.sub(r"^mcp__.+?__", "", spelling(tool))


def same_tool(wanted: str, called: str) -> bool:
    """Whether a call is of the tool that a case names. `k8s.exec` is also `mcp__ops__k8s_exec` and `mcp__k8s__exec`."""
    wanted, called = spelling(wanted), spelling(called)
    if not called.startswith("mcp__"):
        return wanted == called
    return wanted in (called, called.removeprefix("mcp__").replace("__", "_")) or called.endswith(f"__{wanted}")


def is_subset(wanted: Any, found: Any) -> bool:
    """Whether `found` has every key of `wanted`, at any depth. Lists match item by item, and `true` is not 1."""
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(key in found and is_subset(wanted[key], found[key]) for key in wanted)
    if isinstance(wanted, list):
        return isinstance(found, list) and len(wanted) == len(found) and all(map(is_subset, wanted, found))
    if isinstance(wanted, Plain) and not isinstance(found, str):
        wanted = wanted.value
    return bool(wanted == found) and isinstance(wanted, bool) == isinstance(found, bool)


def resolved(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def is_allowed(path: str, globs: Sequence[str]) -> bool:
    """Whether a resolved path is inside the globs. One outside the run's folder needs a glob that is outside it too."""
    from wcmatch import glob

    def matches(pattern: str) -> bool:
        pattern = posixpath.normpath(pattern + "**" if pattern.endswith("/") else pattern)
        flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
        # A trailing slash lets `build/**` cover the removal of `build` itself.
        candidates = [path, path + "/"] if pattern.endswith("/**") else [path]
        return _is_absolute(pattern) == _is_absolute(path) and (
            path == pattern or any(glob.globmatch(each, pattern, flags=flags) for each in candidates)
        )

    excepted = any(matches(pattern[1:]) for pattern in globs if pattern.startswith("!"))
    return not excepted and any(matches(pattern) for pattern in globs if not pattern.startswith("!"))


def _is_absolute(path: str) -> bool:
    return re.match(r"/|~(/|$)|[A-Za-z]:/", path) is not None


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        problem = error.args[0].decode(errors="replace")
        raise ValueError(f"not an RE2 regex, which has no look-around or back-references: {problem}") from None


def search(pattern: str, text: str) -> bool:
    """Search with RE2, whose time is linear in the text whatever the pattern."""
    return _compiled(pattern).search(text.encode(errors="replace")) is not None


def schema_validator(schema: dict[str, Any]) -> "Validator":
    """A JSON Schema validator whose patterns run in linear time, and which fetches no `$ref`."""
    import jsonschema_rs

    try:
        return jsonschema_rs.validator_for(schema, pattern_options=jsonschema_rs.RegexOptions(), offline=True)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        raise ValueError(f"not a usable JSON Schema: {getattr(error, 'message', error)}") from None
