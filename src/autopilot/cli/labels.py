"""`labels`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from autopilot.cli.options import Data, Models
from autopilot.errors import InputError
from autopilot.plane.location import locate_to_read

app = typer.Typer()


@app.command()
def labels(
    gold: Annotated[Path, typer.Option(metavar="FILE", help="JSONL or CSV rows with the right labels or outcomes.")],
    min_accuracy: Annotated[
        float, typer.Option(metavar="X", help="Exit 1 if an accuracy is under X, from 0 to 1.")
    ] = 0,
    data: Data = None,
    models: Models = None,
) -> None:
    """Measure the label rules against a gold file."""
    from autopilot.labels.gold_file import read_gold
    from autopilot.labels.scoring import score_gold
    from autopilot.labels.summary import shortfalls, summary

    if not 0 <= min_accuracy <= 1:
        raise InputError(f"--min-accuracy {min_accuracy:g}: give a share from 0 to 1, such as 0.95.")
    scores = score_gold(read_gold(gold), locate_to_read(data))
    print(summary(scores))
    if failures := shortfalls(scores, min_accuracy):
        print("\n".join(f"FAIL  {failure}" for failure in failures), file=sys.stderr)
        raise typer.Exit(1)
