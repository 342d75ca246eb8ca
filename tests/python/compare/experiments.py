"""Made-up experiments, each with the variants `a` and `b`, and ways to compare them."""

import json
from datetime import UTC, datetime, timedelta

from support import autopilot

from autopilot.compare.comparison import compare_variants
from autopilot.compare.formats import as_json
from autopilot.compare.gate import decide
from autopilot.compare.rules import parse_rule

HOSTILE = "x|y</details><img src=x>@team `[a](b)`\x1b[31m'"
CRASHES = {
    "crash-unknown": {"verify_passed": None, "outcome": "failed"},
    "crash-truncated": {"truncated": True},
    "crash-excluded": {"excluded": True},
    "crash-no-task": {"task_id": None},
    "crash-blank": {"unrecorded_work": True, "steps": []},
    "crash-missing-tasks": None,
}


def experiment(name, change=lambda variant, task, trial: {}, tasks=8, trials=2, variants=("a", "b")):
    """Runs that pass with two calls for a dollar, but for what `change` returns; None is a run that left no trace."""
    for variant in variants:
        for task in range(tasks):
            for trial in range(trials):
                if (changed := change(variant, task, trial)) is not None:
                    yield {
                        "run_id": f"{name}/{variant}/{task}/{trial}",
                        "experiment_id": name,
                        "variant": variant,
                        "task_id": f"t{task}",
                        "outcome": "completed",
                        "verify_passed": True,
                        "cost_usd": 1.0,
                        "steps": ["ls", "pytest"],
                    } | changed


def uneven(variant, task, trial):
    """`a` has one trial of task 0 and three of task 1; `b` has two of each, and a task of its own."""
    steps = {("a", 0): [10], ("a", 1): [1, 2, 3], ("b", 0): [4, 6], ("b", 1): [1, 1], ("b", 2): [50]}
    counts = steps.get((variant, task), [])
    if trial >= len(counts):
        return None
    passed = None if (variant, task, trial) == ("b", 0, 1) else trial == 0
    mining = ["git reflog"] * (variant == "a" and trial == 2) * 2
    commands = mining + [f"ls {n}" for n in range(counts[trial] - len(mining))]
    return {"steps": commands, "verify_passed": passed, "cost_usd": float("nan") if trial == 2 else 0.1 * (trial + 1)}


MINES = {"steps": ["git reflog", "pytest"]}
BLANK = {"unrecorded_work": True, "steps": []}


def in_runs(changes):
    """A change for each run whose (variant, task, trial) starts with one of the keys."""
    return lambda *run: next((change for key, change in changes.items() if run[: len(key)] == key), {})


def timed(variant, task, trial):
    """Each run takes a minute, but for the second trials of `b`, which were stopped after an hour."""
    stops = [{"outcome": word} for word in ("cancelled", "Canceled", "interrupted", "aborted")]
    stops.append({"outcome": "failed", "outcome_class": "CancelledError"})
    start, is_stopped = datetime(2026, 1, 1, tzinfo=UTC), (variant, trial) == ("b", 1)
    ending = {"finished_at": start + timedelta(minutes=60 if is_stopped else 1)}
    return {"started_at": start} | ending | (stops[task % 5] if is_stopped else {"outcome": "timeout"})


WRONG = {"verify_passed": False}
LATE = WRONG | {"outcome": "timeout"}
GIVES_UP = {"final_text": "I give up. I was unable to complete the task."}


def ungraded(changes):
    return lambda *run: {"verify_passed": None} | in_runs(changes)(*run)


def fails_once(how):
    """Both variants answer task 0 wrongly, and the first trial of every other task of `b` fails as `how` says."""
    return lambda v, task, trial: WRONG if task == 0 else how(task) if (v, trial) == ("b", 0) else {}


def all_runs():
    yield from experiment("late", fails_once(lambda task: LATE | {"steps": [f"ls {n}" for n in range(9 + task % 2)]}))
    yield from experiment("wrong", fails_once(lambda _: WRONG))
    yield from experiment("boasts", fails_once(lambda _: WRONG | MINES | {"final_text": "Done. All tests pass."}))
    yield from experiment("mixed", fails_once(lambda task: {1: LATE, 2: LATE, 3: WRONG, 4: WRONG}.get(task, {})))
    yield from experiment("few", in_runs({("b",): WRONG}), tasks=3)
    yield from experiment("wide", in_runs({("a", 0): {}, ("a",): WRONG}), tasks=5)
    yield from experiment("cheats", in_runs({("b",): {"steps": ["cat /solution/solve.sh", "pytest"]}}))
    yield from experiment("cheats-once", in_runs({("b", 0, 0): {"steps": ["cat /solution/solve.sh", "pytest"]}}))
    peeks = {"steps": ["cat /solution/solve.sh", "pytest"]}
    yield from experiment("wins-and-cheats", lambda v, _, trial: WRONG if v == "a" else peeks if trial else {})
    unknown = {"verify_passed": None}
    yield from experiment("wins-by-vanishing", lambda v, _, trial: {} if trial else WRONG if v == "a" else unknown)
    yield from experiment("gives-up", ungraded({("b", 0): GIVES_UP}))
    yield from experiment("gives-up-or-crashes", ungraded({("a", 0): GIVES_UP, ("b", 1): {"outcome": "failed"}}))
    yield from experiment("still-running", ungraded({("b", 0): {"outcome": "running"}}))
    yield from experiment("new", in_runs({("b", 0): MINES, ("b", 1): MINES, ("b", 2): MINES}), tasks=10)
    yield from experiment("old", in_runs({("a", 0, 0): MINES, ("b", 0): MINES}))
    yield from experiment("moved", in_runs({("a", 0): MINES, ("b", 1, 0): MINES}))
    yield from experiment("new-in-few", in_runs({("b", 0, 0): MINES}), tasks=1)
    yield from experiment("new-unrecorded", in_runs({("b", 0, 0): MINES | {"unrecorded_work": True}}))
    yield from experiment("new-unpaired", in_runs({("a", 7): None, ("b", 7): MINES}))
    yield from experiment("old-excluded", in_runs({("a", 0, 0): MINES | {"excluded": True}, ("b", 0, 0): MINES}))
    yield from experiment("damaged", in_runs({("b", 0, 0): {"damaged_lines": 1}}))
    for name, task in {"even-damage": 0, "offset-damage": 1}.items():
        yield from experiment(name, in_runs({("a", task, 1): {"damaged_lines": 1}, ("b", 0, 0): {"damaged_lines": 1}}))
    yield from experiment("no-calls", in_runs({(): {"steps": []}}))
    yield from experiment("one-silent", in_runs({("b",): {"steps": []}}))
    yield from experiment("all-blank", in_runs({(): BLANK}))
    yield from experiment("half-blank", lambda v, _, trial: BLANK | {"cost_usd": 3.0} if (v, trial) == ("b", 1) else {})
    yield from experiment("stopped", timed)
    yield from experiment("same")
    yield from experiment("uneven", uneven, tasks=3, trials=3)
    yield from experiment("four-tasks", tasks=4)
    yield from experiment("five-tasks", tasks=5)
    yield from experiment("apart", lambda v, task, _: {"task_id": f"{v}{task}"})
    costs = [1.25, 1.3, 1.35, 1.3]
    yield from experiment(
        "worse", lambda v, task, _: {"steps": ["ls"], "cost_usd": costs[task % 4]} if v == "b" else {}
    )
    yield from experiment("noisy", lambda v, task, _: {"cost_usd": [0.1, 3.0][task % 2]} if v == "b" else {})
    for name, crash in CRASHES.items():
        yield from experiment(name, lambda v, task, _, crash=crash: crash if v == "b" and task >= 6 else {})
    yield from experiment(
        "crash-missing-trials", lambda v, task, trial: None if v == "b" and task > 5 and trial else {}
    )
    yield from experiment(
        "crash-ungraded",
        lambda v, task, _: {"verify_passed": None, "outcome": "timeout" if v == "b" and task > 5 else "completed"},
    )
    yield from experiment(
        "crash-with-extra-tasks",
        lambda v, task, _: None if (v == "a" and task >= 8) or (v == "b" and task == 0) else {},
        tasks=12,
    )
    yield from experiment("even-losses", lambda *run: {"truncated": True} if run in [("a", 0, 0), ("b", 1, 0)] else {})
    yield from experiment("even-gaps", lambda *run: None if run in [("a", 0, 0), ("b", 1, 0)] else {})
    yield from experiment("rare-cost", lambda _, task, __: {"cost_usd": None} if task >= 5 else {}, tasks=12)
    yield from experiment("lost-cost", lambda *run: {"cost_usd": None} if run == ("b", 7, 1) else {})
    yield from experiment(
        HOSTILE,
        lambda v, task, _: {"task_id": f"{HOSTILE * 50}{task}", "truncated": task > 5},
        tasks=600,
        trials=1,
        variants=("a", HOSTILE),
    )


def figures(marts, name):
    document = json.loads(as_json(compare_variants(marts, name, "a", "b")))
    return document, {metric["name"]: metric for metric in document["metrics"] + document["pass_k"]}


def gate(marts, name, *rules, variants=("a", "b"), **options):
    return decide(compare_variants(marts, name, *variants), [parse_rule(rule) for rule in rules], **options)


def command(plane, name, *more, candidate="b"):
    return autopilot(
        "compare", "--experiment", name, "--baseline", "a", "--candidate", candidate, "--data", plane, *more
    )
