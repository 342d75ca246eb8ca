"""`build`, `query` and `docs`."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autopilot.cli.options import Data
from autopilot.plane.location import locate

app = typer.Typer()


class Target(StrEnum):
    duckdb = "duckdb"
    spark = "spark"


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


@app.command()
def build(
    data: Data = None,
    full_refresh: Annotated[bool, typer.Option("--full-refresh", help="Recompute every run.")] = False,
    target: Annotated[Target, typer.Option(case_sensitive=False, help="The engine.")] = Target.duckdb,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="DuckDB's memory limit, such as 3GB. Default: $AUTOPILOT_MEMORY.")
    ] = None,
) -> None:
    """Build the models for the runs that changed."""
    from autopilot.warehouse.build import build

    if memory:
        os.environ["AUTOPILOT_MEMORY"] = memory
    commit = build(locate(data), full_refresh=full_refresh, target=target)
    print(f"Built. Runs recomputed: {commit['recomputed_runs']:,}")


@app.command()
def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="DuckDB SQL over the raw tables and the models.")],
    data: Data = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
    ] = Format.table,
) -> None:
    """Run a query, building first if the plane or the rules changed."""
    from autopilot.warehouse.query import write_query

    write_query(locate(data), sql, form, sys.stdout)


@app.command()
def docs(
    data: Data = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one HTML page and do not serve it.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")] = 8080,
) -> None:
    """Serve the documentation of every model and column."""
    from autopilot.warehouse.docs import docs_page, serve

    page = docs_page(locate(data))
    if out:
        out.write_bytes(page)
        print(f"Wrote {out}")
    else:
        serve(page, port)
