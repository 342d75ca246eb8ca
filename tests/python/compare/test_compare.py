"""Made-up experiments in one plane, each with the variants `a` and `b`."""

import json

import pytest
from support import autopilot, calls, write_rows

from autopilot import connect
from autopilot.compare.comparison import compare_variants
from autopilot.compare.formats import as_json, as_markdown, as_table
from autopilot.compare.gate import decide
from autopilot.compare.rules import parse_rule
from autopilot.errors import InputError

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


def all_runs():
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


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane, runs = tmp_path_factory.mktemp("plane"), list(all_runs())
    write_rows(plane, "spans", [span for run in runs for span in calls(run["run_id"], *run.pop("steps"))])
    write_rows(plane, "runs", runs)
    return plane


@pytest.fixture(scope="module")
def marts(plane):
    return connect(plane)


def figures(marts, name):
    document = json.loads(as_json(compare_variants(marts, name, "a", "b")))
    return document, {metric["name"]: metric for metric in document["metrics"] + document["pass_k"]}


def gate(marts, name, *rules, variants=("a", "b"), **options):
    return decide(compare_variants(marts, name, *variants), [parse_rule(rule) for rule in rules], **options)


def command(plane, name, *more, candidate="b"):
    return autopilot(
        "compare", "--experiment", name, "--baseline", "a", "--candidate", candidate, "--data", plane, *more
    )


def test_each_paired_task_weighs_the_same_however_many_trials_it_has(marts):
    document, metrics = figures(marts, "uneven")
    assert (document["paired_tasks"], document["unpaired_tasks"]) == (2, ["t2"])
    assert [metrics["tool_calls"][key] for key in ("baseline", "candidate", "difference")] == [6, 3, -3]


def test_an_unknown_outcome_leaves_only_the_pass_rate(marts):
    document, metrics = figures(marts, "uneven")
    assert metrics["pass_rate"]["baseline"] == pytest.approx((1 + 1 / 3) / 2)
    assert metrics["pass_rate"]["candidate"] == (1 + 1 / 2) / 2
    assert [(run["run_id"], run["reason"], run["left_out_of"]) for run in document["left_out"]] == [
        ("uneven/b/0/1", "unknown outcome", "pass_rate"),
        ("uneven/b/2/0", "unpaired task", "all"),
    ]


def test_a_findings_rate_counts_a_run_once(marts):
    assert figures(marts, "uneven")[1]["history_mining_rate"]["baseline"] == pytest.approx((0 + 1 / 3) / 2)


def test_unknown_is_not_zero(marts):
    _, metrics = figures(marts, "uneven")
    assert metrics["cost_usd"]["baseline"] == pytest.approx((0.1 + 0.15) / 2)  # the third trial's cost is NaN
    assert (metrics["wall_s"]["baseline"], metrics["wall_s"]["reading"]) == (None, "unknown")


def test_pass_k_takes_the_tasks_with_k_known_outcomes(marts):
    _, metrics = figures(marts, "uneven")
    assert metrics["pass@1"]["difference"] == metrics["pass_rate"]["difference"]
    assert [metrics["pass@2"][key] for key in ("tasks", "baseline", "candidate")] == pytest.approx([1, 2 / 3, 1])
    assert metrics["pass^2"]["candidate"] == 0


def test_a_variants_mean_covers_its_unpaired_tasks_too(marts):
    sql = """select variant, tasks, runs, mean from variant_metrics
             where experiment_id = 'uneven' and metric = 'tool_calls'"""
    assert sorted(marts.sql(sql).fetchall()) == [("a", 2, 4, 6), ("b", 3, 5, pytest.approx(56 / 3))]


def test_every_numeric_process_metric_is_compared(marts):
    columns = marts.sql("describe process_metrics").fetchall()
    numeric = {name for name, kind, *_ in columns if kind in ("BIGINT", "DOUBLE")} - {"trial"}
    assert numeric <= figures(marts, "same")[1].keys()


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("test_runs falls", "failed"),
        ("  Test Runs  DROPS ", "failed"),
        ("test_runs rises", "passed"),
        ("test_runs changes", "failed"),
        ("pass_rate changes", "passed"),
        ("pass^2 falls by over 5 points", "passed"),
        ("history_mining rises", "passed"),
        ("cost_usd rises by over 20%", "failed"),
        ("cost_usd rises by over 29%", "passed"),  # the mean rises by 30%, but the interval starts at 26.8%
        ("cost_usd rises by more than 0.25", "failed"),
        ("cost_usd falls", "passed"),
        ("tool_calls falls by over 50 %", "passed"),
        ("tool_calls falls by over 49.9%", "failed"),
    ],
)
def test_a_rule_fails_when_the_interval_shows_it(marts, rule, status):
    assert gate(marts, "worse", rule).status == status


def test_an_interval_that_spans_zero_reads_not_shown(marts):
    comparison = compare_variants(marts, "noisy", "a", "b")
    decided = decide(comparison, [parse_rule("cost_usd rises")])
    assert (decided.status, decided.checks[0].status) == ("passed", "not shown")
    for text in (as_table(comparison, decided), as_markdown(comparison, decided)):
        assert "not shown" in next(line for line in text.splitlines() if "+0.55" in line)
        assert "not adjusted" in " ".join(text.split())
        assert "no difference" not in text


@pytest.mark.parametrize("name", [*CRASHES, "crash-missing-trials", "crash-ungraded", "crash-with-extra-tasks"])
def test_a_candidate_that_crashes_on_the_hard_tasks_is_inconclusive(marts, name):
    decided = gate(marts, name, "cost_usd rises")
    assert decided.status == "inconclusive"
    assert "the candidate lost" in decided.doubts[0]
    assert gate(marts, name, "cost_usd rises", allow_inconclusive=True).status == "passed"


@pytest.mark.parametrize("name", ["crash-truncated", "crash-excluded", "crash-no-task"])
def test_runs_that_are_left_out_are_in_no_mean(marts, name):
    document, metrics = figures(marts, name)
    assert metrics["tool_calls"]["tasks"] == document["paired_tasks"] == 6
    assert len(document["left_out"]) == 8  # four of the candidate's, and the baseline's four on those tasks


def test_losses_that_are_no_greater_than_the_baselines_pass(marts):
    assert gate(marts, "even-losses", "pass_rate falls").status == "passed"
    assert gate(marts, "even-gaps", "pass_rate falls").status == "passed"
    assert gate(marts, "crash-unknown", "pass_rate falls", variants=("b", "a")).status == "passed"


def test_a_gate_needs_five_paired_tasks(marts):
    assert gate(marts, "four-tasks", "pass_rate falls").status == "inconclusive"
    assert gate(marts, "four-tasks", "pass_rate falls", allow_inconclusive=True).status == "passed"
    assert gate(marts, "five-tasks", "pass_rate falls").status == "passed"


@pytest.mark.parametrize("name", ["rare-cost", "lost-cost"])
def test_a_gate_on_a_metric_that_is_often_unknown_is_inconclusive(marts, name):
    assert gate(marts, name, "cost_usd rises").status == "inconclusive"
    assert gate(marts, name, "tool_calls rises").status == "passed"


@pytest.mark.parametrize(
    ("name", "rule"), [("same", "wall_s rises"), ("same", "pass^5 falls"), ("apart", "findings rises")]
)
def test_no_option_lets_a_wholly_unknown_metric_pass(marts, name, rule):
    assert gate(marts, name, rule, allow_inconclusive=True).status == "inconclusive"


def test_allowing_doubts_does_not_excuse_a_failure(marts):
    assert gate(marts, "worse", "test_runs falls", allow_inconclusive=True).status == "failed"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("", "is no rule"),
        ("cost_usd > 3", "is no rule"),
        ("cost_usd rises by over 1,5%", "is no rule"),
        ("test_run falls", "Did you mean test_runs"),
        ("cost_usd rises by 5 points", "points are for rates"),
        ("pass_rate falls by over 5", "could never fail"),
        ("test_runs falls by over 100%", "could never fail"),
    ],
)
def test_a_bad_rule_is_bad_input(marts, rule, cause):
    with pytest.raises(InputError, match=cause):
        gate(marts, "same", rule)


def test_names_stay_text_and_markdown_fits_a_pr_comment(marts):
    comparison = compare_variants(marts, HOSTILE, "a", HOSTILE)
    text = as_markdown(comparison, decide(comparison, [parse_rule("pass_rate falls")]))
    assert len(text) < 20_000
    assert "and 584 more" in text
    assert text.count("</details>") == 1
    assert not any(f"{before}{raw}" in text for before in "x> " for raw in ("|y", "<img", "@team", "`["))
    assert "\x1b" not in text + as_table(comparison)


def test_exit_codes_tell_a_pass_from_a_failed_gate_and_from_bad_input(plane):
    assert command(plane, "crash-unknown").returncode == 0  # no rule, so no gate
    assert command(plane, "same", "--fail-if", "test_runs falls").returncode == 0
    failed = command(plane, "worse", "--fail-if", "pass_rate falls", "--fail-if", "test_runs falls", "--format", "json")
    assert (failed.returncode, json.loads(failed.stdout)["gate"]["status"]) == (1, "failed")
    doubtful = command(plane, "crash-unknown", "--fail-if", "pass_rate falls", "--format", "markdown")
    assert (doubtful.returncode, "Gate: inconclusive" in doubtful.stdout) == (1, True)
    typo = command(plane, "same", "--fail-if", "test_runs falls", candidate="B")
    assert (typo.returncode, typo.stdout) == (2, "")
    assert "no variant 'B'. It has: a, b." in typo.stderr


@pytest.mark.parametrize(
    ("names", "cause"), [(("nope", "a", "b"), "no experiment 'nope'"), (("same", "a", "a"), "both")]
)
def test_names_that_give_nothing_to_compare_are_bad_input(marts, names, cause):
    with pytest.raises(InputError, match=cause):
        compare_variants(marts, *names)
