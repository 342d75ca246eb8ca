"""Codex's calls and their results, as its rollouts and Harbor's conversions of them record them."""

import re

from autopilot.ingest.model import Call
from autopilot.ingest.values import Record, decoded, integer, obj, text, word

# The header ends at `Output:`. Some versions open it with the command, which may itself hold any of these lines.
_HEADER = re.compile(
    r"(?:Command: (?s:.*?)\n(?=Chunk ID: |Wall time: ))?"
    r"(?P<fields>(?:(?:Chunk ID:|Wall time:?|Exit code:|Process (?:exited|running)|Original token|Total output"
    r"|Script (?:completed|failed|running|terminated))[^\n]*\n)+)Output:\n?"
)
_EXITED = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\w+)", re.MULTILINE)
_REFUSAL = re.compile(
    r"(?P<user>rejected by (?:the )?user)|(?P<sandbox>Sandbox\(?Denied|failed in sandbox|sandbox denied)"
    r"|(?P<approval>Rejected\(|patch rejected|approval policy is|blocked by policy)"
)
_FAILURE = re.compile(
    r"apply_patch verification failed|aborted|[\w ]{1,30} failed\b|failed (?:to|in)|unsupported (?:custom tool )?call"
    r"|execution error|command timed out|err(?:or)?:",
    re.IGNORECASE,
)
_SHELLS = ("shell", "shell_command", "local_shell", "container.exec", "exec_command", "write_stdin")


class Processes:
    """Gives a slow command the output and the exit code that arrive in later polls."""

    def __init__(self) -> None:
        self._running: dict[str, Call] = {}
        self._later: dict[str, list[str]] = {}

    def answer(self, call: Call, result: object) -> None:
        said = text(result)
        body = obj(decoded(said))
        session = None
        if "output" in body and body.keys() & {"metadata", "chunk_id", "exit_code", "session_id"}:
            call.output, session = text(body["output"]), word(body.get("session_id"))
            call.exited(integer((obj(body, "metadata") or body).get("exit_code")))
        elif header := _HEADER.match(said):
            call.output = said[header.end() :]
            if exited := _EXITED.search(header["fields"]):
                call.exited(int(exited[1]))
            elif running := _RUNNING.search(header["fields"]):
                session = running[1]
            elif call.name not in _SHELLS:
                call.ok = True
            elif (patched := _HEADER.match(call.output)) and (exited := _EXITED.search(patched["fields"])):
                # Codex applies a patch itself, with no process, and wraps that tool's result in the shell's header.
                call.output = call.output[patched.end() :]
                call.exited(int(exited[1]))
        else:
            self._plain(call, said, body)
        self._follow(call, session)

    def _plain(self, call: Call, said: str, body: Record) -> None:
        call.output = said
        refusal = _REFUSAL.search(said, 0, 5000) if _FAILURE.match(said) or "rejected" in said[:40] else None
        if refusal:
            call.ok, call.refused_by = False, refusal.lastgroup
        elif _FAILURE.match(said) or body.get("isError"):
            call.ok = False
        elif call.name not in _SHELLS:
            call.ok = True
        call.spawned = word(body.get("agent_id")) if call.name == "spawn_agent" else None

    def _follow(self, call: Call, session: str | None) -> None:
        if call.name != "write_stdin":
            if session:
                self.finish(session)
                self._running[session], self._later[session] = call, []
            return
        polled = str(obj(decoded(call.args)).get("session_id"))
        if (command := self._running.get(polled)) and (session or call.exit_code is not None):
            self._later[polled].append(call.output or "")
            command.end_ns = call.end_ns or command.end_ns
            command.exited(call.exit_code)
            # The failure is the command's, and counts once.
            call.ok = True
            if call.exit_code is not None:
                self.finish(polled)
        elif session:
            call.ok = True

    def finish(self, *sessions: str) -> None:
        """Join up the output of some processes, or of all that are left."""
        for session in sessions or list(self._running):
            if command := self._running.pop(session, None):
                command.output = "".join([command.output or "", *self._later.pop(session)])
