"""Finds the candidate's findings that the baseline lacks. An interval misses those that keep to a few tasks."""

from dataclasses import dataclass

from autopilot.compare.experiment import Variant


@dataclass(frozen=True)
class Sighting:
    """A run of the candidate with a finding that no counted run of the baseline has on that task."""

    finding: str
    run_id: str
    source: str
    task_id: str | None


def sightings(baseline: Variant, candidate: Variant, paired_tasks: set[str]) -> tuple[list[Sighting], list[Sighting]]:
    """Those in the runs that are compared, and those in the runs that are left out."""
    known = {(trial.task, name) for trial in baseline.trials if not trial.exclusion for name in trial.findings}
    compared: list[Sighting] = []
    left_out: list[Sighting] = []
    for trial in candidate.trials:
        new = sorted(name for name in trial.findings if (trial.task, name) not in known)
        group = compared if trial.task in paired_tasks and not trial.exclusion else left_out
        group += [Sighting(name, trial.run_id, trial.source, trial.task) for name in new]
    return compared, left_out
