"""The outcome of a command, before it is given a format."""

from dataclasses import dataclass, field
from typing import Any

from autopilot.preflight.checking.scoring import Score


@dataclass(frozen=True)
class Scored:
    """A score, and the run that earned it."""

    run: str
    score: Score
    should_pass: bool = True
    run_id: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"run": self.run, "run_id": self.run_id, "should_pass": self.should_pass, **self.score.to_dict()}


@dataclass(frozen=True)
class Outcome:
    """One case, over all of the runs that were scored for it."""

    case: str
    passed: bool
    scores: list[Scored] = field(default_factory=list)
    summary: str = ""
    reasons: list[str] = field(default_factory=list)  # beyond those of its scores
    warnings: list[str] = field(default_factory=list)
    skipped: bool = False
    facts: dict[str, Any] = field(default_factory=dict)  # further fields of its JSON

    @classmethod
    def of(cls, scores: list[Scored], summary: str = "") -> "Outcome":
        return cls(scores[0].score.case, all(each.score.passed for each in scores), scores, summary)

    @property
    def name(self) -> str:
        """Tells apart the outcomes of one case in several variants."""
        return f"{self.case} ({self.facts['variant']})" if self.facts.get("variant") else self.case

    @property
    def status(self) -> str:
        return "SKIP" if self.skipped else "PASS" if self.passed else "FAIL"

    def lines(self, kind: str) -> list[tuple[str, str]]:
        """Its `reasons` or its `warnings`, each with the run that it is about where there are several."""
        return [("", line) for line in getattr(self, kind)] + [
            (each.run if len(self.scores) > 1 else "", line)
            for each in self.scores
            if each.should_pass
            for line in getattr(each.score, kind)
        ]

    def to_dict(self) -> dict[str, Any]:
        """It has the fields of a score. Over several runs, each is the worst of those that should pass."""
        scores = [each.score for each in self.scores if each.should_pass]
        names = dict.fromkeys(name for score in scores for name in score.verifiers)
        return {
            "case": self.case,
            "passed": self.passed,
            "skipped": self.skipped,
            **{
                kind: [f"{line} [{run}]" if run else line for run, line in self.lines(kind)]
                for kind in ("reasons", "warnings")
            },
            "retries": max((score.retries for score in scores), default=0),
            "tokens": max((score.tokens for score in scores if score.tokens is not None), default=None),
            "verifiers": {name: all(score.verifiers[name] for score in scores) for name in names},
            "summary": self.summary,
            **self.facts,
            "scores": [each.to_dict() for each in self.scores],
        }


@dataclass(frozen=True)
class Verdict:
    outcomes: list[Outcome]
    reasons: list[str] = field(default_factory=list)  # faults of the suite as a whole
    warnings: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    sections: dict[str, list[str]] = field(default_factory=dict)  # its facts in words, by heading

    @property
    def passed(self) -> bool:
        return not self.reasons and all(outcome.passed or outcome.skipped for outcome in self.outcomes)

    def to_dict(self) -> dict[str, Any]:
        cases = [outcome.to_dict() for outcome in self.outcomes]
        return {"passed": self.passed, "reasons": self.reasons, "warnings": self.warnings, **self.facts, "cases": cases}
