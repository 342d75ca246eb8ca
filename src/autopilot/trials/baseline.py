"""Judges a change to an agent's files: the same trials before and after it, and one verdict."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autopilot.compare.comparison import Comparison, compare
from autopilot.compare.conclusion import conclusion
from autopilot.compare.experiment import MARTS, Variant, read_experiment
from autopilot.compare.formats import as_json, gate_lines
from autopilot.compare.gate import decide
from autopilot.compare.rules import parse_rule
from autopilot.compare.statistics import MIN_TASKS
from autopilot.compare.wording import listing
from autopilot.errors import InputError
from autopilot.preflight.reporting.verdict import Outcome, Verdict
from autopilot.progress import Progress, quiet
from autopilot.report.page import Request, write_report
from autopilot.text import counted
from autopilot.trials.baseline_checkout import Checkout
from autopilot.trials.run import Plan, Trial, judge, run_trials
from autopilot.warehouse.connection import open_fresh

_NAMED = 20


@dataclass(frozen=True)
class Judging:
    report: Path
    fail_if: Sequence[str] = ()
    allow_inconclusive: bool = False
    strict: bool = False
    skip_unchanged: bool = False


def try_change(plan: Plan, base: Checkout, plane: Path, judging: Judging, progress: Progress = quiet) -> Verdict:
    """The plan's suite is the checkout's. Its two sides differ only in where the agent's files come from."""
    if not plan.runner.files:
        raise InputError("--baseline compares the files that a runner lists, and this one lists none. Give it `files`")
    rules = list(map(parse_rule, judging.fail_if))
    # The working tree has the answers too.
    secrets = [*((base.source.root / name).resolve() for name in plan.suite.secret_names()), base.source.top / ".git"]
    plan = replace(plan, secrets=[*secrets, judging.report.resolve()], working_tree=base.source.top)
    old = replace(plan, variant=f"{plan.variant}-baseline", agent_files=base.folder, repository=base.folder)
    new = replace(old, variant=plan.variant, agent_files=base.source.top)
    changes, warnings = base.changes(plan.runner, {*secrets, *plan.suite.secrets()}), list(_untested(base))
    if judging.skip_unchanged and not changes:
        why = f"skipped, as the agent's files are as at {base.name}"
        return Verdict([Outcome(case.id, False, summary=why, skipped=True) for case in plan.cases], [], warnings)
    old_trials = run_trials(old, plane, progress)
    new_trials = run_trials(replace(new, paid=[t for t in old_trials if t.run_id and not t.reused]), plane, progress)
    before, after = judge(old, old_trials, plane, judging.strict), judge(new, new_trials, plane, judging.strict)

    unfinished = {trial.case for trial in old_trials + new_trials if not trial.run_id}
    pairs = zip(before.outcomes, after.outcomes, strict=True)
    outcomes = [_outcome(was, now, is_whole=now.case not in unfinished) for was, now in pairs]
    newly_failing = [each.case for each in outcomes if each.facts["change"] == "newly failing"]
    comparison = _compare(plane, old, new)
    gate = decide(comparison, rules, allow_inconclusive=judging.allow_inconclusive) if rules else None
    _write_report(plane, old, new, judging.report)

    reasons = [f"Newly failing: {listing(newly_failing, _NAMED)}"] if newly_failing else []
    if unstarted := [trial for trial in old_trials if not trial.run_id]:
        reasons.append(f"{counted(len(unstarted), 'trial')} of the baseline did not start: {unstarted[0].faults[0]}")
    if gate and gate.status == "failed":
        reasons += [
            f"--fail-if: '{each.rule}' failed: {each.detail}" for each in gate.checks if each.status == "failed"
        ]
    elif gate and gate.status != "passed":
        reasons.append(f"--fail-if: inconclusive: {gate.doubts[0]}")
    if not changes:
        files = listing(list(plan.runner.files), _NAMED)
        warnings.append(f"The runner's files ({files}) are as at {base.name}, so both sides ran the same agent")
    warnings += _crashes(old_trials)
    if judging.strict:
        reasons, warnings = reasons + warnings, []

    changed = [f"{name} ({how})" for name, how in changes.items()]
    sections = {
        f"Changed since {base.name}": [listing(changed, _NAMED)] if changed else [],
        "Rules": [part for line, runs in gate_lines(gate) for part in (line, *runs)] if gate else [],
        "By verify and the flags alone": conclusion(comparison) if comparison.paired_tasks >= MIN_TASKS else [],
        "Report": [str(judging.report)],
    }
    facts = {
        "baseline": {"ref": base.source.ref, "commit": base.source.commit, "variant": old.variant},
        "changed_files": changes,
        "newly_failing": newly_failing,
        "comparison": json.loads(as_json(comparison, gate)),
        "report": str(judging.report),
    }
    return Verdict(outcomes, reasons, warnings, facts, {name: lines for name, lines in sections.items() if lines})


def _outcome(was: Outcome, now: Outcome, *, is_whole: bool) -> Outcome:
    """A case that failed before still fails: otherwise a missing key, which fails both sides, would pass the gate."""
    changes = {(True, False): "newly failing", (False, True): "newly passing", (False, False): "still failing"}
    change = changes.get((was.passed, now.passed), "still passing") if is_whole else "not compared"
    summary = f"{change}: {now.summary or 'no trial ran'}; baseline: {was.summary or 'no trial ran'}"
    return replace(now, summary=summary, facts=now.facts | {"change": change, "baseline": was.to_dict()})


def _untested(base: Checkout) -> Iterator[str]:
    if names := base.source.changed(base.source.commit, base.source.prefix):
        yield f"The suite is taken from {base.name}, so what differs in {listing(names, 3)} had no effect"


def _crashes(trials: Sequence[Trial]) -> Iterator[str]:
    if crashed := [trial for trial in trials if trial.run_id and trial.faults]:
        yield f"{counted(len(crashed), 'trial')} of the baseline did not finish: {crashed[0].faults[0]}"


def _tasks(plan: Plan) -> set[str]:
    return {case.task or case.id for case in plan.cases}


def _compare(plane: Path, old: Plan, new: Plan) -> Comparison:
    with open_fresh(plane, MARTS) as connection:
        experiment = read_experiment(connection, new.experiment, [old.variant, new.variant])
    variants = {name: _only(variant, _tasks(new)) for name, variant in experiment.variants.items()}
    return compare(replace(experiment, variants=variants), old.variant, new.variant)


def _only(variant: Variant, tasks: Collection[str]) -> Variant:
    """The plane may hold other cases' trials, from an earlier version of the agent."""
    kept = Variant(variant.name, [trial for trial in variant.trials if trial.task in tasks])
    for metric, means in variant.means.items():
        kept.means[metric] = {task: mean for task, mean in means.items() if task in tasks}
    return kept


def _write_report(plane: Path, old: Plan, new: Plan, out: Path) -> None:
    with open_fresh(plane, MARTS) as connection:
        stored = "select distinct variant, task_id from run_details where experiment_id = ? and variant in (?, ?)"
        rows = connection.execute(stored, [new.experiment, old.variant, new.variant]).fetchall()
    tasks = {task for _, task in rows}
    notice = "The comparison also counts earlier trials of other cases, which the verdict leaves out."
    request = Request(new.experiment, tasks=sorted(tasks & _tasks(new)), notice=notice if tasks - _tasks(new) else None)
    if len({variant for variant, _ in rows}) == 2:  # a cap on cost can leave one side with no run
        request = replace(request, baseline=old.variant, candidate=new.variant)
    write_report(plane, out, request)
