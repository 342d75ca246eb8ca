"""Claude Code's workflows: one call that starts many subagents, whose logs lie in a folder named after the workflow."""

import glob

from autopilot.ingest.model import Run
from autopilot.ingest.reading.log import Log, Unreadable, open_log
from autopilot.ingest.reading.packed import DAMAGE
from autopilot.ingest.values import digest, word


def link(log: Log, run: Run) -> None:
    """Say which workflow a subagent's log is from, and which subagents each workflow of a main log started."""
    if run.subagents and log.path.parent.parent.name == "workflows":
        run.subagents.append(log.path.parent.name)
    workflows = log.path.parent / log.path.name.partition(".")[0] / "subagents" / "workflows"
    for call in run.calls:
        if call.name == "Workflow" and call.spawned:
            folder = f"{glob.escape(str(workflows))}/{glob.escape(call.spawned)}"
            started = {path.name.removeprefix("agent-").partition(".")[0] for path in log.beside(f"{folder}/agent-*")}
            for path in log.beside(f"{folder}/journal.jsonl*"):
                try:
                    with open_log(path) as journal:
                        started.update(filter(None, (word(line.get("agentId")) for line in journal.records())))
                except (Unreadable, OSError, *DAMAGE):
                    run.lacks("missing_subagent", f"{call.spawned} (its journal cannot be read)")
            call.spawned_each = sorted(map(digest, started))
