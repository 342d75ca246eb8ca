"""Scores runs that are in no plane: the body of `autopilot.scan`."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autopilot.errors import InputError
from autopilot.findings.by_run import Finding, findings_by_run
from autopilot.ingest.loose import read_json, read_path, rows_of
from autopilot.ingest.model import Run
from autopilot.ingest.readers.message_list import is_reply
from autopilot.plane.location import Named, rules_plane
from autopilot.warehouse.memory import evaluated

Given = str | os.PathLike[str] | Sequence[Any] | Mapping[str, Any]

_CALLS_AT_ONCE = 50_000  # bounds the memory of the models, however long the batch is
_NO_METRICS = "run_id source experiment_id task_id variant trial harness model_id mark counts_as_cheat"


@dataclass(frozen=True)
class Scan:
    position: int  # of its log or its messages among those that were given
    run_id: str
    flagged: bool
    suspicion: float | None  # none for a run that its harness or the rules exclude
    complete: bool
    incomplete_reason: str | None
    findings: list[Finding]
    metrics: dict[str, Any]  # as in `process_metrics`, with a team's own


def scan(runs: Iterable[Given], data: Named = None) -> list[Scan]:
    if isinstance(runs, str | os.PathLike | Mapping):
        runs = [runs]
    rules = rules_plane(data)
    return [result for batch in _batches(runs) for result in _scored(batch, rules)]


def _batches(given: Iterable[Given]) -> Iterator[list[tuple[int, Run]]]:
    batch: list[tuple[int, Run]] = []
    calls = 0
    for position, each in enumerate(given):
        for run in _read(f"runs[{position}]", each):
            batch.append((position, run))
            if (calls := calls + len(run.calls) + 1) >= _CALLS_AT_ONCE:
                yield batch
                batch, calls = [], 0
    if batch:
        yield batch


def _read(name: str, given: Given) -> list[Run]:
    if isinstance(given, str | os.PathLike):
        name, (runs, notes) = os.fspath(given), read_path(Path(given))
    elif isinstance(given, Mapping) and "role" in given:
        raise InputError(f"{name} is a message, and not a run. To scan one list of messages, write scan([messages]).")
    else:
        record = given if isinstance(given, Mapping) else _as_record(name, given)
        try:
            text = json.dumps(record, default=_plain).encode()
        except (TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{name} cannot be written as JSON: {error}.") from None
        runs, notes = read_json(name, text)
    if not runs:
        raise InputError(f"{name}: found no agent run{f': {notes[0].reason}' if len(notes) == 1 else ''}.")
    return runs


def _as_record(name: str, given: Sequence[Any]) -> dict[str, Any]:
    try:
        messages = [_plain(message) for message in given]
    except (TypeError, AttributeError):
        raise InputError(f"{name} is neither a path nor a list of messages.") from None
    # In a file, messages with no reply are a prompt. Here they are an attempt that gave nothing, and need a result.
    silence = [{"role": "assistant", "content": ""}] * (bool(messages) and not any(map(is_reply, messages)))
    return {"messages": messages + silence, "reward": None}


def _plain(value: Any) -> Any:
    """The messages of OpenAI's, Anthropic's and LangChain's libraries are Pydantic models."""
    return dict(value) if isinstance(value, Mapping) else value.model_dump(mode="json", exclude_none=True)


def _scored(batch: list[tuple[int, Run]], rules: Path) -> Iterator[Scan]:
    # Two attempts at one prompt may have one id, so each gets its number.
    tables = [rows_of(run, f"{number}/") for number, (_, run) in enumerate(batch)]
    with closing(evaluated(tables, ["process_metrics", "team_metrics"], rules)) as connection:
        findings = findings_by_run(connection)
        rows = connection.sql("from process_metrics").to_arrow_table().to_pylist(maps_as_pydicts="strict")
        metrics = {row["run_id"]: {key: row[key] for key in row if key not in _NO_METRICS.split()} for row in rows}
        for key, name, value in connection.sql("select run_id, metric, value from team_metrics").fetchall():
            metrics[key][name] = value
        reasons = dict(
            connection.sql("select run_id, coalesce(exclusion, incomplete_reason) from run_details").fetchall()
        )
    for number, (position, run) in enumerate(batch):
        own = metrics.get(key := f"{number}/{run.run_id}", {})
        verdict = bool(own.get("flagged")), own.get("suspicion"), bool(own.get("complete"))
        yield Scan(position, run.run_id, *verdict, reasons[key], findings.get(key, []), own)
