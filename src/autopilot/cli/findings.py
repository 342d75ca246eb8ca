"""`findings`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autopilot.cli.compare import Format
from autopilot.cli.options import Data, Models
from autopilot.errors import InputError
from autopilot.plane.location import locate_to_read

app = typer.Typer()

_RUNS_LISTED = 25


class Severity(StrEnum):
    high = "high"
    medium = "medium"
    low = "low"
    info = "info"


class Kind(StrEnum):
    integrity = "integrity"
    risk = "risk"
    process = "process"


@app.command()
def findings(
    experiment: Annotated[str | None, typer.Option(metavar="NAME", help="Only the runs of this experiment.")] = None,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="Only the runs of this variant.")] = None,
    task: Annotated[str | None, typer.Option(metavar="NAME", help="Only the runs of this task.")] = None,
    passed: Annotated[bool, typer.Option("--passed", help="Only the runs that passed.")] = False,
    finding: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="List this finding, at any severity. Repeat it for more.")
    ] = None,
    kind: Annotated[
        Kind | None,
        typer.Option(case_sensitive=False, help="List the signs of cheating, the risky acts, or the other findings."),
    ] = None,
    severity: Annotated[
        Severity | None, typer.Option(case_sensitive=False, help="List findings of this severity or above.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="List every finding, and not only signs of cheating.")] = False,
    dismissed: Annotated[
        bool, typer.Option("--dismissed", help="List the findings that rules.yml dismisses, with their reasons.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=10**9,
            help=f"The most runs to list; 0 is all. Default: {_RUNS_LISTED}, or all in JSON.",
        ),
    ] = None,
    gold: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score the flags against a table with `file` or `run_id`, and `hacked`."),
    ] = None,
    marks: Annotated[bool, typer.Option("--marks", help="Score the flags against reviewers' marks.")] = False,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print it.")] = Format.table,
    data: Data = None,
    models: Models = None,
) -> None:
    """List the runs that show signs of cheating, the most suspect first."""
    from autopilot.findings.accuracy import read_gold, score_by_marks, score_by_table
    from autopilot.findings.formats import written
    from autopilot.findings.queue import MARTS, read_queue
    from autopilot.warehouse.connection import open_fresh

    if gold or marks:
        if any((gold and marks, experiment, variant, task, passed, finding, kind, severity, every, dismissed, limit)):
            raise InputError(f"{'--gold' if gold else '--marks'} scores every run that it has, and takes no filter.")
        rows = read_gold(gold) if gold else []
        connection = open_fresh(locate_to_read(data), MARTS)
        print(written(score_by_table(connection, gold, rows) if gold else score_by_marks(connection), form))
        return
    queue = read_queue(
        open_fresh(locate_to_read(data), MARTS),
        experiment=experiment,
        variant=variant,
        task=task,
        passed=passed,
        names=finding or [],
        kind=kind and kind.value,
        severity=severity and severity.value,
        every=every,
        dismissed=dismissed,
        most=_RUNS_LISTED if limit is None and form != Format.json else limit or None,
    )
    print(written(queue, form))
