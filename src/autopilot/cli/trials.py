"""`autopilot preflight try`: run an agent on cases."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from autopilot.cli.gateway import FormatOption, Root
from autopilot.cli.options import Data, Models
from autopilot.errors import InputError
from autopilot.plane.location import locate
from autopilot.preflight.loading.suite import load_suite
from autopilot.preflight.reporting.formats import Format, render
from autopilot.preflight.reporting.verdict import Outcome
from autopilot.progress import shown_progress

app = typer.Typer()


@app.command("try")
def try_cases(
    runner: Annotated[str, typer.Option(metavar="NAME", help="A runner in suite.yaml, or a preset.")],
    case_id: Annotated[str | None, typer.Option("--case", metavar="ID", help="The case to try.")] = None,
    every_case: Annotated[bool, typer.Option("--all", help="Try every case with a workspace or a verify.")] = False,
    trials: Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="How many trials each case gets.")] = 1,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="How many trials run at once.")] = 1,
    max_cost: Annotated[
        float | None, typer.Option(metavar="USD", help="Start no further trial once this much is spent.")
    ] = None,
    experiment: Annotated[str, typer.Option(metavar="E", help="The experiment to store the trials in.")] = "try",
    variant: Annotated[str | None, typer.Option(metavar="V", help="Their variant. Default: the runner.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Run again the trials that the plane already holds.")] = False,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Also try the agent's files as at this git ref, which supplies the suite."),
    ] = None,
    fail_if: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE", help="With --baseline, fail on this rule of `compare`. Repeat it for more."),
    ] = None,
    allow_inconclusive: Annotated[
        bool, typer.Option("--allow-inconclusive", help="Let the rules decide on little evidence, as in `compare`.")
    ] = False,
    skip_unchanged: Annotated[
        bool, typer.Option("--skip-unchanged", help="With --baseline, run nothing if the agent's files are the same.")
    ] = False,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="The report of --baseline. Default: preflight-report.html."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on any warning.")] = False,
    form: FormatOption = Format.text,
    root: Root = Path("preflight"),
    data: Data = None,
    models: Models = None,
) -> None:
    """Run an agent on cases, confined to a copy of each workspace, and score its runs."""
    from autopilot.trials.baseline_checkout import checked_out
    from autopilot.trials.run import Plan, judge, run_trials, runner_named

    if every_case == (case_id is not None):
        raise InputError("Give either --case ID or --all")
    if max_cost is not None and not max_cost > 0:
        raise InputError("--max-cost must be more than 0")
    if not experiment.strip():
        raise InputError("--experiment needs a name")
    needs_baseline = {"--fail-if": fail_if, "--allow-inconclusive": allow_inconclusive, "--report": report}
    needs_baseline["--skip-unchanged"] = skip_unchanged
    if baseline is None and (given := next((name for name, value in needs_baseline.items() if value), None)):
        raise InputError(f"{given} needs --baseline")
    with nullcontext() if baseline is None else checked_out(root, baseline) as base:
        suite = load_suite(base.suite if base else root, for_case=case_id)
        named = list(suite.cases.values()) if case_id is None else [suite.case(case_id)]
        cases = [case for case in named if not every_case or case.workspace or case.verify]
        if not cases:
            raise InputError(f"{suite.root}: no case has a workspace or a verify. Add one, or name a case with --case")
        agent = runner_named(suite, runner, [base.folder, base.source.top] if base else ())
        plan = Plan(suite, cases, agent, variant or runner, experiment, trials, jobs, max_cost)
        plan, plane = replace(plan, fresh=fresh), locate(data)
        with shown_progress() as progress:
            if base:
                from autopilot.trials.baseline import Judging, try_change

                report = report or Path("preflight-report.html")
                judging = Judging(report, fail_if or (), allow_inconclusive, strict, skip_unchanged)
                verdict = try_change(plan, base, plane, judging, progress)
            else:
                verdict = judge(plan, run_trials(plan, plane, progress), plane, strict)
    why = "skipped, as it has no workspace and no verify"
    skipped = [Outcome(case.id, False, summary=why, skipped=True) for case in named if case not in cases]
    verdict = replace(verdict, outcomes=verdict.outcomes + skipped)
    print(render(verdict, form, one_case=not every_case and baseline is None))
    raise typer.Exit(0 if verdict.passed else 1)
