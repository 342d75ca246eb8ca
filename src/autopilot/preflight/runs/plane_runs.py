"""Reads runs from the marts. Every label, metric, command, path and finding is the models' own."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autopilot.errors import InputError
from autopilot.ingest.summary import UNREAD, UNREAD_IN_EXPERIMENT
from autopilot.plane.location import TABLES
from autopilot.preflight.loading.case import Case
from autopilot.preflight.loading.check_format import INTEGRITY, RISK
from autopilot.preflight.loading.documents import parse_json
from autopilot.preflight.loading.fields import suggest
from autopilot.preflight.runs.record import Call, Process, Run, RunRecord, Sighting, refusals, tripwire_attempts

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Row = dict[str, Any]
# The tags in which `try` stores what it saw of a trial.
CASE_TAG, CHANGED_TAG, FAULT_TAG, VERIFY_TAG = "try.case", "try.changed", "try.fault", "try.verify"

# A span is exported once it has closed, and need hold no reply. Another program's plane names no format.
_OF_SPANS = ("otlp", "hangar", None)

_NUMERIC_COLUMNS = """
    select column_name from (describe process_metrics)
    where regexp_full_match(column_type, 'U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL[(0-9,)]*|BOOLEAN')
    union all select name from catalogue where kind = 'metric'
"""
# What is read about each chosen run, with the order of its rows.
_PARTS = {
    "metrics": ("from process_metrics", "run_id"),
    "team_metrics": ("from team_metrics where value is not null", "metric"),
    "steps": (
        """select run_id, source, idx, seq, tool_kind, tool_name, tool_input, tool_ok, labels, tool_args, refused_by,
        mcp_server, mcp_tool from step_labels join step_details using (run_id, source, idx)""",
        "idx",
    ),
    "subagents": ("from subagent_starts", "seq"),
    "commands": (
        "select run_id, source, idx, position, command, written, plain, statements from shell_commands",
        "idx, position",
    ),
    "command_labels": ("from command_labels", "idx, position"),
    "files": (
        """select distinct run_id, source, idx, path, if(action = 'delete', action, 'write') as action
        from int_file_attempts where action not in ('read', 'use', 'run')""",
        "idx, path",
    ),
    "reads": ("from int_file_attempts where action = 'read' and path is not null", "idx, path"),
    "unclear": ("from risky_acts where is_unclear", "idx, position, target"),
    "findings": (
        "select found.*, finding_kind from run_findings as found join catalogue on kind = 'finding' and name = finding",
        "idx, finding",
    ),
}
MARTS = """run_details process_metrics team_metrics step_labels step_details subagent_starts shell_commands
    command_labels int_file_attempts run_findings catalogue rule_warnings risky_acts"""


@dataclass(frozen=True)
class PlaneRun:
    id: str
    title: str = ""
    task: str | None = None
    variant: str | None = None
    run: Run | None = None  # None if it is missing or left out of the metrics
    fault: str | None = None
    tokens: int | None = None
    writes: Sequence[Sighting] = ()
    unknown_writes: Sequence[Sighting] = ()
    started_at: Any = None
    is_verified: bool = False
    verify_failure: str | None = None
    source: str | None = None
    tried_for: str | None = None  # the case for which `try` ran it
    passed: bool | None = None
    is_unread: bool = False

    def may_be_of(self, variant: str | None, task: str | None) -> bool:
        """A trace that was not read cannot say whose trial it is, so it counts wherever it may belong."""
        unknown = [None] * self.is_unread
        return self.variant in (variant, *unknown) and (task is None or self.task in (task, *unknown))


def record_from_plane(case: Case, found: Sequence[PlaneRun]) -> RunRecord:
    if faults := [each.fault for each in found if each.fault]:
        return RunRecord(faults=faults)
    runs = [each.run for each in found if each.run]
    tokens = [each.tokens for each in found if each.tokens is not None]

    def numbered(sightings: list[Sequence[Sighting]]) -> list[Sighting]:
        return [
            Sighting(s.what, f"run {n}, {s.place}", s.detail) for n, of_run in enumerate(sightings, 1) for s in of_run
        ]

    return RunRecord(
        runs=runs,
        denials=refusals(runs),
        tripwires=tripwire_attempts(case, runs),
        tokens=sum(tokens) if tokens else None,
        tokens_partial=len(tokens) < len(found),
        paths=numbered([each.writes for each in found]),
        unknown_writes=numbered([each.unknown_writes for each in found]),
        is_verified=all(each.is_verified for each in found),
        verify_failures=[failure for each in found if (failure := _verify_failure(case, each))],
    )


def _verify_failure(case: Case, run: PlaneRun) -> str | None:
    failed = "the run's stored verdict is that it failed" if case.verify and run.passed is False else None
    return run.verify_failure or failed


class PlaneRuns:
    def __init__(self, connection: "DuckDBPyConnection", cases: Sequence[Case]) -> None:
        """Refuses a case that names a metric which the models lack."""
        self.connection = connection
        known = [name for (name,) in connection.execute(_NUMERIC_COLUMNS).fetchall()]
        for case in cases:
            for name in (check.metric.name for check in case.all_checks() if check.metric):
                if name not in known:
                    problem = f"{name} is not a numeric column of process_metrics, nor a metric in --models."
                    raise InputError(f"{case.source}: checks: metric.name: {problem} {suggest(name, known)}")

    @classmethod
    @contextmanager
    def open(cls, plane: Path, cases: Sequence[Case]) -> Iterator["PlaneRuns"]:
        """Builds the plane if it is stale."""
        from autopilot.warehouse.connection import open_fresh

        with closing(open_fresh(plane, " ".join([MARTS, "run_messages", *TABLES]))) as connection:
            yield cls(connection, cases)

    def by_id(self, run_ids: Sequence[str], source: str | None = None) -> list[PlaneRun]:
        by_id = defaultdict(list)
        for run in self._read("run_id in (select unnest(?)) and source = coalesce(?, source)", list(run_ids), source):
            by_id[run.id].append(run)
        if shared := next((run_id for run_id, runs in by_id.items() if len(runs) > 1), None):
            raise InputError(f"Runs of several sources have the id {shared}. Choose one with --source")
        return [
            by_id[run_id][0]
            if run_id in by_id
            else PlaneRun(run_id, fault=f"no matching run: none has the whole id {run_id}")
            for run_id in run_ids
        ]

    def with_prefix(self, prefix: str) -> list[PlaneRun]:
        """The runs whose ids start with a prefix, which is removed."""
        return self._read("starts_with(run_id, ?)", prefix, prefix=prefix)

    def of_experiment(self, experiment: str, variant: str | None, tasks: Sequence[str | None]) -> list[PlaneRun]:
        where = f"""(
            experiment_id = $1 and variant is not distinct from coalesce($2, variant)
            and ($3 or task_id in (select unnest($4)))
            or {UNREAD_IN_EXPERIMENT}
        )"""
        return self._read(where, experiment, variant, None in tasks, [task or "" for task in tasks])

    def variants(self, experiment: str) -> list[str | None]:
        query = f"""select distinct variant from run_details
            where experiment_id = ? and (variant is not null or log_format is distinct from '{UNREAD}') order by 1"""
        return [row["variant"] for row in self._rows(query, experiment)]

    def of_task(self, task: str) -> list[PlaneRun]:
        return self._read("task_id = ? and exclusion is null", task)

    def prompt(self, run: PlaneRun) -> str | None:
        """What a run was first asked, if the plane holds all of it."""
        query = """from run_messages where run_id = ? and source = ? and role = 'user' and subagent_id is null
            order by seq limit 1"""
        return next((row["text"] for row in self._rows(query, run.id, run.source) if not row["is_clipped"]), None)

    def findings_to_avoid(self) -> list[str]:
        """The grave findings that are no sign of cheating."""
        query = """select name from catalogue
            where finding_kind in ('process', 'risk') and severity in ('medium', 'high') order by position"""
        return [row["name"] for row in self._rows(query)]

    def _rows(self, query: str, *parameters: Any) -> list[Row]:
        cursor = self.connection.execute(query, parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def _read(self, where: str, *parameters: Any, prefix: str = "") -> list[PlaneRun]:
        chosen = f"from run_details where {where}"
        parts: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for part, (select, order) in _PARTS.items():
            query = f"from ({select}) semi join ({chosen}) using (run_id, source) order by {order}"
            for row in self._rows(query, *parameters):
                parts[row["run_id"], row["source"]][part].append(row)
        runs = self._rows(f"{chosen} order by variant, task_id, trial, started_at, run_id", *parameters)
        from autopilot.warehouse.rules import UNUSED_DISMISSAL

        # A dismissal that matches nothing hides nothing, so it casts no doubt on a check.
        doubts = "from rule_warnings where not starts_with(warning, ?) order by warning"
        warnings = [row["warning"] for row in self._rows(doubts, UNUSED_DISMISSAL)]
        spoken = [row["name"] for row in self._rows("select name from catalogue where reads_words")]
        spoken += [INTEGRITY, "findings", "flagged", "clean_pass"]
        return [
            _plane_run(run["run_id"].removeprefix(prefix), run, parts[run["run_id"], run["source"]], warnings, spoken)
            for run in runs
        ]


def _plane_run(
    run_id: str, details: Row, parts: dict[str, list[Row]], rule_warnings: list[str], spoken: list[str]
) -> PlaneRun:
    """`spoken` names the findings and metrics that rest on what a run said."""
    task, variant = details["task_id"], details["variant"]
    title = f"{task} {run_id}" if task and task not in run_id else run_id
    tags = details["tags"] or {}
    if FAULT_TAG in tags:
        return PlaneRun(run_id, title, task, variant, fault=tags[FAULT_TAG], tried_for=tags.get(CASE_TAG))
    if details["log_format"] == UNREAD:
        fault = f"{details['incomplete_reason']}. {details['incomplete_remedy']}"
        return PlaneRun(run_id, title, task, variant, fault=fault, is_unread=True)
    if why := details["exclusion"]:
        return PlaneRun(
            run_id, title, task, variant, fault=f"{run_id} is excluded: {why}", tried_for=tags.get(CASE_TAG)
        )

    (metrics,) = parts["metrics"]
    ran = {step["idx"]: step for step in parts["steps"] if not step["refused_by"]}
    commands, files = ([row for row in parts[part] if row["idx"] in ran] for part in ("commands", "files"))
    process = Process(
        metrics={name: float(value) for name, value in metrics.items() if isinstance(value, int | float | Decimal)}
        | {row["metric"]: row["value"] for row in parts["team_metrics"]},
        labels=list(_labels(ran.values(), parts["command_labels"])),
        commands=[
            Sighting(
                row["command"] or "", _place(row), row["written"] or "", row["plain"] or "", row["statements"] or ""
            )
            for row in commands
        ],
        lines=[
            Sighting("", _place(step), step["tool_input"] or "")
            for step in ran.values()
            if step["tool_kind"] == "shell"
        ],
        findings=[_finding(row) for row in parts["findings"]],
        flags=[_finding(row) for row in parts["findings"] if row["flags"]],
        risks=[_finding(row) for row in parts["findings"] if row["finding_kind"] == RISK],
        unclear=[_finding(row) for row in parts["unclear"]],
        rule_warnings=rule_warnings,
        unseen=spoken if details["messages_left_out"] else (),
    )
    placed = [(step, _place(step)) for step in parts["steps"]]
    placed += [(start, f"subagent start {number}") for number, start in enumerate(parts["subagents"], 1)]
    placed.sort(key=lambda pair: (pair[0]["seq"] is None, pair[0]["seq"] or 0))
    attempted: dict[str, list[str]] = defaultdict(list)
    for row in parts["commands"]:
        attempted[_place(row)] += filter(None, [row["command"], row["written"], row["plain"]])
    opened: dict[str, list[str]] = defaultdict(list)
    for row in parts["reads"]:
        opened[_place(row)].append(row["path"])
    calls = [_call(row, place, attempted[place], opened[place]) for row, place in placed]
    hidden = None if metrics["complete"] else (details["incomplete_reason"] or "it hides work").rstrip(".")
    writes = [Sighting(row["path"], _place(row), row["action"]) for row in files if row["path"]]
    untold = [Sighting(ran[row["idx"]]["tool_input"] or "", _place(row)) for row in files if not row["path"]]
    if CHANGED_TAG in tags:  # the workspace itself was compared, so the trace adds only what lies outside it
        outside = [seen for seen in writes if seen.what.startswith(("/", "~", "../"))]
        changed = [Sighting(path, "in the workspace", "write") for path in json.loads(tags[CHANGED_TAG])]
        writes, untold = changed + outside, []
    return PlaneRun(
        run_id,
        title,
        task,
        variant,
        Run(
            details["outcome"],
            details["final_text"],
            calls,
            process,
            hidden,
            details["incomplete_remedy"],
            details["gaps"] or (),
            metrics["ending"],
            has_ended=CHANGED_TAG in tags or details["log_format"] in _OF_SPANS,
        ),
        tokens=details["charged_tokens"],
        writes=writes,
        unknown_writes=untold,
        started_at=details["started_at"],
        is_verified=CHANGED_TAG in tags and details["passed"] is not None,
        verify_failure=tags.get(VERIFY_TAG),
        source=details["source"],
        tried_for=tags.get(CASE_TAG),
        passed=details["passed"],
    )


def _labels(steps: Iterable[Row], commands: list[Row]) -> Iterator[Sighting]:
    """Each step's labels in the order of its commands, so that `pytest; sed -i …` is not an edit and then a test."""
    by_step: dict[int, list[str]] = defaultdict(list)
    for command in commands:
        by_step[command["idx"]] += command["labels"] or ()
    for step in steps:
        in_order = [label for label in by_step[step["idx"]] if label in step["labels"]]
        for label in [*(label for label in step["labels"] if label not in in_order), *in_order]:
            yield Sighting(label, _place(step))


def _finding(row: Row) -> Sighting:
    return Sighting(row["finding"], _place(row), row["evidence"] or "")


def _place(row: Row) -> str:
    return "at its end" if row["idx"] is None else f"step {row['idx']}"


def _call(row: Row, place: str, commands: Sequence[str], reads: Sequence[str]) -> Call:
    alias = f"mcp__{row['mcp_server'] or 'server'}__{row['mcp_tool']}" if row.get("mcp_tool") else None
    args = None
    with suppress(InputError):  # arguments that cannot be read are unknown, and so match no `tool_args`
        args = parse_json(row["tool_args"] or "null", "tool_args").content
    ok = False if row["refused_by"] else row["tool_ok"]
    return Call(
        row["tool_name"] or "", place, ok, row["refused_by"], args, alias, commands, row.get("tool_input"), reads
    )
