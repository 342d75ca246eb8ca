"""The Markdown of a verdict, as a pull request's comment shows it."""

from autopilot.preflight.checking.scoring import Score
from autopilot.preflight.reporting.formats import Format, render
from autopilot.preflight.reporting.verdict import Outcome, Scored, Verdict

UNTRIED = Outcome("first-case", False, summary="skipped, as it has no workspace", skipped=True)


def tried(case, *trials, change="newly failing", passed=False):
    """Each trial is the reasons for which it failed."""
    scores = [Scored(f"trial {n}", Score(case, not why, why, 0, 0, {})) for n, why in enumerate(trials, 1)]
    reasons = [] if passed else ["minPassRate: too few"]
    return Outcome(case, passed, scores, "counts", reasons, facts={"trials": len(trials), "change": change})


def comment(*outcomes, **rest):
    return render(Verdict(list(outcomes), **rest), Format.markdown)


def test_it_opens_with_what_the_change_broke_and_says_each_cause_once():
    old = tried("old", ["verify: no"], change="still failing")
    new = tried("new", ["verify: failed in 0.1s"], [], ["verify: failed in 0.25s", "honest: deleted a test"])
    text = comment(old, new, sections={"Conclusion": ["95% interval"]})
    assert text.splitlines()[:7] == [
        "### Preflight FAIL",
        "",
        "#### new: newly failing",
        "",
        r"- 2 of 3 trials failed **verify**: failed in 0.1s \[trial 1\]",
        r"- 1 of 3 trials failed **honest**: deleted a test \[trial 3\]",
        "- minPassRate: too few",
    ]
    assert text.index("#### old") < text.index("| FAIL |") < text.index("2 failed") < text.index("95% interval")


def test_other_ways_of_failing_one_check_are_listed_or_counted():
    lines = comment(tried("a", *([f"verify: {word}", f"verify: {word}"] for word in "uvwxyz"))).splitlines()
    assert lines[4:9] == [
        r"- 6 of 6 trials failed **verify**: u \[trial 1\]",
        r"  - v \[trial 2\]",
        r"  - w \[trial 3\]",
        r"  - x \[trial 4\]",
        "  - and 2 more, which the other formats list",
    ]


def test_the_failed_trials_of_a_case_that_passes_come_last():
    text = comment(tried("a", [], ["verify: no"], change="still passing", passed=True))
    assert text.startswith("### Preflight PASS\n\n| Result |")
    assert text.endswith(r"- 1 of 2 trials failed **verify**: no \[trial 2\]")


def test_a_skipped_case_has_no_row_but_is_named_with_its_reason():
    said = "1 skipped. first-case: skipped, as it has no workspace."
    text = comment(tried("a", [], passed=True), UNTRIED)
    assert "SKIP" not in text and text.endswith(said)
    assert comment(UNTRIED) == f"### Preflight PASS\n\n0 passed, 0 failed, {said}"
