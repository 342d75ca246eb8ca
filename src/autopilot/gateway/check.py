"""The CI side: turns definitions into a verdict from runs on a gateway."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from autopilot.errors import InputError
from autopilot.gateway.client import GatewayClient
from autopilot.gateway.config import Config, Principal, hashed, new_token
from autopilot.gateway.definition import Named
from autopilot.gateway.messages import Cases, CaseScore, Finished, Launched, ListedCase, Unfinished
from autopilot.gateway.setup import Refusal, Setup
from autopilot.preflight.checking.scoring import Score
from autopilot.preflight.loading.documents import read_document, typed
from autopilot.preflight.loading.fields import validate
from autopilot.preflight.loading.suite import load_suite
from autopilot.preflight.reporting.verdict import Outcome, Scored, Verdict

T = TypeVar("T")
_NO_SKIPS = "strict: an agent that is not checked does not pass"


@dataclass(frozen=True)
class Proposal:
    """A definition to check. Whether it is a valid one is for the gateway to say."""

    agent: str
    document: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Proposal":
        document = read_document(path)
        return cls(validate(Named, document).name, typed(document.content))


@contextmanager
def own_gateway(root: Path, plane: Path | None, seeded_bad: bool) -> Iterator[GatewayClient]:
    """A gateway on loopback, whose one token and whose ledger last only as long as the check."""
    from autopilot.gateway.server import Options, serving

    suite, token = load_suite(root), new_token()
    config = Config(principals=[Principal(name="preflight-check", admin=True, tokenSha256=hashed(token))])
    setup = Setup.of(suite, config, owners={})
    if seeded_bad and not setup.runtime.scripted:
        raise InputError(f"--seeded-bad needs the scripted runtime, and {root / 'suite.yaml'} sets a command")
    with TemporaryDirectory(prefix="autopilot-check-") as folder:
        if plane is None and any(case.agent and case.needs_plane for case in suite.cases.values()):
            plane = Path(folder, "data")
        with serving(lambda: setup, Options(Path(folder, "gateway.db"), plane)) as (url, _):
            yield GatewayClient(url, token)


@dataclass
class Check:
    client: GatewayClient
    seconds: float
    seeded_bad: bool = False
    strict: bool = False
    _started: float = field(default_factory=time.monotonic)
    _scripted: bool = False
    _results: list[dict[str, Any]] = field(default_factory=list)

    def verdict(
        self, proposals: Sequence[Proposal], notes: Sequence[str] = (), removals: Sequence[Outcome] = ()
    ) -> Verdict:
        # All are launched before any is awaited, so that the gateway can run them side by side.
        distinct = [each for index, each in enumerate(proposals) if each not in proposals[:index]]
        launched = [(proposal.agent, self._launch(proposal)) for proposal in distinct]
        outcomes = list(removals)
        for agent, started in launched:
            outcomes += [started] if isinstance(started, Outcome) else self._await(agent, started)
        if self.strict:
            outcomes = [
                replace(each, skipped=False, reasons=[_NO_SKIPS]) if each.skipped else each for each in outcomes
            ]
        warning = "The runs were scripted: this tests the clamp and the cases, and not the agent's instructions"
        warnings = [*notes, warning] if self._scripted else list(notes)
        return Verdict(outcomes, warnings=warnings, facts={"scripted": self._scripted, "definitions": self._results})

    def cases(self, agent: str) -> list[ListedCase]:
        return self._call(TypeAdapter(Cases), f"/v1/preflight/cases?agent={quote(agent, safe='')}").cases

    def _time_left(self) -> float:
        return self._started + self.seconds - time.monotonic()

    def _call(self, answer: TypeAdapter[T], path: str, body: dict[str, Any] | None = None) -> T:
        """Call a route, and try again while the gateway's queue is full."""
        while True:
            try:
                return answer.validate_python(self.client.call(path, body, timeout=max(30, self._time_left())))
            except ValidationError:
                raise InputError(f"{self.client.url}: the answer to {path} is not a gateway's") from None
            except Refusal as refusal:
                if body is None:
                    raise InputError(f"{self.client.url}: {path} answered {refusal.status}: {refusal}") from None
                if refusal.status != HTTPStatus.TOO_MANY_REQUESTS or self._time_left() <= 0:
                    raise
                time.sleep(1)

    def _launch(self, proposal: Proposal) -> Outcome | dict[str, list[str]]:
        agent, name = proposal.agent, quote(proposal.agent, safe="")
        cases = self.cases(agent)
        if not cases:
            return Outcome(agent, False, summary="not checked: the agent has no cases", skipped=True)
        sessions: dict[str, list[str]] = {case.id: [] for case in cases}
        for case in cases:
            for run in range(case.runs):
                body: dict[str, Any] = {"input": case.input, "document": proposal.document, "case": case.id}
                body |= {"new_attempt": run == 0, "seeded_bad": self.seeded_bad}
                try:
                    launched = self._call(TypeAdapter(Launched), f"/v1/agents/{name}/runs", body)
                except Refusal as refusal:
                    if str(refusal).startswith("seeded_bad:"):
                        raise InputError(f"{self.client.url}: --seeded-bad needs the scripted runtime") from None
                    return Outcome(agent, False, summary="the candidate was refused", reasons=[f"launch: {refusal}"])
                self._scripted |= launched.scripted
                sessions[case.id].append(launched.session)
        return sessions

    def _await(self, agent: str, sessions: dict[str, list[str]]) -> list[Outcome]:
        body = {"agent": agent, "cases": [{"case": case, "sessions": ids} for case, ids in sessions.items()]}
        answers: TypeAdapter[Finished | Unfinished] = TypeAdapter(Finished | Unfinished)
        pause = 0.1
        try:
            while not (answer := self._call(answers, "/v1/preflight/score", body)).finished and self._time_left() > 0:
                time.sleep(max(0, min(pause := min(pause * 1.2, 5), self._time_left())))
        except Refusal as refusal:
            return [Outcome(agent, False, summary="its runs could not be scored", reasons=[f"score: {refusal}"])]
        if isinstance(answer, Finished):
            self._results.append({"agent": agent, **answer.record.model_dump(include={"fingerprint", "result"})})
        late = f"had not ended at the deadline of {self.seconds:g} seconds"
        return [
            self._outcome(agent, each)
            if isinstance(each, CaseScore)
            else Outcome(each.case, False, summary=agent, reasons=[f"run: {', '.join(each.waiting_on)} {late}"])
            for each in answer.scores
        ]

    def _outcome(self, agent: str, scored: CaseScore) -> Outcome:
        values = scored.model_dump(include={each.name for each in fields(Score)})
        if self.strict and scored.warnings:
            values |= {"passed": False, "reasons": scored.reasons + scored.warnings, "warnings": []}
        summary = f"{agent}, attempt {scored.attempts}" + (", scripted" if scored.scripted else "")
        facts = {"agent": agent, "attempts": scored.attempts, "scripted": scored.scripted}
        scores = [Scored(", ".join(scored.sessions), Score(**values))]
        return Outcome(scored.case, values["passed"], scores, summary, facts=facts)
