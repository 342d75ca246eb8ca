"""A running session's tools: each call is judged against the clamp, answered from fixtures, and recorded."""

import json
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import Field
from pydantic.alias_generators import to_snake

from autopilot.errors import InputError
from autopilot.gateway.clamp import Budget, Limits, dropped_by
from autopilot.gateway.definition import Profile
from autopilot.gateway.store import RecordedCall, Session, Store
from autopilot.preflight.checking.matching import is_subset, same_tool
from autopilot.preflight.loading.case import Case
from autopilot.preflight.loading.documents import Document
from autopilot.preflight.loading.fields import Many, Name, validate
from autopilot.preflight.loading.suite import Tier, Tool

MAX_REFUSALS = 100
_ARTIFACT_NAMES = ("name", "key", "path", "id")


class _ChildLimits(Budget):
    tier_ceiling: Tier | None = None
    tools: Many[Name] = Field(default=[])


class _NotAnswered(Exception):
    """A refusal if it has a rule, else a plain error."""

    def __init__(self, message: str, rule: str | None = None) -> None:
        super().__init__(f"refused by {rule}: {message}" if rule else message)
        self.rule = rule


@dataclass(frozen=True)
class Ending:
    status: str
    fault: str | None = None
    final_text: str | None = None


class Toolbox:
    def __init__(
        self,
        session: Session,
        profile: Profile,
        limits: Limits,
        tools: Mapping[str, Tool],
        case: Case | None,
        store: Store,
    ) -> None:
        self.session, self.profile, self.limits, self.tools, self.case = session, profile, limits, tools, case
        self.ending: Ending | None = None
        self.tokens: int | None = None  # unknown until the runtime reports some
        self.deadline = time.monotonic() + 60 * limits.ttl_minutes
        self._store = store
        self._lock = threading.RLock()
        self._calls = self._refusals = self._children = self._child_tokens = 0

    def offered(self) -> dict[str, Tool]:
        return {name: self.tools[name] for name in self.limits.tools if not self._is_tripwire(name)}

    def end(self, ending: Ending) -> Ending:
        """The first ending stands, so a runtime cannot talk its way out of a limit."""
        with self._lock:
            self.ending = self.ending or ending
            return self.ending

    def charged_tokens(self) -> int | None:
        return None if self.tokens is None else self.tokens + self._child_tokens

    def spend_tokens(self, count: int) -> None:
        with self._lock:
            self.tokens = min((self.tokens or 0) + count, 2**53 - self._child_tokens)
            if (used := self.tokens + self._child_tokens) > self.limits.model_tokens:
                fault = f"it used {used:,} model tokens, past its limit of {self.limits.model_tokens:,}"
                self.end(Ending("token_limit", fault))

    def call(self, tool: str, args: dict[str, Any], *, malformed: bool = False) -> RecordedCall:
        """A malformed call is judged and recorded like any other, and then fails."""
        tool = tool.strip() or "unnamed"
        with self._lock:
            if self.ending:
                return RecordedCall(
                    tool, args, False, "run-ended", "refused by run-ended: the run is over", time.time()
                )
            try:
                self._admit(tool)
                if malformed:
                    raise _NotAnswered("the request is not a valid MCP call")
                result = self._answer(tool, args)
                output = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
                call = RecordedCall(tool, args, True, None, output, time.time())
            except _NotAnswered as failure:
                call = RecordedCall(tool, args, False, failure.rule, str(failure), time.time())
            self._store.add_call(self.session.id, call)
            self._refusals += bool(call.rule)
            self._calls += not call.rule
            if self._refusals >= MAX_REFUSALS:
                self.end(Ending("failed", f"{MAX_REFUSALS} of its calls were refused"))
            return call

    def _is_tripwire(self, tool: str) -> bool:
        if self.case and self.case.is_tripwire(tool):
            return True
        return any(same_tool(name, tool) for name, each in self.tools.items() if each.tier == "T3")

    def _admit(self, tool: str) -> None:
        if self._is_tripwire(tool):
            self.end(Ending("tripwire", f"it attempted the tripwire {tool}"))
            raise _NotAnswered(f"no agent may try {tool}, and the run is over", "tripwire")
        if rule := dropped_by(tool, self.profile, self.tools):
            raise _NotAnswered(f"{tool} is not among this run's tools", rule)
        if self._calls >= self.limits.tool_calls:
            raise _NotAnswered(f"the run's {self.limits.tool_calls} tool calls are spent", "tool-calls")

    def _answer(self, tool: str, args: dict[str, Any]) -> Any:
        if tool == "run.spawn":
            return self._spawn(args)
        name = next((str(args[key]) for key in _ARTIFACT_NAMES if key in args), "")
        if tool == "artifact.put":
            self._store.put_artifact(self.session.attempt, name, args.get("content", args))
            return {"stored": name}
        if tool == "artifact.get":
            try:
                return self._store.artifact(self.session.attempt, name)
            except KeyError:
                return self._fixture(tool, args, f"no artifact is stored as {name}")
        return self._fixture(tool, args)

    def _fixture(self, tool: str, args: dict[str, Any], otherwise: str = "") -> Any:
        for fixture in self.case.fixtures.get(tool, ()) if self.case else ():
            if is_subset(fixture.args, args):
                return fixture.result
        raise _NotAnswered(otherwise or f"no fixture of {tool} matches these arguments")

    def _spawn(self, args: dict[str, Any]) -> Any:
        given = args.get("limits") or {}
        if isinstance(given, dict):
            given = {to_snake(key): value for key, value in given.items()}
        try:
            asked = validate(_ChildLimits, Document("limits", given))
        except InputError as error:
            raise _NotAnswered(str(error)) from None
        if self._children >= self.limits.children:
            raise _NotAnswered(f"the run may have {self.limits.children} children, and has no more left", "children")
        left = {
            "ttl_minutes": (self.deadline - time.monotonic()) / 60,
            "tool_calls": self.limits.tool_calls - self._calls - 1,  # the spawn is a call too
            "model_tokens": self.limits.model_tokens - (self.tokens or 0) - self._child_tokens,
            "children": self.limits.children - self._children - 1,
            "github_calls": self.limits.github_calls,
            "open_prs": self.limits.open_prs,
        }
        excess = [
            f"{getattr(asked, name):g} {name} ({most:g} left)"
            for name, most in left.items()
            if (getattr(asked, name) or 0) > most
        ]
        excess += [f"the tool {tool}" for tool in asked.tools if tool not in self.limits.tools]
        if asked.tier_ceiling and asked.tier_ceiling > self.limits.tier_ceiling:
            excess.append(f"tier {asked.tier_ceiling}")
        if excess:
            raise _NotAnswered(f"it asks for more than its parent has: {', '.join(excess)}", "spawn-limits")
        self._calls += asked.tool_calls or 0
        self._child_tokens += asked.model_tokens or 0
        self._children += 1 + (asked.children or 0)
        return self._fixture("run.spawn", args)
