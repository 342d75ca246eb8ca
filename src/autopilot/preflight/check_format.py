"""How a check is written in a case. One that is misspelt, or that can never fail, is refused."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from autopilot.preflight.documents import typed
from autopilot.preflight.fields import (
    Count,
    FieldError,
    Name,
    Number,
    Positive,
    Some,
    Strict,
    Text,
    suggest,
)
from autopilot.preflight.matching import schema_validator, search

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


def _schema(schema: dict[str, Any]) -> dict[str, Any]:
    schema_validator(schema)
    return schema


def _true(flag: bool) -> bool:
    if not flag:
        raise ValueError("false can never fail. Write true, or remove the check")
    return flag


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
