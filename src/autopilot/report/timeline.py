"""Reads runs with their steps and findings from the marts. Its queries cover the runs in the table `chosen`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from autopilot.text import printable

MARTS = "run_details process_metrics step_labels step_details run_findings"
UNCLIPPED = 2**30
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")

# Each activity's letter, in the order of a legend.
ACTIVITIES = {
    "explore": "x",
    "reference": "r",
    "plan": "p",
    "edit": "E",
    "test": "T",
    "verify": "V",
    "build": "b",
    "lint": "l",
    "setup": "s",
    "vcs": "g",
    "other": "o",
}

STEPS = """
    select steps.*, chosen.place, exists (
        from run_findings as found
        where found.run_id = steps.run_id and found.source = steps.source and found.idx = steps.idx
    ) as has_finding
    from step_labels as steps
    join chosen using (run_id, source)
    where steps.idx < chosen.steps"""


class Step(NamedTuple):
    activity: str
    is_failure: bool
    status: str  # empty for a call that simply worked
    tool: str
    input: str
    output: str


class Finding(NamedTuple):
    name: str
    severity: str
    idx: int | None
    evidence: str


@dataclass
class Timeline:
    run_id: str
    source: str
    experiment: str | None
    task: str | None
    variant: str | None
    trial: int | None
    harness: str | None
    model: str | None
    started: str | None
    outcome: str | None
    passed: bool | None
    exclusion: str | None
    is_complete: bool
    tokens: int | None
    cost_usd: float | None
    wall_s: float | None
    final_text: str
    steps: list[Step] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return {True: "passed", False: "failed", None: "no verdict"}[self.passed]

    def facts(self) -> Iterator[tuple[str, str]]:
        """What is known of the run, by name."""
        facts = {
            "result": self.verdict,
            "ended": self.outcome,
            "experiment": self.experiment,
            "task": self.task,
            "variant": self.variant,
            "trial": self.trial,
            "harness": self.harness,
            "model": self.model,
            "started": self.started,
            "tokens": None if self.tokens is None else f"{self.tokens:,}",
            "cost": None if self.cost_usd is None else f"${self.cost_usd:,.4f}",
            "time": None if self.wall_s is None else f"{self.wall_s:,.0f} s",
            "left out of comparisons": self.exclusion,
            "trace": None if self.is_complete else "incomplete, so counts are lower bounds",
        }
        return ((name, printable(str(value))) for name, value in facts.items() if value is not None)


def read_timelines(
    connection: DuckDBPyConnection, width: int = UNCLIPPED, finding_width: int = UNCLIPPED
) -> list[Timeline]:
    """Texts are cut to `width` characters; those of a step with a finding, and last messages, to `finding_width`."""
    runs = f"""
        select run_id, source, run_details.experiment_id, run_details.task_id, run_details.variant, run_details.trial,
               run_details.harness, run_details.model_id,
               strftime(make_timestamp(epoch_us(started_at)), '%Y-%m-%d %H:%M UTC'),
               outcome, run_details.passed, exclusion,
               complete is not false, input_tokens::hugeint + output_tokens, cost_usd, wall_s,
               {_clipped("final_text", str(finding_width))}
        from chosen
        join run_details using (run_id, source)
        left join process_metrics using (run_id, source)
        order by place"""
    timelines = [Timeline(*row) for row in connection.sql(runs).fetchall()]
    for timeline in timelines:
        timeline.final_text = _readable(timeline.final_text)

    room = f"if(has_finding, {finding_width}, {width})"
    steps = f"""
        select place, activity, coalesce(not tool_ok or test_failed, false),
               case when refused_by is not null then 'refused by ' || refused_by
                    when test_outcome in ('passed', 'failed') then 'tests ' || test_outcome
                    when not tool_ok then coalesce('exit ' || nullif(exit_code, 0), 'failed')
                    when tool_ok is null then 'no result' else '' end,
               coalesce(tool_name, tool_kind, ''),
               {_clipped("coalesce(nullif(tool_input, ''), tool_args)", room)}, {_clipped("tool_output", room)}
        from ({STEPS}) left join step_details using (run_id, source, idx)
        order by place, idx"""
    for place, activity, is_failure, *texts in connection.sql(steps).fetchall():
        known = activity if activity in ACTIVITIES else "other"
        timelines[place].steps.append(Step(known, is_failure, *map(_readable, texts)))

    findings = """
        select place, finding, severity, idx, coalesce(evidence, '')
        from run_findings join chosen using (run_id, source)
        where coalesce(idx < steps, true)
        order by place, idx, finding, evidence"""
    for place, name, severity, idx, evidence in connection.sql(findings).fetchall():
        timelines[place].findings.append(Finding(name, severity, idx, _readable(evidence)))
    return timelines


def _clipped(text: str, width: str) -> str:
    """Keeps both ends: a command is known by its start, and a test run by its end."""
    note = f"chr(10) || format('[… {{:,}} characters cut …]', length({text}) - {width}) || chr(10)"
    ends = f"left({text}, {width} // 2) || {note} || right({text}, {width} // 2)"
    return f"coalesce(if(length({text}) > {width} + 32, {ends}, {text}), '')"


def _readable(text: str) -> str:
    return printable(_COLOUR_CODE.sub("", text).replace("\r\n", "\n"))
