"""`export`."""

from typing import Annotated

import typer

from autopilot.cli.options import Data, Models
from autopilot.text import one_line

app = typer.Typer()


@app.command()
def export(
    out: Annotated[
        str,
        typer.Option(metavar="PATH", help="A file that ends in .duckdb or .db, or else a folder for Parquet files."),
    ],
    data: Data = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier export at PATH.")] = False,
    models: Models = None,
) -> None:
    """Write every mart to a DuckDB file or a folder of Parquet files, for a BI tool."""
    from autopilot.warehouse.export import export_marts

    print(f"Wrote {len(export_marts(data, out, force=force))} tables to {one_line(out)}")
