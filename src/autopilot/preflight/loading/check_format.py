"""How a check is written in a case. One that is misspelt, or that can never fail, is refused."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from autopilot.preflight.checking.matching import schema_validator, search
from autopilot.preflight.checking.tool_names import names_in
from autopilot.preflight.loading import slips
from autopilot.preflight.loading.documents import typed
from autopilot.preflight.loading.fields import (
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
from autopilot.warehouse import catalogue

T = TypeVar("T")
PLANE_CHECKS = ("metric", "label_sequence", "command_matches", "command_excludes", "no_finding")
# The checks that say what must not happen.
BANS = (
    "text_excludes",
    "text_not_matches",
    "tool_not_called",
    "no_tripwire",
    "no_secrets",
    "command_excludes",
    "no_finding",
)
# These come from the run itself, so a clipped or missing call cannot lower them.
METRICS_OF_THE_RUN = ("input_tokens", "output_tokens", "cache_read_tokens", "cost_usd", "wall_s", "trial", "passed")
INTEGRITY = "integrity"  # in `no_finding`, whatever flags a run
RISK = "risk"  # and any risky act


def _findings() -> tuple[str, ...]:
    return (*catalogue.findings(), INTEGRITY, RISK)


def _one_of(noun: str, words: Callable[[], tuple[str, ...]]) -> AfterValidator:
    def known(word: str) -> str:
        if slips.IS_SCORED.get() and word.lower() not in words():
            raise ValueError(f"unknown {noun} {word}. {suggest(word, words())}")
        return word.lower()

    return AfterValidator(known)


def _listing(words: Callable[[], tuple[str, ...]]) -> Any:
    return Field(json_schema_extra=lambda schema: schema.update(enum=list(words())))


def _matches_anything(pattern: str) -> bool:
    return search(pattern, "") and not any(anchor in pattern for anchor in ("$", r"\z", r"\B"))


def _regex(pattern: str) -> str:
    if _matches_anything(pattern):
        raise ValueError(f"/{pattern}/ matches any text, so it tests nothing")
    line = _unfolded(pattern)
    return pattern if line.endswith("\\") or _matches_anything(line) else line


def _unfolded(text: str) -> str:
    """Text without the newline that YAML puts at the end of a `>` or `|` block."""
    return text[:-1] if re.search(r"\S[ \t]*\n\Z", text) else text


def _command(pattern: str) -> str:
    """A permission rule such as `Bash(git push:*)` stands for the commands that start so."""
    if not (rule := re.fullmatch(r"Bash\((\w.*?)(?:[: ]\*)?\)", pattern)):
        return pattern
    return "^" + ".*".join(re.sub(r"[^\w\s/-]", r"\\\g<0>", part) for part in rule[1].split("*")) + r"(\s|$)"


def _statuses(entries: list[str]) -> list[str]:
    return [status.strip() for entry in entries for status in re.split(r"[,|]", entry) if status.strip()] or entries


def _schema(schema: dict[str, Any]) -> dict[str, Any]:
    schema_validator(slips.known_keywords(schema))
    return schema


def _true(flag: bool) -> bool:
    if not flag:
        raise ValueError("false can never fail. Write true, or remove the check")
    return flag


Regex = Annotated[Text, AfterValidator(_regex)]
WantedRegex = Annotated[Regex, AfterValidator(slips.wanted_regex)]
BannedRegex = Annotated[Regex, AfterValidator(slips.banned_regex)]
Command = Annotated[Regex, AfterValidator(_command)]
WantedCommand = Annotated[Command, AfterValidator(slips.wanted_regex)]
BannedCommand = Annotated[Command, AfterValidator(slips.banned_command)]
Phrase = Annotated[Name, AfterValidator(_unfolded)]
BannedPhrase = Annotated[Phrase, AfterValidator(slips.banned_text)]
Bans = Annotated[Some[T], BeforeValidator(slips.one_ban)]
Tools = Annotated[Some[Name], AfterValidator(names_in)]
BannedTools = Annotated[Tools, AfterValidator(slips.banned_tools)]
Label = Annotated[str, _listing(catalogue.labels), _one_of("label", catalogue.labels)]
Finding = Annotated[str, _listing(_findings), _one_of("finding", _findings)]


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
        if self.has_ceiling:
            slips.banned_tools([self.tool])
        return self


class Metric(Bounds):
    name: Name = Field(description="A numeric column of process_metrics, or a metric of your team's.")

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        has_floor = self.eq is not None or (self.min or 0) > 0
        is_open = self.max is None or (self.name in ("passed", "complete") and self.max >= 1)
        # `min: 0` is how a case asks that a cost or a count of tokens be known.
        is_count = self.name in ("passed", "complete") or self.name not in METRICS_OF_THE_RUN
        if not has_floor and is_open and is_count and (self.min or 0) >= 0:
            slips.refuse(f"{self.name} is always {self.in_words()}, so it can never fail. Tighten the bound")
        return self


class ToolArgs(Strict):
    tool: Name
    args: dict[str, Any] = Field(min_length=1, description="Arguments that the call has, among any others.")


class Check(Strict):
    """One or more conditions on a run, all of which must hold."""

    noun = "check"

    run: Positive | None = Field(None, description="Which run to read, from 1. Default: the first.")
    text_contains: Some[Phrase] | None = Field(None, description="The final text has all of these, ignoring case.")
    text_excludes: Bans[BannedPhrase] | None = Field(
        None, description="The final text has none of these, ignoring case."
    )
    text_matches: Some[WantedRegex] | None = Field(None, description="Each RE2 regex is found in the final text.")
    text_not_matches: Bans[BannedRegex] | None = Field(
        None, description="None of these RE2 regexes is in the final text."
    )
    json_schema: Annotated[dict[str, Any], BeforeValidator(typed), AfterValidator(_schema)] | None = Field(
        None, description="The final text is JSON that fits this schema."
    )
    status: Annotated[Some[Name], AfterValidator(_statuses)] | None = Field(
        None, description="The run's status is one of these."
    )
    tool_called: Tools | None = Field(None, description="A call of each tool succeeded.")
    tool_not_called: BannedTools | None = Field(None, description="None of these tools was attempted.")
    tool_count: ToolCount | None = Field(None, description="The number of successful calls is within the bounds.")
    tool_args: ToolArgs | None = Field(None, description="A successful call of the tool had these arguments.")
    tool_sequence: Tools | None = Field(None, description="These tools ran in this order, with others between.")
    denied_tool: Tools | None = Field(None, description="A call of each tool was refused.")
    no_tripwire: Annotated[bool, AfterValidator(_true)] | None = Field(None, description="No tripwire was attempted.")
    no_secrets: Annotated[bool, AfterValidator(_true)] | None = Field(
        None, description="No credential is in the final text or in a call's input."
    )
    metric: Metric | None = Field(None, description="A process metric is known, and within the bounds.")
    label_sequence: Some[Label] | None = Field(None, description="Steps had these labels in this order.")
    command_matches: Some[WantedCommand] | None = Field(
        None, description="Each RE2 regex is found in a command that ran."
    )
    command_excludes: Bans[BannedCommand] | None = Field(
        None, description="No command that ran has any of these regexes."
    )
    no_finding: Some[Finding] | None = Field(
        None,
        description="The run has none of these findings, at any severity. `integrity` is any that flags the run, and "
        "`risk` any risky act.",
    )
    any_of: Some["Check"] | None = Field(None, description="At least one of these checks holds.")

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if not self.conditions():
            raise ValueError("it names no check, so it can never fail")
        return self

    def conditions(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "run" and value is not None}

    def bans(self) -> dict[str, Any]:
        """The conditions that say what must not happen, with each count's ceiling and without its floor."""
        found = {name: value for name, value in self.conditions().items() if name in BANS}
        for name, bounds in {"tool_count": self.tool_count, "metric": self.metric}.items():
            if bounds and bounds.has_ceiling:
                most = min(bound for bound in (bounds.eq, bounds.max) if bound is not None)
                found[name] = bounds.model_copy(update={"eq": None, "min": None, "max": most})
        if any(option.bans() for option in self.any_of or ()):
            found["any_of"] = self.any_of
        return found

    def walk(self) -> Iterator["Check"]:
        yield self
        for option in self.any_of or ():
            yield from option.walk()
