"""Writes the report: one HTML file with its style, script and data inside."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import orjson
from markupsafe import Markup

from autopilot.compare import wording
from autopilot.report.pairs import plot, select_comparisons
from autopilot.report.selection import Limits, select_runs
from autopilot.report.timeline import ACTIVITIES, MARTS, Timeline
from autopilot.text import one_line, printable
from autopilot.warehouse.connection import open_fresh

_SCRIPTS = ("elements.js", "strips.js", "run.js", "lists.js", "main.js")


@dataclass(frozen=True)
class Request:
    experiment: str | None = None
    baseline: str | None = None
    candidate: str | None = None
    tasks: Sequence[str] = ()
    notice: str | None = None  # a line under the title
    limits: Limits = field(default_factory=Limits)


def write_report(plane: Path, out: Path, request: Request) -> tuple[int, list[str]]:
    """Returns how many runs it shows, and what it left out."""
    with open_fresh(plane, f"{MARTS} task_metrics") as connection:
        comparisons, other_pairs = select_comparisons(
            connection, request.experiment, request.baseline, request.candidate, request.limits.comparisons
        )
        timelines, omissions = select_runs(connection, request.experiment, request.tasks, request.limits)
    omissions += other_pairs

    script = "\n".join(['"use strict";', *map(_asset, _SCRIPTS)])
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
        style=Markup(_asset("page.css")),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_json({"activities": ACTIVITIES, "runs": list(map(_summary, timelines))}),
        # The browser parses a run's text only when someone looks at that run.
        texts=(_json({"steps": [step[2:] for step in run.steps], "final": run.final_text}) for run in timelines),
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(page.encode())
    return len(timelines), omissions


def _asset(name: str) -> str:
    return (files("autopilot.report") / "assets" / name).read_text(encoding="utf-8")


def _json(value: Any) -> Markup:
    """Without `<`, no text can end the script element that holds it."""
    return Markup(orjson.dumps(value).decode().replace("<", "\\u003c"))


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


def _summary(run: Timeline) -> dict[str, Any]:
    return {
        "id": run.run_id,
        "source": run.source,
        "label": one_line(run.run_id),
        "experiment": run.experiment and printable(run.experiment),
        "task": run.task and printable(run.task),
        "variant": run.variant and printable(run.variant),
        "verdict": run.verdict,
        "isLeftOut": bool(run.exclusion),
        "facts": list(run.facts()),
        "steps": "".join(ACTIVITIES[step.activity] for step in run.steps),
        "failures": [idx for idx, step in enumerate(run.steps) if step.is_failure],
        "findings": [finding._asdict() for finding in run.findings],
    }
