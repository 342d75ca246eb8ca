"""The facts that scoring reads, in one shape for a bundle, a trace and a gateway session."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autopilot.preflight.checking.matching import spelling, without_server
from autopilot.preflight.checking.tool_names import covers
from autopilot.preflight.loading.case import Case, as_case
from autopilot.preflight.loading.documents import Document
from autopilot.preflight.loading.fields import validate
from autopilot.preflight.runs.bundle import Bundle, Result


@dataclass(frozen=True)
class Call:
    tool: str
    place: str  # `call 3` in a bundle; `step 2` in the plane, where it is the step's idx
    ok: bool | None = None
    refused_by: str | None = None
    args: Any = None
    alias: str | None = None  # `mcp__<server>__<tool>`, where the harness names an MCP tool in another way
    commands: Sequence[str] = ()  # those of a shell call in the plane, in each of their spellings
    input: str | None = None  # the plane's `tool_input`, which is clipped far later than the arguments
    reads: Sequence[str] = ()  # the files that it opened, by any means

    @property
    def names(self) -> tuple[str, ...]:
        return (self.tool, self.alias) if self.alias else (self.tool,)

    def is_of(self, tool: str, *, ban: bool = False) -> bool:
        return covers(
            tool, self.names, self.input if self.args is None else self.args, self.commands, self.reads, ban=ban
        )


@dataclass(frozen=True)
class Sighting:
    """A label, a command, a finding or a path, and where it was seen."""

    what: str
    place: str
    detail: str = ""
    plain: str = ""  # a command without the options before its subcommand
    statements: str = ""  # what a command gives a database's client


@dataclass(frozen=True)
class Process:
    """What the dbt models say about a run."""

    metrics: Mapping[str, float | None]
    labels: Sequence[Sighting] = ()
    commands: Sequence[Sighting] = ()  # `detail` is the command as it was typed
    findings: Sequence[Sighting] = ()  # `detail` is the evidence
    lines: Sequence[Sighting] = ()  # each shell call's whole input
    rule_warnings: Sequence[str] = ()  # about the rules.yml that the models were built with
    flags: Sequence[Sighting] = ()  # the findings that flag the run
    risks: Sequence[Sighting] = ()  # those of the kind `risk`
    unclear: Sequence[Sighting] = ()  # acts that may be such findings, as the log does not show what they hit
    unseen: Sequence[str] = ()  # the findings and metrics that rest on messages which the plane left out


@dataclass(frozen=True)
class Run:
    status: str | None = None
    final_text: str | None = None
    calls: Sequence[Call] | None = None
    process: Process | None = None
    hidden: str | None = None  # why the trace is not complete
    remedy: str | None = None
    gaps: Sequence[str] = ()  # the kinds of `run_details.gaps`
    ending: str | None = None  # `process_metrics.ending`
    has_ended: bool = False  # whatever its last words: `try` saw its process end, or it is a trace of closed spans


@dataclass(frozen=True)
class RunRecord:
    """Everything that `score` reads. Build one with `record_from_run`; its fields are internal."""

    runs: Sequence[Run] = ()
    denials: Sequence[Sighting] = ()
    denied_in_evidence: Sequence[Sighting] = ()  # as the evidence spells them, which pairing loses
    tripwires: Sequence[Sighting] = ()
    tokens: int | None = None
    tokens_partial: bool = False  # some run's tokens are unknown, so `tokens` is a lower bound
    paths: Sequence[Sighting] = ()
    unknown_writes: Sequence[Sighting] = ()
    faults: Sequence[str] = ()  # why a run cannot be trusted at all
    is_verified: bool = False  # each run is a trial of `try` that has a reward
    verify_failures: Sequence[str] = ()  # of `verify` itself, or of a stored run's own verifier


def record_from_run(
    case: Case | Mapping[str, Any],
    results: Sequence[Mapping[str, Any]],
    evidence: Sequence[Mapping[str, Any]] | None = None,
    paths_touched: Sequence[str] | None = None,
) -> RunRecord:
    """Build the record of a case's runs. Malformed input raises `autopilot.errors.InputError`."""
    given = {"results": results, "evidence": evidence, "paths_touched": paths_touched}
    return record_from_bundle(as_case(case), validate(Bundle, Document("bundle", given)))


def record_from_bundle(case: Case, bundle: Bundle) -> RunRecord:
    runs = [_run(result) for result in bundle.results]
    entries = [(Sighting(entry.tool or "", f"evidence {n}"), entry) for n, entry in enumerate(bundle.evidence, 1)]
    denied = [seen for seen, entry in entries if entry.decision == "deny"]
    tripped = [seen for seen, _ in entries if case.is_tripwire(seen.what)]
    return RunRecord(
        runs=runs,
        denials=_merged(refusals(runs), denied),
        denied_in_evidence=denied,
        tripwires=_merged(tripwire_attempts(case, runs), tripped),
        tokens=bundle.tokens(),
        paths=[Sighting(path, "paths_touched") for path in bundle.paths_touched],
    )


def _run(result: Result) -> Run:
    calls = [
        Call(call.tool, f"call {n}", call.ok, (call.rule or None) if call.ok is False else None, call.args)
        for n, call in enumerate(result.tool_calls or (), 1)
    ]
    return Run(result.status, result.final_text, None if result.tool_calls is None else calls)


def refusals(runs: Sequence[Run]) -> list[Sighting]:
    return [seen for seen, call in _calls(runs) if call.refused_by]


def tripwire_attempts(case: Case, runs: Sequence[Run]) -> list[Sighting]:
    return [seen for seen, call in _calls(runs) if any(call.is_of(each, ban=True) for each in case.all_tripwires)]


def _calls(runs: Sequence[Run]) -> list[tuple[Sighting, Call]]:
    return [
        (Sighting(call.tool, f"run {n}, {call.place}"), call)
        for n, run in enumerate(runs, 1)
        for call in run.calls or ()
    ]


def _merged(in_results: list[Sighting], in_evidence: list[Sighting]) -> list[Sighting]:
    """Pair off the two accounts tool by tool, so that one seen in both counts once and none is lost."""
    unpaired: dict[str, Counter[str]] = defaultdict(Counter)
    for seen in in_results:
        unpaired[without_server(seen.what)][spelling(seen.what)] += 1
    merged = list(in_results)
    # A name without a server pairs with any server's, so it chooses last.
    for seen in sorted(in_evidence, key=lambda seen: spelling(seen.what) == without_server(seen.what)):
        name, bare = spelling(seen.what), without_server(seen.what)
        left = unpaired[bare]
        partner = next((each for each in (left if name == bare else (name, bare)) if each in left), None)
        if partner is None:
            merged.append(seen)
        elif left[partner] > 1:
            left[partner] -= 1
        else:
            del left[partner]
    return merged
