"""`usage`."""

from typing import Annotated

import typer

from autopilot.cli.options import Data, Models, Since, Until
from autopilot.cli.warehouse import Format
from autopilot.plane.location import locate_to_read

app = typer.Typer()


@app.command()
def usage(
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GROUP",
            help="day, week, model, harness, harness-version, repo, run, tag or tag:KEY. Repeat it for more. "
            "Default: day.",
        ),
    ] = None,
    since: Since = None,
    until: Until = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
    ] = Format.table,
    data: Data = None,
    models: Models = None,
) -> None:
    """Add up runs, tokens and cost, with how often runs test and draw findings."""
    from autopilot.usage.formats import print_usage
    from autopilot.usage.period import read_period

    period = read_period(since, until)
    print_usage(locate_to_read(data), by or ["day"], period, form)
