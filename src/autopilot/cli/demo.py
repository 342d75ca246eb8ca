"""`demo`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def demo(
    data: Annotated[
        str | None,
        typer.Option(
            "--data",
            metavar="DIR",
            help="The plane for the made-up runs and their report. Default: ./autopilot-demo, whatever "
            "$AUTOPILOT_DATA says.",
        ),
    ] = None,
) -> None:
    """Compare two made-up variants that pass equally often but work differently, and write their report."""
    from autopilot.demo.tour import run_demo

    run_demo(data)
