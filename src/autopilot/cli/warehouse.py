"""`build`, `query` and `docs`."""

import os
import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from autopilot.cli.options import Data, Models
from autopilot.errors import InputError
from autopilot.plane.location import bucket_uri, locate_to_read

app = typer.Typer()


class Target(StrEnum):
    duckdb = "duckdb"
    spark = "spark"


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


class TakesSql(TyperCommand):
    """SQL may open with a `--` comment, which a space before it keeps from being read as an option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = {name for parameter in self.params for name in parameter.opts}
        commented = [word for word in args if re.match(r"--.*\s", word) and word.partition("=")[0] not in options]
        return super().parse_args(ctx, [f" {word}" if word in commented else word for word in args])


@app.command()
def build(
    data: Data = None,
    full_refresh: Annotated[bool, typer.Option("--full-refresh", help="Recompute every run.")] = False,
    target: Annotated[Target, typer.Option(case_sensitive=False, help="The engine.")] = Target.duckdb,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="DuckDB's memory limit, such as 3GB. Default: $AUTOPILOT_MEMORY.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 2 if rules.yml draws a warning.")] = False,
    models: Models = None,
) -> None:
    """Build the models for the runs that changed."""
    from autopilot.warehouse.build import build
    from autopilot.warehouse.rules import warn_of_rules
    from autopilot.warehouse.store import Warehouse

    if memory:
        os.environ["AUTOPILOT_MEMORY"] = memory
    plane = locate_to_read(data)
    commit = build(plane, full_refresh=full_refresh, target=target, uri=bucket_uri(data))
    warnings = warn_of_rules(Warehouse(plane), commit)
    print(f"Built. Runs recomputed: {commit['recomputed_runs']:,}")
    if strict and warnings:
        raise InputError("--strict: a rule in rules.yml may never match. Mend it as its warning says.")


@app.command(cls=TakesSql)
def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="DuckDB SQL over the raw tables and the models.")],
    data: Data = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
    ] = Format.table,
    models: Models = None,
) -> None:
    """Run a query, building first if the plane or the rules changed."""
    from autopilot.warehouse.query import write_query

    write_query(locate_to_read(data), sql, form, sys.stdout)


@app.command()
def docs(
    data: Data = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one HTML page and do not serve it.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")] = 8080,
    models: Models = None,
) -> None:
    """Serve the documentation of every model and column."""
    from autopilot.warehouse.docs import docs_page, serve

    page = docs_page(locate_to_read(data, only_rules=True))
    if out:
        out.write_bytes(page)
        print(f"Wrote {out}")
    else:
        serve(page, port)
