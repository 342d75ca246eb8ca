"""Reads one file into sealed parts. This is the work that is spread over the cores."""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

from autopilot.ingest.log import TOO_DEEP, Log, Unreadable, open_log
from autopilot.ingest.mask import mask
from autopilot.ingest.parts import Packed, pack
from autopilot.ingest.readers import harbor, recognise
from autopilot.ingest.seal import seal
from autopilot.ingest.summary import Status
from autopilot.ingest.values import unread_times

# Keys that only a trace has, for telling one that does not parse from any other broken JSON.
_TRACE_KEYS = re.compile(
    r'"(?:resourceSpans|batches|trajectory|trajectory_format|model_stats|trial_name|projectHash|parentUuid|sessionId'
    r'|session_meta|role|action|history)"\s*[:,]|"ATIF-v|"hangar\.'
)
# Files that a harness keeps beside its traces. What they say is read with the trace.
_COMPANION_KEYS = ("resolved_ids", "resolved", "n_total_trials", "job_name", "n_attempts", "agentType")


class Reading(NamedTuple):
    status: Status
    note: str
    parts: list[Packed]
    sidecars: dict[str, str]


def read_files(paths: list[str], labels: dict[str, str]) -> list[Reading]:
    return [read_file(Path(path), labels) for path in paths]


def read_file(path: Path, labels: dict[str, str]) -> Reading:
    try:
        with open_log(path) as log:
            status, note, parts = _read(log, labels)
        return Reading(status, mask(note), parts, {mask(pattern): state for pattern, state in log.sidecars.items()})
    except RecursionError:
        note = TOO_DEEP
    except (Unreadable, OSError, EOFError, zlib.error) as error:
        note = getattr(error, "strerror", None) or str(error)
    except Exception as error:  # one file, however odd, does not stop the rest
        note = f"its content is not laid out as its format is ({type(error).__name__}: {str(error)[:100]})"
    return Reading("failed", mask(note), [], {})


def _read(log: Log, labels: dict[str, str]) -> tuple[Status, str, list[Packed]]:
    unread_times.set(times := list[str]())
    reader = recognise(log)
    trial = harbor.enclosing_trial(log)
    if reader is None:
        if not log.head and log.opening[:1] in ("{", "[") and _TRACE_KEYS.search(log.opening):
            return "failed", "; ".join(log.problems) or "it holds no whole JSON record", []
        records = [*log.head[:1], *(value for record in log.head[:1] for value in record.values())]
        if harbor.is_companion(log) or any(isinstance(r, dict) and r.keys() & _COMPANION_KEYS for r in records):
            return "companion", "", []
        return "skipped", "no known trace format" if log.head else "not JSON" if log.opening else "empty or binary", []
    parts, has_run = [], False
    for run in reader.read(log):
        run.origin, run.labels, run.trial = str(log.path), labels, run.trial or trial
        run.damaged_lines += log.take_damage()
        has_run = has_run or not run.is_fragment
        parts.append(pack(seal(run)))
    notes = list(log.problems)
    notes += [f"times such as {time[:40]!r} are not ISO 8601, and were left out" for time in times]
    if log.damaged:
        lines = ", ".join(map(str, log.damaged[:3])) + (", …" if len(log.damaged) > 3 else "")
        notes.append(f"{len(log.damaged)} damaged line{'s' * (len(log.damaged) > 1)} (line {lines})")
    if notes:
        return "damaged" if parts else "failed", "; ".join(notes), parts
    if not parts:
        return ("companion", "", []) if log.is_companion else ("skipped", "it holds no run", [])
    if not has_run:
        return "skipped", "it has no GenAI or OpenInference spans", parts
    if log.is_cut:
        return "cut", "the last line is incomplete", parts
    return "read", "", parts
