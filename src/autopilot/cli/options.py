"""Options that several commands share."""

import os
from typing import Annotated

import typer

Data = Annotated[
    str | None,
    typer.Option(
        "--data",
        metavar="DIR",
        help="The data plane: a folder or, to read, s3://… or gs://…. "
        "Default: $AUTOPILOT_DATA, then $FLIGHTDECK_DATA_URI, then ./data.",
    ),
]


def _use_models(folder: str | None) -> str | None:
    """The option stands for the variable, so every build and every case that the command reads has the same models."""
    if folder is not None:
        os.environ["AUTOPILOT_MODELS"] = folder
    return folder


Models = Annotated[
    str | None,
    typer.Option(
        "--models",
        metavar="DIR",
        callback=_use_models,
        help="A folder of your team's own findings, metrics and other dbt models. Default: $AUTOPILOT_MODELS.",
    ),
]

Since = Annotated[
    str | None,
    typer.Option(
        metavar="DATE", help="Only runs from this day on, in UTC: 2026-01-05, '5 Jan 2026', 2026-01, yesterday or 7d."
    ),
]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Only runs up to and including this day.")]
