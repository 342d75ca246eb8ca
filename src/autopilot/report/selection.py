"""Chooses what a report holds, so that it stays a file that a browser opens at once."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from autopilot.compare.experiment import variant_names
from autopilot.errors import InputError
from autopilot.report.timeline import HANDOVERS, STEPS, Timeline, read_timelines
from autopilot.text import counted, one_line
from autopilot.usage.totals import Scope, period_notes
from autopilot.warehouse.program import bound, compiled
from autopilot.warehouse.project import Project

_WIDTHS = (8000, 4000, 2000, 1000, 600, 400, 240, 160, 100, 60)


@dataclass(frozen=True)
class Limits:
    runs: int = 5_000
    steps: int = 250_000
    characters: int = 50_000_000  # of commands, outputs and messages
    comparisons: int = 40


def choose_runs(connection: DuckDBPyConnection, scope: Scope) -> list[str]:
    """Puts every run that was asked for in the table `chosen`, and says what a period leaves out."""
    if scope.experiment is not None:
        variant_names(connection, scope.experiment)
    # A task's variants take turns, so that a cut leaves them side by side. Runs with no task come newest first.
    connection.execute(
        f"""
        create temp table chosen as
        with runs as (
            select *, row_number() over (
                partition by experiment_id, task_id, variant order by trial, started_at desc, run_id, source
            ) as turn
            from run_details
            left join (select run_id, source, count(*) as calls from step_labels group by all) using (run_id, source)
            where {scope.CONDITION}
        )
        select run_id, source, task_id, coalesce(calls, 0) as steps,
               row_number() over listing - 1 as place, sum(steps) over listing as steps_so_far
        from runs
        window listing as (order by experiment_id, task_id, turn, variant)""",
        scope.parameters,
    )
    found = {task for (task,) in connection.sql("select distinct task_id from chosen").fetchall()}
    omissions = period_notes(connection, scope)
    if scope.period.is_bounded and (not found or not found.issuperset(scope.tasks)):
        missing = "".join([f" of task '{one_line(task)}'" for task in scope.tasks if task not in found][:1])
        raise InputError(" ".join([f"no run{missing} is dated {scope.period}.", *omissions[1:]]))
    for task in scope.tasks:
        if task not in found:
            raise InputError(f"--task '{one_line(task)}': no run has that task. Without --task, all tasks are shown.")
    if not found:
        raise InputError("the plane has no runs. Load logs with `autopilot ingest`, or try `autopilot demo`.")
    return omissions


def narrow_marts(connection: DuckDBPyConnection, scope: Scope) -> None:
    """Has the marts that are compared cover only the runs in `chosen`, so that every figure is of runs that open."""
    if scope.tasks or scope.period.is_bounded:
        connection.execute("create temp table run_details as from run_details semi join chosen using (run_id, source)")
        means = bound(compiled(Project.named())["task_metrics"], {"run_details": "from temp.run_details"})
        connection.execute(f"create temp table task_metrics as {means}")


def fit_runs(connection: DuckDBPyConnection, limits: Limits) -> tuple[list[Timeline], list[str]]:
    """Leaves in `chosen` the runs that fit. Returns those, and a sentence for each thing that does not."""
    ((runs, steps),) = connection.sql("select count(*), sum(steps) from chosen").fetchall()
    connection.execute(f"""
        delete from chosen where place > 0 and (place >= {limits.runs} or steps_so_far > {limits.steps});
        update chosen set steps = least(steps, {limits.steps})""")
    width, finding_width, is_cut = _text_widths(connection, limits.characters)
    timelines = read_timelines(connection, width, finding_width)

    omissions = []
    more_runs, more_steps = runs - len(timelines), steps - sum(len(timeline.steps) for timeline in timelines)
    if more_runs or more_steps:
        omissions.append(
            f"Left out: {counted(more_runs, 'run')} of {runs:,} and {counted(more_steps, 'step')} of {steps:,}, with "
            f"their findings. A report holds {limits.runs:,} runs and {limits.steps:,} steps, in the order of their "
            "tasks; --experiment and --task choose others. The summary covers them all, and `autopilot review` opens "
            "any number."
        )
    if is_cut:
        at_findings = f" ({finding_width:,} at a finding)" * (finding_width != width)
        omissions.append(
            f"Long commands, outputs and messages are cut to {width:,} characters{at_findings}. "
            "`autopilot show RUN_ID --step N` prints all that is stored."
        )
    return timelines, omissions


def _text_widths(connection: DuckDBPyConnection, budget: int) -> tuple[int, int, bool]:
    """The widest texts that fit the budget, of which steps with a finding may take half; and whether any is cut."""
    sizes = ", ".join(f"sum(least(input, {width}) + least(output, {width}))" for width in _WIDTHS)
    rows = connection.sql(f"""
        with lengths as (
            select has_finding, coalesce(length(tool_input), 0) as input, coalesce(length(tool_output), 0) as output
            from ({STEPS})
            union all
            select false, 0, coalesce(length(text), 0) from ({HANDOVERS}) join chosen using (run_id, source)
            union all
            select false, 0, coalesce(length(text), 0) from run_messages join chosen using (run_id, source)
            union all
            select has_finding, coalesce(length(removed), 0), coalesce(length(added), 0)
            from file_edits join ({STEPS}) using (run_id, source, idx)
            union all
            select has_finding, 0, length(diff) from file_edits join ({STEPS}) using (run_id, source, idx)
            where diff <> ''
        )
        select has_finding, max(greatest(input, output)), [{sizes}] from lengths group by has_finding""").fetchall()
    widths, is_cut = {False: _WIDTHS[0], True: _WIDTHS[0]}, False
    for has_finding, longest, totals in sorted(rows, reverse=True):
        room = budget // 2 if has_finding else budget
        options = list(zip(_WIDTHS, totals, strict=True))
        widths[has_finding], used = next((option for option in options if option[1] <= room), options[-1])
        is_cut |= longest > widths[has_finding]
        budget -= used
    return widths[False], widths[True], is_cut
