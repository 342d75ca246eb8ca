"""Reads a `--fail-if` rule, such as "cost_usd rises by over 20%"."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from autopilot.compare.comparison import Metric
from autopilot.errors import InputError
from autopilot.text import one_line

APPEARS = "appears"
_DIRECTIONS = {
    "rises": "rises",
    "increases": "rises",
    "falls": "falls",
    "drops": "falls",
    "decreases": "falls",
    "changes": "changes",
    "appears": APPEARS,
}
_RULE = re.compile(
    rf"(?P<metric>[\w@^ -]+?) (?P<direction>{'|'.join(_DIRECTIONS)})"
    r"(?: by (?:over |more than )?(?P<amount>\d+(?:\.\d+)?|\.\d+) ?(?P<unit>%|percent|points?|pp)?)?"
)


@dataclass(frozen=True)
class Rule:
    text: str
    metric: str
    direction: str
    amount: float
    unit: str  # `%` of the baseline's mean, `points` of a rate, or empty for the metric's own

    def find_metric(self, metrics: list[Metric]) -> Metric | None:
        """None if the data do not allow that figure, as with pass^5 on three trials."""
        by_name = {metric.name: metric for metric in metrics}
        if self.direction == APPEARS and metrics:
            findings = [metric.name.removesuffix("_rate") for metric in metrics if metric.kind == "finding"]
            if self.metric in findings:  # a count may have the same name
                return by_name[f"{self.metric}_rate"]
            if self.metric.removesuffix("_rate") not in findings:
                close = get_close_matches(self.metric, findings, 1)
                hint = f"Did you mean {close[0]}?" if close else f"The findings are {', '.join(findings)}."
                raise InputError(f"--fail-if '{self.text}': only a finding appears, and {self.metric} is none. {hint}")
        metric = by_name.get(self.metric) or by_name.get(f"{self.metric}_rate")
        if metric is None:
            if not metrics or re.fullmatch(r"pass[@^][1-9]\d*", self.metric):
                return None
            close = get_close_matches(self.metric, by_name, 1)
            hint = f"Did you mean {close[0]}?" if close else f"The metrics are {', '.join(by_name)}."
            raise InputError(f"--fail-if '{self.text}': there is no metric {self.metric}. {hint}")
        if self.unit == "points" and not metric.is_rate:
            raise InputError(f"--fail-if '{self.text}': points are for rates. Give a plain number or a percentage.")
        if metric.is_rate and self.unit != "%" and self.margin(0) >= 1:
            raise InputError(f"--fail-if '{self.text}' could never fail, as a rate is 0 to 1. Write 0.05 or 5 points.")
        return metric

    def margin(self, baseline: float) -> float:
        """The change that the rule tolerates, in the metric's own unit."""
        return self.amount * {"%": abs(baseline) / 100, "points": 1 / 100, "": 1}[self.unit]


def parse_rule(text: str) -> Rule:
    text = one_line(text, 200)
    found = _RULE.fullmatch(text.lower())
    if not found:
        raise InputError(
            f"--fail-if '{text}' is no rule. Write METRIC rises|falls|changes [by over N, N% or N points], "
            "such as 'cost_usd rises by over 20%', or FINDING appears."
        )
    if found["direction"] == APPEARS and found["amount"]:
        raise InputError(f"--fail-if '{text}': appears takes no amount, as one run is enough. Drop it, or write rises.")
    unit = "%" if found["unit"] in ("%", "percent") else "points" if found["unit"] else ""
    metric = re.sub("[ -]", "_", found["metric"])
    rule = Rule(text, metric, _DIRECTIONS[found["direction"]], float(found["amount"] or 0), unit)
    if rule.direction == "falls" and unit == "%" and rule.amount >= 100:
        raise InputError(f"--fail-if '{text}' could never fail, as no metric goes below zero.")
    return rule
