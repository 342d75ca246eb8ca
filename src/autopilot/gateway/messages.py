"""The bodies of the gateway's requests and answers."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from autopilot.gateway.clamp import Budget, Limits

Result = Literal["pass", "fail", "scripted", "not-run"]


class Error(BaseModel):
    error: str


class ListedCase(BaseModel):
    id: str
    title: str
    input: str
    runs: int


class Cases(BaseModel):
    agent: str
    cases: list[ListedCase]


class Launch(BaseModel):
    input: str
    document: dict[str, Any] | str = Field(description="The candidate definition, parsed or as YAML text.")
    budget: Budget | None = None
    case: str | None = Field(None, description="Default: the agent's case that has this input.")
    new_attempt: bool = Field(False, description="Start an attempt even if the last one is short of runs.")
    seeded_bad: bool = Field(False, description="Have the scripted runtime play the case's first bad run.")


class Launched(BaseModel):
    agent: str
    session: str
    preflight: Literal[True] = True
    definition: str = Field(description="The name that the clamped task runs under.")
    fingerprint: str
    limits: Limits
    case: str | None = Field(description="Null if it belongs to no case, and so cannot be scored.")
    scripted: bool


class ToolCall(BaseModel):
    tool: str
    ok: bool
    rule: str | None
    args: dict[str, Any]


class RunResult(BaseModel):
    status: str
    final_text: str | None
    tool_calls: list[ToolCall] = Field(description="As the gateway recorded them.")
    tokens: int | None
    fault: str | None = Field(description="Why the run did not reach its own end.")
    scripted: bool


class CaseSessions(BaseModel):
    case: str
    sessions: list[str] = Field(min_length=1)


class ScoreRequest(BaseModel):
    agent: str
    cases: list[CaseSessions] = Field(min_length=1)


class Waiting(BaseModel):
    case: str
    finished: Literal[False] = False
    waiting_on: list[str]


class CaseScore(BaseModel):
    case: str
    finished: Literal[True] = True
    passed: bool
    reasons: list[str]
    warnings: list[str]
    retries: int
    tokens: int | None
    verifiers: dict[str, bool]
    attempts: int = Field(description="How many attempts this candidate has made at the case.")
    sessions: list[str]
    scripted: bool


class LedgerEntry(BaseModel):
    fingerprint: str
    result: Result = Field(description="`scripted` where every case passed, but a script played a run.")
    cases: list[CaseScore]


class Unfinished(BaseModel):
    agent: str
    finished: Literal[False] = False
    scripted: bool
    scores: list[CaseScore | Waiting]


class Finished(BaseModel):
    agent: str
    finished: Literal[True] = True
    scripted: bool
    scores: list[CaseScore]
    passed: bool
    record: LedgerEntry


class Standing(BaseModel):
    result: Result
    definition: str = Field(description="The definition's fingerprint.")
    cases: list[CaseScore]


class Record(BaseModel):
    type: Literal["run.launch", "run.finish"]
    at: str
    session: str
    actor: str
    case: str | None
    status: str | None
    scripted: bool
    preflight: Standing


class Records(BaseModel):
    agent: str
    records: list[Record]
