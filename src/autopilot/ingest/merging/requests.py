"""A run's usage by request, in rows whose tokens and costs add up to the run's."""

import math
from typing import Any

from autopilot.ingest.merging.prices import cost
from autopilot.ingest.model import Run

Row = dict[str, Any]


def request_rows(run: Run, whole: Row) -> list[Row]:
    """`whole` is the run's own row, which has a `cost_usd` only if the harness states one for the whole run."""
    rows: list[Row] = []
    for item in run.usage:
        is_counted = bool(item.input or item.output)
        if is_counted or item.cost:
            dollars, source = cost(item, whole["model_id"], run.start_ns)
            rows.append(
                {
                    "seq": len(rows),
                    "time_ns": item.time_ns,
                    "model_id": item.model or whole["model_id"],
                    "input_tokens": item.input if is_counted else None,
                    "output_tokens": item.output if is_counted else None,
                    "cache_read_tokens": item.cache_read if is_counted else None,
                    "cache_write_tokens": item.cache_write if is_counted else None,
                    "cost_usd": dollars,
                    "cost_source": source,
                    "is_total": item.is_total,
                }
            )
    if "cost_usd" in whole:
        _state_once(rows, whole)
    return rows


def total_cost(rows: list[Row]) -> tuple[float | None, str | None]:
    """The cost and its source. One request of unknown cost makes it unknown."""
    sources = {row["cost_source"] for row in rows}
    if not rows or None in sources:
        return None, None
    return round(sum(row["cost_usd"] for row in rows), 10), "prices" if "prices" in sources else "harness"


def _state_once(rows: list[Row], whole: Row) -> None:
    """Put the cost of the whole run in place of its requests' own, unless theirs add up to it."""
    dollars, source = total_cost(rows)
    if dollars is not None and source == "harness" and math.isclose(dollars, whole["cost_usd"], abs_tol=1e-9):
        return
    for row in rows:
        row["cost_usd"], row["cost_source"] = None, whole.get("cost_source") or "harness"
    if len(rows) != 1:
        models = {row["model_id"] for row in rows} or {whole["model_id"]}
        model = models.pop() if len(models) == 1 else None
        rows.append({"seq": len(rows), "model_id": model, "cost_source": whole.get("cost_source") or "harness"})
        rows[-1]["is_total"] = True
    rows[-1]["cost_usd"] = whole["cost_usd"]
