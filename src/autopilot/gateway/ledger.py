"""Scores a candidate from the gateway's own records, and keeps the result.

A score is refused if a session is used twice, ran another candidate, was launched for another case or input, predates
an edit of its case, or is not of the case's newest attempt. A launch joins the newest attempt while that is short of
runs, unless it asks for a new one or that attempt was interrupted or has been idle for 30 minutes.
"""

from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from http import HTTPStatus

from autopilot.errors import InputError
from autopilot.gateway import messages
from autopilot.gateway.config import Principal
from autopilot.gateway.export import Exporter
from autopilot.gateway.messages import CaseScore, Finished, LedgerEntry, Record, Standing, Unfinished, Waiting
from autopilot.gateway.setup import Refusal, Setup
from autopilot.gateway.store import Session, Store, input_digest
from autopilot.preflight import Case, RunRecord, record_from_run, score


class Ledger:
    def __init__(self, store: Store, exporter: Exporter) -> None:
        self._store, self._exporter = store, exporter

    def result(self, setup: Setup, caller: Principal, session_id: str) -> messages.RunResult:
        session = self._session(session_id)
        setup.authorize(caller, session.agent)
        if session.finished_at is None:
            state = "running" if session.started_at else "queued"
            raise Refusal(HTTPStatus.CONFLICT, f"session {session.id} has not ended: it is {state}")
        self._exporter.flush()
        return self._result(session)

    def score(self, setup: Setup, caller: Principal, asked: messages.ScoreRequest) -> Finished | Unfinished:
        setup.authorize(caller, asked.agent)
        given = self._sessions_by_case(setup, caller, asked)
        everything = [session for sessions in given.values() for session in sessions]
        fingerprint, scripted = everything[0].fingerprint, any(session.scripted for session in everything)
        scores = [self._score_case(setup.suite.cases[case_id], sessions) for case_id, sessions in given.items()]
        finished = [each for each in scores if isinstance(each, CaseScore)]
        if len(finished) < len(scores):
            return Unfinished(agent=asked.agent, scripted=scripted, scores=scores)

        self._exporter.flush()
        for case in setup.suite.cases_of(asked.agent):
            if case.id not in given:
                unscored = score(case, RunRecord(faults=["no session was given, and a pass takes every case"]))
                attempts, _ = self._store.attempts(asked.agent, fingerprint, case.id)
                finished.append(CaseScore(**unscored.to_dict(), attempts=attempts, sessions=[], scripted=scripted))
        passed = all(each.passed for each in finished)
        result: messages.Result = "fail" if not passed else "scripted" if scripted else "pass"
        entry = LedgerEntry(fingerprint=fingerprint, result=result, cases=finished)
        key = asked.agent, fingerprint, setup.cases_digest(asked.agent)
        if self._store.verdict(*key) != entry.model_dump():
            self._store.add_verdict(*key, entry.model_dump(), caller.name)
        return Finished(agent=asked.agent, scripted=scripted, scores=finished, passed=passed, record=entry)

    def records(self, setup: Setup, caller: Principal, agent: str, fingerprint: str | None, limit: int) -> list[Record]:
        setup.authorize(caller, agent)

        @cache
        def standing(definition: str) -> Standing:
            entry = self._store.verdict(agent, definition, setup.cases_digest(agent)) or {
                "result": "not-run",
                "cases": [],
            }
            return Standing(result=entry["result"], definition=definition, cases=entry["cases"])

        records = [
            Record(
                type="run.finish" if is_finish else "run.launch",
                at=datetime.fromtimestamp(at, UTC).isoformat(timespec="microseconds"),
                session=session.id,
                actor=session.caller,
                case=session.case_id,
                status=session.status if is_finish else None,
                scripted=bool(session.scripted),
                preflight=standing(session.fingerprint),
            )
            for session in self._store.latest_sessions(agent, fingerprint, limit)
            for is_finish, at in enumerate([session.launched_at, session.finished_at])
            if at is not None
        ]
        return sorted(records, key=lambda record: record.at)

    def _session(self, session_id: str) -> Session:
        if session := self._store.session(session_id):
            return session
        raise Refusal(HTTPStatus.NOT_FOUND, f"no session has the id {session_id}")

    def _sessions_by_case(
        self, setup: Setup, caller: Principal, asked: messages.ScoreRequest
    ) -> dict[str, list[Session]]:
        """Refuse every way of choosing sessions that would flatter the candidate."""
        given: dict[str, list[Session]] = {}
        used: set[str] = set()
        for entry in asked.cases:
            case = setup.case(asked.agent, entry.case)
            if case.id in given:
                raise InputError(f"cases: {case.id} is given twice")
            given[case.id] = []
            for session in map(self._session, entry.sessions):
                setup.authorize(caller, session.agent)
                if session.id in used:
                    raise InputError(f"cases: session {session.id} is used twice")
                if (session.agent, session.case_id) != (asked.agent, case.id):
                    raise InputError(f"cases: session {session.id} was not launched for {case.id}")
                if session.case_digest != setup.suite.digests[case.id]:
                    raise InputError(f"cases: {case.id} was edited after session {session.id} was launched")
                if session.input_digest != input_digest(case.input):
                    raise InputError(f"cases: session {session.id} was launched with another input than {case.id}'s")
                used.add(session.id)
                given[case.id].append(session)
        if len({session.fingerprint for sessions in given.values() for session in sessions}) > 1:
            raise InputError("cases: the sessions ran different candidates, and a result belongs to one fingerprint")
        return given

    def _score_case(self, case: Case, sessions: list[Session]) -> CaseScore | Waiting:
        attempts, newest = self._store.attempts(sessions[0].agent, sessions[0].fingerprint, case.id)
        ids, newest_ids = [session.id for session in sessions], [session.id for session in newest]
        if ids != newest_ids[: len(ids)]:
            raise InputError(
                f"cases: only the newest of {case.id}'s attempts (there are {attempts}) can be scored, "
                f"with its sessions in order: {', '.join(newest_ids)}"
            )
        if waiting := [session.id for session in sessions if session.finished_at is None]:
            return Waiting(case=case.id, waiting_on=waiting)
        scored = score(case, self._record(case, sessions)).to_dict()
        return CaseScore(**scored, attempts=attempts, sessions=ids, scripted=any(each.scripted for each in sessions))

    def _record(self, case: Case, sessions: list[Session]) -> RunRecord:
        results = [self._result(session).model_dump() for session in sessions]
        usage = [{"usage": {"charged_tokens": session.tokens}} for session in sessions]
        record = record_from_run(case, results, usage, [path for session in sessions for path in session.paths])
        runs = record.runs
        if case.needs_plane:
            try:
                processes = self._exporter.processes(case, sessions)
            except InputError as error:  # a fault of the gateway's plane or suite, and not of the request
                raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error)) from None
            runs = [replace(run, process=process) for run, process in zip(runs, processes, strict=True)]
        faults = [f"run {each.run} did not finish: {each.fault}" for each in sessions if each.fault]
        return replace(record, runs=runs, faults=faults, tokens_partial=any(each.tokens is None for each in sessions))

    def _result(self, session: Session) -> messages.RunResult:
        return messages.RunResult(
            status=session.status or "failed",
            final_text=session.final_text,
            tool_calls=[messages.ToolCall(**vars(call)) for call in self._store.calls(session.id)],
            tokens=session.tokens,
            fault=session.fault,
            scripted=bool(session.scripted),
        )
