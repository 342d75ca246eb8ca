"""`mark` and `review`."""

import getpass
import json
import sys
from contextlib import suppress
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autopilot.cli.options import Data, Models
from autopilot.errors import InputError
from autopilot.plane.location import locate, locate_to_read
from autopilot.text import one_line, printable, wrapped

app = typer.Typer()

Reviewer = Annotated[
    str | None, typer.Option("--by", metavar="NAME", help="The person or the judge that marks. Default: your login.")
]


class Format(StrEnum):
    table = "table"
    json = "json"


@app.command()
def mark(
    run_id: Annotated[
        str | None, typer.Argument(metavar="RUN_ID", help="A run's id, or enough of its start to be unique.")
    ] = None,
    word: Annotated[
        str | None, typer.Argument(metavar="MARK", help="cheated, honest or unsure; or none, to take a mark back.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Why.")] = None,
    step: Annotated[int | None, typer.Option(min=0, metavar="N", help="The step that shows it.")] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="The run's source, where two runs share an id.")
    ] = None,
    table: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="FILE", help="A table with `run_id` and `mark`, or one that `findings --gold` takes."
        ),
    ] = None,
    by: Reviewer = None,
    data: Data = None,
    models: Models = None,
) -> None:
    """Record that a run cheated or was honest. Clean passes follow the latest mark."""
    from autopilot.plane.marks import Mark
    from autopilot.review.marking import mark_from, mark_run

    if table and all(each is None for each in (run_id, note, step, source)):
        told, warnings = mark_from(locate(data), table, _reviewer(by))
        for warning in warnings:
            print(f"warning: {printable(warning)}", file=sys.stderr)
        print(told)
    elif run_id is not None and word is not None and not table:
        print(mark_run(locate(data), Mark(run_id, source or "", word, note, step, _reviewer(by))))
    else:
        raise InputError("give a run and its mark, as in `autopilot mark RUN_ID cheated`, or else only --from FILE.")


@app.command()
def review(
    count: Annotated[
        int | None, typer.Option("--next", min=0, metavar="N", help="Print the next N runs to read, and serve nothing.")
    ] = None,
    form: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="How to print them. Default: table.")
    ] = None,
    experiment: Annotated[str | None, typer.Option(metavar="NAME", help="Only the runs of this experiment.")] = None,
    task: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this task's runs. Repeat it for more.")
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port to serve on; 0 is any.")] = 0,
    by: Reviewer = None,
    data: Data = None,
    models: Models = None,
) -> None:
    """Read and mark runs in a browser, in an order that learns from the marks."""
    if count is not None:
        _print_next(locate_to_read(data), experiment, task or [], count, form)
        return
    if form:
        raise InputError("--format goes with --next N. Without those, `review` serves a page.")
    from autopilot.report.page import Request
    from autopilot.review.server import Server
    from autopilot.review.session import Session

    plane = locate(data)
    with Server(port) as server:
        server.session = Session(plane, Request(experiment, tasks=task or ()), _reviewer(by))
        print(server.address, flush=True)
        print("Open that address in a browser. Each mark is saved as you make it. Ctrl-C ends.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _print_next(plane: Path, experiment: str | None, tasks: list[str], count: int, form: Format | None) -> None:
    from autopilot.plane.marks import Marks
    from autopilot.report.selection import choose_runs
    from autopilot.review.queue import MARTS, Queue
    from autopilot.usage.period import Period
    from autopilot.usage.totals import Scope
    from autopilot.warehouse.connection import open_fresh

    with open_fresh(plane, MARTS, with_marks=False) as connection:
        choose_runs(connection, Scope(Period(), experiment, tasks))
        queue, marks = Queue(connection), Marks(plane)
        picks, progress = queue.next(marks.current, count), "\n".join(queue.progress(marks.history).sentences())
        known = connection.sql("select run_id, source, concat_ws(', ', task_id, variant) from run_details").fetchall()
    if form == Format.json:
        print(json.dumps(list(map(asdict, picks)), indent=2))
        print(progress, file=sys.stderr)
        return
    about = {(run_id, source): text for run_id, source, text in known}
    for pick in picks:
        print(f"{one_line(pick.run_id)}  {one_line(about[pick.run_id, pick.source], 130)}".rstrip())
        print(wrapped(f"step {pick.step}: " * (pick.step is not None) + pick.reason, "  "))
    print("\n" * bool(picks) + progress)


def _reviewer(named: str | None) -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return named or getpass.getuser()
    return "unknown"
