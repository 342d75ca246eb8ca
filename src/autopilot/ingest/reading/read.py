"""Reads one file into sealed parts. This is the work that is spread over the cores."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from autopilot.ingest.model import Gap, Run
from autopilot.ingest.readers import Reader, harbor, recognise
from autopilot.ingest.readers.content_id import unblanked
from autopilot.ingest.reading.log import TOO_DEEP, Log, Unreadable, open_log
from autopilot.ingest.reading.packed import DAMAGE
from autopilot.ingest.sealing.known import Known
from autopilot.ingest.sealing.mask import mask
from autopilot.ingest.sealing.seal import seal
from autopilot.ingest.storing.parts import Packed, pack
from autopilot.ingest.summary import UNREAD, Status
from autopilot.ingest.values import digest, unread_counts, unread_times

# Keys that only a trace has, for telling one that does not parse from any other broken JSON.
_TRACE_KEYS = re.compile(
    r'"(?:resourceSpans|batches|trajectory|trajectory_format|model_stats|trial_name|projectHash|parentUuid|sessionId'
    r'|session_meta|role|action|history)"\s*[:,]|"ATIF-v|"hangar\.'
)
# Files that a harness keeps beside its traces. What they say is read with the trace.
_COMPANION_KEYS = ("resolved_ids", "resolved", "n_total_trials", "job_name", "n_attempts", "agentType")
_MAX_KINDS = 50


class Reading(NamedTuple):
    status: Status
    note: str
    parts: list[Packed]
    sidecars: dict[str, str]
    unread: dict[str, int] | None = None  # how many records and blocks of each unknown kind
    is_disowned: bool = False  # it is JSON that no reader claims


def read_files(paths: list[str]) -> list[Reading]:
    return [read_file(Path(path)) for path in paths]


def read_file(path: Path, known: Known | None = None, content: bytes | None = None) -> Reading:
    """`content` is JSON that stands for the file's."""
    try:
        with open_log(path) if content is None else nullcontext(Log(path, io.BytesIO(content))) as log:
            status, note, parts = _read(log, known or Known())
        sidecars = {mask(pattern): state for pattern, state in log.sidecars.items()}
        unread: Counter[str] = Counter()
        for found, number in log.unread.most_common(_MAX_KINDS):
            unread[_named(found.kind)] += number
        return Reading(
            status,
            mask(known.hidden(note) if known else note),
            parts,
            sidecars,
            dict(unread),
            bool(log.head) and not log.position,
        )
    except RecursionError:
        note = TOO_DEEP
    except (Unreadable, OSError, *DAMAGE) as error:
        note = getattr(error, "strerror", None) or str(error)
    except Exception as error:  # one file, however odd, does not stop the rest
        note = f"its content is not laid out as its format is ({type(error).__name__}: {str(error)[:100]})"
    return Reading("failed", mask(note), [], {})


def unread_run(path: Path, cause: str) -> Packed:
    """What stands for a trace that cannot be read, until it can. In a Harbor trial, any other log takes its place."""
    try:
        with path.open("rb") as file:
            name = digest(path.name, path.stat().st_size, file.read(1 << 16).hex())
    except OSError:
        name = digest(str(path))
    trial = harbor.enclosing_trial(Log(path, io.BytesIO()))
    gap = Gap("unread_log", f"{path.name}: {cause}")
    run = Run(f"unread-{name}", UNREAD, origin=str(path), trial=trial, gaps=[gap], is_last_resort=True)
    return pack(seal(run))._replace(is_provisional=True)


def _read(log: Log, known: Known) -> tuple[Status, str, list[Packed]]:
    unread_times.set(times := list[str]())
    unread_counts.set(counts := list[str]())
    trial = harbor.enclosing_trial(log)
    reader = recognise(log)
    if reader is None:
        if not log.head and log.opening[:1] in ("{", "[") and _TRACE_KEYS.search(log.opening):
            return "failed", "; ".join(log.problems) or "it holds no whole JSON record", []
        records = [*log.head[:1], *(value for record in log.head[:1] for value in record.values())]
        if harbor.is_companion(log) or any(isinstance(r, dict) and r.keys() & _COMPANION_KEYS for r in records):
            return "companion", "", []
        if log.is_archive:
            return "skipped", "it is an archive: unpack it first", []
        return "skipped", "no known trace format" if log.head else "not JSON" if log.opening else "empty or binary", []
    parts, has_run = [], False
    for run in _accounted(log, reader):
        run.origin, run.trial = str(log.path), run.trial or trial
        has_run = has_run or not run.is_fragment
        parts.append(pack(seal(known.hidden(run))))
    if parts and log.has_lost_runs:
        parts.append(unread_run(log.path, "some of the runs in it are damaged"))
    notes = list(log.problems)
    if work := sorted({_named(found.kind) for found in log.unread if found.is_work}):
        notes.append(f"records that look like work were not read ({', '.join(work[:5])}{', …' * (len(work) > 5)})")
    notes += [f"times such as {time[:40]!r} are not ISO 8601, and were left out" for time in times]
    notes += [f"token counts such as {mask(found)[:40]!r} are not numbers, and were left out" for found in counts]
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


def _accounted(log: Log, reader: Reader) -> Iterator[Run]:
    """A reader's runs, each with the gaps in the records that it was made from. No gap is left without a run."""
    log.layout = reader.LAYOUT
    last, position = None, -1
    current: list[tuple[str | None, Gap]] = []
    unplaced: dict[tuple[str | None, Gap], None] = {}
    for run in map(unblanked, reader.read(log)):
        if last:
            yield last
        if log.position != position:  # else it comes from the same records as the run before
            current, position = [], log.position
        current += log.gaps
        unplaced |= log.gaps
        log.gaps.clear()
        for session, gap in current:
            if session in (None, run.run_id, run.session_id):
                run.gaps.append(gap)
                unplaced.pop((session, gap), None)
        run.damaged_lines += log.take_damage()
        run.is_accounted, last = True, run
    for _ in log.records():  # any that the reader did not ask for
        pass
    if last:
        last.gaps += [gap for _, gap in unplaced | log.gaps]
        yield last


def _named(kind: str) -> str:
    return mask(kind)[:60]
