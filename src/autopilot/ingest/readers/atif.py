"""ATIF, Harbor's trajectory format, from any agent: one file, with its continuations and subagents.

As `atif`. Versions 1.0 to 1.8. The doubled tokens and calls of old conversions are corrected.
"""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from autopilot.ingest.merging.trials import predates
from autopilot.ingest.model import Run, Usage
from autopilot.ingest.readers import harbor
from autopilot.ingest.readers.atif_steps import Steps
from autopilot.ingest.readers.content_id import identify
from autopilot.ingest.readers.sidecars import document
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, count, integer, moment, number, obj, objects, word

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SUMMARY = re.compile(r"\.summarization-\d+-\w+(?=\.json)")
# Their `session_id` is that of the agent's own log, which may turn up too.
_WITH_NATIVE_LOGS = ("claude-code", "codex", "gemini-cli", "pi")

# A step's calls are read whatever its source.
_STEP = Layout(
    fields="step_id timestamp source model_name reasoning_content observation metrics extra",
    inside={
        "message": Layout("type", read="text image audio", fields=ANY),
        "tool_calls": Layout(fields="tool_call_id function_name arguments extra"),
    },
)
LAYOUT = Layout(
    lambda record: "trajectory" if recognises(record) else record.get("type"),
    read="trajectory",
    fields="agent final_metrics extra subagent_trajectories",
    inside={"steps": _STEP},
)


def recognises(record: Record) -> bool:
    return str(record.get("schema_version")).startswith("ATIF-")


def read(log: Log) -> Iterator[Run]:
    # A summary's tokens are in its trajectory's totals already, whether or not the reference to it still holds.
    main = _SUMMARY.sub("", log.path.name)
    if main != log.path.name and recognises(document(log, log.path.with_name(main))):
        log.is_companion = True
        return
    for trajectory in filter(recognises, log.records()):
        run = _named(trajectory)
        agent = obj(trajectory, "agent")
        run.harness, run.harness_version = word(agent.get("name")), word(agent.get("version"))
        run.model_id, run.session_id = word(agent.get("model_name")), word(trajectory.get("session_id"))
        branches = obj(agent, "extra").get("git_branches")
        git = obj(agent, "extra", "git")
        branch = branches[0] if isinstance(branches, list) and len(branches) == 1 else git.get("branch")
        run.columns = {"repo": word(git.get("repository_url")), "branch": None if branch == "HEAD" else word(branch)}
        # Old conversions list replies that were never executed, and stamp every step with the time of conversion.
        run.is_last_resort = run.harness == "mini-swe-agent"
        _take(log, run, trajectory, None, {log.path})
        yield run


def _named(trajectory: Record) -> Run:
    run = Run("", "atif")
    steps = objects(trajectory.get("steps"))
    first = next((at for at, step in enumerate(steps) if step.get("source") == "agent"), None)
    session, agent = str(trajectory.get("session_id")), obj(trajectory, "agent")
    said = [[step.get(key) for key in ("timestamp", "message", "tool_calls", "metrics")] for step in steps]
    start = [session, trajectory.get("trajectory_id"), agent.get("name"), agent.get("model_name")]
    identify(run, [start, *said], None if first is None else first + 1)
    if agent.get("name") in _WITH_NATIVE_LOGS and _UUID.fullmatch(session) and "trajectory_id" not in trajectory:
        run.run_id = session
    return run


def _take(log: Log, run: Run, trajectory: Record, subagent: str | None, seen: set[Path]) -> None:
    """Add a trajectory's calls and usage to a run."""
    steps = Steps(run, trajectory, subagent)
    run.subagents += [subagent] if subagent else []
    before = len(run.usage)
    is_whole = True
    last = trajectory
    while True:
        own = _own_steps(log, last, steps.harness)
        is_whole = is_whole and own is None
        embedded = {word(child.get("trajectory_id")): child for child in objects(last.get("subagent_trajectories"))}
        for step in objects(last.get("steps")) if own is None else own:
            for named in steps.add(step):
                name = word(named.get("trajectory_id")) or word(named.get("session_id"))
                child = embedded.pop(name, None) or _follow(log, run, named.get("trajectory_path"), seen)
                if child:
                    log.account(child, LAYOUT)
                    _take(log, run, child, name or "subagent", seen)
                elif (name or "subagent") not in run.subagents and not _SUMMARY.search(
                    str(named.get("trajectory_path"))
                ):
                    run.lacks("missing_subagent", name or str(named.get("trajectory_path")))
        for name, unreferenced in embedded.items():
            log.account(unreferenced, LAYOUT)
            _take(log, run, unreferenced, name or "subagent", seen)
        reference = last.get("continued_trajectory_ref")
        if not (following := _follow(log, run, reference, seen)):
            if reference:
                run.lacks("unrecorded_calls", f"the continuation {reference}")
                log.problems.append(f"it continues in {reference}, which is missing")
            break
        log.account(last := following, LAYOUT)
    steps.finish()
    # The last file's totals take in the earlier files and the subagents. Old Claude conversions double them.
    totals = obj(last, "final_metrics")
    tokens = count(totals.get("total_prompt_tokens")), count(totals.get("total_completion_tokens"))
    summed = run.usage[before:]
    cost = number(totals.get("total_cost_usd"))
    if steps.repeats_metrics and summed:
        return
    if is_whole and any(tokens) and (tokens != _sums(summed) or (cost and not all(item.cost for item in summed))):
        cached = integer(totals.get("total_cached_tokens"))
        cost = cost or sum(item.cost or 0 for item in summed)
        total = Usage(f"{subagent} total", steps.model, *tokens, cached, cost=cost, is_total=True)
        total.cache_write = sum(item.cache_write for item in summed)
        total.cache_write_1h = sum(item.cache_write_1h for item in summed)
        run.usage[before:] = [total]


def _sums(usage: list[Usage]) -> tuple[int, int]:
    return sum(item.input for item in usage), sum(item.output for item in usage)


def _own_steps(log: Log, trajectory: Record, harness: str | None) -> list[Record] | None:
    """The steps of this trial, if a reused machine put those of earlier sessions before them."""
    if harness == "claude-code" and (trial := harbor.enclosing_trial(log)):
        steps = objects(trajectory.get("steps"))
        own = [step for step in steps if not predates(trial, moment(step.get("timestamp")))]
        if len(own) < len(steps) and any(step.get("timestamp") for step in own):
            return own
    return None


def _follow(log: Log, run: Run, reference: object, seen: set[Path]) -> Record:
    """The file that a trajectory refers to. It must lie in or under the trajectory's folder."""
    if not isinstance(reference, str) or not (named := PurePosixPath(reference)).name:
        return {}
    folder = log.path.parent
    prefix = log.path.name.rpartition("trajectory")[0]  # files that were renamed were renamed alike
    inside = [] if named.is_absolute() or ".." in named.parts else [folder / named]
    for path in dict.fromkeys([folder / f"{prefix}{named.name}", *inside, folder / named.name]):
        if path not in seen and recognises(found := document(log, path)):
            seen.add(path)
            run.absorbs.append(_named(found).run_id)
            return found
    return {}
