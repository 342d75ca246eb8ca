"""Scores as text."""

from typing import Any

from autopilot.labels.scoring import Scores
from autopilot.text import one_line
from autopilot.warehouse import catalogue

# --min-accuracy applies to each of these that the file can measure.
GATED = {
    "first_label_accuracy": "first-label accuracy",
    "label_set_accuracy": "label-set accuracy",
    "test_failed_accuracy": "test-outcome accuracy",
}


def summary(scores: Scores) -> str:
    by_name = {(row["metric"], row["label"]): row for row in scores.accuracy}
    titles = GATED | {"activity_accuracy": "activity accuracy"}
    lines = [f"{title:<23}{_share(by_name[name, None])}" for name, title in titles.items() if (name, None) in by_name]
    if labels := [label for label in catalogue.labels() if {("precision", label), ("recall", label)} & by_name.keys()]:
        lines += ["", f"{'label':<11}{'precision':<22}recall"]
        for label in labels:
            lines.append(
                f"{label:<11}{_share(by_name.get(('precision', label))):<22}{_share(by_name.get(('recall', label)))}"
            )
    if scores.misses:
        lines += ["", f"misses: {len(scores.misses)}", *map(_miss, scores.misses)]
    if scores.lacking:
        lines += ["", f"not in the plane, so not scored: {len(scores.lacking)}"]
        lines += [f"  line {row.line}: run {one_line(str(row.run_id))}, seq {row.seq}" for row in scores.lacking]
    return "\n".join(lines)


def shortfalls(scores: Scores, least: float) -> list[str]:
    return [
        f"{GATED[row['metric']]} {row['score']:.1%} is under {least:.1%}"
        for row in scores.accuracy
        if row["metric"] in GATED and row["score"] < least
    ]


def _share(row: dict[str, Any] | None) -> str:
    return f"{row['score']:.1%} ({row['hits']}/{row['total']})" if row else "-"


def _miss(row: dict[str, Any]) -> str:
    fields = ["labels" if row["gold_labels"] else "label", "activity", "outcome"]
    compared = [f"expected {row[f'gold_{field}']}, got {row[field]}" for field in fields if row[f"gold_{field}"]]
    return f"  line {row['id']}: {'; '.join(compared)}: {one_line(row['tool_input'] or '', 200)}"
