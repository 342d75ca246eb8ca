"""`report` and `show`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from autopilot.cli.options import Data, Models, Since, Until
from autopilot.plane.location import locate_to_read
from autopilot.text import counted, printable

app = typer.Typer()


@app.command()
def report(
    out: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="The HTML file to write.")],
    experiment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this experiment. Default: every run in the plane.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="VARIANT", help="The baseline of the comparison that the page opens with.")
    ] = None,
    candidate: Annotated[str | None, typer.Option(metavar="VARIANT", help="That comparison's candidate.")] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this task's runs. Repeat it for more."),
    ] = None,
    since: Since = None,
    until: Until = None,
    data: Data = None,
    models: Models = None,
) -> None:
    """Write one HTML file, which works offline, with the comparison, every run's steps and the findings."""
    from autopilot.report.page import Request, write_report
    from autopilot.usage.period import read_period

    request = Request(experiment, baseline, candidate, task or (), period=read_period(since, until))
    runs, omissions = write_report(locate_to_read(data), out, request)
    for omission in omissions:
        print(f"note: {omission}", file=sys.stderr)
    print(f"Wrote {printable(str(out))} ({counted(runs, 'run')})")


@app.command()
def show(
    run_id: Annotated[str, typer.Argument(metavar="RUN_ID", help="A run's id, or enough of its start to be unique.")],
    step: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Print this step's whole command and output.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="The run's source, where two runs share an id.")
    ] = None,
    data: Data = None,
    models: Models = None,
) -> None:
    """Print one run's conversation and steps, with its findings and how it ended."""
    from autopilot.report.terminal import show_run

    show_run(locate_to_read(data), run_id, source, step)
