"""Runs one of a trial's commands to its end: `setup`, the agent or `verify`."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from autopilot.ingest.sealing.known import Known
from autopilot.preflight.loading.case import Case
from autopilot.sandbox.processes import NETWORK_VARIABLES, Scratch, clean_environment, filled, guarded
from autopilot.sandbox.reach import Reach
from autopilot.sandbox.watch import watch
from autopilot.text import one_line
from autopilot.trials.workspace import Template

MAX_OUTPUT_MIB = 512
TIMED_OUT = "passed its time limit"


class Stopped(Exception):
    """The user interrupted the trial, so it says nothing about the agent."""


@dataclass(frozen=True)
class Bench:
    """What all of a case's trials share."""

    case: Case
    template: Template
    values: Mapping[str, str]  # of the placeholders
    agent: Reach
    setup: Reach
    verify: Reach
    known: Known
    scratch: Scratch
    stop: Event


@dataclass(frozen=True)
class Place:
    """A copy of the workspace, with a home of its own and the output of the last command that ran there."""

    bench: Bench
    folder: Path

    @property
    def workspace(self) -> Path:
        return self.folder / "workspace"

    @property
    def home(self) -> Path:
        return self.folder / "home"

    @property
    def outputs(self) -> tuple[Path, Path]:
        return self.folder / "out", self.folder / "err"

    @property
    def values(self) -> dict[str, str]:
        return {"input": self.bench.case.input, "workspace": str(self.workspace), "home": str(self.home)} | {
            **self.bench.values
        }

    def set_up(self) -> str | None:
        bench = self.bench
        ending = bench.case.setup and self.run(bench.case.setup, bench.setup, NETWORK_VARIABLES)
        return f"setup {ending}" if ending else None

    def run(
        self, words: Sequence[str], reach: Reach, passed_on: Sequence[str] = (), fixed: Mapping[str, str] = {}
    ) -> str | None:
        """Says what went wrong, if anything did."""
        bench, seconds = self.bench, self.bench.case.timeout_seconds
        command = [filled(word, self.values) for word in words]
        environment = clean_environment(self.home, passed_on) | {k: filled(v, self.values) for k, v in fixed.items()}
        access = reach.with_writable(self.workspace, self.home, *self.outputs)  # /dev/stdout opens its file again
        deadline = time.monotonic() + seconds
        with self.outputs[0].open("wb") as out, self.outputs[1].open("wb") as err:
            try:
                with guarded(
                    command, environment, self.workspace, access, bench.scratch, stdout=out, stderr=err
                ) as process:
                    passed = watch(process, deadline, MAX_OUTPUT_MIB << 20, bench.stop.is_set, files=(out, err))
            except (OSError, ValueError) as error:  # an argument that is too long, or holds a null character
                return f"could not be started: {error}"
        if bench.stop.is_set() and process.returncode:
            raise Stopped
        if passed:
            return f"{TIMED_OUT} of {seconds:g} s" if passed == "time" else f"printed more than {MAX_OUTPUT_MIB} MiB"
        if not process.returncode:
            return None
        printed, complained = self.tails(8000)
        last = one_line(" ".join(bench.known.mask(complained.strip() or printed).strip().splitlines()[-3:]))[-300:]
        if access and re.search("Permission denied|EACCES", last):
            last += ". It is confined: list a path that it needs under the runner's read or write"
        return f"exited with code {process.returncode}" + f": {last}" * bool(last)

    def tails(self, size: int) -> list[str]:
        """The end of what the last command printed, and of its errors."""
        found = []
        for path in self.outputs:
            with path.open("rb") as file:
                file.seek(max(0, path.stat().st_size - size))
                found.append(file.read(size).decode(errors="replace"))
        return found
