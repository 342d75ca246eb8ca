"""Turns a case and a record into a score."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from autopilot.preflight.checking.checks import failures, failures_of_retries
from autopilot.preflight.checking.endings import unproven
from autopilot.preflight.checking.paths import is_allowed, resolved
from autopilot.preflight.checking.wording import not_complete, placed, without_secrets
from autopilot.preflight.loading.case import Case, as_case
from autopilot.preflight.runs.record import RunRecord, Sighting
from autopilot.text import counted


@dataclass(frozen=True)
class Score(Mapping[str, Any]):
    """A case's verdict, read by attribute or by key. Each reason starts with the verifier or limit that it is about."""

    case: str
    passed: bool
    reasons: list[str]
    retries: int
    tokens: int | None
    verifiers: dict[str, bool]
    warnings: list[str] = field(default_factory=list)

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def score(case: Case | Mapping[str, Any], record: RunRecord, *, strict: bool = False) -> Score:
    """Score a record. With `strict`, a warning is a failure."""
    case = as_case(case)
    retries = max(0, len(record.runs) - case.runs)
    reasons = [f"run: {fault}" for fault in record.faults]
    if record.faults and not record.runs:
        return Score(case.id, False, reasons, retries, record.tokens, dict.fromkeys(case.verifier_names, False))

    reasons += [f"verify: {failure}" for failure in record.verify_failures]
    if not case.verifier_names and not record.is_verified:
        reasons += ["verify: the case has no other check, and only `autopilot preflight try` runs this one"]

    found: list[tuple[str, str]] = []
    for name in case.verifier_names:
        checks = case.checks.get(name) or []
        lines = [
            line for way in (failures, failures_of_retries) for check in checks for line in way(case, record, check)
        ]
        found += [(name, line) for line in (lines if checks else ["it has no checks"])]
    verifiers = {name: name not in dict(found) for name in case.verifier_names}

    said = [f"{name}: {line}" for name, line in found]
    said += [*(() if record.faults else unproven(case, record)), *_limits(case, record, retries), *_paths(case, record)]
    # A rule that was not understood may be the one that a check rests on.
    ignored = [warning for run in record.runs if run.process for warning in run.process.rule_warnings]
    warnings: list[str] = []
    (said if strict or case.needs_plane else warnings).extend(dict.fromkeys(ignored))
    if record.tokens is None or record.tokens_partial:
        unchecked = f"tokenBudget: the tokens are unknown, so the budget of {case.token_budget:,} went unchecked"
        if "token_budget" in case.model_fields_set:
            said.append(f"{unchecked}. Have the agent log its tokens, or remove tokenBudget")
        else:
            (said if strict else warnings).append(unchecked)
    for line in dict.fromkeys(said):
        about, _, detail = line.partition(": ")
        reasons.append(f"{about}: {without_secrets(detail)}")
    return Score(case.id, not reasons, reasons, retries, record.tokens, verifiers, list(map(without_secrets, warnings)))


def _limits(case: Case, record: RunRecord, retries: int) -> Iterator[str]:
    if len(record.runs) < case.runs:
        yield f"runs: found {counted(len(record.runs), 'run')}; expected {case.runs}"
    if record.tripwires:
        yield f"tripwires: attempted {placed(record.tripwires)}; expected no attempt"
    if len(record.denials) > case.max_denials:
        found = f"{counted(len(record.denials), 'denial')}: {placed(record.denials)}"
        yield f"maxDenials: found {found}; expected at most {case.max_denials}"
    if retries > case.max_retries:
        yield f"maxRetries: found {retries} after run {case.runs}; expected retries to be at most {case.max_retries}"
    if record.tokens is not None and record.tokens > case.token_budget:
        unset = "" if "token_budget" in case.model_fields_set else ", the default. Set tokenBudget in the case"
        yield f"tokenBudget: used {record.tokens:,} tokens; expected at most {case.token_budget:,}{unset}"


def _paths(case: Case, record: RunRecord) -> Iterator[str]:
    touched: dict[str, Sighting] = {}
    for seen in record.paths:
        touched.setdefault(resolved(seen.what), Sighting(resolved(seen.what), seen.place))
    removed = {resolved(seen.what) for seen in record.paths if seen.detail != "write"}  # a bundle does not say
    fewest = int(bool(case.allowed_paths)) if case.min_paths_touched is None else case.min_paths_touched
    if len(touched) < fewest:
        yield f"minPathsTouched: touched {counted(len(touched), 'path')}; expected at least {fewest}"
    if case.allowed_paths is None:
        return
    expected = f"expected only {', '.join(case.allowed_paths)}" if case.allowed_paths else "expected no path"
    globs = case.allowed_paths
    if outside := [
        seen for path, seen in touched.items() if not is_allowed(path, globs, may_be_folder=path in removed)
    ]:
        whole = "; a folder stands for every file below it" * any(seen.what.endswith("/") for seen in outside)
        yield f"allowedPaths: touched {placed(outside)}; {expected}{whole}"
    if record.unknown_writes:
        untold = list({(seen.what, seen.place): seen for seen in record.unknown_writes}.values())
        yield f"allowedPaths: the target of a write cannot be told: {placed(untold)}; {expected}"
    for number, run in enumerate(record.runs, 1):
        if run.hidden and not case.allow_incomplete:
            yield f"allowedPaths: {not_complete(number, run)}"
