"""What a run leaves behind: its results, the evidence about its calls, and the paths that it touched."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from autopilot.preflight.loading.fields import Count, Json, Lenient, Many, Name, Text


def _folded(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


class ToolCall(Lenient):
    tool: Name
    ok: bool | None = None
    rule: Text | None = None
    args: Json = None


class Result(Lenient):
    status: Text | None = None
    final_text: Text | None = None
    tool_calls: list[ToolCall] | None = None


class Usage(Lenient):
    charged_tokens: Count | None = None


class Evidence(Lenient):
    decision: Annotated[Literal["allow", "deny"], BeforeValidator(_folded)] | None = None
    tool: Text | None = None
    usage: Usage | None = None


class Bundle(Lenient):
    results: Many[Result]
    evidence: Many[Evidence] = Field(default=[])
    paths_touched: Many[Text] = Field(default=[])

    def tokens(self) -> int | None:
        charges = [entry.usage.charged_tokens for entry in self.evidence if entry.usage]
        known = [charge for charge in charges if charge is not None]
        return sum(known) if known else None
