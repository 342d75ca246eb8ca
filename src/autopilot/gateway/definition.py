"""An agent's definition, and the fingerprint that identifies it."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from autopilot.preflight.checking.matching import search
from autopilot.preflight.loading.documents import Document, digest, typed
from autopilot.preflight.loading.fields import Count, Lenient, Many, Name, Number, Text, validate
from autopilot.preflight.loading.suite import Tier


def _shaped(pattern: str, expected: str) -> AfterValidator:
    def check(text: str) -> str:
        if not search(f"^{pattern}$", text):
            raise ValueError(f"expected {expected}")
        return text

    return AfterValidator(check)


AgentName = Annotated[Text, _shaped(r"[A-Za-z0-9][\w.-]{0,99}", "up to 100 letters, digits, dots and dashes")]
# The one part of a candidate that reaches a command line, so it can be neither an option nor several words.
Image = Annotated[
    Text,
    _shaped(
        r"[A-Za-z0-9][\w.:/-]{0,400}@sha256:[0-9a-f]{64}", "an image pinned by digest: NAME@sha256:<64 hex digits>"
    ),
]
Minutes = Annotated[Number, Field(ge=0)]


class AskedLimits(Lenient):
    ttl_minutes: Minutes | None = Field(default=None, alias="ttlMinutes")
    tool_calls: Count | None = Field(default=None, alias="toolCalls")
    model_tokens: Count | None = Field(default=None, alias="modelTokens")
    children: Count | None = None
    github_calls: Count | None = Field(default=None, alias="githubCalls")
    open_prs: Count | None = Field(default=None, alias="openPrs")


class Profile(Lenient):
    tier_ceiling: Tier = Field(alias="tierCeiling")
    tools: Many[Name] = Field(default=[])
    limits: AskedLimits = AskedLimits()


class Pin(Lenient):
    image: Image


class Named(Lenient):
    name: Name


class Owned(Named):
    owner: Name


class Definition(Owned):
    name: AgentName
    kind: Literal["task", "scheduled", "event", "session", "team", "service"] = "task"
    description: Text = ""
    instructions: Text = ""
    profile: Profile
    runtime: Pin
    triggers: list[dict[str, Any]] = Field(default=[])


@dataclass(frozen=True)
class Candidate:
    definition: Definition
    document: dict[str, Any]  # whole, with the fields that `Definition` does not know
    fingerprint: str


def load_candidate(source: Document) -> Candidate:
    document = typed(source.content)
    return Candidate(validate(Definition, source), document, digest(document))
