"""Options that several commands share."""

from typing import Annotated

import typer

Data = Annotated[
    str | None,
    typer.Option(
        "--data",
        metavar="DIR",
        help="The data plane. Default: $AUTOPILOT_DATA, then $FLIGHTDECK_DATA_URI, then ./data.",
    ),
]
