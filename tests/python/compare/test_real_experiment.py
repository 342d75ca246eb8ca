import json

from support import autopilot, needs_corpus


@needs_corpus
def test_two_models_on_terminal_bench_give_the_known_figures(corpus_plane):
    pair = ["--experiment", "tb2", "--baseline", "Qwen3.5-9B", "--candidate", "tmax-9b"]
    done = autopilot("compare", *pair, "--format", "json", "--data", corpus_plane)
    assert done.returncode == 0, done.stderr
    document = json.loads(done.stdout)
    metrics = {metric["name"]: metric for metric in document["metrics"]}

    def figures(name, places):
        return [round(metrics[name][key], places) for key in ("difference", "ci_low", "ci_high")]

    assert figures("pass_rate", 3) == [0.167, 0.003, 0.331]
    assert figures("tool_calls", 2) == [-6.23, -12.26, -0.20]
    failed = {each["ending"]: each["baseline_runs"] for each in document["failures_by_ending"]}
    assert (failed["finished"], failed["time_limit"], failed["step_limit"], sum(failed.values())) == (9, 5, 4, 27)
    assert "The gap is in finishing. tmax-9b failed 6 runs without finishing, against 18" in " ".join(
        document["details"]
    )
    assert len(" ".join(document["conclusion"]).split()) < 80
