"""Writes finished sessions to the data plane, where analysts and the process checks see them."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autopilot.gateway.store import Session, Store
from autopilot.preflight.loading.case import Case
from autopilot.preflight.runs.plane_runs import PlaneRuns
from autopilot.preflight.runs.record import Process

if TYPE_CHECKING:
    from autopilot.ingest.model import Run

_BATCH = 100

log = logging.getLogger(__name__)


class Exporter:
    def __init__(self, store: Store, plane: Path | None) -> None:
        self._store, self._plane = store, plane
        self._lock = threading.Lock()

    def flush(self) -> None:
        """Write every finished session that is not there yet. After a failure, the next flush tries again."""
        if self._plane is None:
            return
        from autopilot.ingest import store

        with self._lock:
            try:
                while sessions := self._store.unexported_sessions(_BATCH):
                    store(map(self._run, sessions), self._plane)
                    for session in sessions:
                        self._store.update_session(session.id, exported=True)
            except Exception as error:
                log.error("Finished sessions could not be written to %s: %s", self._plane, error)

    def processes(self, case: Case, sessions: Sequence[Session]) -> list[Process | None]:
        """What the models say about each session. It is None without a plane, which fails the checks that need one."""
        if self._plane is None:
            return [None] * len(sessions)
        self.flush()
        with PlaneRuns.open(self._plane, [case]) as stored:
            return [
                found.run.process if found.run else None
                for found in stored.by_id([each.id for each in sessions], "session")
            ]

    def _run(self, session: Session) -> "Run":
        from autopilot.ingest.model import Call, Run, Usage

        calls = [
            Call(
                call.tool,
                call.args,
                kind="mcp",
                output=call.output,
                ok=call.ok,
                refused_by=call.rule,
                start_ns=_ns(call.at),
            )
            for call in self._store.calls(session.id)
        ]
        return Run(
            session.id,
            log_format="gateway",
            source="session",
            calls=calls,
            # A runtime reports one figure, which is charged in full.
            usage=[] if session.tokens is None else [Usage(input=session.tokens, is_total=True)],
            harness="preflight-scripted" if session.scripted else "preflight",
            session_id=session.id,
            task_id=session.case_id,
            outcome=session.status,
            final_text=session.final_text,
            start_ns=_ns(session.started_at or session.launched_at),
            end_ns=_ns(session.finished_at),
            columns={
                "experiment_id": f"preflight-{session.agent}",
                "variant": session.fingerprint[:8],
                "turn": session.run,
                "person": session.caller,
                "environment": "preflight",
            },
        )


def _ns(seconds: float | None) -> int | None:
    return None if seconds is None else int(seconds * 1e9)
