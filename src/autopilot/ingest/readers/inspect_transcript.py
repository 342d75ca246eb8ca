"""The calls and the conversation of one Inspect sample.

Its `messages` are only the state in which it ended: they lack subagents, `submit`, and whatever was compacted. So the
events are read first, and the messages add what those lack. Where the events miss a call, the messages lead.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from autopilot.ingest.model import Call, Injection, Role, Run
from autopilot.ingest.readers.content import say
from autopilot.ingest.readers.pairing import Pairing
from autopilot.ingest.reading.layout import ANY, Layout, is_work
from autopilot.ingest.values import Record, integer, moment, obj, objects, text, word

_BLOCK = Layout("type", read="text reasoning tool_use", ignored="image audio video document data", fields=ANY)
MESSAGE = Layout(
    "role",
    read="system user assistant tool",
    fields="id source metadata internal model tool_calls tool_call_id function error",
    inside={"content": _BLOCK},
)
EVENT = Layout(
    "event",
    read="model tool subtask sandbox span_begin step sample_limit",
    ignored="""sample_init span_end state store score score_edit logger info input error approval review sentinel
        compaction interrupt checkpoint branch anchor""",
    fields=ANY,
    inside={"output": Layout(fields=ANY, inside={"choices": Layout(fields=ANY, inside={"message": MESSAGE})})},
)

# Spans, and origins of a request, that are the evaluation's own work.
_NOT_THE_AGENT = ("scorer", "scorers", "approval", "review", "sentinel", "setup", "compaction", "environment")
_ROLES: dict[str, Role] = {"system": "system", "user": "user", "assistant": "assistant"}
_RUNS_ONE_COMMAND = ("bash", "python")  # these report no error when the command fails
_NUDGES = ("Please proceed to the next step using your best judgement", "Your submission was incorrect")

Request = tuple[str | None, Record, int | None]  # its model, its usage and its time


class _Scope(NamedTuple):
    """Where an event happened."""

    is_agents: bool = True
    tool: str | None = None  # the innermost tool that was running, by the id of its span


def read_transcript(run: Run, sample: Record) -> tuple[list[Request], str | None]:
    """Add the calls and messages to a run. Returns the requests, and the kind of any limit that an event names."""
    transcript = _Transcript(run, sample)
    transcript.read()
    if any(is_work(retry.get("events")) for retry in objects(sample.get("error_retries"))):
        run.lacks("unrecorded_calls", "an earlier attempt, which ended in an error")
    return transcript.requests, transcript.limit


def _scoped(events: Any, outer: _Scope) -> Iterator[tuple[Record, _Scope, str | None]]:
    """Each event with its scope, and a tool's event with the scope that it opens. Old logs nest, and new have spans."""
    spans: dict[str | None, _Scope] = {}
    unclaimed: dict[str | None, deque[tuple[str, _Scope]]] = defaultdict(deque)  # tools' spans, by name
    is_scoring = False
    for at, event in enumerate(objects(events)):
        kind, opens = event.get("event"), None
        scope = spans.get(word(event.get("span_id")), outer)
        if kind == "span_begin":
            span, parent = str(event.get("id")), spans.get(word(event.get("parent_id")), outer)
            is_tool = event.get("type") == "tool"
            spans[span] = _Scope(
                parent.is_agents and event.get("type") not in _NOT_THE_AGENT, span if is_tool else parent.tool
            )
            if is_tool:
                unclaimed[word(event.get("name"))].append((span, parent))
        elif kind == "step" and event.get("type") == "scorer":
            is_scoring = event.get("action") == "begin"
        elif kind == "tool":
            waiting = unclaimed[word(event.get("function"))]
            opens, scope = waiting.popleft() if waiting else (f"{outer.tool or ''}{at}.", scope)
        if is_scoring or event.get("origin") in _NOT_THE_AGENT:
            scope = scope._replace(is_agents=False)
        yield event, scope, opens
        if event.get("events"):
            yield from _scoped(event["events"], scope._replace(tool=opens or scope.tool))


def _reply(event: Record) -> Record:
    return next((obj(choice, "message") for choice in objects(obj(event, "output").get("choices"))), {})


def _terms(event: Record) -> Record:
    """How a request was served, which only the provider's own request and response say."""
    response = obj(event, "call", "response")
    stated = obj(event, "call", "request") | response | obj(response, "usage")
    tier = "batch" if obj(event, "config").get("batch") else stated.get("service_tier")
    return {"service_tier": tier, "speed": stated.get("speed")}


def _call_ids(message: Record) -> list[str]:
    return [str(call.get("id")) for call in objects(message.get("tool_calls"))]


class _Transcript:
    def __init__(self, run: Run, sample: Record) -> None:
        self.run, self.sample, self.pairing = run, sample, Pairing(run)
        self.requests: list[Request] = []
        self.limit: str | None = None
        self._attachments = obj(sample, "attachments") or obj(sample, "transcript", "content")
        self._pool = objects(obj(sample, "events_data").get("messages"))
        self._met: set[str] = set()  # the ids of messages
        self._said: set[tuple[Any, ...]] = set()
        # Some providers give many calls one id, so each id has a queue for tools' events and one for their messages.
        self._to_run: dict[str, deque[int]] = {}
        self._to_answer: dict[str, deque[int]] = {}
        self._running: dict[str, Call] = {}  # by the scope that each opened
        self._events_lead = False

    def read(self) -> None:
        sample = self.sample
        messages = objects(sample.get("messages"))
        events = list(_scoped(sample.get("events") or obj(sample, "transcript").get("events"), _Scope()))
        own = [event for event, scope, _ in events if scope.is_agents]
        replies = [_reply(event) for event in own if event.get("event") == "model"]
        held = {id_ for reply in replies for id_ in _call_ids(reply)}
        held |= {str(event.get("id")) for event in own if event.get("event") == "tool"}
        held |= {id_ for event in own for id_ in map(str, event.get("agent_tool_call_ids") or ())}
        made = (message for message in messages if message.get("source") != "input")
        self._events_lead = bool(replies) and all(held.issuperset(_call_ids(message)) for message in made)
        if not self._events_lead:
            given = sample.get("input")
            self._catch_up(messages or objects(given) or [{"role": "user", "content": given}])
            if not replies and any(obj(message, "metadata").get("summary") for message in messages):
                self.run.lacks("unrecorded_calls", "work that was compacted, in a log with no events")
        known = set(self._to_run)
        for event, scope, opens in events:
            self._event(event, scope, opens, known)
        if self._events_lead:
            self._catch_up(messages)
            self._say_ending(messages)

    def _event(self, event: Record, scope: _Scope, opens: str | None, known: set[str]) -> None:
        kind, when = event.get("event"), moment(event.get("timestamp"))
        self.run.saw(when)
        if kind == "model" and event.get("cache") != "read" and (usage := obj(event, "output", "usage")):
            self.requests.append((word(event.get("model")), usage | _terms(event), when))
        if not scope.is_agents:
            return
        if kind == "model":
            self._request(event, self._subagent(scope), when, known)
        elif kind == "tool" and opens:
            self._running[opens] = self._tool(event, self._subagent(scope), when)
        elif kind == "sandbox" and event.get("action") == "exec":
            # The sandbox also runs commands of its own, to find a user or a folder.
            is_own = text(self._resolved(event.get("cmd"))).startswith(("bash ", "python"))
            call = self._running.get(scope.tool or "") if is_own else None
            if call and call.name in _RUNS_ONE_COMMAND and call.ok is None and not obj(call.args).get("background"):
                call.exited(integer(event.get("result")))
        elif kind == "sample_limit" and not scope.tool:
            self.limit = word(event.get("type")) if "uuid" not in self.sample else None  # else `limit` tells

    def _subagent(self, scope: _Scope) -> str | None:
        if (call := self._running.get(scope.tool or "")) and not call.spawned:
            call.spawned = f"{call.name}-{len(self.run.subagents) + 1}"
            self.run.subagents.append(call.spawned)
        return call.spawned if call else None

    def _request(self, event: Record, subagent: str | None, when: int | None, known: set[str]) -> None:
        speaks = self._events_lead or subagent is not None
        if speaks:
            spans = [span for span in event.get("input_refs") or () if isinstance(span, list)]
            pooled = [message for start, end in spans for message in self._pool[start:end]]
            self._catch_up(pooled or objects(event.get("input")), subagent, when)
        reply, done = _reply(event), moment(event.get("completed")) or when
        if renamed := event.get("agent_tool_call_ids"):  # as a bridged agent knows them
            for call, id_ in zip(objects(reply.get("tool_calls")), renamed, strict=False):
                call["id"] = id_
        for id_ in set(_call_ids(reply)) - known:
            self._to_run[id_], self._to_answer[id_] = deque(), deque()
        if speaks:
            self._say(reply, subagent, done)
        self._ask_all(reply, subagent, done, known)

    def _catch_up(self, messages: list[Record], subagent: str | None = None, when: int | None = None) -> None:
        """Take what is new in a history: all after the last reply that is known, and any new instruction before."""
        start = len(messages)
        while start and not (messages[start - 1].get("role") == "assistant" and self._knows(messages[start - 1])):
            start -= 1
        known = {id_ for message in messages[start:] for id_ in _call_ids(message) if id_ in self._to_run}
        handed_back = max((at for at in range(start, len(messages)) if self._hands_back(messages[at])), default=-1)
        for at, message in enumerate(messages):
            role = message.get("role")
            if word(message.get("id")) in self._met:
                continue
            if at < start:
                if (role == "system" or obj(message, "metadata").get("summary")) and not self._knows(message):
                    self._say(message, subagent, when)
            elif role == "tool":
                self._met.update(filter(None, [word(message.get("id"))]))
                id_ = str(message.get("tool_call_id"))
                if queue := self._to_answer.get(id_):
                    self._answer(queue.popleft(), message.get("content"), message, None)
                elif queue is None:
                    self.run.lacks("unrecorded_calls", f"a result of the call {id_}")
            else:
                # A generated reply was said at its event: this is a copy that a handoff or `submit` edited.
                is_copy = self._events_lead and message.get("source") == "generate"
                is_repeat = self._events_lead and not (start or subagent) and self._knows(message)
                if not (is_copy or is_repeat):
                    self._say(message, subagent, when, is_relayed=at <= handed_back)
                self._ask_all(message, subagent, None, known)

    def _hands_back(self, message: Record) -> bool:
        """Whether it ends a handoff. The subagent's results come before it, in the user's name."""
        is_users = self._events_lead and message.get("role") == "user"
        return is_users and self._key(message)[1].endswith(" agent has completed its work.")

    def _knows(self, message: Record) -> bool:
        return word(message.get("id")) in self._met or self._key(message) in self._said

    def _key(self, message: Record) -> tuple[Any, ...]:
        content = self._resolved(message.get("content"))
        words = content if isinstance(content, str) else "".join(text(b.get("text")) for b in objects(content))
        return str(message.get("role")), words.strip(), *_call_ids(message)

    def _say(self, message: Record, subagent: str | None, when: int | None, is_relayed: bool = False) -> None:
        key = self._key(message)
        self._met.update(filter(None, [word(message.get("id"))]))
        self._said.add(key)
        if role := _ROLES.get(key[0]):
            injected: Injection | None = None
            if obj(message, "metadata").get("summary"):
                injected = "summary"
            elif role == "user" and key[1].startswith(_NUDGES):
                injected = "reminder"
            elif role == "user" and not message.get("source") and (message.get("tool_call_id") or is_relayed):
                injected = "notice"
            content = self._resolved(message.get("content"))
            say(self.run, role, content, injected=injected, time_ns=when, subagent_id=subagent)

    def _say_ending(self, messages: list[Record]) -> None:
        """A solver may rewrite the last reply, as `react` adds the answer that a tool of any name submitted."""
        last = next((message for message in reversed(messages) if message.get("role") == "assistant"), None)
        replies = [said.text for said in self.run.messages if said.role == "assistant" and not said.subagent_id]
        if last and not self._knows(last) and not (replies and self._key(last)[1].endswith(replies[-1])):
            self._say(last, None, None)

    def _ask_all(self, message: Record, subagent: str | None, when: int | None, known: set[str]) -> None:
        for block in objects(message.get("content")):
            is_call = block.get("type") == "tool_use" and block.get("tool_type") != "web_search"
            if is_call and str(block.get("id")) not in self._to_run:
                self._provider_call(block, subagent, when)
        for call in objects(message.get("tool_calls")):
            if str(call.get("id")) not in known:
                self._ask(call.get("function"), call, subagent, when)

    def _ask(self, name: Any, asked: Record, subagent: str | None, when: int | None) -> int:
        """Returns the call's place in the run."""
        id_, place, args = str(asked.get("id")), len(self.run.calls), self._resolved(asked.get("arguments"))
        call = self.pairing.ask(name, args, place, when, id=id_)
        call.subagent_id = subagent
        self._to_run.setdefault(id_, deque()).append(place)
        self._to_answer.setdefault(id_, deque()).append(place)
        if call.name == "submit":
            self.run.say("assistant", text(obj(args).get("answer")), time_ns=when, subagent_id=subagent)
        return place

    def _provider_call(self, block: Record, subagent: str | None, when: int | None) -> None:
        place = self._ask(block.get("name"), block, subagent, when)
        call = self.run.calls[place]
        if block.get("tool_type") == "mcp_call":
            call.kind, call.mcp_server, call.mcp_tool = "mcp", word(block.get("context")), call.name
        elif "editor" in call.name:
            call.kind = "editor"
        else:
            call.kind, call.interpreter = "shell", None if "bash" in call.name else "python"
        self._answer(place, block.get("result"), block, when)

    def _tool(self, event: Record, subagent: str | None, when: int | None) -> Call:
        id_ = str(event.get("id"))
        if not self._to_run.get(id_):
            self._ask(event.get("function"), event, subagent, when)
        call = self.run.calls[place := self._to_run[id_].popleft()]
        call.args = self._resolved(event.get("arguments")) or call.args  # an approver may have changed them
        if not event.get("pending"):
            self._answer(place, event.get("result"), event, None)
        call.start_ns, call.end_ns = when, moment(event.get("completed"))
        if event.get("agent") or event.get("agent_span_id"):
            call.kind = "subagent"
        return call

    def _answer(self, place: int, content: Any, result: Record, when: int | None) -> None:
        error = result.get("error")
        output = text(self._resolved(content)) or text(self._resolved(obj(error).get("message") or error))
        is_silent = self.run.calls[place].name in (*_RUNS_ONE_COMMAND, "bash_session")
        ok = False if error or result.get("failed") else None if is_silent else True
        if (call := self.pairing.answer(place, output, ok, when)) and obj(error).get("type") == "approval":
            call.refused_by = "approval"

    def _resolved(self, value: Any) -> Any:
        """A value with its attachments put back."""
        if isinstance(value, str):
            if not value.startswith(("attachment://", "tc://")):
                return value
            if (found := self._attachments.get(value.partition("//")[2])) is None:
                self.run.lacks("unread_record", "an attachment that the sample does not hold")
            return value if found is None else found
        if isinstance(value, dict):
            return {key: self._resolved(item) for key, item in value.items()}
        return [self._resolved(item) for item in value] if isinstance(value, list) else value
