"""Names a run whose log has no id that is unique."""

from collections.abc import Sequence
from typing import Any

from autopilot.ingest.model import Call, Message, Run, Usage
from autopilot.ingest.values import digest, fingerprint, is_blanked


def identify(run: Run, steps: Sequence[Any], first_reply: int | None, ending: Any = None) -> None:
    """Name a run by its steps up to the agent's first, so that the name holds as the log grows.

    The rest of the steps, and the ending if it has one, tell it apart from another attempt that began the same way.
    """
    run.history = [fingerprint(step) for step in steps] + ([fingerprint(ending)] if ending else [])
    if ending and run.verify_passed is not None:  # two attempts with the same steps and two verdicts stay two
        run.history.append(int(run.verify_passed))
    start = run.history[: len(steps) + 1] if first_reply is None else run.history[: first_reply + 1]
    run.history = run.history or [0]
    run.run_id = "-".join(filter(None, (run.run_id, digest(start))))


def unblanked(run: Run) -> Run:
    """Join no logs on an id that was blanked. A log that has no other is named by its content."""
    if is_blanked(run.run_id) and run.piece in run.aliases and not is_blanked(run.piece):
        run.run_id = run.session_id = run.piece  # a subagent with a session of its own, whose parent is unknown
    if is_blanked(run.run_id) or is_blanked(run.piece):
        work = [(call.name, call.args, call.output) for call in run.calls]
        name = digest(run.start_ns, run.end_ns, run.cwd, work, [said.text for said in run.messages])
        run.run_id = name if is_blanked(run.run_id) else run.run_id
        if is_blanked(run.piece):
            _rename_subagent(run, name)
    run.session_id, run.forked_from = (None if is_blanked(id_) else id_ for id_ in (run.session_id, run.forked_from))
    run.aliases = [alias for alias in run.aliases if not is_blanked(alias)]
    run.shares = [share for share in run.shares if not all(map(is_blanked, share.split()))]
    for call in run.calls:
        if call.spawned and is_blanked(call.spawned):
            call.kind, call.spawned = "subagent", None
    return run


def _rename_subagent(run: Run, name: str) -> None:
    run.piece, run.subagents = name, [name] if run.subagents else []
    own: list[Call | Message] = [*run.calls, *run.messages]
    for each in own:
        each.subagent_id = name
    held: list[Call | Message | Usage] = [*own, *run.usage]
    for item in held:
        item.id = item.id and f"{name} {item.id}"
