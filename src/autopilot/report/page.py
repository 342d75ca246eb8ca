"""Writes the report: one HTML file with its style, script and data inside."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import jinja2
from markupsafe import Markup

from autopilot.compare import evidence, wording
from autopilot.compare.conclusion import by_topic
from autopilot.compare.experiment import MARTS as COMPARED
from autopilot.report import proofs
from autopilot.report.facets import summaries
from autopilot.report.overview import read_overview
from autopilot.report.pairs import names_of, plot, select_comparisons
from autopilot.report.selection import Limits, select_runs
from autopilot.report.texts import as_json, run_text
from autopilot.report.timeline import ACTIVITIES, MARTS, Timeline
from autopilot.report.trend import trend_data
from autopilot.text import printable
from autopilot.usage.period import Period
from autopilot.usage.totals import Scope
from autopilot.warehouse.connection import open_fresh

_ORDER = {"elements.js": -1, "page.css": -1, "main.js": 1}  # other assets come between, by name


@dataclass(frozen=True)
class Request:
    experiment: str | None = None
    baseline: str | None = None
    candidate: str | None = None
    tasks: Sequence[str] = ()
    notice: str | None = None  # a line under the title
    limits: Limits = field(default_factory=Limits)
    period: Period = field(default_factory=Period)


def write_report(plane: Path, out: Path, request: Request) -> tuple[int, list[str]]:
    """Returns how many runs it shows, and what it left out."""
    with open_fresh(plane, f"{MARTS} {COMPARED} daily_usage failing_tests") as connection:
        comparisons, other_pairs = select_comparisons(
            connection, request.experiment, request.baseline, request.candidate, request.limits.comparisons
        )
        scope = Scope(request.period, request.experiment, request.tasks)
        timelines, omissions = select_runs(connection, scope, request.limits)
        runs, overview = summaries(connection, timelines), read_overview(connection)
        trend = trend_data(connection, scope)
    omissions += other_pairs
    if comparisons and request.period.is_bounded:
        omissions.append("Comparisons cover every run, whatever its date.")

    pairs = list(map(names_of, comparisons))
    data = {"activities": ACTIVITIES, "runs": runs, "trend": trend, "pairs": pairs}
    script = "\n".join(['"use strict";', _bundle(".js")])
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    page = environment.get_template("page.html").render(
        title=_title(timelines),
        totals=_totals(timelines),
        notice=request.notice,
        omissions=omissions,
        comparisons=comparisons,
        wording=wording,
        plot=plot,
        pairs=pairs,
        overview=overview,
        conclusion=by_topic,
        evidence=evidence,
        proofs=proofs,
        printable=printable,
        style=Markup(_bundle(".css")),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=Markup(as_json(data | {"findingMeanings": overview.findings})),
        has_trend=trend is not None,
        texts=(Markup(run_text(run)) for run in timelines),
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(page.encode())
    return len(timelines), omissions


def _asset(name: str) -> str:
    return (files("autopilot.report") / "assets" / name).read_text(encoding="utf-8")


def _bundle(suffix: str) -> str:
    names = (each.name for each in (files("autopilot.report") / "assets").iterdir() if each.name.endswith(suffix))
    return "\n".join(map(_asset, sorted(names, key=lambda name: (_ORDER.get(name, 0), name))))


def _title(timelines: list[Timeline]) -> str:
    experiments = {run.experiment for run in timelines}
    if len(experiments) == 1 and (name := experiments.pop()):
        return f"Experiment {wording.name(name)}"
    return f"Run {wording.name(timelines[0].run_id)}" if len(timelines) == 1 else "Agent runs"


def _totals(timelines: list[Timeline]) -> list[str]:
    variants = {(run.experiment, run.variant) for run in timelines if run.variant is not None}
    tasks = {run.task for run in timelines if run.task is not None}
    counts = {
        "variant": len(variants),
        "task": len(tasks),
        "run": len(timelines),
        "step": sum(len(run.steps) for run in timelines),
        "finding": sum(len(run.findings) for run in timelines),
    }
    return [wording.counted(count, noun) for noun, count in counts.items() if count]
