"""`autopilot ingest` and `autopilot forget`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autopilot.cli.options import Data
from autopilot.errors import InputError
from autopilot.plane.location import locate
from autopilot.progress import shown_progress
from autopilot.text import one_line

if TYPE_CHECKING:
    from autopilot.ingest.summary import Summary

app = typer.Typer()

_HEADINGS = {"failed": "not read", "damaged": "partly read", "cut": "partly read", "skipped": "skipped"}
_LISTED = 10


@app.command()
def ingest(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH...", help="Log files, or folders to search. By default, those in the manifest."),
    ] = None,
    experiment: Annotated[str | None, typer.Option(metavar="E", help="Put the runs in this experiment.")] = None,
    variant: Annotated[str | None, typer.Option(metavar="V", help="Give the runs this variant.")] = None,
    task: Annotated[str | None, typer.Option(metavar="T", help="Give the runs this task.")] = None,
    manifest: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="CSV, TSV or JSONL rows that name a log by path or run_id, and give its experiment, variant, task, "
            "trial, reward or tags.",
        ),
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(metavar="PATTERN", help="Take the same from folder names, as in '{variant}/{task}/{trial}'."),
    ] = None,
    tag: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Give the runs this tag. May be repeated.")
    ] = None,
    clear: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FACT", help="Remove what an earlier ingest stated, such as task or a tag. May be repeated."
        ),
    ] = None,
    messages: Annotated[
        bool | None,
        typer.Option(
            "--messages/--no-messages",
            help="Whether the plane stores conversations from now on. --no-messages removes any that these runs have.",
            show_default=False,
        ),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 2 if any trace is damaged or unreadable.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="List every file that was skipped.")] = False,
    data: Data = None,
) -> None:
    """Read agent logs into the data plane. Formats are recognised by content; a run read again is replaced."""
    import autopilot.ingest

    if not paths and not manifest:
        raise InputError("Name the log files or folders to read, or give a --manifest that names them.")
    paths = paths or []
    tags = dict(pair.partition("=")[::2] for pair in tag or ())
    if len(tags) < len({*(tag or ())}):
        raise InputError("--tag: a key is given two values. Keep one of them.")
    plane = locate(data)
    # Arrow's own allocator keeps a heap for each thread, which adds about 60 MB to a large ingest.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    with shown_progress() as progress:
        summary = autopilot.ingest.ingest(
            paths,
            plane,
            experiment=experiment,
            variant=variant,
            task=task,
            manifest=manifest,
            layout=layout,
            tags=tags,
            clear=clear or (),
            messages=messages,
            progress=progress,
        )
    if summary.runs:
        print("\n".join(_report(summary, plane)) + "\n", end="", flush=True)
    for line in _notes(summary, verbose):
        print(line, file=sys.stderr)
    if not summary.runs:
        named = ", ".join(paths[:3]) + ", …" * (len(paths) > 3)
        raise InputError(
            f"no trace found in {named} ({_many(summary.files.total(), 'file')} looked at). "
            "docs/reference/formats.md lists the formats, and says how to bring any other log."
        )
    if strict and summary.damaged:
        raise InputError(f"--strict: {_many(len(summary.damaged), 'trace')} damaged or unreadable. The rest is stored.")


@app.command()
def forget(
    run_ids: Annotated[list[str] | None, typer.Argument(metavar="[RUN_ID]...", help="The runs to remove.")] = None,
    experiment: Annotated[
        list[str] | None, typer.Option(metavar="E", help="Remove every run of this experiment. May be repeated.")
    ] = None,
    run: Annotated[list[str] | None, typer.Option(metavar="ID", help="The same as naming a RUN_ID.")] = None,
    data: Data = None,
) -> None:
    """Remove runs from the data plane and from everything built from it. The logs themselves are left alone."""
    from autopilot.ingest.forget import forget as forget_runs

    if not (run_ids or run or experiment):
        raise InputError("Name the runs to forget, by id or with --experiment.")
    plane = locate(data)
    removed = forget_runs(plane, [*(run_ids or ()), *(run or ())], experiment or ())
    print(f"Removed {_many(len(removed), 'run')} from {one_line(str(plane))}")


def _report(summary: Summary, plane: Path) -> Iterator[str]:
    runs: Counter[str] = Counter()
    calls: Counter[str] = Counter()
    for run in summary.runs:
        runs[run.log_format] += 1
        calls[run.log_format] += run.calls
    table = [(name, f"{runs[name]:,}", f"{calls[name]:,}") for name in sorted(runs)]
    table += [("total", f"{runs.total():,}", f"{calls.total():,}")] * (len(table) > 1)
    width = max(len(name) for name in ("format", *runs))
    for name, run_count, call_count in [("format", "runs", "calls"), *table]:
        yield f"{name:<{width}}  {run_count:>9}  {call_count:>11}"
    files = summary.files
    traces = files["read"] + files["cut"] + files["damaged"]
    counts = {
        "read": traces - summary.unchanged,
        "unchanged since last time": summary.unchanged,
        "beside a trace": files["companion"],
        "skipped": files["skipped"],
        "not readable": files["failed"],
    }
    told = ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)
    partly = files["cut"] + files["damaged"]
    yield ""
    yield f"{_many(files.total(), 'file')}: {told}." + (f" {partly:,} only partly read." if partly else "")
    yield f"{_many(summary.written, 'run')} new or changed in {one_line(str(plane))}"
    if not summary.keeps_messages:
        yield "Messages were left out, as they will be in this plane until an ingest with --messages."


def _notes(summary: Summary, verbose: bool) -> Iterator[str]:
    for status, notes in groupby(sorted(summary.notes, key=lambda note: note.status), lambda note: note.status):
        listed = list(notes)
        shown = listed if verbose or status in ("damaged", "failed") else listed[:_LISTED]
        for note in shown:
            yield one_line(f"{_HEADINGS[status]}: {_near(note.path)}: {note.reason}")
        for reason, number in Counter(note.reason for note in listed[len(shown) :]).items():
            yield one_line(f"{_HEADINGS[status]}: {number:,} more: {reason} (--verbose lists them)")
    if kinds := sorted(summary.unread.items(), key=lambda pair: (-pair[1], pair[0])):
        named = [f"{kind} ({number:,})" for kind, number in (kinds if verbose else kinds[:_LISTED])]
        more = f", and {len(kinds) - len(named):,} more (--verbose lists them)" if len(kinds) > len(named) else ""
        yield one_line(f"unread kinds of record: {', '.join(named)}{more}")
    for paths in summary.alike if verbose else summary.alike[:_LISTED]:
        named = [*map(_near, paths[:3]), *[f"{len(paths) - 3:,} more"] * (len(paths) > 3)]
        yield one_line(
            f"warning: {', '.join(named)} hold the same messages, which count as one run. "
            "If they are separate trials, number them with --layout or --manifest, as docs/reference/ingest.md shows."
        )
    if not verbose and len(summary.alike) > _LISTED:
        yield f"warning: the same goes for {_many(len(summary.alike) - _LISTED, 'more set')} (--verbose lists them)"
    for name in summary.not_cleared:
        yield one_line(f"warning: --clear {name.removeprefix('tag:')}: no ingest had stated that of these runs.")
    if unread := summary.unread_runs:
        yield one_line(
            f"{_many(len(unread), 'incomplete run')} stored for what was not read, so that no gate overlooks it: "
            f"{', '.join(unread[:3])}{', …' * (len(unread) > 3)}. `autopilot forget` removes one that is no trace."
        )
    if summary.with_messages:
        yield (
            f"warning: the plane still holds the messages of {_many(summary.with_messages, 'other run')}. "
            "Ingest their logs again, or forget them."
        )


def _near(path: str) -> str:
    return str(Path(path).relative_to(Path.cwd())) if Path(path).is_relative_to(Path.cwd()) else path


def _many(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
