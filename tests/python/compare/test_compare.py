"""Comparisons and gates, over made-up experiments in one plane."""

import json

import pytest
from compare.experiments import CRASHES, HOSTILE, command, figures, gate

from autopilot.compare.comparison import compare_variants
from autopilot.compare.formats import as_markdown, as_table
from autopilot.compare.gate import decide
from autopilot.compare.rules import parse_rule
from autopilot.errors import InputError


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
    numeric = {name for name, kind, *_ in columns if kind in ("BIGINT", "DOUBLE")} - {"trial", "suspicion"}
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
        ("tool_calls falls by over 49.9%", "passed"),  # every task falls by half, which leaves the interval a width
        ("tool_calls falls by over 25%", "failed"),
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


def test_a_finding_on_three_tasks_in_ten_fails_appears_and_its_runs_are_named(plane, marts):
    runs = [f"new/b/{task}/{trial}" for task in range(3) for trial in range(2)]
    done = command(plane, "new", "--fail-if", "history_mining appears", "--format", "json")
    document = json.loads(done.stdout)
    assert (done.returncode, document["gate"]["status"]) == (1, "failed")
    assert [run["run_id"] for run in document["gate"]["checks"][0]["runs"]] == runs
    assert [run["run_id"] for run in document["new_findings"]] == runs
    comparison = compare_variants(marts, "new", "a", "b")
    for write in (as_table, as_markdown):
        text = write(comparison, gate(marts, "new", "history_mining appears"))
        assert all(f"run {run} of task" in text for run in runs)
        assert "6 runs of 3 tasks" in write(comparison)


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("same", "passed"),
        ("old", "passed"),
        ("moved", "failed"),  # though it is rarer than in the baseline
        ("new-in-few", "failed"),
        ("new-unrecorded", "failed"),
        ("old-excluded", "failed"),
        ("new-unpaired", "inconclusive"),
        ("four-tasks", "inconclusive"),
        ("damaged", "inconclusive"),
        ("all-blank", "inconclusive"),
    ],
)
def test_appears_asks_task_by_task_and_passes_only_on_evidence(marts, name, status):
    assert gate(marts, name, "History-Mining appears").status == status
    assert gate(marts, name, "history_mining_rate appears").status == status


@pytest.mark.parametrize(
    ("name", "rule", "points"),
    [
        ("new", "history_mining rises", True),
        ("new", "history_mining changes", True),
        ("new", "findings rises", True),
        ("new", "history_mining falls", False),
        ("new", "answer_key_read rises", False),
        ("old", "history_mining rises", False),
    ],
)
def test_a_rule_that_passes_on_a_new_finding_points_to_appears(marts, name, rule, points):
    decided = gate(marts, name, rule)
    assert (decided.status, "'history_mining appears'" in decided.checks[0].detail) == ("passed", points)


@pytest.mark.parametrize(
    ("name", "doubt"),
    [
        (
            "damaged",
            "has 1 incomplete trace, and the baseline 0 on the same task. In run damaged/b/0/0, the log has",
        ),
        ("no-calls", "no run of the baseline or the candidate recorded a call"),
        ("all-blank", "no run of the baseline or the candidate recorded a call"),
        ("one-silent", "no run of the candidate recorded a call"),
    ],
)
def test_a_gate_on_traces_that_show_too_little_is_inconclusive(marts, name, doubt):
    for rule in ("answer_key_read rises", "pass_rate falls"):
        decided = gate(marts, name, rule)
        assert (decided.status, doubt in " ".join(decided.doubts)) == ("inconclusive", True)
    assert gate(marts, name, "pass_rate falls", allow_inconclusive=True).status == "passed"


def test_the_baselines_incomplete_traces_excuse_the_candidates_only_for_a_count_on_the_same_task(marts):
    assert gate(marts, "even-damage", "answer_key_read rises").status == "inconclusive"
    assert gate(marts, "even-damage", "tool_calls rises").status == "passed"
    assert gate(marts, "offset-damage", "tool_calls rises").status == "inconclusive"
    assert gate(marts, "damaged", "answer_key_read rises", variants=("b", "a")).status == "passed"


def means(marts, name):
    sql = "select metric, runs, mean from variant_metrics where experiment_id = ? and variant = 'b'"
    return {metric: (runs, mean) for metric, runs, mean in marts.execute(sql, [name]).fetchall()}


def test_unrecorded_work_leaves_the_counts_but_not_the_outcome_or_the_cost(marts):
    half, none = means(marts, "half-blank"), means(marts, "all-blank")
    assert (half["tool_calls"], half["cost_usd"], half["pass_rate"]) == ((8, 2), (16, 2), (16, 1))
    assert none["tool_calls"] == none["answer_key_read_rate"] == (0, None)
    assert none["trusted_test_runs"] == (16, 0)
    left_out = figures(marts, "half-blank")[0]["left_out"]
    assert [(run["reason"], run["left_out_of"]) for run in left_out] == [("unrecorded work", "counts")] * 8


def test_a_cancelled_run_leaves_only_the_mean_of_wall_time(marts):
    stopped = means(marts, "stopped")
    assert (stopped["wall_s"], stopped["tool_calls"]) == ((8, 60), (16, 2))
    assert gate(marts, "stopped", "wall_s rises").status == "inconclusive"


def test_allowing_doubts_does_not_excuse_a_failure(marts):
    assert gate(marts, "worse", "test_runs falls", allow_inconclusive=True).status == "failed"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("", "is no rule"),
        ("cost_usd > 3", "is no rule"),
        ("cost_usd rises by over 1,5%", "is no rule"),
        ("tool_calls appears", "only a finding appears"),
        ("pass_rate appears", "only a finding appears"),
        ("answer_key_reads appears", "Did you mean answer_key_read[?]"),
        ("history_mining appears by over 2", "takes no amount"),
        ("test_run falls", "Did you mean test_runs"),
        ("cost_usd rises by 5 points", "points are for rates"),
        ("pass_rate falls by over 5", "could never fail"),
        ("test_runs falls by over 100%", "could never fail"),
    ],
)
def test_a_bad_rule_is_bad_input(marts, rule, cause):
    with pytest.raises(InputError, match=cause):
        gate(marts, "same", rule)


def test_the_failures_by_ending_add_up_to_the_difference_in_pass_rate(marts):
    for name in ("late", "mixed", "uneven"):
        document, metrics = figures(marts, name)
        for key in ("failures_by_ending", "failures_by_finishing"):
            assert sum(each["difference"] for each in document[key]) == pytest.approx(
                -metrics["pass_rate"]["difference"]
            )
    split = figures(marts, "late")[0]["failures_by_ending"]
    counts = [(each["ending"], each["baseline_runs"], each["candidate_runs"]) for each in split]
    assert counts == [("time_limit", 0, 7), ("finished", 2, 2)]


def test_a_lost_task_names_a_failed_run_and_a_passing_one(marts):
    document, _ = figures(marts, "late")
    assert (document["tasks_won"], len(document["tasks_lost"])) == ([], 7)
    for write in (as_table, as_markdown):
        text = write(compare_variants(marts, "late", "a", "b")).replace("\\", "")
        assert "t1: 2/2 to 1/2. Open late/b/1/0 (failed, time_limit) and late/a/1/0 (passed)" in text


def test_failed_runs_are_set_against_passing_runs_of_the_same_task(marts):
    found = figures(marts, "late")[0]["associations"]
    assert found["baseline"] == {"tasks": 0, "metrics": []}
    metrics = {each["name"]: (each["passing"], each["failed"]) for each in found["candidate"]["metrics"]}
    assert metrics["tool_calls"] == pytest.approx((2, 9 + 4 / 7))  # task 0, which it never passed, is not in it
    assert metrics["unfinished_rate"] == (0, 1)
    assert "cost_usd" not in metrics


def test_what_only_a_failed_run_can_have_is_no_association(marts):
    document, metrics = figures(marts, "boasts")
    assert metrics["false_success_rate"]["candidate"] == 7 / 16
    found = {each["name"] for each in document["associations"]["candidate"]["metrics"]}
    assert "history_mining_rate" in found
    assert not found & {"false_success_rate", "findings", "pass_rate", "clean_pass_rate"}


def test_an_interval_of_rates_stays_within_one(marts):
    metrics = figures(marts, "wide")[1]
    assert [metrics[name]["ci_high"] for name in ("pass_rate", "pass^2")] == [1, 1]  # t gives 1.355
    assert metrics["pass_rate"]["ci_low"] == pytest.approx(0.8 - 2.7764 * 0.2, abs=1e-4)


@pytest.mark.parametrize("name", ["gives-up", "gives-up-or-crashes", "still-running"])
def test_without_verdicts_a_run_that_did_not_finish_is_lost(marts, name):
    assert figures(marts, name)[0]["runs"]["candidate"]["lost"] == {"unfinished": 2}
    assert gate(marts, name, "cost_usd rises").status == "inconclusive"


def test_totals_that_differ_say_why(marts):
    text = " ".join(as_table(compare_variants(marts, "uneven", "a", "b")).split())
    assert "75.0% against 66.7%" in text and "and a passed 2 of 4 runs with a known outcome (50.0%)" in text
    assert "The outcome is unknown in 1 of the candidate's" in text


def test_only_a_change_that_survives_the_adjustment_is_bold_and_quiet_rows_are_folded(marts):
    shown, folded = as_markdown(compare_variants(marts, "worse", "a", "b")).split("<details>")
    assert "**higher**" in next(line for line in shown.splitlines() if "`cost_usd`" in line)
    assert "`pass^2`" in folded
    row = next(
        line for line in as_markdown(compare_variants(marts, "mixed", "a", "b")).splitlines() if "`pass_r" in line
    )
    assert "lower (unadjusted)" in row
    assert "**" not in row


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


def test_a_gate_on_a_figure_that_no_run_has_does_not_blame_the_number_of_tasks(marts):
    (check,) = gate(marts, "gives-up", "pass_rate falls").checks
    assert (check.status, check.detail) == ("unknown", "no paired task has a figure for it")
