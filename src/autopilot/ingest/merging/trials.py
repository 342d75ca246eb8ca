"""Harbor's rules: which logs are a trial's own, what a resumed step adds, and what the trial's result settles."""

from collections import defaultdict

from msgspec.structs import replace

from autopilot.ingest.model import Run, Trial, Usage

_CLOCK_SKEW = 300 * 10**9
# A step's stream holds that step's calls alone. Any other log of a resumed session holds the whole session so far.
_STREAMS = ("claude-code-stream", "codex-exec")
_COUNTS = ("input", "output", "cache_read", "cache_write", "cache_write_1h", "cost")


def predates(trial: Trial, time_ns: int | None) -> bool:
    """Whether something happened before a trial began, and so was left on the machine by an earlier one."""
    return bool(time_ns and trial.created_ns and time_ns < trial.created_ns - _CLOCK_SKEW)


def own_trials(parts: list[Run]) -> list[Trial | None]:
    early = [bool(part.trial and predates(part.trial, part.end_ns)) for part in parts]
    # If every log of a kind is early, it is the clock that is wrong.
    timely = {
        (part.trial.run_id, part.log_format)
        for part, is_early in zip(parts, early, strict=True)
        if part.trial and not is_early
    }
    return [
        None if part.trial and is_early and (part.trial.run_id, part.log_format) in timely else part.trial
        for part, is_early in zip(parts, early, strict=True)
    ]


def is_result(run: Run) -> bool:
    """Whether a part is a trial's `result.json`, which holds none of its work."""
    return run.log_format == "harbor"


def drop_resumed(sessions: list[tuple[tuple[str, str], str, Run]]) -> None:
    """Leave each step what it added to a session that an earlier step began. They come as (run, step, session)."""
    before: dict[tuple[object, ...], Run] = {}
    spent: dict[tuple[object, str], int] = defaultdict(int)  # by each step, at the least
    steps = [entry for entry in sessions if entry[1]]
    for key, step, run in sorted(steps, key=lambda entry: (entry[2].log_format in _STREAMS, entry[1])):
        earlier = before.get(session := (key, run.log_format, run.run_id))
        before[session] = replace(run)
        if run.log_format not in _STREAMS:
            if earlier:
                _drop_held(run, earlier)
            spent[key, step] = max(spent[key, step], _tokens(run.usage))
        elif earlier and _sum(run.usage, "carried") >= _sum(earlier.usage, "input"):
            # Some versions carry a stream's totals on, and some restart them. Only the first leaves enough over.
            added = _less(run.usage, earlier.usage)
            if added and _tokens(added) >= spent[key, step]:
                run.usage = added


def _drop_held(run: Run, earlier: Run) -> None:
    calls, said = {call.id for call in earlier.calls}, {message.id for message in earlier.messages}
    run.calls = [call for call in run.calls if call.id not in calls]
    run.messages = [message for message in run.messages if message.id not in said]
    if any(item.is_total for item in (*run.usage, *earlier.usage)):
        added = _less(run.usage, earlier.usage)
        run.usage = run.usage if added is None else added
    else:
        counted = {item.id for item in earlier.usage}
        run.usage = [item for item in run.usage if item.id not in counted]
    times = [*(call.start_ns for call in run.calls), *(item.time_ns for item in run.usage)]
    run.start_ns = min(filter(None, times), default=earlier.end_ns or run.start_ns)


def _less(later: list[Usage], earlier: list[Usage]) -> list[Usage] | None:
    """What running totals have grown by, for each model. None if they fell, and so are no running totals."""
    if not later:
        return None
    models = {item.model for item in later}
    is_by_model = models >= {item.model for item in earlier}
    added = []
    for model in sorted(models, key=str) if is_by_model else [None]:
        now, then = ([item for item in usage if not is_by_model or item.model == model] for usage in (later, earlier))
        grown = {name: _sum(now, name) - _sum(then, name) for name in _COUNTS}
        if grown["input"] < 0 or grown["output"] < 0:
            return None
        counts = {name: max(0, value) for name, value in grown.items()}
        added.append(replace(now[-1], is_total=True, **counts))
    return added


def _sum(usage: list[Usage], name: str) -> float:
    return sum(getattr(item, name) or 0 for item in usage)


def _tokens(usage: list[Usage]) -> int:
    return sum(item.input + item.output for item in usage)


def settle(run: Run, trial: Trial) -> None:
    """Give a merged run what its trial's result says."""
    run.log_format = run.log_format if is_result(run) else f"harbor/{run.log_format}"
    if not _tokens(run.usage):
        run.usage = trial.usage
    elif not any(item.cost for item in run.usage) and (stated := _sum(trial.usage, "cost")):
        run.columns = run.columns | {"cost_usd": stated, "cost_source": "harness"}
    if trial.start_ns and trial.end_ns:
        run.start_ns, run.end_ns = trial.start_ns, trial.end_ns
    run.start_ns = run.start_ns or trial.start_ns or trial.created_ns
    # What the agent's own log says of itself is the more exact: Harbor often has its version as `unknown`.
    own = {"model_id": run.model_id, "harness_version": run.harness_version}
    run.columns = run.columns | {name: value for name, value in trial.columns.items() if not own.get(name)}
