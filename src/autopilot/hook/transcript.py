"""Reads a session that is still being written."""

import time
from pathlib import Path

from msgspec.structs import replace

from autopilot.errors import InputError
from autopilot.hook.turn import Turn
from autopilot.ingest.loose import read_path, rows_of
from autopilot.ingest.model import Message, Run
from autopilot.ingest.sealing.seal import seal

_READINGS, _PATIENCE = 4, 0.6  # how often a transcript that lags is read, and the seconds that it gets to grow


def read_session(transcript: Path, session: object, reply: str | None) -> Run:
    """If the transcript does not come to end in the agent's last reply, that is added."""
    spoken = Run("")
    spoken.say("assistant", reply)
    spoken = seal(spoken)
    for _ in range(_READINGS):
        size = transcript.expanduser().stat().st_size
        runs = read_path(transcript).runs
        run = next((run for run in runs if session in (run.run_id, run.session_id)), runs[-1] if runs else None)
        if run and _ends_in(run, spoken.final_text):
            return run
        if not _grows(transcript.expanduser(), size):
            break
    if not run:
        raise InputError(f"{transcript}: found no agent run.")
    run.messages += [replace(said, calls_before=len(run.calls)) for said in spoken.messages]
    run.final_text = spoken.final_text
    return run


def prompts(run: Run) -> list[Message]:
    """Each begins a turn."""
    return [said for said in run.messages if said.role == "user" and not said.subagent_id]


def last_turn(run: Run, prefix: str = "") -> Turn:
    calls_before = max((prompt.calls_before for prompt in prompts(run)), default=0)
    return Turn(
        prefix + run.run_id,
        [prompt.id for prompt in prompts(run)],
        sum(call.kind != "subagent" for call in run.calls[:calls_before]),
        rows_of(replace(run, usage=[]), prefix),  # no flag rests on a cost, and the prices are slow to load
    )


def _ends_in(run: Run, reply: str | None) -> bool:
    """Only the ends are compared, as some agents give all the words of a turn, and others its last block."""
    logged, given = ("".join((text or "").split())[-80:] for text in (run.final_text, reply))
    last = next((said for said in reversed(run.messages) if said.role != "system" and not said.subagent_id), None)
    is_last = bool(logged and last and last.role == "assistant")
    return not given or (is_last and (given.endswith(logged) or logged.endswith(given)))


def _grows(transcript: Path, size: int) -> bool:
    end = time.monotonic() + _PATIENCE
    while transcript.stat().st_size == size:
        if time.monotonic() > end:
            return False
        time.sleep(0.02)
    return True
