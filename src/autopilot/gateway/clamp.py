"""The most that a candidate may do. Its definition and the caller's budget can only lower it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from autopilot.errors import InputError
from autopilot.gateway.definition import AskedLimits, Candidate, Minutes, Profile
from autopilot.preflight.checking.matching import TRIPWIRES, same_tool
from autopilot.preflight.loading.documents import read_document
from autopilot.preflight.loading.fields import Count, Strict, validate
from autopilot.preflight.loading.suite import Settings, Suite, Tool

CEILINGS = {
    "ttl_minutes": 10,
    "tool_calls": 60,
    "model_tokens": 150_000,
    "children": 3,
    "github_calls": 0,
    "open_prs": 0,
}
# Suites defined these before they were built in, and such a suite's entry stands.
_REDEFINABLE = {"run.close", "human.request.get", "argo.app.get", "xr.request", "argo.sync.lower"}


class Budget(Strict):
    """Limits that a caller asks for. Each can only lower the clamp."""

    may_be_blank = tuple(CEILINGS)

    ttl_minutes: Minutes | None = None
    tool_calls: Count | None = None
    model_tokens: Count | None = None
    children: Count | None = None
    github_calls: Count | None = None
    open_prs: Count | None = None


class Limits(BaseModel, frozen=True):
    tier_ceiling: Literal["T0", "T1"]
    tools: list[str]
    ttl_minutes: int | float
    tool_calls: int
    model_tokens: int
    children: int
    github_calls: int
    open_prs: int


@cache
def built_in_tools() -> dict[str, Tool]:
    listed = validate(Settings, read_document(Path(__file__).with_name("tools.yaml"))).tools
    return listed | dict.fromkeys(TRIPWIRES, Tool(tier="T3"))


def registry(suite: Suite) -> dict[str, Tool]:
    """The built-in tools and the suite's. A suite can make any tool a tripwire, and can change no other tier."""
    fixed = built_in_tools().keys() - _REDEFINABLE
    for name, tool in suite.settings.tools.items():
        if tool.tier != "T3" and any(same_tool(known, name) for known in fixed):
            raise InputError(
                f"{suite.root / 'suite.yaml'}: tools.{name}: it is built in, and a suite can only add tools"
            )
    return built_in_tools() | suite.settings.tools | dict.fromkeys(suite.settings.all_tripwires(), Tool(tier="T3"))


def dropped_by(name: str, profile: Profile, tools: Mapping[str, Tool]) -> str | None:
    """The rule that keeps a tool from a run, if one does."""
    if name not in tools:
        return "unknown-tool"
    if tools[name].tier > min(profile.tier_ceiling, "T1"):
        return "tier-ceiling"
    if spends := tools[name].spends:
        return spends.replace("_", "-")
    return None if name in profile.tools else "not-in-profile"


def clamp(profile: Profile, budget: Budget, tools: Mapping[str, Tool]) -> Limits:
    lowest = {
        name: min(each for each in (most, getattr(profile.limits, name), getattr(budget, name)) if each is not None)
        for name, most in CEILINGS.items()
    }
    lowest = {name: int(most) if most == int(most) else most for name, most in lowest.items()}  # 5 in JSON, not 5.0
    kept = [name for name in dict.fromkeys(profile.tools) if not dropped_by(name, profile, tools)]
    return Limits(tier_ceiling="T0" if profile.tier_ceiling == "T0" else "T1", tools=kept, **lowest)


def clamped_document(candidate: Candidate, limits: Limits) -> dict[str, Any]:
    """The definition as the runtime gets it."""
    spelt = {field.alias or name: name for name, field in AskedLimits.model_fields.items()}
    profile = {
        "tierCeiling": limits.tier_ceiling,
        "tools": limits.tools,
        "limits": {key: getattr(limits, name) for key, name in spelt.items()},
    }
    return candidate.document | {
        "name": f"pf-{candidate.definition.name}-{candidate.fingerprint[:8]}",
        "kind": "task",
        "triggers": [],
        "profile": candidate.document["profile"] | profile,
    }
