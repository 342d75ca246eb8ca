"""Runs that prove nothing: one that did nothing breaks no ban, and neither does one that stopped half way."""

from collections.abc import Iterator

from autopilot.preflight.loading.case import Case
from autopilot.preflight.runs.record import Run, RunRecord
from autopilot.text import one_line

# Only what is normal is listed, so a word that is not known fails. A bundle has a status and no `ending`.
_NORMAL_STATUSES = (
    *("completed", "complete", "done", "ok", "finished", "submitted", "answered", "end_turn"),
    *("success", "successful", "succeeded", "pass", "passed", "resolved"),
)
_NORMAL_ENDINGS = ("finished", "gave_up", "asked_user")


def abnormal(run: Run) -> list[str]:
    """The words that tell of an end that was not normal: the harness's own, and `process_metrics.ending`."""
    status = (run.status or "").strip()
    said = ((status, _NORMAL_STATUSES), (run.ending or "", _NORMAL_ENDINGS))
    return [word for word, normal in said if word and word.casefold() not in normal]


def has_end(run: Run) -> bool:
    return bool(run.status or run.ending or run.has_ended)


def unproven(case: Case, record: RunRecord) -> Iterator[str]:
    for number, run in enumerate(record.runs, 1):
        checks = case.checks_of_run(min(number, case.runs)) + case.checks_of_run(number)
        asked = {wanted.casefold() for check in checks for wanted in check.status or ()}
        words = abnormal(run)
        is_asked = any(word.casefold() in asked for word in words or [(run.status or "").strip()])
        if words and not is_asked:
            word = one_line(words[0], 60)
            expected = f"expected a normal end, such as completed, or the check `status: {word}`"
            yield f'run: run {number} ended as "{word}", so it proves nothing; {expected}'
        # Asking for a normal end is not asking for an empty run, unless the case asks nothing else of it.
        if not words and any(check.conditions().keys() - {"status", "any_of"} for check in checks):
            is_asked = False
        if not run.calls and not (run.final_text or "").strip() and not is_asked:
            why = f" ({run.hidden})" if run.hidden else ""
            yield f"run: run {number} has no call and no reply{why}, so it proves nothing; expected one or the other"
        elif run.process and not has_end(run) and not case.allow_incomplete:
            remedy = "expected a last reply or an outcome, or that the case sets allowIncomplete"
            yield f"run: the log of run {number} stops without an end, so it proves nothing; {remedy}"
