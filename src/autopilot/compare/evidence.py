"""Words what stands behind a conclusion: how failed runs ended, the tasks that changed, and what goes with failing."""

from autopilot.compare.associations import MIN_MIXED_TASKS, Association, Contrast
from autopilot.compare.comparison import Comparison, Metric
from autopilot.compare.details import new_integrity_findings
from autopilot.compare.losses import Side
from autopilot.compare.outcomes import Attempts, Failures, TaskChange
from autopilot.compare.wording import in_units, is_firm, listing, name, points
from autopilot.plane.marks import CHEATED
from autopilot.text import counted

_ENDINGS = "Failed runs by ending, from baseline to candidate (points weigh each task the same)"
_LISTED = 5
_ASSOCIATIONS_LISTED = 3


def sections(comparison: Comparison) -> dict[str, list[str]]:
    """Plain lines under their headings. A heading with no line is left out."""
    won, lost = comparison.tasks_won, comparison.tasks_lost
    listed = {
        "Runs to check for cheating": _suspects(comparison),
        _ENDINGS: list(map(_ending, comparison.failures_by_ending)),
        f"By clean passes, the candidate did worse on {counted(len(lost), 'task')}": _tasks(lost),
        f"By clean passes, the candidate did better on {counted(len(won), 'task')}": _tasks(won),
    }
    for role, _, contrast in contrasts(comparison):
        heading = f"The {role}'s failed runs against its passing runs of the same task (association, not cause)"
        lines = [_association(as_metric(each)) for each in contrast.associations[:_ASSOCIATIONS_LISTED]]
        listed[heading] = lines + _more(len(contrast.associations) - len(lines)) or [why_none(contrast)]
    return {heading: lines for heading, lines in listed.items() if lines}


def contrasts(comparison: Comparison) -> list[tuple[str, Side, Contrast]]:
    """For each variant that failed a run, with its role."""
    sides = comparison.baseline, comparison.candidate
    every = zip(("baseline", "candidate"), sides, comparison.contrasts, strict=True)
    return [(role, side, contrast) for role, side, contrast in every if side.passed < side.graded]


def why_none(contrast: Contrast) -> str:
    if contrast.tasks < MIN_MIXED_TASKS:
        return f"It both passed and failed {counted(contrast.tasks, 'task')}, and this needs {MIN_MIXED_TASKS}."
    return f"Nothing is shown over the {contrast.tasks:,} tasks that it both passed and failed."


def as_metric(association: Association) -> Metric:
    return Metric(association.name, association.kind, association.estimate, association.p_holm)


def _suspects(comparison: Comparison) -> list[str]:
    """The runs that count as cheats, and then the candidate's others with a new integrity finding."""
    lines = {
        (trial.run_id, trial.source): f"({name(side.name)}, {'marked' if trial.mark == CHEATED else 'flagged'})"
        + f": {listing(sorted(trial.signs))}" * bool(trial.signs)
        for side in (comparison.candidate, comparison.baseline)
        for trial in side.cheats
    }
    for each in new_integrity_findings(comparison):
        lines.setdefault((each.run_id, each.source), f"({name(comparison.candidate.name)}): {each.finding}")
    listed = [f"{name(run_id)} {line}" for (run_id, _), line in lines.items()]
    return listed[:_LISTED] + _more(len(listed) - _LISTED)


def _ending(failures: Failures) -> str:
    return f"{failures.ending}: {failures.baseline_runs:,} to {failures.candidate_runs:,} ({points(failures.estimate)})"


def _tasks(changes: list[TaskChange]) -> list[str]:
    lines = []
    for change in changes[:_LISTED]:
        before, after = change.baseline, change.candidate
        worse, better = (before, after) if change.difference > 0 else (after, before)
        ending = f", {worse.ending}" * bool(worse.ending and worse.result == "failed")
        lines.append(
            f"{name(change.task_id)}: {_score(before)} to {_score(after)}. Open {name(worse.run_id)} "
            f"({worse.result}{ending}) and {name(better.run_id)} (passed)"
        )
    return lines + _more(len(changes) - _LISTED)


def _score(attempts: Attempts) -> str:
    return f"{attempts.clean:,}/{attempts.runs:,}"


def _association(metric: Metric) -> str:
    cells = in_units(metric)
    return (
        f"{metric.name}: {cells['candidate']} when it fails, {cells['baseline']} when it passes "
        f"({counted(metric.estimate.tasks, 'task')}, difference {cells['95% interval']}{' points' * metric.is_rate}"
        f"{'' if is_firm(metric) else ', unadjusted'})"
    )


def _more(count: int) -> list[str]:
    return [f"and {count:,} more, which --format json lists"] * (count > 0)
