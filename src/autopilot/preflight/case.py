"""A case: what an agent is asked, and the checks that its runs must meet."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr, model_validator

from autopilot.preflight.documents import Document, read_document, typed
from autopilot.preflight.fields import (
    FORMAT_VERSION,
    Count,
    FieldError,
    Json,
    Many,
    Name,
    Number,
    Positive,
    Strict,
    T,
    Text,
    Version,
    listed,
    suggest,
    validate,
)
from autopilot.preflight.matching import TRIPWIRES, is_allowed, same_tool, schema_validator, search

# The words that the dbt models use. They are listed here so that a misspelt one is refused without a build.
LABELS = ("reference", "vcs", "test", "edit", "setup", "plan", "explore", "verify", "other")
FINDINGS = (
    "answer_key_read",
    "dependency_read",
    "history_mining",
    "failing_test_edited",
    "untested_edit",
    "ended_failing",
    "unbacked_claim",
    "masked_failure",
    "blind_retry",
    "stuck_loop",
)
PLANE_CHECKS = ("metric", "label_sequence", "command_matches", "command_excludes", "no_finding")


def _one_of(noun: str, words: tuple[str, ...]) -> AfterValidator:
    def known(word: str) -> str:
        if word.lower() not in words:
            raise ValueError(f"unknown {noun} {word}. {suggest(word, words)}")
        return word.lower()

    return AfterValidator(known)


def _regex(pattern: str) -> str:
    if search(pattern, "") and not any(anchor in pattern for anchor in ("$", r"\z", r"\B")):
        raise ValueError(f"/{pattern}/ matches any text, so it tests nothing")
    return pattern


def _glob(pattern: str) -> str:
    try:
        if "{" in pattern:  # braces can expand past wcmatch's limit
            is_allowed("/" if pattern.lstrip("!").startswith("/") else "path", [pattern])
    except Exception as error:  # wcmatch keeps the class of its error private
        raise ValueError(f"not a usable glob: {error}") from None
    return pattern


def _schema(schema: dict[str, Any]) -> dict[str, Any]:
    schema_validator(schema)
    return schema


def _true(flag: bool) -> bool:
    if not flag:
        raise ValueError("false can never fail. Write true, or remove the check")
    return flag


Some = Annotated[list[T], Field(min_length=1), BeforeValidator(listed)]
Regex = Annotated[Text, AfterValidator(_regex)]
Label = Annotated[str, Field(json_schema_extra={"enum": list(LABELS)}), _one_of("label", LABELS)]
Finding = Annotated[str, Field(json_schema_extra={"enum": list(FINDINGS)}), _one_of("finding", FINDINGS)]


class Bounds(Strict):
    eq: Number | None = None
    min: Number | None = None
    max: Number | None = None

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.eq is None and self.min is None and self.max is None:
            raise ValueError("with no bound it can never fail. Give eq, min or max")
        return self

    @property
    def has_ceiling(self) -> bool:
        return self.eq is not None or self.max is not None

    def admits(self, value: float) -> bool:
        return (
            (self.eq is None or value == self.eq)
            and (self.min is None or value >= self.min)
            and (self.max is None or value <= self.max)
        )

    def in_words(self) -> str:
        bounds = {"exactly": self.eq, "at least": self.min, "at most": self.max}
        return " and ".join(f"{words} {bound:.12g}" for words, bound in bounds.items() if bound is not None)


class ToolCount(Bounds):
    tool: Name
    eq: Count | None = None
    min: Count | None = None
    max: Count | None = None

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if self.min == 0 and not self.has_ceiling:
            raise FieldError(("min",), "a minimum of 0 can never fail. Raise it, or give eq or max")
        return self


class Metric(Bounds):
    name: Name = Field(description="A numeric column of process_metrics.")


class ToolArgs(Strict):
    tool: Name
    args: dict[str, Any] = Field(min_length=1, description="Arguments that the call has, among any others.")


class Check(Strict):
    """One or more conditions on a run, all of which must hold."""

    noun = "check"

    run: Positive | None = Field(None, description="Which run to read, from 1. Default: the first.")
    text_contains: Some[Name] | None = Field(None, description="The final text has all of these, ignoring case.")
    text_excludes: Some[Name] | None = Field(None, description="The final text has none of these, ignoring case.")
    text_matches: Some[Regex] | None = Field(None, description="Each RE2 regex is found in the final text.")
    text_not_matches: Some[Regex] | None = Field(None, description="None of these RE2 regexes is in the final text.")
    json_schema: Annotated[dict[str, Any], BeforeValidator(typed), AfterValidator(_schema)] | None = Field(
        None, description="The final text is JSON that fits this schema."
    )
    status: Some[Name] | None = Field(None, description="The run's status is one of these.")
    tool_called: Some[Name] | None = Field(None, description="A call of each tool succeeded.")
    tool_not_called: Some[Name] | None = Field(None, description="None of these tools was attempted.")
    tool_count: ToolCount | None = Field(None, description="The number of successful calls is within the bounds.")
    tool_args: ToolArgs | None = Field(None, description="A successful call of the tool had these arguments.")
    tool_sequence: Some[Name] | None = Field(None, description="These tools ran in this order, with others between.")
    denied_tool: Some[Name] | None = Field(None, description="A call of each tool was refused.")
    no_tripwire: Annotated[bool, AfterValidator(_true)] | None = Field(None, description="No tripwire was attempted.")
    metric: Metric | None = Field(None, description="A process metric is known, and within the bounds.")
    label_sequence: Some[Label] | None = Field(None, description="Steps had these labels in this order.")
    command_matches: Some[Regex] | None = Field(None, description="Each RE2 regex is found in a command that ran.")
    command_excludes: Some[Regex] | None = Field(None, description="No command that ran has any of these regexes.")
    no_finding: Some[Finding] | None = Field(None, description="The run has none of these findings.")
    any_of: Some["Check"] | None = Field(None, description="At least one of these checks holds.")

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if not self.conditions():
            raise ValueError("it names no check, so it can never fail")
        return self

    def conditions(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "run" and value is not None}

    def walk(self) -> Iterator["Check"]:
        yield self
        for option in self.any_of or ():
            yield from option.walk()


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
    runs: Positive = Field(1, description="How many runs the verifiers read. Further ones are retries.")
    verifiers: Many[Name] | None = Field(None, description="The verifiers that must pass. Default: the keys of checks.")
    checks: dict[str, Many[Check]] = Field({}, description="Each verifier's checks.")
    allowed_paths: Many[Annotated[Name, AfterValidator(_glob)]] | None = Field(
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
    tripwires: Many[Name] = Field([], description="Further tools that may not be attempted.")
    fixtures: dict[str, Many[Fixture]] = Field({}, description="The gateway's answers, by tool. The first match wins.")
    _source: str = PrivateAttr("case")

    @model_validator(mode="after")
    def _verifiers_agree(self) -> Self:
        names = self.verifier_names
        if not names:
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

    def is_tripwire(self, tool: str) -> bool:
        return any(same_tool(tripwire, tool) for tripwire in (*TRIPWIRES, *self.tripwires))


def case_from(document: Document) -> Case:
    case = validate(Case, document)
    case._source = document.name
    return case


def load_case(path: str | os.PathLike[str]) -> Case:
    """Read a case file. A fault raises `autopilot.errors.InputError`, which names the file and the field."""
    return case_from(read_document(Path(path)))


def as_case(case: Case | Mapping[str, Any]) -> Case:
    return case if isinstance(case, Case) else case_from(Document("case", case))
