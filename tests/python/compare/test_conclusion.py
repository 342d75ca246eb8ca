"""What a comparison says in words, over made-up experiments."""

import re

import pytest
from compare.experiments import HOSTILE, figures

from autopilot.compare.comparison import compare_variants
from autopilot.compare.conclusion import conclusion
from autopilot.compare.details import details
from autopilot.compare.formats import as_markdown, as_table

OPEN = "These runs cannot tell which variant to keep."


@pytest.mark.parametrize(
    ("name", "verdict", "grounds"),
    [
        ("late", "Keep a.", "a passes 88% of runs, and b 44%. Neither shows signs of cheating."),
        ("cheats", "Keep a.", "Both pass 100% of runs. 16 of b's 16 runs show signs of cheating, and none of a's."),
        ("cheats", "Keep a.", "Most often b reads an answer key (16 runs)."),
        ("cheats-once", OPEN, "The gap could be chance."),
        ("few", OPEN, "They share 3 tasks, and it takes at least 5."),
        ("same", OPEN, "Both pass 100% of runs."),
        ("worse", OPEN, "a costs less: $1.00 a run against $1.30."),
        ("apart", OPEN, "nothing to compare"),
        ("gives-up", OPEN, "The logs do not say which runs passed."),
        ("all-blank", OPEN, "nothing shows that the passes are clean"),
        ("wins-and-cheats", OPEN, "b has more clean passes, but also cheats more."),
        ("wins-by-vanishing", OPEN, "But b has 8 more runs with no result or an incomplete log"),
    ],
)
def test_the_conclusion_says_which_to_keep_or_that_the_runs_cannot_tell(marts, name, verdict, grounds):
    said = conclusion(compare_variants(marts, name, "a", "b"))
    assert (said[0], grounds in said[1]) == (verdict, True), said
    assert conclusion(compare_variants(marts, name, "b", "a"))[0] == verdict


def test_every_conclusion_is_short_and_plain_and_comes_before_the_table(marts):
    for (name,) in marts.execute(
        "select distinct experiment_id from runs where experiment_id <> ?", [HOSTILE]
    ).fetchall():
        comparison = compare_variants(marts, name, "a", "b")
        said = " ".join(conclusion(comparison))
        assert len(said.split()) < 80 and not re.search("_|interval|Holm", said), name
        assert " ".join(as_table(comparison).split("\n\n")[1].split()) == said


def said(marts, name, variants=("a", "b")):
    return " ".join(details(compare_variants(marts, name, *variants)))


@pytest.mark.parametrize(
    ("name", "claim", "overclaim"),
    [
        ("late", "The gap is in finishing. b failed 7 runs without finishing, against 0 for a", "cheat"),
        ("wrong", "The gap is in wrong answers.", "in finishing"),
        ("mixed", "do not show whether the gap comes from unfinished runs or from wrong answers", "The gap is"),
        ("few", "With 3 tasks, these runs do not show whether", "b passes less"),
        ("same", "do not show whether b passes more or less often", "gap"),
        ("noisy", "No change in usage is shown.", "rises"),
        ("worse", "cost_usd rises from $1.00 to $1.30 per run", "chance"),
        ("cheats", "b shows signs of cheating, with 16 of its 16 runs flagged, against 0 of 16 for a", "a shows signs"),
        ("cheats", "b has fewer clean passes", "b passes less"),
        ("cheats-once", "b has new integrity findings on tasks where a has none: answer_key_read", "more often ("),
        ("gives-up", "cannot say which passes more often", "%"),
        ("all-blank", "Whether the passes are clean is unknown", "No change in behaviour"),
    ],
)
def test_the_details_claim_what_the_intervals_show_and_no_more(marts, name, claim, overclaim):
    assert claim in said(marts, name)
    assert overclaim not in said(marts, name)


def test_a_flagged_run_is_named_in_each_format(marts):
    comparison = compare_variants(marts, "cheats-once", "b", "a")
    for write in (as_table, as_markdown):
        assert "cheats-once/b/0/0 (b, flagged): answer_key_read" in write(comparison).replace("\\", "")
    flagged = figures(marts, "cheats-once")[0]["flagged_runs"]
    assert [(run["run_id"], run["signs"]) for run in flagged] == [("cheats-once/b/0/0", ["answer_key_read"])]


def test_a_baseline_that_cheats_is_named_and_its_difference_has_the_sign_of_the_sentence(marts):
    assert said(marts, "cheats", ("b", "a")).startswith(
        "b shows signs of cheating, with 16 of its 16 runs flagged, against 0 of 16 for a (+100.0 points"
    )


def test_with_no_verdict_at_all_no_run_is_listed_as_left_out_of_the_pass_rate(marts):
    ungraded, partly = (as_table(compare_variants(marts, name, "a", "b")) for name in ("gives-up", "uneven"))
    assert "left out of the pass rate" not in ungraded
    assert "1 run of b left out of the pass rate" in partly
