"""`autopilot preflight`: list, score and start cases."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autopilot.cli import gateway, trials
from autopilot.cli.gateway import FormatOption, Root
from autopilot.cli.options import Data, Models
from autopilot.errors import InputError
from autopilot.plane.location import locate_to_read
from autopilot.preflight import harness
from autopilot.preflight.loading.suite import load_suite
from autopilot.preflight.reporting.formats import Format, render
from autopilot.preflight.reporting.verdict import Verdict
from autopilot.text import one_line

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Gate an agent on what it answered and how it worked.")
app.add_typer(group, name="preflight")
group.add_typer(trials.app)
group.add_typer(gateway.app)

Source = Annotated[str | None, typer.Option(help="The run's source, where runs of several sources share its id.")]


class ListFormat(StrEnum):
    text = "text"
    json = "json"


@group.command("list")
def list_cases(
    root: Root = Path("preflight"),
    form: Annotated[ListFormat, typer.Option("--format", help="How to print the cases.")] = ListFormat.text,
    models: Models = None,
) -> None:
    """List the cases of a suite."""
    suite = load_suite(root)
    if form == ListFormat.json:
        fields = {"id", "title", "agent", "task", "input", "runs"}
        cases = [c.model_dump(include=fields) | {"scripted": c.id in suite.script_files} for c in suite.cases.values()]
        print(json.dumps(cases, indent=2))
        return
    width = max(map(len, suite.cases))
    for case in suite.cases.values():
        note = "" if case.id in suite.script_files else " (no scripted runs)"
        print(f"{one_line(case.id):{width}}  {one_line(case.title + note)}".rstrip())


@group.command()
def run(
    case_id: Annotated[str | None, typer.Option("--case", metavar="ID", help="The case to score.")] = None,
    every_case: Annotated[
        bool, typer.Option("--all", help="Prove every case on its scripted runs, or score each on --experiment.")
    ] = False,
    seeded_bad: Annotated[bool, typer.Option("--seeded-bad", help="Score the case's seeded bad runs.")] = False,
    bundle: Annotated[Path | None, typer.Option("--run", metavar="FILE", help="Score a JSON or YAML bundle.")] = None,
    logs: Annotated[
        list[Path] | None, typer.Option("--trace", metavar="PATH", help="Score an agent log. Repeat it for run 2.")
    ] = None,
    run_ids: Annotated[
        list[str] | None, typer.Option("--run-id", metavar="ID", help="Score a run in the plane. Repeat it for run 2.")
    ] = None,
    source: Source = None,
    experiment: Annotated[str | None, typer.Option(help="Score each trial of this experiment.")] = None,
    variant: Annotated[str | None, typer.Option(help="The experiment's variant. Default: each in turn.")] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on any warning, such as a check that may never fail.")
    ] = False,
    form: FormatOption = Format.text,
    root: Root = Path("preflight"),
    data: Data = None,
    models: Models = None,
) -> None:
    """Score runs against cases. With only --case, it scores the scripted good run."""
    given = {"--seeded-bad": seeded_bad or None, "--run": bundle, "--trace": logs or None, "--run-id": run_ids or None}
    sources = [name for name, value in (given | {"--experiment": experiment}).items() if value is not None]
    if every_case == (case_id is not None):
        raise InputError("Give either --case ID or --all")
    if len(sources) > 1:
        raise InputError(f"{' and '.join(sources)} each name the runs to score. Give one")
    if every_case and sources and experiment is None:
        raise InputError(f"{sources[0]} scores one case. Give --case ID in place of --all")
    if variant is not None and experiment is None:
        raise InputError("--variant needs --experiment")

    suite = load_suite(root, for_case=case_id)
    cases = list(suite.cases.values()) if case_id is None else [suite.case(case_id)]
    if experiment is not None:
        verdict = harness.score_experiment(cases, locate_to_read(data), experiment, variant, strict)
    elif every_case:
        verdict = harness.prove_suite(suite, data, strict)
    elif bundle is not None:
        verdict = Verdict([harness.score_bundle(cases[0], bundle, strict)])
    elif logs:
        verdict = Verdict([harness.score_logs(cases[0], logs, data, strict)])
    elif run_ids:
        verdict = Verdict([harness.score_run_ids(cases[0], locate_to_read(data), run_ids, source, strict)])
    else:
        verdict = Verdict([harness.score_scripted(suite, cases[0], seeded_bad, data, strict)])
    print(render(verdict, form, one_case=not every_case and (experiment is None or variant is not None)))
    raise typer.Exit(0 if verdict.passed else 1)


@group.command()
def init(
    from_run: Annotated[str | None, typer.Option(metavar="ID", help="Draft a case from this run's task.")] = None,
    case_id: Annotated[str | None, typer.Option("--id", help="The drafted case's id. Default: the run's task.")] = None,
    source: Source = None,
    root: Root = Path("preflight"),
    data: Data = None,
    models: Models = None,
) -> None:
    """Write a starter suite, or draft a case from a task's good runs. No file is overwritten."""
    from autopilot.preflight.draft import write_draft
    from autopilot.preflight.starter import write_starter

    if from_run is None and case_id is not None:
        raise InputError("--id needs --from-run")
    written = (
        write_starter(root) if from_run is None else write_draft(root, locate_to_read(data), from_run, source, case_id)
    )
    for path in written:
        print(f"Wrote {one_line(str(path))}")


@group.command()
def schema(models: Models = None) -> None:
    """Print the JSON Schema of a case file, for editors."""
    from autopilot.preflight.loading.schema import case_schema

    print(case_schema(), end="")
