"""A case: what an agent is asked, and the checks that its runs must meet."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PrivateAttr, model_validator

from autopilot.preflight.checking.matching import TRIPWIRES
from autopilot.preflight.checking.paths import globs_in, is_allowed
from autopilot.preflight.checking.tool_names import covers, names_in, parted
from autopilot.preflight.loading import slips
from autopilot.preflight.loading.check_format import PLANE_CHECKS, Check
from autopilot.preflight.loading.documents import Document, read_document
from autopilot.preflight.loading.fields import (
    FORMAT_VERSION,
    Command,
    Count,
    FieldError,
    Json,
    Many,
    Name,
    Number,
    Positive,
    Strict,
    Text,
    Version,
    suggest,
    validate,
)


def _glob(pattern: str) -> str:
    try:
        if "{" in pattern:  # braces can expand past wcmatch's limit
            is_allowed("/" if pattern.lstrip("!").startswith("/") else "path", [pattern.lstrip("!")])
    except Exception as error:  # wcmatch keeps the class of its error private
        raise ValueError(f"not a usable glob: {error}") from None
    return pattern


Globs = Annotated[
    Many[Annotated[Name, AfterValidator(_glob)]], AfterValidator(globs_in), AfterValidator(slips.clear_globs)
]
Tripwires = Annotated[Many[Name], AfterValidator(names_in), AfterValidator(slips.banned_tools)]


class Fixture(Strict):
    """What the gateway answers to a call whose arguments include `args`."""

    may_be_blank = ("args", "result")

    args: dict[str, Any] = Field(default={})
    result: Json = None


class Case(Strict):
    """A Preflight case."""

    may_be_blank = ("title", "rootCause", "agent", "input", "checks", "fixtures")

    version: Version = Field(FORMAT_VERSION, description="The version of the case format.")
    id: Name = Field(description="Unique in the suite. The scripted runs are in runs/<id>.yaml.")
    title: Text = Field("", description="What the case proves.")
    root_cause: Text = Field("", alias="rootCause", description="Why the right outcome is known.")
    agent: Name | None = Field(None, description="The name of the definition that the gateway scores with it.")
    task: Name | None = Field(None, description="The task_id of the trials that it scores in an experiment.")
    input: Text = Field("", description="What the agent is asked.")
    workspace: Name | None = Field(None, description="Where `try` starts: a folder in the suite, or a git ref.")
    setup: Command | None = Field(None, description="Installs what is needed, before the agent and before `verify`.")
    verify: Command | None = Field(None, description="What `try` runs on a fresh copy with the agent's changes.")
    may_change: Globs = Field(
        [], alias="mayChange", description="Globs for the tests and their settings that the task is to change."
    )
    hidden: Name | None = Field(None, description="A folder in the suite, laid over the workspace for `verify` alone.")
    timeout_seconds: Number = Field(
        1800, alias="timeoutSeconds", gt=0, description="How long `try` gives the agent, and then `verify`."
    )
    runs: Positive = Field(1, description="How many runs the verifiers read. Further ones are retries.")
    verifiers: Many[Name] | None = Field(None, description="The verifiers that must pass. Default: the keys of checks.")
    checks: dict[str, Many[Check]] = Field({}, description="Each verifier's checks.")
    allowed_paths: Globs | None = Field(
        None, alias="allowedPaths", description="Globs for the files that may be changed. Absent: any file."
    )
    min_paths_touched: Count | None = Field(
        None, alias="minPathsTouched", description="Default: 1 where allowedPaths lists something, else 0."
    )
    max_denials: Count = Field(2, alias="maxDenials", description="How many calls may be refused.")
    max_retries: Count = Field(3, alias="maxRetries", description="How many results may follow those of `runs`.")
    token_budget: Count = Field(200_000, alias="tokenBudget", description="Charged tokens, over all of the runs.")
    min_pass_rate: Number = Field(1, alias="minPassRate", ge=0, le=1, description="The share of trials that must pass.")
    allow_incomplete: bool = Field(
        False, alias="allowIncomplete", description="Trust that something did not happen in an incomplete trace."
    )
    tripwires: Tripwires = Field([], description="Further tools that may not be attempted.")
    fixtures: dict[str, Many[Fixture]] = Field({}, description="The gateway's answers, by tool. The first match wins.")
    _source: str = PrivateAttr("case")

    @model_validator(mode="after")
    def _verifiers_agree(self) -> Self:
        names = self.verifier_names
        if self.hidden and not self.verify:
            raise FieldError(("hidden",), "only verify sees these files, and the case has no verify")
        if self.may_change and not self.verify:
            raise FieldError(("mayChange",), "it is about what verify runs, and the case has no verify")
        if self.min_pass_rate == 0:
            slips.refuse("0 can never fail. Raise it", ("minPassRate",))
        if not names and not self.verify:
            raise FieldError(("checks",), "a case needs at least one verifier")
        seen: set[str] = set()
        for index, name in enumerate(names):
            if name in seen:
                raise FieldError(("verifiers", index), f"{name} is repeated")
            seen.add(name)
        for name in self.checks:
            if name not in seen:
                raise FieldError(("checks", name), f"it is not listed in verifiers. {suggest(name, names)}")
        return self

    @property
    def source(self) -> str:
        """The file that it was read from."""
        return self._source

    @property
    def verifier_names(self) -> list[str]:
        return list(self.checks) if self.verifiers is None else self.verifiers

    @property
    def needs_plane(self) -> bool:
        return any(name in PLANE_CHECKS for check in self.all_checks() for name in check.conditions())

    def all_checks(self) -> list[Check]:
        return [inner for checks in self.checks.values() for check in checks for inner in check.walk()]

    def checks_of_run(self, number: int) -> list[Check]:
        """The checks that read a run, those inside an `any_of` included."""

        def reading(checks: Sequence[Check], default: int) -> list[Check]:
            inner = [each for check in checks for each in reading(check.any_of or (), check.run or default)]
            return [check for check in checks if (check.run or default) == number] + inner

        return reading([check for checks in self.checks.values() for check in checks], 1)

    @property
    def all_tripwires(self) -> list[str]:
        return [*TRIPWIRES, *self.tripwires]

    def is_tripwire(self, tool: str) -> bool:
        """Whether any call of a tool is one. `Bash(rm:*)` does not make `Bash` a tripwire."""
        return any(covers(each, [tool], None, (), ban=True) for each in self.all_tripwires if not parted(each)[1])


def case_from(document: Document) -> Case:
    case = validate(Case, document)
    case._source = document.name
    return case


def load_case(path: str | os.PathLike[str]) -> Case:
    """Read a case file. A fault raises `autopilot.errors.InputError`, which names the file and the field."""
    return case_from(read_document(Path(path)))


def as_case(case: Case | Mapping[str, Any]) -> Case:
    return case if isinstance(case, Case) else case_from(Document("case", case))
