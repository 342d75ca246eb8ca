"""Decides which parts are one run. The answer depends on the parts alone, never on their order."""

from collections import defaultdict
from typing import NamedTuple

from autopilot.ingest.merging.trials import own_trials
from autopilot.ingest.model import Run, Trial
from autopilot.ingest.values import digest


class Place(NamedTuple):
    """Where a part belongs. A Harbor trial may hold several sessions; any other run is one."""

    source: str
    run_id: str
    session: str
    trial: Trial | None
    is_counted: bool  # false if another part has already taken it in


def places(parts: list[Run]) -> list[Place]:
    names = _attempts(parts)
    joins: dict[str, str] = {}
    for part, name in zip(parts, names, strict=True):
        for other in (*part.aliases, *part.absorbs):
            if other != name:
                joins[other] = min(name, joins.get(other, name))
    absorbed = {other for part in parts for other in part.absorbs if other != part.run_id}
    sessions = [
        _root(part.run_id if part.run_id in absorbed else name, joins) for part, name in zip(parts, names, strict=True)
    ]
    trials = own_trials(parts)
    claimed: dict[str, Trial] = {}
    for session, trial in zip(sessions, trials, strict=True):
        if trial and (session not in claimed or trial.run_id < claimed[session].run_id):
            claimed[session] = trial
    found = []
    for part, session, own in zip(parts, sessions, trials, strict=True):
        trial = own or claimed.get(session)
        found.append(
            Place(part.source, trial.run_id if trial else session, session, trial, part.run_id not in absorbed)
        )
    return found


def _root(name: str, joins: dict[str, str]) -> str:
    path = {name}
    while name in joins:
        name = joins[name]
        if name in path:
            return min(path)
        path.add(name)
    return name


def _attempts(parts: list[Run]) -> list[str]:
    """Each part's run id, with a suffix where logs that begin alike go on differently."""
    histories: dict[str, set[tuple[int, ...]]] = defaultdict(set)
    for part in parts:
        if part.history:
            histories[part.run_id].add(tuple(part.history))
    suffixes = {}
    for run_id, found in histories.items():
        # In reverse order, a history that was cut short comes right after one that it is the start of.
        longest: dict[tuple[int, ...], tuple[int, ...]] = {}
        last: tuple[int, ...] = ()
        for history in sorted(found, reverse=True):
            longest[history] = last = last if last[: len(history)] == history else history
        if len(set(longest.values())) > 1:
            suffixes.update({(run_id, history): f"-{digest(whole)[:8]}" for history, whole in longest.items()})
    return [part.run_id + suffixes.get((part.run_id, tuple(part.history)), "") for part in parts]
