"""Launches sessions, queues them, and sees each to its end."""

import logging
import os
import secrets
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

from autopilot.errors import InputError
from autopilot.gateway import runtime
from autopilot.gateway.clamp import Budget, Limits, clamp, clamped_document
from autopilot.gateway.config import Principal, hashed, new_token
from autopilot.gateway.definition import Candidate, load_candidate
from autopilot.gateway.export import Exporter
from autopilot.gateway.messages import Launch, Launched
from autopilot.gateway.playbook import playbook
from autopilot.gateway.setup import Refusal, Setup
from autopilot.gateway.store import Session, Store, input_digest
from autopilot.gateway.toolbox import Ending, Toolbox
from autopilot.preflight.loading.case import Case
from autopilot.preflight.loading.documents import Document, parse_yaml

STOPPED = "the gateway stopped while it was in flight"
# An attempt that is short of runs stops waiting for them, so that a dead CI job does not spoil the next one's.
ATTEMPT_OPEN_SECONDS = 30 * 60

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Queued:
    session: Session
    setup: Setup
    case: Case | None
    candidate: Candidate
    limits: Limits
    script: dict[str, Any] | None


class Sessions:
    def __init__(
        self, store: Store, exporter: Exporter, mcp_url: str, max_running: int, max_queued: int, files: Sequence[Path]
    ) -> None:
        """`files` are the gateway's own, which no runtime may read."""
        self._store, self._exporter, self._mcp_url, self._files = store, exporter, mcp_url, files
        self._capacity = max_running + max_queued
        self._workers = ThreadPoolExecutor(max_running, "session")
        self._lock = threading.Lock()
        self._attempts: dict[str, deque[_Queued]] = {}  # the unfinished sessions of each, of which the first may run
        self._running: dict[str, Toolbox] = {}  # by the hash of the session's token
        self._closing = False
        store.fail_unfinished(STOPPED)
        self._workers.submit(exporter.flush)

    def close(self) -> None:
        with self._lock:
            self._closing = True
            for toolbox in self._running.values():
                toolbox.end(Ending("failed", STOPPED))
        self._workers.shutdown(cancel_futures=True)
        self._store.fail_unfinished(STOPPED)
        self._exporter.flush()

    def toolbox(self, token: str) -> Toolbox | None:
        return self._running.get(hashed(token))

    def launch(self, setup: Setup, caller: Principal, agent: str, asked: Launch) -> Launched:
        setup.authorize(caller, agent)
        given = asked.document
        candidate = load_candidate(
            parse_yaml(given, "document") if isinstance(given, str) else Document("document", given)
        )
        if candidate.definition.name != agent:
            raise InputError(f"document: name: it is {candidate.definition.name}; expected {agent}")
        if asked.seeded_bad and not setup.runtime.scripted:
            raise InputError("seeded_bad: only the scripted runtime can play a seeded run")
        case = _case_of(setup, agent, asked)
        limits = clamp(candidate.definition.profile, asked.budget or Budget(), setup.tools)
        session_id = f"pf-{secrets.token_hex(12)}"
        session = Session(
            id=session_id,
            agent=agent,
            fingerprint=candidate.fingerprint,
            definition=clamped_document(candidate, limits)["name"],
            caller=caller.name,
            input=asked.input,
            input_digest=input_digest(asked.input),
            case_id=case.id if case else None,
            case_digest=setup.suite.digests[case.id] if case else None,
            attempt=session_id,
            run=1,
            scripted=("bad" if asked.seeded_bad else "good") if setup.runtime.scripted else None,
            launched_at=time.time(),
        )
        with self._lock:
            if self._closing or sum(map(len, self._attempts.values())) >= self._capacity:
                full = (
                    f"the gateway's limit of {self._capacity} running and queued sessions is reached. Try again later"
                )
                raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, full)
            if case and not asked.new_attempt:
                session = self._in_open_attempt(session, case)
            queued = _Queued(session, setup, case, candidate, limits, playbook(setup.suite, session))
            self._store.know({name: os.environ[name] for name in setup.runtime.env if name in os.environ})
            self._store.add_session(session)
            waiting = self._attempts.setdefault(session.attempt, deque())
            waiting.append(queued)
            if len(waiting) == 1:
                self._workers.submit(self._work, queued)
        return Launched(
            agent=agent,
            session=session.id,
            definition=session.definition,
            fingerprint=session.fingerprint,
            limits=limits,
            case=session.case_id,
            scripted=setup.runtime.scripted,
        )

    def _in_open_attempt(self, session: Session, case: Case) -> Session:
        _, newest = self._store.attempts(session.agent, session.fingerprint, case.id)
        if not 0 < len(newest) < case.runs:
            return session
        last = newest[-1]
        is_alike = (last.case_digest, last.scripted) == (session.case_digest, session.scripted)
        is_fresh = last.fault != STOPPED and time.time() - (last.finished_at or time.time()) < ATTEMPT_OPEN_SECONDS
        return replace(session, attempt=last.attempt, run=last.run + 1) if is_alike and is_fresh else session

    def _work(self, queued: _Queued) -> None:
        session, token = queued.session, new_token()
        profile = queued.candidate.definition.profile
        toolbox = Toolbox(session, profile, queued.limits, queued.setup.tools, queued.case, self._store)
        with self._lock:
            if self._closing:
                return
            self._running[hashed(token)] = toolbox
        paths: list[str] = []
        try:
            self._store.update_session(session.id, started_at=time.time())
            paths = runtime.run(self._job(queued, token), toolbox)
        except Exception:
            log.exception("Session %s could not be run", session.id)
        ending = toolbox.end(Ending("failed", "the gateway could not run it: see the gateway's log"))
        with self._lock:
            del self._running[hashed(token)]
            waiting = self._attempts[session.attempt]
            waiting.popleft()
            if not waiting:
                del self._attempts[session.attempt]
            elif not self._closing:
                self._workers.submit(self._work, waiting[0])
            ended = {"finished_at": time.time(), "tokens": toolbox.charged_tokens(), "paths": paths}
            self._store.update_session(session.id, **ended, **vars(ending))
        self._exporter.flush()

    def _job(self, queued: _Queued, token: str) -> runtime.Job:
        message = {
            "session": queued.session.id,
            "input": queued.session.input,
            "definition": clamped_document(queued.candidate, queued.limits),
            "limits": queued.limits.model_dump(),
            "mcp": {"url": self._mcp_url, "token": token},
        } | ({"script": queued.script} if queued.script else {})
        image = queued.candidate.definition.runtime.image
        return runtime.Job(queued.setup.runtime, queued.setup.suite, self._files, image, message)


def _case_of(setup: Setup, agent: str, asked: Launch) -> Case | None:
    if asked.case is not None:
        return setup.case(agent, asked.case)
    matching = [case for case in setup.suite.cases_of(agent) if case.input.strip() == asked.input.strip()]
    if len(matching) > 1:
        raise InputError(f"case: {' and '.join(case.id for case in matching)} have this input. Name one")
    return matching[0] if matching else None
