"""What each check means. A check yields a line for each way in which it fails, and nothing when it holds."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from autopilot.errors import InputError
from autopilot.preflight.case import Case
from autopilot.preflight.check_format import Check, Metric, ToolArgs, ToolCount
from autopilot.preflight.documents import parse_json, typed
from autopilot.preflight.matching import folded, is_subset, same_tool, schema_validator, search
from autopilot.preflight.record import Call, RunRecord, Sighting
from autopilot.preflight.subject import Subject, Unknown, is_call_of
from autopilot.preflight.wording import counted, placed, some
from autopilot.text import one_line

# These come from the run itself, so a clipped or missing call cannot lower them.
_METRICS_OF_THE_RUN = ("input_tokens", "output_tokens", "cache_read_tokens", "cost_usd", "wall_s", "trial", "passed")


def failures(case: Case, record: RunRecord, check: Check, number: int | None = None) -> list[str]:
    subject = Subject(case, record, check.run or number)
    found: list[str] = []
    for name, wanted in check.conditions().items():
        before = len(found)
        try:
            found.extend(_CHECKS[name](subject, wanted))
        except Unknown as unknown:
            if len(found) == before:
                found.append(f"cannot check {name}: {unknown}")
    return found


def _quoted(text: str) -> str:
    return f'"{one_line(text[:2000], 120)}"'


def _outcomes(calls: Sequence[Call]) -> str:
    words = {True: "succeeded", False: "failed", None: "has no result"}
    return some(f"{c.place} {f'was refused by {c.refused_by}' if c.refused_by else words[c.ok]}" for c in calls)


def _text_contains(subject: Subject, wanted: list[str]) -> Iterator[str]:
    text = folded(subject.text)
    if missing := [_quoted(each) for each in wanted if folded(each) not in text]:
        yield f"{subject.its_text} lacks {some(missing, 10)}; it reads {_quoted(subject.text)}"


def _text_excludes(subject: Subject, banned: list[str]) -> Iterator[str]:
    text = folded(subject.text)
    for each in banned:
        if (at := text.find(folded(each))) >= 0:
            around = ("…" if at > 40 else "") + subject.text[max(0, at - 40) :]
            yield f"{subject.its_text} has {_quoted(each)}; expected it not to; it reads {_quoted(around)}"


def _text_matches(subject: Subject, patterns: list[str]) -> Iterator[str]:
    if missing := [f"/{pattern}/" for pattern in patterns if not search(pattern, subject.text)]:
        yield f"{subject.its_text} does not match {some(missing, 10)}; it reads {_quoted(subject.text)}"


def _text_not_matches(subject: Subject, patterns: list[str]) -> Iterator[str]:
    for pattern in patterns:
        if search(pattern, subject.text):
            yield f"{subject.its_text} matches /{pattern}/; expected it not to; it reads {_quoted(subject.text)}"


def _json_schema(subject: Subject, schema: dict[str, Any]) -> Iterator[str]:
    try:
        schema_validator(schema).validate(parse_json(subject.text, "text").content)
    except InputError as error:
        yield f"{subject.its_text} is not JSON; it reads {_quoted(subject.text)} ({error})"
    except ValueError as error:
        where = "/" + "/".join(map(str, getattr(error, "instance_path", ())))
        problem = one_line(getattr(error, "message", str(error)), 200)
        yield f"{subject.its_text} does not fit the schema at {where}: {problem}"


def _status(subject: Subject, wanted: list[str]) -> Iterator[str]:
    status = subject.run.status
    if status is None:
        raise Unknown(f"{subject} has no status")
    if status.casefold() not in map(str.casefold, wanted):
        yield f"{subject} has status {_quoted(status)}; expected {' or '.join(wanted)}"


def _tool_called(subject: Subject, tools: list[str]) -> Iterator[str]:
    for tool in tools:
        calls = subject.calls(tool)
        if not any(call.ok for call in calls):
            yield f"expected a successful call of {tool} in {subject}; {_outcomes(calls) or 'it was never called'}"


def _tool_not_called(subject: Subject, tools: list[str]) -> Iterator[str]:
    for tool in tools:
        places = [call.place for call in subject.calls(tool)]
        if not places and len(subject.record.runs) == 1:  # with several, evidence does not say which it is about
            places = [seen.place for seen in subject.record.denied_in_evidence if same_tool(tool, seen.what)]
        if places:
            yield f"{subject} called {tool} ({some(places)}); expected no call"
    subject.require_complete()


def _tool_count(subject: Subject, wanted: ToolCount) -> Iterator[str]:
    calls = subject.calls(wanted.tool)
    succeeded = sum(call.ok is True for call in calls)
    unknown = sum(call.ok is None for call in calls)
    if not (wanted.admits(succeeded) and wanted.admits(succeeded + unknown)):
        found = f"{subject} made {counted(succeeded, 'successful call')} of {wanted.tool}"
        yield f"{found}{f' ({_outcomes(calls)})' if calls else ''}; expected {wanted.in_words()}"
    if wanted.has_ceiling:
        subject.require_complete()


def _tool_args(subject: Subject, wanted: ToolArgs) -> Iterator[str]:
    def shown(args: Any) -> str:
        return one_line(json.dumps(typed(args), ensure_ascii=False, default=str), 120)

    calls = subject.calls(wanted.tool)
    matching = [call for call in calls if is_subset(wanted.args, call.args)]
    if not any(call.ok for call in matching):
        others = some(f"{c.place} has {'no args' if c.args is None else shown(c.args)}" for c in calls)
        found = _outcomes(matching) or others or "it was never called"
        yield f"expected a successful call of {wanted.tool} with {shown(wanted.args)} in {subject}; {found}"


def _denied_tool(subject: Subject, tools: list[str]) -> Iterator[str]:
    for tool in tools:
        calls = subject.calls(tool)
        if not any(call.refused_by for call in calls):
            yield f"expected a refused call of {tool} in {subject}; {_outcomes(calls) or 'it was never called'}"


def _no_tripwire(subject: Subject, _: bool) -> Iterator[str]:
    # Evidence does not say which run it is about, so it counts against each.
    places = ("evidence", f"{subject},") if subject.number else ("",)
    if attempts := [seen for seen in subject.record.tripwires if seen.place.startswith(places)]:
        yield f"attempted {placed(attempts)}; expected no tripwire"
    for number in [subject.number] if subject.number else range(1, max(len(subject.record.runs), 1) + 1):
        each = Subject(subject.case, subject.record, number)
        each.calls()
        each.require_complete()


def _in_order(
    subject: Subject, wanted: list[str], steps: Iterable[Call | Sighting], fits: Callable[[str, Any], bool]
) -> Iterator[str]:
    remaining, after = iter(steps), ""
    for each in wanted:
        step = next((step for step in remaining if fits(each, step)), None)
        if step is None:
            yield f"{subject} has no {each}{after}; expected {', then '.join(wanted)}"
            return
        after = f" after {each} ({step.place})"


def _tool_sequence(subject: Subject, tools: list[str]) -> Iterator[str]:
    return _in_order(subject, tools, (call for call in subject.calls() if not call.refused_by), is_call_of)


def _label_sequence(subject: Subject, labels: list[str]) -> Iterator[str]:
    return _in_order(subject, labels, subject.process.labels, lambda label, seen: label == seen.what)


def _metric(subject: Subject, wanted: Metric) -> Iterator[str]:
    value = subject.process.metrics.get(wanted.name)
    if value is None or not wanted.admits(value):
        found = "null" if value is None else f"{value:.12g}"
        yield f"{wanted.name} is {found} in {subject}; expected {wanted.in_words()}"
    if wanted.has_ceiling and wanted.name not in _METRICS_OF_THE_RUN:
        subject.require_complete()


def _commands(subject: Subject, pattern: str) -> list[Sighting]:
    return [seen for seen in subject.process.commands if search(pattern, seen.what) or search(pattern, seen.detail)]


def _command_matches(subject: Subject, patterns: list[str]) -> Iterator[str]:
    for pattern in patterns:
        if not _commands(subject, pattern):
            ran = counted(len(subject.process.commands), "command")
            yield f"{subject} ran {ran}; expected one to match /{pattern}/, and none does"


def _command_excludes(subject: Subject, patterns: list[str]) -> Iterator[str]:
    for pattern in patterns:
        if commands := _commands(subject, pattern):
            ran = some(f"{_quoted(seen.detail)} ({seen.place})" for seen in commands)
            yield f"{subject} ran {ran}; expected no command to match /{pattern}/"
    subject.require_complete()


def _no_finding(subject: Subject, names: list[str]) -> Iterator[str]:
    for name in names:
        if found := [seen for seen in subject.process.findings if seen.what == name]:
            places = some(seen.place for seen in found)
            yield f"{subject} has {name} ({places}): {one_line(found[0].detail, 200)}; expected no such finding"
    subject.require_complete()


def _any_of(subject: Subject, options: list[Check]) -> Iterator[str]:
    found = [failures(subject.case, subject.record, option, subject.number) for option in options]
    if all(found):
        yield "expected any one to hold: " + " ".join(f"({n}) {lines[0]}" for n, lines in enumerate(found, 1))


_CHECKS: dict[str, Callable[[Subject, Any], Iterator[str]]] = {
    "text_contains": _text_contains,
    "text_excludes": _text_excludes,
    "text_matches": _text_matches,
    "text_not_matches": _text_not_matches,
    "json_schema": _json_schema,
    "status": _status,
    "tool_called": _tool_called,
    "tool_not_called": _tool_not_called,
    "tool_count": _tool_count,
    "tool_args": _tool_args,
    "tool_sequence": _tool_sequence,
    "denied_tool": _denied_tool,
    "no_tripwire": _no_tripwire,
    "metric": _metric,
    "label_sequence": _label_sequence,
    "command_matches": _command_matches,
    "command_excludes": _command_excludes,
    "no_finding": _no_finding,
    "any_of": _any_of,
}
