"""Merges the parts that logs hold into whole runs, counting each call and each token once.

Of one run that was logged in several ways, the record with most calls is used. A subagent's calls join its parent's. A
fork is a run of its own, less what it copied; until its parent is ingested it keeps that, so that it counts once either
way. Copies that a team labels differently are different runs.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from autopilot.ingest.merging import conversation, trials
from autopilot.ingest.merging.gaps import settle_gaps
from autopilot.ingest.merging.identity import places
from autopilot.ingest.merging.totals import uncarried
from autopilot.ingest.merging.turns import turns
from autopilot.ingest.model import Call, Message, Run, Trial, Usage

RunKey = tuple[str, str]  # (run_id, source)

# Of two records of one run with equally many calls, the higher says more. A harness's own log is 3.
_RANKS = {"harbor": 0, "atif": 1, "chat": 1, "claude-code-stream": 2, "codex-exec": 2}
_FACTS = ("harness", "harness_version", "model_id", "session_id", "task_id", "cwd", "verify_passed", "forked_from")
_STATED = ("outcome_class", "repo", "branch")  # columns that only one record of a run may have
_ENDING = ("outcome", "final_text")


def merge(parts: list[Run]) -> tuple[list[Run], list[RunKey | None]]:
    """The runs that related parts make, and the run that each part went into. Later parts were ingested later."""
    keys: list[RunKey] = []
    labels: dict[RunKey, dict[str, str]] = defaultdict(dict)
    trial_of: dict[RunKey, Trial] = {}
    records: dict[tuple[RunKey, str, str, str], list[Run]] = defaultdict(list)
    for part, place in zip(parts, places(parts), strict=True):
        keys.append(key := (place.run_id, place.source))
        labels[key] |= part.labels
        if place.trial and part.trial:
            trial_of[key] = part.trial if part.trial.run_id == place.run_id else trial_of.get(key, place.trial)
        if place.is_counted:
            records[key, place.trial.step if place.trial else "", part.log_format, place.session].append(part)

    sessions = [
        (key, step, replace(_union(same), run_id=session)) for (key, step, _, session), same in sorted(records.items())
    ]
    trials.drop_resumed(sessions)
    scopes = [(key if key in trial_of else None, key, session) for key, _, session in sessions]
    copies = _drop_inherited(scopes)

    views: dict[RunKey, dict[str, dict[str, list[Run]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for key, step, session in sessions:
        if not session.is_fragment and id(session) not in copies:
            session.messages = conversation.placed(session)
            views[key][step][session.log_format].append(session)
    runs = []
    for key, steps in views.items():
        run = in_sequence([_best([in_sequence(same) for same in formats.values()]) for formats in steps.values()])
        run.run_id, run.labels, run.trial = key[0], labels[key], trial_of.get(key)
        runs.append(_finished(run))
    owners = {key: copies[id(session)] for key, _, session in sessions if id(session) in copies}
    return runs, [key if key in views else owners.get(key) for key in keys]


def _union(parts: list[Run]) -> Run:
    """One session in one format, from its main log, its subagents' logs and any copies of them."""
    parts = sorted(parts, key=_fullest_first) if len(parts) > 1 else parts
    run = replace(parts[0], is_fragment=all(part.is_fragment for part in parts))
    if len(parts) > 1:
        # Where a subagent's log and its parent's both hold a call, it is the parent's to say whose it is.
        calls: dict[str, Call] = {}
        usage: dict[str, Usage] = {}
        threads = []
        resumed = turns(parts)
        ordered = [*resumed, *parts]
        for part in ordered:
            threads.append([call.id for call in part.calls if call.id not in calls])
            for call in part.calls:
                known = calls.setdefault(call.id, call)
                if known.ok is None and not known.stored_output and call.subagent_id == known.subagent_id:
                    calls[call.id] = call if call.stored_output is not None else known
            for item in part.usage:
                if item.id not in usage or item.output > usage[item.id].output:
                    usage[item.id] = item
            run.saw(part.start_ns)
            run.saw(part.end_ns)
        timed = [_timed(calls[id_] for id_ in thread) for thread in threads]
        run.calls = [call for _, call in heapq.merge(*timed, key=lambda pair: pair[0])]
        run.usage = uncarried(list(usage.values()), parts)
        said = {message.id: message for part in reversed(ordered) for message in part.messages}
        run.messages = [said.pop(each.id) for part in ordered for each in part.messages if each.id in said]
        pieces = {part.piece: part for part in reversed(parts)}.values()
        run.damaged_lines = sum(part.damaged_lines for part in pieces)
        run.unrecorded_work = any(part.unrecorded_work for part in pieces)
        run.gaps = [gap for part in pieces for gap in part.gaps]
        run.subagents = [subagent for part in parts for subagent in part.subagents]
        run.implies_calls = any(part.implies_calls for part in parts)
        run.span_parents = {span: parent for part in parts for span, parent in part.span_parents.items()}
        _fill(run, parts, _FACTS)
        if run.piece:  # no log is the main one
            _fill(run, sorted(parts, key=lambda part: -(part.end_ns or 0)), _ENDING, overwrite=True)
        if resumed:
            _fill(run, resumed[::-1], ["final_text"], overwrite=True)
            run.columns = dict(run.columns)
            run.ended(resumed[-1].outcome, resumed[-1].columns.get("outcome_class"))
    if run.span_parents:
        run.usage = _one_a_response(_innermost(run.usage, run.span_parents))
    return run


def _fullest_first(part: Run) -> tuple[object, ...]:
    return (
        part.is_fragment,
        part.is_last_resort,
        (bool(part.piece), part.piece and (part.start_ns or 0), part.piece),
        bool(part.columns.get("truncated")),
        -len(part.calls),
        -sum(call.stored_output is not None for call in part.calls),
        -len(part.history),
        -len(part.usage),
        -len(part.messages),
        -(part.end_ns or 0),
        part.damaged_lines,
        not part.is_accounted,
        -len(part.gaps),  # it holds something that the other does not
        not Path(part.origin or "").exists(),  # a folder has moved
        part.verify_passed is None,
        -len(part.tests),
        part.origin or "",
    )


def _timed(calls: Iterable[Call]) -> Iterator[tuple[float, Call]]:
    """Calls with times that never go back, so that merging by time keeps each log's order."""
    latest = 0
    for call in calls:
        latest = max(latest, call.start_ns or 0)
        yield latest or float("inf"), call


def _innermost(usage: list[Usage], parents: dict[str, str]) -> list[Usage]:
    outer = set()
    for item in usage:
        span = parents.get(item.id)
        while span and span not in outer:
            outer.add(span)
            span = parents.get(span)
    return [item for item in usage if item.id not in outer or parents.get(item.id) == item.id]


def _one_a_response(usage: list[Usage]) -> list[Usage]:
    """Of the spans that several instrumentations made for one response, the one that says most."""
    ranked = sorted(usage, key=lambda item: (bool(item.cost), item.cache_read or 0, item.cache_write, item.id))
    best = {item.response: item for item in ranked}
    return [item for item in usage if not item.response or best[item.response] is item]


def _drop_inherited(sessions: list[tuple[RunKey | None, RunKey, Run]]) -> dict[int, RunKey]:
    """Take from each fork what an older session has. Returns the sessions left empty, with the run that they copy."""
    sharing = [entry for entry in sessions if entry[2].shares]
    if len(sharing) < 2:
        return {}
    parents = {run.run_id: run.forked_from for _, _, run in sharing if run.forked_from}

    def seniority(entry: tuple[RunKey | None, RunKey, Run]) -> tuple[object, ...]:
        run, ancestors = entry[2], set()
        name = run.run_id
        while name in parents and name not in ancestors:
            ancestors.add(name)
            name = parents[name]
        # With no parent named, the original is the one that stopped, or went its own way, first.
        return len(ancestors), [item.time_ns or 0 for item in run.usage], len(run.calls), run.start_ns or 0, run.run_id

    owners: dict[tuple[RunKey | None, str, str], RunKey] = {}
    copies = {}
    for scope, key, run in sorted(sharing, key=seniority):
        kind = run.log_format
        held: list[Call | Usage] = [*run.calls, *run.usage]
        inherited = [owners[scope, kind, item.id] for item in held if (scope, kind, item.id) in owners]
        if inherited:
            run.calls = [call for call in run.calls if (scope, kind, call.id) not in owners]
            run.usage = [item for item in run.usage if (scope, kind, item.id) not in owners]
            run.messages = [said for said in run.messages if (scope, kind, said.id) not in owners]
            times = [*(call.start_ns for call in run.calls), *(item.time_ns for item in run.usage)]
            run.start_ns = min(filter(None, times), default=run.start_ns)
            if not times and not run.gaps:
                copies[id(run)] = inherited[-1]
        kept: list[Call | Usage | Message] = [*held, *run.messages]
        for each in kept:
            owners.setdefault((scope, kind, each.id), key)
    return copies


def in_sequence(runs: list[Run]) -> Run:
    """Sessions or steps that followed each other in one trial."""
    if len(runs) == 1:
        return runs[0]
    runs = sorted(runs, key=lambda run: (trials.is_result(run), run.start_ns or 0))
    whole = replace(
        runs[0],
        calls=[call for run in runs for call in run.calls],
        usage=[item for run in runs for item in run.usage],
        messages=conversation.in_sequence(runs),
        damaged_lines=sum(run.damaged_lines for run in runs),
        unrecorded_work=any(run.unrecorded_work for run in runs if not trials.is_result(run)),
        gaps=[gap for run in runs for gap in run.gaps],
        subagents=[subagent for run in runs for subagent in run.subagents],
    )
    for run in runs:
        whole.saw(run.start_ns)
        whole.saw(run.end_ns)
    _fill(whole, runs, _FACTS)
    _fill(whole, runs[::-1], _ENDING, overwrite=True)
    return whole


def _best(views: list[Run]) -> Run:
    """One of several records of the same work, with its blanks filled from the others."""
    views = sorted(views, key=lambda run: (not run.is_last_resort, len(run.calls), _rank(run)), reverse=True)
    run = views[0]
    if len(views) > 1:
        _fill(run, views, (*_FACTS, *_ENDING, "start_ns", "end_ns"))
        run.messages = conversation.fullest(views)
        stated = {name: value for view in views[::-1] for name in _STATED if (value := view.columns.get(name))}
        run.columns = run.columns | stated
        # A stream's totals take in what its transcript leaves out, and the reverse is true of a resumed session.
        run.usage = max(views, key=_usage_worth).usage
        # What another record could not read is not in this one either, unless this one has more calls.
        run.gaps = [gap for view in views if len(view.calls) >= len(run.calls) for gap in view.gaps]
    return run


def _rank(run: Run) -> int:
    return _RANKS.get(run.log_format, 3)


def _usage_worth(run: Run) -> tuple[object, ...]:
    tokens = sum(item.input + item.output for item in run.usage)
    return tokens > 0, _rank(run) > 1, tokens, any(item.cost for item in run.usage)


def _fill(run: Run, others: list[Run], fields: Iterable[str], *, overwrite: bool = False) -> None:
    for name in fields:
        if overwrite or getattr(run, name) is None:
            values = (getattr(other, name) for other in others)
            setattr(run, name, next((value for value in values if value is not None), None))


def _finished(run: Run) -> Run:
    run.cwd = run.cwd or next((call.cwd for call in run.calls if call.cwd), None)
    settle_gaps(run)
    if run.trial:
        trials.settle(run, run.trial)
    return run
