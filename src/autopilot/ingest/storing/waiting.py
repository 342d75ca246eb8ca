"""Trials that wait to be stored: each is kept in a file as soon as it ends, and all join the plane in one ingest."""

from pathlib import Path

from autopilot.ingest.model import Run
from autopilot.ingest.pipeline import store_parts
from autopilot.ingest.sealing.seal import masked_again
from autopilot.ingest.storing.parts import pack, repack, unpack
from autopilot.ingest.storing.silence import keeps_messages, without_messages

_WAITING = "_ingest/trials-v1"  # the number is the version of the files' format


def keep(run: Run, plane: Path) -> None:
    (plane / _WAITING).mkdir(parents=True, exist_ok=True)
    staged = plane / _WAITING / f"{run.run_id[-12:]}.tmp"
    staged.write_bytes(repack(run) if keeps_messages(plane) else without_messages(repack(run)))
    staged.replace(staged.with_suffix(".run"))


def store(plane: Path) -> None:
    if files := sorted((plane / _WAITING).glob("*.run")):
        # An earlier release may have left them.
        store_parts([pack(masked_again(unpack(file.read_bytes()))) for file in files], plane)
    for file in files:
        file.unlink(missing_ok=True)


def discard_unfinished(plane: Path) -> None:
    for file in (plane / _WAITING).glob("*.tmp"):
        file.unlink(missing_ok=True)
