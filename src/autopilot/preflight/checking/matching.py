"""How a case's tool names, arguments, regexes and schemas meet what a run left behind."""

import re
import unicodedata
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from autopilot.preflight.loading.documents import Plain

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
    """Text without the differences of letter case, spacing, apostrophes, and how an accent is encoded."""
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", text.casefold()).replace("\u2019", "'"))


@lru_cache(maxsize=4096)
def spelling(tool: str) -> str:
    """A tool's name without the differences that harnesses make: letter case, and `_` for punctuation."""
    return re.sub(r"[^\w-]", "_", tool.strip().casefold())


# How harnesses join an MCP server to its tool: `mcp__s__t`, `mcp--s--t`, `mcp_s_t`, and `s__t`, `s/t` or `s:t`.
_ON_A_SERVER = re.compile(r"mcp(__|--|[_.:/])(.+?)\1(.+)|()(.+?)(?:__|[:/])(.+)")


def without_server(tool: str) -> str:
    found = _ON_A_SERVER.fullmatch(tool.strip().casefold())
    return spelling(found[3] or found[6] if found else tool)


@lru_cache(maxsize=4096)
def tool_spellings(called: str) -> frozenset[str]:
    """The names that a call goes by: its own, and for an MCP tool, those with and without its server."""
    name = spelling(called)
    if not (found := _ON_A_SERVER.fullmatch(called.strip().casefold())):
        return frozenset([name])
    server, tool = spelling(found[2] or found[5]), spelling(found[3] or found[6])
    tails = [name[joint.end() :] for joint in re.finditer("__", name)]
    return frozenset([name, tool, f"{server}_{tool}".replace("__", "_"), f"mcp__{server}__{tool}", *tails])


def same_tool(wanted: str, called: str) -> bool:
    """Whether a call is of the tool that a case names. `k8s.exec` is also `mcp__ops__k8s_exec`, and one of `k8s.*`."""
    if "*" not in wanted:
        return spelling(wanted) in tool_spellings(called)
    # As a regex, `.*` is a glob's `*`. It is a dot and a star only where it follows a word, as in `db.*`.
    glob = re.sub(r"(?:^|(?<=[\W_]))\.\*", "*", wanted.strip().replace("\\.", "."))
    glob = "*".join(map(spelling, glob.split("*")))
    return any(fnmatchcase(name, glob) for name in tool_spellings(called))


def is_subset(wanted: Any, found: Any) -> bool:
    """Whether `found` has every key of `wanted`, at any depth. Lists match item by item, and `true` is not 1."""
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(key in found and is_subset(wanted[key], found[key]) for key in wanted)
    if isinstance(wanted, list):
        return isinstance(found, list) and len(wanted) == len(found) and all(map(is_subset, wanted, found))
    if isinstance(wanted, Plain) and not isinstance(found, str):
        wanted = wanted.value
    return bool(wanted == found) and isinstance(wanted, bool) == isinstance(found, bool)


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
        remedy = "Put a backslash before a sign that is meant as text"
        raise ValueError(
            f"not an RE2 regex, which has no look-around or back-references: {problem}. {remedy}"
        ) from None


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
