"""Writes the report: one HTML file with its style, script and data inside. A review serves the same page."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from markupsafe import Markup

from autopilot.compare.wording import name
from autopilot.plane.marks import Mark, Marks
from autopilot.report import summary, timeline
from autopilot.report.facets import mark_summary, summaries
from autopilot.report.overview import read_meanings
from autopilot.report.selection import Limits, choose_runs, fit_runs, narrow_marts
from autopilot.report.templates import bundle, rendered
from autopilot.report.texts import as_json, run_text
from autopilot.report.trend import trend_data
from autopilot.text import counted
from autopilot.usage.period import Period
from autopilot.usage.totals import Scope
from autopilot.warehouse.connection import open_fresh

MARTS = f"{timeline.MARTS} {summary.MARTS} run_usage failing_tests"


@dataclass(frozen=True)
class Request:
    experiment: str | None = None
    baseline: str | None = None
    candidate: str | None = None
    tasks: Sequence[str] = ()
    notice: str | None = None  # a line under the title
    limits: Limits = field(default_factory=Limits)
    period: Period = field(default_factory=Period)

    @property
    def scope(self) -> Scope:
        return Scope(self.period, self.experiment, self.tasks)


def write_report(plane: Path, out: Path, request: Request) -> tuple[int, list[str]]:
    """Returns how many runs it shows, and what it left out."""
    with open_fresh(plane, MARTS) as connection:
        omissions = choose_runs(connection, request.scope)
        first_screen = summary_for(connection, request)
        timelines, cuts = fit_runs(connection, request.limits)
        current = Marks(plane).current
        marks = [mark for run in timelines if (mark := current.get((run.run_id, run.source)))]
        omissions += cuts
        page = page_of(connection, request, first_screen, omissions, marks, map(run_text, timelines))
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(page)
    return len(timelines), omissions


def summary_for(connection: DuckDBPyConnection, request: Request) -> Markup:
    narrow_marts(connection, request.scope)
    sides = request.baseline, request.candidate
    compared = summary.summary_of(connection, request.experiment, *sides, request.limits.comparisons)
    return compared or summary.digest_of(connection, request.period)


def page_of(
    connection: DuckDBPyConnection,
    request: Request,
    first_screen: Markup | None = None,
    omissions: Sequence[str] = (),
    marks: Iterable[Mark] = (),
    texts: Iterable[str] = (),
) -> bytes:
    """Of the runs in the table `chosen`. With no first screen, it asks its server for that and for the runs' texts."""
    runs, trend = summaries(connection), trend_data(connection, request.scope)
    meanings = {finding: meaning.description for finding, meaning in read_meanings(connection, "finding").items()}
    data = {"activities": timeline.ACTIVITIES, "runs": runs, "trend": trend, "findingMeanings": meanings}
    script = "\n".join(['"use strict";', bundle(".js")])
    return rendered(
        "page.html",
        title=_title(runs),
        totals=_totals(runs),
        notice=request.notice,
        omissions=omissions,
        summary=first_screen,
        is_served=first_screen is None,
        style=Markup(bundle(".css")),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=Markup(as_json(data | {"marks": list(map(mark_summary, marks))})),
        has_trend=trend is not None,
        texts=map(Markup, texts),
    ).encode()


def _title(runs: list[dict[str, Any]]) -> str:
    experiments = {run["experiment"] for run in runs}
    if len(experiments) == 1 and (experiment := experiments.pop()):
        return f"Experiment {name(experiment)}"
    return f"Run {name(runs[0]['id'])}" if len(runs) == 1 else "Agent runs"


def _totals(runs: list[dict[str, Any]]) -> list[str]:
    counts = {
        "variant": len({(run["experiment"], run["variant"]) for run in runs if run["variant"] is not None}),
        "task": len({run["task"] for run in runs} - {None}),
        "run": len(runs),
        "step": sum(len(run["steps"]) for run in runs),
        "finding": sum(len(run["findings"]) for run in runs),
    }
    return [counted(count, noun) for noun, count in counts.items() if count]
