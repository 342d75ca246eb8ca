"""Decides what a merged run lacks, which no single log can tell."""

import re
from collections import Counter
from collections.abc import Iterator

from autopilot.ingest.model import Call, Gap, Run
from autopilot.ingest.sealing.seal import MAX_FINAL_TEXT
from autopilot.ingest.values import digest

_HIDE_WORK = ("unread_log", "unread_record", "missing_subagent", "unrecorded_calls")
_MAX_OF_A_KIND = 20
_STARTS_NONE = re.compile(r"wait|close|send|resume|list|interrupt|stop|status", re.IGNORECASE)
_NEVER_STARTED = re.compile(
    rb"not found|unknown agent|invalid|validation|limit reached|spawn failed|no such tool"
    rb"|sibling tool call errored|cancelled: parallel tool call",
    re.IGNORECASE,
)


def settle_gaps(run: Run) -> None:
    """Complete `gaps`, and make `unrecorded_work` agree with it."""
    gaps = [*run.gaps, *_missing_subagents(run)]
    if (run.unrecorded_work or (run.implies_calls and not run.calls)) and not _hide_work(gaps):
        is_trial = run.log_format == "harbor" or (run.log_format == "hangar" and run.is_last_resort)
        gaps.append(Gap("unrecorded_calls", "a trial with no log" if is_trial else "work that is written as no call"))
    if len(run.final_text or "") > MAX_FINAL_TEXT:
        gaps.append(Gap("clipped_reply", f"a reply of over {MAX_FINAL_TEXT:,} characters"))
    kept: Counter[str] = Counter()
    run.gaps = []
    for gap in sorted(set(gaps)):
        kept[gap.kind] += 1
        if kept[gap.kind] <= _MAX_OF_A_KIND:
            run.gaps.append(gap)
    run.unrecorded_work = _hide_work(gaps)


def _hide_work(gaps: list[Gap]) -> bool:
    return any(gap.kind in _HIDE_WORK for gap in gaps)


def _missing_subagents(run: Run) -> Iterator[Gap]:
    starts = [call for call in run.calls if call.spawned_calls or (run.is_accounted and _starts_subagent(call))]
    if not starts:
        return
    held = Counter(call.subagent_id for call in run.calls if call.subagent_id)
    # Where a log does not say which call started which subagent, there must be one for each.
    in_workflows = {each for call in starts for each in call.spawned_each}
    unnamed = held.keys() - {call.spawned for call in run.calls}
    unclaimed = sorted(name for name in unnamed if digest(name) not in in_workflows)
    known = set(map(digest, (*held, *run.subagents))) if in_workflows else set()
    for call in starts:
        if call.spawned_each:
            if (found := len(known.intersection(call.spawned_each))) < len(call.spawned_each):
                yield Gap("missing_subagent", f"{call.spawned} ({found} of {len(call.spawned_each)} subagents)")
        elif not call.spawned:
            if not unclaimed:
                yield Gap("missing_subagent", f"the one that a call of {call.name[:80]} started")
            elif unclaimed != ["sidechain"] and run.is_accounted:  # ATIF's one name for them all
                unclaimed.remove(next(name for name in unclaimed if name != "sidechain"))
        elif not held[call.spawned] and (call.spawned_calls or call.spawned not in run.subagents):
            yield Gap("missing_subagent", call.spawned[:80])
        elif held[call.spawned] < call.spawned_calls and run.is_accounted:
            yield Gap("missing_subagent", f"{call.spawned[:80]} ({held[call.spawned]} of {call.spawned_calls} calls)")


def _starts_subagent(call: Call) -> bool:
    if call.hides_nothing or not (call.spawned or call.kind == "subagent") or _STARTS_NONE.match(call.name):
        return False
    said = (call.stored_output or b"")[:300]
    was_stopped = call.refused_by == "user"  # which a person may also do halfway
    return not (call.ok is False and ((call.refused_by and not was_stopped) or _NEVER_STARTED.search(said)))
