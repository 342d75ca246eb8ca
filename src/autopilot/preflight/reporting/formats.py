"""Prints a verdict for a person, a program, a CI system or a pull request."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import groupby
from typing import TYPE_CHECKING

from autopilot.text import counted, markdown, one_line

if TYPE_CHECKING:
    from autopilot.preflight.reporting.verdict import Outcome, Verdict

MAX_MARKDOWN = 60_000  # GitHub refuses a comment of more than 65,536 characters
_OTHER_WAYS = 3


class Format(StrEnum):
    text = "text"
    json = "json"
    junit = "junit"
    markdown = "markdown"


def render(verdict: "Verdict", form: Format, *, one_case: bool = False) -> str:
    if form == Format.json:
        return json.dumps((verdict.outcomes[0] if one_case else verdict).to_dict(), indent=2)
    if form == Format.junit:
        return _junit(verdict)
    if form == Format.markdown:
        return _markdown(verdict)
    lines = []
    for outcome in verdict.outcomes:
        lines += [f"{outcome.status}  {one_line(outcome.name)}  {one_line(outcome.summary)}".rstrip()]
        lines += _details(outcome)
    if not one_case:
        lines += _sections(verdict)
        lines += ["", *map(one_line, _about_the_suite(verdict)), f"{_status(verdict)}: {_counts(verdict)}"]
    return "\n".join(lines)


def _sections(verdict: "Verdict") -> list[str]:
    lines = []
    for heading, points in verdict.sections.items():
        lines += ["", f"{one_line(heading)}:", *(f"  {one_line(point)}" for point in points)]
    return lines


def _about_the_suite(verdict: "Verdict") -> list[str]:
    return [*verdict.reasons, *(f"warning: {warning}" for warning in verdict.warnings)]


def _status(verdict: "Verdict") -> str:
    return f"{'PASS' if verdict.passed else 'FAIL'}{' (scripted)' if verdict.facts.get('scripted') else ''}"


def _counts(verdict: "Verdict") -> str:
    counts = Counter(outcome.status for outcome in verdict.outcomes)
    return f"{counts['PASS']} passed, {counts['FAIL']} failed, {counts['SKIP']} skipped"


def _warnings(outcome: "Outcome") -> list[str]:
    """A warning that many runs share is said once."""
    counts = Counter(line for _, line in outcome.lines("warnings"))
    return [line if count == 1 else f"{line} ({count} runs)" for line, count in counts.items()]


def _details(outcome: "Outcome") -> list[str]:
    lines = []
    for run, group in groupby(outcome.lines("reasons"), key=lambda pair: pair[0]):
        rows = [one_line(line).partition(": ") for _, line in group]
        width = max((len(subject) for subject, _, detail in rows if detail), default=0)
        lines += [f"  {one_line(run)}"] if run else []
        lines += [f"{'    ' if run else '  '}{subject:{width}}  {detail}".rstrip() for subject, _, detail in rows]
    return lines + [f"  warning: {one_line(warning)}" for warning in _warnings(outcome)]


def _junit(verdict: "Verdict") -> str:
    from xml.etree import ElementTree as xml

    name = "preflight (scripted)" if verdict.facts.get("scripted") else "preflight"
    root = xml.Element("testsuites")
    suite = xml.SubElement(root, "testsuite", name=name)
    for outcome in verdict.outcomes:
        test = xml.SubElement(suite, "testcase", classname=name, name=one_line(outcome.name))
        details = "\n".join(filter(None, [one_line(outcome.summary), *_details(outcome)]))
        if outcome.skipped:
            xml.SubElement(test, "skipped", message=one_line(outcome.summary))
        elif not outcome.passed:
            first = next((line for _, line in outcome.lines("reasons")), outcome.summary)
            xml.SubElement(test, "failure", message=one_line(first)).text = details
        elif details:
            xml.SubElement(test, "system-out").text = details
    for reason in verdict.reasons:
        test = xml.SubElement(suite, "testcase", classname=name, name="the suite")
        xml.SubElement(test, "failure", message=one_line(reason))
    if verdict.sections:
        xml.SubElement(suite, "system-out").text = "\n".join(_sections(verdict)).strip()
    if verdict.warnings:
        xml.SubElement(suite, "system-err").text = "\n".join(map(one_line, verdict.warnings))
    for attribute, tag in {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}.items():
        suite.set(attribute, str(len(suite.findall(f".//{tag}"))))
    xml.indent(root)
    return str(xml.tostring(root, encoding="us-ascii"), "ascii")


def _causes(outcome: "Outcome") -> list[str]:
    """A list with an item for each check that failed, however many runs failed it, and then the case's own reasons."""
    runs = [each for each in outcome.scores if each.should_pass]
    by_check: dict[str, list[tuple[int, str]]] = {}
    for number, each in enumerate(runs):
        for check, _, detail in (line.partition(": ") for line in each.score.reasons):
            by_check.setdefault(check, []).append((number, detail))
    lines = []
    for check, failures in by_check.items():
        # Steps and timings differ from run to run, where the cause does not.
        ways: dict[str, str] = {}
        for number, detail in failures:
            is_one = len(runs) == 1
            ways.setdefault(
                detail if is_one else re.sub(r"\b\d[\d,.]*", "", detail),
                markdown(detail if is_one else f"{detail} [{runs[number].run}]"),
            )
        first, *others = ways.values()
        if len(runs) > 1:
            share = f"{len(dict(failures))} of {counted(len(runs), 'trial' if 'trials' in outcome.facts else 'run')}"
            first = f"{share} failed **{markdown(check)}**: {first}"
            if more := others[_OTHER_WAYS:]:
                others = [*others[:_OTHER_WAYS], f"and {len(more):,} more, which the other formats list"]
        else:
            first = f"**{markdown(check)}**: {first}"
        lines += [f"- {first}", *(f"  - {other}" for other in others)]
    return lines + [f"- {markdown(reason)}" for reason in outcome.reasons]


def _notes(outcomes: Iterable["Outcome"]) -> Iterator[str]:
    for outcome in outcomes:
        if notes := _causes(outcome) + [f"- warning: {markdown(warning)}" for warning in _warnings(outcome)]:
            change = f": {outcome.facts['change']}" if "change" in outcome.facts else ""
            yield "\n".join([f"#### {markdown(outcome.name)}{change}", "", *notes])


def _skips(verdict: "Verdict") -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for outcome in verdict.outcomes:
        if outcome.skipped:
            by_reason.setdefault(outcome.summary, []).append(outcome.name)
    return (markdown(f"{', '.join(names)}: {why}") for why, names in by_reason.items())


def _markdown(verdict: "Verdict") -> str:
    """Causes come first, with what the change broke ahead of what was broken. Counts and statistics follow."""
    failed = [each for each in verdict.outcomes if each.status == "FAIL"]
    failed.sort(key=lambda each: each.facts.get("change") != "newly failing")
    rows = [
        f"| {each.status} | {markdown(each.name)} | {markdown(each.summary)} |"
        for each in verdict.outcomes
        if not each.skipped
    ]
    blocks = [f"### Preflight {_status(verdict)}", *_notes(failed), *map(markdown, _about_the_suite(verdict))]
    blocks += ["\n".join(["| Result | Case | Summary |", "| --- | --- | --- |", *rows])] if rows else []
    blocks += [". ".join([_counts(verdict), *_skips(verdict)]) + "."]
    for heading, points in verdict.sections.items():
        blocks += [f"**{markdown(heading)}**", "\n".join(f"- {markdown(point)}" for point in points)]
    blocks += _notes(each for each in verdict.outcomes if each.status != "FAIL")
    text = "\n\n".join(blocks)
    if len(text) <= MAX_MARKDOWN:
        return text
    kept = text[:MAX_MARKDOWN].rpartition("\n")[0]
    left_out = len(text.splitlines()) - len(kept.splitlines())
    return f"{kept}\n\n{left_out:,} more lines are left out. The other formats have them all."
