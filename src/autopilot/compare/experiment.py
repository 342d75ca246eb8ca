"""Reads an experiment's runs and task means from the marts."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import chain
from math import isfinite
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from autopilot.errors import InputError
from autopilot.ingest.summary import UNREAD_IN_EXPERIMENT
from autopilot.text import one_line

MARTS = "run_details process_metrics run_findings task_metrics team_metrics catalogue"
FLAGGED = "flagged"  # is gated like a finding
FINISHED = "finished"  # the ending of a run that submitted or gave its answer
_NAMES_LISTED = 20


class Trial(NamedTuple):
    run_id: str
    source: str
    task: str | None
    exclusion: str | None
    passed: bool | None
    outcome: str | None
    incomplete_reason: str | None
    has_calls: bool
    has_unrecorded_work: bool
    findings: list[str]  # with FLAGGED, if it is
    ending: str | None = None
    signs: Collection[str] = ()  # the findings that flag it
    lacks_messages: bool = False
    mark: str | None = None
    counts_as_cheat: bool = False
    values: Mapping[str, float] = {}  # its known counts and usage, by metric

    @property
    def passed_fairly(self) -> bool:
        return bool(self.passed) and not self.counts_as_cheat


class TaskMean(NamedTuple):
    runs: int
    mean: float


@dataclass
class Variant:
    name: str
    trials: list[Trial] = field(default_factory=list)
    means: dict[str, dict[str, TaskMean]] = field(default_factory=lambda: defaultdict(dict))  # by metric, then task


@dataclass
class Experiment:
    name: str
    variants: dict[str, Variant]
    kinds: dict[str, str]  # of each metric, in the order of listing
    integrity_findings: frozenset[str] = frozenset()
    verdict_readers: frozenset[str] = frozenset()  # the metrics that rest on whether a run passed
    word_readers: frozenset[str] = frozenset()  # the findings that rest on what a run said
    unread: list[str] = field(default_factory=list)  # the logs that were not read, and are given to no variant
    in_short: Mapping[str, str] = field(default_factory=dict)  # what a run with each sign of cheating does


def variant_names(connection: DuckDBPyConnection, experiment: str) -> list[str]:
    rows = connection.execute("select distinct variant from run_details where experiment_id = ?", [experiment])
    if names := [name for (name,) in rows.fetchall()]:
        return sorted((name for name in names if name is not None), key=lambda name: (name.casefold(), name))
    known = connection.sql("select distinct experiment_id from run_details where experiment_id is not null order by 1")
    choices = _choices([name for (name,) in known.fetchall()], "--experiment")
    raise InputError(f"the plane has no experiment '{one_line(experiment)}'. {choices}")


def check_variants(experiment: str, known: list[str], baseline: str | None, candidate: str | None) -> None:
    for name in (baseline, candidate):
        if name is not None and name not in known:
            choices = _choices(known, "--variant")
            raise InputError(f"experiment '{one_line(experiment)}' has no variant '{one_line(name)}'. {choices}")
    if baseline is not None and baseline == candidate:
        raise InputError(f"--baseline and --candidate are both '{one_line(baseline)}'. Name two different variants.")


def read_experiment(connection: DuckDBPyConnection, name: str, variants: Collection[str]) -> Experiment:
    experiment = Experiment(name, {variant: Variant(variant) for variant in variants}, {})
    scope = [name, list(variants)]
    trials = """
        select run_details.variant, run_id, source, run_details.task_id, exclusion, run_details.passed, outcome,
               incomplete_reason, coalesce(tool_calls > 0, false), coalesce(unrecorded_work, false),
               list_concat(coalesce(found.names, []), case when flagged then ['flagged'] else [] end), ending,
               coalesce(found.signs, []), messages_left_out, mark, coalesce(counts_as_cheat, false)
        from run_details
        left join process_metrics using (run_id, source)
        left join (
            select run_id, source, list(distinct finding) as names, list(distinct finding) filter (flags) as signs
            from run_findings group by all
        ) as found using (run_id, source)
        where run_details.experiment_id = ? and list_contains(?, run_details.variant)
        order by run_details.task_id, run_id, source"""
    means = """
        select variant, metric, kind, task_id, runs, mean from task_metrics
        where experiment_id = ? and list_contains(?, variant)
        order by position, task_id"""
    for variant, metric, kind, task, runs, mean in connection.execute(means, scope).fetchall():
        experiment.kinds[metric] = kind
        if runs:
            experiment.variants[variant].means[metric][task] = TaskMean(runs, mean)
    values = _run_values(connection, name, experiment.kinds)
    for variant, *columns in connection.execute(trials, scope).fetchall():
        trial = Trial(*columns)
        experiment.variants[variant].trials.append(trial._replace(values=values[trial.run_id, trial.source]))
    experiment.integrity_findings, experiment.verdict_readers, experiment.word_readers = (
        frozenset(name for (name,) in connection.sql(f"select name from catalogue where {column}").fetchall())
        for column in ("is_integrity", "reads_verdict", "reads_words")
    )
    phrases = "select name, in_short from catalogue where in_short is not null"
    experiment.in_short = dict(connection.sql(phrases).fetchall())
    unread = (
        f"select origin from run_details where {UNREAD_IN_EXPERIMENT} and (variant is null or experiment_id is null)"
    )
    experiment.unread = sorted(origin for (origin,) in connection.execute(unread, [name]).fetchall())
    return experiment


def _run_values(
    connection: DuckDBPyConnection, experiment: str, metrics: Collection[str]
) -> dict[tuple[str, str], dict[str, float]]:
    """Each run's own figures, for whichever metrics dbt compares."""
    values: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    cursor = connection.execute("from process_metrics where experiment_id = ?", [experiment])
    columns = [column for column, *_ in cursor.description]
    runs = (dict(zip(columns, row, strict=True)) for row in cursor.fetchall())
    built_in = ((run["run_id"], run["source"], metric, run.get(metric)) for run in runs for metric in metrics)
    team = """
        select run_id, source, metric, value from team_metrics
        semi join (from run_details where experiment_id = ?) using (run_id, source)"""
    for run_id, source, metric, value in chain(built_in, connection.execute(team, [experiment]).fetchall()):
        if value is not None and isfinite(value):
            values[run_id, source][metric] = float(value)
    return values


def _choices(names: list[str], option: str) -> str:
    if not names:
        return f"It has none: name one with `autopilot ingest {option}`."
    more = f" and {len(names) - _NAMES_LISTED:,} more" if len(names) > _NAMES_LISTED else ""
    return "It has: " + ", ".join(one_line(name, 80) for name in names[:_NAMES_LISTED]) + more + "."
