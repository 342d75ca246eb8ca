"""`digest`."""

from typing import Annotated

import typer

from autopilot.cli.compare import Format
from autopilot.cli.options import Data, Models, Since, Until
from autopilot.plane.location import locate_to_read

app = typer.Typer()


@app.command()
def digest(
    since: Since = None,
    until: Until = None,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print it.")] = Format.table,
    data: Data = None,
    models: Models = None,
) -> None:
    """Sum up the last seven days that have sessions: risky acts, false claims, recurring errors and cost."""
    from autopilot.digest.formats import written
    from autopilot.digest.reading import MARTS, read_digest
    from autopilot.usage.period import read_period
    from autopilot.warehouse.connection import open_fresh

    period = read_period(since, until)
    with open_fresh(locate_to_read(data), MARTS) as connection:
        run_ids = sorted({run_id for (run_id,) in connection.sql("select run_id from run_details").fetchall()})
        print(written(read_digest(connection, period), form, run_ids))
